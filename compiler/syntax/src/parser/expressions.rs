//! Operators, lambdas, casts and patterns. Each function returns the kind of the node that it made.

use super::Parser;
use crate::{SyntaxKind, SyntaxKind::*};

const COMPARISON: u8 = 9;

fn precedence(operator: SyntaxKind) -> Option<u8> {
    Some(match operator {
        Equivalent | Inequivalent => 1,
        Implies | ImpliedBy => 2,
        PipePipe => 3,
        AmpAmp => 4,
        Pipe => 5,
        Caret => 6,
        Amp => 7,
        EqEq | BangEq => 8,
        Lt | LtEq | Gt | GtEq | InstanceofKw | Subtype | SubtypeEq => COMPARISON,
        Shl | Shr | Ushr => 10,
        Plus | Minus => 11,
        Star | Slash | Percent => 12,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn at_expression(&self) -> bool {
        let kind = self.kind();
        matches!(kind, Ident | ThisKw | SuperKw | NewKw | LParen | SwitchKw | Lt | BackslashWord | Informal)
            || matches!(kind, PlusPlus | MinusMinus | Plus | Minus | Bang | Tilde)
            || kind.is_literal()
            || kind.is_primitive()
    }

    pub(super) fn expr(&mut self) {
        self.expression();
    }

    pub(super) fn expression(&mut self) -> Option<SyntaxKind> {
        self.nested(|parser| {
            let marker = parser.start();
            let kind = parser.conditional();
            let (operator, length) = parser.operator();
            if !operator.is_assignment_operator() {
                return kind;
            }
            parser.bump_joined(operator, length);
            parser.expr();
            Some(parser.finish(marker, AssignExpr))
        })
    }

    /// A case label or guard.
    pub(super) fn before_arrow(&mut self) {
        let outer = self.label_nesting.replace(self.nesting);
        self.conditional();
        self.label_nesting = outer;
    }

    /// Reads an operand one level deeper, which a case's arrow ends if it ends the whole.
    fn operand(&mut self, read: impl FnOnce(&mut Self) -> Option<SyntaxKind>) {
        let outer = self.label_nesting;
        self.label_nesting = outer.filter(|&nesting| nesting == self.nesting).map(|nesting| nesting + 1);
        self.nested(read);
        self.label_nesting = outer;
    }

    pub(super) fn conditional(&mut self) -> Option<SyntaxKind> {
        let marker = self.start();
        let kind = self.binary(0);
        if !self.eat(Question) {
            return kind;
        }
        self.expr();
        self.expect(Colon);
        self.operand(Self::conditional);
        Some(self.finish(marker, ConditionalExpr))
    }

    /// The current operator, and the number of tokens that spell it.
    fn operator(&self) -> (SyntaxKind, usize) {
        if !self.at(Gt) {
            return (self.kind(), 1);
        }
        let arrows = 1 + (1..3).take_while(|&n| self.joined(n, Gt)).count();
        match self.joined(arrows, Eq) {
            true => ([GtEq, ShrEq, UshrEq][arrows - 1], arrows + 1),
            false => ([Gt, Shr, Ushr][arrows - 1], arrows),
        }
    }

    /// Operators that bind tighter than `above`.
    fn binary(&mut self, above: u8) -> Option<SyntaxKind> {
        let marker = self.start();
        let mut kind = self.unary();
        loop {
            let (operator, length) = self.operator();
            let Some(level) = precedence(operator).filter(|&level| level > above) else { return kind };
            self.bump_joined(operator, length);
            let made = match operator {
                InstanceofKw => {
                    if self.at_pattern() {
                        self.pattern()
                    } else {
                        self.ty()
                    }
                    InstanceofExpr
                }
                Implies => {
                    self.operand(|parser| parser.binary(level - 1));
                    BinaryExpr
                }
                _ => {
                    self.binary(level);
                    if self.in_comment && self.comparison_chain(operator) { ChainExpr } else { BinaryExpr }
                }
            };
            kind = Some(self.finish(marker, made));
        }
    }

    /// Reads the rest of `a <= b < c`, if there is any.
    fn comparison_chain(&mut self, first: SyntaxKind) -> bool {
        let ascends = |operator| match operator {
            Lt | LtEq => Some(true),
            Gt | GtEq => Some(false),
            _ => None,
        };
        let mut chained = false;
        while ascends(first).is_some() && ascends(self.operator().0).is_some() {
            let (operator, length) = self.operator();
            if ascends(operator) != ascends(first) {
                self.report(self.current(), "the comparisons of a chain must all point the same way");
            }
            self.bump_joined(operator, length);
            self.binary(COMPARISON);
            chained = true;
        }
        chained
    }

    pub(super) fn unary(&mut self) -> Option<SyntaxKind> {
        let marker = self.start();
        let kind = match self.kind() {
            PlusPlus | MinusMinus | Plus | Minus | Bang | Tilde => {
                let negates_literal = self.at(Minus) && matches!(self.nth(1), IntLiteral | LongLiteral);
                self.bump();
                if negates_literal {
                    self.literal(true)
                } else {
                    self.operand(Self::unary)
                }
                PrefixExpr
            }
            Ident | LParen if self.label_nesting != Some(self.nesting) && self.at_lambda() => self.lambda(),
            LParen if self.at_cast() => {
                self.bump();
                self.separated(Amp, Self::ty);
                self.close(RParen);
                self.operand(Self::unary);
                CastExpr
            }
            _ => return self.postfix(marker),
        };
        Some(self.finish(marker, kind))
    }

    fn lambda(&mut self) -> SyntaxKind {
        if self.at(Ident) {
            self.node(Params, |parser| parser.node(Param, Self::bump));
        } else {
            self.params(true);
        }
        self.expect(Arrow);
        if self.at(LBrace) {
            self.block()
        } else {
            self.expr()
        }
        LambdaExpr
    }

    pub(super) fn variable_initializer(&mut self) {
        if self.at(LBrace) { self.nested(|parser| parser.array_init(Self::variable_initializer)) } else { self.expr() }
    }

    pub(super) fn array_init(&mut self, element: fn(&mut Self)) {
        let marker = self.start();
        self.bump();
        if !self.eat(Comma) {
            while !self.at(RBrace) {
                element(self);
                if !self.eat(Comma) {
                    break;
                }
            }
        }
        self.close(RBrace);
        self.finish(marker, ArrayInit);
    }

    pub(super) fn pattern(&mut self) {
        let marker = self.start();
        if self.at_word("_") && matches!(self.nth(1), Comma | RParen) {
            self.bump();
            self.finish(marker, AnyPattern);
            return;
        }
        self.variable_modifiers();
        self.local_type();
        if self.at(LParen) {
            self.nested(|parser| parser.parenthesized_list(Self::pattern));
            self.finish(marker, RecordPattern);
        } else {
            self.expect(Ident);
            self.finish(marker, TypePattern);
        }
    }
}
