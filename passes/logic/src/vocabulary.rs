//! What one proof speaks of.

use indexmap::{IndexMap, IndexSet};
use jvouch_semantics::model::{ClassId, FieldId, Name, Span, Type};
use rustc_hash::FxBuildHasher;

use crate::memory::HeapVariable;
use crate::terms::{Symbol, UnpackSite};

pub(crate) type Set<T> = IndexSet<T, FxBuildHasher>;
pub(crate) type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// A call that may write anything must havoc every field that the unit reads, later ones too. So a unit is translated
/// again until its vocabulary stops growing, and only the last pass counts.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Vocabulary {
    pub components: Set<HeapVariable>,
    /// Erased reference types.
    pub types: Set<Type>,
    pub tests_types: bool,
    pub allocates: bool,
    /// Whether a built-in spec asks what a function gives.
    pub applies_functions: bool,
    /// Whether a quantifier ranges over objects, so that even those which a callee drops count.
    pub ranges_over_objects: bool,
    /// Whether a generic value may have another class than its type says, and whether the unit's own code causes that.
    pub is_polluted: bool,
    pub pollutes: bool,
    /// The model fields that stand for representations which the unit does not look into.
    pub hidden: Set<(FieldId, ClassId)>,
    pub revealed: Set<ClassId>,
    /// The static types of the values that library code compares as keys.
    pub keys: Set<Type>,
    /// Whether a callee may change what some object equals.
    pub changes_keys: bool,
    /// Whether that may happen after a key has been used, by a write of its own too.
    pub changes_used_keys: bool,
    /// Whether a built-in spec asks if the keys of a collection can change, and if they can be compared with a value.
    pub asks_of_keys: bool,
    pub asks_of_order: bool,
    /// The uses of `\key` that may meet an object whose `equals` keeps no laws.
    pub key_places: Set<Option<Span>>,
    /// The names of the ghost fields whose default an object that the unit makes may lack, as a view lacks its own state.
    pub departures: Set<Name>,
    /// Whether other threads may get a turn between two steps.
    pub is_interrupted: bool,
    /// The fields with guarded objects that it reads of another holder than `this`.
    pub other_holders: Set<FieldId>,
    /// The state of the objects whose monitors it takes as their client.
    pub monitored: Set<jvouch_contracts::HeapField>,
    pub unpack_sites: Set<UnpackSite>,
    /// The classes whose constructors, and the static fields whose initializers, say something of a final field it reads.
    pub constructed: Set<ClassId>,
    pub initialized: Set<FieldId>,
    /// The heap variables that each symbol's function takes.
    pub symbol_state: Map<Symbol, Set<HeapVariable>>,
}
