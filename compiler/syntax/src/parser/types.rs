//! Types, type arguments and type parameters.

use super::Parser;
use crate::SyntaxKind::*;

impl Parser<'_> {
    pub(super) fn ty(&mut self) {
        if self.at(VoidKw) {
            self.report(self.current(), "`void` is not allowed here");
        }
        self.type_or_void();
    }

    pub(super) fn type_or_void(&mut self) {
        if self.at(VoidKw) && self.is_dim(1) {
            self.report(self.current(), "there are no arrays of `void`");
        }
        let marker = self.start();
        self.element_type();
        while self.is_dim(0) {
            self.dim();
            self.finish(marker, ArrayType);
        }
    }

    /// The type of a local variable, which may be `var`.
    pub(super) fn local_type(&mut self) {
        if self.at_word("var") && self.nth(1) == Ident {
            self.node(VarType, |parser| parser.bump_as(VarKw));
        } else {
            self.ty();
        }
    }

    /// A type without dimensions.
    pub(super) fn element_type(&mut self) {
        let marker = self.start();
        self.type_annotations();
        match self.kind() {
            Ident => loop {
                self.bump();
                self.optional_type_args();
                self.finish(marker, ClassType);
                if !self.at(Dot) || self.nth(self.skip_annotations(1)) != Ident {
                    break;
                }
                self.bump();
                self.type_annotations();
            },
            BackslashWord => {
                self.bump();
                self.optional_type_args();
                self.finish(marker, SpecType);
            }
            kind if kind.is_primitive() => {
                self.bump();
                self.finish(marker, PrimitiveType);
            }
            _ => self.unexpected("a type"),
        }
    }

    pub(super) fn dim(&mut self) {
        self.node(Dim, |parser| {
            parser.type_annotations();
            parser.bump();
            parser.bump();
        });
    }

    pub(super) fn dims(&mut self) {
        while self.is_dim(0) {
            self.dim();
        }
    }

    pub(super) fn optional_type_args(&mut self) {
        if !self.at(Lt) {
            return;
        }
        let marker = self.start();
        self.bump();
        if !self.at(Gt) {
            self.nested(|parser| parser.separated(Comma, Self::type_argument));
        } else if self.nth(1) != LParen {
            self.unexpected("a type");
        }
        self.expect(Gt);
        self.finish(marker, TypeArgs);
    }

    fn type_argument(&mut self) {
        if self.nth(self.skip_annotations(0)) != Question {
            return self.ty();
        }
        self.node(WildcardType, |parser| {
            parser.type_annotations();
            parser.bump();
            if parser.eat(ExtendsKw) || parser.eat(SuperKw) {
                parser.ty();
            }
        });
    }

    pub(super) fn optional_type_params(&mut self) {
        if self.at(Lt) {
            self.node(TypeParams, |parser| {
                parser.bump();
                parser.separated(Comma, Self::type_parameter);
                parser.expect(Gt);
            });
        }
    }

    fn type_parameter(&mut self) {
        self.node(TypeParam, |parser| {
            parser.type_annotations();
            parser.expect(Ident);
            if parser.eat(ExtendsKw) {
                parser.separated(Amp, Self::ty);
            }
        });
    }

    pub(super) fn type_annotations(&mut self) {
        loop {
            if self.peek_spec(|parser| parser.is_nullness_word(0)) == Some(true) {
                self.in_spec(Self::spec_modifier);
            } else if self.at(At) && self.nth(1) != InterfaceKw {
                self.annotation();
            } else {
                return;
            }
        }
    }
}
