//! Edits that keep a file's indentation and line endings.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, TextSize};

use super::Edit;
use crate::code::{Code, Region};

impl Code<'_> {
    pub(super) fn newline(&self) -> &'static str {
        if self.source.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub(super) fn indentation(&self, offset: TextSize) -> &str {
        let line = self.line_before(self.line_end(offset));
        &line[..line.len() - line.trim_start().len()]
    }

    pub(super) fn insertion(&self, offset: TextSize, text: String) -> Edit {
        (self.location(TextRange::empty(offset)), text)
    }

    /// Where a declaration starts, with the whole of the spec comment that it may start in.
    fn full_start(&self, declaration: &SyntaxNode) -> TextSize {
        let start = declaration.text_range().start();
        self.region_at(start).filter(|it| it.range.contains(start)).map_or(start, |it| it.range.start())
    }

    pub(super) fn lines_above(&self, declaration: &SyntaxNode, lines: &[String]) -> Edit {
        let start = self.full_start(declaration);
        let line_break = format!("{}{}", self.newline(), self.indentation(start));
        self.insertion(start, lines.iter().map(|line| format!("{line}{line_break}")).collect())
    }

    /// The specs of a method's header, but for those on its parameters.
    pub(super) fn header_regions(&self, method: &SyntaxNode) -> Vec<Region> {
        let end = method.child(SyntaxKind::Block).map_or(method.text_range().end(), |body| body.text_range().start());
        let header = TextRange::new(self.full_start(method), end);
        let parameters = method.child(SyntaxKind::Params).map(|it| it.text_range()).unwrap_or_default();
        let is_own = |it: &Region| header.contains_range(it.range) && !parameters.contains_range(it.range);
        self.regions.iter().copied().filter(is_own).collect()
    }

    /// Removes a comment with the space after it, or an inline clause with the space before it.
    pub(super) fn removal(&self, region: &Region, is_after_name: bool) -> Edit {
        let (before, after) =
            (self.text(TextRange::up_to(region.range.start())), &self.source.text[region.range.end().into()..]);
        let range = match is_after_name {
            true => TextRange::new(TextSize::of(before.trim_end()), region.range.end()),
            false => TextRange::new(
                region.range.start(),
                TextSize::of(&*self.source.text) - TextSize::of(after.trim_start()),
            ),
        };
        (self.location(range), String::new())
    }
}
