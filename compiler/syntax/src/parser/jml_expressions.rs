//! The expressions that only JML has. Which backslash words exist is the type checker's business.

use super::Parser;
use crate::words::BINDERS;
use crate::{SyntaxKind, SyntaxKind::*};

impl Parser<'_> {
    pub(super) fn jml_primary(&mut self) -> SyntaxKind {
        let word = self.word();
        let binds = BINDERS.contains(&word) && (self.nth(1) != LParen || self.is_variable(2));
        self.bump();
        if binds {
            self.quantified(word);
            return QuantifiedExpr;
        }
        if matches!(word, "\\lbl" | "\\lblpos" | "\\lblneg") {
            let in_parentheses = self.eat(LParen);
            self.expect(Ident);
            self.eat(Comma);
            self.expr();
            if in_parentheses {
                self.close(RParen);
            }
            return LabelExpr;
        }
        if self.at(LParen) {
            self.node(Args, |parser| parser.parenthesized_list(|parser| parser.builtin_argument(word)));
        }
        BuiltinExpr
    }

    fn builtin_argument(&mut self, builtin: &str) {
        let whole_type = self.skip_type(0).filter(|&end| matches!(self.nth(end), Comma | RParen));
        let only_a_type =
            whole_type.is_some_and(|end| self.kind().is_primitive() || matches!(self.nth(end - 1), RBracket | Gt));
        if builtin == "\\type" || only_a_type {
            self.node(TypeExpr, Self::type_or_void);
        } else {
            self.expr();
        }
    }

    fn quantified(&mut self, binder: &str) {
        let enclosed = self.stream.position >= 2 && self.stream.tokens[self.stream.position - 2].kind == LParen;
        let in_parentheses = self.eat(LParen);
        self.open_local_decl();
        self.expect(Semicolon);
        let most_parts = match binder {
            "\\let" => 1,
            "\\seq_def" | "\\bsum" | "\\bprod" => 3,
            _ => 2,
        };
        if most_parts == 2 {
            self.eat(Semicolon);
        }
        self.expr();
        for _ in 1..most_parts {
            if !self.at(Semicolon) || !(enclosed || in_parentheses || self.quantifier_goes_on()) {
                break;
            }
            self.bump();
            self.expr();
        }
        if in_parentheses {
            self.close(RParen);
        }
    }

    /// Whether the `;` at hand is followed by the body of a quantifier that has no parentheses, and not by another spec.
    fn quantifier_goes_on(&mut self) -> bool {
        self.stream.position += 1;
        let used_as_name = !self.nth(1).is_literal()
            && !matches!(
                self.nth(1),
                Ident | BackslashWord | LParen | Bang | Minus | Semicolon | Eof | Informal | LBracePipe
            )
            && !self.nth(1).is_keyword();
        let starts_spec = self.at_spec_word() && !used_as_name || self.is_variable(0) && !self.at(BackslashWord);
        let goes_on = self.at_expression() && !starts_spec;
        self.stream.position -= 1;
        goes_on
    }

    /// What stands between the brackets of an `IndexExpr` or `RangeExpr`.
    pub(super) fn index_or_range(&mut self) -> SyntaxKind {
        if self.eat(Star) {
            return RangeExpr;
        }
        if !self.at(DotDot) {
            self.expr();
        }
        if !self.eat(DotDot) {
            return IndexExpr;
        }
        if !self.at(RBracket) && !self.eat(Star) {
            self.expr();
        }
        RangeExpr
    }
}
