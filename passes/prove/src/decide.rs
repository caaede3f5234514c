//! Decides the obligations of one condition: all at once, and apart only where that fails.

use jvouch_ir::ObligationId;
use jvouch_solve::Error;
use jvouch_wp::{Condition, Goal, Id, Owner, Path};

use crate::log::log;
use crate::refine::{Breadth, Reach};
use crate::search::{Answer, Question, Search, USUAL_REACH};
use crate::{Failure, Obstacle, Verdict};

pub const REACHES: [Reach; 3] = [
    USUAL_REACH,
    Reach { breadth: Breadth::Edges, ..USUAL_REACH },
    Reach { fuel: 4, breadth: Breadth::Edges, ..USUAL_REACH },
];
const JOINT_ROUNDS: u32 = 8;
const SINGLE_ROUNDS: u32 = 60;
/// How many lemmas about other goals a goal that is tried alone puts up with.
const TOLERATED_LEMMAS: usize = 200;

/// What to do about an obligation that is not proved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnFailure {
    /// Return it at once and unexamined, since better loop invariants may yet be found.
    Stop,
    Explain,
}

impl Search<'_> {
    /// The formula that holds of the runs that break the goal.
    pub fn failing(&mut self, goal: &Goal) -> Id {
        let broken = self.terms.not(goal.formula);
        self.terms.link(self.terms.condition(goal.path), broken)
    }

    pub fn decide(
        &mut self,
        condition: &Condition,
        assumptions: &[Id],
        on_failure: OnFailure,
    ) -> Result<Vec<Failure>, Error> {
        let obligation_of =
            |at: usize| if let Owner::Obligation(id) = condition.goals[at].owner { Some(id) } else { None };
        let mut pending =
            vec![(0..condition.goals.len()).filter(|at| obligation_of(*at).is_some()).collect::<Vec<_>>()];
        let mut failures: Vec<(usize, Failure)> = Vec::new();
        while let Some(mut group) = pending.pop() {
            group.retain(|at| failures.iter().all(|it| Some(it.1.obligation) != obligation_of(*at)));
            if group.is_empty() {
                continue;
            }
            self.shed_lemmas(if group.len() == 1 && pending.is_empty() && failures.is_empty() {
                usize::MAX
            } else {
                TOLERATED_LEMMAS
            });
            let cases: Vec<Id> = group.iter().map(|at| self.failing(&condition.goals[*at])).collect();
            group
                .iter()
                .for_each(|at| log!(3, "  goal {:?}: {}", obligation_of(*at), self.show(condition.goals[*at].formula)));
            log!(2, " asking for {} goals from {:?} after {:?}", group.len(), obligation_of(group[0]), self.cost);
            let rounds = if group.len() == 1 { SINGLE_ROUNDS } else { JOINT_ROUNDS };
            let (at, verdict) =
                match self.ask(Question { assumptions, cases: &cases, groups: None, reaches: &REACHES, rounds })? {
                    Answer::Impossible => continue,
                    Answer::Possible(case, _) if on_failure == OnFailure::Stop || !self.options.counterexamples => {
                        (group.remove(case), Some(Verdict::Undecided(Obstacle::Quantifiers)))
                    }
                    Answer::Possible(case, found) => {
                        let at = group.remove(case);
                        (at, self.examine(condition, &condition.goals[at], assumptions, *found)?)
                    }
                    Answer::Unknown(_, obstacle) if group.len() == 1 || self.is_spent() => {
                        (group.remove(0), Some(Verdict::Undecided(obstacle)))
                    }
                    Answer::Unknown(blamed, _) => {
                        let part = blamed.map_or(0..group.len() / 2, |case| case..case + 1);
                        let part = group.drain(part).collect();
                        pending.extend([group, part]);
                        continue;
                    }
                };
            pending.push(group);
            failures.extend(
                obligation_of(at).zip(verdict).map(|(obligation, verdict)| (at, Failure { obligation, verdict })),
            );
            if on_failure == OnFailure::Stop {
                break;
            }
        }
        failures.sort_by_key(|it| it.0);
        Ok(failures.into_iter().map(|it| it.1).collect())
    }

    /// Those of the points that no run reaches.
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
            let question = Question { assumptions, cases: &cases, groups: None, reaches: &[USUAL_REACH], rounds: 2 };
            match if cases.is_empty() { Answer::Impossible } else { self.ask(question)? } {
                Answer::Impossible => vacuous.insert(0, point),
                Answer::Possible(case, _) | Answer::Unknown(Some(case), _) => reached.push(paths[case]),
                Answer::Unknown(None, _) => {}
            }
        }
        Ok(vacuous)
    }
}
