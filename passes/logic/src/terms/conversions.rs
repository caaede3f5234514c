//! Casts, boxing and the other conversions.

use jvouch_contracts::is_reference;
use jvouch_core::is_upcast;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::Arith;
use jvouch_semantics::model::{Primitive, SpecType, Type};
use jvouch_semantics::tree::*;

use super::Scope;
use super::Translator;
use super::expressions::undefined;
use crate::emitter::{is_null, non_null, null};
use crate::memory::{Checks, sort_of, width_of};

/// Whether a spec expression may be outside the range of its type, since arithmetic in a spec is unbounded.
fn may_leave_its_range(integer: &Expr) -> bool {
    match &integer.kind {
        ExprKind::Convert { operand, written: false, .. } => may_leave_its_range(operand),
        ExprKind::Spec(spec) => match &**spec {
            SpecExpr::Old(operand) => may_leave_its_range(operand),
            other => !matches!(other, SpecExpr::Result),
        },
        kind => matches!(
            kind,
            ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Conditional { .. } | ExprKind::Switch(_)
        ),
    }
}

impl Translator<'_> {
    pub(crate) fn conversion(
        &mut self,
        scope: &Scope,
        conversion: Conversion,
        operand: &Expr,
        written: bool,
        expr: &Expr,
    ) -> Term {
        let value =
            if conversion == Conversion::Unbox { self.dereferenced(scope, operand) } else { self.term(scope, operand) };
        match (conversion, operand.ty.as_primitive(), self.boxed_primitive(&operand.ty)) {
            (Conversion::Numeric, ..) => {
                // An unbounded value may be outside its type's range, so even a written cast to the same type wraps it.
                let is_unbounded = written
                    && !scope.is_operand
                    && scope.arith == Arith::Math
                    && self.is_bounded
                    && *value.sort() == Sort::Int;
                let is_long = [&operand.ty, &expr.ty].contains(&&Type::Primitive(Primitive::Long));
                let from = if is_unbounded && (!is_long || may_leave_its_range(operand)) {
                    Type::Spec(SpecType::BigInt)
                } else {
                    operand.ty.clone()
                };
                let arith = if is_unbounded && sort_of(&expr.ty) == Sort::Int { Arith::Java } else { scope.arith };
                self.defined(scope, Checks::convert(&value, &from, &expr.ty, arith), expr)
            }
            (Conversion::Box, Some(primitive), _) => {
                let width = width_of(&operand.ty).filter(|_| self.is_bounded && may_leave_its_range(operand));
                let (object, facts) = self.canonical_box(&width.map_or(value.clone(), |it| value.wrap(it)), primitive);
                let fits = width_of(&operand.ty)
                    .filter(|_| width.is_none() && self.is_bounded)
                    .map_or(Term::bool(true), |it| value.fits(it));
                self.learn(scope, &object, null().less(&object).and(&fits.implies(&facts)));
                object
            }
            (Conversion::Unbox, _, Some(primitive)) => {
                let unboxed = self.unbox(&value, primitive);
                let range = self.has_type(&unboxed, &Type::Primitive(primitive));
                self.learn(scope, &unboxed, range);
                unboxed
            }
            (Conversion::Cast, ..) => {
                if scope.is_checked && !is_upcast(self.db, &operand.ty, &expr.ty) {
                    let fits = is_null(&value).or(&self.is_instance(&value, &expr.ty));
                    self.require(scope, fits, undefined(expr, "the cast `{}` may fail"));
                }
                value
            }
            (Conversion::Element, ..) => self.element_conversion(scope, value, &operand.ty, expr),
            _ => self.unsupported(expr.span, "this conversion", sort_of(&expr.ty)),
        }
    }

    /// Converts to or from an element of a sequence or map. Elements are integers, so other values are encoded as
    /// integers.
    fn element_conversion(&mut self, scope: &Scope, value: Term, from: &Type, expr: &Expr) -> Term {
        let to = sort_of(&expr.ty);
        match (value.sort().clone(), &to) {
            (Sort::Int, Sort::Int) => {
                if is_reference(&expr.ty) && !is_reference(from) && !scope.is_symbolic() {
                    let is_allocated = value.less(&self.allocation(&scope.now));
                    // An element that a JDK pure method takes from its own contents is known to be a valid reference.
                    let is_own = scope.in_pure_method && jvouch_contracts::is_in_jdk(self.db, scope.class);
                    self.learn(scope, &value, is_allocated.and(&Term::bool(is_own).implies(&null().at_most(&value))));
                }
                value
            }
            (Sort::Bool, Sort::Int) => value.choose(&Term::int(1), &null()),
            (Sort::Int, Sort::Bool) => non_null(&value),
            (Sort::Int, _) => self.apply(&format!("{to:?} of element"), &[&value], to.clone()),
            (sort, _) => {
                let value = if scope.is_ground(&value) && !scope.is_symbolic() { self.storable(value) } else { value };
                let element = self.apply(&format!("element of {sort:?}"), &[&value], Sort::Int);
                let back = self.apply(&format!("{sort:?} of element"), &[&element], sort.clone());
                self.learn(scope, &element, back.equals(&value));
                element
            }
        }
    }
}
