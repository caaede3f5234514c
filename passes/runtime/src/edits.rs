//! Changes to a source text that keep each of its lines where it is.

use std::ops::Range;

use jvouch_syntax::Parse;

pub struct Edits {
    /// The source, with blanks in place of what is dropped. Offsets into the source stay valid.
    text: Vec<u8>,
    /// The insertions. Those at the same offset appear in the order in which they were made.
    insertions: Vec<(usize, String)>,
}

/// An insertion whose text is known only later.
#[derive(Clone, Copy)]
pub struct Slot(usize);

impl Edits {
    /// Starts from the source without its specs. `erased` is the source without its inline ones.
    pub fn without_specs(parse: &Parse, source: &str, erased: &str) -> Edits {
        let mut edits = Edits { text: source.into(), insertions: Vec::new() };
        let mut remaining = erased.chars();
        for (offset, written) in source.char_indices() {
            if remaining.next() != Some(written) {
                edits.blank(offset..offset + written.len_utf8());
                remaining.by_ref().take(written.len_utf16() - 1).for_each(drop);
            }
        }
        parse.spec_comments.iter().for_each(|comment| edits.blank(comment.range.into()));
        edits
    }

    pub fn blank(&mut self, range: Range<usize>) {
        self.text[range].iter_mut().filter(|byte| !matches!(byte, b'\n' | b'\r')).for_each(|byte| *byte = b' ');
    }

    pub fn insert(&mut self, offset: impl Into<usize>, text: impl Into<String>) -> Slot {
        self.insertions.push((offset.into(), text.into()));
        Slot(self.insertions.len() - 1)
    }

    pub fn replace(&mut self, range: impl Into<Range<usize>>, text: impl Into<String>) {
        let range = range.into();
        self.insert(range.start, text);
        self.blank(range);
    }

    pub fn fill(&mut self, slot: Slot, text: String) {
        self.insertions[slot.0].1 = text;
    }

    pub fn count(&self) -> usize {
        self.insertions.len()
    }

    /// All that was inserted since [`Edits::count`] gave this number.
    pub fn inserted_since(&self, count: usize) -> String {
        self.insertions[count..].iter().map(|(_, text)| text.as_str()).collect()
    }

    pub fn finish(mut self) -> String {
        self.insertions.sort_by_key(|(offset, _)| *offset);
        let mut output = String::new();
        let mut done = 0;
        for (offset, text) in &self.insertions {
            output += &String::from_utf8_lossy(&self.text[done..*offset]);
            output += &crate::java::ascii(text);
            done = *offset;
        }
        output + &String::from_utf8_lossy(&self.text[done..])
    }
}
