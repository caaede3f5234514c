//! Unary and binary operators.

use super::*;
use crate::types::{promote, promote_both};

impl Typer<'_> {
    pub(super) fn unary_expr(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let (op, symbol) = match node.operator() {
            Some(Kind::Plus) => (UnaryOp::Plus, "+"),
            Some(Kind::Minus) => (UnaryOp::Negate, "-"),
            Some(Kind::Tilde) => (UnaryOp::Complement, "~"),
            Some(Kind::Bang) => (UnaryOp::Not, "!"),
            _ => return self.increment(node),
        };
        let operand = self.child_expr(node);
        let plain = self.plain_type(&operand.ty, if op == UnaryOp::Not { &Type::BOOLEAN } else { &Type::INT });
        let ty = match op {
            _ if plain.is_error() => return Expr::error(span),
            UnaryOp::Not if plain == Type::BOOLEAN => plain,
            UnaryOp::Complement if plain.is_integral() => promote(&plain),
            UnaryOp::Plus | UnaryOp::Negate if plain.is_numeric() => promote(&plain),
            _ => {
                return self
                    .error(span, format!("bad operand type {} for unary operator '{symbol}'", self.show(&operand.ty)));
            }
        };
        let operand = self.coerce(operand, &ty);
        // A negative literal is one constant in a spec too, since 2147483648 alone is not an int.
        let folds = !self.is_in_spec() || (op == UnaryOp::Negate && node.has(Kind::Literal));
        let folded =
            operand.constant().zip(ty.as_primitive()).filter(|_| folds).and_then(|(it, ty)| folding::unary(op, it, ty));
        Expr::new(folded.map_or_else(|| ExprKind::Unary(op, Box::new(operand)), ExprKind::Constant), ty, span)
    }

    /// The type that an operator sees: a box's content, or for an element of a `\seq` the like of `other`.
    fn plain_type(&self, ty: &Type, other: &Type) -> Type {
        match ty {
            Type::Spec(SpecType::Element) => match self.types.unboxed_or_same(other) {
                Type::BOOLEAN => Type::BOOLEAN,
                other if other.is_numeric() && !other.is_integral() => other,
                _ => Type::Spec(SpecType::BigInt),
            },
            _ => self.types.unboxed_or_same(ty),
        }
    }

    pub(super) fn binary_expr(&mut self, node: &SyntaxNode) -> Expr {
        let Some(op) = node.operator().and_then(binary_op) else { return self.spec_expr(node) };
        let mut children = node.exprs();
        let left = self.optional_expr(children.next(), node);
        let right = match op {
            BinaryOp::And | BinaryOp::Or => {
                self.assuming(&left, op == BinaryOp::And, |it| it.optional_expr(children.next(), node))
            }
            _ => self.optional_expr(children.next(), node),
        };
        if self.has_bindings && matches!(op, BinaryOp::And | BinaryOp::Or) {
            self.check_disjoint_bindings(&left, &right, op == BinaryOp::Or);
        }
        self.binary(op, left, right, self.span(node))
    }

    pub fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
        let (left, right) = (self.non_void(left), self.non_void(right));
        if op == BinaryOp::Add && (self.is_string(&left.ty) || self.is_string(&right.ty)) {
            return self.concatenation(left, right, span);
        }
        if left.ty.is_error() || right.ty.is_error() {
            return self.erroneous_binary(op, left, right, span);
        }
        let Some((left_type, right_type)) = self.operand_types(op, &left.ty, &right.ty) else {
            let (one, other) = (self.show(&left.ty), self.show(&right.ty));
            return self.error_in(
                span,
                match op {
                    BinaryOp::Equal | BinaryOp::NotEqual => format!("incomparable types: {one} and {other}"),
                    _ => format!("bad operand types for binary operator '{}': {one} and {other}", symbol(op)),
                },
            );
        };
        let (left, right) = (self.coerce(left, &left_type), self.coerce(right, &right_type));
        // To javac, `1L >>> 2L` is no constant expression.
        let is_foldable = !(op == BinaryOp::ShiftRightUnsigned && left_type == Type::LONG && right_type == Type::LONG);
        let constants = left.constant().zip(right.constant()).filter(|_| is_foldable && !self.is_in_spec());
        let folded = constants.and_then(|(left, right)| folding::binary(op, left, right, &left_type));
        let kind = folded.map_or_else(|| ExprKind::Binary(op, Box::new(left), Box::new(right)), ExprKind::Constant);
        Expr::new(kind, if is_comparison(op) { Type::BOOLEAN } else { left_type }, span)
    }

    /// Keeps the operands of a condition, whose patterns still declare their variables.
    fn erroneous_binary(&self, op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
        match op {
            BinaryOp::And | BinaryOp::Or => {
                Expr::new(ExprKind::Binary(op, Box::new(left), Box::new(right)), Type::Error, span)
            }
            _ => Expr::error(span),
        }
    }

    fn is_string(&self, ty: &Type) -> bool {
        ty.is_class(KNOWN.string)
            || (matches!(ty, Type::Captured(_)) && self.types.without_variables(ty).is_class(KNOWN.string))
    }

    /// The types that the operands convert to, if the operator takes them.
    fn operand_types(&self, op: BinaryOp, left: &Type, right: &Type) -> Option<(Type, Type)> {
        use BinaryOp::*;
        let is_logical = matches!(op, And | Or | Implies);
        let one = self.plain_type(left, if is_logical { &Type::BOOLEAN } else { right });
        let other = self.plain_type(right, if is_logical { &Type::BOOLEAN } else { left });
        let both = |ty: Type| Some((ty.clone(), ty));
        let (are_numeric, are_integral) =
            (one.is_numeric() && other.is_numeric(), one.is_integral() && other.is_integral());
        let element = Type::Spec(SpecType::Element);
        match op {
            Equal | NotEqual if *left == element && (right.is_reference() || !other.is_numeric()) => {
                both(right.clone())
            }
            Equal | NotEqual if *right == element && (left.is_reference() || !one.is_numeric() || *left == element) => {
                both(left.clone())
            }
            Equal | NotEqual if left.is_reference() && right.is_reference() => {
                self.types.is_castable(left, right).then(|| (left.clone(), right.clone()))
            }
            Equal | NotEqual if one == other && !are_numeric => both(one),
            And | Or | Implies | BitAnd | BitOr | BitXor if one == Type::BOOLEAN && other == Type::BOOLEAN => both(one),
            And | Or | Implies => None,
            ShiftLeft | ShiftRight | ShiftRightUnsigned => are_integral.then(|| (promote(&one), promote(&other))),
            BitAnd | BitOr | BitXor if !are_integral => None,
            _ if are_numeric => both(promote_both(&one, &other)),
            _ => None,
        }
    }

    fn concatenation(&self, left: Expr, right: Expr, span: Span) -> Expr {
        let string = Type::class(KNOWN.string);
        if let Some((one, other)) = left.constant().zip(right.constant()) {
            let mut text = Vec::new();
            folding::append_text(&mut text, one, &left.ty);
            folding::append_text(&mut text, other, &right.ty);
            return Expr::new(ExprKind::Constant(Constant::String(text.into())), string, span);
        }
        let mut parts = if let ExprKind::Concat(parts) = left.kind { parts } else { vec![left] };
        parts.push(right);
        Expr::new(ExprKind::Concat(parts), string, span)
    }
}

fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

/// Each operator with its token, and that of its compound assignment.
const OPERATORS: [(BinaryOp, Kind, Option<Kind>); 19] = [
    (BinaryOp::Add, Kind::Plus, Some(Kind::PlusEq)),
    (BinaryOp::Equal, Kind::EqEq, None),
    (BinaryOp::NotEqual, Kind::BangEq, None),
    (BinaryOp::And, Kind::AmpAmp, None),
    (BinaryOp::Or, Kind::PipePipe, None),
    (BinaryOp::Less, Kind::Lt, None),
    (BinaryOp::LessOrEqual, Kind::LtEq, None),
    (BinaryOp::Greater, Kind::Gt, None),
    (BinaryOp::GreaterOrEqual, Kind::GtEq, None),
    (BinaryOp::Subtract, Kind::Minus, Some(Kind::MinusEq)),
    (BinaryOp::Multiply, Kind::Star, Some(Kind::StarEq)),
    (BinaryOp::Divide, Kind::Slash, Some(Kind::SlashEq)),
    (BinaryOp::Remainder, Kind::Percent, Some(Kind::PercentEq)),
    (BinaryOp::ShiftLeft, Kind::Shl, Some(Kind::ShlEq)),
    (BinaryOp::ShiftRight, Kind::Shr, Some(Kind::ShrEq)),
    (BinaryOp::ShiftRightUnsigned, Kind::Ushr, Some(Kind::UshrEq)),
    (BinaryOp::BitAnd, Kind::Amp, Some(Kind::AmpEq)),
    (BinaryOp::BitOr, Kind::Pipe, Some(Kind::PipeEq)),
    (BinaryOp::BitXor, Kind::Caret, Some(Kind::CaretEq)),
];

/// The Java operator of a token, which may be a compound assignment.
pub(crate) fn binary_op(token: Kind) -> Option<BinaryOp> {
    OPERATORS.iter().find(|it| it.1 == token || it.2 == Some(token)).map(|it| it.0)
}

fn symbol(op: BinaryOp) -> &'static str {
    OPERATORS.iter().find(|it| it.0 == op).and_then(|it| it.1.fixed_text()).unwrap_or("==>")
}
