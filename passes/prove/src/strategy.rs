//! The order of attempts at a procedure, from the cheapest loop invariants to the costliest.

use jvouch_ir::{ObligationId, Procedure, Statement, walk};
use jvouch_solve::Error;
use jvouch_wp::{Condition, Guess, GuessKey, Id, Owner, generate};
use rustc_hash::FxHashSet;

use crate::decide::OnFailure;
use crate::guess::{Guesses, Tier};
use crate::log::log;
use crate::search::{Answer, Question, Search, USUAL_REACH};
use crate::unroll::{ROUNDS, is_in_doubt};
use crate::{Failure, Obstacle, Outcome, Verdict};

/// How often a condition is regenerated without its failed firm candidates (those assumed outright), before no
/// candidate is treated as firm.
const MOST_REGENERATIONS: u32 = 12;
const GUESS_ROUNDS: u32 = 12;
/// A correct method seldom has more failing goals than this that candidate invariants would fix.
const FEW_FAILURES: usize = 5;

/// A verification condition whose candidate invariants are all proved if these selectors are assumed.
struct Attempt {
    condition: Condition,
    selectors: Vec<Id>,
}

fn obligations(procedure: &Procedure, reachability: bool) -> Vec<ObligationId> {
    let mut ids = indexmap::IndexSet::new();
    walk(&procedure.body, &mut |statement| match statement {
        Statement::Reachable(id) if reachability => ids.extend([*id]),
        Statement::Assert(id, _) | Statement::Check(id, _) if !reachability => ids.extend([*id]),
        Statement::Loop(it) if !reachability => {
            ids.extend(it.invariants.iter().flat_map(|it| [it.on_entry, it.maintained]))
        }
        _ => {}
    });
    ids.into_iter().collect()
}

impl Search<'_> {
    pub fn run(&mut self) -> Result<Outcome, Error> {
        let procedure = self.procedure;
        let mut guesses = Guesses::new(self.options);
        let mut attempt = self.attempt(procedure, &mut guesses, Tier::Free)?;
        if attempt.condition.too_deep {
            let undecided = |obligation| Failure { obligation, verdict: Verdict::Undecided(Obstacle::Budget) };
            return Ok(Outcome {
                failures: obligations(procedure, false).into_iter().map(undecided).collect(),
                ..Outcome::default()
            });
        }
        let mut open = obligations(procedure, false);
        let (mut is_skimmed, mut real) = (false, Vec::new());
        for tier in [Tier::Linear, Tier::Quantified] {
            if guesses.has_loops && !is_skimmed && !self.options.report_invariants {
                let mut failures = self.decide(&attempt.condition, &attempt.selectors, &open, OnFailure::Note)?;
                // No candidate invariant helps a goal that really fails, and a method with one such goal often has
                // more.
                let is_failing =
                    failures.len() > FEW_FAILURES || !failures.iter().all(is_in_doubt) || self.has_been_costly();
                if tier == Tier::Linear && is_failing && self.options.counterexamples {
                    self.find_real_runs(&mut failures, &ROUNDS[..1])?;
                }
                real.extend(failures.extract_if(.., |it| !is_in_doubt(it)));
                self.is_failing = !real.is_empty();
                open = failures.iter().map(|it| it.obligation).collect();
            }
            if !guesses.has_loops || (open.is_empty() && !self.options.report_invariants) {
                break;
            }
            let known = guesses.proved_count();
            guesses.aim_at(&attempt.condition, &open);
            attempt = self.attempt(procedure, &mut guesses, tier)?;
            is_skimmed = guesses.proved_count() == known;
        }
        let Attempt { condition, selectors } = attempt;
        let mut failures = self.decide(&condition, &selectors, &open, OnFailure::Explain)?;
        if guesses.has_loops && self.options.counterexamples {
            self.find_real_runs(&mut failures, &ROUNDS)?;
        }
        if !real.is_empty() {
            failures.append(&mut real);
            let place = |id| condition.goals.iter().position(|it| it.owner == Owner::Obligation(id));
            failures.sort_by_cached_key(|it| place(it.obligation));
        }
        // Skip the vacuity check after a failure: a failed assertion is assumed afterwards, and may itself be the
        // contradiction.
        let points = if failures.is_empty() { obligations(procedure, true) } else { Vec::new() };
        let vacuous = self.unreachable(points, &condition, &selectors)?;
        let invariants = guesses.report(&mut self.terms, procedure, &condition);
        Ok(Outcome { failures, vacuous, invariants, cost: self.cost })
    }

    fn attempt(&mut self, procedure: &Procedure, guesses: &mut Guesses, tier: Tier) -> Result<Attempt, Error> {
        guesses.begin(tier);
        for regeneration in 0.. {
            if self.options.cancel.is_cancelled() {
                return Err(Error::Cancelled);
            }
            guesses.allows_firm = regeneration < MOST_REGENERATIONS;
            let condition = generate(procedure, &mut self.terms, guesses);
            self.define(&condition.definitions);
            let failed = match tier {
                Tier::Free => condition.goals.iter().filter_map(|it| guess_of(it.owner)).collect(),
                _ => self.failing_guesses(&condition)?,
            };
            log!(
                2,
                " {tier:?}: {} guesses, {} failed, {} goals",
                condition.guesses.len(),
                failed.len(),
                condition.goals.len()
            );
            for (key, _) in &condition.guesses {
                log!(3, "   {} {}", if failed.contains(key) { "dropped" } else { "kept" }, self.show(key.formula));
            }
            let is_void = condition.guesses.iter().any(|(key, guess)| *guess == Guess::Firm && failed.contains(key));
            guesses.record(&condition, &failed, is_void);
            if !is_void {
                let selectors = selectors(&condition, &failed);
                return Ok(Attempt { condition, selectors });
            }
        }
        unreachable!("a condition with no firm guess is never void")
    }

    /// Drops candidate invariants until the rest are inductive together, as Houdini does, and returns the dropped ones.
    fn failing_guesses(&mut self, condition: &Condition) -> Result<FxHashSet<GuessKey>, Error> {
        let goals: Vec<_> = condition.goals.iter().filter_map(|it| Some((guess_of(it.owner)?, *it))).collect();
        let (mut failed, mut proved_alone, mut suspect) = (FxHashSet::default(), FxHashSet::default(), None);
        self.shed_lemmas(50);
        loop {
            let is_open = |at: &usize| !failed.contains(&goals[*at].0) && !proved_alone.contains(at);
            let open: Vec<usize> =
                suspect.take().map_or_else(|| (0..goals.len()).filter(is_open).collect(), |at| vec![at]);
            if open.is_empty() {
                return Ok(failed);
            }
            let cases: Vec<Id> = open.iter().map(|at| self.failing(&goals[*at].1)).collect();
            let groups: Vec<Id> = open.iter().map(|at| self.terms.condition(goals[*at].1.path)).collect();
            let assumptions = &selectors(condition, &failed);
            let question = Question {
                assumptions,
                cases: &cases,
                groups: Some(&groups),
                reaches: &[USUAL_REACH],
                rounds: GUESS_ROUNDS,
                insists: open.len() > 1,
            };
            let dropped: Vec<usize> = match self.ask(question)? {
                Answer::Impossible => {
                    proved_alone.extend(open);
                    continue;
                }
                Answer::Possible(case, mut found) => {
                    let is_checked = |at: &usize| groups[*at] == groups[case] || !self.terms.is_quantified(cases[*at]);
                    (0..open.len())
                        .filter(is_checked)
                        .filter(|at| found.0.truth(&self.terms, cases[*at]) == Some(true))
                        .collect()
                }
                Answer::Unknown(Some(case), _) if open.len() > 1 => {
                    suspect = Some(open[case]);
                    continue;
                }
                Answer::Unknown(..) => (0..open.len()).collect(),
            };
            failed.extend(dropped.into_iter().map(|at| goals[open[at]].0));
            proved_alone.clear();
            self.shed_lemmas(600);
        }
    }
}

fn guess_of(owner: Owner) -> Option<GuessKey> {
    if let Owner::Guess(key) = owner { Some(key) } else { None }
}

fn selectors(condition: &Condition, failed: &FxHashSet<GuessKey>) -> Vec<Id> {
    let kept = condition.guesses.iter().filter(|it| !failed.contains(&it.0));
    kept.filter_map(|it| if let Guess::Selected(selector) = it.1 { Some(selector) } else { None }).collect()
}
