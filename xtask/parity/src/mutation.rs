//! Random changes to a file: to one token, or to a type, a modifier, a call, a lambda or a declaration.

use std::ops::Range;

use fastrand::Rng;
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind, SyntaxNode, SyntaxToken};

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

/// The changed text, and a description of the change.
pub fn mutate(text: &str, random: &mut Rng) -> Option<(String, String)> {
    let root = jvouch_syntax::parse(text, ParseOptions { spec_comments: false }).root();
    if random.bool() {
        let (range, replacement) = reshape(&root, random).filter(|(range, new)| text[range.clone()] != *new)?;
        return Some(replaced(text, range, &replacement));
    }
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
    Some(replaced(text, token.text_range().into(), &replacement))
}

fn replaced(text: &str, range: Range<usize>, replacement: &str) -> (String, String) {
    let description =
        format!("line {}, `{:.60}` to `{replacement:.60}`", crate::line_at(text, range.start), &text[range.clone()]);
    (
        format!("{} {replacement} {}", &text[..range.start], &text[range.end..]),
        description.replace(['\t', '\n', '\r'], " "),
    )
}

/// A node of the file, and what is to stand in its place.
fn reshape(root: &SyntaxNode, random: &mut Rng) -> Option<(Range<usize>, String)> {
    use SyntaxKind::*;
    let change = random.u8(..10);
    let mut pick =
        |test: &dyn Fn(&SyntaxNode) -> bool| random.choice(root.descendants().filter(test).collect::<Vec<_>>());
    let is_type = |it: &SyntaxNode| it.kind().is_type() && it.parent().is_some_and(|it| it.kind() != ClassType);
    let is_argument = |it: &SyntaxNode| it.parent().is_some_and(|it| it.kind() == Args);
    let is_function = |it: &SyntaxNode| matches!(it.kind(), LambdaExpr | MethodRef);
    let is_declaration = |it: &SyntaxNode| {
        it.kind().is_type_decl() || matches!(it.kind(), MethodDecl | ConstructorDecl | FieldDecl | LocalDecl | Param)
    };
    let (node, new) = match change {
        0 | 1 => (pick(&is_type)?, pick(&is_type)?.to_string()),
        2 => (pick(&is_argument)?, pick(&is_argument)?.to_string()),
        3 => (pick(&is_function)?, pick(&is_function)?.to_string()),
        4 => (
            pick(&|it| matches!(it.kind(), Args | Params | TypeArgs))?,
            pick(&|it| matches!(it.kind(), Args | Params))?.to_string(),
        ),
        5 => (
            pick(&|it| {
                is_declaration(it)
                    || it.kind().is_stmt()
                    || matches!(it.kind(), Throws | TypeParams | Extends | Implements)
            })?,
            String::new(),
        ),
        // An overload that differs in the type of one parameter.
        6 => {
            let (parameter, other) = (pick(&|it| it.kind() == Param && it.ty().is_some())?, pick(&is_type)?);
            let method = parameter.ancestors().nth(2)?;
            let overload =
                method.to_string().replacen(&parameter.to_string(), &format!("{other} {}", parameter.name()?), 1);
            (method.clone(), format!("{method} {overload}"))
        }
        7 => (pick(&|it| it.kind() == Modifiers)?, pick(&|it| it.kind() == Modifiers)?.to_string()),
        8 => {
            let (value, ty) = (pick(&is_argument)?, pick(&is_type)?);
            (value.clone(), format!("({ty}) ({value})"))
        }
        _ => {
            let declaration = pick(&is_declaration)?;
            (declaration.clone(), format!("{} {declaration}", random.choice(GROUPS[0])?))
        }
    };
    Some((node.text_range().into(), new))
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
