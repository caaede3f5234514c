//! Computes the locks that are certainly held at each statement of a body.

use jvouch_contracts::{Operation, operation};
use jvouch_core::{Block, Body, Call, Label, Stmt, StmtKind};
use jvouch_effects::{CallSite, Traits, summary};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId, UnaryOp};
use jvouch_semantics::{Db, method};
use rustc_hash::FxHashMap;

use crate::helpers::{lock_at_call, service};
use crate::locks::{Lock, LockKind, lock_of_call};
use crate::paths::{Locals, Root};

/// A held lock. One from `tryLock` counts only once `condition`, the variable with the result, is known to be true.
#[derive(Clone, PartialEq, Eq)]
struct Hold {
    lock: Lock,
    condition: Option<LocalId>,
    is_tested: bool,
}

impl Hold {
    fn is_sure(&self) -> bool {
        self.condition.is_none() || self.is_tested
    }
}

/// The locks held at a point, or `None` if the point is unreachable.
type State = Option<Vec<Hold>>;

fn meet(first: State, second: State) -> State {
    let (Some(mut first), Some(mut second)) = (first.clone(), second.clone()) else { return first.or(second) };
    first.retain_mut(|hold| {
        let twin = second.iter().position(|it| (&it.lock, it.condition) == (&hold.lock, hold.condition));
        if let Some(at) = twin {
            hold.is_tested &= second.remove(at).is_tested;
            return true;
        }
        let other = second.iter().position(|it| it.lock == hold.lock && it.is_sure() && hold.is_sure());
        hold.condition = None;
        other.map(|at| second.remove(at)).is_some()
    });
    Some(first)
}

fn sure(state: &State) -> Vec<Lock> {
    state.iter().flatten().filter(|it| it.is_sure()).map(|it| it.lock.clone()).collect()
}

#[derive(Clone, Copy)]
enum Enclosing<'db> {
    Block(Label),
    /// A `finally` block, and the number of `try` statements that enclose its own `try`.
    Cleanup(&'db Block, usize),
    Monitor,
}

pub struct HeldLocks<'db> {
    db: &'db dyn Db,
    class: ClassId,
    pub locals: Locals<'db>,
    /// The states before and after each statement.
    states: FxHashMap<*const Stmt, [State; 2]>,
    enclosing: Vec<Enclosing<'db>>,
    exits: FxHashMap<Label, State>,
    /// For each enclosing `try`, the locks that are held at every point where it may throw.
    on_throw: Vec<State>,
    /// The locks that are held at every return from the body.
    on_return: State,
}

impl<'db> HeldLocks<'db> {
    /// Analyses a body of the class, without entering its lambdas.
    pub fn of(db: &'db dyn Db, class: ClassId, body: &'db Body, on_entry: &[Lock]) -> HeldLocks<'db> {
        let (states, enclosing, exits, on_throw) = Default::default();
        let mut held =
            HeldLocks { db, class, locals: Locals::of(body), states, enclosing, exits, on_throw, on_return: None };
        held.enter(body, on_entry);
        held
    }

    /// Adds the statements of a lambda.
    pub(crate) fn enter(&mut self, body: &'db Body, on_entry: &[Lock]) {
        let holds = on_entry.iter().map(|it| Hold { lock: it.clone(), condition: None, is_tested: false });
        let end = self.block(&body.block, Some(holds.collect()));
        self.on_return = meet(self.on_return.take(), end);
    }

    pub(crate) fn at_exit(&self) -> Vec<Lock> {
        sure(&self.on_return)
    }

    pub fn before(&self, stmt: &Stmt) -> Vec<Lock> {
        self.states.get(&std::ptr::from_ref(stmt)).map(|it| sure(&it[0])).unwrap_or_default()
    }

    pub fn after(&self, stmt: &Stmt) -> Vec<Lock> {
        self.states.get(&std::ptr::from_ref(stmt)).map(|it| sure(&it[1])).unwrap_or_default()
    }

    fn block(&mut self, block: &'db [Stmt], start: State) -> State {
        block.iter().fold(start, |before, stmt| {
            let after = self.statement(stmt, before.clone());
            // A call that takes a lock has not done so if it throws.
            let lowest = meet(before.clone(), after.clone());
            self.on_throw.iter_mut().for_each(|it| *it = meet(it.take(), lowest.clone()));
            let [first, last] = self.states.entry(stmt).or_default();
            (*first, *last) = (meet(first.take(), before), meet(last.take(), after.clone()));
            after
        })
    }

    fn inside(&mut self, around: Enclosing<'db>, block: &'db [Stmt], start: State) -> State {
        self.enclosing.push(around);
        let end = self.block(block, start);
        self.enclosing.pop();
        end
    }

    fn statement(&mut self, stmt: &'db Stmt, mut state: State) -> State {
        match &stmt.kind {
            StmtKind::If { condition, then, otherwise, .. } => {
                let [yes, no] = [true, false].map(|outcome| self.given(condition, outcome, state.clone()));
                meet(self.block(then, yes), self.block(otherwise, no))
            }
            StmtKind::Block(label, block) => {
                let end = self.inside(Enclosing::Block(*label), block, state);
                meet(end, self.exits.remove(label).flatten())
            }
            StmtKind::Switch { arms, .. } => {
                arms.iter().for_each(|it| self.jump(Some(it.1), state.clone()));
                state
            }
            StmtKind::Exit(label) => {
                self.jump(Some(*label), state);
                None
            }
            StmtKind::Return(_) => {
                self.jump(None, state);
                None
            }
            StmtKind::Throw(_) | StmtKind::Raise(_) => None,
            StmtKind::Loop(it) => loop {
                let next = meet(state.clone(), self.block(&it.body, state.clone()));
                if std::mem::replace(&mut state, next.clone()) == next {
                    return None;
                }
            },
            StmtKind::Monitor { lock, body } => {
                let path = self.locals.path(self.db, lock);
                let lock =
                    path.map_or(Lock::nameless(LockKind::Monitor), |path| Lock { path, kind: LockKind::Monitor });
                state.iter_mut().for_each(|it| it.push(Hold { lock: lock.clone(), condition: None, is_tested: false }));
                let end = self.inside(Enclosing::Monitor, body, state);
                self.leave(Enclosing::Monitor, end)
            }
            StmtKind::Catch { body, handlers } => {
                self.on_throw.push(state.clone());
                let (end, thrown) = (self.block(body, state), self.on_throw.pop().flatten());
                handlers.iter().fold(end, |end, it| meet(end, self.block(&it.body, thrown.clone())))
            }
            StmtKind::Finally(it) => {
                let around = Enclosing::Cleanup(&it.cleanup, self.on_throw.len());
                self.on_throw.push(state.clone());
                let (end, thrown) = (self.inside(around, &it.body, state), self.on_throw.pop());
                self.block(it.on_throw.as_ref().map_or(&it.cleanup, |it| &it.1), thrown.flatten());
                self.block(&it.cleanup, end)
            }
            StmtKind::Assert(it) => {
                let evaluated = self.block(&it.evaluation, state.clone());
                self.block(&it.failure, evaluated.clone());
                meet(state, evaluated)
            }
            StmtKind::Assign(id, _) => {
                // The path may no longer name the same object. The lock stays on the list without a name, so that the
                // end of its `synchronized` block still finds it.
                let renamed = state.iter_mut().flatten().filter(|it| it.lock.path.root == Root::Local(*id));
                renamed.for_each(|it| it.lock = Lock::nameless(it.lock.kind));
                state
            }
            _ => match stmt.call() {
                Some(call) => state.map(|it| self.call(stmt, call, it)),
                None => state,
            },
        }
    }

    fn call(&self, stmt: &Stmt, call: &Call, mut holds: Vec<Hold>) -> Vec<Hold> {
        let (db, is_monitor) = (self.db, |it: &Hold| it.lock.kind == LockKind::Monitor);
        let lock = || lock_of_call(db, &self.locals, call).or(Some(Lock::nameless(LockKind::Exclusive)));
        let releases = |it: &jvouch_effects::Step| summary(db, it.node).traits.contains(Traits::RELEASES);
        match (operation(db, call.method), &stmt.kind) {
            (Some(Operation::Acquire), StmtKind::Let(result, _)) => {
                holds.extend(lock().map(|lock| Hold { lock, condition: Some(result.id), is_tested: false }))
            }
            (Some(Operation::Test), StmtKind::Let(result, _)) => {
                let lock = lock().filter(|lock| !holds.iter().any(|it| it.lock == *lock));
                // The end of a `synchronized` block pops the last monitor, so a monitor that is only tested must not be
                // pushed.
                let lock = lock.filter(|it| it.kind != LockKind::Monitor);
                holds.extend(lock.map(|lock| Hold { lock, condition: Some(result.id), is_tested: false }))
            }
            (Some(Operation::Acquire), _) if method(db, call.method).result.is_void() => {
                holds.extend(lock().map(|lock| Hold { lock, condition: None, is_tested: false }))
            }
            (Some(Operation::Release), _) => match holds.iter().rposition(|it| Some(&it.lock) == lock().as_ref()) {
                Some(at) => _ = holds.remove(at),
                // The released lock may be an alias of any held lock, so only the monitors are kept.
                None => holds.retain(is_monitor),
            },
            (None, _)
                if !holds.iter().all(is_monitor) && CallSite::of(call).steps(db, self.class).iter().any(releases) =>
            {
                holds.retain(is_monitor)
            }
            _ => {}
        }
        let taken = service(db, call.method).into_iter().flat_map(|it| &it.taken);
        let taken = taken.map(|it| lock_at_call(db, &self.locals, call, it));
        holds.extend(taken.map(|lock| Hold { lock, condition: None, is_tested: false }));
        holds
    }

    /// The state in which the condition has this outcome.
    fn given(&self, condition: &Expr, outcome: bool, mut state: State) -> State {
        match (&condition.kind, outcome) {
            (ExprKind::Unary(UnaryOp::Not, operand), _) => return self.given(operand, !outcome, state),
            (ExprKind::Binary(BinaryOp::And, left, right), true)
            | (ExprKind::Binary(BinaryOp::Or, left, right), false) => {
                return self.given(right, outcome, self.given(left, outcome, state));
            }
            (_, true) => {
                let tested = self.locals.value(condition).map(|it| it.0);
                state.iter_mut().flatten().for_each(|it| it.is_tested |= tested.is_some() && it.condition == tested);
            }
            _ => {}
        }
        state
    }

    /// Jumps out of the block with the label, or out of the body if there is no label.
    fn jump(&mut self, target: Option<Label>, mut state: State) {
        let all = self.enclosing.clone();
        while let Some(around) = self.enclosing.pop() {
            if matches!(around, Enclosing::Block(label) if Some(label) == target) {
                break;
            }
            state = self.leave(around, state);
        }
        self.enclosing = all;
        if let Some(label) = target {
            let earlier = self.exits.remove(&label).flatten();
            self.exits.insert(label, meet(earlier, state));
        } else {
            self.on_return = meet(self.on_return.take(), state);
        }
    }

    fn leave(&mut self, around: Enclosing<'db>, mut state: State) -> State {
        match around {
            Enclosing::Cleanup(cleanup, depth) => {
                let inner = self.on_throw.split_off(depth);
                state = self.block(cleanup, state);
                self.on_throw.extend(inner);
            }
            Enclosing::Monitor => state.iter_mut().for_each(|holds| {
                let last = holds.iter().rposition(|it| it.lock.kind == LockKind::Monitor);
                last.into_iter().for_each(|at| _ = holds.remove(at));
            }),
            _ => {}
        }
        state
    }
}
