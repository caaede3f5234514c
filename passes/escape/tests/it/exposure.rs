//! Writes that an invariant's holder answers for, and writes that nobody does.

use jvouch_contracts::{ElementKind, HeapField, source_classes};
use jvouch_core::Operands;
use jvouch_escape::*;
use jvouch_semantics::tree::{Expr, ExprKind, Owner, Part};

use crate::*;

fn is_safe(db: &Database) -> bool {
    source_classes(db).iter().all(|it| exposures(db, *it).is_empty())
}

const TEAM: &str = "class Team { List<String> names = new ArrayList<>(); /*@ invariant names.size() > 0; @*/
    Team() { names.add(\"a\"); } Team(List<String> given) { names = given; }
    List<String> names() { return Optional.of(names).get(); } List<String> getter() { return names; }
    int share() { return 9 / names.size(); } }";

#[test]
fn a_getter_is_an_error_only_with_a_write_through_it() {
    let program = format!(
        "{TEAM} class Box<X> {{ X x; }}
        class Carrier extends Exception {{ List<String> held; Carrier(List<String> l) {{ held = l; }} }}
        class U {{ static List<String> kept; static <X> X same(X x) {{ return x; }}
        static void wipe(List<String> l) {{ l.clear(); }} static void spoil() {{ if (kept != null) kept.clear(); }}
        void f(Team t, List<String> other) {{ HOLE }} }}"
    );
    let safe = [
        "t.names().size(); other.clear();",
        "t.names.clear();",
        "t.getter().clear();",
        "List<String> l = t.names; wipe(l);",
        "new ArrayList<>(t.names()).clear();",
        "other.addAll(t.names());",
        "for (String s : t.names()) other.add(s);",
        "same(t.names()).size(); same(other).clear();",
        "t.names().stream().filter(s -> other.add(s)).count();",
        "Collections.unmodifiableList(t.names()).clear();",
        "Box<List<String>> a = new Box<>(), b = new Box<>(); a.x = t.names(); b.x = other; b.x.clear();",
    ];
    let exposed = [
        "t.names().clear();",
        "wipe(t.names());",
        "kept = t.names;",
        "kept = t.getter();",
        "same(t.names()).clear();",
        "t.names().subList(0, 1).clear();",
        "Iterator<String> i = t.names().iterator(); i.next(); i.remove();",
        "Collections.sort(t.names());",
        "Optional.of(t.names()).ifPresent(List::clear);",
        "Optional.of(t).map(x -> x.names).get().clear();",
        "List.of(t).stream().map(Team::names).forEach(l -> l.clear());",
        "Map<String, List<String>> m = new HashMap<>(); m.put(\"a\", t.names()); for (var e : m.entrySet()) e.getValue().clear();",
        "Object[] all = {t.names()}, copy = new Object[1]; System.arraycopy(all, 0, copy, 0, 1); ((List<?>) copy[0]).clear();",
        "Box<List<String>> a = new Box<>(), b = a; a.x = t.names(); b.x.clear();",
        "Supplier<List<String>> s = () -> t.names; s.get().clear();",
        "Consumer<List<String>> c = l -> l.clear(); c.accept(t.names());",
        "List<String> l = t.names; Runnable r = () -> l.clear();",
        "List<String> l = t.names; new Object() { void g() { l.clear(); } };",
        "List<String> last = other; for (Team x : List.of(t, t)) { last.clear(); last = x.names; }",
        "new ProcessBuilder(t.names());",
        "List.of(t.names()).forEach(new Consumer<List<String>>() { public void accept(List<String> l) { l.clear(); } });",
        "List.class.cast(t.names()).clear();",
        "try { throw new Carrier(t.names()); } catch (Carrier e) { e.held.clear(); }",
        "record P(List<String> l) {} if ((Object) new P(t.names()) instanceof P(List<String> l)) l.clear();",
        "List.of(t).stream().map(Team::names).collect(java.util.stream.Collectors.toList()).get(0).clear();",
    ];
    assert_twins(&program, is_safe, &safe, &exposed);
}

#[test]
fn an_object_is_free_until_it_is_handed_over() {
    let program = format!("{TEAM} class U {{ void f() {{ List<String> l = new ArrayList<>(); HOLE }} }}");
    let safe = [
        "l.add(\"a\"); new Team(l); l.size();",
        "for (int i = 0; i < 2; i++) { List<String> own = new ArrayList<>(); own.add(\"a\"); new Team(own); }",
        "l.add(\"a\"); new Team(new ArrayList<>(l)); l.clear();",
    ];
    let exposed = [
        "new Team(l); l.clear();",
        "for (int i = 0; i < 2; i++) { l.clear(); l.add(\"a\"); new Team(l); }",
        "new Team(l); new Team(l).names.clear();",
        "new Team(Collections.unmodifiableList(l)); l.clear();",
        "String[] a = {\"a\"}; new Team(Arrays.asList(a)); a[0] = null;",
        "Runnable r = () -> l.clear(); new Team(l);",
        "for (int i = 0; i < 2; i++) { List<String> own = new ArrayList<>(); l.clear(); new Team(own); l = own; }",
    ];
    assert_twins(&program, is_safe, &safe, &exposed);
}

#[test]
fn a_callee_that_relies_on_the_invariant_cannot_be_lent_the_state() {
    let program = format!(
        "{TEAM} class U {{ static void g(List<String> l, Team t) {{ l.clear(); HOLE }} void f(Team t) {{ g(t.names, t); }} }}"
    );
    assert_twins(&program, is_safe, &[""], &["t.share();"]);
}

#[test]
fn the_elements_of_a_collection_are_followed() {
    let program = "class Item { int n = 1; String note; void set(int x) { n = x; } }
        class Cart { private final List<Item> items = new ArrayList<>();
            /*@ invariant (\\forall int i; 0 <= i < items.size(); items.get(i).n > 0); @*/
            void add(Item item) { items.add(item); } List<Item> all() { return List.copyOf(items); }
            void bump() { items.forEach(i -> i.n++); for (Item i : items) i.set(2); items.sort(Comparator.comparing(i -> i.n)); } }
        class U { void f(Cart c, Cart d) { Item i = new Item(); c.add(new Item()); c.all(); HOLE } }";
    let safe = ["i.set(0);", "i.set(2); c.add(i);", "c.add(i); i.note = \"a\";", "for (Item x : c.all()) i.n = x.n;"];
    let exposed =
        ["c.add(i); i.set(0);", "c.all().get(0).n = 0;", "c.all().forEach(x -> x.set(0));", "c.add(i); d.add(i);"];
    assert_twins(program, is_safe, &safe, &exposed);
}

#[test]
fn code_outside_the_build_may_call_any_method_of_what_it_gets() {
    let program = "class Part { private int n = 1; /*@ pure @*/ int n() { return n; } HOLE }
        class T { private final Part part = new Part(); /*@ invariant part.n() > 0; @*/ Part part() { return part; } }";
    assert_twins(program, is_safe, &["int uses; void use() { uses++; }"], &["void zero() { n = 0; }"]);
}

#[test]
fn a_linked_structure_may_be_rearranged_by_its_holder() {
    let program = "/*@ nullable_by_default @*/ class T { static class Node { int key; Node left, right; }
        private Node root; private Node spare; /*@ invariant ok(root); @*/
        /*@ pure helper @*/ static boolean ok(Node n) { return n == null || n.key > 0 && ok(n.left) && ok(n.right); }
        void add(int k) { root = add(root, k); }
        private Node add(Node n, int k) { if (n == null) { Node m = new Node(); m.key = k; return m; }
            if (k < n.key) n.left = add(n.left, k); else n.right = add(n.right, k); return n; }
        void rotate() { Node r = root.right; root.right = r.left; r.left = root; root = r; }
        void cut() { Node n = root; while (n.left != null) n = n.left; n.right = null; } HOLE }";
    let exposed = [
        "void graft(T other) { root.left = other.root; }",
        "void keep() { spare = root.left; } void spoil() { spare.key = 0; }",
    ];
    assert_twins(program, is_safe, &["", "void keep() { spare = root.left; }"], &exposed);
}

#[test]
fn a_nested_collection_may_be_filled_through_a_library() {
    let program = "class T { private final Map<String, List<String>> m = new HashMap<>();
        /*@ invariant (\\forall String k; m.containsKey(k); m.get(k).size() > 0); @*/
        void add(String k) { m.computeIfAbsent(k, x -> new ArrayList<>()).add(k); }
        Map<String, List<String>> view() { return Collections.unmodifiableMap(m); } Set<String> keys() { return m.keySet(); }
        Set<Map.Entry<String, List<String>>> entries() { return m.entrySet(); } }
        class U { void f(T t) { HOLE } }";
    let exposed = ["t.view().get(\"a\").clear();", "t.keys().clear();", "for (var e : t.entries()) e.setValue(null);"];
    assert_twins(program, is_safe, &["t.view().get(\"a\").size();", "for (var e : t.entries()) e.getKey();"], &exposed);
}

#[test]
fn a_clone_shares_each_field_that_it_does_not_replace() {
    let program =
        "class T implements Cloneable { private int[] a = {1}; /*@ invariant a[0] > 0; @*/ void set() { a[0] = 2; }
        public T clone() throws CloneNotSupportedException { T t = (T) super.clone(); HOLE return t; } }";
    assert_twins(
        program,
        is_safe,
        &["t.a = a.clone();", "t.a = t.a.clone();"],
        &["", "t.set(); t.a = a.clone();", "t.a[0] = 0; t.a = a.clone();", "if (a[0] > 1) t.a = a.clone();"],
    );
}

#[test]
fn no_instance_answers_for_static_or_enclosing_state() {
    let program = "class T { static int limit = 1; static final int[] ALL = {1}; int most = 1;
        /*@ invariant limit > 0 && ALL[0] > 0; @*/ class Inner { /*@ invariant most > 0; @*/ } Inner inner() { return new Inner(); }
        void f() { HOLE } }";
    assert_twins(program, is_safe, &["int x = limit + ALL[0] + most;"], &["limit = 0;", "ALL[0] = 0;", "most = 0;"]);
}

#[test]
fn a_constraint_binds_like_an_invariant() {
    let program =
        "class T { private final int[] a = {1}; /*@ constraint a[0] >= \\old(a[0]); @*/ int[] get() { return Optional.of(a).get(); } }
        class U { void f(T t) { HOLE } }";
    assert_twins(program, is_safe, &["int x = t.get()[0];"], &["t.get()[0] = 0;"]);
}

#[test]
fn inherited_library_state_is_written_only_by_its_holder() {
    let program = "class T extends ArrayList<String> { /*@ invariant size() > 0; @*/ T() { add(\"a\"); } }
        class U { void f() { List<String> l = new T(); HOLE } }";
    assert_twins(program, is_safe, &["l.size();"], &["l.clear();"]);
}

#[test]
fn a_field_binds_the_classes_that_read_inside_it() {
    let db = database(
        "class Base { private final int[] a = {1}, b = {1}; /*@ invariant b.length > 0; @*/ /*@ pure @*/ int first() { return a[0]; } }
        class Sub extends Base { /*@ invariant first() > 0; @*/ } class Other extends Base {}",
    );
    let through = |name, class| invariants_through(&db, field_named(&db, "Base", name), ClassId::named(class));
    let elements = HeapField::Elements(ElementKind::of_element(&jvouch_semantics::model::Type::INT));
    assert_eq!(through("a", "Base"), [(ClassId::named("Sub"), vec![elements])]);
    assert_eq!(through("a", "Other"), []);
    assert_eq!(through("b", "Base"), []);
}

#[test]
fn a_load_unpacks_its_holder_if_it_leads_to_a_write() {
    let program = format!("{TEAM} class U {{ void f(Team t) {{ HOLE }} }}");
    let unpacks = |db: &Database| {
        let (names, team) = (field_named(db, "Team", "names"), ClassId::named("Team"));
        let f =
            jvouch_semantics::class(db, ClassId::named("U")).unwrap().methods.iter().find(|it| it.name == "f").unwrap();
        jvouch_core::body(db, Owner::Method(f.id)).unwrap().has(|stmt| {
            let mut is_written =
                |it: &Expr| matches!(it.kind, ExprKind::Field { .. }) && is_written_through(db, names, team, it.span);
            stmt.operands().into_iter().any(|it| Part::Expr(it).has_expr(&mut is_written))
                || stmt.call().is_some_and(|it| is_written_through(db, names, team, it.span))
        })
    };
    let written = [
        "t.names.subList(0, 1).clear();",
        "Objects.requireNonNull(t.names).clear();",
        "t.getter().subList(0, 1).clear();",
    ];
    assert_twins(
        &program,
        unpacks,
        &written,
        &["t.names.subList(0, 1).size();", "new ArrayList<>(t.getter()).clear();"],
    );
}

#[test]
fn a_ghost_sequence_holds_its_elements() {
    let program = "class Part { int n = 1; HOLE } class T { /*@ ghost \\seq log; @*/
        /*@ invariant log.length == 0 || ((Part) log[0]).n > 0; @*/
        void note(Part part) { /*@ set log = \\seq_singleton(part); @*/ } }";
    assert_twins(program, is_safe, &[""], &["void zero() { n = 0; }"]);
}
