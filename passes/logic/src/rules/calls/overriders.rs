//! Preconditions that an overrider adds to a method with no user-written spec. Each call that may reach the overrider
//! must prove them.

use jvouch_contracts::*;
use jvouch_effects::{Binding, Node, Step, callbacks};
use jvouch_effects::{LocalOverrider, local_overriders};
use jvouch_ir::Term;
use jvouch_semantics::model::{Code, MethodId, Span, Type};
use jvouch_semantics::{class, erasure, method};

use super::Invocation;
use crate::terms::{Callee, Scope};
use crate::{Logic, Obligation, non_null};

impl Logic<'_> {
    pub(super) fn prove_overrider_preconditions(&mut self, invocation: &Invocation<'_>) {
        let (call, db) = (invocation.call, self.db);
        let Some((known, receiver)) = call.dispatch.zip(invocation.receiver.as_ref()) else { return };
        let all = if contract(db, call.method).by_user { &[] } else { implementations(db, call.method, known) };
        for (index, &(class, overrider)) in all.iter().enumerate() {
            let nullness = contract(db, overrider).nullness.parameters.iter().zip(&invocation.arguments);
            let given = Term::all(nullness.filter(|it| *it.0 && is_seen(db, overrider.class)).map(|it| non_null(it.1)));
            if overrider == call.method || !contract(db, overrider).has_precondition() && given.as_bool() == Some(true)
            {
                continue;
            }
            let mut runs = self.is_instance_of(receiver, known, class);
            for (below, _) in all[..index].iter().filter(|it| extends(db, it.0, class)) {
                runs = runs.and(&self.is_instance_of(receiver, known, *below).not());
            }
            let message = format!("null may reach {}, which does not accept it", self.overrider_name(overrider));
            self.prove(runs.implies(&given), Obligation::new(Code::Null, call.span, message));
            self.prove_admits(overrider, receiver, &invocation.arguments, &runs, call.span);
        }
    }

    /// Proves the preconditions of the overriders that a library may call back, for any arguments.
    pub(super) fn prove_callback_preconditions(&mut self, invocation: &Invocation<'_>, callee: &Callee) {
        let db = self.db;
        for step in callee.steps.iter().filter(|_| !self.is_replaying).collect::<Vec<_>>() {
            self.prove_local_overriders_admit(invocation, step);
            // A method that the library calls may in turn compare or print the objects inside its receiver.
            let mut called = callbacks(db, step.node).iter().chain([&invocation.call.method]);
            let goes_inside = called.any(|it| is_derived_from_components(db, *it));
            let is_own = |index: usize| {
                invocation
                    .call
                    .arguments
                    .get(index)
                    .and_then(|it| class_of(db, &it.ty))
                    .is_some_and(|it| is_source(db, it))
            };
            for &id in callbacks(db, step.node).iter().filter(|it| guards_callback(db, **it)) {
                let receiver = match step.binding {
                    _ if goes_inside => None,
                    Binding::Call if matches!(step.node, Node::Overriders(..)) => continue,
                    Binding::Receiver => callee.receiver.clone(),
                    Binding::Argument(index) if is_own(index) => callee.arguments.get(index).cloned(),
                    _ => None,
                };
                let receiver = receiver.unwrap_or_else(|| self.any_value("receiver", &Type::object()));
                let parameters = method(db, id).parameters.iter();
                let arguments: Vec<Term> =
                    parameters.map(|it| self.any_value(&it.name, &erasure(db, &it.ty))).collect();
                let runs = non_null(&receiver).and(&self.is_instance(&receiver, &Type::class(id.class)));
                let runs = runs.and(&self.are_elements(invocation, step, id, &arguments));
                let given = Term::all(guarded_parameters(db, id).into_iter().map(|it| non_null(&arguments[it])));
                let message = format!(
                    "this call may pass null to {}, whose parameter is not `nullable`",
                    self.overrider_name(id)
                );
                self.prove(runs.implies(&given), Obligation::new(Code::Null, invocation.call.span, message));
                self.prove_admits(id, &receiver, &arguments, &runs, invocation.call.span);
            }
        }
    }

    /// A dependency ships no contract for a local class, so only the nullness of its parameters can be proved. If it
    /// has a precondition, the call must not reach it.
    fn prove_local_overriders_admit(&mut self, invocation: &Invocation<'_>, step: &Step) {
        let (db, span) = (self.db, invocation.call.span);
        for LocalOverrider { overridden, top_level, guard } in local_overriders(db, step.node) {
            let declared = method(db, overridden);
            let is_direct = step.binding == Binding::Call && matches!(step.node, Node::Overriders(..));
            let any_arguments = |this: &mut Self| {
                declared.parameters.iter().map(|it| this.any_value(&it.name, &erasure(db, &it.ty))).collect()
            };
            let arguments: Vec<Term> = if is_direct { invocation.arguments.clone() } else { any_arguments(self) };
            let runs = match invocation.receiver.as_ref().filter(|_| is_direct) {
                Some(receiver) => self.may_be_of_unnamed_class(receiver),
                None => self.are_elements(invocation, step, overridden, &arguments),
            };
            let name = format!(
                "the `{}` of a local class in `{}`",
                declared.name,
                class(db, top_level).map_or(top_level.0, |it| it.name)
            );
            let given = Term::all(guard.non_null.iter().filter_map(|it| arguments.get(*it)).map(non_null));
            let message = format!("null may reach {name}, which does not accept it");
            self.prove(runs.implies(&given), Obligation::new(Code::Null, span, message));
            if guard.has_precondition {
                let message = format!("this call may reach {name}, whose precondition only its own build can check");
                self.prove(runs.not(), Obligation::new(Code::Precondition, span, message));
            }
        }
    }

    /// The formula that a callback's arguments are elements of the receiver, if the callback is the only argument of a
    /// collection's method. Otherwise it is `true`.
    fn are_elements(&mut self, invocation: &Invocation<'_>, step: &Step, id: MethodId, arguments: &[Term]) -> Term {
        let (db, call) = (self.db, invocation.call);
        let is_function = {
            let parameter = method(db, call.method).parameters.first().and_then(|it| it.ty.class_id());
            jvouch_semantics::overridden_methods(db, id)
                .iter()
                .chain([&id])
                .any(|it| Some(it.class) == parameter && is_function_method(db, *it))
        };
        let known = call.dispatch.filter(|it| {
            holds_elements(db, *it) && is_function && call.arguments.len() == 1 && step.binding == Binding::Argument(0)
        });
        let Some((known, source)) = known.zip(invocation.receiver.as_ref()) else { return Term::bool(true) };
        let objects = arguments.iter().zip(&method(db, id).parameters).filter(|it| is_reference(&it.1.ty));
        let facts: Vec<Term> = objects.map(|it| self.may_give(source, known, it.0)).collect();
        self.voids_contract(call.method, source, known, false).or(&Term::all(facts))
    }

    fn prove_admits(&mut self, id: MethodId, receiver: &Term, arguments: &[Term], runs: &Term, span: Span) {
        let scope = Scope { guards: vec![runs.clone()], ..self.contract_scope(id, Some(receiver), arguments) };
        let cases: Vec<_> = contract(self.db, id).cases.iter().filter(|it| it.admits && !it.is_built_in()).collect();
        let Some(first) = cases.first() else { return };
        let mut ways = Vec::new();
        for case in &cases {
            let own = self.case_scope(&scope, case);
            ways.push(self.condition(&own, case.requires()).holds());
        }
        let message = format!("this call may reach {}, whose precondition may not hold", self.overrider_name(id));
        let failure = Obligation::new(Code::Precondition, span, message).of_clause(first.spec.span);
        self.prove(runs.implies(&Term::any(ways)), failure);
    }

    fn overrider_name(&self, id: MethodId) -> String {
        let (owner, name) = (class(self.db, id.class).filter(|it| !it.name.is_empty()), method(self.db, id).name);
        owner.map_or(format!("the `{name}` of an anonymous class"), |it| format!("`{}.{name}`", it.name))
    }
}
