//! What a caller must show before a call.

use jvouch_contracts::*;
use jvouch_ir::Term;
use jvouch_semantics::method;
use jvouch_semantics::model::{ClassId, Code, Span};
use jvouch_semantics::tree::*;

use super::Invocation;
use super::exceptions::NULL_POINTER;
use crate::builder::non_null;
use crate::lowerer::Lowerer;
use crate::report::{Obligation, Shown, Subject};
use crate::spec::Scope;

impl<'db> Lowerer<'db> {
    pub(super) fn prove_arguments(&mut self, call: &Invocation<'_>, name: &str) {
        let (declared, called) = (method(self.db, call.site.method), contract(self.db, call.site.method));
        let is_library = is_in_jdk(self.db, declared.id.class);
        for (index, argument) in
            call.arguments.iter().enumerate().filter(|(index, _)| called.nullness.parameters.get(*index) == Some(&true))
        {
            let span = call.operands.get(index).map_or(call.span, |it| it.span);
            let obligation =
                Obligation::new(Code::Null, span, format!("`{{}}` may be null, which `{name}` does not accept"))
                    .quoting(span);
            // Annotations in a jar are no contract, and bind only specified code.
            if is_library
                || !is_source(self.db, declared.id.class)
                    && !jvouch_semantics::class_specs(self.db, declared.id.class).has_jml
                    && !called.by_user
            {
                self.fault(non_null(argument), ClassId::named(NULL_POINTER), obligation);
            } else {
                self.prove(non_null(argument), obligation);
            }
        }
    }

    /// Proves that some case admits the call, and returns each case with whether it applies.
    pub(super) fn prove_precondition(
        &mut self,
        call: &Invocation<'_>,
        scope: &Scope,
        name: &str,
    ) -> Vec<(&'db ContractCase, Term)> {
        let called = contract(self.db, call.site.method);
        let is_misuse = |case: &ContractCase| case.is_built_in() && case.is_exceptional();
        let mut cases = Vec::new();
        for case in &called.cases {
            let own = self.case_scope(scope, case);
            let conditions = self.conditions(&own, case.requires());
            let applies = Term::all(conditions.iter().map(|(_, meaning)| meaning.clone()));
            if is_misuse(case) {
                self.misuse(case, &applies, call.span, name);
            } else {
                cases.push((case, own, conditions, applies));
            }
        }
        let admitting: Vec<_> = cases.iter().filter(|(case, ..)| case.admits).collect();
        let is_admitted = Term::any(admitting.iter().map(|it| it.3.clone()));
        let failure =
            Obligation::new(Code::Precondition, call.span, format!("the precondition of `{name}` may not hold"));
        match &admitting[..] {
            [] if called.cases.iter().any(|it| it.admits) => {
                self.fault(is_admitted, ClassId::named(RUNTIME_EXCEPTION), failure)
            }
            [] => {}
            [(case, ..), ..]
                if case.is_built_in()
                    && (!self.activation.is_specified || self.is_handled(ClassId::named(RUNTIME_EXCEPTION))) =>
            {
                self.fault(is_admitted, ClassId::named(RUNTIME_EXCEPTION), failure)
            }
            [(_, own, conditions, _)] => {
                for (expr, meaning) in conditions {
                    self.show_states(
                        own,
                        expr,
                        &[call.receiver_operand.iter().copied().collect::<Vec<_>>(), call.operands.clone()],
                    );
                    let message = format!("the precondition `{{}}` of `{name}` may not hold");
                    self.prove(
                        meaning.clone(),
                        Obligation { message, ..failure.clone() }.quoting(expr.span).of_clause(expr.span),
                    );
                }
            }
            [(first, ..), ..] => self.prove(is_admitted, failure.of_clause(first.spec.span)),
        }
        let is_only = |case: &ContractCase| case.admits && admitting.len() == 1;
        let applying: Vec<_> = cases
            .iter()
            .map(|(case, _, _, applies)| (*case, if is_only(case) { Term::bool(true) } else { applies.clone() }))
            .collect();
        applying.into_iter().map(|(case, applies)| (case, self.pin("case", &applies))).collect()
    }

    /// Misuse of the JDK is a throw where it is handled or not checked. Otherwise the other cases report it.
    fn misuse(&mut self, case: &ContractCase, applies: &Term, span: Span, name: &str) {
        let classes: Vec<ClassId> = case.named_exceptions().filter_map(|it| it.class_id()).collect();
        if case.admits
            && !classes.is_empty()
            && (!self.activation.is_specified || classes.iter().all(|it| self.is_handled(*it)))
        {
            self.throw_unless(&applies.not(), classes, span, format!("`{name}` may throw"));
        }
    }

    /// Lets a counterexample say which declared states a clause found wanting. `operands` are the receiver and arguments.
    pub fn show_states(&mut self, scope: &Scope, clause: &Expr, operands: &[Vec<&Expr>]) {
        let scope = Scope { is_checked: false, ..scope.clone() };
        for (target, state) in as_description(clause).into_iter().flat_map(Description::atoms) {
            let State::Declared(state) = state else { continue };
            let object = self.spec(&scope, target);
            let value = self.state(&scope, state, &object, self.target_class(&scope, target, &object, state));
            let operand = match &target.kind {
                ExprKind::This(_) => operands.first().and_then(|it| it.first()),
                ExprKind::Local(id) => operands.get(1).and_then(|it| it.get(id.0 as usize)),
                _ => None,
            };
            let target = match operand.copied().unwrap_or(target) {
                it if is_this(it) => Subject::Named("this".to_owned()),
                it => Subject::Quoted(it.span),
            };
            self.watch(Shown::StateAsked { state, target }, vec![object, value]);
        }
    }
}
