//! The laws that relate folds (sums, products, maxima and minima over a range): a range may be split, and folds whose
//! elements agree are equal.

use jvouch_ir::Fold;
use jvouch_wp::{Id, Meaning, Sort};

use super::folds::{CUT, FEW_FOLDS, Folded, STEP};
use super::{Breadth, Origin, Round};
use crate::Obstacle;

const MOST_EXCEPTIONS: usize = 4;
const MOST_SINGLE_CUTS: usize = 3;

impl Round<'_> {
    /// Whether the two count the same values in the model.
    fn are_kin(&mut self, one: Folded, other: Folded) -> bool {
        let [one_values, other_values] = [one, other].map(|it| self.comparands(it.body));
        one.fold == other.fold
            && one_values.is_empty() == other_values.is_empty()
            && (one_values.is_empty() || one_values.iter().any(|a| other_values.iter().any(|b| self.same(*a, *b))))
    }

    /// Relates the fold at this place to the earlier ones.
    pub(super) fn pair_laws(&mut self, at: usize) -> Vec<Id> {
        let (other, mut laws) = (self.folded(self.folds[at].0), Vec::new());
        for earlier in 0..at {
            let one = self.folded(self.folds[earlier].0);
            let is_aligned = self.same(one.from, other.from) && self.same(one.to, other.to);
            let is_wide = self.reach.breadth == Breadth::Edges
                && [earlier, at].iter().all(|it| self.has_fuel(STEP, self.folds[*it].1, 1));
            if one.fold != other.fold || !(is_aligned || is_wide) || at > FEW_FOLDS && !self.are_kin(one, other) {
                continue;
            }
            let have_values = [one, other].iter().all(|it| self.model.integer(self.terms, it.term).is_some());
            if !have_values && self.folds.len() > FEW_FOLDS {
                continue;
            }
            let index = self.terms.bound(0, Sort::INT);
            if is_aligned && one.body != other.body {
                laws.extend(self.aligned_laws(one, other, is_wide));
            }
            let lengths = [one, other].map(|it| self.terms.minus(it.to, it.from));
            let is_as_long = lengths[0] == lengths[1] || self.is_thorough() && self.same(lengths[0], lengths[1]);
            if !is_wide || !is_as_long || !self.are_kin(one, other) {
                continue;
            }
            let distance = self.terms.minus(index, one.from);
            if !is_aligned {
                let shifted = self.terms.plus(other.from, distance);
                laws.push(self.agreement(one, other, shifted, &[]));
            }
            if self.reach.fuel > 2 && one.body != other.body {
                let last = self.terms.offset(other.to, -1);
                let mirrored = self.terms.minus(last, distance);
                laws.push(self.agreement(one, other, mirrored, &[]));
            }
        }
        laws
    }

    /// Laws for two folds over the same range: that they agree everywhere, that they agree except at the keys where the
    /// model shows a difference, and that they are ordered.
    fn aligned_laws(&mut self, one: Folded, other: Folded, is_wide: bool) -> Vec<Id> {
        let (index, mut exceptions, mut laws) = (self.terms.bound(0, Sort::INT), Vec::new(), Vec::new());
        loop {
            laws.push(self.agreement(one, other, index, &exceptions));
            if !is_wide || one.fold != Fold::Sum {
                return laws;
            }
            let agrees = self.agreeing(one, other.body, &exceptions);
            let witness = self.terms.symbol(Meaning::Witness(agrees, 0), Sort::INT);
            let keys: Vec<Id> = self.active.iter().flat_map(|it| it.shape.equals.iter().flatten().copied()).collect();
            let is_at_witness = |it: &Id| self.terms.sort(*it) == Sort::INT && self.same(*it, witness);
            let Some(key) = keys.into_iter().find(is_at_witness).filter(|_| exceptions.len() < MOST_EXCEPTIONS) else {
                break;
            };
            exceptions.push(key);
        }
        if !self.is_thorough() {
            return laws;
        }
        let is_greater = self.model.integer(self.terms, one.term) > self.model.integer(self.terms, other.term);
        let (small, large) = if is_greater { (one, other) } else { (other, one) };
        let each = self.terms.at_most(small.body, large.body);
        let premises =
            [self.terms.equal(one.from, other.from), self.terms.equal(one.to, other.to), self.throughout(one, each)];
        let (premise, whole) = (self.terms.and(&premises), self.terms.at_most(small.term, large.term));
        laws.push(self.terms.implies(premise, whole));
        laws
    }

    fn agreeing(&mut self, one: Folded, body: Id, exceptions: &[Id]) -> Id {
        let index = self.terms.bound(0, Sort::INT);
        let mut ways: Vec<Id> = exceptions.iter().map(|it| self.terms.equal(index, *it)).collect();
        ways.push(self.terms.equal(one.body, body));
        let alike = self.terms.or(&ways);
        self.throughout(one, alike)
    }

    /// The law that two folds with matching elements are equal. `partner` maps the first range onto the second, if they
    /// have the same length. Only sums may have `exceptions`.
    fn agreement(&mut self, one: Folded, other: Folded, partner: Id, exceptions: &[Id]) -> Id {
        let index = self.terms.bound(0, Sort::INT);
        let body = if partner == index { other.body } else { self.terms.substitute(other.body, &[index], &[partner]) };
        let lengths = [one, other].map(|it| self.terms.minus(it.to, it.from));
        let premises = [
            if partner == index { self.terms.equal(one.from, other.from) } else { Id::TRUE },
            self.terms.equal(lengths[0], lengths[1]),
            // Two maxima over empty ranges may have different values.
            self.terms.less(one.from, one.to),
            self.agreeing(one, body, exceptions),
        ];
        let (mut total, excess) = (other.term, self.terms.minus(one.body, body));
        for (at, &key) in exceptions.iter().enumerate() {
            let repeats: Vec<Id> = exceptions[..at].iter().map(|it| self.terms.equal(key, *it)).collect();
            let (is_repeat, part) = (self.terms.or(&repeats), self.share(one, excess, key));
            let part = self.terms.choose(is_repeat, Id::ZERO, part);
            total = self.terms.plus(total, part);
        }
        let (premise, equation) = (self.terms.and(&premises), self.terms.equal(one.term, total));
        self.terms.implies(premise, equation)
    }

    /// Splits each sum and product wherever the range of a related fold ends inside its own.
    pub(super) fn cut_ranges(&mut self) {
        let is_whole = |it: &&(Id, Origin)| self.has_fuel(STEP, it.1, 1) && self.has_fuel(CUT, it.1, 1);
        let wholes: Vec<_> = self.folds.iter().filter(is_whole).map(|it| (self.folded(it.0), it.1)).collect();
        for &(folded, origin) in wholes.iter().filter(|it| matches!(it.0.fold, Fold::Sum | Fold::Product)) {
            let [Some(from), Some(to)] = [folded.from, folded.to].map(|it| self.model.integer(self.terms, it)) else {
                continue;
            };
            let mut ends = Vec::new();
            for &(other, _) in &wholes {
                ends.extend(self.are_kin(folded, other).then_some([other.from, other.to]).into_iter().flatten());
            }
            let mut cuts: Vec<_> =
                ends.into_iter().filter_map(|it| Some((self.model.integer(self.terms, it)?, it))).collect();
            cuts.retain(|it| from < it.0 && it.0 < to);
            cuts.sort_unstable();
            cuts.dedup_by_key(|it| it.0);
            let cuts: Vec<Id> = cuts.into_iter().map(|it| it.1).collect();
            self.cut(folded, &cuts, origin);
            // A copy of a whole range may span several of those pieces.
            if (2..=MOST_SINGLE_CUTS).contains(&cuts.len()) && self.reach.fuel > 2 {
                cuts.iter().for_each(|it| self.cut(folded, &[*it], origin));
            }
        }
    }

    fn cut(&mut self, folded: Folded, cuts: &[Id], origin: Origin) {
        if cuts.is_empty() {
            return;
        }
        let points = [&[folded.from], cuts, &[folded.to]].concat();
        let order: Vec<Id> = points.windows(2).map(|it| self.terms.at_most(it[0], it[1])).collect();
        let parts: Vec<Id> = points.windows(2).map(|it| self.over(folded, it[0], it[1])).collect();
        let is_ordered = self.terms.and(&order);
        let law = self.splits(folded, is_ordered, &parts);
        self.findings.laws.push(law);
        let origin = self.step(CUT, origin);
        self.conclude(Id::TRUE, law, origin, Obstacle::Recursion);
    }
}
