//! The stretches of a file that are specs.

use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{Dialect, Parse, TextRange};

/// A spec comment with its delimiters, or an inline clause.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub range: TextRange,
    pub dialect: Dialect,
    pub is_comment: bool,
}

pub fn find_regions(parse: &Parse) -> Vec<Region> {
    let comments =
        parse.spec_comments.iter().map(|it| Region { range: it.range, dialect: it.dialect, is_comment: true });
    let clauses = parse.root().descendants().filter(|it| matches!(it.kind(), StateClause | StateDecl | SpecModifier));
    let inline = clauses.map(|it| it.text_range()).filter(|range| parse.spec_comment_at(range.start()).is_none());
    let mut regions: Vec<_> =
        comments.chain(inline.map(|range| Region { range, dialect: Dialect::TypeLike, is_comment: false })).collect();
    regions.sort_by_key(|region| region.range.start());
    regions.dedup_by(|inner, outer| outer.range.contains(inner.range.start()));
    regions
}
