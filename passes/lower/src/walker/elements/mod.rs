//! The lambdas that a library gives only the elements of one collection or stream.

mod faults;
mod misuse;
mod provenance;

use jvouch_contracts::assumed_on_read;
use jvouch_contracts::{class_of, contract, element_test, holds_elements, implementations, is_in_jdk, is_raw};
use jvouch_core::{Call, Lambda, Stmt, StmtKind, Value};
use jvouch_effects::{CallSite, Node, Step, Summary, Traits, class_start, summary};
use jvouch_ir::Sort;
use jvouch_logic::{Folded, Invocation, Source, sort_of, visit_elements};
use jvouch_semantics::model::{ClassId, Flags, GenericOwner, MethodId, Span, Type, TypeVariable, Wildcard};
use jvouch_semantics::tree::{Callable, ClauseKind, Expr, ExprKind, Variable};
use jvouch_semantics::{Db, method};

use super::Walker;
use crate::inlining::is_plain;

/// The input type of a function-like type: the `T` of `Function<? super T, R>`, `Comparator<T>` or
/// `Collector<T, A, R>`.
fn input_of(ty: &Type) -> Option<&Type> {
    let first = ty.as_class()?.arguments().first()?;
    Some(if let Some(Wildcard::Super(bound)) = first.as_wildcard() { bound } else { first })
        .filter(|it| it.is_variable())
}

fn first_variable(class: ClassId) -> Type {
    Type::Variable(TypeVariable { owner: GenericOwner::Class(class), index: 0 })
}

/// The operand whose elements the call passes to a function parameter with this input type, if there is one.
fn source_for<'a>(db: &dyn Db, call: &'a Call, input: Option<&Type>) -> Option<&'a Expr> {
    let first = method(db, call.method).parameters.first()?.ty.as_class().and_then(|it| it.arguments().first());
    let (source, element) = match &call.receiver {
        Some(receiver) => (receiver, first_variable(call.method.class)),
        None => {
            (call.arguments.first()?, first.map(|it| it.as_wildcard().and_then(|it| it.bound()).unwrap_or(it))?.clone())
        }
    };
    let gives_one = class_of(db, &source.ty)
        .and_then(|it| element_test(db, it))
        .is_some_and(|it| method(db, it).parameters.len() == 1);
    // A stream of numbers has no type argument.
    let is_of_numbers =
        call.receiver.is_some() && source.ty.as_class()?.arguments().is_empty() && !is_raw(db, &source.ty);
    (gives_one && (input == Some(&element) || is_of_numbers && input.is_none())).then_some(source)
}

impl<'db> Walker<'_, 'db> {
    /// Finds the operand whose elements the lambda receives, with the method that takes the lambda and the operand's
    /// class. This must happen within one chain of calls, though the lambda may be wrapped in a comparator or a
    /// collector.
    pub(super) fn source_of_elements(
        &self,
        lambda: &Lambda,
        variable: &Variable,
        later: &'db [Stmt],
        span: Span,
    ) -> Option<(&'db Expr, MethodId, Source)> {
        let (db, parameters, mut carrier) = (self.db, &lambda.body.parameters[..], variable.id);
        let compares = matches!(parameters, [a, b] if a.ty == b.ty && !a.ty.is_primitive())
            && lambda.body.result.is_primitive()
            && variable.ty.as_class()?.arguments().len() == 1;
        let takes_elements = compares || matches!(parameters, [only] if sort_of(&only.ty) == Sort::Int);
        if !takes_elements || !is_plain(&lambda.body) || lambda.implements.iter().any(|it| contract(db, *it).by_user) {
            return None;
        }
        for (index, stmt) in later.iter().enumerate() {
            let Some(call) = stmt.call() else {
                self.is_quiet(stmt).then_some(())?;
                continue;
            };
            let (declared, is_carrier) = (method(db, call.method), |it: &Expr| it.kind == ExprKind::Local(carrier));
            let parameter = call.arguments.iter().position(is_carrier).map(|it| &declared.parameters[it].ty);
            (contract(db, call.method).built_in && is_in_jdk(db, call.method.class)).then_some(())?;
            // A function on primitive numbers has no type argument for its input.
            let input = parameter.and_then(input_of).filter(|_| !parameters[0].ty.is_primitive());
            if let Some(source) = parameter.and_then(|_| source_for(db, call, input)) {
                let known = class_of(db, &source.ty).filter(|it| is_in_jdk(db, *it) && !is_raw(db, &source.ty))?;
                let fits = parameters[0].ty.is_primitive() == source.ty.as_class()?.arguments().is_empty();
                let written = self.writes_of_chain(&later[index..], span).filter(|_| fits)?;
                return Some((source, call.method, Source { class: known, written }));
            }
            let steps = CallSite::of(call).steps(db, self.logic.frame().class);
            let runs_it = steps.iter().any(|it| matches!(it.node, Node::Lambda(_, at) if at == span));
            (!runs_it && steps.iter().all(|it| summary(db, it.node).writes_nothing())).then_some(())?;
            let of_receiver =
                call.receiver.as_ref().filter(|it| is_carrier(it)).map(|_| first_variable(call.method.class));
            if parameter.is_some() || of_receiver.is_some() {
                let StmtKind::Let(result, Value::Call(_)) = &stmt.kind else { return None };
                let given = input.cloned().or(of_receiver)?;
                (input_of(&declared.result) == Some(&given)).then_some(())?;
                carrier = result.id;
            }
        }
        None
    }

    /// Whether a statement other than a call writes nothing that a lambda could see.
    fn is_quiet(&self, stmt: &Stmt) -> bool {
        let (db, class) = (self.db, self.logic.frame().class);
        match &stmt.kind {
            StmtKind::Check(_) | StmtKind::Let(_, Value::Lambda(_) | Value::Box(_)) => true,
            StmtKind::Let(variable, Value::Operand(value)) => {
                variable.flags.contains(Flags::IMPLICIT) || !matches!(value.kind, ExprKind::Local(_))
            }
            StmtKind::Initialize(used) => {
                class_start(db, class, *used).map(|it| summary(db, it.node)).is_none_or(|it| {
                    it.writes.keys().all(|it| it.is_final(db)) && !it.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST)
                })
            }
            _ => false,
        }
    }

    /// What may be written before the last run of the lambda at `lambda`. None unless the statements start with a chain
    /// of calls that ends in a terminal operation.
    fn writes_of_chain(&self, statements: &[Stmt], lambda: Span) -> Option<Summary> {
        let (db, class, mut stream, mut written) = (self.db, self.logic.frame().class, None, Summary::default());
        for stmt in statements {
            let Some(call) = stmt.call() else {
                self.is_quiet(stmt).then_some(())?;
                continue;
            };
            let (called, steps) = (contract(db, call.method), CallSite::of(call).steps(db, class));
            let own = steps
                .iter()
                .find(|it| matches!(it.node, Node::Lambda(_, at) if at == lambda))
                .map(|it| summary(db, it.node));
            // Methods like `removeIf` write between two calls of the lambda. That matters only if the lambda can read
            // library state.
            let is_unseen = stream.is_none()
                && own.is_some_and(|own| {
                    !own.traits.contains(Traits::READS_ANYTHING)
                        && own.reads.keys().all(|it| it.is_final(db) || !it.is_open_to_libraries(db))
                });
            called.built_in.then_some(())?;
            for (index, effects) in steps.iter().map(|it| summary(db, it.node)).enumerate() {
                written.traits |= effects.traits;
                written.writes.extend(effects.writes.clone().into_iter().filter(|_| index > 0 || !is_unseen));
                let is_downstream = matches!(steps[index].node, Node::Lambda(_, at) if at.anchor == lambda.anchor && at.start >= lambda.start);
                if index > 0 && !is_downstream {
                    written.reads.extend(effects.reads.clone().into_iter().filter(|it| !it.0.is_final(db)));
                }
            }
            if stream
                .is_some_and(|it| call.receiver.as_ref().is_none_or(|receiver| receiver.kind != ExprKind::Local(it)))
            {
                continue;
            }
            let is_later = |it: &ClauseKind| matches!(it, ClauseKind::Calls(items) if items.contains(&Callable::Later));
            match &stmt.kind {
                _ if !called.cases.iter().flat_map(|it| it.kinds()).any(is_later) => {
                    let is_lazy = |it: ClassId| {
                        (element_test(db, it).is_some()
                            || jvouch_semantics::class(db, it).is_some_and(|it| it.is_interface()))
                            && !holds_elements(db, it)
                    };
                    return (!method(db, call.method).result.class_id().is_some_and(is_lazy)).then_some(written);
                }
                StmtKind::Let(result, _) => stream = Some(result.id),
                _ => return None,
            }
        }
        None
    }

    fn reject_misuse(&mut self, call: &Call) {
        let (db, frame) = (self.db, self.logic.frame());
        let own = frame.method.filter(|_| frame.is_specified && misuse::is_on_stream(db, call));
        let Some(body) = own.and_then(|it| jvouch_core::body(db, jvouch_semantics::tree::Owner::Method(it))) else {
            return;
        };
        if misuse::is_reuse(db, body, call) {
            self.logic.reject_misuse(call.span, "`{}` is called on a stream that may have been used", call.span);
        }
        if let Some(source) = misuse::written_source(db, body, call) {
            self.logic.reject_misuse(call.span, "this function changes `{}` while a stream reads it", source);
        }
    }

    /// Whether the call does nothing but give each element of its receiver to the lambda, or fold them with it.
    pub(super) fn visits(&self, call: &Call, lambda: &Lambda, span: Span) -> bool {
        let (db, is_own) = (self.db, |it: &Step| matches!(it.node, Node::Lambda(_, at) if at == span));
        let known = call.dispatch.filter(|it| is_in_jdk(db, *it) && contract(db, call.method).built_in);
        let (Some((known, test)), &[id]) =
            (known.and_then(|it| Some((it, element_test(db, it)?))), &lambda.implements[..])
        else {
            return false;
        };
        let (declared, function, parameters) = (method(db, call.method), method(db, id), &lambda.body.parameters);
        let is_walk = declared.result.is_void()
            && function.result.is_void()
            && call.arguments.len() == 1
            && parameters.len() == method(db, test).parameters.len();
        let is_operator = parameters.len() == 2 && parameters.iter().all(|it| it.ty == lambda.body.result);
        let is_fold = !holds_elements(db, known)
            && is_operator
            && !declared.result.is_void()
            && call.arguments.len() <= 2
            && (function.result.is_variable() || parameters[0].ty.is_primitive());
        if !(is_walk || is_fold) || parameters.iter().any(|it| sort_of(&it.ty) != Sort::Int) {
            return false;
        }
        let steps = CallSite::of(call).steps(db, self.logic.frame().class);
        let Some(own) = steps.iter().find(|it| is_own(it)).map(|it| summary(db, it.node)) else { return false };
        // An iteration may leave an invariant broken, so no other callback may assume that invariant.
        let may_be_broken = |owner: &ClassId| {
            !own.writes_nothing() && own.assumes.contains_key(owner) && *owner == self.logic.frame().class
                || own.writes.keys().any(|it| assumed_on_read(db, *it, None).contains(owner))
        };
        let is_harmless = |it: &Summary| it.writes_nothing() && !it.assumes.keys().any(may_be_broken);
        steps.iter().all(|it| is_own(it) || is_harmless(summary(db, it.node)))
            && implementations(db, call.method, known).iter().all(|it| is_in_jdk(db, it.1.class))
            && is_plain(&lambda.body)
            && !contract(db, id).by_user
            && !self.logic.must_end()
    }

    /// Translates a method such as `forEach` or `reduce` as a loop, if its lambda has no proof of its own.
    pub(super) fn visit(&mut self, invocation: &mut Invocation<'_>) -> Option<Folded> {
        self.reject_misuse(invocation.call);
        let closure = invocation.arguments.last().and_then(|it| self.logic.closure_in(it));
        let closure = closure.filter(|it| !it.is_proved && self.visits(invocation.call, it.lambda, it.span))?.clone();
        let lambda = closure.lambda;
        visit_elements(self, invocation, closure, |this, result, end| this.body(&lambda.body, Some((result, end))))
    }
}
