//! What the text at a place is and means, in code that may be half typed.

mod locals;
mod outline;
mod regions;
mod symbols;
mod typed_names;

use std::cell::OnceCell;
use std::sync::Arc;

use jvouch_diagnostics::{Location, Source};
use jvouch_semantics::{Db, File};
use jvouch_syntax::{SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize};

pub use jvouch_syntax::Dialect;
pub use locals::visible_locals;
pub use outline::{Outline, anchor_range};
pub use regions::{Region, find_regions};
pub use symbols::Symbol;

/// A file, for the length of one request.
pub struct Code<'db> {
    pub db: &'db dyn Db,
    pub file: File,
    pub source: Arc<Source>,
    pub root: SyntaxNode,
    /// Its specs, in order.
    pub regions: Vec<Region>,
    pub outline: Outline,
    typed_names: OnceCell<typed_names::Names>,
}

impl<'db> Code<'db> {
    pub fn new(db: &'db dyn Db, file: File) -> Code<'db> {
        let (root, source) = (jvouch_semantics::parse(db, file).root(), Source::new(file.path(db), file.text(db)));
        let (regions, outline) = (find_regions(jvouch_semantics::parse(db, file)), Outline::of(db, file));
        Code { db, file, source, root, regions, outline, typed_names: OnceCell::new() }
    }

    pub fn offset(&self, position: lsp_types::Position) -> TextSize {
        TextSize::new(crate::protocol::offset(&self.source, position) as u32)
    }

    pub fn location(&self, range: TextRange) -> Location {
        self.source.locate(range.into())
    }

    pub fn range(&self, range: TextRange) -> lsp_types::Range {
        crate::protocol::range(&self.location(range))
    }

    pub fn text(&self, range: TextRange) -> &str {
        &self.source.text[std::ops::Range::<usize>::from(range)]
    }

    /// The text before an offset on its line.
    pub fn line_before(&self, offset: TextSize) -> &str {
        self.text(TextRange::up_to(offset)).rsplit(['\n', '\r']).next().unwrap_or_default()
    }

    pub fn line_end(&self, offset: TextSize) -> TextSize {
        offset + TextSize::of(self.source.text[offset.into()..].split(['\n', '\r']).next().unwrap_or_default())
    }

    pub fn name_at(&self, offset: TextSize) -> Option<SyntaxToken> {
        self.root.token_at_offset(offset).find(|token| token.kind() == SyntaxKind::Ident)
    }

    pub fn region_at(&self, offset: TextSize) -> Option<&Region> {
        let after = self.regions.partition_point(|region| region.range.start() <= offset);
        self.regions[..after].last().filter(|region| region.range.contains_inclusive(offset))
    }

    /// The innermost node that holds the range.
    pub fn node_at(&self, range: TextRange) -> SyntaxNode {
        let element = self.root.covering_element(range);
        element.as_node().cloned().or_else(|| element.parent()).unwrap_or_else(|| self.root.clone())
    }
}

pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.descendants_with_tokens().filter_map(|element| element.into_token())
}
