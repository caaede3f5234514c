//! What an activation must show when it returns or throws.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Code, FieldId, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{class, field};

use super::exceptions::Thrown;
use crate::Logic;
use crate::emitter::{non_null, null};
use crate::memory::Snapshot;
use crate::report::{Obligation, Subject};
use crate::terms::Scope;
use crate::terms::{Kind, OpenCase};

impl<'db> Logic<'db> {
    /// Proves everything that must hold at a normal return, and ends the path.
    pub fn leave(&mut self, result: Option<Term>, blame: Span) {
        if let Some(result) = &result {
            let ty = self.activation.result.clone();
            self.show(Subject::Named("\\result".to_owned()), result, &ty, blame);
            let is_promised =
                |it: &&Contract| it.nullness.result && (self.frame.is_specified || !it.nullness.result_is_trusted);
            if self.activation.contracts.iter().any(is_promised) {
                self.prove(
                    non_null(result),
                    Obligation::new(Code::Null, blame, "the result may be null, and is not `nullable`"),
                );
            }
        }
        let (fields, this) = (self.fields_to_set(), self.activation.this.clone().unwrap_or_else(null));
        self.prove_fields_are_set(fields, &this, &Term::bool(true), blame);
        if self.activation.kind == Kind::Constructor && is_copied_by_the_jdk(self.db, self.class) {
            for &owner in invariant_owners(self.db, self.class) {
                self.prove_invariants_survive_copying(owner, &Term::bool(true), blame);
            }
        }

        self.pack_all(blame, false);
        self.prove_history(blame, false);
        if self.activation.cases.iter().any(|it| it.case.ensures().next().is_some()) {
            self.finish_steps(blame);
        }
        for open in self.activation.cases.clone() {
            if open.case.is_exceptional() && !open.case.is_built_in() {
                let message = "this may return normally where the contract demands an exception";
                self.prove(
                    open.applies.not(),
                    Obligation::new(Code::Postcondition, blame, message).of_clause(open.case.spec.span),
                );
            } else if !open.case.is_built_in() || self.frame.is_specified {
                let scope = Scope { result: result.clone(), ..self.exit_scope(&open) };
                let failure = Obligation::new(Code::Postcondition, blame, "the postcondition `{}` may not hold");
                self.prove_clauses(&scope, &open.applies, open.case.ensures(), &failure);
            }
        }
        self.stop();
    }

    pub(crate) fn exit_scope(&self, open: &OpenCase<'db>) -> Scope {
        Scope { now: Snapshot::Current, is_checked: open.is_own, ..open.scope.clone() }.under(&open.applies)
    }

    /// Whether a throw that leaves the activation has anything to prove.
    pub(crate) fn checks_throws(&self) -> bool {
        let restricts = |it: &OpenCase| {
            !it.case.is_built_in()
                && (it.case.spec.behavior == Behavior::Normal
                    || it.case.named_exceptions().next().is_some()
                    || it.case.kinds().any(|it| matches!(it, ClauseKind::SignalsOnly(_))))
        };
        let keeps_invariants =
            !matches!(self.activation.kind, Kind::Lambda | Kind::Clauses) && has_class_contract(self.db, self.class);
        self.activation.is_relied_on
            || keeps_invariants
            || self.activation.is_kept.is_some() && self.may_leave_fields_unset()
            || !self.vocabulary.unpack_sites.is_empty() && self.activation.kind != Kind::Clauses
            || self.activation.cases.iter().any(restricts)
    }

    /// Whether the class has non-null fields, and a constructor that lets `this` escape.
    fn may_leave_fields_unset(&self) -> bool {
        let methods = class(self.db, self.class).into_iter().flat_map(|it| &it.methods);
        let leaks = |id| summary(self.db, Node::Method(id)).traits.contains(Traits::LEAKS_THIS);
        !self.fields_to_set().is_empty() && methods.filter(|it| it.is_constructor()).any(|it| leaks(it.id))
    }

    /// Rejects the invariants that depend on the identity of `this`, since a clone has the same fields but another
    /// identity.
    pub(crate) fn prove_invariants_survive_copying(&mut self, owner: ClassId, when: &Term, blame: Span) {
        let db = self.db;
        for clause in invariants(db, owner, false).filter(|it| depends_on_identity(db, it)) {
            let failure = Obligation::new(Code::Invariant, blame, "the invariant `{}` may not hold of a clone");
            self.prove(when.not(), failure.quoting(clause.span).of_clause(clause.span));
        }
    }

    pub(crate) fn leave_by_throw(&mut self, thrown: &Thrown) {
        let forbidden = |why: &str| Obligation::new(Code::Exception, thrown.span, format!("{}, {why}", thrown.cause));
        let cases: Vec<OpenCase> = self.activation.cases.iter().filter(|it| !it.case.is_built_in()).cloned().collect();
        if self.activation.is_relied_on {
            let is_expected =
                Term::any(cases.iter().filter(|it| it.case.is_exceptional()).map(|it| it.applies.clone()));
            self.prove(is_expected, forbidden("but a spec relies on this method, so it must not throw"));
        }
        if cases.iter().any(|it| it.case.kinds().any(|it| matches!(it, ClauseKind::Signals { .. }))) {
            self.finish_steps(thrown.span);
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
        if let (Some(is_kept), Some(this)) = (&self.activation.is_kept, self.activation.this.clone()) {
            self.prove_fields_are_set(self.fields_to_set(), &this, &Term::from(is_kept), thrown.span);
        }
        self.pack_all(thrown.span, true);
        self.prove_history(thrown.span, true);
        self.stop();
    }

    /// What a `signals` or `signals_only` clause says of an exception.
    pub(crate) fn exceptional_clause(&mut self, scope: &Scope, clause: &Clause, exception: &Term) -> Option<Term> {
        match &clause.kind {
            ClauseKind::SignalsOnly(types) => {
                Some(Term::any(types.iter().map(|it| self.is_instance(exception, it)).collect::<Vec<_>>()))
            }
            ClauseKind::Signals { exception: ty, variable, condition } if self.is_usable(condition) => {
                let is_such = self.is_instance(exception, ty);
                let mut scope = scope.under(&is_such);
                scope.variables.extend(variable.iter().map(|it| (it.id, exception.clone())));
                Some(is_such.implies(&self.term(&scope, condition)))
            }
            _ => None,
        }
    }

    pub(crate) fn prove_fields_are_set(&mut self, fields: Vec<FieldId>, object: &Term, when: &Term, blame: Span) {
        for id in fields {
            let so_far = self.established.field_so_far(object, id).map(Term::from);
            let value = so_far.unwrap_or_else(|| self.load(HeapField::Declared(id), object, &Snapshot::Current));
            let message = format!("the field `{}` may be left null, and is not `nullable`", field(self.db, id).name);
            let declared = jvouch_semantics::name_span(self.db, Owner::Field(id));
            self.prove(
                when.implies(&non_null(&value)),
                Obligation { clause: declared, ..Obligation::new(Code::Null, blame, message) },
            );
        }
    }

    /// Proves the `initially` clauses for a constructor, and the `constraint` clauses for a method.
    fn prove_history(&mut self, blame: Span, is_throw: bool) {
        let is_constructor = self.activation.kind == Kind::Constructor;
        if self.activation.is_helper || !(self.activation.kind == Kind::Method || is_constructor && !is_throw) {
            return;
        }
        let this = self.activation.this.clone();
        for (class, clause) in history_clauses(self.db, self.class, is_constructor, this.is_some()) {
            let scope = Scope { old: self.activation.entry.clone(), ..self.class_scope(class, this.as_ref()) };
            let is_initially = |it: &jvouch_semantics::tree::ClassClause| matches!(&it.kind, jvouch_semantics::tree::ClassClauseKind::Initially(own) if own.span == clause.span);
            let word = if jvouch_contracts::clauses(self.db, class).iter().any(is_initially) {
                "initially"
            } else {
                "constraint"
            };
            let failure = Obligation::new(Code::Invariant, blame, format!("the `{word}` clause `{{}}` may not hold"));
            self.prove_clauses(&scope, &Term::bool(true), [clause], &failure);
        }
    }

    /// Handles the end of the activation's code. javac has checked that a method with a result cannot get there.
    pub fn fall_off_the_end(&mut self, end: Span) {
        if self.activation.result.is_void() { self.leave(None, end) } else { self.stop() }
    }
}
