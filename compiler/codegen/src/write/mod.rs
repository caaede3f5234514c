//! Turns the plan of a class into its bytes.

mod annotations;
mod method_code;
mod pool;

use indexmap::IndexMap;
use jvouch_semantics::model::Name;

pub use pool::Pool;

use crate::code::Local;
use crate::emit::{self, Assembled};
use crate::jvm::{Dispatch, Entry, Ty};
use crate::plan::*;
use crate::{Refusal, Settings};

pub trait Bytes {
    fn u16(&mut self, value: u16);
}

impl Bytes for Vec<u8> {
    fn u16(&mut self, value: u16) {
        self.extend(value.to_be_bytes());
    }
}

/// What the classes of one top-level class share.
pub struct Context<'a> {
    pub settings: &'a Settings,
    pub source_file: &'a str,
    pub locals: &'a [Local],
    pub common_type: &'a dyn Fn(Ty, Ty) -> Ty,
    pub inner_class: &'a dyn Fn(Name) -> Option<InnerClass>,
}

struct Writer<'a> {
    context: &'a Context<'a>,
    pool: Pool,
    out: Vec<u8>,
    /// How many attributes each open list has so far.
    attribute_counts: Vec<u16>,
}

pub fn class_file(context: &Context, class: &ClassPlan) -> Result<Vec<u8>, Refusal> {
    let mut pool = Pool::default();
    class.mentioned.iter().for_each(|it| _ = pool.class(*it));
    let assemble = |method| emit::method(context, &mut pool, class, method);
    let codes: Vec<_> = class.methods.iter().map(assemble).collect::<Result<_, _>>()?;
    let mut writer = Writer { context, pool, out: Vec::with_capacity(4096), attribute_counts: Vec::new() };
    writer.class(class, &codes);
    let Writer { pool, out, .. } = writer;
    let count = u16::try_from(pool.count()).map_err(|_| Refusal::error(class.line, "too many constants"))?;
    if pool.has_overlong_text {
        return Err(Refusal::error(class.line, "a constant string or a name is too long"));
    }
    let mut bytes = Vec::with_capacity(10 + pool.bytes.len() + out.len());
    let header = [0xcafe, 0xbabe, 0, 44 + context.settings.target as u16, count];
    header.into_iter().for_each(|word| bytes.u16(word));
    bytes.extend(pool.bytes);
    bytes.extend(out);
    Ok(bytes)
}

impl Writer<'_> {
    fn entry(&mut self, entry: Entry) {
        self.out.u16(self.pool.add(entry));
    }

    fn optional(&mut self, entry: Option<Entry>) {
        self.out.u16(entry.map_or(0, |entry| self.pool.add(entry)));
    }

    fn text(&mut self, text: Option<Name>) {
        self.out.u16(text.map_or(0, |text| self.pool.text(text)));
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let start = self.out.len();
        self.out.u16(0);
        let count = items.into_iter().map(|item| write(self, item)).count();
        self.out[start..start + 2].copy_from_slice(&(count as u16).to_be_bytes());
    }

    fn classes(&mut self, names: &[Name]) {
        self.list(names, |writer, name| writer.entry(Entry::Class(*name)));
    }

    fn attributes(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.out.len();
        self.out.u16(0);
        self.attribute_counts.push(0);
        write(self);
        let count = self.attribute_counts.pop().unwrap_or_default();
        self.out[start..start + 2].copy_from_slice(&count.to_be_bytes());
    }

    fn attribute(&mut self, name: &str, write: impl FnOnce(&mut Self)) {
        self.attribute_counts.last_mut().into_iter().for_each(|count| *count += 1);
        self.out.u16(self.pool.text(name));
        self.out.extend([0; 4]);
        let start = self.out.len();
        write(self);
        let length = (self.out.len() - start) as u32;
        self.out[start - 4..start].copy_from_slice(&length.to_be_bytes());
    }

    /// An attribute that is one list, unless that is empty.
    fn list_attribute<T>(&mut self, name: &str, items: impl IntoIterator<Item = T>, write: impl FnMut(&mut Self, T)) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.attribute(name, |writer| writer.list(items, write));
        }
    }

    fn classes_attribute(&mut self, name: &str, classes: &[Name]) {
        self.list_attribute(name, classes, |writer, class| writer.entry(Entry::Class(*class)));
    }

    fn class(&mut self, class: &ClassPlan, codes: &[Option<Assembled>]) {
        self.out.u16(class.flags);
        self.entry(Entry::Class(class.name));
        self.optional(class.superclass.map(Entry::Class));
        self.classes(&class.interfaces);
        self.pool.mentioned.extend(&class.nested);
        self.list(&class.fields, |writer, field| {
            writer.out.u16(field.flags);
            writer.field(field);
        });
        self.list(class.methods.iter().zip(codes), |writer, (method, code)| writer.method(method, code.as_ref()));
        self.attributes(|writer| writer.class_attributes(class));
    }

    fn class_attributes(&mut self, class: &ClassPlan) {
        self.signature(&class.metadata);
        if self.context.settings.debug.source_file {
            self.attribute("SourceFile", |writer| writer.text(Some(writer.context.source_file.into())));
        }
        self.deprecation(&class.metadata);
        self.annotations(&class.metadata);
        if let Some((outer, method)) = class.enclosing {
            self.attribute("EnclosingMethod", |writer| {
                writer.entry(Entry::Class(outer));
                writer.optional(method.map(|(name, descriptor)| Entry::NameAndType(name, descriptor)));
            });
        }
        if let Some(module) = &class.module {
            self.attribute("Module", |writer| writer.module(module));
        }
        self.classes_attribute("NestMembers", &class.nest_members);
        if let Some(host) = class.nest_host {
            self.attribute("NestHost", |writer| writer.entry(Entry::Class(host)));
        }
        if let Some(components) = &class.components {
            self.attribute("Record", |writer| writer.list(components, Self::field));
        }
        self.classes_attribute("PermittedSubclasses", &class.permitted);
        self.bootstrap_methods();
        self.inner_classes();
    }

    fn signature(&mut self, metadata: &Metadata) {
        if let Some(signature) = &metadata.signature {
            self.attribute("Signature", |writer| writer.out.u16(writer.pool.signature(signature)));
        }
    }

    fn deprecation(&mut self, metadata: &Metadata) {
        if metadata.is_deprecated {
            self.attribute("Deprecated", |_| {});
        }
    }

    fn metadata(&mut self, metadata: &Metadata) {
        self.deprecation(metadata);
        self.signature(metadata);
        self.annotations(metadata);
    }

    /// A field after its flags, or a record's component.
    fn field(&mut self, field: &FieldPlan) {
        self.text(Some(field.name));
        self.out.u16(self.pool.descriptor(field.ty.descriptor()));
        self.attributes(|writer| {
            if let Some(constant) = &field.constant {
                writer.attribute("ConstantValue", |writer| writer.entry(constant.clone()));
            }
            writer.metadata(&field.metadata);
        });
    }

    fn method(&mut self, method: &MethodPlan, code: Option<&Assembled>) {
        self.out.u16(method.flags);
        self.text(Some(method.name));
        self.out.u16(self.pool.descriptor(method.descriptor));
        self.attributes(|writer| {
            if let Some(code) = code {
                writer.attribute("Code", |writer| writer.code(code));
            }
            writer.classes_attribute("Exceptions", &method.throws);
            if let Some(default) = &method.default {
                writer.attribute("AnnotationDefault", |writer| writer.value(default));
            }
            if !method.parameters.is_empty() {
                writer.attribute("MethodParameters", |writer| {
                    writer.out.push(method.parameters.len() as u8);
                    for &(name, flags) in &method.parameters {
                        writer.text(name);
                        writer.out.u16(flags);
                    }
                });
            }
            writer.metadata(&method.metadata);
            writer.parameter_annotations(&method.parameter_annotations);
        });
    }

    fn module(&mut self, module: &ModulePlan) {
        self.entry(Entry::Module(module.name));
        self.out.u16(module.flags);
        self.text(module.version);
        self.list(&module.requires, |writer, &(name, flags, version)| {
            writer.entry(Entry::Module(name));
            writer.out.u16(flags);
            writer.text(version);
        });
        for packages in [&module.exports, &module.opens] {
            self.list(packages, |writer, (package, readers)| {
                writer.entry(Entry::Package(*package));
                writer.out.u16(0);
                writer.list(readers, |writer, reader| writer.entry(Entry::Module(*reader)));
            });
        }
        self.classes(&module.uses);
        self.list(&module.provides, |writer, (service, providers)| {
            writer.entry(Entry::Class(*service));
            writer.classes(providers);
        });
    }

    fn bootstrap_methods(&mut self) {
        if self.pool.bootstraps.is_empty() {
            return;
        }
        self.attribute("BootstrapMethods", |writer| {
            // An argument that is a dynamic constant adds another.
            let mut resolved = Vec::new();
            while let Some((method, arguments)) = writer.pool.bootstraps.get_index(resolved.len()).cloned() {
                let handle = writer.pool.add(Entry::Handle(Dispatch::Static, method));
                resolved.push((handle, arguments.into_iter().map(|it| writer.pool.add(it)).collect::<Vec<_>>()));
            }
            writer.list(resolved, |writer, (handle, arguments)| {
                writer.out.u16(handle);
                writer.list(arguments, |writer, index| writer.out.u16(index));
            });
        });
    }

    fn inner_classes(&mut self) {
        fn add(found: &mut IndexMap<Name, InnerClass>, context: &Context, name: Name) {
            if let Some(class) = (!found.contains_key(&name)).then(|| (context.inner_class)(name)).flatten() {
                add(found, context, class.enclosing);
                found.insert(name, class);
            }
        }
        let mut found = IndexMap::new();
        self.pool.mentioned.iter().for_each(|name| add(&mut found, self.context, *name));
        self.list_attribute("InnerClasses", found, |writer, (name, class)| {
            writer.entry(Entry::Class(name));
            writer.optional(class.is_member.then_some(Entry::Class(class.enclosing)));
            writer.text(class.simple_name);
            writer.out.u16(class.flags);
        });
    }
}
