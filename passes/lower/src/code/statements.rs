//! Statements, apart from loops, switches and `try`.

use jvouch_contracts::*;
use jvouch_ir::{Label, Sort, Statement, Term};
use jvouch_semantics::model::{ClassId, Code, Flags, Span};
use jvouch_semantics::tree::*;

use super::activation::Enclosing;
use super::exceptions::Thrown;
use crate::lowerer::Lowerer;
use crate::report::{Obligation, Shown};

impl<'db> Lowerer<'db> {
    pub fn block(&mut self, block: &'db Block) {
        self.scoped(|this| block.statements.iter().for_each(|stmt| this.statement(stmt)));
    }

    pub fn statement(&mut self, stmt: &'db Stmt) {
        match &stmt.kind {
            StmtKind::Empty | StmtKind::LocalClass(_) => {}
            StmtKind::Block(block) => self.block(block),
            StmtKind::Local(variable, value) => self.local_declaration(variable, value.as_ref(), stmt.span),
            StmtKind::Expr(expr) => _ = self.expr(expr),
            StmtKind::If { condition, then, otherwise } => {
                let (test, span) = (self.expr(condition), condition.span);
                let arm = |this: &mut Self, stmt: Option<&'db Stmt>, outcome| {
                    this.watch(Shown::Branch(span, outcome), Vec::new());
                    stmt.into_iter().for_each(|it| this.scoped(|this| this.statement(it)));
                };
                self.branch(
                    test,
                    |this| arm(this, Some(then), "is true"),
                    |this| arm(this, otherwise.as_deref(), "is false"),
                );
            }
            StmtKind::Loop(it) => self.loop_statement(it, stmt.span),
            StmtKind::Labelled(id, body) => {
                self.labelled(|this, end| this.within_target(*id, end, None, None, |this| this.statement(body)))
            }
            StmtKind::Switch(switch) => _ = self.switch(switch, None, stmt.span),
            StmtKind::Break(id) => self.jump(*id, false, None, stmt.span),
            StmtKind::Continue(id) => self.jump(*id, true, None, stmt.span),
            StmtKind::Yield(id, value) => {
                let value = self.expr(value);
                self.jump(*id, false, Some(value), stmt.span);
            }
            StmtKind::Return(value) => self.return_statement(value.as_ref(), stmt.span),
            StmtKind::Throw(operand) => {
                let value = self.expr(operand);
                self.dereference(&value, operand);
                let classes = vec![class_of(self.db, &operand.ty).unwrap_or_else(|| ClassId::named(THROWABLE))];
                self.throw(Thrown { value, classes, span: stmt.span, cause: "this statement may throw".to_owned() });
            }
            StmtKind::Try(it) => self.try_statement(it),
            StmtKind::Synchronized(operand, block) => {
                let lock = self.expr(operand);
                self.dereference(&lock, operand);
                self.block(block);
            }
            StmtKind::Assert { condition, message } => self.java_assert(condition, message.as_deref(), stmt.span),
            StmtKind::Spec(spec) => self.spec_statement(spec, stmt.span),
        }
    }

    fn local_declaration(&mut self, declared: &Variable, value: Option<&'db Expr>, span: Span) {
        let variable = self.declare(declared);
        let Some(value) = value else {
            self.emit(Statement::Havoc(variable.clone()));
            return self.assume_valid(&Term::from(&variable), &declared.ty);
        };
        let term = if declared.flags.contains(Flags::GHOST) {
            self.ghost_value(value, &declared.ty)
        } else {
            self.expr(value)
        };
        self.note_upcast(value, &declared.ty);
        self.assign_local(declared.id, term, span);
    }

    pub fn within_target(
        &mut self,
        id: JumpTarget,
        end: Label,
        next: Option<Label>,
        value: Option<jvouch_ir::Variable>,
        body: impl FnOnce(&mut Self),
    ) {
        self.activation.enclosing.push(Enclosing::Target { id, end, next, value });
        body(self);
        self.activation.enclosing.pop();
    }

    fn jump(&mut self, target: JumpTarget, is_continue: bool, yielded: Option<Term>, span: Span) {
        let found = self.activation.enclosing.iter().enumerate().rev().find_map(|(depth, it)| match it {
            Enclosing::Target { id, end, next, value } if *id == target => {
                Some((depth, if is_continue { (*next)? } else { *end }, value.clone()))
            }
            _ => None,
        });
        let Some((depth, label, variable)) = found else { return drop(self.unsupported(span, "this jump", Sort::Int)) };
        let yielded = yielded.map(|it| if self.has_cleanups() { self.pin("yielded", &it) } else { it });
        self.unwind(depth, |this| {
            variable.zip(yielded).into_iter().for_each(|(variable, value)| this.set(&variable, value));
            this.emit(Statement::Exit(label));
        });
    }

    fn return_statement(&mut self, value: Option<&'db Expr>, span: Span) {
        let result = value.map(|operand| {
            let result = self.expr(operand);
            self.note_upcast(operand, &self.activation.result.clone());
            if self.has_cleanups() { self.pin("result", &result) } else { result }
        });
        self.unwind(0, |this| this.leave(result, span));
    }

    fn java_assert(&mut self, condition: &'db Expr, message: Option<&'db Expr>, span: Span) {
        let evaluate = |this: &mut Self| {
            let holds = this.expr(condition);
            if this.activation.is_specified {
                return this.prove(
                    holds,
                    Obligation::new(Code::Assertion, span, "the assertion `{}` may fail").quoting(condition.span),
                );
            }
            this.when(holds.not(), |this| {
                message.into_iter().for_each(|it| _ = this.expr(it));
                this.throw_unless(
                    &Term::bool(false),
                    vec![ClassId::named("java/lang/AssertionError")],
                    span,
                    "this assertion may throw".to_owned(),
                );
            });
        };
        // Assertions may be turned off, so only one that is proved and has no effect can be relied on.
        let has_effect = Part::Expr(condition).has_expr(&mut |it| match &it.kind {
            ExprKind::Call(call) => !contract(self.db, call.method).is_pure,
            kind => matches!(kind, ExprKind::Assign { .. } | ExprKind::Update { .. } | ExprKind::New(_)),
        });
        if self.activation.is_specified && !has_effect { evaluate(self) } else { self.maybe(evaluate) }
    }

    fn spec_statement(&mut self, spec: &'db SpecStatement, span: Span) {
        let scope = self.code_scope().checked();
        let failure = Obligation::new(Code::Assertion, span, "the assertion `{}` may not hold");
        match spec {
            SpecStatement::Assert(condition) => self.prove_clauses(&scope, &Term::bool(true), [condition], &failure),
            SpecStatement::Check(condition) => {
                let holds = self.conjunction(&scope, [condition]);
                self.check(holds, failure.quoting(condition.span));
            }
            SpecStatement::Assume(assumed) => self.assume_statement(assumed, span),
            SpecStatement::Set(expr) => self.ghost_statement(expr),
            SpecStatement::Havoc(locations) => {
                let region = self.locations(&scope, locations);
                self.limit_write(&region, span, "`{}` may write");
                self.havoc(&region, &[], None);
                for location in locations {
                    if let LocationKind::Local(Expr { kind: ExprKind::Local(id), ty, .. }) = &location.kind {
                        let value = self.any_value("havoc", ty);
                        self.assign_local(*id, value, span);
                    }
                }
            }
            SpecStatement::Reachable => self.expect_reachable(span, "no run reaches this statement"),
            SpecStatement::Show(_) => {}
            SpecStatement::Unsupported(name) => _ = self.unsupported(span, &format!("`{name}`"), Sort::Int),
        }
    }

    fn assume_statement(&mut self, assumed: &'db Expr, span: Span) {
        let (Some(settings), Some(this)) = (state_settings(self.db, assumed, self.class), self.activation.this.clone())
        else {
            let fact = self.conjunction(&self.code_scope().checked(), [assumed]);
            let is_meant_to_stop = fact.as_bool() == Some(false);
            self.trust(span, "this `assume`");
            self.assume(fact);
            if !is_meant_to_stop {
                self.expect_reachable(
                    span,
                    "this assumption contradicts what is known, so the rest of the proof is empty",
                );
            }
            return;
        };
        for (state, value) in settings {
            self.write_slot(HeapField::State(state), &this, self.class, Term::bool(value), span);
            self.watch(Shown::StateChange { state, by: None, span }, vec![this.clone(), Term::bool(value)]);
        }
    }
}
