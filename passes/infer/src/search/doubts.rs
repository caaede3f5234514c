//! The clauses that held in every run and are not proved.

use camino::Utf8PathBuf;
use itertools::Itertools;
use jvouch_runtime::recording::MOST_COUNTED;
use jvouch_semantics::model::Code;
use jvouch_semantics::{Db, class, locate, method};

use super::board::Board;
use super::{Fault, Judge, Question, Search, Units};
use crate::proposal::{Clause, ClauseId, Proposal, Role};

pub(super) struct Doubt {
    id: ClauseId,
    /// The clause as it was when its proof failed.
    clause: Clause,
    /// Where it failed.
    units: Units,
}

/// A place that may break what held in every run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LikelyBug {
    pub path: Utf8PathBuf,
    /// The line, counted from 1, in the source without any proposals. The lines in the notes are counted the same way.
    pub line: usize,
    pub message: String,
    pub notes: Vec<String>,
}

fn breaks_clause(fault: &Fault) -> bool {
    matches!(fault.code, Code::Precondition | Code::Postcondition | Code::Invariant)
}

impl Board<'_> {
    pub fn note_doubt(&mut self, id: ClauseId, faults: &[&Fault]) {
        let observed = self.clause(id).filter(|it| it.observations.is_some() && it.is_live());
        if let Some(clause) =
            observed.filter(|_| faults.iter().all(|it| breaks_clause(it)) && self.doubts.iter().all(|it| it.id != id))
        {
            let (clause, mut units) = (Clause { serves: None, ..clause.clone() }, Units::default());
            faults.iter().for_each(|it| units.add(it));
            self.doubts.push(Doubt { id, clause, units });
        }
    }
}

impl<J: Judge> Search<'_, J> {
    /// Proves the doubted clauses all together, so that one which fails only because another is missing is not listed.
    pub(super) fn likely_bugs(&mut self) -> Result<Vec<LikelyBug>, J::Error> {
        let (mut proposals, mut units, mut ids) = (self.board.proposals.clone(), Units::default(), Vec::new());
        proposals.iter_mut().for_each(|it| it.is_withheld = false);
        for Doubt { id: (index, _), clause, units: failed } in &self.board.doubts {
            ids.push(((*index, proposals[*index].clauses.len()), failed));
            proposals[*index].clauses.push(clause.clone());
            units.methods.extend(&failed.methods);
            units.classes.extend(&failed.classes);
        }
        if units.is_empty() {
            return Ok(Vec::new());
        }
        let texts = self.texts(&proposals);
        self.judge.load(&texts);
        let faults = self.judge.faults(Question { units: Some(&units), is_brief: false, explains: true })?;
        let listed = faults.iter().filter(|it| breaks_clause(it)).filter_map(|fault| {
            let is_there = |failed: &Units| fault.class.is_some_and(|it| failed.has(it, fault.method));
            let ((index, clause), _) = ids.iter().find(|(id, failed)| fault.clause == Some(*id) && is_there(failed))?;
            likely_bug(self.judge.db(), &proposals[*index], &proposals[*index].clauses[*clause], fault)
        });
        Ok(listed
            .sorted()
            .dedup_by(|one, other| (&one.path, one.line, &one.message) == (&other.path, other.line, &other.message))
            .collect())
    }
}

fn likely_bug(db: &dyn Db, proposal: &Proposal, clause: &Clause, fault: &Fault) -> Option<LikelyBug> {
    let member =
        proposal.method.map(|id| method(db, id)).filter(|it| !it.is_constructor()).map(|it| format!(".{}", it.name));
    let owner = format!("{}{}", class(db, proposal.class)?.name, member.unwrap_or_default());
    let text = clause.forms.first()?.text.trim_start_matches("private ").trim_end_matches(';');
    let occasion = match clause.role {
        Role::Requires => "call",
        Role::ClassInvariant => "state",
        _ => "return",
    };
    let occasions = match clause.observations? {
        1 => format!("the one recorded {occasion}"),
        count => format!("all {count}{} recorded {occasion}s", if count == MOST_COUNTED { " or more" } else { "" }),
    };
    let (file, range) = locate(db, fault.blame);
    let before = &file.text(db)[..range.start().into()];
    Some(LikelyBug {
        path: file.path(db).clone(),
        line: 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count(),
        message: format!("likely bug: `{text}` held in {occasions} of `{owner}`, but may not hold here"),
        notes: fault.explanation.clone().map(|it| it.notes).unwrap_or_default(),
    })
}
