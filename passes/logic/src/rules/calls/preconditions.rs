//! Proves a callee's own precondition at a call.

use jvouch_contracts::*;
use jvouch_core::{Call, is_upcast};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Code, Type};
use jvouch_semantics::{class_specs, method};

use super::{Invocation, Role};
use crate::emitter::is_null;
use crate::memory::Snapshot;
use crate::rules::checks::CLASS_CAST;
use crate::terms::{Condition, Scope};
use crate::{Logic, Obligation, non_null};

const NULL_POINTER: &str = "java/lang/NullPointerException";

impl<'db> Logic<'db> {
    /// Proves everything that the callee requires, and ends the path. A call of a constructor is treated as a `new`.
    pub fn prove_last_call(&mut self, call: &Call) {
        let receiver = call.receiver.as_ref().map(|it| self.operand(it));
        let arguments: Vec<Term> = call.arguments.iter().map(|it| self.operand(it)).collect();
        let mut invocation = self.invocation_of(call, receiver, &arguments);
        if method(self.db, call.method).is_constructor() {
            let next = self.allocation(&Snapshot::Current);
            (invocation.role, invocation.receiver) = (Role::New, Some(self.pin("new", &next)));
        }
        self.admit(&invocation, false);
        self.stop();
    }

    /// Proves that the arguments of non-null parameters are not null. Where passing null to a library is not an error,
    /// returns the condition under which that happens.
    pub(super) fn prove_arguments(&mut self, invocation: &Invocation<'_>, name: &str) -> Term {
        let (id, exception) = (invocation.call.method, ClassId::named(NULL_POINTER));
        let called = contract(self.db, id);
        // Annotations in a jar are not a contract, so they are enforced only in specified code.
        let is_library = is_in_jdk(self.db, id.class)
            || called.built_in
            || !is_source(self.db, id.class) && !class_specs(self.db, id.class).has_jml && !called.by_user;
        self.refuse_unchecked_arguments(invocation, name);
        let mut ways = Vec::new();
        let operands = invocation.arguments.iter().zip(&invocation.call.arguments);
        for ((argument, operand), _) in operands.zip(&called.nullness.parameters).filter(|it| *it.1) {
            if is_library && !self.forbids(exception) {
                self.may_fail_on(&is_null(argument), vec![exception], operand.span, name);
                ways.push(is_null(argument));
            } else {
                let message = format!("`{{}}` may be null, which `{name}` does not accept");
                self.prove(
                    non_null(argument),
                    Obligation::new(Code::Null, operand.span, message).quoting(operand.span),
                );
            }
        }
        Term::any(ways)
    }

    /// Rejects an argument whose type arguments are unchecked, since a specified method relies on them.
    fn refuse_unchecked_arguments(&mut self, invocation: &Invocation<'_>, name: &str) {
        let (db, call) = (self.db, invocation.call);
        if self.frame.is_specified || !is_seen(db, call.method.class) || !is_specified(db, call.method) {
            return;
        }
        for ((value, operand), parameter) in
            invocation.arguments.iter().zip(&call.arguments).zip(&method(db, call.method).parameters)
        {
            let is_generic = parameter.ty.any(&mut |it| it.is_variable());
            if !is_generic && claims_type_arguments(db, &unconverted(operand).ty, &parameter.ty) {
                let message = format!("the JVM does not check the type arguments in `{{}}`, on which `{name}` relies");
                self.check(is_null(value), Obligation::new(Code::Cast, operand.span, message).quoting(operand.span));
            }
        }
    }

    /// Proves that some case allows the call. Returns each case with whether it applies, and whether the call is misuse
    /// of a library that is tolerated here.
    pub(super) fn prove_precondition(
        &mut self,
        invocation: &Invocation<'_>,
        scope: &Scope,
        name: &str,
    ) -> (Vec<(&'db ContractCase, Term)>, Term) {
        let (called, span) = (contract(self.db, invocation.call.method), invocation.call.span);
        let (mut cases, mut tolerated) = (Vec::new(), Vec::new());
        for case in &called.cases {
            let own = self.case_scope(scope, case);
            let condition = self.condition(&own, case.requires());
            if case.is_built_in() && case.is_exceptional() {
                tolerated.push(self.tolerate_misuse(case, &condition.holds(), span, name));
            } else {
                cases.push((case, own, condition));
            }
        }
        let admitting: Vec<_> = cases.iter().filter(|(case, ..)| case.admits).collect();
        let (mut is_misuse, anything) = (Term::any(tolerated), ClassId::named(RUNTIME_EXCEPTION));
        let is_admitted = Term::any(admitting.iter().map(|it| it.2.holds())).or(&is_misuse);
        let failure = Obligation::new(Code::Precondition, span, format!("the precondition of `{name}` may not hold"));
        match &admitting[..] {
            [] if !called.cases.iter().any(|it| it.admits) => {}
            all if all.first().is_none_or(|it| it.0.is_built_in()) && !self.forbids(anything) => {
                self.may_fail_on(&is_admitted.not(), vec![anything], span, name);
                is_misuse = is_misuse.or(&is_admitted.not());
            }
            [] => self.prove(is_admitted, failure),
            [(_, own, condition)] => self.prove_condition(invocation, own, condition, &is_misuse.not(), name),
            [(first, ..), ..] => self.prove(is_admitted, failure.of_clause(first.spec.span)),
        }
        let is_only = |case: &ContractCase| case.admits && admitting.len() == 1;
        let applies = |case, condition: &Condition| if is_only(case) { Term::bool(true) } else { condition.holds() };
        (cases.iter().map(|(case, _, it)| (*case, self.pin("case", &applies(case, it)))).collect(), is_misuse)
    }

    /// Proves the pure part and then the linear part of a precondition, where `guard` holds.
    fn prove_condition(
        &mut self,
        invocation: &Invocation<'_>,
        scope: &Scope,
        condition: &Condition,
        guard: &Term,
        name: &str,
    ) {
        for (expr, meaning) in condition.conjuncts().filter(|it| it.1.as_bool() != Some(true)) {
            self.show_states(scope, expr, Some(invocation.call));
            let message = format!("the precondition `{{}}` of `{name}` may not hold");
            let failure = Obligation::new(Code::Precondition, invocation.call.span, message);
            self.prove(guard.implies(meaning), failure.quoting(expr.span).of_clause(expr.span));
        }
    }

    /// Checks the casts in the bridge methods of overriders, which may fail in a call through a raw type.
    pub(super) fn pass_bridges(&mut self, invocation: &Invocation<'_>) {
        let (db, call) = (self.db, invocation.call);
        let is_raw_call = call.dispatch.is_some() && call.receiver.as_ref().is_some_and(|it| is_raw(db, &it.ty));
        let Some(receiver) = invocation.receiver.as_ref().filter(|_| is_raw_call) else { return };
        for overrider in overriders_in_build(db, call.method) {
            let parameters = method(db, overrider).parameters.iter().zip(&method(db, call.method).parameters);
            for (((own, declared), value), operand) in parameters.zip(&invocation.arguments).zip(&call.arguments) {
                if is_reference(&own.ty) && !is_upcast(db, &declared.ty, &own.ty) {
                    let runs = self.is_instance(receiver, &Type::class(overrider.class));
                    let fits = runs.implies(&is_null(value).or(&self.is_instance(value, &own.ty)));
                    let failure =
                        Obligation::new(Code::Cast, operand.span, "an overrider may not accept the class of `{}`");
                    self.fault(fits, ClassId::named(CLASS_CAST), failure.quoting(operand.span));
                }
            }
        }
    }
}
