//! Compilation units: packages, imports and modules.

use super::Parser;
use super::declarations::Owner;
use super::modifiers::Place;
use crate::SyntaxKind::*;

impl Parser<'_> {
    pub(super) fn source_file(&mut self) {
        if self.nth(self.skip_annotations(0)) == PackageKw {
            self.node(PackageDecl, |parser| {
                parser.modifiers(Place::Variable);
                parser.bump();
                parser.qualified_name();
                parser.expect(Semicolon);
            });
        }
        let mut declared = false;
        while !self.at(Eof) || self.spec_pending() {
            if self.peek_spec(|parser| parser.nth(usize::from(parser.at_word("model"))) == ImportKw) == Some(true) {
                self.in_spec(Self::import);
            } else if self.at(ImportKw) {
                if declared {
                    self.report(self.current(), "imports must come before all declarations");
                }
                self.import();
            } else if self.at_module() {
                self.module();
            } else {
                // The rest of a faulty import is no declaration.
                declared |= !self.at(Semicolon) && !self.spec_pending() && self.failures == 0;
                self.member(Owner { kind: SourceFile, name: "" });
            }
        }
        self.start();
    }

    fn import(&mut self) {
        self.reject_pending_specs();
        let marker = self.start();
        if self.at(Ident) {
            self.bump_as(SpecWord);
        }
        self.bump();
        let is_module = self.nth(1) == Ident && self.eat_contextual(ModuleKw);
        if !is_module {
            self.eat(StaticKw);
        }
        let is_simple = self.nth(1) != Dot;
        self.qualified_name();
        if self.at(Dot) && self.nth(1) == Star && !is_module {
            self.bump();
            self.bump();
        } else if is_simple && !is_module {
            self.missing("`.`");
        }
        self.expect(Semicolon);
        self.finish(marker, ImportDecl);
    }

    pub(super) fn qualified_name(&mut self) {
        self.node(QualifiedName, |parser| while parser.expect(Ident) && parser.nth(1) != Star && parser.eat(Dot) {});
    }

    fn at_module(&self) -> bool {
        let mut n = self.skip_annotations(0);
        n += usize::from(self.nth_text(n) == "open");
        self.nth_text(n) == "module" && self.nth(n + 1) == Ident && matches!(self.nth(n + 2), Dot | LBrace)
    }

    fn module(&mut self) {
        let marker = self.start();
        self.modifiers(Place::Variable);
        self.eat_contextual(OpenKw);
        self.eat_contextual(ModuleKw);
        self.qualified_name();
        self.expect(LBrace);
        while !matches!(self.kind(), RBrace | Eof) {
            self.directive();
        }
        self.expect(RBrace);
        self.finish(marker, ModuleDecl);
    }

    fn directive(&mut self) {
        let (kind, keyword, list) = match self.word() {
            "requires" => (RequiresDirective, RequiresKw, None),
            "exports" => (ExportsDirective, ExportsKw, Some(ToKw)),
            "opens" => (OpensDirective, OpensKw, Some(ToKw)),
            "uses" => (UsesDirective, UsesKw, None),
            "provides" => (ProvidesDirective, ProvidesKw, Some(WithKw)),
            _ => {
                self.unexpected("a module directive");
                return self.skip(1);
            }
        };
        let marker = self.start();
        self.bump_as(keyword);
        while kind == RequiresDirective
            && (self.eat(StaticKw) || !matches!(self.nth(1), Dot | Semicolon) && self.eat_contextual(TransitiveKw))
        {
        }
        self.qualified_name();
        if list.is_some_and(|keyword| self.eat_contextual(keyword)) {
            self.separated(Comma, Self::qualified_name);
        } else if kind == ProvidesDirective {
            self.missing("`with`");
        }
        self.expect(Semicolon);
        self.finish(marker, kind);
    }
}
