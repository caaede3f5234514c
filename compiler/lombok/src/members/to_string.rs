//! `@ToString`.

use std::cmp::Reverse;

use itertools::Itertools;
use jvouch_syntax::SyntaxKind;

use super::selection::{Selected, Selection};
use crate::Expander;
use crate::class::{Class, Method};

impl Expander<'_> {
    pub(crate) fn textual_form(&mut self, class: &mut Class) {
        let asked = ["ToString", "Data", "Value"].iter().find_map(|it| class.annotations.get(it));
        let Some(asked) = asked.filter(|_| !class.has_method("toString", Some(0))).cloned() else { return };
        let config = self.context.config;
        let setting = |name: &str| asked.flag(name).or(config.flag(&format!("lombok.toString.{name}")));
        let selection = Selection {
            path: "ToString",
            replaces: "name",
            only_included: setting("onlyExplicitlyIncluded") == Some(true),
            with_transient: true,
            uses_getters: setting("doNotUseGetters") != Some(true),
        };
        let rank = |it: &Selected| it.include.as_ref().and_then(|it| it.number("rank")).unwrap_or(0);
        let members = self.select(class, &selection).into_iter().sorted_by_key(|it| (Reverse(rank(it)), it.position));
        let shown = members.map(|Selected { name, access, ty, include, .. }| {
            let label = include.and_then(|it| it.name("name")).unwrap_or(name);
            let value =
                ty.array_method("toString").map_or(format!("this.{access}"), |it| format!("{it}(this.{access})"));
            ((setting("includeFieldNames") != Some(false)).then_some(label), value)
        });
        let is_configured = class.has_superclass() && config.value("lombok.toString.callSuper") == Some("call");
        let inherited =
            asked.flag("callSuper").unwrap_or(is_configured).then(|| (Some("super".into()), "super.toString()".into()));
        let java = to_string_method(
            &class.nested_name(),
            class.kind() == SyntaxKind::EnumDecl,
            inherited.into_iter().chain(shown).collect(),
        );
        class.add_method(Method::generated("toString", 0), asked.range(), java);
    }
}

/// `shown` holds the label and the Java of each value.
pub(crate) fn to_string_method(class: &str, is_enum: bool, shown: Vec<(Option<String>, String)>) -> String {
    let mut parts = vec![quoted(&format!("{class}{}", if is_enum { "." } else { "" }))];
    parts.extend(is_enum.then(|| "this.name()".into()));
    for (index, (label, value)) in shown.iter().enumerate() {
        let label = label.as_ref().map(|it| format!("{it}=")).unwrap_or_default();
        parts.extend([quoted(&format!("{}{label}", if index == 0 { "(" } else { ", " })), value.clone()]);
    }
    parts.extend((!shown.is_empty()).then(|| quoted(")")).or((!is_enum).then(|| quoted("()"))));
    format!("public java.lang.String toString() {{ return {}; }}", parts.join(" + "))
}

fn quoted(text: &str) -> String {
    let escaped =
        |it: char| if it < ' ' || matches!(it, '"' | '\\') { format!("\\{:03o}", u32::from(it)) } else { it.into() };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
