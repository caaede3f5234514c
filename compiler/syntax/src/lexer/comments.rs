//! Tells spec comments from plain ones, and splits them into tokens.

use super::openers::{Opener, near_miss, skip_java_modifiers, skip_margins, split_word, starts_spec};
use super::reflowed::StarredBlock;
use super::run::Run;
use super::{Dialect, Lexer, Token, scan, spaced};
use crate::{SyntaxKind, SyntaxKind::*};

/// Keeps a line of nothing but comment openers from using up the stack.
const DEEPEST_NESTING: usize = 8;

/// A comment that is a spec.
struct Spec {
    opener: Opener,
    /// Where its content ends, before any `@*/`.
    limit: usize,
    block: StarredBlock,
}

impl Lexer<'_> {
    /// `depth` is the number of spec comments around it, as in the body of a model method.
    pub(super) fn comment(&mut self, kind: SyntaxKind, length: usize, depth: usize) {
        let start = self.position;
        let is_read = self.options.spec_comments && depth <= DEEPEST_NESTING;
        let Some(spec) = is_read.then(|| self.as_spec(kind, length, depth)).flatten() else {
            return self.trivia(kind, length);
        };
        self.trivia(SpecMarker, spec.opener.length);
        self.spec_tokens(&spec, kind, depth);
        let ends_in_comment = self.lexed.trivia.last() == Some(&(LineComment, self.position as u32));
        self.trivia(SpecMarker, (start + length).saturating_sub(self.position));
        if depth == 0 {
            self.lexed.spec_comments.push((spec.opener.dialect, start as u32, self.position as u32));
            let may_wrap = spec.opener.is_spaced && kind == LineComment && !ends_in_comment;
            self.wrappable_end = may_wrap.then_some(self.position);
            self.lexed.spaced.end_comment(&self.text[start..self.position], self.position as u32);
        }
    }

    fn as_spec(&mut self, kind: SyntaxKind, length: usize, depth: usize) -> Option<Spec> {
        let (text, start) = (self.text, self.position);
        let comment = &text[start..start + length - if kind == LineComment { 0 } else { 2 }];
        let wrapped = (kind == LineComment && depth == 0).then(|| self.wrapped_line(comment)).flatten();
        // Formatters leave a comment within a comment alone.
        let opener = wrapped.or_else(|| Opener::of(comment).filter(|it| !it.is_spaced || depth == 0))?;
        if !opener.is_enabled || self.prose.contains(&(start as u32)) {
            return None;
        }
        let (dialect, body_start) = (opener.dialect, start + opener.length);
        let body = &comment[opener.length..];
        if depth > 0 && self.run.as_ref().is_some_and(|run| run.dialect != dialect) {
            if starts_spec(skip_margins(body), dialect) {
                self.fault(opener.length, "a spec comment cannot stand inside one of the other dialect".into(), true);
            }
            return None;
        }
        let closed = Some(body.trim_ascii_end()).filter(|it| dialect == Dialect::Jml && it.ends_with('@'));
        let body = closed.map_or(body, |it| it.trim_end_matches('@'));
        let block = StarredBlock::of(body, body_start, opener);
        self.lexed.faults.extend(block.fault(text, dialect));
        let body = block.without_margins(body, body_start);
        let content = skip_margins(&body);
        let run = self.run.as_ref().filter(|run| run.dialect == dialect);
        let (is_open, starts) = (run.is_some_and(|run| run.is_open), starts_spec(content, dialect));
        if !starts && !run.is_some_and(|run| run.is_continued_by(content)) {
            if wrapped.is_none() {
                self.report_near_miss(content, body_start + body.len() - content.len(), opener);
            }
            return None;
        }
        // A lone `/* @private */` is a note to the reader.
        let is_last = || !text[start + length..].trim_ascii_start().starts_with('/');
        if opener.is_spaced && !is_open && skip_java_modifiers(content).is_empty() && is_last() {
            return None;
        }
        if depth == 0 {
            let is_marked = wrapped.is_none();
            let is_first = !is_open || starts && is_marked;
            self.lexed.spaced.begin_comment(spaced::Comment {
                start: start as u32,
                content,
                is_spaced: opener.is_spaced,
                is_marked,
                is_first,
                follows_open_clause: is_open,
            });
        }
        Some(Spec { opener, limit: body_start + body.len(), block })
    }

    /// The opener of a `//` line with no marker, if a formatter has wrapped the spec above onto it.
    fn wrapped_line(&self, comment: &str) -> Option<Opener> {
        let (run, above) = (self.run.as_ref()?, self.wrappable_end?);
        let content = spaced::wrapped_content(self.text, above).filter(|it| it.start == self.position + 2)?;
        let content = self.text[content].trim_ascii();
        // `// : b;` is the rest of `c ? a : b`.
        let is_conditional = run.dialect == Dialect::Jml && run.is_open && content.starts_with(':');
        let is_marked = Opener::of(comment)
            .is_some_and(|it| !is_conditional || starts_spec(skip_margins(&comment[it.length..]), it.dialect));
        let continues = run.is_open
            || run.dialect == Dialect::TypeLike && run.is_continued_by(content)
            || spaced::was_full(&self.text[..above], content);
        (continues && !is_marked && !content.is_empty() && !content.starts_with("//")).then_some(Opener {
            dialect: run.dialect,
            length: 2,
            is_spaced: true,
            is_enabled: true,
        })
    }

    fn report_near_miss(&mut self, content: &str, at: usize, opener: Opener) {
        let paragraph = || spaced::wrapped_lines(self.text, at + content.len()).map(|line| &self.text[line]);
        let suggestion = near_miss(content, opener.dialect)
            .filter(|_| !opener.is_spaced || spaced::is_formal(content) || paragraph().any(spaced::is_formal));
        if let Some(suggestion) = suggestion {
            let (word, start) = (split_word(content).0, std::mem::replace(&mut self.position, at));
            self.fault(word.len(), format!("`{word}` is no spec word; did you mean `{suggestion}`?"), true);
            self.position = start;
        }
    }

    fn spec_tokens(&mut self, spec: &Spec, kind: SyntaxKind, depth: usize) {
        let (dialect, mut limit) = (spec.opener.dialect, spec.limit);
        if self.run.as_ref().is_some_and(|run| run.dialect != dialect) {
            self.end_run();
        }
        let mut at_margin = false;
        while self.position < limit {
            if let Some((kind, length)) = spec.block.trivia_at(self.position) {
                self.trivia(kind, length);
                continue;
            }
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
                [b'/', b'/', ..] => self.comment(LineComment, scan::line(rest), depth + 1),
                [b'/', b'*', ..] => match scan::block_comment(rest) {
                    Some(length) => self.comment(BlockComment, length, depth + 1),
                    None => self.trivia(BlockComment, rest.len()),
                },
                _ => {
                    at_margin = false;
                    let may_wrap = spec.opener.is_spaced && kind == LineComment;
                    let wrapped = may_wrap.then(|| self.wrapped_literal(dialect, &mut limit)).flatten();
                    let token = wrapped.unwrap_or_else(|| self.token(limit, Some(dialect)));
                    let run = self.run.get_or_insert(Run::new(dialect));
                    run.note(token.kind, &self.text[token.start as usize..token.end as usize]);
                    self.lexed.specs.push(token);
                }
            }
        }
    }

    /// Reads a literal that a formatter has broken at a space, and moves `limit` to the end of its last line.
    fn wrapped_literal(&mut self, dialect: Dialect, limit: &mut usize) -> Option<Token> {
        let (kind, end) = spaced::wrapped_literal(self.text, self.position)?;
        *limit = end + scan::line(&self.text.as_bytes()[end..]);
        let start = std::mem::replace(&mut self.position, end);
        Some(Token { kind, dialect: Some(dialect), start: start as u32, end: end as u32 })
    }

    pub(super) fn end_run(&mut self) {
        if let Some(run) = self.run.take() {
            let end = self.lexed.specs.last().map_or(0, |token| token.end);
            self.lexed.specs.push(Token { kind: Eof, dialect: Some(run.dialect), start: end, end });
        }
    }
}
