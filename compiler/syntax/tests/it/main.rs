//! Tests of the lexer, the parser and what is rendered from trees.

mod errors;
mod formatted;
mod fuzz;
mod literals;
mod rendering;
mod shapes;

use jvouch_syntax::{Parse, ParseOptions};

const JAVA: &str = include_str!("samples/Everything.java");
const SPECS: &str = include_str!("samples/Specs.java");

fn parse(text: &str) -> Parse {
    let parsed = jvouch_syntax::parse(text, ParseOptions::default());
    assert_eq!(parsed.root().to_string(), text, "the tree must print back as its text");
    parsed
}
