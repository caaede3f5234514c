//! Proves the invariants and constraints over the state that a step makes visible to other threads.

use jvouch_contracts::*;
use jvouch_ir::Term;
use jvouch_semantics::model::{Code, FieldId, Span};
use jvouch_threads::{Guard, LockKind, Sharing};

use super::HeldLock;
use super::interference::Bound;
use crate::emitter::null;
use crate::memory::Snapshot;
use crate::terms::Translator;
use crate::{Emit, Obligation};

fn is_seen_at_once(sharing: &Sharing) -> bool {
    sharing.is_volatile || sharing.is_concurrent
}

impl<'db> Translator<'db> {
    fn shared_fields_in(&self, formula: &Term) -> Vec<(FieldId, &'db Sharing)> {
        self.shared.fields.iter().copied().filter(|it| self.reads(formula, HeapField::Declared(it.0))).collect()
    }

    /// Whether the lock guards something that the formula reads of the object.
    fn is_guarded_by(&mut self, formula: &Term, object: &Term, lock: &HeldLock) -> Term {
        let mut ways = Vec::new();
        for (_, ghost) in
            self.shared.ghosts.clone().into_iter().filter(|it| self.reads(formula, it.0)).collect::<Vec<_>>()
        {
            let own = if let Guard::Lock(own) = &ghost.guard { self.lock_at(own, Some(object)) } else { None };
            ways.push(own.map_or(Term::bool(true), |it| lock.is_same(&it.object, it.kind)));
        }
        for (id, sharing) in self.shared_fields_in(formula) {
            for guard in [&sharing.of_field, &sharing.of_content].into_iter().flatten() {
                ways.push(match guard {
                    Guard::Lock(own) if self.is_holder(id, object) => {
                        self.lock_at(own, Some(object)).map_or(Term::bool(true), |it| lock.is_same(&it.object, it.kind))
                    }
                    Guard::Nothing => Term::bool(false),
                    _ => Term::bool(self.activation.steps.held.is_empty()),
                });
            }
        }
        Term::any(ways)
    }

    fn is_holder(&self, id: FieldId, object: &Term) -> bool {
        HeapField::Declared(id).is_static(self.db)
            || self.activation.this.as_ref() != Some(object)
            || extends(self.db, self.class, id.class)
    }

    fn prove_for_others(&mut self, goal: Term, bound: &Bound, clause: Span, blame: Span, message: String) {
        let is_public = bound.object.differs(&null()).and(&self.is_private(&bound.object).not());
        self.prove(
            is_public.implies(&goal),
            Obligation::new(Code::Invariant, blame, message).quoting(clause).of_clause(clause),
        );
    }

    /// Runs `publish`, unless the code is replayed and belongs to this class. Replayed code has proved this itself, but
    /// only for the clauses that its own class knows.
    fn unless_shown(&mut self, publish: impl FnOnce(&mut Self)) {
        let is_foreign = self.activation.span.is_some() && self.frame.class != self.class;
        if self.has_shared_state() && (!self.is_replaying || is_foreign) {
            let was_replaying = std::mem::take(&mut self.is_replaying);
            publish(self);
            self.is_replaying = was_replaying;
        }
    }

    /// Proves the clauses over what the lock guards, once it has been released.
    pub(crate) fn publish_guarded(&mut self, lock: &HeldLock, blame: Span) {
        self.unless_shown(|this| this.prove_guarded(lock, blame));
    }

    /// Proves the clauses over a volatile field, an atomic or a concurrent collection after a write to it. `before` is
    /// the state just before the write.
    pub(crate) fn publish_write(&mut self, before: &Snapshot, blame: Span) {
        self.unless_shown(|this| this.prove_written(before, blame));
    }

    /// Proves the invariants that read this shared state, after a call on another object has written it.
    pub(crate) fn publish_call(&mut self, written: &[HeapField], blame: Span) {
        self.unless_shown(|this| {
            for bound in this.bound_objects(false) {
                for (clause, meaning) in
                    this.invariant_parts(&this.code_scope(), bound.owner, bound.is_static, &bound.object)
                {
                    let is_seen = |it: &HeapField| {
                        (match it {
                            HeapField::Declared(id) => {
                                id.class != bound.owner
                                    && this
                                        .shared
                                        .of_field(*id)
                                        .is_some_and(|it| !matches!(it.of_field, None | Some(Guard::Foreign(_))))
                            }
                            _ => false,
                        }) || super::is_atomic_state(this.db, *it)
                    };
                    if written.iter().any(|it| is_seen(it) && this.reads(&meaning, *it)) {
                        let message =
                            "the invariant `{}` may not hold after this call, whose writes other threads can see"
                                .to_owned();
                        this.prove_for_others(meaning, &bound, clause.map_or(blame, |it| it.span), blame, message);
                    }
                }
            }
        });
    }

    fn prove_guarded(&mut self, lock: &HeldLock, blame: Span) {
        // Keeping only the read lock counts as a release, since it lets other readers in.
        let others =
            self.activation.steps.held.iter().filter(|it| it.kind != LockKind::Shared || lock.kind == LockKind::Shared);
        let is_released = Term::any(others.map(|it| it.is_same(&lock.object, lock.kind))).not();
        if is_released.as_bool() == Some(false) {
            return;
        }
        let since = Snapshot::Saved(self.activation.steps.since.clone());
        for bound in self.bound_objects(false) {
            let invariants = self.invariant_parts(&self.code_scope(), bound.owner, bound.is_static, &bound.object);
            let invariants = invariants.into_iter().map(|it| ("invariant", it.0.map_or(blame, |it| it.span), it.1));
            let existed = if bound.is_static { Term::bool(true) } else { bound.object.less(&self.allocation(&since)) };
            let constraints = self
                .constraints_of(&bound, &since)
                .into_iter()
                .map(|it| (it.0, existed.implies(&it.1)))
                .collect::<Vec<_>>();
            for (word, clause, meaning) in invariants
                .chain(constraints.into_iter().map(|it| ("`constraint` clause", it.0.span, it.1)))
                .collect::<Vec<_>>()
            {
                let is_due = is_released.and(&self.is_guarded_by(&meaning, &bound.object, lock));
                let message = format!("the {word} `{{}}` may not hold when the lock is released");
                self.prove_for_others(is_due.implies(&meaning), &bound, clause, blame, message);
            }
        }
    }

    fn prove_written(&mut self, before: &Snapshot, blame: Span) {
        for bound in self.bound_objects(false) {
            let invariants = self.invariant_parts(&self.code_scope(), bound.owner, bound.is_static, &bound.object);
            let is_seen = |this: &Self, meaning: &Term| {
                let fields = this.shared_fields_in(meaning);
                fields.iter().any(|it| is_seen_at_once(it.1)) || fields.is_empty() && this.reads_shared_state(meaning)
            };
            // If an invariant ties a volatile field to another field, a reader learns about that one too, so all must
            // hold.
            let is_tied = invariants.iter().any(|it| is_seen(self, &it.1) && self.reads_hidden_state(&it.1));
            for (clause, meaning) in
                invariants.into_iter().filter(|it| is_tied || is_seen(self, &it.1)).collect::<Vec<_>>()
            {
                let message =
                    "the invariant `{}` may not hold after this write, which other threads can see".to_owned();
                self.prove_for_others(meaning, &bound, clause.map_or(blame, |it| it.span), blame, message);
            }
            for (clause, meaning) in
                self.constraints_of(&bound, before).into_iter().filter(|it| is_seen(self, &it.1)).collect::<Vec<_>>()
            {
                let message =
                    "this write, which other threads can see, may break the `constraint` clause `{}`".to_owned();
                self.prove_for_others(meaning, &bound, clause.span, blame, message);
            }
        }
    }

    /// Whether the formula reads a field of the build whose writes are not steps that other threads see at once.
    fn reads_hidden_state(&self, formula: &Term) -> bool {
        self.known_fields().into_iter().any(|state| {
            let is_hidden = |id| {
                !self.shared.of_field(id).is_some_and(is_seen_at_once)
                    && (!state.is_final(self.db) || self.shared.of_field(id).is_some())
            };
            matches!(state, HeapField::Declared(id) if is_seen(self.db, id.class) && is_hidden(id))
                && self.reads(formula, state)
        })
    }

    /// Saves the state that constraints compare with when the lock is released. This happens if no other lock is held,
    /// or if the lock guards state of `this` or of its class.
    pub(crate) fn restart_region(&mut self, lock: &HeldLock, is_taken: &Term) {
        let (this, mut ways) = (
            self.activation.this.clone().unwrap_or_else(null),
            vec![Term::bool(self.activation.steps.held.is_empty())],
        );
        let has_constraint = !history_clauses(self.db, self.class, false, self.activation.this.is_some()).is_empty();
        for (_, sharing) in self.shared.fields.clone().into_iter().filter(|_| has_constraint) {
            for guard in [&sharing.of_field, &sharing.of_content].into_iter().flatten() {
                let own = if let Guard::Lock(own) = guard { self.lock_at(own, Some(&this)) } else { None };
                ways.extend(own.map(|it| lock.is_same(&it.object, it.kind)));
            }
        }
        let since = self.activation.steps.since.clone();
        self.when(is_taken.and(&Term::any(ways)), |this| this.overwrite(&since, &Snapshot::Current));
    }
}
