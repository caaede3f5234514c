//! What a caller may assume once a call has returned or thrown.

use super::vagueness::{guard_of_knowledge, says_too_little, throws_for_no_reason};
use jvouch_contracts::*;
use jvouch_effects::summary;
use jvouch_ir::Term;
use jvouch_semantics::model::Flags;
use jvouch_semantics::model::{ClassId, Code, MethodId, Type};
use jvouch_semantics::tree::{Behavior, Owner, SpecSource};
use jvouch_semantics::{erasure, method};

use super::{Admitted, Invocation, Role};
use crate::emitter::null;
use crate::memory::{HeapVariable, Region, Snapshot};
use crate::rules::exceptions::Thrown;
use crate::terms::Scope;
use crate::{Emit, Logic, Obligation, Shown, non_null};

impl Logic<'_> {
    /// Assumes the invariants, and the constraints or `initially` clauses, that hold after any method but a `helper`.
    pub(crate) fn assume_class_promises(&mut self, id: MethodId, scope: &Scope) {
        let db = self.db;
        let declared = method(db, id);
        if contract(db, id).is_helper || !has_class_contract(db, id.class) && !has_class_contract(db, scope.this_class)
        {
            return;
        }
        let known = if declared.is_constructor() { id.class } else { scope.this_class };
        let mut facts = vec![self.invariant(scope, id.class, true, &null())];
        for (this, owner) in
            scope.this.iter().flat_map(|this| invariant_owners(db, known).iter().map(move |it| (this, it)))
        {
            // An inherited method does not restore a subclass's invariant that was broken before the call.
            if extends(db, id.class, *owner) {
                facts.push(self.invariant(scope, *owner, false, this));
            }
        }
        // An overrider in another class need not keep a static constraint.
        let is_fixed = declared.is_constructor()
            || declared.flags.intersects(Flags::STATIC | Flags::FINAL | Flags::PRIVATE)
            || jvouch_semantics::class(db, id.class).is_some_and(|it| it.flags.contains(Flags::FINAL))
            || implementations(db, id, id.class).iter().all(|it| it.1 == id);
        let unproved = if is_fixed { Vec::new() } else { history_clauses(db, id.class, false, false) };
        for (class, clause) in history_clauses(db, id.class, declared.is_constructor(), scope.this.is_some())
            .into_iter()
            .filter(|it| !unproved.contains(it))
        {
            facts.push(self.conjunction(&Scope { class, parameters: Vec::new(), ..scope.clone() }, [clause]));
        }
        self.assume(Term::all(facts));
    }

    /// Whether the callee's built-in cases may be assumed for this call. Cases that a user wrote always may.
    fn keeps_built_in_cases(&mut self, invocation: &Invocation<'_>, admitted: &Admitted<'_>) -> Term {
        let call = invocation.call;
        let is_void = match invocation.receiver.as_ref().filter(|_| invocation.role == Role::Plain) {
            Some(receiver) => {
                self.voids_contract(call.method, receiver, admitted.scope.this_class, call.dispatch.is_none())
            }
            None => Term::bool(false),
        };
        let is_unruly = self.has_unruly_argument(call.method, &invocation.arguments);
        // Empty collections may all return one shared iterator, so the spec's promise of a new one does not hold.
        let is_empty = match invocation.receiver.as_ref().filter(|_| invocation.is_observed_cursor) {
            Some(source) => self.visit_state(source, admitted.scope.this_class)[0].equals(&Term::int(0)),
            None => Term::bool(false),
        };
        Term::any([is_void, is_unruly, is_empty, admitted.is_misuse.clone(), admitted.is_disturbed.clone()])
            .not()
            .and(&self.ran_what_applies(invocation, &admitted.cases))
    }

    /// The cases that may be assumed for the call, each with the condition under which it applies.
    fn binding_cases<'a>(
        &self,
        id: MethodId,
        admitted: &Admitted<'a>,
        is_kept: &Term,
    ) -> Vec<(&'a ContractCase, Term)> {
        let cases = admitted.cases.iter().filter(|it| binds(self.db, id, it.0));
        cases
            .map(|(case, applies)| (*case, if case.is_built_in() { applies.and(is_kept) } else { applies.clone() }))
            .collect()
    }

    pub(super) fn exceptional_return(&mut self, invocation: &Invocation<'_>, admitted: &Admitted<'_>) {
        let (db, call, Admitted { callee, scope, cases, name, .. }) = (self.db, invocation.call, admitted);
        let declared = call.throws.iter().map(|it| class_of(db, it).unwrap_or_else(|| ClassId::named(THROWABLE)));
        let mut classes: Vec<ClassId> = declared.chain(self.inferred_throws(callee)).collect();
        let must_throw =
            cases.iter().any(|it| it.0.is_exceptional()) && code_of(db, Owner::Method(call.method)).is_none();
        if must_throw && cases.iter().all(|it| it.0.named_exceptions().next().is_none()) {
            classes.push(ClassId::named(RUNTIME_EXCEPTION));
        }
        self.forbid_change_of_walked(invocation, admitted);
        if classes.is_empty() || !self.throw_matters() {
            return;
        }
        let from_callbacks = callee.steps.iter().any(|it| !it.obeys_frame && !summary(db, it.node).throws.is_empty());
        let is_exact = contract(db, call.method).built_in && !from_callbacks;
        let is_kept = if is_exact { self.keeps_built_in_cases(invocation, admitted) } else { Term::bool(false) };
        let cases = self.binding_cases(call.method, admitted, &is_kept);
        if cases.iter().any(|it| it.0.spec.behavior == Behavior::Normal && it.1.as_bool() == Some(true)) {
            return;
        }
        self.maybe(|this| {
            this.allocate_some();
            let value = this.any_exception(&classes);
            this.assume_exceptional_postcondition(scope, &cases, &value);
            if contract(db, call.method).built_in && cases.iter().all(|it| throws_for_no_reason(it.0)) {
                this.watch(Shown::Unknown { callee: name.clone(), span: call.span }, Vec::new());
            }
            this.throw(Thrown { value, classes, span: call.span, cause: format!("`{name}` may throw") });
        });
    }

    pub(super) fn assume_exceptional_postcondition(
        &mut self,
        scope: &Scope,
        cases: &[(&ContractCase, Term)],
        exception: &Term,
    ) {
        for (case, applies) in cases.iter().filter(|it| it.1.as_bool() != Some(false)) {
            self.assume(applies.implies(&Term::bool(case.spec.behavior != Behavior::Normal)));
            let own = self.case_scope(scope, case);
            for clause in &case.spec.clauses {
                let said = self.exceptional_clause(&own, clause, exception);
                said.into_iter().for_each(|it| self.assume(applies.implies(&it)));
            }
        }
    }

    /// Proves that a for-each does not continue after its body has changed the collection, unless the exception is
    /// handled.
    fn forbid_change_of_walked(&mut self, invocation: &Invocation<'_>, admitted: &Admitted<'_>) {
        let Some(walked) = invocation.walked.filter(|_| self.frame.is_specified && !self.is_replaying) else { return };
        let (scope, mut is_handled) = (admitted.scope.before(), Vec::new());
        self.maybe(|this| {
            let exception = this.any_exception(&[ClassId::named(THROWABLE)]);
            this.assume_exceptional_postcondition(&scope, &admitted.cases, &exception);
            for class in this.provided_for() {
                is_handled.push(this.is_instance(&exception, &Type::class(class)));
            }
            let obligation =
                Obligation::new(Code::Precondition, walked, "`{}` may be changed while this loop walks it");
            this.prove(Term::any(is_handled), obligation.quoting(walked));
            this.stop();
        });
    }

    pub(super) fn normal_return(&mut self, invocation: &Invocation<'_>, admitted: &Admitted<'_>) -> Term {
        let (id, called) = (invocation.call.method, contract(self.db, invocation.call.method));
        let is_trusted = |it: &ContractCase| it.spec.source == SpecSource::Sidecar && !is_source(self.db, id.class);
        if called.cases.iter().any(is_trusted) {
            let what = format!("the compiled method `{}` keeps the contract in its sidecar", admitted.name);
            self.trust(invocation.call.span, what);
        }
        let is_kept = self.keeps_built_in_cases(invocation, admitted);
        let result = match (&invocation.receiver, &method(self.db, id).result) {
            (Some(object), _) if invocation.role != Role::Plain => object.clone(),
            (_, Type::Void) => null(),
            (_, ty) => self.result_of(invocation, admitted, &erasure(self.db, ty), &is_kept),
        };
        self.assume_result_is_object(invocation, &result);
        if invocation.role != Role::Plain {
            self.assume_class_promises(id, &admitted.scope);
        }
        self.assume_of_operands(invocation);
        self.learn_record_equality(&admitted.scope, id, invocation.receiver.as_ref(), &invocation.arguments, &result);
        let (scope, mut guards) = (Scope { result: Some(result.clone()), ..admitted.scope.clone() }, Vec::new());
        for (case, applies) in self.binding_cases(id, admitted, &is_kept) {
            let own = self.case_scope(&scope, case);
            if !called.is_pure && case.linear_targets().iter().any(|(it, _)| is_result(it)) {
                self.consume_old_result(&result, &scope);
            }
            let promised =
                if case.is_exceptional() { Term::bool(false) } else { self.condition(&own, case.ensures()).holds() };
            self.assume(applies.implies(&promised));
            self.show_changed_states(&own, case, invocation);
            if case.is_built_in() && !self.is_replaying {
                let db = self.db;
                guards.extend(case.ensures().filter_map(|it| guard_of_knowledge(db, it)).map(|it| self.term(&own, it)));
            }
        }
        let is_known = if says_too_little(self.db, id) { Term::bool(false) } else { Term::all(guards) };
        if is_known.as_bool() != Some(true) {
            self.watch(Shown::Unknown { callee: admitted.name.clone(), span: invocation.call.span }, vec![is_known]);
        }
        result
    }

    /// Assumes a non-null result, unless the call may run an unproved overrider that can return null.
    fn assume_result_is_object(&mut self, invocation: &Invocation<'_>, result: &Term) {
        let (db, id) = (self.db, invocation.call.method);
        if !returns_object(db, id) {
            return;
        }
        let may_differ = match invocation.call.dispatch.zip(invocation.receiver.as_ref()) {
            Some((known, receiver)) => self.is_overridden(id, receiver, known, |it| !returns_object(db, it)),
            None => Term::bool(false),
        };
        self.assume(may_differ.or(&non_null(result)));
    }

    /// Assumes the element types of the receiver, and the built-in invariants of the arguments and of a new object.
    fn assume_of_operands(&mut self, invocation: &Invocation<'_>) {
        let (db, call) = (self.db, invocation.call);
        if let Some((receiver, operand)) = invocation.receiver.as_ref().zip(call.receiver.as_ref()) {
            self.assume_element_types(call.method, receiver, &operand.ty);
        }
        let classes = call.arguments.iter().map(|it| class_of(db, &unconverted(it).ty));
        let arguments = invocation.arguments.iter().zip(classes).filter_map(|(it, class)| Some((it, class?)));
        let made =
            invocation.receiver.iter().filter(|_| invocation.role != Role::Plain).map(|it| (it, call.method.class));
        for (object, class) in arguments.filter(|it| !owner_fields(db, it.1).is_empty()).chain(made) {
            let scope = self.code_scope();
            self.assume_built_in_invariants(&scope, object, class);
        }
    }

    /// Havocs the states of the result if it existed before the call. Nothing was known about those of a new object.
    fn consume_old_result(&mut self, result: &Term, scope: &Scope) {
        let is_old = result.less(&self.allocation(&scope.old));
        self.havoc(&Region::Location(HeapField::AllStates, result.clone()).guarded(&is_old), &[], None);
    }

    fn show_changed_states(&mut self, scope: &Scope, case: &ContractCase, call: &Invocation<'_>) {
        if contract(self.db, call.call.method).is_pure && call.role == Role::Plain {
            return;
        }
        let by = Some(self.callee_name(call.call.method).as_str().into());
        let mut objects: Vec<Term> =
            case.linear_targets().into_iter().map(|(target, _)| self.term(scope, target)).collect();
        objects.dedup();
        for heap_field in self.known_fields() {
            let HeapField::State(state) = heap_field else { continue };
            for object in &objects {
                let value = self.heap_value(HeapVariable::Field(heap_field), &Snapshot::Current).select(object);
                self.watch(Shown::StateChange { state, by, span: call.call.span }, vec![object.clone(), value]);
            }
        }
    }
}
