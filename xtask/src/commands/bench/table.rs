//! The table of results.

use std::fmt::{self, Display};
use std::time::Duration;

pub const HEADER: &str = "| Figure | jvouch | Compared with | Ratio | Goal | Met |\n|---|--:|--:|--:|--:|---|";

#[derive(Clone, Copy)]
pub enum Amount {
    Time(Duration),
    Bytes(u64),
    Count(usize),
}

#[derive(Clone, Copy)]
pub enum Goal {
    AtMost(f64),
    /// The other amount is at least this many times ours, and the ratio is given that way round.
    Faster(f64),
    None,
}

pub enum Row {
    Measured { figure: String, ours: Amount, theirs: Amount, goal: Goal },
    NotRun { figure: String, reason: String },
}

impl Row {
    pub fn new(figure: impl Into<String>, [ours, theirs]: [Amount; 2], goal: Goal) -> Row {
        Row::Measured { figure: figure.into(), ours, theirs, goal }
    }

    pub fn times(figure: impl Into<String>, times: [Duration; 2], goal: Goal) -> Row {
        Row::new(figure, times.map(Amount::Time), goal)
    }

    pub fn memory(figure: impl Into<String>, bytes: [u64; 2], goal: Goal) -> Row {
        Row::new(figure, bytes.map(Amount::Bytes), goal)
    }
}

impl Amount {
    fn value(self) -> f64 {
        match self {
            Amount::Time(time) => time.as_secs_f64(),
            Amount::Bytes(bytes) => bytes as f64,
            Amount::Count(count) => count as f64,
        }
    }
}

impl Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Amount::Time(time) if time.as_secs() > 0 => write!(out, "{:.2} s", self.value()),
            Amount::Time(_) => write!(out, "{:.1} ms", self.value() * 1e3),
            Amount::Bytes(_) => write!(out, "{:.0} MB", self.value() / 1e6),
            Amount::Count(count) => write!(out, "{count}"),
        }
    }
}

impl Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (figure, ours, theirs, goal) = match self {
            Row::NotRun { figure, reason } => return write!(out, "| {figure} | | | | | could not run: {reason} |"),
            Row::Measured { figure, ours, theirs, goal } => (figure, ours, theirs, goal),
        };
        let ratio = ours.value() / theirs.value();
        let met = |is_met| if is_met { "yes" } else { "**no**" };
        write!(out, "| {figure} | {ours} | {theirs} | ")?;
        match *goal {
            Goal::AtMost(limit) => {
                write!(out, "{ratio:.3} | ≤ {} | {} |", (limit * 1e3).round() / 1e3, met(ratio <= limit))
            }
            Goal::Faster(factor) => {
                write!(out, "{:.2}× as fast | ≥ {factor}× | {} |", ratio.recip(), met(ratio.recip() >= factor))
            }
            Goal::None => write!(out, "{ratio:.3} | | |"),
        }
    }
}
