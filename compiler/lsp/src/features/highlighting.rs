//! Semantic tokens, for specs only.

use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{SyntaxToken, TokenExt};
use lsp_types::{Position, SemanticToken, SemanticTokenType as Kind, SemanticTokens, SemanticTokensLegend};

use super::Context;
use crate::code::{self, Code, Symbol};

const KINDS: [Kind; 10] = [
    Kind::KEYWORD,
    Kind::OPERATOR,
    Kind::NUMBER,
    Kind::STRING,
    Kind::VARIABLE,
    Kind::PARAMETER,
    Kind::PROPERTY,
    Kind::METHOD,
    Kind::CLASS,
    Kind::ENUM_MEMBER,
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend { token_types: KINDS.into(), token_modifiers: Vec::new() }
}

pub fn tokens(Context { code, .. }: &Context) -> SemanticTokens {
    let is_in_spec =
        |token: &SyntaxToken| code.region_at(token.start()).is_some_and(|it| it.range.contains(token.start()));
    let (mut data, mut previous) = (Vec::new(), Position::default());
    for token in code::tokens(&code.root).filter(is_in_spec) {
        let Some(index) = kind(code, &token).and_then(|kind| KINDS.iter().position(|it| *it == kind)) else { continue };
        let lsp_types::Range { start, end } = code.range(token.text_range());
        if start.line == end.line {
            data.push(SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - if start.line == previous.line { previous.character } else { 0 },
                length: end.character - start.character,
                token_type: index as u32,
                token_modifiers_bitset: 0,
            });
            previous = start;
        }
    }
    SemanticTokens { result_id: None, data }
}

fn kind(code: &Code, token: &SyntaxToken) -> Option<Kind> {
    Some(match token.kind() {
        Ident => match code.resolve(token) {
            Some(Symbol::Parameter(..)) => Kind::PARAMETER,
            Some(Symbol::Field(_) | Symbol::Length) => Kind::PROPERTY,
            Some(Symbol::Method(_)) => Kind::METHOD,
            Some(Symbol::Class(_)) => Kind::CLASS,
            Some(Symbol::State(_)) => Kind::ENUM_MEMBER,
            None if token.parent()?.kind() == StateAtom => Kind::ENUM_MEMBER,
            Some(Symbol::Local(..)) | None => Kind::VARIABLE,
        },
        SpecWord | BackslashWord => Kind::KEYWORD,
        CharLiteral | StringLiteral | TextBlock | Informal => Kind::STRING,
        kind if kind.is_keyword() => Kind::KEYWORD,
        kind if kind.is_literal() => Kind::NUMBER,
        kind => kind.fixed_text().map(|_| Kind::OPERATOR)?,
    })
}
