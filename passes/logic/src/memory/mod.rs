//! The model of Java's values and objects.
//!
//! A reference is an integer: 0 is null, and objects are numbered in the order of their allocation. Nothing is ever
//! assumed about the fields of an object before it exists. So an allocation can simply assume their initial values, and
//! changes no map.

mod arithmetic;
mod havoc;
mod heap;

mod region;
mod sequence;
mod tables;
mod types;
mod values;

pub(crate) use arithmetic::Checks;
pub(crate) use havoc::NonEscaping;
pub(crate) use heap::{HeapVariable, Snapshot};
pub(crate) use region::{Place, Region};
pub use types::sort_of;
pub(crate) use types::{LOCSET, Numbering, SEQUENCE, width_of};
pub(crate) use values::default_value;

use jvouch_ir::Variable;
use jvouch_semantics::Db;
use jvouch_semantics::model::ClassId;

use crate::Emitter;
use crate::vocabulary::{Map, Vocabulary};

pub struct Memory<'db> {
    out: Emitter,
    pub db: &'db dyn Db,
    /// The class that contains the unit.
    pub class: ClassId,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) heap: Map<HeapVariable, Variable>,
    pub(crate) numbering: Numbering,
    /// The heap when the unit starts.
    pub(crate) origin: Snapshot,
    /// Whether integer variables are assumed to be in the ranges of their types.
    pub(crate) is_bounded: bool,
    /// Whether the unit is a constructor or the initializer of its class.
    pub(crate) is_starting: bool,
    /// Whether the code has been translated, and the functions that it used are being defined.
    pub(crate) is_defining: bool,
}

crate::wraps!(Memory.out: Emitter);

impl<'db> Memory<'db> {
    pub(crate) fn new(db: &'db dyn Db, class: ClassId, vocabulary: Vocabulary) -> Memory<'db> {
        let (out, heap, numbering, is_starting, is_defining) = Default::default();
        let (origin, is_bounded) = (Snapshot::Current, true);
        Memory { out, db, class, vocabulary, heap, numbering, origin, is_bounded, is_starting, is_defining }
    }

    pub(crate) fn into_emitter(self) -> Emitter {
        self.out
    }
}
