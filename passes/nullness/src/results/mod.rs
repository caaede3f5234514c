//! Infers from its code whether an unannotated method may return null.

mod bytecode;
mod source;

use jvouch_core::hierarchy::is_source;
use jvouch_semantics::model::{Flags, MethodId};
use jvouch_semantics::{Db, class, method};
pub(crate) use source::{getter_field, is_never_nulled, only_reads, sources_of};

use self::bytecode::{Arguments, Shown, shown};
use crate::declared::Mark;

fn is_overridable(db: &dyn Db, id: MethodId) -> bool {
    !method(db, id).flags.intersects(Flags::STATIC | Flags::PRIVATE | Flags::FINAL)
        && class(db, id.class).is_none_or(|it| !it.flags.contains(Flags::FINAL))
}

/// Whether no call of a library's method returns null, by the code in its class file. False if it can be overridden.
pub fn never_returns_null(db: &dyn Db, id: MethodId) -> bool {
    let declared = method(db, id);
    declared.result.is_reference()
        && !is_source(db, id.class)
        && !is_overridable(db, id)
        && match Mark::among(&declared.annotations) {
            Some(mark) => mark == Mark::NonNull,
            None => shown(db, id, Arguments::Unknown, 0) == Shown::Object,
        }
}

/// Whether the method may return a literal null, or a null that it is passed in one of these arguments.
pub(crate) fn shows_null(db: &dyn Db, id: MethodId, nullable_arguments: u32) -> bool {
    match is_source(db, id.class) {
        true => source::shows_null(db, id),
        false => shown(db, id, Arguments::Nullable(nullable_arguments), 0) == Shown::Null,
    }
}
