//! Locals, fields and tables that other code cannot reach or change.

use jvouch_core::{StmtKind, walk_deep};
use jvouch_escape::*;
use jvouch_semantics::tree::Owner;

use crate::*;

/// Whether the variable of this name in `T.f` is confined.
fn local(name: &str) -> impl Fn(&Database) -> bool {
    move |db| {
        let methods = &jvouch_semantics::class(db, ClassId::named("T")).unwrap().methods;
        let owner = Owner::Method(methods.iter().find(|it| it.name == "f").unwrap().id);
        let mut found = None;
        walk_deep(&jvouch_core::body(db, owner).unwrap().block, &mut |stmt| match &stmt.kind {
            StmtKind::Let(variable, _) if variable.name == name => found = Some(variable.id),
            _ => {}
        });
        confined_locals(db, owner).contains(&found.unwrap())
    }
}

#[test]
fn a_local_array_is_confined_until_other_code_can_keep_it() {
    let program = "class T { static int[] kept; static void fill(int[] a) { a[0] = 1; }
        static void keep(int[] a) { kept = a; } static int[] same(int[] a) { return a; } void hook(int[] a) {}
        static void deep(int[][] all) { all[0][0] = 1; }
        int[] f(int[] given, List<String> list) { int[] a = new int[2]; HOLE return null; } }";
    let confined = [
        "a[0] = 1;",
        "fill(a);",
        "same(a)[0] = 2;",
        "Arrays.fill(a, 1); System.arraycopy(a, 0, given, 0, 1);",
        "kept = a.clone();",
        "if (a[0] > 0) return a;",
        "list.forEach(s -> System.out.println(a[0]));",
        "a = Arrays.copyOf(given, 2);",
    ];
    let escaping = [
        "kept = a;",
        "keep(a);",
        "kept = same(a);",
        "a = given;",
        "hook(a);",
        "deep(new int[][] {a});",
        "list.forEach(s -> a[0]++);",
        "Runnable r = () -> a[0]++;",
        "new Object() { void g() { a[0]++; } };",
        "java.nio.IntBuffer.wrap(a);",
        "kept = Objects.requireNonNull(a);",
    ];
    assert_twins(program, local("a"), &confined, &escaping);
}

#[test]
fn a_local_list_is_confined_until_a_writable_view_gets_out() {
    let program =
        "class T { static Object kept; void f(List<Object> given) { List<String> l = new ArrayList<>(); HOLE } }";
    let confined = [
        "l.add(\"a\"); for (String s : l) kept = s;",
        "given.addAll(l);",
        "kept = new ArrayList<>(l);",
        "kept = Collections.unmodifiableList(l);",
        "kept = l.stream().map(String::trim).toList();",
        "kept = l.toArray(new String[0]);",
        "kept = \"is \" + l;",
    ];
    let escaping = [
        "given.add(l);",
        "kept = l.subList(0, 0);",
        "kept = l.iterator();",
        "kept = List.of(l);",
        "kept = Optional.of(l);",
    ];
    assert_twins(program, local("l"), &confined, &escaping);
}

#[test]
fn the_cursor_of_a_for_each_is_confined_if_its_maker_keeps_none() {
    let program = "class Own implements Iterable<String> { Iterator<String> last; public Iterator<String> iterator() { return last; } }
        class T { void f(List<String> list, Own own) { for (String s : HOLE) {} } }";
    assert_twins(program, local("iterator#"), &["list"], &["own"]);
}

#[test]
fn a_field_is_confined_if_no_second_reference_outlives_a_call() {
    let program =
        "final class T implements Cloneable { private int[] a = new int[1]; private int[] b; static int[] kept;
        private int[] own() { return a; } private static void zero(int[] x) { x[0] = 0; } HOLE }";
    let confined = [
        "int[] get() { return a.clone(); }",
        "void grow() { int[] more = new int[9]; System.arraycopy(a, 0, more, 0, 1); a = more; }",
        "void f() { own()[0] = 1; zero(a); }",
        "void f(T other) { other.a = a.clone(); }",
        "void swap(T other) { int[] mine = a; a = other.a; other.a = mine; }",
        "void take(T other) { a = other.a; other.a = null; }",
        "T copy() throws Exception { T t = (T) super.clone(); t.a = a.clone(); return t; }",
    ];
    let shared = [
        "int[] get() { return a; }",
        "int[] get() { return own(); }",
        "void set(int[] x) { a = x; }",
        "void f() { b = a; }",
        "void f(T other) { other.a = a; }",
        "void swap(T other) { a = other.a; other.a = a; }",
        "void take(T other, int n) { a = other.a; other.a = new int[n]; }",
        "void take(T other, T third) { int[] x = other.a; other.a = null; a = x; third.a = x; }",
        "void f(T other) { int[] x = {1}; a = x; other.a = x; }",
        "void f(List<T> all) { int[] x = {1}; for (T t : all) t.a = x; }",
        "Runnable f() { int[] x = {1}; a = x; return () -> x[0]++; }",
        "void f(Consumer<int[]> c) { c.accept(a); }",
        "T copy() throws Exception { return (T) super.clone(); }",
    ];
    assert_twins(program, |db| is_confined(db, field_named(db, "T", "a")), &confined, &shared);
}

#[test]
fn a_table_is_constant_if_only_its_initializer_writes_it() {
    let program =
        "class T { static final int[] A = {1, 2}; static int[] get() { return A; } } class U { void f() { HOLE } }";
    let constant = ["int x = T.A[0] + T.get()[1];", "T.A.clone()[0] = 1;", "Arrays.toString(T.A);"];
    let written = ["T.A[0] = 1;", "Arrays.fill(T.get(), 0);", "java.nio.IntBuffer.wrap(T.A);"];
    assert_twins(program, |db| is_never_written(db, field_named(db, "T", "A")), &constant, &written);
    let program = "class T { static final List<String> A = HOLE; static void f() { A.clear(); } }";
    let question = |db: &Database| is_never_written(db, field_named(db, "T", "A"));
    assert_twins(program, question, &["List.of(\"a\")"], &["new ArrayList<>()", "Arrays.asList(\"a\")"]);
}

#[test]
fn an_unmodifiable_view_is_no_constant_while_what_it_shows_is_written() {
    let program = "class T { static final List<String> B = new ArrayList<>();
        static final List<String> A = Collections.unmodifiableList(B); static void f() { HOLE } }";
    assert_twins(program, |db| is_never_written(db, field_named(db, "T", "A")), &["B.size();"], &["B.clear();"]);
}
