//! Where each instruction of a method ends, and which of its operands are constants and jumps.

use std::ops::Range;

use super::pool::{Cursor, Parsed};
use crate::Malformed;

const LDC: u8 = 18;
const IINC: u8 = 132;
const TABLESWITCH: u8 = 170;
const LOOKUPSWITCH: u8 = 171;
const WIDE: u8 = 196;

pub(super) enum Operand<'a> {
    /// The opcode, or an operand that means the same wherever it stands.
    Bytes(&'a [u8]),
    Constant(u16),
    /// Counted from the start of the instruction.
    Jump(i32),
}

pub(super) fn split(code: &[u8]) -> Parsed<Vec<Range<usize>>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while start < code.len() {
        let mut cursor = Cursor(&code[start..]);
        read(&mut cursor, start, &mut |_| {})?;
        ranges.push(start..code.len() - cursor.0.len());
        start = code.len() - cursor.0.len();
    }
    Ok(ranges)
}

pub(super) fn operands(code: &[u8], range: Range<usize>) -> Parsed<Vec<Operand<'_>>> {
    let mut operands = Vec::new();
    read(&mut Cursor(&code[range.clone()]), range.start, &mut |operand| operands.push(operand))?;
    Ok(operands)
}

fn read<'a>(cursor: &mut Cursor<'a>, start: usize, visit: &mut impl FnMut(Operand<'a>)) -> Parsed<()> {
    let opcode = cursor.take(1)?;
    // `ldc_w` differs from `ldc` only in the width of its index.
    visit(Operand::Bytes(if opcode[0] == LDC + 1 { &[LDC] } else { opcode }));
    match opcode[0] {
        LDC => visit(Operand::Constant(cursor.u8()?.into())),
        19 | 20 | 178..=187 | 189 | 192 | 193 | 197 => visit(Operand::Constant(cursor.u16()?)),
        153..=168 | 198 | 199 => visit(Operand::Jump((cursor.u16()? as i16).into())),
        200 | 201 => visit(Operand::Jump(cursor.u32()? as i32)),
        TABLESWITCH | LOOKUPSWITCH => return switch(cursor, opcode[0], start, visit),
        202.. => return Err(Malformed("unknown instruction")),
        _ => {}
    }
    let plain_bytes = match opcode[0] {
        16 | 21..=25 | 54..=58 | 169 | 188 | 197 => 1,
        17 | IINC | 185 | 186 => 2,
        WIDE if cursor.0.first() == Some(&IINC) => 5,
        WIDE => 3,
        _ => 0,
    };
    visit(Operand::Bytes(cursor.take(plain_bytes)?));
    Ok(())
}

fn switch<'a>(cursor: &mut Cursor<'a>, opcode: u8, start: usize, visit: &mut impl FnMut(Operand<'a>)) -> Parsed<()> {
    let _padding = cursor.take(3 - start % 4)?;
    visit(Operand::Jump(cursor.u32()? as i32));
    let mut header = Cursor(cursor.take(if opcode == TABLESWITCH { 8 } else { 4 })?);
    visit(Operand::Bytes(header.0));
    let first = i64::from(header.u32()? as i32);
    let cases = if opcode == TABLESWITCH { i64::from(header.u32()? as i32) - first + 1 } else { first };
    for _ in 0..cases {
        visit(Operand::Bytes(cursor.take(if opcode == LOOKUPSWITCH { 4 } else { 0 })?));
        visit(Operand::Jump(cursor.u32()? as i32));
    }
    Ok(())
}
