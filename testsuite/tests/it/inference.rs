//! `jvouch infer`.

use crate::project::Project;

const BASICS: (&str, &str) = ("src/demo/Basics.java", include_str!("../samples/infer/Basics.java"));

fn without_specs(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//@")).collect()
}

#[test]
fn proposals_are_proved_final_and_strong() {
    let crlf = BASICS.1.replace('\n', "\r\n");
    let project = Project::new(&[(BASICS.0, &crlf)]);
    let diff = project.jvouch("infer --all src").accepted().stdout;
    assert!(diff.contains("+    //@ requires heads != 0;\r\n") && project.read(BASICS.0) == crlf, "{diff}");

    project.jvouch("infer --all --write src").accepted();
    let written = project.read(BASICS.0);
    assert!(without_specs(&written) == crlf && !written.replace("\r\n", "").contains('\n'));
    for clause in [
        r"ensures \result == (value < low ? low : value > high ? high : value);",
        r"ensures \result == (\forall int k; 0 <= k && k < items.length; items[k] > 0);",
        r"ensures items[a] == \old(items[b]);",
        "loop_invariant 0 <= i && i <= items.length;",
        "decreases items.length - i;",
        "measured_by n;",
        "assignable size;",
        "private invariant size <= items.length;",
        "pure",
    ] {
        assert!(written.contains(&format!("//@ {clause}")), "{clause} is not in\n{written}");
    }
    assert_eq!(project.jvouch("check src").accepted().stderr, "");
    assert_eq!(project.jvouch("infer --all src").accepted().stdout, "");

    project.write(BASICS.0, written.replace("item <= 0", "item < 0").replace("return -1", "return 0"));
    project.jvouch("check src").rejected("[postcondition]");
}

#[test]
fn by_default_each_clause_earns_its_line() {
    let source = "public class Shelf {
    private final String name;
    private final int[] items = new int[8];
    private int size;
    public Shelf(String name) { this.name = name; }
    public String getName() { return name; }
    public int width() { return name.length(); }
    public void push(int item) { if (size < items.length) items[size++] = item; }
    public static int twice(int n) { return 2 * n; }
    public static boolean has(int[] all, int it) { for (int each : all) if (each == it) return true; return false; }
    static int zeros(int n) { int count = 0; for (int i = 0; i < n; i++) count++; return count; }
}
class Lookup {
    static int size(java.util.Map<String, String> map, String key) { return map.get(key.trim() + size(map, key)).length(); }
}\n";
    let project = Project::new(&[("Shelf.java", source)]);
    project.jvouch("infer --write Shelf.java").accepted();
    let written = project.read("Shelf.java");
    let clauses: Vec<_> = written.lines().filter_map(|line| line.trim().strip_prefix("//@ ")).collect();
    let expected = [
        "nullable_by_default",
        "private invariant size >= 0;",
        "private invariant size <= items.length;",
        "requires name != null;",
        "requires all != null;",
        r"ensures \result == (\exists int k; 0 <= k && k < all.length; all[k] == it);",
    ];
    assert_eq!(clauses, expected, "{written}");
    project.jvouch("check Shelf.java").accepted();
    let errors = project.jvouch("check --verify=all Shelf.java").rejected("[null]").stderr;
    assert!(
        errors
            .lines()
            .filter(|line| line.contains("error: "))
            .all(|line| line.contains("`map") || line.contains("`key"))
    );
    assert_eq!(project.jvouch("infer Shelf.java").accepted().stdout, "");
    assert!(project.jvouch("infer --all Shelf.java").accepted().stdout.contains(r"ensures \result == name;"));
}

#[test]
fn strings_copies_and_new_objects_are_described() {
    let source = "final class Pair {
    final int left;
    Pair(int left) { this.left = left; }
    static Pair of(int n) { return new Pair(n < 0 ? 0 : n); }
    static String quoted(String text) { return text == null ? null : text + '!'; }
    static int[] doubled(int[] items) { return items == null ? null : items.clone(); }
    static int[] room(int[] a, int[] b) { return new int[a.length + b.length]; }
    static void front(int[] from, int[] to) { if (from != to && from.length > 1 && to.length > 1) System.arraycopy(from, 0, to, 0, 2); }
}\n";
    let project = Project::new(&[("Pair.java", source)]);
    project.jvouch("infer --all --write Pair.java").accepted();
    let written = project.read("Pair.java");
    for part in [
        r"\result.left == (n < 0 ? 0 : n)",
        r"\result.equals(text + '!')",
        r"\result[k] == items[k]",
        "requires (int) (a.length + b.length) >= 0;",
        r"to[k] == \old(from[k])",
    ] {
        assert!(written.contains(part), "{part} is not in\n{written}");
    }
    project.jvouch("check Pair.java").accepted();
}

#[test]
fn loops_are_described() {
    let project = Project::new(&[("Shapes.java", include_str!("../samples/infer/Shapes.java"))]);
    project.jvouch("infer --all --write Shapes.java").accepted();
    let written = project.read("Shapes.java");
    assert_eq!(project.jvouch("check Shapes.java").accepted().stderr, "");
    assert_eq!(project.jvouch("infer --all Shapes.java").accepted().stdout, "");
    for (code, mutant) in [
        ("total += item > 0", "total += item >= 0"),
        ("new Dot() : new Line()", "new Line() : new Dot()"),
        ("int i = from < 0 ? 0", "int i = from < 0 ? 1"),
        ("if (a[i] == b[j])", "if (a[i] != b[j])"),
        ("if (previous > items[i])", "if (previous >= items[i])"),
        ("items[high] = kept;", "items[high] = kept + 1;"),
    ] {
        assert!(written.contains(code), "{code}");
        project.write("Shapes.java", written.replace(code, mutant));
        assert_eq!(project.jvouch("check Shapes.java").status, 1, "{mutant} is not rejected by\n{written}");
    }
}

#[test]
fn no_proposal_calls_a_method_that_may_not_return() {
    let source = "class A {
    static int steps(int n) { int count = 0; while (n != 1) { n = n % 2 == 0 ? n / 2 : 3 * n + 1; count++; } return count; }
    static int checked(int n) { if (n * n % 7 > n % 5 + n / 3) throw new IllegalStateException(); return n % 3 + n % 5; }
    static int both(int n) { return n < 1 ? 0 : steps(n) + checked(n); }
}\n";
    let project = Project::new(&[("A.java", source)]);
    project.jvouch("infer --all --write A.java").accepted();
    let written = project.read("A.java");
    let clauses: String = written.lines().filter(|line| line.contains("//@")).collect();
    assert!(
        clauses.contains(r"n < 1 ==> \result == 0;") && !clauses.contains("steps(") && !clauses.contains("checked(")
    );
    project.jvouch("check A.java").accepted();
}

#[test]
fn long_chains_of_returns_and_calls_get_what_can_be_said() {
    let returns: String = (0..80).map(|n| format!("if (x % 97 == {n}) return {};\n", n % 2 == 0)).collect();
    let layer = |n: usize| format!("static int f{n}(int x) {{ {} return 1; }}\n", format!("f{}(x);", n + 1).repeat(60));
    let layers: String = (0..5).map(layer).collect();
    let source = format!(
        "class A {{\nstatic boolean g(int x) {{\n{returns}return false; }}\n{layers}static void f5(int x) {{}} }}"
    );
    let diff = Project::new(&[("A.java", &source)]).jvouch("infer --all A.java").accepted().stdout;
    assert!(diff.contains(r"x % 97 == 0 ==> \result;") && diff.contains(r"ensures \result == 1;"), "{diff}");
}

#[test]
fn clauses_go_before_a_spec_comment_and_not_into_it() {
    let source = "class A {
    //@ ensures \\result == 1;
    static int one() { return 1; }
    private int size = 1;
    /*@ nullable @*/ String none() { return null; }
}\n";
    let project = Project::new(&[("A.java", source)]);
    project.jvouch("infer --all --write A.java").accepted();
    let written = project.read("A.java");
    assert!(written.contains("    //@ private invariant size > 0;\n    //@ ensures \\result == 1;"), "{written}");
    assert!(written.contains("    //@ pure\n    /*@ nullable @*/ String none()"), "{written}");
    assert_eq!(project.jvouch("infer --all A.java").accepted().stdout, "");
}

#[test]
fn sidecars_leave_the_source_and_the_users_specs_alone() {
    let source = "package p;\nclass A {\n    int one() { return 1; }\n    static int half(int n) { return 10 / n; }\n    \
        enum B { X; int sign(int n) { return n < 0 ? -1 : 1; } }\n}\n";
    let own = "package p;\nclass A {\n    //: ensures return:pos\n    int one();\n}\n";
    let project = Project::new(&[
        ("src/A.java", source),
        ("src/C.java", "class C { int two() { return 2; } }"),
        ("specs/p/A.jml", own),
    ]);
    project.jvouch("infer --all --sidecar specs src").accepted();
    let (sidecars, written) = (project.tree("specs"), project.read("specs/p/A.jml"));
    for part in [
        "    //: ensures return:pos\n    int one();\n",
        "requires n != 0;",
        "static int half(int n);",
        "int sign(int n);",
    ] {
        assert!(written.contains(part), "{part} is not in\n{written}");
    }
    assert!(project.read("src/A.java") == source && project.read("specs/C.jml").contains(r"ensures \result == 2;"));
    project.jvouch("check --spec-path specs src").accepted();
    project.jvouch("infer --all --sidecar specs src").accepted();
    assert!(sidecars == project.tree("specs"));
}

#[test]
fn no_precondition_is_proposed_that_a_caller_would_break() {
    let callee = "class A { static int sign(int[] a) { return a.length > 0 ? 1 : 0; } }";
    let caller = "class B { Object f = A.sign(System.nanoTime() > 0 ? null : new int[0]); }";
    let project = Project::new(&[("A.java", callee), ("B.java", caller)]);
    assert!(project.jvouch("infer --all A.java").accepted().stdout.contains("/*@ requires a != null; @*/"));
    project.jvouch("infer --all --write A.java B.java").accepted();
    assert!(project.read("A.java").contains("signals (NullPointerException) a == null;"));
    project.jvouch("check A.java B.java").accepted();
}

#[test]
fn one_method_can_be_chosen_and_a_clause_declined() {
    let source = "class A {\n    int one() { return 1; }\n\n    // declined: pure\n    int two() { return 2; }\n}\n";
    let project = Project::new(&[("A.java", source), ("Broken.java", "class Broken { int f() { return; } }")]);
    let diff = project.jvouch("infer --all --at A.java:5 A.java").accepted().stdout;
    assert!(diff.contains("== 2;") && !diff.contains("== 1;") && !diff.contains("//@ pure"), "{diff}");
    project.write(
        "B.java",
        "class B {\n    // declined: ensures \\result == n + 1;\n    int next(byte n) { return n + 1; }\n}\n",
    );
    assert!(!project.jvouch("infer --all B.java").accepted().stdout.contains("//@ ensures"));
    project.jvouch("infer --all --at A.java:3 A.java").ends(2, "no method");
    project.jvouch("infer --all --write Broken.java").rejected("Broken.java:1: error");
}
