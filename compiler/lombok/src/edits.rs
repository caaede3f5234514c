//! Changes to a text, and the way back from the result to the text.

use jvouch_syntax::{TextRange, TextSize};

#[derive(Default)]
pub(crate) struct Edits(Vec<Edit>);

struct Edit {
    replaced: TextRange,
    text: String,
    origin: TextRange,
}

/// Where each range of an expanded text comes from.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SourceMap(Vec<Insertion>);

#[derive(Debug, PartialEq, Eq)]
struct Insertion {
    expanded: TextRange,
    replaced: TextRange,
    /// The annotation or field that asks for it.
    origin: TextRange,
}

impl Edits {
    /// Texts at one offset come out in the order in which they were inserted.
    pub fn insert(&mut self, at: TextSize, text: impl Into<String>, origin: TextRange) {
        self.replace(TextRange::empty(at), text, origin);
    }

    pub fn replace(&mut self, replaced: TextRange, text: impl Into<String>, origin: TextRange) {
        self.0.push(Edit { replaced, text: text.into(), origin });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every line keeps its number, since a replacement keeps the line breaks of what it replaces.
    pub fn apply(mut self, written: &str) -> (String, SourceMap) {
        self.0.sort_by_key(|edit| (edit.replaced.start(), edit.replaced.end()));
        let (mut text, mut map, mut done) = (String::new(), SourceMap::default(), TextSize::new(0));
        for Edit { replaced, text: new, origin } in self.0 {
            // Only an annotation argument that is dropped can hold another edit.
            if replaced.start() < done {
                continue;
            }
            text += &written[TextRange::new(done, replaced.start())];
            let start = TextSize::of(&text);
            text += &new;
            text.extend(written[replaced].matches(['\n', '\r']));
            map.0.push(Insertion { expanded: TextRange::new(start, TextSize::of(&text)), replaced, origin });
            done = replaced.end();
        }
        (text + &written[done.into()..], map)
    }
}

impl SourceMap {
    /// The user's text for a range of the expansion. For generated code it is the annotation or field that asks for it.
    pub fn written(&self, range: TextRange) -> TextRange {
        if let Some(origin) = self.origin(range) {
            return origin;
        }
        let offset = |offset: TextSize, before: usize, inside: fn(TextRange) -> TextSize| match self.0[..before].last()
        {
            None => offset,
            Some(last) if offset < last.expanded.end() => inside(last.replaced),
            Some(last) => last.replaced.end() + (offset - last.expanded.end()),
        };
        let start = offset(range.start(), self.starting_by(range.start()), TextRange::start);
        let end = offset(range.end(), self.0.partition_point(|it| it.expanded.start() < range.end()), TextRange::end);
        TextRange::new(start, end.max(start))
    }

    /// Whether a range of the expansion starts and ends in generated code.
    pub fn is_generated(&self, range: TextRange) -> bool {
        self.origin(range).is_some()
    }

    fn origin(&self, range: TextRange) -> Option<TextRange> {
        let last = range.end().checked_sub(1.into()).unwrap_or_default().max(range.start());
        let at = |offset| self.0[..self.starting_by(offset)].last().filter(|it| it.expanded.contains(offset));
        // A modifier that is added to a declaration has no origin, and leaves the declaration the user's.
        at(last).and(at(range.start())).map(|it| it.origin).filter(|origin| !origin.is_empty())
    }

    fn starting_by(&self, offset: TextSize) -> usize {
        self.0.partition_point(|it| it.expanded.start() <= offset)
    }
}
