//! The steps that the JVM takes by itself, which both producers of core spell out alike.

use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::{Db, class, method};

use crate::hierarchy::*;

/// Temporaries are numbered from here, above the variables of the source.
pub const FIRST_TEMPORARY: u32 = 1 << 29;

/// Whether code of the class `user` needs an `Initialize` before it uses the class `used`.
pub(crate) fn may_start(db: &dyn Db, user: ClassId, used: ClassId) -> bool {
    let is_interface = class(db, used).is_some_and(|it| it.is_interface());
    let has_started = user == used || !is_interface && extends(db, user, used);
    !has_started && !is_in_jdk(db, used)
}

/// [`crate::Call::dispatch`] for a virtual call on a receiver of this static type.
pub(crate) fn dispatch(db: &dyn Db, id: MethodId, receiver: &Type) -> Option<ClassId> {
    let known = class_of(db, receiver).filter(|it| extends(db, *it, id.class)).unwrap_or(id.class);
    (!method(db, id).flags.intersects(Flags::PRIVATE | Flags::FINAL)).then_some(known)
}

/// Whether an array of this static type may have a run-time class that refuses one of the type's elements.
pub(crate) fn may_refuse(db: &dyn Db, array: &Type) -> bool {
    let leaf = array.innermost();
    let declared = leaf.class_id().and_then(|it| class(db, it));
    !leaf.is_primitive() && !is_enum(db, leaf) && declared.is_none_or(|it| !it.flags.contains(Flags::FINAL))
}
