//! New objects, and the calls between constructors.

use jvouch_contracts::*;
use jvouch_effects::{Binding, CallSite, Carry, Node, Object, Root, Step, Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, method};

use super::calls::Role;
use super::{Callee, Invocation};
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::View;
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
        for started in CallSite::of_new(new).enums_given(self.db).into_iter().chain([new.constructor.class]) {
            self.start_class_of(started, expr.span);
        }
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
        let (site, operands) = (CallSite::of_new(new), new.arguments.iter().collect());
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
            && !is_written(HeapField::AllStates);
        for slot in self.known_slots() {
            if matches!(slot, HeapField::State(state) if is_known && extends(self.db, made, state.class) && !is_written(slot))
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
                let value = self.load(HeapField::Declared(component), object, &View::Current);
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
        let (site, operands) = (CallSite::of_call(self.db, call), call.arguments.iter().collect());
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
                let is_set = non_null(&self.load(HeapField::Declared(id), &this, &View::Current));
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
}
