//! Calls that are steps between threads: those of atomics and concurrent collections, and those of code that synchronizes.

use std::rc::Rc;

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::method;
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::{Expr, Owner};

use super::{Admitted, Invocation, Role};
use crate::memory::{HeapVariable, Snapshot};
use crate::terms::Callee;
use crate::vocabulary::Map;
use crate::{Emit, Logic};

/// A call of a library on a concurrent object, once it has started.
pub struct LibraryStep {
    is_step: Term,
    before: Snapshot,
}

impl Logic<'_> {
    /// `may_be_concurrent` is false for an operand that is known to be no concurrent object.
    pub fn start_library_step(
        &mut self,
        invocation: &Invocation<'_>,
        may_be_concurrent: &dyn Fn(&Expr) -> bool,
    ) -> Option<LibraryStep> {
        let (call, mut ways) = (invocation.call, Vec::new());
        let receiver = invocation.receiver.iter().zip(&call.receiver).filter(|_| invocation.role == Role::Plain);
        let parameters = method(self.db, call.method).parameters.iter();
        // An element is only compared or stored.
        let arguments =
            invocation.arguments.iter().zip(&call.arguments).zip(parameters).filter(|it| !it.1.ty.is_variable());
        for (object, operand) in receiver.chain(arguments.map(|it| it.0)).filter(|it| !is_immutable(&it.1.ty)) {
            if may_be_concurrent(operand) {
                ways.push(self.is_shared_object(object, &operand.ty));
            } else {
                self.note_plain_collection(object);
            }
        }
        let is_step = Some(Term::any(ways)).filter(|it| it.as_bool() != Some(false))?;
        let is_step = self.pin("is a step", &is_step);
        self.take_step(&is_step, call.span);
        Some(LibraryStep { is_step, before: Snapshot::Saved(self.save_shared()) })
    }

    pub fn finish_library_step(&mut self, LibraryStep { is_step, before }: LibraryStep, invocation: &Invocation<'_>) {
        let (db, id, span) = (self.db, invocation.call.method, invocation.call.span);
        if !summary(db, Node::Method(id)).writes_nothing() {
            self.when(is_step.clone(), |this| this.publish_write(&before, span));
        }
        self.commit(&is_step);
        // An iterator or a stream reads its source later, and so does not see one state of it.
        let result = &method(db, id).result;
        let reads_later = result.class_id().is_some_and(|it| !is_immutable(result) && !holds_elements(db, it));
        if reads_later || !is_atomic(db, id) {
            self.take_step(&is_step, span);
        }
    }

    /// Before the callee's precondition is proved, which must survive what other threads do. Returns whether it is a step.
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

    /// The turns that other threads get while the callee runs. Returns the shared state as it was.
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

    /// Reports the races of the member's tasks on arrays and collections that no field holds, if the unit reads such.
    pub fn report_task_races(&mut self, owner: Owner) {
        let races = jvouch_threads::task_races(self.db, owner)
            .iter()
            .filter(|it| it.holder.is_none() && it.state.is_open_to_libraries(self.db));
        for race in races.filter(|it| self.heap.contains_key(&HeapVariable::Field(it.state))).collect::<Vec<_>>() {
            self.report(race.error.clone());
        }
    }
}
