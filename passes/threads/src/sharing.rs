//! All that other threads may do to one field.

use jvouch_contracts::{HeapField, is_immutable, is_in_jdk};
use jvouch_semantics::model::{Diagnostic, FieldId, Flags};
use jvouch_semantics::{Db, FieldKey, field};

use crate::aliases::{Name, object_aliases};
use crate::guards::{Guard, locking};
use crate::index::is_volatile;
use crate::tasks::{all_task_races, task_races_on_field};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sharing {
    /// Whether the field is volatile, so that each read and write is an atomic step that other threads see.
    pub is_volatile: bool,
    /// Whether its object is an atomic or a concurrent collection.
    pub is_concurrent: bool,
    /// The guard of the field, if another thread may write it.
    pub of_field: Option<Guard>,
    /// The guard of the field's object, if another thread may write that object.
    pub of_content: Option<Guard>,
    /// The state that is written under that guard, in the object and in the objects that are reachable from it.
    pub content: Vec<HeapField>,
    pub beyond: Vec<HeapField>,
    /// Whether no write makes the field null.
    pub keeps_object: bool,
    /// The error for a write that any use of the field may race with.
    pub race: Option<Diagnostic>,
    /// The same for the state of its object.
    pub content_race: Option<Diagnostic>,
    /// The races that matter only if a proof also reads the given state, in the field's object or one reachable from
    /// it.
    pub state_races: Vec<(HeapField, Diagnostic)>,
    /// Whether the field's object is guarded, and is referred to only by this field of one object.
    pub is_kept_in: bool,
    /// Whether it is a compiled field that only the sources use under a lock.
    pub is_locked_here: bool,
    /// The errors for the reads that lack the guard, each at its read.
    pub unguarded_reads: Vec<Diagnostic>,
}

/// How threads share the field, or `None` if only one thread uses it at a time.
pub fn sharing(db: &dyn Db, id: FieldId) -> Option<&Sharing> {
    sharing_for_proof(db, id, true)
}

/// Like [`sharing`], but skips the search for races on the contents of arrays and collections unless the proof reads
/// such contents (`has_contents`).
pub fn sharing_for_proof(db: &dyn Db, id: FieldId, has_contents: bool) -> Option<&Sharing> {
    let declared = field(db, id);
    let is_fixed = declared.flags.contains(Flags::FINAL) && is_immutable(&declared.ty);
    if is_fixed || is_in_jdk(db, id.class) || declared.flags.intersects(Flags::MODEL | Flags::ENUM_CONSTANT) {
        return None;
    }
    sharing_query(db, id.key(db), has_contents && !is_immutable(&declared.ty)).as_ref()
}

#[salsa::tracked]
fn sharing_query(db: &dyn Db, key: FieldKey, has_contents: bool) -> Option<Sharing> {
    let (id, locking) = (key.id(db), locking(db, key).clone());
    let task_races = if has_contents { all_task_races(db).iter().collect() } else { task_races_on_field(db, id) };
    let task_race =
        |is_it: &dyn Fn(&crate::TaskRace) -> bool| task_races.iter().find(|it| is_it(it)).map(|it| it.error.clone());
    let race = locking.unguarded_write.or_else(|| task_race(&|it| it.state == HeapField::Declared(id)));
    let is_unguarded_static = locking.of_field.is_none() && HeapField::Declared(id).is_static(db);
    let is_exposed = || is_unguarded_static && !HeapField::Declared(id).is_final(db) && crate::index::has_locks(db);
    let race = race.or_else(|| is_exposed().then(|| crate::statics::write_under_other_lock(db, id)).flatten());
    let content_race = locking.content_race.or_else(|| task_race(&|it| it.holder == Some(id)));
    let on_contents = task_races.iter().filter(|it| has_contents && !it.names.is_empty());
    let reaching = on_contents.filter(|it| object_aliases(db).overlap(&it.names, &[Name::Field(id)]));
    let state_races: Vec<_> =
        locking.state_races.into_iter().chain(reaching.map(|it| (it.state, it.error.clone()))).collect();
    let has_race = race.is_some() || content_race.is_some() || !state_races.is_empty();
    let is_shared = locking.of_field.is_some() || locking.of_content.is_some() || has_race;
    is_shared.then(|| Sharing {
        is_volatile: is_volatile(db, id),
        is_concurrent: crate::concurrent_class_in(db, id).is_some(),
        of_field: if race.is_some() { Some(Guard::Nothing) } else { locking.of_field },
        is_kept_in: locking.of_content.is_some() && crate::guards::is_kept_in(db, id),
        is_locked_here: locking.is_locked_here,
        state_races,
        of_content: locking.of_content,
        keeps_object: is_volatile(db, id) && is_only_given_objects(db, id),
        content: locking.content,
        beyond: locking.beyond,
        race,
        content_race,
        unguarded_reads: locking.unguarded_reads,
    })
}

fn is_only_given_objects(db: &dyn Db, id: FieldId) -> bool {
    let is_closed = jvouch_contracts::is_source(db, id.class) && field(db, id).flags.contains(Flags::PRIVATE);
    let users = crate::index::users(db, id).iter().filter(|it| !crate::index::is_constructing(db, **it, id));
    is_closed
        && !field(db, id).ty.is_primitive()
        && users.into_iter().all(|it| {
            let Some(body) = jvouch_core::body(db, *it) else { return false };
            let (locals, mut is_kept) = (crate::Locals::of(body), true);
            let is_new = |it| locals.value(it).is_some_and(|it| locals.is_new(crate::Root::Local(it.0)));
            jvouch_core::walk_deep(&body.block, &mut |stmt| {
                is_kept &= crate::paths::written_into(stmt, id).is_none_or(is_new)
            });
            is_kept
        })
}
