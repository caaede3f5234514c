//! Lambdas: their own proofs, and the calls that are known to run them.

use super::Walker;
use crate::inlining::{is_plain, methods_proved_where_made};
use jvouch_contracts::{applied_parameters, contract, element_test, holds_elements, implementations, is_in_jdk};
use jvouch_core::{Lambda, Stmt, StmtKind, Value};
use jvouch_effects::{CallSite, Node, Step, Summary, Traits, class_start, summary};
use jvouch_ir::{Sort, Term};
use jvouch_logic::{
    Emit, Invocation, define_function, prove_anonymous_method, prove_for_elements, prove_lambda, run_closure, sort_of,
    visit_elements,
};
use jvouch_semantics::model::{ClassId, Flags, MethodId, Span};
use jvouch_semantics::tree::{Callable, ClauseKind, Expr, ExprKind, Owner, Variable};
use jvouch_semantics::{method, overridden_methods};

impl<'db> Walker<'_, 'db> {
    pub(super) fn lambda(&mut self, lambda: &'db Lambda, variable: &Variable, later: &'db [Stmt], span: Span) -> Term {
        let object = self.logic.make_lambda(lambda, &variable.ty, span);
        let taker = later
            .iter()
            .filter_map(Stmt::call)
            .find(|it| it.arguments.iter().any(|it| it.kind == ExprKind::Local(variable.id)));
        if self.is_only_applied(lambda, variable, later) || taker.is_some_and(|it| self.visits(it, lambda, span)) {
            self.logic.check_where_applied(&object);
        } else if let Some((source, call, known)) = self.source_of_elements(lambda, variable, later, span) {
            self.logic.check_where_applied(&object);
            let source = self.logic.operand(source);
            if !self.logic.is_replay() {
                prove_for_elements(self, &object, (&source, call), known, |this, result, end| {
                    this.body(&lambda.body, Some((result, end)))
                });
            }
        } else if !self.logic.is_replay() {
            prove_lambda(self, lambda, &object, span, |this| this.body(&lambda.body, None));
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

    /// The receiver whose elements the lambda is given, with the method and its class, if that happens before anything
    /// is written: in the call that takes the lambda, or at the end of a chain of calls from there.
    fn source_of_elements(
        &self,
        lambda: &Lambda,
        variable: &Variable,
        later: &'db [Stmt],
        span: Span,
    ) -> Option<(&'db Expr, MethodId, ClassId)> {
        let db = self.db;
        let [parameter] = &lambda.body.parameters[..] else { return None };
        let start = later.iter().position(|it| {
            it.call().is_some_and(|it| it.arguments.iter().any(|it| it.kind == ExprKind::Local(variable.id)))
        })?;
        let call = later[start].call()?;
        let (source, known) = (call.receiver.as_ref()?, call.dispatch?);
        let takes_element = sort_of(&parameter.ty) == Sort::Int
            && !jvouch_contracts::is_raw(db, &source.ty)
            && parameter.ty.is_primitive() == source.ty.as_class()?.arguments().is_empty();
        let is_fit = is_plain(&lambda.body) && !lambda.implements.iter().any(|it| contract(db, *it).by_user);
        let is_at_hand = later[..start].iter().all(|it| matches!(it.kind, StmtKind::Check(_)));
        if !(takes_element && is_fit && is_at_hand && is_in_jdk(db, known) && contract(db, call.method).built_in)
            || element_test(db, known).is_none()
        {
            return None;
        }
        self.ends_quietly(&later[start..], span).then_some((source, call.method, known))
    }

    /// Whether the chain of calls that starts the statements runs to its end, before anything is written that the
    /// lambda at `lambda` could see.
    fn ends_quietly(&self, statements: &[Stmt], lambda: Span) -> bool {
        let (db, class, mut stream) = (self.db, self.logic.frame().class, None);
        for stmt in statements {
            let Some(call) = stmt.call() else {
                let is_quiet = match &stmt.kind {
                    StmtKind::Check(_) | StmtKind::Let(_, Value::Lambda(_) | Value::Box(_)) => true,
                    StmtKind::Let(variable, Value::Operand(_)) => variable.flags.contains(Flags::IMPLICIT),
                    StmtKind::Initialize(used) => {
                        class_start(db, class, *used).map(|it| summary(db, it.node)).is_none_or(|it| {
                            it.writes.keys().all(|it| it.is_final(db))
                                && !it.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST)
                        })
                    }
                    _ => false,
                };
                if is_quiet {
                    continue;
                } else {
                    return false;
                };
            };
            let (called, steps) = (contract(db, call.method), CallSite::of(call).steps(db, class));
            let own = steps
                .iter()
                .find(|it| matches!(it.node, Node::Lambda(_, at) if at == lambda))
                .map(|it| summary(db, it.node));
            // `removeIf` and its like write between two calls of the lambda.
            let is_unseen = |written: &Summary| {
                stream.is_none()
                    && own.is_some_and(|own| {
                        !own.traits.contains(Traits::READS_ANYTHING)
                            && own.reads.keys().all(|it| it.is_final(db) || !it.is_open_to_libraries(db))
                    })
                    && !written.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST)
            };
            let is_quiet = |(index, step): (usize, &Step)| {
                summary(db, step.node).writes_nothing() || index == 0 && is_unseen(summary(db, step.node))
            };
            if !called.built_in || !steps.iter().enumerate().all(is_quiet) {
                return false;
            }
            if stream
                .is_some_and(|it| call.receiver.as_ref().is_none_or(|receiver| receiver.kind != ExprKind::Local(it)))
            {
                continue;
            }
            let is_later = |it: &ClauseKind| matches!(it, ClauseKind::Calls(items) if items.contains(&Callable::Later));
            match &stmt.kind {
                _ if !called.cases.iter().flat_map(|it| it.kinds()).any(is_later) => {
                    let result = method(db, call.method).result.class_id();
                    return result.is_none_or(|it| {
                        element_test(db, it).is_none()
                            && !jvouch_semantics::class(db, it).is_some_and(|it| it.is_interface())
                            || holds_elements(db, it)
                    });
                }
                StmtKind::Let(result, _) => stream = Some(result.id),
                _ => return false,
            }
        }
        false
    }

    /// Whether the call does nothing but give each element of its receiver to the lambda.
    fn visits(&self, call: &jvouch_core::Call, lambda: &Lambda, span: Span) -> bool {
        let (db, is_own) = (self.db, |it: &Step| matches!(it.node, Node::Lambda(_, at) if at == span));
        let ([parameter], [id], [_], Some(known)) =
            (&lambda.body.parameters[..], &lambda.implements[..], &call.arguments[..], call.dispatch)
        else {
            return false;
        };
        let is_visit = method(db, call.method).result.is_void()
            && method(db, *id).result.is_void()
            && sort_of(&parameter.ty) == Sort::Int;
        if !(is_visit
            && is_in_jdk(db, known)
            && contract(db, call.method).built_in
            && element_test(db, known).is_some())
        {
            return false;
        }
        let steps = CallSite::of(call).steps(db, self.logic.frame().class);
        steps.iter().any(is_own)
            && steps.iter().all(|it| is_own(it) || summary(db, it.node).writes_nothing())
            && implementations(db, call.method, known).iter().all(|it| is_in_jdk(db, it.1.class))
            && is_plain(&lambda.body)
            && !contract(db, *id).by_user
            && !self.logic.must_end()
    }

    /// Runs a method such as `forEach` as a loop, if its lambda was left to be checked there.
    pub(super) fn visit(&mut self, invocation: &mut Invocation<'_>) {
        let closure = invocation.arguments.first().and_then(|it| self.logic.closure_in(it));
        let Some(closure) =
            closure.filter(|it| !it.is_proved && self.visits(invocation.call, it.lambda, it.span)).cloned()
        else {
            return;
        };
        let lambda = closure.lambda;
        visit_elements(self, invocation, closure, |this, result, end| this.body(&lambda.body, Some((result, end))));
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

    /// States what the lambdas that a library method is given mean.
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

    /// Runs the body of a lambda, if the call is known to reach one that means its body.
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
