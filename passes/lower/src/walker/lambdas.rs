//! Lambdas: their own proofs, and the calls that are known to run them.

use jvouch_contracts::{applied_parameters, contract, implementations, is_in_jdk};
use jvouch_core::Operands;
use jvouch_core::{Lambda, Stmt};
use jvouch_effects::{CallSite, Node, Step, summary};
use jvouch_ir::Term;
use jvouch_logic::{
    Emit, Invocation, define_function, define_pure_method, prove_anonymous_method, prove_for_elements, prove_lambda,
    run_closure, sort_of,
};
use jvouch_semantics::model::{ClassId, Span};
use jvouch_semantics::overridden_methods;
use jvouch_semantics::tree::Part;
use jvouch_semantics::tree::{ExprKind, Owner, Variable};

use super::Walker;
use crate::inlining::{is_plain, methods_proved_where_made};

impl<'db> Walker<'_, 'db> {
    pub(super) fn lambda(&mut self, lambda: &'db Lambda, variable: &Variable, later: &'db [Stmt], span: Span) -> Term {
        let object = self.logic.make_lambda(lambda, &variable.ty, span);
        let taker = later
            .iter()
            .filter_map(Stmt::call)
            .find(|it| it.arguments.iter().any(|it| it.kind == ExprKind::Local(variable.id)));
        let mut uses = 0;
        jvouch_core::walk_deep(later, &mut |stmt| {
            uses += stmt
                .operands()
                .iter()
                .filter(|it| Part::Expr(it).has_expr(&mut |it| it.kind == ExprKind::Local(variable.id)))
                .count()
        });
        // A lambda that is also stored somewhere may be called with any arguments.
        let is_only_passed = uses == 1;
        if is_only_passed
            && (self.is_only_applied(lambda, variable, later) || taker.is_some_and(|it| self.visits(it, lambda, span)))
        {
            self.logic.check_where_applied(&object);
        } else if let Some((source, call, known)) =
            self.source_of_elements(lambda, variable, later, span).filter(|_| is_only_passed)
        {
            self.logic.check_where_applied(&object);
            let source = self.logic.operand(source);
            if !self.logic.is_replay() {
                prove_for_elements(self, &object, (&source, call), known, |this, result, end| {
                    this.body(&lambda.body, Some((result, end)))
                });
            }
        } else if !self.logic.is_replay() {
            prove_lambda(self, lambda, &object, span, |this| this.body(&lambda.body, None));
            self.check_reassigned_lambda(&object, variable, later);
            if is_plain(&lambda.body) && !lambda.body.has_loop() {
                define_pure_method(self, &object, |this, result, end| this.body(&lambda.body, Some((result, end))));
            }
        }
        object
    }

    /// Whether the lambda is written as the argument of a JDK method whose spec says when and on what it runs.
    fn is_only_applied(&self, lambda: &Lambda, variable: &Variable, later: &[Stmt]) -> bool {
        let db = self.db;
        let position =
            |call: &jvouch_core::Call| call.arguments.iter().position(|it| it.kind == ExprKind::Local(variable.id));
        let Some((call, index)) = later.iter().filter_map(Stmt::call).find_map(|call| Some((call, position(call)?)))
        else {
            return false;
        };
        let runs_jdk = |known| implementations(db, call.method, known).iter().all(|it| is_in_jdk(db, it.1.class));
        applied_parameters(db, call.method).contains(&index)
            && call.dispatch.is_none_or(runs_jdk)
            && !self.has_writing_callbacks(call)
            && is_plain(&lambda.body)
            && !lambda.implements.iter().any(|it| contract(db, *it).by_user)
    }

    /// Proves the methods of an anonymous class with what is known where its instance is made.
    pub(super) fn prove_anonymous_class(&mut self, class: ClassId, object: &Term) {
        for id in methods_proved_where_made(self.db, class)
            .into_iter()
            .filter(|_| !self.logic.is_replay())
            .collect::<Vec<_>>()
        {
            let Some(body) = jvouch_core::body(self.db, Owner::Method(id)) else { continue };
            prove_anonymous_method(self, id, body, object, |this| this.body(body, None));
        }
    }

    /// Assumes what the lambdas that are passed to a library method return.
    pub(super) fn define_functions(&mut self, invocation: &Invocation<'_>) {
        let applied = applied_parameters(self.db, invocation.call.method);
        let arguments = invocation.arguments.iter().enumerate().filter(|it| !applied.contains(&it.0)).map(|it| it.1);
        for function in arguments.chain(&invocation.receiver) {
            let closure =
                self.logic.closure_in(function).filter(|it| is_plain(&it.lambda.body) && !it.lambda.body.has_loop());
            let Some((lambda, closure)) = closure.map(|it| (it.lambda, it.clone())) else { continue };
            define_function(self, function, closure, |this, result, end| this.body(&lambda.body, Some((result, end))));
        }
    }

    /// Inlines the body of a lambda, if the call is known to run it and the called method has no contract to use
    /// instead.
    pub(super) fn run_lambda(&mut self, invocation: &Invocation<'_>) -> Option<Term> {
        let (db, id) = (self.db, invocation.call.method);
        let closure = self.logic.closure_in(invocation.receiver.as_ref()?)?.clone();
        let lambda = closure.lambda;
        let is_called = lambda.implements.iter().any(|it| *it == id || overridden_methods(db, *it).contains(&id));
        let is_safe = !(self.logic.expects_vm_errors() || self.logic.must_end() && lambda.body.has_loop());
        if !is_called || contract(db, id).means_contract() || !is_plain(&lambda.body) || closure.is_proved && !is_safe {
            return None;
        }
        Some(run_closure(self, invocation, closure, |this, result, end| this.body(&lambda.body, Some((result, end)))))
    }

    /// Whether a library method may run code that writes, other than the lambdas that are written in the call.
    fn has_writing_callbacks(&self, call: &jvouch_core::Call) -> bool {
        let is_written_here =
            |it: &Step| matches!(it.node, Node::Lambda(_, at) if call.arguments.iter().any(|it| it.span == at));
        let steps = CallSite::of(call).steps(self.db, self.logic.frame().class);
        steps.iter().skip(1).any(|it| !is_written_here(it) && !summary(self.db, it.node).writes_nothing())
    }

    /// Runs the functions that a JDK method applies before it does anything else.
    pub(super) fn apply_functions(&mut self, invocation: &mut Invocation<'_>) {
        if applied_parameters(self.db, invocation.call.method).is_empty() || self.has_writing_callbacks(invocation.call)
        {
            return;
        }
        while let Some(application) = self.logic.next_application(invocation) {
            let result = self.logic.variable("applied", sort_of(&application.result));
            let blank = self.logic.any_value("applied", &application.result);
            self.logic.set(&result, blank);
            self.when(application.guard.clone(), |this| {
                let inner = this.logic.invocation_of(
                    &application.call,
                    Some(application.function.clone()),
                    &application.arguments,
                );
                let value = this.invoke(inner);
                if *value.sort() == result.sort {
                    this.logic.set(&result, value);
                }
            });
            invocation.applied.push(self.logic.applied(application, Term::from(&result)));
        }
    }
}
