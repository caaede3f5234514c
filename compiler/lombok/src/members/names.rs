//! The names of accessors, as `@Accessors` and the configuration shape them.

use jvouch_syntax::ast::{self, AstNode};

use crate::Expander;
use crate::annotations::Annotation;
use crate::class::Class;
use crate::variable::Variable;

pub(crate) struct Style {
    is_fluent: bool,
    /// A setter returns `this`.
    pub is_chained: bool,
    pub is_final: bool,
    /// The field's name without its prefix. None if it has none of the prefixes, and so gets no accessors.
    pub property: Option<String>,
}

impl Expander<'_> {
    /// Each setting comes from the nearest `@Accessors` that has it.
    pub(crate) fn style(&self, class: &Class, field: &Variable) -> Style {
        let around = class.body.ancestors().filter_map(ast::TypeDecl::cast).map(|it| self.annotations(it.modifiers()));
        let all = [field.annotations.clone()].into_iter().chain(around);
        let all: Vec<Annotation> = all.filter_map(|it| it.get("experimental.Accessors").cloned()).collect();
        let (config, written) = (self.context.config, |name| all.iter().find_map(|it| it.flag(name)));
        let configured = |name| config.flag(&format!("lombok.accessors.{name}"));
        let prefixes = all.iter().find_map(|it| it.texts("prefix")).unwrap_or_else(|| config.prefixes.clone());
        Style {
            is_fluent: written("fluent").or(configured("fluent")) == Some(true),
            is_chained: written("chain").or(written("fluent")).or(configured("chain")).or(configured("fluent"))
                == Some(true),
            is_final: written("makeFinal").or(configured("makeFinal")) == Some(true),
            property: match prefixes.is_empty() {
                true => Some(field.name.clone()),
                false => prefixes.iter().find_map(|prefix| without_prefix(&field.name, prefix)),
            },
        }
    }

    /// The name of a parameter that stands for the field.
    pub(crate) fn property(&self, class: &Class, field: &Variable) -> String {
        self.style(class, field).property.unwrap_or_else(|| field.name.clone())
    }

    /// The accessor that starts with `get`, `set` or `with`, and then the other names that keep it from being generated.
    pub(crate) fn accessor_names(&self, class: &Class, field: &Variable, verb: &str) -> Vec<String> {
        let style = self.style(class, field);
        let Some(property) = &style.property else { return Vec::new() };
        let is_fluent = style.is_fluent && verb != "with";
        let name = |verb: &str, base: &str| if is_fluent { base.to_owned() } else { self.prefixed(verb, base) };
        if field.ty.primitive() != Some("boolean") {
            return vec![name(verb, property)];
        }
        let boolean_verb = if verb == "get" { "is" } else { verb };
        let short = property.strip_prefix("is").filter(|rest| rest.starts_with(|it: char| !it.is_lowercase()));
        let own = match short {
            _ if self.context.config.is_set("lombok.getter.noIsPrefix") || is_fluent => name(verb, property),
            Some(short) => format!("{boolean_verb}{short}"),
            None => name(boolean_verb, property),
        };
        let bases = [property.as_str()].into_iter().chain(short);
        [own].into_iter().chain(bases.flat_map(|base| [name(verb, base), name(boolean_verb, base)])).collect()
    }

    /// `getName` for `get` and `name`.
    pub(crate) fn prefixed(&self, prefix: &str, name: &str) -> String {
        let mut letters = name.chars();
        let Some(first) = letters.next().filter(|it| it.is_lowercase() && !prefix.is_empty()) else {
            return format!("{prefix}{name}");
        };
        let is_bean = self.context.config.value("lombok.accessors.capitalization") == Some("beanspec");
        let stays = is_bean && letters.as_str().starts_with(char::is_uppercase) || first.to_uppercase().len() > 1;
        let first = if stays { first.to_string() } else { first.to_uppercase().to_string() };
        format!("{prefix}{first}{}", letters.as_str())
    }
}

/// `mCount` has the prefix `m`, and `maximum` does not.
fn without_prefix(name: &str, prefix: &str) -> Option<String> {
    let mut rest = name.strip_prefix(prefix)?.chars();
    let first = rest.next().filter(|first| !(first.is_lowercase() && prefix.ends_with(char::is_alphabetic)))?;
    Some(if prefix.is_empty() { name.to_owned() } else { format!("{}{}", first.to_lowercase(), rest.as_str()) })
}
