//! The class of a builder. The user may have written a part of it.

use jvouch_syntax::TextRange;
use jvouch_syntax::ast::Member;

use super::{Builder, Slot};
use crate::class::{CONSTRUCTOR, Class, name_of};
use crate::members::to_string_method;
use crate::{Expander, jml};

impl Slot {
    /// The builder's field for a value that is not `@Singular`.
    fn field(&self) -> String {
        if self.variable.default_provider.is_some() { format!("{}$value", self.name) } else { self.name.clone() }
    }

    /// The type and name of each field that holds the value.
    fn fields(&self) -> Vec<(String, String)> {
        self.singular.as_ref().map_or_else(|| vec![(self.variable.ty.text.clone(), self.field())], |it| it.fields())
    }
}

impl Expander<'_> {
    pub(super) fn builder_class(&mut self, outer: &mut Class, builder: &Builder) {
        let written = outer.body.members().find_map(|member| match member {
            Member::TypeDecl(inner) if name_of(&inner) == builder.name => Some(Class::read(self, inner.body()?)),
            _ => None,
        });
        let members = self.builder_members(outer, builder, written.as_ref());
        let origin = builder.annotation.range();
        match written {
            Some(written) => {
                let mut others =
                    written.annotations.0.iter().chain(written.fields.iter().flat_map(|it| &it.annotations.0));
                if let Some(other) = others.find(|it| it.path != "NonNull") {
                    self.give_up(&other.node, other.title() + " in a builder's class");
                }
                self.add_members(&Class { trailing: members, ..written });
            }
            None => {
                let shared = if builder.is_static { "static" } else { "" };
                let header =
                    format!("{} {shared} class {}{} {{", builder.access, builder.name, builder.generics.parameters);
                outer.trailing.extend([(origin, header)].into_iter().chain(members).chain([(origin, "}".into())]));
            }
        }
    }

    fn builder_members(&self, outer: &Class, builder: &Builder, written: Option<&Class>) -> Vec<(TextRange, String)> {
        let lacks = |name: &str, arity| written.is_none_or(|it| !it.has_method(name, arity));
        let (origin, mut members) = (builder.annotation.range(), Vec::new());
        for slot in &builder.slots {
            let mut fields = slot.fields();
            fields.extend(
                slot.variable.default_provider.as_ref().map(|_| ("boolean".into(), format!("{}$set", slot.name))),
            );
            for (ty, name) in fields.iter().filter(|it| written.is_none_or(|written| !written.has_field(&it.1))) {
                members.push((slot.variable.range, format!("private {} {ty} {name};", jml("nullable"))));
            }
            let mut methods = written.iter().flat_map(|it| &it.methods);
            if slot.singular.is_some() || !methods.any(|it| it.name == slot.setter && !it.is_tolerated()) {
                members.extend(self.builder_setters(builder, slot).into_iter().map(|it| (slot.variable.range, it)));
            }
        }
        members.extend(lacks(CONSTRUCTOR, None).then(|| (origin, format!("{}() {{}}", builder.name))));
        let build = builder.annotation.name("buildMethodName").unwrap_or("build".into());
        members.extend(lacks(&build, None).then(|| (origin, build_method(builder, &build))));
        if lacks("toString", Some(0)) {
            let shown = builder.slots.iter().flat_map(|slot| {
                slot.fields().into_iter().map(|(_, name)| {
                    let array = slot.variable.ty.array_method("toString");
                    let value = array.map_or(format!("this.{name}"), |it| format!("{it}(this.{name})"));
                    (Some(name), value)
                })
            });
            members.push((
                origin,
                to_string_method(&format!("{}.{}", outer.nested_name(), builder.name), false, shown.collect()),
            ));
        }
        members
    }

    fn builder_setters(&self, builder: &Builder, slot: &Slot) -> Vec<String> {
        let Slot { variable, name, setter, .. } = slot;
        let methods = slot.singular.as_ref().map(|it| self.singular_methods(it, setter)).unwrap_or_else(|| {
            let mut body = format!("{} this.{} = {name};", self.null_check(variable, name), slot.field());
            body.extend(variable.default_provider.as_ref().map(|_| format!(" this.{name}$set = true;")));
            vec![(format!("{setter}({})", variable.as_parameter(name)), body)]
        });
        let method = |(signature, body)| {
            format!("{} {} {signature} {{ {body} return this; }}", inner_access(builder), builder.ty())
        };
        methods.into_iter().map(method).collect()
    }
}

/// The methods of a `protected` builder are public.
fn inner_access(builder: &Builder) -> &str {
    if builder.access == "protected" { "public" } else { builder.access }
}

/// Its precondition is that each value which may not be null has been set.
fn build_method(builder: &Builder, name: &str) -> String {
    let (mut contract, mut collected, mut defaults, mut arguments) =
        (String::new(), String::new(), String::new(), Vec::new());
    for slot in &builder.slots {
        let (field, mut is_set) = (slot.field(), format!("this.{} != null", slot.field()));
        arguments.push(match (&slot.singular, &slot.variable.default_provider) {
            (Some(singular), _) => {
                collected += &singular.collected(&slot.variable.ty.text);
                slot.name.clone()
            }
            (None, Some(provider)) => {
                let flag = format!("this.{}$set", slot.name);
                is_set = format!("!{flag} || {is_set}");
                defaults +=
                    &format!("{} {field} = this.{field}; if (!{flag}) {field} = {provider}(); ", slot.variable.ty.text);
                field
            }
            (None, None) => format!("this.{field}"),
        });
        contract.extend((slot.is_non_null && slot.singular.is_none()).then(|| jml(&format!("requires {is_set};"))));
    }
    let Builder { result, throws, callee, .. } = builder;
    let keyword = if result.trim() == "void" { "" } else { "return" };
    let body = format!("{collected}{defaults}{keyword} {callee}({});", arguments.join(", "));
    format!("{contract} {} {result} {name}() {throws} {{ {body} }}", inner_access(builder))
}
