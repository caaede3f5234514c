//! A recursive-descent parser over two streams of tokens.
//!
//! The grammar of Java sees only Java's tokens. Where a spec may stand it asks whether one is pending, and reads it from
//! the other stream, where the end of the comments looks like the end of the file. So no spec can damage the Java.

mod builder;
mod declarations;
mod expressions;
mod file;
mod jml;
mod jml_expressions;
mod lookahead;
mod modifiers;
mod primaries;
mod spec_places;
mod statements;
mod type_like;
mod types;

use rowan::{GreenNode, GreenToken, Language};
use rustc_hash::FxHashSet;

use crate::lexer::{self, Dialect, Fault, Token};
use crate::unicode::Decoded;
use crate::{Java, Parse, ParseOptions, SpecComment, SyntaxError, SyntaxKind, SyntaxKind::*, TextRange, unicode};
use builder::{Builder, Marker};

/// How deep declarations, statements, expressions and types may nest. Each `else if` is one level.
pub const MAX_NESTING: usize = 2_500;
/// How high a tree may be. Each operator of a chain such as `a + b + c` is one level.
pub const MAX_HEIGHT: usize = 12_000;
/// The largest file, in bytes.
pub const MAX_LENGTH: usize = 1 << 30;

/// How often a file is read to tell prose from spaced specs. What is still in doubt then is an error.
const MOST_READINGS: usize = 16;

/// After an error, this many tokens must parse before another is reported.
const QUIET_TOKENS: usize = 3;

#[derive(Clone, Copy)]
struct Stream<'a> {
    tokens: &'a [Token],
    position: usize,
    quiet_until: usize,
}

struct Parser<'a> {
    text: &'a str,
    stream: Stream<'a>,
    /// The stream that is not being read.
    parked: Stream<'a>,
    in_comment: bool,
    in_inline_spec: bool,
    has_inline_specs: bool,
    /// The nesting of the case label or guard being read, whose `->` starts no lambda.
    label_nesting: Option<usize>,
    builder: Builder<'a>,
    faults: Vec<Fault>,
    /// Counts the errors that are left unreported too.
    failures: usize,
    nesting: usize,
    too_deep_at: Option<Token>,
    /// The spec words that this file declares or imports as types, once asked for.
    words_as_types: Option<Vec<&'a str>>,
}

/// Parses a source file or a sidecar.
pub fn parse(written: &str, options: ParseOptions) -> Parse {
    if written.len() > MAX_LENGTH {
        return refusal("", TextRange::default(), format!("the file is larger than {MAX_LENGTH} bytes"));
    }
    let decoded = unicode::decode(written);
    let mut prose = FxHashSet::default();
    for _ in 1..MOST_READINGS {
        match read(written, decoded.as_ref(), options, &prose) {
            (parse, more) if more.is_empty() => return parse,
            (_, more) => prose.extend(more),
        }
    }
    read(written, decoded.as_ref(), options, &prose).0
}

/// Takes the comments that start at `prose` as plain, and also returns the starts of others that turn out to be.
fn read(written: &str, decoded: Option<&Decoded>, options: ParseOptions, prose: &FxHashSet<u32>) -> (Parse, Vec<u32>) {
    let text = decoded.map_or(written, |decoded| &decoded.text);
    let lexed = lexer::lex(text, options, prose);
    let mut parser = Parser {
        text,
        stream: Stream { tokens: &lexed.java, position: 0, quiet_until: 0 },
        parked: Stream { tokens: &lexed.specs, position: 0, quiet_until: 0 },
        in_comment: false,
        in_inline_spec: false,
        has_inline_specs: false,
        label_nesting: None,
        builder: Builder::new(written, decoded, &lexed.trivia),
        faults: lexed.faults,
        failures: 0,
        nesting: 0,
        too_deep_at: None,
        words_as_types: None,
    };
    parser.source_file();
    let builder = &parser.builder;
    let range = |start, end| TextRange::new(builder.written_offset(start).into(), builder.written_offset(end).into());
    if let Some(token) = parser.too_deep_at {
        let limits = format!("the limits are {MAX_NESTING} levels and {MAX_HEIGHT} operators in a row");
        let message = format!("the code is nested too deeply; {limits}");
        return (refusal(written, range(token.start, token.end), message), Vec::new());
    }
    let malformed = decoded.iter().flat_map(|it| &it.malformed).map(|&at| SyntaxError {
        range: TextRange::at(at.into(), 2.into()),
        message: "malformed Unicode escape".into(),
        in_spec: false,
    });
    let comments = lexed.spec_comments.iter();
    let spec_comments =
        comments.map(|&(dialect, start, end)| SpecComment { range: range(start, end), dialect }).collect();
    let prose = lexed.spaced.prose(&parser.faults);
    let faults = parser.faults.into_iter();
    let faults =
        faults.map(|it| SyntaxError { range: range(it.start, it.end), message: it.message, in_spec: it.in_spec });
    let mut errors: Vec<_> = malformed.chain(faults).collect();
    errors.sort_by_key(|error| error.range.start());
    errors.dedup_by_key(|error| error.range.start());
    let has_inline_specs = parser.has_inline_specs;
    let has_specs = has_inline_specs || !lexed.specs.is_empty() || errors.iter().any(|error| error.in_spec);
    (Parse { green: parser.builder.into_root(), errors, has_specs, has_inline_specs, spec_comments }, prose)
}

fn refusal(text: &str, range: TextRange, message: String) -> Parse {
    let token = GreenToken::new(Java::kind_to_raw(Unknown), text);
    Parse {
        green: GreenNode::new(Java::kind_to_raw(SourceFile), [token.into()]),
        errors: vec![SyntaxError { range, message, in_spec: false }],
        has_specs: false,
        has_inline_specs: false,
        spec_comments: Vec::new(),
    }
}

/// Reading tokens.
impl<'a> Parser<'a> {
    fn current(&self) -> Token {
        self.stream.tokens[self.stream.position]
    }

    fn kind(&self) -> SyntaxKind {
        self.current().kind
    }

    /// Callers look further only while they see no `Eof`, which parts the runs of spec comments.
    fn nth_token(&self, n: usize) -> Token {
        let tokens = self.stream.tokens;
        tokens[(self.stream.position + n).min(tokens.len() - 1)]
    }

    fn nth(&self, n: usize) -> SyntaxKind {
        self.nth_token(n).kind
    }

    fn nth_text(&self, n: usize) -> &'a str {
        let token = self.nth_token(n);
        &self.text[token.start as usize..token.end as usize]
    }

    fn word(&self) -> &'a str {
        self.nth_text(0)
    }

    fn at(&self, kind: SyntaxKind) -> bool {
        self.kind() == kind
    }

    fn at_word(&self, word: &str) -> bool {
        self.at(Ident) && self.word() == word
    }

    /// Whether token `n` has this kind and touches the one before it.
    fn joined(&self, n: usize, kind: SyntaxKind) -> bool {
        self.nth(n) == kind && self.nth_token(n - 1).end == self.nth_token(n).start
    }

    fn in_jml(&self) -> bool {
        self.in_comment && self.current().dialect == Some(Dialect::Jml)
    }

    fn previous(&self) -> Token {
        self.stream.tokens[self.stream.position.saturating_sub(1)]
    }

    /// Whether spec comments stand before the current Java token.
    fn spec_pending(&self) -> bool {
        let next = self.parked.tokens.get(self.parked.position);
        next.is_some_and(|token| !self.in_comment && token.start < self.current().start)
    }

    /// Runs `read` on the pending spec comments, or on those being read.
    fn in_spec<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.in_comment {
            return read(self);
        }
        std::mem::swap(&mut self.stream, &mut self.parked);
        self.in_comment = true;
        let result = read(self);
        self.stream.position += usize::from(self.at(Eof));
        self.in_comment = false;
        std::mem::swap(&mut self.stream, &mut self.parked);
        result
    }

    /// Applies `look` to the next spec, if there is one.
    fn peek_spec<T>(&mut self, look: impl FnOnce(&Self) -> T) -> Option<T> {
        (self.spec_pending() || self.in_comment && !self.at(Eof)).then(|| self.in_spec(|parser| look(parser)))
    }
}

/// Building the tree.
impl Parser<'_> {
    fn start(&mut self) -> Marker {
        let next = if self.spec_pending() { self.parked.tokens[self.parked.position] } else { self.current() };
        self.builder.trivia_until(next.start);
        self.builder.marker()
    }

    fn finish(&mut self, marker: Marker, kind: SyntaxKind) -> SyntaxKind {
        if self.too_deep_at.is_none() && self.builder.finish(marker, kind) > MAX_HEIGHT {
            self.give_up();
        }
        kind
    }

    fn node(&mut self, kind: SyntaxKind, content: impl FnOnce(&mut Self)) {
        let marker = self.start();
        content(self);
        self.finish(marker, kind);
    }

    /// Takes `count` tokens as one of this kind.
    fn bump_joined(&mut self, kind: SyntaxKind, count: usize) {
        if self.at(Eof) {
            return;
        }
        self.reject_pending_specs();
        self.builder.trivia_until(self.current().start);
        self.builder.token(kind, self.nth_token(count - 1).end);
        self.stream.position += count;
    }

    fn bump_as(&mut self, kind: SyntaxKind) {
        self.bump_joined(kind, 1);
    }

    fn bump(&mut self) {
        self.bump_as(self.kind());
    }

    fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    /// Takes a contextual keyword.
    fn eat_contextual(&mut self, keyword: SyntaxKind) -> bool {
        let found = keyword.fixed_text().is_some_and(|word| self.at_word(word));
        if found {
            self.bump_as(keyword);
        }
        found
    }

    fn separated(&mut self, separator: SyntaxKind, mut item: impl FnMut(&mut Self)) {
        item(self);
        while self.eat(separator) {
            item(self);
        }
    }

    /// A list in parentheses.
    fn parenthesized_list(&mut self, item: impl FnMut(&mut Self)) {
        if self.expect(LParen) {
            if !self.at(RParen) {
                self.separated(Comma, item);
            }
            self.close(RParen);
        }
    }

    /// Every cycle of the grammar passes through here.
    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.nesting >= MAX_NESTING {
            self.give_up();
            return T::default();
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn give_up(&mut self) {
        self.too_deep_at = self.too_deep_at.or(Some(self.current()));
        let (java, specs) =
            if self.in_comment { (&mut self.parked, &mut self.stream) } else { (&mut self.stream, &mut self.parked) };
        java.position = java.tokens.len() - 1;
        specs.position = specs.tokens.len() - usize::from(self.in_comment);
    }
}

/// Errors and recovery.
impl Parser<'_> {
    /// Reports a fault that leaves the parser in step with the text.
    fn report(&mut self, token: Token, message: impl Into<String>) {
        self.failures += 1;
        if self.stream.position >= self.stream.quiet_until {
            let in_spec = token.dialect.is_some() || self.in_inline_spec;
            self.faults.push(Fault { start: token.start, end: token.end, message: message.into(), in_spec });
        }
    }

    fn error_at(&mut self, token: Token, message: impl Into<String>) {
        // The lexer has reported an unknown token.
        if self.at(Unknown) {
            self.failures += 1;
        } else {
            self.report(token, message);
        }
        self.stay_quiet();
    }

    fn stay_quiet(&mut self) {
        self.stream.quiet_until = self.stream.position + QUIET_TOKENS;
    }

    fn found(&self) -> String {
        match self.kind() {
            Eof if self.in_comment => "the end of the spec".into(),
            Eof => "the end of the file".into(),
            StringLiteral | TextBlock | Informal => "a text".into(),
            _ => format!("`{}`", self.word()),
        }
    }

    /// Blames the current token, where `what` should have started.
    fn unexpected(&mut self, what: &str) {
        let token = if self.at(Eof) { self.previous() } else { self.current() };
        self.error_at(token, format!("expected {what}, found {}", self.found()));
    }

    /// Blames the end of the previous token, as javac does for a missing one.
    fn missing(&mut self, what: &str) {
        let previous = self.previous();
        self.error_at(Token { start: previous.end, ..previous }, format!("expected {what}, found {}", self.found()));
    }

    fn expect(&mut self, kind: SyntaxKind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.missing(&kind.fixed_text().map_or("a name".into(), |text| format!("`{text}`")));
        }
        found
    }

    /// Expects a closing bracket, and skips to it if it comes before the end of the statement.
    fn close(&mut self, bracket: SyntaxKind) {
        if self.expect(bracket) {
            return;
        }
        let mut depth = 0usize;
        for n in 0..200 {
            match self.nth(n) {
                kind if kind == bracket && depth == 0 => {
                    self.skip(n);
                    return self.bump();
                }
                LParen | LBracket => depth += 1,
                RParen | RBracket if depth > 0 => depth -= 1,
                RParen | RBracket | Semicolon | LBrace | RBrace | Eof => return,
                _ => {}
            }
        }
    }

    fn skip(&mut self, count: usize) {
        self.node(Error, |parser| (0..count).for_each(|_| parser.bump()));
        self.stay_quiet();
    }

    /// Wraps the pending specs, for which the grammar has no place, in an error.
    fn reject_pending_specs(&mut self) {
        while self.spec_pending() {
            self.in_spec(Self::misplaced_spec);
        }
    }
}
