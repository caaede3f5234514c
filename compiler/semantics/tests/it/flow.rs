//! The errors of flow. The marks in `tests/flow` stand on the lines that javac 25 blames.

use jvouch_semantics::Options;

use crate::fixture::{assert_marked_errors, database_with};

fn check(text: &str) {
    assert_marked_errors(&database_with(text, Options { release: Some(25), ..Options::default() }));
}

#[test]
fn definite_assignment() {
    check(include_str!("../flow/assignment.java"));
}

#[test]
fn final_variables() {
    check(include_str!("../flow/finals.java"));
    check(include_str!("../flow/final_fields.java"));
}

#[test]
fn reachability() {
    check(include_str!("../flow/reachability.java"));
}

#[test]
fn checked_exceptions() {
    check(include_str!("../flow/exceptions.java"));
}

#[test]
fn switches() {
    check(include_str!("../flow/coverage.java"));
    check(include_str!("../flow/labels.java"));
}

#[test]
fn a_type_error_hides_the_flow_of_its_member() {
    check("class A {\n int f() { int x; x = unknown; } // error: unknown\n}");
}
