//! Source text, and places in it.

use line_index::{LineIndex, TextSize};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use camino::Utf8PathBuf;

#[derive(Debug)]
pub struct Source {
    pub path: Utf8PathBuf,
    pub text: Arc<str>,
    lines: OnceLock<LineIndex>,
}

/// Counted from 1. Columns count UTF-16 code units, as javac, SARIF and editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A range of bytes in a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Source {
    pub fn new(path: impl Into<Utf8PathBuf>, text: impl Into<Arc<str>>) -> Arc<Source> {
        Arc::new(Source { path: path.into(), text: text.into(), lines: OnceLock::new() })
    }

    /// The location of a range, which is first cut to fit the text.
    pub fn locate(self: &Arc<Self>, range: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(range.start);
        Location { source: self.clone(), range: start..self.text.ceil_char_boundary(range.end).max(start) }
    }

    pub fn position(&self, offset: usize) -> Position {
        let at = self.lines().line_col(TextSize::new(offset as u32));
        let column = self.text[offset - at.col as usize..offset].encode_utf16().count() + 1;
        Position { line: at.line as usize + 1, column }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = u32::try_from(position.line.saturating_sub(1)).ok().and_then(|it| self.lines().line(it));
        let Some(start) = line.map(|it| usize::from(it.start())) else { return self.text.len() };
        let (line, mut column) = (self.line_around(start).1, 1);
        let reached = line.char_indices().find(|(_, letter)| {
            column += letter.len_utf16();
            column > position.column
        });
        start + reached.map_or(line.len(), |(at, _)| at)
    }

    /// The text before and after an offset on its line.
    pub(crate) fn line_around(&self, offset: usize) -> (&str, &str) {
        let (before, after) = self.text.split_at(offset);
        let line_ends = ['\n', '\r'];
        (before.rsplit(line_ends).next().unwrap_or(before), after.split(line_ends).next().unwrap_or(after))
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| line_index(&self.text))
    }
}

/// The lines of Java text, each of which ends with a line feed, a carriage return, or both.
pub fn line_index(text: &str) -> LineIndex {
    // The crate knows only line feeds. These replacements move no offset.
    if text.contains('\r') {
        LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n"))
    } else {
        LineIndex::new(text)
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.text == other.text
    }
}

impl Eq for Source {}

impl Location {
    pub fn start(&self) -> Position {
        self.source.position(self.range.start)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.range.end)
    }

    /// The located text on one line, with each run of white space made one space.
    pub fn excerpt(&self) -> String {
        self.source.text[self.range.clone()].split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
