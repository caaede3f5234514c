//! Misuse of a library in code where that is not an error. The call may then throw, but may also return.

use jvouch_contracts::{ContractCase, RUNTIME_EXCEPTION, holds_elements, is_seen};
use jvouch_core::{Call, Operands};
use jvouch_effects::{CallSite, Node};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Constant, Span};
use jvouch_semantics::tree::ExprKind;

use super::Invocation;
use crate::{Emit, Logic};

impl Logic<'_> {
    pub(super) fn may_fail_on(&mut self, condition: &Term, classes: Vec<ClassId>, span: Span, name: &str) {
        if self.throw_matters() {
            self.when(condition.clone(), |this| this.may_throw_any(classes, span, format!("`{name}` may throw")));
        }
    }

    /// Handles a built-in case that describes misuse. Returns the condition under which the call continues despite it.
    pub(super) fn tolerate_misuse(&mut self, case: &ContractCase, applies: &Term, span: Span, name: &str) -> Term {
        let classes: Vec<ClassId> = case.named_exceptions().filter_map(|it| it.class_id()).collect();
        if !case.admits || classes.is_empty() || classes.iter().any(|it| self.forbids(*it)) {
            return Term::bool(false);
        }
        if case.ensures().any(|it| it.kind == ExprKind::Constant(Constant::Boolean(false))) {
            self.throw_unless(&applies.not(), classes, span, format!("`{name}` may throw"));
            return Term::bool(false);
        }
        self.may_fail_on(applies, classes, span, name);
        applies.clone()
    }

    /// Lets the call throw if an operand is in a failing state, such as a `subList` whose list has changed.
    pub(super) fn throw_if_operand_fails(&mut self, invocation: &Invocation<'_>, name: &str) {
        let call = invocation.call;
        let is_ruled_out = || {
            jvouch_contracts::contract(self.db, call.method)
                .cases
                .iter()
                .any(|it| it.spec.behavior == jvouch_semantics::tree::Behavior::Normal)
        };
        if !self.throw_matters() || is_seen(self.db, call.method.class) && is_ruled_out() {
            return;
        }
        let receiver = invocation.receiver.iter().zip(&call.receiver).filter(|_| invocation.role == super::Role::Plain);
        let operands = receiver.chain(invocation.arguments.iter().zip(&call.arguments));
        let fails = Term::any(operands.map(|(value, operand)| self.may_fail(value, &operand.ty)).collect::<Vec<_>>());
        let fails = fails.or(&self.may_meet_failing_element(call));
        self.may_fail_on(&fails, vec![ClassId::named(RUNTIME_EXCEPTION)], call.span, name);
    }

    /// Whether the library may call `equals`, `hashCode` or `toString` on an element that is in a failing state.
    fn may_meet_failing_element(&mut self, call: &Call) -> Term {
        let (db, mut elements) = (self.db, Vec::new());
        for operand in call.operands() {
            operand.ty.any(&mut |part| {
                let is_failing = *part != operand.ty && part.class_id().is_some_and(|it| holds_elements(db, it));
                elements.extend(is_failing.then(|| part.clone()));
                false
            });
        }
        let uses_elements = || {
            CallSite::of(call).steps(db, self.frame.class).iter().any(|it| matches!(it.node, Node::ObjectMethods(_)))
        };
        if elements.is_empty() || !uses_elements() {
            return Term::bool(false);
        }
        let fails = elements.iter().map(|ty| {
            let element = self.any_value("element", ty);
            self.may_fail(&element, ty)
        });
        Term::any(fails.collect::<Vec<_>>())
    }
}
