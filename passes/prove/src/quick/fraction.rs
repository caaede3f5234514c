//! Exact fractions of machine integers. An overflow gives up.

use jvouch_wp::gcd;

use super::GaveUp;

/// In lowest terms, with a positive denominator and a numerator that can be negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    numerator: i128,
    denominator: i128,
}

fn product(one: i128, other: i128) -> Result<i128, GaveUp> {
    match (i64::try_from(one), i64::try_from(other)) {
        (Ok(one), Ok(other)) => Ok(i128::from(one) * i128::from(other)),
        _ => one.checked_mul(other).ok_or(GaveUp),
    }
}

impl Fraction {
    pub const ZERO: Fraction = Fraction::whole(0);

    pub const fn whole(numerator: i128) -> Fraction {
        Fraction { numerator, denominator: 1 }
    }

    fn reduced(numerator: i128, denominator: i128) -> Result<Fraction, GaveUp> {
        match (numerator, denominator) {
            (i128::MIN, _) => Err(GaveUp),
            (_, 1) => Ok(Fraction::whole(numerator)),
            _ => {
                let divisor = gcd(numerator, denominator);
                Ok(Fraction { numerator: numerator / divisor, denominator: denominator / divisor })
            }
        }
    }

    pub fn plus(self, other: Fraction) -> Result<Fraction, GaveUp> {
        if self.denominator == other.denominator {
            return Fraction::reduced(self.numerator.checked_add(other.numerator).ok_or(GaveUp)?, self.denominator);
        }
        let numerator =
            product(self.numerator, other.denominator)?.checked_add(product(other.numerator, self.denominator)?);
        Fraction::reduced(numerator.ok_or(GaveUp)?, product(self.denominator, other.denominator)?)
    }

    pub fn times(self, other: Fraction) -> Result<Fraction, GaveUp> {
        Fraction::reduced(product(self.numerator, other.numerator)?, product(self.denominator, other.denominator)?)
    }

    pub fn negated(self) -> Fraction {
        Fraction { numerator: -self.numerator, ..self }
    }

    /// Of a fraction that is not zero.
    pub fn inverse(self) -> Fraction {
        Fraction { numerator: self.denominator * self.numerator.signum(), denominator: self.numerator.abs() }
    }

    pub fn is_positive(self) -> bool {
        self.numerator > 0
    }

    pub fn is_unit(self) -> bool {
        self.denominator == 1 && self.numerator.abs() == 1
    }

    pub fn as_integer(self) -> Option<i128> {
        (self.denominator == 1).then_some(self.numerator)
    }

    pub fn floor(self) -> i128 {
        self.as_integer().unwrap_or_else(|| self.numerator.div_euclid(self.denominator))
    }

    pub fn truncated(self) -> i128 {
        self.as_integer().unwrap_or_else(|| self.numerator / self.denominator)
    }

    pub fn is_below(self, bound: i128) -> bool {
        self.floor() < bound
    }

    pub fn is_above(self, bound: i128) -> bool {
        self.negated().is_below(-bound)
    }
}
