//! Loads by which an object moves from one holder to another, as in `mine = items; items = other.items; other.items = mine;`.

use jvouch_contracts::HeapField;

use crate::graph::{Graph, Making, Node, Position, Slot, Step, StepKind};

/// The node and all the nodes that it is copied to, or copied from if `is_forward` is false.
fn copies(graph: &Graph, start: Node, is_forward: bool) -> Vec<Node> {
    let (mut found, mut next) = (vec![start], 0);
    while let Some(&node) = found.get(next) {
        for (_, step) in graph.steps_of(node) {
            let StepKind::Copy { to, from } = step.kind else { continue };
            let (near, far) = if is_forward { (from, to) } else { (to, from) };
            found.extend((near == node && !found.contains(&far)).then_some(far));
        }
        next += 1;
    }
    found
}

/// Whether `store` is the only step that keeps the result of `load`, and the loaded field is certainly overwritten.
pub(crate) fn is_move(graph: &Graph, load: Position, store: Position) -> bool {
    let StepKind::Load { to, object: Some(giver), slot: slot @ Slot::Field(id) } = graph.steps[load].kind else {
        return false;
    };
    let is_overwrite =
        |it: &Step| it.kind == StepKind::Write { object: Some(giver), field: HeapField::Declared(id), is_own: false };
    let Some(overwrite) = (load..graph.steps.len()).find(|it| is_overwrite(&graph.steps[*it])) else { return false };
    let keeps = |(position, step): (Position, &Step)| {
        position != store
            && !matches!(step.kind, StepKind::Copy { .. } | StepKind::Load { .. } | StepKind::Write { .. })
    };
    let is_kept_once = !copies(graph, to, true).into_iter().flat_map(|it| graph.steps_of(it)).any(keeps);
    let is_other = |node: Node| {
        let mut sources = graph.steps_of(node).map(|it| &it.1.kind);
        !graph.inputs.contains(&Some(node))
            && sources.all(|it| match *it {
                StepKind::Load { to, object, slot: read } if to == node => read == slot && object != Some(giver),
                StepKind::Make(_, making) => making == Making::New,
                StepKind::Call(ref call) => call.result != Some(node),
                StepKind::Pass { to, .. } | StepKind::View { to, .. } => to != node,
                _ => true,
            })
    };
    let is_replaced = match graph.steps.get(overwrite + 1).map(|it| &it.kind) {
        Some(&StepKind::Store { value, slot: written, .. }) if written == slot => {
            copies(graph, value, false).into_iter().all(is_other)
        }
        _ => true,
    };
    let is_only_load = (0..overwrite).all(|it| it == load || !matches!(graph.steps[it].kind, StepKind::Load { object, slot: read, .. } if (object, read) == (Some(giver), slot)));
    graph.nodes[giver].is_stable
        && [store, overwrite].iter().all(|it| !graph.steps[*it].is_conditional)
        && graph.steps[overwrite].exits <= graph.steps[store].exits
        && is_kept_once
        && is_replaced
        && is_only_load
}
