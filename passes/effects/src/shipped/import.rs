//! Reads a dependency's facts. Code whose facts cannot be read, or name something that is missing, may do anything.

use jvouch_contracts::{ERROR, HeapField, RUNTIME_EXCEPTION, extends, is_source, outermost};
use jvouch_semantics::model::{ClassId, FieldId, MethodId};
use jvouch_semantics::{ClassKey, Db, shipped_classes, shipped_effects};
use rustc_hash::FxHashMap;

use super::names::{MethodName, NodeName, SlotName};
use super::rename::Rename;
use super::{StoredFacts, StoredNodes, StoredOverrider};
use crate::facts::{Fact, Facts, Value};
use crate::node::Node;
use crate::summary::Traits;

/// A dependency's code that runs in place of a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Overrider {
    /// The top-level class that ships it.
    pub(super) top_level: ClassId,
    pub(super) stored: StoredOverrider,
}

impl Overrider {
    pub fn node(&self, db: &dyn Db) -> Node {
        self.stored.node.resolve(db, self.top_level).unwrap_or(Node::Shipped(self.top_level, u32::MAX))
    }

    /// The class of the instances, unless it is local or a lambda's.
    pub fn class(&self) -> Option<ClassId> {
        self.stored.class.as_deref().map(ClassId::named)
    }

    /// Whether it may run on an instance of the class.
    pub fn may_be(&self, db: &dyn Db, receiver: ClassId) -> bool {
        self.class().is_none_or(|own| extends(db, own, receiver))
    }

    /// The method that it overrides, if that still exists.
    pub fn overridden(&self, db: &dyn Db) -> Option<MethodId> {
        self.stored.of.resolve(db)
    }
}

fn line(db: &dyn Db, top_level: ClassId, index: usize) -> Option<&str> {
    shipped_effects(db, top_level).filter(|_| !is_source(db, top_level))?.lines().nth(index)
}

#[salsa::tracked(returns(deref))]
pub(crate) fn all_overriders(db: &dyn Db) -> Vec<Overrider> {
    let of_class = |top_level| {
        let stored = line(db, top_level, 0).and_then(|line| serde_json::from_str::<Vec<StoredOverrider>>(line).ok());
        stored.into_iter().flatten().map(move |stored| Overrider { top_level, stored })
    };
    shipped_classes(db).into_iter().flat_map(of_class).collect()
}

pub(crate) fn overriders_of(db: &dyn Db, id: MethodId) -> impl Iterator<Item = &Overrider> {
    let all = all_overriders(db);
    let name = if all.is_empty() { None } else { MethodName::of(db, id) };
    all.iter().filter(move |overrider| Some(&overrider.stored.of) == name.as_ref())
}

#[salsa::tracked]
fn stored_nodes(db: &dyn Db, key: ClassKey) -> FxHashMap<NodeName, StoredFacts> {
    let stored = line(db, key.id(db), 1).and_then(|line| serde_json::from_str::<StoredNodes>(line).ok());
    stored.into_iter().flatten().collect()
}

/// The classes of dependencies whose initializers are shipped.
pub(crate) fn named_classes(db: &dyn Db) -> impl Iterator<Item = ClassId> {
    let names = shipped_classes(db).into_iter().flat_map(|it| stored_nodes(db, it.key(db)).keys());
    names.filter_map(|it| if let NodeName::StaticInitializers(name) = it { Some(ClassId::named(name)) } else { None })
}

/// The facts of a node, if it is code of a dependency that shipped them.
pub(crate) fn facts(db: &dyn Db, node: Node) -> Option<Facts> {
    let top_level = match node {
        Node::Method(MethodId { class: id, .. })
        | Node::InstanceInitializers(id)
        | Node::StaticInitializers(id)
        | Node::Shipped(id, _) => outermost(db, id),
        _ => return None,
    };
    let name = match node {
        Node::Shipped(_, index) => NodeName::Unnamed(index),
        _ => line(db, top_level, 0).and_then(|_| NodeName::of(db, node))?,
    };
    let stored = stored_nodes(db, top_level.key(db)).get(&name);
    Some(stored.and_then(|stored| Importer { db, top_level }.facts(stored)).unwrap_or_else(anything))
}

struct Importer<'db> {
    db: &'db dyn Db,
    top_level: ClassId,
}

impl Rename<SlotName, SlotName, String, NodeName> for Importer<'_> {
    type HeapField = HeapField;
    type Field = FieldId;
    type Class = ClassId;
    type Node = Node;

    fn slot(&mut self, slot: &SlotName) -> Option<HeapField> {
        slot.resolve(self.db)
    }

    fn field(&mut self, field: &SlotName) -> Option<FieldId> {
        if let HeapField::Declared(id) = self.slot(field)? { Some(id) } else { None }
    }

    fn class(&mut self, class: &String) -> Option<ClassId> {
        Some(ClassId::named(class))
    }

    fn node(&mut self, node: &NodeName) -> Option<Node> {
        node.resolve(self.db, self.top_level)
    }
}

fn anything() -> Facts {
    let throws = [RUNTIME_EXCEPTION, ERROR].map(|class| Fact::Throw(ClassId::named(class)));
    Facts {
        facts: throws.into_iter().chain([Fact::Return(Value::Any)]).collect(),
        traits: Traits::all(),
        ..Facts::default()
    }
}
