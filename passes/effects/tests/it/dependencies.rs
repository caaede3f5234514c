//! The effects of code in class files.

use jvouch_effects::{Traits, export};
use jvouch_semantics::Shipped;
use jvouch_semantics::model::ClassId;

use crate::fixture::{Build, compile};

fn ship(build: &mut Build, class: &str, effects: &str) {
    let shipped = Shipped { effects: effects.into(), nullable_by_default: false, is_out_of_reach: false };
    build.db.set_shipped([(ClassId::named(class), shipped)].into_iter().collect());
}

#[test]
fn a_short_method_is_read_unless_other_code_may_run_for_it() {
    let library =
        "class L { int n; final void set() { n = 1; } void open() { n = 1; } final void spin() { while (n > 0) n--; } }
        class M { static int[] table = {1}; static int id(int x) { return x; } }";
    let client = "class A { void set(L l) { l.set(); } void open(L l) { l.open(); } void spin(L l) { l.spin(); }
        int id() { return M.id(1); } }";
    let build = Build::against(Some(&compile("short", library)), &[client]);
    let is_opaque = |name| build.summary(name).traits.contains(Traits::OPAQUE);
    assert_eq!(["A.set", "A.open", "A.spin", "A.id"].map(is_opaque), [false, true, true, true]);
    assert_eq!(build.writes("A.set"), "p0.n");
}

#[test]
fn shipped_effects_reach_the_overriders_of_a_later_build() {
    let library = "class L { int n; void hook() {} void f() { n++; hook(); } void hash(Object o) { o.hashCode(); } }";
    let effects = export(&Build::of(&[library]).db, ClassId::named("L")).to_owned();
    let client = "class A extends L { int m; void hook() { m++; } void g() { f(); } void h(Object o) { hash(o); } }
        class B { static int hashed; public int hashCode() { return hashed++; } }";
    let mut build = Build::against(Some(&compile("shipped", library)), &[client]);
    ship(&mut build, "L", &effects);
    assert_eq!(build.writes("A.g"), "this.m this.n");
    assert!(build.writes("A.h").contains("hashed"));
    ship(&mut build, "L", "damaged");
    assert!(build.summary("A.g").traits.contains(Traits::WRITES_ANYTHING));
}

#[test]
fn the_effects_of_resource_version_1_open() {
    let effects = r#"[]
[[{"Method":["L","f()"]},{"facts":[{"Write":{"object":{"Root":"This"},"slot":{"Field":["L","n"]}}}],"temporaries":0,"traits":2272,"starts":null,"is_helper":false}]]"#;
    let library = compile("version-1", "class L { int n; void f() { n++; } }");
    let mut build = Build::against(Some(&library), &["class A { void g(L l) { l.f(); } }"]);
    ship(&mut build, "L", effects);
    assert_eq!((build.writes("A.g"), build.summary("L.f").traits), ("p0.n".into(), Traits::empty()));
}
