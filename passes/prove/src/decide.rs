//! Decides the obligations of one verification condition: all together first, and separately only if that fails.

use jvouch_ir::ObligationId;
use jvouch_solve::Error;
use jvouch_wp::{Condition, Goal, Id, Op, Owner, Path};
use rustc_hash::FxHashSet;

use crate::log::log;
use crate::refine::{Breadth, Reach};
use crate::search::{Answer, Question, Search, USUAL_REACH};
use crate::{Failure, Obstacle, Verdict};

pub const REACHES: [Reach; 3] = [
    USUAL_REACH,
    Reach { breadth: Breadth::Edges, ..USUAL_REACH },
    Reach { fuel: 4, breadth: Breadth::Edges, ..USUAL_REACH },
];
const JOINT_ROUNDS: u32 = 4;
/// If no more than this many goals cannot be proved together, each is tried alone.
const FEW_GOALS: usize = 24;
const MOST_WAYS: usize = 8;
const SINGLE_ROUNDS: u32 = 100;
/// How many lemmas about other goals are kept when a goal is tried alone.
const TOLERATED_LEMMAS: usize = 30;

/// What to do about an obligation that is not proved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnFailure {
    /// Examine it only if the failing run passes no loop, since better loop invariants may still be found.
    Note,
    Explain,
    /// As `Explain`, with little effort at a proof.
    Refute,
}

impl Search<'_> {
    /// The formula that is true of exactly the executions that violate the goal.
    pub fn failing(&mut self, goal: &Goal) -> Id {
        let broken = self.terms.not(goal.formula);
        self.terms.link(self.terms.condition(goal.path), broken)
    }

    /// Tries the open obligations, and returns those that are not proved.
    pub fn decide(
        &mut self,
        condition: &Condition,
        assumptions: &[Id],
        open: &[ObligationId],
        on_failure: OnFailure,
    ) -> Result<Vec<Failure>, Error> {
        let open: FxHashSet<ObligationId> = open.iter().copied().collect();
        let task = |(at, goal): (usize, &Goal)| match goal.owner {
            Owner::Obligation(id) if open.contains(&id) => Some((at, id)),
            _ => None,
        };
        let mut tasks: Vec<_> = condition.goals.iter().enumerate().filter_map(task).collect();
        if !self.options.solver_only {
            tasks.retain(|&(at, _)| !self.terms.holds_at_worst(condition.goals[at].path, condition.goals[at].formula));
            self.terms.enter(Path::ROOT);
        }
        let explains = on_failure != OnFailure::Note && self.options.counterexamples;
        let is_hasty = on_failure == OnFailure::Refute;
        let mut pending = vec![tasks];
        let mut failures: Vec<(usize, Failure)> = Vec::new();
        while let Some(mut group) = pending.pop() {
            group.retain(|task| failures.iter().all(|it| it.1.obligation != task.1));
            if group.is_empty() {
                continue;
            }
            let goals: Vec<Goal> = group.iter().map(|task| condition.goals[task.0]).collect();
            let (case, verdict) = match self.ask_about(&goals, assumptions, is_hasty)? {
                Answer::Impossible => continue,
                Answer::Possible(case, mut found) => {
                    let place = (condition, group[case].0);
                    if explains || self.options.counterexamples && !self.passes_a_loop(place, &mut found.0) {
                        (case, self.examine(place, assumptions, Ok(*found))?)
                    } else {
                        (case, Some(Verdict::Undecided(found.1.doubt.unwrap_or(Obstacle::Quantifiers))))
                    }
                }
                Answer::Unknown(..)
                    if group.len() == 1 && !is_hasty && self.proves_by_branch(&goals[0], assumptions)? =>
                {
                    continue;
                }
                Answer::Unknown(_, obstacle) if group.len() == 1 && explains => {
                    (0, self.examine((condition, group[0].0), assumptions, Err(obstacle))?)
                }
                Answer::Unknown(_, obstacle) if group.len() == 1 || self.is_spent() => {
                    (0, Some(Verdict::Undecided(obstacle)))
                }
                Answer::Unknown(..) => {
                    let size = if group.len() > FEW_GOALS { group.len().div_ceil(4) } else { 1 };
                    pending.extend(group.chunks(size).rev().map(<[_]>::to_vec));
                    continue;
                }
            };
            let (at, obligation) = group.remove(case);
            failures.extend(verdict.map(|verdict| (at, Failure { obligation, verdict })));
            pending.push(group);
        }
        failures.sort_by_key(|it| it.0);
        Ok(failures.into_iter().map(|it| it.1).collect())
    }

    fn ask_about(&mut self, goals: &[Goal], assumptions: &[Id], is_hasty: bool) -> Result<Answer, Error> {
        goals.iter().for_each(|goal| log!(4, "  goal {:?}: {}", goal.owner, self.show(goal.formula)));
        log!(2, " asking for {} goals from {:?} after {:?}", goals.len(), goals[0].owner, self.cost);
        self.shed_lemmas(TOLERATED_LEMMAS);
        let cases: Vec<Id> = goals.iter().map(|goal| self.failing(goal)).collect();
        let rounds = if goals.len() == 1 && !is_hasty { SINGLE_ROUNDS } else { JOINT_ROUNDS };
        self.ask(Question {
            assumptions,
            cases: &cases,
            groups: None,
            reaches: if is_hasty { &REACHES[..1] } else { &REACHES },
            rounds,
            insists: goals.len() == 1 && !is_hasty,
        })
    }

    /// Whether the goal can be proved separately on each path through the branches before it. A single path needs fewer
    /// lemmas.
    fn proves_by_branch(&mut self, goal: &Goal, assumptions: &[Id]) -> Result<bool, Error> {
        let mut ways = vec![(self.failing(goal), self.terms.facts_since(Path::ROOT, goal.path))];
        while ways.len() < MOST_WAYS {
            let is_join = |fact: &Id| *self.terms.op(*fact) == Op::IfThenElse;
            let join_in = |(way, (_, facts)): (usize, &(Id, Vec<Id>))| Some((way, facts.iter().rposition(is_join)?));
            let Some((way, at)) = ways.iter().enumerate().find_map(join_in) else { break };
            let (case, mut facts) = ways.remove(way);
            let join = self.terms.children(facts.remove(at));
            for (holds, branch) in [(true, join[1]), (false, join[2])] {
                let condition = self.terms.signed(join[0], holds);
                ways.push((self.terms.link(case, condition), [&facts[..], &self.terms.conjuncts(branch)].concat()));
            }
        }
        if ways.len() == 1 {
            return Ok(false);
        }
        for (case, _) in ways {
            self.shed_lemmas(0);
            let question = Question {
                assumptions,
                cases: &[case],
                groups: None,
                reaches: &REACHES,
                rounds: SINGLE_ROUNDS,
                insists: false,
            };
            if !matches!(self.ask(question)?, Answer::Impossible) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns the points that no execution reaches.
    pub fn unreachable(
        &mut self,
        points: Vec<ObligationId>,
        condition: &Condition,
        assumptions: &[Id],
    ) -> Result<Vec<ObligationId>, Error> {
        let (mut vacuous, mut reached) = (Vec::new(), Vec::<Path>::new());
        for point in points.into_iter().rev() {
            let paths: Vec<Path> = condition.reached.iter().filter(|it| it.0 == point).map(|it| it.1).collect();
            if paths
                .iter()
                .any(|path| *path == Path::ROOT || reached.iter().any(|it| self.terms.starts_with(*it, *path)))
            {
                continue;
            }
            let cases: Vec<Id> = paths.iter().map(|it| self.terms.condition(*it)).collect();
            let question = Question {
                assumptions,
                cases: &cases,
                groups: None,
                reaches: &[USUAL_REACH],
                rounds: 2,
                insists: false,
            };
            match if cases.is_empty() { Answer::Impossible } else { self.ask(question)? } {
                Answer::Impossible => vacuous.insert(0, point),
                Answer::Possible(case, _) | Answer::Unknown(Some(case), _) => reached.push(paths[case]),
                Answer::Unknown(None, _) => {}
            }
        }
        Ok(vacuous)
    }
}
