//! What the declaration and the specs of a member say, as far as a record of a proof needs it.

use jvouch_semantics::model::Flags;
use jvouch_semantics::tree::{Behavior, ClauseKind, LocationKind, SpecModifiers};
use jvouch_semantics::{self as semantics, Database};

use crate::shipped::location::Location;
use crate::shipped::member::*;

pub(super) fn changing_field(db: &Database, member: Member) -> Option<Location> {
    let changes = |flags: Flags| {
        let is_library_state = flags.intersects(Flags::GHOST | Flags::MODEL) && is_in_jdk(db, member.class);
        !(flags.contains(Flags::FINAL) || is_library_state)
    };
    let is_changing =
        member.name == STATES || member.as_field(db).is_some_and(|id| changes(semantics::field(db, id).flags));
    is_changing.then_some(Location::Field(member))
}

/// Whether a later build can add code that runs in its place, or a definition of it.
pub(super) fn is_open(db: &Database, member: Member) -> bool {
    let is_closed = Flags::FINAL | Flags::STATIC | Flags::PRIVATE;
    let declared = with_supertypes(db, member.class).map(|class| Member { class, ..member });
    let mut methods = declared.flat_map(|it| it.methods(db));
    semantics::class(db, member.class).is_some_and(|it| !it.flags.contains(Flags::FINAL))
        && ([ALL_MEMBERS, LIBRARY_CALLBACKS, "compareTo/1"].contains(&&*member.name)
            || is_abstraction(db, member)
            || methods.any(|it| !it.is_constructor() && !it.flags.intersects(is_closed)))
}

fn is_abstraction(db: &Database, member: Member) -> bool {
    let is_model = member.as_field(db).is_some_and(|id| semantics::field(db, id).flags.contains(Flags::MODEL));
    (is_model || member.name == STATES) && !is_in_jdk(db, member.class)
}

pub(super) fn is_query(db: &Database, member: Member) -> bool {
    let declared = with_supertypes(db, member.class).filter(|&it| !is_in_jdk(db, it));
    let mut methods = declared.flat_map(|class| Member { class, ..member }.methods(db));
    is_abstraction(db, member) || methods.any(|it| semantics::is_pure(db, it.id))
}

/// The member in the nearest class that declares it.
pub(super) fn declaration(db: &Database, member: Member) -> Option<Member> {
    let mut above = with_supertypes(db, member.class).map(|class| Member { class, ..member });
    above.find(|it| it.methods(db).next().is_some())
}

pub(super) fn is_declared_helper(db: &Database, member: Member) -> bool {
    member.methods(db).any(|it| semantics::method_modifiers(db, it.id).contains(SpecModifiers::HELPER))
}

/// Whether it may return with an invariant broken. A private method is checked at each call.
pub(super) fn is_helper(db: &Database, member: Member) -> bool {
    is_declared_helper(db, member)
        || member.methods(db).any(|it| !it.is_constructor() && it.flags.contains(Flags::PRIVATE))
}

pub(super) fn has_frame(db: &Database, member: Member) -> bool {
    let limits = |kind: &ClauseKind| matches!(kind, ClauseKind::Assignable(all) if all.iter().all(|it| it.kind != LocationKind::Everything));
    member.methods(db).any(|method| {
        let mut clauses = semantics::method_specs(db, method.id).cases.iter().flat_map(|it| &it.clauses);
        semantics::is_pure(db, method.id) || clauses.any(|it| limits(&it.kind))
    })
}

pub(super) fn limits_throws(db: &Database, member: Member) -> bool {
    let limits = |kind: &ClauseKind| matches!(kind, ClauseKind::Signals { .. } | ClauseKind::SignalsOnly(_));
    member.methods(db).any(|method| {
        let mut cases = semantics::method_specs(db, method.id).cases.iter();
        semantics::is_pure(db, method.id)
            || cases.any(|it| it.behavior != Behavior::Any || it.clauses.iter().any(|it| limits(&it.kind)))
    })
}
