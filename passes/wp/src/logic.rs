//! The connectives. They look at no path's facts, so their results hold everywhere.

use smallvec::SmallVec;

use crate::{Id, Op, Sort, Terms};

/// Larger conjunctions stay shared rather than being copied into others.
const FLATTEN_LIMIT: usize = 12;

impl Terms {
    pub fn bool(&self, value: bool) -> Id {
        if value { Id::TRUE } else { Id::FALSE }
    }

    /// The formula without its negation, and whether it had none.
    pub fn literal(&self, id: Id) -> (Id, bool) {
        if matches!(self.op(id), Op::Not) { (self.operands(id)[0], false) } else { (id, true) }
    }

    pub fn not(&mut self, id: Id) -> Id {
        match self.op(id) {
            Op::Bool(value) => self.bool(!value),
            Op::Not => self.operands(id)[0],
            _ => self.intern(Op::Not, &[id], Sort::BOOL),
        }
    }

    /// The formula if `positive`, else its negation.
    pub fn signed(&mut self, id: Id, positive: bool) -> Id {
        if positive { id } else { self.not(id) }
    }

    pub fn conjuncts(&self, id: Id) -> SmallVec<[Id; 4]> {
        if matches!(self.op(id), Op::And) { self.children(id) } else { smallvec::smallvec![id] }
    }

    pub fn and(&mut self, formulas: &[Id]) -> Id {
        let mut operands = SmallVec::<[Id; 8]>::new();
        for &formula in formulas {
            match self.op(formula) {
                Op::Bool(true) => {}
                Op::Bool(false) => return Id::FALSE,
                Op::And if self.operands(formula).len() <= FLATTEN_LIMIT => {
                    operands.extend_from_slice(self.operands(formula));
                }
                _ => operands.push(formula),
            }
        }
        operands.sort_unstable();
        operands.dedup();
        let has = |id: &Id| operands.binary_search(id).is_ok();
        let is_denied = |id: &Id| match self.literal(*id) {
            (atom, false) => has(&atom) || (matches!(self.op(atom), Op::And) && self.operands(atom).iter().all(has)),
            _ => false,
        };
        match operands[..] {
            [] => Id::TRUE,
            [only] => only,
            _ if operands.iter().any(is_denied) => Id::FALSE,
            _ => self.intern(Op::And, &operands, Sort::BOOL),
        }
    }

    /// A conjunction that does not flatten its two sides, so that a chain of them has linear size.
    pub fn link(&mut self, earlier: Id, later: Id) -> Id {
        match (earlier, later) {
            (Id::FALSE, _) | (_, Id::FALSE) => Id::FALSE,
            (Id::TRUE, only) | (only, Id::TRUE) => only,
            _ => self.intern(Op::And, &[earlier, later], Sort::BOOL),
        }
    }

    pub fn or(&mut self, formulas: &[Id]) -> Id {
        let negations: SmallVec<[Id; 8]> = formulas.iter().map(|it| self.not(*it)).collect();
        let none = self.and(&negations);
        self.not(none)
    }

    pub fn implies(&mut self, premise: Id, conclusion: Id) -> Id {
        let denied = self.not(conclusion);
        let broken = self.and(&[premise, denied]);
        self.not(broken)
    }

    pub fn choose(&mut self, condition: Id, mut then: Id, mut otherwise: Id) -> Id {
        match self.literal(condition) {
            (Id::TRUE, _) => return then,
            (Id::FALSE, _) => return otherwise,
            (atom, false) => return self.choose(atom, otherwise, then),
            _ => {}
        }
        for (branch, side) in [(&mut then, 1), (&mut otherwise, 2)] {
            if matches!(self.op(*branch), Op::IfThenElse) && self.operands(*branch)[0] == condition {
                *branch = self.operands(*branch)[side];
            }
        }
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Id::TRUE, _) => self.or(&[condition, otherwise]),
            (_, Id::TRUE) => self.implies(condition, then),
            (_, Id::FALSE) => self.and(&[condition, then]),
            (Id::FALSE, _) => {
                let negation = self.not(condition);
                self.and(&[negation, otherwise])
            }
            _ => self.intern(Op::IfThenElse, &[condition, then, otherwise], self.sort(then)),
        }
    }

    /// Equality on any sort. For maps it compares only their identities and not their entries: see
    /// [`Terms::equal_maps`].
    pub fn equal(&mut self, one: Id, other: Id) -> Id {
        let (one, other) = (one.min(other), one.max(other));
        match (self.op(one), self.op(other)) {
            _ if one == other => Id::TRUE,
            _ if self.sort(one) == Sort::INT => self.equal_integers(one, other),
            (&Op::Bool(value), _) => self.signed(other, value),
            (Op::Float(_), Op::Float(_)) => Id::FALSE,
            (Op::Not, _) | (_, Op::Not) => {
                let ((one, one_sign), (other, other_sign)) = (self.literal(one), self.literal(other));
                let same = self.equal(one, other);
                self.signed(same, one_sign == other_sign)
            }
            _ => {
                let atom = self.intern(Op::Equal, &[one, other], Sort::BOOL);
                self.settle(atom)
            }
        }
    }

    pub fn either(&mut self, for_assuming: Id, for_proving: Id) -> Id {
        match [for_assuming, for_proving].into_iter().find(|it| matches!(self.op(*it), Op::Bool(_))) {
            Some(constant) => constant,
            None if for_assuming == for_proving => for_assuming,
            None => {
                let both = self.intern(Op::Either, &[for_assuming, for_proving], Sort::BOOL);
                self.settle(both)
            }
        }
    }
}
