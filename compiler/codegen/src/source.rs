//! The text of the file that is being compiled, and the lines that its code is said to stand on.

use jvouch_diagnostics::{LineIndex, line_index};
use std::cell::Cell;

use jvouch_semantics::model::{Anchor, Span};
use jvouch_semantics::{self as semantics, Db, File};
use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TextRange, TokenExt};

use crate::code::Line;

pub struct Source<'a> {
    pub db: &'a dyn Db,
    pub file: File,
    text: &'a str,
    lines: LineIndex,
    /// The anchor that was last asked about, and where it starts.
    last_anchor: Cell<(Anchor, u32)>,
    deprecated: &'a [u32],
}

impl<'a> Source<'a> {
    pub fn new(db: &'a dyn Db, file: File) -> Source<'a> {
        let text = file.text(db);
        Source {
            db,
            file,
            text,
            lines: line_index(text),
            last_anchor: Cell::new((file.anchor(0), 0)),
            deprecated: deprecated_tokens(db, file),
        }
    }

    pub fn origin(&self, anchor: Anchor) -> u32 {
        if self.last_anchor.get().0 != anchor {
            let start = semantics::locate(self.db, Span { anchor, start: 0, end: 0 }).1.start();
            self.last_anchor.set((anchor, start.into()));
        }
        self.last_anchor.get().1
    }

    pub fn line(&self, anchor: Anchor, offset: impl Into<u32>) -> Line {
        let offset = self.origin(anchor) + offset.into();
        1 + self.lines.line_col(self.text.floor_char_boundary(offset as usize).try_into().unwrap_or_default()).line
            as Line
    }

    pub fn start(&self, span: Span) -> Line {
        self.line(span.anchor, span.start)
    }

    pub fn end(&self, span: Span) -> Line {
        self.line(span.anchor, span.end.saturating_sub(1))
    }

    pub fn text(&self, span: Span) -> &'a str {
        let origin = self.origin(span.anchor);
        self.text.get((origin + span.start) as usize..(origin + span.end) as usize).unwrap_or_default()
    }

    /// The innermost node that has this span.
    pub fn node(&self, span: Span) -> Option<SyntaxNode> {
        let (root, range) =
            (semantics::syntax(self.db, span.anchor), TextRange::new(span.start.into(), span.end.into()));
        let inside = root.text_range().contains_range(range).then(|| root.covering_element(range))?;
        inside.ancestors().next().filter(|node| node.text_range() == range)
    }

    pub fn is_parenthesized(&self, span: Span) -> bool {
        self.node(span).and_then(|it| it.parent()).is_some_and(|it| it.kind() == SyntaxKind::ParenExpr)
    }

    /// Whether the `new` with this span has a `<>`.
    pub fn is_diamond(&self, span: Span) -> bool {
        self.node(span).and_then(|new| new.ty()?.child(SyntaxKind::TypeArgs)).is_some_and(|it| it.ty().is_none())
    }

    /// The line of the `(` that follows a name.
    pub fn arguments(&self, name: Span) -> Line {
        if self.text(Span { start: name.end, end: name.end + 1, ..name }) == "(" {
            return self.start(name);
        }
        let token = semantics::syntax(self.db, name.anchor).token_at_offset(name.start.into()).right_biased();
        let list = token.and_then(|it| it.parent()?.child(SyntaxKind::Args));
        list.map_or_else(|| self.start(name), |list| self.line(name.anchor, list.text_range().start()))
    }

    pub fn parenthesis_before(&self, span: Span) -> Line {
        self.last_before('(', span)
    }

    /// The line of the last such bracket before the span.
    pub fn last_before(&self, bracket: char, span: Span) -> Line {
        let at = self.text(Span { start: 0, end: span.start, ..span }).rfind(bracket);
        self.line(span.anchor, at.map_or(span.start, |at| at as u32))
    }

    /// The line of an expression's operator, or of its start if it has none.
    pub fn focus(&self, span: Span) -> Line {
        let start = self.start(span);
        if start == self.end(span) {
            start
        } else {
            self.node(span).map_or(start, |node| self.focus_of(span.anchor, &node))
        }
    }

    pub fn focus_of(&self, anchor: Anchor, node: &SyntaxNode) -> Line {
        use SyntaxKind::*;
        let is_text = |it: SyntaxNode| it.kind() == BinaryExpr || it.has(StringLiteral) || it.has(TextBlock);
        let token = match node.kind() {
            CallExpr => node.child(Args).and_then(|it| it.first_token()),
            NewExpr => node.token(NewKw),
            // A sum of string literals counts as one literal.
            BinaryExpr if node.descendants().all(is_text) => None,
            FieldExpr | BinaryExpr | AssignExpr | ConditionalExpr | LambdaExpr | InstanceofExpr | PostfixExpr
            | IndexExpr | ClassLiteral => node.tokens().next(),
            _ => None,
        };
        self.line(anchor, token.map_or(node.text_range().start(), |it| it.start()))
    }

    /// Whether a `@deprecated` tag stands in a documentation comment before the declaration or among its modifiers.
    pub fn has_deprecated_tag(&self, anchor: Anchor, declaration: &SyntaxNode) -> bool {
        let tagged = self.deprecated;
        if tagged.is_empty() {
            return false;
        }
        let range = declaration.child(SyntaxKind::Modifiers).map(|it| it.text_range());
        let range = range.unwrap_or(TextRange::empty(declaration.text_range().start()));
        let origin = self.origin(anchor);
        tagged.iter().any(|at| (origin + u32::from(range.start())..=origin + u32::from(range.end())).contains(at))
    }
}

/// The offsets of the tokens that follow a documentation comment with a `@deprecated` tag.
#[salsa::tracked(returns(deref))]
pub fn deprecated_tokens(db: &dyn Db, file: File) -> Vec<u32> {
    const TAG: &str = "@deprecated";
    let text = file.text(db);
    let tagged = |at: usize| {
        let comment = semantics::parse(db, file).root().token_at_offset((at as u32).into()).right_biased()?;
        let before = text[usize::from(comment.start())..at].strip_prefix("/**")?;
        let margin = before.rsplit(['\n', '\r']).next()?.trim_start().trim_start_matches('*');
        let after = &text[at + TAG.len()..];
        (margin.trim().is_empty() && (after.starts_with(char::is_whitespace) || after.starts_with("*/")))
            .then_some(())?;
        std::iter::successors(Some(comment), |it| it.next_token()).find(|it| !it.kind().is_trivia())
    };
    memchr::memmem::find_iter(text.as_bytes(), TAG).filter_map(tagged).map(|token| token.start().into()).collect()
}
