//! What the classes of sources, sidecars and class files hold.

use jvouch_semantics::model::*;
use jvouch_semantics::tree::Owner;
use jvouch_semantics::*;

use crate::fixture::database;

fn named<'db>(db: &'db Database, name: &str) -> &'db Class {
    class(db, ClassId::named(name)).unwrap()
}

fn signatures(db: &Database, name: &str) -> Vec<String> {
    let types = types::Types::new(db);
    named(db, name).methods.iter().map(|method| types.display_method(method)).collect()
}

#[test]
fn the_language_declares_members() {
    let db =
        &database("class C {} enum E { A } record R<T>(T first, int... rest) { public T first() { return first; } }");
    assert_eq!(signatures(db, "C"), ["C()"]);
    assert_eq!(signatures(db, "E"), ["E()", "values()", "valueOf(String)"]);
    assert_eq!(
        signatures(db, "R"),
        ["first()", "rest()", "R(T, int...)", "equals(Object)", "hashCode()", "toString()"]
    );
    assert_eq!(named(db, "R").components, [0, 1]);
}

#[test]
fn an_inner_type_has_the_arguments_of_its_outer_instance() {
    let db = &database(
        "class Outer<T> { class Inner<U> {} class Plain {} Plain own; }
         class Sub extends Outer<String> { Inner<Long> inherited; Outer.Plain raw; Sub.Plain qualified; }",
    );
    let fields = ["Outer", "Sub"].into_iter().flat_map(|name| &named(db, name).fields);
    let shown: Vec<_> = fields.map(|field| display(db, &field.ty)).collect();
    assert_eq!(shown, ["Outer<T>.Plain", "Outer<String>.Inner<Long>", "Plain", "Outer<String>.Plain"]);
}

#[test]
fn class_files_hide_what_the_source_did_not_write() {
    let db = &database("");
    assert!(signatures(db, "java/util/HashMap$KeySet").contains(&"KeySet()".to_owned()));
    assert_eq!(signatures(db, "java/lang/String").iter().filter(|it| it.starts_with("compareTo(")).count(), 1);
    let most = named(db, "java/lang/Byte").fields.iter().find(|field| field.name == "MAX_VALUE").unwrap();
    assert_eq!(most.constant, Some(Constant::Integer(127)));
}

#[test]
fn a_sidecar_adds_ghost_and_model_members_to_a_library_class() {
    let db = &database(
        "//- java/util/List.jml
package java.util;
interface List<X> {
    //@ public instance ghost X last;
    //@ public model int count(X element);
    //@ ensures true;
    X get(int index);
}",
    );
    let list = named(db, "java/util/List");
    let last = list.fields.last().unwrap();
    assert_eq!((display(db, &last.ty), last.flags), ("E".to_owned(), Flags::PUBLIC | Flags::GHOST));
    assert_eq!(signatures(db, "java/util/List").last().unwrap(), "count(E)");
    let get = list.methods.iter().find(|method| method.name == "get").unwrap();
    assert_eq!(method_declarations(db, get.id).len(), 1);
}

#[test]
fn define_is_a_field_where_it_names_a_type() {
    let db = &database("class A { define open; } class B { class define {} define open;\n //: define shut;\n }");
    let counts = |name| (named(db, name).fields.len(), spec_members(db, ClassId::named(name)).len());
    assert_eq!([counts("A"), counts("B")], [(0, 1), (1, 1)]);
}

#[test]
fn owners_come_in_the_order_of_the_text() {
    let db = &database("abstract class A { int a = 1, b; static {} abstract void f(); void g() {} static int c = 2; }");
    let text = source_files(db)[0].text(db);
    let name = |owner: Owner| &text[locate(db, name_span(db, owner).unwrap()).1];
    let listed: Vec<_> = owners(db, ClassId::named("A")).iter().map(|it| (name(it.owner), it.is_static)).collect();
    assert_eq!(listed, [("A", false), ("a", false), ("static", true), ("g", false), ("c", true)]);
}

#[test]
fn local_and_anonymous_classes_are_subclasses_too() {
    let db = &database(
        "class Base<T> { class Inner {} }
         class User {
             Base<String> first = new Base<>() {}, second = new Base<String>() {};
             void run() { class Local extends Base<Long> { Object inner = first.new Inner() {}; } }
         }",
    );
    let parents = |name| {
        let subclasses = direct_subclasses(db, ClassId::named(name)).iter().map(|&id| class(db, id).unwrap());
        subclasses.map(|it| display(db, &Type::Class(it.superclass.clone().unwrap()))).collect::<Vec<_>>()
    };
    assert_eq!(parents("Base"), ["Base<String>", "Base<String>", "Base<Long>"]);
    assert_eq!(parents("Base$Inner"), ["Base<String>.Inner"]);
}

#[test]
fn the_source_path_is_read_on_demand() {
    let db = &database(
        "//- A.java\nclass A { p.Used used; }\n//- path/p/Used.java\npackage p; public class Used {}\n//- path/p/Idle.java\n?",
    );
    assert_eq!(file_diagnostics(db, source_files(db)[0]), []);
    assert_eq!(db.implicit_sources().iter().map(|file| file.path(db)).collect::<Vec<_>>(), ["path/p/Used.java"]);
}
