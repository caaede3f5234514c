//! Makes a file with inline clauses plain Java.

use std::collections::BTreeMap;

use crate::{NodeExt, SyntaxKind::*, SyntaxNode, TextRange};

/// Blanks the inline clauses, keeping every line and column. `is_field` is asked of each inline `define s;`.
pub fn erase(root: &SyntaxNode, is_field: impl Fn(&SyntaxNode) -> bool) -> String {
    let mut inline = Vec::new();
    let mut open_comment = None;
    for token in root.descendants_with_tokens().filter_map(|it| it.into_token()) {
        match (token.kind(), token.text()) {
            // A comment within another ends no later than that.
            (SpecMarker, text) if text.starts_with("//") => open_comment = open_comment.or(Some(LineComment)),
            (SpecMarker, text) if text.starts_with("/*") => open_comment = open_comment.or(Some(BlockComment)),
            (SpecMarker, text) if text.ends_with("*/") => open_comment = open_comment.filter(|it| *it == LineComment),
            (Whitespace, text) if open_comment == Some(LineComment) && text.contains(['\n', '\r']) => {
                open_comment = None
            }
            (SpecWord, _) if open_comment.is_none() => inline.extend(token.parent()),
            _ => {}
        }
    }
    inline.retain(|node| node.kind() != StateDecl || node.has(Formula) || !is_field(node));
    let text = root.text().to_string();
    let mut erased = String::with_capacity(text.len());
    let mut done = 0;
    // In broken code, one clause can lie within another.
    let blanked: BTreeMap<_, _> = inline.iter().flat_map(blanked_tokens).map(|it| (it.start(), it)).collect();
    for range in blanked.into_values() {
        erased.push_str(&text[done..range.start().into()]);
        // One blank for each UTF-16 unit, which is what javac counts as a column.
        erased.extend(text[range].encode_utf16().map(|_| ' '));
        done = range.end().into();
    }
    erased + &text[done..]
}

/// A statement that is the whole body of a branch, loop or label keeps its semicolon.
fn blanked_tokens(node: &SyntaxNode) -> impl Iterator<Item = TextRange> {
    let holder = node.parent().filter(|parent| parent.kind() == SpecStmt).and_then(|statement| statement.parent());
    let is_body =
        holder.is_some_and(|holder| holder.kind() != SwitchCase && !(holder.kind() == Block && holder.has(LBrace)));
    let tokens = node.descendants_with_tokens().filter_map(|it| it.into_token());
    tokens.filter(move |it| !(it.kind().is_trivia() || is_body && it.kind() == Semicolon)).map(|it| it.text_range())
}
