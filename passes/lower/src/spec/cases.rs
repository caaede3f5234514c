//! The spec cases of a contract, from the side of its method and of its callers alike.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::MethodId;
use jvouch_semantics::tree::{ClauseKind, Expr};

use super::Scope;
use crate::builder::null;
use crate::lowerer::Lowerer;

impl Lowerer<'_> {
    /// The scope of a case's clauses, with its `old` variables, given that of the method that has the case.
    pub fn case_scope(&mut self, method: &Scope, case: &ContractCase) -> Scope {
        let arith = arithmetic(self.db, case.owner.class, Some(case.owner)).spec;
        let mut scope = Scope { class: case.owner.class, arith, ..method.clone() };
        for clause in &case.spec.clauses {
            match &clause.kind {
                ClauseKind::Old(variable, value) if self.is_usable(value) => {
                    let before = Scope { is_checked: false, now: scope.old.clone(), ..scope.clone() };
                    let value = self.spec(&before, value);
                    scope.variables.push((variable.id, value));
                }
                ClauseKind::Unsupported(name) => _ = self.unsupported(clause.span, &format!("`{name}`"), Sort::Bool),
                _ => {}
            }
        }
        scope
    }

    /// Each conjunct of the clauses with its meaning. Those before it guard it.
    pub fn conditions<'a>(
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
                let meaning = self.spec(&scope, conjunct);
                scope.guards.extend(scope.is_checked.then(|| meaning.clone()));
                conditions.push((conjunct, meaning));
            }
        }
        conditions
    }

    pub fn conjunction<'a>(&mut self, scope: &Scope, clauses: impl IntoIterator<Item = &'a Expr>) -> Term {
        Term::all(self.conditions(scope, clauses).into_iter().map(|(_, meaning)| meaning))
    }

    /// Where the `signals` clauses of a JDK query allow it to throw.
    pub fn may_throw(&mut self, scope: &Scope, id: MethodId) -> Term {
        let mut ways = Vec::new();
        for case in contract(self.db, id).cases.iter().filter(|it| promises_only_on_return(self.db, it)) {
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
    pub fn may_return(&mut self, scope: &Scope, called: &Contract) -> Term {
        let admitting: Vec<&ContractCase> = called.cases.iter().filter(|it| it.admits).collect();
        let mut ways = vec![Term::bool(admitting.is_empty())];
        for case in admitting.into_iter().filter(|it| !it.is_exceptional()) {
            let scope = self.case_scope(scope, case);
            ways.push(self.conjunction(&scope, case.requires()));
        }
        Term::any(ways)
    }
}
