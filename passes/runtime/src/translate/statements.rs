//! The statements of model methods, which are written in comments and so must be generated as Java.

use jvouch_semantics::model::Type;
use jvouch_semantics::tree::*;

use super::{Outcome, Translator, Value, refuse};

impl Translator<'_> {
    /// Every jump is written as `if (true) ...`, so that Java finds no statement unreachable.
    pub fn statement(&mut self, stmt: &Stmt, result: &Type) -> Outcome<()> {
        match &stmt.kind {
            StmtKind::Empty => {}
            StmtKind::Block(block) => block.statements.iter().try_for_each(|it| self.statement(it, result))?,
            StmtKind::Local(variable, value) => {
                let value = value.as_ref().map(|it| self.value(it)).transpose()?;
                let name = self.variable(&self.holder(&variable.ty)?);
                if let Some(value) = value {
                    self.emit(format!("{name} = {};", self.narrowed(value, &variable.ty).text));
                }
                self.scope.locals.insert(variable.id, Value::of(name, &variable.ty));
            }
            StmtKind::Expr(expr) => self.effect(expr)?,
            StmtKind::Spec(spec) => {
                if let SpecStatement::Set(expr) = &**spec {
                    self.effect(expr)?;
                }
            }
            StmtKind::Assert { .. } => {}
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.exact(condition)?;
                self.emit(format!("if ({condition}) {{"));
                self.statement(then, result)?;
                self.emit("} else {");
                otherwise.iter().try_for_each(|it| self.statement(it, result))?;
                self.emit("}");
            }
            StmtKind::Loop(repeated) => self.repetition(repeated, result)?,
            StmtKind::Break(target) => self.emit(format!("if (true) break $loop{};", target.0)),
            StmtKind::Continue(target) => self.emit(format!("if (true) break $round{};", target.0)),
            StmtKind::Return(None) => self.emit("if (true) return;"),
            StmtKind::Return(Some(value)) => self.give(value, result)?,
            _ => return refuse("this statement of a model method"),
        }
        Ok(())
    }

    pub fn give(&mut self, value: &Expr, result: &Type) -> Outcome<()> {
        let value = self.value(value)?;
        self.emit(format!("if (true) return {};", self.narrowed(value, result).text));
        Ok(())
    }

    /// Evaluates an expression for its effects.
    pub fn effect(&mut self, expr: &Expr) -> Outcome<()> {
        let value = self.value(expr)?;
        if matches!(expr.kind, ExprKind::Call(_)) && !expr.ty.is_void() {
            self.stored(value, &expr.ty)?;
        }
        Ok(())
    }

    fn repetition(&mut self, repeated: &Loop, result: &Type) -> Outcome<()> {
        let LoopKind::For { start, condition, update } = &repeated.kind else {
            return refuse("this loop of a model method");
        };
        start.iter().try_for_each(|it| self.statement(it, result))?;
        let target = repeated.target.0;
        self.emit(format!("$loop{target}: while (true) {{"));
        let holds = condition.as_ref().map_or(Ok("true".into()), |it| self.exact(it))?;
        self.emit(format!("if (!{holds}) break; $round{target}: {{"));
        self.statement(&repeated.body, result)?;
        self.emit("}");
        update.iter().try_for_each(|it| self.effect(it))?;
        self.emit("}");
        Ok(())
    }
}
