//! What an activation must show when it returns or throws.

use jvouch_contracts::*;
use jvouch_ir::Term;
use jvouch_semantics::model::{Code, FieldId, Flags, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, field};

use super::Kind;
use super::activation::OpenCase;
use super::exceptions::Thrown;
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::View;
use crate::report::{Obligation, Subject};
use crate::spec::Scope;

impl<'db> Lowerer<'db> {
    pub fn leave(&mut self, result: Option<Term>, blame: Span) {
        if let Some(result) = &result {
            self.show(Subject::Named("\\result".to_owned()), result, &self.activation.result.clone(), blame);
            let is_promised =
                |it: &&Contract| it.nullness.result && (self.activation.is_specified || !it.nullness.result_is_trusted);
            if self.activation.contracts.iter().any(is_promised) {
                self.prove(
                    non_null(result),
                    Obligation::new(Code::Null, blame, "the result may be null, and is not `nullable`"),
                );
            }
        }
        self.prove_fields_are_set(blame);
        self.prove_invariants_on_exit(blame, false);
        self.prove_history(blame, false);
        for open in self.activation.cases.clone() {
            if open.case.is_exceptional() && !open.case.is_built_in() {
                let message = "this may return normally where the contract demands an exception";
                self.prove(
                    open.applies.not(),
                    Obligation::new(Code::Postcondition, blame, message).of_clause(open.case.spec.span),
                );
            } else if !open.case.is_built_in() || self.activation.is_specified {
                let scope = Scope { result: result.clone(), ..self.exit_scope(&open) };
                let failure = Obligation::new(Code::Postcondition, blame, "the postcondition `{}` may not hold");
                self.prove_clauses(&scope, &open.applies, open.case.ensures(), &failure);
            }
        }
        self.stop();
    }

    pub fn exit_scope(&self, open: &OpenCase<'db>) -> Scope {
        Scope { now: View::Current, is_checked: open.is_own, ..open.scope.clone() }.under(&open.applies)
    }

    /// Proves each conjunct where `guard` holds, with the help of those before it.
    pub fn prove_clauses<'a>(
        &mut self,
        scope: &Scope,
        guard: &Term,
        clauses: impl IntoIterator<Item = &'a Expr>,
        failure: &Obligation,
    ) {
        for clause in clauses {
            for conjunct in if self.is_usable(clause) { conjuncts(clause) } else { Vec::new() } {
                let meaning = self.spec(scope, conjunct);
                self.show_states(scope, conjunct, &[]);
                self.prove(guard.implies(&meaning), failure.clone().quoting(conjunct.span).of_clause(conjunct.span));
            }
        }
    }

    /// Whether a throw that leaves the activation has anything to prove.
    pub fn checks_throws(&self) -> bool {
        let restricts = |it: &OpenCase| {
            !it.case.is_built_in()
                && (it.case.spec.behavior == Behavior::Normal
                    || it.case.named_exceptions().next().is_some()
                    || it.case.kinds().any(|it| matches!(it, ClauseKind::SignalsOnly(_))))
        };
        let keeps_invariants = self.activation.kind != Kind::Lambda && has_class_contract(self.db, self.class);
        self.activation.is_relied_on
            || keeps_invariants
            || !self.vocabulary.sites.is_empty()
            || self.activation.cases.iter().any(restricts)
    }

    pub fn leave_by_throw(&mut self, thrown: &Thrown) {
        let forbidden = |why: &str| Obligation::new(Code::Exception, thrown.span, format!("{}, {why}", thrown.cause));
        let cases: Vec<OpenCase> = self.activation.cases.iter().filter(|it| !it.case.is_built_in()).cloned().collect();
        if self.activation.is_relied_on {
            let is_expected =
                Term::any(cases.iter().filter(|it| it.case.is_exceptional()).map(|it| it.applies.clone()));
            self.prove(is_expected, forbidden("but a spec relies on this method, so it must not throw"));
        }
        for open in &cases {
            if open.case.spec.behavior == Behavior::Normal {
                self.prove(
                    open.applies.not(),
                    forbidden("which `normal_behavior` rules out").of_clause(open.case.spec.span),
                );
                continue;
            }
            for clause in &open.case.spec.clauses {
                if let Some(allowed) = self.exceptional_clause(&self.exit_scope(open), clause, &thrown.value) {
                    let why = if matches!(clause.kind, ClauseKind::SignalsOnly(_)) {
                        "which `signals_only` does not list"
                    } else {
                        "and the `signals` clause may not hold"
                    };
                    self.prove(open.applies.implies(&allowed), forbidden(why).of_clause(clause.span));
                }
            }
        }
        self.prove_invariants_on_exit(thrown.span, true);
        self.prove_history(thrown.span, true);
        self.stop();
    }

    /// What a `signals` or `signals_only` clause says of an exception.
    pub fn exceptional_clause(&mut self, scope: &Scope, clause: &Clause, exception: &Term) -> Option<Term> {
        match &clause.kind {
            ClauseKind::SignalsOnly(types) => {
                Some(Term::any(types.iter().map(|it| self.is_instance(exception, it)).collect::<Vec<_>>()))
            }
            ClauseKind::Signals { exception: ty, variable, condition } if self.is_usable(condition) => {
                let is_such = self.is_instance(exception, ty);
                let mut scope = scope.under(&is_such);
                scope.variables.extend(variable.iter().map(|it| (it.id, exception.clone())));
                Some(is_such.implies(&self.spec(&scope, condition)))
            }
            _ => None,
        }
    }

    /// The non-null fields that this activation must set.
    pub fn fields_to_set(&self) -> Vec<FieldId> {
        let count =
            class(self.db, self.class).filter(|_| self.activation.is_starting()).map_or(0, |it| it.fields.len() as u32);
        let is_due = |id: &FieldId| {
            let flags = field(self.db, *id).flags;
            let is_constant = flags.contains(Flags::STATIC | Flags::FINAL)
                && jvouch_semantics::constant_value(self.db, *id).is_some();
            flags.contains(Flags::STATIC) == (self.activation.kind == Kind::StaticInitializer)
                && !flags.intersects(Flags::MODEL | Flags::ENUM_CONSTANT)
                && !is_constant
                && is_non_null_field(self.db, *id)
        };
        (0..count).map(|index| FieldId { class: self.class, index }).filter(is_due).collect()
    }

    fn prove_fields_are_set(&mut self, blame: Span) {
        for id in self.fields_to_set() {
            let value =
                self.load(HeapField::Declared(id), &self.activation.this.clone().unwrap_or_else(null), &View::Current);
            let message = format!("the field `{}` may be left null, and is not `nullable`", field(self.db, id).name);
            let declared = jvouch_semantics::name_span(self.db, Owner::Field(id));
            self.prove(
                non_null(&value),
                Obligation { clause: declared, ..Obligation::new(Code::Null, blame, message) },
            );
        }
    }

    /// `initially` for a constructor, and `constraint` for a method.
    fn prove_history(&mut self, blame: Span, is_throw: bool) {
        let is_constructor = self.activation.kind == Kind::Constructor;
        if self.activation.is_helper || !(self.activation.kind == Kind::Method || is_constructor && !is_throw) {
            return;
        }
        let this = self.activation.this.clone();
        for (class, clause) in history_clauses(self.db, self.class, is_constructor, this.is_some()) {
            let scope = Scope { old: self.activation.entry.clone(), ..self.class_scope(class, this.as_ref()) };
            let word = if is_constructor { "initially" } else { "constraint" };
            let failure = Obligation::new(Code::Invariant, blame, format!("the `{word}` clause `{{}}` may not hold"));
            self.prove_clauses(&scope, &Term::bool(true), [clause], &failure);
        }
    }
}
