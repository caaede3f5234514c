//! Who calls whom among the proposals.

use jvouch_semantics::Db;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Reversed};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::code::callees;
use crate::proposal::{Proposal, Stage};

pub(super) struct Order {
    /// Between the indices of proposals.
    calls: DiGraphMap<usize, (), FxBuildHasher>,
    /// Methods that call each other, and so are tried together. Callees come first.
    groups: Vec<Vec<usize>>,
}

impl Order {
    pub fn of(db: &dyn Db, proposals: &[Proposal]) -> Order {
        let methods = || proposals.iter().enumerate().filter_map(|(index, it)| Some((it.method?, index)));
        let (indices, mut calls) = (methods().collect::<FxHashMap<_, _>>(), DiGraphMap::default());
        for (id, index) in methods() {
            calls.add_node(index);
            calls.extend(callees(db, id).iter().filter_map(|callee| Some((index, *indices.get(callee)?))));
        }
        Order { groups: tarjan_scc(&calls), calls }
    }

    /// Puts on trial the methods whose callees are all settled.
    pub fn start_ready(&self, proposals: &mut [Proposal]) {
        for group in &self.groups {
            let is_open =
                |index: usize| proposals[index].stage == Stage::Waiting || proposals[index].stage.is_on_trial();
            let mut called = group.iter().flat_map(|index| self.calls.neighbors(*index));
            if called.all(|callee| !is_open(callee) || group.contains(&callee)) {
                for &index in group {
                    if proposals[index].stage == Stage::Waiting {
                        proposals[index].stage = Stage::Safety;
                    }
                }
            }
        }
    }

    /// Makes a method start anew, with all that rests on its contract.
    pub fn restart(&self, index: usize, proposals: &mut [Proposal]) {
        let mut callers = Dfs::new(Reversed(&self.calls), index);
        while let Some(caller) = callers.next(Reversed(&self.calls)) {
            let proposal = &mut proposals[caller];
            if proposal.stage != Stage::Withdrawn {
                proposal.clauses.clear();
                proposal.stage = Stage::Waiting;
            }
        }
    }
}
