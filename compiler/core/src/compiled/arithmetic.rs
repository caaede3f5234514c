//! Arithmetic, conversions and comparisons. Each instruction means what Java's operator of its type does.

use jvouch_classfile::BaseType;
use jvouch_classfile::code::{Arithmetic, Relation};
use jvouch_semantics::tree::{Conversion, UnaryOp};

use super::linking::primitive_type;
use super::*;

fn operator(arithmetic: Arithmetic) -> BinaryOp {
    match arithmetic {
        Arithmetic::Add => BinaryOp::Add,
        Arithmetic::Subtract => BinaryOp::Subtract,
        Arithmetic::Multiply => BinaryOp::Multiply,
        Arithmetic::Divide => BinaryOp::Divide,
        Arithmetic::Remainder => BinaryOp::Remainder,
        Arithmetic::ShiftLeft => BinaryOp::ShiftLeft,
        Arithmetic::ShiftRight => BinaryOp::ShiftRight,
        Arithmetic::ShiftRightUnsigned => BinaryOp::ShiftRightUnsigned,
        Arithmetic::And => BinaryOp::BitAnd,
        Arithmetic::Or => BinaryOp::BitOr,
        Arithmetic::Xor => BinaryOp::BitXor,
    }
}

/// The relation's operator, that of its opposite, and whether it holds between `sign` and zero.
fn comparison(relation: Relation, sign: i8) -> (BinaryOp, BinaryOp, bool) {
    use BinaryOp::*;
    match relation {
        Relation::Equal => (Equal, NotEqual, sign == 0),
        Relation::NotEqual => (NotEqual, Equal, sign != 0),
        Relation::Less => (Less, GreaterOrEqual, sign < 0),
        Relation::GreaterOrEqual => (GreaterOrEqual, Less, sign >= 0),
        Relation::Greater => (Greater, LessOrEqual, sign > 0),
        Relation::LessOrEqual => (LessOrEqual, Greater, sign <= 0),
    }
}

impl Reader<'_> {
    /// Whether an `int` instruction on these stands for an operator of `boolean`.
    fn are_truth_values(&self, left: &Operand, right: &Operand) -> bool {
        left.fits(self.db, &Type::BOOLEAN) && right.fits(self.db, &Type::BOOLEAN)
    }

    pub(super) fn arithmetic(&mut self, kind: BaseType, arithmetic: Arithmetic) -> Option<()> {
        use BinaryOp::*;
        let (op, mut right, left) = (operator(arithmetic), self.pop()?, self.pop()?);
        let is_logical = kind == BaseType::Int && matches!(op, BitAnd | BitOr | BitXor);
        let ty = if is_logical && self.are_truth_values(&left, &right) { Type::BOOLEAN } else { primitive_type(kind) };
        let may_fail =
            matches!(op, Divide | Remainder) && ty.is_integral() && integer_value(&right.expr).is_none_or(|it| it == 0);
        if may_fail {
            right = self.saved(right);
        }
        let is_shift = matches!(op, ShiftLeft | ShiftRight | ShiftRightUnsigned);
        let (left, right) = (left.to(self.db, &ty)?, right.to(self.db, if is_shift { &Type::INT } else { &ty })?);
        if may_fail {
            self.check(Check::NonZero(right.clone()));
        }
        self.push(binary(op, left, right, ty));
        Some(())
    }

    pub(super) fn increment(&mut self, index: u16, amount: i16) -> Option<()> {
        let old = self.frame.locals.get(&index)?.value()?.clone().to(self.db, &Type::INT)?;
        let new = self.saved(binary(BinaryOp::Add, old, int(amount.into()), Type::INT).into());
        self.frame.store(index, Entry::Value(new));
        Some(())
    }

    pub(super) fn negate(&mut self, kind: BaseType) -> Option<()> {
        let ty = primitive_type(kind);
        let operand = self.pop_as(&ty)?;
        self.push(expr(ExprKind::Unary(UnaryOp::Negate, Box::new(operand)), ty));
        Some(())
    }

    pub(super) fn convert(&mut self, from: BaseType, to: BaseType) -> Option<()> {
        let operand = self.pop_as(&primitive_type(from))?;
        self.push(converted(Conversion::Numeric, operand, &primitive_type(to), true));
        Some(())
    }

    pub(super) fn compare(&mut self, kind: BaseType, unordered: i8) -> Option<()> {
        let ty = primitive_type(kind);
        let (right, left) = (self.pop_as(&ty)?, self.pop_as(&ty)?);
        let [left, right] = [left, right].map(|it| self.saved(it.into()).expr);
        let holds = |op| test(op, left.clone(), right.clone());
        // NaN fails both tests, and so gives the last value.
        let (op, sign) = if unordered < 0 { (BinaryOp::Greater, 1) } else { (BinaryOp::Less, -1) };
        let order = choice(holds(op), int(sign), choice(holds(BinaryOp::Equal), int(0), int(-sign)));
        self.push(Operand { expr: order, known: Known::Order { left: left.into(), right: right.into(), unordered } });
        Some(())
    }

    /// Pops two operands, and says whether the relation holds between them.
    pub(super) fn condition(&mut self, kind: Kind, relation: Relation) -> Option<Expr> {
        let (right, left) = (self.pop()?, self.pop()?);
        let is_against_zero = right.expr == int(0);
        if let (Known::Order { left, right, unordered }, true) = (&left.known, is_against_zero) {
            let (op, opposite, holds_for_nan) = comparison(relation, *unordered);
            let holds = |op| test(op, (**left).clone(), (**right).clone());
            return Some(if holds_for_nan && !left.ty.is_integral() { not(holds(opposite)) } else { holds(op) });
        }
        let (op, ..) = comparison(relation, 0);
        let ty = match kind {
            None => Type::object(),
            _ if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) && self.are_truth_values(&left, &right) => {
                Type::BOOLEAN
            }
            _ => Type::INT,
        };
        let left = left.to(self.db, &ty)?;
        Some(match op {
            BinaryOp::Equal if ty == Type::BOOLEAN && is_against_zero => not(left),
            _ if ty == Type::BOOLEAN && is_against_zero => left,
            _ => test(op, left, right.to(self.db, &ty)?),
        })
    }
}
