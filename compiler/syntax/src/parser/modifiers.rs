//! Modifiers and annotations, and the specs that stand among them.

use super::Parser;
use crate::lexer::{Dialect, Token};
use crate::words::JML_MODIFIERS;
use crate::{SyntaxKind, SyntaxKind::*};

const MUST_STAND_ALONE: &str = "a ghost or model declaration must stand alone, wholly in its comment";

/// What a list of modifiers held.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen {
    /// A modifier or annotation outside comments.
    pub java: bool,
    /// The first token of a spec.
    pub spec: Option<Token>,
    /// The first token of a method's clause.
    pub contract: Option<Token>,
    /// `ghost` or `model`: the rest of the declaration is in the comment too.
    pub in_comment: bool,
    keywords: u128,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place<'a> {
    /// In the class of this name.
    Member(&'a str),
    Statement,
    /// Before a parameter or pattern.
    Variable,
}

pub(super) fn is_modifier_keyword(kind: SyntaxKind) -> bool {
    matches!(kind, PublicKw | ProtectedKw | PrivateKw | StaticKw | AbstractKw | FinalKw | NativeKw | DefaultKw)
        || matches!(kind, SynchronizedKw | TransientKw | VolatileKw | StrictfpKw)
}

impl Parser<'_> {
    pub(super) fn modifiers(&mut self, place: Place) -> Seen {
        let marker = self.start();
        let mut seen = Seen::default();
        loop {
            if self.spec_pending() {
                let may_declare = !seen.java && place != Place::Variable;
                if !self.in_spec(|parser| parser.commented_modifier(&mut seen, may_declare)) {
                    break;
                }
            } else if self.in_comment && self.spec_among_modifiers(&mut seen) {
                continue;
            } else if !seen.in_comment && self.java_modifier(&mut seen, place) {
                seen.java = true;
            } else {
                break;
            }
        }
        if let Some(first) = seen.spec.filter(|_| seen.in_comment && !self.spec_pending()) {
            self.report(first, MUST_STAND_ALONE);
            self.finish(marker, Error);
            return Seen { spec: seen.spec, ..self.modifiers(place) };
        }
        if seen.java || seen.spec.is_some() {
            self.finish(marker, Modifiers);
        }
        seen
    }

    /// The specs after a declaration's type, or before a method's body.
    pub(super) fn late_modifiers(&mut self) {
        if self.spec_pending() {
            self.node(Modifiers, |parser| {
                while parser.spec_pending() {
                    parser.in_spec(|parser| parser.commented_modifier(&mut Seen::default(), false));
                }
            });
        }
    }

    /// Reads one item of a comment. Returns false at the type of a declaration that lies in the comment.
    fn commented_modifier(&mut self, seen: &mut Seen, may_declare: bool) -> bool {
        if !seen.in_comment && !self.at_contract() && self.declares_in_comment() {
            if !may_declare || self.nth(self.skip_jml_modifiers()) == Eof {
                self.error_at(self.current(), MUST_STAND_ALONE);
                seen.spec.get_or_insert(self.current());
                self.skip_spec();
                return true;
            }
            seen.in_comment = true;
        }
        let first = self.current();
        if self.spec_among_modifiers(seen) {
            return true;
        }
        if seen.in_comment {
            seen.spec.get_or_insert(first);
            return self.java_modifier(seen, Place::Statement);
        }
        seen.spec.get_or_insert(first);
        if is_modifier_keyword(self.kind()) && self.nth(self.skip_jml_modifiers()) == Eof {
            self.spec_modifier();
        } else {
            self.misplaced_spec();
        }
        true
    }

    fn spec_among_modifiers(&mut self, seen: &mut Seen) -> bool {
        let first = self.current();
        if self.at_contract() {
            seen.contract.get_or_insert(first);
            if first.dialect == Some(Dialect::Jml) { self.contract() } else { self.state_clause() }
        } else if self.is_spec_modifier(0) {
            self.spec_modifier();
        } else {
            return false;
        }
        seen.spec.get_or_insert(first);
        true
    }

    pub(super) fn is_spec_modifier(&self, n: usize) -> bool {
        let word = self.nth_text(n);
        let is_name = self.nth(n + 1) == Eq || self.nth(n + 1) == Dot || self.nth(n + 1) == LParen;
        if self.in_jml() { JML_MODIFIERS.contains(&word) && !is_name } else { word == "pure" }
    }

    pub(super) fn spec_modifier(&mut self) {
        self.node(SpecModifier, |parser| parser.bump_as(SpecWord));
        if self.in_comment && self.at(Semicolon) {
            self.bump();
        }
    }

    /// The distance to the first token of a spec that is no modifier.
    pub(super) fn skip_jml_modifiers(&self) -> usize {
        let mut n = self.skip_annotations(0);
        while is_modifier_keyword(self.nth(n)) || self.is_spec_modifier(n) || self.nth_text(n) == "code" {
            n = self.skip_annotations(n + 1);
        }
        n
    }

    pub(super) fn declares_in_comment(&self) -> bool {
        (0..self.skip_jml_modifiers()).any(|n| matches!(self.nth_text(n), "ghost" | "model"))
    }

    fn java_modifier(&mut self, seen: &mut Seen, place: Place) -> bool {
        match self.kind() {
            At if self.nth(1) != InterfaceKw => self.annotation(),
            DefaultKw if matches!(self.nth(1), Colon | Arrow) => return false,
            kind if is_modifier_keyword(kind) => {
                let bit = 1 << (kind as u16 - AbstractKw as u16);
                if seen.keywords & bit != 0 {
                    self.report(self.current(), format!("the modifier `{}` is repeated", self.word()));
                } else if place == Place::Variable && kind != FinalKw {
                    self.report(self.current(), format!("the modifier `{}` is not allowed here", self.word()));
                }
                seen.keywords |= bit;
                self.bump();
            }
            Ident => match (self.sealing(), place) {
                (Some((kind, length)), _) => self.bump_joined(kind, length),
                (None, Place::Member(class)) if self.at_inline_pure(class) => {
                    self.has_inline_specs = true;
                    self.spec_modifier();
                }
                _ => return false,
            },
            _ => return false,
        }
        true
    }

    /// The kind and number of tokens of `sealed` or `non-sealed`, where it is a modifier.
    pub(super) fn sealing(&self) -> Option<(SyntaxKind, usize)> {
        let (kind, length) = match self.word() {
            "sealed" => (SealedKw, 1),
            "non" if self.joined(1, Minus) && self.joined(2, Ident) && self.nth_text(2) == "sealed" => (NonSealedKw, 3),
            _ => return None,
        };
        let next = self.nth(length);
        let declares = matches!(next, ClassKw | InterfaceKw | EnumKw | At) || self.is_record(length);
        (declares || is_modifier_keyword(next) || matches!(self.nth_text(length), "sealed" | "non"))
            .then_some((kind, length))
    }

    fn at_inline_pure(&mut self, class: &str) -> bool {
        if self.word() != "pure" {
            return false;
        }
        let next = if self.nth(1) == Lt { self.skip_type_params(1) } else { 1 };
        if self.nth_text(next) == class && matches!(self.nth(next + 1), LParen | LBrace) {
            return !self.names_a_type("pure");
        }
        is_modifier_keyword(self.nth(next)) || self.is_variable(next) || self.nth(next) == At && !self.is_dim(next)
    }

    fn skip_type_params(&self, mut n: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.nth(n) {
                Lt => depth += 1,
                Gt if depth <= 1 => return n + 1,
                Gt => depth -= 1,
                Eof | LBrace | Semicolon => return n,
                _ => {}
            }
            n += 1;
        }
    }

    pub(super) fn annotation(&mut self) {
        let marker = self.start();
        self.bump();
        self.qualified_name();
        if self.at(LParen) {
            self.parenthesized_list(|parser| {
                parser.node(AnnotationArg, |parser| {
                    if parser.at(Ident) && parser.nth(1) == Eq {
                        parser.bump();
                        parser.bump();
                    }
                    parser.annotation_value();
                });
            });
        }
        self.finish(marker, Annotation);
    }

    pub(super) fn annotation_value(&mut self) {
        self.nested(|parser| match parser.kind() {
            At => parser.annotation(),
            LBrace => parser.array_init(Self::annotation_value),
            _ => _ = parser.conditional(),
        });
    }
}
