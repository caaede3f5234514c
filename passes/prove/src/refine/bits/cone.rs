//! The terms below some comparisons, down to the leaves that a circuit takes as inputs.

use indexmap::IndexMap;
use jvouch_ir::Width;
use jvouch_wp::{Id, Interval, Op, Sort, Terms, Value, evaluate};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::smt::Model;

#[derive(Clone, Copy)]
pub enum Part {
    /// An input, assumed to lie in this range.
    Leaf(Interval),
    /// A conditional, assumed to take the branch that this literal selects.
    Choice {
        literal: Id,
        taken: Id,
    },
    Operator,
}

#[derive(Default)]
pub struct Cone {
    /// The terms, each after those below it. An entry is `None` if a leaf below it has no value, or a value beyond 64
    /// bits.
    parts: IndexMap<Id, Option<Part>, FxBuildHasher>,
}

fn is_operator(op: &Op) -> bool {
    match *op {
        Op::Floor(divisor) => divisor.count_ones() == 1,
        Op::Wrap { low, size } => size > 1 && size.count_ones() == 1 && (low == 0 || low == -size / 2),
        Op::Bits(_, width) => width.signed,
        Op::Sum(..) | Op::AtMost(_) | Op::Is(_) | Op::Not => true,
        _ => false,
    }
}

impl Cone {
    /// Adds a term, and says whether a circuit can compute it. `bounds` are what the model's run knows of terms.
    pub fn add(&mut self, terms: &mut Terms, model: &mut Model, bounds: &FxHashMap<Id, Interval>, term: Id) -> bool {
        if let Some(known) = self.parts.get(&term) {
            return known.is_some();
        }
        let operands = terms.children(term);
        let part = if is_operator(terms.op(term)) {
            operands.iter().all(|it| self.add(terms, model, bounds, *it)).then_some(Part::Operator)
        } else if *terms.op(term) == Op::IfThenElse {
            model.truth(terms, operands[0]).and_then(|holds| {
                let (literal, taken) = (terms.signed(operands[0], holds), operands[if holds { 1 } else { 2 }]);
                self.add(terms, model, bounds, taken).then_some(Part::Choice { literal, taken })
            })
        } else {
            let known = terms.own_range(term).meet(bounds.get(&term).copied().unwrap_or(Interval::ALL));
            let [narrow, wide] = [Width::INT, Width::LONG].map(Interval::of_width);
            let range = if known.is_within(narrow) { narrow } else { wide };
            model.integer(terms, term).filter(|it| range.contains(*it)).map(|_| Part::Leaf(range))
        };
        self.parts.insert(term, part);
        part.is_some()
    }

    pub fn part(&self, term: Id) -> Part {
        self.parts[&term].expect("a term that a circuit can compute")
    }

    /// The roots and the terms below them, each after its parts.
    pub fn below(&self, terms: &Terms, roots: &[Id]) -> Vec<Id> {
        let (mut pending, mut seen) = (roots.to_vec(), FxHashSet::default());
        while let Some(term) = pending.pop() {
            match self.part(term) {
                _ if !seen.insert(term) => {}
                Part::Leaf(_) => {}
                Part::Choice { taken, .. } => pending.push(taken),
                Part::Operator => pending.extend(terms.operands(term)),
            }
        }
        let mut below = Vec::from_iter(seen);
        below.sort_unstable();
        below
    }

    pub fn leaves(&self, terms: &Terms, roots: &[Id]) -> Vec<Id> {
        self.below(terms, roots).into_iter().filter(|it| matches!(self.part(*it), Part::Leaf(_))).collect()
    }

    /// The assumptions under which the circuit for the roots is correct.
    pub fn premises(&self, terms: &mut Terms, roots: &[Id]) -> Vec<Id> {
        let below = self.below(terms, roots);
        let premise = |term: Id| match self.part(term) {
            Part::Leaf(range) => Some(terms.lies_in(term, range)),
            Part::Choice { literal, .. } => Some(literal),
            Part::Operator => None,
        };
        below.into_iter().filter_map(premise).collect()
    }

    /// The true value of each term, given those of the leaves.
    pub fn evaluate(&self, terms: &Terms, mut leaf: impl FnMut(Id) -> Option<i128>) -> FxHashMap<Id, Value> {
        let mut values = FxHashMap::default();
        for (&term, part) in &self.parts {
            let value = match part {
                None => None,
                Some(Part::Leaf(_)) => leaf(term).map(Value::Int),
                Some(Part::Choice { taken, .. }) => values.get(taken).copied(),
                Some(Part::Operator) => {
                    let operands: Option<Vec<Value>> =
                        terms.operands(term).iter().map(|it| values.get(it).copied()).collect();
                    operands.and_then(|it| evaluate(terms.op(term), &it, Sort::INT, terms.sort(term)))
                }
            };
            values.extend(value.map(|it| (term, it)));
        }
        values
    }
}
