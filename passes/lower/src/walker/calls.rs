//! Calls: by the callee's contract, or by its body if it has none.

use jvouch_contracts::contract;
use jvouch_core::{Body, Call};
use jvouch_effects::{CallSite, summary};
use jvouch_ir::{Label, Term, Variable};
use jvouch_logic::{Checking, Emit, Invocation, Target, inline, sort_of};
use jvouch_semantics::method;
use jvouch_semantics::model::{MethodId, Span, Type};
use jvouch_semantics::tree::ExprKind;

use super::Walker;
use crate::inlining::{Inlinable, inlinable, is_checked_at_calls};

/// The limits on inlining: the depth of calls, and the total number of inlined statements in one unit.
const DEEPEST: usize = 8;
const MOST_INLINED_STATEMENTS: usize = 2_500;
/// A lower limit for code with no spec of its own, which is plentiful and has little to prove.
const MOST_INLINED_WITHOUT_SPEC: usize = 400;

impl<'db> Walker<'_, 'db> {
    pub(super) fn evaluate<'a>(&mut self, call: &'a Call) -> Invocation<'a> {
        let receiver = call.receiver.as_ref().map(|it| self.logic.operand(it));
        let arguments = self.operands(&call.arguments);
        self.logic.invocation_of(call, receiver, &arguments)
    }

    pub(super) fn call(&mut self, call: &'db Call, is_observed_cursor: bool) -> Term {
        let mut invocation = Invocation { is_observed_cursor, ..self.evaluate(call) };
        let is_cursor = |id| call.receiver.as_ref().is_some_and(|it| it.kind == ExprKind::Local(id));
        let takes_element = method(self.db, call.method).result != Type::BOOLEAN;
        invocation.walked = self.run.endangered.iter().find(|it| takes_element && is_cursor(it.0)).map(|it| it.1);
        self.logic.unpack_holders_of_result(&invocation);
        self.invoke(invocation)
    }

    pub(super) fn invoke(&mut self, invocation: Invocation<'_>) -> Term {
        if let Some(result) = self.run_lambda(&invocation) {
            return result;
        }
        self.check_lambdas_run_by(invocation.call);
        if !contract(self.db, invocation.call.method).built_in {
            let call = invocation.call;
            let result = self.invoke_targets(invocation);
            self.after_user_call(call);
            return result;
        }
        self.library_call(invocation, |this, mut invocation| {
            this.apply_functions(&mut invocation);
            let folded = this.visit(&mut invocation);
            this.define_functions(&invocation);
            let result = this.invoke_targets(invocation);
            folded.into_iter().for_each(|it| this.logic.finish_fold(it, &result));
            result
        })
    }

    fn invoke_targets(&mut self, invocation: Invocation<'_>) -> Term {
        let (targets, id) = (self.logic.targets(&invocation), invocation.call.method);
        if targets.iter().all(|it| it.method == id && self.way_into(id, invocation.call.span).is_none()) {
            let is_only = matches!(&targets[..], [only] if only.guard.as_bool() == Some(true));
            return if is_only { self.invoke_exactly(&invocation, id) } else { self.logic.call(&invocation) };
        }
        self.dispatch(&invocation, &targets)
    }

    fn dispatch(&mut self, invocation: &Invocation<'_>, targets: &[Target]) -> Term {
        let Some((Target { guard, method: id }, rest)) = targets.split_first() else {
            return self.logic.call(invocation);
        };
        if guard.as_bool() == Some(true) {
            return self.invoke_exactly(invocation, *id);
        }
        let result = self.logic.variable("result", sort_of(&method(self.db, invocation.call.method).result));
        let keep = |this: &mut Self, value| this.logic.set(&result, value);
        self.branch(
            guard.clone(),
            |this| {
                let value = this.invoke_exactly(invocation, *id);
                keep(this, value)
            },
            |this| {
                let value = this.dispatch(invocation, rest);
                keep(this, value)
            },
        );
        Term::from(&result)
    }

    /// Calls exactly this method, without virtual dispatch.
    fn invoke_exactly(&mut self, invocation: &Invocation<'_>, id: MethodId) -> Term {
        let way = self.way_into(id, invocation.call.span);
        if way.is_none() && id == invocation.call.method {
            return self.logic.call(invocation);
        }
        let call = Call { method: id, dispatch: None, ..invocation.call.clone() };
        let invocation = Invocation { call: &call, ..invocation.clone() };
        match way {
            Some((body, checking)) => {
                inline(self, &invocation, body, checking, |this, result, end| this.callee(id, body, result, end))
            }
            None => self.logic.call(&invocation),
        }
    }

    /// The body to inline for a call at this span, and which proof checks its obligations. None if the contract is
    /// used.
    pub(super) fn way_into(&self, id: MethodId, span: Span) -> Option<(&'db Body, Checking)> {
        if contract(self.db, id).means_contract() {
            return None;
        }
        let Inlinable { body, size, has_loop, is_compiled, is_unbounded } = inlinable(self.db, id)?;
        if is_checked_at_calls(self.db, id) {
            return Some((body, Checking::InPlace));
        }
        let fits = self.inlined.len() < DEEPEST
            && self.inlined_statements + size
                <= if self.is_specified { MOST_INLINED_STATEMENTS } else { MOST_INLINED_WITHOUT_SPEC };
        // Replayed code is not proved to terminate, and may leave invariants broken if the JVM runs out of stack or
        // memory.
        let is_safe = !(has_loop && self.logic.must_end() || self.logic.expects_vm_errors());
        let is_inlined =
            fits && is_safe && !self.inlined.contains(&id) && (is_compiled || is_unbounded == self.is_unbounded);
        is_inlined.then_some((body, if is_compiled { Checking::AtCall(span) } else { Checking::Replayed(span) }))
    }

    pub(super) fn callee(&mut self, id: MethodId, body: &'db Body, result: &Variable, end: Label) {
        self.inlined.push(id);
        self.inlined_statements += body.size();
        self.body(body, Some((result, end)));
        self.inlined.pop();
    }

    /// Whether the call neither writes nor throws.
    pub(super) fn is_harmless(&self, call: &Call) -> bool {
        let steps = CallSite::of(call).steps(self.db, self.logic.frame().class);
        steps.iter().map(|it| summary(self.db, it.node)).all(|it| it.writes_nothing() && it.throws.is_empty())
    }

    /// Whether the call may throw, so that assuming that it returned would constrain its operands.
    pub(super) fn tells_by_returning(&self, call: &Call) -> bool {
        let called = jvouch_contracts::contract(self.db, call.method);
        let is_partial = || called.cases.iter().any(|it| jvouch_contracts::promises_only_on_return(self.db, it));
        self.logic.provides_for_faults() || !self.is_harmless(call) && (!called.built_in || is_partial())
    }
}
