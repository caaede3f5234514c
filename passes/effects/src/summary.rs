//! The summary of a piece of code: what callers need to know about its effects.

use std::collections::{BTreeMap, BTreeSet};

use jvouch_contracts::HeapField;
use jvouch_semantics::model::{ClassId, FieldId};
use smallvec::SmallVec;

/// Longer paths and larger sets become [`Object::Any`], which keeps the fixpoint quick.
const LONGEST_PATH: usize = 2;
const MOST_OBJECTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Root {
    This,
    Parameter(u32),
    /// The one object that holds all static fields.
    Statics,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Object {
    Any,
    /// One that was made during the call.
    Fresh,
    /// The object that these fields lead to from the root when the call starts.
    Path(Root, SmallVec<[FieldId; LONGEST_PATH]>),
}

/// A sorted set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Objects(SmallVec<[Object; 1]>);

bitflags::bitflags! {
    /// Yes-or-no effects. The bit positions are stored with compiled classes. Older releases may have set bits 5, 6, 7
    /// and 11, which are ignored.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Traits: u32 {
        /// Runs code with neither source nor spec, which writes every field that is open to libraries.
        const OPAQUE = 1;
        const WRITES_ANYTHING = 1 << 1;
        const READS_ANYTHING = 1 << 2;
        /// Two calls in the same state may give different results.
        const VARIES = 1 << 3;
        /// Uses `this` other than to reach its fields.
        const LEAKS_THIS = 1 << 4;
        /// Makes an object, a string or a box that its result may lead to.
        const MAKES_OBJECTS = 1 << 8;
        /// These two replace the entries for fields with no specs in `writes` and in `stored`, once there are too many
        /// to list.
        const WRITES_WIDELY = 1 << 9;
        const STORES_WIDELY = 1 << 10;
        /// Creates an object whose `hashCode` or `toString` depends on its identity.
        const MAKES_IDENTITY = 1 << 12;
        /// May cause heap pollution, by making a claim about a generic type that the JVM does not check.
        const POLLUTES = 1 << 13;
        /// Takes a lock, uses a volatile field or a concurrent object, or forks a task.
        const SYNCHRONIZES = 1 << 14;
        const LOCKS = 1 << 15;
        /// May release a lock that its caller holds, temporarily or permanently.
        const WAITS = 1 << 16;
        const RELEASES = 1 << 17;
        const BETWEEN_THREADS = Self::SYNCHRONIZES.bits() | Self::LOCKS.bits() | Self::WAITS.bits() | Self::RELEASES.bits();
        const WRITES_BEYOND_ITS_LIST = Self::OPAQUE.bits() | Self::WRITES_ANYTHING.bits() | Self::WRITES_WIDELY.bits();
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The objects in which it writes each field. Writes to fresh objects are left out.
    pub writes: BTreeMap<HeapField, Objects>,
    pub reads: BTreeMap<HeapField, Objects>,
    /// The references that it stores in each field, including fields of fresh objects.
    pub stored: BTreeMap<HeapField, Objects>,
    /// The objects for which it assumes each class's invariants.
    pub assumes: BTreeMap<ClassId, Objects>,
    /// The objects in which it assumes that each non-null field has been assigned.
    pub needs: BTreeMap<FieldId, Objects>,
    pub returns: Objects,
    /// The exceptions that it may throw beyond those that it declares.
    pub throws: BTreeSet<ClassId>,
    pub traits: Traits,
}

impl Object {
    pub fn root(root: Root) -> Object {
        Object::Path(root, SmallVec::new())
    }

    pub(crate) fn field(&self, field: FieldId) -> Object {
        match self {
            Object::Path(root, fields) if fields.len() < LONGEST_PATH => {
                Object::Path(*root, fields.iter().copied().chain([field]).collect())
            }
            _ => Object::Any,
        }
    }
}

impl From<Object> for Objects {
    fn from(object: Object) -> Objects {
        Objects(SmallVec::from_buf([object]))
    }
}

impl Objects {
    pub fn iter(&self) -> std::slice::Iter<'_, Object> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_any(&self) -> bool {
        self.0.first() == Some(&Object::Any)
    }

    pub fn may_be_fresh(&self) -> bool {
        self.0.iter().any(|it| matches!(it, Object::Any | Object::Fresh))
    }

    /// Returns whether the set grew.
    pub(crate) fn insert(&mut self, object: &Object) -> bool {
        let Err(index) = self.0.binary_search(object) else { return false };
        if self.is_any() {
            return false;
        }
        if *object == Object::Any || self.0.len() == MOST_OBJECTS {
            *self = Object::Any.into();
        } else {
            self.0.insert(index, object.clone());
        }
        true
    }

    pub(crate) fn add(&mut self, others: &Objects) -> bool {
        others.iter().fold(false, |grew, it| self.insert(it) | grew)
    }

    pub(crate) fn without(&self, unwanted: impl Fn(&Object) -> bool) -> Objects {
        Objects(self.0.iter().filter(|it| !unwanted(it)).cloned().collect())
    }
}

impl Summary {
    pub fn writes_nothing(&self) -> bool {
        self.writes.is_empty() && !self.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST)
    }
}

/// Returns whether the map grew.
pub(crate) fn add_to<K: Ord>(map: &mut BTreeMap<K, Objects>, key: K, objects: &Objects) -> bool {
    !objects.is_empty() && map.entry(key).or_default().add(objects)
}
