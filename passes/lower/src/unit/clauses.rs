//! What a class must show apart from its own code.

use jvouch_contracts::*;
use jvouch_effects::{Node, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, Diagnostic, FieldId, Flags, MethodId, Span, StateId};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, class, field, implementation, overridden_methods};

use super::Unit;
use crate::builder::{non_null, null};
use crate::code::Limit;
use crate::lowerer::Lowerer;
use crate::memory::{Cell, Region, View, sort_of};
use crate::report::Obligation;
use crate::spec::{Query, Scope};

/// The inherited methods whose own proofs did not know what this class asks of them.
pub(super) fn inherited_units(db: &dyn Db, id: ClassId) -> Vec<Unit> {
    let mut units = Vec::new();
    let has_invariants = invariants(db, id, false).next().is_some();
    let superclass = class(db, id).and_then(|it| it.superclass.as_ref()).map(|it| it.class);
    for declared in supertypes(db, id)[1..].iter().filter_map(|it| class(db, *it)) {
        let is_new_interface = declared.is_interface() && superclass.is_none_or(|it| !extends(db, it, declared.id));
        let may_promise = is_new_interface && !is_in_jdk(db, declared.id);
        let is_unseen = has_invariants && !is_source(db, declared.id);
        for required in
            declared.methods.iter().filter(|it| (may_promise || is_unseen) && !it.is_static() && !it.is_constructor())
        {
            // A record's implicit member has no code of its own in which the contract would be proved.
            let is_unproved =
                |it: &MethodId| it.class != id || jvouch_semantics::method(db, *it).flags.contains(Flags::IMPLICIT);
            let Some(method) = implementation(db, id, required.id).filter(is_unproved) else { continue };
            let is_unrelated = method != required.id && !overridden_methods(db, method).contains(&required.id);
            let is_promised = may_promise && (is_unrelated || method.class == id);
            let breaks = |slot: &HeapField| {
                dependent_invariants(db, *slot, Some(id)).contains(&id)
                    && matches!(slot, HeapField::Declared(_) | HeapField::State(_) | HeapField::AllStates)
            };
            let may_break = is_unseen
                && method == required.id
                && contract(db, method).by_user
                && summary(db, Node::Method(method)).writes.keys().any(breaks);
            let promises = contract(db, required.id);
            if is_promised && (promises.by_user || promises.nullness.result || contract(db, method).by_user)
                || may_break
            {
                units.push(Unit::Inherited { class: id, method, required: required.id });
            }
        }
    }
    units
}

impl Lowerer<'_> {
    /// Each clause must be well defined, given the invariants before it.
    pub(super) fn class_clauses(&mut self) {
        self.receive_this();
        self.mark_entry();
        let (class, this) = (self.class, self.activation.this.clone());
        let scope = Scope { assumes_invariants: false, ..self.class_scope(class, this.as_ref()) };
        for (this, owner) in this
            .iter()
            .flat_map(|this| invariant_owners(self.db, class).iter().map(move |it| (this, *it)))
            .filter(|it| it.1 != class)
        {
            let holds = self.invariant(&scope, owner, false, this);
            self.assume(holds);
        }
        for clause in clauses(self.db, class) {
            if let ClassClauseKind::Invariant(invariant) = &clause.kind {
                let holds = self.conjunction(&scope.clone().checked(), [invariant]);
                self.assume(holds);
            }
        }
        self.warn_of_exposure();
        for clause in clauses(self.db, class) {
            match &clause.kind {
                ClassClauseKind::Represents { field, value, such_that: true } if self.is_usable(value) => {
                    self.prove_some_value_fits(&scope, *field, value)
                }
                ClassClauseKind::Represents { field, value, .. } if self.is_usable(value) => {
                    self.prove_representation_fits(&scope, *field, value)
                }
                ClassClauseKind::Initially(condition) | ClassClauseKind::Axiom(condition) => {
                    _ = self.conditions(&scope.clone().checked(), [condition])
                }
                ClassClauseKind::Accessible { field, locations } => {
                    self.prove_reads(&scope, *field, locations, clause.span)
                }
                ClassClauseKind::Define { state, definition: Some(definition) }
                    if recurs_negatively(self.db, *state, definition) =>
                {
                    self.diagnostics.push(Diagnostic::new(
                        Code::Spec,
                        clause.span,
                        "a state may not be defined by its own negation",
                    ));
                }
                ClassClauseKind::Define { state, definition: Some(_) }
                    if is_set_by_dependency(self.db, class, *state) =>
                {
                    let message =
                        format!("the state `{}` cannot be given a definition, since a dependency sets it", state.name);
                    self.diagnostics.push(Diagnostic::new(Code::Spec, clause.span, message));
                }
                ClassClauseKind::Unsupported(name) => {
                    _ = self.unsupported(clause.span, &format!("`{name}`"), Sort::Bool)
                }
                _ => {}
            }
        }
    }

    /// Code that knows only the class of a model field takes its nullness for granted.
    fn prove_representation_fits(&mut self, scope: &Scope, model: FieldId, representation: &Expr) {
        let (span, value) = (representation.span, self.spec(&scope.clone().checked(), representation));
        if model.class != self.class && is_non_null_field(self.db, model) {
            let message = format!("`{{}}` may be null, but `{}` is not `nullable`", field(self.db, model).name);
            self.check(non_null(&value), Obligation::new(Code::Null, span, message).quoting(span));
        }
    }

    /// A `\such_that` that no value meets would prove anything. For a sequence or set this is trusted.
    fn prove_some_value_fits(&mut self, scope: &Scope, model: FieldId, condition: &Expr) {
        let (slot, ty) = (HeapField::Declared(model), &field(self.db, model).ty);
        if !is_plain_value(ty) {
            self.spec(&scope.clone().checked(), condition);
            return;
        }
        let ((bound, any), this) = (self.bound(sort_of(ty)), scope.this.clone().unwrap_or_else(null));
        let cell = self.cell(Cell::HeapField(slot), &View::Current);
        let cell = if slot.is_static(self.db) { any.clone() } else { cell.store(&this, &any) };
        let now = View::Saved(std::rc::Rc::new([(Cell::HeapField(slot), cell)].into_iter().collect()));
        let inner = Scope { now, binders: vec![bound.clone()], ..scope.clone() };
        let meets = |this: &mut Self| this.expanding(Query::Model(model), |this| this.spec(&inner, condition));
        let fits = self.expanding(Query::Witness(model), meets).and(&self.has_type(&any, ty));
        let exists = Term::quantify(jvouch_ir::Quantifier::Exists, vec![bound], Vec::new(), fits);
        self.check(
            exists,
            Obligation::new(Code::Undefined, condition.span, "there may be no value such that `{}`")
                .quoting(condition.span),
        );
        self.spec(&scope.clone().checked(), condition);
    }

    /// That a model field's representation, or else the invariant, reads only these locations.
    fn prove_reads(&mut self, scope: &Scope, model: Option<FieldId>, locations: &[Location], span: Span) {
        let region: Region = self.locations(scope, locations);
        self.activation.readable =
            vec![Limit { applies: Term::bool(true), region, since: View::Current, clause: Some(span) }];
        let scope = Scope { limits_reads: true, ..scope.clone().checked() };
        for clause in clauses(self.db, self.class) {
            match (&clause.kind, model) {
                (ClassClauseKind::Invariant(value), None) if !clause.is_static && self.is_usable(value) => {
                    _ = self.spec(&scope, value)
                }
                (ClassClauseKind::Represents { field, value, .. }, Some(model))
                    if *field == model && self.is_usable(value) =>
                {
                    _ = self.spec(&scope, value)
                }
                _ => {}
            }
        }
        self.activation.readable.clear();
    }
}

/// Whether compiled code that the class inherits gives the state a value by `assume`.
fn is_set_by_dependency(db: &dyn Db, subclass: ClassId, state: StateId) -> bool {
    let compiled = supertypes(db, subclass).iter().filter(|it| is_seen(db, **it) && !is_source(db, **it));
    let mut methods = compiled.filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
    methods.any(|it| summary(db, Node::Method(it.id)).writes.contains_key(&HeapField::State(state)))
}

/// Whether the definition leads back to the state under an odd number of negations, so that it may have no meaning.
fn recurs_negatively(db: &dyn Db, state: StateId, definition: &Description) -> bool {
    fn uses(formula: &Formula, holds: bool, into: &mut Vec<(StateId, bool)>) {
        match formula {
            Formula::Atom { state: State::Declared(state), .. } => into.push((*state, holds)),
            Formula::Constant(_) | Formula::Atom { .. } => {}
            Formula::Not(operand) => uses(operand, !holds, into),
            Formula::And(a, b) | Formula::Or(a, b) => [a, b].iter().for_each(|it| uses(it, holds, into)),
            Formula::Implies(a, b) => [(a, !holds), (b, holds)].iter().for_each(|(it, holds)| uses(it, *holds, into)),
            Formula::Iff(a, b) => {
                [(a, true), (a, false), (b, true), (b, false)].iter().for_each(|(it, holds)| uses(it, *holds, into))
            }
        }
    }
    let (mut pending, mut seen) = (Vec::new(), Vec::new());
    definition.pure.iter().chain(&definition.linear).for_each(|it| uses(it, true, &mut pending));
    while let Some((next, holds)) = pending.pop() {
        if !seen.contains(&(next, holds)) {
            seen.push((next, holds));
            let definitions = state_definitions(db, next, next.class);
            definitions
                .iter()
                .flat_map(|(_, it)| it.pure.iter().chain(&it.linear))
                .for_each(|it| uses(it, holds, &mut pending));
        }
    }
    seen.contains(&(state, false))
}
