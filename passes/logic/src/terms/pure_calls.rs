//! Calls of pure methods in specs.

use jvouch_contracts::*;
use jvouch_effects::{Binding, CallSite, Carry, Node, Object, Root, Step, Traits, standing, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::Span;
use jvouch_semantics::model::{ClassId, Code, Diagnostic, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{implementation, is_pure, method};

use super::Translator;
use super::expressions::undefined;
use super::{Callee, Kind};
use super::{Scope, Symbol};
use crate::emitter::{mentions, non_null, null};
use crate::memory::{HeapVariable, Region, sort_of};

/// The nesting depth up to which the other postconditions of an inlined pure method are assumed. It is limited because
/// each may call further pure methods.
const DEEPEST_SIDE_FACTS: usize = 2;

/// A pure method with its operands.
pub(crate) struct PureCall {
    pub method: MethodId,
    pub receiver: Option<(Term, ClassId)>,
    pub arguments: Vec<Term>,
    /// Whether exactly this method runs, without virtual dispatch.
    pub is_super: bool,
}

impl PureCall {
    pub(crate) fn this(&self) -> Option<&Term> {
        self.receiver.as_ref().map(|(object, _)| object)
    }
}

impl<'db> Translator<'db> {
    /// The region that a call of a pure method of type `\locset` stands for.
    pub(crate) fn pure_region(&mut self, scope: &Scope, call: &Call, expr: &Expr) -> Region {
        let applied = self.applied(scope, call, expr);
        let Some((case, definition)) = self.definition_of(applied.method) else {
            return Region::Set(self.pure_call(scope, &applied));
        };
        let inner = self.pure_scope(scope, &applied);
        self.expanding(Symbol::Method(applied.method), |this| {
            let own = this.case_scope(&inner, case);
            this.region(&own, definition)
        })
    }

    fn applied(&mut self, scope: &Scope, call: &Call, expr: &Expr) -> PureCall {
        let receiver = call.receiver.as_ref().map(|it| self.receiver(scope, Some(it), call.method.class));
        self.note_key(call.method, call.arguments.first().map(|it| &it.ty));
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            let value = self.term(scope, argument);
            arguments.push(self.existing(scope, argument, value));
        }
        if contract(self.db, call.method).built_in {
            let values = receiver.iter().map(|it| &it.0).chain(&arguments);
            let types = call.receiver.iter().chain(&call.arguments).map(|it| &it.ty);
            self.learn_static_types(scope, &values.zip(types).collect::<Vec<_>>());
        }
        let refined = receiver
            .as_ref()
            .filter(|_| !call.is_super)
            .and_then(|(_, class)| implementation(self.db, *class, call.method));
        let applied = PureCall { method: refined.unwrap_or(call.method), receiver, arguments, is_super: call.is_super };
        if scope.is_checked {
            self.check_application(scope, &applied, call, expr);
        }
        applied
    }

    pub(crate) fn spec_call(&mut self, scope: &Scope, call: &Call, expr: &Expr) -> Term {
        let applied = self.applied(scope, call, expr);
        if contract(self.db, applied.method).is_two_state && self.definition_of(applied.method).is_none() {
            return self.unsupported(
                expr.span,
                "a `two_state` method that is recursive or overridden",
                sort_of(&expr.ty),
            );
        }
        if is_in_jdk(self.db, scope.class) && is_function_method(self.db, call.method) && !is_pure(self.db, call.method)
        {
            return self.function_value(scope, &applied);
        }
        if !self.may_be_called_in_specs(applied.method) {
            let own = self.activation.span.filter(|_| !is_source(self.db, scope.class));
            self.refuse_in_spec(applied.method, own.unwrap_or(call.name_span));
            return self.value_depending_on(scope, &[], "impure", sort_of(&expr.ty)).0;
        }
        let value = self.pure_call(scope, &applied);
        self.learn_generic_type(scope, &value, &method(self.db, call.method).result, &expr.ty);
        value
    }

    pub(crate) fn refuse_in_spec(&mut self, id: MethodId, span: Span) {
        let name = method(self.db, id).name;
        let message =
            format!("a spec may call only pure methods, and `{name}` may write, or give another result each time");
        self.report(Diagnostic::new(Code::Spec, span, message));
    }

    /// The scope of the pure method's contract.
    pub(crate) fn pure_scope(&self, outer: &Scope, applied: &PureCall) -> Scope {
        let mut scope = self.nested_scope(outer, applied.method.class, applied.this());
        scope.this_class = applied.receiver.as_ref().map_or(scope.this_class, |(_, class)| *class);
        if contract(self.db, applied.method).is_two_state {
            scope.old = outer.old.clone();
        }
        Scope { parameters: applied.arguments.clone(), in_pure_method: true, ..scope }
    }

    fn check_application(&mut self, scope: &Scope, applied: &PureCall, call: &Call, expr: &Expr) {
        let (called, inner) = (contract(self.db, applied.method), self.pure_scope(scope, applied));
        for ((argument, value), is_non_null) in
            call.arguments.iter().zip(&applied.arguments).zip(&called.nullness.parameters)
        {
            if *is_non_null {
                self.require(scope, non_null(value), undefined(argument, "`{}` may be null"));
            }
        }
        if !self.may_be_called_in_specs(applied.method) {
            return;
        }
        if let Some(value) = self.body_value(applied) {
            let inner =
                Scope { is_checked: true, guards: scope.guards.clone(), limits_reads: scope.limits_reads, ..inner };
            let outer = self.scapegoat.replace(expr.span);
            self.expanding(Symbol::Method(applied.method), |this| this.term(&inner, value));
            self.scapegoat = outer;
            return;
        }
        let site = CallSite { method: applied.method, ..CallSite::in_spec(self.db, call) };
        let throws = |it: &Step| it.obeys_frame && !summary(self.db, it.node).throws.is_empty();
        if !called.is_pure
            && !is_specified(self.db, applied.method)
            && site.steps(self.db, self.class).iter().any(throws)
        {
            let message = "`{}` may throw: mark the method `pure`, so that jvouch proves that it does not";
            self.require(scope, Term::bool(false), undefined(expr, message));
        }
        if !scope.in_old && self.activation.kind != Kind::Clauses {
            let callee = Callee {
                steps: site.steps(self.db, self.class),
                receiver: applied.this().cloned(),
                arguments: applied.arguments.clone(),
            };
            for need in self.needed_invariants(&callee) {
                let holds = need.when.implies(&self.invariant(scope, need.owner, need.is_static, &need.object));
                self.require(scope, holds, undefined(expr, "`{}` may be called while an invariant is broken"));
            }
        }
        let allowed = self.may_return(&inner, called);
        self.require(scope, allowed, undefined(expr, "the precondition of `{}` may not hold"));
        let returns = self.may_throw_in_spec(&inner, applied.method).not();
        self.require(scope, returns, undefined(expr, "`{}` may throw"));
        if let Some((decreases, obligation)) = self.recursion_step(&inner, applied.method, expr.span) {
            self.require(scope, decreases, obligation);
        }
        if scope.limits_reads {
            let region = self.read_region(&inner, &site);
            self.limit_read(scope, &region, expr.span);
        }
    }

    /// Whether the method is marked pure, or is found to write nothing and to be deterministic.
    pub(crate) fn may_be_called_in_specs(&self, id: MethodId) -> bool {
        let is_marked = if is_seen(self.db, id.class) {
            contract(self.db, id).is_pure || method(self.db, id).flags.contains(Flags::IMPLICIT)
        } else {
            is_pure(self.db, id)
        };
        let is_quiet =
            |node| summary(self.db, node).writes_nothing() && !summary(self.db, node).traits.contains(Traits::VARIES);
        is_marked
            || is_quiet(Node::Method(id))
                && (method(self.db, id).is_static() || is_quiet(Node::Overriders(id, id.class)))
    }

    fn may_throw_in_spec(&mut self, scope: &Scope, id: MethodId) -> Term {
        let db = self.db;
        self.may_throw(scope, id, |it| promises_only_on_return(db, it))
    }

    /// The expression that the method returns, if callers know it by its body and no overrider can run instead.
    fn body_value(&self, applied: &PureCall) -> Option<&'db Expr> {
        let id = applied.method;
        let is_exact = || {
            applied.is_super
                || applied.receiver.as_ref().is_none_or(|(_, known)| {
                    implementations(self.db, id, *known).iter().all(|it| it.1 == id)
                        && !jvouch_effects::has_lambdas(self.db, id.class)
                })
        };
        let is_usable = || !self.symbols.is_expanding(Symbol::Method(id)) && standing(self.db, id).component.is_empty();
        returned_expression(self.db, id).filter(|_| is_usable() && is_exact())
    }

    /// The value of a pure call. If the method has no user-written contract, the call is split over its overriders.
    pub(crate) fn pure_call(&mut self, scope: &Scope, applied: &PureCall) -> Term {
        let (id, called) = (applied.method, contract(self.db, applied.method));
        self.note_departures(id);
        let is_open =
            !applied.is_super && !called.means_contract() && !method(self.db, id).flags.contains(Flags::MODEL);
        let Some((receiver, known)) = applied.receiver.as_ref().filter(|_| is_open) else {
            return self.exact_pure_call(scope, applied);
        };
        let mut overriders = implementations(self.db, id, *known).to_vec();
        let is_split = overriders.iter().any(|it| it.1 != id) && overriders.len() <= MOST_IMPLEMENTATIONS;
        overriders.retain(|_| is_split && !self.symbols.is_expanding(Symbol::Method(id)));
        let mut value = self.exact_pure_call(scope, applied);
        if called.built_in {
            let (db, mut is_customised) = (self.db, self.voids_contract(id, receiver, *known, false));
            // An overrider with no proof may give null where the JDK's method does not.
            if returns_object(db, id) {
                is_customised =
                    is_customised.or(&self.is_overridden(id, receiver, *known, |it| !returns_object(db, it)));
            }

            // A definition cannot mention the unit's variables, so it must allow that the contract does not hold.
            if scope.is_symbolic() && mentions(&is_customised, &|it| matches!(it, jvouch_ir::Node::Variable(_))) {
                is_customised = Term::bool(true);
            }
            if is_customised.as_bool() != Some(false) {
                let version = self.heap_value(HeapVariable::Version, &scope.now);
                let operands: Vec<&Term> = [&version, receiver].into_iter().chain(&applied.arguments).collect();
                let unknown =
                    self.apply(&format!("customised {}#{}", id.class.0, id.index), &operands, value.sort().clone());
                value = is_customised.choose(&unknown, &value);
            }
        }
        for (class, method) in overriders.into_iter().rev() {
            if is_seen(self.db, method.class) && self.may_be_called_in_specs(method) {
                let exact = PureCall {
                    method,
                    receiver: Some((receiver.clone(), class)),
                    arguments: applied.arguments.clone(),
                    is_super: true,
                };
                let own = self.expanding(Symbol::Super(id), |this| this.exact_pure_call(scope, &exact));
                value = self.is_instance_of(receiver, *known, class).choose(&own, &value);
            }
        }
        value
    }

    /// The value of a pure call, without splitting over overriders. The contract is assumed wherever its precondition
    /// holds.
    fn exact_pure_call(&mut self, scope: &Scope, applied: &PureCall) -> Term {
        let (id, ty) = (applied.method, &method(self.db, applied.method).result);
        if let (Some(component), Some((object, class))) = (accessed_component(self.db, id), &applied.receiver) {
            return self.read_field(scope, component, object, *class);
        }
        if let Some(value) = self.native_method(scope, applied) {
            return value;
        }
        let inner = self.pure_scope(scope, applied);
        if let Some(value) = self.body_value(applied) {
            return self.expanding(Symbol::Method(id), |this| this.term(&inner, value));
        }
        if let Some((object, class)) = applied.receiver.as_ref().filter(|_| !contract(self.db, id).is_helper) {
            invariant_owners(self.db, *class)
                .iter()
                .for_each(|owner| self.assume_invariant(scope, *owner, false, object, *class));
        }
        let Some((case, definition)) = self.definition_of(id) else {
            let value = self.pure_function(scope, applied, true);
            self.learn_result(scope, applied, &value);
            self.learn_record_equality(scope, id, applied.this(), &applied.arguments, &value);
            self.note_maker(id, &value);
            return self.unless_identity_shows(scope, applied, value);
        };
        self.expanding(Symbol::Method(id), |this| {
            let own = this.case_scope(&inner, case);
            let value = this.term(&own, definition);
            let is_ground = applied.this().into_iter().chain(&applied.arguments).all(|it| scope.is_ground(it));
            let has_clauses = contract(this.db, id).ensures().flat_map(conjuncts).count() > 1;
            // Under a quantifier, the other postconditions are worth their cost only to tell whether an element that a
            // user's spec reads may be null.
            let is_element =
                has_clauses && ty.is_variable() && !is_in_jdk(this.db, scope.class) && contract(this.db, id).built_in;
            let says_more = if is_ground { ty.is_integral() || has_clauses } else { is_element };
            if says_more
                && !contract(this.db, id).is_two_state
                && !scope.is_symbolic()
                && this.symbols.depth() <= DEEPEST_SIDE_FACTS
                && !this.is_circular(id)
            {
                let known = this.pure_contract(&inner, id, &value, Some(definition));
                if is_ground { this.assume(known) } else { this.learn(scope, &value, known) }
            }
            value
        })
    }

    /// The value that a spec would give to a call in the code. The contract is assumed for all arguments only if some
    /// spec relies on the method, since only then is it proved to return.
    pub(crate) fn meaning_of_call(&mut self, scope: &Scope, applied: &PureCall) -> Term {
        let is_split = applied.receiver.as_ref().filter(|_| !applied.is_super).is_some_and(|(_, known)| {
            !is_in_jdk(self.db, *known)
                && implementations(self.db, applied.method, *known).iter().any(|it| it.1 != applied.method)
        }) && !contract(self.db, applied.method).means_contract();
        if is_split || self.definition_of(applied.method).is_some() || self.body_value(applied).is_some() {
            return self.pure_call(scope, applied);
        }
        let is_total = is_source(self.db, applied.method.class) && standing(self.db, applied.method).is_relied_on;
        self.pure_function(scope, applied, is_total)
    }

    /// The expression that the pure method equals wherever it may be called, unless it is recursive.
    pub(crate) fn definition_of(&mut self, id: MethodId) -> Option<(&'db ContractCase, &'db Expr)> {
        let called = contract(self.db, id);
        if self.symbols.is_expanding(Symbol::Method(id))
            || is_source(self.db, id.class) && !standing(self.db, id).component.is_empty()
        {
            return None;
        }
        let returning = || called.cases.iter().filter(|it| !it.is_exceptional());
        let is_only = |case: &ContractCase| case.admits && returning().filter(|it| it.admits).count() == 1;
        let mut total =
            returning().filter(|it| binds(self.db, id, it)).filter(|it| is_only(it) || it.requires().next().is_none());
        let (case, value) = total.find_map(|case| Some((case, case.ensures().find_map(defining_value)?)))?;
        let is_fresh = |it: &Expr| matches!(as_spec(it), Some(SpecExpr::BuiltIn(BuiltIn::Fresh, _)));
        let fits = sort_of(&value.ty) == sort_of(&method(self.db, id).result)
            && !Part::Expr(value).has_expr(&mut |it| is_fresh(it));
        (fits && self.is_usable(value)).then_some((case, value))
    }

    /// The formula that the result meets the contract if the method may be called. The postcondition that equates the
    /// result with `skipped` is left out.
    pub(crate) fn pure_contract(&mut self, scope: &Scope, id: MethodId, result: &Term, skipped: Option<&Expr>) -> Term {
        let db = self.db;
        let called = contract(db, id);
        let scope = Scope { result: Some(result.clone()), ..scope.clone() };
        let ty = &method(db, id).result;
        let is_unbounded = ty.is_integral() && arithmetic(db, id.class, Some(id)).code == jvouch_semantics::Arith::Math;
        // The definition of a model method is not proved to stay in the range of its type.
        let has_code = code_of(db, Owner::Method(id)).is_some();
        let is_model = method(db, id).flags.contains(Flags::MODEL)
            && (skipped.is_some() || ty.is_integral() && !has_code && called.fixes_result());
        let mut facts = vec![if is_unbounded || is_model { Term::bool(true) } else { self.has_type(result, ty) }];
        facts.extend(returns_object(db, id).then(|| non_null(result)));
        for case in called.cases.iter().filter(|it| !it.is_exceptional() && binds(db, id, it)) {
            let own = self.case_scope(&scope, case);
            let is_skipped = |it: &Expr| {
                skipped.is_some_and(|skipped| defining_value(it).is_some_and(|it| std::ptr::eq(it, skipped)))
            };
            // A spec need not prove that a method like `parseInt` returns, so it may assume only the postconditions
            // about the result.
            let is_partial = promises_only_on_return(db, case);
            let is_known = |it: &&Expr| !is_skipped(it) && (!is_partial || Part::Expr(it).has_expr(&mut is_result));
            let promised = self.conjunction(&own, case.ensures().flat_map(conjuncts).filter(is_known));
            if promised.as_bool() != Some(true) {
                facts.push(self.conjunction(&own, case.requires()).implies(&promised));
            }
        }
        self.pure_domain(&scope, id).and(&self.may_throw_in_spec(&scope, id).not()).implies(&Term::all(facts))
    }

    /// All that the pure method's own proof assumes on entry.
    pub(crate) fn pure_domain(&mut self, scope: &Scope, id: MethodId) -> Term {
        let db = self.db;
        let (declared, called) = (method(db, id), contract(db, id));
        let mut facts = Vec::new();
        for ((parameter, value), is_non_null) in
            declared.parameters.iter().zip(&scope.parameters).zip(&called.nullness.parameters)
        {
            facts.push(self.has_type(value, &jvouch_semantics::erasure(db, &parameter.ty)));
            facts.extend(is_non_null.then(|| non_null(value)));
        }
        if let Some(this) = &scope.this {
            facts.extend([non_null(this), self.has_type(this, &Type::class(id.class))]);
            for &owner in invariant_owners(db, id.class).iter().filter(|_| !called.is_helper) {
                facts.push(self.invariant(scope, owner, false, this));
            }
        }
        facts.push(self.other_invariants(scope, id));
        facts.push(self.may_return(scope, called));
        Term::all(facts)
    }

    /// The invariants that the pure method assumes, other than its receiver's.
    fn other_invariants(&mut self, scope: &Scope, id: MethodId) -> Term {
        let step = Step { node: Node::Method(id), binding: Binding::Call, carry: Carry::all(), obeys_frame: true };
        let callee = Callee { steps: Vec::new(), receiver: scope.this.clone(), arguments: scope.parameters.clone() };
        let mut facts = Vec::new();
        for (&owner, objects) in &summary(self.db, step.node).assumes {
            if !self.may_break_invariants_of(owner) {
                continue;
            }
            facts.push(self.invariant(scope, owner, true, &null()));
            let is_other = |it: &&Object| ![Root::This, Root::Statics].map(Object::root).contains(it);
            for object in objects.iter().filter(is_other) {
                facts.push(match self.resolve(object, &step, &callee, scope) {
                    Some(object) => non_null(&object).implies(&self.invariant(scope, owner, false, &object)),
                    // The object is unknown. Each call in a spec is checked against the unpacked objects, except one
                    // inside an invariant, so the invariants hold unless the class has such calls.
                    None => Term::bool(!has_calls_in_invariants(self.db, owner)),
                });
            }
        }
        Term::all(facts)
    }

    /// Assumes that a pure method which allocates nothing returns an object that already exists.
    fn learn_result(&mut self, scope: &Scope, applied: &PureCall, value: &Term) {
        let ty = &method(self.db, applied.method).result;
        if scope.is_symbolic() || !is_reference(ty) || !self.returns_no_new_object(applied.method) {
            return;
        }
        let (next, types) = (self.allocation(&scope.now), method(self.db, applied.method).parameters.iter());
        let operands = applied.arguments.iter().zip(types).filter(|(_, it)| is_reference(&it.ty)).map(|(it, _)| it);
        let exist = Term::all(operands.chain(applied.this()).map(|it| it.less(&next)));
        self.learn(scope, value, exist.implies(&value.less(&next)));
    }
}
