//! Sums, products and comparisons. These rules ignore overflow, which is safe because every candidate is proved
//! afterwards.

use jvouch_semantics::tree::BinaryOp::*;

use super::*;

/// A constant plus multiples of other expressions, in the order in which they first appear.
#[derive(Clone)]
pub(crate) struct Sum {
    pub parts: Vec<(Expr, i128)>,
    pub constant: i128,
    /// The type of the code's arithmetic in it, if there is any.
    ty: Type,
    /// How many constants and other expressions went into it.
    leaves: usize,
}

impl Sum {
    fn of(left: &Expr, sign: i128, right: &Expr, ty: &Type) -> Sum {
        let mut sum = Sum { parts: Vec::new(), constant: 0, ty: ty.clone(), leaves: 0 };
        sum.add(left, 1);
        sum.add(right, sign);
        sum.parts.retain(|(_, factor)| *factor != 0);
        sum
    }

    fn add(&mut self, expr: &Expr, factor: i128) {
        let fits = expr.ty == UNBOUNDED || expr.ty == self.ty || self.ty == UNBOUNDED && expr.ty.is_integral();
        match &expr.kind {
            ExprKind::Binary(op @ (Add | Subtract), left, right) if fits => {
                if self.ty == UNBOUNDED {
                    self.ty = expr.ty.clone();
                }
                self.add(left, factor);
                return self.add(right, if *op == Add { factor } else { -factor });
            }
            ExprKind::Binary(Multiply, left, right) if let (Some(2), true) = (as_number(left), fits) => {
                return self.add(right, factor * 2);
            }
            _ if let Some(value) = as_number(expr) => self.constant += value * factor,
            _ => match self.parts.iter_mut().find(|(own, _)| own == expr && !is_unknown(expr)) {
                Some((_, own)) => *own += factor,
                None => self.parts.push((expr.clone(), factor)),
            },
        }
        self.leaves += 1;
    }

    /// The sum as an expression, with the added terms before the subtracted ones.
    pub fn expr(mut self) -> Expr {
        let join = |op, left, right| node(ExprKind::Binary(op, Box::new(left), Box::new(right)), self.ty.clone());
        self.parts.sort_by_key(|(_, factor)| *factor < 0);
        let starts_with_constant = self.parts.first().is_none_or(|(_, factor)| *factor < 0);
        let times = |(expr, factor): (Expr, i128)| {
            (if factor.abs() == 1 { expr } else { join(Multiply, number(factor.abs()), expr) }, factor > 0)
        };
        let mut parts: Vec<_> = self.parts.into_iter().map(times).collect();
        if starts_with_constant {
            parts.insert(0, (number(self.constant), true));
        } else if self.constant != 0 {
            parts.push((number(self.constant.abs()), self.constant > 0));
        }
        let (first, _) = parts.remove(0);
        parts.into_iter().fold(first, |sum, (part, is_added)| join(if is_added { Add } else { Subtract }, sum, part))
    }

    /// Splits the sum into `factor * variable + rest`, if the rest does not mention the variable.
    pub fn split(mut self, variable: &Expr) -> Option<(i128, Expr)> {
        let factor = self.parts.extract_if(.., |(part, _)| part == variable).map(|(_, factor)| factor).sum();
        Some((factor, self.expr())).filter(|(_, rest)| !mentions(rest, variable))
    }

    pub fn is_at_least(&self, other: &Sum) -> bool {
        let has_same_parts =
            self.parts.len() == other.parts.len() && self.parts.iter().all(|it| other.parts.contains(it));
        has_same_parts && self.constant >= other.constant
    }
}

/// A comparison of integers, as the sum that it says is at most 0.
pub(crate) fn as_bound(condition: &Expr) -> Option<Sum> {
    let (low, high, gap) = match &condition.kind {
        ExprKind::Binary(op @ (Less | LessOrEqual), low, high) => (low, high, *op == Less),
        ExprKind::Binary(op @ (Greater | GreaterOrEqual), high, low) => (low, high, *op == Greater),
        _ => return None,
    };
    let mut sum = Sum::of(&unbounded(low), -1, &unbounded(high), &UNBOUNDED);
    sum.constant += i128::from(gap);
    (low.ty.is_integral() && high.ty.is_integral()).then_some(sum)
}

/// The condition with its comparisons in unbounded arithmetic, and with nothing subtracted: `0 <= n - 1` is `0 < n`.
pub(crate) fn tidied(condition: &Expr) -> Expr {
    let Some(sum) = as_bound(condition) else {
        return if condition.ty == Type::BOOLEAN { map(condition, &mut tidied) } else { condition.clone() };
    };
    let side = |sign: i128, constant| {
        let parts = sum.parts.iter().filter(|(_, factor)| factor * sign > 0).map(|(it, by)| (it.clone(), by * sign));
        Sum { parts: parts.collect(), constant, ..sum.clone() }.expr()
    };
    let has = |sign: i128| sum.parts.iter().any(|(_, factor)| factor * sign > 0);
    let (op, left, right) = match sum.constant {
        1 => (Less, 0, 0),
        constant if constant < 0 && has(1) || !has(-1) => (LessOrEqual, 0, -constant),
        constant => (LessOrEqual, constant, 0),
    };
    binary(op, &side(1, left), &side(-1, right))
}

pub(crate) fn linear_in(expr: &Expr, variable: &Expr) -> Option<(i128, Expr)> {
    Some(Sum::of(expr, 1, &number(0), &UNBOUNDED)).filter(|_| expr.ty.is_integral())?.split(variable)
}

pub(crate) fn plus(expr: &Expr, offset: i32) -> Expr {
    binary(Add, expr, &number(offset))
}

/// An operation of a spec, which does not wrap.
pub(crate) fn binary(op: BinaryOp, left: &Expr, right: &Expr) -> Expr {
    let ty = if matches!(op, Add | Subtract | Multiply | Divide) { UNBOUNDED } else { Type::BOOLEAN };
    operate(op, &ty, left, right)
}

pub(crate) fn operate(op: BinaryOp, ty: &Type, left: &Expr, right: &Expr) -> Expr {
    let simplified = match (op, as_number(left), as_number(right)) {
        (And | Or | Implies, ..) => connect(op, left, right),
        _ if is_unknown(left) || is_unknown(right) => None,
        (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, ..) => compare(op, left, right),
        _ if !ty.is_integral() => None,
        (Add | Subtract, ..) => {
            let sum = Sum::of(left, if op == Add { 1 } else { -1 }, right, ty);
            // A sum from the code keeps its original shape unless something cancels.
            (*ty == UNBOUNDED || sum.parts.len() + usize::from(sum.constant != 0) < sum.leaves).then(|| sum.expr())
        }
        (Multiply, Some(1), _) => Some(right.clone()),
        (Multiply, _, Some(1)) => Some(left.clone()),
        (Multiply, Some(0), _) | (Multiply, _, Some(0)) => Some(number(0)),
        _ => None,
    };
    simplified
        .unwrap_or_else(|| node(ExprKind::Binary(op, Box::new(left.clone()), Box::new(right.clone())), ty.clone()))
}

/// The same sum or product in arithmetic that never wraps.
fn unbounded(expr: &Expr) -> Expr {
    match &expr.kind {
        ExprKind::Binary(op @ (Add | Subtract | Multiply), left, right) if expr.ty.is_integral() => {
            binary(*op, &unbounded(left), &unbounded(right))
        }
        _ => expr.clone(),
    }
}

fn compare(op: BinaryOp, left: &Expr, right: &Expr) -> Option<Expr> {
    let is_exact = left.ty.is_integral() || !left.ty.is_numeric();
    let difference = Sum::of(left, -1, right, &UNBOUNDED);
    if is_exact && difference.parts.is_empty() {
        return Some(truth(match difference.constant.signum() {
            -1 => matches!(op, NotEqual | Less | LessOrEqual),
            0 => matches!(op, Equal | LessOrEqual | GreaterOrEqual),
            _ => matches!(op, NotEqual | Greater | GreaterOrEqual),
        }));
    }
    let is_object =
        is_new(left) || matches!(left.kind, ExprKind::Constant(_) | ExprKind::This(_) | ExprKind::Concat(_));
    let is_null = right.kind == ExprKind::Null;
    match (op, &left.kind) {
        (Equal | NotEqual, _) if let Some(value) = as_truth(right) => {
            Some(if value == (op == Equal) { left.clone() } else { not(left) })
        }
        (_, ExprKind::Null) => Some(binary(op, right, left)),
        _ if is_null && is_object => Some(truth(op == NotEqual)),
        (_, ExprKind::Convert { operand, .. }) if is_null => Some(binary(op, operand, right)),
        (_, ExprKind::Conditional { condition, then, otherwise })
            if is_null || matches!(right.kind, ExprKind::Constant(_)) =>
        {
            let sides = [then, otherwise].map(|side| binary(op, side, right));
            sides.iter().any(|it| as_truth(it).is_some()).then(|| choose(condition, &sides[0], &sides[1]))
        }
        (LessOrEqual | Greater, _) if as_number(left) == Some(0) && matches!(right.kind, ExprKind::Length(_)) => {
            Some(truth(op == LessOrEqual))
        }
        (GreaterOrEqual | Less, ExprKind::Length(_)) if as_number(right) == Some(0) => Some(truth(op != Less)),
        _ => None,
    }
}

/// The greater of the two, or else the lesser.
pub(crate) fn extreme(is_max: bool, left: &Expr, right: &Expr) -> Expr {
    let (then, otherwise) = if is_max { (right, left) } else { (left, right) };
    choose(&binary(LessOrEqual, left, right), then, otherwise)
}
