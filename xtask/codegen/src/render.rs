//! Typed nodes as Rust. The macros `node!` and `choice!` in `ast/mod.rs` write what all of them have.

use crate::nodes::{Accessor, Nodes, Part};

const HEADER: &str = "//! Generated from `java.ungram` by `cargo xtask codegen`. Do not edit.

use super::{AstNode, Children, support};
use crate::{SyntaxKind as Kind, SyntaxNode, SyntaxToken};
";

pub fn render(nodes: &Nodes) -> String {
    let mut text = HEADER.to_owned();
    for (name, variants) in &nodes.enums {
        text += &format!("\nchoice!({name} {{\n");
        for variant in variants {
            text += &format!("    {variant}({}): {},\n", nodes.rust_type(variant), nodes.kinds(variant).join(" | "));
        }
        text += "});\n";
    }
    for (name, accessors) in &nodes.structs {
        text += &format!("\nnode!({name}: {});\n", nodes.kinds(name).join(" | "));
        if !accessors.is_empty() {
            let methods: String = accessors.iter().map(|it| format!("    {}\n", method(nodes, it))).collect();
            text += &format!("impl {name} {{\n{methods}}}\n");
        }
    }
    text
}

fn method(nodes: &Nodes, Accessor { name, part }: &Accessor) -> String {
    let (result, body) = match part {
        Part::One { node, .. } if nodes.rust_type(node) != node => {
            (format!("Option<{}>", nodes.rust_type(node)), format!("support::child_of_kind(self, Kind::{node})"))
        }
        Part::One { node, skipped: 0 } => (format!("Option<{node}>"), "support::child(self)".into()),
        Part::One { node, skipped } => {
            (format!("Option<{node}>"), format!("support::children(self, {skipped}).next()"))
        }
        Part::Many { node, skipped } => (format!("Children<{node}>"), format!("support::children(self, {skipped})")),
        Part::Token(kinds) => {
            let kinds: Vec<_> = kinds.iter().map(|kind| format!("Kind::{kind}")).collect();
            ("Option<SyntaxToken>".into(), format!("support::token(self, &[{}])", kinds.join(", ")))
        }
    };
    format!("pub fn {name}(&self) -> {result} {{ {body} }}")
}
