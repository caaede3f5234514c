//! The stretches of a file that are specs.

use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{SyntaxNode, TextRange, TextSize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Jml,
    TypeLike,
}

/// A spec comment with its delimiters, or an inline clause.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub range: TextRange,
    pub dialect: Dialect,
    pub is_comment: bool,
}

impl Dialect {
    /// The dialect that a comment which starts so would be in.
    pub fn of_comment(comment: &str) -> Option<Dialect> {
        match comment.strip_prefix("//").or(comment.strip_prefix("/*"))?.chars().next()? {
            '@' => Some(Dialect::Jml),
            ':' => Some(Dialect::TypeLike),
            _ => None,
        }
    }
}

pub fn find_regions(root: &SyntaxNode, text: &str) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for element in root.descendants_with_tokens() {
        let range = element.text_range();
        if regions.last().is_some_and(|last| last.range.contains(range.start())) {
            continue;
        }
        let rest = &text[range.start().into()..];
        let length = match element.kind() {
            SpecMarker if rest.starts_with("//") => rest.find(['\n', '\r']),
            SpecMarker if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + "/**/".len()),
            StateClause | StateDecl | SpecModifier => {
                regions.push(Region { range, dialect: Dialect::TypeLike, is_comment: false });
                continue;
            }
            _ => continue,
        };
        let range = TextRange::at(range.start(), TextSize::new(length.unwrap_or(rest.len()) as u32));
        regions.push(Region { range, dialect: Dialect::of_comment(rest).unwrap_or(Dialect::Jml), is_comment: true });
    }
    regions
}
