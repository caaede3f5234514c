//! `try`, `finally` and `synchronized`. Cleanup code is copied to every way out, and no copy is covered by the
//! handlers of the statement that it belongs to.

use itertools::Itertools;

use super::opcodes::*;
use super::slots::Holder;
use super::state::State;
use super::{Emitter, Enclosing, Handler, Value};
use crate::code::{Block, Catch, Expr, Line, Try};
use crate::jvm::Ty;

#[derive(Clone, Copy)]
enum Cleanup<'a> {
    Nothing,
    Finally(&'a Block),
    /// Of the monitor in this slot.
    Unlock(u32),
}

/// A statement with handlers.
pub(super) struct Protected<'a> {
    cleanup: Cleanup<'a>,
    /// The offsets at which its handlers start and stop covering code, by turns.
    bounds: Vec<u32>,
}

impl<'a> Emitter<'a> {
    pub(super) fn attempt(&mut self, attempt: &'a Try) {
        let cleanup = attempt.finally.as_ref().map_or(Cleanup::Nothing, Cleanup::Finally);
        self.protect(&attempt.body, &attempt.catches, cleanup, attempt.finally_catches, attempt.end());
    }

    pub(super) fn synchronized(&mut self, lock: &'a Expr, body: &'a Block) {
        let slot = self.asm.allocate(Holder::Temporary, Value::of(Ty::object()));
        self.value(lock);
        self.asm.duplicate(1, 0);
        self.asm.store(slot);
        self.asm.emit(&[MONITORENTER], 1, None);
        self.protect(body, &[], Cleanup::Unlock(slot), true, body.end);
        self.asm.release(slot);
    }

    pub(super) fn has_finally(&self) -> bool {
        self.enclosing
            .iter()
            .any(|it| matches!(it, Enclosing::Protected(it) if matches!(it.cleanup, Cleanup::Finally(_))))
    }

    /// Runs the cleanup of the enclosing statements from `depth` on, and then `leave`, all outside their handlers.
    pub(super) fn leaving(&mut self, depth: usize, leave: impl FnOnce(&mut Self)) {
        (depth..self.enclosing.len()).rev().for_each(|index| self.clean_up(index));
        leave(self);
        (depth..self.enclosing.len()).rev().for_each(|index| self.cover(index, true));
    }

    fn clean_up(&mut self, index: usize) {
        let Enclosing::Protected(Protected { cleanup, .. }) = self.enclosing[index] else { return };
        if !self.asm.is_reachable() {
            return;
        }
        if let Cleanup::Unlock(slot) = cleanup {
            self.asm.load(slot);
            self.asm.emit(&[MONITOREXIT], 1, None);
        }
        self.cover(index, false);
        if let Cleanup::Finally(block) = cleanup {
            let inner = self.enclosing.split_off(index);
            self.block(block);
            self.enclosing.extend(inner);
        }
    }

    /// Lets the handlers of an enclosing statement cover the code that follows, or not.
    fn cover(&mut self, index: usize, is_covered: bool) {
        if let Enclosing::Protected(protected) = &mut self.enclosing[index]
            && (protected.bounds.len() % 2 == 1) != is_covered
        {
            protected.bounds.push(self.asm.here());
        }
    }

    fn protected(&mut self, index: usize) -> &mut Protected<'a> {
        let Enclosing::Protected(protected) = &mut self.enclosing[index] else { unreachable!("statements nest") };
        protected
    }

    fn protect(&mut self, body: &'a Block, catches: &'a [Catch], cleanup: Cleanup<'a>, catches_all: bool, end: Line) {
        let (first, index, start) = (self.asm.slots.next, self.enclosing.len(), self.asm.here());
        let entry = self.asm.state.clone();
        self.enclosing.push(Enclosing::Protected(Protected { cleanup, bounds: vec![start] }));
        self.block(body);
        let body_end = self.asm.here();
        if start == body_end && !matches!(cleanup, Cleanup::Unlock(_)) {
            self.clean_up(index);
            self.enclosing.pop();
            return;
        }
        let covered: Vec<_> = self.protected(index).bounds.iter().copied().chain([body_end]).tuples().collect();
        let mut done = Vec::new();
        self.asm.at_line(body.end);
        self.leaving(index, |emitter| {
            emitter.asm.at_line(end);
            done = emitter.asm.jump(GOTO);
        });
        let cleanup = if catches_all { cleanup } else { Cleanup::Nothing };
        self.protected(index).cleanup = cleanup;
        let has_cleanup = !matches!(cleanup, Cleanup::Nothing);
        for (position, catch) in catches.iter().enumerate() {
            self.handler(catch, &entry, &covered);
            self.leaving(index, |emitter| {
                if has_cleanup || position + 1 < catches.len() {
                    emitter.asm.at_line(end);
                    done.extend(emitter.asm.jump(GOTO));
                }
            });
        }
        if has_cleanup {
            self.catch_all(index, &entry, end);
        }
        self.enclosing.pop();
        self.asm.land(done);
        self.asm.release(first);
    }

    fn handler(&mut self, catch: &'a Catch, entry: &State, covered: &[(u32, u32)]) {
        let target = self.asm.enter_with(entry, Some(Value::of(self.locals[catch.variable.0 as usize].ty)));
        for (&(start, end), (class, annotations)) in covered.iter().cartesian_product(&catch.types) {
            let handler = Handler { start, end, target, class: self.pool.class(*class) };
            self.handlers.push(handler);
            if !annotations.is_empty() {
                self.handler_annotations.retain(|known| !std::ptr::eq(known.1, &annotations[..]));
                self.handler_annotations.push((handler, annotations));
            }
        }
        self.asm.at_line(catch.line);
        self.asm.record_line();
        let slot = self.declare(catch.variable);
        self.asm.store(slot);
        self.block(&catch.body);
        self.asm.release(slot);
        self.asm.at_line(catch.body.end);
    }

    fn catch_all(&mut self, index: usize, entry: &State, end: Line) {
        // The exception takes a slot that nothing before it in the method has used.
        self.asm.slots.next = self.asm.slots.count();
        let thrown = Value::of(Ty::throwable());
        let target = self.asm.enter_with(entry, Some(thrown));
        let register = |emitter: &mut Self| {
            let bounds = &mut emitter.protected(index).bounds;
            let covered: Vec<_> = bounds.drain(..bounds.len() / 2 * 2).tuples().collect();
            emitter.handlers.extend(covered.into_iter().map(|(start, end)| Handler { start, end, target, class: 0 }));
        };
        register(self);
        let first_line =
            if let Cleanup::Finally(block) = self.protected(index).cleanup { block.first_line() } else { end };
        self.asm.at_line(first_line);
        self.asm.record_line();
        let slot = self.asm.allocate(Holder::Temporary, thrown);
        self.asm.store(slot);
        self.clean_up(index);
        self.asm.settle();
        self.asm.at_line(end);
        self.asm.record_line();
        self.asm.load(slot);
        register(self);
        self.asm.emit(&[ATHROW], 1, None);
        self.asm.cut();
    }

    /// Runs `emit` on the block, and adds the handler for the accessors that its record patterns call.
    pub(super) fn catching_failed_matches(&mut self, block: &'a Block, emit: impl FnOnce(&mut Self)) {
        let Some(handler) = &block.on_failed_match else { return emit(self) };
        self.asm.settle();
        let (outer, entry) = (std::mem::take(&mut self.pattern_calls), self.asm.state.clone());
        emit(self);
        let calls = std::mem::replace(&mut self.pattern_calls, outer);
        if !calls.is_empty() {
            let done = self.asm.jump(GOTO);
            self.handler(handler, &entry, &calls);
            self.asm.land(done);
        }
    }
}

/// Drops the entries that cover nothing that can throw, and joins neighbours that differ only in their ranges.
pub(super) fn simplified(mut handlers: Vec<Handler>) -> Vec<Handler> {
    let targets: Vec<u32> = handlers.iter().map(|it| it.target).collect();
    let is_idle = |it: &Handler| it.start == it.end || (it.start + 1 == it.end && targets.contains(&it.start));
    handlers.dedup_by(|next, last| {
        let continues = (last.end, last.target, last.class) == (next.start, next.target, next.class);
        let joins = continues && !is_idle(last) && !targets.contains(&last.end);
        if joins {
            last.end = next.end;
        }
        joins
    });
    handlers.retain(|it| !is_idle(it));
    handlers
}
