//! The laws of a single sum, product, maximum or minimum.

use jvouch_ir::Fold;
use jvouch_wp::{Id, Linear, Meaning, Op, Sort};
use rustc_hash::FxHashMap;

use super::shape::{open_subterms, root_of};
use super::{Breadth, Origin, Round};
use crate::Obstacle;

/// Markers that stand for two laws in an [`Origin`]: taking an element off a range, and splitting a range.
pub(super) const STEP: Id = Id::FALSE;
pub(super) const CUT: Id = Id::ZERO;
/// A range that is known to be no longer than this is unfolded to its end.
const SHORT: i128 = 12;
pub(super) const FEW_FOLDS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Folded {
    pub term: Id,
    pub fold: Fold,
    /// The body, with the bound variable at level 0 as its index.
    pub body: Id,
    pub from: Id,
    pub to: Id,
}

impl Round<'_> {
    pub(super) fn folded(&self, term: Id) -> Folded {
        let meaning = self.terms.head(term).map(|it| self.terms.meaning(it));
        let (Some(&Meaning::Fold(fold, body)), &[from, to]) = (meaning, self.terms.operands(term)) else {
            unreachable!("only folds are noted as such")
        };
        Folded { term, fold, body, from, to }
    }

    pub(super) fn unfold_folds(&mut self) {
        let new = std::mem::replace(&mut self.folds_done, self.folds.len())..self.folds_done;
        for at in new.clone() {
            let (folded, origin) = (self.folded(self.folds[at].0), self.folds[at].1);
            let (length, is_given) = (self.terms.minus(folded.to, folded.from), self.has_fuel(STEP, origin, 1));
            self.findings.lengths.extend(is_given.then_some(length));
            let is_checking = self.reach.breadth == Breadth::Values;
            let mut laws = self.base_laws(folded, length);
            // Laws with quantifiers wait until the fold has a value that they can contradict.
            let has_value = self.model.integer(self.terms, folded.term).is_some();
            if is_given && has_value && self.reach.breadth == Breadth::Edges {
                laws.extend(self.bound_laws(folded, length));
            }
            let simpler = if is_checking { None } else { self.specialised(folded).or_else(|| self.unstored(folded)) };
            laws.extend(simpler);
            if !is_checking {
                laws.extend(self.pair_laws(at));
            }
            self.apply_laws(laws, Id::TRUE, origin);
            let known = if is_checking { self.model.integer(self.terms, length) } else { self.terms.as_int(length) };
            if is_checking && known.is_some_and(|it| it <= 0) || simpler.is_some() {
                continue;
            }
            let fuel = match self.has_fuel(CUT, origin, 1) {
                false => u32::from(self.is_thorough()),
                true if is_checking || self.folds.len() > FEW_FOLDS => 1,
                true => self.reach.fuel,
            };
            if known.is_some_and(|it| it <= SHORT) || self.has_fuel(folded.body, origin, fuel) {
                let (laws, origin) = (self.step_laws(folded, is_given), self.step(STEP, origin));
                self.apply_laws(laws, folded.body, origin);
            } else if self.model.integer(self.terms, length).is_none_or(|it| it > 0) {
                self.doubt(Obstacle::Recursion);
            }
        }
        if !new.is_empty() && self.reach.breadth == Breadth::Edges {
            self.cut_ranges();
        }
    }

    /// Whether to try the laws that seldom help, and that would swamp a goal with many folds.
    pub(super) fn is_thorough(&self) -> bool {
        self.reach.fuel > 2 || self.folds.len() <= FEW_FOLDS
    }

    fn apply_laws(&mut self, laws: Vec<Id>, cause: Id, origin: Origin) {
        self.findings.laws.extend(&laws);
        let origin = self.step(cause, origin);
        laws.into_iter().for_each(|law| self.conclude(Id::TRUE, law, origin, Obstacle::Recursion));
    }

    /// The claim that `formula`, over the variable at level 0, holds throughout the range.
    pub(super) fn throughout(&mut self, folded: Folded, formula: Id) -> Id {
        let index = self.terms.bound(0, Sort::INT);
        let inside = [self.terms.at_most(folded.from, index), self.terms.less(index, folded.to)];
        let inside = self.terms.and(&inside);
        let body = self.terms.implies(inside, formula);
        self.terms.for_all(&[index], &[], body)
    }

    fn base_laws(&mut self, folded: Folded, length: Id) -> Vec<Id> {
        let Folded { term, fold, body, .. } = folded;
        let is_empty = self.terms.at_most(length, Id::ZERO);
        if matches!(fold, Fold::Max | Fold::Min) {
            let bounded =
                if fold == Fold::Max { self.terms.at_most(body, term) } else { self.terms.at_most(term, body) };
            let (is_bound, is_equal) = (self.throughout(folded, bounded), self.terms.equal(body, term));
            let differs = self.terms.not(is_equal);
            let is_missed = self.throughout(folded, differs);
            return vec![is_bound, self.terms.implies(is_missed, is_empty)];
        }
        let unit = self.terms.int((fold == Fold::Product).into());
        let is_unit = self.terms.equal(term, unit);
        let mut laws = vec![self.terms.implies(is_empty, is_unit)];
        if fold == Fold::Sum && self.terms.is_closed(body) {
            let multiple = self.terms.times(body, length);
            let is_multiple = self.terms.equal(term, multiple);
            laws.push(self.terms.or(&[is_empty, is_multiple]));
        }
        let range = self.terms.own_range(body);
        for (bound, sign) in [(range.lower(), 1), (range.upper(), -1)].into_iter().filter(|_| fold == Fold::Sum) {
            let Some(bound) = bound else { continue };
            let excess = self.terms.plus_scaled(term, -bound, length);
            let excess = self.terms.scaled(sign, excess);
            let is_within = self.terms.at_most(Id::ZERO, excess);
            laws.push(self.terms.or(&[is_empty, is_within]));
        }
        laws
    }

    /// Laws that bound a fold by its elements. If all elements respect a bound, the sum exceeds its least possible
    /// value by at least as much as any one element exceeds the bound, and equals that value if none does. So a count
    /// is positive if and only if something is counted.
    fn bound_laws(&mut self, folded: Folded, length: Id) -> Vec<Id> {
        if folded.fold == Fold::Product {
            let [each, whole] = [folded.body, folded.term].map(|it| self.terms.at_most(Id::ZERO, it));
            let all = self.throughout(folded, each);
            return vec![self.terms.implies(all, whole)];
        }
        let (range, mut laws) = (self.terms.own_range(folded.body), Vec::new());
        let has_element = self.terms.less(Id::ZERO, length);
        let sides = if folded.fold != Fold::Sum { 0 } else { 1 + usize::from(self.is_thorough()) };
        for (bound, sign) in [(range.lower(), 1), (range.upper(), -1)].into_iter().take(sides) {
            let least = bound.filter(|it| it.abs() < 1 << 30).unwrap_or(0);
            let excesses =
                [self.terms.offset(folded.body, -least), self.terms.plus_scaled(folded.term, -least, length)];
            let [each, whole] = excesses.map(|it| self.terms.scaled(sign, it));
            let claims = [(Id::ZERO, each), (each, whole), (each, Id::ZERO)].map(|it| self.terms.at_most(it.0, it.1));
            let [is_bound, are_within, is_flat] = claims.map(|it| self.throughout(folded, it));
            let (is_above, is_least) = (self.terms.at_most(Id::ZERO, whole), self.terms.at_most(whole, Id::ZERO));
            for (premise, conclusion) in [(is_bound, self.terms.and(&[is_above, are_within])), (is_flat, is_least)] {
                let premise = self.terms.and(&[has_element, premise]);
                laws.push(self.terms.implies(premise, conclusion));
            }
        }
        laws
    }

    pub(super) fn over(&mut self, folded: Folded, from: Id, to: Id) -> Id {
        let index = self.terms.bound(0, Sort::INT);
        self.terms.fold(folded.fold, from, to, index, folded.body)
    }

    /// The law that the fold is the sum or product of `parts`, if `condition` holds.
    pub(super) fn splits(&mut self, folded: Folded, condition: Id, parts: &[Id]) -> Id {
        let combine = |all, it: &Id| {
            if folded.fold == Fold::Sum { self.terms.plus(all, *it) } else { self.terms.times(all, *it) }
        };
        let combined = parts[1..].iter().fold(parts[0], combine);
        let equation = self.terms.equal(folded.term, combined);
        self.terms.implies(condition, equation)
    }

    fn step_laws(&mut self, folded: Folded, is_given: bool) -> Vec<Id> {
        let Folded { from, to, body, .. } = folded;
        if matches!(folded.fold, Fold::Max | Fold::Min) {
            return Vec::new();
        }
        let (index, has_element) = (self.terms.bound(0, Sort::INT), self.terms.less(from, to));
        let (last, second) = (self.terms.offset(to, -1), self.terms.offset(from, 1));
        let parts = [self.over(folded, from, last), self.terms.substitute(body, &[index], &[last])];
        let mut laws = vec![self.splits(folded, has_element, &parts)];
        let may_start_move = self.reach.breadth == Breadth::Matches && self.terms.as_int(from).is_none();
        if is_given && (self.reach.breadth == Breadth::Edges || may_start_move) {
            let parts = [self.over(folded, second, to), self.terms.substitute(body, &[index], &[from])];
            laws.push(self.splits(folded, has_element, &parts));
        }
        laws
    }

    /// The body with some subformulas replaced by truth values. Closed terms are left alone, since folds inside them
    /// have their own index.
    fn assuming(&mut self, body: Id, truths: &[(Id, bool)]) -> Id {
        let mut done: FxHashMap<Id, Id> = truths.iter().map(|it| (it.0, self.terms.bool(it.1))).collect();
        for term in open_subterms(self.terms, body) {
            let operands: Vec<Id> = self.terms.operands(term).iter().map(|it| *done.get(it).unwrap_or(it)).collect();
            if !done.contains_key(&term) && operands != self.terms.operands(term) {
                done.insert(term, self.terms.rebuild(term, &operands));
            }
        }
        *done.get(&body).unwrap_or(&body)
    }

    /// The law that simplifies the fold, given the model's values for those conditions in its body that do not depend
    /// on the index.
    fn specialised(&mut self, folded: Folded) -> Option<Id> {
        let choices =
            open_subterms(self.terms, folded.body).into_iter().filter(|it| *self.terms.op(*it) == Op::IfThenElse);
        let conditions: Vec<Id> =
            choices.map(|it| self.terms.operands(it)[0]).filter(|it| self.terms.is_closed(*it)).collect();
        conditions.iter().for_each(|it| self.visit(*it, Origin(0)));
        let truths: Vec<(Id, bool)> = conditions.into_iter().filter_map(|it| Some((it, self.truth(it)?))).collect();
        if truths.is_empty() || matches!(folded.fold, Fold::Max | Fold::Min) {
            return None;
        }
        let body = self.assuming(folded.body, &truths);
        let case: Vec<Id> = truths.into_iter().map(|it| self.terms.signed(it.0, it.1)).collect();
        let (case, simpler) = (self.terms.and(&case), self.over(Folded { body, ..folded }, folded.from, folded.to));
        Some(self.splits(folded, case, &[simpler]))
    }

    /// The law that a sum over an updated map equals the sum over the old map, corrected at the updated entry.
    fn unstored(&mut self, folded: Folded) -> Option<Id> {
        let index = self.terms.bound(0, Sort::INT);
        let atoms = open_subterms(self.terms, folded.body).into_iter().filter(|_| folded.fold == Fold::Sum);
        let (atom, key) = atoms.into_iter().find_map(|atom| {
            let Op::Is(constant) = *self.terms.op(atom) else { return None };
            let sum = Linear { constant: -constant, ..self.terms.linear(self.terms.operands(atom)[0]) };
            Some((atom, root_of(self.terms, &sum, index)?))
        })?;
        let body = self.assuming(folded.body, &[(atom, false)]);
        let excess = self.terms.minus(folded.body, body);
        let parts = [self.over(Folded { body, ..folded }, folded.from, folded.to), self.share(folded, excess, key)];
        Some(self.splits(folded, Id::TRUE, &parts))
    }

    /// The value of `body` at a key, or zero if the key lies outside the range.
    pub(super) fn share(&mut self, folded: Folded, body: Id, key: Id) -> Id {
        let index = self.terms.bound(0, Sort::INT);
        let inside = [self.terms.at_most(folded.from, key), self.terms.less(key, folded.to)];
        let (inside, value) = (self.terms.and(&inside), self.terms.substitute(body, &[index], &[key]));
        self.terms.choose(inside, value, Id::ZERO)
    }
}
