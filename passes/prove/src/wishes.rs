//! *Wishes* are soft constraints on a model: small sizes, so that it can be checked, and values that make it exact.

use jvouch_solve::Error;
use jvouch_wp::{Id, Interval, Terms};

use crate::refine::Findings;
use crate::search::{Question, Search};
use crate::smt::Model;

/// The limits that are tried in turn, the strictest last.
const LENGTHS: [i128; 3] = [300, 12, 3];
const DEPTHS: [i128; 2] = [40, 5];

#[derive(Default)]
pub struct Wishes {
    /// For each wish, its formulas from the weakest to the strictest. The last one is in force.
    ladders: Vec<Vec<Id>>,
    /// Equations that fix the values of terms. They are all dropped as soon as they cannot be met.
    pub pins: Vec<Id>,
}

impl Wishes {
    pub fn add(&mut self, mut ladder: Vec<Id>) {
        ladder.retain(|it| ![Id::TRUE, Id::FALSE].contains(it));
        self.ladders.push(ladder);
    }

    fn in_force(&self) -> Vec<Id> {
        self.ladders.iter().filter_map(|it| it.last().copied()).collect()
    }

    pub fn are_met(&self, terms: &Terms, model: &mut Model) -> bool {
        self.in_force().into_iter().all(|it| model.truth(terms, it) != Some(false))
    }
}

impl Search<'_> {
    /// Wishes for short ranges and shallow recursion, and says whether any wish is new.
    pub fn wish_for_small_sizes(&mut self, findings: &Findings, model: &mut Model, wishes: &mut Wishes) -> bool {
        let before = wishes.ladders.len();
        for &length in &findings.lengths {
            if self.terms.as_int(length).is_none() && self.library.shortened.insert(length) {
                wishes.add(LENGTHS.map(|it| self.terms.lies_in(length, Interval::new(None, Some(it)))).into());
            }
        }
        for &depth in &findings.depths {
            let is_deep = model.integer(&self.terms, depth).is_some_and(|it| it.unsigned_abs() > DEPTHS[1] as u128);
            if is_deep && self.terms.as_int(depth).is_none() && self.library.shortened.insert(depth) {
                wishes.add(DEPTHS.map(|it| self.terms.lies_in(depth, Interval::between(-it, it))).into());
            }
        }
        for &equation in findings.coincidences.iter().filter(|it| self.library.shortened.insert(**it)) {
            wishes.add(vec![self.terms.not(equation)]);
        }
        wishes.ladders.len() > before
    }

    /// Like [`Search::check`], but the model meets as many wishes as it can. The other wishes are weakened permanently.
    pub fn check_wishing(
        &mut self,
        question: &Question,
        wishes: &mut Wishes,
    ) -> Result<Option<Result<Model, ()>>, Error> {
        let wished = [question.assumptions, &wishes.in_force()].concat();
        if !wishes.pins.is_empty() {
            let pinned = [&wished[..], &wishes.pins].concat();
            if let Some(model) = self.quick_model(&Question { assumptions: &pinned, ..*question }) {
                return Ok(Some(Ok(model)));
            }
            wishes.pins.clear();
        }
        let answer = self.check(&Question { assumptions: &wished, ..*question })?;
        if wished.len() == question.assumptions.len() || !matches!(answer, Some(Err(()))) {
            return Ok(answer);
        }
        let mut model = match self.check(question)? {
            Some(Ok(model)) => model,
            other => return Ok(other),
        };
        let mut granted = question.assumptions.to_vec();
        for ladder in &mut wishes.ladders {
            while let Some(&wish) = ladder.last() {
                granted.push(wish);
                if model.truth(&self.terms, wish) == Some(true) {
                    break;
                }
                if let Some(Ok(better)) = self.check(&Question { assumptions: &granted, ..*question })? {
                    model = better;
                    break;
                }
                granted.pop();
                ladder.pop();
            }
        }
        Ok(Some(Ok(model)))
    }
}
