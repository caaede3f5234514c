//! The lock that guards a field, judged from all its uses, and the uses that lack it.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_semantics::model::{Anchor, ClassId, Code, Diagnostic, FieldId, Flags, Method, SpecType, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, FieldKey, class, field};

use crate::entry::is_guarded_by;
use crate::index::{file_of, is_volatile, may_lock, users};
use crate::locks::{Lock, LockKind, whole_of};
use crate::paths::{Path, Root};
use crate::uses::{Touched, Use, uses_in};

/// What keeps other threads from changing some state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guard {
    /// Its path starts at the holder of the field, or is static. Either half of a read-write lock will do.
    Lock(Lock),
    /// A lock that the holder does not lead to, such as that of the list which a node lies in.
    Foreign,
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Locking {
    /// Some if the field is volatile, or is used under a lock and written after construction.
    pub of_field: Option<Guard>,
    /// The same for the state inside its object.
    pub of_content: Option<Guard>,
    /// What is written of that object, and of the objects that are reached from there.
    pub content: Vec<HeapField>,
    pub beyond: Vec<HeapField>,
    pub unguarded_write: Option<Diagnostic>,
    pub unguarded_reads: Vec<Diagnostic>,
    pub content_race: Option<Diagnostic>,
}

#[salsa::tracked(returns(deref))]
fn all_uses(db: &dyn Db, key: FieldKey) -> Vec<Use> {
    users(db, key.id(db)).iter().flat_map(|it| uses_in(db, key.id(db), *it)).collect()
}

fn may_be_locked(db: &dyn Db, id: FieldId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn has_locks(db: &dyn Db) -> bool {
        jvouch_semantics::source_files(db).iter().any(|it| may_lock(db, *it))
    }
    if !has_locks(db) {
        return false;
    }
    let files = users(db, id).iter().map(|it| it.class()).chain([id.class]).dedup().filter_map(|it| file_of(db, it));
    files.into_iter().any(|it| may_lock(db, it))
}

/// Whether any code writes the field after construction.
pub(crate) fn is_written(db: &dyn Db, id: FieldId) -> bool {
    !crate::paths::is_stable(db, id)
}

/// The part of [`locking`] that is about the field itself.
#[salsa::tracked]
pub(crate) fn field_locking(db: &dyn Db, key: FieldKey) -> Locking {
    let (id, mut locking) = (key.id(db), Locking::default());
    if !is_source(db, id.class) {
        locking.of_field = compiled_guard(db, id);
        return locking;
    }
    locking.of_field = is_volatile(db, id).then_some(Guard::Nothing);
    if !may_be_locked(db, id) || !is_written(db, id) {
        return locking;
    }
    let uses = all_uses(db, key).iter().filter(|it| it.touched == Touched::Field).collect_vec();
    let is_written = uses.iter().any(|it| it.is_write);
    let name = format!("`{}`", field(db, id).name);
    match choose(db, id, &uses).filter(|_| is_written) {
        Some(lock) => {
            let (writes, reads): (Vec<&Use>, Vec<&Use>) =
                uses.iter().filter(|it| !holds(it, &lock)).partition(|it| it.is_write);
            let race = |it: &Use| race(db, &name, &lock, it, &uses);
            if !is_volatile(db, id) {
                (locking.unguarded_write, locking.unguarded_reads) =
                    (writes.first().map(|it| race(it)), reads.into_iter().map(race).collect());
            }
            locking.of_field = Some(if writes.is_empty() { Guard::Lock(lock) } else { Guard::Nothing });
        }
        None if !is_volatile(db, id) && uses.iter().any(|it| it.is_write && it.holds_any_lock) => {
            // Two objects have two locks, and one static field.
            let is_static = HeapField::Declared(id).is_static(db);
            let write = uses.iter().find(|it| is_static && it.is_write && it.holds_any_lock);
            let message =
                format!("the static field {name} is written here under a lock that differs from object to object");
            locking.unguarded_write = write.map(|it| Diagnostic::new(Code::Race, it.span, message));
            locking.of_field = Some(if is_static { Guard::Nothing } else { Guard::Foreign })
        }
        None => {}
    }
    locking
}

#[salsa::tracked]
pub(crate) fn locking(db: &dyn Db, key: FieldKey) -> Locking {
    let (id, mut locking) = (key.id(db), field_locking(db, key).clone());
    let is_concurrent = crate::concurrent_class_in(db, id).is_some();
    locking.of_content = is_concurrent.then_some(Guard::Nothing);
    if !is_source(db, id.class) || is_immutable(&field(db, id).ty) || !may_be_locked(db, id) {
        return locking;
    }
    // State with a guard of its own is judged there.
    let is_plain = |state: HeapField| match state {
        HeapField::Declared(it) if is_seen(db, it.class) => {
            matches!(field_locking(db, it.key(db)).of_field, None | Some(Guard::Foreign))
        }
        HeapField::Declared(it) => owner_field_of(db, state).is_some() || is_concurrent || holds_text(db, it),
        other => matches!(other, HeapField::Elements(_) | HeapField::State(_)),
    };
    let all = all_uses(db, key);
    let written = all.iter().filter(|it| it.is_write).filter_map(|it| match it.touched {
        Touched::Content(Some(state)) => is_plain(state).then_some(it.touched),
        // What an element of a concurrent collection holds is its own affair.
        Touched::Beyond(Some(state)) => (it.holds_any_lock && !is_concurrent && is_plain(state)).then_some(it.touched),
        _ => None,
    });
    let written = written.sorted().dedup().collect_vec();
    let conflicts = |it: &&Use| match it.touched {
        Touched::Content(None) => written.iter().any(|it| matches!(it, Touched::Content(_))),
        touched => written.contains(&touched),
    };
    let uses = all.iter().filter(conflicts).collect_vec();
    let Some(lock) = choose(db, id, &uses) else { return locking };
    let lacking = uses.iter().find(|it| !holds(it, &lock) && (it.is_write || it.is_specified && !is_concurrent));
    let (name, is_library) = (
        format!("the object in `{}`", field(db, id).name),
        class_of(db, &field(db, id).ty).is_none_or(|it| !is_seen(db, it)),
    );
    let gets_out = is_library && !jvouch_escape::is_kept_in(db, id);
    if is_concurrent {
        locking.of_content = Some(if lacking.is_none() && !gets_out { Guard::Lock(lock) } else { Guard::Nothing });
        return locking;
    }
    locking.content_race = lacking
        .map(|it| race(db, &name, &lock, it, &uses))
        .or_else(|| gets_out.then(|| leak(db, id, &lock, &uses)).flatten());
    for touched in written {
        match touched {
            Touched::Content(state) => locking.content.extend(state),
            Touched::Beyond(state) => locking.beyond.extend(state),
            Touched::Field => {}
        }
    }
    locking.of_content = Some(Guard::Lock(lock));
    locking
}

/// Whether it is ghost state of a value such as a `StringBuilder`, and not that of a cursor or an atomic.
pub(crate) fn holds_text(db: &dyn Db, id: FieldId) -> bool {
    concurrent_class(db, id.class).is_none()
        && !matches!(field(db, id).ty, Type::Spec(SpecType::BigInt) | Type::Primitive(_))
}

fn same_lock(first: &Lock, second: &Lock) -> bool {
    first.path == second.path && (first.kind == LockKind::Monitor) == (second.kind == LockKind::Monitor)
}

fn holds(access: &Use, guard: &Lock) -> bool {
    access.locks.iter().any(|it| same_lock(it, guard) && !(access.is_write && it.kind == LockKind::Shared))
}

/// The annotated lock, or else the one that most writes hold, or else most reads.
fn choose(db: &dyn Db, id: FieldId, uses: &[&Use]) -> Option<Lock> {
    let declared = field(db, id);
    let anchor = declared.anchor.filter(|_| !uses.is_empty() && declared.annotations.iter().any(is_guarded_by));
    let score = |lock: &&Lock| {
        let holding = || uses.iter().filter(|it| it.locks.iter().any(|it| same_lock(it, lock)));
        (holding().filter(|it| it.is_write).count(), holding().count())
    };
    let is_named = |it: &&Lock| {
        !it.path.fields.is_empty() || it.path.root != Root::Holder || !declared.flags.contains(Flags::STATIC)
    };
    let most_held = || uses.iter().flat_map(|it| &it.locks).filter(is_named).rev().max_by_key(score).cloned();
    anchor.and_then(|it| annotated_lock(db, id.class, it, Root::Holder)).or_else(most_held)
}

/// The lock that the `@GuardedBy` on a member of the class names, with `this` as `root`.
pub(crate) fn annotated_lock(db: &dyn Db, owner: ClassId, member: Anchor, root: Root) -> Option<Lock> {
    let texts = jvouch_semantics::syntax(db, member).ancestors().take(3).map(|it| it.text().to_string());
    let text = texts.into_iter().find(|it| it.contains("GuardedBy"))?;
    let name = text.split_once("GuardedBy")?.1.split('"').nth(1)?.trim_start_matches("this.");
    if name.ends_with(".class") {
        return Some(Lock { path: Path::at(Root::Class(owner)), kind: LockKind::Monitor });
    }
    if name == "this" {
        return Some(Lock { path: Path::at(root), kind: LockKind::Monitor });
    }
    let name = name.split('.').next()?;
    let in_class = |it: &ClassId| {
        Some(FieldId { class: *it, index: class(db, *it)?.fields.iter().position(|it| it.name == name)? as u32 })
    };
    let id = supertypes(db, owner).iter().find_map(in_class)?;
    let path =
        Path { root: if HeapField::Declared(id).is_static(db) { Root::Statics } else { root }, fields: vec![id] };
    let members =
        class_of(db, &field(db, id).ty).into_iter().flat_map(|it| supertypes(db, it)).filter_map(|it| class(db, *it));
    let is_lock = members
        .flat_map(|it| &it.methods)
        .any(|it| matches!(operation(db, it.id), Some(Operation::Acquire | Operation::ReadPart)));
    Some(if is_lock { whole_of(db, path) } else { Lock { path, kind: LockKind::Monitor } })
}

/// Of a class whose source is not at hand, only its modifiers and its shipped effects tell.
fn compiled_guard(db: &dyn Db, id: FieldId) -> Option<Guard> {
    if is_volatile(db, id) {
        return Some(Guard::Nothing);
    }
    let methods = class(db, id.class)
        .filter(|_| !is_in_jdk(db, id.class) && !HeapField::Declared(id).is_final(db))?
        .methods
        .iter();
    let effects = |it: &Method| summary(db, Node::Method(it.id));
    let writers = methods
        .filter(|it| !it.is_constructor() && effects(it).writes.contains_key(&HeapField::Declared(id)))
        .collect_vec();
    let own = Lock {
        path: Path::at(if HeapField::Declared(id).is_static(db) { Root::Class(id.class) } else { Root::Holder }),
        kind: LockKind::Monitor,
    };
    let synchronizes =
        |it: &&Method| it.flags.contains(Flags::SYNCHRONIZED) || effects(it).traits.contains(Traits::LOCKS);
    let is_monitor = writers.iter().all(|it| it.flags.intersects(Flags::SYNCHRONIZED | Flags::PRIVATE));
    writers.iter().any(synchronizes).then_some(if is_monitor { Guard::Lock(own) } else { Guard::Nothing })
}

fn describe(db: &dyn Db, lock: &Lock) -> String {
    match (lock.path.root, &lock.path.fields[..]) {
        (Root::Class(id), []) => format!("{}.class", class(db, id).map_or(id.0, |it| it.name)),
        (_, []) => "this".to_owned(),
        (_, fields) => fields.iter().map(|it| field(db, *it).name).join("."),
    }
}

fn race(db: &dyn Db, name: &str, lock: &Lock, access: &Use, uses: &[&Use]) -> Diagnostic {
    let verb = |it: &Use| if it.is_write { "written" } else { "read" };
    let is_reader = access.locks.iter().any(|it| same_lock(it, lock));
    let lack = if is_reader { "with only the read lock of" } else { "without the lock of" };
    let message = format!("{name} is {} here {lack} `{}`, which guards it", verb(access), describe(db, lock));
    let rivals = uses.iter().filter(|it| it.span != access.span && (it.is_write || access.is_write));
    let rival = rivals.max_by_key(|it| (holds(it, lock), it.is_write));
    let labels =
        rival.map(|it| (it.span, format!("it may be {} here by another thread", verb(it)))).into_iter().collect();
    Diagnostic { labels, ..Diagnostic::new(Code::Race, access.span, message) }
}

fn leak(db: &dyn Db, id: FieldId, lock: &Lock, uses: &[&Use]) -> Option<Diagnostic> {
    let (name, write) = (field(db, id).name, uses.iter().find(|it| it.is_write)?);
    let message =
        format!("other code may reach the object in `{name}`, and use it without the lock of `{}`", describe(db, lock));
    Some(Diagnostic {
        labels: vec![(write.span, "it is written under that lock here".to_owned())],
        notes: vec!["copy the object on its way in or out".to_owned()],
        ..Diagnostic::new(Code::Race, jvouch_semantics::name_span(db, Owner::Field(id)).unwrap_or(write.span), message)
    })
}
