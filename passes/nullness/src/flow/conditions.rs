//! What a test shows.

use jvouch_core::FIRST_TEMPORARY;
use jvouch_semantics::model::{Constant, Type};
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId, UnaryOp};

use super::Checker;
use super::state::{State, join};
use crate::types::Nullness;

/// The states after a test has failed, and after it has passed.
pub(super) type Outcomes = [Option<State>; 2];

fn negated([if_false, if_true]: Outcomes) -> Outcomes {
    [if_true, if_false]
}

impl Checker<'_> {
    pub(super) fn learn_non_null(&mut self, operand: &Expr) {
        if let Some(path) = self.path_of(operand) {
            self.state.iter_mut().for_each(|it| it.learn_non_null(path));
        }
        if let ExprKind::Field { receiver, field } = &operand.kind {
            self.note_set(receiver.as_deref(), *field);
        }
    }

    /// The present state, and the one in which the operand is known not to be null.
    pub(super) fn showing_non_null(&mut self, operand: &Expr) -> Outcomes {
        let before = self.state.clone();
        self.learn_non_null(operand);
        [before.clone(), std::mem::replace(&mut self.state, before)]
    }

    fn split_in(&mut self, state: Option<State>, condition: &Expr) -> Outcomes {
        let before = std::mem::replace(&mut self.state, state);
        let outcomes = self.split(condition);
        self.state = before;
        outcomes
    }

    pub(super) fn split(&mut self, condition: &Expr) -> Outcomes {
        let Some(state) = &self.state else { return [None, None] };
        let truth =
            |it: &Expr| if let ExprKind::Constant(Constant::Boolean(value)) = it.kind { Some(value) } else { None };
        match &condition.kind {
            ExprKind::Constant(Constant::Boolean(value)) => {
                [false, true].map(|it| (it == *value).then(|| state.clone()))
            }
            ExprKind::Unary(UnaryOp::Not, operand) => negated(self.split(operand)),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::BitAnd | BinaryOp::BitOr), left, right)
                if left.ty == Type::BOOLEAN =>
            {
                let turn = |it: Outcomes| if matches!(op, BinaryOp::Or | BinaryOp::BitOr) { negated(it) } else { it };
                let [mut decided, goes_on] = turn(self.split(left));
                let [also_decided, undecided] = turn(self.split_in(goes_on, right));
                join(&mut decided, &also_decided);
                turn([decided, undecided])
            }
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) => {
                let equal = match [(left, right), (right, left)] {
                    [(tested, other), _] | [_, (tested, other)] if other.kind == ExprKind::Null => {
                        self.compared_with_null(tested)
                    }
                    [(tested, other), _] | [_, (tested, other)] if let Some(value) = truth(other) => {
                        if value {
                            self.split(tested)
                        } else {
                            negated(self.split(tested))
                        }
                    }
                    [(tested, other), _] | [_, (tested, other)]
                        if other.ty.is_reference() && self.is_object(other) && !self.is_object(tested) =>
                    {
                        self.showing_non_null(tested)
                    }
                    _ => [self.state.clone(), self.state.clone()],
                };
                if *op == BinaryOp::Equal { equal } else { negated(equal) }
            }
            ExprKind::InstanceOf { operand, .. } => self.showing_non_null(operand),
            ExprKind::Conditional { condition, then, otherwise } => {
                let [if_false, if_true] = self.split(condition);
                let (mut outcomes, others) = (self.split_in(if_true, then), self.split_in(if_false, otherwise));
                outcomes.iter_mut().zip(&others).for_each(|(own, other)| join(own, other));
                outcomes
            }
            ExprKind::Local(id) => {
                let (path, mut state) = (self.paths.local(*id), state.clone());
                let Some(at) = state.outcomes.iter().position(|it| it.0 == path) else {
                    return [Some(state.clone()), Some(state)];
                };
                let known =
                    if id.0 >= FIRST_TEMPORARY { state.outcomes.remove(at).1 } else { state.outcomes[at].1.clone() };
                known.map(|known| {
                    let mut state = state.clone();
                    state.known.add_all(&known?);
                    Some(state)
                })
            }
            _ => [Some(state.clone()), Some(state.clone())],
        }
    }

    /// The outcomes of a comparison with null. A variable that was only trusted to be non-null loses that trust on the
    /// branch where it is null.
    fn compared_with_null(&mut self, tested: &Expr) -> Outcomes {
        let [mut if_null, if_object] = self.showing_non_null(tested);
        if let (ExprKind::Local(id), Some(state), true) = (&tested.kind, &mut if_null, self.is_marked) {
            state.known.withdraw_trust(self.paths.local(*id));
        }
        [if_object, if_null]
    }

    fn is_object(&mut self, operand: &Expr) -> bool {
        let given = self.value(operand);
        self.types.nullness_of(&given.ty) == Nullness::NON_NULL
    }

    /// Records that a boolean variable holds the outcome of a test.
    pub(super) fn set_outcomes(&mut self, id: LocalId, outcomes: Outcomes) {
        /// Keeps a long method from costing quadratic time.
        const MOST_TESTS: usize = 12;
        let path = self.forget_local(id);
        if let Some(state) = &mut self.state {
            state.outcomes.drain(..state.outcomes.len().saturating_sub(MOST_TESTS));
            state.outcomes.push((path, outcomes.map(|it| it.map(|it| it.known))));
        }
    }
}
