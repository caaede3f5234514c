//! The values of literals and identifiers. The parser reports malformed literals, so `None` needs no second error.

use std::borrow::Cow;

use crate::unicode;

/// The name that an identifier spells: escapes are decoded and ignorable characters dropped.
pub fn identifier(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\') {
        return Cow::Borrowed(text);
    }
    let name = String::from_utf16_lossy(&unicode::utf16(text));
    Cow::Owned(name.chars().filter(|&it| !unicode::is_ignorable(it)).collect())
}

/// An `IntLiteral`. `2147483648`, which only a minus may precede, is `i32::MIN`.
pub fn int(text: &str) -> Option<i32> {
    let (value, decimal) = magnitude(text)?;
    (value <= if decimal { 1 << 31 } else { u32::MAX.into() }).then_some(value as i32)
}

/// A `LongLiteral`. `9223372036854775808L`, which only a minus may precede, is `i64::MIN`.
pub fn long(text: &str) -> Option<i64> {
    let (value, decimal) = magnitude(text)?;
    (value <= if decimal { 1 << 63 } else { u64::MAX.into() }).then_some(value as i64)
}

/// The unsigned value of an integer literal, and whether it is written in decimal.
pub fn magnitude(text: &str) -> Option<(u128, bool)> {
    let text = plain_number(text);
    let (digits, radix) = match text.trim_end_matches('l').as_bytes() {
        [b'0', b'x', digits @ ..] => (digits, 16),
        [b'0', b'b', digits @ ..] => (digits, 2),
        [b'0', digits @ ..] if !digits.is_empty() => (digits, 8),
        digits => (digits, 10),
    };
    Some((u128::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?, radix == 10))
}

/// A `FloatLiteral`, unless it rounds to infinity or from non-zero to zero.
pub fn float(text: &str) -> Option<f32> {
    let text = plain_number(text);
    let text = text.strip_suffix('f').unwrap_or(&text);
    let value = match text.strip_prefix("0x") {
        Some(hex) => hex_float(hex, f32::MANTISSA_DIGITS, -149)? as f32,
        None => text.parse().ok()?,
    };
    in_range(text, value.into()).then_some(value)
}

/// A `DoubleLiteral`, unless it rounds to infinity or from non-zero to zero.
pub fn double(text: &str) -> Option<f64> {
    let text = plain_number(text);
    let text = text.strip_suffix('d').unwrap_or(&text);
    let value = match text.strip_prefix("0x") {
        Some(hex) => hex_float(hex, f64::MANTISSA_DIGITS, -1074)?,
        None => text.parse().ok()?,
    };
    in_range(text, value).then_some(value)
}

fn plain_number(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(identifier(text).replace('_', "").to_ascii_lowercase())
}

fn in_range(text: &str, value: f64) -> bool {
    let (digits, exponent_mark) = text.strip_prefix("0x").map_or((text, 'e'), |hex| (hex, 'p'));
    let written_zero = digits.chars().take_while(|&it| it != exponent_mark).all(|it| matches!(it, '0' | '.'));
    value.is_finite() && (value != 0.0 || written_zero)
}

/// Rounds once, to even, to `precision` bits none of which weighs less than 2 to the `least_exponent`.
fn hex_float(text: &str, precision: u32, least_exponent: i64) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = exponent.parse::<f64>().ok()?.clamp(-1e12, 1e12) as i64 - 4 * fraction.len() as i64;
    let mut mantissa = 0u128;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 100 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    let width = i64::from(u128::BITS - mantissa.leading_zeros());
    let excess = (width - i64::from(precision)).max(least_exponent - exponent);
    if mantissa == 0 || excess > width {
        return Some(0.0);
    }
    if excess > 0 {
        let (dropped, half) = (mantissa & ((1 << excess) - 1), 1 << (excess - 1));
        mantissa >>= excess;
        mantissa += u128::from(dropped > half || dropped == half && mantissa & 1 == 1);
        exponent += excess;
    }
    let exponent = exponent.min(2000) as i32;
    // Two steps, since the power alone may lie outside the range of a double.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// A `CharLiteral`.
pub fn character(text: &str) -> Option<u16> {
    match unescape(quoted(&unicode::utf16(&unwrapped(text)), b'\'', 1)?, false)?[..] {
        [unit] => Some(unit),
        _ => None,
    }
}

/// A `StringLiteral` or `TextBlock`, in UTF-16.
pub fn string(text: &str) -> Option<Vec<u16>> {
    let units = unicode::utf16(text);
    match quoted(&units, b'"', 3) {
        Some(content) => unescape(&strip_indentation(content)?, true),
        None if text.contains(['\n', '\r']) => unescape(quoted(&unicode::utf16(&unwrapped(text)), b'"', 1)?, false),
        None => unescape(quoted(&units, b'"', 1)?, false),
    }
}

/// A literal in a spec comment, without the line breaks and `//` that a formatter has put into it.
pub(crate) fn unwrapped(text: &str) -> String {
    let mut lines = text.split(['\n', '\r']);
    let first = lines.next().unwrap_or_default();
    [first].into_iter().chain(lines.filter_map(|line| line.trim_ascii_start().strip_prefix("//"))).collect()
}

fn quoted(units: &[u16], quote: u8, count: usize) -> Option<&[u16]> {
    let quotes = &[u16::from(quote); 3][..count];
    units.strip_prefix(quotes)?.strip_suffix(quotes)
}

const NEWLINE: u16 = b'\n' as u16;
const RETURN: u16 = b'\r' as u16;

/// The lines of a text block after its first, without their common indentation and trailing blanks.
fn strip_indentation(content: &[u16]) -> Option<Vec<u16>> {
    let mut normalised = content.to_vec();
    normalised.dedup_by(|next, previous| {
        let pair = (*previous, *next) == (RETURN, NEWLINE);
        *previous = if pair { NEWLINE } else { *previous };
        pair
    });
    let lines: Vec<_> = normalised.split(|&unit| unit == NEWLINE || unit == RETURN).collect();
    let (opening, lines) = lines.split_first()?;
    let indentation = |line: &[u16]| line.iter().position(|&unit| !is_blank(unit));
    if indentation(opening).is_some() {
        return None;
    }
    let common = lines.iter().filter_map(|line| indentation(line)).fold(lines.last()?.len(), usize::min);
    let stripped = lines.iter().map(|line| match line.iter().rposition(|&unit| !is_blank(unit)) {
        Some(last) => &line[common..=last],
        None => &[],
    });
    Some(stripped.collect::<Vec<_>>().join(&NEWLINE))
}

/// White space as `Character.isWhitespace` has it.
fn is_blank(unit: u16) -> bool {
    let unbreakable = matches!(unit, 0x85 | 0xa0 | 0x2007 | 0x202f);
    (0x1c..=0x1f).contains(&unit) || !unbreakable && char::from_u32(unit.into()).is_some_and(char::is_whitespace)
}

fn unescape(units: &[u16], in_text_block: bool) -> Option<Vec<u16>> {
    let mut value = Vec::with_capacity(units.len());
    let mut units = units.iter().copied().peekable();
    while let Some(unit) = units.next() {
        if unit != u16::from(b'\\') {
            value.push(unit);
            continue;
        }
        let escaped = match u8::try_from(units.next()?).ok()? {
            b'b' => 8,
            b't' => b'\t',
            b'n' => b'\n',
            b'f' => 12,
            b'r' => b'\r',
            b's' => b' ',
            b'\n' if in_text_block => continue,
            same @ (b'"' | b'\'' | b'\\') => same,
            first @ b'0'..=b'7' => {
                let more = if first <= b'3' { 2 } else { 1 };
                let digits = std::iter::from_fn(|| units.next_if(|unit| (0x30..=0x37).contains(unit))).take(more);
                digits.fold(first - b'0', |code, digit| code * 8 + (digit as u8 - b'0'))
            }
            _ => return None,
        };
        value.push(escaped.into());
    }
    Some(value)
}
