//! Looks for a run that really fails, in a copy of the procedure whose loops are unrolled a few times instead of being
//! havocked.

use jvouch_ir::{Loop, ObligationId, Procedure, Statement, Term};
use jvouch_solve::Error;
use jvouch_wp::{NoGuesses, generate};

use crate::decide::OnFailure;
use crate::log::log;
use crate::search::Search;
use crate::{Counterexample, Failure, Options, Verdict};

/// The numbers of iterations to unroll, tried in turn.
pub const ROUNDS: [u32; 2] = [2, 8];
const MOST_STATEMENTS: usize = 3000;

struct Unroller<'a> {
    rounds: u32,
    /// The obligations that are looked at.
    open: &'a [ObligationId],
    room: usize,
}

impl Unroller<'_> {
    /// None if the copy gets too long.
    fn statements(&mut self, statements: &[Statement]) -> Option<Vec<Statement>> {
        let mut copy = Vec::new();
        for statement in statements {
            self.room = self.room.checked_sub(1)?;
            match statement {
                Statement::If(condition, then, otherwise) => {
                    copy.push(Statement::If(condition.clone(), self.statements(then)?, self.statements(otherwise)?));
                }
                Statement::Block(label, body) => copy.push(Statement::Block(*label, self.statements(body)?)),
                Statement::Loop(repeated) => self.unroll(repeated, &mut copy)?,
                Statement::Assert(id, formula) if !self.open.contains(id) => {
                    copy.push(Statement::Assume(formula.clone()))
                }
                Statement::Check(id, _) if !self.open.contains(id) => {}
                other => copy.push(other.clone()),
            }
        }
        Some(copy)
    }

    /// Unrolls a loop. One extra copy of the body lets the run take the loop's exit.
    fn unroll(&mut self, repeated: &Loop, copy: &mut Vec<Statement>) -> Option<()> {
        for round in 0..=self.rounds {
            for invariant in &repeated.invariants {
                let id = if round == 0 { invariant.on_entry } else { invariant.maintained };
                copy.extend(self.open.contains(&id).then(|| Statement::Check(id, invariant.formula.clone())));
            }
            copy.extend(repeated.facts.iter().cloned().map(Statement::Assume));
            copy.extend(self.statements(&repeated.body)?);
        }
        copy.push(Statement::Assume(Term::bool(false)));
        Some(())
    }
}

pub fn is_in_doubt(failure: &Failure) -> bool {
    !matches!(failure.verdict, Verdict::Refuted(Counterexample { safe_rounds: None, .. }))
}

impl Search<'_> {
    /// Finds real runs for the failures that have none, or records how many iterations of each loop were found safe.
    pub fn find_real_runs(&mut self, failures: &mut [Failure], limits: &[u32]) -> Result<(), Error> {
        self.conversation = None;
        let mut open: Vec<ObligationId> =
            failures.iter().filter(|it| is_in_doubt(it)).map(|it| it.obligation).collect();
        for &rounds in limits {
            let mut unroller = Unroller { rounds, open: &open, room: MOST_STATEMENTS };
            let Some(body) = (!open.is_empty()).then(|| unroller.statements(&self.procedure.body)).flatten() else {
                break;
            };
            let unrolled = Procedure { body, ..self.procedure.clone() };
            let is_undecided =
                |it: &Failure| matches!(it.verdict, Verdict::Undecided(_)) && open.contains(&it.obligation);
            let is_early = limits.len() < ROUNDS.len() && !self.has_been_costly();
            let is_brief = rounds > ROUNDS[0] || is_early || !failures.iter().any(is_undecided);
            let options = Options { cross_check: false, solver_only: false, is_brief, ..self.options.clone() };
            let mut search = Search::new(&unrolled, self.solvers, &options);
            let condition = generate(&unrolled, &mut search.terms, &mut NoGuesses);
            search.define(&condition.definitions);
            log!(2, " unrolled {rounds} times: {} goals", condition.goals.len());
            let found = search.decide(&condition, &[], &open, OnFailure::Refute)?;
            self.stalled |= search.stalled;
            self.cost.add(&search.cost);
            for failure in failures.iter_mut().filter(|it| open.contains(&it.obligation)) {
                match (found.iter().find(|it| it.obligation == failure.obligation), &mut failure.verdict) {
                    (Some(real), _) if !is_in_doubt(real) => *failure = real.clone(),
                    (None, Verdict::Refuted(run)) => run.safe_rounds = Some(rounds),
                    _ => {}
                }
            }
            open.retain(|id| found.iter().all(|it| it.obligation != *id));
        }
        Ok(())
    }
}
