//! The `Code` attribute, which is read only on demand.

use super::attributes;
use super::pool::{Cursor, Parsed, Pool};
use crate::BaseType::{Boolean, Byte, Char, Double, Float, Int, Long, Short};
use crate::code::*;
use crate::{BaseType, ClassFile, ClassType, Constant, Malformed, MethodSignature, TypeSignature};

/// Opcodes come in runs that go through these types in this order.
const KINDS: [Kind; 8] = [Some(Int), Some(Long), Some(Float), Some(Double), None, Some(Byte), Some(Char), Some(Short)];
const NUMBERS: [BaseType; 4] = [Int, Long, Float, Double];

impl ClassFile {
    /// The code of `self.methods[index]`. None if it has none, is damaged, is longer than `max_bytes`, or holds what
    /// [`Code`] cannot: an exception table, a monitor, a subroutine, or a constant that a method computes.
    pub fn code(&self, index: usize, max_bytes: usize) -> Option<Code> {
        read(&self.bytes, index, max_bytes, true).ok().map(|(code, _)| code)
    }

    /// Like [`Self::code`], for a reader that follows only values: it takes handlers, and a monitor is a `Pop`.
    pub fn code_with_handlers(&self, index: usize, max_bytes: usize) -> Option<(Code, Vec<Handler>)> {
        read(&self.bytes, index, max_bytes, false).ok()
    }
}

fn read(bytes: &[u8], index: usize, max_bytes: usize, is_exact: bool) -> Parsed<(Code, Vec<Handler>)> {
    let cursor = &mut Cursor(bytes);
    let _magic_and_version = cursor.take(8)?;
    let pool = &Pool::read(cursor)?;
    let _flags_name_and_superclass = cursor.take(6)?;
    let _interfaces = cursor.list(Cursor::u16)?;
    let _fields = cursor.list(|cursor| member_code(pool, cursor))?;
    let methods = cursor.list(|cursor| member_code(pool, cursor))?;
    let mut attribute = methods.get(index).copied().flatten().ok_or(Malformed("no code"))?;
    let _stack_and_locals = attribute.u32()?;
    let length = attribute.u32()? as usize;
    let rest = Cursor(attribute.take(length)?);
    let handlers = attribute.list(|entry| {
        let (start, end, target, _class) = (entry.u16()?, entry.u16()?, entry.u16()?, entry.u16()?);
        Ok(Handler { covered: start.into()..end.into(), target: target.into() })
    })?;
    if length > max_bytes || is_exact && !handlers.is_empty() {
        return Err(Malformed("long code, or an exception table"));
    }
    let bootstraps = attribute_named(b"BootstrapMethods", pool, cursor)?;
    let mut decoder = Decoder { pool, bootstraps, rest, length, start: 0, is_exact };
    let mut instructions = Vec::new();
    while !decoder.rest.0.is_empty() {
        decoder.start = decoder.offset();
        instructions.push((decoder.start, decoder.instruction()?));
    }
    Ok((Code { instructions }, handlers))
}

fn member_code<'a>(pool: &Pool, cursor: &mut Cursor<'a>) -> Parsed<Option<Cursor<'a>>> {
    let _flags_name_and_descriptor = cursor.take(6)?;
    attribute_named(b"Code", pool, cursor)
}

fn attribute_named<'a>(wanted: &[u8], pool: &Pool, cursor: &mut Cursor<'a>) -> Parsed<Option<Cursor<'a>>> {
    let mut found = None;
    attributes(pool, cursor, |name, body| {
        found = found.or((name == wanted).then_some(*body));
        Ok(())
    })?;
    Ok(found)
}

struct Decoder<'a> {
    pool: &'a Pool<'a>,
    bootstraps: Option<Cursor<'a>>,
    rest: Cursor<'a>,
    length: usize,
    /// The offset of the instruction under way.
    start: u32,
    is_exact: bool,
}

impl Decoder<'_> {
    fn offset(&self) -> u32 {
        (self.length - self.rest.0.len()) as u32
    }

    fn instruction(&mut self) -> Parsed<Instruction> {
        use Instruction as I;
        use {Arithmetic::*, Relation::*};
        const RELATIONS: [Relation; 6] = [Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual];
        let opcode = usize::from(self.rest.u8()?);
        let from = |first: usize| opcode - first;
        Ok(match opcode {
            0 => I::Nop,
            1 => I::Null,
            2..=8 => I::Constant(Constant::Int(opcode as i32 - 3)),
            9..=10 => I::Constant(Constant::Long(from(9) as i64)),
            11..=13 => I::Constant(Constant::FloatBits((from(11) as f32).to_bits())),
            14..=15 => I::Constant(Constant::DoubleBits((from(14) as f64).to_bits())),
            16 => I::Constant(Constant::Int((self.rest.u8()? as i8).into())),
            17 => I::Constant(Constant::Int((self.rest.u16()? as i16).into())),
            18 => self.rest.u8().and_then(|index| self.constant(index.into()))?,
            19..=20 => self.rest.u16().and_then(|index| self.constant(index))?,
            21..=25 => I::Load(KINDS[from(21)], self.rest.u8()?.into()),
            26..=45 => I::Load(KINDS[from(26) / 4], from(26) as u16 % 4),
            46..=53 => I::LoadElement(KINDS[from(46)]),
            54..=58 => I::Store(KINDS[from(54)], self.rest.u8()?.into()),
            59..=78 => I::Store(KINDS[from(59) / 4], from(59) as u16 % 4),
            79..=86 => I::StoreElement(KINDS[from(79)]),
            87..=88 => I::Pop(from(86) as u8),
            89..=94 => I::Duplicate { words: from(89) as u8 / 3 + 1, under: from(89) as u8 % 3 },
            95 => I::Swap,
            96..=115 => {
                I::Arithmetic(NUMBERS[from(96) % 4], [Add, Subtract, Multiply, Divide, Remainder][from(96) / 4])
            }
            116..=119 => I::Negate(NUMBERS[from(116)]),
            120..=131 => {
                let operators = [ShiftLeft, ShiftRight, ShiftRightUnsigned, And, Or, Xor];
                I::Arithmetic(NUMBERS[from(120) % 2], operators[from(120) / 2])
            }
            132 => I::Increment(self.rest.u8()?.into(), (self.rest.u8()? as i8).into()),
            133..=144 => {
                // Each type converts to the three others.
                let (source, other) = (from(133) / 3, from(133) % 3);
                I::Convert { from: NUMBERS[source], to: NUMBERS[other + usize::from(other >= source)] }
            }
            145..=147 => I::Convert { from: Int, to: [Byte, Char, Short][from(145)] },
            148 => I::Compare { kind: Long, unordered: 0 },
            149..=152 => I::Compare { kind: [Float, Double][from(149) / 2], unordered: [-1, 1][from(149) % 2] },
            153..=158 => I::If(Some(Int), RELATIONS[from(153)], self.near_target()?),
            159..=164 => I::IfCompare(Some(Int), RELATIONS[from(159)], self.near_target()?),
            165..=166 => I::IfCompare(None, RELATIONS[from(165)], self.near_target()?),
            167 => I::Goto(self.near_target()?),
            170..=171 => self.switch(opcode == 170)?,
            172..=176 => I::Return(KINDS[from(172)]),
            177 => I::ReturnVoid,
            178 | 180 => I::Get(self.field_access(opcode == 178)?),
            179 | 181 => I::Put(self.field_access(opcode == 179)?),
            182 => self.invocation(Invocation::Virtual)?,
            183 => self.invocation(Invocation::Special)?,
            184 => self.invocation(Invocation::Static)?,
            185 => (self.invocation(Invocation::Virtual)?, self.rest.take(2)?).0,
            186 => (I::InvokeDynamic(self.call_site()?), self.rest.take(2)?).0,
            187 => I::New(self.pool.name(self.rest.u16()?)?),
            188 => {
                let types = [Boolean, Char, Float, Double, Byte, Short, Int, Long];
                let element = types.get(usize::from(self.rest.u8()?.wrapping_sub(4)));
                let element = TypeSignature::Base(*element.ok_or(Malformed("unknown array type"))?);
                I::NewArray(TypeSignature::Array(Box::new(element)), 1)
            }
            189 => I::NewArray(TypeSignature::Array(Box::new(self.next_type()?)), 1),
            190 => I::ArrayLength,
            191 => I::Throw,
            192 => I::Cast(self.next_type()?),
            193 => I::InstanceOf(self.next_type()?),
            194..=195 if !self.is_exact => I::Pop(1),
            196 => self.wide()?,
            197 => I::NewArray(self.next_type()?, self.rest.u8()?),
            198..=199 => I::If(None, RELATIONS[from(198)], self.near_target()?),
            200 => I::Goto(self.far_target()?),
            _ => return Err(Malformed("a monitor, a subroutine or an unknown instruction")),
        })
    }

    fn wide(&mut self) -> Parsed<Instruction> {
        let (opcode, index) = (usize::from(self.rest.u8()?), self.rest.u16()?);
        match opcode {
            21..=25 => Ok(Instruction::Load(KINDS[opcode - 21], index)),
            54..=58 => Ok(Instruction::Store(KINDS[opcode - 54], index)),
            132 => Ok(Instruction::Increment(index, self.rest.u16()? as i16)),
            _ => Err(Malformed("a subroutine or an unknown instruction")),
        }
    }

    fn near_target(&mut self) -> Parsed<u32> {
        self.rest.u16().and_then(|distance| self.target((distance as i16).into()))
    }

    fn far_target(&mut self) -> Parsed<u32> {
        self.rest.u32().and_then(|distance| self.target(distance as i32))
    }

    fn target(&self, distance: i32) -> Parsed<u32> {
        self.start.checked_add_signed(distance).ok_or(Malformed("a jump out of the code"))
    }

    fn switch(&mut self, is_table: bool) -> Parsed<Instruction> {
        let _padding = self.rest.take(self.offset().wrapping_neg() as usize % 4)?;
        let default = self.far_target()?;
        let cases: Parsed<_> = if is_table {
            let keys = self.rest.u32()? as i32..=self.rest.u32()? as i32;
            keys.map(|key| Ok((key, self.far_target()?))).collect()
        } else {
            (0..self.rest.u32()?).map(|_| Ok((self.rest.u32()? as i32, self.far_target()?))).collect()
        };
        Ok(Instruction::Switch { cases: cases?, default })
    }

    fn constant(&self, index: u16) -> Parsed<Instruction> {
        let number_or_string = self.pool.constant(index).map(Instruction::Constant);
        number_or_string.or_else(|_| self.ty(index).map(Instruction::ClassLiteral))
    }

    fn next_type(&mut self) -> Parsed<TypeSignature> {
        self.rest.u16().and_then(|index| self.ty(index))
    }

    /// The pool names a class by its name, and an array type by its descriptor.
    fn ty(&self, index: u16) -> Parsed<TypeSignature> {
        let name = self.pool.name(index)?;
        if name.starts_with('[') {
            return TypeSignature::parse(&name);
        }
        Ok(TypeSignature::Class(ClassType { name, arguments: Vec::new(), outer: None }))
    }

    fn member<T>(&self, index: u16, parse: fn(&str) -> Parsed<T>) -> Parsed<Member<T>> {
        let (owner, name_and_type) = self.pool.pair(index)?;
        let (name, descriptor) = self.pool.pair(name_and_type)?;
        let descriptor = parse(&self.pool.text(descriptor)?)?;
        Ok(Member { owner: self.ty(owner)?, name: self.pool.string(name)?, descriptor })
    }

    fn field_access(&mut self, is_static: bool) -> Parsed<FieldAccess> {
        let index = self.rest.u16()?;
        Ok(FieldAccess { field: self.member(index, TypeSignature::parse)?, is_static })
    }

    fn invocation(&mut self, invocation: Invocation) -> Parsed<Instruction> {
        let index = self.rest.u16()?;
        Ok(Instruction::Invoke(invocation, self.member(index, MethodSignature::parse)?))
    }

    fn call_site(&mut self) -> Parsed<CallSite> {
        const MISSING: Malformed = Malformed("no such bootstrap method");
        let (bootstrap, name_and_type) = self.pool.pair(self.rest.u16()?)?;
        let descriptor = MethodSignature::parse(&self.pool.text(self.pool.pair(name_and_type)?.1)?)?;
        let all = self.bootstraps.ok_or(MISSING)?.list(|cursor| Ok((cursor.u16()?, cursor.list(Cursor::u16)?)))?;
        let (handle, arguments) = all.get(usize::from(bootstrap)).ok_or(MISSING)?;
        Ok(CallSite {
            descriptor,
            bootstrap: self.member(self.pool.pair(*handle)?.1, MethodSignature::parse)?,
            arguments: arguments.iter().map(|index| self.pool.constant(*index).ok()).collect(),
        })
    }
}
