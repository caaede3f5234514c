//! Generates the typed nodes of the syntax crate from `java.ungram`.

mod nodes;
mod render;

use std::path::PathBuf;

use anyhow::{Context, Result};

fn in_syntax_crate(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../compiler/syntax", path].iter().collect()
}

const OUTPUT: &str = "src/ast/generated.rs";

fn generate() -> Result<String> {
    let grammar = std::fs::read_to_string(in_syntax_crate("java.ungram"))?.replace('\r', "");
    Ok(render::render(&nodes::Nodes::of(&grammar.parse().context("java.ungram does not parse")?)?))
}

pub fn update() -> Result<()> {
    Ok(std::fs::write(in_syntax_crate(OUTPUT), generate()?)?)
}

#[test]
fn the_generated_nodes_are_those_of_the_grammar() {
    let stored = std::fs::read_to_string(in_syntax_crate(OUTPUT)).unwrap().replace('\r', "");
    assert!(stored == generate().unwrap(), "{OUTPUT} is stale: run `cargo xtask codegen`");
}
