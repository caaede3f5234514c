//! The type-like dialect, inline and in comments.

use super::Parser;
use crate::words::TYPE_LIKE_WORDS;
use crate::{SyntaxKind, SyntaxKind::*};

fn is_formula_token(kind: SyntaxKind) -> bool {
    matches!(kind, Ident | ThisKw | ReturnKw | TrueKw | FalseKw | NullKw | Colon | LParen | RParen)
        || matches!(kind, Plus | Star | Bang | AmpAmp | PipePipe | Eq | LtEq | Gt)
}

impl Parser<'_> {
    /// Whether the word at hand starts a clause, and not Java that uses it as a name.
    pub(super) fn at_inline_formula(&mut self, is_member: bool) -> bool {
        match self.nth(1) {
            Plus | Bang | ThisKw | ReturnKw | TrueKw | FalseKw | NullKw => true,
            Ident => match self.nth(2) {
                Eq => self.joined(3, Gt),
                Comma | LBracket | LParen => false,
                Semicolon => !self.names_a_type(self.word()),
                _ => true,
            },
            LParen => {
                let end = self.skip_parentheses(1);
                let has_target =
                    (2..end).all(|n| is_formula_token(self.nth(n))) && (2..end).any(|n| self.nth(n) == Colon);
                has_target
                    || match self.nth(end) {
                        AmpAmp | PipePipe | Plus | LtEq | Eq => true,
                        Semicolon => is_member && !self.names_a_type(self.word()),
                        LBrace => !is_member,
                        _ => false,
                    }
            }
            _ => false,
        }
    }

    pub(super) fn at_inline_state(&mut self) -> bool {
        if !self.at_word("define") || self.nth(1) != Ident {
            return false;
        }
        let end = (3..).find(|&n| !is_formula_token(self.nth(n))).unwrap_or_default();
        let only_a_formula = matches!(self.nth(3), Plus | Bang) || self.nth(4) == Colon;
        let has_call = (3..end).any(|n| self.nth(n) == Ident && self.nth(n + 1) == LParen);
        let like_a_formula = self.nth(end) == Semicolon && self.nth(3) != NullKw && !has_call;
        match self.nth(2) {
            Semicolon => !self.names_a_type("define"),
            Eq => only_a_formula || like_a_formula && !self.names_a_type("define"),
            _ => false,
        }
    }

    pub(super) fn state_declaration(&mut self) {
        self.type_like(StateDecl, true, |parser| {
            parser.expect(Ident);
            if parser.eat(Eq) {
                parser.formula();
            }
        });
    }

    pub(super) fn state_clause(&mut self) {
        self.type_like(StateClause, !matches!(self.word(), "requires" | "ensures"), Self::formula);
    }

    pub(super) fn loop_state_clause(&mut self) {
        self.type_like(StateClause, false, Self::formula);
    }

    /// A word and its content. With an error, it gets an `Error` child, which takes what is left of it.
    fn type_like(&mut self, kind: SyntaxKind, needs_semicolon: bool, content: fn(&mut Self)) {
        self.reject_pending_specs();
        let marker = self.start();
        let (failures, before_statement) = (self.failures, self.at_word("invariant") && !needs_semicolon);
        self.in_inline_spec = !self.in_comment;
        self.has_inline_specs |= self.in_inline_spec;
        let quiet_until = std::mem::take(&mut self.stream.quiet_until);
        self.bump_as(SpecWord);
        content(self);
        if self.in_inline_spec && needs_semicolon && !self.at(Semicolon) {
            self.missing("`;`");
        } else if !before_statement && !self.at_end_of_clause() {
            self.unexpected("an operator or the end of the clause");
        }
        if failures != self.failures {
            self.node(Error, |parser| {
                while !(parser.at_end_of_clause() || needs_semicolon && parser.at_line_start()) {
                    parser.bump();
                }
            });
        }
        if self.in_comment || needs_semicolon {
            self.eat(Semicolon);
        }
        self.stream.quiet_until = quiet_until;
        self.in_inline_spec = false;
        self.finish(marker, kind);
    }

    fn at_line_start(&self) -> bool {
        !self.in_comment
            && self.text[self.previous().end as usize..self.current().start as usize].contains(['\n', '\r'])
    }

    fn at_end_of_clause(&self) -> bool {
        let ends_inline = !self.in_comment && matches!(self.kind(), LBrace | RBrace);
        ends_inline
            || matches!(self.kind(), Semicolon | Eof)
            || TYPE_LIKE_WORDS.contains(&self.word()) && self.nth(1) != Colon
    }

    pub(super) fn skip_type_like_spec(&mut self) {
        self.node(Error, |parser| {
            parser.bump();
            while !parser.at_end_of_clause() {
                parser.bump();
            }
            parser.eat(Semicolon);
        });
    }

    fn formula(&mut self) {
        let marker = self.start();
        if !self.at(Plus) {
            self.node(PurePart, |parser| parser.condition(0));
        }
        if self.at(Star) {
            self.error_at(self.current(), "`*` belongs in the linear part: put `+` before the first operand");
        } else if self.at(Plus) {
            self.node(LinearPart, |parser| {
                parser.bump();
                parser.separated(Star, |parser| parser.condition(0));
            });
        }
        self.finish(marker, Formula);
    }

    /// Connectives that bind tighter than `above`.
    fn condition(&mut self, above: u8) {
        let marker = self.start();
        self.nested(Self::state_operand);
        loop {
            let (operator, length, level) = match self.kind() {
                LtEq if self.joined(1, Gt) => (StateEquivalent, 2, 1),
                Eq if self.joined(1, Gt) => (StateImplies, 2, 2),
                PipePipe => (PipePipe, 1, 3),
                AmpAmp => (AmpAmp, 1, 4),
                _ => return,
            };
            if level <= above {
                return;
            }
            self.bump_joined(operator, length);
            self.nested(|parser| parser.condition(level - u8::from(operator == StateImplies)));
            self.finish(marker, StateBinary);
        }
    }

    fn state_operand(&mut self) {
        let marker = self.start();
        let kind = if self.eat(Bang) {
            self.nested(Self::state_operand);
            StateNot
        } else if self.eat(LParen) {
            self.condition(0);
            self.expect(RParen);
            StateParen
        } else {
            if matches!(self.kind(), Ident | ThisKw | ReturnKw) && self.nth(1) == Colon {
                self.bump();
                self.bump();
            }
            let next_clause = matches!(self.word(), "requires" | "ensures") && self.previous().kind != Colon;
            if matches!(self.kind(), Ident | TrueKw | FalseKw | NullKw) && !next_clause {
                self.bump();
            } else {
                self.missing("a state, such as `pos` in `x:pos`");
            }
            StateAtom
        };
        self.finish(marker, kind);
    }
}
