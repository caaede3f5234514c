//! The summaries of small programs.

mod callbacks;
mod demand;
mod dependencies;
mod fixture;

use fixture::Build;
use jvouch_effects::{Traits, standing};

#[test]
fn writes_are_named_by_path_and_leave_out_new_objects() {
    let build = Build::of(&["class A { int n; A next; static int total;
        void bump() { n++; }
        void f(A other) { other.next.bump(); new A().bump(); total = 1; }
        void walk() { for (A a = this; a != null; a = a.next) a.n = 0; } }"]);
    assert_eq!(build.writes("A.f"), "p0.next.n total");
    assert_eq!(build.writes("A.walk"), "*.n");
}

#[test]
fn a_virtual_call_has_the_writes_of_overriders_and_lambdas() {
    let build = Build::of(&[
        "interface I { void run(); }
        class A implements I { int n; public void run() { n++; } }
        class B { static int m; I made() { return () -> m++; } void f(I it) { it.run(); } void g(A it) { it.run(); } }",
    ]);
    assert_eq!(build.writes("B.f"), "m p0.n");
    assert_eq!(build.writes("B.g"), "p0.n");
}

#[test]
fn the_calls_that_the_language_implies_count() {
    let build = Build::of(&["class R implements AutoCloseable { int closed, shown;
            public void close() { closed++; } public String toString() { shown++; return null; } }
        class A { void f(R r) { try (r) {} } String g(R r) { return \"\" + r; } }"]);
    assert_eq!(build.writes("A.f"), "p0.closed");
    assert_eq!(build.writes("A.g"), "p0.shown");
}

#[test]
fn a_class_initializer_writes_and_throws() {
    let build = Build::of(&["class Log { static int n; }
        class Loud { static int own = 1 / Log.n++; } class Quiet { static int[] own = {1}; }
        class A { int f() { return Loud.own; } int[] g() { return Quiet.own; } }"]);
    assert_eq!((build.writes("A.f"), build.throws("A.f")), ("n".into(), "Error".into()));
    assert_eq!((build.writes("A.g"), build.throws("A.g")), (String::new(), String::new()));
}

#[test]
fn only_unspecified_code_throws_its_faults() {
    let build = Build::of(&["class A { int plain(int d) { return 1 / d; }
        int caught(int d) { try { return plain(d); } catch (RuntimeException e) { return 0; } }
        //@ requires d != 0;
        int proved(int d) { return 1 / d; } }"]);
    assert_eq!(["A.plain", "A.caught", "A.proved"].map(|it| build.throws(it)), ["ArithmeticException", "", ""]);
}

#[test]
fn an_unchecked_cast_pollutes_for_its_callers_too() {
    let build = Build::of(&["class A { List<String> cast(Object o) { return (List<String>) o; }
        void f(Object o) { cast(o); } List<?> g(Object o) { return (List<?>) o; } }"]);
    assert_eq!(["A.f", "A.g"].map(|it| build.summary(it).traits.contains(Traits::POLLUTES)), [true, false]);
}

#[test]
fn specs_rely_on_what_they_call_and_recursion_is_found() {
    let build = Build::of(&["class A { static /*@ pure @*/ boolean even(int n) { return n == 0 || odd(n - 1); }
        static boolean odd(int n) { return n != 0 && even(n - 1); }
        //@ requires even(n);
        static void f(int n) { g(); } static void g() {} }"]);
    let of = |name| standing(&build.db, build.method(name));
    assert_eq!(["A.even", "A.odd", "A.f", "A.g"].map(|it| of(it).is_relied_on), [true, true, false, false]);
    assert_eq!(*of("A.odd").component, ["A.even", "A.odd"].map(|it| build.method(it)));
    assert!(of("A.f").component.is_empty());
}
