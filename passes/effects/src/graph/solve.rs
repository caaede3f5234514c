//! The fixpoint within one strongly connected component.

use std::collections::VecDeque;
use std::sync::Arc;

use jvouch_semantics::Db;
use petgraph::visit::{DfsPostOrder, Walker};
use rustc_hash::{FxHashMap, FxHashSet};

use super::components::{Component, explore};
use super::edges;
use super::evaluate::Evaluation;
use crate::node::Node;
use crate::nodes::facts;
use crate::summary::Summary;

type Summaries = FxHashMap<Node, Arc<Summary>>;

/// The summaries of the component's members.
#[salsa::tracked]
pub(super) fn solution(db: &dyn Db, component: Component) -> Summaries {
    let members = component.members(db);
    let below: FxHashMap<Node, &Summary> =
        component.callees(db).iter().map(|(node, its)| (*node, &*solution(db, *its)[node])).collect();
    // A callee that is neither in this component nor in one below it has been widened.
    let resolve = |it| if below.contains_key(&it) || members.binary_search(&it).is_ok() { it } else { Node::Widened };
    let inside = |node| edges(db, node).iter().map(|it| resolve(it.0)).filter(|it| !below.contains_key(it)).collect();
    let graph = explore([members[0]], inside);
    let mut queue: VecDeque<Node> = DfsPostOrder::new(&graph, members[0]).iter(&graph).collect();
    let mut queued: FxHashSet<Node> = queue.iter().copied().collect();
    let mut summaries = Summaries::default();
    while let Some(node) = queue.pop_front() {
        queued.remove(&node);
        let lookup = |callee| {
            let found = |it| below.get(&it).copied().or_else(|| summaries.get(&it).map(|it| &**it));
            found(callee).or_else(|| found(resolve(callee)))
        };
        let summary = Evaluation::run(db, facts(db, node), lookup(node), &lookup);
        if summaries.get(&node).is_none_or(|old| **old != summary) {
            summaries.insert(node, Arc::new(summary));
            queue.extend(graph.neighbors_directed(node, petgraph::Incoming).filter(|it| queued.insert(*it)));
        }
    }
    summaries
}
