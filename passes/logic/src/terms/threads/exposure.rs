//! Which shared state another thread can change at this point.

use jvouch_contracts::*;
use jvouch_effects::{Binding, Object, Root as EffectRoot, Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{FieldId, Type};
use jvouch_threads::{Guard, Lock, LockKind, Root};

use super::{HeldLock, is_atomic_state, is_collection_state};
use crate::emitter::null;
use crate::memory::Snapshot;
use crate::terms::{Callee, Kind, Translator};

impl Translator<'_> {
    pub fn has_shared_state(&self) -> bool {
        !self.shared.variables.is_empty()
    }

    /// Evaluates the path that names a lock, in the current code. The path of a field's guard starts at `holder`.
    pub(crate) fn lock_at(&mut self, lock: &Lock, holder: Option<&Term>) -> Option<HeldLock> {
        let root = match lock.path.root {
            Root::Holder => holder?.clone(),
            Root::Statics => null(),
            Root::Class(class) => self.class_literal(&Type::class(class)),
            Root::Local(id) => self.local(id, &Type::object()),
            Root::This(class) => {
                let leads_there = |from| {
                    extends(self.db, from, class)
                        || jvouch_contracts::enclosing_classes(self.db, from).any(|it| it == class)
                };
                let (this, from) = match leads_there(self.frame.class) {
                    true => (self.frame.this.clone()?, self.frame.class),
                    false => (self.activation.this.clone().filter(|_| leads_there(self.class))?, self.class),
                };
                let scope = self.code_scope();
                if extends(self.db, from, class) { this } else { self.outer_instance(this, from, class, &scope)? }
            }
        };
        let object =
            lock.path.fields.iter().fold(root, |it, id| self.load(HeapField::Declared(*id), &it, &Snapshot::Current));
        Some(HeldLock { object, kind: lock.kind })
    }

    pub fn lock_in_code(&mut self, lock: &Lock) -> Option<HeldLock> {
        self.lock_at(lock, None)
    }

    pub(crate) fn holds(&self, object: &Term, kind: LockKind) -> Term {
        Term::any(self.activation.steps.held.iter().map(|it| it.is_same(object, kind)))
    }

    /// Whether no other thread can reach the object.
    pub(crate) fn is_private(&self, object: &Term) -> Term {
        let locals = self.locals.in_scope.iter().filter(|it| it.is_non_escaping).map(|it| Term::from(&it.variable));
        let building = self.established.constructions.iter().map(|it| it.object.clone());
        let own = self.activation.steps.unpublished.iter().cloned().chain(locals).chain(building);
        let this = self.activation.this.as_ref().zip(self.activation.is_kept.as_ref());
        let is_unfinished = this.map(|(this, is_kept)| this.equals(object).and(&Term::from(is_kept).not()));
        Term::any(own.map(|it| it.equals(object)).chain(is_unfinished))
    }

    /// Whether other threads are currently locked out of what the guard protects, in this field of `holder`.
    pub(super) fn is_protected(&mut self, id: FieldId, guard: &Guard, holder: &Term) -> Term {
        self.is_kept_by(HeapField::Declared(id), guard, holder)
    }

    fn is_kept_by(&mut self, state: HeapField, guard: &Guard, holder: &Term) -> Term {
        let is_private = match state {
            HeapField::Declared(id) if state.is_static(self.db) => {
                Term::bool(self.activation.kind == Kind::StaticInitializer && id.class == self.class)
            }
            _ => self.is_private(holder),
        };
        is_private.or(&match guard {
            Guard::Lock(lock) => {
                self.lock_at(lock, Some(holder)).map_or(Term::bool(false), |it| self.holds(&it.object, it.kind))
            }
            // The owner's lock protects only the parts of `this`, and the unit also reads those of another owner.
            Guard::Foreign(_) if !self.vocabulary.other_holders.is_empty() => Term::bool(false),
            Guard::Foreign(locks) => {
                let own: Vec<HeldLock> = locks.iter().filter_map(|it| self.lock_at(it, None)).collect();
                Term::any(own.iter().map(|it| self.holds(&it.object, it.kind)))
            }
            Guard::Nothing => Term::bool(false),
        })
    }

    /// The only object whose field holds this value, for a field whose object does not escape.
    pub(super) fn holder_of(&mut self, id: FieldId, value: &Term) -> Term {
        match HeapField::Declared(id).is_static(self.db) {
            true => null(),
            false => self.apply(&format!("holder of {}#{}", id.class.0, id.index), &[value], Sort::Int),
        }
    }

    /// Returns two formulas: that the object is in a field whose guard is held, and that it may be in one whose guard
    /// is not.
    fn place_in_guarded_fields(&mut self, state: HeapField, object: &Term, then: &Snapshot) -> [Term; 2] {
        let (mut kept, mut exposed) = (Vec::new(), Vec::new());
        for (id, sharing) in self.shared.fields.clone() {
            let Some(guard) =
                sharing.of_content.as_ref().filter(|_| sharing.is_concurrent || sharing.content.contains(&state))
            else {
                continue;
            };
            if sharing.is_kept_in {
                let holder = self.holder_of(id, object);
                let is_there = self.load(HeapField::Declared(id), &holder, then).equals(object);
                let is_protected = self.is_protected(id, guard, &holder);
                kept.push(is_there.and(&is_protected));
                exposed.extend((!sharing.is_concurrent).then(|| is_there.and(&is_protected.not())));
            } else if !sharing.is_concurrent {
                exposed.push(self.is_own_guard_held(id, guard).not());
            }
        }
        let is_outside = Term::any(self.activation.steps.outside_objects.iter().map(|it| it.equals(object)));
        [Term::any(kept), Term::any(exposed).and(&is_outside.not())]
    }

    /// Whether the guard is held for every holder of the field that the unit reads.
    fn is_own_guard_held(&mut self, id: FieldId, guard: &Guard) -> Term {
        let is_static = HeapField::Declared(id).is_static(self.db);
        match self.activation.this.clone().or(is_static.then(null)) {
            Some(this) if !self.vocabulary.other_holders.contains(&id) => self.is_protected(id, guard, &this),
            _ => Term::bool(false),
        }
    }

    /// Whether another thread may change this field of the object at this point. `then` is the heap before it does.
    pub(super) fn may_change(&mut self, state: HeapField, object: &Term, then: &Snapshot) -> Term {
        let mut ways = Vec::new();
        for (id, sharing) in self.shared.fields.clone() {
            if let Some(guard) = sharing.of_field.as_ref().filter(|_| state == HeapField::Declared(id)) {
                ways.push(self.is_protected(id, guard, object).not());
            }
            if let Some(guard) = sharing.of_content.as_ref().filter(|_| sharing.beyond.contains(&state)) {
                ways.push(self.is_own_guard_held(id, guard).or(&self.is_private(object)).not());
            }
        }
        if let Some(guard) = self.shared.ghosts.iter().find(|it| it.0 == state).map(|it| it.1.guard.clone()) {
            ways.push(self.is_kept_by(state, &guard, object).not());
        }
        let owner = match owner_field_of(self.db, state).filter(|it| self.may_share(*it)) {
            Some(owner_field) => self.owner_of(owner_field, object),
            None => object.clone(),
        };
        let [is_kept, is_exposed] = self.place_in_guarded_fields(state, &owner, then);
        for locked in self.activation.steps.monitored.iter().filter(|_| self.shared.monitored.contains(&state)) {
            let is_free = self.holds(locked, LockKind::Monitor).or(&self.is_private(locked)).not();
            ways.push(locked.equals(object).or(&locked.equals(&owner)).and(&is_free));
        }
        let is_concurrent = match is_collection_state(self.db, state) {
            true => self.may_be_concurrent_collection(object, &owner),
            false => Term::bool(is_atomic_state(self.db, state)),
        };
        ways.push(is_concurrent.and(&is_kept.not()).or(&is_exposed).and(&self.is_private(&owner).not()));
        Term::any(ways)
    }

    fn may_be_concurrent_collection(&mut self, object: &Term, owner: &Term) -> Term {
        let tests: Vec<Term> =
            self.shared.classes.clone().iter().map(|it| self.is_instance(owner, &Type::class(*it))).collect();
        Term::any(tests).and(&self.is_known_to_be_plain(object).not())
    }

    /// The formula that the object is known not to be a concurrent collection. Its negation is never assumed.
    fn is_known_to_be_plain(&mut self, object: &Term) -> Term {
        self.apply("is not concurrent", &[object], Sort::Bool)
    }

    pub fn has_concurrent_collections(&self) -> bool {
        !self.shared.classes.is_empty()
    }

    /// Records what is known of a parameter: that it comes from outside the class, and that it is no concurrent
    /// collection if no caller can pass one.
    pub(crate) fn note_parameter(&mut self, value: &Term, ty: &Type) {
        let (db, own) = (self.db, self.activation.method.filter(|_| self.activation.kind != Kind::Lambda));
        let Some(own) = own else { return };
        if !jvouch_semantics::method(db, own).flags.contains(jvouch_semantics::model::Flags::PRIVATE) {
            self.activation.steps.outside_objects.push(value.clone());
        }
        if class_of(db, ty).is_none_or(|it| concurrent_class(db, it).is_none())
            && self.has_concurrent_collections()
            && jvouch_threads::loose_concurrent_classes(db).is_empty()
        {
            self.note_plain_collection(value);
        }
    }

    pub(crate) fn note_plain_collection(&mut self, object: &Term) {
        if self.has_concurrent_collections() {
            let is_plain = self.is_known_to_be_plain(object);
            self.assume(is_plain);
        }
    }

    /// Whether the value of this type is an atomic or a concurrent collection that another thread may change now.
    pub(crate) fn is_shared_object(&mut self, object: &Term, ty: &Type) -> Term {
        let [_, is_written] = self.exposure(object, ty);
        is_written
    }

    /// Returns two formulas: that the object is an atomic or concurrent collection that another thread may read, and
    /// that another thread may also write it.
    pub(crate) fn exposure(&mut self, object: &Term, ty: &Type) -> [Term; 2] {
        let Some(known) = class_of(self.db, ty).filter(|it| self.has_shared_state() && it.0 != OBJECT) else {
            return [false; 2].map(Term::bool);
        };
        let db = self.db;
        let is_its_own = |it: &&HeapField| {
            matches!(it, HeapField::Declared(id) if extends(db, known, id.class) || known.0 == ITERABLE)
                && (is_atomic_state(db, **it) || is_collection_state(db, **it) && !self.shared.classes.is_empty())
        };
        let Some(&state) = self.shared.variables.iter().find(is_its_own) else { return [false; 2].map(Term::bool) };
        let owner = match owner_field_of(db, state).filter(|it| self.may_share(*it)) {
            Some(owner_field) => self.owner_of(owner_field, object),
            None => object.clone(),
        };
        let is_concurrent = if concurrent_class(db, known).is_some() {
            Term::bool(true)
        } else {
            self.may_be_concurrent_collection(object, &owner)
        };
        let [is_kept, _] = self.place_in_guarded_fields(HeapField::Hidden, &owner, &Snapshot::Current);
        let is_seen = is_concurrent.and(&self.is_private(&owner).not());
        [is_seen.clone(), is_seen.and(&is_kept.not())]
    }

    /// Whether the user's code that a call runs uses shared state that other threads may change at this point.
    pub(crate) fn uses_exposed_state(&mut self, callee: &Callee, skips_receiver: bool) -> Term {
        let (mut ways, scope) = (Vec::new(), self.code_scope());
        for step in &callee.steps {
            let effects = summary(self.db, step.node);
            let synchronizes = effects.traits.contains(Traits::SYNCHRONIZES);
            ways.push(Term::bool(
                synchronizes && effects.traits.intersects(Traits::READS_ANYTHING | Traits::WRITES_WIDELY),
            ));
            for (&state, objects) in effects.reads.iter().chain(&effects.writes) {
                let is_receiver = |it: &&Object| {
                    skips_receiver && step.binding == Binding::Call && matches!(it, Object::Path(EffectRoot::This, _))
                };
                let is_listed = self.shared.variables.contains(&state);
                for object in objects.iter().filter(|it| is_listed && !is_receiver(it)) {
                    ways.push(match self.resolve(object, step, callee, &scope) {
                        Some(object) => self.may_change(state, &object, &Snapshot::Current),
                        None => Term::bool(synchronizes || !state.is_open_to_libraries(self.db)),
                    });
                }
            }
        }
        Term::any(ways)
    }
}
