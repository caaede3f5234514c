//! Unicode escapes, and the classes of characters in identifiers.

use unicode_general_category::{GeneralCategory::*, get_general_category};

/// The code unit and length of the `\uXXXX` that `bytes` start with.
fn escape(bytes: &[u8]) -> Option<(u16, usize)> {
    let marks = bytes.strip_prefix(b"\\")?.iter().take_while(|&&byte| byte == b'u').count();
    let digits = bytes.get(1 + marks..5 + marks).filter(|_| marks > 0)?;
    let unit = digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))?;
    Some((unit, 5 + marks))
}

/// The offset, code unit and length of each Unicode escape. A malformed one has no unit.
fn escapes(text: &str) -> impl Iterator<Item = (usize, Option<(u16, usize)>)> {
    let bytes = text.as_bytes();
    memchr::memmem::find_iter(bytes, b"\\u")
        .filter(|&at| bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0)
        .map(|at| (at, escape(&bytes[at..])))
}

/// The text in UTF-16, with its Unicode escapes decoded.
pub(crate) fn utf16(text: &str) -> Vec<u16> {
    let mut units = Vec::with_capacity(text.len());
    let mut done = 0;
    for (at, escape) in escapes(text) {
        let Some((unit, length)) = escape else { continue };
        units.extend(text[done..at].encode_utf16());
        units.push(unit);
        done = at + length;
    }
    units.extend(text[done..].encode_utf16());
    units
}

/// A text with its Unicode escapes decoded, which is what the lexer reads.
pub(crate) struct Decoded {
    pub text: String,
    /// After each escape: the offsets in the decoded and in the written text.
    pub anchors: Vec<(u32, u32)>,
    /// The written offsets of malformed escapes.
    pub malformed: Vec<u32>,
}

/// Decodes the escapes of a text that has any. A lone surrogate becomes U+FFFD, which lexes alike.
pub(crate) fn decode(text: &str) -> Option<Decoded> {
    let mut found = escapes(text).peekable();
    found.peek()?;
    let mut decoded = Decoded { text: String::with_capacity(text.len()), anchors: Vec::new(), malformed: Vec::new() };
    let mut done = 0;
    for (at, escape_here) in found {
        let Some((unit, length)) = escape_here else {
            decoded.malformed.push(at as u32);
            continue;
        };
        if at < done {
            continue;
        }
        decoded.text.push_str(&text[done..at]);
        done = at + length;
        let (low, low_length) = escape(&text.as_bytes()[done..]).unwrap_or_default();
        let character = char::decode_utf16([unit, low]).next().and_then(Result::ok);
        if character.is_some_and(|it| it.len_utf16() == 2) {
            done += low_length;
        }
        decoded.text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        decoded.anchors.push((decoded.text.len() as u32, done as u32));
    }
    decoded.text.push_str(&text[done..]);
    Some(decoded)
}

impl Decoded {
    pub fn written_offset(&self, offset: u32) -> u32 {
        let before = self.anchors.partition_point(|&(decoded, _)| decoded <= offset);
        self.anchors[..before].last().map_or(offset, |&(decoded, written)| written + (offset - decoded))
    }
}

pub(crate) fn is_identifier_start(character: char) -> bool {
    matches!(
        get_general_category(character),
        UppercaseLetter
            | LowercaseLetter
            | TitlecaseLetter
            | ModifierLetter
            | OtherLetter
            | LetterNumber
            | CurrencySymbol
            | ConnectorPunctuation
    )
}

pub(crate) fn is_identifier_part(character: char) -> bool {
    is_identifier_start(character)
        || is_ignorable(character)
        || matches!(get_general_category(character), DecimalNumber | SpacingMark | NonspacingMark)
}

pub(crate) fn is_ignorable(character: char) -> bool {
    matches!(character, '\0'..='\x08' | '\x0e'..='\x1b' | '\x7f'..='\u{9f}')
        || get_general_category(character) == Format
}
