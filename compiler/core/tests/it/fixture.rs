//! Databases over class files, and classes that the installed javac compiles.

use std::process::Command;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::{Database, Options};

pub fn class_path(entries: &[&Utf8Path]) -> Arc<ClassPath> {
    let mut options = ClassPathOptions::new(Jdk::discover().unwrap());
    options.class_path = entries.iter().map(Utf8PathBuf::from).collect();
    Arc::new(ClassPath::open(options).unwrap())
}

pub fn database(entries: &[&Utf8Path]) -> Database {
    Database::new(class_path(entries), Options::default())
}

/// Runs one of the JDK's programs in the folder.
pub fn run(tool: &str, folder: &Utf8Path, arguments: &[&str]) -> String {
    xtask::run(Command::new(Jdk::discover().unwrap().tool(tool)).current_dir(folder).args(arguments)).unwrap()
}

/// Compiles the text as `T.java`, in a folder that stays for a look after a failure.
pub fn compile(folder: &str, text: &str) -> Utf8PathBuf {
    let folder = Utf8Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("T.java"), text).unwrap();
    run("javac", &folder, &["-J-XX:TieredStopAtLevel=1", "-parameters", "-nowarn", "-d", ".", "T.java"]);
    folder
}

pub fn method_named(db: &Database, class: &str, name: &str) -> MethodId {
    jvouch_semantics::class(db, ClassId::named(class)).unwrap().methods.iter().find(|it| it.name == name).unwrap().id
}
