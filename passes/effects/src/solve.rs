//! The fixpoint over the call graph.

use std::sync::Arc;

use jvouch_contracts::{is_source, source_classes};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::{Db, class};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::calls::Node;
use crate::evaluate::Evaluation;
use crate::facts::Edge;
use crate::nodes::{facts, lambdas_in};
use crate::summary::Summary;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Whether a spec calls it, directly or not, so that it must end and not throw.
    pub is_relied_on: bool,
    /// The methods that it calls and that call it, in code or specs. Empty unless it is recursive.
    pub component: Arc<[MethodId]>,
    /// The methods whose proofs may lead back to this one's, through the invariants that they assume too.
    pub proof_component: Arc<[MethodId]>,
}

type Summaries = FxHashMap<Node, Arc<Summary>>;
type Components = FxHashMap<MethodId, Arc<[MethodId]>>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    summaries: Summaries,
    relied_on: FxHashSet<Node>,
    cycles: Components,
    circles: Components,
}

#[salsa::tracked]
pub(crate) fn solution(db: &dyn Db) -> Solution {
    let roots = source_classes(db).iter().flat_map(|it| nodes_of(db, *it)).collect();
    let mut summaries = Summaries::default();
    let graph = solve(db, roots, &Summaries::default(), &mut summaries);
    let is_own = |node: Node| !matches!(node, Node::Method(id) if !is_source(db, id.class));
    let direct = subgraph(&graph, |from, _, edge| edge != Edge::Indirect && is_own(from));
    let mut assumed = subgraph(&graph, |_, to, edge| edge != Edge::Indirect || matches!(to, Node::Invariants(_)));
    for (node, summary) in &summaries {
        assumed.extend(summary.assumes.keys().map(|it| (*node, Node::Invariants(*it), Edge::Indirect)));
    }
    Solution { summaries, relied_on: relied_on(&direct), cycles: components(&direct), circles: components(&assumed) }
}

pub(crate) fn nodes_of(db: &dyn Db, id: ClassId) -> Vec<Node> {
    let Some(declared) = class(db, id) else { return Vec::new() };
    let methods = declared.methods.iter().map(|it| Node::Method(it.id));
    let lambdas = lambdas_in(db, id.key(db)).iter().map(|(node, _)| *node);
    methods.chain(lambdas).chain([Node::StaticInitializers(id), Node::Invariants(id)]).collect()
}

impl Solution {
    pub fn summary(&self, db: &dyn Db, node: Node) -> Arc<Summary> {
        self.summaries.get(&node).cloned().unwrap_or_else(|| {
            let mut added = Summaries::default();
            solve(db, vec![node], &self.summaries, &mut added);
            added[&node].clone()
        })
    }

    /// Those of the build, and those that they call.
    pub fn methods(&self) -> impl Iterator<Item = MethodId> {
        self.summaries.keys().filter_map(|node| if let Node::Method(id) = node { Some(*id) } else { None })
    }

    pub fn standing(&self, id: MethodId) -> Standing {
        let of = |components: &Components| components.get(&id).cloned().unwrap_or_default();
        let is_relied_on = self.relied_on.contains(&Node::Method(id));
        Standing { is_relied_on, component: of(&self.cycles), proof_component: of(&self.circles) }
    }
}

type Graph = DiGraphMap<Node, Edge, rustc_hash::FxBuildHasher>;

/// Summarises what the roots reach and `known` lacks, callees first.
fn solve(db: &dyn Db, mut pending: Vec<Node>, known: &Summaries, summaries: &mut Summaries) -> Graph {
    let mut graph = Graph::default();
    let mut all_facts = FxHashMap::default();
    while let Some(node) = pending.pop() {
        if all_facts.contains_key(&node) {
            continue;
        }
        graph.add_node(node);
        for call in all_facts.entry(node).or_insert(facts(db, node)).calls().filter(|it| !known.contains_key(&it.node))
        {
            let strongest = graph.edge_weight(node, call.node).map_or(call.edge, |it| call.edge.min(*it));
            graph.add_edge(node, call.node, strongest);
            pending.push(call.node);
        }
    }
    for component in tarjan_scc(&graph) {
        let members: FxHashSet<Node> = component.iter().copied().collect();
        let mut queue: std::collections::VecDeque<Node> = component.into();
        let mut queued = members.clone();
        while let Some(node) = queue.pop_front() {
            queued.remove(&node);
            let lookup = |callee| summaries.get(&callee).or_else(|| known.get(&callee)).map(|it| &**it);
            let summary = Evaluation::run(db, all_facts[&node], lookup(node), &lookup);
            if summaries.get(&node).is_none_or(|old| **old != summary) {
                summaries.insert(node, Arc::new(summary));
                let callers = graph.neighbors_directed(node, petgraph::Incoming);
                queue.extend(callers.filter(|it| members.contains(it) && queued.insert(*it)));
            }
        }
    }
    graph
}

fn subgraph(graph: &Graph, keep: impl Fn(Node, Node, Edge) -> bool) -> Graph {
    Graph::from_edges(graph.all_edges().filter(|(from, to, edge)| keep(*from, *to, **edge)))
}

fn relied_on(direct: &Graph) -> FxHashSet<Node> {
    let mut pending: Vec<Node> = direct.all_edges().filter(|it| *it.2 == Edge::Spec).map(|it| it.1).collect();
    let mut found = FxHashSet::default();
    while let Some(node) = pending.pop() {
        if found.insert(node) {
            pending.extend(direct.neighbors(node));
        }
    }
    found
}

fn components(graph: &Graph) -> Components {
    let mut components = Components::default();
    for component in tarjan_scc(graph).into_iter().filter(|it| it.len() > 1 || graph.contains_edge(it[0], it[0])) {
        let mut methods: Vec<MethodId> =
            component.iter().filter_map(|it| if let Node::Method(id) = it { Some(*id) } else { None }).collect();
        methods.sort();
        let shared: Arc<[MethodId]> = methods.into();
        components.extend(shared.iter().map(|it| (*it, shared.clone())));
    }
    components
}
