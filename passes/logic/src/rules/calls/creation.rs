//! New objects, and the calls between constructors.

use jvouch_contracts::*;
use jvouch_core::{Body, New};
use jvouch_effects::{Binding, Carry, Node, Object, Root, Step, Traits, summary};
use jvouch_ir::{Label, Sort, Term, Variable};
use jvouch_semantics::model::{ClassId, Code, FieldId, MethodId, Span, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{class, field};

use super::{Invocation, Role, inline};
use crate::memory::{Snapshot, default_value};
use crate::terms::{Callee, Construction, Origin};
use crate::{Checking, Client, Logic, Obligation, non_null, sort_of};

/// Translates `new` by inlining a constructor that does not let `this` escape.
///
/// The object's fields are variables until the constructor ends. Only then is the object allocated, with those values.
pub fn construct_in_place<'db, C: Client<'db>>(
    client: &mut C,
    new: &New,
    given: &Invocation<'_>,
    body: &'db Body,
    checking: Checking,
    run: impl FnOnce(&mut C, &Variable, Label),
) -> Term {
    let logic = client.logic();
    let (object, next) = (logic.arbitrary("new", Sort::Int), logic.allocation(&Snapshot::Current));
    logic.assume(next.at_most(&object));
    logic.describe_new(new, &object, given.receiver.as_ref());
    logic.start_construction(new.class, &object);
    let invocation = Invocation { role: Role::New, receiver: Some(object.clone()), ..given.clone() };
    inline(client, &invocation, body, checking, run);
    let logic = client.logic();
    let (id, span) = (new.constructor.method, new.constructor.span);

    let made = logic.allocate();
    logic.assume(made.equals(&object));
    logic.finish_construction();
    if checking == Checking::InPlace || contract(logic.db, id).is_helper {
        logic.leave_unfinished(new.class, &object, span);
    } else {
        let scope = logic.contract_scope(id, Some(&object), &invocation.arguments);
        logic.assume_class_promises(id, &scope);
    }
    logic.origins.insert(object.clone(), Origin::New(new.class));
    object
}

impl Logic<'_> {
    /// Translates `new` by the constructor's contract. The receiver of `given` is the enclosing instance.
    pub fn construct(&mut self, new: &New, given: &Invocation<'_>) -> Term {
        let (id, span, next) = (new.constructor.method, new.constructor.span, self.allocation(&Snapshot::Current));
        let object = self.pin("new", &next);
        self.describe_new(new, &object, given.receiver.as_ref());
        self.call(&Invocation { role: Role::New, receiver: Some(object.clone()), ..given.clone() });
        self.assume_untouched(id, new.class, &object, &given.arguments);
        if contract(self.db, id).is_helper {
            self.leave_unfinished(new.class, &object, span);
        }
        if new.class != id.class {
            self.initialize_anonymous(new.class, id, &object, span);
        }
        self.origins.insert(object.clone(), Origin::New(new.class));
        object
    }

    /// Assumes the class of a new object, its enclosing instances and the values that it captures.
    fn describe_new(&mut self, new: &New, object: &Term, outer: Option<&Term>) {
        let mut facts = vec![self.has_exact_class(object, &Type::class(new.class))];
        facts.extend(outer.map(|it| self.outer_of(object, new.constructor.method.class).equals(it)));
        if new.class != new.constructor.method.class
            && class(self.db, new.class).is_some_and(|it| it.has_outer_instance)
        {
            facts.extend(self.frame.this.clone().map(|this| self.outer_of(object, new.class).equals(&this)));
            self.let_this_escape(true);
        }
        for variable in jvouch_semantics::captured_in_specs(self.db, new.class) {
            let value = self.local(variable.id, &variable.ty);
            facts.push(self.captured_by(object, new.class, variable.id, &variable.ty).equals(&value));
        }
        for id in jvouch_core::captured_locals(self.db, new.class) {
            let Some(local) = self.frame.variables.get(id).cloned() else { continue };
            facts.push(self.captured_by(object, new.class, *id, &local.ty).equals(&Term::from(&local.variable)));
        }
        self.assume(Term::all(facts));
    }

    pub(crate) fn start_construction(&mut self, made: ClassId, object: &Term) {
        let (db, mut fields) = (self.db, crate::vocabulary::Map::default());
        for declared in supertypes(db, made).iter().filter(|it| !is_in_jdk(db, **it)).filter_map(|it| class(db, *it)) {
            let ids = (0..declared.fields.len() as u32).map(|index| FieldId { class: declared.id, index });
            for id in ids.filter(|it| !HeapField::Declared(*it).is_static(db)) {
                let variable = self.variable(&field(db, id).name, sort_of(&field(db, id).ty));
                default_value(&variable.sort).into_iter().for_each(|it| self.set(&variable, it));
                fields.insert(id, variable);
            }
        }
        self.established.constructions.push(Construction { object: object.clone(), fields });
    }

    fn finish_construction(&mut self) {
        let Construction { object, fields } = self.established.constructions.pop().expect("one was started");
        for heap_field in self.known_fields() {
            let HeapField::Declared(id) = heap_field else { continue };
            let Some(variable) = fields.get(&id) else { continue };
            let value = self.load(heap_field, &object, &Snapshot::Current);
            self.assume(value.equals(&Term::from(variable)));
        }
    }

    /// Unpacks a new object whose constructor has not proved its invariants, so that this proof must.
    fn leave_unfinished(&mut self, made: ClassId, object: &Term, span: Span) {
        invariant_owners(self.db, made).iter().for_each(|owner| self.unpack_unfinished(*owner, object, span));
    }

    /// Turns a `this(...)` or `super(...)` into a call on `this`. The receiver of `given` is the enclosing instance for
    /// the callee's class, if it has one.
    pub fn delegation<'a>(&mut self, given: Invocation<'a>) -> Invocation<'a> {
        let (this, class) = (self.frame.this.clone(), given.call.method.class);
        if let Some((this, outer)) =
            this.as_ref().zip(given.receiver.as_ref()).filter(|it| it.0 != it.1 && class != self.frame.class)
        {
            let is_outer = self.outer_of(this, class).equals(outer);
            self.assume(outer.less(this).implies(&is_outer));
        }
        Invocation { role: Role::Delegation, receiver: this, ..given }
    }

    /// Translates a `this(...)` or `super(...)` by the constructor's contract.
    pub fn delegate(&mut self, invocation: &Invocation<'_>) {
        let id = invocation.call.method;
        let Some(this) = invocation.receiver.as_ref().filter(|it| !self.established.is_unfinished(it)) else { return };

        self.call(invocation);
        if id.class == self.frame.class {
            self.assume_untouched(id, id.class, this, &invocation.arguments);
            for id in self.non_null_fields(id.class, false) {
                let is_set = non_null(&self.load(HeapField::Declared(id), this, &Snapshot::Current));
                self.assume(is_set);
            }
        }
    }

    /// Assumes that the states which the constructor does not write are false, and that a record's components equal the
    /// parameters that it does not reassign.
    fn assume_untouched(&mut self, constructor: MethodId, made: ClassId, object: &Term, arguments: &[Term]) {
        let writes = &summary(self.db, Node::Method(constructor)).writes;
        let is_written = |heap_field| {
            writes.get(&heap_field).is_some_and(|it| it.is_any() || it.iter().any(|it| *it == Object::root(Root::This)))
        };
        let is_known = is_source(self.db, constructor.class)
            && !contract(self.db, constructor).has_frame()
            && !is_written(HeapField::AllStates);
        for heap_field in self.known_fields() {
            if matches!(heap_field, HeapField::State(state) if is_known && extends(self.db, made, state.class) && !is_written(heap_field))
            {
                self.assume_default(heap_field, object);
            }
        }
        let body = jvouch_core::body(self.db, Owner::Method(constructor));
        for (index, (component, argument)) in
            implicitly_assigned(self.db, constructor).into_iter().zip(arguments).enumerate()
        {
            if body.is_some_and(|body| body.parameters.get(index).is_some_and(|it| !body.reassigned().contains(&it.id)))
            {
                let value = self.load(HeapField::Declared(component), object, &Snapshot::Current);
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
        let classes = self.run_implicitly(&callee, span, "an initializer of the anonymous class");
        self.may_throw_any(classes, span, "an initializer of the anonymous class may throw".to_owned());
    }
}
