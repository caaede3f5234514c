//! The attributes that hold annotations.

use super::pool::{Cursor, Parsed, Pool};
use crate::{Annotation, ElementValue, Malformed, TypeSignature};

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
    const NESTED_TYPE_STEP: u8 = 1;
    let all = cursor.list(|cursor| {
        let target = match cursor.u8()? {
            0x13 | 0x14 => Some(Target::Declared),
            0x16 => Some(Target::Parameter(cursor.u8()?.into())),
            0x15 => None,
            0x00 | 0x01 => cursor.take(1).map(|_| None)?,
            0x10..=0x12 | 0x17 => cursor.take(2).map(|_| None)?,
            _ => return Err(Malformed("misplaced type annotation")),
        };
        let steps = usize::from(cursor.u8()?);
        let top_level = cursor.take(steps * 2)?.iter().step_by(2).all(|&step| step == NESTED_TYPE_STEP);
        let annotation = annotation(pool, cursor, 0)?;
        Ok(target.filter(|_| top_level).map(|target| (target, annotation)))
    })?;
    Ok(all.into_iter().flatten().collect())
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
