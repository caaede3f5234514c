//! The transfer functions for the statements of core, and the control flow between them.

use jvouch_core::hierarchy::{class_of, is_source};
use jvouch_core::{Block, Branch, Check, Finally, Handler, Label, Stmt, StmtKind, Value};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, Variable};

use super::operands::Given;
use super::sinks::Sink;
use super::state::{State, join};
use super::{Checker, Returning, address};
use crate::types::{Nullness, Ty};

/// The control-flow context of the walk through one body, which is a member's or a lambda's.
#[derive(Default)]
pub(super) struct Run<'db> {
    /// The statements after the present one in its block.
    pub later: &'db [Stmt],
    pub returning: Option<Returning>,
    /// The states in which each enclosing block is left.
    exits: Vec<(Label, Option<State>)>,
    /// For each enclosing `try`: what is known wherever its body may throw or jump.
    interrupted: Vec<Option<State>>,
    /// How many of those name `NullPointerException` in a `catch`.
    pub expects_null: usize,
    /// In a lambda that is a predicate, the state in which it returns true.
    pub accepted: Option<State>,
}

impl Run<'_> {
    pub fn new(returning: Returning) -> Self {
        Run { returning: Some(returning), ..Run::default() }
    }
}

impl<'db> Checker<'db> {
    pub(super) fn block(&mut self, block: &'db Block) {
        for (index, stmt) in block.iter().enumerate() {
            if self.state.is_none() {
                return;
            }
            self.run.later = &block[index + 1..];
            self.enter(stmt);
            self.note_operands(stmt);
            self.statement(stmt);
            self.note_interruption();
        }
    }

    fn enter(&mut self, stmt: &Stmt) {
        (self.record.at, self.types.unknowns.site) = ((address(stmt), false), (address(stmt), 0));
    }

    /// Records that an exception may leave the innermost `try` in the current state.
    pub(super) fn note_interruption(&mut self) {
        if let Some(interrupted) = self.run.interrupted.last_mut() {
            join(interrupted, &self.state);
        }
    }

    fn statement(&mut self, stmt: &'db Stmt) {
        match &stmt.kind {
            StmtKind::Declare(variable) => self.declare_blank(variable),
            StmtKind::Let(variable, value) => self.define(variable, value, stmt),
            StmtKind::Assign(id, value) => self.assign(*id, value),
            StmtKind::Write { place, value } => self.write(place, value),
            StmtKind::Call(call) => _ = self.call(call, None, stmt),
            StmtKind::Delegate(call) => {
                self.call(call, None, stmt);
                self.delegated(call);
            }
            StmtKind::InstanceInitializers => self.initializers_have_run(),
            StmtKind::Check(Check::NonNull(operand)) => self.dereference(operand, stmt.span),
            StmtKind::Check(Check::Matched) | StmtKind::Throw(_) | StmtKind::Raise(_) => self.state = None,
            StmtKind::If { condition, then, otherwise, origin } => {
                let [if_false, if_true] = self.split(condition);
                self.state = if_true;
                self.block(then);
                // A pattern binds the value that it has tested, even that of a volatile field.
                if let ([Stmt { kind: StmtKind::Assign(bound, value), .. }], Branch::Implicit) = (&then[..], origin)
                    && let ExprKind::Convert { operand, written: false, .. } = &value.kind
                    && let ExprKind::InstanceOf { operand: tested, .. }
                    | ExprKind::Binary(BinaryOp::NotEqual, tested, _) = &condition.kind
                    && tested == operand
                {
                    self.learn_non_null(&Expr::new(ExprKind::Local(*bound), value.ty.clone(), value.span));
                }
                let after_then = std::mem::replace(&mut self.state, if_false);
                self.block(otherwise);
                join(&mut self.state, &after_then);
            }
            StmtKind::Switch { selector, arms } => {
                let unknown = self.state.clone();
                let takes_null = |labels: &[Expr]| labels.iter().any(|it| it.kind == ExprKind::Null);
                for (labels, target) in arms {
                    self.state = unknown.clone();
                    (!takes_null(labels)).then(|| self.learn_non_null(selector));
                    self.exit(*target);
                }
                self.state = unknown;
                arms.iter().any(|it| takes_null(&it.0)).then(|| self.learn_non_null(selector));
            }
            StmtKind::Block(label, block) => {
                self.run.exits.push((*label, None));
                self.block(block);
                let (_, left) = self.run.exits.pop().expect("it was pushed above");
                join(&mut self.state, &left);
                self.note_filling(*label, block);
            }
            StmtKind::Exit(label) => self.exit(*label),
            StmtKind::Loop(it) => loop {
                let start = self.state.clone();
                self.block(&it.body);
                let back = std::mem::replace(&mut self.state, start.clone());
                join(&mut self.state, &back);
                if self.state == start {
                    break self.state = None;
                }
            },
            StmtKind::Return(value) => self.return_statement(value.as_ref(), stmt.span),
            StmtKind::Catch { body, handlers } => self.catch(body, handlers),
            StmtKind::Finally(it) => self.finally(it),
            StmtKind::Monitor { body, .. } => self.block(body),
            // Assertions may be disabled, so nothing is learned from one.
            StmtKind::Assert(it) => {
                let skipped = self.state.clone();
                self.block(&it.evaluation);
                self.enter(stmt);
                let [if_false, if_true] = self.split(&it.condition);
                self.state = if_false;
                self.block(&it.failure);
                self.state = if_true;
                join(&mut self.state, &skipped);
            }
            StmtKind::Unsupported(_) => self.forget_changeable(),
            StmtKind::Initialize(used) if is_source(self.db, *used) && *used != self.owner.class() => {
                self.fields_before_initializer(*used, stmt.span);
                self.forget_changeable();
            }
            StmtKind::Initialize(_)
            | StmtKind::Check(_)
            | StmtKind::Unchecked(_)
            | StmtKind::Case
            | StmtKind::Spec(_) => {}
        }
    }

    fn exit(&mut self, label: Label) {
        let state = self.state.take();
        if let Some((_, left)) = self.run.exits.iter_mut().rfind(|it| it.0 == label) {
            join(left, &state);
        }
    }

    /// Runs the body of a `try`, and returns what is known wherever it may be interrupted.
    fn attempt(&mut self, body: &'db Block) -> Option<State> {
        self.run.interrupted.push(self.state.clone());
        self.block(body);
        let interrupted = self.run.interrupted.pop().expect("it was pushed above");
        self.run.interrupted.last_mut().into_iter().for_each(|outer| join(outer, &interrupted));
        interrupted
    }

    fn catch(&mut self, body: &'db Block, handlers: &'db [Handler]) {
        let mut caught =
            handlers.iter().flat_map(|it| it.types.iter().flatten()).filter_map(|it| class_of(self.db, it));
        let expects_null = usize::from(caught.any(|it| it.0 == "java/lang/NullPointerException"));
        self.run.expects_null += expects_null;
        let interrupted = self.attempt(body);
        self.run.expects_null -= expects_null;
        for handler in handlers {
            let done = std::mem::replace(&mut self.state, interrupted.clone());
            self.declare_exception(&handler.variable);
            self.block(&handler.body);
            join(&mut self.state, &done);
        }
    }

    fn finally(&mut self, it: &'db Finally) {
        let earlier: Vec<_> = self.run.exits.iter_mut().map(|it| it.1.take()).collect();
        let interrupted = self.attempt(&it.body);
        let completed = std::mem::replace(&mut self.state, interrupted);
        let jumps: Vec<_> = self
            .run
            .exits
            .iter_mut()
            .zip(earlier)
            .map(|(exit, earlier)| (exit.0, std::mem::replace(&mut exit.1, earlier)))
            .collect();
        it.on_throw.iter().for_each(|(variable, _)| self.declare_exception(variable));
        self.block(it.on_throw.as_ref().map_or(&it.cleanup, |it| &it.1));
        for (label, state) in jumps.into_iter().filter(|it| it.1.is_some()) {
            self.state = state;
            self.block(&it.cleanup);
            self.exit(label);
        }
        self.state = completed;
        self.block(&it.cleanup);
    }

    fn declare_exception(&mut self, variable: &Variable) {
        let ty = self.unspecified(&variable.ty).with(Nullness::NON_NULL);
        self.declare_parameter(variable, ty, false);
    }

    fn define(&mut self, variable: &Variable, value: &'db Value, stmt: &'db Stmt) {
        let ty = &variable.ty;
        let given = match value {
            Value::Operand(operand) => return self.define_as(variable, operand),
            Value::Call(call) => return self.define_by_call(variable, call, stmt),
            Value::New(new) => Given::of(self.construct(new, variable, stmt)),
            Value::NewArray(lengths) => {
                let depth = lengths.len() as u8;
                let element = (0..depth).try_fold(ty, |array, _| array.element());
                let is_blank =
                    element.is_some_and(|it| it.is_reference()) && (self.is_marked || self.types.is_strict());
                let is_empty =
                    lengths.iter().any(|it| it.constant() == Some(&jvouch_semantics::model::Constant::Integer(0)));
                Given {
                    ty: self.inferred(ty).with(Nullness::NON_NULL),
                    blank: if is_blank && !is_empty { depth } else { 0 },
                }
            }
            Value::ArrayLiteral(elements) => {
                let array = self.inferred(ty).with(Nullness::NON_NULL);
                let element = self.types.element_of(&array).unwrap_or(Ty::OPAQUE);
                elements.iter().for_each(|it| self.pass_operand(it, &element, Sink::Element));
                Given::of(array)
            }
            Value::ArrayClone(original) => {
                let original = self.value(original);
                Given { ty: original.ty.with(Nullness::NON_NULL), ..original }
            }
            Value::Lambda(lambda) => return self.define_lambda(variable, lambda, stmt),
            Value::Box(_) | Value::Concat(_) | Value::Either => {
                Given::of(self.unspecified(ty).with(Nullness::NON_NULL))
            }
        };
        self.bind(variable, given);
    }
}
