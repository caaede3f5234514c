//! Splits a text into trivia, Java tokens and the tokens of spec comments. Unicode escapes are already decoded.

mod comments;
mod scan;

use crate::{ParseOptions, SyntaxKind, SyntaxKind::*};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Java,
    Jml,
    TypeLike,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: SyntaxKind,
    pub dialect: Dialect,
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
    pub jml_comments: Vec<(u32, u32)>,
    pub faults: Vec<Fault>,
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
    options: ParseOptions,
    run: Option<comments::Run>,
    lexed: Lexed,
}

pub(crate) fn lex(text: &str, options: ParseOptions) -> Lexed {
    let expected = text.len() / 12;
    let lexed = Lexed { java: Vec::with_capacity(expected), trivia: Vec::with_capacity(expected), ..Lexed::default() };
    let mut lexer = Lexer { text, position: 0, options, run: None, lexed };
    while lexer.position < text.len() {
        lexer.step();
    }
    lexer.end_run();
    let end = text.len() as u32;
    lexer.lexed.java.push(Token { kind: Eof, dialect: Dialect::Java, start: end, end });
    lexer.lexed
}

impl Lexer<'_> {
    fn step(&mut self) {
        let rest = &self.text.as_bytes()[self.position..];
        match rest {
            [byte, ..] if scan::is_space(*byte) => self.trivia(Whitespace, scan::spaces(rest)),
            [b'/', b'/', ..] => self.comment(LineComment, scan::line(rest)),
            [b'/', b'*', ..] => match scan::block_comment(rest) {
                Some(length) => {
                    self.comment(if rest[2] == b'*' && length > 4 { DocComment } else { BlockComment }, length)
                }
                None => {
                    self.fault(2, "this comment is never closed".into(), false);
                    self.trivia(BlockComment, rest.len());
                }
            },
            [0x1a] => self.trivia(Whitespace, 1),
            _ => {
                self.end_run();
                let token = self.token(self.text.len(), Dialect::Java);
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

    fn token(&mut self, limit: usize, dialect: Dialect) -> Token {
        let rest = &self.text[self.position..limit];
        let (kind, length) = scan::token(rest, dialect == Dialect::Jml);
        if kind == Unknown {
            self.fault(length, scan::complaint(rest), dialect != Dialect::Java);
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
