//! Classes and their members.

use super::modifiers::{Place, Seen};
use super::{Marker, Parser};
use crate::{SyntaxKind, SyntaxKind::*};

/// The declaration whose body is being read.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    pub kind: SyntaxKind,
    pub name: &'a str,
}

impl Owner<'_> {
    fn is_interface(self) -> bool {
        matches!(self.kind, InterfaceDecl | AnnotationDecl)
    }
}

impl<'a> Parser<'a> {
    /// Reads at least one token of either stream.
    pub(super) fn member(&mut self, owner: Owner<'a>) {
        if self.class_spec(owner) || self.at(Semicolon) && !self.spec_pending() && self.eat(Semicolon) {
            return;
        }
        let (marker, failures) = (self.start(), self.failures);
        let seen = self.modifiers(Place::Member(owner.name));
        let kind = if seen.in_comment {
            self.in_spec(|parser| parser.spec_declaration(|parser| parser.member_after_modifiers(owner, seen)))
        } else if let Some(spec) = seen.spec.filter(|_| !seen.java && matches!(self.kind(), RBrace | Semicolon | Eof)) {
            if failures == self.failures {
                self.report(spec, "this spec is followed by no declaration");
            }
            Error
        } else {
            self.member_after_modifiers(owner, seen)
        };
        self.finish_declaration(marker, kind, seen);
    }

    pub(super) fn finish_declaration(&mut self, marker: Marker, kind: SyntaxKind, seen: Seen) {
        if let Some(clause) =
            seen.contract.filter(|_| !matches!(kind, MethodDecl | ConstructorDecl | Initializer | Error))
        {
            self.report(clause, "this clause belongs before a method or constructor");
        }
        self.finish(marker, kind);
    }

    fn member_after_modifiers(&mut self, owner: Owner<'a>, seen: Seen) -> SyntaxKind {
        if self.at_type_declaration() {
            return self.type_declaration();
        }
        if self.at(LBrace) {
            if owner.is_interface() || owner.kind == SourceFile {
                self.report(self.current(), "an initializer is not allowed here");
            }
            self.block();
            return Initializer;
        }
        let is_generic = self.at(Lt);
        self.optional_type_params();
        if is_generic {
            self.type_annotations();
        }
        if self.at(Ident) && (self.nth(1) == LParen || self.nth(1) == LBrace && owner.kind == RecordDecl) {
            if owner.is_interface() || self.word() != owner.name {
                self.report(self.current(), format!("the method `{}` needs a return type", self.word()));
            }
            self.bump();
            self.method_after_name();
            return ConstructorDecl;
        }
        if !matches!(self.kind(), Ident | BackslashWord) && !self.kind().is_primitive() {
            self.unexpected("a declaration");
            let stays = (seen.java || is_generic) && self.at(RBrace);
            self.skip(usize::from(!stays));
            return Error;
        }
        self.method_or_field(owner, is_generic)
    }

    fn method_or_field(&mut self, owner: Owner, is_generic: bool) -> SyntaxKind {
        let is_void = self.at(VoidKw);
        self.type_or_void();
        self.late_modifiers();
        if self.nth(1) == LParen && self.at(Ident) || is_void || is_generic {
            self.expect(Ident);
            if !self.at(LParen) {
                self.unexpected("`(`");
            }
            self.method_after_name();
            return MethodDecl;
        }
        self.separated(Comma, |parser| {
            if !parser.declarator() && owner.is_interface() && !parser.in_comment {
                parser.unexpected("`=`");
            }
        });
        self.expect(Semicolon);
        self.data_group_clauses();
        FieldDecl
    }

    /// Returns whether it has an initializer.
    pub(super) fn declarator(&mut self) -> bool {
        let marker = self.start();
        self.expect(Ident);
        self.dims();
        let initialized = self.eat(Eq);
        if initialized {
            self.variable_initializer();
        }
        self.finish(marker, Declarator);
        initialized
    }

    fn method_after_name(&mut self) {
        if self.at(LParen) {
            self.params(false);
        }
        self.dims();
        self.type_list(ThrowsKw, Throws);
        if self.at(DefaultKw) {
            self.node(DefaultValue, |parser| {
                parser.bump();
                parser.annotation_value();
            });
        }
        self.late_modifiers();
        while !self.in_comment && (self.at_word("requires") || self.at_word("ensures")) {
            self.state_clause();
            self.late_modifiers();
        }
        if self.at(LBrace) {
            self.block();
        } else if !self.eat(Semicolon) {
            self.missing("`{` or `;`");
        }
    }

    pub(super) fn params(&mut self, of_lambda: bool) {
        let marker = self.start();
        let mut variadic = None;
        let mut first_form = None;
        self.parenthesized_list(|parser| {
            if let Some(ellipsis) = variadic.take() {
                parser.report(ellipsis, "only the last parameter may have `...`");
            }
            let is_implicit = of_lambda && parser.at(Ident) && matches!(parser.nth(1), Comma | RParen);
            let form = (is_implicit, of_lambda && parser.nth_text(parser.skip_variable_modifiers()) == "var");
            if *first_form.get_or_insert(form) != form {
                parser.report(parser.current(), "a lambda's parameters must all have types, all `var` or all neither");
            }
            if is_implicit {
                parser.node(Param, Self::bump);
            } else {
                variadic = parser.param(of_lambda);
            }
        });
        self.finish(marker, Params);
    }

    pub(super) fn skip_variable_modifiers(&self) -> usize {
        let mut n = self.skip_annotations(0);
        while self.nth(n) == FinalKw {
            n = self.skip_annotations(n + 1);
        }
        n
    }

    /// Returns its `...`, if any.
    pub(super) fn param(&mut self, is_local: bool) -> Option<crate::lexer::Token> {
        let marker = self.start();
        self.variable_modifiers();
        if is_local {
            self.local_type()
        } else {
            self.ty()
        }
        self.type_annotations();
        let ellipsis = Some(self.current()).filter(|_| self.eat(Ellipsis));
        self.late_modifiers();
        if !is_local && (self.at(ThisKw) || self.at(Ident) && self.nth(1) == Dot) {
            while self.eat(Ident) && self.expect(Dot) {}
            self.expect(ThisKw);
            self.finish(marker, ReceiverParam);
            return None;
        }
        self.expect(Ident);
        if ellipsis.is_some() && self.is_dim(0) {
            self.report(self.current(), "a parameter with `...` cannot have `[]` after its name");
        }
        self.dims();
        self.finish(marker, Param);
        ellipsis
    }

    pub(super) fn variable_modifiers(&mut self) {
        if let Some(clause) = self.modifiers(Place::Variable).contract {
            self.report(clause, "this clause belongs before a method or constructor");
        }
    }

    /// Reads what follows the modifiers, and returns the kind of the declaration.
    pub(super) fn type_declaration(&mut self) -> SyntaxKind {
        let kind = match self.kind() {
            ClassKw => ClassDecl,
            InterfaceKw => InterfaceDecl,
            EnumKw => EnumDecl,
            At => AnnotationDecl,
            _ => RecordDecl,
        };
        self.eat(At);
        self.bump_as(if kind == RecordDecl { RecordKw } else { self.kind() });
        let name = self.word();
        self.expect(Ident);
        if kind != EnumDecl {
            self.optional_type_params();
        }
        if kind == RecordDecl {
            self.params(false);
        }
        if kind == ClassDecl && self.at(ExtendsKw) {
            self.node(Extends, |parser| {
                parser.bump();
                parser.ty();
            });
        }
        match kind {
            InterfaceDecl | AnnotationDecl => self.type_list(ExtendsKw, Extends),
            _ => self.type_list(ImplementsKw, Implements),
        }
        if matches!(kind, ClassDecl | InterfaceDecl) && self.at_word("permits") {
            self.node(Permits, |parser| {
                parser.bump_as(PermitsKw);
                parser.separated(Comma, Self::ty);
            });
        }
        self.class_body(Owner { kind, name });
        kind
    }

    fn type_list(&mut self, keyword: SyntaxKind, kind: SyntaxKind) {
        if self.at(keyword) {
            self.node(kind, |parser| {
                parser.bump();
                parser.separated(Comma, Self::ty);
            });
        }
    }

    pub(super) fn anonymous_body(&mut self) {
        if self.at(LBrace) {
            self.class_body(Owner { kind: ClassDecl, name: "" });
        }
    }

    fn class_body(&mut self, owner: Owner<'a>) {
        if !self.at(LBrace) {
            self.missing("`{`");
            let Some(distance) = (0..50)
                .take_while(|&n| !matches!(self.nth(n), Eof | Semicolon | RBrace))
                .find(|&n| self.nth(n) == LBrace)
            else {
                return;
            };
            self.skip(distance);
        }
        let marker = self.start();
        self.bump();
        self.nested(|parser| {
            if owner.kind == EnumDecl {
                parser.enum_constants(owner);
            }
            while !matches!(parser.kind(), RBrace | Eof) || parser.spec_pending() {
                parser.member(owner);
            }
        });
        self.expect(RBrace);
        self.finish(marker, ClassBody);
    }

    fn enum_constants(&mut self, owner: Owner<'a>) {
        if self.eat(Comma) && !matches!(self.kind(), Semicolon | RBrace) {
            self.missing("`;` or `}`");
        }
        while matches!(self.kind(), Ident | At) {
            while self.spec_pending() && self.class_spec(owner) {}
            let marker = self.start();
            self.variable_modifiers();
            self.expect(Ident);
            if self.at(LParen) {
                self.args();
            }
            self.anonymous_body();
            self.finish(marker, EnumConstant);
            if !self.eat(Comma) {
                break;
            }
        }
        if !matches!(self.kind(), RBrace | Semicolon) {
            self.missing("`,`, `;` or `}`");
        }
    }
}
