//! `@Getter`, `@Setter` and `@With`.

use itertools::Itertools;
use jvouch_syntax::{NodeExt, SyntaxKind, TextRange};

use crate::Expander;
use crate::annotations::Annotation;
use crate::class::{Class, Method};
use crate::variable::Variable;

/// An accessor that is to be generated.
struct Accessor {
    name: String,
    /// Its annotations and modifiers.
    modifiers: String,
    /// `onParam`.
    parameter_annotations: String,
    origin: TextRange,
}

/// The annotation that asks for a field's accessor: its own, else that of its class, else one that implies that.
pub(super) fn request<'a>(
    class: &'a Class,
    field: &'a Variable,
    path: &str,
    implying: &[&str],
) -> Option<&'a Annotation> {
    let of_class = || [path].iter().chain(implying).find_map(|it| class.annotations.get(it));
    field.annotations.get(path).or_else(|| of_class().filter(|_| field.is_state()))
}

pub(super) fn is_lazy(field: &Variable) -> bool {
    field.annotations.get("Getter").is_some_and(|it| it.is_set("lazy"))
}

impl Expander<'_> {
    pub(crate) fn accessors(&mut self, class: &mut Class) {
        for field in &class.fields.clone() {
            if let Some(getter) =
                self.accessor(class, field, "get", request(class, field, "Getter", &["Data", "Value"]))
            {
                self.getter(class, field, getter);
            }
            let asked = request(class, field, "Setter", &["Data"]).filter(|_| !field.is_final);
            if let Some(setter) = self.accessor(class, field, "set", asked) {
                self.setter(class, field, setter);
            }
            let asked = request(class, field, "With", &[]).filter(|_| field.is_state() && field.is_assignable());
            if let Some(wither) = self.accessor(class, field, "with", asked) {
                self.wither(class, field, wither);
            }
        }
    }

    fn accessor(
        &self,
        class: &Class,
        field: &Variable,
        verb: &str,
        annotation: Option<&Annotation>,
    ) -> Option<Accessor> {
        let (annotation, arity) = (annotation?, usize::from(verb != "get"));
        let names = self.accessor_names(class, field, verb);
        let access = annotation
            .access("value", "public")
            .filter(|_| !names.iter().any(|it| class.has_method(it, Some(arity))))?;
        let shared = if field.is_static { "static" } else { "" };
        let fixed = if self.style(class, field).is_final { "final" } else { "" };
        Some(Accessor {
            name: names.first()?.clone(),
            modifiers: format!("{} {access} {shared} {fixed}", self.extra_annotations(annotation, "onMethod")),
            parameter_annotations: self.extra_annotations(annotation, "onParam"),
            origin: field.origin(annotation),
        })
    }

    fn getter(&mut self, class: &mut Class, field: &Variable, Accessor { name, modifiers, origin, .. }: Accessor) {
        let method =
            Method { is_static: field.is_static, result: Some(field.ty.clone()), ..Method::generated(&name, 0) };
        let header = format!("{modifiers} {} {} {name}()", field.nullness, field.ty.text);
        if is_lazy(field) {
            class.methods.push(method);
            return self.lazy_getter(class, field, &header, origin);
        }
        class.add_method(method, origin, format!("{header} {{ return {}; }}", access(class, field)));
    }

    /// The field becomes a cache, and its initializer moves into the getter. The cache holds itself in place of null.
    fn lazy_getter(&mut self, class: &Class, field: &Variable, header: &str, origin: TextRange) {
        const CACHE: &str = "java.util.concurrent.atomic.AtomicReference<java.lang.Object>";
        let (cache, ty) = (access(class, field), &field.ty.text);
        let (stored, result) = match field.ty.box_name() {
            Some(name) => ("actualValue".into(), format!("(java.lang.{name}) $value")),
            None => (
                format!("actualValue == null ? {cache} : actualValue"),
                format!("({ty}) ($value == {cache} ? null : $value)"),
            ),
        };
        let before = format!(
            "= new {CACHE}(); {header} {{ java.lang.Object $value = {cache}.get(); if ($value == null) {{ \
             synchronized ({cache}) {{ $value = {cache}.get(); if ($value == null) {{ final {ty} actualValue ="
        );
        let after = format!("; $value = {stored}; {cache}.set($value); }} }} }} return {result}; }}");
        if let Some(written) = self.move_initializer(field, &before, &after, origin).and(field.ty_node.as_ref()) {
            self.edits.replace(written.text_range(), CACHE, TextRange::empty(written.text_range().start()));
        }
    }

    /// Puts `before` in place of a field's `=`, and `after` in place of its `;`.
    pub(crate) fn move_initializer(
        &mut self,
        field: &Variable,
        before: &str,
        after: &str,
        origin: TextRange,
    ) -> Option<()> {
        let (declaration, declarator) = field.field.as_ref()?;
        let is_simple = declaration.declarators().count() == 1
            && declarator.dims().count() + declaration.in_clauses().count() + declaration.maps_clauses().count() == 0;
        let Some((equals, end)) = declarator.eq_token().zip(declaration.semicolon_token()).filter(|_| is_simple) else {
            self.give_up(declarator, "Lombok's change to the initializer of this field");
            return None;
        };
        let is_array = declarator.value().is_some_and(|it| it.kind() == SyntaxKind::ArrayInit);
        let creation = if is_array { format!("new {}", field.ty.text) } else { String::new() };
        self.edits.replace(equals.text_range(), format!("{before} {creation} "), origin);
        self.edits.replace(end.text_range(), after, origin);
        Some(())
    }

    fn setter(&self, class: &mut Class, field: &Variable, setter: Accessor) {
        let Accessor { name, modifiers, parameter_annotations, origin } = setter;
        let is_chained = self.style(class, field).is_chained && !field.is_static;
        let (result, end) = if is_chained { (class.ty(), "return this;") } else { ("void".into(), "") };
        let (parameter, check) = (field.as_parameter(&field.name), self.null_check(field, &field.name));
        let body = format!("{check} {} = {}; {end}", access(class, field), field.name);
        let java = format!("{modifiers} {result} {name}({parameter_annotations} {parameter}) {{ {body} }}");
        class.add_method(Method::generated(&name, 1), origin, java);
    }

    fn wither(&self, class: &mut Class, field: &Variable, wither: Accessor) {
        let Accessor { name, modifiers, parameter_annotations, origin } = wither;
        let (ty, own) = (class.ty(), &field.name);
        let signature = format!("{ty} {name}({parameter_annotations} {})", field.as_parameter(own));
        let java = if class.declaration.as_ref().is_some_and(|it| it.has_modifier(SyntaxKind::AbstractKw)) {
            format!("{modifiers} abstract {signature};")
        } else {
            let argument = |it: &Variable| if it.name == *own { own.clone() } else { format!("this.{}", it.name) };
            let arguments =
                class.fields.iter().filter(|it| it.is_state() && it.is_assignable()).map(argument).join(", ");
            let check = self.null_check(field, own);
            format!("{modifiers} {signature} {{ {check} return this.{own} == {own} ? this : new {ty}({arguments}); }}")
        };
        class.add_method(Method::generated(&name, 1), origin, java);
    }
}

fn access(class: &Class, field: &Variable) -> String {
    format!("{}.{}", if field.is_static { &class.name } else { "this" }, field.name)
}
