//! Which methods of the sources a proposal may call.

use jvouch_contracts::{contract, is_immutable, is_source};
use jvouch_effects::{Node, Traits, standing, summary};
use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::tree::{LoopKind, Part, StmtKind};
use jvouch_semantics::{Db, class, method};
use rustc_hash::FxHashSet;

use crate::code::{found_in, reachable};

#[derive(Clone, Copy)]
pub(crate) struct Queries<'db> {
    pub db: &'db dyn Db,
    /// The methods that seemed to end and not to throw, but were not proved to.
    pub partial: &'db FxHashSet<MethodId>,
}

impl Queries<'_> {
    /// Whether a spec in that class can name the method, and is likely to be allowed to rely on it.
    pub fn allows(self, id: MethodId, from: ClassId) -> bool {
        let (db, declared) = (self.db, method(self.db, id));
        let package = |id| class(db, id).map(|it| it.package);
        let is_visible = id.class == from
            || declared.flags.contains(Flags::PUBLIC)
            || !declared.flags.contains(Flags::PRIVATE) && package(id.class) == package(from);
        is_visible
            && is_source(db, id.class)
            && contract(db, id).is_pure
            && is_immutable(&declared.result)
            && !summary(db, Node::Method(id)).traits.contains(Traits::VARIES)
            && reachable(db, vec![id]).all(|it| self.returns_if_callees_do(it))
    }

    pub fn reads_heap(self, id: MethodId) -> bool {
        let effects = summary(self.db, Node::Method(id));
        !effects.reads.is_empty() || effects.traits.contains(Traits::READS_ANYTHING)
    }

    fn returns_if_callees_do(self, id: MethodId) -> bool {
        let (db, called) = (self.db, contract(self.db, id));
        let may_throw = called.cases.iter().any(|it| !it.is_exceptional() && it.allowed_exceptions().next().is_some());
        if !is_source(db, id.class) {
            return called.built_in && !may_throw;
        }
        let obstacles = found_in(db, id, |part| match part {
            Part::Stmt(stmt) => match &stmt.kind {
                StmtKind::Loop(it) if !matches!(it.kind, LoopKind::ForEach(_)) => it.specs.decreases.is_empty(),
                kind => matches!(kind, StmtKind::Throw(_)),
            }
            .then_some(()),
            Part::Expr(_) => None,
        });
        called.by_user
            && !may_throw
            && obstacles.is_empty()
            && !self.partial.contains(&id)
            && standing(db, id).component.is_empty()
    }
}
