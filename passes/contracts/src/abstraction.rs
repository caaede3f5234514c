//! What states and model fields stand for: their definitions, representations and data groups.

use jvouch_semantics::model::{ClassId, FieldId, Flags, StateId};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class_specs, field};

use crate::dependencies::known_descendants;
use crate::{HeapField, clauses, extends, supertypes};

/// The classes whose clauses may apply to an instance of this one. Each subclass comes before its superclasses.
#[salsa::tracked(returns(deref))]
fn relatives(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
    let class = key.id(db);
    let all = known_descendants(db, class).flat_map(|it| supertypes(db, it)).chain(supertypes(db, class));
    let mut speaking: Vec<ClassId> = all.copied().filter(|it| !clauses(db, *it).is_empty()).collect();
    speaking.sort_by_cached_key(|it| (std::cmp::Reverse(supertypes(db, *it).len()), *it));
    speaking.dedup();
    speaking
}

/// The definitions of a state that may apply to an instance of `receiver`, the most specific first.
pub fn state_definitions(db: &dyn Db, state: StateId, receiver: ClassId) -> Vec<(ClassId, &Description)> {
    applicable(db, receiver, |kind| match kind {
        ClassClauseKind::Define { state: it, definition } if *it == state => definition.as_ref(),
        _ => None,
    })
}

/// The `represents` clauses of a model field that may apply to an instance of `receiver`, the most specific first.
pub fn representations(db: &dyn Db, model: FieldId, receiver: ClassId) -> Vec<(ClassId, (&Expr, bool))> {
    applicable(db, receiver, |kind| match kind {
        ClassClauseKind::Represents { field, value, such_that } if *field == model => Some((value, *such_that)),
        _ => None,
    })
}

/// The locations that `in` and `maps` put directly into a data group, each with the class that says so.
pub fn group_members(db: &dyn Db, model: FieldId, receiver: ClassId) -> Vec<(ClassId, &Location)> {
    applicable(db, receiver, |kind| match kind {
        ClassClauseKind::InGroup { member, group } if *group == model => Some(member),
        _ => None,
    })
}

fn applicable<'db, T>(
    db: &'db dyn Db,
    receiver: ClassId,
    pick: impl Fn(&'db ClassClauseKind) -> Option<T>,
) -> Vec<(ClassId, T)> {
    let relatives = relatives(db, receiver.key(db)).iter().copied();
    relatives
        .flat_map(|class| clauses(db, class).iter().map(move |it| (class, it)))
        .filter_map(|(class, it)| Some((class, pick(&it.kind)?)))
        .collect()
}

/// The abstract fields whose value may change when `written` does: model fields that no equation defines, and the JDK's
/// ghost fields that stand for the object's contents.
pub fn dependent_models(db: &dyn Db, written: FieldId) -> Vec<FieldId> {
    let is_of_instance = crate::is_source(db, written.class) && !HeapField::Declared(written).is_static(db);
    let mut models = if is_of_instance { crate::self_kept_contents(db, written.class).to_vec() } else { Vec::new() };
    if class_specs(db, written.class).clauses.is_empty() {
        return models;
    }
    for clause in supertypes(db, written.class).iter().flat_map(|it| clauses(db, *it)) {
        match &clause.kind {
            ClassClauseKind::Represents { field, such_that: true, .. } => models.push(*field),
            ClassClauseKind::InGroup { member, group } => {
                let is_member = matches!(member.kind, LocationKind::Field { field, .. } if field == written);
                let is_defined =
                    representations(db, *group, written.class).iter().any(|(it, _)| extends(db, written.class, *it));
                models.extend(
                    (is_member && !is_defined && field(db, *group).flags.contains(Flags::MODEL)).then_some(*group),
                );
            }
            _ => {}
        }
    }
    models.retain(|it| {
        *it != written
            && field(db, *it).flags.contains(Flags::STATIC) == field(db, written).flags.contains(Flags::STATIC)
    });
    models
}
