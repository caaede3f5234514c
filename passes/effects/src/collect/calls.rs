//! The facts of calls.

use jvouch_core as core;
use jvouch_semantics::model::MethodId;

use super::*;

impl Collector<'_> {
    /// `constructed` is the receiver if the callee is a constructor.
    pub(super) fn call(&mut self, call: &core::Call, constructed: Value) -> Value {
        let arguments: Vec<Value> = call.arguments.iter().map(|it| self.expr(it)).collect();
        self.call_with(call, constructed, &arguments)
    }

    fn call_with(&mut self, call: &core::Call, constructed: Value, arguments: &[Value]) -> Value {
        let (db, declared, called) = (self.db, method(self.db, call.method), contract(self.db, call.method));
        let receiver = call.receiver.as_ref().map_or(Value::Inert, |it| self.expr(it));
        enum_constants_listed(db, call.method).into_iter().for_each(|it| self.need(Value::Root(Root::Statics), it));
        if call.method.class.0 == OBJECT && declared.name == "clone" {
            self.copy_fields(receiver);
        }
        if called.built_in && called.cases.iter().filter_map(|it| called.frame_of(it)).any(|it| !it.is_empty()) {
            let changed = call.receiver.iter().chain(call.arguments.iter().filter(|_| call.receiver.is_none()));
            changed.for_each(|it| self.write_within(it));
        }
        if !is_seen(db, call.method.class) {
            self.misuse(call, arguments);
        }
        if called.built_in {
            self.compare_or_print(call);
        }
        // A view of an array, as from `Arrays.asList`, may store any value in it.
        let is_array = |it: &Expr| it.ty.element().is_some_and(is_reference);
        if called.built_in && call.arguments.iter().any(is_array) && !shared_by_result(db, call.method).is_empty() {
            self.push(Fact::Store { slot: HeapField::Elements(ElementKind::Reference), value: Value::Any });
        }
        self.throws(&call.throws);
        for case in called.cases.iter().filter(|it| called.built_in && !it.is_exceptional()) {
            let required = jvouch_contracts::object_arrays_required(db, case);
            let argument = |at: &usize| call.arguments.get(*at).map(|it| &jvouch_contracts::unconverted(it).ty);
            if !required.is_empty()
                && !required.iter().filter_map(argument).any(|it| it.element().is_some_and(|it| it.is_primitive()))
            {
                self.throws(&case.allowed_exceptions().cloned().collect::<Vec<_>>());
            }
        }
        self.invoke(&CallSite::of(call), if declared.is_constructor() { constructed } else { receiver }, arguments)
    }

    /// Records the reads of a library that is passed a collection as an `Object`, and so may compare or print all of
    /// it.
    fn compare_or_print(&mut self, call: &core::Call) {
        let parameters = method(self.db, call.method).parameters.iter().map(|it| &it.ty);
        for (declared, given) in parameters.zip(&call.arguments).filter(|_| !self.in_throw) {
            let given = &jvouch_contracts::unconverted(given).ty;
            let is_collection = given
                .class_id()
                .is_some_and(|it| is_in_jdk(self.db, it) && jvouch_contracts::holds_elements(self.db, it));
            if is_collection && *declared == Type::object() {
                self.out.traits |= Traits::READS_ANYTHING;
            }
        }
    }

    /// Records that the call may throw, since nothing proves that unspecified code meets a library's precondition.
    fn misuse(&mut self, call: &core::Call, arguments: &[Value]) {
        let called = contract(self.db, call.method);
        let may_be_null = |(index, it): (usize, &Expr)| {
            let is_checked = called.nullness.parameters.get(index) == Some(&true);
            is_checked
                && !matches!(it.kind, ExprKind::Constant(_) | ExprKind::This(_))
                && arguments[index] != Value::Fresh
        };
        let has_precondition = called.cases.iter().any(|it| it.is_built_in() && it.requires().next().is_some());
        if has_precondition || called.built_in && call.arguments.iter().enumerate().any(may_be_null) {
            self.fault(ClassId::named(RUNTIME_EXCEPTION));
        }
    }

    pub(super) fn spec_call(&mut self, site: &CallSite<'_>, receiver: Option<&Expr>, arguments: &[Expr]) -> Value {
        let receiver = receiver.map_or(Value::Inert, |it| self.expr(it));
        let arguments: Vec<Value> = arguments.iter().map(|it| self.expr(it)).collect();
        let is_constructor = method(self.db, site.method).is_constructor();
        let result = self.invoke(site, if is_constructor { Value::Fresh } else { receiver }, &arguments);
        if is_constructor { Value::Fresh } else { result }
    }

    /// A clone holds what the fields of the original hold.
    fn copy_fields(&mut self, original: Value) {
        let db = self.db;
        let classes = own_subtypes(db, self.class).flat_map(|it| supertypes(db, it)).filter(|it| is_seen(db, **it));
        for declared in classes.filter_map(|it| jvouch_semantics::class(db, *it)) {
            for (_, index) in declared
                .fields
                .iter()
                .zip(0..)
                .filter(|(it, _)| !is_immutable(&it.ty) && !it.flags.contains(Flags::STATIC))
            {
                let (slot, to) = (HeapField::Declared(FieldId { class: declared.id, index }), self.temporary());
                self.push(Fact::Load { to, object: original, slot, is_own: true });
                self.push(Fact::Store { slot, value: Value::Temporary(to) });
            }
        }
    }

    pub(super) fn construct(&mut self, new: &core::New) -> Value {
        let (db, call) = (self.db, &new.constructor);
        let is_of_object = |name| nullary_method(db, new.class, name).is_some_and(|it| it.class.0 == OBJECT);
        let shows_identity = ["hashCode", "toString"].into_iter().any(is_of_object);
        if !self.in_throw && (new.class.0 == OBJECT || is_seen(db, new.class)) && shows_identity {
            self.out.traits |= Traits::MAKES_IDENTITY;
        }
        let arguments: Vec<Value> = call.arguments.iter().map(|it| self.expr(it)).collect();
        self.call_with(call, Value::Fresh, &arguments);
        let is_anonymous = new.class != call.method.class;
        if is_anonymous || jvouch_semantics::class(db, new.class).is_some_and(|it| it.has_outer_instance) {
            self.out.traits |= Traits::LEAKS_THIS;
        }
        if is_anonymous {
            self.refer(Node::InstanceInitializers(new.class), Value::Fresh, Carry::all(), Edge::Code);
        }
        if !may_wrap(db, call.method) {
            return Value::Fresh;
        }
        // A write to a wrapper may be a write to the object that it wraps.
        let has_owner = |ty: &Type| class_of(db, ty).is_some_and(|it| !owner_fields(db, it).is_empty());
        let wrapped = method(db, call.method).parameters.iter().zip(arguments).filter(|it| has_owner(&it.0.ty));
        let values: Vec<Value> = wrapped.map(|it| it.1).chain([Value::Fresh]).collect();
        if contract(db, call.method).built_in && values.len() > 1 { self.union(&values) } else { Value::Any }
    }

    pub(super) fn invoke(&mut self, site: &CallSite<'_>, receiver: Value, arguments: &[Value]) -> Value {
        let result = self.temporary();
        let called = contract(self.db, site.method);
        let is_framed = called.by_user && has_simple_frame(called);
        // A call in a built-in spec runs no callbacks. The `callable` clause of the specified method says what that
        // runs.
        let is_description = self.in_spec && is_in_jdk(self.db, self.class);
        let is_message = self.in_message && method(self.db, site.method).name == "toString";
        for mut step in if is_description { site.targets(self.db) } else { site.steps(self.db, self.class) } {
            if is_message {
                step.carry -= Carry::READS;
            }
            if is_framed && step.obeys_frame && step.node != Node::Method(site.method) {
                step.carry -= Carry::WRITES;
            }
            let gives_object = step.binding == Binding::Call && is_reference(&method(self.db, site.method).result);
            self.step(&step, receiver, arguments, (gives_object && !self.in_throw).then_some(result));
        }
        // A helper does not restore its receiver's invariants, so its caller assumes them, as if it had written the
        // fields itself.
        if let Some(class) = site.dispatch.or(Some(site.method.class)).filter(|_| called.is_helper && !called.is_pure) {
            for owner in relatives_with_invariants(self.db, class) {
                self.push(Fact::Assume { object: receiver, class: *owner });
            }
        }
        // The caller assumes the invariants of the receiver's class, even though the method is inherited.
        if let Some(class) =
            site.dispatch.filter(|it| *it != site.method.class && !called.is_helper && !self.out.is_helper)
        {
            for owner in jvouch_contracts::invariant_owners(self.db, class)
                .iter()
                .filter(|it| !jvouch_contracts::extends(self.db, site.method.class, **it))
            {
                self.push(Fact::Assume { object: receiver, class: *owner });
            }
        }
        if self.in_throw { Value::Any } else { Value::Temporary(result) }
    }

    pub(super) fn step(&mut self, step: &Step, receiver: Value, arguments: &[Value], result: Option<u32>) {
        let (this, arguments) = match step.binding {
            Binding::Call => (receiver, arguments.to_vec()),
            Binding::Argument(index) => (arguments.get(index).copied().unwrap_or(Value::Any), Vec::new()),
            Binding::Receiver => (receiver, Vec::new()),
            Binding::Any => (Value::Any, Vec::new()),
        };
        let carry = step.carry & self.carry & if self.in_spec { Carry::READS | Carry::ASSUMES } else { Carry::all() };
        let edge = match (step.obeys_frame, self.in_spec) {
            (false, _) if !matches!(step.node, Node::Overriders(id, _) if is_source(self.db, id.class)) => {
                Edge::Indirect
            }
            (_, true) => Edge::Spec,
            (_, false) => Edge::Code,
        };
        let caught = self.caught.clone();
        self.push(Fact::Call(Box::new(CallFact { node: step.node, this, arguments, result, carry, caught, edge })));
    }

    /// Includes another node's effects, with unknown values for its parameters.
    pub fn refer(&mut self, node: Node, this: Value, carry: Carry, edge: Edge) {
        let (carry, caught) = (carry & self.carry, self.caught.clone());
        self.push(Fact::Call(Box::new(CallFact {
            node,
            this,
            arguments: Vec::new(),
            result: None,
            carry,
            caught,
            edge,
        })));
    }

    /// Includes the effects of a node that shares this one's `this`, parameters and result.
    pub fn delegate(&mut self, node: Node, parameters: usize) {
        let arguments = (0..parameters as u32).map(|it| Value::Root(Root::Parameter(it))).collect();
        let result = self.temporary();
        let call = CallFact {
            node,
            this: self.this,
            arguments,
            result: Some(result),
            carry: Carry::all(),
            caught: Vec::new(),
            edge: Edge::Code,
        };
        self.push(Fact::Call(Box::new(call)));
        self.push(Fact::Return(Value::Temporary(result)));
    }
}

/// Whether the new object may share another object's state, judged by the library constructor that this one delegates
/// to.
fn may_wrap(db: &dyn Db, constructor: MethodId) -> bool {
    if owner_fields(db, constructor.class).is_empty() {
        return false;
    }
    let chain = std::iter::successors(Some(constructor), |it| delegation(db, *it));
    let first = chain.take(usize::from(u8::MAX)).last().unwrap_or(constructor);
    method(db, first).parameters.iter().any(|it| !is_immutable(&it.ty)) && !shared_by_result(db, first).is_empty()
}
