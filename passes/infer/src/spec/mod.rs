//! Builds spec expressions, which use the same typed tree as the operands of core.
//!
//! Those built here have no spans and erased types, so that equal ones compare equal, and they simplify as they are
//! built. A value that has no name is a symbol: a local variable that no code declares.

mod logic;
mod sums;

use jvouch_semantics::model::{ClassId, Constant, FieldId, Flags, MethodId, Span, SpecType, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, erasure};
pub(crate) use logic::*;
pub(crate) use sums::*;

/// The type of arithmetic that never wraps.
pub(crate) const UNBOUNDED: Type = Type::Spec(SpecType::BigInt);
/// A larger expression would be too long to read, so it is unknown.
const LARGEST: usize = 200;
const FIRST_SYMBOL: u32 = 1 << 31;

pub(crate) fn node(kind: ExprKind, ty: Type) -> Expr {
    let expr = Expr::new(kind, ty, Span::NOWHERE);
    if size(&expr) > LARGEST || operands(&expr).into_iter().any(is_unknown) { unknown() } else { expr }
}

pub(crate) fn unknown() -> Expr {
    Expr::new(ExprKind::Error, Type::Error, Span::NOWHERE)
}

pub(crate) fn is_unknown(expr: &Expr) -> bool {
    expr.kind == ExprKind::Error
}

pub(crate) fn erased(db: &dyn Db, ty: &Type) -> Type {
    if ty.is_reference() && !matches!(ty, Type::Null | Type::Error) { erasure(db, ty) } else { ty.clone() }
}

pub(crate) fn truth(value: bool) -> Expr {
    node(ExprKind::Constant(Constant::Boolean(value)), Type::BOOLEAN)
}

pub(crate) fn number(value: impl Into<i128>) -> Expr {
    let Ok(value) = i64::try_from(value.into()) else { return unknown() };
    let ty = if i32::try_from(value).is_ok() { Type::INT } else { Type::LONG };
    node(ExprKind::Constant(Constant::Integer(value)), ty)
}

pub(crate) fn null() -> Expr {
    node(ExprKind::Null, Type::Null)
}

pub(crate) fn this(class: ClassId) -> Expr {
    node(ExprKind::This(class), Type::class(class))
}

pub(crate) fn local(id: LocalId, ty: Type) -> Expr {
    node(ExprKind::Local(id), ty)
}

/// `is_new` says that it stands for an object that the code has made.
pub(crate) fn symbol(serial: u32, is_new: bool, ty: Type) -> Expr {
    local(LocalId(FIRST_SYMBOL + 2 * serial + u32::from(is_new)), ty)
}

pub(crate) fn spec(kind: SpecExpr, ty: Type) -> Expr {
    node(ExprKind::Spec(Box::new(kind)), ty)
}

pub(crate) fn old(expr: Expr) -> Expr {
    let ty = expr.ty.clone();
    spec(SpecExpr::Old(expr), ty)
}

pub(crate) fn field(db: &dyn Db, receiver: Option<Expr>, id: FieldId) -> Expr {
    let ty = erased(db, &jvouch_semantics::field(db, id).ty);
    node(ExprKind::Field { receiver: receiver.map(Box::new), field: id }, ty)
}

pub(crate) fn length(array: &Expr) -> Expr {
    node(ExprKind::Length(Box::new(array.clone())), Type::INT)
}

pub(crate) fn element(array: &Expr, index: &Expr) -> Expr {
    let ty = array.ty.element().cloned().unwrap_or_else(Type::object);
    node(ExprKind::Element { array: Box::new(array.clone()), index: Box::new(index.clone()) }, ty)
}

pub(crate) fn call(db: &dyn Db, method: MethodId, receiver: Option<Expr>, arguments: Vec<Expr>) -> Expr {
    let call = Call { method, receiver, is_super: false, arguments, throws: Vec::new(), name_span: Span::NOWHERE };
    node(ExprKind::Call(Box::new(call)), erased(db, &jvouch_semantics::method(db, method).result))
}

pub(crate) fn instance_of(operand: &Expr, ty: Type) -> Expr {
    let pattern = Pattern { kind: PatternKind::Type { binding: None, total: false }, ty, span: Span::NOWHERE };
    node(ExprKind::InstanceOf { operand: Box::new(operand.clone()), pattern: Box::new(pattern) }, Type::BOOLEAN)
}

/// Quantifies `body` over the values of the symbol `variable` that satisfy `range`.
pub(crate) fn quantify(quantifier: Quantifier, variable: &Expr, range: &Expr, body: &Expr) -> Expr {
    let ExprKind::Local(id) = variable.kind else { return unknown() };
    let is_test = matches!(quantifier, Quantifier::ForAll | Quantifier::Exists);
    if is_test && as_truth(body) == Some(quantifier == Quantifier::ForAll) {
        return body.clone();
    }
    let (ty, flags, modifiers) = (variable.ty.clone(), Flags::empty(), SpecModifiers::empty());
    let variables = vec![Variable { id, name: "k".into(), ty, flags, modifiers, span: Span::NOWHERE }];
    let quantified = SpecExpr::Quantified { quantifier, variables, range: Some(range.clone()), body: body.clone() };
    spec(quantified, if is_test { Type::BOOLEAN } else { UNBOUNDED })
}

/// The quantifier, variable, range and body.
pub(crate) fn as_quantified(expr: &Expr) -> Option<(Quantifier, Expr, &Expr, &Expr)> {
    let SpecExpr::Quantified { quantifier, variables, range, body } = jvouch_contracts::as_spec(expr)? else {
        return None;
    };
    let [variable] = &variables[..] else { return None };
    Some((*quantifier, local(variable.id, variable.ty.clone()), range.as_ref()?, body))
}

pub(crate) fn as_old(expr: &Expr) -> Option<&Expr> {
    if let SpecExpr::Old(operand) = jvouch_contracts::as_spec(expr)? { Some(operand) } else { None }
}

pub(crate) fn as_truth(expr: &Expr) -> Option<bool> {
    if let ExprKind::Constant(Constant::Boolean(value)) = expr.kind { Some(value) } else { None }
}

pub(crate) fn as_number(expr: &Expr) -> Option<i128> {
    if let ExprKind::Constant(Constant::Integer(value)) = expr.kind { Some(value.into()) } else { None }
}

pub(crate) fn is_symbol(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(id) if id.0 >= FIRST_SYMBOL)
}

pub(crate) fn is_new(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Local(id) if id.0 >= FIRST_SYMBOL && id.0 % 2 == 1)
}

pub(crate) fn is_quantified(expr: &Expr) -> bool {
    has(expr, |it| as_quantified(it).is_some())
}

pub(crate) fn operands(expr: &Expr) -> Vec<&Expr> {
    let mut all = Vec::new();
    Part::Expr(expr).for_each_child(&mut |part| all.extend(if let Part::Expr(it) = part { Some(it) } else { None }));
    all
}

pub(crate) fn size(expr: &Expr) -> usize {
    let mut count = 0;
    Part::Expr(expr).walk(&mut |_| {
        count += 1;
        true
    });
    count
}

pub(crate) fn has(expr: &Expr, mut test: impl FnMut(&Expr) -> bool) -> bool {
    Part::Expr(expr).has_expr(&mut test)
}

/// Whether `part` occurs in the expression, other than under a quantifier that binds it.
pub(crate) fn mentions(expr: &Expr, part: &Expr) -> bool {
    let is_bound = || as_quantified(expr).is_some_and(|(_, variable, ..)| variable == *part);
    expr == part || !is_bound() && operands(expr).into_iter().any(|it| mentions(it, part))
}

pub(crate) fn free_symbols(expr: &Expr) -> Vec<&Expr> {
    let symbols = crate::code::parts(expr).into_iter().filter(|it| is_symbol(it));
    itertools::Itertools::unique(symbols).filter(|it| mentions(expr, it)).collect()
}

pub(crate) fn replace(expr: &Expr, part: &Expr, new: &Expr) -> Expr {
    match mentions(expr, part) {
        true if expr == part => new.clone(),
        true => map(expr, &mut |operand| replace(operand, part, new)),
        false => expr.clone(),
    }
}

/// The expression without `\old`, as a precondition would state it.
pub(crate) fn without_old(expr: &Expr) -> Expr {
    as_old(expr).map_or_else(|| map(expr, &mut without_old), without_old)
}

/// The expression with `change` applied to each operand, and simplified again.
pub(crate) fn map(expr: &Expr, change: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
    use ExprKind::*;
    let kind = match &expr.kind {
        Binary(op, left, right) => return operate(*op, &expr.ty, &change(left), &change(right)),
        Conditional { condition, then, otherwise } => {
            return choose(&change(condition), &change(then), &change(otherwise));
        }
        Unary(UnaryOp::Not, operand) => return not(&change(operand)),
        Unary(UnaryOp::Plus, operand) => return change(operand),
        Unary(op, operand) => match change(operand) {
            operand if let (UnaryOp::Negate, Some(value)) = (op, as_number(&operand)) => return number(-value),
            operand => Unary(*op, Box::new(operand)),
        },
        Length(array) => return length(&change(array)),
        Element { array, index } => return element(&change(array), &change(index)),
        InstanceOf { operand, pattern } => return instance_of(&change(operand), pattern.ty.clone()),
        Field { receiver, field } => {
            Field { receiver: receiver.as_ref().map(|it| Box::new(change(it))), field: *field }
        }
        Convert { conversion, operand, .. } => {
            Convert { conversion: *conversion, operand: Box::new(change(operand)), written: true }
        }
        Concat(parts) => Concat(parts.iter().map(change).collect()),
        Call(call) => Call(Box::new(jvouch_semantics::tree::Call {
            receiver: call.receiver.as_ref().map(&mut *change),
            arguments: call.arguments.iter().map(change).collect(),
            throws: Vec::new(),
            ..**call
        })),
        Spec(_) if let Some((quantifier, variable, range, body)) = as_quantified(expr) => {
            return quantify(quantifier, &variable, &change(range), &change(body));
        }
        Spec(inner) => match &**inner {
            SpecExpr::Old(operand) => return old(change(operand)),
            SpecExpr::BuiltIn(name, all) => Spec(Box::new(SpecExpr::BuiltIn(*name, all.iter().map(change).collect()))),
            SpecExpr::Result | SpecExpr::LoopCount => expr.kind.clone(),
            _ => return unknown(),
        },
        Constant(_) | Null | This(_) | Local(_) | ClassLiteral(_) => expr.kind.clone(),
        _ => return unknown(),
    };
    node(kind, expr.ty.clone())
}
