//! What is known of a call's result before its postcondition is assumed.

use jvouch_contracts::*;
use jvouch_effects::{Step, Traits, standing, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::{Arith, class, erasure, method};

use super::{Admitted, Invocation};
use crate::Logic;
use crate::emitter::is_null;
use crate::memory::Snapshot;
use crate::terms::{PureCall, Scope};

impl Logic<'_> {
    /// `is_kept` says whether a built-in contract holds of the call.
    pub(super) fn result_of(
        &mut self,
        invocation: &Invocation<'_>,
        admitted: &Admitted<'_>,
        ty: &Type,
        is_kept: &Term,
    ) -> Term {
        let (id, is_sure) = (invocation.call.method, is_kept.as_bool() == Some(true));
        let result = match is_sure.then(|| self.defined_result(id, admitted)).flatten() {
            Some(result) => result,
            None if self.has_unbounded_result(id) => self.arbitrary("result", Sort::Int),
            None => self.any_value("result", ty),
        };
        self.vocabulary.allocates |= is_reference(ty) && !is_immutable(ty);
        if let count @ 1.. = enum_constants_listed(self.db, id).len() {
            let facts = [self.length(&result).equals(&Term::int(count)), self.is_fresh(&admitted.scope, &result)];
            let constants = self.holds_all_constants(&result, id.class, count);
            self.assume(Term::all(facts).and(&constants));
        }
        let db = self.db;
        let is_recursive = || is_source(db, id.class) && !standing(db, id).component.is_empty();
        let called = contract(self.db, id);
        let is_quiet = |it: &Step| {
            summary(self.db, it.node).writes_nothing() && !summary(self.db, it.node).traits.contains(Traits::VARIES)
        };
        let is_observer = called.built_in && called.is_pure && invocation.arguments.is_empty() && !is_reference(ty);
        if let Some(receiver) =
            invocation.receiver.clone().filter(|_| !is_sure && is_observer && invocation.call.dispatch.is_some())
            && admitted.is_misuse.as_bool() == Some(false)
            && admitted.callee.steps.iter().all(is_quiet)
        {
            // Even where the contract does not hold, two calls in the same state return the same value.
            let call = PureCall {
                method: id,
                receiver: Some((receiver, admitted.scope.this_class)),
                arguments: Vec::new(),
                is_super: false,
            };
            let meant = self.pure_call(&admitted.scope.before(), &call);
            self.assume(is_kept.or(&result.equals(&meant)));
        }
        if !(called.is_pure || self.is_called_in_specs(id)) || called.fixes_result() && !is_recursive() {
            return result;
        }
        self.equate_with_meaning(invocation, admitted, &result, is_kept)
    }

    /// After a callee's body has been inlined, assumes that its result equals the value of the same call in a spec.
    pub(super) fn link_to_specs(&mut self, invocation: &Invocation<'_>, admitted: &Admitted<'_>, result: &Term) {
        let id = invocation.call.method;
        if is_source(self.db, id.class) && self.is_called_in_specs(id) && returned_expression(self.db, id).is_none() {
            self.equate_with_meaning(invocation, admitted, result, &Term::bool(true));
        }
    }

    fn is_called_in_specs(&self, id: MethodId) -> bool {
        is_seen(self.db, id.class)
            && (!is_source(self.db, id.class) || standing(self.db, id).is_relied_on)
            && self.may_be_called_in_specs(id)
    }

    fn has_unbounded_result(&self, id: MethodId) -> bool {
        method(self.db, id).result.is_integral()
            && is_source(self.db, id.class)
            && arithmetic(self.db, id.class, Some(id)).code == Arith::Math
    }

    /// Assumes that the result equals the value of the same call in a spec, if the callee writes nothing and is
    /// deterministic. Of a new object, only the nullness or the characters can be equated.
    fn equate_with_meaning(
        &mut self,
        invocation: &Invocation<'_>,
        admitted: &Admitted<'_>,
        result: &Term,
        when: &Term,
    ) -> Term {
        let (db, id, scope) = (self.db, invocation.call.method, &admitted.scope);
        let is_quiet =
            |it: &Step| summary(db, it.node).writes_nothing() && !summary(db, it.node).traits.contains(Traits::VARIES);
        if !admitted.callee.steps.iter().all(is_quiet) {
            return result.clone();
        }
        let is_super = invocation.call.dispatch.is_none() && invocation.receiver.is_some() && self.is_overridable(id);
        let receiver = invocation.receiver.clone().map(|it| (it, scope.this_class));
        let call = PureCall { method: id, receiver, arguments: invocation.arguments.clone(), is_super };
        let (before, ty) = (Scope { now: scope.old.clone(), ..scope.clone() }, erasure(db, &method(db, id).result));
        let fact = if !is_reference(&ty) || self.returns_no_new_object(id) {
            let meant = self.meaning_of_call(&before, &call);
            if self.has_unbounded_result(id) {
                self.assume(result.equals(&meant));
                // Using the spec's own term gives products in the code and in the spec the same form, which helps the
                // solver.
                return self.pin("result", &meant);
            }
            result.equals(&meant)
        } else if ty.is_class(ClassId::named(STRING)) && self.wants_string_contents() {
            let meant = self.meaning_of_call(&before, &call);
            let contents = [result, &meant].map(|it| self.string_contents(it, &Snapshot::Current));
            is_null(result).equals(&is_null(&meant)).and(&contents[0].equals(&contents[1]))
        } else if contract(db, id).built_in && !contract(db, id).nullness.result {
            is_null(result).equals(&is_null(&self.meaning_of_call(&before, &call)))
        } else {
            Term::bool(true)
        };
        self.assume(when.implies(&fact));
        result.clone()
    }

    /// The expression that a pure method's contract gives for an integer result, such as a size. Candidate loop
    /// invariants can then compare a counter with it.
    fn defined_result(&mut self, id: MethodId, admitted: &Admitted<'_>) -> Option<Term> {
        let (db, ty) = (self.db, &method(self.db, id).result);
        let is_quiet = admitted.callee.steps.iter().all(|it| summary(db, it.node).writes_nothing());
        let (case, value) =
            (ty.is_integral() && is_quiet && contract(db, id).is_pure).then(|| self.definition_of(id))??;
        let own = self.case_scope(&admitted.scope, case);
        let value = self.term(&own, value);
        let result = self.pin("result", &value);
        if !self.has_unbounded_result(id) {
            self.assume_valid(&result, ty);
        }
        Some(result)
    }

    fn is_overridable(&self, id: MethodId) -> bool {
        let is_final_class = class(self.db, id.class).is_some_and(|it| it.flags.contains(Flags::FINAL));
        !is_final_class && !method(self.db, id).flags.intersects(Flags::FINAL | Flags::PRIVATE)
    }
}
