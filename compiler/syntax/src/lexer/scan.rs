//! Finds the kind and length of the token that a text starts with.

use crate::{SyntaxKind, SyntaxKind::*, unicode};

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | 0x0c)
}

fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !test(byte)).unwrap_or(bytes.len())
}

pub(super) fn spaces(bytes: &[u8]) -> usize {
    count(bytes, is_space)
}

pub(super) fn line(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

pub(super) fn block_comment(bytes: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'/', bytes).find(|&at| at >= 3 && bytes[at - 1] == b'*').map(|at| at + 1)
}

/// The length of the identifier characters at the start.
pub(super) fn word(text: &str) -> usize {
    let ascii = count(text.as_bytes(), |byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$');
    match text.as_bytes().get(ascii) {
        None | Some(b' '..=b'~' | b'\n') => ascii,
        Some(_) => text.find(|it| !unicode::is_identifier_part(it)).unwrap_or(text.len()),
    }
}

/// `>` always stands alone, since only the parser can tell a shift from the end of type arguments.
pub(super) fn token(text: &str, jml: bool) -> (SyntaxKind, usize) {
    let bytes = text.as_bytes();
    if let Some(token) = jml.then(|| jml_token(text)).flatten() {
        return token;
    }
    match bytes {
        [b'a'..=b'z', ..] => {
            let length = word(text);
            (SyntaxKind::from_keyword(&text[..length]).unwrap_or(Ident), length)
        }
        [b'A'..=b'Z' | b'_' | b'$', ..] => (Ident, word(text)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(bytes, jml),
        [b'"', b'"', b'"', ..] => text_block(bytes),
        [b'"', ..] => quoted(bytes, StringLiteral),
        [b'\'', ..] => quoted(bytes, CharLiteral),
        _ => punctuation(bytes).unwrap_or_else(|| match text.chars().next() {
            Some(first) if unicode::is_identifier_start(first) => (Ident, word(text)),
            first => (Unknown, first.map_or(0, char::len_utf8)),
        }),
    }
}

/// Why the text starts with an `Unknown` token.
pub(super) fn complaint(text: &str) -> String {
    match text.chars().next().unwrap_or_default() {
        '"' if text.starts_with("\"\"\"") => "this text block is never closed".into(),
        '"' => "this string literal is never closed".into(),
        '\'' => "this character literal is never closed".into(),
        '0'..='9' | '.' => "malformed number".into(),
        '\u{feff}' => "illegal character U+FEFF: save the file without a byte order mark".into(),
        '\0' => "illegal character U+0000: if the file is in UTF-16 or UTF-32, say so with -encoding".into(),
        other if other.is_ascii_graphic() => format!("illegal character `{other}`"),
        other => format!("illegal character U+{:04X}", u32::from(other)),
    }
}

fn jml_token(text: &str) -> Option<(SyntaxKind, usize)> {
    match text.as_bytes() {
        [b'\\', b'a'..=b'z' | b'A'..=b'Z', ..] => Some((BackslashWord, 1 + word(&text[1..]))),
        [b'(', b'*', ..] => text[2..].find("*)").map(|at| (Informal, at + 4)),
        [b'.', b'.', b'.', ..] => None,
        _ => [Equivalent, Inequivalent, ImpliedBy, Implies, SubtypeEq, Subtype, DotDot, LBracePipe, PipeRBrace]
            .into_iter()
            .find_map(|kind| kind.fixed_text().filter(|mark| text.starts_with(mark)).map(|mark| (kind, mark.len()))),
    }
}

fn punctuation(bytes: &[u8]) -> Option<(SyntaxKind, usize)> {
    let or_assigning = |plain, assigning| if bytes.get(1) == Some(&b'=') { (assigning, 2) } else { (plain, 1) };
    Some(match bytes {
        [b'(', ..] => (LParen, 1),
        [b')', ..] => (RParen, 1),
        [b'{', ..] => (LBrace, 1),
        [b'}', ..] => (RBrace, 1),
        [b'[', ..] => (LBracket, 1),
        [b']', ..] => (RBracket, 1),
        [b';', ..] => (Semicolon, 1),
        [b',', ..] => (Comma, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b'@', ..] => (At, 1),
        [b':', b':', ..] => (ColonColon, 2),
        [b':', ..] => (Colon, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b'>', ..] => (Gt, 1),
        [b'<', b'<', b'=', ..] => (ShlEq, 3),
        [b'<', b'<', ..] => (Shl, 2),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'&', b'&', ..] => (AmpAmp, 2),
        [b'|', b'|', ..] => (PipePipe, 2),
        [b'<', ..] => or_assigning(Lt, LtEq),
        [b'=', ..] => or_assigning(Eq, EqEq),
        [b'!', ..] => or_assigning(Bang, BangEq),
        [b'+', ..] => or_assigning(Plus, PlusEq),
        [b'-', ..] => or_assigning(Minus, MinusEq),
        [b'*', ..] => or_assigning(Star, StarEq),
        [b'/', ..] => or_assigning(Slash, SlashEq),
        [b'%', ..] => or_assigning(Percent, PercentEq),
        [b'&', ..] => or_assigning(Amp, AmpEq),
        [b'|', ..] => or_assigning(Pipe, PipeEq),
        [b'^', ..] => or_assigning(Caret, CaretEq),
        _ => return None,
    })
}

fn number(bytes: &[u8], jml: bool) -> (SyntaxKind, usize) {
    let lower = |at: usize| bytes.get(at).map_or(0, u8::to_ascii_lowercase);
    let prefix = if lower(0) == b'0' && matches!(lower(1), b'x' | b'b') { 2 } else { 0 };
    let hex = prefix > 0 && lower(1) == b'x';
    let may_be_real = hex || prefix == 0;
    let mut well_formed = true;
    let mut digits = |from: usize, hex: bool| {
        let length = count(&bytes[from..], |it| it == b'_' || it.is_ascii_digit() || hex && it.is_ascii_hexdigit());
        well_formed &= length == 0 || bytes[from] != b'_' && bytes[from + length - 1] != b'_';
        from + length
    };
    let mut end = digits(prefix, hex);
    let has_point = may_be_real && lower(end) == b'.' && !(jml && lower(end + 1) == b'.');
    if has_point {
        end = digits(end + 1, hex);
    }
    let mut complete = end > prefix + usize::from(has_point);
    let has_exponent = may_be_real && lower(end) == if hex { b'p' } else { b'e' };
    if has_exponent {
        let from = end + 1 + usize::from(matches!(lower(end + 1), b'+' | b'-'));
        end = digits(from, false);
        complete &= end > from;
    }
    complete &= !hex || !has_point || has_exponent;
    let (kind, end) = match lower(end) {
        b'f' if may_be_real => (FloatLiteral, end + 1),
        b'd' if may_be_real => (DoubleLiteral, end + 1),
        _ if has_point || has_exponent => (DoubleLiteral, end),
        b'l' => (LongLiteral, end + 1),
        _ => (IntLiteral, end),
    };
    (if well_formed && complete { kind } else { Unknown }, end)
}

fn quoted(bytes: &[u8], kind: SyntaxKind) -> (SyntaxKind, usize) {
    closing_quote(&bytes[1..], bytes[0]).map_or_else(|| (Unknown, line(bytes)), |at| (kind, at + 2))
}

/// Where the first `quote` that is not escaped stands on the first line.
pub(super) fn closing_quote(bytes: &[u8], quote: u8) -> Option<usize> {
    let mut at = 0;
    loop {
        match bytes[at..] {
            [] | [b'\n' | b'\r', ..] => return None,
            [b'\\', b'\\' | b'"' | b'\'', ..] => at += 2,
            [byte, ..] if byte == quote => return Some(at),
            _ => at += 1,
        }
    }
}

fn text_block(bytes: &[u8]) -> (SyntaxKind, usize) {
    let mut at = 3;
    loop {
        match bytes[at..] {
            [] => return (Unknown, at),
            [b'\\', b'\\' | b'"', ..] => at += 2,
            [b'"', b'"', b'"', ..] => return (TextBlock, at + 3),
            _ => at += 1,
        }
    }
}
