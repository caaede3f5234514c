//! Ranges of integers. Operations over-approximate, so a result may be too wide but never too narrow.

use jvouch_ir::Width;

/// Both ends are included. `i128::MIN` and `i128::MAX` stand for no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

/// The constants in terms stay below this in magnitude, so that small adjustments cannot overflow.
pub(crate) const LIMIT: i128 = 1 << 126;

fn finite(bound: i128) -> Option<i128> {
    (-LIMIT < bound && bound < LIMIT).then_some(bound)
}

impl Interval {
    pub const ALL: Interval = Interval { low: i128::MIN, high: i128::MAX };

    pub fn new(low: Option<i128>, high: Option<i128>) -> Interval {
        Interval { low: low.and_then(finite).unwrap_or(i128::MIN), high: high.and_then(finite).unwrap_or(i128::MAX) }
    }

    pub fn between(low: i128, high: i128) -> Interval {
        Interval::new(Some(low), Some(high))
    }

    pub fn point(value: i128) -> Interval {
        Interval::between(value, value)
    }

    pub fn of_width(width: Width) -> Interval {
        Interval::between(width.min(), width.max())
    }

    pub fn lower(self) -> Option<i128> {
        finite(self.low)
    }

    pub fn upper(self) -> Option<i128> {
        finite(self.high)
    }

    pub fn only_value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn plus(self, other: Interval) -> Interval {
        let add = |one: Option<i128>, other: Option<i128>| Some(one? + other?);
        Interval::new(add(self.lower(), other.lower()), add(self.upper(), other.upper()))
    }

    pub fn scaled(self, factor: i128) -> Interval {
        let scale = |bound: Option<i128>| bound?.checked_mul(factor);
        match factor {
            0 => Interval::point(0),
            1 => self,
            2.. => Interval::new(scale(self.lower()), scale(self.upper())),
            _ => Interval::new(scale(self.upper()), scale(self.lower())),
        }
    }

    pub fn times(self, other: Interval) -> Interval {
        match (other.lower(), other.upper()) {
            (Some(low), Some(high)) => self.scaled(low).hull(self.scaled(high)),
            _ if self.low >= 0 && other.low >= 0 => Interval::new(self.low.checked_mul(other.low), None),
            _ => Interval::ALL,
        }
    }

    /// The quotients by a positive divisor, rounded down.
    pub fn floor(self, divisor: i128) -> Interval {
        Interval::new(self.lower().map(|it| it.div_euclid(divisor)), self.upper().map(|it| it.div_euclid(divisor)))
    }

    /// The integers whose product with a nonzero factor lies in this range.
    pub fn unscaled(self, factor: i128) -> Interval {
        let (range, factor) = if factor < 0 { (self.scaled(-1), -factor) } else { (self, factor) };
        Interval::new(range.lower().map(|it| -(-it).div_euclid(factor)), range.upper().map(|it| it.div_euclid(factor)))
    }

    /// The range together with its negation.
    pub fn mirrored(self) -> Interval {
        self.hull(self.scaled(-1))
    }
}
