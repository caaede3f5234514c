//! Checks the clauses of a class, apart from its code.

use crate::Kind;
use crate::terms::Limit;
use jvouch_contracts::*;
use jvouch_effects::{Node, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, Diagnostic, FieldId, Span, StateId};
use jvouch_semantics::tree::*;
use jvouch_semantics::tree::{BinaryOp, BuiltIn, Expr, ExprKind, Part, Quantifier, SpecExpr, UnaryOp};
use jvouch_semantics::{Db, class, field};

use crate::Logic;
use crate::emitter::{non_null, null};
use crate::memory::{HeapVariable, Region, Snapshot, sort_of};
use crate::report::Obligation;
use crate::terms::{Scope, Symbol};

impl Logic<'_> {
    /// Each clause must be well defined, given the invariants before it.
    pub fn class_clauses(&mut self, span: Span) {
        let db = self.db;
        self.enter(Kind::Clauses, None, span, true);
        self.receive_this();
        self.mark_entry();
        let (class, this) = (self.class, self.activation.this.clone());
        let scope = Scope { assumes_invariants: false, ..self.class_scope(class, this.as_ref()) };
        for (this, owner) in this
            .iter()
            .flat_map(|this| invariant_owners(db, class).iter().map(move |it| (this, *it)))
            .filter(|it| it.1 != class)
        {
            let holds = self.invariant(&scope, owner, false, this);
            self.assume(holds);
        }
        for clause in clauses(db, class) {
            if let ClassClauseKind::Invariant(invariant) = &clause.kind {
                if denies_invariant(invariant, false) {
                    self.report(Diagnostic::new(
                        Code::Spec,
                        clause.span,
                        "an invariant may not rest on `\\invariant_for` being false",
                    ));
                }
                let holds = self.conjunction(&scope.clone().checked(), [invariant]);
                self.assume(holds);
            }
        }

        for clause in clauses(db, class) {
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
                    if recurs_negatively(db, *state, definition) =>
                {
                    self.report(Diagnostic::new(
                        Code::Spec,
                        clause.span,
                        "a state may not be defined by its own negation",
                    ));
                }
                ClassClauseKind::Define { state, definition: Some(_) } if is_set_by_dependency(db, class, *state) => {
                    let message =
                        format!("the state `{}` cannot be given a definition, since a dependency sets it", state.name);
                    self.report(Diagnostic::new(Code::Spec, clause.span, message));
                }
                ClassClauseKind::Unsupported(name) => {
                    _ = self.unsupported(clause.span, &format!("`{name}`"), Sort::Bool)
                }
                _ => {}
            }
        }
    }

    /// Proves that the representation of an inherited non-null model field is not null, since code that knows only the
    /// supertype assumes so.
    fn prove_representation_fits(&mut self, scope: &Scope, model: FieldId, representation: &Expr) {
        let (span, value) = (representation.span, self.term(&scope.clone().checked(), representation));
        if model.class != self.class && is_non_null_field(self.db, model) {
            let message = format!("`{{}}` may be null, but `{}` is not `nullable`", field(self.db, model).name);
            self.check(non_null(&value), Obligation::new(Code::Null, span, message).quoting(span));
        }
    }

    /// Proves that some value meets a `\such_that`. Otherwise assuming it would be a contradiction, which proves
    /// anything.
    fn prove_some_value_fits(&mut self, scope: &Scope, model: FieldId, condition: &Expr) {
        let (heap_field, ty) = (HeapField::Declared(model), &field(self.db, model).ty);
        if let Some(length) = (!is_plain_value(ty)).then(|| defining_length(model, condition)).flatten() {
            let length = length.map_or(null(), |it| self.term(scope, it));
            let failure = Obligation::new(Code::Undefined, condition.span, "the length in `{}` may be negative");
            self.check(null().at_most(&length), failure.quoting(condition.span));
            self.term(&scope.clone().checked(), condition);
            return;
        }
        let ((bound, any), this) = (self.bound(sort_of(ty)), scope.this.clone().unwrap_or_else(null));
        let component = self.heap_value(HeapVariable::Field(heap_field), &Snapshot::Current);
        let component = if heap_field.is_static(self.db) { any.clone() } else { component.store(&this, &any) };
        let now =
            Snapshot::Saved(std::rc::Rc::new([(HeapVariable::Field(heap_field), component)].into_iter().collect()));
        let inner = Scope { now, binders: vec![bound.clone()], ..scope.clone() };
        let meets =
            |this: &mut crate::Translator| this.expanding(Symbol::Model(model), |this| this.term(&inner, condition));
        let fits = self.expanding(Symbol::Witness(model), meets).and(&self.has_type(&any, ty));
        let exists = Term::quantify(jvouch_ir::Quantifier::Exists, vec![bound], Vec::new(), fits);
        self.check(
            exists,
            Obligation::new(Code::Undefined, condition.span, "there may be no value such that `{}`")
                .quoting(condition.span),
        );
        self.term(&scope.clone().checked(), condition);
    }

    /// Proves that a model field's representation, or the invariants if `model` is None, read only these locations.
    fn prove_reads(&mut self, scope: &Scope, model: Option<FieldId>, locations: &[Location], span: Span) {
        let region: Region = self.locations(scope, locations);
        self.activation.readable =
            vec![Limit { applies: Term::bool(true), region, since: Snapshot::Current, clause: Some(span) }];
        let scope = Scope { limits_reads: true, ..scope.clone().checked() };
        for clause in clauses(self.db, self.class) {
            match (&clause.kind, model) {
                (ClassClauseKind::Invariant(value), None) if !clause.is_static && self.is_usable(value) => {
                    _ = self.term(&scope, value)
                }
                (ClassClauseKind::Represents { field, value, .. }, Some(model))
                    if *field == model && self.is_usable(value) =>
                {
                    _ = self.term(&scope, value)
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

/// Whether the definition leads back to the state under an odd number of negations. It may then be contradictory.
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

/// Recognizes a condition that only equates the model field with a value, or gives a sequence a length and a value for
/// each index. Returns the length, if there is one. Such a value always exists if the length is not negative.
fn defining_length(model: FieldId, condition: &Expr) -> Option<Option<&Expr>> {
    let is_model = |it: &Expr| matches!(&unconverted(it).kind, ExprKind::Field { field, receiver } if *field == model && receiver.as_deref().is_none_or(is_this));
    let is_free = |it: &Expr| {
        !Part::Expr(it).has_expr(&mut |it| match &it.kind {
            ExprKind::Field { field, .. } => *field == model,
            ExprKind::Call(call) => call.receiver.iter().chain(&call.arguments).any(is_this),
            _ => false,
        })
    };
    let defined = |equation, is_subject: &dyn Fn(&Expr) -> bool| {
        let &Expr { kind: ExprKind::Binary(BinaryOp::Equal, ref left, ref right), .. } = equation else { return None };
        [(left, right), (right, left)]
            .into_iter()
            .find(|(subject, value)| is_subject(subject) && is_free(value))
            .map(|it| &**it.1)
    };
    let is_length = |it: &Expr| matches!(as_spec(unconverted(it)), Some(SpecExpr::BuiltIn(BuiltIn::SeqLength, of)) if is_model(&of[0]));
    let defines_elements = |it| {
        let Some(SpecExpr::Quantified { quantifier: Quantifier::ForAll, variables, range, body }) = as_spec(it) else {
            return false;
        };
        let is_element = |it: &Expr| {
            matches!((as_spec(unconverted(it)), &variables[..]), (Some(SpecExpr::BuiltIn(BuiltIn::SeqGet, of)), [index])
                if is_model(&of[0]) && unconverted(&of[1]).kind == ExprKind::Local(index.id))
        };
        range.is_some() && defined(body, &is_element).is_some()
    };
    match conjuncts(condition)[..] {
        [only] => defined(only, &is_model).map(|_| None).or_else(|| defined(only, &is_length).map(Some)),
        [length, elements] if defines_elements(elements) => defined(length, &is_length).map(Some),
        _ => None,
    }
}

/// Whether `\invariant_for` occurs in a negative position, such as under `!`. The invariant may then be contradictory.
fn denies_invariant(condition: &Expr, is_denied: bool) -> bool {
    let is_use = |it: &Expr| matches!(jvouch_contracts::as_spec(it), Some(SpecExpr::BuiltIn(BuiltIn::InvariantFor, _)));
    let has_use = |it: &Expr| Part::Expr(it).has_expr(&mut |it| is_use(it));
    match &condition.kind {
        _ if is_use(condition) => is_denied,
        ExprKind::Unary(UnaryOp::Not, operand) => denies_invariant(operand, !is_denied),
        ExprKind::Binary(BinaryOp::Implies, premise, rest) => {
            denies_invariant(premise, !is_denied) || denies_invariant(rest, is_denied)
        }
        ExprKind::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::BitAnd | BinaryOp::BitOr, one, other) => {
            [one, other].iter().any(|it| denies_invariant(it, is_denied))
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            has_use(condition) || [then, otherwise].iter().any(|it| denies_invariant(it, is_denied))
        }
        ExprKind::Spec(spec)
            if let SpecExpr::Quantified {
                quantifier: Quantifier::ForAll | Quantifier::Exists, range, body, ..
            } = &**spec =>
        {
            range.as_ref().is_some_and(has_use) || denies_invariant(body, is_denied)
        }
        _ => has_use(condition),
    }
}
