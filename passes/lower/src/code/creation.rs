//! New objects, arrays and strings, and the calls between constructors.

use jvouch_contracts::*;
use jvouch_effects::{Binding, Carry, Node, Object, Root, Site, Step, Traits, string_conversion, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, method};

use super::calls::Role;
use super::exceptions::NEGATIVE_ARRAY_SIZE;
use super::{Callee, Invocation};
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Region, View, default_value, sort_of};
use crate::report::Obligation;

impl<'db> Lowerer<'db> {
    pub fn construct(&mut self, new: &'db New, expr: &'db Expr) -> Term {
        let made = new.anonymous.unwrap_or(new.constructor.class);
        let operands: Vec<&Expr> = new.outer.iter().chain(&new.arguments).collect();
        let mut arguments = self.operands(&operands, true);
        let outer = new.outer.as_ref().map(|operand| {
            let outer = arguments.remove(0);
            self.dereference(&outer, operand);
            self.pin_heap(&outer)
        });
        let arguments: Vec<Term> = arguments.iter().map(|it| self.pin_heap(it)).collect();
        new.arguments
            .iter()
            .zip(&method(self.db, new.constructor).parameters)
            .for_each(|(it, to)| self.note_upcast(it, &to.ty));
        self.start_class_of(new.constructor.class, expr.span);
        let next = self.allocation(&View::Current);
        let mut facts = vec![self.has_exact_class(&next, &Type::class(made))];
        facts.extend(outer.map(|it| self.outer_of(&next, new.constructor.class).equals(&it)));
        if let Some(anonymous) = new.anonymous.filter(|it| class(self.db, *it).is_some_and(|it| it.has_outer_instance))
        {
            facts.extend(self.activation.this.clone().map(|this| self.outer_of(&next, anonymous).equals(&this)));
            self.let_this_escape();
        }
        for variable in jvouch_semantics::captured_in_specs(self.db, made) {
            let value = self.local(variable.id, &variable.ty);
            facts.push(self.captured_by(&next, made, variable.id, &variable.ty).equals(&value));
        }
        self.assume(Term::all(facts));
        let (site, operands) = (Site::of_new(new), new.arguments.iter().collect());
        let call = Invocation {
            site,
            role: Role::New,
            receiver: None,
            arguments: arguments.clone(),
            receiver_operand: None,
            operands,
            throws: &new.throws,
            span: expr.span,
        };
        let object = self.invoke(call);
        self.assume_untouched(new.constructor, made, &object, &arguments);
        if contract(self.db, new.constructor).is_helper {
            invariant_owners(self.db, made)
                .iter()
                .for_each(|owner| self.suspect_unfinished(*owner, &object, expr.span));
        }
        new.anonymous.into_iter().for_each(|it| self.initialize_anonymous(it, new.constructor, &object, expr.span));
        object
    }

    /// The states that the constructor leaves false, and the components that a record's passes on.
    fn assume_untouched(&mut self, constructor: MethodId, made: ClassId, object: &Term, arguments: &[Term]) {
        let writes = &summary(self.db, Node::Method(constructor)).writes;
        let is_written = |slot| {
            writes.get(&slot).is_some_and(|it| it.is_any() || it.iter().any(|it| *it == Object::root(Root::This)))
        };
        let is_known = is_source(self.db, constructor.class)
            && !contract(self.db, constructor).has_frame()
            && !is_written(Slot::AllStates);
        for slot in self.known_slots() {
            if matches!(slot, Slot::State(state) if is_known && extends(self.db, made, state.class) && !is_written(slot))
            {
                self.assume_default(slot, object);
            }
        }
        let code = code_of(self.db, Owner::Method(constructor));
        for (index, (component, argument)) in
            implicitly_assigned(self.db, constructor).into_iter().zip(arguments).enumerate()
        {
            let is_changed = |code: &MemberCode| {
                code.parameters
                    .get(index)
                    .is_some_and(|it| code.block.statements.iter().any(|stmt| assigns_local(Part::Stmt(stmt), it.id)))
            };
            if !code.is_some_and(is_changed) {
                let value = self.load(Slot::Field(component), object, &View::Current);
                self.assume(value.equals(argument));
            }
        }
    }

    fn initialize_anonymous(&mut self, anonymous: ClassId, constructor: MethodId, object: &Term, span: Span) {
        let before = summary(self.db, Node::Method(constructor));
        if before.assumes.contains_key(&anonymous) && before.traits.contains(Traits::LEAKS_THIS)
            || before.needs.iter().any(|(id, it)| id.class == anonymous && !it.is_any())
        {
            let message = "the superclass's constructor may run code that assumes this class's fields are set";
            self.check(Term::bool(false), Obligation::new(Code::Invariant, span, message));
        }
        let step = Step {
            node: Node::InstanceInitializers(anonymous),
            binding: Binding::Call,
            carry: Carry::all(),
            obeys_frame: false,
        };
        let callee = Callee { steps: vec![step], receiver: Some(object.clone()), arguments: Vec::new() };
        self.run_implicitly(&callee, span, "an initializer of the anonymous class");
    }

    /// `this(...)` or `super(...)`, and the initializers that follow the latter.
    pub(super) fn delegate(&mut self, call: &'db Call, expr: &'db Expr) -> Term {
        let Some(this) = self.activation.this.clone() else {
            return self.unsupported(expr.span, "this constructor call", Sort::Int);
        };
        let operands: Vec<&Expr> = call.receiver.iter().chain(&call.arguments).collect();
        let mut arguments = self.operands(&operands, true);
        if let Some(operand) = &call.receiver {
            let outer = arguments.remove(0);
            self.dereference(&outer, operand);
            let is_outer = self.outer_of(&this, call.method.class).equals(&outer);
            self.assume(if outer.address() == this.address() || call.method.class == self.class {
                Term::bool(true)
            } else {
                outer.less(&this).implies(&is_outer)
            });
        }
        if summary(self.db, Node::Method(call.method)).traits.contains(Traits::LEAKS_THIS) {
            self.let_this_escape();
        }
        let (site, operands) = (Site::of_call(self.db, call), call.arguments.iter().collect());
        let receiver = Some(this.clone());
        let arguments: Vec<Term> = arguments.iter().map(|it| self.pin_heap(it)).collect();
        self.invoke(Invocation {
            site,
            role: Role::Delegation,
            receiver,
            arguments: arguments.clone(),
            receiver_operand: None,
            operands,
            throws: &call.throws,
            span: expr.span,
        });
        if call.method.class == self.class {
            self.assume_untouched(call.method, self.class, &this, &arguments);
            for id in self.fields_to_set() {
                let is_set = non_null(&self.load(Slot::Field(id), &this, &View::Current));
                self.assume(is_set);
            }
        } else {
            self.run_initializers(false);
        }
        null()
    }

    pub fn run_initializers(&mut self, is_static: bool) {
        for code in initializers(self.db, self.class, is_static) {
            // Each member of a class that is not local numbers its variables from zero.
            let (outer, entry_values) =
                (std::mem::take(&mut self.locals.all), std::mem::take(&mut self.activation.entry_values));
            self.vocabulary.views |= jvouch_effects::views_made(self.db, &code.block);
            let confined = std::mem::replace(&mut self.activation.confined, confined_locals(self.db, &code.block));
            let in_scope = std::mem::take(&mut self.locals.in_scope);
            self.block(&code.block);
            (self.locals.all, self.locals.in_scope) = (outer, in_scope);
            (self.activation.entry_values, self.activation.confined) = (entry_values, confined);
        }
    }

    pub fn let_this_escape(&mut self) {
        if let Some(has_escaped) = self.activation.has_escaped.clone() {
            self.set(&has_escaped, Term::bool(true));
        }
    }

    /// A new array, whose elements are yet to be described.
    fn new_array(&mut self, ty: &Type, length: &Term) -> (Term, Term) {
        let length = self.pin_heap(length);
        let array = self.allocate();
        let facts = [self.has_exact_class(&array, ty), self.length(&array).equals(&length)];
        self.assume(Term::all(facts));
        let elements = self.load(Slot::Elements(ElementKind::of_array(ty)), &array, &View::Current);
        (array, elements)
    }

    pub fn array_literal(&mut self, operands: &'db [Expr], ty: &Type) -> Term {
        let values = self.operands(&operands.iter().collect::<Vec<_>>(), false);
        operands.iter().for_each(|it| self.note_upcast(it, ty.element().unwrap_or(&it.ty)));
        let (array, elements) = self.new_array(ty, &Term::int(values.len()));
        self.assume(Term::all(
            values.iter().enumerate().map(|(index, it)| elements.select(&Term::int(index)).equals(it)),
        ));
        array
    }

    pub fn array_with_dimensions(&mut self, dimensions: &'db [Expr], ty: &Type) -> Term {
        let lengths = self.operands(&dimensions.iter().collect::<Vec<_>>(), false);
        for (length, operand) in lengths.iter().zip(dimensions) {
            let obligation = Obligation::new(Code::Bounds, operand.span, "the array size `{}` may be negative")
                .quoting(operand.span);
            self.fault(null().at_most(length), ClassId::named(NEGATIVE_ARRAY_SIZE), obligation);
        }
        let (array, _) = self.new_array(ty, &lengths[0]);
        if lengths.len() > 1 {
            self.allocate_some();
        }
        let filled = self.filling(&array, ty, &lengths[1..]);
        self.assume(filled);
        array
    }

    /// That the array holds defaults, or else distinct new arrays of the given lengths.
    fn filling(&mut self, array: &Term, ty: &Type, lengths: &[Term]) -> Term {
        let Some(row_type) = ty.element() else { return Term::bool(true) };
        let elements = self.load(Slot::Elements(ElementKind::of_array(ty)), array, &View::Current);
        let Some((length, rest)) = lengths.split_first() else {
            return default_value(&sort_of(row_type))
                .map_or(Term::bool(true), |it| elements.equals(&Term::constant_map(&it)));
        };
        let (bound, index) = self.bound(Sort::Int);
        let row = elements.select(&index);
        let facts = [
            array.less(&row).and(&row.less(&self.allocation(&View::Current))),
            self.apply("parent", &[&row], Sort::Int).equals(array),
            self.apply("row number", &[&row], Sort::Int).equals(&index),
            self.has_exact_class(&row, row_type),
            self.length(&row).equals(length),
            self.filling(&row, row_type, rest),
        ];
        Term::for_each(vec![bound], &row, index.within(&null(), &self.length(array)).implies(&Term::all(facts)))
    }

    pub fn array_clone(&mut self, operand: &'db Expr) -> Term {
        let original = self.expr(operand);
        self.dereference(&original, operand);
        let (original, slot) = (self.pin_heap(&original), Slot::Elements(ElementKind::of_array(&operand.ty)));
        self.limit_code_read(&Region::Cell(slot, original.clone()), operand.span);
        let (copy, length) = (self.allocate(), self.length(&original));
        let facts = [
            self.length(&copy).equals(&length).and(&Self::length_range(&length)),
            self.class_of(&copy).equals(&self.class_of(&original)),
            self.load(slot, &copy, &View::Current).equals(&self.load(slot, &original, &View::Current)),
        ];
        self.assume(Term::all(facts));
        copy
    }

    pub fn concatenate(&mut self, operands: &'db [Expr], span: Span) -> Term {
        let values = self.printed_operands(operands, span);
        let spelled = if self.wants_string_contents() { operands } else { &[] };
        let texts: Vec<Term> = spelled.iter().zip(&values).map(|(it, value)| self.text(value, &it.ty)).collect();
        // The JVM may give back an operand when the others are empty.
        self.allocate_some();
        let string = self.any_value("string", &Type::class(ClassId::named(STRING)));
        self.assume(non_null(&string));
        if let Some(text) = self.joined(&texts) {
            let contents = self.string_contents(&string, &View::Current);
            let spelled = self.sequences_equal(&contents, &text);
            self.assume(spelled);
        }
        string
    }

    /// Newer compilers call each `toString` at once and older ones at the end, so one that writes is run at both times.
    fn printed_operands(&mut self, operands: &'db [Expr], span: Span) -> Vec<Term> {
        let steps: Vec<Option<Step>> = operands.iter().map(|it| string_conversion(self.db, &it.ty)).collect();
        let convert = |this: &mut Self, step: &Option<Step>, value: &Term| {
            let callee = step.map(|it| Callee { steps: vec![it], receiver: None, arguments: vec![value.clone()] });
            callee.iter().for_each(|it| this.run_implicitly(it, span, "the `toString` that this concatenation calls"));
        };
        let is_quiet = steps.iter().flatten().all(|it| summary(self.db, it.node).writes_nothing());
        let mut values = Vec::new();
        for (operand, step) in operands.iter().zip(&steps) {
            let value = self.expr(operand);
            self.note_upcast(operand, &Type::object());
            if step.is_some() {
                self.throw_if_stale(&value, span);
            }
            values.push(self.pin("operand", &value));
            convert(self, step, &values[values.len() - 1]);
        }
        steps.iter().zip(&values).filter(|_| !is_quiet).for_each(|(step, value)| convert(self, step, value));
        values
    }

    /// Joins by halves, so that a long chain makes a shallow term.
    fn joined(&mut self, texts: &[Term]) -> Option<Term> {
        let (first, second) = texts.split_at(texts.len() / 2);
        if first.is_empty() {
            return second.first().cloned();
        }
        let (first, second) = (self.joined(first)?, self.joined(second)?);
        Some(self.concatenation(&first, &second))
    }

    fn text(&mut self, value: &Term, ty: &Type) -> Term {
        let text =
            self.text_of(value, ty, &View::Current).unwrap_or_else(|| self.arbitrary("text", crate::memory::SEQUENCE));
        let length = self.text_length_range(&text, value, ty);
        self.assume(length);
        text
    }
}
