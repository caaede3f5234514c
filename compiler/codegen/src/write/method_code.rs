//! The `Code` attribute, and those inside it.

use super::{Bytes, Writer};
use crate::emit::{Assembled, Frame, Lifetime, Value};
use crate::jvm::Entry;

impl Writer<'_> {
    pub(super) fn code(&mut self, code: &Assembled) {
        self.out.u16(code.max_stack as u16);
        self.out.u16(code.max_locals as u16);
        self.out.extend((code.bytes.len() as u32).to_be_bytes());
        self.out.extend(&code.bytes);
        self.list(&code.handlers, |writer, it| {
            [it.start as u16, it.end as u16, it.target as u16, it.class].into_iter().for_each(|it| writer.out.u16(it));
        });
        self.attributes(|writer| {
            writer.list_attribute("LineNumberTable", &code.lines, |writer, &(offset, line)| {
                writer.out.u16(offset as u16);
                writer.out.u16(line as u16);
            });
            if writer.context.settings.debug.variables && !code.lifetimes.is_empty() {
                writer.variables(&code.lifetimes);
            }
            let mut previous = (None, &code.parameters[..]);
            writer.list_attribute("StackMapTable", &code.frames, |writer, frame| {
                let distance = previous.0.map_or(frame.offset, |offset: u32| frame.offset - offset - 1);
                writer.frame(frame, distance as u16, previous.1);
                previous = (Some(frame.offset), &frame.locals);
            });
            writer.type_annotations(&code.annotations);
        });
    }

    fn variables(&mut self, all: &[Lifetime]) {
        let living = || all.iter().filter(|it| it.length > 0);
        let write = |writer: &mut Self, it: &Lifetime, is_generic: bool| {
            writer.out.u16(it.start as u16);
            writer.out.u16(it.length as u16);
            writer.text(Some(it.name));
            writer.out.u16(match it.signature.as_ref().filter(|_| is_generic) {
                Some(signature) => writer.pool.signature(signature),
                None => writer.pool.descriptor(it.ty.descriptor()),
            });
            writer.out.u16(it.slot as u16);
        };
        self.attribute("LocalVariableTable", |writer| writer.list(living(), |writer, it| write(writer, it, false)));
        let generic = living().filter(|it| it.signature.is_some());
        self.list_attribute("LocalVariableTypeTable", generic, |writer, it| write(writer, it, true));
    }

    /// Writes the shortest form that JVMS 4.7.4 has for the frame.
    fn frame(&mut self, frame: &Frame, distance: u16, before: &[Value]) {
        let (locals, stack) = (&frame.locals[..], &frame.stack[..]);
        let growth = locals.len() as i32 - before.len() as i32;
        let shares_start = locals.starts_with(before) || before.starts_with(locals);
        let mut start = |tag: u8| {
            self.out.push(tag);
            self.out.u16(distance);
        };
        match (stack, growth) {
            ([], 0) if shares_start && distance < 64 => self.out.push(distance as u8),
            ([only], 0) if shares_start => {
                if distance < 64 {
                    self.out.push(64 + distance as u8)
                } else {
                    start(247)
                }
                self.frame_value(only);
            }
            ([], -3..=3) if shares_start => {
                start((251 + growth) as u8);
                locals.iter().skip(before.len()).for_each(|it| self.frame_value(it));
            }
            _ => {
                start(255);
                self.list(locals, Self::frame_value);
                self.list(stack, Self::frame_value);
            }
        }
    }

    fn frame_value(&mut self, value: &Value) {
        self.out.push(match value {
            Value::Top => 0,
            Value::Int => 1,
            Value::Float => 2,
            Value::Double => 3,
            Value::Long => 4,
            Value::Null => 5,
            Value::UninitializedThis => 6,
            Value::Object(_) => 7,
            Value::Uninitialized(_) => 8,
        });
        match value {
            Value::Object(ty) => self.entry(Entry::Class(ty.class_name())),
            Value::Uninitialized(offset) => self.out.u16(*offset as u16),
            _ => {}
        }
    }
}
