//! Clauses that the user has turned down, in comments such as `// declined: pure`.

use jvouch_semantics::model::{Anchor, Span};
use jvouch_semantics::{Db, locate, parse, syntax};
use jvouch_syntax::{SyntaxKind, SyntaxToken};

pub const DECLINED_MARK: &str = "// declined: ";

/// The declined clauses that are noted just above a declaration, or inside it.
pub(crate) fn declined_at(db: &dyn Db, anchor: Anchor) -> Vec<String> {
    let (file, range) = locate(db, Span::new(anchor, syntax(db, anchor).text_range()));
    let first = parse(db, file).root().token_at_offset(range.start()).right_biased();
    let above =
        std::iter::successors(first.clone(), SyntaxToken::prev_token).skip(1).take_while(|it| it.kind().is_trivia());
    let inside =
        std::iter::successors(first, SyntaxToken::next_token).take_while(|it| range.contains_range(it.text_range()));
    let comments = above.chain(inside).filter(|token| token.kind() == SyntaxKind::LineComment);
    comments.filter_map(|comment| Some(comment.text().strip_prefix(DECLINED_MARK)?.trim().to_owned())).collect()
}
