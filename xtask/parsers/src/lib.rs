//! One function for each parser of jvouch. None may panic, whatever its input.

use std::sync::{Arc, LazyLock, Mutex};

use jvouch_classfile::{ClassFile, ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::{Database, FileRole, NewFile, Options, Shipped};
use jvouch_syntax::{ParseOptions, erase, parse, render_sidecar};

pub fn named(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "java" => |input| source(&String::from_utf8_lossy(input)),
        "jml" => |input| spec(input, "class A { /*@ # @*/ int f(int x) { /*@ # @*/ while (true) {} } }"),
        "type-like" => |input| spec(input, "class A { /*: # */ int f(int x) # { while (true) # { # } } # }"),
        "class-file" => |input| _ = ClassFile::parse(input),
        "contract" => contract,
        _ => return None,
    })
}

fn source(text: &str) {
    let parsed = parse(text, ParseOptions::default());
    assert!(parsed.root().text() == text, "the tree has lost text");
    assert!(parsed.errors.iter().all(|error| text.get(std::ops::Range::from(error.range)).is_some()));
    erase(&parsed.root(), |_| false);
    render_sidecar(&parsed);
}

/// Puts the input in each place where a spec may stand.
fn spec(input: &[u8], places: &str) {
    source(&places.replace('#', &String::from_utf8_lossy(input)));
}

/// What a resource holds, past its digest: two lines of effects, then a sidecar. The working folder has its class.
fn contract(input: &[u8]) {
    static DATABASE: LazyLock<Mutex<Database>> = LazyLock::new(|| {
        let options =
            ClassPathOptions { class_path: vec!["classes".into()], ..ClassPathOptions::new(Jdk::discover().unwrap()) };
        Mutex::new(Database::new(Arc::new(ClassPath::open(options).unwrap()), Options::default()))
    });
    let (text, library, mut db) = (String::from_utf8_lossy(input), ClassId::named("Library"), DATABASE.lock().unwrap());
    let (effects, sidecar) = text.split_at(text.match_indices('\n').nth(1).map_or(text.len(), |(at, _)| at));
    let shipped = Shipped { effects: effects.into(), nullable_by_default: false, is_out_of_reach: false };
    db.set_shipped([(library, shipped)].into_iter().collect());
    let files = db.set_files([
        NewFile::source("Client.java", include_str!("../Client.java")),
        NewFile { path: "Library.jml".into(), role: FileRole::DependencySidecar(library), text: sidecar.into() },
    ]);
    jvouch_lower::units(&*db, files[0]).iter().for_each(|unit| _ = jvouch_lower::lower(&*db, *unit));
}
