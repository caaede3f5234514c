//! Unreachable statements, and code that must or must not complete normally.

use super::{Errors, coverage, labels, truth};
use crate::model::{Flags, Span, Type};
use crate::tree::{
    Block, Body, CaseLabel, Expr, ExprKind, JumpTarget, Loop, LoopKind, Owner, Part, Stmt, StmtKind, Switch, Try,
};
use crate::types::Types;

pub(super) fn check(types: &Types, body: &Body, errors: &mut Errors) {
    for member in &body.members {
        let mut flow = Flow { types, errors, life: Life::Alive, jumps: Vec::new() };
        flow.block(&member.block);
        match (member.owner, flow.life) {
            (Owner::Method(id), Life::Alive)
                if types.method(id).result != Type::Void && !types.method(id).is_constructor() =>
            {
                errors.report(member.block.end, "missing return statement");
            }
            (Owner::Initializer(..), Life::Dead) => {
                let span = crate::name_span(types.db, member.owner).unwrap_or(member.block.end);
                errors.report(span, "an initializer must be able to complete normally");
            }
            _ => {}
        }
    }
}

pub(super) fn can_complete(types: &Types, block: &Block) -> bool {
    let mut flow = Flow { types, errors: &mut Errors::default(), life: Life::Alive, jumps: Vec::new() };
    flow.block(block);
    flow.life != Life::Dead
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Life {
    Dead,
    /// After an unreachable statement, which is reported once.
    Recovering,
    Alive,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    Break(JumpTarget),
    Continue(JumpTarget),
}

struct Flow<'a, 'db> {
    types: &'a Types<'db>,
    errors: &'a mut Errors,
    life: Life,
    jumps: Vec<Jump>,
}

impl Flow<'_, '_> {
    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    /// Goes on alive if one of these jumps is pending.
    fn land(&mut self, first: usize, jump: Jump) {
        if self.jumps.extract_if(first.., |pending| *pending == jump).count() > 0 {
            self.life = Life::Alive;
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        let span = match &statement.kind {
            StmtKind::Spec(_) => return,
            StmtKind::Local(variable, _) if variable.flags.contains(Flags::GHOST) => return,
            StmtKind::Local(variable, _) => variable.span,
            _ => statement.span,
        };
        if self.life == Life::Dead {
            self.errors.report(span, "unreachable statement");
            self.life = Life::Recovering;
        }
        let first = self.jumps.len();
        match &statement.kind {
            StmtKind::If { condition, then, otherwise } => {
                self.expr(condition);
                self.statement(then);
                let after_then = std::mem::replace(&mut self.life, Life::Alive);
                otherwise.iter().for_each(|otherwise| self.statement(otherwise));
                self.life = self.life.max(after_then);
            }
            StmtKind::Loop(it) => self.repeat(it),
            StmtKind::Switch(switch) => self.switch(switch, statement.span, false),
            StmtKind::Try(it) => self.attempt(it),
            _ => self.parts(Part::Stmt(statement)),
        }
        match statement.kind {
            StmtKind::Labelled(target, _) => return self.land(first, Jump::Break(target)),
            StmtKind::Break(target) => self.jumps.push(Jump::Break(target)),
            StmtKind::Continue(target) => self.jumps.push(Jump::Continue(target)),
            StmtKind::Yield(..) | StmtKind::Return(_) | StmtKind::Throw(_) => {}
            _ => return,
        }
        self.life = Life::Dead;
    }

    fn parts(&mut self, whole: Part) {
        whole.for_each_child(&mut |part| match part {
            Part::Expr(expr) => self.expr(expr),
            Part::Stmt(statement) => self.statement(statement),
        });
    }

    fn expr(&mut self, expr: &Expr) {
        let life = self.life;
        match &expr.kind {
            ExprKind::Lambda(lambda) => {
                lambda.bound_receiver.iter().for_each(|(_, receiver)| self.expr(receiver));
                self.life = Life::Alive;
                self.block(&lambda.body);
                if self.life == Life::Alive && !matches!(lambda.result, Type::Void | Type::Error) {
                    self.errors.report(expr.span, "this lambda must return a value, but can complete without one");
                }
            }
            ExprKind::Switch(switch) => self.switch(switch, expr.span, true),
            ExprKind::Spec(_) | ExprKind::Local(_) | ExprKind::Constant(_) => {}
            _ => self.parts(Part::Expr(expr)),
        }
        self.life = life;
    }

    fn repeat(&mut self, it: &Loop) {
        let first = self.jumps.len();
        let life_if = |alive| if alive { Life::Alive } else { Life::Dead };
        match &it.kind {
            LoopKind::For { start, condition, update } => {
                start.iter().for_each(|statement| self.statement(statement));
                condition.iter().chain(update).for_each(|expr| self.expr(expr));
                let constant = condition.as_ref().map_or(Some(true), truth);
                self.life = life_if(constant != Some(false));
                self.statement(&it.body);
                self.life = life_if(constant != Some(true));
            }
            LoopKind::DoWhile(condition) => {
                self.statement(&it.body);
                self.land(first, Jump::Continue(it.target));
                self.expr(condition);
                self.life = self.life.min(life_if(truth(condition) != Some(true)));
            }
            LoopKind::ForEach(each) => {
                self.expr(&each.source);
                self.statement(&it.body);
                self.life = Life::Alive;
            }
        }
        self.land(first, Jump::Break(it.target));
    }

    fn switch(&mut self, switch: &Switch, span: Span, is_expression: bool) {
        self.expr(&switch.selector);
        let errors = self.errors.0.len();
        labels::check(self.types, switch, self.errors);
        let has_default = switch.cases.iter().any(|case| case.labels.contains(&CaseLabel::Default));
        if switch.exhaustive
            && !has_default
            && errors == self.errors.0.len()
            && !coverage::is_exhaustive(self.types, switch)
        {
            self.errors.report(span, "this switch does not cover all possible values");
        }
        let first = self.jumps.len();
        self.life = Life::Dead;
        for (index, case) in switch.cases.iter().enumerate() {
            if self.life == Life::Alive && index > 0 && !switch.cases[index - 1].body.is_empty() {
                labels::check_fall_through(case, self.errors);
            }
            self.life = Life::Alive;
            case.guard.iter().for_each(|guard| self.expr(guard));
            case.body.iter().for_each(|statement| self.statement(statement));
            if case.is_arrow && std::mem::replace(&mut self.life, Life::Dead) != Life::Dead {
                self.jumps.push(Jump::Break(switch.target));
                if is_expression {
                    self.errors.report(case.span.last_character(), "this case can complete without yielding a value");
                }
            }
        }
        if is_expression && self.life == Life::Alive {
            self.errors.report(span.last_character(), "this switch can complete without yielding a value");
        }
        if !switch.exhaustive && !has_default {
            self.life = Life::Alive;
        }
        self.land(first, Jump::Break(switch.target));
    }

    fn attempt(&mut self, it: &Try) {
        let first = self.jumps.len();
        it.resources.iter().for_each(|resource| self.expr(&resource.value));
        self.block(&it.body);
        let mut end = self.life;
        for catch in &it.catches {
            self.life = Life::Alive;
            self.block(&catch.body);
            end = end.max(self.life);
        }
        if let Some(finally) = &it.finally {
            let passing = first..self.jumps.len();
            self.life = Life::Alive;
            self.block(finally);
            if self.life == Life::Dead {
                self.jumps.drain(passing);
                return;
            }
        }
        self.life = end;
    }
}
