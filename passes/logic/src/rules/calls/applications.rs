//! The functions that a JDK method applies once, by a clause `old R r = f.apply(x);` of its spec.

use jvouch_contracts::*;
use jvouch_effects::{Node, Step};
use jvouch_ir::Term;
use jvouch_semantics::model::{Span, Type};
use jvouch_semantics::tree::{ClauseKind, Expr, ExprKind};

use super::Invocation;
use crate::terms::Scope;
use crate::{Logic, non_null};

/// A call that the JDK method makes where `guard` holds.
pub struct Application {
    pub clause: Span,
    pub guard: Term,
    pub call: jvouch_core::Call,
    pub function: Term,
    pub arguments: Vec<Term>,
    pub result: Type,
}

/// An [`Application`] that has been run.
#[derive(Clone)]
pub struct Applied {
    pub clause: Span,
    pub guard: Term,
    pub result: Term,
    /// The lambda, if it was known.
    pub(crate) lambda: Option<Span>,
}

impl Applied {
    /// Records that the call at this span has already run the lambda, as a loop or as a task.
    pub(crate) fn of_lambda(call: Span, lambda: Span) -> Applied {
        Applied { clause: call, guard: Term::bool(true), result: Term::bool(true), lambda: Some(lambda) }
    }

    pub(super) fn has_run(&self, step: &Step) -> bool {
        matches!(step.node, Node::Lambda(_, span) if Some(span) == self.lambda)
    }
}

impl Logic<'_> {
    /// The first application that has not been run yet.
    pub fn next_application(&mut self, invocation: &Invocation<'_>) -> Option<Application> {
        let (db, id, span) = (self.db, invocation.call.method, invocation.call.span);
        let is_done = |clause: Span| invocation.applied.iter().any(|it| it.clause == clause);
        let (case, clause, ty, applied) = contract(db, id).cases.iter().find_map(|case| {
            case.spec.clauses.iter().filter(|it| !is_done(it.span)).find_map(|clause| match &clause.kind {
                ClauseKind::Old(variable, value) => {
                    Some((case, clause.span, &variable.ty, applied_function(case, value)?))
                }
                _ => None,
            })
        })?;
        let mut scope = self.contract_scope(id, invocation.receiver.as_ref(), &invocation.arguments);
        scope.applied = invocation.applied.iter().map(|it| (it.clause, it.result.clone())).collect();
        let scope = self.case_scope(&scope, case);
        let operand = applied.receiver.as_ref()?;
        let function = self.term(&scope, operand);
        let guard = self.conjunction(&scope, case.requires()).and(&non_null(&function));
        let guard = self.pin("applies", &guard);
        let arguments = applied.arguments.iter().map(|it| self.argument_of_function(&scope, it)).collect();
        // The rules use only the types of the operands, so placeholders are enough.
        let stand_in = |it: &Expr| Expr::new(ExprKind::Error, it.ty.clone(), span);
        let call = jvouch_core::Call {
            method: applied.method,
            dispatch: class_of(db, &operand.ty),
            receiver: Some(stand_in(operand)),
            arguments: applied.arguments.iter().map(stand_in).collect(),
            throws: Vec::new(),
            span,
        };
        Some(Application { clause, guard, call, function, arguments, result: ty.clone() })
    }

    fn argument_of_function(&mut self, scope: &Scope, argument: &Expr) -> Term {
        let value = self.term(scope, argument);
        self.pin("argument", &value)
    }

    pub fn applied(&self, application: Application, result: Term) -> Applied {
        let lambda = self.closure_in(&application.function).map(|it| it.span);
        Applied { clause: application.clause, guard: application.guard, result, lambda }
    }

    /// Whether the function of each case that applies was actually run. Running one function may change which cases
    /// apply.
    pub(super) fn ran_what_applies(&self, invocation: &Invocation<'_>, cases: &[(&ContractCase, Term)]) -> Term {
        let applies = |clause: Span| cases.iter().find(|it| it.0.spec.clauses.iter().any(|it| it.span == clause));
        Term::all(invocation.applied.iter().filter_map(|it| Some(applies(it.clause)?.1.implies(&it.guard))))
    }
}
