//! Typed specs, and their errors.

use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::tree::{Behavior, ClauseKind};
use jvouch_semantics::{Database, class, is_pure, method_specs};

use crate::fixture::{assert_marked_errors, database};

fn method(db: &Database, owner: &str, name: &str) -> MethodId {
    class(db, ClassId::named(owner)).unwrap().methods.iter().find(|it| it.name == name).unwrap().id
}

/// Each case of `A.f`, with the first letter of each clause.
fn cases(text: &str) -> Vec<(Behavior, String)> {
    let db = database(text);
    let letter = |kind: &ClauseKind| format!("{kind:?}").remove(0);
    let cases = method_specs(&db, method(&db, "A", "f")).cases.iter();
    cases.map(|case| (case.behavior, case.clauses.iter().map(|it| letter(&it.kind)).collect())).collect()
}

#[test]
fn faults_in_jml() {
    assert_marked_errors(&database(include_str!("../specs/contracts.java")));
}

#[test]
fn faults_in_type_like_specs() {
    assert_marked_errors(&database(include_str!("../specs/states.java")));
}

#[test]
fn nested_cases_are_flattened() {
    let text = "class A { /*@ normal_behavior requires n > 0; {| ensures true; also assignable \\nothing; |}
        also requires n < 0; pure signals_only Error; */ void f(int n) {} }";
    let expected = [(Behavior::Normal, "RE"), (Behavior::Normal, "RA"), (Behavior::Any, "RS")];
    assert_eq!(cases(text), expected.map(|(behavior, letters)| (behavior, letters.into())));
}

#[test]
fn type_like_and_sidecar_clauses_join_each_case() {
    let text = "//- A.java
        class A { /*@ ensures n > 1; also diverges n > 2; */ void f(int n) requires n:pos {} }\n//- A.jml
        class A { /*@ measured_by renamed; */ void f(int renamed); }";
    assert_marked_errors(&database(text));
    assert_eq!(cases(text), [(Behavior::Any, "REM".into()), (Behavior::Any, "RDM".into())]);
}

#[test]
fn a_clause_that_is_not_modelled_is_kept() {
    assert_eq!(cases("class A { /*@ duration 5; */ void f() {} }"), [(Behavior::Any, "U".into())]);
}

#[test]
fn purity_is_inherited() {
    let db =
        database("interface I { pure int f(); } class A implements I { public int f() { return 0; } void g() {} }");
    assert_eq!(["f", "g"].map(|name| is_pure(&db, method(&db, "A", name))), [true, false]);
}

#[test]
fn the_methods_of_a_model_class_need_no_body() {
    assert_marked_errors(&database("class A { /*@ static model class Set { boolean has(int n); } */ }"));
}
