//! Blocks, branches, loops and jumps.

use super::assembler::Jumps;
use super::conditions::Test;
use super::opcodes::*;
use super::slots::Holder;
use super::switches::Yields;
use super::{Emitter, Enclosing, Target, Value};
use crate::code::*;

impl<'a> Emitter<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Stmt]) {
        statements.iter().for_each(|it| self.statement(it));
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        if !self.asm.is_reachable() {
            return;
        }
        self.asm.at_line(statement.line);
        let first = self.asm.slots.next;
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Declare(variable, value) => {
                let slot = self.declare(*variable);
                if let Some(value) = value {
                    self.value(value);
                    self.asm.store(slot);
                }
            }
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(condition, then, otherwise) => {
                let test = self.test(condition);
                self.branch(
                    test,
                    |it| it.statement(then),
                    |emitter| otherwise.iter().for_each(|it| emitter.statement(it)),
                );
                self.asm.release(first);
            }
            StmtKind::Loop(repeated) => {
                self.statements(&repeated.start);
                self.repeat(repeated);
                self.asm.release(first);
            }
            StmtKind::Labelled(label, body) => {
                let target = self.inside(*label, Yields::default(), |emitter| emitter.statement(body));
                self.land_outside(target.breaks, first);
            }
            StmtKind::Switch(switch) => drop(self.switch(switch, Yields::default())),
            StmtKind::Break(label) => self.leave(*label, |target| &mut target.breaks),
            StmtKind::Continue(label) => self.leave(*label, |target| &mut target.continues),
            StmtKind::Restart(label) => self.leave(*label, |target| &mut target.restarts),
            StmtKind::Yield(label, value) => self.yield_value(*label, value),
            StmtKind::Return(value) => self.return_value(value.as_ref()),
            StmtKind::Throw(exception) => {
                self.value(exception);
                self.asm.emit(&[ATHROW], 1, None);
                self.asm.cut();
            }
            StmtKind::Try(attempt) => self.attempt(attempt),
            StmtKind::Synchronized(lock, body) => self.synchronized(lock, body),
            StmtKind::Initializers => self.statements(&self.class.initializers),
        }
    }

    pub(super) fn block(&mut self, block: &'a Block) {
        self.catching_failed_matches(block, |emitter| {
            let first = emitter.asm.slots.next;
            emitter.statements(&block.statements);
            emitter.asm.at_line(block.end);
            emitter.asm.release(first);
            emitter.asm.line = NO_LINE;
        });
    }

    /// Runs `emit` inside a statement that jumps may name, and gives those jumps.
    pub(super) fn inside(&mut self, label: Label, yields: Yields, emit: impl FnOnce(&mut Self)) -> Target {
        self.enclosing.push(Enclosing::Target(Target {
            label,
            breaks: Jumps::new(),
            continues: Jumps::new(),
            restarts: Jumps::new(),
            yields,
        }));
        emit(self);
        let Some(Enclosing::Target(target)) = self.enclosing.pop() else { unreachable!("statements nest") };
        target
    }

    /// With its position among the enclosing statements.
    pub(super) fn target(&mut self, label: Label) -> (usize, &mut Target) {
        let found = self.enclosing.iter_mut().enumerate().rev().find_map(|(depth, it)| match it {
            Enclosing::Target(target) if target.label == label => Some((depth, target)),
            _ => None,
        });
        found.expect("a jump stands inside its target")
    }

    /// Lands jumps that leave the scope of the slots from `first` on.
    pub(super) fn land_outside(&mut self, mut jumps: Jumps, first: u32) {
        jumps.iter_mut().for_each(|jump| jump.state.forget_from(first));
        self.asm.land(jumps);
    }

    fn repeat(&mut self, repeated: &'a Loop) {
        let start = self.asm.enter();
        let condition = |emitter: &mut Self| match &repeated.condition {
            Some((condition, line)) => {
                emitter.asm.at_line(*line);
                emitter.test(condition)
            }
            None => Test::by(GOTO),
        };
        let mut done = Jumps::new();
        if repeated.tests_first {
            let test = condition(self);
            done = self.unless(test);
        }
        let target = self.inside(repeated.label, Yields::default(), |emitter| emitter.statement(&repeated.body));
        self.asm.land(target.continues);
        self.statements(&repeated.step);
        let again = match repeated.tests_first || !self.asm.is_reachable() {
            true => self.asm.jump(GOTO),
            false => {
                let test = condition(self);
                self.unless(test.negated())
            }
        };
        self.asm.land_at(again, start);
        self.asm.land(done);
        self.land_outside(target.breaks, self.asm.slots.next);
    }

    fn leave(&mut self, label: Label, list: fn(&mut Target) -> &mut Jumps) {
        let (line, depth) = (self.asm.line, self.target(label).0);
        self.leaving(depth, |emitter| {
            emitter.asm.line = line;
            let jumps = emitter.asm.jump(GOTO);
            list(emitter.target(label).1).extend(jumps);
        });
    }

    fn return_value(&mut self, value: Option<&'a Expr>) {
        let (line, first) = (self.asm.line, self.asm.slots.next);
        value.into_iter().for_each(|it| self.value(it));
        let saved = (value.is_some() && self.has_finally())
            .then(|| self.asm.allocate(Holder::Temporary, Value::of(self.result)));
        saved.into_iter().for_each(|slot| self.asm.store(slot));
        self.leaving(0, |emitter| {
            emitter.asm.line = line;
            saved.into_iter().for_each(|slot| emitter.asm.load(slot));
            match value {
                Some(_) => emitter.asm.emit(&[IRETURN + emitter.result.family()], 1, None),
                None => emitter.asm.emit(&[RETURN], 0, None),
            }
            emitter.asm.cut();
        });
        self.asm.release(first);
    }
}
