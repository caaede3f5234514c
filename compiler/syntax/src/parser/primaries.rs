//! Primary expressions and what follows them: selections, calls, indexes and creations.

use super::{Marker, Parser};
use crate::{SyntaxKind, SyntaxKind::*, literal};

impl Parser<'_> {
    pub(super) fn postfix(&mut self, marker: Marker) -> Option<SyntaxKind> {
        let mut kind = self.primary(marker)?;
        loop {
            let next = match self.kind() {
                Dot => self.selection(kind),
                LBracket if kind != SuperExpr => self.index(),
                ColonColon => self.method_reference(),
                _ if kind == SuperExpr => {
                    self.missing("`.`");
                    return Some(kind);
                }
                PlusPlus | MinusMinus => {
                    self.bump();
                    PostfixExpr
                }
                _ => return Some(kind),
            };
            kind = self.finish(marker, next);
        }
    }

    fn primary(&mut self, marker: Marker) -> Option<SyntaxKind> {
        let kind = match self.kind() {
            Ident if self.nth(1) == LParen => self.call(),
            Ident if !self.at_type_operand() => {
                self.bump();
                NameExpr
            }
            ThisKw | SuperKw => self.this_or_super(),
            LParen => {
                self.bump();
                self.expr();
                self.close(RParen);
                ParenExpr
            }
            NewKw => self.creation(),
            SwitchKw => {
                self.switch();
                SwitchExpr
            }
            Lt if self.skip_type_args(0).is_some() => {
                self.optional_type_args();
                self.generic_call(false)
            }
            BackslashWord => self.jml_primary(),
            Informal => {
                self.bump();
                InformalExpr
            }
            kind if kind.is_literal() => {
                self.literal(false);
                return Some(Literal);
            }
            kind if kind.is_primitive() || kind == Ident || kind == At && self.skip_type(0).is_some() => {
                self.type_operand()
            }
            _ => {
                self.unexpected("an expression");
                if self.at(Unknown) {
                    self.skip(1);
                }
                return None;
            }
        };
        Some(self.finish(marker, kind))
    }

    /// Whether a name starts a type that is no expression, before `.class` or `::`.
    fn at_type_operand(&self) -> bool {
        matches!(self.nth(1), Dot | Lt | LBracket | At)
            && self.skip_type(0).is_some_and(|end| match self.nth(end) {
                Dot => self.nth(end + 1) == ClassKw,
                ColonColon => (0..end).any(|n| !matches!(self.nth(n), Ident | Dot)),
                _ => false,
            })
    }

    fn type_operand(&mut self) -> SyntaxKind {
        if self.skip_type(0).is_some_and(|end| self.nth(end) == Dot && (0..end).any(|n| self.nth(n) == Lt)) {
            self.report(self.current(), "a class literal cannot have type arguments");
        }
        self.type_or_void();
        if self.at(ColonColon) {
            return self.method_reference();
        }
        if !(self.eat(Dot) && self.eat(ClassKw)) {
            self.unexpected("`.class`");
        }
        ClassLiteral
    }

    pub(super) fn literal(&mut self, negated: bool) {
        let token = self.current();
        let text = self.builder.written(token.start, token.end);
        let needs_minus = |least| !negated && literal::magnitude(text) == Some((least, true));
        let complaint = match token.kind {
            IntLiteral if text.len() == 1 => None,
            IntLiteral | LongLiteral if text.len() < 30 && literal::magnitude(text).is_none() => {
                Some("malformed number")
            }
            IntLiteral if literal::int(text).is_none() || needs_minus(1 << 31) => {
                Some("this number is too large for an `int`")
            }
            LongLiteral if literal::long(text).is_none() || needs_minus(1 << 63) => {
                Some("this number is too large for a `long`")
            }
            FloatLiteral if literal::float(text).is_none() => Some("this number is out of the range of `float`"),
            DoubleLiteral if literal::double(text).is_none() => Some("this number is out of the range of `double`"),
            CharLiteral if literal::character(text).is_none() => {
                Some("a character literal must hold one character or escape")
            }
            StringLiteral if self.word().contains('\\') && literal::string(text).is_none() => {
                Some("illegal escape in this string")
            }
            TextBlock if literal::string(text).is_none() => {
                Some("a text block needs a line break after its quotes, and legal escapes")
            }
            _ => None,
        };
        if let Some(complaint) = complaint {
            self.report(token, complaint);
        }
        self.node(Literal, Self::bump);
    }

    fn call(&mut self) -> SyntaxKind {
        self.expect(Ident);
        self.args();
        CallExpr
    }

    fn generic_call(&mut self, qualified: bool) -> SyntaxKind {
        if matches!(self.kind(), ThisKw | SuperKw) {
            self.bump();
            self.args();
            return ConstructorCall;
        }
        if !qualified {
            self.unexpected("`this` or `super`");
        }
        self.call()
    }

    fn this_or_super(&mut self) -> SyntaxKind {
        let kind = if self.at(ThisKw) { ThisExpr } else { SuperExpr };
        self.bump();
        if !self.at(LParen) {
            return kind;
        }
        self.args();
        ConstructorCall
    }

    pub(super) fn args(&mut self) {
        self.node(Args, |parser| parser.parenthesized_list(Self::expr));
    }

    fn selection(&mut self, receiver: SyntaxKind) -> SyntaxKind {
        self.bump();
        let after_name = matches!(receiver, NameExpr | FieldExpr);
        match self.kind() {
            Ident if self.nth(1) == LParen => self.call(),
            Lt => {
                self.optional_type_args();
                self.generic_call(true)
            }
            NewKw => self.creation(),
            ThisKw if after_name && self.nth(1) != LParen => self.this_or_super(),
            SuperKw if after_name || self.nth(1) == LParen => self.this_or_super(),
            Star if self.in_jml() => {
                self.bump();
                AllFieldsExpr
            }
            BackslashWord => {
                self.bump();
                BuiltinExpr
            }
            _ => {
                self.expect(Ident);
                FieldExpr
            }
        }
    }

    fn index(&mut self) -> SyntaxKind {
        self.bump();
        let kind = if self.in_jml() {
            self.index_or_range()
        } else {
            self.expr();
            IndexExpr
        };
        self.close(RBracket);
        kind
    }

    fn method_reference(&mut self) -> SyntaxKind {
        self.bump();
        self.optional_type_args();
        if !self.eat(NewKw) {
            self.expect(Ident);
        }
        MethodRef
    }

    fn creation(&mut self) -> SyntaxKind {
        self.bump();
        self.optional_type_args();
        let is_primitive = self.nth(self.skip_annotations(0)).is_primitive();
        if !is_primitive && !matches!(self.kind(), Ident | At | BackslashWord) {
            self.missing("a type");
        } else if self.at(VoidKw) {
            self.unexpected("a type");
        }
        self.element_type();
        if is_primitive || self.nth(self.skip_annotations(0)) == LBracket {
            return self.array_creation();
        }
        if self.at(LParen) {
            self.args();
            self.anonymous_body();
        } else {
            self.unexpected("`(` or `[`");
        }
        NewExpr
    }

    fn array_creation(&mut self) -> SyntaxKind {
        let mut sized = false;
        while !self.is_dim(0) && self.nth(self.skip_annotations(0)) == LBracket {
            sized = true;
            self.node(DimExpr, |parser| {
                parser.type_annotations();
                parser.bump();
                parser.expr();
                parser.close(RBracket);
            });
        }
        if !sized && !self.is_dim(0) {
            self.missing("`[`");
        }
        self.dims();
        if self.at(LBrace) {
            if sized {
                self.report(self.current(), "an array cannot have both a size and an initializer");
            }
            self.variable_initializer();
        } else if !sized {
            self.unexpected("the size or the elements of the array");
        } else if self.at(LBracket) {
            self.unexpected("an operator after the array's dimensions");
        }
        NewArrayExpr
    }
}
