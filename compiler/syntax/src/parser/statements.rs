//! Blocks and statements.

use super::modifiers::Place;
use super::{Marker, Parser};
use crate::{SyntaxKind, SyntaxKind::*};

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        if !self.at(LBrace) {
            return self.missing("`{`");
        }
        self.reject_pending_specs();
        let marker = self.start();
        self.bump();
        self.block_after_brace();
        self.finish(marker, Block);
    }

    fn block_after_brace(&mut self) {
        loop {
            self.statements();
            if !matches!(self.kind(), CaseKw | DefaultKw) {
                break;
            }
            self.error_at(self.current(), format!("`{}` stands outside a switch", self.word()));
            self.skip(1);
        }
        self.expect(RBrace);
    }

    fn statements(&mut self) {
        while !matches!(self.kind(), RBrace | CaseKw | DefaultKw | Eof) || self.spec_pending() {
            self.block_statement();
        }
    }

    /// Reads at least one token of either stream, unless at the end of a block.
    pub(super) fn block_statement(&mut self) -> Option<SyntaxKind> {
        self.nested(|parser| {
            let marker = parser.start();
            if parser.spec_statement() {
                return Some(SpecStmt);
            }
            parser.leading_loop_spec();
            if parser.at_local_declaration() {
                return Some(parser.local_declaration(marker));
            }
            let kind = parser.statement_content();
            Some(parser.finish(marker, kind))
        })
    }

    /// The body of a branch, loop or label. Spec statements before it make a block without braces.
    fn substatement(&mut self) {
        let marker = self.start();
        let mut has_specs = false;
        while self.spec_pending() && self.spec_statement() {
            has_specs = true;
        }
        let first = self.current();
        if self.block_statement().is_some_and(|kind| kind == LocalDecl || kind.is_type_decl()) {
            self.report(first, "a declaration is not allowed here; put it in a block");
        }
        if has_specs {
            self.finish(marker, Block);
        }
    }

    fn at_local_declaration(&mut self) -> bool {
        match self.kind() {
            AbstractKw | StrictfpKw | FinalKw | At => true,
            Ident if self.at_yield() => false,
            Ident if self.sealing().is_some() || self.in_comment && self.is_spec_modifier(0) => true,
            _ => self.at_type_declaration() || self.at_local_variable(),
        }
    }

    pub(super) fn local_declaration(&mut self, marker: Marker) -> SyntaxKind {
        let seen = self.modifiers(Place::Statement);
        if !seen.java && !seen.in_comment && seen.spec.is_some() && !self.in_comment && !self.at_local_declaration() {
            return self.finish(marker, Error);
        }
        let rest = |parser: &mut Self| {
            if parser.at_type_declaration() {
                return parser.type_declaration();
            }
            parser.variables();
            parser.expect(Semicolon);
            LocalDecl
        };
        let kind = if seen.in_comment { self.in_spec(|parser| parser.spec_declaration(rest)) } else { rest(self) };
        self.finish_declaration(marker, kind, seen);
        kind
    }

    /// A type and its declarators.
    pub(super) fn variables(&mut self) {
        let is_var = self.at_word("var") && self.nth(1) == Ident;
        self.local_type();
        self.late_modifiers();
        if is_var && self.is_dim(1) {
            self.report(self.current(), "`var` cannot declare an array with `[]`");
        }
        self.declarator();
        while self.eat(Comma) {
            if is_var {
                self.report(self.current(), "`var` cannot declare several variables");
            }
            self.declarator();
        }
    }

    /// A `LocalDecl` without its semicolon.
    pub(super) fn open_local_decl(&mut self) {
        self.node(LocalDecl, |parser| {
            parser.variable_modifiers();
            parser.variables();
        });
    }

    fn at_yield(&self) -> bool {
        self.word() == "yield"
            && match self.nth(1) {
                PlusPlus | MinusMinus => self.nth(2) != Semicolon,
                LParen => self.nth(2) != RParen || self.nth(3) == Arrow,
                next => {
                    !next.is_assignment_operator() && !matches!(next, Dot | LBracket | Colon | ColonColon | Gt | Arrow)
                }
            }
    }

    fn statement_content(&mut self) -> SyntaxKind {
        match self.kind() {
            LBrace => {
                self.bump();
                self.block_after_brace();
                Block
            }
            Semicolon => {
                self.bump();
                EmptyStmt
            }
            IfKw => {
                self.header();
                self.substatement();
                if self.eat(ElseKw) {
                    self.substatement();
                }
                IfStmt
            }
            WhileKw => {
                self.header();
                self.loop_body();
                WhileStmt
            }
            DoKw => self.do_statement(),
            ForKw => self.for_statement(),
            SwitchKw => {
                self.switch();
                SwitchStmt
            }
            SynchronizedKw => {
                self.header();
                self.block();
                SynchronizedStmt
            }
            TryKw => self.try_statement(),
            Ident if self.nth(1) == Colon => {
                self.bump();
                self.bump();
                self.labeled_body();
                LabeledStmt
            }
            _ => self.simple_statement(),
        }
    }

    fn labeled_body(&mut self) {
        // A block between a label and its loop would break `continue`.
        while matches!(self.kind(), WhileKw | DoKw | ForKw) && self.spec_pending() && !self.at_loop_clause() {
            self.in_spec(Self::misplaced_spec);
        }
        self.substatement();
    }

    /// A statement that ends with a semicolon.
    fn simple_statement(&mut self) -> SyntaxKind {
        let kind = match self.kind() {
            BreakKw => BreakStmt,
            ContinueKw => ContinueStmt,
            ReturnKw => ReturnStmt,
            ThrowKw => ThrowStmt,
            AssertKw => AssertStmt,
            Ident if self.at_yield() => YieldStmt,
            _ if self.at_expression() => ExprStmt,
            _ => return self.stray_token(),
        };
        match kind {
            ExprStmt => self.statement_expression(),
            YieldStmt => self.bump_as(YieldKw),
            _ => self.bump(),
        }
        match kind {
            ExprStmt => {}
            BreakStmt | ContinueStmt => _ = self.eat(Ident),
            ReturnStmt if self.at(Semicolon) => {}
            _ => self.expr(),
        }
        if kind == AssertStmt && self.eat(Colon) {
            self.expr();
        }
        self.expect(Semicolon);
        kind
    }

    fn stray_token(&mut self) -> SyntaxKind {
        match self.kind() {
            ElseKw => self.error_at(self.current(), "this `else` has no `if`"),
            CatchKw | FinallyKw => self.error_at(self.current(), format!("this `{}` has no `try`", self.word())),
            _ => self.unexpected("a statement"),
        }
        if !matches!(self.kind(), RBrace | CaseKw | DefaultKw) {
            self.bump();
        }
        self.reject_pending_specs();
        Error
    }

    fn statement_expression(&mut self) {
        let (first, failures) = (self.current(), self.failures);
        let is_statement = match self.expression() {
            Some(AssignExpr | CallExpr | ConstructorCall | NewExpr | PostfixExpr) => true,
            Some(PrefixExpr) => matches!(first.kind, PlusPlus | MinusMinus),
            _ => false,
        };
        if !is_statement && failures == self.failures {
            self.report(first, "this expression is not a statement");
        }
    }

    /// A keyword and an expression in parentheses.
    fn header(&mut self) {
        self.bump();
        self.expect(LParen);
        self.expr();
        self.close(RParen);
    }

    fn loop_body(&mut self) {
        self.inner_loop_spec();
        self.substatement();
    }

    fn do_statement(&mut self) -> SyntaxKind {
        self.bump();
        self.loop_body();
        if self.at(WhileKw) {
            self.header();
            self.inner_loop_spec();
            self.expect(Semicolon);
        } else {
            self.missing("`while`");
        }
        DoStmt
    }

    fn for_statement(&mut self) -> SyntaxKind {
        self.bump();
        self.expect(LParen);
        let name = self.skip_type(self.skip_variable_modifiers()).filter(|&n| self.nth(n) == Ident);
        let is_each = name.is_some_and(|name| {
            let after_dims = (name + 1..).find(|&n| !matches!(self.nth(n), LBracket | RBracket));
            after_dims.is_some_and(|n| self.nth(n) == Colon)
        });
        if is_each {
            self.param(true);
            self.expect(Colon);
            self.expr();
        } else {
            self.for_header();
        }
        self.close(RParen);
        self.loop_body();
        if is_each { ForEachStmt } else { ForStmt }
    }

    fn for_header(&mut self) {
        let expressions = |parser: &mut Self| {
            parser.separated(Comma, |parser| parser.node(ExprStmt, Self::statement_expression));
        };
        if self.at_local_variable() {
            self.node(ForInit, Self::open_local_decl);
        } else if !self.at(Semicolon) {
            self.node(ForInit, expressions);
        }
        self.expect(Semicolon);
        if !self.at(Semicolon) {
            self.expr();
        }
        self.expect(Semicolon);
        if !self.at(RParen) {
            self.node(ForUpdate, expressions);
        }
    }

    fn try_statement(&mut self) -> SyntaxKind {
        let keyword = self.current();
        self.bump();
        let has_resources = self.at(LParen);
        if has_resources {
            self.node(Resources, Self::resources);
        }
        self.block();
        if !has_resources && !matches!(self.kind(), CatchKw | FinallyKw) {
            self.report(keyword, "this `try` has no `catch`, `finally` or resource");
        }
        while self.at(CatchKw) {
            self.node(CatchClause, Self::catch_clause);
        }
        if self.at(FinallyKw) {
            self.node(FinallyClause, |parser| {
                parser.bump();
                parser.block();
            });
        }
        TryStmt
    }

    fn resources(&mut self) {
        self.bump();
        loop {
            let first = self.current();
            if self.at_local_variable() {
                self.node(LocalDecl, |parser| {
                    parser.variable_modifiers();
                    parser.local_type();
                    if !parser.declarator() {
                        parser.unexpected("`=`");
                    }
                });
            } else if !matches!(self.expression(), Some(NameExpr | FieldExpr | ThisExpr)) {
                self.report(first, "a resource must be a declaration or a variable");
            }
            if !self.eat(Semicolon) || self.at(RParen) {
                return self.close(RParen);
            }
        }
    }

    fn catch_clause(&mut self) {
        self.bump();
        self.expect(LParen);
        self.node(Param, |parser| {
            parser.variable_modifiers();
            parser.separated(Pipe, Self::ty);
            parser.expect(Ident);
        });
        self.close(RParen);
        self.block();
    }

    pub(super) fn switch(&mut self) {
        self.header();
        if !self.expect(LBrace) {
            return;
        }
        while !matches!(self.kind(), RBrace | Eof) {
            if matches!(self.kind(), CaseKw | DefaultKw) {
                self.node(SwitchCase, Self::switch_case);
            } else {
                self.unexpected("`case`, `default` or `}`");
                self.skip(1);
            }
        }
        self.expect(RBrace);
    }

    fn switch_case(&mut self) {
        self.node(CaseLabels, |parser| {
            if parser.eat(CaseKw) { parser.separated(Comma, Self::case_label) } else { parser.case_label() }
        });
        if self.at_word("when") {
            self.node(Guard, |parser| {
                parser.bump_as(WhenKw);
                parser.before_arrow();
            });
        }
        if !self.eat(Arrow) {
            if !self.eat(Colon) {
                self.missing("`:` or `->`");
            }
            self.statements();
        } else if matches!(self.kind(), LBrace | ThrowKw) {
            self.reject_pending_specs();
            self.block_statement();
        } else {
            self.expr();
            self.expect(Semicolon);
        }
    }

    fn case_label(&mut self) {
        if self.at(DefaultKw) {
            self.node(DefaultLabel, Self::bump);
        } else if self.at_pattern() {
            self.pattern();
        } else {
            self.before_arrow();
        }
    }
}
