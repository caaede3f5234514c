//! Calls of pure methods in specs.

use jvouch_contracts::*;
use jvouch_effects::{Binding, CallSite, Carry, Node, Object, Root, Step, standing, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{implementation, method};

use super::expressions::undefined;
use super::{Query, Scope};
use crate::builder::{non_null, null};
use crate::code::{Callee, Kind};
use crate::lowerer::Lowerer;
use crate::memory::{Region, sort_of};

/// How deep the other clauses of an inlined query are followed, since each may call further queries.
const DEEPEST_SIDE_FACTS: usize = 2;

/// A query with its operands.
pub(crate) struct Application {
    pub method: MethodId,
    pub receiver: Option<(Term, ClassId)>,
    pub arguments: Vec<Term>,
    /// Whether this very method runs, whatever overrides it.
    pub is_super: bool,
}

impl Application {
    pub fn this(&self) -> Option<&Term> {
        self.receiver.as_ref().map(|(object, _)| object)
    }
}

impl<'db> Lowerer<'db> {
    /// The set that a query is defined to give.
    pub(super) fn query_region(&mut self, scope: &Scope, call: &Call, expr: &Expr) -> Region {
        let application = self.application(scope, call, expr);
        let Some((case, definition)) = self.definition_of(application.method) else {
            return Region::Set(self.query(scope, &application));
        };
        let inner = self.query_scope(scope, &application);
        self.expanding(Query::Method(application.method), |this| {
            let own = this.case_scope(&inner, case);
            this.region(&own, definition)
        })
    }

    fn application(&mut self, scope: &Scope, call: &Call, expr: &Expr) -> Application {
        let receiver = call.receiver.as_ref().map(|it| self.spec_receiver(scope, Some(it), call.method.class));
        self.note_key(call.method, call.arguments.first().map(|it| &it.ty));
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            let value = self.spec(scope, argument);
            arguments.push(self.existing(scope, argument, value));
        }
        let refined = receiver
            .as_ref()
            .filter(|_| !call.is_super)
            .and_then(|(_, class)| implementation(self.db, *class, call.method));
        let application =
            Application { method: refined.unwrap_or(call.method), receiver, arguments, is_super: call.is_super };
        if scope.is_checked {
            self.check_application(scope, &application, call, expr);
        }
        application
    }

    pub(super) fn spec_call(&mut self, scope: &Scope, call: &Call, expr: &Expr) -> Term {
        let application = self.application(scope, call, expr);
        if contract(self.db, application.method).is_two_state && self.definition_of(application.method).is_none() {
            return self.unsupported(
                expr.span,
                "a `two_state` method that is recursive or overridden",
                sort_of(&expr.ty),
            );
        }
        let value = self.query(scope, &application);
        self.learn_generic_type(scope, &value, &method(self.db, call.method).result, &expr.ty);
        value
    }

    /// The scope of the query's contract.
    pub fn query_scope(&self, outer: &Scope, application: &Application) -> Scope {
        let mut scope = self.nested_scope(outer, application.method.class, application.this());
        scope.this_class = application.receiver.as_ref().map_or(scope.this_class, |(_, class)| *class);
        if contract(self.db, application.method).is_two_state {
            scope.old = outer.old.clone();
        }
        Scope { parameters: application.arguments.clone(), in_query: true, ..scope }
    }

    fn check_application(&mut self, scope: &Scope, application: &Application, call: &Call, expr: &Expr) {
        let (called, inner) = (contract(self.db, application.method), self.query_scope(scope, application));
        for ((argument, value), is_non_null) in
            call.arguments.iter().zip(&application.arguments).zip(&called.nullness.parameters)
        {
            if *is_non_null {
                self.require(scope, non_null(value), undefined(argument, "`{}` may be null"));
            }
        }
        let site = CallSite { method: application.method, ..CallSite::of_call(self.db, call) };
        if !scope.in_old && self.activation.kind != Kind::Clauses {
            let callee = Callee {
                steps: site.steps(self.db, self.class),
                receiver: application.this().cloned(),
                arguments: application.arguments.clone(),
            };
            for need in self.needed_invariants(&callee) {
                let holds = need.when.implies(&self.invariant(scope, need.owner, need.is_static, &need.object));
                self.require(scope, holds, undefined(expr, "`{}` may be called while an invariant is broken"));
            }
        }
        let allowed = self.may_return(&inner, called);
        self.require(scope, allowed, undefined(expr, "the precondition of `{}` may not hold"));
        let returns = self.may_throw(&inner, application.method).not();
        self.require(scope, returns, undefined(expr, "`{}` may throw"));
        if let Some((decreases, obligation)) = self.recursion_step(&inner, application.method, expr.span) {
            self.require(scope, decreases, obligation);
        }
        if scope.limits_reads {
            let region = self.read_region(&inner, &site);
            self.limit_read(scope, &region, expr.span);
        }
    }

    /// What the query gives. Its contract is known wherever its precondition holds.
    pub fn query(&mut self, scope: &Scope, application: &Application) -> Term {
        let (id, ty) = (application.method, &method(self.db, application.method).result);
        if let (Some(component), Some((object, class))) = (accessed_component(self.db, id), &application.receiver) {
            return self.read_field(scope, component, object, *class);
        }
        if let Some(value) = self.native_query(scope, id) {
            return value;
        }
        let inner = self.query_scope(scope, application);
        if let Some((object, class)) = application.receiver.as_ref().filter(|_| !contract(self.db, id).is_helper) {
            invariant_owners(self.db, *class)
                .iter()
                .for_each(|owner| self.assume_invariant(scope, *owner, false, object, *class));
        }
        let Some((case, definition)) = self.definition_of(id) else {
            let value = self.query_function(scope, application, true);
            self.learn_result(scope, application, &value);
            self.learn_record_equality(scope, id, application.this(), &application.arguments, &value);
            self.note_maker(id, &value);
            return self.unless_identity_shows(scope, application, value);
        };
        self.expanding(Query::Method(id), |this| {
            let own = this.case_scope(&inner, case);
            let value = this.spec(&own, definition);
            let is_ground = application.this().into_iter().chain(&application.arguments).all(|it| scope.is_ground(it));
            let says_more = ty.is_integral() || contract(this.db, id).ensures().flat_map(conjuncts).count() > 1;
            if is_ground
                && says_more
                && !contract(this.db, id).is_two_state
                && !scope.is_symbolic()
                && this.queries.depth() <= DEEPEST_SIDE_FACTS
                && !this.is_circular(id)
            {
                let known = this.query_contract(&inner, id, &value, Some(definition));
                this.assume(known);
            }
            value
        })
    }

    /// What a spec would mean by a call in the code. Only a spec's use shows that the contract holds off this path.
    pub fn meaning_of_call(&mut self, scope: &Scope, application: &Application) -> Term {
        if self.definition_of(application.method).is_some() {
            return self.query(scope, application);
        }
        let is_total =
            is_source(self.db, application.method.class) && standing(self.db, application.method).is_relied_on;
        self.query_function(scope, application, is_total)
    }

    /// The expression that the query equals wherever it may be called, unless it is recursive.
    pub fn definition_of(&mut self, id: MethodId) -> Option<(&'db ContractCase, &'db Expr)> {
        let called = contract(self.db, id);
        if self.queries.is_expanding(Query::Method(id))
            || is_source(self.db, id.class) && !standing(self.db, id).component.is_empty()
        {
            return None;
        }
        let returning = || called.cases.iter().filter(|it| !it.is_exceptional());
        let is_only = |case: &ContractCase| case.admits && returning().filter(|it| it.admits).count() == 1;
        let mut total = returning().filter(|it| is_only(it) || it.requires().next().is_none());
        let (case, value) = total.find_map(|case| Some((case, case.ensures().find_map(defining_value)?)))?;
        let is_fresh = |it: &Expr| matches!(as_spec(it), Some(SpecExpr::BuiltIn(BuiltIn::Fresh, _)));
        let fits = sort_of(&value.ty) == sort_of(&method(self.db, id).result)
            && !Part::Expr(value).has_expr(&mut |it| is_fresh(it));
        (fits && self.is_usable(value)).then_some((case, value))
    }

    /// What the contract says of a result, given that the query may be called. `skipped` is known already.
    pub(super) fn query_contract(
        &mut self,
        scope: &Scope,
        id: MethodId,
        result: &Term,
        skipped: Option<&Expr>,
    ) -> Term {
        let called = contract(self.db, id);
        let scope = Scope { result: Some(result.clone()), ..scope.clone() };
        let ty = &method(self.db, id).result;
        let is_unbounded =
            ty.is_integral() && arithmetic(self.db, id.class, Some(id)).code == jvouch_semantics::Arith::Math;
        // Nothing shows that the definition of a model method keeps to the range of its type.
        let has_code = code_of(self.db, Owner::Method(id)).is_some();
        let is_model = method(self.db, id).flags.contains(Flags::MODEL)
            && (skipped.is_some() || ty.is_integral() && !has_code && called.fixes_result());
        let mut facts = vec![if is_unbounded || is_model { Term::bool(true) } else { self.has_type(result, ty) }];
        facts.extend(called.nullness.result.then(|| non_null(result)));
        for case in called.cases.iter().filter(|it| !it.is_exceptional()) {
            let own = self.case_scope(&scope, case);
            let is_skipped = |it: &Expr| {
                skipped.is_some_and(|skipped| defining_value(it).is_some_and(|it| std::ptr::eq(it, skipped)))
            };
            // A spec need not show that the likes of `parseInt` return, so it learns nothing of their operands.
            let is_partial = promises_only_on_return(self.db, case);
            let is_known = |it: &&Expr| !is_skipped(it) && (!is_partial || Part::Expr(it).has_expr(&mut is_result));
            let promised = self.conjunction(&own, case.ensures().flat_map(conjuncts).filter(is_known));
            if promised.as_bool() != Some(true) {
                facts.push(self.conjunction(&own, case.requires()).implies(&promised));
            }
        }
        self.query_domain(&scope, id).and(&self.may_throw(&scope, id).not()).implies(&Term::all(facts))
    }

    /// All that the query's own proof assumes on entry.
    pub(super) fn query_domain(&mut self, scope: &Scope, id: MethodId) -> Term {
        let (declared, called) = (method(self.db, id), contract(self.db, id));
        let mut facts = Vec::new();
        for ((parameter, value), is_non_null) in
            declared.parameters.iter().zip(&scope.parameters).zip(&called.nullness.parameters)
        {
            facts.push(self.has_type(value, &jvouch_semantics::erasure(self.db, &parameter.ty)));
            facts.extend(is_non_null.then(|| non_null(value)));
        }
        if let Some(this) = &scope.this {
            facts.extend([non_null(this), self.has_type(this, &Type::class(id.class))]);
            for &owner in invariant_owners(self.db, id.class).iter().filter(|_| !called.is_helper) {
                facts.push(self.invariant(scope, owner, false, this));
            }
        }
        facts.push(self.other_invariants(scope, id));
        facts.push(self.may_return(scope, called));
        Term::all(facts)
    }

    /// The invariants that the query takes for granted beyond its receiver's.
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
                    // Each written use is checked against the suspects, but for one within an invariant.
                    None => Term::bool(!has_calls_in_invariants(self.db, owner)),
                });
            }
        }
        Term::all(facts)
    }

    /// A query that makes no object returns one that exists.
    fn learn_result(&mut self, scope: &Scope, application: &Application, value: &Term) {
        let ty = &method(self.db, application.method).result;
        if scope.is_symbolic() || !is_reference(ty) || !self.returns_no_new_object(application.method) {
            return;
        }
        let (next, types) = (self.allocation(&scope.now), method(self.db, application.method).parameters.iter());
        let operands = application.arguments.iter().zip(types).filter(|(_, it)| is_reference(&it.ty)).map(|(it, _)| it);
        let exist = Term::all(operands.chain(application.this()).map(|it| it.less(&next)));
        self.learn(scope, value, exist.implies(&value.less(&next)));
    }
}
