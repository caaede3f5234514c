//! Small projects written as one text. A line `//- path` starts a file, and `// error: words` marks a line's error.

use std::sync::{Arc, LazyLock};

use camino::Utf8Path;
use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_semantics::model::ClassId;
use jvouch_semantics::*;

pub fn jdk() -> Arc<ClassPath> {
    static JDK: LazyLock<Arc<ClassPath>> =
        LazyLock::new(|| Arc::new(ClassPath::open(ClassPathOptions::new(Jdk::discover().unwrap())).unwrap()));
    JDK.clone()
}

/// A `.jml` file is a sidecar, and one under `path/` lies on the source path.
pub fn files(text: &str) -> Vec<NewFile> {
    let text = if text.starts_with("//- ") { format!("\n{text}") } else { format!("\n//- Test.java\n{text}") };
    let file = |part: &str| {
        let (path, text) = part.split_once('\n').unwrap();
        let class = |path: &str| ClassId::named(Utf8Path::new(path).with_extension("").as_str());
        let role = match path.strip_prefix("path/") {
            _ if path.ends_with(".jml") => FileRole::Sidecar(class(path)),
            Some(relative) => FileRole::SourcePath(class(relative)),
            None => FileRole::Source,
        };
        let text = text.to_owned();
        NewFile { path: path.into(), role, text: Text::lazy(move || text.clone()) }
    };
    text.split("\n//- ").skip(1).map(file).collect()
}

pub fn database(text: &str) -> Database {
    database_with(text, Options::default())
}

pub fn database_with(text: &str, options: Options) -> Database {
    let mut db = Database::new(jdk(), options);
    db.set_files(files(text));
    db
}

/// Asserts that exactly the marked lines have errors, one each, and that these hold the marked words.
pub fn assert_marked_errors(db: &Database) {
    let mut faults = Vec::new();
    for &file in all_files(db) {
        let (path, text) = (file.path(db), file.text(db));
        let line_of = |span| text[..locate(db, span).1.start().into()].matches('\n').count();
        let mut found: Vec<_> =
            file_diagnostics(db, file).into_iter().map(|it| (line_of(it.span), it.message)).collect();
        for (index, line) in text.lines().enumerate() {
            let Some((_, words)) = line.split_once("// error: ") else { continue };
            match found.iter().position(|(line, message)| *line == index && message.contains(words)) {
                Some(position) => drop(found.remove(position)),
                None => faults.push(format!("{path}:{}: no error with `{words}`", index + 1)),
            }
        }
        faults.extend(found.iter().map(|(line, message)| format!("{path}:{}: unexpected `{message}`", line + 1)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
