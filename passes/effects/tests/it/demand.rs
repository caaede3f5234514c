//! What a query costs, and that its answer does not depend on other queries.

use jvouch_effects::{Traits, standing};

use crate::fixture::Build;

/// A class whose methods all reach one another, the last of them through `extra`.
fn ring(size: usize, extra: &str) -> String {
    let methods: String = (0..size).map(|it| format!("static void m{it}() {{ n++; m{}(); }}\n", it + 1)).collect();
    format!("class Ring {{ static int n; {methods} static void m{size}() {{ m0(); {extra} }} }}")
}

const SPECIFIED: &str = "class S { static int a, b, c;
    static void setA() { a = 1; } static void setC() { c = 1; }
    //@ ensures true;
    static void near() { setC(); }
    //@ ensures true;
    static void far() { Ring.m0(); } }";

#[test]
fn a_query_reads_only_what_it_reaches() {
    let build = Build::of(&[SPECIFIED, &ring(1000, "")]);
    assert_eq!(build.writes("S.near"), "c");
    assert_eq!(build.runs("core_body"), 2);
}

#[test]
fn wide_code_is_not_read_to_its_end_and_keeps_its_effects_on_specified_classes() {
    let build = Build::of(&[SPECIFIED, &ring(2000, "S.setA(); S.b = 2;")]);
    assert_eq!(build.writes("S.far"), "a b");
    assert!(build.summary("S.far").traits.contains(Traits::WRITES_WIDELY));
    assert!(!standing(&build.db, build.method("Ring.m7")).component.is_empty());
    assert!(build.runs("core_body") < 1100);
}

#[test]
fn wide_code_may_run_the_overriders_and_lambdas_of_specified_classes() {
    let specified = "class S implements Hook { static int a, b, c; public void run() { a = 1; }
        Hook made() { return () -> b = 1; } void unrelated() { c = 1; }
        //@ ensures true;
        static void far() { Ring.m0(); } }";
    let build = Build::of(&[specified, "interface Hook { void run(); }", &ring(600, "((Hook) null).run();")]);
    assert_eq!(build.writes("S.far"), "a b");
}

#[test]
fn the_order_of_queries_changes_no_summary() {
    for size in [20, 498, 499, 500, 501] {
        let (text, mut names) = (ring(size, "S.setA();"), ["S.far", "Ring.m3", "Ring.m20", "S.near", "Ring.m0"]);
        let (first, second) = (Build::of(&[SPECIFIED, &text]), Build::of(&[SPECIFIED, &text]));
        names.iter().for_each(|it| _ = first.summary(it));
        names.reverse();
        names.iter().for_each(|it| assert_eq!(second.summary(it), first.summary(it), "{it} in a ring of {size}"));
    }
}

#[test]
fn an_edit_solves_again_only_what_it_changes() {
    let callee =
        |body: &str| format!("class B {{ static int m, n; static void g() {{ {body} }} static void h() {{ m++; }} }}");
    let mut build = Build::of(&["class A { void f() { B.g(); B.h(); } }", &callee("n = 1;")]);
    assert_eq!(build.writes("A.f"), "m n");
    build.runs("solution");
    build.edit(1, &callee("n = 1; n = 2;"));
    assert_eq!((build.writes("A.f"), build.runs("solution")), ("m n".into(), 1));
    build.edit(1, &callee(""));
    assert_eq!((build.writes("A.f"), build.runs("solution")), ("m".into(), 2));
}
