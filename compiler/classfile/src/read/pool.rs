//! A checked cursor over a class file's bytes, and its constant pool.

use std::borrow::Cow;

use crate::{Constant, Malformed};

pub(super) type Parsed<T> = Result<T, Malformed>;

const BAD_INDEX: Malformed = Malformed("bad constant pool reference");

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Parsed<&'a [u8]> {
        self.0.split_off(..length).ok_or(Malformed("truncated"))
    }

    fn array<const N: usize>(&mut self) -> Parsed<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| Malformed("truncated"))
    }

    pub fn u8(&mut self) -> Parsed<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Parsed<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Parsed<u32> {
        self.array().map(u32::from_be_bytes)
    }

    fn u64(&mut self) -> Parsed<u64> {
        self.array().map(u64::from_be_bytes)
    }

    /// Reads a 16-bit count, then that many items.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }
}

enum Entry<'a> {
    Text(&'a [u8]),
    Number(Constant),
    /// A class, module or package, with the index of its name.
    Named(u16),
    String(u16),
    /// A member, a name and type, a call site or a method handle, with its two items.
    Pair(u16, u16),
    Other,
}

pub(super) struct Pool<'a>(Vec<Entry<'a>>);

impl<'a> Pool<'a> {
    pub fn read(cursor: &mut Cursor<'a>) -> Parsed<Self> {
        let count = usize::from(cursor.u16()?);
        let mut entries = Vec::with_capacity(count + 1);
        entries.push(Entry::Other);
        while entries.len() < count {
            let tag = cursor.u8()?;
            entries.push(match tag {
                1 => {
                    let length = cursor.u16()?;
                    Entry::Text(cursor.take(length.into())?)
                }
                3 => Entry::Number(Constant::Int(cursor.u32()? as i32)),
                4 => Entry::Number(Constant::FloatBits(cursor.u32()?)),
                5 => Entry::Number(Constant::Long(cursor.u64()? as i64)),
                6 => Entry::Number(Constant::DoubleBits(cursor.u64()?)),
                7 | 19 | 20 => Entry::Named(cursor.u16()?),
                8 => Entry::String(cursor.u16()?),
                9..=12 | 17 | 18 => Entry::Pair(cursor.u16()?, cursor.u16()?),
                15 => Entry::Pair(cursor.u8()?.into(), cursor.u16()?),
                16 => cursor.take(2).map(|_| Entry::Other)?,
                _ => return Err(Malformed("unknown constant pool tag")),
            });
            // Longs and doubles take two slots.
            if matches!(tag, 5 | 6) {
                entries.push(Entry::Other);
            }
        }
        Ok(Pool(entries))
    }

    fn entry(&self, index: u16) -> Parsed<&Entry<'a>> {
        self.0.get(usize::from(index)).ok_or(BAD_INDEX)
    }

    pub fn bytes(&self, index: u16) -> Parsed<&'a [u8]> {
        match self.entry(index)? {
            Entry::Text(bytes) => Ok(bytes),
            _ => Err(BAD_INDEX),
        }
    }

    pub fn text(&self, index: u16) -> Parsed<Cow<'a, str>> {
        let bytes = self.bytes(index)?;
        match str::from_utf8(bytes) {
            Ok(text) => Ok(text.into()),
            Err(_) => Ok(String::from_utf16_lossy(&code_units(bytes)?).into()),
        }
    }

    pub fn string(&self, index: u16) -> Parsed<String> {
        self.text(index).map(Cow::into_owned)
    }

    /// The name of a class, module or package.
    pub fn name(&self, index: u16) -> Parsed<String> {
        match self.entry(index)? {
            Entry::Named(name) => self.string(*name),
            _ => Err(BAD_INDEX),
        }
    }

    pub fn pair(&self, index: u16) -> Parsed<(u16, u16)> {
        match self.entry(index)? {
            Entry::Pair(first, second) => Ok((*first, *second)),
            _ => Err(BAD_INDEX),
        }
    }

    pub fn constant(&self, index: u16) -> Parsed<Constant> {
        match self.entry(index)? {
            Entry::Number(number) => Ok(number.clone()),
            Entry::String(text) => code_units(self.bytes(*text)?).map(Constant::String),
            Entry::Text(bytes) => code_units(bytes).map(Constant::String),
            _ => Err(BAD_INDEX),
        }
    }
}

/// Decodes the class file's variant of UTF-8, which encodes each UTF-16 code unit on its own.
fn code_units(mut bytes: &[u8]) -> Parsed<Vec<u16>> {
    let low_bits = |byte: &u8| u16::from(byte & 0x3f);
    let mut units = Vec::with_capacity(bytes.len());
    loop {
        let unit;
        (unit, bytes) = match bytes {
            [] => return Ok(units),
            [first @ 0..=0x7f, rest @ ..] => (u16::from(*first), rest),
            [first @ 0xc0..=0xdf, second, rest @ ..] => (u16::from(first & 0x1f) << 6 | low_bits(second), rest),
            [first @ 0xe0..=0xef, second, third, rest @ ..] => {
                (u16::from(first & 0x0f) << 12 | low_bits(second) << 6 | low_bits(third), rest)
            }
            _ => return Err(Malformed("malformed text constant")),
        };
        units.push(unit);
    }
}
