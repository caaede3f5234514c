//! The places where Java's grammar makes room for a spec: among members and statements, at loops and after fields.

use super::Parser;
use super::declarations::Owner;
use crate::{ClauseKind, SyntaxKind::*};

impl<'a> Parser<'a> {
    /// Reads a spec that is a member of a class, if one comes next.
    pub(super) fn class_spec(&mut self, owner: Owner<'a>) -> bool {
        if self.spec_pending() || self.in_comment {
            return self.in_spec(|parser| parser.commented_class_spec(owner));
        }
        if self.at_inline_state() {
            self.state_declaration();
        } else if self.at_word("invariant") && self.at_inline_formula(true) {
            self.state_clause();
        } else {
            return false;
        }
        true
    }

    fn commented_class_spec(&mut self, owner: Owner) -> bool {
        let n = self.skip_jml_modifiers();
        let kind = self.clause_kind(n).filter(|kind| kind.is_of_class() || self.is_dependency(n));
        let is_type_like = !self.in_jml() && matches!(self.word(), "define" | "invariant");
        if kind.is_none() && !is_type_like || self.declares_in_comment() && self.nth(n + 1) == LParen {
            return self.eat(Semicolon);
        }
        if owner.kind == SourceFile
            && self.parked.tokens[self.parked.position].kind != Ident
            && !self.has_top_level_members()
        {
            self.misplaced_spec();
        } else if let Some(kind) = kind {
            let marker = self.start();
            if n > 0 {
                self.node(Modifiers, |parser| parser.plain_modifiers(n));
            }
            let is_represents = matches!(kind, ClauseKind::Represents | ClauseKind::Accessible);
            if is_represents {
                self.represents()
            } else {
                self.clause()
            }
            self.finish(marker, if is_represents { Represents } else { ClassClause });
        } else if self.at_word("define") {
            self.state_declaration();
        } else {
            self.state_clause();
        }
        true
    }

    /// Whether this is a compact source file: one with a method outside every class.
    fn has_top_level_members(&self) -> bool {
        let mut depth = 0;
        self.parked.tokens.windows(3).any(|it| {
            depth += i64::from(it[0].kind == LBrace) - i64::from(it[0].kind == RBrace);
            depth == 0 && (it[0].kind, it[1].kind, it[2].kind) == (VoidKw, Ident, LParen)
        })
    }

    fn plain_modifiers(&mut self, count: usize) {
        let end = self.stream.position + count;
        while self.stream.position < end && !self.at(Eof) {
            match self.kind() {
                At => self.annotation(),
                Ident => self.spec_modifier(),
                _ => self.bump(),
            }
        }
    }

    pub(super) fn data_group_clauses(&mut self) {
        while let Some(Some(ClauseKind::In | ClauseKind::Maps)) = self.peek_spec(|parser| parser.clause_kind(0)) {
            self.in_spec(Self::clause);
        }
    }

    /// Reads a spec that is a statement, or that has no place before the next statement.
    pub(super) fn spec_statement(&mut self) -> bool {
        if self.in_comment {
            // In the body of a model method, `split(...)` calls a method.
            return !(self.at_word("split") && self.nth(1) == LParen) && self.commented_statement();
        }
        if !self.spec_pending() {
            let found = self.at(Ident) && matches!(self.word(), "assume" | "sassert") && self.at_inline_formula(false);
            if found {
                self.node(SpecStmt, Self::state_clause);
            }
            return found;
        }
        if self.at_loop_clause() && self.at_loop() {
            return false;
        }
        if self.peek_spec(Self::at_inlined_loop) == Some(true) {
            self.in_spec(|parser| parser.node(SpecStmt, Self::clause));
            return true;
        }
        let before_variable = self.at_local_variable() || self.at_type_declaration();
        if self.peek_spec(Self::declares_in_comment) == Some(true) {
            let marker = self.start();
            if self.peek_spec(|parser| parser.nth(parser.skip_jml_modifiers()) == Eof) == Some(true) {
                self.in_spec(Self::misplaced_spec);
            } else {
                self.local_declaration(marker);
            }
            return true;
        }
        self.in_spec(|parser| {
            if before_variable && parser.nth(parser.skip_jml_modifiers()) == Eof {
                return false;
            }
            if parser.at(Ident) && parser.nth(1) == Colon || matches!(parser.kind(), Semicolon | IfKw | LBrace) {
                parser.spec_only_statement();
            } else if !parser.commented_statement() {
                parser.misplaced_spec();
            }
            true
        })
    }

    /// A clause of a loop that lies in the method about to be called.
    fn at_inlined_loop(&self) -> bool {
        self.at_loop_word() && (0..1000).take_while(|&n| self.nth(n) != Eof).any(|n| self.nth_text(n) == "inlined_loop")
    }

    /// A label, or other Java statement, in a comment.
    fn spec_only_statement(&mut self) {
        self.node(SpecStmt, |parser| _ = parser.block_statement());
    }

    fn commented_statement(&mut self) -> bool {
        let is_name =
            self.nth(1).is_assignment_operator() || matches!(self.nth(1), Dot | LBracket | PlusPlus | MinusMinus);
        let kind = self.clause_kind(0).filter(|&kind| kind.is_statement() && (kind == ClauseKind::Set || !is_name));
        if kind.is_some() {
            self.node(SpecStmt, Self::clause);
        } else if !self.in_jml() && matches!(self.word(), "assume" | "sassert") {
            self.node(SpecStmt, Self::state_clause);
        } else if self.in_jml() && self.at_contract() && !is_name && !self.at_loop_word() {
            self.node(SpecStmt, Self::contract);
        } else {
            return false;
        }
        true
    }

    fn at_loop(&self) -> bool {
        let after_labels = (0..).step_by(2).find(|&n| self.nth(n) != Ident || self.nth(n + 1) != Colon);
        after_labels.is_some_and(|n| matches!(self.nth(n), WhileKw | DoKw | ForKw))
    }

    fn at_loop_word(&self) -> bool {
        self.at_word("invariant") || self.clause_kind(0).is_some_and(ClauseKind::is_of_loop)
    }

    pub(super) fn at_loop_clause(&mut self) -> bool {
        let at_clause = |parser: &Self| parser.at_loop_word() || parser.clause_kind(0) == Some(ClauseKind::Assignable);
        let before_loop = |parser: &Self| parser.at_word("split") || parser.at_word("assignable_free");
        self.peek_spec(at_clause) == Some(true) || self.peek_spec(before_loop) == Some(true) && self.at_loop()
    }

    fn commented_loop_clause(&mut self) {
        self.in_spec(|parser| if parser.in_jml() { parser.clause() } else { parser.state_clause() });
    }

    pub(super) fn leading_loop_spec(&mut self) {
        if !self.at_loop_clause() {
            return;
        }
        let first = self.peek_spec(Self::current);
        self.node(LoopSpec, |parser| {
            while parser.at_loop_clause() {
                parser.commented_loop_clause();
            }
        });
        if let Some(first) = first.filter(|_| !self.at_loop()) {
            self.report(first, "this clause belongs right before a loop");
        }
    }

    /// The clauses between a loop's header and its body. Those in comments before a nested loop are that loop's.
    pub(super) fn inner_loop_spec(&mut self) {
        let at_inline =
            |parser: &mut Self| !parser.in_comment && parser.at_word("invariant") && parser.at_inline_formula(false);
        let at_commented = |parser: &mut Self| parser.spec_pending() && !parser.at_loop() && parser.at_loop_clause();
        if !at_commented(self) && !at_inline(self) {
            return;
        }
        self.node(LoopSpec, |parser| {
            loop {
                if at_commented(parser) {
                    parser.commented_loop_clause();
                } else if at_inline(parser) {
                    parser.loop_state_clause();
                } else {
                    break;
                }
            }
        });
    }

    /// Reports and skips one spec for which the grammar has no place.
    pub(super) fn misplaced_spec(&mut self) {
        let word = self.nth_text(self.skip_jml_modifiers());
        let message = match ClauseKind::of(word) {
            Some(kind) if kind.is_of_loop() => format!("`{word}` belongs right before a loop"),
            Some(kind) if kind.is_of_method() => format!("`{word}` belongs before a method or constructor"),
            Some(kind) if kind.is_of_class() => format!("`{word}` belongs among the members of a class"),
            Some(kind) if kind.is_statement() => format!("`{word}` belongs among the statements of a block"),
            Some(_) => format!("`{word}` belongs right after a field"),
            None if self.at_spec_word() || matches!(word, "define" | "sassert") => {
                format!("`{}` is not allowed here", self.word())
            }
            None => format!("expected a spec clause, found {}", self.found()),
        };
        self.error_at(self.current(), message);
        if self.in_jml() { self.skip_spec() } else { self.skip_type_like_spec() }
    }
}
