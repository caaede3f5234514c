//! Tests of the escape analysis. Each fills a hole in a program in several ways, and checks the answer for each.

mod confinement;
mod defaults;
mod exposure;

use jvouch_fixture::built_in_specs;
use std::sync::{Arc, LazyLock};

use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::model::{ClassId, FieldId};
use jvouch_semantics::{Database, NewFile, Options};

fn database(program: &str) -> Database {
    static JDK: LazyLock<Arc<ClassPath>> =
        LazyLock::new(|| Arc::new(ClassPath::open(ClassPathOptions::new(Jdk::discover().unwrap())).unwrap()));
    let mut db = Database::new(JDK.clone(), Options::default());
    let text = format!("import java.util.*; import java.util.function.*; {program}");
    db.set_files(built_in_specs().chain([NewFile::source("T.java", text.as_str())]));
    for &class in jvouch_contracts::source_classes(&db) {
        let of_bodies = jvouch_semantics::owners(&db, class)
            .iter()
            .flat_map(|it| jvouch_semantics::body_diagnostics(&db, jvouch_semantics::body_owner(&db, it.owner)));
        let errors: Vec<_> = of_bodies.chain(&jvouch_semantics::class_specs(&db, class).diagnostics).collect();
        assert!(errors.is_empty(), "{errors:?} in {program}");
    }
    db
}

fn field_named(db: &Database, class: &str, name: &str) -> FieldId {
    let declared = jvouch_semantics::class(db, ClassId::named(class)).unwrap();
    FieldId { class: declared.id, index: declared.fields.iter().position(|it| it.name == name).unwrap() as u32 }
}

/// Fills `HOLE` with each text in turn, and expects `question` to be true for those in `yes` and false for those in
/// `no`.
#[track_caller]
fn assert_twins(program: &str, question: impl Fn(&Database) -> bool, yes: &[&str], no: &[&str]) {
    let cases = yes.iter().map(|it| (it, true)).chain(no.iter().map(|it| (it, false)));
    let wrong: Vec<_> =
        cases.filter(|(text, answer)| question(&database(&program.replace("HOLE", text))) != *answer).collect();
    assert!(wrong.is_empty(), "these lack their answers: {wrong:#?}");
}
