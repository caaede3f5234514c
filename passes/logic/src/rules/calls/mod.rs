//! The rule for a call: prove the callee's precondition, havoc what it may write, assume its postcondition, and keep
//! everything else. For a callee with no contract, inlining the body replaces the last three steps.

mod applications;
mod bodies;
mod creation;
mod dispatch;
mod footprint;
mod holders;
mod interference;

mod midway;
mod misuse;
mod outcomes;
mod overriders;
mod preconditions;
mod results;
mod steps;
mod vagueness;

pub use applications::{Application, Applied};
pub use bodies::{inline, run_closure};
pub use creation::construct_in_place;
pub use dispatch::Target;
use jvouch_contracts::*;
use jvouch_core::Call;
use jvouch_effects::{CallSite, Node, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{Code, MethodId};
use jvouch_semantics::{class, method};

use crate::Logic;
use crate::emitter::null;
use crate::memory::Snapshot;
use crate::report::Obligation;
use crate::terms::{Callee, Need, Scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// The receiver is the object that the call makes.
    New,
    /// `this(...)` or `super(...)`.
    Delegation,
}

/// A call whose operands have been evaluated.
#[derive(Clone)]
pub struct Invocation<'a> {
    pub call: &'a Call,
    pub role: Role,
    pub receiver: Option<Term>,
    pub arguments: Vec<Term>,
    /// The functions that a JDK method applies, which have been run already.
    pub applied: Vec<Applied>,
    /// If this call takes the next element in a for-each whose body may change the collection: the span of that
    /// collection.
    pub walked: Option<jvouch_semantics::model::Span>,
    /// Whether the call creates an iterator whose identity the code may observe.
    pub is_observed_cursor: bool,
}

impl Invocation<'_> {
    /// Whether the callee is given an object that it can change.
    fn lends(&self) -> bool {
        self.call.receiver.iter().filter(|it| !is_this(it)).chain(&self.call.arguments).any(|it| !is_immutable(&it.ty))
    }
}

/// A call whose precondition has been proved.
struct Admitted<'db> {
    callee: Callee,
    /// The scope in which to translate the callee's contract.
    scope: Scope,
    /// The invariants that were proved for it.
    needs: Vec<Need>,
    /// Each case, with whether it applies.
    cases: Vec<(&'db ContractCase, Term)>,
    /// Whether the call misuses the JDK, which may then throw, or write anything that its frames allow.
    is_misuse: Term,
    /// Whether a callback may invalidate the postcondition.
    is_disturbed: Term,
    /// Whether it uses state that other threads may change.
    is_step: Term,
    name: String,
}

impl<'db> Logic<'db> {
    pub fn invocation_of<'a>(&mut self, call: &'a Call, receiver: Option<Term>, arguments: &[Term]) -> Invocation<'a> {
        let receiver = receiver.map(|it| self.pin_heap(&it));
        let arguments = arguments.iter().map(|it| self.pin_heap(it)).collect();
        Invocation {
            call,
            role: Role::Plain,
            receiver,
            arguments,
            applied: Vec::new(),
            walked: None,
            is_observed_cursor: false,
        }
    }

    pub(crate) fn callee_name(&self, id: MethodId) -> String {
        let declared = method(self.db, id);
        let of_class = class(self.db, id.class).filter(|_| declared.is_constructor());
        of_class.map_or(declared.name, |it| it.name).to_string()
    }

    /// The call rule. Returns the result, whose erased type is known.
    pub fn call(&mut self, invocation: &Invocation<'_>) -> Term {
        let (id, span, role) = (invocation.call.method, invocation.call.span, invocation.role);
        let called = contract(self.db, id);
        if let (Some(component), Some(record)) = (accessed_component(self.db, id), &invocation.receiver) {
            let scope = self.code_scope();
            return self.read_field(&scope, component, record, id.class);
        }
        let mut admitted = self.admit(invocation, false);
        if !self.activation.readable.is_empty() {
            let read = self.read_region(&admitted.scope, &CallSite::of(invocation.call));
            self.limit_code_read(&read, span);
        }

        let written = self.footprint_of(invocation, &admitted);
        let shared = self.finish_user_step(&admitted, span);
        if self.vocabulary.applies_functions {
            let varies =
                admitted.callee.steps.iter().any(|it| summary(self.db, it.node).traits.contains(Traits::VARIES));
            let may_mislead = called.means_contract() && !super::functions::ends(self.db, id, 0);
            self.is_erratic |= varies || may_mislead || !written.parts().is_empty();
        }
        let starting = invocation.receiver.as_ref().filter(|_| role == Role::Delegation);
        let mut before = self.havoc_footprint(&admitted.callee, &written, starting);
        std::rc::Rc::make_mut(&mut before).extend(shared.iter().map(|(it, value)| (*it, value.clone())));
        admitted.scope.old = Snapshot::Saved(before);
        let writes = !written.parts().is_empty();
        if !writes {
            self.havoc_unmodelled_state(invocation, &admitted.callee);
        }
        if role == Role::New {
            self.allocate();
        }
        let is_empty = role == Role::Delegation && id.class.0 == OBJECT;
        let may_allocate = writes || is_reference(&method(self.db, id).result) || role != Role::Plain && !is_empty;
        if may_allocate || self.vocabulary.ranges_over_objects && self.may_leave_objects(&admitted.callee) {
            self.allocate_some();
        }
        if writes && self.expects_vm_errors() && self.may_unpack(&admitted.callee) {
            let message =
                format!("`{}` may leave an invariant broken if the JVM runs out of stack or memory", admitted.name);
            self.prove(Term::bool(false), Obligation::new(Code::Invariant, span, message));
        }
        self.may_exhaust_vm(span);

        if writes {
            self.prove_callback_preconditions(invocation, &admitted.callee);
            self.prove_needs_midway(invocation, &admitted.callee);
        }
        self.assume_restored(
            &admitted.needs,
            invocation.lends(),
            invocation.receiver.as_ref().filter(|_| called.is_helper),
        );
        if role == Role::Plain && writes {
            self.assume_class_promises(id, &admitted.scope);
        }
        self.exceptional_return(invocation, &admitted);
        self.normal_return(invocation, &admitted)
    }

    /// Proves everything that the callee requires of its caller.
    fn admit(&mut self, invocation: &Invocation<'_>, is_replayed: bool) -> Admitted<'db> {
        let (call, role) = (invocation.call, invocation.role);
        let (id, name) = (call.method, self.callee_name(call.method));
        self.note_key(id, call.arguments.first().map(|it| &it.ty));
        self.note_departures(id);
        let steps = CallSite::of(call).steps(self.db, self.frame.class);
        let mut callee =
            Callee { steps, receiver: invocation.receiver.clone(), arguments: invocation.arguments.clone() };
        let is_disturbed = self.is_disturbed(invocation, &callee);
        let is_disturbed = self.pin("disturbed", &is_disturbed);
        // Drop the functions that have already run, unless one may have changed the map: a concurrent map reruns it.
        if is_disturbed.as_bool() == Some(false) {
            callee.steps.retain(|step| !invocation.applied.iter().any(|it| it.has_run(step)));
        }
        let is_step = self.start_user_step(invocation, &callee, is_replayed);
        self.note_changes_of_keys(id, &callee);
        let pollutes = callee.steps.iter().any(|it| summary(self.db, it.node).traits.contains(Traits::POLLUTES));
        self.vocabulary.is_polluted |= pollutes;
        let mut scope = self.contract_scope(id, invocation.receiver.as_ref(), &invocation.arguments);
        scope.this_class = call.dispatch.filter(|_| scope.this_class == id.class).unwrap_or(scope.this_class);
        scope.this_is_new = role != Role::Plain;
        scope.applied = invocation.applied.iter().map(|it| (it.clause, it.result.clone())).collect();
        if contract(self.db, id).built_in {
            let values = invocation.receiver.iter().filter(|_| role == Role::Plain).chain(&invocation.arguments);
            let operands = call.receiver.iter().filter(|_| role == Role::Plain).chain(&call.arguments);
            let caller = self.code_scope();
            self.learn_static_types(&caller, &values.zip(operands.map(|it| &it.ty)).collect::<Vec<_>>());
        }
        self.pass_bridges(invocation);
        let passes_null = self.prove_arguments(invocation, &name);
        self.throw_if_operand_fails(invocation, &name);
        self.note_receiver(invocation);
        self.note_escape(invocation, &callee);
        let skips_this = role == Role::Delegation && id.class == self.class;
        let needs = self.prove_needs(&callee, call.span, skips_this);
        self.refuse_writes_under_subclass(invocation, &needs);
        self.prove_original_is_packed(invocation);
        let (cases, is_misuse) = self.prove_precondition(invocation, &scope, &name);
        self.prove_overrider_preconditions(invocation);
        self.prove_callback_preconditions(invocation, &callee);
        if let Some((decreases, obligation)) = self.recursion_step(&scope, id, call.span) {
            self.check(decreases, obligation);
        }
        let is_misuse = self.pin("misuse", &is_misuse.or(&passes_null));
        Admitted { callee, scope, needs, cases, is_misuse, is_disturbed, is_step, name }
    }

    /// For a `helper`, unpacks the receiver, since the caller must restore its invariants. For any other method,
    /// assumes them.
    fn note_receiver(&mut self, invocation: &Invocation<'_>) {
        let (db, id, span) = (self.db, invocation.call.method, invocation.call.span);
        let (called, known) = (contract(db, id), invocation.call.dispatch.unwrap_or(id.class));
        let receiver = invocation.receiver.as_ref().filter(|_| invocation.role == Role::Plain);
        if called.is_helper && !called.is_pure && binding_clauses(db, id.class, true).next().is_some() {
            self.unpack(id.class, true, &null(), known, span);
        }
        match receiver {
            Some(receiver) if !called.is_helper => {
                let scope = self.code_scope();
                invariant_owners(db, known)
                    .iter()
                    .for_each(|it| self.assume_invariant(&scope, *it, false, receiver, known));
            }
            Some(receiver) if !called.is_pure => {
                bound_classes(db, Some(known)).iter().for_each(|it| self.unpack(*it, false, receiver, known, span));
            }
            _ => {}
        }
    }

    /// Whether the callee may write an object that has invariants.
    fn may_unpack(&self, callee: &Callee) -> bool {
        let is_bound = |it: &HeapField| matches!(it, HeapField::Declared(id) if !relatives_with_invariants(self.db, id.class).is_empty());
        let mut summaries = callee.steps.iter().map(|it| summary(self.db, it.node));
        summaries.any(|it| !it.assumes.is_empty() || it.writes.keys().any(is_bound))
    }

    /// The copy that `Object.clone` makes is packed, so its original must meet the invariants.
    fn prove_original_is_packed(&mut self, invocation: &Invocation<'_>) {
        let (db, call) = (self.db, invocation.call);
        let is_clone = call.method.class.0 == OBJECT && method(db, call.method).name == "clone";
        let Some(object) = invocation.receiver.as_ref().filter(|_| is_clone) else { return };
        let known = call.dispatch.unwrap_or(self.frame.class);
        for &owner in relatives_with_invariants(db, known) {
            let is_unpacked = Term::any(self.unpacked_objects(owner, false).iter().map(|it| it.equals(object)));
            let when = is_unpacked.and(&self.is_instance_of(object, known, owner));
            self.prove_invariant(
                &Need { owner, is_static: false, object: object.clone(), when },
                call.span,
                "when it is cloned",
            );
            let is_such = self.is_instance_of(object, known, owner);
            self.prove_invariants_survive_copying(owner, &is_such, call.span);
        }
        let unset = self.fields_to_set().into_iter().filter(|_| self.activation.this.as_ref() == Some(object));
        self.prove_fields_are_set(unset.collect(), object, &Term::bool(true), call.span);
    }

    /// Records that the callee may store or pass on the object under construction.
    fn note_escape(&mut self, invocation: &Invocation<'_>, callee: &Callee) {
        if self.is_constructing() && invocation.receiver == self.activation.this {
            let leaks = |node: Node| summary(self.db, node).traits.contains(Traits::LEAKS_THIS);
            let is_kept = callee.steps.iter().any(|it| leaks(it.node));
            if is_kept || invocation.role == Role::Plain {
                self.let_this_escape(is_kept);
            }
        }
    }

    /// Advances the heap version after a call that changes state which no frame lists, such as a writer's or a clock's.
    /// A pure method that may read anything can observe that change.
    fn havoc_unmodelled_state(&mut self, invocation: &Invocation<'_>, callee: &Callee) {
        let called = contract(self.db, invocation.call.method);
        let acts_on_receiver = invocation.role == Role::Plain
            && invocation.receiver.is_some()
            && !called.ensures().any(promises_fresh_result);
        let varies = callee.steps.iter().any(|it| summary(self.db, it.node).traits.contains(Traits::VARIES));
        if (!called.built_in || !called.is_pure && acts_on_receiver) && varies {
            self.advance_version();
        }
    }
}
