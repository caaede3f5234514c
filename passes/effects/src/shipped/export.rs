//! Writing a class's facts.

use super::{Guard, names};
use jvouch_contracts::{HeapField, OBJECT, is_seen, is_specified, outermost, supertypes};
use jvouch_semantics::model::{Class, ClassId, FieldId, Flags, MethodId};
use jvouch_semantics::{ClassKey, Db, class, classes_in, implementation};
use rustc_hash::FxHashSet;

use super::names::{MethodName, NodeName, SlotName, is_named};
use super::rename::Rename;
use super::{StoredNodes, StoredOverrider, class_name};
use crate::facts::{Fact, Facts, Start};
use crate::members::lambdas_in;
use crate::node::Node;
use crate::nodes::facts;

/// The facts of a top-level class of the sources and of all that lies in it, as text.
pub fn export(db: &dyn Db, top_level: ClassId) -> &str {
    export_query(db, top_level.key(db))
}

#[salsa::tracked(returns(deref))]
fn export_query(db: &dyn Db, key: ClassKey) -> String {
    let top_level = key.id(db);
    let Some(anchor) = class(db, top_level).and_then(|it| it.anchor) else { return String::new() };
    let classes = classes_in(db, anchor.file()).iter().filter(|id| outermost(db, **id) == top_level);
    let mut exporter = Exporter { db, unnamed: Vec::new(), overriders: Vec::new(), nodes: Vec::new() };
    classes.filter_map(|id| class(db, *id)).for_each(|declared| exporter.store_class(declared));
    let mut next = 0;
    while let Some(&node) = exporter.unnamed.get(next) {
        exporter.store(node);
        next += 1;
    }
    let lines = [serde_json::to_string(&exporter.overriders), serde_json::to_string(&exporter.nodes)];
    lines.map(Result::unwrap_or_default).join("\n")
}

struct Exporter<'db> {
    db: &'db dyn Db,
    unnamed: Vec<Node>,
    overriders: Vec<StoredOverrider>,
    nodes: StoredNodes,
}

impl Exporter<'_> {
    fn store_class(&mut self, declared: &Class) {
        let (db, id) = (self.db, declared.id);
        let is_named = is_named(db, id);
        if is_named {
            declared.methods.iter().for_each(|it| self.store(Node::Method(it.id)));
            self.store(Node::InstanceInitializers(id));
            self.store(Node::StaticInitializers(id));
        }
        for (overridden, own) in implementations(db, id) {
            self.overrider(
                overridden,
                Node::Method(own),
                is_named.then_some(id),
                is_specified(db, own),
                guard_of(db, overridden, own).filter(|_| !names::is_named(db, own.class)),
            );
        }
        for (lambda, implemented) in lambdas_in(db, id) {
            implemented.iter().for_each(|overridden| self.overrider(*overridden, lambda, None, false, None));
        }
    }

    fn overrider(
        &mut self,
        of: MethodId,
        node: Node,
        class: Option<ClassId>,
        is_specified: bool,
        guard: Option<Guard>,
    ) {
        if let Some(of) = MethodName::of(self.db, of) {
            let node = self.name(node);
            self.overriders.push(StoredOverrider { of, class: class.map(class_name), node, is_specified, guard });
        }
    }

    fn name(&mut self, node: Node) -> NodeName {
        NodeName::of(self.db, node).unwrap_or_else(|| {
            let index = self.unnamed.iter().position(|known| *known == node).unwrap_or(self.unnamed.len());
            self.unnamed.extend((index == self.unnamed.len()).then_some(node));
            NodeName::Unnamed(index as u32)
        })
    }

    fn store(&mut self, node: Node) {
        let stored = self.facts(&without_local_classes(self.db, facts(self.db, node).clone()));
        let name = self.name(node);
        self.nodes.extend(stored.map(|stored| (name, stored)));
    }
}

impl Rename<HeapField, FieldId, ClassId, Node> for Exporter<'_> {
    type HeapField = SlotName;
    type Field = SlotName;
    type Class = String;
    type Node = NodeName;

    fn slot(&mut self, slot: &HeapField) -> Option<SlotName> {
        Some(SlotName::of(self.db, *slot))
    }

    fn field(&mut self, field: &FieldId) -> Option<SlotName> {
        self.slot(&HeapField::Declared(*field))
    }

    fn class(&mut self, class: &ClassId) -> Option<String> {
        Some(class_name(*class))
    }

    fn node(&mut self, node: &Node) -> Option<NodeName> {
        Some(self.name(*node))
    }
}

/// The inherited methods that the class implements with other code that jvouch has seen, each paired with that code.
fn implementations(db: &dyn Db, id: ClassId) -> Vec<(MethodId, MethodId)> {
    let classes = || supertypes(db, id).iter().filter_map(|it| class(db, *it));
    let names: FxHashSet<_> =
        classes().filter(|it| is_seen(db, it.id)).flat_map(|it| &it.methods).map(|it| it.name).collect();
    let inherited = classes().skip(1).flat_map(|it| &it.methods).filter(|it| names.contains(&it.name));
    (inherited.filter(|it| !it.is_constructor() && !it.flags.intersects(Flags::STATIC | Flags::PRIVATE)))
        .filter_map(|it| Some((it.id, implementation(db, id, it.id)?)))
        .filter(|(overridden, own)| overridden != own && is_seen(db, own.class))
        .collect()
}

fn guard_of(db: &dyn Db, overridden: MethodId, own: MethodId) -> Option<Guard> {
    let [above, own] = [overridden, own].map(|it| jvouch_contracts::contract(db, it));
    let is_asked = |at: &usize| own.nullness.parameters[*at] && above.nullness.parameters.get(*at) != Some(&true);
    let non_null: Vec<usize> = (0..own.nullness.parameters.len()).filter(is_asked).collect();
    let has_precondition = own.has_precondition();
    (!above.by_user && (has_precondition || !non_null.is_empty())).then_some(Guard { has_precondition, non_null })
}

/// Weakens the facts until they name no local class.
fn without_local_classes(db: &dyn Db, mut facts: Facts) -> Facts {
    facts.starts = facts.starts.filter(|(Start::Instance(id) | Start::Class(id))| is_named(db, *id));
    // Other builds cannot break what a local class relies on, since they cannot name its fields.
    facts.facts.retain(|fact| match fact {
        Fact::Assume { class, .. } | Fact::Need { field: FieldId { class, .. }, .. } => is_named(db, *class),
        _ => true,
    });
    for fact in &mut facts.facts {
        match fact {
            Fact::Throw(thrown) => {
                let superclass = |id: &ClassId| Some(class(db, *id)?.superclass.as_ref()?.class);
                let mut ancestors = std::iter::successors(Some(*thrown), superclass);
                *thrown = ancestors.find(|id| is_named(db, *id)).unwrap_or(ClassId::named(OBJECT));
            }
            Fact::Call(call) => call.caught.retain(|caught| is_named(db, *caught)),
            Fact::Load { slot, is_own, .. } => *is_own &= SlotName::of(db, *slot) != SlotName::Hidden,
            _ => {}
        }
    }
    facts
}
