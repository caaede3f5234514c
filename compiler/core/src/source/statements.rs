//! Statements, apart from loops, switches and `try`.

use jvouch_semantics::tree::StmtKind as Source;

use super::*;

impl Builder<'_> {
    pub(super) fn statements(&mut self, statements: &[tree::Stmt]) {
        statements.iter().for_each(|stmt| self.statement(stmt));
    }

    pub(super) fn block(&mut self, statements: &[tree::Stmt]) -> Block {
        self.nested(|this| this.statements(statements)).0
    }

    pub(super) fn statement(&mut self, stmt: &tree::Stmt) {
        let outer = std::mem::take(&mut self.bindings);
        let (block, ()) = self.nested(|this| this.desugar(stmt));
        for binding in std::mem::replace(&mut self.bindings, outer) {
            let span = binding.span;
            self.emit(StmtKind::Declare(binding), span);
        }
        self.out.extend(block);
    }

    fn desugar(&mut self, stmt: &tree::Stmt) {
        let span = stmt.span;
        match &stmt.kind {
            Source::Empty | Source::LocalClass(_) => {}
            Source::Block(block) => self.labelled(span, |this, _| this.statements(&block.statements)),
            Source::Local(variable, value) => self.declaration(variable, value.as_ref(), span),
            Source::Expr(expr) => self.discard(expr),
            Source::If { condition, then, otherwise } => {
                let condition = Expr { span: condition.span, ..self.expr(condition) };
                let [then, otherwise] = [Some(&**then), otherwise.as_deref()].map(|it| self.arm(it));
                self.emit(StmtKind::If { condition, then, otherwise, origin: Branch::If }, span);
            }
            Source::Loop(it) => self.loop_statement(it, span),
            Source::Labelled(id, body) => self.labelled(span, |this, end| {
                this.within(Target { id: *id, end, next: None, result: None }, |this| this.statement(body))
            }),
            Source::Switch(switch) => self.switch(switch, None, span),
            Source::Break(id) => self.jump(*id, span, |target| Some(target.end)),
            Source::Continue(id) => self.jump(*id, span, |target| target.next),
            Source::Yield(id, value) => {
                let value = self.expr(value);
                if let Some(result) = self.targets.iter().rfind(|it| it.id == *id).and_then(|it| it.result) {
                    self.emit(StmtKind::Assign(result, value), span);
                }
                self.jump(*id, span, |target| Some(target.end));
            }
            Source::Return(value) => {
                let value = value.as_ref().map(|it| self.expr_to(it, &self.result.clone()));
                self.emit(StmtKind::Return(value), span);
            }
            Source::Throw(thrown) => {
                let exception = self.object(thrown);
                self.emit(StmtKind::Throw(exception), span);
            }
            Source::Try(it) => self.try_statement(it, span),
            Source::Synchronized(lock, block) => {
                let (lock, body) = (self.object(lock), self.block(&block.statements));
                self.emit(StmtKind::Monitor { lock, body }, span);
            }
            Source::Assert { condition, message } => self.assertion(condition, message.as_deref(), span),
            Source::Spec(spec) => self.emit(StmtKind::Spec(spec.clone()), span),
        }
    }

    /// The code of a statement that is a scope of its own already.
    pub(super) fn arm(&mut self, stmt: Option<&tree::Stmt>) -> Block {
        match stmt {
            Some(tree::Stmt { kind: Source::Block(block), .. }) => self.block(&block.statements),
            _ => self.block(stmt.map_or(&[], std::slice::from_ref)),
        }
    }

    fn declaration(&mut self, variable: &Variable, value: Option<&Expr>, span: Span) {
        let Some(value) = value else { return self.emit(StmtKind::Declare(variable.clone()), span) };
        if variable.flags.contains(Flags::GHOST) {
            return self.emit(StmtKind::Let(variable.clone(), Value::Operand(value.clone())), span);
        }
        // `int x = (x = 1) + 1;` is Java.
        let is_named = Part::Expr(value).has_expr(&mut |it| it.kind == ExprKind::Local(variable.id));
        if is_named {
            self.emit(StmtKind::Declare(variable.clone()), span);
        }
        let operand = self.expr_to(value, &variable.ty);
        let kind = if is_named {
            StmtKind::Assign(variable.id, operand)
        } else {
            StmtKind::Let(variable.clone(), Value::Operand(operand))
        };
        self.emit(kind, span);
    }

    pub(super) fn within(&mut self, target: Target, build: impl FnOnce(&mut Self)) {
        self.targets.push(target);
        build(self);
        self.targets.pop();
    }

    fn jump(&mut self, id: JumpTarget, span: Span, label: fn(&Target) -> Option<Label>) {
        let label = self.targets.iter().rfind(|it| it.id == id).and_then(label);
        self.emit(label.map_or(StmtKind::Unsupported(UNTYPED), StmtKind::Exit), span);
    }

    fn assertion(&mut self, source: &Expr, message: Option<&Expr>, span: Span) {
        let (evaluation, condition) = self.nested(|this| Expr { span: source.span, ..this.expr(source) });
        let (failure, ()) = self.nested(|this| {
            if let Some(message) = message {
                this.discard(&Expr::new(
                    ExprKind::Concat(vec![message.clone()]),
                    Type::class(ClassId::named(STRING)),
                    span,
                ));
            }
            this.emit(StmtKind::Raise(ClassId::named("java/lang/AssertionError")), span);
        });
        self.emit(StmtKind::Assert(Box::new(Assert { evaluation, condition, failure })), span);
    }
}
