//! The errors of declarations. The marks in `tests/declarations` stand on the lines that javac 25 blames.

use std::sync::Arc;

use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::{Database, Options};

use crate::fixture::{assert_marked_errors, database, database_with, files};

macro_rules! marked_files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_marked_errors(&database(include_str!(concat!("../declarations/", stringify!($name), ".java"))));
        }
    )*};
}

marked_files!(corners annotations cycles imports members modules names overriding records supertypes);

#[test]
fn a_release_rules_out_later_syntax() {
    let text = "class Test {\n record R() {} // error: records are not supported in release 11\n record S() {}\n }";
    assert_marked_errors(&database_with(text, Options { release: Some(11), ..Options::default() }));
}

#[test]
fn one_slip_is_one_syntax_error() {
    assert_marked_errors(&database("class A {\n /* void f() {} // error: comment\n}"));
    assert_marked_errors(&database("class A {\n void f() // error: expected\n g(); }\n void g() {}\n}"));
    assert_marked_errors(&database("import java.util List; // error: expected\nimport java.util.Map;\nclass A {}"));
}

#[test]
fn a_compact_file_imports_the_base_module() {
    assert_marked_errors(&database("List<Path> paths;\nrecord Pair(Instant when) {}\nvoid main() {}"));
    assert_marked_errors(&database("int size() { return 0; } // error: needs a method void main"));
}

#[test]
fn a_sidecar_lists_only_what_exists() {
    assert_marked_errors(&database(
        "//- p/A.java
package p;
class A<T> { int size; <U extends Number> void put(T key, U value) {} }
//- p/A.jml
package p;
class A<K> {
    int size;
    <V extends Number> void put(K key, V value);
    void put(K key, String value); // error: no method or constructor that matches put
    int length; // error: no field that matches length
    void get(Missing key); // error: cannot find symbol
    class Inner {} // error: there is no class
}",
    ));
}

#[test]
fn a_damaged_class_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Broken.class"), b"\xCA\xFE\xBA\xBE").unwrap();
    let mut options = ClassPathOptions::new(Jdk::discover().unwrap());
    options.class_path.push(folder.path().to_owned().try_into().unwrap());
    let mut db = Database::new(Arc::new(ClassPath::open(options).unwrap()), Options::default());
    db.set_files(files("class Test extends Broken {} // error: bad class file Broken.class"));
    assert_marked_errors(&db);
}
