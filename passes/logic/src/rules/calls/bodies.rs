//! Calls that are translated by inlining the callee's body.

use jvouch_contracts::*;
use jvouch_core::{Body, StmtKind};
use jvouch_effects::summary;
use jvouch_escape::confined_locals;
use jvouch_ir::{Label, Term, Variable};
use jvouch_semantics::model::{Code, MethodId, Span};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{erasure, method};

use super::{Admitted, Invocation, Role};
use crate::emitter::null;
use crate::memory::Snapshot;
use crate::rules::exceptions::{Thrown, with_handler};
use crate::{Checking, Client, Closure, Frame, Logic, Obligation, non_null, sort_of, within};

/// Runs the body of the callee for the call, and returns its result.
/// `run` walks the body. It is given the variable for the result, and the label at which the body ends.
pub fn inline<'db, C: Client<'db>>(
    client: &mut C,
    invocation: &Invocation<'_>,
    body: &'db Body,
    checking: Checking,
    run: impl FnOnce(&mut C, &Variable, Label),
) -> Term {
    let (logic, id, span) = (client.logic(), invocation.call.method, invocation.call.span);
    if checking == Checking::InPlace {
        logic.unpack_for_private_method(invocation);
    }
    let frame = logic.callee_frame(id, invocation, body);
    let builds_superclass = logic.start_delegation(invocation, body);
    let result = enter_body(client, invocation, body, frame, checking, run);
    let logic = client.logic();
    if let Some(object) =
        invocation.receiver.as_ref().filter(|_| invocation.role != Role::Plain && checking == Checking::InPlace)
    {
        logic.prove_fields_are_set(logic.non_null_fields(id.class, false), object, &Term::bool(true), span);
    }
    builds_superclass.then(|| logic.established.delegating.pop());
    if contract(logic.db, id).nullness.result {
        match checking {
            Checking::InPlace => {
                let message = format!("the result of `{}` may be null, and is not `nullable`", logic.callee_name(id));
                logic.prove(non_null(&result), Obligation::new(Code::Null, span, message));
            }
            _ if returns_object(logic.db, id) => logic.assume(non_null(&result)),
            _ => {}
        }
    }
    result
}

/// Like [`inline`], for a call that runs the body of a lambda.
pub fn run_closure<'db, C: Client<'db>>(
    client: &mut C,
    invocation: &Invocation<'_>,
    closure: Closure<'db>,
    run: impl FnOnce(&mut C, &Variable, Label),
) -> Term {
    let (logic, span, body) = (client.logic(), invocation.call.span, &closure.lambda.body);
    for (parameter, argument) in body.parameters.iter().zip(&invocation.arguments) {
        is_reference(&parameter.ty).then(|| logic.erased_cast(argument, &parameter.ty, false, span));
    }

    // The lambda's own proof, for arbitrary arguments, let run-time faults throw. Specified code must not have faults,
    // so they are checked here, for this call's arguments.
    if closure.has_unchecked_faults() {
        let (was_replaying, scapegoat) = (std::mem::take(&mut logic.is_replaying), logic.scapegoat.take());
        let result =
            enter_body(client, invocation, body, Frame { is_specified: true, ..closure.frame }, Checking::InPlace, run);
        (client.logic().is_replaying, client.logic().scapegoat) = (was_replaying, scapegoat);
        return result;
    }
    let checking = if closure.is_proved { Checking::Replayed(span) } else { Checking::InPlace };
    enter_body(client, invocation, body, closure.frame, checking, run)
}

fn enter_body<'db, C: Client<'db>>(
    client: &mut C,
    invocation: &Invocation<'_>,
    body: &'db Body,
    frame: Frame<'db>,
    checking: Checking,
    run: impl FnOnce(&mut C, &Variable, Label),
) -> Term {
    let (logic, span) = (client.logic(), invocation.call.span);
    let (frame, result) = (logic.called_at(frame, span), logic.variable("result", sort_of(&body.result)));
    let mut admitted = logic.admit_body(invocation, checking);
    let walk = |client: &mut C| {
        within(client, frame, checking, |client| {
            client.logic().bind_parameters(body, &invocation.arguments, span);
            client.labelled(|client, end| {
                run(client, &result, end);
                // javac has checked that a method with a result cannot reach the end of its body.
                (!body.result.is_void()).then(|| client.logic().stop());
            });
        })
    };
    let Some(admitted) = &mut admitted else {
        walk(client);
        return Term::from(&result);
    };
    let logic = client.logic();
    let writes = admitted.callee.steps.iter().any(|it| !summary(logic.db, it.node).writes_nothing());
    if writes && logic.looks_back(invocation, admitted) {
        admitted.scope.old = Snapshot::Saved(logic.save_all());
    }
    // Built-in cases are left out, since nothing proves that an overrider throws only what the JDK's method does.
    let cases: Vec<_> = admitted.cases.iter().filter(|it| !it.0.is_built_in()).cloned().collect();
    let provided =
        cases.iter().flat_map(|it| it.0.named_exceptions()).filter_map(|it| class_of(logic.db, it)).collect();
    let restore = |logic: &mut Logic<'db>| writes.then(|| logic.assume_packed_again(invocation, admitted));
    with_handler(
        client,
        provided,
        true,
        walk,
        |client| _ = restore(client.logic()),
        |client, caught, _| {
            let (logic, value) = (client.logic(), caught.exception());
            restore(logic);
            logic.assume_exceptional_postcondition(&admitted.scope, &cases, &value);
            logic.throw(Thrown {
                value,
                classes: caught.classes(),
                span,
                cause: format!("`{}` may throw", admitted.name),
            });
        },
    );
    let (logic, result) = (client.logic(), Term::from(&result));
    if !writes && !body.result.is_void() {
        logic.link_to_specs(invocation, admitted, &result);
    }
    if invocation.role == Role::Delegation && matches!(checking, Checking::Replayed(_)) {
        logic.assume_delegated(invocation, &admitted.scope);
    }
    result
}

impl<'db> Logic<'db> {
    fn callee_frame(&self, id: MethodId, invocation: &Invocation<'_>, body: &Body) -> Frame<'db> {
        let (db, has_source) = (self.db, is_source(self.db, id.class));
        Frame {
            this: invocation.receiver.clone(),
            is_specified: has_source && is_specified(db, id) && trust(db, id.class, Some(id)).is_none(),
            non_escaping: if has_source { confined_locals(db, Owner::Method(id)) } else { &[] },
            has_counters: body.has_loop(),

            ..Frame::of(db, id.class, Some(id))
        }
    }

    /// Unpacks the receiver and the class before a private method that writes. The escape analysis relies on each
    /// method to restore the invariants over the objects in its receiver's fields and its class's static fields.
    fn unpack_for_private_method(&mut self, invocation: &Invocation<'_>) {
        let (db, id, span) = (self.db, invocation.call.method, invocation.call.span);
        if summary(db, jvouch_effects::Node::Method(id)).writes_nothing() {
            return;
        }
        if let Some(receiver) = invocation.receiver.as_ref().filter(|_| invocation.role == Role::Plain) {
            jvouch_contracts::bound_classes(db, Some(id.class))
                .iter()
                .for_each(|it| self.unpack(*it, false, receiver, id.class, span));
        }
        if jvouch_contracts::binding_clauses(db, id.class, true).next().is_some() {
            self.unpack(id.class, true, &crate::emitter::null(), id.class, span);
        }
    }

    /// Proves what the callee requires. Returns None for a body that is checked in place, which requires only its
    /// non-null arguments.
    fn admit_body(&mut self, invocation: &Invocation<'_>, checking: Checking) -> Option<Admitted<'db>> {
        if checking != Checking::InPlace {
            return Some(self.admit(invocation, true));
        }
        if is_source(self.db, invocation.call.method.class) {
            self.prove_arguments(invocation, &self.callee_name(invocation.call.method));
        }
        None
    }

    fn bind_parameters(&mut self, body: &Body, arguments: &[Term], span: Span) {
        let db = self.db;
        let reassigned = body.reassigned();
        for (parameter, argument) in body.parameters.iter().zip(arguments) {
            // Recording the entry value also stops a null check on the assignment below, which the caller has proved.
            self.frame.entry_values.insert(parameter.id, argument.clone());
            let variable = self.declare_with(parameter, argument.clone(), span);
            if !reassigned.contains(&parameter.id) {
                self.note_copy(&variable, argument);
            }
            // An overrider's parameter may have a narrower erased type, which its bridge method has checked.
            if is_reference(&parameter.ty) && self.vocabulary.tests_types && !self.vocabulary.is_polluted {
                let typed = self.has_type(&variable, &erasure(db, &parameter.ty));
                self.assume(typed);
            }
        }
    }

    /// Whether the callee's contract or class clauses may refer to the state before the call.
    fn looks_back(&self, invocation: &Invocation<'_>, admitted: &Admitted<'_>) -> bool {
        has_class_contract(self.db, invocation.call.method.class) || admitted.cases.iter().any(|it| !it.0.is_built_in())
    }

    /// Assumes the invariants after a replayed body, since the callee's own proof shows that it restores them.
    fn assume_packed_again(&mut self, invocation: &Invocation<'_>, admitted: &Admitted<'_>) {
        let db = self.db;
        let id = invocation.call.method;
        self.assume_restored(
            &admitted.needs,
            invocation.lends(),
            invocation.receiver.as_ref().filter(|_| contract(db, id).is_helper),
        );
        if invocation.role == Role::Plain {
            self.assume_class_promises(id, &admitted.scope);
        }
    }

    /// Prepares to inline a superclass's constructor for the activation's `this`, by giving its fields their defaults.
    /// Returns false, and does nothing, for any other call.
    fn start_delegation(&mut self, invocation: &Invocation<'_>, body: &Body) -> bool {
        let (class, this) = (invocation.call.method.class, invocation.receiver.clone().unwrap_or_else(null));
        if invocation.role != Role::Delegation || self.established.is_unfinished(&this) || class == self.class {
            return false;
        }
        self.established.delegating.push(class);
        let delegates = body.has(|it| matches!(&it.kind, StmtKind::Delegate(call) if call.method.class == class));
        for heap_field in self.known_fields().into_iter().filter(|_| !delegates) {
            let is_own =
                matches!(heap_field, HeapField::Declared(id) if id.class == class && !heap_field.is_static(self.db));
            let blank = crate::memory::default_value(&sort_of(&self.field_type(heap_field))).filter(|_| is_own);
            blank.into_iter().for_each(|it| self.store(heap_field, &this, it));
        }
        true
    }

    fn assume_delegated(&mut self, invocation: &Invocation<'_>, scope: &crate::terms::Scope) {
        let id = invocation.call.method;
        if method(self.db, id).is_constructor()
            && scope.this.as_ref().is_some_and(|it| !self.established.is_unfinished(it))
        {
            self.assume_class_promises(id, scope);
        }
    }
}
