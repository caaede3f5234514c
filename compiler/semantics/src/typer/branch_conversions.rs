//! javac converts each result of a conditional or switch straight to the type in which its value is used, unless it
//! stands in parentheses. So `double d = c ? anInt : aFloat` never rounds the `int` to a `float`, as the language would.

use super::conversions::converted;
use super::*;

impl Typer<'_> {
    /// Whether it is a conditional or switch whose results a conversion reaches before they are rounded.
    pub(super) fn passes_on_conversions(&self, expr: &Expr) -> bool {
        let is_bare = || {
            let root = crate::syntax(self.db, expr.span.anchor);
            let range = jvouch_syntax::TextRange::new(expr.span.start.into(), expr.span.end.into());
            let node = root.text_range().contains_range(range).then(|| root.covering_element(range).into_node());
            node.flatten().and_then(|it| it.parent()).is_some_and(|it| it.kind() != Kind::ParenExpr)
        };
        matches!(expr.kind, ExprKind::Conditional { .. } | ExprKind::Switch(_))
            && self.may_skip_rounding_to(&expr.ty)
            && is_bare()
    }

    fn may_skip_rounding_to(&self, ty: &Type) -> bool {
        matches!(ty.as_primitive(), Some(Primitive::Float | Primitive::Double)) && !self.is_in_spec()
    }

    pub(super) fn convert_results(&self, mut expr: Expr, target: &Type) -> Expr {
        let is_decided = matches!(&expr.kind, ExprKind::Conditional { condition, .. } if outcome(condition).is_some());
        let mut convert = |result: &mut Expr| {
            *result = match std::mem::replace(result, Expr::error(result.span)) {
                // A conditional whose outcome is known is a cast of that result to the conditional's own type.
                Expr {
                    kind: ExprKind::Convert { conversion: Conversion::Numeric, operand, written: false }, ..
                } if !is_decided => self.coerce(*operand, target),
                other => self.coerce(other, target),
            }
        };
        match &mut expr.kind {
            ExprKind::Conditional { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|it| convert(it)),
            ExprKind::Switch(switch) => jumps::for_each_yield(switch, &mut convert),
            _ => {}
        }
        Expr { ty: target.clone(), ..expr }
    }

    /// Converts a result to the type of all results. An integer constant that this may round is not folded, so that a
    /// later conversion still finds its value.
    pub(super) fn promote_result(&self, result: Expr, ty: &Type, condition: Option<&Expr>) -> Expr {
        const EXACT_IN_FLOAT: u64 = 1 << 24;
        let is_large = matches!(result.constant(), Some(Constant::Integer(it)) if it.unsigned_abs() > EXACT_IN_FLOAT);
        match is_large && self.may_skip_rounding_to(ty) && condition.and_then(outcome).is_none() {
            true => converted(Conversion::Numeric, result, ty.clone()),
            false => self.coerce(result, ty),
        }
    }
}

/// The value of a condition, if javac works it out: it also does that of `true || c`, which is no constant.
fn outcome(condition: &Expr) -> Option<bool> {
    match &condition.kind {
        ExprKind::Constant(Constant::Boolean(value)) => Some(*value),
        ExprKind::Unary(UnaryOp::Not, operand) => outcome(operand).map(|it| !it),
        ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
            let left = outcome(left)?;
            if left == (*op == BinaryOp::Or) { Some(left) } else { outcome(right) }
        }
        ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) => match (&left.kind, &right.kind) {
            (ExprKind::Null, ExprKind::Null) => Some(*op == BinaryOp::Equal),
            (ExprKind::Null, ExprKind::Constant(_)) | (ExprKind::Constant(_), ExprKind::Null) => {
                Some(*op == BinaryOp::NotEqual)
            }
            _ => None,
        },
        ExprKind::Conditional { condition, then, otherwise } => {
            outcome(if outcome(condition)? { then } else { otherwise })
        }
        _ => None,
    }
}
