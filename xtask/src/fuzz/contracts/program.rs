//! A generated program, which has two texts: one with specs for jvouch, and one in plain Java that tests them.

use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Bits,
    Conversions,
    Arrays,
    Aliasing,
    Calls,
    Frames,
    Invariants,
    States,
    Callbacks,
    Overriding,
    Exceptions,
    Loops,
    Switches,
    Library,
    Queries,
    /// Code that runs without being called: class initializers, `close` and `toString`.
    Implicit,
}

impl Feature {
    pub const ALL: [Feature; 16] = {
        use Feature::*;
        [
            Bits,
            Conversions,
            Arrays,
            Aliasing,
            Calls,
            Frames,
            Invariants,
            States,
            Callbacks,
            Overriding,
            Exceptions,
            Loops,
            Switches,
            Library,
            Queries,
            Implicit,
        ]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// One of many guesses, which the runs choose from.
    Guess,
    /// A guess of which one at most may stay among those with the same number.
    Alternative(usize),
    /// The runs rely on it, so it stays until jvouch rejects it.
    Assumed,
}

/// A spec on a line of its own, which may be true or false.
#[derive(Clone, Debug)]
pub struct Claim {
    pub text: String,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub enum Line {
    Both(String),
    Specified(String),
    Oracle(String),
    Claim(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub name: String,
    pub features: BTreeSet<Feature>,
    pub lines: Vec<Line>,
    pub claims: Vec<Claim>,
}

impl Program {
    /// Each line of the text with specs, and the claim that it is, if any.
    pub fn specified(&self, kept: &BTreeSet<usize>) -> Vec<(&str, Option<usize>)> {
        let lines = self.lines.iter().filter_map(|line| match line {
            Line::Both(text) | Line::Specified(text) => Some((text.as_str(), None)),
            Line::Claim(claim) if kept.contains(claim) => Some((self.claims[*claim].text.as_str(), Some(*claim))),
            _ => None,
        });
        lines.collect()
    }

    pub fn specified_text(&self, kept: &BTreeSet<usize>) -> String {
        let mut depth = 0usize;
        let indented = |(line, _): (&str, _)| {
            depth = depth.saturating_sub(line.starts_with('}').into());
            let text = format!("{}{line}\n", "    ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
            text
        };
        self.specified(kept).into_iter().map(indented).collect()
    }

    pub fn oracle_text(&self) -> String {
        let lines = self.lines.iter().filter_map(|line| match line {
            Line::Both(text) | Line::Oracle(text) => Some(format!("{text}\n")),
            _ => None,
        });
        lines.collect()
    }
}
