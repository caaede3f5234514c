//! Fields, methods and record components.

use super::annotations::{Target, annotations, element_value, type_annotations};
use super::pool::{Cursor, Parsed, Pool};
use super::{attributes, flags, names, optional};
use crate::{
    BaseType, ClassFile, Field, Flags, Malformed, Method, MethodSignature, Parameter, RecordComponent, TypeSignature,
};

pub(super) fn field(pool: &Pool, cursor: &mut Cursor) -> Parsed<Field> {
    let mut field = Field {
        flags: flags(cursor)?,
        name: pool.string(cursor.u16()?)?,
        descriptor: type_signature(pool, cursor)?,
        signature: None,
        constant: None,
        annotations: Vec::new(),
        type_annotations: Vec::new(),
        deprecated: false,
    };
    attributes(pool, cursor, |name, body| {
        match name {
            b"Signature" => field.signature = Some(type_signature(pool, body)?),
            b"ConstantValue" => field.constant = Some(pool.constant(body.u16()?)?),
            b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations" => {
                field.annotations.extend(annotations(pool, body)?);
            }
            b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => {
                field.type_annotations.extend(type_annotations(pool, body)?.into_iter().map(|(_, found)| found));
            }
            b"Deprecated" => field.deprecated = true,
            b"Synthetic" => field.flags |= Flags::SYNTHETIC,
            _ => {}
        }
        Ok(())
    })?;
    Ok(field)
}

pub(super) fn record_component(pool: &Pool, cursor: &mut Cursor) -> Parsed<RecordComponent> {
    let (name, descriptor) = (pool.string(cursor.u16()?)?, type_signature(pool, cursor)?);
    let mut signature = None;
    attributes(pool, cursor, |name, body| {
        if name == b"Signature" {
            signature = Some(type_signature(pool, body)?);
        }
        Ok(())
    })?;
    Ok(RecordComponent { name, descriptor, signature })
}

pub(super) fn method(pool: &Pool, cursor: &mut Cursor) -> Parsed<Method> {
    let (flags, name) = (flags(cursor)?, pool.string(cursor.u16()?)?);
    let descriptor = MethodSignature::parse(&pool.text(cursor.u16()?)?)?;
    let mut method = Method {
        flags,
        name,
        parameters: vec![Parameter::default(); descriptor.parameters.len()],
        descriptor,
        signature: None,
        exceptions: Vec::new(),
        annotations: Vec::new(),
        type_annotations: Vec::new(),
        annotation_default: None,
        deprecated: false,
    };
    attributes(pool, cursor, |name, body| method_attribute(&mut method, pool, name, body))?;
    Ok(method)
}

fn method_attribute(method: &mut Method, pool: &Pool, name: &[u8], body: &mut Cursor) -> Parsed<()> {
    match name {
        b"Signature" => method.signature = Some(MethodSignature::parse(&pool.text(body.u16()?)?)?),
        b"Exceptions" => method.exceptions = names(pool, body)?,
        b"AnnotationDefault" => method.annotation_default = Some(element_value(pool, body, 0)?),
        b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations" => {
            method.annotations.extend(annotations(pool, body)?);
        }
        b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations" => {
            // The attribute leaves out the parameters that javac puts in front of the written ones.
            let implicit = method.parameters.len().saturating_sub(body.u8()?.into());
            for parameter in &mut method.parameters[implicit..] {
                parameter.annotations.extend(annotations(pool, body)?);
            }
        }
        b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => {
            for (target, annotation) in type_annotations(pool, body)? {
                match target {
                    Target::Declared => method.type_annotations.push(annotation),
                    // Counted among the written parameters, until `skip_implicit_parameters` moves them.
                    Target::Parameter(index) => {
                        let parameter = method.parameters.get_mut(index).ok_or(Malformed("no such parameter"))?;
                        parameter.type_annotations.push(annotation);
                    }
                }
            }
        }
        b"MethodParameters" => {
            for parameter in method.parameters.iter_mut().take(body.u8()?.into()) {
                parameter.name = optional(body, |index| pool.string(index))?.or(parameter.name.take());
                flags(body)?;
            }
        }
        b"Code" if !method.parameters.is_empty() => debug_names(method, pool, body)?,
        b"Deprecated" => method.deprecated = true,
        b"Synthetic" => method.flags |= Flags::SYNTHETIC,
        _ => {}
    }
    Ok(())
}

/// Takes parameter names from the table of local variables.
fn debug_names(method: &mut Method, pool: &Pool, code: &mut Cursor) -> Parsed<()> {
    let _stack_and_locals = code.u32()?;
    let instructions = code.u32()? as usize;
    code.take(instructions)?;
    let handlers = usize::from(code.u16()?);
    code.take(handlers * 8)?;
    attributes(pool, code, |name, table| {
        if name != b"LocalVariableTable" {
            return Ok(());
        }
        for _ in 0..table.u16()? {
            let (start, _length, name, _descriptor) = (table.u16()?, table.u16()?, table.u16()?, table.u16()?);
            if let (0, Some(index)) = (start, parameter_in_slot(method, table.u16()?.into())) {
                method.parameters[index].name = Some(pool.string(name)?);
            }
        }
        Ok(())
    })
}

fn parameter_in_slot(method: &Method, wanted: usize) -> Option<usize> {
    let mut next = usize::from(!method.flags.contains(Flags::STATIC));
    method.descriptor.parameters.iter().position(|parameter| {
        let slot = next;
        next += if matches!(parameter, TypeSignature::Base(BaseType::Long | BaseType::Double)) { 2 } else { 1 };
        slot == wanted
    })
}

fn type_signature(pool: &Pool, cursor: &mut Cursor) -> Parsed<TypeSignature> {
    TypeSignature::parse(&pool.text(cursor.u16()?)?)
}

/// Moves constructors' type annotations past the outer instance, or an enum constant's name and ordinal.
pub(super) fn skip_implicit_parameters(class: &mut ClassFile) {
    let inner = class.nesting().is_some_and(|own| own.outer.is_some() && !own.flags.contains(Flags::STATIC));
    let implicit = if class.flags.contains(Flags::ENUM) { 2 } else { usize::from(inner) };
    for constructor in class.methods.iter_mut().filter(|method| implicit > 0 && method.name == "<init>") {
        let parameters = &mut constructor.parameters;
        for index in (implicit..parameters.len()).rev() {
            parameters[index].type_annotations = std::mem::take(&mut parameters[index - implicit].type_annotations);
        }
    }
}
