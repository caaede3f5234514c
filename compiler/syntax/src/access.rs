//! Uniform accessors for the children of a node.

use std::borrow::Cow;

use crate::{SyntaxKind, SyntaxKind::*, SyntaxNode, SyntaxToken, TextSize, literal};

/// Reads the direct children of a node.
pub trait NodeExt {
    /// The first child node whose kind passes `test`.
    fn child_where(&self, test: impl Fn(SyntaxKind) -> bool) -> Option<SyntaxNode>;
    fn children_where(&self, test: impl Fn(SyntaxKind) -> bool) -> impl Iterator<Item = SyntaxNode>;
    /// The child tokens that are not trivia.
    fn tokens(&self) -> impl Iterator<Item = SyntaxToken>;
    fn token(&self, kind: SyntaxKind) -> Option<SyntaxToken>;
    /// Whether a child token or node has this kind. Allocates nothing.
    fn has(&self, kind: SyntaxKind) -> bool;
    /// The kind of the first child token that is not trivia: the operator, keyword or literal of most nodes.
    fn operator(&self) -> Option<SyntaxKind>;
    /// The first `Ident` child, with its escapes decoded.
    fn name(&self) -> Option<Cow<'_, str>>;
    /// The text of the first `SpecWord` or `BackslashWord` child.
    fn spec_word(&self) -> Option<&str>;
    /// Whether an expression has, at any depth, only the forms that a constant expression may have.
    fn may_be_constant(&self) -> bool;

    fn child(&self, kind: SyntaxKind) -> Option<SyntaxNode> {
        self.child_where(move |it| it == kind)
    }

    fn children_of(&self, kind: SyntaxKind) -> impl Iterator<Item = SyntaxNode> {
        self.children_where(move |it| it == kind)
    }

    fn name_token(&self) -> Option<SyntaxToken> {
        self.token(Ident)
    }

    fn expr(&self) -> Option<SyntaxNode> {
        self.child_where(SyntaxKind::is_expr)
    }

    fn exprs(&self) -> impl Iterator<Item = SyntaxNode> {
        self.children_where(SyntaxKind::is_expr)
    }

    fn ty(&self) -> Option<SyntaxNode> {
        self.child_where(SyntaxKind::is_type)
    }

    fn types(&self) -> impl Iterator<Item = SyntaxNode> {
        self.children_where(SyntaxKind::is_type)
    }

    fn stmt(&self) -> Option<SyntaxNode> {
        self.child_where(SyntaxKind::is_stmt)
    }

    fn stmts(&self) -> impl Iterator<Item = SyntaxNode> {
        self.children_where(SyntaxKind::is_stmt)
    }

    fn pattern(&self) -> Option<SyntaxNode> {
        self.child_where(SyntaxKind::is_pattern)
    }

    /// Whether a declaration's `Modifiers` hold this keyword.
    fn has_modifier(&self, keyword: SyntaxKind) -> bool {
        self.child(Modifiers).is_some_and(|modifiers| modifiers.has(keyword))
    }

    /// Whether a declaration's `Modifiers` hold this spec word, such as `pure` or `ghost`.
    fn has_spec_modifier(&self, word: &str) -> bool {
        self.children_of(Modifiers).any(|all| all.children_of(SpecModifier).any(|it| it.spec_word() == Some(word)))
    }
}

impl NodeExt for SyntaxNode {
    fn child_where(&self, test: impl Fn(SyntaxKind) -> bool) -> Option<SyntaxNode> {
        self.first_child_by_kind(&test)
    }

    fn children_where(&self, test: impl Fn(SyntaxKind) -> bool) -> impl Iterator<Item = SyntaxNode> {
        self.children().filter(move |child| test(child.kind()))
    }

    fn tokens(&self) -> impl Iterator<Item = SyntaxToken> {
        self.children_with_tokens().filter_map(|it| it.into_token()).filter(|token| !token.kind().is_trivia())
    }

    fn token(&self, kind: SyntaxKind) -> Option<SyntaxToken> {
        self.first_child_or_token_by_kind(&|it| it == kind)?.into_token()
    }

    fn has(&self, kind: SyntaxKind) -> bool {
        green(self).children().any(|child| child.kind().0 == kind as u16)
    }

    fn operator(&self) -> Option<SyntaxKind> {
        green_tokens(self).map(|(kind, _)| kind).find(|kind| !kind.is_trivia())
    }

    fn name(&self) -> Option<Cow<'_, str>> {
        green_tokens(self).find(|(kind, _)| *kind == Ident).map(|(_, text)| literal::identifier(text))
    }

    fn spec_word(&self) -> Option<&str> {
        green_tokens(self).find(|(kind, _)| matches!(kind, SpecWord | BackslashWord)).map(|(_, text)| text)
    }

    fn may_be_constant(&self) -> bool {
        let forms = [Literal, NameExpr, FieldExpr, ParenExpr, CastExpr, PrefixExpr, BinaryExpr, ConditionalExpr];
        self.descendants().all(|it| !it.kind().is_expr() || forms.contains(&it.kind()))
    }
}

fn green(node: &SyntaxNode) -> &rowan::GreenNodeData {
    match node.green() {
        Cow::Borrowed(green) => green,
        Cow::Owned(_) => unreachable!("only trees made by `clone_for_update` own their green nodes"),
    }
}

fn green_tokens(node: &SyntaxNode) -> impl Iterator<Item = (SyntaxKind, &str)> {
    let tokens = green(node).children().filter_map(|child| child.into_token());
    tokens.map(|token| (SyntaxKind::ALL[usize::from(token.kind().0)], token.text()))
}

/// rowan's own `next_token` stops at an empty node.
pub(crate) fn next_token(token: &SyntaxToken) -> Option<SyntaxToken> {
    token.next_token().or_else(|| {
        let (root, end) = (token.parent_ancestors().last()?, token.text_range().end());
        root.token_at_offset(end).right_biased().filter(|next| next.start() == end)
    })
}

pub trait TokenExt {
    /// The name that an `Ident` spells, with its escapes decoded.
    fn identifier(&self) -> Cow<'_, str>;
    fn start(&self) -> TextSize;
}

impl TokenExt for SyntaxToken {
    fn identifier(&self) -> Cow<'_, str> {
        literal::identifier(self.text())
    }

    fn start(&self) -> TextSize {
        self.text_range().start()
    }
}
