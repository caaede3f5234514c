//! Evaluates an operand or a spec symbolically, by substituting the values of its variables and places.

use jvouch_contracts::{as_spec, extends, is_immutable};
use jvouch_core::is_upcast;
use jvouch_semantics::model::{ClassId, Primitive, Type};
use jvouch_semantics::tree::*;

use super::{Paths, State};
use crate::spec::*;

/// What the names in an expression stand for.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub state: &'a State,
    /// The class whose `this` is `receiver`.
    pub class: ClassId,
    pub receiver: Option<&'a Expr>,
    /// The result, if this is a postcondition. There, only `\old` reads `state`.
    pub result: Option<&'a Expr>,
}

impl Paths<'_> {
    pub(super) fn operand(&mut self, operand: &Expr, state: &State) -> Expr {
        let Some((id, receiver)) = self.stack.last().cloned() else { return unknown() };
        self.substitute(operand, Scope { state, class: id.class, receiver: Some(&receiver), result: None })
    }

    /// The field or element that a write stores into.
    pub(super) fn place(&mut self, place: &Expr, state: &State) -> Expr {
        match &place.kind {
            ExprKind::Field { receiver, field: id } => {
                field(self.db, receiver.as_ref().map(|it| self.operand(it, state)), *id)
            }
            _ => map(place, &mut |it| self.operand(it, state)),
        }
    }

    pub(super) fn substitute(&mut self, expr: &Expr, scope: Scope) -> Expr {
        let value = self.substituted(expr, scope);
        if is_unknown(&value) { self.symbol(&expr.ty) } else { value }
    }

    /// A call of a pure method, whose value depends on the heap unless its operands cannot change.
    pub(super) fn pure_call(&self, call: Expr, is_later: bool) -> Expr {
        if is_later || operands(&call).iter().all(|it| is_immutable(&it.ty)) { call } else { old(call) }
    }

    fn substituted(&mut self, expr: &Expr, scope: Scope) -> Expr {
        let (db, ty) = (self.db, erased(self.db, &expr.ty));
        let read = |place: Expr| if scope.result.is_some() { place } else { scope.state.read(&place) };
        let mut inner = |it: &Expr| self.substitute(it, scope);
        match &expr.kind {
            _ if let Some(value) = as_number(expr).filter(|_| ty.as_primitive() != Some(Primitive::Char)) => {
                number(value)
            }
            ExprKind::Local(_) => scope.state.read(expr),
            ExprKind::This(id) if extends(db, scope.class, *id) => scope.receiver.cloned().unwrap_or_else(unknown),
            ExprKind::This(id) if scope.receiver.is_some_and(jvouch_contracts::is_this) => this(*id),
            ExprKind::This(_) => unknown(),
            ExprKind::Field { receiver, field: id } => read(field(db, receiver.as_deref().map(inner), *id)),
            ExprKind::Element { array, index } => read(element(&inner(array), &inner(index))),
            ExprKind::Length(array) => read(length(&inner(array))),
            ExprKind::Call(it) => {
                let receiver = it.receiver.as_ref().map(&mut inner);
                let value = call(db, it.method, receiver, it.arguments.iter().map(inner).collect());
                self.pure_call(value, scope.result.is_some())
            }
            // The type of the left operand decides how far it shifts.
            ExprKind::Binary(op @ BinaryOp::ShiftLeft, left, right) if as_number(left).is_some() => {
                operate(*op, &ty, &node(left.kind.clone(), left.ty.clone()), &inner(right))
            }
            ExprKind::Convert { conversion, operand, written } => {
                let value = inner(operand);
                let widens = |(from, to): (Primitive, Primitive)| from == to || from.widens_to(to) && !written;
                let is_idle = match conversion {
                    Conversion::Numeric => operand.ty.as_primitive().zip(ty.as_primitive()).is_none_or(widens),
                    Conversion::Cast => is_upcast(db, &value.ty, &ty),
                    Conversion::Element => true,
                    Conversion::Box => return unknown(),
                    Conversion::Unbox => false,
                };
                if is_idle { value } else { map(&Expr { ty, ..expr.clone() }, &mut |_| value.clone()) }
            }
            ExprKind::InstanceOf { operand, pattern } => {
                let (value, wanted) = (inner(operand), erased(db, &pattern.ty));
                let is_of_primitives = |it: &Type| it.element().is_some_and(Type::is_primitive);
                match value.ty.element().and(wanted.element()) {
                    _ if value.ty.is_reference() && is_upcast(db, &value.ty, &wanted) => is_set(&value),
                    Some(_) if is_of_primitives(&value.ty) || is_of_primitives(&wanted) => truth(false),
                    _ => instance_of(&value, wanted),
                }
            }
            _ => match as_spec(expr) {
                Some(SpecExpr::Result) => scope.result.cloned().unwrap_or_else(unknown),
                Some(SpecExpr::Old(operand)) => self.substitute(operand, Scope { result: None, ..scope }),
                Some(SpecExpr::BuiltIn(BuiltIn::SeqLength, sequence)) => {
                    sequence.first().map_or_else(unknown, |it| length(&inner(it)))
                }
                Some(SpecExpr::Quantified { quantifier, variables, range, body }) => {
                    let ([variable], mut state) = (&variables[..], scope.state.clone()) else { return unknown() };
                    let bound = self.symbol(&variable.ty);
                    state.set(variable.id, bound.clone());
                    let mut inner = |it: &Expr| self.substitute(it, Scope { state: &state, ..scope });
                    quantify(*quantifier, &bound, &range.as_ref().map_or(truth(true), &mut inner), &inner(body))
                }
                _ => map(&Expr { ty, ..expr.clone() }, &mut inner),
            },
        }
    }
}
