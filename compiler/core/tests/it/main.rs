//! Java and the core that it becomes, and core that the checker refuses.

mod compiled;
mod differential;
mod exact_types;
mod fixture;

use std::sync::Arc;

use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_core::*;
use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, Owner};
use jvouch_semantics::{Database, FileRole, NewFile, Options, Text};

/// The core of the method `f` of a class with these members.
fn with_core<T>(members: &str, inspect: impl FnOnce(&Database, &Body) -> T) -> T {
    let jdk = ClassPath::open(ClassPathOptions::new(Jdk::discover().unwrap())).unwrap();
    let mut db = Database::new(Arc::new(jdk), Options::default());
    let text = format!("import java.util.*; class T {{ {members} }}");
    db.set_files([NewFile { path: "T.java".into(), role: FileRole::Source, text: Text::lazy(move || text.clone()) }]);
    let methods = &jvouch_semantics::class(&db, ClassId::named("T")).unwrap().methods;
    let id = methods.iter().find(|it| it.name == "f").unwrap().id;
    inspect(&db, body(&db, Owner::Method(id)).unwrap())
}

fn core(members: &str) -> String {
    with_core(members, |db, body| print(db, body))
}

#[test]
fn an_operand_keeps_its_value_from_later_writes() {
    insta::assert_snapshot!(core(
        "int n; int g() { return 1; } int f(int[] a, int i) { a[i] += n + g() + i++; return i; }"
    ));
}

#[test]
fn checks_follow_the_operands_that_the_jvm_evaluates_first() {
    insta::assert_snapshot!(core(
        "static class C { static int s; } void f(Object[] a, T t, int d) { a[C.s / d] = t; }"
    ));
}

#[test]
fn a_for_each_calls_the_iterator_and_casts_its_elements() {
    insta::assert_snapshot!(core("int f(List<Integer> all) { int s = 0; for (int x : all) s += x; return s; }"));
}

#[test]
fn a_resource_is_closed_on_each_way_out() {
    insta::assert_snapshot!(core("void f(java.io.Reader r) throws Exception { try (r) { r.read(); } }"));
}

#[test]
fn patterns_call_accessors_and_concatenation_calls_to_string() {
    let members = r#"record P(Object x) {}
        String f(Object o) { return switch (o) { case P(String s) when s.isEmpty() -> s; default -> "is " + o; }; }"#;
    insta::assert_snapshot!(core(members));
}

#[test]
fn the_checker_refuses_effects_stray_exits_and_ill_typed_values() {
    with_core("int f(int x) { return x; }", |_, body| {
        let (span, x) = (body.end, Expr::new(ExprKind::Local(body.parameters[0].id), Type::INT, body.end));
        let fault = |kind| check(&Body { block: vec![Stmt { kind, span }], ..body.clone() }).unwrap_err();
        let assignment = ExprKind::Assign { target: Box::new(x.clone()), value: Box::new(x) };
        assert_eq!(check(body), Ok(()));
        assert!(fault(StmtKind::Return(Some(Expr::new(assignment, Type::INT, span)))).contains("effect"));
        assert!(fault(StmtKind::Exit(Label(7))).contains("no enclosing block"));
        assert!(fault(StmtKind::Return(Some(Expr::new(ExprKind::Null, Type::Null, span)))).contains("stands where"));
    });
}
