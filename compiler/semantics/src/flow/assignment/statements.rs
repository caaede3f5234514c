//! How statements carry the state of the variables.

use std::mem::{replace, take};

use super::{Flow, Jump, Tracked};
use crate::flow::state::{Slots, State};
use crate::model::Flags;
use crate::tree::{CaseLabel, ExprKind, Loop, LoopKind, Stmt, StmtKind, Switch, Try};

impl Flow<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        let first = self.jumps.len();
        match &statement.kind {
            StmtKind::Empty | StmtKind::Spec(_) => {}
            StmtKind::Block(block) => self.statements(&block.statements),
            StmtKind::Local(variable, _) if variable.flags.contains(Flags::GHOST) => {}
            StmtKind::Local(variable, value) => {
                self.declare(variable, value.is_none());
                if let Some(value) = value {
                    self.expr(value);
                    self.state.assign(Tracked::Local(variable.id).slot());
                }
            }
            StmtKind::LocalClass(class) => self.local_class(*class),
            StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::If { condition, then, otherwise } => {
                let when_false = self.condition(condition);
                self.statement(then);
                let after_then = replace(&mut self.state, when_false);
                otherwise.iter().for_each(|otherwise| self.statement(otherwise));
                self.state.join(&after_then);
            }
            StmtKind::Loop(it) => self.repeat(it),
            StmtKind::Labelled(target, body) => {
                self.statement(body);
                self.land(first, Jump::Break(*target));
            }
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Break(target) => self.jump(Jump::Break(*target)),
            StmtKind::Continue(target) => self.jump(Jump::Continue(*target)),
            StmtKind::Yield(target, value) => {
                let when_false = self.condition(value);
                self.jumps.push((Jump::Yield(*target, false), when_false));
                self.jump(Jump::Yield(*target, true));
            }
            StmtKind::Return(value) => {
                value.iter().for_each(|value| self.expr(value));
                self.jump(Jump::Return(statement.span));
            }
            StmtKind::Throw(exception) => {
                self.expr(exception);
                self.state = State::default();
            }
            StmtKind::Try(it) => self.attempt(it),
            StmtKind::Synchronized(lock, block) => {
                self.expr(lock);
                self.statements(&block.statements);
            }
            StmtKind::Assert { condition, message } => {
                let mut disabled = self.state.clone();
                let when_false = self.condition(condition);
                disabled.maybe_assigned.add(&replace(&mut self.state, when_false).maybe_assigned);
                message.iter().for_each(|message| self.expr(message));
                self.state = disabled;
            }
        }
    }

    fn repeat(&mut self, it: &Loop) {
        match &it.kind {
            LoopKind::For { start, .. } => self.statements(start),
            LoopKind::ForEach(each) => self.expr(&each.source),
            LoopKind::DoWhile(_) => {}
        }
        let (first_jump, first_assignment) = (self.jumps.len(), self.assignments.len());
        let entry = self.state.clone();
        let mut exit = match &it.kind {
            LoopKind::For { condition: Some(condition), .. } => self.condition(condition),
            LoopKind::ForEach(each) => {
                self.bind(&each.variable);
                entry.clone()
            }
            _ => State::default(),
        };
        self.statement(&it.body);
        self.land(first_jump, Jump::Continue(it.target));
        match &it.kind {
            LoopKind::For { update, .. } => update.iter().for_each(|step| self.expr(step)),
            LoopKind::DoWhile(condition) => exit = self.condition(condition),
            LoopKind::ForEach(_) => {}
        }
        let repeated = self.assigned_each_round(&entry, first_assignment);
        let exits = self.jumps[first_jump..].iter_mut().map(|(_, state)| state).chain([&mut exit]);
        exits.filter(|state| state.is_live).for_each(|state| state.maybe_assigned.add(&repeated));
        self.state = exit;
        self.land(first_jump, Jump::Break(it.target));
    }

    /// At the end of a round: the variables from before the loop that the next round may find assigned.
    fn assigned_each_round(&mut self, entry: &State, first_assignment: usize) -> Slots {
        let mut repeated = Slots::default();
        for index in first_assignment..self.assignments.len() {
            let (variable, span) = self.assignments[index];
            if entry.maybe_unassigned.contains(variable.slot()) && self.state.maybe_assigned.contains(variable.slot()) {
                repeated.insert(variable.slot());
                self.assigned_twice(variable, span, "might be assigned again in the loop");
            }
        }
        repeated
    }

    pub(super) fn switch(&mut self, switch: &Switch) {
        self.expr(&switch.selector);
        let first = self.jumps.len();
        let mut selected = take(&mut self.state);
        let mut is_complete = switch.exhaustive;
        for case in &switch.cases {
            let falling = replace(&mut self.state, selected.clone());
            for label in &case.labels {
                match label {
                    CaseLabel::Pattern(pattern) => self.pattern(pattern),
                    CaseLabel::Default => is_complete = true,
                    CaseLabel::Value(_) => {}
                }
            }
            if let Some(guard) = &case.guard {
                self.enclosures.push("a guard");
                self.condition(guard);
                self.enclosures.pop();
            }
            self.state.join(&falling);
            self.statements(&case.body);
            if case.is_arrow {
                self.jump(Jump::Break(switch.target));
            }
            // A later case has these variables in scope, but skips their initializers.
            for statement in &case.body {
                if let StmtKind::Local(variable, _) = &statement.kind {
                    selected.declare(Tracked::Local(variable.id).slot());
                    if let Some(Some(local)) = self.locals.get_mut(variable.id.0 as usize) {
                        local.is_blank |= !local.is_final;
                    }
                }
            }
        }
        if !is_complete {
            self.state.join(&selected);
        }
        self.land(first, Jump::Break(switch.target));
    }

    fn attempt(&mut self, it: &Try) {
        let (first_jump, first_assignment) = (self.jumps.len(), self.assignments.len());
        let entry = self.state.clone();
        for resource in &it.resources {
            self.expr(&resource.value);
            match (&resource.variable, &resource.value.kind) {
                (Some(variable), _) => {
                    self.bind(variable);
                    self.locals[variable.id.0 as usize].iter_mut().for_each(|local| local.is_final = true);
                }
                (None, ExprKind::Local(id)) => self.captures.push((*id, resource.value.span, "a `try` as a resource")),
                (None, ExprKind::Field { field, .. }) if !self.types.field(*field).flags.contains(Flags::FINAL) => {
                    self.errors.report(resource.value.span, "a field that is used as a resource must be final");
                }
                _ => {}
            }
        }
        self.statements(&it.body.statements);
        let mut end = take(&mut self.state);
        let thrown = self.anywhere_since(&entry, first_assignment);
        for catch in &it.catches {
            self.state = thrown.clone();
            self.bind(&catch.variable);
            self.locals[catch.variable.id.0 as usize]
                .iter_mut()
                .for_each(|local| local.is_final |= catch.types.len() > 1);
            self.statements(&catch.body.statements);
            end.join(&self.state);
        }
        if let Some(finally) = &it.finally {
            let passing = first_jump..self.jumps.len();
            self.state = self.anywhere_since(&entry, first_assignment);
            self.statements(&finally.statements);
            self.jumps[passing].iter_mut().for_each(|(_, state)| state.pass_through(&self.state));
            end.pass_through(&self.state);
        }
        self.state = end;
    }

    /// The state after a throw from anywhere since `entry`.
    fn anywhere_since(&self, entry: &State, first_assignment: usize) -> State {
        let mut state = entry.clone();
        self.assignments[first_assignment..]
            .iter()
            .for_each(|(variable, _)| state.maybe_assigned.insert(variable.slot()));
        state
    }
}
