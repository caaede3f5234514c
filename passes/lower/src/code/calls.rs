//! The rule for a call: prove the callee's precondition, forget its frame, and assume its postcondition.

use jvouch_contracts::*;
use jvouch_effects::{CallSite, Node, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Code, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, method};

use super::Callee;
use super::exceptions::CLASS_CAST;
use crate::builder::{is_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Region, View};
use crate::report::{Obligation, Subject};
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
    pub site: CallSite<'a>,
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
    pub fn implicit(site: CallSite<'a>, receiver: Term, span: Span) -> Invocation<'a> {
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
        let site = CallSite::of_call(self.db, call);
        let writes = site.steps(self.db, self.class).iter().any(|it| !summary(self.db, it.node).writes_nothing());
        let operands: Vec<&Expr> = call.receiver.iter().chain(&call.arguments).collect();
        let mut arguments = self.operands(&operands, writes);
        call.arguments.iter().zip(&declared.parameters).for_each(|(it, parameter)| self.note_upcast(it, &parameter.ty));
        let receiver = call.receiver.as_ref().map(|operand| {
            let receiver = arguments.remove(0);
            self.dereference(&receiver, operand);
            receiver
        });
        if let Some(object) =
            receiver.as_ref().filter(|_| call.receiver.as_ref().is_some_and(|it| is_raw(self.db, &it.ty)))
        {
            self.pass_bridges(call, object, &arguments);
        }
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
        self.recall_non_null_value(&result, expr, "getValue");
        if !expr.ty.is_void() {
            self.show(Subject::Quoted(expr.span), &result, &expr.ty, expr.span);
        }
        result
    }

    /// The casts that erasure puts before an overrider, which a call through a raw type may fail.
    fn pass_bridges(&mut self, call: &Call, receiver: &Term, arguments: &[Term]) {
        for overrider in overriders_in_build(self.db, call.method).into_iter().filter(|_| !call.is_super) {
            let parameters = method(self.db, overrider).parameters.iter().zip(&method(self.db, call.method).parameters);
            for (((own, declared), value), operand) in parameters.zip(arguments).zip(&call.arguments) {
                if is_reference(&own.ty) && !self.is_upcast(&declared.ty, &own.ty) {
                    let runs = self.is_instance(receiver, &Type::class(overrider.class));
                    let fits = runs.implies(&is_null(value).or(&self.is_instance(value, &own.ty)));
                    let failure =
                        Obligation::new(Code::Cast, operand.span, "an overrider may not accept the class of `{}`");
                    self.fault(fits, ClassId::named(CLASS_CAST), failure.quoting(operand.span));
                }
            }
        }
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

    pub(super) fn callee_name(&self, id: MethodId) -> String {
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
        if call.role != Role::New {
            call.site.enums_given(self.db).into_iter().for_each(|it| self.start_class_of(it, call.span));
        }
        self.note_key(call.site.method, call.site.arguments.first().copied());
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
                    self.suspect(id.class, true, &null(), known, call.span);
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
                regions.push(Region::Cell(HeapField::AllStates, self.spec(&own, target)));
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
            regions.extend(is_unseen.then(|| Region::Cell(HeapField::Hidden, receiver.clone())));
            if call.role == Role::Delegation && called.has_frame() {
                regions.extend(
                    self.slots_set_by(call.site.method).into_iter().map(|slot| Region::Cell(slot, receiver.clone())),
                );
            }
        }
        Region::Union(regions)
    }

    /// The fields of `this` that a constructor may set, whatever its frame says.
    fn slots_set_by(&self, constructor: MethodId) -> Vec<HeapField> {
        let reaches_subclasses = summary(self.db, Node::Method(constructor)).traits.contains(Traits::LEAKS_THIS);
        let is_set = |slot: &HeapField| match slot {
            HeapField::Declared(id) => {
                !slot.is_static(self.db)
                    && (extends(self.db, constructor.class, id.class) || reaches_subclasses && !slot.is_final(self.db))
            }
            HeapField::State(state) => reaches_subclasses || extends(self.db, constructor.class, state.class),
            _ => false,
        };
        self.known_slots().into_iter().filter(is_set).collect()
    }
}
