//! The facts of calls.

use super::*;

impl Collector<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Value {
        let is_constructor = method(self.db, call.method).is_constructor();
        let receiver = call.receiver.as_ref().map_or(Value::Inert, |it| self.expr(it));
        self.out.traits |= if is_constructor { Traits::empty() } else { Traits::MAY_FAULT };
        let arguments: Vec<Value> = call.arguments.iter().map(|it| self.expr(it)).collect();
        enum_constants_listed(self.db, call.method)
            .into_iter()
            .for_each(|it| self.need(Value::Root(Root::Statics), it));
        if call.method.class.0 == OBJECT && method(self.db, call.method).name == "clone" {
            self.copy_fields(receiver);
        }
        let called = contract(self.db, call.method);
        if called.built_in && called.cases.iter().filter_map(|it| called.frame_of(it)).any(|it| !it.is_empty()) {
            call.receiver
                .iter()
                .chain(call.arguments.iter().filter(|_| call.receiver.is_none()))
                .for_each(|it| self.write_within(it));
        }
        self.throws(if self.in_spec { &[] } else { &call.throws });
        self.invoke(&CallSite::of_call(self.db, call), if is_constructor { self.this } else { receiver }, &arguments)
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

    pub(super) fn call_on(&mut self, method: MethodId, receiver: Value, ty: &Type) -> Value {
        self.invoke(&CallSite::on(self.db, method, ty), receiver, &[])
    }

    pub(super) fn construct(&mut self, new: &New) -> Value {
        new.outer.iter().for_each(|outer| _ = self.expr(outer));
        let arguments: Vec<Value> = new.arguments.iter().map(|it| self.expr(it)).collect();
        self.throws(&new.throws);
        let made = new.anonymous.unwrap_or(new.constructor.class);
        let is_of_object = |name| nullary_method(self.db, made, name).is_some_and(|it| it.class.0 == OBJECT);
        if !self.in_throw
            && (made.0 == OBJECT || is_seen(self.db, made))
            && ["hashCode", "toString"].into_iter().any(is_of_object)
        {
            self.out.traits |= Traits::MAKES_IDENTITY;
        }
        self.invoke(&CallSite::of_new(new), Value::Fresh, &arguments);
        let is_local = jvouch_semantics::class(self.db, new.constructor.class).is_some_and(|it| it.has_outer_instance);
        self.out.traits |= if is_local || new.anonymous.is_some() { Traits::LEAKS_THIS } else { Traits::empty() };
        new.anonymous
            .iter()
            .for_each(|it| self.refer(Node::InstanceInitializers(*it), Value::Fresh, Carry::all(), Edge::Code));
        // What is done to a wrapper may be done to the stream inside it.
        match wrapped_by(self.db, new.constructor) {
            Wrapped::Nothing => Value::Fresh,
            Wrapped::Argument(index) => self.union(&[Value::Fresh, arguments[index]]),
            Wrapped::Unknown => Value::Any,
        }
    }

    fn invoke(&mut self, site: &CallSite<'_>, receiver: Value, arguments: &[Value]) -> Value {
        let result = self.temporary();
        let called = contract(self.db, site.method);
        let is_framed = called.by_user && has_simple_frame(called);
        for mut step in site.steps(self.db, self.class) {
            if is_framed && step.obeys_frame && step.node != Node::Method(site.method) {
                step.carry -= Carry::WRITES;
            }
            let gives_object = step.binding == Binding::Call && is_reference(&method(self.db, site.method).result);
            self.step(&step, receiver, arguments, (gives_object && !self.in_throw).then_some(result));
        }
        // A helper leaves the invariants of its receiver to its caller, who then needs them as one who writes.
        if let Some(class) = site.dispatch.or(Some(site.method.class)).filter(|_| called.is_helper && !called.is_pure) {
            for owner in relatives_with_invariants(self.db, class) {
                self.push(Fact::Assume { object: receiver, class: *owner });
            }
        }
        if self.in_throw { Value::Any } else { Value::Temporary(result) }
    }

    pub(super) fn step(&mut self, step: &Step, receiver: Value, arguments: &[Value], result: Option<u32>) {
        let (this, arguments) = match step.binding {
            Binding::Call => (receiver, arguments.to_vec()),
            Binding::Argument(index) => (arguments[index], Vec::new()),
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

    /// Takes in another node's effects, with anything for its parameters.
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

    /// Takes in the effects of a node that has this one's `this`, parameters and result.
    pub fn delegate(&mut self, node: Node, parameters: usize, carry: Carry) {
        let arguments = (0..parameters as u32).map(|it| Value::Root(Root::Parameter(it))).collect();
        let result = self.temporary();
        let call = CallFact {
            node,
            this: self.this,
            arguments,
            result: Some(result),
            carry,
            caught: Vec::new(),
            edge: Edge::Code,
        };
        self.push(Fact::Call(Box::new(call)));
        self.push(Fact::Return(Value::Temporary(result)));
    }
}
