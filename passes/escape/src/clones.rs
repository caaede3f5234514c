//! The calls of `Object.clone` after which two objects have the same reference in a field.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Name, Span, Type};
use jvouch_semantics::{Db, FieldKey};

use crate::graph::{Graph, Node, Position, Slot, StepKind, graph};
use crate::index::naming;
use crate::kinds::may_be;

pub(crate) fn sharing_clones(db: &dyn Db, id: FieldId) -> &[Span] {
    #[salsa::tracked(returns(deref))]
    fn sharing_clones_query(db: &dyn Db, key: FieldKey) -> Vec<Span> {
        let id = key.id(db);
        let is_cloneable = |it: ClassId| extends(db, it, ClassId::named("java/lang/Cloneable"));
        if HeapField::Declared(id).is_static(db) || !own_subtypes(db, id.class).any(is_cloneable) {
            return Vec::new();
        }
        let mut spans = Vec::new();
        for graph in naming(db, &[Name::from("clone")], None).into_iter().map(|it| graph(db, it)) {
            for (position, step) in graph.steps.iter().enumerate() {
                if let StepKind::Clone { to, from } = step.kind
                    && may_be(db, &graph.nodes[from].ty, &Type::class(id.class))
                    && !is_replaced(graph, position, to, id)
                {
                    spans.push(step.span);
                }
            }
        }
        spans
    }
    sharing_clones_query(db, id.key(db))
}

/// Whether the copy's field is always assigned before the copy is used in any other way.
fn is_replaced(graph: &Graph, cloned: Position, copy: Node, id: FieldId) -> bool {
    let mut names = vec![copy];
    for (position, step) in graph.steps.iter().enumerate().skip(cloned + 1) {
        let is_copy = |node: Option<Node>| node.is_some_and(|it| names.contains(&it));
        match step.kind {
            StepKind::Write { object, field, .. } if is_copy(object) && field == HeapField::Declared(id) => {
                let is_skipped = step.is_conditional || graph.repeats_at(position).next().is_some();
                return !is_skipped;
            }
            StepKind::Copy { to, from } if names.contains(&from) && to != crate::graph::RESULT => names.push(to),
            StepKind::Make(..) | StepKind::Write { .. } => {}
            StepKind::Store { value, .. } if !names.contains(&value) => {}
            StepKind::Load { to, object, slot } if is_copy(object) && slot == Slot::Field(id) => {
                let only_reads =
                    |it: &StepKind| matches!(it, StepKind::Load { .. } | StepKind::Lend(..) | StepKind::Show(..));
                if !graph.steps_of(to).all(|it| only_reads(&it.1.kind)) {
                    return false;
                }
            }
            StepKind::Load { slot: Slot::Field(_), .. } => {}
            _ if names.iter().any(|it| graph.nodes[*it].steps.contains(&position)) => return false,
            _ => {}
        }
    }
    false
}
