//! Which queries an edit runs again.

use std::sync::{Arc, Mutex};

use jvouch_semantics::*;

use crate::fixture::{files, jdk};

const PROJECT: &str = "//- A.java
class A {
    // Adds.
    int add(int x) { return x + 1; }
    int twice(int x) { return add(add(x)); }
    Runnable task() { return new Runnable() { public void run() { twice(3); } }; }
    static final int LIMIT = 4;
}
//- B.java
class B extends A {
    int use() { return twice(LIMIT); }
}
//- C.java
class C {
    String name() { return \"c\"; }
}";

/// The names of the queries that checking runs after an edit.
fn rerun_after(old: &str, new: &str) -> Vec<String> {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let mut db = Database::observed(jdk(), Options::default(), move |query| writer.lock().unwrap().push(query));
    assert!(PROJECT.contains(old));
    for text in [PROJECT.to_owned(), PROJECT.replace(old, new)] {
        log.lock().unwrap().clear();
        for file in db.set_files(files(&text)) {
            assert_eq!(file_diagnostics(&db, file), []);
        }
    }
    log.lock().unwrap().iter().map(|query| query.split('(').next().unwrap().to_owned()).collect()
}

fn count(queries: &[String], name: &str) -> usize {
    queries.iter().filter(|query| *query == name).count()
}

const TYPING: &str = "checked_body";

#[test]
fn the_same_text_runs_nothing() {
    assert_eq!(rerun_after("x + 1", "x + 1"), [""; 0]);
}

#[test]
fn a_body_edit_retypes_that_body_alone() {
    for (old, new) in [("x + 1", "x + 1000 * x"), ("twice(3);", "add(3); add(4);")] {
        let queries = rerun_after(old, new);
        assert_eq!([TYPING, "parsed_file", "declaration_diagnostics"].map(|it| count(&queries, it)), [1, 1, 1]);
    }
}

#[test]
fn a_comment_edit_retypes_nothing() {
    let queries = rerun_after("// Adds.", "// Adds one,\n    // and no more.");
    assert_eq!([TYPING, "parsed_file", "declaration_diagnostics"].map(|it| count(&queries, it)), [0, 1, 1]);
}

#[test]
fn a_new_signature_spares_the_classes_that_do_not_use_it() {
    let queries = rerun_after("String name()", "Object name()");
    assert_eq!(count(&queries, "declaration_diagnostics"), 1);
    assert_eq!(count(&queries, TYPING), 2, "the method, and its class's implicit constructor");
}
