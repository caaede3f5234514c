//! From a symbolic run and a method's effects to clauses that may hold.

mod effects;
mod faults;
mod invariants;
mod loops;
mod results;
mod wording;

use jvouch_contracts::{assigns_local, code_of};
use jvouch_effects::{Node, Summary, summary};
use jvouch_semantics::model::{Method, MethodId, Name};
use jvouch_semantics::tree::{LocalId, MemberCode, Owner, Part, Variable};
use jvouch_semantics::{Db, method};

use crate::execute::Run;
use crate::print::Printer;
use crate::proposal::Clause;
use crate::queries::Queries;
pub(crate) use invariants::class_invariants;

/// A value that takes more characters than this is split into cases.
const COMFORTABLE_LENGTH: usize = 90;
/// No clause is longer than this.
const LONGEST_CLAUSE: usize = 300;

pub(crate) struct Candidates<'db> {
    db: &'db dyn Db,
    declared: &'db Method,
    code: &'db MemberCode,
    run: Run<'db>,
    variables: Vec<&'db Variable>,
    names: Vec<Name>,
}

impl<'db> Candidates<'db> {
    pub fn of(queries: Queries<'db>, id: MethodId) -> Option<Candidates<'db>> {
        let db = queries.db;
        let code = code_of(db, Owner::Method(id))?;
        let variables: Vec<_> = code.parameters.iter().chain(crate::code::variables(db, id)).collect();
        let names = variables.iter().map(|it| it.name).collect();
        Some(Candidates { db, declared: method(db, id), code, run: Run::of(queries, id, code), variables, names })
    }

    fn effects(&self) -> &Summary {
        summary(self.db, Node::Method(self.declared.id))
    }

    fn is_assigned(&self, local: LocalId) -> bool {
        self.code.block.statements.iter().any(|it| assigns_local(Part::Stmt(it), local))
    }

    /// For a clause about the method's start.
    fn printer(&self) -> Printer<'_> {
        Printer { variables: &self.names, reassigned: &[], heap_changes: false, wraps: false, nesting: 0 }
    }

    /// For a clause about any later point.
    fn later_printer(&self) -> Printer<'_> {
        Printer { heap_changes: !self.effects().writes_nothing() && !self.declared.is_constructor(), ..self.printer() }
    }

    /// Everything but what rules out faults.
    pub fn promises(&self, with_loops: bool) -> Vec<Clause> {
        let mut clauses = self.results();
        clauses.extend(self.throws());
        clauses.extend(self.frame());
        clauses.extend(self.measure());
        clauses.extend(self.run.loops.iter().filter(|_| with_loops).flat_map(|guess| self.loop_clauses(guess)));
        clauses
    }
}
