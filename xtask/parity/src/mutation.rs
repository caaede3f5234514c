//! Random changes to one token of a file.

use fastrand::Rng;
use jvouch_syntax::{ParseOptions, SyntaxKind, SyntaxToken};

/// Tokens that may stand for each other in the grammar.
const GROUPS: [&[&str]; 8] = [
    &["public", "protected", "private", "static", "final", "abstract", "default", "volatile", "synchronized", "native"],
    &["int", "long", "boolean", "char", "byte", "short", "double", "float", "void", "String", "Object"],
    &["+", "-", "*", "&", "|", "<<", "&&", "||", "==", "!=", "<", ">=", "=", "+="],
    &["null", "true", "false", "this", "super", "0", "1L", "0.5", "'c'", "\"text\""],
    &["return", "throw", "break", "continue"],
    &["class", "interface", "enum"],
    &["extends", "implements", "super"],
    &["if", "while", "switch"],
];
const VALUES: &[&str] = GROUPS[3];
/// How far from an identifier another is looked for to replace it, in tokens.
const REACH: usize = 60;

/// The text with one token deleted or replaced, and a description of that.
pub fn mutate(text: &str, random: &mut Rng) -> Option<(String, String)> {
    let root = jvouch_syntax::parse(text, ParseOptions { spec_comments: false }).root();
    let all = root.descendants_with_tokens().filter_map(|element| element.into_token());
    let is_import = |token: &SyntaxToken| token.parent_ancestors().any(|node| node.kind() == SyntaxKind::ImportDecl);
    let tokens: Vec<_> = all.filter(|token| !token.kind().is_trivia()).collect();
    // Most tokens are punctuation or parts of imports, whose mutants say little about typing.
    let is_telling =
        |token: &SyntaxToken| !is_import(token) && (token.kind() == SyntaxKind::Ident || group_of(token).is_some());
    let picks = std::iter::repeat_with(|| random.choice(0..tokens.len())).take(3).flatten().collect::<Vec<_>>();
    let index = *picks.iter().find(|&&index| is_telling(&tokens[index])).or(picks.last())?;
    let token = &tokens[index];
    let near = &tokens[index.saturating_sub(REACH)..tokens.len().min(index + REACH)];
    let replacement = replacement(token, near, random).filter(|it| it != token.text())?;
    let range = std::ops::Range::<usize>::from(token.text_range());
    let description = format!("line {}, `{}` to `{replacement}`", crate::line_at(text, range.start), token.text());
    Some((
        format!("{} {replacement} {}", &text[..range.start], &text[range.end..]),
        description.replace(['\t', '\n', '\r'], " "),
    ))
}

fn group_of(token: &SyntaxToken) -> Option<&'static [&'static str]> {
    let group = GROUPS.into_iter().find(|group| group.contains(&token.text()));
    group.or(token.kind().is_literal().then_some(VALUES))
}

fn replacement(token: &SyntaxToken, near: &[SyntaxToken], random: &mut Rng) -> Option<String> {
    let is_capital = |token: &SyntaxToken| token.text().starts_with(char::is_uppercase);
    let group = group_of(token);
    Some(match random.u8(..10) {
        0 => String::new(),
        1 | 2 if group == Some(GROUPS[0]) => String::new(),
        1 if token.parent()?.kind() == SyntaxKind::NameExpr => random.choice(VALUES)?.to_string(),
        _ if token.kind() == SyntaxKind::Ident => {
            let alike =
                near.iter().filter(|other| other.kind() == SyntaxKind::Ident && is_capital(other) == is_capital(token));
            random.choice(alike.collect::<Vec<_>>())?.text().to_owned()
        }
        _ => group.and_then(|group| random.choice(group)).copied().unwrap_or_default().to_owned(),
    })
}
