//! Locks. Other threads may run before one is acquired, and can see the state that it guards once it is released.

use jvouch_contracts::HeapField;
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Code, Span};
use jvouch_threads::LockKind;

use crate::terms::HeldLock;
use crate::{Logic, Obligation};

const NOT_HELD: &str = "java/lang/IllegalMonitorStateException";

impl Logic<'_> {
    pub fn held_locks(&self) -> &[HeldLock] {
        &self.activation.steps.held
    }

    /// States which locks the code holds from here on, as `jvouch_threads` has found them.
    pub fn hold(&mut self, locks: Vec<HeldLock>) {
        self.activation.steps.held = locks;
    }

    /// Records that the code locks an object of this type from outside, so that its fields count as shared.
    pub fn note_monitor_type(&mut self, ty: &jvouch_semantics::model::Type) {
        if ty.class_id().is_none_or(|it| it.0 != jvouch_contracts::OBJECT) {
            let states = jvouch_contracts::heap_fields_of(self.db, ty).into_iter();
            self.vocabulary
                .monitored
                .extend(states.filter(|it| matches!(it, HeapField::Declared(_) | HeapField::Elements(_))));
        }
    }

    /// Records that other threads may change the object whenever this thread does not hold its monitor.
    pub fn note_monitored(&mut self, object: Term) {
        self.activation.steps.monitored.push(object);
    }

    /// Lets other threads run. Call this just before the lock is added to the held locks.
    pub fn acquire(&mut self, lock: &HeldLock, span: Span) {
        if self.has_shared_state() {
            let is_step = self.is_taking(lock);
            self.take_step(&is_step, span);
            self.restart_region(lock, &is_step);
        }
    }

    /// Proves the invariants over what the lock guards. Call this just after it is removed from the held locks.
    pub fn release(&mut self, lock: &HeldLock, span: Span) {
        if self.has_shared_state() {
            self.publish_guarded(lock, span);
            let is_step = self.is_taking(lock);
            self.commit(&is_step);
        }
    }

    /// Whether other threads can reach the lock, and this thread does not hold it.
    fn is_taking(&self, lock: &HeldLock) -> Term {
        self.holds(&lock.object, lock.kind).or(&self.is_private(&lock.object)).not()
    }

    /// Releases the lock, or every lock if it is None, lets other threads run, and acquires it again.
    pub fn wait(&mut self, lock: Option<&HeldLock>, span: Span) {
        let all = self.held_locks().to_vec();
        // Any held lock that may be an alias of this one is released too.
        let is_other =
            |it: &&HeldLock| lock.is_some_and(|lock| it.is_same(&lock.object, lock.kind).as_bool() == Some(false));
        self.hold(all.iter().filter(is_other).cloned().collect());
        let given_up: Vec<&HeldLock> =
            all.iter().filter(|it| !is_other(it)).chain(lock.filter(|it| !all.contains(it))).collect();
        given_up.iter().for_each(|it| self.publish_guarded(it, span));
        self.interfere(span);
        given_up.iter().for_each(|it| self.restart_region(it, &Term::bool(true)));
        self.hold(all);
    }

    /// Checks that the lock is held, at a call of `unlock`, `wait` or `notify`.
    pub fn require_lock(&mut self, lock: Option<&HeldLock>, span: Span) {
        let (exception, held) = (ClassId::named(NOT_HELD), self.held_locks().iter());
        let fits =
            |it: &&HeldLock| lock.is_some_and(|lock| (it.kind == LockKind::Shared) == (lock.kind == LockKind::Shared));
        let is_held =
            Term::any(held.filter(fits).filter_map(|it| lock.map(|lock| it.is_same(&lock.object, lock.kind))));
        if self.forbids(exception) {
            self.check(
                is_held,
                Obligation::new(Code::Precondition, span, "`{}` needs its lock, which may not be held").quoting(span),
            );
        } else if is_held.as_bool() != Some(true) {
            self.may_throw_any(vec![exception], span, "the lock may not be held".to_owned());
        }
    }

    /// Records a new object that no other thread can reach.
    pub fn keep_private(&mut self, object: Term) {
        self.activation.steps.unpublished.push(object);
    }

    /// Publishes the object: from here on, other threads may change it.
    pub fn let_out(&mut self, object: &Term) {
        self.activation.steps.unpublished.retain(|it| it != object);
        self.commit(&Term::bool(true));
    }

    /// Whether an instance of the class has shared state that the unit mentions.
    pub fn is_shared_class(&self, class: ClassId) -> bool {
        let db = self.db;
        let is_own = |id: jvouch_semantics::model::FieldId| jvouch_contracts::extends(db, class, id.class);
        let has_ghost = |state: HeapField| match state {
            HeapField::Declared(id) => is_own(id),
            HeapField::State(id) => jvouch_contracts::extends(db, class, id.class),
            _ => false,
        };
        self.shared.fields.iter().any(|it| is_own(it.0))
            || self.shared.ghosts.iter().any(|it| has_ghost(it.0))
            || self.has_shared_state() && jvouch_contracts::concurrent_class(db, class).is_some()
    }
}
