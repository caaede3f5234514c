//! The lock that guards a field, judged from all its uses, and the uses that lack it.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_effects::{Node, Object, Traits, summary};
use jvouch_semantics::model::{Anchor, ClassId, Diagnostic, FieldId, Flags, Method, MethodId, SpecType, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{Db, FieldKey, class, field, method};

use crate::entry::is_guarded_by;
use crate::index::{file_of, is_volatile, may_lock, users};
use crate::locks::{Lock, LockKind, whole_of};
use crate::paths::{Path, Root};
use crate::races::{leak, race, race_with_compiled};
use crate::shipped::shipped_record;
use crate::uses::{Touched, Use, uses_in};

/// What keeps other threads from changing some state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guard {
    /// A lock whose path is static or starts at the object that has the field. Either half of a read-write lock counts.
    Lock(Lock),
    /// The lock of the object's sole owner, such as the list that contains a node. There is one lock for each class of
    /// owner.
    Foreign(Vec<Lock>),
    Nothing,
}

impl Guard {
    pub(crate) fn locks(&self) -> &[Lock] {
        match self {
            Guard::Lock(lock) => std::slice::from_ref(lock),
            Guard::Foreign(locks) => locks,
            Guard::Nothing => &[],
        }
    }

    pub(crate) fn is_held_at(&self, access: &Use) -> bool {
        let held = if matches!(self, Guard::Foreign(_)) { &access.owners_locks } else { &access.locks };
        let suffices = |it: &&Lock| !(access.is_write && it.kind == LockKind::Shared);
        held.iter().filter(suffices).any(|it| self.locks().iter().any(|own| same_lock(it, own)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Locking {
    /// The guard of the field. It is `Some` if the field is volatile, or is used under a lock and written after
    /// construction.
    pub of_field: Option<Guard>,
    /// The guard of the state inside the field's object.
    pub of_content: Option<Guard>,
    /// The state that is written in that object, and in the objects that are reachable from it.
    pub content: Vec<HeapField>,
    pub beyond: Vec<HeapField>,
    pub unguarded_write: Option<Diagnostic>,
    pub unguarded_reads: Vec<Diagnostic>,
    pub content_race: Option<Diagnostic>,
    /// The races on guarded state of objects to which other code may have an alias.
    pub state_races: Vec<(HeapField, Diagnostic)>,
    /// Whether the sources use a compiled field under a lock.
    pub is_locked_here: bool,
}

/// The members that use the field, directly or through a private getter.
#[salsa::tracked(returns(deref))]
fn all_users(db: &dyn Db, key: FieldKey) -> Vec<Owner> {
    let id = key.id(db);
    let is_field = |it: &Object| matches!(it, Object::Path(_, way) if way[..] == [id]);
    let is_getter = |it: &MethodId| {
        !is_immutable(&field(db, id).ty)
            && method(db, *it).flags.contains(Flags::PRIVATE)
            && summary(db, Node::Method(*it)).returns.iter().any(is_field)
    };
    let methods = users(db, id).iter().filter_map(|it| if let Owner::Method(id) = it { Some(*id) } else { None });
    let through_getters = methods.filter(is_getter).flat_map(|it| jvouch_escape::callers_of(db, it));
    users(db, id).iter().copied().chain(through_getters).unique().collect()
}

#[salsa::tracked(returns(deref))]
fn all_uses(db: &dyn Db, key: FieldKey) -> Vec<Use> {
    all_users(db, key).iter().flat_map(|it| uses_in(db, key.id(db), *it)).collect()
}

/// Whether some wanted use holds a lock, or an annotation names one. If not, there is no guard to infer, and the other
/// users need not be read.
fn has_locked_use(db: &dyn Db, id: FieldId, is_wanted: fn(&Use) -> bool) -> bool {
    let locking = all_users(db, id.key(db)).iter().filter(|it| crate::entry::may_hold_lock(db, **it));
    field(db, id).annotations.iter().any(is_guarded_by)
        || locking.flat_map(|it| uses_in(db, id, *it)).any(|it| it.holds_any_lock && is_wanted(&it))
}

/// Whether a member other than this one writes the state after construction.
pub(crate) fn is_written_elsewhere(db: &dyn Db, id: FieldId, touched: Touched, member: Owner) -> bool {
    all_uses(db, id.key(db)).iter().any(|it| it.is_write && it.touched == touched && it.member != member)
}

/// Returns false only if no use of the field, and no call of its setter, can run under a lock.
fn may_be_locked(db: &dyn Db, id: FieldId) -> bool {
    let locks =
        |it: &Owner| file_of(db, it.class()).is_some_and(|it| may_lock(db, it)) && crate::entry::may_hold_lock(db, *it);
    let own = || relatives(db, id.class).filter(|it| file_of(db, *it).is_some_and(|it| may_lock(db, it)));
    crate::index::has_locks(db)
        && (field(db, id).annotations.iter().any(is_guarded_by)
            || users(db, id).iter().any(locks)
            || own().flat_map(|it| jvouch_semantics::owners(db, it)).any(|it| locks(&it.owner)))
}

/// The classes whose methods may run on an instance of this one.
fn relatives(db: &dyn Db, id: ClassId) -> impl Iterator<Item = ClassId> {
    supertypes(db, id).iter().copied().chain(jvouch_contracts::own_subtypes(db, id)).filter(|it| is_source(db, *it))
}

/// The lock that an object holds while it calls a method of its own that writes the field, such as a setter.
fn lock_around_writer(db: &dyn Db, id: FieldId) -> Option<Lock> {
    let locking = relatives(db, id.class).filter(|it| file_of(db, *it).is_some_and(|it| may_lock(db, it)));
    locking
        .flat_map(|it| jvouch_semantics::owners(db, it))
        .filter(|it| crate::entry::may_hold_lock(db, it.owner))
        .find_map(|member| {
            let (class, body) = (member.owner.class(), jvouch_core::body(db, member.owner)?);
            let (held, mut found) = (crate::HeldLocks::of(db, class, body, &[]), None);
            let writes = |step: &jvouch_effects::Step| {
                let written = summary(db, step.node).writes.get(&HeapField::Declared(id));
                written.is_some_and(|it| it.iter().any(|it| *it == Object::root(jvouch_effects::Root::This)))
            };
            jvouch_core::walk(&body.block, &mut |stmt| {
                let own = stmt.call().filter(|it| it.receiver.as_ref().is_some_and(jvouch_contracts::is_this));
                let named = |it: Lock| {
                    Some(Lock { path: it.path.seen_from(Some(&Path::at(Root::This(class))), Root::Holder)?, ..it })
                };
                let lock = held.before(stmt).into_iter().find_map(named);
                found = found.take().or(lock.filter(|_| {
                    own.is_some_and(|it| jvouch_effects::CallSite::of(it).steps(db, class).iter().any(writes))
                }));
            });
            found
        })
}

/// Whether the field may be written after construction.
pub(crate) fn is_written(db: &dyn Db, id: FieldId) -> bool {
    !crate::paths::is_stable(db, id)
}

/// The part of [`locking`] that is about the field itself.
#[salsa::tracked]
pub(crate) fn field_locking(db: &dyn Db, key: FieldKey) -> Locking {
    let (id, mut locking) = (key.id(db), Locking::default());
    let (shipped, is_own) = (shipped_record(db, id), is_source(db, id.class));
    let is_volatile = is_volatile(db, id);
    let guessed =
        (!is_own && shipped.is_none()).then(|| compiled_guard(db, id.class, HeapField::Declared(id))).flatten();
    let known = shipped
        .and_then(|it| it.of_field.clone())
        .or(guessed.clone().filter(|it| *it != Guard::Nothing && !is_volatile));
    locking.of_field = known.clone().or(is_volatile.then_some(Guard::Nothing)).or(guessed);
    let is_unlocked = || !is_own && is_volatile || !may_be_locked(db, id) || !is_written(db, id);
    if !is_seen(db, id.class) || known.is_none() && is_unlocked() {
        return locking;
    }
    let is_of_field = |it: &Use| it.touched == Touched::Field;
    if known.is_none() && !has_locked_use(db, id, is_of_field) && lock_around_writer(db, id).is_none() {
        return locking;
    }
    let uses = all_uses(db, key).iter().filter(|it| is_of_field(it)).collect_vec();
    let name = format!("`{}`", field(db, id).name);
    // If compiled code writes the field and has no guard for it, it writes without a lock.
    let is_loose = !is_own && known.is_none() && !compiled_writers(db, id.class, HeapField::Declared(id)).is_empty();
    let guard = || choose(db, id, &uses).or_else(|| lock_around_writer(db, id).map(Guard::Lock));
    let inferred = || (is_loose || uses.iter().any(|it| it.is_write)).then(guard).flatten();
    let Some(guard) = known.clone().or_else(inferred) else { return locking };
    locking.is_locked_here = !is_own && known.is_none();
    if is_loose || known == Some(Guard::Nothing) {
        locking.unguarded_write = uses.first().filter(|_| !is_volatile).map(|it| race_with_compiled(&name, it));
        locking.of_field = Some(Guard::Nothing);
        return locking;
    }
    let lacking = uses
        .iter()
        .filter(|it| !guard.is_held_at(it))
        .sorted_by_key(|it| guard == Guard::Nothing && !it.holds_any_lock);
    let (writes, reads): (Vec<&Use>, Vec<&Use>) = lacking.partition(|it| it.is_write || guard == Guard::Nothing);
    if !is_volatile {
        let race = |it: &Use| race(db, &name, &guard, it, &uses);
        (locking.unguarded_write, locking.unguarded_reads) =
            (writes.first().map(|it| race(it)), reads.into_iter().map(race).collect());
    }
    locking.of_field = Some(if writes.is_empty() { guard } else { Guard::Nothing });
    locking
}

#[salsa::tracked]
pub(crate) fn locking(db: &dyn Db, key: FieldKey) -> Locking {
    let (id, mut locking) = (key.id(db), field_locking(db, key).clone());
    let is_concurrent = crate::concurrent_class_in(db, id).is_some();
    locking.of_content = is_concurrent.then_some(Guard::Nothing);
    let shipped = shipped_record(db, id).filter(|it| it.of_content.is_some());
    let is_locked = || may_be_locked(db, id) && has_locked_use(db, id, |it| it.touched != Touched::Field);
    if !is_seen(db, id.class) || is_immutable(&field(db, id).ty) || shipped.is_none() && !is_locked() {
        return locking;
    }
    // State that has its own guard is checked against that guard instead.
    let is_plain = |state: HeapField| match state {
        HeapField::Declared(it) if is_seen(db, it.class) => {
            matches!(field_locking(db, it.key(db)).of_field, None | Some(Guard::Foreign(_)))
        }
        HeapField::Declared(it) => owner_field_of(db, state).is_some() || is_concurrent || holds_text(db, it),
        other => matches!(other, HeapField::Elements(_) | HeapField::State(_)),
    };
    let all = all_uses(db, key);
    let written = all.iter().filter(|it| it.is_write).filter_map(|it| match it.touched {
        Touched::Content(Some(state)) => is_plain(state).then_some(it.touched),
        // A concurrent collection does not guard the state of its elements.
        Touched::Beyond(Some(state)) => (it.holds_any_lock && !is_concurrent && is_plain(state)).then_some(it.touched),
        _ => None,
    });
    let of_compiled = shipped.into_iter().flat_map(|it| {
        let content = it.content.iter().map(|it| Touched::Content(Some(*it)));
        content.chain(it.beyond.iter().map(|it| Touched::Beyond(Some(*it))))
    });
    let written = written.chain(of_compiled).sorted().dedup().collect_vec();
    let conflicts = |it: &&Use| match it.touched {
        Touched::Content(None) => written.iter().any(|it| matches!(it, Touched::Content(_))),
        // A field that has its own guard is checked at each of its uses instead.
        Touched::Content(Some(HeapField::Declared(own))) | Touched::Beyond(Some(HeapField::Declared(own)))
            if it.lets_out && is_seen(db, own.class) && field_locking(db, own.key(db)).of_field.is_some() =>
        {
            false
        }
        touched => written.contains(&touched),
    };
    let uses = all.iter().filter(conflicts).collect_vec();
    let known = shipped.and_then(|it| it.of_content.clone());
    let Some(guard) = known.clone().or_else(|| choose(db, id, &uses)) else { return locking };
    locking.is_locked_here |= !is_source(db, id.class) && known.is_none() && !is_concurrent;
    let is_judged = |it: &Use| it.is_write || !is_concurrent && (it.is_specified || it.lets_out);
    let lacking = uses
        .iter()
        .filter(|it| !guard.is_held_at(it) && is_judged(it))
        .min_by_key(|it| guard == Guard::Nothing && !it.holds_any_lock);
    let (name, is_library) = (
        format!("the object in `{}`", field(db, id).name),
        class_of(db, &field(db, id).ty).is_none_or(|it| !is_seen(db, it)),
    );
    let gets_out = is_library && (!is_kept_in(db, id) || !is_concurrent && is_shown(db, id));
    if is_concurrent {
        locking.of_content = Some(if lacking.is_none() && !gets_out { guard } else { Guard::Nothing });
        return locking;
    }
    locking.content_race = lacking
        .map(|it| match known {
            Some(Guard::Nothing) => race_with_compiled(&name, it),
            _ => race(db, &name, &guard, it, &uses),
        })
        .or_else(|| gets_out.then(|| leak(db, id, &guard, &uses)).flatten());
    for write in uses.iter().filter(|it| it.is_write && !it.is_synchronized).unique_by(|it| it.touched) {
        if let Touched::Content(Some(state)) | Touched::Beyond(Some(state)) = write.touched
            && has_second_name(db, id, state, matches!(write.touched, Touched::Beyond(_)))
        {
            locking.state_races.extend(leak(db, id, &guard, &[*write]).map(|it| (state, it)));
        }
    }
    for touched in written {
        match touched {
            Touched::Content(state) => locking.content.extend(state),
            Touched::Beyond(state) => locking.beyond.extend(state),
            Touched::Field => {}
        }
    }
    locking.of_content = Some(guard);
    locking
}

/// Whether only this field of one object ever refers to its object.
pub(crate) fn is_kept_in(db: &dyn Db, id: FieldId) -> bool {
    if is_source(db, id.class) {
        return jvouch_escape::is_kept_in(db, id);
    }
    let mut own = users(db, id).iter().filter(|it| is_source(db, it.class()));
    shipped_record(db, id).is_some_and(|it| it.is_kept_in) && !own.any(|it| crate::inside::hands_on(db, *it, id))
}

/// Whether code that lacks the field's guard may have an alias to the user-defined object that has this state, or to
/// one that contains it.
fn has_second_name(db: &dyn Db, id: FieldId, state: HeapField, is_beyond: bool) -> bool {
    let is_kept = |part: ClassId| crate::parts::keeps_to_itself(db, id.class.key(db), part.key(db));
    let is_object_loose = || {
        let own = class_of(db, &field(db, id).ty).filter(|it| is_seen(db, *it));
        own.is_some_and(|it| !(is_kept_in(db, id) || is_source(db, id.class) && is_kept(it)))
    };
    match state {
        // Each use of such a field is already checked against its own guard.
        HeapField::Declared(own) if is_seen(db, own.class) && field_locking(db, own.key(db)).of_field.is_some() => {
            false
        }
        HeapField::Declared(own) if is_seen(db, own.class) && is_beyond => {
            is_object_loose() || is_source(db, id.class) && !is_kept(own.class)
        }
        _ => is_object_loose(),
    }
}

/// Whether the ghost field models the contents of an object such as a `StringBuilder`, rather than an iterator's
/// position or an atomic's value.
pub(crate) fn holds_text(db: &dyn Db, id: FieldId) -> bool {
    concurrent_class(db, id.class).is_none()
        && !matches!(field(db, id).ty, Type::Spec(SpecType::BigInt) | Type::Primitive(_))
}

fn same_lock(first: &Lock, second: &Lock) -> bool {
    first.path == second.path && (first.kind == LockKind::Monitor) == (second.kind == LockKind::Monitor)
}

/// Chooses the guard: the lock that `@GuardedBy` names, or else the one that most writes hold, with reads breaking
/// ties. Returns `None` if the state is not used under a lock.
fn choose(db: &dyn Db, id: FieldId, uses: &[&Use]) -> Option<Guard> {
    let (declared, is_static) = (field(db, id), HeapField::Declared(id).is_static(db));
    let anchor = declared.anchor.filter(|_| !uses.is_empty() && declared.annotations.iter().any(is_guarded_by));
    let score = |guard: &Guard| {
        let holding = || uses.iter().filter(|it| guard.is_held_at(&Use { is_write: false, ..(**it).clone() }));
        (holding().filter(|it| it.is_write).count(), holding().count())
    };
    let own = uses.iter().flat_map(|it| &it.locks).unique().cloned().map(Guard::Lock);
    let of_owners = uses.iter().filter(|it| it.is_write && !is_static).flat_map(|it| &it.owners_locks).unique();
    let best = |guards: Vec<Guard>| guards.into_iter().rev().max_by_key(score);
    // Reading another object's field under one's own lock does not make that lock the field's guard.
    let is_locked = uses.iter().any(|it| it.holds_any_lock && (it.is_write || is_static));
    let annotated = anchor.and_then(|it| annotated_lock(db, id.class, it, Root::Holder)).map(Guard::Lock);
    let inferred = || {
        best(own.collect()).or_else(|| {
            let ranked = of_owners.sorted_by_key(|it| std::cmp::Reverse(score(&Guard::Foreign(vec![(*it).clone()]))));
            Some(ranked.unique_by(|it| it.path.root).cloned().collect_vec())
                .filter(|it| !it.is_empty())
                .map(Guard::Foreign)
        })
    };
    annotated.or_else(inferred).or(is_locked.then_some(Guard::Nothing))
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

/// The methods of a compiled class that write the state after construction.
fn compiled_writers(db: &dyn Db, owner: ClassId, state: HeapField) -> Vec<&Method> {
    let declared = class(db, owner).filter(|_| !is_in_jdk(db, owner) && !state.is_final(db));
    let writes = |it: &Method| summary(db, Node::Method(it.id)).writes.keys().any(|it| it.covers(state));
    declared.into_iter().flat_map(|it| &it.methods).filter(|it| !it.is_constructor() && writes(it)).collect()
}

/// Infers a guard from modifiers and effects, for a compiled class that records none.
pub(crate) fn compiled_guard(db: &dyn Db, owner: ClassId, state: HeapField) -> Option<Guard> {
    let (writers, effects) = (compiled_writers(db, owner, state), |it: &Method| summary(db, Node::Method(it.id)));
    let own = Lock {
        path: Path::at(if state.is_static(db) { Root::Class(owner) } else { Root::Holder }),
        kind: LockKind::Monitor,
    };
    let synchronizes =
        |it: &&Method| it.flags.contains(Flags::SYNCHRONIZED) || effects(it).traits.contains(Traits::LOCKS);
    let is_monitor = writers.iter().all(|it| it.flags.intersects(Flags::SYNCHRONIZED | Flags::PRIVATE));
    writers.iter().any(synchronizes).then_some(if is_monitor { Guard::Lock(own) } else { Guard::Nothing })
}

/// Whether an unmodifiable view of the field's object is made, through which others may read it.
fn is_shown(db: &dyn Db, id: FieldId) -> bool {
    jvouch_escape::is_confined(db, id) && !jvouch_escape::is_unshared(db, id)
}
