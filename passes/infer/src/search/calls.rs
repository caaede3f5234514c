//! Who calls whom in the sources.

use jvouch_semantics::model::{Flags, MethodId};
use jvouch_semantics::{Db, class, classes_in, method, source_files};
use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub(super) struct Calls {
    graph: DiGraphMap<MethodId, (), FxBuildHasher>,
    /// The methods' topological ranks. Callees have lower ranks, and mutually recursive methods have the same rank.
    ranks: FxHashMap<MethodId, usize>,
}

impl Calls {
    pub fn of(db: &dyn Db) -> Calls {
        let mut graph = DiGraphMap::default();
        let classes = source_files(db).iter().flat_map(|it| classes_in(db, *it)).filter_map(|it| class(db, *it));
        for id in classes.flat_map(|it| &it.methods).map(|it| it.id) {
            graph.extend(crate::code::callees(db, id).into_iter().map(|callee| (id, callee)));
        }
        let components = kosaraju_scc(&graph).into_iter().enumerate();
        let ranks = components.flat_map(|(rank, methods)| methods.into_iter().map(move |id| (id, rank))).collect();
        Calls { graph, ranks }
    }

    pub fn callees(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        self.graph.neighbors(id)
    }

    /// The method's callees that do not lead back to it.
    pub fn lower_callees(&self, id: MethodId) -> impl Iterator<Item = MethodId> {
        self.callees(id).filter(move |it| self.ranks.get(it) != self.ranks.get(&id))
    }

    /// The method, its callees, and those of the private ones among them.
    pub fn checked_in(&self, db: &dyn Db, id: MethodId) -> FxHashSet<MethodId> {
        self.through_private(db, id, Direction::Outgoing)
    }

    /// The method, and those in whose proofs a call of it is checked. A private one is checked in its own callers.
    pub fn with_callers(&self, db: &dyn Db, id: MethodId) -> FxHashSet<MethodId> {
        self.through_private(db, id, Direction::Incoming)
    }

    fn through_private(&self, db: &dyn Db, id: MethodId, direction: Direction) -> FxHashSet<MethodId> {
        let (mut found, mut pending) = (FxHashSet::from_iter([id]), vec![id]);
        while let Some(next) = pending.pop() {
            let reached = self.graph.neighbors_directed(next, direction).filter(|it| found.insert(*it));
            pending.extend(reached.filter(|it| method(db, *it).flags.contains(Flags::PRIVATE)));
        }
        found
    }
}
