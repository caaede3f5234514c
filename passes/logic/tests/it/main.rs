//! Each rule, with a program that it must prove and a near twin that it must not.

mod incremental;

use std::sync::{Arc, LazyLock};

use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_lower::{Lowered, lower, units};
use jvouch_prove::{Solvers, prove};
use jvouch_semantics::model::Code;
use jvouch_semantics::{Database, FileRole, NewFile, Options, file_diagnostics};

static JDK: LazyLock<Arc<ClassPath>> =
    LazyLock::new(|| Arc::new(ClassPath::open(ClassPathOptions::new(Jdk::discover().unwrap())).unwrap()));

fn with_units<T>(program: &str, inspect: impl FnOnce(Vec<&Lowered>) -> T) -> T {
    let mut db = Database::new(JDK.clone(), Options::default());
    let source = NewFile::source("T.java", format!("import java.util.*; {program}"));
    let files = db.set_files(jvouch_fixture::built_in_specs().chain([source]));
    let file = files.into_iter().find(|it| it.role(&db) == FileRole::Source).unwrap();
    assert_eq!(file_diagnostics(&db, file)[..], []);
    inspect(units(&db, file).iter().map(|it| lower(&db, *it)).collect())
}

fn errors(program: &str) -> Vec<Code> {
    static SOLVERS: LazyLock<Solvers> = LazyLock::new(|| Solvers::new(2));
    with_units(program, |all| {
        let failed = |unit: &Lowered| {
            let outcome = unit.procedure.as_ref().map(|it| prove(it, &SOLVERS, &Default::default()).unwrap());
            let codes =
                outcome.iter().flat_map(|it| &it.failures).map(|it| unit.obligations[it.obligation.0 as usize].code);
            codes.chain(unit.diagnostics.iter().map(|it| it.code)).collect::<Vec<_>>()
        };
        all.into_iter().flat_map(failed).collect()
    })
}

/// Fills `HOLE` in the program with each text.
#[track_caller]
fn twins(program: &str, right: &str, wrong: &str, code: Code) {
    assert_eq!(errors(&program.replace("HOLE", right)), []);
    assert_eq!(errors(&program.replace("HOLE", wrong)).first(), Some(&code));
}

#[test]
fn a_call_havocs_its_footprint_and_frames_the_rest() {
    let program = "class T { int a, b;
        /*@ assignable a; ensures true; @*/ void set() { a = 1; }
        /*@ ensures HOLE == \\old(HOLE); @*/ void f() { set(); } }";
    twins(program, "b", "a", Code::Postcondition);
}

#[test]
fn a_call_consumes_the_states_that_its_linear_part_names() {
    let program = "class F { define open; void close() requires + open { } }
        class T { void f(F a, F b) requires + a:open * b:open { a.close(); HOLE.close(); } }";
    twins(program, "b", "a", Code::Precondition);
}

#[test]
fn a_callee_means_its_body_unless_it_has_a_postcondition() {
    let program =
        "class T { HOLE static int one() { return 1; } /*@ ensures \\result == 1; @*/ int f() { return one(); } }";
    twins(program, "", "/*@ ensures \\result > 0; @*/", Code::Postcondition);
}

#[test]
fn a_private_method_is_checked_in_the_state_of_each_call() {
    let program = "class T { int n = 1; /*@ invariant n > 0; @*/
        HOLE void clear() { n = 0; } void f() { clear(); n = 1; } }";
    twins(program, "private", "", Code::Invariant);
}

#[test]
fn an_overriders_precondition_binds_calls_through_its_supertype() {
    let program = "class A { void run(int n) { } } class B extends A { /*@ requires n > 0; @*/ void run(int n) { } }
        class T { void f(A a) { a.run(HOLE); } }";
    twins(program, "1", "0", Code::Precondition);
}

#[test]
fn misuse_of_a_library_is_not_assumed_to_throw() {
    let program = "class T { /*@ requires n > 0; @*/ static void need(int n) { }
        static void f(List<String> all, int n) { HOLE need(n + 1); } }";
    twins(program, "if (n < 0 || n > 9) return;", "if (n > 9) return; all.subList(n, 0).clear();", Code::Precondition);
}

#[test]
fn a_write_havocs_what_shares_its_owner() {
    let program = "class T { /*@ requires map.size() > 0; @*/ int f(HashMap<String, String> map) {
        Collection<String> keys = HOLE; map.clear(); return 1 / keys.size(); } }";
    twins(program, "List.of(\"a\")", "map.keySet()", Code::Division);
}

#[test]
fn a_write_unpacks_its_object_in_any_class() {
    let program = "class C { int n = 1; /*@ invariant n > 0; @*/ } class T { void f(C c) { c.n = 0; HOLE } }";
    twins(program, "c.n = 2;", "", Code::Invariant);
}

#[test]
fn a_final_field_holds_what_every_constructor_establishes() {
    let program = "class C { final int n; C() { n = 1; } C(int m) { n = HOLE; } }
        class T { /*@ ensures true; @*/ int f(C c) { return 1 / c.n; } }";
    twins(program, "m > 0 ? m : 1", "m", Code::Division);
}

#[test]
fn only_an_object_that_has_not_escaped_is_exempt_from_havoc() {
    let program = "class T { static Object kept = 0; /*@ ensures \\result == 5; @*/ int f(Runnable other) {
        int[] limit = {5}; HOLE other.run(); return limit[0]; } }";
    twins(program, "", "kept = limit;", Code::Postcondition);
}

#[test]
fn a_skipped_function_says_nothing_of_its_argument() {
    let program = "class T { /*@ requires n >= 0; @*/ static void need(int n) { }
        static void f(ArrayList<String> all) { if (all.isEmpty()) return; HOLE need(all.get(0) == null ? -1 : 0); } }";
    twins(program, "all.get(0).length();", "all.stream().map(it -> it.length()).count();", Code::Precondition);
}

#[test]
fn code_that_no_spec_binds_is_not_lowered() {
    let program = "class T { /*@ requires n > 0; @*/ static void need(int n) { } void f(int[] a) { a[0]++; HOLE } }";
    let is_lowered = |text| {
        with_units(&program.replace("HOLE", text), |all| {
            all.iter().any(|it| it.subject == "T.f(int[])" && it.procedure.is_some())
        })
    };
    assert_eq!([is_lowered(""), is_lowered("need(a[0]);")], [false, true]);
}
