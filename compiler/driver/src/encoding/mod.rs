//! The character sets of source files.

mod code_page;
mod utf32;

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use jvouch_classfile::Jdk;

use crate::Result;
use code_page::CodePage;
use utf32::Utf32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Java's ISO-8859-1, which the web's labels would take for windows-1252.
    Latin1,
    Ascii,
    /// UTF-16 in the order that its byte order mark gives, and else big-endian.
    MarkedUtf16,
    /// UTF-8 that may open with a byte order mark, as sidecars may.
    MarkedUtf8,
    Utf32(Utf32),
    CodePage(&'static CodePage),
    Other(&'static encoding_rs::Encoding),
}

impl Encoding {
    pub const UTF_8: Encoding = Encoding::Other(UTF_8);

    /// Any set that jvouch knows, or else one of the JDK's code pages.
    pub(crate) fn find(name: &str, jdk: &Jdk) -> Result<Encoding> {
        Encoding::named(name).map_or_else(|| CodePage::of_jdk(name, jdk).map(Encoding::CodePage), Ok)
    }

    fn named(name: &str) -> Option<Encoding> {
        let plain = name.to_ascii_lowercase().replace(['-', '_'], "");
        let label = match plain.as_str() {
            "iso88591" | "latin1" | "88591" | "l1" => return Some(Encoding::Latin1),
            "ascii" | "usascii" => return Some(Encoding::Ascii),
            "utf16" | "unicode" => return Some(Encoding::MarkedUtf16),
            "utf32" => return Some(Encoding::Utf32(Utf32::Marked)),
            "utf32be" => return Some(Encoding::Utf32(Utf32::BigEndian)),
            "utf32le" => return Some(Encoding::Utf32(Utf32::LittleEndian)),
            "ms936" | "cp936" => "gbk",
            "ms949" => "euc-kr",
            "ms950" | "cp950" => "big5",
            "cp932" => "ms932",
            "ms874" | "cp874" => "windows-874",
            "macroman" | "xmacroman" => "macintosh",
            _ => name,
        };
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        find(label).or_else(|| find(&label.replace('_', "-"))).or_else(|| find(&plain)).map(Encoding::Other)
    }

    /// UTF-8 from JDK 18 on, and before it the locale's character set.
    pub(crate) fn default_of(jdk: &Jdk) -> Encoding {
        if cfg!(windows) {
            return Encoding::of_windows().filter(|_| jdk.feature < 18).unwrap_or(Encoding::UTF_8);
        }
        let variables = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
        let locale = variables.filter(|_| jdk.feature < 18).find(|value| !value.is_empty());
        locale.and_then(|locale| Encoding::named(locale.split(['.', '@']).nth(1)?)).unwrap_or(Encoding::UTF_8)
    }

    /// The system's code page, on Windows.
    fn of_windows() -> Option<Encoding> {
        #[cfg(windows)]
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn GetACP() -> u32;
        }
        #[cfg(windows)]
        return Encoding::named(&format!("cp{}", GetACP()));
        #[cfg(not(windows))]
        None
    }

    /// What a Java program wrote for its own system. On Windows that may be in the code page, and elsewhere it is UTF-8.
    pub(crate) fn decode_native(bytes: &[u8]) -> (Cow<'_, str>, bool) {
        let code_page = Encoding::of_windows().filter(|_| str::from_utf8(bytes).is_err());
        code_page.unwrap_or(Encoding::UTF_8).decode(bytes)
    }

    /// The text, and whether some bytes meant nothing. As in javac, a UTF-8 byte order mark stays in the text.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        match self {
            Encoding::Latin1 => (encoding_rs::mem::decode_latin1(bytes), false),
            Encoding::Ascii if bytes.is_ascii() => UTF_8.decode_without_bom_handling(bytes),
            Encoding::Ascii => mended(bytes.iter().map(|&byte| byte.is_ascii().then_some(char::from(byte)))),
            Encoding::MarkedUtf16 if bytes.starts_with(b"\xff\xfe") => UTF_16LE.decode_with_bom_removal(bytes),
            Encoding::MarkedUtf16 => UTF_16BE.decode_with_bom_removal(bytes),
            Encoding::MarkedUtf8 => UTF_8.decode_with_bom_removal(bytes),
            Encoding::Utf32(order) => mended(order.decode(bytes)),
            Encoding::CodePage(page) => mended(page.decode(bytes)),
            Encoding::Other(encoding) => encoding.decode_without_bom_handling(bytes),
        }
    }

    /// Encodes text that was decoded from this character set.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        match self {
            Encoding::Latin1 | Encoding::Ascii => {
                text.chars().map(|letter| u8::try_from(letter).unwrap_or(0xff)).collect()
            }
            Encoding::MarkedUtf8 => text.into(),
            Encoding::MarkedUtf16 => utf16(u16::to_be_bytes),
            Encoding::Utf32(order) => order.encode(text),
            Encoding::CodePage(page) => page.encode(text),
            Encoding::Other(encoding) if encoding == UTF_16BE => utf16(u16::to_be_bytes),
            Encoding::Other(encoding) if encoding == UTF_16LE => utf16(u16::to_le_bytes),
            Encoding::Other(encoding) => encoding.encode(text).0.into_owned(),
        }
    }
}

/// The text with a replacement for each letter that is missing, and whether any is.
fn mended(letters: impl Iterator<Item = Option<char>>) -> (Cow<'static, str>, bool) {
    let mut is_garbled = false;
    let mend = |letter: Option<char>| {
        is_garbled |= letter.is_none();
        letter.unwrap_or(char::REPLACEMENT_CHARACTER)
    };
    (letters.map(mend).collect(), is_garbled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn java_names_decode_and_encode() {
        let cases: [(&str, &[u8], &str); 7] = [
            ("ISO8859_1", b"\x80\xe9", "\u{80}é"),
            ("Cp1252", b"\x80\xe9", "€é"),
            ("UTF8", b"\xef\xbb\xbfa", "\u{feff}a"),
            ("UTF-16LE", b"a\0", "a"),
            ("UTF-32", b"\0\x01\xf6\0", "😀"),
            ("UTF_32LE", b"a\0\0\0", "a"),
            ("SJIS", b"\x82\xa0", "あ"),
        ];
        for (name, bytes, text) in cases {
            let encoding = Encoding::named(name).unwrap();
            assert_eq!((encoding.decode(bytes), encoding.encode(text)), ((text.into(), false), bytes.to_vec()));
        }
        assert_eq!(Encoding::MarkedUtf16.decode(b"\xff\xfea\0").0, "a");
        let utf32 = Encoding::Utf32(Utf32::Marked);
        assert_eq!(utf32.decode(b"\xff\xfe\0\0a\0\0\0"), ("a".into(), false));
        assert!(utf32.decode(b"\0\0\0a\0").1 && utf32.decode(b"text").1);
        assert!(Encoding::UTF_8.decode(b"\xe9").1 && Encoding::Ascii.decode(b"\xe9").1);
    }
}
