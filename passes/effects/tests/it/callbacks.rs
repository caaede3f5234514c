//! Which of the user's code the JDK runs.

use jvouch_effects::{CallSite, callbacks};
use jvouch_semantics::tree::Owner;

use crate::fixture::Build;

/// Code that only a call which may run anything should reach.
const UNRELATED: &str = "public class F1 implements Runnable { static int ran, hashed, applied, started;
    public void run() { ran++; } public int hashCode() { return hashed++; }
    Function<String, String> function() { return it -> { applied++; return it; }; }
    static class Late { static { started++; } } }";
const EVERYTHING: &str = "applied hashed ran started";

/// Checks what each of the methods `f0`, `f1` and so on writes. Each pair holds a method's parameters and body, then
/// the expected writes.
fn assert_writes(classes: &str, methods: &[(&str, &str)]) {
    let text: String = methods.iter().enumerate().map(|(n, it)| format!("void f{n}{}\n", it.0)).collect();
    let build = Build::of(&[&format!("class A {{ static int a, b; {text} }} {classes}"), UNRELATED]);
    let found: Vec<_> = (0..methods.len()).map(|n| (methods[n].0, build.writes(&format!("A.f{n}")))).collect();
    assert_eq!(found, methods.iter().map(|it| (it.0, it.1.to_owned())).collect::<Vec<_>>());
}

#[test]
fn collections_of_strings_run_nothing() {
    assert_writes(
        "",
        &[
            ("(ArrayList<String> l) { l.add(\"a\"); l.contains(\"b\"); for (String s : l) s.length(); }", ""),
            ("(List<String> l) { l.add(\"a\"); l.remove(\"b\"); l.get(l.size()); for (String s : l) {} }", ""),
            ("(HashMap<String, Integer> m) { m.put(\"a\", 1); for (var e : m.entrySet()) e.getKey(); }", ""),
            ("(List<String> l) { String.join(\"\", l); new HashSet<>(l); System.out.println(\"\" + l); }", ""),
        ],
    );
}

#[test]
fn elements_are_hashed_and_compared_by_their_static_type() {
    assert_writes(
        "class Key { public int hashCode() { return A.a++; } }",
        &[
            ("(HashSet<Key> s, Key k) { s.add(k); }", "a"),
            ("(ArrayList<Key> l, Key k) { l.add(k); }", ""),
            ("(ArrayList<Key> l) { l.hashCode(); }", "a"),
            ("(HashSet<List<Key>> s, ArrayList<Key> l) { s.add(l); }", "a"),
        ],
    );
}

#[test]
fn a_pipeline_runs_exactly_its_lambdas() {
    assert_writes(
        "",
        &[
            ("(ArrayList<String> l) { l.forEach(x -> a++); }", "a"),
            ("(ArrayList<String> l) { l.stream().filter(x -> a++ > 0).forEach(x -> b++); }", "a b"),
            ("(ArrayList<String> l) { l.stream().peek(x -> a++); }", ""),
            ("(ArrayList<String> l) { Stream<String> s = l.stream().peek(x -> b++); s.count(); }", "b"),
            ("(ArrayList<String> l) { l.stream().flatMap(x -> l.stream().peek(y -> a++)).count(); }", "a"),
        ],
    );
}

#[test]
fn unknown_code_and_unknown_pipelines_run_anything() {
    assert_writes(
        "",
        &[
            ("(Stream<String> s) { s.count(); }", EVERYTHING),
            ("(Iterator<String> it) { it.hasNext(); }", EVERYTHING),
            ("(Timer timer) { timer.purge(); }", EVERYTHING),
            ("(ArrayList<String> l, Stream<String> t) { var s = l.stream(); s = t; s.count(); }", EVERYTHING),
        ],
    );
}

#[test]
fn an_inherited_method_runs_overriders_but_a_reading_one_no_changers() {
    assert_writes(
        "class Bag extends AbstractList<String> { public String get(int i) { return null; }
            public int size() { return A.b++; } public void add(int i, String e) { A.a++; } }",
        &[
            ("(Bag bag) { bag.add(\"a\"); }", "a b"),
            ("(Bag bag) { bag.isEmpty(); }", "b"),
            ("(List<String> wrapper) { wrapper.isEmpty(); }", "b"),
            ("(ArrayList<String> l) { l.add(\"a\"); }", ""),
        ],
    );
}

#[test]
fn a_comparator_holds_only_the_functions_that_one_was_made_from() {
    assert_writes(
        "class B { Comparator<String> order = Comparator.comparing(x -> \"\" + A.a++); }",
        &[("(TreeSet<String> s) { s.add(\"a\"); }", "a"), ("(HashSet<String> s) { s.add(\"a\"); }", "")],
    );
}

#[test]
fn a_library_method_that_implements_the_users_runs_its_callbacks() {
    assert_writes(
        "interface Sink { boolean contains(Object o); int size(); } class Keys extends HashSet<String> implements Sink {}",
        &[("(Sink s, Object o) { s.contains(o); }", "hashed"), ("(Sink s) { s.size(); }", "")],
    );
}

#[test]
fn a_new_exception_fills_in_its_own_stack_trace() {
    assert_writes(
        "class Noisy extends RuntimeException { Noisy() { super(\"\", null); }
            public Throwable fillInStackTrace() { A.a++; return this; } }",
        &[("() { new Noisy(); }", "a"), ("() { new RuntimeException(\"\", null); }", "")],
    );
}

#[test]
fn a_library_starts_classes() {
    let build = Build::of(&["enum E { X; static { A.a++; } } class Other { static { A.b++; } }
        class A { static int a, b; void f() { EnumSet.noneOf(E.class); } void g() throws Exception { Class.forName(\"\"); } }"]);
    assert_eq!(["A.f", "A.g"].map(|it| build.writes(it)), ["a", "a b"]);
}

#[test]
fn a_call_throws_what_its_callbacks_throw_and_lists_them() {
    let build = Build::of(&["class Odd extends Error {} class Key { public int hashCode() { throw new Odd(); } }
        class A { void f(HashSet<Key> s, Key k) { s.contains(k); } }"]);
    assert!(build.throws("A.f").contains("Odd"));
    let (db, caller) = (&build.db, build.method("A.f"));
    let call = jvouch_core::body(db, Owner::Method(caller)).unwrap().block.iter().find_map(|it| it.call()).unwrap();
    let steps = CallSite::of(call).steps(db, caller.class);
    assert!(steps.iter().any(|it| callbacks(db, it.node) == [build.method("Key.hashCode")]));
}
