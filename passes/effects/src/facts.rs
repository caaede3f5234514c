//! The effects of one node in terms of those of its callees, with no order among them.

use jvouch_contracts::HeapField;
use jvouch_semantics::model::{ClassId, FieldId};
use serde::{Deserialize, Serialize};

use crate::node::{Carry, Node};
use crate::summary::{Root, Traits};

/// A set of objects that the fixpoint computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Value {
    /// Null, a primitive, or an object that cannot change.
    Inert,
    Any,
    Fresh,
    Root(Root),
    Temporary(u32),
}

/// One effect of a node. The type parameters name heap fields, fields, classes and nodes, which a stored fact names
/// differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fact<S = HeapField, F = FieldId, C = ClassId, N = Node> {
    Copy {
        to: u32,
        from: Value,
    },
    /// `is_own` says that the source of this build alone can write the field.
    Load {
        to: u32,
        object: Value,
        slot: S,
        is_own: bool,
    },
    Store {
        slot: S,
        value: Value,
    },
    Read {
        object: Value,
        slot: S,
    },
    Write {
        object: Value,
        slot: S,
    },
    Assume {
        object: Value,
        class: C,
    },
    Need {
        object: Value,
        field: F,
    },
    Return(Value),
    Throw(C),
    Call(Box<CallFact<C, N>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CallFact<C = ClassId, N = Node> {
    pub node: N,
    pub this: Value,
    /// An argument that is missing from the list may be any value.
    pub arguments: Vec<Value>,
    pub result: Option<u32>,
    pub carry: Carry,
    /// The exceptions that enclosing handlers catch.
    pub caught: Vec<C>,
    pub edge: Edge,
}

/// Why one node leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Edge {
    Spec,
    Code,
    /// The callee's invariants are assumed, or a library may call it.
    Indirect,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Facts<S = HeapField, F = FieldId, C = ClassId, N = Node> {
    pub facts: Vec<Fact<S, F, C, N>>,
    pub temporaries: u32,
    pub traits: Traits,
    /// The object or class that this code initializes, whose fields therefore hold no older values.
    pub starts: Option<Start<C>>,
    /// Whether the node is a `helper` method, which does not assume the invariants of `this`.
    pub is_helper: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Start<C = ClassId> {
    Instance(C),
    Class(C),
}

impl Default for Facts {
    fn default() -> Facts {
        Facts { facts: Vec::new(), temporaries: 0, traits: Traits::empty(), starts: None, is_helper: false }
    }
}

impl Facts {
    pub fn calls(&self) -> impl Iterator<Item = &CallFact> {
        self.facts.iter().filter_map(|fact| if let Fact::Call(call) = fact { Some(&**call) } else { None })
    }
}
