//! The JDK's streams, readers and writers, which know whether they are open and what they wrap.

use jvouch_semantics::model::{ClassId, FieldId, MethodId, Type};
use jvouch_semantics::{Db, field, method};

use crate::{HeapField, contract, ghost_field, supertypes};

/// A wrapper has the direction of what it wraps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
}

/// The classes that keep whether they are open in the ghost field `isClosed`.
pub const STREAMS: [(&str, Direction); 5] = [
    ("java/io/InputStream", Direction::In),
    ("java/io/Reader", Direction::In),
    ("java/util/Scanner", Direction::In),
    ("java/io/OutputStream", Direction::Out),
    ("java/io/Writer", Direction::Out),
];

fn direction(id: ClassId) -> Option<Direction> {
    STREAMS.iter().find(|(name, _)| id.0 == *name).map(|it| it.1)
}

pub fn is_stream(db: &dyn Db, id: ClassId) -> bool {
    supertypes(db, id).iter().any(|it| direction(*it).is_some())
}

/// If the field says whether a stream is closed, the direction of that stream.
pub fn closed_flag(db: &dyn Db, slot: HeapField) -> Option<Direction> {
    let HeapField::Declared(id) = slot else { return None };
    direction(id.class).filter(|_| field(db, id).name == "isClosed")
}

/// The ghost field that holds the stream inside all the wrappers.
pub fn innermost_field(db: &dyn Db) -> Option<FieldId> {
    ghost_field(db, "java/io/Closeable", "innermost")
}

/// What a new object of a stream's class wraps.
pub enum Wrapped {
    Nothing,
    Argument(usize),
    /// The constructor has no built-in contract that tells.
    Unknown,
}

pub fn wrapped_by(db: &dyn Db, constructor: MethodId) -> Wrapped {
    if !is_stream(db, constructor.class) {
        return Wrapped::Nothing;
    }
    if !contract(db, constructor).built_in {
        return Wrapped::Unknown;
    }
    let is_wrapped = |ty: &Type| ty.class_id().is_some_and(|it| is_stream(db, it) || it.0 == "java/lang/Readable");
    let index = method(db, constructor).parameters.iter().position(|it| is_wrapped(&it.ty));
    index.map_or(Wrapped::Nothing, Wrapped::Argument)
}
