//! What is proved, and what is assumed, where a class and its client are in different builds.

use crate::project::{Project, Run};

/// Builds the members of `Lib`, and then checks those of `Client` against the class files.
fn check(library: &str, client: &str) -> Run {
    let (library, client) = (format!("public class Lib {{ {library} }}"), format!("class Client {{ {client} }}"));
    let project = Project::new(&[("src/Lib.java", &library), ("Client.java", &client)]);
    project.jvouch("-d lib src").accepted();
    project.jvouch("check --assumptions -cp lib Client.java")
}

/// The client is proved with the first text in place of `HOLE`, and draws the error with the second.
fn assert_twins(library: &str, client: &str, [right, wrong]: [&str; 2], error: &str) {
    check(library, &client.replace("HOLE", right)).accepted();
    check(library, &client.replace("HOLE", wrong)).rejected(error);
}

#[test]
fn a_dependencys_representation_shows_through_its_interface() {
    let library = "public interface Sized { /*@ instance model int size; @*/ } \
        public static class Bag implements Sized { private int count, hits; /*@ represents size = count; @*/ \
        public void add() { count++; } public static void rest() {} }";
    let client = "/*@ ensures s.size == \\old(s.size); @*/ void f(Lib.Sized s, Lib.Bag b) { HOLE; }";
    assert_twins(library, client, ["Lib.Bag.rest()", "b.add()"], "[postcondition]");
}

#[test]
fn a_dependencys_definition_shows_through_its_interface() {
    let library = "public interface Door { /*: define open; */ /*: requires + open */ void pass(); } \
        public static class Gate implements Door { boolean up, lit; /*: define open = + up:true; */ \
        public void pass() {} public void shut() { up = false; } public void light() { lit = true; } }";
    let client = "/*: requires + d:open */ void f(Lib.Door d, Lib.Gate g) { if (g != null) g.HOLE(); d.pass(); }";
    assert_twins(library, client, ["light", "shut"], "[precondition]");
}

#[test]
fn a_representation_may_read_a_field_that_a_dependency_writes() {
    let library = "public static abstract class Base { /*@ model int size; @*/ protected int count, hits; \
        public void add() { count++; } public void hit() { hits++; } }";
    let client = "static class Own extends Lib.Base { /*@ represents size = count; @*/ } \
        /*@ ensures b.size == \\old(b.size); @*/ void f(Lib.Base b) { b.HOLE(); }";
    assert_twins(library, client, ["hit", "add"], "[postcondition]");
}

#[test]
fn a_client_keeps_a_dependencys_static_invariant() {
    let library = "public static int share = 1; /*@ static invariant share > 0; @*/";
    assert_twins(library, "void f() { Lib.share = HOLE; }", ["2", "0"], "[invariant]");
}

#[test]
fn a_dependencys_key_changes_with_its_hash() {
    let library = "public int code, note; /*@ pure @*/ public int hashCode() { return code; }";
    let client = "/*@ ensures \\result; @*/ boolean f(Lib key) { java.util.Set<Lib> set = new java.util.HashSet<>(); \
        set.add(key); key.HOLE = 7; return set.contains(key); }";
    assert_twins(library, client, ["note", "code"], "[postcondition]");
}

#[test]
fn a_state_that_a_dependency_sets_takes_no_definition() {
    let library = "public static class Door { /*: define open; */ /*: define lit; */ \
        /*: ensures + open */ public void unlock() { /*: assume + open; */ } }";
    let client = "static class Gate extends Lib.Door { boolean on; /*: define HOLE = + on:true; */ }";
    assert_twins(library, client, ["lit", "open"], "since a dependency sets it");
}

#[test]
fn an_object_that_a_dependency_lets_out_is_exposed() {
    let library = "public int value; static Object last; /*: ensures + value:zero */ public Lib() { HOLE }";
    let client = "private final Lib held = new Lib(); /*@ invariant held.value >= 0; @*/";
    assert!(!check(&library.replace("HOLE", ""), client).accepted().stderr.contains("[exposed]"));
    check(&library.replace("HOLE", "last = this;"), client).ends(1, "[exposed]");
}

#[test]
fn a_sidecar_says_nothing_of_the_compiled_members_that_it_omits() {
    let library = "public class Lib { public static String listed() { return \"\"; } \
        public static String omitted() { return null; } }";
    let sidecar = "class Lib { /*@ pure @*/ static String listed(); }";
    let client = "class Client { /*@ requires true; @*/ int f() { return Lib.listed().length(); } }";
    let project = Project::new(&[("src/Lib.java", library), ("specs/Lib.jml", sidecar), ("Client.java", client)]);
    project.jvouch("-d lib src").accepted();
    project.jvouch("check --spec-path specs -cp lib Client.java").accepted();
    project.write("Client.java", client.replace("listed", "omitted"));
    project.jvouch("check --spec-path specs -cp lib Client.java").rejected("[null]");
}
