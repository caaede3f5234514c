//! Which queries of the passes run in a first check, and which run again after an edit.

use std::sync::{Arc, Mutex};

use jvouch_lower::{Reading, lower, lower_slices, touched_units};
use jvouch_semantics::{Database, FileRole, NewFile, Options, file_diagnostics};

const FILES: [&str; 3] = [
    "class Spec { int total;
        //: requires n:pos
        static void take(int n) { }
        //: ensures return:pos
        int use() { total = 1; Plain.touch(); return total; } }",
    "class Plain { static int calls;
        static void touch() { calls++; }
        static int read() { return 1; }
        static void take(String other) { }
        static void namesake() { take(\"\"); } }",
    "class Callers {
        void first() { int n = Plain.read(); if (n > 0) Spec.take(n); }
        void second() { Plain.touch(); Spec.take(2); }
        void third() { Plain.take(\"x\"); } }",
];

const COUNTED: [&str; 5] = ["checked_body", "core_body", "facts_query", "sliced", "lower_query"];

/// How often each of [`COUNTED`] runs in the last of the checks. Each check has one replacement in the text.
fn runs(edits: &[(&str, &str)]) -> [usize; 5] {
    let log = Arc::new(Mutex::new(Vec::new()));
    let writer = log.clone();
    let mut db = Database::observed(crate::JDK.clone(), Options::default(), move |it| writer.lock().unwrap().push(it));
    let specs: Vec<_> = jvouch_fixture::built_in_specs().collect();
    for (old, new) in edits {
        assert!(FILES.concat().contains(old));
        log.lock().unwrap().clear();
        let sources = FILES.iter().zip(0..).map(|(it, n)| NewFile::source(format!("F{n}.java"), it.replace(old, new)));
        let files = db.set_files(specs.iter().cloned().chain(sources));
        for file in files.into_iter().filter(|it| it.role(&db) == FileRole::Source) {
            assert_eq!(file_diagnostics(&db, file), []);
            let whole = touched_units(&db, file).iter().filter(|it| lower_slices(&db, **it, Reading::Locals).is_none());
            whole.for_each(|it| _ = lower(&db, *it));
        }
    }
    let log = log.lock().unwrap();
    COUNTED.map(|name| log.iter().filter(|it| it.split('(').next() == Some(name)).count())
}

const AS_IS: (&str, &str) = ("", "");

#[test]
fn only_the_code_that_a_spec_binds_or_reaches_gets_a_core() {
    let [_, cores, _, sliced, lowered] = runs(&[AS_IS]);
    // The three members of `Spec`, then `touch`, `first` and `second`.
    assert_eq!([cores, sliced, lowered], [6, 5, 2]);
}

#[test]
fn an_edit_to_code_that_no_proof_reads_reruns_no_pass() {
    assert_eq!(runs(&[AS_IS, ("return 1;", "System.out.println(); return 1;")]), [1, 0, 0, 0, 0]);
    assert_eq!(runs(&[AS_IS, ("Plain.take(\"x\");", "Plain.take(\"xy\");")]), [1, 0, 0, 0, 0]);
}

#[test]
fn an_edit_to_a_caller_slices_that_caller_alone() {
    assert_eq!(runs(&[AS_IS, ("n > 0", "n > 10")]), [1, 1, 0, 1, 0]);
}

#[test]
fn an_edit_to_a_callee_lowers_only_the_proof_that_replays_it() {
    assert_eq!(runs(&[AS_IS, ("calls++;", "calls += 2;")]), [1, 1, 1, 0, 1]);
}
