//! What a pass has found. A statement may be visited more than once, and a fact must hold at each visit.

use jvouch_core::{Body, Operands, Stmt, StmtKind, walk_deep};
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::{Expr, ExprKind};
use rustc_hash::FxHashMap;

use super::address;
use crate::findings::mismatch;
use crate::results::sources_of;
use crate::{Claim, Findings, Need, Note, Point};

/// A statement's address, and whether the place is after it.
type Place = (usize, bool);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Unknown,
    Trusted,
    Sure,
}

pub(super) struct Record {
    pub at: Place,
    pub wants_facts: bool,
    found: Findings,
    /// The place of each need.
    places: Vec<Place>,
    facts: FxHashMap<Place, Vec<(Expr, Claim, Standing)>>,
}

impl Record {
    pub fn new(wants_facts: bool) -> Record {
        Record {
            at: (0, false),
            wants_facts,
            found: Findings::default(),
            places: Vec::new(),
            facts: FxHashMap::default(),
        }
    }

    pub fn clear(&mut self) {
        *self = Record::new(self.wants_facts);
    }

    pub fn has_mismatch(&self) -> bool {
        !self.found.mismatches.is_empty()
    }

    pub fn mismatch(&mut self, span: Span, message: String, declaration: Option<Span>) {
        if self.found.mismatches.iter().all(|it| it.span != span) {
            self.found.mismatches.push(mismatch(span, message, declaration));
        }
    }

    pub fn need(&mut self, (operand, claim): (&Expr, Claim), blame: Span, message: String, declaration: Option<Span>) {
        let is_same =
            |(need, at): (&Need, &Place)| *at == self.at && need.note.operand == *operand && need.note.claim == claim;
        if !self.found.needs.iter().zip(&self.places).any(is_same) {
            let note = Note { point: Point { statement: 0, is_after: self.at.1 }, operand: operand.clone(), claim };
            self.found.needs.push(Need { note, blame, message, declaration });
            self.places.push(self.at);
        }
    }

    pub fn assume(&mut self, span: Span, what: &'static str) {
        self.found.assumptions.push((span, what));
    }

    pub fn fact(&mut self, operand: &Expr, claim: Claim, standing: Standing) {
        let facts = self.facts.entry(self.at).or_default();
        match facts.iter_mut().find(|it| it.0 == *operand && it.1 == claim) {
            Some(known) => known.2 = known.2.min(standing),
            None => facts.push((operand.clone(), claim, standing)),
        }
    }

    pub fn finish(mut self, body: &Body) -> (Findings, Vec<Note>) {
        self.found.assumptions.sort();
        self.found.assumptions.dedup();
        if self.places.is_empty() && self.facts.is_empty() {
            return (self.found, Vec::new());
        }
        let mut statements = Vec::new();
        walk_deep(&body.block, &mut |stmt| statements.push(stmt));
        self.promote_trusted_facts(&statements);
        let mut notes = Vec::new();
        for (stmt, statement) in statements.iter().zip(0..) {
            let own = self.found.needs.iter_mut().zip(&self.places).filter(|it| it.1.0 == address(stmt));
            own.for_each(|(need, _)| need.note.point.statement = statement);
            for is_after in [false, true] {
                let facts = self
                    .facts
                    .remove(&(address(stmt), is_after))
                    .into_iter()
                    .flatten()
                    .filter(|it| it.2 == Standing::Sure);
                notes.extend(facts.map(|(operand, claim, _)| Note {
                    point: Point { statement, is_after },
                    operand,
                    claim,
                }));
            }
        }
        (self.found, notes)
    }

    /// Makes a trusted fact count only if its value flows to a need or to the caller. Otherwise the branch of
    /// `if (line == null)` would look like dead code.
    fn promote_trusted_facts(&mut self, statements: &[&Stmt]) {
        let needed = self.found.needs.iter().zip(&self.places).map(|(need, at)| (at.0, &need.note.operand));
        let returned = statements.iter().filter(|it| self.places.is_empty() && matches!(it.kind, StmtKind::Return(_)));
        let mut pending: Vec<(usize, &Expr)> = needed
            .chain(returned.flat_map(|it| it.operands().into_iter().map(|operand| (address(it), operand))))
            .collect();
        let mut seen = Vec::new();
        while let Some((at, operand)) = pending.pop() {
            for source in sources_of(operand) {
                let facts = self.facts.get_mut(&(at, false)).into_iter().flatten();
                if let Some(fact) =
                    facts.filter(|it| it.1 == Claim::NonNull && it.2 != Standing::Unknown).find(|it| it.0 == *source)
                {
                    fact.2 = Standing::Sure;
                } else if !seen.contains(&&source.kind) {
                    seen.push(&source.kind);
                    let defining = statements.iter().filter(|it| defines(it, source));
                    pending
                        .extend(defining.flat_map(|it| given_by(it).into_iter().map(|operand| (address(it), operand))));
                }
            }
        }
    }
}

fn defines(stmt: &Stmt, source: &Expr) -> bool {
    match (&stmt.kind, &source.kind) {
        (StmtKind::Let(variable, _), ExprKind::Local(id)) => variable.id == *id,
        (StmtKind::Assign(assigned, _), ExprKind::Local(id)) => assigned == id,
        (
            StmtKind::Write { place: Expr { kind: ExprKind::Field { field, .. }, .. }, .. },
            ExprKind::Field { field: read, .. },
        ) => field == read,
        _ => false,
    }
}

/// The operands that may become the value which a statement defines.
fn given_by(stmt: &Stmt) -> Vec<&Expr> {
    if let StmtKind::Write { value, .. } = &stmt.kind { vec![value] } else { stmt.operands() }
}
