//! `\forall`, `\exists`, `\sum` and the other quantifiers.

use jvouch_contracts::{is_immutable, is_reference};
use jvouch_ir::{Bound, Fold, Node, Sort, Term};
use jvouch_semantics::model::Constant;
use jvouch_semantics::tree::*;

use super::{Scope, Translator};
use crate::emitter::{non_null, null};
use crate::memory::{SEQUENCE, sort_of, width_of};

/// The integers `from <= i < to` that a range allows, and the conjuncts that narrow them further.
struct Interval<'a> {
    from: Term,
    to: Term,
    filters: Vec<&'a Expr>,
}

fn without_widening(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Convert { conversion: Conversion::Numeric, operand, written: false } => without_widening(operand),
        _ => expr,
    }
}

impl Translator<'_> {
    /// Whether the variable is a record that is compared by value, and the range passes it to a library, as in
    /// `map.containsKey(key)`.
    fn is_range_of_keys(&self, range: &Expr, variable: &Variable) -> bool {
        let db = self.db;
        let is_record = |id| {
            jvouch_semantics::class(db, id).is_some_and(|it| it.kind == jvouch_semantics::model::ClassKind::Record)
        };
        let asks = |it: &Expr| {
            matches!(&it.kind, ExprKind::Call(call) if jvouch_contracts::contract(db, call.method).built_in
                && call.arguments.first().is_some_and(|it| jvouch_contracts::unconverted(it).kind == ExprKind::Local(variable.id)))
        };
        variable.ty.class_id().is_some_and(|it| is_record(it) && super::keys::has_fixed_keys(db, it))
            && jvouch_contracts::conjuncts(range).into_iter().any(asks)
    }

    /// Binds quantified variables. Returns the scope inside the quantifier, the variables, and the condition that they
    /// range over.
    pub(crate) fn bind(
        &mut self,
        scope: &Scope,
        variables: &[Variable],
        range: Option<&Expr>,
    ) -> (Scope, Vec<Bound>, Term) {
        let (mut inner, mut bound, mut domain) = (scope.clone(), Vec::new(), Vec::new());
        for variable in variables {
            let (own, term) = self.bound(sort_of(&variable.ty));
            if is_reference(&variable.ty)
                && (is_immutable(&variable.ty) || range.is_some_and(|it| self.is_range_of_keys(it, variable)))
            {
                // The range includes strings and boxes that are not allocated yet, so that allocating one does not
                // invalidate the fact.
                self.vocabulary.tests_types = true;
                domain.extend([null().less(&term), self.has_type(&term, &variable.ty)]);
            } else if is_reference(&variable.ty) {
                (self.vocabulary.tests_types, self.vocabulary.ranges_over_objects) = (true, true);
                domain.extend([non_null(&term), self.is_valid(&term, &variable.ty, &scope.now)]);
            } else {
                domain.push(self.has_type(&term, &variable.ty));
            }
            inner.variables.push((variable.id, term));
            inner.binders.push(own.clone());
            bound.push(own);
        }
        let domain = Term::all(domain);
        let range = range.map_or(Term::bool(true), |it| self.term(&inner.under(&domain), it));
        let domain = domain.and(&range);
        (inner.under(&domain), bound, domain)
    }

    pub(crate) fn quantified(
        &mut self,
        scope: &Scope,
        quantifier: Quantifier,
        variables: &[Variable],
        range: Option<&Expr>,
        body: &Expr,
        expr: &Expr,
    ) -> Term {
        if matches!(quantifier, Quantifier::ForAll | Quantifier::Exists) {
            let (inner, bound, domain) = self.bind(scope, variables, range);
            let body = self.term(&inner, body);
            return match quantifier {
                Quantifier::ForAll => Term::for_all(bound, domain.implies(&body)),
                _ => Term::quantify(jvouch_ir::Quantifier::Exists, bound, Vec::new(), domain.and(&body)),
            };
        }
        let is_literally = |expr: &Expr, value| without_widening(expr).kind == ExprKind::Constant(value);
        let counts_nothing = [range, Some(body)].iter().flatten().any(|it| is_literally(it, Constant::Boolean(false)));
        if matches!(quantifier, Quantifier::Sum | Quantifier::NumOf)
            && sort_of(&expr.ty) == Sort::Int
            && (counts_nothing || is_literally(body, Constant::Integer(0)))
        {
            // The sum is zero, but its range and body must still be well defined.
            let (inner, ..) = self.bind(scope, variables, range);
            self.term(&inner, body);
            return null();
        }
        let interval = match (variables, range) {
            ([variable], Some(range)) if sort_of(&variable.ty) == Sort::Int => self.interval(scope, variable.id, range),
            _ => None,
        };
        let Some(Interval { from, to, filters }) = interval else {
            return self.unsupported(
                expr.span,
                "a sum or extreme that is not over one integer between two bounds",
                sort_of(&expr.ty),
            );
        };
        let (index, term) = self.bound(Sort::Int);
        let mut inner = scope.under(&term.within(&from, &to));
        inner.variables.push((variables[0].id, term.clone()));
        inner.binders.push(index.clone());
        let narrow = width_of(&variables[0].ty).filter(|it| it.bits < 32);
        let mut filter = narrow.map_or(Term::bool(true), |width| term.fits(width));
        for condition in filters {
            filter = filter.and(&self.term(&inner.under(&filter), condition));
        }
        let value = self.term(&inner.under(&filter), body);
        let (fold, body) = match quantifier {
            Quantifier::NumOf => (Fold::Sum, filter.and(&value).choose(&Term::int(1), &null())),
            Quantifier::SeqDef => return self.defined_sequence(scope, (index, &from, &to), &value, expr),
            _ if *value.sort() != Sort::Int => {
                return self.unsupported(expr.span, "a sum or extreme of floats", sort_of(&expr.ty));
            }
            Quantifier::Sum => (Fold::Sum, filter.choose(&value, &null())),
            Quantifier::Product => (Fold::Product, filter.choose(&value, &Term::int(1))),
            Quantifier::Max if filter.as_bool() == Some(true) => (Fold::Max, value),
            Quantifier::Min if filter.as_bool() == Some(true) => (Fold::Min, value),
            _ => match (quantifier, width_of(&body.ty)) {
                (Quantifier::Max, Some(width)) => (Fold::Max, filter.choose(&value, &Term::int(width.min()))),
                (Quantifier::Min, Some(width)) => (Fold::Min, filter.choose(&value, &Term::int(width.max()))),
                _ => return self.unsupported(expr.span, "an unbounded extreme over a filtered range", Sort::Int),
            },
        };
        Term::new(Node::Fold { fold, index, from, to, body }, Sort::Int)
    }

    fn interval<'a>(&mut self, scope: &Scope, variable: LocalId, range: &'a Expr) -> Option<Interval<'a>> {
        let is_index = |it: &Expr| without_widening(it).kind == ExprKind::Local(variable);
        let is_free = |it: &Expr| !Part::Expr(it).has_expr(&mut |it| it.kind == ExprKind::Local(variable));
        let (mut from, mut to, mut filters) = (None, None, Vec::new());
        for conjunct in bounds_in(range) {
            let (smaller, larger, is_strict) = match &conjunct.kind {
                ExprKind::Binary(op @ (BinaryOp::Less | BinaryOp::LessOrEqual), a, b) => (a, b, *op == BinaryOp::Less),
                ExprKind::Binary(op @ (BinaryOp::Greater | BinaryOp::GreaterOrEqual), a, b) => {
                    (b, a, *op == BinaryOp::Greater)
                }
                _ => {
                    filters.push(conjunct);
                    continue;
                }
            };
            let mut bound = |expr: &Expr, is_moved: bool| {
                let value = self.term(scope, expr);
                Some(if is_moved { value.plus(&Term::int(1)) } else { value })
            };
            if from.is_none() && is_index(larger) && is_free(smaller) && sort_of(&smaller.ty) == Sort::Int {
                from = bound(smaller, is_strict);
            } else if to.is_none() && is_index(smaller) && is_free(larger) && sort_of(&larger.ty) == Sort::Int {
                to = bound(larger, !is_strict);
            } else {
                filters.push(conjunct);
            }
        }
        Some(Interval { from: from?, to: to?, filters })
    }

    fn defined_sequence(
        &mut self,
        scope: &Scope,
        (index, from, to): (Bound, &Term, &Term),
        value: &Term,
        expr: &Expr,
    ) -> Term {
        if *value.sort() != Sort::Int {
            return self.unsupported(expr.span, "`\\seq_def` of such values", SEQUENCE);
        }
        let (whole, binders) = self.value_depending_on(scope, &[from, to, value], "sequence", SEQUENCE);
        let position = Term::from(&index);
        let element = self.sequence_element(&whole, &position.minus(from));
        let elements = Term::for_all(vec![index], position.within(from, to).implies(&element.equals(value)));
        let length = self.sequence_length(&whole).equals(&from.less(to).choose(&to.minus(from), &null()));
        let meaning = length.and(&elements);
        self.assume(if binders.is_empty() { meaning } else { Term::for_each(binders, &whole, meaning) });
        whole
    }
}

/// The conjuncts of a range, which may be joined by `&&` or `&`.
fn bounds_in(range: &Expr) -> Vec<&Expr> {
    match &range.kind {
        ExprKind::Binary(BinaryOp::And | BinaryOp::BitAnd, left, right) => [bounds_in(left), bounds_in(right)].concat(),
        _ => vec![range],
    }
}
