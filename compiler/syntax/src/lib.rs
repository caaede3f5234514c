//! Lossless trees of Java and its specs. `java.ungram` gives the shape of every node, and [`ast`] its type.

mod access;
pub mod ast;
mod erase;
mod kind;
mod lexer;
pub mod literal;
mod parser;
mod sidecar;
mod unicode;
pub mod words;

pub use access::{NodeExt, TokenExt};
pub use erase::erase;
pub use kind::SyntaxKind;
pub use lexer::{Dialect, marked_dialect, may_hold_specs};
pub use parser::{MAX_HEIGHT, MAX_LENGTH, MAX_NESTING, parse};
pub use rowan::{GreenNode, TextRange, TextSize};
pub use sidecar::render_sidecar;
pub use words::ClauseKind;

/// The rowan language of Java with specs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Java {}

impl rowan::Language for Java {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

pub type SyntaxNode = rowan::SyntaxNode<Java>;
pub type SyntaxToken = rowan::SyntaxToken<Java>;

/// How a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParseOptions {
    /// Whether comments may hold specs. Inline clauses are always parsed.
    pub spec_comments: bool,
}

impl Default for ParseOptions {
    fn default() -> Self {
        Self { spec_comments: true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SyntaxError {
    pub range: TextRange,
    pub message: String,
    /// The fault lies in a spec, and the Java around it is unharmed.
    pub in_spec: bool,
}

/// A file's tree, whose text is exactly the file's, and its errors in the order of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    pub green: GreenNode,
    pub errors: Vec<SyntaxError>,
    /// The file holds a spec in either dialect.
    pub has_specs: bool,
    /// The file holds a type-like clause outside comments, so javac needs it erased.
    pub has_inline_specs: bool,
    /// In the order of the text, without those that lie in another.
    pub spec_comments: Vec<SpecComment>,
}

/// A comment that holds specs, with its delimiters. Each line that a formatter has wrapped a spec onto is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecComment {
    pub range: TextRange,
    pub dialect: Dialect,
}

impl Parse {
    pub fn root(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    pub fn spec_comment_at(&self, offset: TextSize) -> Option<SpecComment> {
        let before = self.spec_comments.partition_point(|comment| comment.range.start() <= offset);
        self.spec_comments[..before].last().copied().filter(|comment| comment.range.contains(offset))
    }

    /// The text of a range on one line, without comments and the margins of specs.
    pub fn quote(&self, range: TextRange) -> String {
        let first = self.root().token_at_offset(range.start()).right_biased();
        let tokens = std::iter::successors(first, access::next_token).take_while(|it| it.start() < range.end());
        let mut text = String::new();
        for token in tokens {
            match token.kind() {
                kind if kind.is_trivia() => text.extend((!text.ends_with(' ')).then_some(' ')),
                SyntaxKind::StringLiteral | SyntaxKind::CharLiteral => text += &literal::unwrapped(token.text()),
                _ => text += &token.text().split_whitespace().collect::<Vec<_>>().join(" "),
            }
        }
        text.trim().to_owned()
    }
}
