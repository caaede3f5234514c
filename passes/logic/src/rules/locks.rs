//! Locks: taking one gives other threads a turn, and releasing it shows them what it guards.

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

    /// Says that code takes the monitor of an object of this type, which is not its own.
    pub fn note_monitor_type(&mut self, ty: &jvouch_semantics::model::Type) {
        if ty.class_id().is_none_or(|it| it.0 != jvouch_contracts::OBJECT) {
            let states = jvouch_contracts::heap_fields_of(self.db, ty).into_iter();
            self.vocabulary
                .monitored
                .extend(states.filter(|it| matches!(it, HeapField::Declared(_) | HeapField::Elements(_))));
        }
    }

    /// Others who lock the object may change it whenever this thread does not.
    pub fn note_monitored(&mut self, object: Term) {
        self.activation.steps.monitored.push(object);
    }

    /// Just before the lock is held.
    pub fn acquire(&mut self, lock: &HeldLock, span: Span) {
        if self.has_shared_state() {
            let is_step = self.is_taking(lock);
            self.take_step(&is_step, span);
            self.restart_region(lock, &is_step);
        }
    }

    /// Just after the lock has been taken off those that are held.
    pub fn release(&mut self, lock: &HeldLock, span: Span) {
        if self.has_shared_state() {
            self.publish_guarded(lock, span);
            let is_step = self.is_taking(lock);
            self.commit(&is_step);
        }
    }

    /// Whether other threads may want the lock, and this one does not hold it.
    fn is_taking(&self, lock: &HeldLock) -> Term {
        self.holds(&lock.object, lock.kind).or(&self.is_private(&lock.object)).not()
    }

    /// Gives up the lock, or else every lock, for a while.
    pub fn wait(&mut self, lock: Option<&HeldLock>, span: Span) {
        let all = self.held_locks().to_vec();
        // A lock that may be the same under another name is given up too.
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

    /// Where `unlock`, `wait` or `notify` is called.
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

    /// A new object that no other thread can reach.
    pub fn keep_private(&mut self, object: Term) {
        self.activation.steps.unpublished.push(object);
    }

    /// From here on, other threads may change it.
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
