//! `@Singular`, for the collections and maps of `java.util`.

use itertools::Itertools;
use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxKind};

use crate::Expander;
use crate::variable::{Variable, type_name};

const INTERFACES: [&str; 8] =
    ["List", "Collection", "Set", "SortedSet", "NavigableSet", "Map", "SortedMap", "NavigableMap"];
const OBJECT: &str = "java.lang.Object";
const COLLECTIONS: &str = "java.util.Collections";

pub(super) struct Singular {
    /// Its simple name.
    interface: String,
    plural: String,
    singular: String,
    /// The name of the method that adds one element.
    adder: String,
    /// That of the elements, or those of the keys and values.
    types: Vec<String>,
    ignores_null: bool,
}

/// None where English, or Lombok's idea of it, may be irregular.
fn singular_of(plural: &str) -> Option<String> {
    const REGULAR: [(&str, &str); 9] = [
        ("hildren", "hild"),
        ("tatuses", "tatus"),
        ("ovies", "ovie"),
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("s", ""),
    ];
    const DOUBTFUL: [&str; 12] =
        ["ves", "oes", "trices", "tices", "ndices", "zzes", "buses", "iases", "yses", "axes", "mbies", "ss"];
    let (ending, replacement) = REGULAR.iter().find(|it| plural.ends_with(it.0))?;
    let is_doubtful = DOUBTFUL.iter().any(|it| plural.ends_with(it)) && !plural.ends_with("taxes");
    (!is_doubtful).then(|| format!("{}{replacement}", &plural[..plural.len() - ending.len()]))
}

impl Expander<'_> {
    pub(super) fn singular(&mut self, variable: &Variable, plural: &str, prefix: &str) -> Option<Singular> {
        let annotation = variable.annotations.get("Singular")?;
        let written =
            variable.ty_node.as_ref().and_then(|it| ast::ClassType::of(it)).filter(|_| variable.ty.dimensions == 0);
        let name = variable.ty_node.as_ref().map(type_name).unwrap_or_default();
        let interface = INTERFACES.into_iter().find(|it| self.imports.may_mean(&name, &[&format!("java.util.{it}")]));
        let interface = interface.or(matches!(name.as_str(), "Iterable" | "java.lang.Iterable").then_some("Iterable"));
        let singular = annotation.name("value").or_else(|| singular_of(plural));
        let is_plain = !self.context.config.is_set("lombok.singular.useGuava") && variable.default_provider.is_none();
        let (Some(written), Some(interface), true) = (written, interface, is_plain) else {
            self.give_up(&annotation.node, annotation.title() + " for this type");
            return None;
        };
        let Some(singular) = singular else {
            self.give_up(&annotation.node, format!("{} with no singular named for `{plural}`", annotation.title()));
            return None;
        };
        let bound = |ty: ast::Type| match ty {
            ast::Type::WildcardType(wildcard) => wildcard.bound().filter(|_| wildcard.has(SyntaxKind::ExtendsKw)),
            other => Some(other),
        };
        let mut arguments = written.type_args().into_iter().flat_map(|it| it.types());
        let next = |_| arguments.next().and_then(bound).map_or(OBJECT.into(), |it| self.java(&it));
        Some(Singular {
            types: (0..1 + usize::from(interface.ends_with("Map"))).map(next).collect(),
            interface: interface.to_owned(),
            plural: plural.to_owned(),
            adder: self.prefixed(prefix, &singular),
            singular,
            ignores_null: annotation.is_set("ignoreNullCollections"),
        })
    }

    /// The signature and body of the methods that add one element, add all of a collection, and clear.
    pub(super) fn singular_methods(&self, singular: &Singular, setter: &str) -> Vec<(String, String)> {
        let (Singular { plural, adder, types, .. }, fields) = (singular, singular.fields());
        let each = |java: &dyn Fn(&str, &str) -> String| fields.iter().map(|(ty, name)| java(ty, name)).join(" ");
        let first = &fields[0].1;
        let create =
            format!("if (this.{first} == null) {{ {} }}", each(&|ty, name| format!("this.{name} = new {ty}();")));
        let parts: &[&str] = if fields.len() == 1 { &[""] } else { &["Key", "Value"] };
        let names = parts.iter().map(|part| format!("{}{part}", singular.singular)).collect_vec();
        let parameters = types.iter().zip(&names).map(|(ty, name)| format!("final {ty} {name}")).join(", ");
        let add = |values: &[String]| {
            fields.iter().zip(values).map(|(field, value)| format!("this.{}.add({value});", field.1)).join(" ")
        };
        let wildcard = |ty: &String| if ty == OBJECT { "?".to_owned() } else { format!("? extends {ty}") };
        let bounds = types.iter().map(wildcard).join(", ");
        let (source, add_all) = match fields.len() {
            1 => ("Collection", format!("{create} this.{plural}.addAll({plural});")),
            _ => {
                let entry = ["getKey", "getValue"].map(|it| format!("$entry.{it}()"));
                (
                    "Map",
                    format!(
                        "{create} for (final java.util.Map.Entry<{bounds}> $entry : {plural}.entrySet()) {{ {} }}",
                        add(&entry)
                    ),
                )
            }
        };
        let (nullness, add_all) = match singular.ignores_null {
            true => (self.nullable(), format!("if ({plural} != null) {{ {add_all} }}")),
            false => (String::new(), self.rejection_of_null(plural, &format!("{plural} cannot be null")) + &add_all),
        };
        let clear = format!("if (this.{first} != null) {{ {} }}", each(&|_, name| format!("this.{name}.clear();")));
        vec![
            (format!("{adder}({parameters})"), format!("{create} {}", add(&names))),
            (format!("{setter}(final {nullness} java.util.{source}<{bounds}> {plural})"), add_all),
            (format!("{}()", self.prefixed("clear", plural)), clear),
        ]
    }
}

impl Singular {
    /// The type and name of each list that the builder keeps.
    pub fn fields(&self) -> Vec<(String, String)> {
        let suffixes: &[&str] = if self.types.len() == 1 { &[""] } else { &["$key", "$value"] };
        let field = |(ty, suffix)| (format!("java.util.ArrayList<{ty}>"), format!("{}{suffix}", self.plural));
        self.types.iter().zip(suffixes).map(field).collect()
    }

    /// Statements that declare a local, named by the plural, with an unmodifiable copy of what was added.
    pub fn collected(&self, ty: &str) -> String {
        let (name, arguments) = (&self.plural, format!("<{}>", self.types.join(", ")));
        let lists = self.fields().into_iter().map(|it| format!("this.{}", it.1)).collect_vec();
        let (first, at) = (&lists[0], |index| lists.iter().map(|it| format!("{it}.get({index})")).join(", "));
        let (view, class, single) = match self.interface.as_str() {
            "Set" => ("Set", "LinkedHashSet", Some("singleton")),
            "Map" => ("Map", "LinkedHashMap", Some("singletonMap")),
            sorted if sorted.ends_with("Set") => (sorted, "TreeSet", None),
            sorted if sorted.ends_with("Map") => (sorted, "TreeMap", None),
            _ => ("List", "ArrayList", Some("singletonList")),
        };
        let copy = format!("{name}$copy");
        let fill = match lists.len() {
            1 => format!("{copy}.addAll({first});"),
            _ => format!("for (int $i = 0; $i < {first}.size(); $i++) {copy}.put({});", at("$i")),
        };
        let general = format!(
            "{{ final java.util.{view}{arguments} {copy} = new java.util.{class}{arguments}(); if ({first} != null) {fill} \
             {name} = {COLLECTIONS}.unmodifiable{view}({copy}); }} "
        );
        let small = single.map(|single| {
            format!(
                "if ({first} == null || {first}.size() == 0) {name} = {COLLECTIONS}.empty{view}(); \
                 else if ({first}.size() == 1) {name} = {COLLECTIONS}.{single}({}); else ",
                at("0")
            )
        });
        format!("final {ty} {name}; {}{general}", small.unwrap_or_default())
    }
}
