//! Switches on an `int`, as statements, values and conditions.

use super::assembler::Jumps;
use super::conditions::Test;
use super::opcodes::*;
use super::slots::Holder;
use super::{Emitter, Value};
use crate::code::{Expr, Label, Stmt, StmtKind, Switch};
use crate::jvm::Ty;

/// How the `yield`s of a switch expression hand over their values.
#[derive(Clone, Default)]
pub(super) struct Yields {
    /// None for a condition, whose results are jumps.
    ty: Option<Ty>,
    /// A handler empties the stack, so around one these slots hold what lay on it, from the top down.
    spilled: Vec<u32>,
    /// Holds the result while the stack is put back.
    result: Option<u32>,
}

impl<'a> Emitter<'a> {
    pub(super) fn switch_value(&mut self, switch: &'a Switch, ty: Ty) {
        self.switch_expression(switch, Some(ty));
    }

    pub(super) fn switch_test(&mut self, switch: &'a Switch) -> Test {
        let (when_true, when_false) = self.switch_expression(switch, None);
        Test { last: GOTO, when_true, when_false }
    }

    fn switch_expression(&mut self, switch: &'a Switch, ty: Option<Ty>) -> (Jumps, Jumps) {
        self.asm.settle();
        let (first, mut yields) = (self.asm.slots.next, Yields { ty, ..Yields::default() });
        if switch.has_handler {
            while let Some(&top) = self.asm.state.stack.last().filter(|_| self.asm.is_reachable()) {
                yields.spilled.push(self.asm.allocate(Holder::Temporary, top));
                self.asm.store(self.asm.slots.next - top.width());
            }
            yields.result = Some(self.asm.allocate(Holder::Temporary, ty.map_or(Value::Int, Value::of)));
        }
        let outcomes = self.switch(switch, yields);
        self.asm.release(first);
        outcomes
    }

    /// For a condition, gives the jumps of where it is true and false.
    pub(super) fn switch(&mut self, switch: &'a Switch, yields: Yields) -> (Jumps, Jumps) {
        let first = self.asm.slots.next;
        let (is_expression, is_value) = (switch.is_expression, yields.ty.is_some());
        if switch.cases.is_empty() {
            self.effect(&switch.selector);
            return Default::default();
        }
        let start = switch.restarts.then(|| self.asm.enter());
        self.value(&switch.selector);
        let mut table = Table::of(switch);
        let origin = self.asm.here();
        if !self.asm.is_reachable() {
            return Default::default();
        }
        self.asm.emit(&table.encode(origin), 1, None);
        self.asm.cut();
        let (entry, mut has_default) = (self.asm.state.clone(), false);
        let mut target = self.inside(switch.label, yields, |emitter| {
            for case in &switch.cases {
                let offset = emitter.asm.enter_with(&entry, None);
                case.keys.iter().for_each(|key| table.set(*key, offset));
                has_default |= case.keys.contains(&None);
                case.body.iter().for_each(|it| emitter.case_statement(it));
            }
        });
        if let Some(start) = start {
            self.asm.land_at(std::mem::take(&mut target.restarts), start);
        }
        let mut outcomes = (target.breaks, target.continues);
        outcomes.0.iter_mut().chain(&mut outcomes.1).for_each(|jump| jump.state.forget_from(first));
        if is_value || !is_expression {
            self.asm.land(std::mem::take(&mut outcomes.0));
        }
        if !has_default {
            table.set(None, self.asm.enter_with(&entry, None));
        }
        let bytes = table.encode(origin);
        self.asm.bytes[origin as usize..][..bytes.len()].copy_from_slice(&bytes);
        if is_expression {
            self.asm.at_line(switch.end);
        }
        self.asm.release(first);
        outcomes
    }

    /// A later case may use a variable whose declaration is never reached.
    fn case_statement(&mut self, statement: &'a Stmt) {
        match statement.kind {
            StmtKind::Declare(variable, _) if !self.asm.is_reachable() => _ = self.declare(variable),
            _ => self.statement(statement),
        }
    }

    pub(super) fn yield_value(&mut self, label: Label, value: &'a Expr) {
        let (depth, target) = self.target(label);
        let yields = target.yields.clone();
        let restore_stack = |emitter: &mut Self| yields.spilled.iter().rev().for_each(|slot| emitter.asm.load(*slot));
        if yields.ty.is_none() {
            let test = self.test(value);
            let mut failures = self.unless(test);
            for outcome in [true, false] {
                self.leaving(depth, |emitter| {
                    restore_stack(emitter);
                    let (jumps, target) = (emitter.asm.jump(GOTO), emitter.target(label).1);
                    if outcome { &mut target.breaks } else { &mut target.continues }.extend(jumps);
                });
                self.asm.land(std::mem::take(&mut failures));
            }
            return;
        }
        self.value(value);
        yields.result.into_iter().for_each(|slot| self.asm.store(slot));
        self.leaving(depth, |emitter| {
            if emitter.asm.is_reachable() {
                restore_stack(emitter);
                yields.result.into_iter().for_each(|slot| emitter.asm.load(slot));
                let jumps = emitter.asm.jump(GOTO);
                emitter.target(label).1.breaks.extend(jumps);
            }
        });
    }
}

/// The operands of a `tableswitch` or `lookupswitch`.
struct Table {
    /// Sorted by key.
    targets: Vec<(i32, u32)>,
    default: u32,
}

impl Table {
    fn of(switch: &Switch) -> Table {
        let mut targets: Vec<_> = switch.cases.iter().flat_map(|it| &it.keys).flatten().map(|key| (*key, 0)).collect();
        targets.sort_unstable();
        Table { targets, default: 0 }
    }

    fn set(&mut self, key: Option<i32>, offset: u32) {
        match key.and_then(|key| self.targets.binary_search_by_key(&key, |it| it.0).ok()) {
            Some(index) => self.targets[index].1 = offset,
            None => self.default = offset,
        }
    }

    /// The lowest and highest key, if the keys are dense enough for a `tableswitch`.
    fn dense_range(&self) -> Option<(i32, i32)> {
        let (low, high) = (self.targets.first()?.0, self.targets.last()?.0);
        (i64::from(high) - i64::from(low) + 11 <= 5 * self.targets.len() as i64).then_some((low, high))
    }

    fn encode(&self, origin: u32) -> Vec<u8> {
        let distance = |target: u32| target.wrapping_sub(origin) as i32;
        let mut words = vec![distance(self.default)];
        let range = self.dense_range();
        if let Some((low, high)) = range {
            words.extend([low, high]);
            words.extend((low..=high).map(|_| distance(self.default)));
            self.targets.iter().for_each(|&(key, target)| words[3 + key.abs_diff(low) as usize] = distance(target));
        } else {
            words.push(self.targets.len() as i32);
            words.extend(self.targets.iter().flat_map(|&(key, target)| [key, distance(target)]));
        }
        let mut bytes = vec![if range.is_some() { TABLESWITCH } else { LOOKUPSWITCH }];
        bytes.resize(4 - origin as usize % 4, 0);
        bytes.extend(words.into_iter().flat_map(i32::to_be_bytes));
        bytes
    }
}
