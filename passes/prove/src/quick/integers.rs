//! From a rational solution to one in integers: small moves first, and then splits.
//!
//! A move keeps all bounds, and a split is a case distinction on a form with integer coefficients. So no choice here can
//! lose a solution.

use num_integer::Integer;

use super::clauses::Literal;
use super::encode::{Meaning, Sum};
use super::fraction::Fraction;
use super::simplex::Column;
use super::{GaveUp, Item, Quick};

/// A split's form is at most this long, and its coefficients at most this large.
const MOST_PARTS: usize = 12;
const LARGEST_COEFFICIENT: i128 = 1 << 70;
/// One split in this many is on a single column, which makes the search terminate if all columns are bounded.
const PLAIN_SPLITS: u32 = 4;

/// The two smallest factors, one of each sign, for which `value + factor * coefficient` is an integer.
fn completions(value: &Fraction, coefficient: &Fraction) -> Option<[i128; 2]> {
    let ((excess, denominator), (step, period)) = (value.excess()?, coefficient.excess()?);
    let missing = (period % denominator == 0).then(|| (denominator - excess) * (period / denominator))?;
    let inverse = step.extended_gcd(&period).x;
    let up = missing.checked_mul(inverse)?.rem_euclid(period);
    Some(if up <= period - up { [up, up - period] } else { [up - period, up] })
}

impl Quick {
    /// The relevant columns whose values are not integers, oldest first.
    pub(super) fn fractional(&mut self) -> Vec<Column> {
        let fractional = |item: &Item| match *item {
            Item::Number(column) if !matches!(self.encoding.meanings[column as usize], Meaning::Sum(_)) => {
                (!self.simplex.value(column).is_integer()).then_some(column)
            }
            _ => None,
        };
        let mut columns: Vec<Column> = self.agenda.items.iter().filter_map(fractional).collect();
        self.clauses.work += self.agenda.items.len() as u64 / 16;
        columns.sort_unstable();
        columns
    }

    /// Makes as many columns integral as possible, with one move for each. A move may spoil later columns that depend
    /// on it.
    pub(super) fn patch(&mut self, mut after: Column) {
        while let Some(column) = self.fractional().into_iter().find(|it| *it >= after) {
            after = column + 1;
            let value = self.simplex.value(column);
            let entries = self.simplex.entries(column).to_vec();
            self.simplex.work += entries.len() as u64;
            let moves = entries.iter().rev().filter(|it| !it.1.is_integer());
            let mut moves = moves.flat_map(|it| completions(&value, &it.1).into_iter().flatten().map(|by| (it.0, by)));
            let is_settled = |other: Column| other < column && self.agenda.numbers[other as usize];
            moves.any(|(moved, by)| self.simplex.try_shift(moved, by, is_settled));
        }
    }

    /// A bound to branch on, both sides of which exclude the current solution. The literal is true on the nearer side.
    pub(super) fn split(&mut self, columns: &[Column], count: u32) -> Result<Literal, GaveUp> {
        let column = *columns.iter().min_by_key(|it| self.simplex.entries(**it).len()).ok_or(GaveUp)?;
        let form = if count.is_multiple_of(PLAIN_SPLITS) { None } else { self.fractional_part(column) };
        let form = form.unwrap_or_else(|| Sum::of(column));
        let value = self.simplex.value_of(&form.parts);
        let below = Some(value.floor()).filter(|it| it.unsigned_abs() < 1 << 120).ok_or(GaveUp)?;
        let is_below = self.at_most(&form, below)?;
        self.grow_agenda();
        Ok(if value.nearest() == below { is_below } else { !is_below })
    }

    /// The column minus the integer multiples in its row. For `100 * p == 100 * q + r` that is `p - q`, which is
    /// bounded.
    fn fractional_part(&self, column: Column) -> Option<Sum> {
        let mut form = Sum::of(column);
        for (other, coefficient) in self.simplex.entries(column) {
            let whole = Some(coefficient.nearest()).filter(|it| it.unsigned_abs() < LARGEST_COEFFICIENT as u128)?;
            let addend = match &self.encoding.meanings[*other as usize] {
                _ if whole == 0 => continue,
                Meaning::Sum(parts) => Sum { constant: 0, parts: parts.clone() },
                _ => Sum::of(*other),
            };
            form = form.plus_scaled(-whole, &addend).ok()?;
        }
        let is_small = form.parts.len() <= MOST_PARTS && form.parts.iter().all(|it| it.1.abs() < LARGEST_COEFFICIENT);
        is_small.then_some(form)
    }
}
