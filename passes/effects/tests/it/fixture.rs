//! Builds from text, and their summaries as text.

use jvouch_fixture::built_in_specs;
use std::process::Command;
use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassPath, ClassPathOptions, Jdk};
use jvouch_contracts::HeapField;
use jvouch_effects::{Node, Object, Root, Summary, summary};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::{Database, FileRole, NewFile, Options, class, field, file_diagnostics};

pub struct Build {
    pub db: Database,
    queries: Arc<Mutex<Vec<String>>>,
}

const IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*;\n";

impl Build {
    pub fn of(files: &[&str]) -> Build {
        Build::against(None, files)
    }

    /// Each file is checked, as a run does before it asks for effects.
    pub fn against(library: Option<&Utf8Path>, files: &[&str]) -> Build {
        let mut options = ClassPathOptions::new(Jdk::discover().unwrap());
        options.class_path = library.into_iter().map(Utf8PathBuf::from).collect();
        let queries = Arc::<Mutex<Vec<String>>>::default();
        let log = queries.clone();
        let observer = move |query| log.lock().unwrap().push(query);
        let mut db = Database::observed(Arc::new(ClassPath::open(options).unwrap()), Options::default(), observer);
        let sources =
            files.iter().enumerate().map(|(n, it)| NewFile::source(format!("F{n}.java"), [IMPORTS, it].concat()));
        let files = db.set_files(built_in_specs().chain(sources));
        for file in files.into_iter().filter(|it| it.role(&db) == FileRole::Source) {
            assert_eq!(file_diagnostics(&db, file)[..], []);
        }
        Build { db, queries }
    }

    pub fn edit(&mut self, index: usize, text: &str) {
        let file = self.db.file(Utf8Path::new(&format!("F{index}.java"))).unwrap();
        self.db.set_text(file, [IMPORTS, text].concat().into());
    }

    /// How often the query has run since the last call.
    pub fn runs(&self, query: &str) -> usize {
        let run = std::mem::take(&mut *self.queries.lock().unwrap());
        run.iter().filter(|it| it.split('(').next() == Some(query)).count()
    }

    /// Looks up a method by a name of the form `Class.method`.
    pub fn method(&self, name: &str) -> MethodId {
        let (owner, name) = name.split_once('.').unwrap();
        class(&self.db, ClassId::named(owner)).unwrap().methods.iter().find(|it| it.name == name).unwrap().id
    }

    pub fn summary(&self, name: &str) -> &Summary {
        summary(&self.db, Node::Method(self.method(name)))
    }

    /// The written fields of classes outside the JDK, as in `p0.next.count` or `*.count`.
    pub fn writes(&self, name: &str) -> String {
        let mut paths = Vec::new();
        for (written, objects) in &self.summary(name).writes {
            let HeapField::Declared(written) = *written else { continue };
            for object in objects.iter().filter(|_| !jvouch_contracts::is_in_jdk(&self.db, written.class)) {
                let (root, fields) = match object {
                    Object::Path(Root::This, fields) => ("this.".into(), &fields[..]),
                    Object::Path(Root::Parameter(index), fields) => (format!("p{index}."), &fields[..]),
                    Object::Path(Root::Statics, fields) => (String::new(), &fields[..]),
                    _ => ("*.".into(), &[][..]),
                };
                let names: Vec<_> = fields.iter().chain([&written]).map(|it| &*field(&self.db, *it).name).collect();
                paths.push(root + &names.join("."));
            }
        }
        paths.sort();
        paths.join(" ")
    }

    pub fn throws(&self, name: &str) -> String {
        let thrown = self.summary(name).throws.iter().map(|it| it.0.rsplit('/').next().unwrap().to_owned());
        thrown.collect::<Vec<_>>().join(" ")
    }
}

/// Compiles the text with javac, in a folder that is kept so that a failure can be inspected.
pub fn compile(folder: &str, text: &str) -> Utf8PathBuf {
    let folder = Utf8Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("Library.java"), text).unwrap();
    let mut javac = Command::new(Jdk::discover().unwrap().tool("javac"));
    xtask::run(javac.current_dir(&folder).args(["-J-XX:TieredStopAtLevel=1", "-d", "out", "Library.java"])).unwrap();
    folder.join("out")
}
