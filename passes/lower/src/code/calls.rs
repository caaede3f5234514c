//! The rule for a call: prove the callee's precondition, forget its frame, and assume its postcondition.

use jvouch_contracts::*;
use jvouch_effects::{Node, Site, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, erasure, method};

use super::Callee;
use super::exceptions::{CLASS_CAST, Thrown};
use super::library::computes_an_object;
use crate::builder::{is_null, non_null};
use crate::lowerer::Lowerer;
use crate::memory::{Cell, Region, View};
use crate::report::{Obligation, Shown, Subject};
use crate::spec::Scope;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    /// The receiver is the next object, which is made by the call.
    New,
    /// `this(...)` or `super(...)`.
    Delegation,
}

pub(crate) struct Invocation<'a> {
    pub site: Site<'a>,
    pub role: Role,
    pub receiver: Option<Term>,
    pub arguments: Vec<Term>,
    /// The expressions that gave them, where there are any.
    pub receiver_operand: Option<&'a Expr>,
    pub operands: Vec<&'a Expr>,
    pub throws: &'a [Type],
    pub span: Span,
}

impl<'a> Invocation<'a> {
    /// A call that the language implies.
    pub fn implicit(site: Site<'a>, receiver: Term, span: Span) -> Invocation<'a> {
        let (receiver_operand, operands) = (None, Vec::new());
        Invocation {
            site,
            role: Role::Plain,
            receiver: Some(receiver),
            arguments: Vec::new(),
            receiver_operand,
            operands,
            throws: &[],
            span,
        }
    }
}

impl<'db> Lowerer<'db> {
    pub fn call(&mut self, call: &'db Call, expr: &'db Expr) -> Term {
        let declared = method(self.db, call.method);
        if declared.is_constructor() {
            return self.delegate(call, expr);
        }
        let site = Site::of_call(self.db, call);
        let writes = site.steps(self.db, self.class).iter().any(|it| !summary(self.db, it.node).writes_nothing());
        let operands: Vec<&Expr> = call.receiver.iter().chain(&call.arguments).collect();
        let mut arguments = self.operands(&operands, writes);
        call.arguments.iter().zip(&declared.parameters).for_each(|(it, parameter)| self.note_upcast(it, &parameter.ty));
        let receiver = call.receiver.as_ref().map(|operand| {
            let receiver = arguments.remove(0);
            self.dereference(&receiver, operand);
            receiver
        });
        // A call stands on the line of its name, as javac has it.
        let span = if call.name_span.anchor == expr.span.anchor && call.name_span.start <= expr.span.end {
            Span { start: call.name_span.start, ..expr.span }
        } else {
            expr.span
        };
        let (receiver_operand, operands) = (call.receiver.as_ref(), call.arguments.iter().collect());
        let result = self.invoke(Invocation {
            site,
            role: Role::Plain,
            receiver,
            arguments,
            receiver_operand,
            operands,
            throws: &call.throws,
            span,
        });
        self.hidden_cast(&result, &declared.result, &expr.ty, call.method.class, expr.span);
        if !expr.ty.is_void() {
            self.show(Subject::Quoted(expr.span), &result, &expr.ty, expr.span);
        }
        result
    }

    /// The cast that erasure puts after a generic call or field of the class `from`.
    pub fn hidden_cast(&mut self, value: &Term, declared: &Type, actual: &Type, from: ClassId, span: Span) {
        if !is_reference(actual) || declared == actual || self.is_upcast(declared, actual) {
            return;
        }
        if has_unchecked_casts(self.db, from) || self.vocabulary.is_polluted {
            let fits = is_null(value).or(&self.is_instance(value, actual));
            let message =
                "`{}` may have another class than its type says, after an unchecked cast or a use of a raw type";
            self.fault(fits, ClassId::named(CLASS_CAST), Obligation::new(Code::Cast, span, message).quoting(span));
        }
        let typed = self.has_type(value, actual);
        self.assume(typed);
    }

    fn callee_name(&self, id: MethodId) -> String {
        let declared = method(self.db, id);
        if declared.is_constructor() {
            class(self.db, id.class).map_or(declared.name, |it| it.name)
        } else {
            declared.name
        }
        .to_string()
    }

    /// Returns the result, whose erased type is known.
    pub fn invoke(&mut self, mut call: Invocation<'_>) -> Term {
        let (id, name) = (call.site.method, self.callee_name(call.site.method));
        let called = contract(self.db, id);
        self.vocabulary.is_polluted |= !called.is_pure && pollutes_through_raw_types(self.db, id.class);
        call.receiver = call.receiver.map(|it| self.pin_heap(&it));
        call.arguments = call.arguments.iter().map(|it| self.pin_heap(it)).collect();
        if let (Some(component), Some(record)) = (accessed_component(self.db, id), &call.receiver) {
            return self.read_field(&self.code_scope(), component, record, id.class);
        }
        if method(self.db, id).is_static() {
            self.start_class_of(id.class, call.span);
        }
        let mut steps = call.site.steps(self.db, self.class);
        steps.retain(|it| !matches!(it.node, Node::StaticInitializers(_)));
        if call.role == Role::New {
            let next = self.allocation(&View::Current);
            call.receiver = Some(self.pin("new", &next));
        }
        let callee = Callee { steps, receiver: call.receiver.clone(), arguments: call.arguments.clone() };
        let mut scope = self.contract_scope(id, call.receiver.as_ref(), &call.arguments);
        scope.this_class = call.site.dispatch.filter(|_| scope.this_class == id.class).unwrap_or(scope.this_class);
        scope.this_is_new = call.role != Role::Plain;

        self.prove_arguments(&call, &name);
        self.throw_if_given_stale(&call);
        self.note_receiver(&call, called);
        let needs = self.prove_needs(&callee, call.span, call.role == Role::Delegation && id.class == self.class);
        let cases = self.prove_precondition(&call, &scope, &name);
        if let Some((decreases, obligation)) = self.recursion_step(&scope, id, call.span) {
            self.check(decreases, obligation);
        }
        if !self.activation.readable.is_empty() {
            let read = self.read_region(&scope, &call.site);
            self.limit_code_read(&read, call.span);
        }

        let written = self.write_frame(&call, &callee, &scope, &cases, &name);
        let is_silent =
            written.parts().is_empty() && !is_reference(&method(self.db, id).result) && call.role == Role::Plain;
        let starting = call.receiver.as_ref().filter(|_| call.role == Role::Delegation);
        scope.old = View::Saved(self.suffer(&callee, &written, starting));
        self.forget_unmodelled_state(&call, &callee);
        if call.role == Role::New {
            self.allocate();
        }
        if !is_silent || self.vocabulary.ranges_over_objects && self.may_leave_objects(&callee) {
            self.allocate_some();
        }
        self.note_sub_lists(&call, &callee, &scope.old);
        self.assume_restored(&needs, &written, call.receiver.as_ref().filter(|_| called.is_helper));
        if call.role == Role::Plain && !written.parts().is_empty() {
            self.assume_class_promises(id, &scope);
        }
        self.exceptional_return(&call, &callee, &scope, &cases, &name);
        self.normal_return(&call, &callee, scope, &cases)
    }

    /// A helper leaves its receiver's invariants to the caller; any other method starts from them.
    fn note_receiver(&mut self, call: &Invocation<'_>, called: &Contract) {
        let (id, scope) = (call.site.method, self.code_scope());
        let known = call.site.dispatch.unwrap_or(id.class);
        let receiver = call.receiver.as_ref().filter(|_| call.role == Role::Plain);
        match (called.is_helper && !called.is_pure, receiver) {
            (true, _) => {
                if invariants(self.db, id.class, true).next().is_some() {
                    self.suspect(id.class, true, &crate::builder::null(), known, call.span);
                }
                for (receiver, owner) in receiver
                    .into_iter()
                    .flat_map(|it| relatives_with_invariants(self.db, known).iter().map(move |owner| (it, owner)))
                {
                    self.suspect(*owner, false, receiver, known, call.span);
                }
            }
            (false, Some(receiver)) if !called.is_helper => {
                invariant_owners(self.db, known)
                    .iter()
                    .for_each(|owner| self.assume_invariant(&scope, *owner, false, receiver, known));
            }
            _ => {}
        }
    }

    /// The callee's written frame where it has one, and its inferred frame elsewhere. Checks it against the caller's.
    fn write_frame(
        &mut self,
        call: &Invocation<'_>,
        callee: &Callee,
        scope: &Scope,
        cases: &[(&ContractCase, Term)],
        name: &str,
    ) -> Region {
        let called = contract(self.db, call.site.method);
        let frames: Vec<_> =
            cases.iter().filter_map(|(case, applies)| Some((*case, applies, called.frame_of(case)?))).collect();
        let writes_nothing = Term::any(
            frames.iter().filter(|it| it.2.is_empty()).map(|it| it.1.clone()).chain([Term::bool(called.is_pure)]),
        );
        let mut regions = vec![self.inferred_writes(callee, |it| !it.obeys_frame)];
        for (case, applies, locations) in &frames {
            let own = self.case_scope(scope, case);
            regions.push(self.locations(&own, locations.iter().copied()).guarded(&applies.and(&writes_nothing.not())));
        }
        if !called.has_frame() {
            let is_framed = Term::any(frames.iter().map(|it| it.1.clone()));
            regions.push(self.inferred_writes(callee, |it| it.obeys_frame).guarded(&is_framed.not()));
        }
        for (case, _) in cases.iter().filter(|_| !called.is_pure) {
            let own = self.case_scope(scope, case);
            for (target, _) in case.linear_targets().into_iter().filter(|(it, _)| !is_result(it)) {
                regions.push(Region::Cell(Slot::AllStates, self.spec(&own, target)));
            }
        }

        let made = call.receiver.as_ref().filter(|_| call.role == Role::New);
        let is_of_made = |part: &Region| matches!(part, Region::Cell(_, it) | Region::Object(it) if Some(it) == made);
        let all = Region::Union(regions);
        let mut regions: Vec<Region> = all
            .parts()
            .into_iter()
            .filter(|it| !is_of_made(it.1))
            .map(|(guard, it)| it.clone().guarded(&guard))
            .collect();
        self.limit_write(&Region::Union(regions.clone()), call.span, &format!("`{name}` may write"));

        let declared = method(self.db, call.site.method);
        if let Some(receiver) = &call.receiver {
            let is_unseen =
                declared.flags.contains(Flags::ABSTRACT) && called.by_user && called.has_frame() && !regions.is_empty();
            regions.extend(is_unseen.then(|| Region::Cell(Slot::Hidden, receiver.clone())));
            if call.role == Role::Delegation && called.has_frame() {
                regions.extend(
                    self.slots_set_by(call.site.method).into_iter().map(|slot| Region::Cell(slot, receiver.clone())),
                );
            }
        }
        Region::Union(regions)
    }

    /// The slots of `this` that a constructor may set, whatever its frame says.
    fn slots_set_by(&self, constructor: MethodId) -> Vec<Slot> {
        let reaches_subclasses = summary(self.db, Node::Method(constructor)).traits.contains(Traits::LEAKS_THIS);
        let is_set = |slot: &Slot| match slot {
            Slot::Field(id) => {
                !slot.is_static(self.db)
                    && (extends(self.db, constructor.class, id.class) || reaches_subclasses && !slot.is_final(self.db))
            }
            Slot::State(state) => reaches_subclasses || extends(self.db, constructor.class, state.class),
            _ => false,
        };
        self.known_slots().into_iter().filter(is_set).collect()
    }

    /// The invariants, and the constraints or `initially` clauses, that a method which is no helper leaves true.
    fn assume_class_promises(&mut self, id: MethodId, scope: &Scope) {
        let declared = method(self.db, id);
        if contract(self.db, id).is_helper
            || !has_class_contract(self.db, id.class) && !has_class_contract(self.db, scope.this_class)
        {
            return;
        }
        let known = if declared.is_constructor() { id.class } else { scope.this_class };
        let mut facts = vec![self.invariant(scope, id.class, true, &crate::builder::null())];
        for (this, owner) in
            scope.this.iter().flat_map(|this| invariant_owners(self.db, known).iter().map(move |it| (this, it)))
        {
            // Where a subclass's invariant was broken before the call, an inherited method leaves it so.
            if extends(self.db, id.class, *owner) {
                facts.push(self.invariant(scope, *owner, false, this));
            }
        }
        for (class, clause) in history_clauses(self.db, id.class, declared.is_constructor(), scope.this.is_some()) {
            facts.push(self.conjunction(&Scope { class, parameters: Vec::new(), ..scope.clone() }, [clause]));
        }
        self.assume(Term::all(facts));
    }

    fn exceptional_return(
        &mut self,
        call: &Invocation<'_>,
        callee: &Callee,
        scope: &Scope,
        cases: &[(&ContractCase, Term)],
        name: &str,
    ) {
        let declared = call.throws.iter().map(|it| class_of(self.db, it).unwrap_or_else(|| ClassId::named(THROWABLE)));
        let mut classes: Vec<ClassId> = declared.chain(self.inferred_throws(callee)).collect();
        if cases.iter().any(|(case, _)| case.is_exceptional())
            && code_of(self.db, Owner::Method(call.site.method)).is_none()
        {
            classes.extend(
                cases
                    .iter()
                    .all(|(it, _)| it.named_exceptions().next().is_none())
                    .then(|| ClassId::named(RUNTIME_EXCEPTION)),
            );
        }
        let from_callbacks =
            callee.steps.iter().any(|it| !it.obeys_frame && !summary(self.db, it.node).throws.is_empty());
        let binding: Vec<_> = cases
            .iter()
            .filter(|(it, _)| !it.is_built_in() || contract(self.db, call.site.method).built_in && !from_callbacks)
            .collect();
        let is_normal =
            Term::any(binding.iter().filter(|(it, _)| it.spec.behavior == Behavior::Normal).map(|it| it.1.clone()));
        if classes.is_empty() || is_normal.as_bool() == Some(true) || !self.throw_matters() {
            return;
        }
        self.maybe(|this| {
            this.assume(is_normal.not());
            this.allocate_some();
            let value = this.any_exception(&classes);
            for (case, applies) in binding {
                let own = this.case_scope(scope, case);
                for clause in &case.spec.clauses {
                    let said = this.exceptional_clause(&own, clause, &value);
                    said.into_iter().for_each(|it| this.assume(applies.implies(&it)));
                }
            }
            this.throw(Thrown { value, classes, span: call.span, cause: format!("`{name}` may throw") });
        });
    }

    fn normal_return(
        &mut self,
        call: &Invocation<'_>,
        callee: &Callee,
        mut scope: Scope,
        cases: &[(&ContractCase, Term)],
    ) -> Term {
        let (id, declared) = (call.site.method, method(self.db, call.site.method));
        let called = contract(self.db, id);
        let result = match (&call.receiver, &declared.result) {
            (Some(object), _) if call.role != Role::Plain => object.clone(),
            (_, Type::Void) => crate::builder::null(),
            (_, ty) => self.result_of(call, callee, &scope, &erasure(self.db, ty)),
        };
        if called.nullness.result || computes_an_object(self.db, call) {
            self.assume(non_null(&result));
        }
        if call.role != Role::Plain {
            self.assume_class_promises(id, &scope);
        }
        self.assume_of_operands(call);
        self.learn_record_equality(&scope, id, call.receiver.as_ref(), &call.arguments, &result);
        scope.result = Some(result.clone());
        let is_binding = self.may_evict(call).not();
        for (case, applies) in cases {
            let own = self.case_scope(&scope, case);
            if !called.is_pure && case.linear_targets().iter().any(|(it, _)| is_result(it)) {
                self.consume_old_result(&result, &scope);
            }
            let promised =
                if case.is_exceptional() { Term::bool(false) } else { self.conjunction(&own, case.ensures()) };
            self.assume(applies.and(&is_binding).implies(&promised));
            self.show_changed_states(&own, case, call);
        }
        result
    }

    /// The states of a new object were never known, so only an old result needs forgetting.
    fn consume_old_result(&mut self, result: &Term, scope: &Scope) {
        let is_old = result.less(&self.allocation(&scope.old));
        self.havoc(&Region::Cell(Slot::AllStates, result.clone()).guarded(&is_old), &[], None);
    }

    fn show_changed_states(&mut self, scope: &Scope, case: &ContractCase, call: &Invocation<'_>) {
        if contract(self.db, call.site.method).is_pure && call.role == Role::Plain {
            return;
        }
        let by = Some(self.callee_name(call.site.method).as_str().into());
        let mut objects: Vec<Term> =
            case.linear_targets().into_iter().map(|(target, _)| self.spec(scope, target)).collect();
        objects.dedup();
        for slot in self.known_slots() {
            let Slot::State(state) = slot else { continue };
            for object in &objects {
                let value = self.cell(Cell::Slot(slot), &View::Current).select(object);
                self.watch(Shown::StateChange { state, by, span: call.span }, vec![object.clone(), value]);
            }
        }
    }
}
