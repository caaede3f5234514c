//! The attributes that hold annotations.

use super::{Bytes, Writer};
use crate::jvm::{Entry, Ty};
use crate::plan::{Annotation, Metadata, TypeAnnotation, Value};

impl Writer<'_> {
    pub(super) fn annotations(&mut self, metadata: &Metadata) {
        for (name, is_visible) in [("RuntimeVisibleAnnotations", true), ("RuntimeInvisibleAnnotations", false)] {
            self.list_attribute(
                name,
                metadata.annotations.iter().filter(|it| it.is_visible == is_visible),
                Self::annotation,
            );
        }
        self.type_annotations(&metadata.type_annotations);
    }

    pub(super) fn type_annotations(&mut self, all: &[TypeAnnotation]) {
        for (name, is_visible) in [("RuntimeVisibleTypeAnnotations", true), ("RuntimeInvisibleTypeAnnotations", false)]
        {
            self.list_attribute(name, all.iter().filter(|it| it.annotation.is_visible == is_visible), |writer, it| {
                writer.out.extend(&it.target);
                writer.out.push((it.path.len() / 2) as u8);
                writer.out.extend(&it.path);
                writer.annotation(&it.annotation);
            });
        }
    }

    pub(super) fn parameter_annotations(&mut self, parameters: &[Vec<Annotation>]) {
        let attributes =
            [("RuntimeVisibleParameterAnnotations", true), ("RuntimeInvisibleParameterAnnotations", false)];
        for (name, is_visible) in attributes {
            if parameters.iter().flatten().any(|it| it.is_visible == is_visible) {
                self.attribute(name, |writer| {
                    writer.out.push(parameters.len() as u8);
                    for all in parameters {
                        writer.list(all.iter().filter(|it| it.is_visible == is_visible), Self::annotation);
                    }
                });
            }
        }
    }

    fn ty(&mut self, ty: Ty) {
        self.out.u16(self.pool.descriptor(ty.descriptor()));
    }

    fn annotation(&mut self, annotation: &Annotation) {
        self.ty(annotation.class);
        self.list(&annotation.elements, |writer, (name, value)| {
            writer.text(Some(*name));
            writer.value(value);
        });
    }

    pub(super) fn value(&mut self, value: &Value) {
        match value {
            Value::Constant(tag, entry) => {
                self.out.push(*tag);
                self.entry(if let Entry::String(text) = entry { Entry::Utf8(text.clone()) } else { entry.clone() });
            }
            Value::Enum(class, constant) => {
                self.out.push(b'e');
                self.ty(*class);
                self.text(Some(*constant));
            }
            Value::Class(class) => {
                self.out.push(b'c');
                self.ty(*class);
            }
            Value::Annotation(annotation) => {
                self.out.push(b'@');
                self.annotation(annotation);
            }
            Value::Array(values) => {
                self.out.push(b'[');
                self.list(values, Self::value);
            }
        }
    }
}
