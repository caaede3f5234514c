//! `@EqualsAndHashCode`.

use std::cmp::Reverse;

use itertools::Itertools;
use jvouch_syntax::{NodeExt, SyntaxKind};

use super::selection::{Selected, Selection};
use crate::class::{Class, Method, name_of};
use crate::{Expander, jml};

const CACHE: &str = "$hashCodeCache";

impl Expander<'_> {
    pub(crate) fn equality(&mut self, class: &mut Class) {
        let Some(asked) =
            ["EqualsAndHashCode", "Data", "Value"].iter().find_map(|it| class.annotations.get(it)).cloned()
        else {
            return;
        };
        if class.has_method("equals", Some(1)) || class.has_method("hashCode", Some(0)) {
            return;
        }
        let (config, origin) = (self.context.config, asked.range());
        let selection = Selection {
            path: "EqualsAndHashCode",
            replaces: "replaces",
            only_included: asked.is_set("onlyExplicitlyIncluded"),
            with_transient: false,
            uses_getters: asked.flag("doNotUseGetters").or(config.flag("lombok.equalsAndHashCode.doNotUseGetters"))
                != Some(true),
        };
        let members = self
            .select(class, &selection)
            .into_iter()
            .sorted_by_key(|it| (Reverse(rank(it)), it.position))
            .collect_vec();
        let is_configured =
            class.has_superclass() && config.value("lombok.equalsAndHashCode.callSuper") == Some("call");
        let calls_super = asked.flag("callSuper").unwrap_or(is_configured);
        let asks_other = !class.is_final || class.has_superclass();
        let parameter = format!("{} final java.lang.Object", self.extra_annotations(&asked, "onParam"));

        let body = equals(class, &members, asks_other, calls_super);
        class.add_method(
            Method::generated("equals", 1),
            origin,
            format!("public boolean equals({parameter} o) {{ {body} }}"),
        );
        if asks_other && !class.has_method("canEqual", Some(1)) {
            let java = format!(
                "protected boolean canEqual({parameter} other) {{ return other instanceof {}; }}",
                class.nested_name()
            );
            class.add_method(Method::generated("canEqual", 1), origin, java);
        }
        let mut body = hash_code(&members, calls_super);
        if asked.constant("cacheStrategy").as_deref() == Some("LAZY") && !class.has_field(CACHE) {
            class.add_field(CACHE, origin, format!("private transient int {CACHE};"));
            body = format!(
                "if (this.{CACHE} != 0) return this.{CACHE}; {body} \
                 if (result == 0) result = java.lang.Integer.MIN_VALUE; this.{CACHE} = result;"
            );
        }
        // A hash is meant to wrap around, whatever `--arith` says.
        let arithmetic = if self.context.is_specified { jml("code_java_math") } else { String::new() };
        let java = format!("{arithmetic} public int hashCode() {{ {body} return result; }}");
        class.add_method(Method::generated("hashCode", 0), origin, java);
    }
}

/// Primitives are compared first, then boxes.
fn rank(member: &Selected) -> i32 {
    let by_type = if member.declared.primitive().is_some() { 1000 } else { 800 * i32::from(member.declared.is_box()) };
    member.include.as_ref().and_then(|it| it.number("rank")).unwrap_or(by_type)
}

/// `Outer<?>.Inner<?, ?>`
fn with_wildcards(class: &Class) -> String {
    let mut is_instance = true;
    let parts = class.nesting().map(|it| {
        let count = it.type_params().filter(|_| is_instance).map_or(0, |it| it.params().count());
        let is_in_interface = it.ancestors().nth(2).is_some_and(|it| it.kind() == SyntaxKind::InterfaceDecl);
        is_instance &= it.kind() == SyntaxKind::ClassDecl && !it.has_modifier(SyntaxKind::StaticKw) && !is_in_interface;
        name_of(&it) + &if count == 0 { String::new() } else { format!("<{}>", vec!["?"; count].join(", ")) }
    });
    parts.collect_vec().iter().rev().join(".")
}

fn equals(class: &Class, members: &[Selected], asks_other: bool, calls_super: bool) -> String {
    let ty = with_wildcards(class);
    let mut body = format!("if (o == this) return true; if (!(o instanceof {})) return false; ", class.nested_name());
    body += &format!("final {ty} other = ({ty}) o; ");
    body.extend(asks_other.then_some("if (!other.canEqual((java.lang.Object) this)) return false; "));
    body.extend(calls_super.then_some("if (!super.equals(o)) return false; "));
    for (index, Selected { access, ty, .. }) in members.iter().enumerate() {
        let (own, theirs) = (format!("this.{access}"), format!("other.{access}"));
        let differs = match (ty.box_name(), ty.array_method("equals")) {
            (Some(name @ ("Float" | "Double")), _) => format!("java.lang.{name}.compare({own}, {theirs}) != 0"),
            (Some(_), _) => format!("{own} != {theirs}"),
            (None, Some(method)) => format!("!{method}({own}, {theirs})"),
            (None, None) => {
                let [one, other] = ["this", "other"].map(|it| format!("{it}${index}"));
                body += &format!("final java.lang.Object {one} = {own}; final java.lang.Object {other} = {theirs}; ");
                format!("{one} == null ? {other} != null : !{one}.equals({other})")
            }
        };
        body += &format!("if ({differs}) return false; ");
    }
    body + "return true;"
}

/// Statements that leave the hash in `result`.
fn hash_code(members: &[Selected], calls_super: bool) -> String {
    let mut body = format!("int result = {}; ", if calls_super { "super.hashCode()" } else { "1" });
    for (index, Selected { access, ty, .. }) in members.iter().enumerate() {
        let (value, local) = (format!("this.{access}"), format!("${index}"));
        let folded = format!("(int) ({local} >>> 32 ^ {local})");
        let (declared, hash) = match (ty.primitive(), ty.array_method("hashCode")) {
            (Some("boolean"), _) => (None, format!("({value} ? 79 : 97)")),
            (Some("long"), _) => (Some(("long", value)), folded),
            (Some("double"), _) => (Some(("long", format!("java.lang.Double.doubleToLongBits({value})"))), folded),
            (Some("float"), _) => (None, format!("java.lang.Float.floatToIntBits({value})")),
            (Some(_), _) => (None, value),
            (None, Some(method)) => (None, format!("{method}({value})")),
            (None, None) => (Some(("java.lang.Object", value)), format!("({local} == null ? 43 : {local}.hashCode())")),
        };
        body.extend(declared.map(|(ty, value)| format!("final {ty} {local} = {value}; ")));
        body += &format!("result = result * 59 + {hash}; ");
    }
    body
}
