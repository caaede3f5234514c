//! `@Builder`: what is built from which values, and the members that the outer class gets.

mod class;
mod nullness;
mod singular;

use itertools::Itertools;
use jvouch_syntax::SyntaxKind;
use jvouch_syntax::ast;

use crate::Expander;
use crate::annotations::Annotation;
use crate::class::{Class, Generics, Method};
use crate::members::Constructor;
use crate::variable::Variable;
use singular::Singular;

struct Builder {
    annotation: Annotation,
    name: String,
    generics: Generics,
    access: &'static str,
    is_static: bool,
    /// The result of `build()`, with its nullness.
    result: String,
    /// What `build()` calls, without the arguments.
    callee: String,
    throws: String,
    slots: Vec<Slot>,
}

/// One value that the builder collects.
struct Slot {
    /// The field or parameter that gets it.
    variable: Variable,
    name: String,
    setter: String,
    singular: Option<Singular>,
    /// The callee assumes that it is not null.
    is_non_null: bool,
}

impl Builder {
    fn ty(&self) -> String {
        format!("{}{}", self.name, self.generics.arguments)
    }
}

impl Expander<'_> {
    pub(crate) fn builders(&mut self, class: &mut Class) {
        let of_class = class.annotations.get("Builder").map(|it| (it.clone(), None));
        let of_methods =
            class.methods.iter().filter_map(|it| Some((it.annotations.get("Builder")?.clone(), it.node.clone())));
        for (annotation, method) in of_class.into_iter().chain(of_methods).collect_vec() {
            let variables = match &method {
                Some(method) => method.parameters().map(|it| self.parameter(&it)).collect(),
                None => self.built_fields(class, &annotation),
            };
            let builder = self.builder(class, annotation, method.as_ref(), variables);
            if class.generated_names.contains(&builder.name) {
                self.give_up(&builder.annotation.node, "two builders of Lombok's with one class");
                continue;
            }
            class.generated_names.push(builder.name.clone());
            self.builder_class(class, &builder);
            self.builder_method(class, &builder);
            if builder.annotation.is_set("toBuilder") && !class.has_method("toBuilder", Some(0)) {
                self.copy_method(class, &builder, method.as_ref());
            }
        }
    }

    /// Moves each `@Builder.Default` initializer to a method, and adds a constructor for all the fields.
    fn built_fields(&mut self, class: &mut Class, annotation: &Annotation) -> Vec<Variable> {
        for index in 0..class.fields.len() {
            let field = &class.fields[index];
            let default =
                field.annotations.get("Builder.Default").filter(|_| field.is_state() && field.has_initializer);
            let Some(origin) = default.map(Annotation::range) else { continue };
            let provider = format!("$default${}", self.property(class, field));
            let header = format!(
                "private static {} {} {} {provider}()",
                field.nullness, class.generics.parameters, field.ty.text
            );
            if self.move_initializer(field, &format!("; {header} {{ return"), "; }", origin).is_some() {
                let field = &mut class.fields[index];
                field.default_provider = Some(format!("{}.{}{provider}", class.name, class.generics.arguments));
                field.has_initializer = false;
            }
        }
        let is_value = |it: &Variable| class.annotations.has("Value") && !it.annotations.has("experimental.NonFinal");
        let is_built = |it: &&Variable| it.is_state() && !(it.has_initializer && (it.is_final || is_value(it)));
        let fields = class.fields.iter().filter(is_built).cloned().collect_vec();
        if class.kind() != SyntaxKind::RecordDecl {
            self.imply_constructor(class, &Constructor::new(fields.clone(), "", annotation.range()));
        }
        fields
    }

    fn builder(
        &mut self,
        class: &Class,
        annotation: Annotation,
        callable: Option<&ast::Callable>,
        variables: Vec<Variable>,
    ) -> Builder {
        let method = callable.filter(|it| !it.is_constructor());
        let declared = method.and_then(|method| class.methods.iter().find(|it| it.node.as_ref() == Some(method)));
        let is_static = declared.is_none_or(|it| it.is_static);
        let generics = method.map_or_else(|| class.generics.clone(), |it| self.generics(it.type_params()));
        let (result, built, callee) = match declared.and_then(|it| Some((it, it.result.as_ref()?))) {
            Some((method, result)) => {
                let receiver = if is_static { class.name.clone() } else { format!("{}.this", class.name) };
                let simple = result.element.rsplit('.').next().unwrap_or_default();
                let is_keyword = result.primitive().is_some() || simple == "void";
                let built = if is_keyword { simple[..1].to_uppercase() + &simple[1..] } else { simple.to_owned() };
                let nullness = method.node.as_ref().map(|it| self.result_nullness(it)).unwrap_or_default();
                let built = if result.dimensions > 0 { class.name.clone() } else { built };
                (
                    format!("{nullness} {}", result.text),
                    built,
                    format!("{receiver}.{}{}", generics.arguments, method.name),
                )
            }
            None => (class.ty(), class.name.clone(), format!("new {}", class.ty())),
        };
        let configured = self.context.config.value("lombok.builder.className").unwrap_or("*Builder");
        let prefix = annotation.name("setterPrefix").unwrap_or_default();
        let slot = |variable: Variable| {
            let name = if callable.is_some() { variable.name.clone() } else { self.property(class, &variable) };
            let singular = self.singular(&variable, &name, &prefix);
            let is_non_null = self.is_non_null(class, callable, &variable, &generics);
            Slot { setter: self.prefixed(&prefix, &name), singular, is_non_null, name, variable }
        };
        Builder {
            slots: variables.into_iter().map(slot).collect(),
            name: annotation.name("builderClassName").unwrap_or(configured.into()).replace('*', &built),
            access: annotation.access("access", "public").unwrap_or("public"),
            throws: callable.and_then(|it| it.throws()).map(|it| self.java(&it)).unwrap_or_default(),
            annotation,
            generics,
            is_static,
            result,
            callee,
        }
    }

    fn builder_method(&self, class: &mut Class, builder: &Builder) {
        let name = builder.annotation.text("builderMethodName").unwrap_or("builder".into());
        if !name.is_empty() && !class.has_method(&name, None) {
            let (shared, ty) = (if builder.is_static { "static" } else { "" }, builder.ty());
            let java = format!(
                "{} {shared} {} {ty} {name}() {{ return new {ty}(); }}",
                builder.access, builder.generics.parameters
            );
            let method = Method { is_static: builder.is_static, ..Method::generated(&name, 0) };
            class.add_method(method, builder.annotation.range(), java);
        }
    }

    /// `toBuilder()`
    fn copy_method(&mut self, class: &mut Class, builder: &Builder, method: Option<&ast::Callable>) {
        if method.is_some_and(|it| !it.is_constructor()) && builder.generics.names != class.generics.names {
            self.give_up(&builder.annotation.node, "Lombok's `toBuilder` for this generic method");
            return;
        }
        let (mut obtained, mut chain, mut collections) = (String::new(), String::new(), String::new());
        for Slot { variable, name, setter, singular, .. } in &builder.slots {
            let via = variable.annotations.get("Builder.ObtainVia");
            let mut value = format!("this.{}", via.and_then(|it| it.name("field")).as_ref().unwrap_or(&variable.name));
            if let Some((via, getter)) = via.and_then(|it| Some((it, it.name("method")?))) {
                let call = match via.is_set("isStatic") {
                    true => format!("{}.{}{getter}(this)", class.name, class.generics.arguments),
                    false => format!("this.{getter}()"),
                };
                value = format!("{name}$obtained");
                obtained += &format!("final {} {value} = {call}; ", variable.ty.text);
            }
            match singular {
                Some(_) => collections += &format!("if ({value} != null) builder.{setter}({value}); "),
                None => chain += &format!(".{setter}({value})"),
            }
        }
        let ty = builder.ty();
        let body = format!("{obtained} final {ty} builder = new {ty}(){chain}; {collections} return builder;");
        let java = format!("{} {ty} toBuilder() {{ {body} }}", builder.access);
        class.add_method(Method::generated("toBuilder", 0), builder.annotation.range(), java);
    }
}
