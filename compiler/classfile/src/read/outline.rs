//! What the code of a class is and what it names, whatever its constant pool's order and its debugging information.

use std::ops::Range;

use super::instructions::{self, Operand};
use super::pool::{Cursor, Parsed};
use crate::{Flags, Malformed, MethodSignature};

/// Constants nest through bootstrap methods, and lambdas in each other. Only a damaged file goes deeper.
const MAX_DEPTH: usize = 200;
const BAD_CODE: Malformed = Malformed("malformed code");
const BAD_INDEX: Malformed = Malformed("bad constant pool reference");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeOutline {
    pub name: String,
    /// Of its flags, its supertypes and all its members.
    pub digest: blake3::Hash,
    pub members: Vec<MemberOutline>,
    /// Every class that it names as a supertype, as the owner of a member or in an instruction.
    pub classes: Vec<String>,
    pub source_file: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberOutline {
    pub name: MemberName,
    /// Of its flags and type, and of its constant or its instructions, with those of its lambdas.
    pub digest: blake3::Hash,
    pub code_bytes: usize,
    /// The fields and methods that it and its lambdas name.
    pub references: Vec<MemberName>,
    /// The fields among those that they assign.
    pub writes: Vec<MemberName>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberName {
    pub class: String,
    pub name: String,
    /// The number of parameters in its descriptor. None for a field.
    pub arity: Option<usize>,
}

struct Member<'a> {
    flags: u16,
    name: &'a [u8],
    descriptor: &'a [u8],
    attributes: Attributes<'a>,
}

type Attributes<'a> = Vec<(&'a [u8], Cursor<'a>)>;

/// A class file, cut into its parts.
#[derive(Default)]
struct Parts<'a> {
    /// Each constant's tag and content.
    pool: Vec<(u8, &'a [u8])>,
    name: &'a [u8],
    members: Vec<Member<'a>>,
    /// The method handle of each bootstrap method, then its arguments.
    bootstraps: Vec<Vec<u16>>,
}

/// Writes a member out with each constant in place of its index.
struct Writer<'a> {
    parts: &'a Parts<'a>,
    bytes: Vec<u8>,
    references: Vec<MemberName>,
    writes: Vec<MemberName>,
    /// The lambdas that have been written, which are known by their places here and not by javac's numbers.
    lambdas: Vec<usize>,
    depth: usize,
}

impl CodeOutline {
    pub fn parse(bytes: &[u8]) -> Result<CodeOutline, Malformed> {
        let (cursor, mut parts) = (&mut Cursor(bytes), Parts::default());
        if cursor.u32()? != 0xCAFE_BABE {
            return Err(Malformed("not a class file"));
        }
        let _version = cursor.u32()?;
        parts.read_pool(cursor)?;
        let (flags, name, superclass) = (cursor.u16()?, cursor.u16()?, cursor.u16()?);
        let interfaces = cursor.list(Cursor::u16)?;
        parts.name = parts.class(name)?;
        parts.members = cursor.list(|cursor| parts.member(cursor))?;
        let methods = cursor.list(|cursor| parts.member(cursor))?;
        parts.members.extend(methods);
        let attributes = parts.attributes(cursor)?;
        if let Some(mut table) = find(&attributes, b"BootstrapMethods") {
            parts.bootstraps = table.list(|it| Ok([vec![it.u16()?], it.list(Cursor::u16)?].concat()))?;
        }

        let members = parts.members.iter().map(|member| parts.outline(member)).collect::<Parsed<Vec<_>>>()?;
        let mut header = parts.writer();
        header.bytes.extend(flags.to_be_bytes());
        [name, superclass].iter().chain(&interfaces).filter(|&&it| it != 0).try_for_each(|&it| header.constant(it))?;
        let mut digests: Vec<_> = members.iter().map(|member| *member.digest.as_bytes()).collect();
        digests.sort_unstable();
        header.bytes.extend(digests.as_flattened());
        let classes = (0..).zip(&parts.pool).filter(|(_, (tag, _))| *tag == CLASS).map(|(it, _)| parts.class(it));
        let source_file = find(&attributes, b"SourceFile").map(|mut body| parts.text(body.u16()?));
        Ok(CodeOutline {
            name: string(parts.name),
            digest: blake3::hash(&header.bytes),
            members,
            classes: classes.map(|name| name.map(string)).collect::<Parsed<_>>()?,
            source_file: source_file.transpose()?.map(string),
        })
    }
}

const TEXT: u8 = 1;
const CLASS: u8 = 7;
const PUTSTATIC: u8 = 179;
const PUTFIELD: u8 = 181;

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn find<'a>(attributes: &Attributes<'a>, wanted: &[u8]) -> Option<Cursor<'a>> {
    attributes.iter().find(|(name, _)| *name == wanted).map(|(_, body)| *body)
}

impl<'a> Parts<'a> {
    fn read_pool(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let count = usize::from(cursor.u16()?);
        self.pool.push((0, &[]));
        while self.pool.len() < count {
            let tag = cursor.u8()?;
            let length = match tag {
                TEXT => cursor.u16()?.into(),
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                3 | 4 | 9..=12 | 17 | 18 => 4,
                5 | 6 => 8,
                _ => return Err(Malformed("unknown constant pool tag")),
            };
            self.pool.push((tag, cursor.take(length)?));
            // Longs and doubles take two slots.
            self.pool.extend(matches!(tag, 5 | 6).then_some((0, &[][..])));
        }
        Ok(())
    }

    fn entry(&self, index: u16) -> Parsed<(u8, Cursor<'a>)> {
        self.pool.get(usize::from(index)).map(|&(tag, content)| (tag, Cursor(content))).ok_or(BAD_INDEX)
    }

    fn text(&self, index: u16) -> Parsed<&'a [u8]> {
        if let (TEXT, text) = self.entry(index)? { Ok(text.0) } else { Err(BAD_INDEX) }
    }

    fn class(&self, index: u16) -> Parsed<&'a [u8]> {
        self.text(self.entry(index)?.1.u16()?)
    }

    fn attributes(&self, cursor: &mut Cursor<'a>) -> Parsed<Attributes<'a>> {
        cursor.list(|cursor| {
            let (name, length) = (self.text(cursor.u16()?)?, cursor.u32()? as usize);
            Ok((name, Cursor(cursor.take(length)?)))
        })
    }

    fn member(&self, cursor: &mut Cursor<'a>) -> Parsed<Member<'a>> {
        let (flags, name, descriptor) = (cursor.u16()?, self.text(cursor.u16()?)?, self.text(cursor.u16()?)?);
        Ok(Member { flags, name, descriptor, attributes: self.attributes(cursor)? })
    }

    fn writer(&self) -> Writer<'_> {
        Writer {
            parts: self,
            bytes: Vec::new(),
            references: Vec::new(),
            writes: Vec::new(),
            lambdas: Vec::new(),
            depth: 0,
        }
    }

    fn outline(&self, member: &Member) -> Parsed<MemberOutline> {
        let mut writer = self.writer();
        writer.text(member.name);
        let code_bytes = writer.member(member)?;
        let (name, digest) = (member_name(self.name, member.name, member.descriptor)?, blake3::hash(&writer.bytes));
        Ok(MemberOutline { name, digest, code_bytes, references: writer.references, writes: writer.writes })
    }
}

fn member_name(class: &[u8], name: &[u8], descriptor: &[u8]) -> Parsed<MemberName> {
    let method = descriptor.starts_with(b"(").then(|| MethodSignature::parse(&string(descriptor))).transpose()?;
    Ok(MemberName { class: string(class), name: string(name), arity: method.map(|it| it.parameters.len()) })
}

impl Writer<'_> {
    fn number(&mut self, number: usize) {
        self.bytes.extend((number as u32).to_be_bytes());
    }

    fn text(&mut self, text: &[u8]) {
        self.number(text.len());
        self.bytes.extend(text);
    }

    /// Gives the length of its code.
    fn member(&mut self, member: &Member) -> Parsed<usize> {
        self.number(member.flags.into());
        self.text(member.descriptor);
        if let Some(mut value) = find(&member.attributes, b"ConstantValue") {
            self.constant(value.u16()?)?;
        }
        let Some(mut body) = find(&member.attributes, b"Code") else { return Ok(0) };
        let (_stack_and_locals, length) = (body.u32()?, body.u32()? as usize);
        let code = body.take(length)?;
        let instructions = instructions::split(code)?;
        // A jump is written as the number of its target, since a larger constant pool makes some instructions longer.
        let place = |offset: usize| instructions.partition_point(|it: &Range<usize>| it.start < offset);
        self.number(instructions.len());
        for range in &instructions {
            for operand in instructions::operands(code, range.clone())? {
                match operand {
                    Operand::Bytes(bytes) => self.bytes.extend(bytes),
                    Operand::Constant(index) => self.constant(index)?,
                    Operand::Jump(by) => {
                        self.number(place(range.start.checked_add_signed(by as isize).ok_or(BAD_CODE)?));
                    }
                }
            }
            if [PUTSTATIC, PUTFIELD].contains(&code[range.start]) {
                self.writes.extend(self.references.last().cloned());
            }
        }
        let handlers = body.list(|it| Ok(([it.u16()?, it.u16()?, it.u16()?], it.u16()?)))?;
        self.number(handlers.len());
        for (offsets, caught) in handlers {
            offsets.into_iter().for_each(|offset| self.number(place(offset.into())));
            self.constant(caught)?;
        }
        Ok(length)
    }

    fn constant(&mut self, index: u16) -> Parsed<()> {
        let (tag, mut content) = self.parts.entry(index)?;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Malformed("constants nested too deeply"));
        }
        self.bytes.push(tag);
        match tag {
            7 | 8 | 16 | 19 | 20 => self.text(self.parts.text(content.u16()?)?),
            9..=11 => self.reference(self.parts.class(content.u16()?)?, content.u16()?)?,
            15 => {
                self.bytes.push(content.u8()?);
                self.constant(content.u16()?)?;
            }
            17 | 18 => {
                let bootstrap = self.parts.bootstraps.get(usize::from(content.u16()?)).ok_or(BAD_INDEX)?;
                self.number(bootstrap.len());
                bootstrap.iter().try_for_each(|&index| self.constant(index))?;
                self.constant(content.u16()?)?;
            }
            12 => [content.u16()?, content.u16()?].into_iter().try_for_each(|index| self.constant(index))?,
            _ => self.text(content.0),
        }
        self.depth -= 1;
        Ok(())
    }

    fn reference(&mut self, class: &[u8], name_and_type: u16) -> Parsed<()> {
        let (parts, mut pair) = (self.parts, self.parts.entry(name_and_type)?.1);
        let (name, descriptor) = (parts.text(pair.u16()?)?, parts.text(pair.u16()?)?);
        let is_lambda = |it: &Member| {
            Flags::from_bits_retain(it.flags).contains(Flags::SYNTHETIC | Flags::PRIVATE)
                && (it.name, it.descriptor) == (name, descriptor)
        };
        let Some(lambda) = (class == parts.name).then(|| parts.members.iter().position(is_lambda)).flatten() else {
            [class, name, descriptor].into_iter().for_each(|text| self.text(text));
            self.references.push(member_name(class, name, descriptor)?);
            return Ok(());
        };
        let known = self.lambdas.iter().position(|&it| it == lambda);
        self.number(usize::MAX - known.unwrap_or(self.lambdas.len()));
        if known.is_none() {
            self.lambdas.push(lambda);
            self.member(&parts.members[lambda])?;
        }
        Ok(())
    }
}
