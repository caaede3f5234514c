//! Where errors stand, and what is left of the tree around them.

use jvouch_syntax::{MAX_HEIGHT, MAX_NESTING, SyntaxKind::*};

use crate::parse;

/// The line of each error, and whether it lies in a spec.
fn errors(source: &str) -> Vec<(usize, bool)> {
    let line = |offset: usize| source[..offset].matches('\n').count() + 1;
    parse(source).errors.iter().map(|error| (line(error.range.start().into()), error.in_spec)).collect()
}

#[test]
fn a_java_error_is_reported_once_on_its_line() {
    let statements = [
        "int x = 1",
        "f(1, );",
        "x + 1;",
        "if (x) int y = 1;",
        "else {}",
        "try {}",
        "int x = 2147483648;",
        "int x = 09;",
        "int x = 1_;",
        "char c = 'ab';",
        "String s = \"\\q\";",
        "float f = 1e39f;",
        "int[] a = new int[2] {1};",
        "var a = 1, b = 2;",
        "f((a, int b) -> 1);",
        "final final int x;",
        "x = #;",
        "// \\user",
    ];
    for statement in statements {
        let source = format!("class A {{ void f() {{\n{statement}\n\nreturn; }} }}");
        assert_eq!(errors(&source), [(2, false)], "{statement}");
    }
}

#[test]
fn parsing_goes_on_after_an_error() {
    let source = "class A {\n int a = ;\n void f(int) { g(); }\n B() {}\n int b\n}";
    assert_eq!(errors(source), [(2, false), (3, false), (4, false), (5, false)]);
}

#[test]
fn a_faulty_spec_leaves_the_java_alone() {
    let specs = [
        "//@ requires x > ;",
        "//@ requires (x > 0;",
        "//@ requires x > 0",
        "//@ requires \"open;",
        "//@ ensure x > 0;",
        "//@ loop_invariant true;",
        "//@ invariant } } {;",
        "//@ model int (;",
        "/*@ ghost @*/",
        "//@ requires 0 < x > 1;",
        "//: requires x:pos * y:pos",
        "//: ensure return:pos",
        "//: assume + open",
        "invariant + open &&;",
    ];
    for spec in specs {
        let source = format!("class A {{\n{spec}\nvoid f(int x) {{ g(); }} }}");
        assert_eq!(errors(&source), [(2, true)], "{spec}");
        assert!(parse(&source).root().descendants().any(|it| it.kind() == CallExpr), "{spec}");
    }
}

#[test]
fn a_spec_with_no_place_is_never_dropped() {
    let members = [
        "int x = 1 /*@ assert true; */ + 2;",
        "/*@ requires true; */ int x;",
        "void f() {} /*@ ensures true; */",
        "void f() { /*@ loop_invariant true; */ g(); }",
        "void f() { /*@ invariant true; */ }",
        "void f() { /*: requires x:pos */ }",
        "void f(/*@ requires true; */ int x) {}",
    ];
    for member in members {
        assert_eq!(errors(&format!("class A {{ {member} }}")), [(1, true)], "{member}");
    }
}

#[test]
fn each_faulty_clause_has_its_own_error() {
    let source = "class A {\n//@ requires x >;\n//@ requires x > 0\n//@ ensures );\n//@ ensures true;\nvoid f() {} }";
    assert_eq!(errors(source), [(2, true), (3, true), (4, true)]);
    assert_eq!(parse(source).root().descendants().filter(|it| it.kind() == Clause).count(), 4);
}

#[test]
fn depth_has_a_limit() {
    let check = || {
        let count = |value: String| errors(&format!("class A {{ int x = {value}; }}")).len();
        let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!((count(nested(MAX_NESTING - 10)), count(nested(100_000))), (0, 1));
        assert_eq!((count("1+".repeat(MAX_HEIGHT - 10) + "1"), count("1+".repeat(100_000) + "1")), (0, 1));
        for opening in ["{", "-", "a<", "x->", "(int)", "new A(){int x=", "@A(", "a?b:", "a.", "a[", "a="] {
            assert!(count(opening.repeat(MAX_HEIGHT + 1)) > 0, "{opening}");
        }
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(check).unwrap().join().unwrap();
}
