//! Operators and conversions on primitive values, for code and specs alike.

use jvouch_ir::{BitOp, FloatOp, Op, Sort, Term, Width};
use jvouch_semantics::Arith;
use jvouch_semantics::model::Type;
use jvouch_semantics::tree::{BinaryOp, UnaryOp};

use super::{sort_of, width_of};

/// The result of an operation, and the conditions under which the operation does not fail.
pub(crate) struct Checks {
    pub value: Term,
    pub divisor_is_not_zero: Term,
    /// That the result does not overflow. This is `true` unless the arithmetic mode makes overflow an error.
    pub fits: Term,
}

fn is_float(sort: &Sort) -> bool {
    matches!(sort, Sort::Float32 | Sort::Float64)
}

fn float(op: FloatOp, operands: &[&Term], sort: Sort) -> Term {
    Term::op(Op::Float(op), operands.iter().copied().cloned().collect(), sort)
}

impl Checks {
    fn exact(value: Term) -> Checks {
        Checks { value, divisor_is_not_zero: Term::bool(true), fits: Term::bool(true) }
    }

    fn in_range(value: Term, ty: &Type, arith: Arith) -> Checks {
        match (width_of(ty), arith) {
            (None, _) | (_, Arith::Math) => Checks::exact(value),
            (Some(width), Arith::Java) => Checks::exact(value.wrap(width)),
            (Some(width), Arith::Safe) => Checks { fits: value.fits(width), ..Checks::exact(value.wrap(width)) },
        }
    }

    pub(crate) fn unary(op: UnaryOp, operand: &Term, ty: &Type, arith: Arith) -> Checks {
        match op {
            UnaryOp::Plus => Checks::exact(operand.clone()),
            UnaryOp::Not => Checks::exact(operand.not()),
            UnaryOp::Complement => Checks::exact(Term::int(-1).minus(operand)),
            UnaryOp::Negate if is_float(operand.sort()) => {
                Checks::exact(float(FloatOp::Negate, &[operand], sort_of(ty)))
            }
            UnaryOp::Negate => Checks::in_range(Term::int(0).minus(operand), ty, arith),
        }
    }

    /// None for a bit operation on unbounded integers. `ty` is the type of the result.
    pub(crate) fn binary(op: BinaryOp, left: &Term, right: &Term, ty: &Type, arith: Arith) -> Option<Checks> {
        use BinaryOp::*;
        if is_float(left.sort()) {
            return Checks::float_binary(op, left, right).map(Checks::exact);
        }
        let is_boolean = *left.sort() == Sort::Bool;
        let integer = |op| Term::op(op, vec![left.clone(), right.clone()], Sort::Int);
        let bits = |op| {
            let width = width_of(ty)?;
            let operand = |it: &Term| {
                if arith == Arith::Math || it.address() == right.address() { it.wrap(width) } else { it.clone() }
            };
            Some(Checks::exact(Term::op(Op::Bits(op, width), vec![operand(left), operand(right)], Sort::Int)))
        };
        let divisor_is_not_zero = || right.differs(&Term::int(0));
        Some(match op {
            And => Checks::exact(left.and(right)),
            Or => Checks::exact(left.or(right)),
            Implies => Checks::exact(left.implies(right)),
            BitAnd if is_boolean => Checks::exact(left.and(right)),
            BitOr if is_boolean => Checks::exact(left.or(right)),
            BitXor if is_boolean => Checks::exact(left.differs(right)),
            Equal => Checks::exact(left.equals(right)),
            NotEqual => Checks::exact(left.differs(right)),
            Less => Checks::exact(left.less(right)),
            LessOrEqual => Checks::exact(left.at_most(right)),
            Greater => Checks::exact(right.less(left)),
            GreaterOrEqual => Checks::exact(right.at_most(left)),
            Add => Checks::in_range(left.plus(right), ty, arith),
            Subtract => Checks::in_range(left.minus(right), ty, arith),
            Multiply => Checks::in_range(left.times(right), ty, arith),
            Divide => Checks {
                divisor_is_not_zero: divisor_is_not_zero(),
                ..Checks::in_range(integer(Op::Divide), ty, arith)
            },
            Remainder => Checks { divisor_is_not_zero: divisor_is_not_zero(), ..Checks::exact(integer(Op::Remainder)) },
            BitAnd => bits(BitOp::And)?,
            BitOr => bits(BitOp::Or)?,
            BitXor => bits(BitOp::Xor)?,
            ShiftLeft => bits(BitOp::ShiftLeft)?,
            ShiftRight => bits(BitOp::ShiftRight)?,
            ShiftRightUnsigned => bits(BitOp::ShiftRightUnsigned)?,
        })
    }

    fn float_binary(op: BinaryOp, left: &Term, right: &Term) -> Option<Term> {
        let compute = |op| float(op, &[left, right], left.sort().clone());
        Some(match op {
            BinaryOp::Add => compute(FloatOp::Add),
            BinaryOp::Subtract => compute(FloatOp::Subtract),
            BinaryOp::Multiply => compute(FloatOp::Multiply),
            BinaryOp::Divide => compute(FloatOp::Divide),
            BinaryOp::Remainder => compute(FloatOp::Remainder),
            BinaryOp::Equal => float(FloatOp::Equal, &[left, right], Sort::Bool),
            BinaryOp::NotEqual => float(FloatOp::Equal, &[left, right], Sort::Bool).not(),
            BinaryOp::Less => float(FloatOp::Less, &[left, right], Sort::Bool),
            BinaryOp::LessOrEqual => float(FloatOp::LessOrEqual, &[left, right], Sort::Bool),
            BinaryOp::Greater => float(FloatOp::Less, &[right, left], Sort::Bool),
            BinaryOp::GreaterOrEqual => float(FloatOp::LessOrEqual, &[right, left], Sort::Bool),
            _ => return None,
        })
    }

    /// A conversion between numeric types. Narrowing wraps around even where arithmetic does not.
    pub(crate) fn convert(value: &Term, from: &Type, to: &Type, arith: Arith) -> Checks {
        let sort = sort_of(to);
        match (is_float(value.sort()), is_float(&sort), width_of(to)) {
            _ if *value.sort() == sort && sort != Sort::Int => Checks::exact(value.clone()),
            (true, true, _) => Checks::exact(float(FloatOp::Convert, &[value], sort)),
            (false, true, _) => {
                let is_machine = width_of(from).is_some() && arith != Arith::Math;
                Checks::exact(float(
                    FloatOp::Convert,
                    &[&if is_machine { value.clone() } else { value.wrap(Width::LONG) }],
                    sort,
                ))
            }
            (true, false, width) => {
                let wide = width.filter(|it| it.bits <= 32).map_or(Width::LONG, |_| Width::INT);
                let truncated = float(FloatOp::ToInt(wide), &[value], Sort::Int);
                Checks::exact(width.filter(|it| it.bits < 32).map_or(truncated.clone(), |it| truncated.wrap(it)))
            }
            (false, false, None) => Checks::exact(value.clone()),
            (false, false, Some(width)) => match width_of(from) {
                Some(old) if width.min() <= old.min() && old.max() <= width.max() => Checks::exact(value.clone()),
                None if arith == Arith::Math && width.bits >= 32 => Checks::exact(value.clone()),
                _ => Checks::in_range(value.clone(), to, if arith == Arith::Safe { Arith::Safe } else { Arith::Java }),
            },
        }
    }
}
