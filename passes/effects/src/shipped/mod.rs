//! Facts that travel with class files, so that the fixpoint sees a dependency's code as it sees the build's own.
//!
//! Facts are shipped rather than summaries, because a class's facts depend on no other class's bodies. So they stay
//! true when only part of a module is recompiled.

mod export;
mod import;
mod local_classes;
mod names;
mod rename;

use jvouch_semantics::model::ClassId;
use serde::{Deserialize, Serialize};

use crate::facts::Facts;
use crate::node::Carry;
use crate::summary::Traits;
pub use export::export;
pub(crate) use import::{Overrider, all_overriders, facts, named_classes, overriders_of};
pub use local_classes::{LocalOverrider, has_guarded_local_classes, has_local_subclasses, local_overriders};
use names::{MethodName, NodeName, SlotName};

/// The nodes of a top-level class. It is stored on the line after the [`StoredOverrider`]s, which all builds read.
type StoredNodes = Vec<(NodeName, StoredFacts)>;
type StoredFacts = Facts<SlotName, SlotName, String, NodeName>;

/// Code that a call to another class's method may run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct StoredOverrider {
    of: MethodName,
    /// The class of the instances, unless it is local or a lambda's.
    class: Option<String>,
    node: NodeName,
    is_specified: bool,
    /// What a method of a local class requires beyond `of`. It is stored here because no sidecar holds the contract of
    /// such a class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guard: Option<Guard>,
}

/// What an overrider requires of the calls that may reach it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guard {
    pub has_precondition: bool,
    /// The parameters that must not be null.
    pub non_null: Vec<usize>,
}

macro_rules! stored_as_bits {
    ($($flags:ty),*) => {$(
        impl Serialize for $flags {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.bits().serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $flags {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Deserialize::deserialize(deserializer).map(Self::from_bits_truncate)
            }
        }
    )*};
}

stored_as_bits!(Carry, Traits);

fn class_name(id: ClassId) -> String {
    id.0.to_string()
}
