//! The laws of sums, products, maxima and minima.

use jvouch_ir::Fold;
use jvouch_wp::{Id, Meaning, Sort};

use super::{Breadth, Origin, Round};
use crate::Obstacle;

#[derive(Clone, Copy)]
struct Folded {
    term: Id,
    fold: Fold,
    /// In terms of the variable at level 0.
    body: Id,
    from: Id,
    to: Id,
}

impl Round<'_> {
    fn folded(&self, term: Id) -> Folded {
        let meaning = self.terms.head(term).map(|it| self.terms.meaning(it));
        let (Some(&Meaning::Fold(fold, body)), &[from, to]) = (meaning, self.terms.operands(term)) else {
            unreachable!("only folds are noted as such")
        };
        Folded { term, fold, body, from, to }
    }

    pub(super) fn unfold_folds(&mut self) {
        for at in std::mem::replace(&mut self.folds_done, self.folds.len())..self.folds_done {
            let (folded, origin) = (self.folded(self.folds[at].0), self.folds[at].1);
            let length = self.terms.minus(folded.to, folded.from);
            self.findings.lengths.push(length);
            let is_short = self.terms.as_int(length).is_some_and(|it| it <= 12);
            let mut laws = self.base_laws(folded, length);
            if is_short || self.has_fuel(folded.body, origin, self.reach.fuel) {
                laws.extend(self.step_laws(folded, origin == Origin(0)));
            } else if self.model.integer(self.terms, length).is_none_or(|it| it > 0) {
                self.doubt(Obstacle::Recursion);
            }
            for earlier in 0..at {
                let earlier = self.folded(self.folds[earlier].0);
                laws.extend(self.pair_law(earlier, folded));
            }
            self.findings.laws.extend(&laws);
            let origin = self.step(folded.body, origin);
            laws.into_iter().for_each(|law| self.conclude(Id::TRUE, law, origin, Obstacle::Recursion));
        }
    }

    /// That `formula`, over the variable at level 0, holds throughout the range.
    fn throughout(&mut self, folded: Folded, formula: Id) -> Id {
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

    fn over(&mut self, folded: Folded, from: Id, to: Id) -> Id {
        let index = self.terms.bound(0, Sort::INT);
        self.terms.fold(folded.fold, from, to, index, folded.body)
    }

    /// That the fold is the combination of two values, if `condition` holds.
    fn splits(&mut self, folded: Folded, condition: Id, one: Id, other: Id) -> Id {
        let combined =
            if folded.fold == Fold::Sum { self.terms.plus(one, other) } else { self.terms.times(one, other) };
        let equation = self.terms.equal(folded.term, combined);
        self.terms.implies(condition, equation)
    }

    fn step_laws(&mut self, folded: Folded, is_original: bool) -> Vec<Id> {
        let Folded { from, to, body, .. } = folded;
        if matches!(folded.fold, Fold::Max | Fold::Min) {
            return Vec::new();
        }
        let (index, has_element) = (self.terms.bound(0, Sort::INT), self.terms.less(from, to));
        let (last, second) = (self.terms.offset(to, -1), self.terms.offset(from, 1));
        let (rest, element) = (self.over(folded, from, last), self.terms.substitute(body, &[index], &[last]));
        let mut laws = vec![self.splits(folded, has_element, rest, element)];
        let is_wide = self.reach.breadth >= Breadth::Edges;
        if is_original && (is_wide || self.terms.as_int(from).is_none()) {
            let (rest, element) = (self.over(folded, second, to), self.terms.substitute(body, &[index], &[from]));
            laws.push(self.splits(folded, has_element, rest, element));
        }
        if is_original && is_wide {
            let [each, whole] = [body, folded.term].map(|it| self.terms.at_most(Id::ZERO, it));
            let all = self.throughout(folded, each);
            laws.push(self.terms.implies(all, whole));
        }
        laws
    }

    /// Folds that agree on a range are equal, and a range may be split where a shorter one ends.
    fn pair_law(&mut self, one: Folded, other: Folded) -> Option<Id> {
        if one.fold != other.fold || !self.same(one.from, other.from) {
            return None;
        }
        let same_start = self.terms.equal(one.from, other.from);
        if one.body != other.body && self.same(one.to, other.to) {
            return Some(self.agreement(one, other));
        }
        let is_original = |it: Folded| self.folds.contains(&(it.term, Origin(0)));
        if one.fold != Fold::Sum || self.reach.breadth < Breadth::Edges || !is_original(one) || !is_original(other) {
            return None;
        }
        let is_shorter = self.model.integer(self.terms, one.to)? < self.model.integer(self.terms, other.to)?;
        let (short, long) = if is_shorter { (one, other) } else { (other, one) };
        let order = [same_start, self.terms.at_most(short.from, short.to), self.terms.at_most(short.to, long.to)];
        let (ordered, rest) = (self.terms.and(&order), self.over(long, short.to, long.to));
        let rest = Folded { term: rest, from: short.to, ..long };
        let start = Folded { term: self.over(long, long.from, short.to), to: short.to, ..long };
        let mut laws = self.sign_laws(rest).to_vec();
        laws.push(self.splits(long, ordered, start.term, rest.term));
        laws.extend((start.body != short.body).then(|| self.agreement(short, start)));
        Some(self.terms.and(&laws))
    }

    /// A sum of terms that all have one sign has it too.
    fn sign_laws(&mut self, sum: Folded) -> [Id; 2] {
        [1, -1].map(|sign| {
            let [each, whole] = [sum.body, sum.term].map(|it| {
                let signed = self.terms.scaled(sign, it);
                self.terms.at_most(Id::ZERO, signed)
            });
            let all = self.throughout(sum, each);
            self.terms.implies(all, whole)
        })
    }

    fn agreement(&mut self, one: Folded, other: Folded) -> Id {
        let alike = self.terms.equal(one.body, other.body);
        let mut premises = vec![
            self.terms.equal(one.from, other.from),
            self.terms.equal(one.to, other.to),
            self.throughout(one, alike),
        ];
        // What an empty range gives may differ between two maxima.
        premises.push(self.terms.less(one.from, one.to));
        let (premise, equation) = (self.terms.and(&premises), self.terms.equal(one.term, other.term));
        self.terms.implies(premise, equation)
    }
}
