//! Corrects the products of variables that a model gets wrong. Each law derives the sign of a product from the signs of
//! its factors.
//!
//! The factors come from the facts that hold in the model: `r <= 100` and `0 <= x` give `0 <= (100 - r) * x`, which is
//! linear in `x` and `r * x`.

use indexmap::{IndexMap, IndexSet};
use jvouch_wp::{Id, Linear, Op};
use rustc_hash::FxBuildHasher;

use super::Round;
use crate::Obstacle;

const MOST_CANDIDATES: usize = 500;
/// How many laws a round adds over known products, and how many that introduce new products.
const MOST_LAWS: usize = 30;
const MOST_WIDENING_LAWS: usize = 8;
const HIGHEST_DEGREE: usize = 5;
/// After this many rounds on one product, the solver is told what it means.
const PATIENCE: u32 = 12;

type Candidates = IndexSet<(Id, Id), FxBuildHasher>;

impl Round<'_> {
    /// Adds laws that refute the model. `all` lists the relevant products, and `wrong` those whose value is wrong in
    /// the model.
    pub(super) fn correct_products(&mut self, all: &[Id], wrong: &[Id]) {
        self.library.monomials.extend(all);
        let mut rounds = 0;
        for &product in wrong {
            let count = self.library.corrections.entry(product).or_default();
            *count += 1;
            rounds = rounds.max(*count);
            self.findings.natives.extend((*count >= PATIENCE).then_some(product));
            self.tangents(product);
        }
        let facts = self.facts();
        let mut candidates = Candidates::from_iter(self.terms.factorings.iter().copied());
        self.squares(&mut candidates);
        self.multiples(&facts, &mut candidates);
        self.products_of_facts(&facts, &mut candidates);
        self.choose_laws(candidates, rounds > 1);
        self.pin_factors(all, wrong);
    }

    /// Each factor of a product, with the product of the others.
    pub(super) fn splits_of(&mut self, product: Id) -> Vec<(Id, Id)> {
        let factors = self.terms.children(product);
        let mut splits = Vec::new();
        for at in (0..factors.len()).filter(|at| *at == 0 || factors[*at] != factors[at - 1]) {
            let others = factors.iter().enumerate().filter(|it| it.0 != at).map(|it| *it.1);
            splits.extend(others.reduce(|all, it| self.terms.times(all, it)).map(|rest| (factors[at], rest)));
        }
        splits
    }

    fn known_splits(&mut self) -> Vec<(Id, Id)> {
        let known: Vec<Id> = self.library.monomials.iter().copied().collect();
        known.into_iter().flat_map(|it| self.splits_of(it)).collect()
    }

    /// The law for the signs that the two factors have in the model, if the model breaks it.
    fn broken_sign_law(&mut self, one: Id, other: Id) -> Option<(Id, Id)> {
        let signs = [self.model.integer(self.terms, one)?.signum(), self.model.integer(self.terms, other)?.signum()];
        let product = self.terms.exactly(|terms| terms.times(one, other))?;
        let found = self.model.integer(self.terms, product)?.signum();
        // A factor that is zero can count as either sign, so choose the one that the product contradicts.
        let signs = match signs {
            _ if found == 0 || found == signs[0] * signs[1] => return None,
            [0, 0] => [1, -found],
            [0, sign] => [-found * sign, sign],
            [sign, 0] => [sign, -found * sign],
            signs => signs,
        };
        let [one, other, whole] = [(one, signs[0]), (other, signs[1]), (product, signs[0] * signs[1])].map(|it| {
            let signed = self.terms.scaled(it.1, it.0);
            self.terms.at_most(Id::ZERO, signed)
        });
        let premise = self.terms.and(&[one, other]);
        Some((self.terms.implies(premise, whole), product))
    }

    /// The laws for every sign of the two factors.
    fn propose_sign_laws(&mut self, one: Id, other: Id) {
        let mut laws = super::operators::Laws::new(self.terms);
        laws.signs(one, other);
        laws.laws.into_iter().for_each(|law| self.propose_law(law, Obstacle::Nonlinear));
    }

    /// Adds tangent planes of the product: at the model's point, on the axes, and further out, so that later models do
    /// not creep away in small steps.
    fn tangents(&mut self, product: Id) -> Option<()> {
        let (one, other) = *self.splits_of(product).first()?;
        let [a, b, value] = [one, other, product].map(|it| self.model.integer(self.terms, it));
        let (a, b) = (a?, b?);
        let outward =
            |it: i128| (it.unsigned_abs() + 1).checked_next_power_of_two().map_or(it, |far| far as i128 * it.signum());
        let mut points = vec![(a, b), (a, 0), (0, b), (outward(a), 0), (0, outward(b)), (outward(a), outward(b))];
        if let Some(root) = value.filter(|_| one == other).and_then(i128::checked_isqrt) {
            points.extend([(root, root), (root + 1, root + 1), (root, 0), (-root, 0), (-root, -root)]);
        }
        for (a, b) in points.into_iter().filter(|it| it.0.unsigned_abs().max(it.1.unsigned_abs()) < 1 << 120) {
            let (one, other) = (self.terms.offset(one, -a), self.terms.offset(other, -b));
            if let Some((law, _)) = self.broken_sign_law(one, other) {
                self.propose_law(law, Obstacle::Nonlinear);
            }
        }
        Some(())
    }

    /// Sums whose sign the run depends on, each with whether it has to be zero.
    fn facts(&mut self) -> Vec<(Linear, bool)> {
        let mut facts = Vec::new();
        for literal in self.literals.clone() {
            match (self.terms.inequality(literal), self.terms.op(literal)) {
                (Some(sum), _) => facts.push((sum, false)),
                (_, &Op::Is(value)) => {
                    facts.push((
                        Linear { constant: -value, ..self.terms.linear(self.terms.operands(literal)[0]) },
                        true,
                    ));
                }
                _ => {}
            }
        }
        let mut sums = Vec::new();
        for term in self.abstracted.clone() {
            if let (Op::Quotient | Op::Remainder, &[dividend, divisor]) =
                (self.terms.op(term), self.terms.operands(term))
            {
                let (quotient, rest) =
                    (self.terms.quotient(dividend, divisor), self.terms.remainder(dividend, divisor));
                let multiple = self.terms.times(divisor, quotient);
                let (excess, room) = (self.terms.minus(dividend, multiple), self.terms.minus(divisor, rest));
                sums.extend([(self.terms.minus(excess, rest), true), (self.terms.offset(room, -1), false)]);
            }
        }
        for (factor, _) in self.known_splits() {
            let operands = self.terms.children(factor);
            let meaning = match self.terms.op(factor) {
                Op::Wrap { .. } => Some(operands[0]),
                Op::IfThenElse => self.truth(operands[0]).map(|holds| operands[if holds { 1 } else { 2 }]),
                _ => None,
            };
            sums.extend(meaning.map(|it| (self.terms.minus(factor, it), true)));
        }
        facts.extend(sums.into_iter().map(|it| (self.terms.linear(it.0), it.1)));
        facts
    }

    /// Adds pairs of factors for differences of squares, since `u * u - v * v` is `(u - v) * (u + v)`.
    fn squares(&mut self, candidates: &mut Candidates) {
        let roots = candidates.iter().copied().chain(self.known_splits()).filter(|it| it.0 == it.1).map(|it| it.0);
        let roots: Vec<Id> = roots.take(10).collect();
        for (at, &one) in roots.iter().enumerate() {
            candidates.extend(roots[..at].iter().map(|it| (self.terms.minus(one, *it), self.terms.plus(one, *it))));
        }
    }

    /// Two multiples of one factor are equal, or differ by at least that factor.
    fn multiples(&mut self, facts: &[(Linear, bool)], candidates: &mut Candidates) {
        let mut cofactors = IndexMap::<Id, IndexSet<Id, FxBuildHasher>, FxBuildHasher>::default();
        for (factor, rest) in self.known_splits() {
            cofactors.entry(factor).or_default().insert(rest);
        }
        for (sum, _) in facts {
            let mut groups = IndexMap::<Id, Id, FxBuildHasher>::default();
            for &(atom, coefficient) in
                sum.parts.iter().filter(|it| *self.terms.op(it.0) == Op::Product).collect::<Vec<_>>()
            {
                for (factor, rest) in self.splits_of(atom) {
                    let group = groups.entry(factor).or_insert(Id::ZERO);
                    *group = self.terms.plus_scaled(*group, coefficient, rest);
                }
            }
            for (factor, group) in groups {
                let group =
                    self.terms.scaled(self.terms.linear(group).parts.first().map_or(1, |it| it.1.signum()), group);
                cofactors.entry(factor).or_default().insert(group);
            }
        }
        for (factor, cofactors) in cofactors {
            let mut differences = Vec::from_iter(cofactors.iter().copied());
            for (at, &one) in cofactors.iter().enumerate().take(12) {
                for &other in cofactors.iter().take(at) {
                    let is_group = [one, other].iter().any(|it| matches!(self.terms.op(*it), Op::Sum(..)));
                    differences.push(self.terms.minus(one, other));
                    differences.extend(is_group.then(|| self.terms.plus(one, other)));
                }
            }
            for difference in differences {
                let Some(value) = self.model.integer(self.terms, difference) else { continue };
                candidates.insert((self.terms.offset(difference, -value.signum()), factor));
            }
        }
    }

    /// Adds pairs that multiply a fact about one factor of a product by the other factor, or by a fact about that.
    fn products_of_facts(&mut self, facts: &[(Linear, bool)], candidates: &mut Candidates) {
        let splits = self.known_splits();
        let about = |this: &mut Self, atom: Id, is_short: bool| -> Vec<Id> {
            let fits =
                |it: &&(Linear, bool)| it.0.coefficient(atom) != 0 && it.0.parts.len() <= if is_short { 2 } else { 6 };
            let mut found: Vec<_> = facts.iter().filter(fits).collect();
            found.sort_by_key(|it| !it.1);
            found.into_iter().take(8).map(|it| this.terms.sum(&it.0)).collect()
        };
        for &(factor, rest) in &splits {
            candidates.extend(about(self, factor, false).into_iter().map(|it| (it, rest)));
            candidates.extend(about(self, rest, false).into_iter().map(|it| (it, factor)));
        }
        for (factor, rest) in splits.into_iter().filter(|it| it.0 <= it.1) {
            let others = about(self, rest, true);
            candidates.extend(
                about(self, factor, true).into_iter().flat_map(|it| others.iter().map(move |other| (it, *other))),
            );
        }
    }

    fn choose_laws(&mut self, candidates: Candidates, may_widen: bool) {
        let (mut taken, mut widening) = (0, Vec::new());
        for (one, other) in candidates.into_iter().take(MOST_CANDIDATES) {
            self.findings.work += 300;
            let Some((law, product)) = self.broken_sign_law(one, other) else { continue };
            let mut new: Vec<Id> = self.terms.linear(product).parts.into_iter().map(|it| it.0).collect();
            new.retain(|it| *self.terms.op(*it) == Op::Product && !self.library.monomials.contains(it));
            if new.is_empty() && taken < MOST_LAWS {
                taken += 1;
                self.propose_broken(one, other, law);
            } else if new.len() <= 2 && new.iter().all(|it| self.terms.operands(*it).len() <= HIGHEST_DEGREE) {
                let is_equation = self.model.integer(self.terms, one) == Some(0);
                widening.push(((new.len(), !is_equation), new, [one, other, law]));
            }
        }
        widening.sort_by_key(|it| it.0);
        for (_, new, [one, other, law]) in widening.into_iter().take(if may_widen { MOST_WIDENING_LAWS } else { 0 }) {
            self.library.monomials.extend(new);
            self.propose_broken(one, other, law);
        }
    }

    /// Proposes a violated law. A factor that is zero usually comes from an equation, which needs the laws for both
    /// signs.
    fn propose_broken(&mut self, one: Id, other: Id, law: Id) {
        if self.model.integer(self.terms, one) == Some(0) {
            self.propose_sign_laws(one, other);
        } else {
            self.propose_law(law, Obstacle::Nonlinear);
        }
    }

    /// Asks for a model that keeps a factor of each product as it is, which makes the product linear.
    fn pin_factors(&mut self, all: &[Id], wrong: &[Id]) {
        let mut pinned = Vec::new();
        for &product in all {
            let mut choices = Vec::new();
            for (factor, rest) in self.splits_of(product) {
                // A factor that is computed from a wrong product will change when that is corrected, so prefer another.
                let inside = self.terms.subterms(&[factor], |it| self.terms.head(it).is_none());
                let moves = |it: &Id| wrong.contains(it) || matches!(self.terms.op(*it), Op::Quotient | Op::Remainder);
                let rank = (!pinned.contains(&factor), inside.iter().any(moves));
                choices.extend(self.model.integer(self.terms, factor).map(|value| (rank, (factor, rest), value)));
            }
            let best = choices.into_iter().min_by_key(|it| (it.0, it.2.unsigned_abs())).map(|it| (it.1, it.2));
            let Some(((factor, rest), value)) = best.filter(|it| it.1.unsigned_abs() < 1 << 100) else { continue };
            let offset = self.terms.offset(factor, -value);
            self.propose_sign_laws(offset, rest);
            self.pin(factor, jvouch_wp::Value::Int(value));
            pinned.push(factor);
        }
    }
}
