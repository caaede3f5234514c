//! Calls that are atomic steps, between which other threads may run: calls on atomics and concurrent collections, and
//! calls of code that synchronizes.

use std::rc::Rc;

use jvouch_contracts::*;
use jvouch_effects::{CallSite, Node, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::method;
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::{Expr, Owner};

use super::{Admitted, Invocation, Role};
use crate::memory::{HeapVariable, Snapshot};
use crate::terms::Callee;
use crate::vocabulary::Map;
use crate::{Emit, Logic};

/// A library call on a concurrent object that is in progress.
pub struct LibraryStep {
    is_step: Term,
    /// Whether other threads may read the object, even if they cannot write it.
    is_seen: Term,
    before: Snapshot,
}

impl Logic<'_> {
    /// Starts a step if an operand may be shared. `may_be_concurrent` is false for an operand that is known not to be a
    /// concurrent object.
    pub fn start_library_step(
        &mut self,
        invocation: &Invocation<'_>,
        may_be_concurrent: &dyn Fn(&Expr) -> bool,
    ) -> Option<LibraryStep> {
        let (call, mut ways): (_, Vec<[Term; 2]>) = (invocation.call, Vec::new());
        let receiver = invocation.receiver.iter().zip(&call.receiver).filter(|_| invocation.role == Role::Plain);
        let parameters = method(self.db, call.method).parameters.iter();
        // An argument whose type is a type variable is an element, which is only compared or stored.
        let arguments =
            invocation.arguments.iter().zip(&call.arguments).zip(parameters).filter(|it| !it.1.ty.is_variable());
        for (object, operand) in receiver.chain(arguments.map(|it| it.0)).filter(|it| !is_immutable(&it.1.ty)) {
            if may_be_concurrent(operand) {
                ways.push(self.exposure(object, &operand.ty));
            } else {
                self.note_plain_collection(object);
            }
        }
        let [is_seen, is_step] = [0, 1].map(|at| Term::any(ways.iter().map(|it| it[at].clone())));
        let is_seen = Some(is_seen).filter(|it| it.as_bool() != Some(false))?;
        let (is_seen, is_step) = (self.pin("is seen", &is_seen), self.pin("is a step", &is_step));
        self.take_step(&is_step, call.span);
        Some(LibraryStep { is_step, is_seen, before: Snapshot::Saved(self.save_shared()) })
    }

    pub fn finish_library_step(
        &mut self,
        LibraryStep { is_step, is_seen, before }: LibraryStep,
        invocation: &Invocation<'_>,
    ) {
        let (db, id, span) = (self.db, invocation.call.method, invocation.call.span);
        if !summary(db, Node::Method(id)).writes_nothing() {
            // A concurrent map blocks only the threads that use the same key, so what its function read may be out of
            // date.
            let functions = CallSite::of(invocation.call)
                .steps(db, self.frame.class)
                .into_iter()
                .filter(|it| matches!(it.node, Node::Lambda(..)));
            let is_shared = |it: &HeapField| self.shared.variables.contains(it) && it.is_open_to_libraries(db);
            let reads_collection = functions.map(|it| summary(db, it.node)).any(|it| {
                it.reads.keys().any(|it| is_shared(it) && jvouch_contracts::owner_field_of(db, *it).is_some())
            });
            if reads_collection && is_atomic(db, id) {
                let now = Snapshot::Saved(self.save_shared());
                self.when(is_step.clone(), |this| this.havoc_shared(&now));
            }
            self.when(is_seen, |this| this.publish_write(&before, span));
        }
        self.commit(&is_step);
        // An iterator or a stream reads its source later, and so does not see one state of it.
        let result = &method(db, id).result;
        let reads_later = result.class_id().is_some_and(|it| !is_immutable(result) && !holds_elements(db, it));
        if reads_later || !is_atomic(db, id) {
            self.take_step(&is_step, span);
        }
    }

    /// Lets other threads run before the callee's precondition is proved, since that must survive their changes.
    /// Returns whether the call is a step.
    pub(super) fn start_user_step(&mut self, invocation: &Invocation<'_>, callee: &Callee, is_replayed: bool) -> Term {
        let (db, call) = (self.db, invocation.call);
        if !self.has_shared_state() || is_replayed && !contract(db, call.method).has_precondition() {
            return Term::bool(false);
        }
        let steps = callee.steps.iter().skip(usize::from(contract(db, call.method).built_in)).copied().collect();
        let builds_in_private =
            invocation.role != Role::Plain && !jvouch_threads::keeps_receiver(db, self.frame.class, call);
        let is_step = self.uses_exposed_state(&Callee { steps, ..callee.clone() }, builds_in_private);
        let is_step = self.pin("is a step", &is_step);
        self.take_step(&is_step, call.span);
        is_step
    }

    /// Lets other threads run during the call. Returns the shared state from before they did.
    pub(super) fn finish_user_step(&mut self, admitted: &Admitted<'_>, span: Span) -> Rc<Map<HeapVariable, Term>> {
        let traits =
            admitted.callee.steps.iter().fold(Traits::empty(), |all, it| all | summary(self.db, it.node).traits);
        let waits = traits.intersects(Traits::WAITS | Traits::RELEASES) && !self.held_locks().is_empty();
        let is_step = admitted.is_step.and(&Term::bool(traits.contains(Traits::SYNCHRONIZES)));
        self.commit(&admitted.is_step);
        if !self.has_shared_state() || !waits && is_step.as_bool() == Some(false) {
            return Rc::default();
        }
        let before = self.save_shared();
        if waits {
            self.wait(None, span)
        } else {
            self.when(is_step, |this| this.interfere(span))
        }
        before
    }

    /// Proves the caller's invariants over the shared state that a call on another object has written. The callee's own
    /// proof does not know them.
    pub fn publish_user_step(&mut self, call: &jvouch_core::Call) {
        let steps = CallSite::of(call).steps(self.db, self.frame.class);
        let effects =
            steps.iter().map(|it| summary(self.db, it.node)).filter(|it| it.traits.contains(Traits::SYNCHRONIZES));
        let written: Vec<HeapField> = effects.flat_map(|it| it.writes.keys().copied()).collect();
        if !written.is_empty() {
            self.publish_call(&written, call.span);
        }
    }

    /// Reports the races on arrays and the objects of libraries that the member may have, if the unit reads such.
    pub fn report_task_races(&mut self, owner: Owner) {
        let (db, mut read) = (self.db, self.known_fields());
        read.retain(|it| it.is_open_to_libraries(db) && *it != HeapField::Hidden);
        if !read.is_empty() {
            jvouch_threads::task_races_met_by(db, owner, &read)
                .into_iter()
                .for_each(|it| self.report(it.error.clone()));
        }
    }
}
