//! JML's contracts and clauses. All of this runs inside spec comments.

use super::Parser;
use super::modifiers::is_modifier_keyword;
use crate::words::{BEHAVIORS, JML_MODIFIERS};
use crate::{ClauseKind, SyntaxKind, SyntaxKind::*};

impl Parser<'_> {
    pub(super) fn clause_kind(&self, n: usize) -> Option<ClauseKind> {
        (self.in_jml() && matches!(self.nth(n), Ident | AssertKw)).then(|| ClauseKind::of(self.nth_text(n))).flatten()
    }

    pub(super) fn at_spec_word(&self) -> bool {
        let word = self.word();
        self.clause_kind(0).is_some() || JML_MODIFIERS.contains(&word) || BEHAVIORS.contains(&word) || word == "also"
    }

    /// The distance to the word that names a case's behavior, behind its visibility.
    fn behavior(&self) -> Option<usize> {
        let n = (0..).find(|&n| !is_modifier_keyword(self.nth(n)) && self.nth_text(n) != "code")?;
        BEHAVIORS.contains(&self.nth_text(n)).then_some(n)
    }

    fn at_method_clause(&self) -> bool {
        self.at(LBracePipe) || self.clause_kind(0).is_some_and(ClauseKind::is_of_method) && !self.is_dependency(0)
    }

    /// `accessible field: locations`, which is a member of a class.
    pub(super) fn is_dependency(&self, n: usize) -> bool {
        self.clause_kind(n) == Some(ClauseKind::Accessible) && self.nth(n + 1) != Eof && self.nth(n + 2) == Colon
    }

    pub(super) fn at_contract(&self) -> bool {
        match self.in_jml() {
            true => self.at_word("also") || self.at_method_clause() || self.behavior().is_some(),
            false => self.at_word("requires") || self.at_word("ensures"),
        }
    }

    pub(super) fn contract(&mut self) {
        self.node(Contract, Self::spec_cases);
    }

    fn spec_cases(&mut self) {
        loop {
            while self.at_word("also") {
                self.bump_as(SpecWord);
            }
            if !self.at_contract() {
                return;
            }
            self.node(SpecCase, Self::spec_case);
        }
    }

    fn spec_case(&mut self) {
        if let Some(modifiers) = self.behavior() {
            (0..modifiers).for_each(|_| self.bump());
            self.bump_as(SpecWord);
            self.optional_name();
        }
        if self.at(LBrace) {
            self.node(Clause, Self::model_program);
        }
        while self.at_method_clause() {
            if !self.at(LBracePipe) {
                self.clause();
                continue;
            }
            self.node(CaseGroup, |parser| {
                parser.bump();
                parser.nested(Self::spec_cases);
                if !parser.expect(PipeRBrace) {
                    parser.skip(0);
                }
            });
        }
    }

    /// Code that stands for a case, which is left as tokens.
    fn model_program(&mut self) {
        let mut depth = 0;
        while !self.at(Eof) {
            depth += i64::from(self.at(LBrace)) - i64::from(self.at(RBrace));
            self.bump();
            if depth == 0 {
                break;
            }
        }
    }

    /// The name that a case or clause may have, which nothing refers to.
    fn optional_name(&mut self) {
        if self.at(Ident) && self.nth(1) == Colon {
            self.bump();
            self.bump();
        }
    }

    pub(super) fn clause(&mut self) {
        let kind = self.clause_kind(0);
        let node = match kind {
            Some(ClauseKind::Old | ClauseKind::Forall) => OldClause,
            Some(ClauseKind::In) => InClause,
            Some(ClauseKind::Maps) => MapsClause,
            _ => Clause,
        };
        self.node(node, |parser| {
            parser.until_semicolon(|parser| {
                let word = parser.word();
                parser.bump_as(SpecWord);
                parser.clause_content(kind, word);
            });
        });
    }

    fn clause_content(&mut self, kind: Option<ClauseKind>, word: &str) {
        use ClauseKind::*;
        let Some(kind) = kind else { return };
        match kind {
            Old | Forall => self.open_local_decl(),
            Signals => {
                self.node(SignalsParam, |parser| {
                    parser.expect(LParen);
                    parser.ty();
                    parser.eat(Ident);
                    parser.close(RParen);
                });
                self.optional_expr();
            }
            SignalsOnly if !self.at(BackslashWord) => self.separated(Comma, Self::ty),
            Assignable | Accessible | LoopAssignable | In | Decreases | MeasuredBy | Show | Havoc => {
                self.separated(Comma, Self::expr);
                if kind == MeasuredBy && self.eat(IfKw) {
                    self.expr();
                }
            }
            Maps => {
                self.separated(Comma, Self::expr);
                if self.word() == "\\into" {
                    self.bump()
                } else {
                    self.missing("`\\into`")
                }
                self.separated(Comma, Self::expr);
            }
            Halt => {}
            Unreachable | Reachable | Split if self.at_next_clause(0) => {}
            Unreachable | Reachable | Split => self.optional_expr(),
            OtherStatement if word == "refining" && self.at(Colon) => self.skip_to_semicolon(),
            Assert | Check | Assume => {
                self.expr();
                if self.eat(Colon) {
                    self.expr();
                }
            }
            OtherOfMethod | OtherOfClass | OtherOfLoop | OtherStatement if is_bare(word) => {}
            OtherOfMethod | OtherOfClass | OtherOfLoop | OtherStatement => self.skip_to_semicolon(),
            _ => {
                self.optional_name();
                self.expr();
            }
        }
    }

    fn optional_expr(&mut self) {
        if !matches!(self.kind(), Semicolon | Eof) {
            self.expr();
        }
    }

    /// What follows the modifiers of `represents` or of a field's `accessible`.
    pub(super) fn represents(&mut self) {
        self.until_semicolon(|parser| {
            parser.bump_as(SpecWord);
            parser.unary();
            if parser.at(Lt) && parser.joined(1, Minus) {
                parser.bump_joined(Eq, 2);
            } else if parser.word() == "\\such_that" || parser.at(Colon) {
                parser.bump();
            } else {
                parser.expect(Eq);
            }
            parser.separated(Comma, Self::expr);
            if parser.word() == "\\measured_by" {
                parser.node(Clause, |parser| {
                    parser.bump();
                    parser.expr();
                });
            }
        });
    }

    /// Reads a clause and its semicolon. A clause with an error gets an `Error` child, which takes what is left of it.
    fn until_semicolon(&mut self, content: impl FnOnce(&mut Self)) {
        let (failures, word, first) = (self.failures, self.word(), self.stream.position);
        self.stream.quiet_until = 0;
        content(self);
        let may_end =
            is_bare(word) || matches!(word, "reachable" | "unreachable" | "split") && self.stream.position == first + 1;
        if !self.at(Semicolon) && !may_end {
            self.missing("`;`");
        }
        if failures != self.failures {
            self.node(Error, |parser| parser.skip_rest_of_clause(first));
        }
        self.eat(Semicolon);
    }

    /// A ghost or model declaration after its modifiers, marked like a clause if it has an error.
    pub(super) fn spec_declaration(&mut self, content: impl FnOnce(&mut Self) -> SyntaxKind) -> SyntaxKind {
        let (failures, first) = (self.failures, self.stream.position);
        self.stream.quiet_until = 0;
        let kind = content(self);
        if failures != self.failures && !matches!(self.previous().kind, Semicolon | RBrace) {
            self.node(Error, |parser| parser.skip_rest_of_clause(first));
            self.eat(Semicolon);
        }
        kind
    }

    /// Skips to the end of the clause that began at position `first`, or to a line that starts another.
    fn skip_rest_of_clause(&mut self, first: usize) {
        let change = |kind| i64::from(matches!(kind, LParen | LBrace)) - i64::from(matches!(kind, RParen | RBrace));
        let mut depth: i64 = self.stream.tokens[first..self.stream.position].iter().map(|it| change(it.kind)).sum();
        while !(self.at(Eof) || self.at(PipeRBrace) || self.at(Semicolon) && depth <= 0 || self.at_next_clause(first)) {
            depth += change(self.kind());
            self.bump();
        }
    }

    fn at_next_clause(&self, first: usize) -> bool {
        let gap = || &self.text[self.previous().end as usize..self.current().start as usize];
        self.stream.position > first && self.at_spec_word() && gap().contains(['\n', '\r'])
    }

    fn skip_to_semicolon(&mut self) {
        let mut depth = 0;
        while !(self.at(Eof) || self.at(Semicolon) && depth <= 0) {
            depth +=
                i64::from(matches!(self.kind(), LParen | LBrace)) - i64::from(matches!(self.kind(), RParen | RBrace));
            self.bump();
        }
    }

    /// Wraps one clause or declaration, at least one token, in an `Error`.
    pub(super) fn skip_spec(&mut self) {
        self.node(Error, |parser| {
            let first = parser.stream.position;
            parser.skip_rest_of_clause(first);
            if parser.at(Semicolon) || parser.stream.position == first {
                parser.bump();
            }
        });
    }
}

/// The words that make a clause with no content and no semicolon.
fn is_bare(word: &str) -> bool {
    matches!(word, "refining" | "begin" | "end" | "implies_that" | "for_example" | "loop_contract")
        || matches!(word, "static_initializer" | "initializer" | "halt")
}
