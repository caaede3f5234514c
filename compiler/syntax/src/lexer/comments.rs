//! Tells spec comments from plain ones, and splits them into tokens.

use super::{Dialect, Lexer, Token, scan};
use crate::words::{self, BEHAVIORS, JML_MODIFIERS, TYPE_LIKE_WORDS};
use crate::{ClauseKind, SyntaxKind, SyntaxKind::*};

/// The keys of conditional JML comments, such as `//+ESC@`, that count as defined.
const DEFINED_KEYS: &[&str] = &["ESC", "JVOUCH", "OPENJML"];

/// Keeps a line of nothing but comment openers from using up the stack.
const DEEPEST_NESTING: usize = 8;

const JAVA_MODIFIERS: &[&str] = &["public", "protected", "private", "static", "final", "abstract"];

/// Spec comments of one dialect with no Java between them, which are read as one text.
pub(super) struct Run {
    dialect: Dialect,
    /// A clause has begun and not ended, so the next comment continues it whatever it starts with.
    open: bool,
    depth: u32,
}

impl Run {
    fn note(&mut self, kind: SyntaxKind, text: &str) {
        match kind {
            LParen | LBrace | LBracket => self.depth += 1,
            RParen | RBrace | RBracket => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        let stands_alone = || {
            let is_modifier = JML_MODIFIERS.contains(&text) || JAVA_MODIFIERS.contains(&text);
            is_modifier && !matches!(text, "model" | "ghost")
                || BEHAVIORS.contains(&text)
                || matches!(text, "also" | "refining" | "begin" | "end" | "halt")
        };
        self.open = match (self.dialect, kind) {
            (_, Semicolon | RBrace | LBracePipe | PipeRBrace) => self.depth > 0,
            (Dialect::Jml, _) => self.open || !stands_alone(),
            (_, Ident | TrueKw | FalseKw | NullKw | RParen) => self.depth > 0,
            _ => true,
        };
    }

    fn is_continued_by(&self, content: &str) -> bool {
        let operators: &[&str] =
            if self.dialect == Dialect::Jml { &["{", "|}"] } else { &["&&", "||", "=>", "<=>", "* ", "+ "] };
        let is_clause = || self.dialect == Dialect::Jml && ClauseKind::of(split_word(content).0).is_some();
        self.open
            || operators.iter().any(|it| content.starts_with(it))
            || is_clause() && (content.contains(';') || content.trim_end() == "begin")
    }
}

impl Lexer<'_> {
    pub(super) fn comment(&mut self, kind: SyntaxKind, length: usize) {
        self.comment_within(kind, length, 0);
    }

    /// `depth` is the number of spec comments around it, as in the body of a model method.
    fn comment_within(&mut self, kind: SyntaxKind, length: usize, depth: usize) {
        let start = self.position;
        let inner = &self.text[start + 2..start + length - if kind == LineComment { 0 } else { 2 }];
        let Some((dialect, opener)) = opener(inner).filter(|_| self.options.spec_comments && depth <= DEEPEST_NESTING)
        else {
            return self.trivia(kind, length);
        };
        if depth > 0 && self.run.as_ref().is_some_and(|run| run.dialect != dialect) {
            if starts_spec(skip_margins(&inner[opener..]), dialect) {
                self.fault(2 + opener, "a spec comment cannot stand inside one of the other dialect".into(), true);
            }
            return self.trivia(kind, length);
        }
        let body = &inner[opener..];
        let body = if dialect == Dialect::Jml { body.trim_end_matches('@') } else { body };
        let content = skip_margins(body);
        let continues = self.run.as_ref().is_some_and(|run| run.dialect == dialect && run.is_continued_by(content));
        if !continues && !starts_spec(content, dialect) {
            if let Some(suggestion) = near_miss(content, dialect) {
                let message = format!("`{}` is no spec word; did you mean `{suggestion}`?", split_word(content).0);
                self.position += 2 + opener + body.len() - content.len();
                self.fault(split_word(content).0.len(), message, true);
                self.position = start;
            }
            return self.trivia(kind, length);
        }
        let is_inside = self.lexed.jml_comments.last().is_some_and(|&(_, end)| (start as u32) < end);
        if dialect == Dialect::Jml && !is_inside {
            self.lexed.jml_comments.push((start as u32, (start + length) as u32));
        }
        self.trivia(SpecMarker, 2 + opener);
        self.spec_tokens(self.position + body.len(), dialect, depth);
        self.trivia(SpecMarker, start + length - self.position);
    }

    fn spec_tokens(&mut self, limit: usize, dialect: Dialect, depth: usize) {
        if self.run.as_ref().is_some_and(|run| run.dialect != dialect) {
            self.end_run();
        }
        let mut at_margin = false;
        while self.position < limit {
            let rest = &self.text.as_bytes()[self.position..limit];
            match rest {
                [byte, ..] if scan::is_space(*byte) => {
                    let length = scan::spaces(rest);
                    at_margin |= scan::line(&rest[..length]) < length;
                    self.trivia(Whitespace, length);
                }
                [b'@', ..] if at_margin || rest.get(1).is_none_or(|&next| scan::is_space(next)) => {
                    at_margin = rest.get(1) == Some(&b'@');
                    self.trivia(SpecMarker, 1);
                }
                [b'/', b'/', ..] => self.comment_within(LineComment, scan::line(rest), depth + 1),
                [b'/', b'*', ..] => match scan::block_comment(rest) {
                    Some(length) => self.comment_within(BlockComment, length, depth + 1),
                    None => self.trivia(BlockComment, rest.len()),
                },
                _ => {
                    at_margin = false;
                    let token = self.token(limit, dialect);
                    let run = self.run.get_or_insert(Run { dialect, open: false, depth: 0 });
                    run.note(token.kind, &self.text[token.start as usize..token.end as usize]);
                    self.lexed.specs.push(token);
                }
            }
        }
    }

    pub(super) fn end_run(&mut self) {
        if let Some(run) = self.run.take() {
            let end = self.lexed.specs.last().map_or(0, |token| token.end);
            self.lexed.specs.push(Token { kind: Eof, dialect: run.dialect, start: end, end });
        }
    }
}

/// The dialect and length of the `:`, `@` or `+KEY@` that follows a comment's opening.
fn opener(inner: &str) -> Option<(Dialect, usize)> {
    if inner.starts_with(':') {
        return Some((Dialect::TypeLike, 1));
    }
    let (mut rest, mut wanted, mut enabled) = (inner, false, false);
    while let Some(after_sign) = rest.strip_prefix(['+', '-']) {
        let (key, after_key) = split_word(after_sign);
        let defined = DEFINED_KEYS.contains(&key);
        if key.is_empty() || defined && rest.starts_with('-') {
            return None;
        }
        wanted |= rest.starts_with('+');
        enabled |= defined;
        rest = after_key;
    }
    (rest.starts_with('@') && wanted == enabled)
        .then(|| (Dialect::Jml, inner.len() - rest.trim_start_matches('@').len()))
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(scan::word(text))
}

fn skip_margins(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|it: char| it == '@' || it.is_ascii_whitespace());
        if !text.starts_with("//") {
            return text;
        }
        text = &text[scan::line(text.as_bytes())..];
    }
}

/// Whether the word before `rest` stands alone, and is no part of a path, an address or a tool's setting.
fn is_whole_word(rest: &str) -> bool {
    !rest.starts_with(['.', '-', ':', '=', ',', '/']) || rest.starts_with("//")
}

fn skip_java_modifiers(mut content: &str) -> &str {
    while JAVA_MODIFIERS.contains(&split_word(content).0) || split_word(content).0 == "code" {
        content = skip_margins(split_word(content).1);
    }
    content
}

fn starts_spec(content: &str, dialect: Dialect) -> bool {
    if dialect == Dialect::TypeLike {
        let (word, rest) = split_word(content);
        return TYPE_LIKE_WORDS.contains(&word) && is_whole_word(rest);
    }
    let (word, rest) = split_word(skip_java_modifiers(content));
    let word = word.strip_suffix("_redundantly").unwrap_or(word);
    if word.is_empty() {
        return rest.starts_with("{|") || rest.is_empty() && JAVA_MODIFIERS.contains(&split_word(content).0);
    }
    let is_label = rest.strip_prefix(':').is_some_and(|after| matches!(after.trim(), ";" | "{}" | "{ }"));
    let is_clause = words::EVERYDAY_WORDS.contains(&word) && rest.trim_end().ends_with(';');
    is_label || (is_clause || words::jml_words().any(|it| it == word)) && is_whole_word(rest)
}

/// The spec word that a comment misspells, if the rest of it reads like a spec and not like prose.
fn near_miss(content: &str, dialect: Dialect) -> Option<&'static str> {
    let (word, rest) = split_word(if dialect == Dialect::Jml { skip_java_modifiers(content) } else { content });
    let alone = rest.trim().is_empty();
    let formal = rest.contains([';', '\\', '<', '>', '=']) || dialect == Dialect::TypeLike && rest.contains([':', '+']);
    let like_annotation =
        word.starts_with(char::is_uppercase) && !(rest.starts_with(' ') && rest.trim_end().ends_with(';'));
    if !is_whole_word(rest) || like_annotation || !(alone || formal) || word.len() > 30 {
        return None;
    }
    let candidates: Vec<_> =
        if dialect == Dialect::Jml { words::jml_words().collect() } else { TYPE_LIKE_WORDS.into() };
    let distance = |candidate: &str| strsim::damerau_levenshtein(&word.to_lowercase(), candidate);
    let best = candidates.into_iter().min_by_key(|it| distance(it))?;
    let tolerance = match best.len() {
        _ if best == "pure" && alone => 1,
        0..=5 => return None,
        6..=8 => 1,
        _ => 2,
    };
    let may_stand_alone = JML_MODIFIERS.contains(&best) || BEHAVIORS.contains(&best);
    (distance(best) <= tolerance && (formal || may_stand_alone)).then_some(best)
}
