//! Turns a model into a counterexample, after shrinking it and checking it against the constructs that the solver did
//! not see.

use jvouch_solve::Error;
use jvouch_wp::{self as wp, Condition, Id, Interval, Sort};

use crate::refine::{Breadth, Findings, Reach};
use crate::search::{Answer, Question, Search};
use crate::smt::Model;
use crate::wishes::Wishes;
use crate::{Counterexample, Obstacle, Value, Verdict};

const CHECKING: Reach = Reach { fuel: 6, breadth: Breadth::Values, most_lemmas: 300 };
const ROUNDS: u32 = 60;
const TOLERATED_LEMMAS: usize = 100;
const READABLE: i128 = 100;

impl Search<'_> {
    /// The verdict on the unproved goal at `at`, or `None` if a closer look proves it after all. `found` is the model
    /// or the obstacle that ended the search for a proof.
    pub fn examine(
        &mut self,
        (condition, at): (&Condition, usize),
        assumptions: &[Id],
        found: Result<(Model, Findings), Obstacle>,
    ) -> Result<Option<Verdict>, Error> {
        self.library.shortened.clear();
        let (mut wishes, mut exact) = (Wishes::default(), None);
        let tolerated = if found.is_ok() { TOLERATED_LEMMAS } else { 0 };
        let mut obstacle = match found {
            Ok((mut model, findings)) => {
                self.wish_for_small_sizes(&findings, &mut model, &mut wishes);
                wishes.add(vec![self.readable(condition, at, &mut model)]);
                if findings.doubt.is_none() && findings.lengths.is_empty() {
                    exact = Some(self.verdict(condition, at, &mut model));
                    if wishes.are_met(&self.terms, &mut model) {
                        return Ok(exact);
                    }
                }
                findings.doubt.unwrap_or(Obstacle::Quantifiers)
            }
            Err(obstacle) => obstacle,
        };
        self.shed_lemmas(tolerated);
        let cases = &[self.failing(&condition.goals[at])];
        let question =
            Question { assumptions, cases, groups: None, reaches: &[CHECKING], rounds: ROUNDS, insists: false };
        self.is_examining = true;
        let answer = self.ask_wishing(question, wishes);
        self.is_examining = false;
        match answer? {
            Answer::Impossible => return Ok(None),
            Answer::Possible(_, mut checked) => match checked.1.doubt {
                None => return Ok(Some(self.verdict(condition, at, &mut checked.0))),
                Some(doubt) => obstacle = obstacle.max(doubt),
            },
            Answer::Unknown(..) => {}
        }
        Ok(exact.or(Some(Verdict::Undecided(obstacle))))
    }

    /// A formula that bounds the inputs and reads that a message would show, so that their values are easy to read.
    fn readable(&mut self, condition: &Condition, at: usize, model: &mut Model) -> Id {
        let mut each = Vec::new();
        for &term in condition.observations[..condition.goals[at].observed].iter().flat_map(|it| &it.terms) {
            if self.terms.head(term).is_some() && model.integer(&self.terms, term).is_some() {
                each.push(self.terms.lies_in(term, Interval::between(-READABLE, READABLE)));
            }
        }
        self.terms.and(&each)
    }

    fn verdict(&mut self, condition: &Condition, at: usize, model: &mut Model) -> Verdict {
        if self.terms.inexact || model.has_gaps {
            return Verdict::Undecided(Obstacle::Nonlinear);
        }
        let mut trace = Vec::new();
        for observation in &condition.observations[..condition.goals[at].observed] {
            if model.truth(&self.terms, self.terms.condition(observation.path)) == Some(true) {
                let values =
                    observation.terms.iter().map(|it| shown(model.value(&self.terms, *it), self.terms.sort(*it)));
                trace.push((observation.watch, values.collect()));
            }
        }
        Verdict::Refuted(Counterexample { trace, safe_rounds: self.passes_a_loop((condition, at), model).then_some(0) })
    }

    /// Whether the model's run gets to a loop before the goal at `at`.
    pub fn passes_a_loop(&self, (condition, at): (&Condition, usize), model: &mut Model) -> bool {
        let mut earlier = condition.heads.iter().filter(|it| it.1 <= at);
        earlier.any(|it| model.truth(&self.terms, self.terms.condition(it.0)) == Some(true))
    }
}

fn shown(value: Option<wp::Value>, sort: Sort) -> Value {
    match value {
        Some(wp::Value::Bool(value)) => Value::Bool(value),
        Some(wp::Value::Int(value)) => Value::Int(value.into()),
        Some(wp::Value::Float(bits)) if sort == Sort::FLOAT32 => Value::Float32(f32::from_bits(bits as u32)),
        Some(wp::Value::Float(bits)) => Value::Float64(f64::from_bits(bits)),
        Some(wp::Value::Token(_)) | None => Value::Any,
    }
}
