//! Reading what `Recorder.java` writes.

use itertools::Itertools;

use super::layout::{Layout, Point};

const FORMAT: &str = "jvouch runs";
const VERSION: &str = "1";
/// These two are also in `Recorder.java`.
pub const MOST_COUNTED: u64 = 10_000;
pub const RESIDUES: u32 = 61;

/// Why a record cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Damaged,
    OtherVersion,
    /// The code has changed since it ran.
    Outdated,
}

/// A range whose ends were both observed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub least: i64,
    pub greatest: i64,
}

#[derive(Clone, Copy, Debug)]
pub struct Values {
    pub range: Interval,
    /// One bit for each remainder modulo [`RESIDUES`] that was seen.
    pub residues: u64,
}

/// What all runs have shown of a point.
#[derive(Clone, Debug)]
pub struct Summary {
    pub point: Point,
    /// The number of observations, capped at [`MOST_COUNTED`].
    pub count: u64,
    /// For each quantity.
    pub values: Vec<Values>,
    /// For each of [`Point::pairs`], the range of the first minus the second.
    pub differences: Vec<Interval>,
}

impl Interval {
    /// The ends for a floating-point quantity. NaN counts as the greatest value.
    pub fn reals(self) -> (f64, f64) {
        let real = |key: i64| f64::from_bits(key as u64 ^ ((key >> 63) as u64 >> 1));
        (real(self.least), real(self.greatest))
    }
}

impl Values {
    /// At least this many different values were seen.
    pub fn distinct(self) -> u32 {
        self.residues.count_ones()
    }
}

/// As `String.hashCode`.
fn checksum(text: &str) -> i32 {
    text.bytes().fold(0, |sum: i32, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}

impl Layout {
    pub(super) fn header(&self) -> String {
        format!("{FORMAT} {VERSION} {}", self.digest)
    }

    /// The summaries of the points that some run has reached.
    pub fn read(&self, record: &[u8]) -> Result<Vec<Summary>, Refusal> {
        let text = std::str::from_utf8(record).map_err(|_| Refusal::Damaged)?;
        let version = text.strip_prefix(FORMAT).and_then(|rest| rest.split_whitespace().next()?.parse::<u32>().ok());
        if version.is_some_and(|it| it.to_string() != VERSION) {
            return Err(Refusal::OtherVersion);
        }
        let is_whole = |(content, sum): &(&str, &str)| sum.trim().parse() == Ok(checksum(content));
        let mut lines = text.rsplit_once("end ").filter(is_whole).ok_or(Refusal::Damaged)?.0.lines();
        if lines.next() != Some(&self.header()) {
            return Err(if version.is_some() { Refusal::Outdated } else { Refusal::Damaged });
        }
        lines.map(|line| self.summary(line).ok_or(Refusal::Damaged)).collect()
    }

    fn summary(&self, line: &str) -> Option<Summary> {
        let numbers: Vec<i64> = line.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let ([index, count], rest) = numbers.split_first_chunk()?;
        let point = self.points.get(usize::try_from(*index).ok()?)?.clone();
        let (singles, pairs) = rest.split_at_checked(3 * point.quantities.len())?;
        let interval = |least, greatest| (least <= greatest).then_some(Interval { least, greatest });
        let values = singles.iter().copied().tuples().map(|(least, greatest, residues)| {
            Some(Values { range: interval(least, greatest)?, residues: residues as u64 })
        });
        let differences = pairs.iter().copied().tuples().map(|(least, greatest)| interval(least, greatest));
        Some(Summary {
            count: u64::try_from(*count).ok().filter(|_| pairs.len() == 2 * point.pairs().count())?,
            values: values.collect::<Option<_>>()?,
            differences: differences.collect::<Option<_>>()?,
            point,
        })
    }
}
