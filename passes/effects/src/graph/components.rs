//! The strongly connected components that a node reaches.

use jvouch_semantics::Db;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::edges;
use super::widening::{is_wide, specified_nodes, stand_in};
use crate::node::Node;

pub(super) type Graph = DiGraphMap<Node, (), FxBuildHasher>;

/// A strongly connected component. Its identity includes the components below it, so all queries that reach it share
/// one solution.
#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub(super) struct Component {
    /// Sorted.
    #[returns(deref)]
    pub members: Vec<Node>,
    /// The nodes outside the component that its members lead to, sorted.
    #[returns(deref)]
    pub callees: Vec<(Node, Component)>,
}

/// The components in an order with callees first, and the component of each node.
#[derive(Default, PartialEq, Eq)]
struct Condensation {
    order: Vec<Component>,
    of_node: FxHashMap<Node, Component>,
}

/// The components to solve for a node: some of those that it reaches, callees first, and then its own.
pub(super) fn reached_from(db: &dyn Db, node: Node) -> Vec<Component> {
    if !is_wide(db, node) {
        return condense(db, &explore([node], |it| edges(db, it).iter().map(|it| it.0).collect()), None).order;
    }
    let shared = specified_condensation(db);
    if let Some(own) = shared.of_node.get(&node) {
        return vec![*own];
    }
    let graph = explore_widely(db, vec![node], |it| shared.of_node.contains_key(&it));
    condense(db, &graph, Some(shared)).order
}

/// The components that all specified code reaches. Wide nodes reach mostly the same code, so they share this one
/// search.
#[salsa::tracked]
fn specified_condensation(db: &dyn Db) -> Condensation {
    let roots = specified_nodes(db).iter().copied().chain([Node::Widened]).collect();
    condense(db, &explore_widely(db, roots, |_| false), None)
}

/// The graph that the roots reach.
pub(super) fn explore(roots: impl IntoIterator<Item = Node>, mut callees: impl FnMut(Node) -> Vec<Node>) -> Graph {
    let (mut graph, mut pending) = (Graph::default(), Vec::from_iter(roots));
    pending.iter().for_each(|it| _ = graph.add_node(*it));
    while let Some(node) = pending.pop() {
        for callee in callees(node) {
            pending.extend((!graph.contains_node(callee)).then_some(callee));
            graph.add_edge(node, callee, ());
        }
    }
    graph
}

fn explore_widely(db: &dyn Db, roots: Vec<Node>, is_known: impl Fn(Node) -> bool) -> Graph {
    // Whatever a node that is not wide reaches is not wide either, so it needs no test.
    let mut narrow = FxHashSet::default();
    explore(roots, |node| {
        let callees = if is_known(node) { &[] } else { edges(db, node) }.iter().map(|it| it.0);
        if narrow.contains(&node) || !is_wide(db, node) {
            narrow.extend(callees.clone());
        }
        callees.map(|it| if narrow.contains(&it) { it } else { stand_in(db, it) }).collect()
    })
}

fn condense(db: &dyn Db, graph: &Graph, known: Option<&Condensation>) -> Condensation {
    let mut found = Condensation::default();
    for mut members in kosaraju_scc(graph) {
        if let Some(component) = known.and_then(|it| it.of_node.get(&members[0])) {
            found.of_node.insert(members[0], *component);
            continue;
        }
        members.sort();
        let reached = members.iter().flat_map(|it| graph.neighbors(*it));
        let mut callees: Vec<_> = reached.filter_map(|it| Some((it, *found.of_node.get(&it)?))).collect();
        callees.sort_by_key(|it| it.0);
        callees.dedup();
        let component = Component::new(db, members, callees);
        found.of_node.extend(component.members(db).iter().map(|it| (*it, component)));
        found.order.push(component);
    }
    found
}
