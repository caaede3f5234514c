//! Recursion, and the methods on which specs rely.

use std::sync::Arc;

use jvouch_contracts::{contract, is_source};
use jvouch_semantics::model::MethodId;
use jvouch_semantics::{Db, File, MethodKey, classes_in, source_files};
use petgraph::algo::kosaraju_scc;
use rustc_hash::{FxHashMap, FxHashSet};

use super::components::{Graph, explore};
use super::widening::{is_wide, reaches_too_much, specified_nodes, specified_nodes_in, stand_in};
use super::{edges, summary};
use crate::facts::Edge;
use crate::node::Node;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Whether a spec calls it, directly or indirectly, so that it must terminate and not throw.
    pub is_relied_on: bool,
    /// The methods that it calls and that call it, in code or specs. Empty unless it may be recursive.
    ///
    /// If it reaches too much code and need not be proved to terminate, this holds only the method itself.
    pub component: Arc<[MethodId]>,
    /// The methods whose proofs may depend on this one's and the reverse, including through the invariants that they
    /// assume.
    pub proof_component: Arc<[MethodId]>,
}

type Components = FxHashMap<MethodId, Arc<[MethodId]>>;

/// The method's place in the call graph: what it is recursive with, and whether specs rely on it.
pub fn standing(db: &dyn Db, method: MethodId) -> &Standing {
    #[salsa::tracked]
    fn standing_query(db: &dyn Db, key: MethodKey) -> Standing {
        let (id, node) = (key.id(db), Node::Method(key.id(db)));
        let is_relied_on = relied_on(db).contains(&node);
        let own = |graph| components(&graph).remove(&id).unwrap_or_default();
        let must_end = is_relied_on || contract(db, id).measure().is_some();
        let component = match !must_end && reaches_too_much(db, node, |from, edge| is_direct(db, from, edge)) {
            true => [id].into(),
            false => own(explore([node], |it| direct_callees(db, it))),
        };
        let proof_component = match is_wide(db, node) {
            true => wide_proof_components(db).get(&id).cloned().unwrap_or_default(),
            false => own(explore([node], |it| assumed_callees(db, it))),
        };
        Standing { is_relied_on, component, proof_component }
    }
    standing_query(db, method.key(db))
}

fn is_direct(db: &dyn Db, from: Node, edge: Edge) -> bool {
    edge != Edge::Indirect && !matches!(from, Node::Method(id) if !is_source(db, id.class))
}

fn direct_callees(db: &dyn Db, node: Node) -> Vec<Node> {
    // A lambda that is written in a call of the JDK counts as called directly.
    let is_own = |(to, edge): &&(Node, Edge)| {
        is_direct(db, node, if matches!(to, Node::Lambda(..)) { Edge::Code } else { *edge })
    };
    edges(db, node).iter().filter(is_own).map(|it| it.0).collect()
}

/// The nodes whose contracts or invariants a proof of the node may use.
fn assumed_callees(db: &dyn Db, node: Node) -> Vec<Node> {
    let is_used = |(to, edge): &&(Node, Edge)| {
        *edge != Edge::Indirect || node == Node::Widened || matches!(to, Node::Invariants(_))
    };
    let called = edges(db, node).iter().filter(is_used).map(|it| stand_in(db, it.0));
    called.chain(summary(db, node).assumes.keys().map(|it| Node::Invariants(*it))).collect()
}

#[salsa::tracked]
fn wide_proof_components(db: &dyn Db) -> Components {
    components(&explore(specified_nodes(db).iter().copied(), |it| assumed_callees(db, it)))
}

#[salsa::tracked]
fn relied_on(db: &dyn Db) -> FxHashSet<Node> {
    let in_specs = source_files(db).iter().flat_map(|it| called_in_specs(db, *it));
    explore(in_specs.copied(), |it| direct_callees(db, it)).nodes().collect()
}

/// What the specs that apply to the file's classes call. The first proof needs this for all files, so a driver does
/// well to ask for them in parallel first.
#[salsa::tracked(returns(deref))]
pub fn called_in_specs(db: &dyn Db, file: File) -> Vec<Node> {
    let all = classes_in(db, file).iter().flat_map(|it| specified_nodes_in(db, *it)).flat_map(|it| edges(db, it));
    all.filter(|it| it.1 == Edge::Spec).map(|it| it.0).collect()
}

fn components(graph: &Graph) -> Components {
    let mut components = Components::default();
    for component in kosaraju_scc(graph).into_iter().filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0])) {
        let mut methods: Vec<MethodId> =
            component.iter().filter_map(|it| if let Node::Method(id) = it { Some(*id) } else { None }).collect();
        methods.sort();
        let shared: Arc<[MethodId]> = methods.into();
        components.extend(shared.iter().map(|it| (*it, shared.clone())));
    }
    components
}
