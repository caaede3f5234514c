//! The class file reader. Damaged input is an error, never a panic.

mod annotations;
mod code;
mod instructions;
mod members;
pub mod outline;
mod pool;

use crate::{ClassFile, ClassSignature, Exports, Flags, InnerClass, Malformed, ModuleDescriptor, Requires};
use pool::{Cursor, Parsed, Pool};

impl ClassFile {
    pub fn parse(bytes: &[u8]) -> Result<ClassFile, Malformed> {
        let cursor = &mut Cursor(bytes);
        if cursor.u32()? != 0xCAFE_BABE {
            return Err(Malformed("not a class file"));
        }
        let _version = cursor.u32()?;
        let pool = &Pool::read(cursor)?;
        let mut class = ClassFile {
            flags: flags(cursor)?,
            name: pool.name(cursor.u16()?)?,
            superclass: optional(cursor, |index| pool.name(index))?,
            interfaces: names(pool, cursor)?,
            fields: cursor.list(|cursor| members::field(pool, cursor))?,
            methods: cursor.list(|cursor| members::method(pool, cursor))?,
            bytes: bytes.to_vec(),
            ..ClassFile::default()
        };
        attributes(pool, cursor, |name, body| class_attribute(&mut class, pool, name, body))?;
        members::skip_implicit_parameters(&mut class);
        Ok(class)
    }
}

fn class_attribute(class: &mut ClassFile, pool: &Pool, name: &[u8], body: &mut Cursor) -> Parsed<()> {
    match name {
        b"Signature" => class.signature = Some(ClassSignature::parse(&pool.text(body.u16()?)?)?),
        b"InnerClasses" => class.inner_classes = body.list(|cursor| inner_class(pool, cursor))?,
        b"EnclosingMethod" => class.enclosing_class = Some(pool.name(body.u16()?)?),
        b"Record" => class.record_components = Some(body.list(|cursor| members::record_component(pool, cursor))?),
        b"PermittedSubclasses" => class.permitted_subclasses = names(pool, body)?,
        b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations" => {
            class.annotations.extend(annotations::annotations(pool, body)?);
        }
        b"Deprecated" => class.deprecated = true,
        b"Synthetic" => class.flags |= Flags::SYNTHETIC,
        b"SourceFile" => class.source_file = Some(pool.string(body.u16()?)?),
        b"Module" => module(class.module.get_or_insert_default(), pool, body)?,
        b"ModuleResolution" => class.module.get_or_insert_default().not_resolved_by_default = body.u16()? & 1 != 0,
        _ => {}
    }
    Ok(())
}

fn inner_class(pool: &Pool, cursor: &mut Cursor) -> Parsed<InnerClass> {
    Ok(InnerClass {
        name: pool.name(cursor.u16()?)?,
        outer: optional(cursor, |index| pool.name(index))?,
        simple_name: optional(cursor, |index| pool.string(index))?,
        flags: flags(cursor)?,
    })
}

fn module(module: &mut ModuleDescriptor, pool: &Pool, cursor: &mut Cursor) -> Parsed<()> {
    const TRANSITIVE: u16 = 0x20;
    const STATIC_PHASE: u16 = 0x40;
    module.name = pool.name(cursor.u16()?)?;
    let _flags = cursor.u16()?;
    module.version = optional(cursor, |index| pool.string(index))?;
    module.requires = cursor.list(|cursor| {
        let (module, flags, _version) = (pool.name(cursor.u16()?)?, cursor.u16()?, cursor.u16()?);
        Ok(Requires { module, transitive: flags & TRANSITIVE != 0, is_static: flags & STATIC_PHASE != 0 })
    })?;
    module.exports = cursor.list(|cursor| {
        let (package, _flags) = (pool.name(cursor.u16()?)?, cursor.u16()?);
        Ok(Exports { package, to: names(pool, cursor)? })
    })?;
    Ok(())
}

/// Hands each attribute's name and body to `visit`.
fn attributes<'a>(
    pool: &Pool,
    cursor: &mut Cursor<'a>,
    mut visit: impl FnMut(&[u8], &mut Cursor<'a>) -> Parsed<()>,
) -> Parsed<()> {
    for _ in 0..cursor.u16()? {
        let name = pool.bytes(cursor.u16()?)?;
        let length = cursor.u32()? as usize;
        visit(name, &mut Cursor(cursor.take(length)?))?;
    }
    Ok(())
}

fn flags(cursor: &mut Cursor) -> Parsed<Flags> {
    cursor.u16().map(Flags::from_bits_retain)
}

fn names(pool: &Pool, cursor: &mut Cursor) -> Parsed<Vec<String>> {
    cursor.list(|cursor| pool.name(cursor.u16()?))
}

/// Reads a constant pool index where zero stands for nothing.
fn optional<T>(cursor: &mut Cursor, look_up: impl FnOnce(u16) -> Parsed<T>) -> Parsed<Option<T>> {
    match cursor.u16()? {
        0 => Ok(None),
        index => look_up(index).map(Some),
    }
}
