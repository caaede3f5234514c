//! The effects of one node in terms of those of its callees, with no order among them.

use jvouch_contracts::Slot;
use jvouch_semantics::model::{ClassId, FieldId};

use crate::calls::{Carry, Node};
use crate::summary::{Root, Traits};

/// A set of objects that the fixpoint computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// Null, a primitive, or an object that cannot change.
    Inert,
    Any,
    Fresh,
    Root(Root),
    Temporary(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    Copy {
        to: u32,
        from: Value,
    },
    /// `is_own` says that the source of this build alone can write the slot.
    Load {
        to: u32,
        object: Value,
        slot: Slot,
        is_own: bool,
    },
    Store {
        slot: Slot,
        value: Value,
    },
    Read {
        object: Value,
        slot: Slot,
    },
    Write {
        object: Value,
        slot: Slot,
    },
    Assume {
        object: Value,
        class: ClassId,
    },
    Need {
        object: Value,
        field: FieldId,
    },
    Return(Value),
    Throw(ClassId),
    Call(Box<CallFact>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CallFact {
    pub node: Node,
    pub this: Value,
    /// Missing ones are anything.
    pub arguments: Vec<Value>,
    pub result: Option<u32>,
    pub carry: Carry,
    /// The exceptions that enclosing handlers catch.
    pub caught: Vec<ClassId>,
    pub edge: Edge,
}

/// Why one node leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edge {
    Spec,
    Code,
    /// The callee's invariants are assumed, or a library may call it.
    Indirect,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts {
    pub facts: Vec<Fact>,
    pub temporaries: u32,
    pub traits: Traits,
    /// The object or class whose slots hold nothing older than this code.
    pub starts: Option<Start>,
    /// A helper proves what its callees assume of `this`.
    pub is_helper: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    Instance(ClassId),
    Class(ClassId),
}

impl Facts {
    pub fn calls(&self) -> impl Iterator<Item = &CallFact> {
        self.facts.iter().filter_map(|fact| if let Fact::Call(call) = fact { Some(&**call) } else { None })
    }
}
