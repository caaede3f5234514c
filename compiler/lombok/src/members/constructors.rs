//! `@NoArgsConstructor`, `@RequiredArgsConstructor`, `@AllArgsConstructor`, and the constructors that others imply.

use itertools::Itertools;
use jvouch_syntax::{SyntaxKind, TextRange};

use crate::Expander;
use crate::class::{CONSTRUCTOR, Class, Method};
use crate::variable::Variable;

const EXPLICIT: [&str; 3] = ["NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"];

pub(crate) struct Constructor {
    fields: Vec<Variable>,
    access: &'static str,
    annotations: String,
    /// The final fields that nothing else sets get zero, false or null.
    is_forced: bool,
    /// The name of a static method that stands in for it.
    factory: Option<String>,
    origin: TextRange,
}

impl Constructor {
    pub fn new(fields: Vec<Variable>, access: &'static str, origin: TextRange) -> Constructor {
        Constructor { fields, access, annotations: String::new(), is_forced: false, factory: None, origin }
    }
}

fn all_fields(class: &Class) -> Vec<Variable> {
    class.fields.iter().filter(|it| it.is_state() && it.is_assignable()).cloned().collect()
}

fn required_fields(class: &Class) -> Vec<Variable> {
    all_fields(class).into_iter().filter(|it| (it.is_final || it.is_null_checked) && !it.has_initializer).collect()
}

impl Expander<'_> {
    pub(crate) fn constructors(&mut self, class: &mut Class) {
        let annotations = class.annotations.clone();
        for (path, fields) in EXPLICIT.into_iter().zip([Vec::new(), required_fields(class), all_fields(class)]) {
            let Some((asked, access)) = annotations.get(path).and_then(|it| Some((it, it.access("access", "public")?)))
            else {
                continue;
            };
            let constructor = Constructor {
                annotations: self.extra_annotations(asked, "onConstructor"),
                is_forced: asked.is_set("force"),
                factory: asked.name("staticName"),
                ..Constructor::new(fields, access, asked.range())
            };
            self.add_constructor(class, &constructor);
            self.add_factory(class, &constructor);
        }
        for (path, fields) in [("Value", all_fields(class)), ("Data", required_fields(class))] {
            let Some(asked) = annotations.get(path) else { continue };
            if !annotations.has("Builder") {
                let factory = asked.name("staticConstructor");
                self.imply_constructor(
                    class,
                    &Constructor { factory, ..Constructor::new(fields, "public", asked.range()) },
                );
            }
            let has_plain = annotations.has("NoArgsConstructor")
                || class.methods.iter().any(|it| it.name == CONSTRUCTOR && it.arity == 0);
            if self.context.config.is_set("lombok.noArgsConstructor.extraPrivate")
                && !has_plain
                && !class.has_superclass()
            {
                self.add_constructor(
                    class,
                    &Constructor { is_forced: true, ..Constructor::new(Vec::new(), "private", asked.range()) },
                );
            }
        }
    }

    /// Adds a constructor unless the class has one, or asks for one.
    pub(crate) fn imply_constructor(&self, class: &mut Class, constructor: &Constructor) {
        if EXPLICIT.iter().any(|it| class.annotations.has(it)) {
            return;
        }
        if !class.has_method(CONSTRUCTOR, None) {
            self.add_constructor(class, constructor);
        }
        self.add_factory(class, constructor);
    }

    /// The parameters, their names, and their checks for null.
    fn parameter_list(&self, class: &Class, fields: &[Variable]) -> (String, Vec<String>, String) {
        let names = fields.iter().map(|it| self.property(class, it)).collect_vec();
        let each = || fields.iter().zip(&names);
        let checks = each().map(|(field, name)| self.null_check(field, name)).collect();
        (each().map(|(field, name)| field.as_parameter(name)).join(", "), names, checks)
    }

    fn add_constructor(&self, class: &mut Class, constructor: &Constructor) {
        let Constructor { fields, annotations, .. } = constructor;
        let is_private = constructor.factory.is_some() || class.kind() == SyntaxKind::EnumDecl;
        let access = if is_private { "private" } else { constructor.access };
        let (parameters, names, checks) = self.parameter_list(class, fields);
        let others =
            || class.fields.iter().filter(|it| !it.is_static && fields.iter().all(|given| given.name != it.name));
        let is_unset = |it: &&Variable| it.is_final && !it.has_initializer && it.default_provider.is_none();
        let zeros = others().filter(|it| constructor.is_forced && is_unset(it)).map(|it| (it, it.ty.zero().to_owned()));
        let defaults = others().filter_map(|it| Some((it, format!("{}()", it.default_provider.as_ref()?))));
        let values = fields.iter().zip(names).chain(zeros).chain(defaults);
        let assignments = values.map(|(field, value)| format!("this.{} = {value};", field.name)).join(" ");
        let java = format!("{annotations} {access} {}({parameters}) {{ {checks} {assignments} }}", class.name);
        class.add_method(Method::generated(CONSTRUCTOR, fields.len()), constructor.origin, java);
    }

    fn add_factory(&self, class: &mut Class, constructor: &Constructor) {
        let Constructor { fields, access, factory: Some(name), origin, .. } = constructor else { return };
        let ((parameters, names, checks), ty) = (self.parameter_list(class, fields), class.ty());
        let body = format!("{checks} return new {ty}({});", names.join(", "));
        let java = format!("{access} static {} {ty} {name}({parameters}) {{ {body} }}", class.generics.parameters);
        class.add_method(Method { is_static: true, ..Method::generated(name, fields.len()) }, *origin, java);
    }
}
