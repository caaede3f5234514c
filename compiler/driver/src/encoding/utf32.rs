//! UTF-32, which the web's Encoding Standard leaves out.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Utf32 {
    /// In the order that its byte order mark gives, and else big-endian.
    Marked,
    BigEndian,
    LittleEndian,
}

impl Utf32 {
    /// As in Java, a mark in the right order is dropped.
    pub fn decode(self, bytes: &[u8]) -> impl Iterator<Item = Option<char>> {
        let is_little = self == Utf32::LittleEndian || (self == Utf32::Marked && bytes.starts_with(b"\xff\xfe\0\0"));
        let number = if is_little { u32::from_le_bytes } else { u32::from_be_bytes };
        let mut letters = bytes.chunks(4).map(move |unit| char::from_u32(number(unit.try_into().ok()?))).peekable();
        letters.next_if_eq(&Some('\u{feff}'));
        letters
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let bytes = if self == Utf32::LittleEndian { u32::to_le_bytes } else { u32::to_be_bytes };
        text.chars().map(u32::from).flat_map(bytes).collect()
    }
}
