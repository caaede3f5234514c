//! Decides between constructs that start alike. Each `skip_` function maps a distance ahead to the one behind a construct.

use super::Parser;
use crate::SyntaxKind::*;

/// Bounds each look at type arguments, so that a long chain of `<` costs linear time.
const MAX_TYPE_TOKENS: usize = 4 * super::MAX_NESTING;

impl Parser<'_> {
    /// `n` is at an opening parenthesis.
    pub(super) fn skip_parentheses(&self, mut n: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.nth(n) {
                LParen => depth += 1,
                RParen if depth <= 1 => return n + 1,
                RParen => depth -= 1,
                Eof => return n,
                _ => {}
            }
            n += 1;
        }
    }

    pub(super) fn is_nullness_word(&self, n: usize) -> bool {
        self.in_jml() && matches!(self.nth_text(n), "nullable" | "non_null")
    }

    pub(super) fn skip_annotations(&self, mut n: usize) -> usize {
        loop {
            if self.nth(n) == At && self.nth(n + 1) == Ident {
                n += 2;
                while self.nth(n) == Dot && self.nth(n + 1) == Ident {
                    n += 2;
                }
                if self.nth(n) == LParen {
                    n = self.skip_parentheses(n);
                }
            } else if self.is_nullness_word(n) {
                n += 1;
            } else {
                return n;
            }
        }
    }

    /// `n` is at `<`.
    pub(super) fn skip_type_args(&self, mut n: usize) -> Option<usize> {
        let mut depth = 0;
        for _ in 0..MAX_TYPE_TOKENS {
            let may_be_wildcard = depth > 0 && matches!(self.nth(n - 1), Lt | Comma);
            n = self.skip_annotations(n);
            match self.nth(n) {
                Question if !may_be_wildcard => return None,
                Lt => depth += 1,
                Gt if depth <= 1 => return Some(n + 1),
                Gt => depth -= 1,
                Ident | Dot | Comma | Question | ExtendsKw | SuperKw | BackslashWord | RBracket => {}
                LBracket if self.nth(n + 1) == RBracket => {}
                kind if kind.is_primitive() => {}
                _ => return None,
            }
            n += 1;
        }
        None
    }

    pub(super) fn is_dim(&self, n: usize) -> bool {
        let n = self.skip_annotations(n);
        self.nth(n) == LBracket && self.nth(n + 1) == RBracket
    }

    pub(super) fn skip_type(&self, mut n: usize) -> Option<usize> {
        n = self.skip_annotations(n);
        if self.nth(n).is_primitive() {
            n += 1;
        } else if matches!(self.nth(n), Ident | BackslashWord) {
            loop {
                n += 1;
                if self.nth(n) == Lt {
                    n = self.skip_type_args(n)?;
                }
                if self.nth(n) != Dot || self.nth(self.skip_annotations(n + 1)) != Ident {
                    break;
                }
                n = self.skip_annotations(n + 1);
            }
        } else {
            return None;
        }
        while self.is_dim(n) {
            n = self.skip_annotations(n) + 2;
        }
        Some(n)
    }

    /// Whether a type and a name stand at `n`.
    pub(super) fn is_variable(&self, n: usize) -> bool {
        self.skip_type(n).is_some_and(|end| self.nth(end) == Ident)
    }

    pub(super) fn at_local_variable(&self) -> bool {
        match self.kind() {
            FinalKw | At => true,
            _ => self.skip_type(0).is_some_and(|end| match self.nth(end) {
                Ident => true,
                Dot | ColonColon => false,
                // Only a type ends like this, so the name is missing.
                _ => self.kind().is_primitive() || matches!(self.nth(end - 1), RBracket | Gt),
            }),
        }
    }

    pub(super) fn at_pattern(&self) -> bool {
        matches!(self.kind(), FinalKw | At) && !self.at_annotated_type()
            || self.skip_type(0).is_some_and(|end| matches!(self.nth(end), Ident | LParen))
    }

    fn at_annotated_type(&self) -> bool {
        self.at(At) && self.skip_type(0).is_some()
    }

    pub(super) fn at_lambda(&self) -> bool {
        match (self.kind(), self.nth(1)) {
            (Ident, next) => next == Arrow,
            (LParen, RParen | FinalKw) => true,
            (LParen, Ident) if self.nth(2) == Comma => !self.in_jml() || self.nth(self.skip_parentheses(0)) == Arrow,
            (LParen, Ident) if self.nth(2) == RParen => self.nth(3) == Arrow,
            (LParen, BackslashWord) => false,
            (LParen, At) => self.nth(self.skip_parentheses(0)) == Arrow,
            (LParen, _) => {
                self.skip_type(1).is_some_and(|end| matches!(self.nth(self.skip_annotations(end)), Ident | Ellipsis))
            }
            _ => false,
        }
    }

    /// The parser is at `(`.
    pub(super) fn at_cast(&self) -> bool {
        let Some(mut end) = self.skip_type(1) else { return false };
        let last = self.nth(end - 1);
        let is_number = last.is_primitive() || matches!(self.nth_text(end - 1), "\\bigint" | "\\real");
        while self.nth(end) == Amp {
            let Some(next) = self.skip_type(end + 1) else { return false };
            end = next;
        }
        let next = self.nth(end + 1);
        let starts_operand = matches!(next, Ident | LParen | Bang | Tilde | ThisKw | SuperKw | NewKw | SwitchKw)
            || next.is_literal()
            || next.is_primitive()
            || next == BackslashWord && !matches!(self.nth_text(end + 1), "\\such_that" | "\\into");
        self.nth(end) == RParen && (is_number || last == RBracket || starts_operand)
    }

    pub(super) fn is_record(&self, n: usize) -> bool {
        self.nth(n + 1) == Ident && self.nth_text(n) == "record" && matches!(self.nth(n + 2), LParen | Lt | LBrace)
    }

    pub(super) fn at_type_declaration(&self) -> bool {
        match self.kind() {
            ClassKw | InterfaceKw | EnumKw => true,
            At => self.nth(1) == InterfaceKw,
            Ident => self.is_record(0),
            _ => false,
        }
    }

    /// Whether this file declares or imports, at its top level, a type that a spec word names.
    pub(super) fn names_a_type(&mut self, word: &str) -> bool {
        let (text, java) = (self.text, if self.in_comment { self.parked.tokens } else { self.stream.tokens });
        let names = self.words_as_types.get_or_insert_with(|| {
            let mut depth = 0;
            let declared = java.windows(3).filter(|it| {
                depth += i64::from(it[1].kind == LBrace) - i64::from(it[1].kind == RBrace);
                let imported = it[0].kind == Dot && it[2].kind == Semicolon;
                depth == 0 && (imported || matches!(it[0].kind, ClassKw | InterfaceKw | EnumKw))
            });
            declared.map(|it| &text[it[1].start as usize..it[1].end as usize]).collect()
        });
        names.contains(&word)
    }
}
