//! Turns a model into a counterexample, once it is small and has been checked against what the solver was spared.

use jvouch_solve::Error;
use jvouch_wp::{self as wp, Condition, Goal, Id, Interval, Sort};

use crate::refine::{Breadth, Findings, Reach};
use crate::search::{Answer, Question, Search, USUAL_REACH};
use crate::smt::Model;
use crate::{Counterexample, Obstacle, Value, Verdict};

const CHECKING: Reach = Reach { fuel: 6, breadth: Breadth::Values, ..USUAL_REACH };
const ROUNDS: u32 = 14;
const SHORT: i128 = 3;
const SHALLOW: i128 = 5;
const READABLE: i128 = 100;

impl Search<'_> {
    /// The verdict on a goal that has a model, or none if a closer look proves it after all.
    pub fn examine(
        &mut self,
        condition: &Condition,
        goal: &Goal,
        assumptions: &[Id],
        found: (Model, Findings),
    ) -> Result<Option<Verdict>, Error> {
        let (mut model, findings) = found;
        let watched = condition.observations[..goal.observed].iter().flat_map(|it| &it.terms).copied();
        let watched: Vec<Id> = watched.filter(|it| self.terms.sort(*it) == Sort::INT).collect();
        let short = self.all_within(&findings.lengths, Interval::new(None, Some(SHORT)), &mut model);
        let shallow = self.all_within(&findings.depths, Interval::between(-SHALLOW, SHALLOW), &mut model);
        let readable = self.all_within(&watched, Interval::between(-READABLE, READABLE), &mut model);
        let mut wishes =
            vec![self.terms.and(&[short, shallow, readable]), self.terms.and(&[short, shallow]), short, Id::TRUE];
        wishes.dedup();
        let (cases, mut obstacle) = ([self.failing(goal)], findings.doubt.unwrap_or(Obstacle::Quantifiers));
        let is_exact = findings.doubt.is_none() && findings.lengths.is_empty();
        for wish in wishes {
            if is_exact && model.truth(&self.terms, wish) == Some(true) {
                return Ok(Some(self.verdict(condition, goal, &mut model)));
            }
            let assumptions = [assumptions, &[wish]].concat();
            match self.ask(Question {
                assumptions: &assumptions,
                cases: &cases,
                groups: None,
                reaches: &[CHECKING],
                rounds: ROUNDS,
                insists: false,
            })? {
                Answer::Impossible if wish == Id::TRUE => return Ok(None),
                Answer::Impossible => continue,
                Answer::Possible(_, mut checked) => match checked.1.doubt {
                    None => return Ok(Some(self.verdict(condition, goal, &mut checked.0))),
                    Some(doubt) => obstacle = doubt,
                },
                Answer::Unknown(..) => {}
            }
            if !is_exact {
                break;
            }
        }
        Ok(Some(Verdict::Undecided(obstacle)))
    }

    /// That those of the terms which can vary, and which the model has a value for, lie in the range.
    fn all_within(&mut self, terms: &[Id], range: Interval, model: &mut Model) -> Id {
        let mut each = Vec::new();
        for &term in terms {
            if model.integer(&self.terms, term).is_some() {
                each.push(self.terms.lies_in(term, range));
            }
        }
        each.retain(|it| *it != Id::FALSE);
        self.terms.and(&each)
    }

    fn verdict(&mut self, condition: &Condition, goal: &Goal, model: &mut Model) -> Verdict {
        if self.terms.inexact || model.has_gaps {
            return Verdict::Undecided(Obstacle::Nonlinear);
        }
        let mut trace = Vec::new();
        for observation in &condition.observations[..goal.observed] {
            if model.truth(&self.terms, self.terms.condition(observation.path)) == Some(true) {
                let values =
                    observation.terms.iter().map(|it| shown(model.value(&self.terms, *it), self.terms.sort(*it)));
                trace.push((observation.watch, values.collect()));
            }
        }
        Verdict::Refuted(Counterexample { trace })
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
