//! Spec comments that a formatter has spaced and wrapped, such as `// @ requires a &&` above `// b;`.
//!
//! Prose can look like them, so they are read on trial: those that do not parse, and hold nothing that only a spec
//! would, are plain comments when the file is read again.

use std::ops::Range;

use super::openers::Opener;
use super::{Fault, scan};
use crate::SyntaxKind::{self, CharLiteral, StringLiteral};

/// No formatter wraps a comment before this column, unless it is told to.
const NARROWEST_PAGE: usize = 72;
const TAB_WIDTH: usize = 4;

/// The specs of a file that start in a spaced comment.
#[derive(Default)]
pub(crate) struct SpacedSpecs {
    specs: Vec<SpacedSpec>,
    /// The comment at hand belongs to the last of them.
    is_inside: bool,
}

/// A comment, and those that continue its last clause.
struct SpacedSpec {
    range: Range<u32>,
    is_formal: bool,
    follows_open_clause: bool,
    /// The starts of its unmarked lines of nothing but words.
    wordy_lines: Vec<u32>,
    /// How many of those lie above a marked line, and so may be remarks between the lines of a clause.
    remarks: usize,
}

pub(super) struct Comment<'a> {
    pub start: u32,
    pub content: &'a str,
    pub is_spaced: bool,
    pub is_marked: bool,
    /// It may be the start of a clause.
    pub is_first: bool,
    pub follows_open_clause: bool,
}

impl SpacedSpecs {
    pub(super) fn begin_comment(&mut self, comment: Comment) {
        let Comment { start, follows_open_clause, .. } = comment;
        if let Some(spec) = self.specs.last_mut().filter(|_| self.is_inside && follows_open_clause) {
            if comment.is_marked {
                spec.remarks = spec.wordy_lines.len();
            } else if !comment.content.contains([';', '\\', '&', '|', '=', '<', '>']) {
                spec.wordy_lines.push(start);
            }
        }
        if comment.is_first {
            self.is_inside = comment.is_spaced;
            let range = start..start;
            let spec = SpacedSpec { range, is_formal: false, follows_open_clause, wordy_lines: Vec::new(), remarks: 0 };
            self.specs.extend(comment.is_spaced.then_some(spec));
        }
    }

    pub(super) fn end_comment(&mut self, text: &str, end: u32) {
        if let Some(spec) = self.specs.last_mut().filter(|_| self.is_inside) {
            spec.range.end = end;
            spec.is_formal |= is_formal(text);
        }
    }

    /// The starts of the comments that these faults show to be prose.
    pub fn prose(&self, faults: &[Fault]) -> Vec<u32> {
        let mut is_faulty = vec![false; self.specs.len()];
        for fault in faults.iter().filter(|fault| fault.in_spec) {
            let Some(index) = self.specs.partition_point(|it| it.range.start <= fault.start).checked_sub(1) else {
                continue;
            };
            let spec = &self.specs[index];
            if fault.start <= spec.range.end {
                is_faulty[index] = true;
                // Prose that ends in an operator takes the next clause's word for its operand.
                is_faulty[index.saturating_sub(1)] |= spec.follows_open_clause;
            }
        }
        let faulty = self.specs.iter().zip(is_faulty).filter_map(|(spec, is_faulty)| is_faulty.then_some(spec));
        let prose = |spec: &SpacedSpec| match &spec.wordy_lines[..spec.remarks] {
            [] if !spec.is_formal => vec![spec.range.start],
            remarks => remarks.to_vec(),
        };
        faulty.flat_map(prose).collect()
    }
}

/// Whether a text holds a `;` or a backslash word.
pub(super) fn is_formal(text: &str) -> bool {
    text.contains(';') || text.as_bytes().windows(2).any(|it| it[0] == b'\\' && it[1].is_ascii_alphabetic())
}

/// Whether the last line of `before` had no room for the first word of `next`.
pub(super) fn was_full(before: &str, next: &str) -> bool {
    let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    let width: usize = line.chars().map(|it| if it == '\t' { TAB_WIDTH } else { 1 }).sum();
    width + 1 + next.split(' ').next().unwrap_or_default().len() > NARROWEST_PAGE
}

/// What follows the `//` of a comment that fills the line right below the one that ends at `end`.
pub(super) fn wrapped_content(text: &str, end: usize) -> Option<Range<usize>> {
    let rest = text[end..].trim_start_matches([' ', '\t']);
    let below = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r']))?;
    let content = below.trim_start_matches([' ', '\t']).strip_prefix("//")?;
    let start = text.len() - content.len();
    Some(start..start + scan::line(content.as_bytes()))
}

/// The content of each unmarked `//` line below the line that ends at `end`.
pub(super) fn wrapped_lines(text: &str, end: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(wrapped_content(text, end), |line| wrapped_content(text, line.end))
        .take_while(|line| Opener::of(&text[line.start - 2..line.end]).is_none())
}

/// The kind and end of a literal that starts at `start` and is closed only on a wrapped line.
pub(super) fn wrapped_literal(text: &str, start: usize) -> Option<(SyntaxKind, usize)> {
    let bytes = text.as_bytes();
    let (quote, kind) = [(b'"', StringLiteral), (b'\'', CharLiteral)].into_iter().find(|it| it.0 == bytes[start])?;
    let line_end = start + scan::line(&bytes[start..]);
    if scan::closing_quote(&bytes[start + 1..line_end], quote).is_some() {
        return None;
    }
    let end = wrapped_lines(text, line_end).find_map(|it| Some(it.start + scan::closing_quote(&bytes[it], quote)?))?;
    Some((kind, end + 1))
}
