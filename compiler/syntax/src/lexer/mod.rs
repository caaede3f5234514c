//! Splits a text into trivia, Java tokens and the tokens of spec comments. Unicode escapes are already decoded.

mod comments;
mod openers;
mod reflowed;
mod run;
mod scan;
mod spaced;

use rustc_hash::FxHashSet;

use crate::{ParseOptions, SyntaxKind, SyntaxKind::*};
pub use openers::{marked_dialect, may_hold_specs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Jml,
    TypeLike,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: SyntaxKind,
    /// None outside spec comments.
    pub dialect: Option<Dialect>,
    pub start: u32,
    pub end: u32,
}

pub(crate) struct Fault {
    pub start: u32,
    pub end: u32,
    pub message: String,
    pub in_spec: bool,
}

#[derive(Default)]
pub(crate) struct Lexed {
    /// Ends with `Eof`.
    pub java: Vec<Token>,
    /// Runs of adjacent comments of one dialect, each ending with `Eof`.
    pub specs: Vec<Token>,
    /// The kind and end of each piece of trivia.
    pub trivia: Vec<(SyntaxKind, u32)>,
    /// The dialect, start and end of each spec comment that lies in no other.
    pub spec_comments: Vec<(Dialect, u32, u32)>,
    pub spaced: spaced::SpacedSpecs,
    pub faults: Vec<Fault>,
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
    options: ParseOptions,
    /// The starts of the comments that only look like specs.
    prose: &'a FxHashSet<u32>,
    run: Option<run::Run>,
    /// The end of the last spec comment, if a formatter may have wrapped it onto the next line.
    wrappable_end: Option<usize>,
    lexed: Lexed,
}

pub(crate) fn lex(text: &str, options: ParseOptions, prose: &FxHashSet<u32>) -> Lexed {
    let expected = text.len() / 12;
    let lexed = Lexed { java: Vec::with_capacity(expected), trivia: Vec::with_capacity(expected), ..Lexed::default() };
    let mut lexer = Lexer { text, position: 0, options, prose, run: None, wrappable_end: None, lexed };
    while lexer.position < text.len() {
        lexer.step();
    }
    lexer.end_run();
    let end = text.len() as u32;
    lexer.lexed.java.push(Token { kind: Eof, dialect: None, start: end, end });
    lexer.lexed
}

impl Lexer<'_> {
    fn step(&mut self) {
        let rest = &self.text.as_bytes()[self.position..];
        match rest {
            [byte, ..] if scan::is_space(*byte) => self.trivia(Whitespace, scan::spaces(rest)),
            [b'/', b'/', ..] => self.comment(LineComment, scan::line(rest), 0),
            [b'/', b'*', ..] => match scan::block_comment(rest) {
                Some(length) => {
                    self.comment(if rest[2] == b'*' && length > 4 { DocComment } else { BlockComment }, length, 0)
                }
                None => {
                    self.fault(2, "this comment is never closed".into(), false);
                    self.trivia(BlockComment, rest.len());
                }
            },
            [0x1a] => self.trivia(Whitespace, 1),
            _ => {
                self.end_run();
                let token = self.token(self.text.len(), None);
                self.lexed.java.push(token);
            }
        }
    }

    fn trivia(&mut self, kind: SyntaxKind, length: usize) {
        if length > 0 {
            self.position += length;
            self.lexed.trivia.push((kind, self.position as u32));
        }
    }

    fn token(&mut self, limit: usize, dialect: Option<Dialect>) -> Token {
        let rest = &self.text[self.position..limit];
        let (kind, length) = scan::token(rest, dialect == Some(Dialect::Jml));
        if kind == Unknown {
            self.fault(length, scan::complaint(rest), dialect.is_some());
        }
        let start = self.position as u32;
        self.position += length;
        Token { kind, dialect, start, end: self.position as u32 }
    }

    fn fault(&mut self, length: usize, message: String, in_spec: bool) {
        let start = self.position as u32;
        self.lexed.faults.push(Fault { start, end: start + length as u32, message, in_spec });
    }
}
