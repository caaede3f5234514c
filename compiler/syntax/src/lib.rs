//! Lossless trees of Java and its specs. `grammar.txt` gives the shape of every node, and [`NodeExt`] reads them.

mod access;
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
    /// The JML comments, in order.
    pub jml_comments: Vec<TextRange>,
}

impl Parse {
    pub fn root(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }
}
