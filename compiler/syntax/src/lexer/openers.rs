//! Tells from its start whether a comment is a spec.

use super::{Dialect, scan};
use crate::words::{self, BEHAVIORS, JML_MODIFIERS, TYPE_LIKE_WORDS};

/// The keys of conditional JML comments, such as `//+ESC@`, that count as defined.
const DEFINED_KEYS: &[&str] = &["ESC", "JVOUCH", "OPENJML"];

pub(super) const JAVA_MODIFIERS: &[&str] = &["public", "protected", "private", "static", "final", "abstract"];

/// The `:`, `@` or `+KEY@` that follows a comment's opening.
#[derive(Clone, Copy)]
pub(super) struct Opener {
    pub dialect: Dialect,
    /// From the start of the comment to the end of the opener.
    pub length: usize,
    /// A formatter has put space before it, as in `// @`.
    pub is_spaced: bool,
    /// False where its keys leave the comment to other tools.
    pub is_enabled: bool,
}

impl Opener {
    /// `text` starts with `//` or `/*`, and may go on past the comment.
    pub fn of(text: &str) -> Option<Opener> {
        let mut marker = text[2..].trim_start_matches([' ', '\t']);
        while text.starts_with("/*") && marker.starts_with(['\n', '\r']) {
            let line = marker.trim_ascii_start();
            marker = line.strip_prefix('*').unwrap_or(line).trim_start_matches([' ', '\t']);
        }
        let is_spaced = marker.len() + 2 < text.len();
        if let Some(rest) = marker.strip_prefix(':') {
            let length = text.len() - rest.len();
            return Some(Opener { dialect: Dialect::TypeLike, length, is_spaced, is_enabled: true });
        }
        let (mut has_plus, mut is_wanted, mut is_refused) = (false, false, false);
        while let Some(after_sign) = marker.strip_prefix(['+', '-']) {
            let (key, after_key) = Some(split_word(after_sign)).filter(|(key, _)| !key.is_empty())?;
            let (is_plus, is_defined) = (marker.starts_with('+'), DEFINED_KEYS.contains(&key));
            has_plus |= is_plus;
            is_wanted |= is_plus && is_defined;
            is_refused |= !is_plus && is_defined;
            marker = after_key;
        }
        let length = text.len() - marker.strip_prefix('@')?.trim_start_matches('@').len();
        Some(Opener { dialect: Dialect::Jml, length, is_spaced, is_enabled: has_plus == is_wanted && !is_refused })
    }
}

/// A quick search that is true of every text with a spec in it.
pub fn may_hold_specs(text: &str) -> bool {
    let opens_spec =
        |at: usize| matches!(text.as_bytes().get(at + 1), Some(b'/' | b'*')) && Opener::of(&text[at..]).is_some();
    let has_word = |word: &&str| {
        let mut ends = memchr::memmem::find_iter(text.as_bytes(), word).map(|at| at + word.len());
        ends.any(|end| !text.as_bytes().get(end).is_some_and(u8::is_ascii_alphanumeric))
    };
    // A Unicode escape could hide any of the others.
    memchr::memchr_iter(b'/', text.as_bytes()).any(opens_spec)
        || TYPE_LIKE_WORDS.iter().any(has_word)
        || text.contains("\\u")
}

/// The dialect that a comment is marked with, whether or not a spec follows the mark.
pub fn marked_dialect(comment: &str) -> Option<Dialect> {
    (comment.starts_with("//") || comment.starts_with("/*")).then(|| Some(Opener::of(comment)?.dialect))?
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(scan::word(text))
}

pub(super) fn skip_margins(mut text: &str) -> &str {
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

pub(super) fn skip_java_modifiers(mut content: &str) -> &str {
    while JAVA_MODIFIERS.contains(&split_word(content).0) || split_word(content).0 == "code" {
        content = skip_margins(split_word(content).1);
    }
    content
}

pub(super) fn starts_spec(content: &str, dialect: Dialect) -> bool {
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
pub(super) fn near_miss(content: &str, dialect: Dialect) -> Option<&'static str> {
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
