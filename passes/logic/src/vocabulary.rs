//! The fields, types and features that the proof of one unit mentions.

use indexmap::{IndexMap, IndexSet};
use jvouch_semantics::model::{ClassId, FieldId, Name, Span, Type};
use rustc_hash::FxBuildHasher;

use crate::memory::HeapVariable;
use crate::terms::{Symbol, UnpackSite};

pub(crate) type Set<T> = IndexSet<T, FxBuildHasher>;
pub(crate) type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// What a unit has been found to mention.
///
/// A call that may write anything must havoc every field that the unit reads, even those that it reads only later. So a
/// unit is translated repeatedly until its vocabulary stops growing, and only the last pass counts.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Vocabulary {
    pub components: Set<HeapVariable>,
    /// Erased reference types.
    pub types: Set<Type>,
    pub tests_types: bool,
    pub allocates: bool,
    /// Whether a built-in spec uses the result of a function argument.
    pub applies_functions: bool,
    /// Whether a quantifier ranges over objects. Then even the objects that a callee allocates and discards matter.
    pub ranges_over_objects: bool,
    /// Whether there may be heap pollution, where a generic value has another class than its type says.
    pub is_polluted: bool,
    pub pollutes: bool,
    /// The model fields that are treated as plain fields, each with the class whose representation is hidden.
    pub hidden: Set<(FieldId, ClassId)>,
    pub revealed: Set<ClassId>,
    /// The static types of the values that library code compares as keys.
    pub keys: Set<Type>,
    /// Whether a callee may change which objects some object equals.
    pub changes_keys: bool,
    /// Whether a callee or one of the unit's own writes may do so after a key has been used.
    pub changes_used_keys: bool,
    /// Whether a built-in spec asks if the keys of a collection can change, and if they can be compared with a value.
    pub asks_of_keys: bool,
    pub asks_of_order: bool,
    /// The uses of `\key` that may meet an object that breaks the laws of `equals`.
    pub key_places: Set<Option<Span>>,
    /// The names of the ghost fields that may not have their default in an object that the unit creates. For example, a
    /// view is not its own owner.
    pub departures: Set<Name>,
    /// Whether other threads may run between two of the unit's steps.
    pub is_interrupted: bool,
    /// The fields that hold lock-guarded objects, and that the unit reads from an object other than `this`.
    pub other_holders: Set<FieldId>,
    /// The fields of the objects that the unit locks from outside, as in `synchronized (list)`.
    pub monitored: Set<jvouch_contracts::HeapField>,
    pub unpack_sites: Set<UnpackSite>,
    /// The classes whose constructors, and the static fields whose initializers, are replayed to learn about the final
    /// fields that the unit reads.
    pub constructed: Set<ClassId>,
    pub initialized: Set<FieldId>,
    /// For each symbol, the heap variables that its function takes as arguments.
    pub symbol_state: Map<Symbol, Set<HeapVariable>>,
}
