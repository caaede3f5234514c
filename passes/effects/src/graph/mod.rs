//! The call graph, explored from the node that a query asks about.
//!
//! Every answer depends only on what that node reaches, so it is the same for any order of queries and any threads.

mod components;
mod evaluate;
mod solve;
mod standing;
mod widening;

use std::sync::Arc;

use jvouch_contracts::is_seen;
use jvouch_semantics::Db;
use jvouch_semantics::model::MethodId;
use rustc_hash::FxHashSet;
pub use standing::{Standing, called_in_specs, standing};
pub(crate) use widening::MOST_REACHED;

use crate::facts::Edge;
use crate::node::{Node, NodeKey};
use crate::nodes::facts;
use crate::summary::Summary;

pub fn summary(db: &dyn Db, node: Node) -> &Summary {
    #[salsa::tracked(returns(deref))]
    fn summary_query(db: &dyn Db, key: NodeKey) -> Arc<Summary> {
        let node = widening::stand_in(db, key.node(db));
        let order = components::reached_from(db, node);
        // Callees come first, so that no query recurses deeply.
        let solved = order.iter().map(|it| solve::solution(db, *it)).last();
        solved.and_then(|it| it.get(&node)).expect("a node's own component comes last").clone()
    }
    summary_query(db, NodeKey::new(db, node))
}

/// The methods that a library may call directly for this step, in the sources and in what jvouch compiled.
pub fn callbacks(db: &dyn Db, node: Node) -> &[MethodId] {
    #[salsa::tracked(returns(deref))]
    fn callbacks_query(db: &dyn Db, key: NodeKey) -> Vec<MethodId> {
        let methods = entries(db, key).iter().filter_map(|it| if let Node::Method(id) = it { Some(*id) } else { None });
        methods.collect()
    }
    callbacks_query(db, NodeKey::new(db, node))
}

/// Like [`callbacks`], but also includes lambdas and the local classes of dependencies that jvouch compiled.
pub fn code_called_back(db: &dyn Db, node: Node) -> impl Iterator<Item = Node> {
    entries(db, NodeKey::new(db, node)).iter().flat_map(move |&entry| match entry {
        Node::Lambdas(..) => edges(db, entry).iter().map(|it| it.0).collect(),
        _ => vec![entry],
    })
}

/// The nodes at which a library enters code that jvouch has seen, sorted.
#[salsa::tracked(returns(deref))]
fn entries(db: &dyn Db, key: NodeKey) -> Vec<Node> {
    let is_entry = |node: &Node| match node {
        Node::Method(id) => is_seen(db, id.class),
        _ => matches!(node, Node::Lambda(..) | Node::Lambdas(..) | Node::Shipped(..)),
    };
    let (mut pending, mut seen) = (vec![key.node(db)], FxHashSet::default());
    seen.extend(matches!(pending[0], Node::Lambda(..)).then_some(pending[0]));
    while let Some(node) = pending.pop() {
        let callees = if is_run_by_library(db, node) { edges(db, node) } else { &[] };
        pending.extend(callees.iter().filter(|it| it.1 != Edge::Spec && seen.insert(it.0)).map(|it| it.0));
    }
    let mut found: Vec<Node> = seen.into_iter().filter(is_entry).collect();
    found.sort();
    found
}

/// Whether a library makes the node's calls, and not the user's code.
fn is_run_by_library(db: &dyn Db, node: Node) -> bool {
    use Node::*;
    match node {
        // The implicit `equals`, `hashCode` and `toString` of a record run in the JDK.
        Method(id) => !is_seen(db, id.class) || jvouch_contracts::is_derived_from_components(db, id),
        Overriders(..) | Hooks(..) | Implementers { .. } | Held(..) | Combined(..) | ObjectMethods(_) | Callbacks => {
            true
        }
        _ => false,
    }
}

/// The nodes that a node leads to, sorted, each with its strongest edge. Most edits leave this list unchanged, so the
/// queries that use it need not run again.
fn edges(db: &dyn Db, node: Node) -> &[(Node, Edge)] {
    #[salsa::tracked(returns(deref))]
    fn edges_query(db: &dyn Db, key: NodeKey) -> Vec<(Node, Edge)> {
        let mut edges: Vec<_> = facts(db, key.node(db)).calls().map(|it| (it.node, it.edge)).collect();
        edges.sort();
        edges.dedup_by_key(|it| it.0);
        edges
    }
    edges_query(db, NodeKey::new(db, node))
}
