//! Lambdas and method references. Each is proved where it is made, with the values that it captures and any heap.

use jvouch_contracts::*;
use jvouch_core::{Body, Lambda};
use jvouch_effects::standing;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{MethodId, Span, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, class, overridden_methods};

use crate::memory::{HeapVariable, Snapshot};
use crate::terms::{Closure, Origin};
use crate::{Activation, Checking, Client, Frame, Kind, Logic, non_null, within};

/// Proves the lambda for every call that its interface allows. `run` walks its body.
pub fn prove_lambda<'db, C: Client<'db>>(
    client: &mut C,
    lambda: &'db Lambda,
    object: &Term,
    span: Span,
    run: impl FnOnce(&mut C),
) {
    let logic = client.logic();
    let (activation, frame) = (logic.lambda_activation(lambda, span), logic.lambda_frame(lambda));
    prove_later_run(client, activation, frame, &lambda.body, object, run);
}

/// Like [`prove_lambda`], for a method of an anonymous class. `object` is the new instance.
pub fn prove_anonymous_method<'db, C: Client<'db>>(
    client: &mut C,
    id: MethodId,
    body: &'db Body,
    object: &Term,
    run: impl FnOnce(&mut C),
) {
    let (logic, owner) = (client.logic(), Owner::Method(id));
    let (db, this, calls) = (logic.db, Some(object.clone()), logic.frame.calls.clone());
    let activation = Activation {
        method: Some(id),
        contracts: vec![contract(db, id)],
        result: body.result.clone(),
        ..Activation::new(Kind::Lambda, jvouch_semantics::name_span(db, owner))
    };
    let (is_specified, non_escaping) = (is_specified(db, id), jvouch_escape::confined_locals(db, owner));
    let frame = Frame { this, calls, is_specified, non_escaping, ..Frame::of(db, id.class, Some(id)) };
    prove_later_run(client, activation, frame, body, object, run);
}

fn prove_later_run<'db, C: Client<'db>>(
    client: &mut C,
    activation: Activation<'db>,
    frame: Frame<'db>,
    body: &'db Body,
    object: &Term,
    run: impl FnOnce(&mut C),
) {
    let obligations = client.out().obligation_count();
    let (proof, ()) = client.capture(|client| {
        let logic = client.logic();
        let outer = std::mem::replace(&mut logic.activation, activation);
        let (heap, handlers) = (logic.heap.clone(), std::mem::take(&mut logic.handlers));
        let rounds = std::mem::take(&mut logic.locals.rounds);
        // While an object is being built, its final fields may yet be assigned.
        logic.move_to_any_later_heap(!outer.is_starting());
        within(client, frame, Checking::InPlace, |client| {
            let logic = client.logic();
            logic.start_sites();
            let arguments = logic.receive(body);
            logic.mark_entry();
            logic.take_on_contract(None, Some(object), &arguments);
            run(client);
            client.logic().fall_off_the_end(body.end);
        });
        let logic = client.logic();

        (logic.activation, logic.handlers, logic.locals.rounds, logic.heap) = (outer, handlers, rounds, heap);
        logic.vocabulary.components.clone().into_iter().for_each(|it| _ = logic.heap_variable(it));
    });
    if client.out().obligation_count() > obligations {
        client.maybe(|client| client.out().place(proof));
    }
}

/// Describes the lambda if it cannot be modelled: it has no constructor to establish an invariant, and cannot override
/// the methods of `Object`.
pub fn unmodelled_lambda(db: &dyn Db, ty: &Type) -> Option<&'static str> {
    let interfaces: Vec<_> = ty.parts().iter().filter_map(|it| it.class_id()).collect();
    if interfaces.iter().any(|it| has_class_contract(db, *it)) {
        return Some("a lambda for an interface that has invariants");
    }
    let above = interfaces.iter().flat_map(|it| supertypes(db, *it)).filter_map(|it| class(db, *it));
    let is_of_object = |id| overridden_methods(db, id).iter().any(|it| it.class.0 == OBJECT);
    let promises = |id| contract(db, id).cases.iter().any(|it| !it.is_built_in() && it.ensures().next().is_some());
    let is_specified = above.flat_map(|it| &it.methods).any(|it| is_of_object(it.id) && promises(it.id));
    is_specified.then_some("a lambda for an interface that specifies a method of `Object`")
}

impl<'db> Logic<'db> {
    /// The object that stands for the lambda.
    pub fn make_lambda(&mut self, lambda: &'db Lambda, ty: &Type, span: Span) -> Term {
        self.allocate_some();
        let object = self.any_value("lambda", ty);
        self.assume(non_null(&object));
        if let Some(what) = unmodelled_lambda(self.db, ty) {
            self.unsupported(span, what, Sort::Int);
        }
        let closure = Closure {
            lambda,
            frame: self.lambda_frame(lambda),
            span,
            is_proved: true,
            is_in_specified_code: self.frame.is_specified && !self.is_replaying,
        };
        self.origins.insert(object.clone(), Origin::Lambda(closure));
        object
    }

    /// Whether the object was made by the lambda expression at the span. Only [`Self::mark_lambda`] makes that known.
    pub fn is_lambda_at(&mut self, object: &Term, span: Span) -> Term {
        self.apply("lambda at", &[object], Sort::Int).equals(&Term::int(span.start))
    }

    pub fn mark_lambda(&mut self, object: &Term) {
        let Some(span) = self.closure_in(object).map(|it| it.span) else { return };
        let is_it = self.is_lambda_at(object, span);
        self.assume(is_it);
    }

    /// Marks the lambda as having no proof of its own. It is checked wherever a library method applies it.
    pub fn check_where_applied(&mut self, object: &Term) {
        let is_specified = self.frame.is_specified;
        if let Some(Origin::Lambda(closure)) = self.origins.get_mut(object) {
            closure.is_proved = false;
            closure.frame.is_specified |= is_specified;
        }
    }

    fn lambda_frame(&self, lambda: &Lambda) -> Frame<'db> {
        let is_specified = is_specified_lambda(self.db, self.frame.class, lambda);
        let is_specified = is_specified && trust(self.db, self.frame.class, self.frame.method).is_none();
        Frame { is_specified, entry_values: Default::default(), ..self.frame.clone() }
    }

    fn lambda_activation(&self, lambda: &Lambda, span: Span) -> Activation<'db> {
        let (db, implemented) = (self.db, lambda.implements.iter());
        Activation {
            method: self.activation.method,
            contracts: implemented
                .clone()
                .map(|it| contract(db, *it))
                .filter(|it| it.by_user || !it.built_in)
                .collect(),
            is_relied_on: implemented.clone().any(|it| is_source(db, it.class) && standing(db, *it).is_relied_on),
            is_unguarded: implemented.clone().any(|it| {
                !contract(db, *it).unguarded.is_empty()
                    || is_seen(db, it.class) && overridden_methods(db, *it).iter().any(|it| !is_seen(db, it.class))
            }),
            result: lambda.body.result.clone(),
            this: self.activation.this.clone(),
            ..Activation::new(Kind::Lambda, Some(span))
        }
    }

    fn move_to_any_later_heap(&mut self, keeps_final_fields: bool) {
        let (earlier, made_before) = (self.heap.clone(), self.allocation(&Snapshot::Current));
        self.start_heap();
        for (component, variable) in earlier.into_iter().filter(|_| keeps_final_fields) {
            if matches!(component, HeapVariable::Field(HeapField::Declared(id)) if self.is_settled(id)) {
                self.heap.insert(component, variable);
            }
        }
        let next = self.allocation(&Snapshot::Current);
        self.assume(made_before.at_most(&next));
    }
}
