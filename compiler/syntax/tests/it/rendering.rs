//! Erasure and sidecars.

use jvouch_syntax::{ParseOptions, SyntaxKind::*, erase, render_sidecar};

use crate::{JAVA, SPECS, parse};

#[test]
fn erasure_leaves_plain_java_with_every_line_and_column() {
    let erased = erase(&parse(SPECS).root(), |_| false);
    let plain = jvouch_syntax::parse(&erased, ParseOptions { spec_comments: false });
    assert_eq!((plain.errors, plain.has_specs), (vec![], false));
    assert!(SPECS.chars().zip(erased.chars()).all(|(before, after)| before == after || after == ' ' && before != '\n'));
    assert_eq!(erased.len(), SPECS.len());
    assert!(erased.contains("if (n == 1)               ;") && erased.contains("//: define ready"));
}

#[test]
fn a_state_that_is_a_field_is_kept() {
    let source = "class A { define s; }";
    assert_eq!(erase(&parse(source).root(), |_| true), source);
    assert_eq!(erase(&parse(source).root(), |_| false), "class A {           }");
}

#[test]
fn a_sidecar_keeps_the_specs_and_drops_the_code() {
    insta::assert_snapshot!(render_sidecar(&parse(SPECS)));
    let sidecar = parse(&render_sidecar(&parse(JAVA)));
    assert_eq!(sidecar.errors, []);
    assert!(!sidecar.root().descendants().any(|it| matches!(it.kind(), CallExpr | ReturnStmt | AssertStmt)));
}

#[test]
fn erasure_leaves_nested_spec_comments_alone() {
    for source in [
        "class A { /*@ model int f() {\n //@ assert true;\n assert true; return 1; } @*/ }",
        "class A { /*@ normal_behavior\n //@ ass\n ); also\n normal_behavior\n s*/ { n;",
    ] {
        assert_eq!(erase(&parse(source).root(), |_| false), source);
    }
}
