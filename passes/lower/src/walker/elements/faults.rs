//! Faults in the lambdas that specified code has the JDK run. A lambda's own proof lets them throw.

use jvouch_contracts::{applied_parameters, contract, is_in_jdk, operation};
use jvouch_core::{Call, FIRST_TEMPORARY, Lambda, Stmt, StmtKind, Value};
use jvouch_effects::{CallSite, Node, Summary, Traits, code_called_back, summary};
use jvouch_ir::Term;
use jvouch_logic::{Emit, Given, NullSource, check_for_arguments};
use jvouch_semantics::method;
use jvouch_semantics::model::{Span, Type};
use jvouch_semantics::tree::{ExprKind, Variable};
use jvouch_threads::Locals;

use super::provenance::{Passed, Provenance};
use crate::inlining::is_plain;
use crate::walker::Walker;

impl<'db> Walker<'_, 'db> {
    /// Checks each lambda of this body that the call runs, and that reaches it only through calls of the JDK.
    pub(in crate::walker) fn check_lambdas_run_by(&mut self, call: &Call) {
        let db = self.db;
        let is_wanted = is_in_jdk(db, call.method.class) && operation(db, call.method).is_none();
        let Some(body) = self.run.with_unchecked_lambdas.filter(|_| is_wanted) else { return };
        let steps = CallSite::of(call).steps(db, self.logic.frame().class);
        let run = steps.iter().flat_map(|it| code_called_back(db, it.node).chain([it.node]));
        let run: Vec<Span> = run.filter_map(|it| if let Node::Lambda(_, at) = it { Some(at) } else { None }).collect();
        // The spec of a collector that fills a supplied object has no frame, although only its run fills that.
        let called = contract(db, call.method);
        if called.built_in && !called.has_frame() && call.receiver.is_none() && self.run.before_makers.is_none() {
            self.run.before_makers = Some(self.logic.moment());
        }
        if run.is_empty() {
            return;
        }
        let (locals, mut written) = (Locals::of(body), Summary::default());
        for effects in steps.iter().map(|it| summary(db, it.node)) {
            written.traits |= effects.traits;
            written.writes.extend(effects.writes.clone());
        }
        let mut provenance = Provenance::new(db, &locals, self.run.before_makers.clone());
        for passed in provenance.lambdas_under(call) {
            let operand = self.logic.operand(passed.operand);
            let made = passed.among_others.and_then(|id| self.run.lambdas.iter().rfind(|it| it.0 == id));
            let function = made.map_or(operand.clone(), |it| it.1.clone());
            let Some(span) = self.unchecked_lambda(&function).filter(|it| run.contains(it)) else { continue };
            let is_passed =
                if function == operand { Term::bool(true) } else { self.logic.is_lambda_at(&operand, span) };
            // Such a method may pass null for a value that is absent.
            let is_applied = !applied_parameters(db, passed.site.call.method).is_empty();
            let nulls = if is_applied { Vec::new() } else { provenance.arguments(&passed) };
            let given = if is_applied { Given::Anything } else { self.given(call, &passed) };
            self.when(is_passed, |this| this.check_lambda(&function, (given, &nulls), &written));
        }
    }

    /// Forgets the state before the calls that make a collector, unless the statement only prepares an operand.
    pub(in crate::walker) fn end_makers_at(&mut self, stmt: &Stmt) {
        let is_maker = |it: &Call| it.receiver.is_none() && contract(self.db, it.method).built_in;
        let prepares = match &stmt.kind {
            StmtKind::Let(made, value) => {
                made.id.0 >= FIRST_TEMPORARY
                    && made.ty.is_reference()
                    && (matches!(value, Value::Lambda(_)) || stmt.call().is_some_and(is_maker))
            }
            other => matches!(other, StmtKind::Check(_)),
        };
        if !prepares {
            self.run.before_makers = None;
        }
    }

    /// Notes a new lambda, and checks it if it goes into a variable which is assigned more than once and is called here.
    pub(in crate::walker) fn check_reassigned_lambda(&mut self, function: &Term, variable: &Variable, later: &[Stmt]) {
        let Some(body) = self.run.with_unchecked_lambdas.filter(|_| self.unchecked_lambda(function).is_some()) else {
            return;
        };
        self.run.lambdas.push((variable.id, function.clone()));
        self.logic.mark_lambda(function);
        let holder = later.iter().find_map(|it| match &it.kind {
            StmtKind::Assign(id, value) if value.kind == ExprKind::Local(variable.id) => Some(*id),
            StmtKind::Let(copy, Value::Operand(value)) if value.kind == ExprKind::Local(variable.id) => Some(copy.id),
            _ => None,
        });
        let holder = holder.unwrap_or(variable.id);
        let mut calls = Vec::new();
        jvouch_core::walk(&body.block, &mut |stmt| {
            calls.extend(
                stmt.call().filter(|it| it.receiver.as_ref().is_some_and(|it| it.kind == ExprKind::Local(holder))),
            )
        });
        let Some(first) = calls.first().filter(|_| body.reassigned().contains(&holder)) else { return };
        let locals = Locals::of(body);
        let is_object = |call: &&Call, at: usize| {
            call.arguments.get(at).is_some_and(|it| match locals.value(it) {
                Some((_, value)) => !matches!(value, Value::Operand(_) | Value::Call(_)),
                None => matches!(it.kind, ExprKind::Constant(_) | ExprKind::This(_)),
            })
        };
        let source =
            |at| if calls.iter().all(|it| is_object(it, at)) { NullSource::Never } else { NullSource::Unknown };
        let nulls: Vec<_> = (0..first.arguments.len()).map(source).collect();
        let written = Summary { traits: Traits::WRITES_ANYTHING, ..Summary::default() };
        self.check_lambda(function, (Given::Anything, &nulls), &written);
    }

    /// The span of the lambda, if specified code has made it and its own proof has let its faults throw.
    fn unchecked_lambda(&self, function: &Term) -> Option<Span> {
        let closure = self.logic.closure_in(function)?;
        (closure.has_unchecked_faults() && is_plain(&closure.lambda.body)).then_some(closure.span)
    }

    fn check_lambda(&mut self, function: &Term, given: (Given, &[NullSource<'_>]), written: &Summary) {
        check_for_arguments(self, function, given, written, &|this, lambda, result, end| {
            this.body(&lambda.body, Some((result, end)))
        });
    }

    fn given(&mut self, call: &Call, passed: &Passed<'_>) -> Given {
        let db = self.db;
        let walked = match &call.receiver {
            _ if !std::ptr::eq(passed.site.call, call) => None,
            _ if makes_array(passed.lambda) && method(db, call.method).result.element().is_some() => {
                return Given::Size;
            }
            Some(receiver) => call.dispatch.filter(|it| is_in_jdk(db, *it)).map(|it| (receiver, it)),
            None => call.arguments.first().filter(|it| it.ty.element().is_some()).map(|it| (it, call.method.class)),
        };
        walked.map_or(Given::Anything, |(operand, class)| Given::From(self.logic.operand(operand), class))
    }
}

fn makes_array(lambda: &Lambda) -> bool {
    matches!(&lambda.body.parameters[..], [size] if size.ty == Type::INT) && lambda.body.result.element().is_some()
}
