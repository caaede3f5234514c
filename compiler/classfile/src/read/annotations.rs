//! The attributes that hold annotations.

use super::pool::{Cursor, Parsed, Pool};
use crate::type_uses::{Holder, Position, Step, TypeUse};
use crate::{Annotation, ClassFile, ElementValue, Malformed, TypeSignature};

const MAX_DEPTH: u32 = 100;

/// The type that a top-level type annotation stands on.
pub(super) enum Target {
    /// A field's type or a method's result type.
    Declared,
    /// The type of the written parameter with this index.
    Parameter(usize),
}

pub(super) fn annotations(pool: &Pool, cursor: &mut Cursor) -> Parsed<Vec<Annotation>> {
    cursor.list(|cursor| annotation(pool, cursor, 0))
}

/// The type annotations of a member, less those inside type arguments, array elements and bounds.
pub(super) fn type_annotations(pool: &Pool, cursor: &mut Cursor) -> Parsed<Vec<(Target, Annotation)>> {
    let outermost = |(position, path, annotation): (Position, Vec<Step>, Annotation)| match position {
        _ if path.iter().any(|step| *step != Step::Inner) => None,
        Position::Declared => Some((Target::Declared, annotation)),
        Position::Parameter(index) => Some((Target::Parameter(index.into()), annotation)),
        _ => None,
    };
    Ok(cursor.list(|cursor| type_annotation(pool, cursor))?.into_iter().flatten().filter_map(outermost).collect())
}

/// None for one on a type parameter, a receiver or an exception.
fn type_annotation(pool: &Pool, cursor: &mut Cursor) -> Parsed<Option<(Position, Vec<Step>, Annotation)>> {
    let position = match cursor.u8()? {
        0x10 => {
            Some(cursor.u16()?).map(|it| if it == u16::MAX { Position::Superclass } else { Position::Interface(it) })
        }
        0x11 | 0x12 => Some(Position::Bound { parameter: cursor.u8()?, bound: cursor.u8()? }),
        0x13 | 0x14 => Some(Position::Declared),
        0x16 => Some(Position::Parameter(cursor.u8()?)),
        0x15 => None,
        0x00 | 0x01 => cursor.take(1).map(|_| None)?,
        0x17 => cursor.take(2).map(|_| None)?,
        _ => return Err(Malformed("misplaced type annotation")),
    };
    let steps = usize::from(cursor.u8()?);
    let step = |pair: &[u8]| match pair[0] {
        0 => Step::Element,
        1 => Step::Inner,
        2 => Step::WildcardBound,
        _ => Step::Argument(pair[1]),
    };
    let path = cursor.take(steps * 2)?.chunks(2).map(step).collect();
    let annotation = annotation(pool, cursor, 0)?;
    Ok(position.map(|position| (position, path, annotation)))
}

impl ClassFile {
    /// The type annotations of the class and its members, read on demand. None if the file is damaged.
    pub fn type_uses(&self) -> Option<Vec<TypeUse>> {
        type_uses(&mut Cursor(&self.bytes)).ok()
    }
}

fn type_uses(cursor: &mut Cursor) -> Parsed<Vec<TypeUse>> {
    let _magic_and_version = cursor.take(8)?;
    let pool = &Pool::read(cursor)?;
    let _flags_name_and_superclass = cursor.take(6)?;
    let _interfaces = cursor.list(Cursor::u16)?;
    let mut uses = Vec::new();
    let mut read = |holder: Holder, cursor: &mut Cursor| {
        super::attributes(pool, cursor, |name, body| {
            if matches!(name, b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations") {
                let all = body.list(|cursor| type_annotation(pool, cursor))?.into_iter().flatten();
                uses.extend(all.map(|(position, path, it)| TypeUse { holder, position, path, annotation: it.class }));
            }
            Ok(())
        })
    };
    for holder in [Holder::Field, Holder::Method] {
        for index in 0..cursor.u16()? {
            let _flags_name_and_descriptor = cursor.take(6)?;
            read(holder(index.into()), cursor)?;
        }
    }
    read(Holder::Class, cursor)?;
    Ok(uses)
}

fn annotation(pool: &Pool, cursor: &mut Cursor, depth: u32) -> Parsed<Annotation> {
    let class = class_of_descriptor(pool, cursor.u16()?)?;
    let elements = cursor.list(|cursor| Ok((pool.string(cursor.u16()?)?, element_value(pool, cursor, depth + 1)?)))?;
    Ok(Annotation { class, elements })
}

pub(super) fn element_value(pool: &Pool, cursor: &mut Cursor, depth: u32) -> Parsed<ElementValue> {
    if depth > MAX_DEPTH {
        return Err(Malformed("annotation nested too deeply"));
    }
    Ok(match cursor.u8()? {
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' => {
            ElementValue::Constant(pool.constant(cursor.u16()?)?)
        }
        b'e' => ElementValue::Enum {
            class: class_of_descriptor(pool, cursor.u16()?)?,
            constant: pool.string(cursor.u16()?)?,
        },
        b'c' => match &*pool.text(cursor.u16()?)? {
            "V" => ElementValue::Class(None),
            descriptor => ElementValue::Class(Some(TypeSignature::parse(descriptor)?)),
        },
        b'@' => ElementValue::Annotation(annotation(pool, cursor, depth)?),
        b'[' => ElementValue::Array(cursor.list(|cursor| element_value(pool, cursor, depth + 1))?),
        _ => return Err(Malformed("unknown kind of annotation value")),
    })
}

fn class_of_descriptor(pool: &Pool, index: u16) -> Parsed<String> {
    match TypeSignature::parse(&pool.text(index)?)? {
        TypeSignature::Class(class) => Ok(class.name),
        _ => Err(Malformed("annotation of a type that is no class")),
    }
}
