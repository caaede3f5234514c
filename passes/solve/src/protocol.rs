//! The messages between the pool and a worker: a tag, a length and text.

use std::io::{self, Read, Write};

/// Runs SMT-LIB commands. Answered by one of the three below.
pub const RUN: u8 = b'r';
/// Discards the solver. Not answered.
pub const FORGET: u8 = b'f';
pub const PRINTED: u8 = b'p';
pub const REFUSED: u8 = b'e';
pub const UNAVAILABLE: u8 = b'u';

pub fn send(mut stream: impl Write, tag: u8, text: &str) -> io::Result<()> {
    let length = u32::try_from(text.len()).map_err(io::Error::other)?;
    stream.write_all(&[&[tag][..], &length.to_le_bytes(), text.as_bytes()].concat())
}

pub fn receive(mut stream: impl Read) -> io::Result<(u8, String)> {
    let mut header = [0; 5];
    stream.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    let mut text = vec![0; u32::from_le_bytes(length) as usize];
    stream.read_exact(&mut text)?;
    Ok((tag, String::from_utf8(text).map_err(io::Error::other)?))
}
