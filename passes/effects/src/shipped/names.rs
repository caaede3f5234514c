//! Names that mean the same in source and in class files, unlike the indices of members.

use jvouch_contracts::{ElementKind, HeapField};
use jvouch_semantics::model::{ClassId, FieldId, Method, MethodId, Name, Nesting, StateId, Type};
use jvouch_semantics::{Db, class, erasure, field, method};
use serde::{Deserialize, Serialize};

use super::class_name;
use crate::node::{Node, Usage};

/// A class, and a name with erased parameter types.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct MethodName(pub String, pub String);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum NodeName {
    Method(MethodName),
    Overriders(MethodName, String),
    InstanceInitializers(String),
    StaticInitializers(String),
    Invariants(String),
    ObjectMethods(String),
    Callbacks,
    Hooks(MethodName, String),
    Implementers(String, String, Usage),
    Held(String, Usage),
    AnyInitializer,
    /// A lambda or a part of a local class, numbered within its top-level class.
    Unnamed(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum SlotName {
    Field(String, String),
    State(String, String),
    Elements(String),
    AllStates,
    Hidden,
}

/// Whether other builds can name the class: neither it nor one around it is local.
pub(super) fn is_named(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).is_none_or(|it| match it.nesting {
        Nesting::TopLevel => true,
        Nesting::Member => it.outer.is_none_or(|outer| is_named(db, outer)),
        Nesting::Local | Nesting::Anonymous => false,
    })
}

fn named(db: &dyn Db, id: ClassId) -> Option<String> {
    is_named(db, id).then(|| class_name(id))
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Class(it) => class_name(it.class),
        Type::Array(element) => type_name(element) + "[]",
        Type::Primitive(primitive) => format!("{primitive:?}").to_lowercase(),
        other => format!("{other:?}"),
    }
}

fn signature(db: &dyn Db, declared: &Method) -> String {
    let parameters: Vec<_> = declared.parameters.iter().map(|it| type_name(&erasure(db, &it.ty))).collect();
    format!("{}({})", declared.name, parameters.join(","))
}

fn element_name(kind: ElementKind) -> String {
    match kind {
        ElementKind::Primitive(primitive) => type_name(&Type::Primitive(primitive)),
        ElementKind::Reference => "reference".into(),
    }
}

impl MethodName {
    pub fn of(db: &dyn Db, id: MethodId) -> Option<MethodName> {
        Some(MethodName(named(db, id.class)?, signature(db, method(db, id))))
    }

    pub fn simple_name(&self) -> &str {
        self.1.split('(').next().unwrap_or_default()
    }

    pub fn resolve(&self, db: &dyn Db) -> Option<MethodId> {
        let mut methods = class(db, ClassId::named(&self.0))?.methods.iter().filter(|it| it.name == self.simple_name());
        methods.find(|it| signature(db, it) == self.1).map(|it| it.id)
    }
}

impl NodeName {
    pub fn of(db: &dyn Db, node: Node) -> Option<NodeName> {
        Some(match node {
            Node::Method(id) => NodeName::Method(MethodName::of(db, id)?),
            Node::Overriders(id, receiver) => NodeName::Overriders(MethodName::of(db, id)?, named(db, receiver)?),
            Node::InstanceInitializers(id) => NodeName::InstanceInitializers(named(db, id)?),
            Node::StaticInitializers(id) => NodeName::StaticInitializers(named(db, id)?),
            Node::Invariants(id) => NodeName::Invariants(named(db, id)?),
            Node::ObjectMethods(id) => NodeName::ObjectMethods(named(db, id)?),
            Node::Callbacks => NodeName::Callbacks,
            Node::Hooks(id, receiver) => NodeName::Hooks(MethodName::of(db, id)?, named(db, receiver)?),
            Node::Implementers { of, receiver, usage } => {
                NodeName::Implementers(named(db, of)?, named(db, receiver)?, usage)
            }
            Node::Held(id, usage) => NodeName::Held(named(db, id)?, usage),
            Node::AnyInitializer => NodeName::AnyInitializer,
            Node::Lambda(..) | Node::Lambdas(..) | Node::Combined(..) | Node::Widened | Node::Shipped(..) => {
                return None;
            }
        })
    }

    pub fn resolve(&self, db: &dyn Db, top_level: ClassId) -> Option<Node> {
        let found = |name: &str| class(db, ClassId::named(name)).map(|it| it.id);
        Some(match self {
            NodeName::Method(name) => Node::Method(name.resolve(db)?),
            NodeName::Overriders(name, receiver) => Node::Overriders(name.resolve(db)?, found(receiver)?),
            NodeName::InstanceInitializers(name) => Node::InstanceInitializers(found(name)?),
            NodeName::StaticInitializers(name) => Node::StaticInitializers(found(name)?),
            NodeName::Invariants(name) => Node::Invariants(found(name)?),
            NodeName::ObjectMethods(name) => Node::ObjectMethods(found(name)?),
            NodeName::Callbacks => Node::Callbacks,
            NodeName::Hooks(name, receiver) => Node::Hooks(name.resolve(db)?, found(receiver)?),
            NodeName::Implementers(of, receiver, usage) => {
                Node::Implementers { of: found(of)?, receiver: found(receiver)?, usage: *usage }
            }
            NodeName::Held(name, usage) => Node::Held(found(name)?, *usage),
            NodeName::AnyInitializer => Node::AnyInitializer,
            NodeName::Unnamed(index) => Node::Shipped(top_level, *index),
        })
    }
}

impl SlotName {
    /// What a local class declares is hidden from other builds.
    pub fn of(db: &dyn Db, slot: HeapField) -> SlotName {
        let name = match slot {
            HeapField::Declared(id) => {
                named(db, id.class).map(|class| SlotName::Field(class, field(db, id).name.to_string()))
            }
            HeapField::State(id) => named(db, id.class).map(|class| SlotName::State(class, id.name.to_string())),
            HeapField::Elements(kind) => Some(SlotName::Elements(element_name(kind))),
            HeapField::AllStates => Some(SlotName::AllStates),
            HeapField::Hidden => None,
        };
        name.unwrap_or(SlotName::Hidden)
    }

    pub fn resolve(&self, db: &dyn Db) -> Option<HeapField> {
        Some(match self {
            SlotName::Field(owner, name) => {
                let owner = class(db, ClassId::named(owner))?;
                let index = owner.fields.iter().position(|it| it.name == *name)? as u32;
                HeapField::Declared(FieldId { class: owner.id, index })
            }
            SlotName::State(owner, name) => {
                HeapField::State(StateId { class: ClassId::named(owner), name: Name::from(name) })
            }
            SlotName::Elements(name) => {
                HeapField::Elements(ElementKind::all().into_iter().find(|kind| element_name(*kind) == *name)?)
            }
            SlotName::AllStates => HeapField::AllStates,
            SlotName::Hidden => HeapField::Hidden,
        })
    }
}
