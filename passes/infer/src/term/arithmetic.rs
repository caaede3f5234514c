//! Sums, products and comparisons. Their rules overlook overflow, which the proof of a guess does not.

use jvouch_semantics::model::Primitive;
use jvouch_semantics::tree::{BinaryOp, BinaryOp::*};

use super::{Kind, Term};

/// A constant, and the multiples of other terms in the order in which they first stand.
#[derive(Default)]
struct Sum {
    parts: Vec<(Term, i128)>,
    constant: i128,
    width: Option<Primitive>,
    /// How many constants and other terms went into it.
    leaves: usize,
}

impl Sum {
    fn of(left: &Term, sign: i128, right: &Term, width: Option<Primitive>) -> Sum {
        let mut sum = Sum { width, ..Sum::default() };
        sum.add(left, 1);
        sum.add(right, sign);
        sum.parts.retain(|(_, factor)| *factor != 0);
        sum
    }

    fn add(&mut self, term: &Term, factor: i128) {
        let is_unknown = term.has(&|kind| *kind == Kind::Unknown);
        self.leaves += 1;
        match term.parts() {
            _ if let Some(value) = term.literal::<i32>() => self.constant += i128::from(value) * factor,
            (Kind::Binary(op @ (Add | Subtract), width), [left, right])
                if self.width.zip(*width).is_none_or(|(outer, inner)| outer == inner) =>
            {
                (self.width, self.leaves) = (self.width.or(*width), self.leaves - 1);
                self.add(left, factor);
                self.add(right, if *op == Add { factor } else { -factor });
            }
            _ => match self.parts.iter_mut().find(|(own, _)| own == term && !is_unknown) {
                Some((_, own)) => *own += factor,
                None => self.parts.push((term.clone(), factor)),
            },
        }
    }

    /// What is added comes first, then what is taken away.
    fn term(mut self) -> Term {
        let node = |op, left: Term, right: Term| Term::new(Kind::Binary(op, self.width), [left, right]);
        self.parts.sort_by_key(|(_, factor)| *factor < 0);
        let starts_with_constant = self.parts.first().is_none_or(|(_, factor)| *factor < 0);
        let times = |(term, factor): (Term, i128)| {
            (if factor.abs() == 1 { term } else { node(Multiply, Term::number(factor.abs()), term) }, factor > 0)
        };
        let mut parts: Vec<_> = self.parts.into_iter().map(times).collect();
        if starts_with_constant {
            parts.insert(0, (Term::number(self.constant), true));
        } else if self.constant != 0 {
            parts.push((Term::number(self.constant.abs()), self.constant > 0));
        }
        let (first, _) = parts.remove(0);
        parts.into_iter().fold(first, |sum, (part, is_added)| node(if is_added { Add } else { Subtract }, sum, part))
    }
}

impl Term {
    pub fn number(value: i128) -> Term {
        if i32::try_from(value).is_ok() { Term::atom(value) } else { Term::atom(format!("{value}L")) }
    }

    pub fn plus(&self, offset: i32) -> Term {
        self.binary(Add, &Term::atom(offset))
    }

    pub fn binary(&self, op: BinaryOp, right: &Term) -> Term {
        self.arithmetic(op, None, right)
    }

    pub fn arithmetic(&self, op: BinaryOp, width: Option<Primitive>, right: &Term) -> Term {
        let simplified = match (op, self.literal::<i32>(), right.literal::<i32>()) {
            (And | Or | Implies, ..) => self.connect(op, right),
            (Add | Subtract, ..) => {
                let sum = Sum::of(self, if op == Add { 1 } else { -1 }, right, width);
                // A sum of the code keeps its shape if nothing cancels, and then wraps just as the code's does.
                (width.is_none() || sum.parts.len() + usize::from(sum.constant != 0) < sum.leaves).then(|| sum.term())
            }
            (Multiply, Some(1), _) => Some(right.clone()),
            (Multiply, _, Some(1)) => Some(self.clone()),
            (Multiply, Some(0), _) | (Multiply, _, Some(0)) => Some(Term::atom(0)),
            (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, ..) => self.compare(op, right),
            _ => None,
        };
        simplified.unwrap_or_else(|| Term::new(Kind::Binary(op, width), [self.clone(), right.clone()]))
    }

    /// The same sum or product in arithmetic that never wraps.
    pub fn unbounded(&self) -> Term {
        match self.parts() {
            (Kind::Binary(op @ (Add | Subtract | Multiply), _), [left, right]) => {
                left.unbounded().binary(*op, &right.unbounded())
            }
            _ => self.clone(),
        }
    }

    /// The term as `factor * variable + rest`, where the rest is free of the variable.
    pub fn linear_in(&self, variable: &Term) -> Option<(i128, Term)> {
        let mut sum = Sum::of(self, 1, &Term::atom(0), None);
        let factor = sum.parts.extract_if(.., |(part, _)| part == variable).map(|(_, factor)| factor).sum();
        let rest = sum.term();
        (!rest.mentions(variable)).then_some((factor, rest))
    }

    /// For `self < right` and its like, the same comparison as one of `factor * variable` with a limit.
    pub fn solved_for(&self, right: &Term, variable: &Term) -> Option<(i128, Term)> {
        let ((own, rest), (other, other_rest)) = (self.linear_in(variable)?, right.linear_in(variable)?);
        Some((own - other, other_rest.binary(Subtract, &rest)))
    }

    fn ends_with(&self, op: BinaryOp, constant: i32) -> bool {
        matches!(self.parts(), (Kind::Binary(own, _), [_, last]) if *own == op && last.literal() == Some(constant))
    }

    fn is_length(&self) -> bool {
        matches!(self.kind(), Kind::Field { name, is_final: true } | Kind::Call { name, query: None, .. } if *name == "length")
    }

    fn compare(&self, op: BinaryOp, right: &Term) -> Option<Term> {
        let difference = Sum::of(self, -1, right, None);
        if difference.parts.is_empty() {
            return Some(Term::atom(match difference.constant.signum() {
                -1 => matches!(op, NotEqual | Less | LessOrEqual),
                0 => matches!(op, Equal | LessOrEqual | GreaterOrEqual),
                _ => matches!(op, NotEqual | Greater | GreaterOrEqual),
            }));
        }
        let is_null = *right == Term::atom("null");
        match (op, self.parts()) {
            (Equal | NotEqual, _) if let Some(value) = right.literal::<bool>() => {
                Some(if value == (op == Equal) { self.clone() } else { self.not() })
            }
            (Equal | NotEqual, (Kind::Atom(_) | Kind::This | Kind::Fresh(_) | Kind::Concat | Kind::Text, _))
                if is_null =>
            {
                Some(Term::atom(op == NotEqual))
            }
            (Equal | NotEqual, (Kind::Cast(_), [operand])) if is_null => Some(operand.binary(op, right)),
            (_, (Kind::Conditional, [condition, then, otherwise])) if matches!(right.kind(), Kind::Atom(_)) => {
                let sides = [then, otherwise].map(|side| side.binary(op, right));
                sides.iter().any(|it| it.literal::<bool>().is_some()).then(|| condition.choose(&sides[0], &sides[1]))
            }
            (LessOrEqual | Greater, _) if self.literal() == Some(0) && right.is_length() => {
                Some(Term::atom(op == LessOrEqual))
            }
            (GreaterOrEqual | Less, _) if self.is_length() && right.literal() == Some(0) => {
                Some(Term::atom(op == GreaterOrEqual))
            }
            (Less, _) if self.ends_with(Subtract, 1) => Some(self.plus(1).binary(LessOrEqual, right)),
            (Less, _) if right.ends_with(Add, 1) => Some(self.binary(LessOrEqual, &right.plus(-1))),
            _ => None,
        }
    }

    /// `Math.max` of the two, or else `Math.min`.
    pub fn extreme(&self, is_max: bool, other: &Term) -> Term {
        let at_most = |low: &Term, high: &Term| low.binary(LessOrEqual, high).literal() == Some(true);
        match (at_most(self, other), at_most(other, self)) {
            (true, _) => if is_max { other } else { self }.clone(),
            (_, true) => if is_max { self } else { other }.clone(),
            _ => Term::atom("Math").call(if is_max { "max" } else { "min" }, &[self.clone(), other.clone()]),
        }
    }
}
