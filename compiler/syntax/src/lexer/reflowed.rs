//! Block comments with a `*` before each line, as Eclipse's formatter leaves `/*@ ... @*/`.

use std::borrow::Cow;
use std::ops::Range;

use super::openers::{Opener, skip_margins, starts_spec};
use super::{Dialect, Fault, scan};
use crate::words::TYPE_LIKE_WORDS;
use crate::{ClauseKind, SyntaxKind, SyntaxKind::*};

/// What is no part of the spec in such a block. It is empty for any other comment.
#[derive(Default)]
pub(super) struct StarredBlock {
    /// The stars, and the lines of `//` comments, in order.
    trivia: Vec<(SyntaxKind, Range<usize>)>,
    /// The comments that a formatter may have joined the next line to, since no `@` starts the lines.
    unbounded_comments: Vec<Range<usize>>,
}

impl StarredBlock {
    /// `body` is what follows the opener, and starts at `offset` in the file.
    pub fn of(body: &str, offset: usize, opener: Opener) -> StarredBlock {
        let mut block = StarredBlock::default();
        let (first, others) = body.split_at(scan::line(body.as_bytes()));
        let lines = || others.split(['\n', '\r']).map(str::trim_ascii).filter(|line| !line.is_empty());
        // In `/*@ ensures a` above `* b > 0; */` the star multiplies.
        let is_margin = |line: &str| {
            let is_between_clauses = first.trim_ascii().is_empty() || first.trim_ascii_end().ends_with(';');
            opener.is_spaced || is_between_clauses || starts_spec(skip_margins(&line[1..]), opener.dialect)
        };
        if !lines().all(|line| line.starts_with('*')) || !lines().next().map_or(!others.is_empty(), is_margin) {
            return block;
        }
        let range = |part: &str| {
            let start = offset + (part.as_ptr().addr() - body.as_ptr().addr());
            start..start + part.len()
        };
        let has_margins =
            lines().any(|line| line[1..].trim_ascii().strip_prefix('@').is_some_and(|rest| !rest.is_empty()));
        let mut in_comment = false;
        for (star, line) in [("", first)].into_iter().chain(lines().map(|line| line.split_at(1))) {
            block.trivia.extend((!star.is_empty()).then(|| (SpecMarker, range(star))));
            let line = line.trim_ascii();
            in_comment &= !line.is_empty() && !line.starts_with('@');
            in_comment &= has_margins || !starts_spec(line, opener.dialect);
            let comment = if in_comment { Some(line) } else { plain_comment(line).filter(|_| opener.is_spaced) };
            let Some(comment) = comment.map(range) else { continue };
            match block.unbounded_comments.last_mut() {
                _ if has_margins => {}
                Some(last) if in_comment => last.end = comment.end,
                _ => block.unbounded_comments.push(comment.clone()),
            }
            block.trivia.push((LineComment, comment));
            in_comment = true;
        }
        block
    }

    /// The kind and length of the star or comment that starts at this offset in the file.
    pub fn trivia_at(&self, offset: usize) -> Option<(SyntaxKind, usize)> {
        let index = self.trivia.binary_search_by_key(&offset, |(_, range)| range.start).ok()?;
        Some((self.trivia[index].0, self.trivia[index].1.len()))
    }

    /// The body with blanks in place of its stars and comments.
    pub fn without_margins<'a>(&self, body: &'a str, offset: usize) -> Cow<'a, str> {
        let mut body = Cow::Borrowed(body);
        for (_, range) in &self.trivia {
            body.to_mut().replace_range(range.start - offset..range.end - offset, &" ".repeat(range.len()));
        }
        body
    }

    /// Eclipse makes `// why ensures b;` of `// why` above `ensures b;`, which must not switch the clause off.
    pub fn fault(&self, text: &str, dialect: Dialect) -> Option<Fault> {
        let holds_clause = |comment: &&Range<usize>| {
            let comment = &text[comment.start + 2..comment.end];
            let words = |text| str::split_whitespace(text).skip(1);
            match dialect {
                Dialect::Jml => comment
                    .rsplit_once(';')
                    .is_some_and(|(before, _)| words(before).any(|it| ClauseKind::of(it).is_some())),
                Dialect::TypeLike => words(comment).any(|word| TYPE_LIKE_WORDS.contains(&word)),
            }
        };
        let comment = self.unbounded_comments.iter().find(holds_clause)?;
        let message = "a formatter may have joined a clause to this comment; move the comment out of the spec";
        Some(Fault { start: comment.start as u32, end: comment.end as u32, message: message.into(), in_spec: true })
    }
}

/// The `//` comment that ends a line, unless it is a spec too.
fn plain_comment(mut line: &str) -> Option<&str> {
    loop {
        line = &line[line.find(['"', '\'', '/'])?..];
        line = match line.as_bytes() {
            [b'/', b'/', ..] => return Opener::of(line).is_none_or(|it| it.is_spaced).then_some(line),
            [b'/', ..] => &line[1..],
            bytes => &line[scan::closing_quote(&bytes[1..], bytes[0])? + 2..],
        };
    }
}
