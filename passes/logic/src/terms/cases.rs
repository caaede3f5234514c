//! Translates the spec cases of a contract, both for the method's own proof and for its callers.

use crate::memory::sort_of;
use crate::report::{Obligation, Shown, Subject};
use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::MethodId;
use jvouch_semantics::tree::{ClauseKind, Description, Expr, ExprKind, State};

use super::Scope;
use super::Translator;
use crate::emitter::null;

impl Translator<'_> {
    /// The scope for a case's clauses: the scope of its method, plus the case's `old` variables.
    pub(crate) fn case_scope(&mut self, method: &Scope, case: &ContractCase) -> Scope {
        let arith = arithmetic(self.db, case.owner.class, Some(case.owner)).spec;
        let mut scope = Scope { class: case.owner.class, arith, ..method.clone() };
        for clause in &case.spec.clauses {
            match &clause.kind {
                // The call rule has run the function, and has put its result into the scope.
                ClauseKind::Old(variable, value) if applied_function(case, value).is_some() => {
                    let value = method.applied.iter().find(|(span, _)| *span == clause.span).map(|it| it.1.clone());
                    let value = value
                        .unwrap_or_else(|| self.value_depending_on(&scope, &[], "applied", sort_of(&variable.ty)).0);
                    scope.variables.push((variable.id, value));
                }
                ClauseKind::Old(variable, value) if self.is_usable(value) => {
                    let before = Scope { is_checked: false, now: scope.old.clone(), ..scope.clone() };
                    let value = self.term(&before, value);
                    scope.variables.push((variable.id, value));
                }
                ClauseKind::Unsupported(name) => _ = self.unsupported(clause.span, &format!("`{name}`"), Sort::Bool),
                _ => {}
            }
        }
        scope
    }

    /// Translates each conjunct of the clauses. Each needs to be well defined only if those before it hold.
    pub(crate) fn conditions<'a>(
        &mut self,
        scope: &Scope,
        clauses: impl IntoIterator<Item = &'a Expr>,
    ) -> Vec<(&'a Expr, Term)> {
        let (mut scope, mut conditions) = (scope.clone(), Vec::new());
        for clause in clauses {
            if !self.is_usable(clause) {
                continue;
            }
            for conjunct in conjuncts(clause) {
                let meaning = self.term(&scope, conjunct);
                scope.guards.extend(scope.is_checked.then(|| meaning.clone()));
                conditions.push((conjunct, meaning));
            }
        }
        conditions
    }

    pub(crate) fn conjunction<'a>(&mut self, scope: &Scope, clauses: impl IntoIterator<Item = &'a Expr>) -> Term {
        Term::all(self.conditions(scope, clauses).into_iter().map(|(_, meaning)| meaning))
    }

    /// The condition under which the `signals` clauses of a JDK method allow it to throw.
    pub(crate) fn may_throw(&mut self, scope: &Scope, id: MethodId, is_wanted: impl Fn(&ContractCase) -> bool) -> Term {
        let mut ways = Vec::new();
        for case in contract(self.db, id).cases.iter().filter(|it| it.is_built_in() && is_wanted(it)) {
            for kind in case.kinds() {
                let ClauseKind::Signals { variable, condition, .. } = kind else { continue };
                let mut own = self.case_scope(scope, case);
                own.variables.extend(variable.iter().map(|it| (it.id, null())));
                ways.push(self.conjunction(&own, case.requires().chain([condition])));
            }
        }
        Term::any(ways)
    }

    /// The condition under which a call of the method may return.
    pub(crate) fn may_return(&mut self, scope: &Scope, called: &Contract) -> Term {
        let admitting: Vec<&ContractCase> = called.cases.iter().filter(|it| it.admits).collect();
        let mut ways = vec![Term::bool(admitting.is_empty())];
        let mut must_throw = Vec::new();
        for case in admitting.into_iter().filter(|it| !(it.is_exceptional() && it.is_built_in())) {
            let scope = self.case_scope(scope, case);
            let applies = self.conjunction(&scope, case.requires());
            if case.is_exceptional() { must_throw.push(applies) } else { ways.push(applies) }
        }
        Term::any(ways).and(&Term::any(must_throw).not())
    }

    /// Proves each conjunct where `guard` holds, with the help of those before it.
    pub(crate) fn prove_clauses<'a>(
        &mut self,
        scope: &Scope,
        guard: &Term,
        clauses: impl IntoIterator<Item = &'a Expr>,
        failure: &Obligation,
    ) {
        for clause in clauses {
            for conjunct in if self.is_usable(clause) { conjuncts(clause) } else { Vec::new() } {
                let meaning = self.term(scope, conjunct);
                self.show_states(scope, conjunct, None);
                self.prove(guard.implies(&meaning), failure.clone().quoting(conjunct.span).of_clause(conjunct.span));
            }
        }
    }

    /// Records the states that a clause mentions, so that a counterexample can say which one did not hold.
    pub(crate) fn show_states(&mut self, scope: &Scope, clause: &Expr, call: Option<&jvouch_core::Call>) {
        let scope = Scope { is_checked: false, ..scope.clone() };
        for (target, state) in as_description(clause).into_iter().flat_map(Description::atoms) {
            let State::Declared(state) = state else { continue };
            let object = self.term(&scope, target);
            let value = self.state(&scope, state, &object, self.target_class(&scope, target, &object, state));
            let operand = match &target.kind {
                ExprKind::This(_) => call.and_then(|it| it.receiver.as_ref()),
                ExprKind::Local(id) => call.and_then(|it| it.arguments.get(id.0 as usize)),
                _ => None,
            };
            let target = match operand.unwrap_or(target) {
                it if is_this(it) => Subject::Named("this".to_owned()),
                it => Subject::Quoted(it.span),
            };
            self.watch(Shown::StateAsked { state, target }, vec![object, value]);
        }
    }
}
