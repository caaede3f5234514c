//! Bit operations that a model gets wrong. The comparisons around them go to a SAT solver, bit by bit.
//!
//! If the comparisons cannot all hold, that becomes the lemma. If they can, the next model is asked to take the values
//! found.

mod blast;
mod circuit;
mod cone;

use blast::Blaster;
use circuit::{Circuit, Outcome};
use cone::{Cone, Part};
use indexmap::IndexSet;
use jvouch_wp::{Id, Interval, Op, Sort, Value};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Round;
use super::operators::{Laws, is_scrambling};
use crate::Obstacle;
use crate::log::log;
use crate::smt::is_abstracted;

const MOST_COMPARISONS: usize = 200;
const MOST_GATES: usize = 40_000;
const MOST_CONFLICTS: u64 = 20_000;
/// How many operations in a broken comparison get their general laws.
const MOST_DESCRIBED: usize = 6;
const MOST_PEERS: usize = 8;

impl Round<'_> {
    pub(super) fn correct_bits(&mut self, operations: &[Id]) {
        let mut bounds = FxHashMap::<Id, Interval>::default();
        for &(term, range) in &self.bounds {
            bounds.entry(term).and_modify(|it| *it = it.meet(range)).or_insert(range);
        }
        let mut cone = Cone::default();
        let mut literals = [self.literals.clone(), self.congruences()].concat();
        literals.retain(|it| cone.add(self.terms, self.model, &bounds, *it));
        let (operations, beyond): (Vec<Id>, Vec<Id>) =
            operations.iter().partition(|it| cone.add(self.terms, self.model, &bounds, **it));
        beyond.into_iter().for_each(|it| self.describe_bits(it));

        let mut values = cone.evaluate(self.terms, |it| self.model.integer(self.terms, it));
        let broken: Vec<Id> =
            literals.iter().copied().filter(|it| values.get(it) != Some(&Value::Bool(true))).collect();
        if !broken.is_empty() {
            let mut suspects = cone.below(self.terms, &broken);
            suspects.retain(|it| operations.contains(it));
            if suspects.len() <= MOST_DESCRIBED {
                suspects.iter().for_each(|it| self.describe_bits(*it));
                if !suspects.iter().any(|it| matches!(self.terms.op(*it), Op::Bits(..)))
                    && !self.findings.lemmas.is_empty()
                {
                    return;
                }
            }
            let near = self.connected(&cone, broken, &literals);
            let Some(leaves) = self.solve_bits(&cone, &near) else { return };
            values =
                cone.evaluate(self.terms, |it| leaves.get(&it).copied().or_else(|| self.model.integer(self.terms, it)));
        }
        self.pin_bits(&cone, &operations, &values);
    }

    fn describe_bits(&mut self, term: Id) {
        if is_scrambling(self.terms, term) && self.is_wrong(term) {
            return self.correct(term);
        }
        let mut laws = Laws::new(self.terms);
        laws.bits(term);
        laws.laws.into_iter().for_each(|law| self.propose_law(law, Obstacle::Bits));
    }

    /// The equalities and disequalities that the model's functions imply: which results are equal, and which arguments
    /// differ.
    fn congruences(&mut self) -> Vec<Id> {
        let mut pairs: Vec<(Id, Id)> = self.duplicates.clone();
        for applications in self.ground.values().filter(|it| it.len() <= MOST_PEERS) {
            for (at, one) in applications.iter().enumerate() {
                for other in &applications[..at] {
                    let arguments = self.terms.operands(one.0).iter().zip(self.terms.operands(other.0));
                    let is_computed = |it: Id| matches!(self.terms.op(it), Op::Bits(..));
                    pairs
                        .extend(arguments.map(|it| (*it.0, *it.1)).filter(|it| is_computed(it.0) || is_computed(it.1)));
                }
            }
        }
        pairs.retain(|it| self.terms.sort(it.0) == Sort::INT);
        let literal = |(one, other): (Id, Id)| {
            let equal = self.terms.equal(one, other);
            let holds = self.truth(equal).filter(|_| matches!(self.terms.op(equal), Op::Is(_)))?;
            Some(self.terms.signed(equal, holds))
        };
        pairs.into_iter().filter_map(literal).collect()
    }

    /// The first comparisons, and then those that share leaves with them, the nearest first.
    fn connected(&mut self, cone: &Cone, first: Vec<Id>, all: &[Id]) -> Vec<Id> {
        let mut users = FxHashMap::<Id, Vec<Id>>::default();
        for &literal in all {
            cone.leaves(self.terms, &[literal]).into_iter().for_each(|it| users.entry(it).or_default().push(literal));
        }
        self.findings.work += users.values().map(|it| it.len() as u64 * 10).sum::<u64>();
        let (mut near, mut at) = (IndexSet::<Id, FxBuildHasher>::from_iter(first), 0);
        while let Some(&literal) = near.get_index(at).filter(|_| near.len() < MOST_COMPARISONS) {
            near.extend(cone.leaves(self.terms, &[literal]).iter().filter_map(|it| users.remove(it)).flatten());
            at += 1;
        }
        near.into_iter().take(MOST_COMPARISONS).collect()
    }

    /// Values of the leaves that satisfy the comparisons, or no values if the SAT solver gives up. Returns `None` if
    /// they are unsatisfiable, and a lemma was added instead.
    fn solve_bits(&mut self, cone: &Cone, literals: &[Id]) -> Option<FxHashMap<Id, i128>> {
        let mut blaster = Blaster::new(Circuit::new(MOST_CONFLICTS), self.terms, cone);
        let claim = |literal: &Id| (blaster.circuit.size() < MOST_GATES).then(|| blaster.comparison(*literal));
        let claims: Vec<_> = literals.iter().map_while(claim).collect();
        let outcome =
            if blaster.circuit.size() < 2 * MOST_GATES { blaster.circuit.solve(&claims) } else { Outcome::Unknown };
        self.findings.work += blaster.circuit.work();
        log!(
            3,
            "   bits: {} comparisons, {} gates, work {}",
            claims.len(),
            blaster.circuit.size(),
            blaster.circuit.work()
        );
        match outcome {
            Outcome::Unknown => Some(FxHashMap::default()),
            Outcome::Possible => Some(
                cone.leaves(self.terms, literals).into_iter().filter_map(|it| Some((it, blaster.value(it)?))).collect(),
            ),
            Outcome::Impossible(core) => {
                let core: Vec<Id> = core.into_iter().map(|at| literals[at]).collect();
                let clash = [cone.premises(self.terms, &core), core].concat();
                let clash = self.terms.and(&clash);
                let law = self.terms.not(clash);
                self.propose_law(law, Obstacle::Bits);
                None
            }
        }
    }

    /// Asks for a model with these values, and adds lemmas for what the operations give at them.
    fn pin_bits(&mut self, cone: &Cone, operations: &[Id], values: &FxHashMap<Id, Value>) {
        // If a key is about to change, the table entry at that key has no known value yet.
        let mut unsettled = FxHashSet::default();
        for term in cone.below(self.terms, operations) {
            let operands = self.terms.children(term);
            let waits = match cone.part(term) {
                Part::Leaf(_) => operands.iter().any(|it| self.will_move(*it, values)),
                Part::Choice { taken, .. } => unsettled.contains(&taken),
                Part::Operator => operands.iter().any(|it| unsettled.contains(it)),
            };
            let Some(&value) = values.get(&term).filter(|_| !waits) else {
                unsettled.insert(term);
                continue;
            };
            match cone.part(term) {
                Part::Leaf(_) => self.pin(term, value),
                Part::Choice { literal, .. } => self.findings.pins.push(literal),
                Part::Operator if is_abstracted(self.terms.op(term)) => {
                    let mut laws = Laws::new(self.terms);
                    laws.point(term, &operands.iter().map(|it| values[it]).collect::<Vec<_>>(), Some(value));
                    laws.laws.into_iter().for_each(|law| self.propose_law(law, Obstacle::Bits));
                }
                Part::Operator => {}
            }
        }
    }

    fn will_move(&mut self, term: Id, values: &FxHashMap<Id, Value>) -> bool {
        let inside = self.terms.subterms(&[term], |it| self.terms.head(it).is_none() && !values.contains_key(&it));
        inside
            .into_iter()
            .any(|it| values.get(&it).is_some_and(|value| self.model.value(self.terms, it) != Some(*value)))
    }
}
