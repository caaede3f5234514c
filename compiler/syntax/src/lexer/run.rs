//! Follows the tokens of adjacent spec comments, to tell whether the next comment continues them.

use super::Dialect;
use super::openers::{JAVA_MODIFIERS, split_word};
use crate::words::{BEHAVIORS, BINDERS, JML_MODIFIERS, TYPE_LIKE_WORDS};
use crate::{ClauseKind, SyntaxKind, SyntaxKind::*};

/// Spec comments of one dialect with no Java between them, which are read as one text.
pub(super) struct Run {
    pub dialect: Dialect,
    /// A clause has begun and not ended, so the next comment continues it whatever it starts with.
    pub is_open: bool,
    depth: u32,
    quantifier: BareQuantifier,
    previous: SyntaxKind,
}

/// The part at hand of a quantifier with no parentheses, whose semicolons need not end the clause.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BareQuantifier {
    None,
    Variables,
    /// `p` in `\forall int k; p;`, which is the range if a body follows.
    RangeOrBody,
    MayHaveBody,
}

impl Run {
    pub fn new(dialect: Dialect) -> Run {
        Run { dialect, is_open: false, depth: 0, quantifier: BareQuantifier::None, previous: Eof }
    }

    pub fn note(&mut self, kind: SyntaxKind, text: &str) {
        match kind {
            LParen | LBrace | LBracket => self.depth += 1,
            RParen | RBrace | RBracket => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.quantifier = match (self.quantifier, kind) {
            // `\max(a, b)` binds nothing, and `\forall (int k; p)` has parentheses.
            (BareQuantifier::Variables, LParen) if self.previous == BackslashWord => BareQuantifier::None,
            (BareQuantifier::MayHaveBody, _) if !BINDERS.contains(&text) => BareQuantifier::None,
            (unchanged, _) if self.depth > 0 => unchanged,
            (_, BackslashWord) if BINDERS.contains(&text) => BareQuantifier::Variables,
            (BareQuantifier::Variables, Semicolon) => BareQuantifier::RangeOrBody,
            (BareQuantifier::RangeOrBody, Semicolon) => BareQuantifier::MayHaveBody,
            (unchanged, _) => unchanged,
        };
        let stands_alone = || {
            let is_modifier = JML_MODIFIERS.contains(&text) || JAVA_MODIFIERS.contains(&text);
            is_modifier && !matches!(text, "model" | "ghost")
                || BEHAVIORS.contains(&text)
                || matches!(text, "also" | "refining" | "begin" | "end" | "halt")
        };
        let starts_formula = || TYPE_LIKE_WORDS.contains(&text) && text != "pure" && self.previous != Colon;
        self.is_open = match (self.dialect, kind) {
            (_, Semicolon | RBrace | LBracePipe | PipeRBrace) => {
                self.depth > 0 || self.quantifier == BareQuantifier::RangeOrBody
            }
            (Dialect::Jml, _) => self.is_open || !stands_alone(),
            (_, Ident | TrueKw | FalseKw | NullKw | RParen) => self.depth > 0 || starts_formula(),
            _ => true,
        };
        self.previous = kind;
    }

    pub fn is_continued_by(&self, content: &str) -> bool {
        if self.dialect == Dialect::TypeLike {
            let is_operand = |rest: &str| rest.starts_with(' ') || rest.contains(':');
            let has_operator = ["&&", "||", "=>", "<=>", "= "].iter().any(|it| content.starts_with(it));
            return self.is_open || has_operator || content.strip_prefix(['*', '+']).is_some_and(is_operand);
        }
        let is_clause = || ClauseKind::of(split_word(content).0).is_some();
        // `//@Test(timeout = 5)` is an annotation that has been commented out.
        let is_body = || {
            content.contains([';', '\\', '&', '|'])
                || !content.starts_with(char::is_uppercase) && content.contains(['=', '<', '>', '(', '['])
        };
        self.is_open
            || content.starts_with('{')
            || content.starts_with("|}")
            || is_clause() && (content.contains(';') || content.trim_end() == "begin")
            || self.quantifier == BareQuantifier::MayHaveBody && is_body()
    }
}
