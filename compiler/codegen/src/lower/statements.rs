//! Blocks and simple statements.

use jvouch_semantics::tree::{ExprKind, StmtKind as Typed};

use super::expressions::known_truth;
use super::*;

impl Lowerer<'_> {
    pub(super) fn block(&mut self, block: &typed::Block) -> Block {
        let statements = self.with_own_bindings(|lowerer| lowerer.statements(&block.statements));
        Block { statements, end: self.source.start(block.end), on_failed_match: None }
    }

    /// The block of a method, lambda, initializer or `try`, which answers for the record patterns in it.
    pub(super) fn body(&mut self, block: &typed::Block) -> Block {
        self.catching_failed_matches(|lowerer| lowerer.block(block))
    }

    pub(super) fn statements(&mut self, statements: &[typed::Stmt]) -> Vec<Stmt> {
        let around = std::mem::take(&mut self.member.bindings.outliving);
        let mut out = Vec::with_capacity(statements.len());
        for statement in statements {
            match &statement.kind {
                Typed::Spec(_) => {}
                Typed::Expr(typed::Expr { kind: ExprKind::Call(call), span, .. })
                    if self.types.method(call.method).is_constructor() =>
                {
                    self.delegation(call, *span, &mut out);
                }
                _ => {
                    let lowered = self.statement(statement);
                    out.append(&mut self.member.bindings.outliving);
                    out.push(lowered);
                }
            }
        }
        self.member.bindings.outliving = around;
        out
    }

    pub(super) fn statement(&mut self, statement: &typed::Stmt) -> Stmt {
        let (span, line) = (statement.span, self.source.start(statement.span));
        self.member.line = line;
        let kind = match &statement.kind {
            Typed::Empty | Typed::Spec(_) => StmtKind::Empty,
            // Specs before the body of a branch or loop stand in a block with it.
            Typed::Block(block)
                if !self.source.text(span).starts_with(['{', '\\'])
                    && let Some(body) = block.statements.last() =>
            {
                return self.statement(body);
            }
            Typed::Block(block) => StmtKind::Block(self.block(block)),
            Typed::Local(variable, value) => return self.local_declaration(variable, value.as_ref()),
            Typed::LocalClass(class) => {
                self.class(*class, None);
                StmtKind::Block(Block::default())
            }
            Typed::Expr(expr) => StmtKind::Expr(self.effect(expr)),
            Typed::If { condition, then, otherwise } => {
                return self.hoisting(line, |lowerer| lowerer.branch(condition, then, otherwise.as_deref(), line));
            }
            Typed::Loop(repeated) => return self.repeat(repeated, line),
            Typed::Labelled(target, body) => StmtKind::Labelled(Label(target.0), Box::new(self.statement(body))),
            Typed::Switch(switch) => return self.switch_statement(switch, span),
            Typed::Break(target) => StmtKind::Break(Label(target.0)),
            Typed::Continue(target) => StmtKind::Continue(Label(target.0)),
            Typed::Yield(target, value) => {
                StmtKind::Yield(Label(target.0), self.result(value, self.member.yielded.unwrap_or(Ty::VOID)))
            }
            Typed::Return(value) => {
                StmtKind::Return(value.as_ref().map(|it| self.value(it, self.member.result.unwrap_or(Ty::VOID))))
            }
            Typed::Throw(exception) => StmtKind::Throw(self.typed_value(exception)),
            Typed::Try(attempt) => self.attempt(attempt, line),
            Typed::Synchronized(lock, body) => {
                self.member.handlers += 1;
                StmtKind::Synchronized(self.typed_value(lock), self.block(body))
            }
            Typed::Assert { condition, message } => self.assertion(condition, message.as_deref(), line),
        };
        kind.at(line)
    }

    /// An expression that stands as a statement.
    pub(super) fn effect(&mut self, expr: &typed::Expr) -> Expr {
        match &expr.kind {
            ExprKind::Call(call) if self.takes_result_from_context(call.method) => {
                self.call(call, expr.span, Some(Ty::VOID))
            }
            _ => self.expr(expr),
        }
    }

    pub(super) fn local_declaration(&mut self, variable: &typed::Variable, value: Option<&typed::Expr>) -> Stmt {
        let (declared, line) = (self.declare(variable), self.source.start(variable.span));
        let is_constant = members::is_constant_variable(variable.flags, &variable.ty)
            && value.is_some_and(|it| it.constant().is_some());
        if is_constant && !self.settings.debug.variables {
            return StmtKind::Empty.at(line);
        }
        let around = self.member.assigned_to.replace(variable.name);
        let value = value.map(|it| self.value(it, self.local(declared).ty));
        self.member.assigned_to = around;
        StmtKind::Declare(declared, value).at(line)
    }

    fn branch(
        &mut self,
        condition: &typed::Expr,
        then: &typed::Stmt,
        otherwise: Option<&typed::Stmt>,
        line: Line,
    ) -> Stmt {
        let (condition, then, otherwise) =
            (self.expr(condition), self.statement(then), otherwise.map(|it| self.statement(it)));
        match known_truth(&condition) {
            Some(holds) => {
                if let Kind::Constant(_, classes) = condition.kind {
                    self.here_mut().plan.mentioned.extend(classes);
                }
                if holds { then } else { otherwise.unwrap_or(StmtKind::Empty.at(self.member.line)) }
            }
            None => StmtKind::If(condition, Box::new(then), otherwise.map(Box::new)).at(line),
        }
    }
}
