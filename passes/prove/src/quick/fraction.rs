//! Exact fractions, in machine integers while they fit. `BigRational` alone would allocate in each step of a pivot.

use std::rc::Rc;

use num_integer::gcd;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

/// A fraction in lowest terms, with a positive denominator. It is `Big` only if it cannot be `Small`, so equal values
/// have equal representations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fraction {
    /// A numerator that can be negated, and the denominator.
    Small(i128, i128),
    Big(Rc<BigRational>),
}
use Fraction::{Big, Small};

fn product(one: i128, other: i128) -> Option<i128> {
    match (i64::try_from(one), i64::try_from(other)) {
        (Ok(one), Ok(other)) => Some(i128::from(one) * i128::from(other)),
        _ => one.checked_mul(other),
    }
}

fn reduced(numerator: i128, denominator: i128) -> Option<Fraction> {
    match (numerator, denominator) {
        (i128::MIN, _) => None,
        (_, 1) => Some(Small(numerator, 1)),
        _ => {
            let divisor = gcd(numerator, denominator);
            Some(if divisor == 1 {
                Small(numerator, denominator)
            } else {
                Small(numerator / divisor, denominator / divisor)
            })
        }
    }
}

impl Fraction {
    pub const ZERO: Fraction = Fraction::whole(0);

    pub const fn whole(numerator: i128) -> Fraction {
        Small(numerator, 1)
    }

    fn of_big(value: BigRational) -> Fraction {
        match (value.numer().to_i128(), value.denom().to_i128()) {
            (Some(numerator), Some(denominator)) if numerator != i128::MIN => Small(numerator, denominator),
            _ => Big(Rc::new(value)),
        }
    }

    fn big(&self) -> BigRational {
        match self {
            Small(numerator, denominator) => BigRational::new_raw((*numerator).into(), (*denominator).into()),
            Big(value) => (**value).clone(),
        }
    }

    pub fn plus(&self, other: &Fraction) -> Fraction {
        let small = || match (self, other) {
            (&Small(a, b), &Small(c, d)) if b == d => reduced(a.checked_add(c)?, b),
            (&Small(a, b), &Small(c, d)) => {
                let common = gcd(b, d);
                let (b, rest) = (b / common, d / common);
                reduced(product(a, rest)?.checked_add(product(c, b)?)?, product(b, d)?)
            }
            _ => None,
        };
        small().unwrap_or_else(|| Fraction::of_big(self.big() + other.big()))
    }

    pub fn times(&self, other: &Fraction) -> Fraction {
        let small = || match (self, other) {
            (&Small(a, 1), &Small(c, 1)) => reduced(product(a, c)?, 1),
            (&Small(a, b), &Small(c, d)) => {
                let (left, right) = (gcd(a, d), gcd(c, b));
                let numerator = product(a / left, c / right).filter(|it| *it != i128::MIN)?;
                Some(Small(numerator, product(b / right, d / left)?))
            }
            _ => None,
        };
        small().unwrap_or_else(|| Fraction::of_big(self.big() * other.big()))
    }

    pub fn negated(&self) -> Fraction {
        match *self {
            Small(numerator, denominator) => Small(-numerator, denominator),
            Big(_) => Fraction::of_big(-self.big()),
        }
    }

    /// The reciprocal. The fraction must not be zero.
    pub fn inverse(&self) -> Fraction {
        match *self {
            Small(numerator, denominator) => Small(denominator * numerator.signum(), numerator.abs()),
            Big(_) => Fraction::of_big(self.big().recip()),
        }
    }

    /// The cost of the step that produced this fraction, relative to a step on small integers.
    pub fn cost(&self) -> u64 {
        match self {
            Small(_, 1) => 1,
            Small(..) => 4,
            Big(value) => value.numer().bits() + value.denom().bits(),
        }
    }

    pub fn is_positive(&self) -> bool {
        match self {
            Small(numerator, _) => *numerator > 0,
            Big(value) => value.is_positive(),
        }
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Small(1 | -1, 1))
    }

    pub fn is_integer(&self) -> bool {
        match self {
            Small(_, denominator) => *denominator == 1,
            Big(value) => value.is_integer(),
        }
    }

    pub fn as_integer(&self) -> Option<i128> {
        if let Small(numerator, 1) = self { Some(*numerator) } else { None }
    }

    /// The fractional part, as a numerator and a denominator.
    pub fn excess(&self) -> Option<(i128, i128)> {
        match self {
            Small(numerator, denominator) => Some((numerator.rem_euclid(*denominator), *denominator)),
            Big(value) => Some(((&**value - value.floor()).numer().to_i128()?, value.denom().to_i128()?)),
        }
    }

    /// Rounds down, saturating at the ends of `i128`. Comparisons with bounds stay correct, since bounds are smaller.
    pub fn floor(&self) -> i128 {
        match self {
            Small(numerator, 1) => *numerator,
            Small(numerator, denominator) => numerator.div_euclid(*denominator),
            Big(value) => {
                value.floor().numer().to_i128().unwrap_or(if value.is_positive() { i128::MAX } else { i128::MIN })
            }
        }
    }

    pub fn nearest(&self) -> i128 {
        if self.is_integer() { self.floor() } else { self.plus(&Small(1, 2)).floor() }
    }

    pub fn is_below(&self, bound: i128) -> bool {
        self.floor() < bound
    }

    pub fn is_above(&self, bound: i128) -> bool {
        let floor = self.floor();
        floor > bound || floor == bound && !self.is_integer()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn machine_arithmetic_agrees_with_unbounded() {
        let numbers = [1, 2, 6, 1 << 62, (1 << 64) + 1, 10i128.pow(36), i128::MAX];
        let signed = numbers.iter().flat_map(|it| [*it, -it]).chain([0]);
        let all: Vec<Fraction> = signed.flat_map(|it| numbers.map(|below| reduced(it, below).unwrap())).collect();
        for (one, other) in all.iter().flat_map(|one| all.iter().map(move |other| (one, other))) {
            assert_eq!(one.plus(other), Fraction::of_big(one.big() + other.big()));
            let product = one.times(other);
            assert_eq!(product, Fraction::of_big(one.big() * other.big()));
            let two = Fraction::whole(2).big();
            assert_eq!((product.is_below(2), product.is_above(2)), (product.big() < two, product.big() > two));
        }
    }
}
