//! Other threads, as changes to shared state between the steps of this one. `docs/soundness.md` has the argument.

mod exposure;
mod interference;
mod publication;
mod reads;

use jvouch_threads::{GhostSharing, ghost_sharing};
use std::rc::Rc;

use jvouch_contracts::*;
use jvouch_ir::{Term, Variable};
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, Diagnostic, FieldId, Type};
use jvouch_threads::{
    LockKind, Sharing, concurrent_class_in, is_contents, loose_concurrent_classes, sharing_for_proof,
};

use crate::memory::HeapVariable;
use crate::vocabulary::{Map, Vocabulary};

/// The shared state that a unit mentions. With none, every rule for threads does nothing.
#[derive(Default)]
pub(crate) struct SharedState<'db> {
    pub fields: Vec<(FieldId, &'db Sharing)>,
    /// The abstract states and ghost fields that change under a lock.
    pub ghosts: Vec<(HeapField, GhostSharing)>,
    /// Whether the unit mentions the contents of an array or a collection.
    pub has_contents: bool,
    /// The concurrent collection classes that an object in the unit may have.
    pub classes: Vec<ClassId>,
    /// The heap variables that another thread may change.
    pub variables: Vec<HeapField>,
    /// Those of the variables whose only guard is the object's monitor, which code outside the object takes.
    pub monitored: Vec<HeapField>,
}

/// A lock that this thread holds.
#[derive(Clone, PartialEq)]
pub struct HeldLock {
    pub object: Term,
    pub kind: LockKind,
}

/// Tracks the atomic steps that an activation has taken.
///
/// Acquiring locks, then at most one other step, then releasing locks, is equivalent to a single step (Lipton's
/// reduction). So other threads need to run only before a step that follows a release or such an other step.
#[derive(Default)]
pub(crate) struct Steps {
    /// Whether a release or a step other than an acquisition has happened, and whether other threads have run since.
    pub is_committed: Option<Variable>,
    pub is_interrupted: Option<Variable>,
    /// Whether any code so far may have set `is_committed`.
    pub may_be_committed: bool,
    pub held: Vec<HeldLock>,
    /// The objects that the code has locked from outside, as in `synchronized (list)`.
    pub monitored: Vec<Term>,
    /// The new objects that no other thread can reach yet.
    pub unpublished: Vec<Term>,
    /// The parameters that code outside the class may have passed. None of them can be a field's non-escaping object.
    pub outside_objects: Vec<Term>,
    /// The shared state when the guard of `this` was last taken.
    pub since: Rc<Map<HeapVariable, Term>>,
    /// The shared state on entry, before other threads have run, and the precondition.
    pub earliest: Option<(Rc<Map<HeapVariable, Term>>, Term)>,
}

impl<'db> SharedState<'db> {
    pub(crate) fn of(db: &'db dyn Db, vocabulary: &Vocabulary) -> SharedState<'db> {
        let field_of = |it: &HeapVariable| if let HeapVariable::Field(field) = it { Some(*field) } else { None };
        let known: Vec<HeapField> = vocabulary.components.iter().filter_map(field_of).collect();
        let declared = known.iter().filter_map(|it| if let HeapField::Declared(id) = it { Some(*id) } else { None });
        let has_contents = known.iter().any(|it| is_contents(db, *it));
        let sharing = |id| sharing_for_proof(db, id, has_contents);
        let fields: Vec<_> = declared.filter_map(|id| Some((id, sharing(id)?))).collect();
        let ghosts: Vec<_> = known.iter().filter_map(|it| Some((*it, ghost_sharing(db, *it)?))).collect();
        let mut classes = Vec::new();
        if known.iter().any(|it| is_collection_state(db, *it)) {
            let named = vocabulary.types.iter().filter_map(Type::class_id).filter_map(|it| concurrent_class(db, it));
            let held = fields.iter().filter_map(|it| concurrent_class_in(db, it.0));
            classes.extend(named.chain(held).chain(loose_concurrent_classes(db).iter().copied()));
            classes.retain(|it| holds_elements(db, *it));
            classes.sort();
            classes.dedup();
        }
        let is_monitored = |state: &&HeapField| {
            let is_guarded =
                matches!(state, HeapField::Declared(id) if sharing(*id).is_some_and(|it| it.of_field.is_some()));
            vocabulary.monitored.contains(*state) && !is_guarded
        };
        let monitored: Vec<HeapField> = known.iter().filter(is_monitored).copied().collect();
        let is_shared = |state: &HeapField| {
            let is_guarded = |(id, it): &(FieldId, &Sharing)| {
                *state == HeapField::Declared(*id) && it.of_field.is_some()
                    || it.content.contains(state)
                    || it.beyond.contains(state)
            };
            !state.is_final(db)
                && (fields.iter().any(is_guarded)
                    || ghosts.iter().any(|it| it.0 == *state)
                    || monitored.contains(state)
                    || is_atomic_state(db, *state)
                    || !classes.is_empty() && is_collection_state(db, *state))
        };
        let variables = known.iter().copied().filter(is_shared).collect();
        SharedState { fields, ghosts, classes, variables, monitored, has_contents }
    }

    /// The race on a field of a user's class, if the object is guarded by a lock but can also be reached without it.
    pub(crate) fn race_through_holder(&self, db: &dyn Db, id: FieldId) -> Option<&'db Diagnostic> {
        let mut races = self.fields.iter().flat_map(|it| &it.1.state_races);
        races.find(|it| it.0 == HeapField::Declared(id) && is_seen(db, id.class)).map(|it| &it.1)
    }

    pub(crate) fn of_field(&self, id: FieldId) -> Option<&'db Sharing> {
        self.fields.iter().find(|it| it.0 == id).map(|it| it.1)
    }
}

fn is_collection_state(db: &dyn Db, state: HeapField) -> bool {
    owner_field_of(db, state).is_some_and(|it| holds_elements(db, it.class))
}

/// Whether it is the value of an atomic.
fn is_atomic_state(db: &dyn Db, state: HeapField) -> bool {
    matches!(state, HeapField::Declared(id) if is_in_jdk(db, id.class) && concurrent_class(db, id.class).is_some() && !holds_elements(db, id.class))
}

impl HeldLock {
    /// Whether both are the same lock, or halves of one.
    pub(crate) fn is_same(&self, object: &Term, kind: LockKind) -> Term {
        Term::bool((self.kind == LockKind::Monitor) == (kind == LockKind::Monitor)).and(&self.object.equals(object))
    }
}
