//! The database, its inputs, and the keys of queries.

mod files;
mod keys;
mod options;
mod sightings;

use std::cell::RefCell;
use std::sync::Arc;

use camino::Utf8Path;
use jvouch_classfile::ClassPath;
use rustc_hash::FxHashMap;
use salsa::{Durability, Setter};

pub use files::*;
pub use keys::*;
pub use options::*;
pub use sightings::*;

use crate::Processors;
use crate::declared::LocalSites;
use crate::model::{Class, ClassId, Origin};

#[salsa::db]
pub trait Db: salsa::Database {
    #[doc(hidden)]
    fn tables(&self) -> &Tables;
}

/// What a handle keeps beside salsa. An entry never changes, so reading one is no dependency.
#[derive(Clone, Default)]
pub struct Tables {
    inputs: Option<Inputs>,
    /// Spares this handle the lock of salsa's interner.
    class_keys: RefCell<FxHashMap<ClassId, ClassKey>>,
    sightings: RefCell<Option<Sightings>>,
    pub(crate) local_sites: Arc<LocalSites>,
}

#[salsa::input]
pub(crate) struct Inputs {
    options: Options,
    class_path: Arc<ClassPath>,
    files: Vec<File>,
    shipped: FxHashMap<ClassId, Shipped>,
    processors: Processors,
}

/// What comes with a top-level class of the class path, beside its sidecars.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shipped {
    pub effects: String,
    pub nullable_by_default: bool,
    /// No code on the class path that jvouch has not seen can have been compiled against it.
    pub is_out_of_reach: bool,
}

/// One handle on a compilation. Clone it for each thread; a write waits until the clones are dropped.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    tables: Tables,
    /// Every file ever set, so that one which comes back keeps its identity.
    known_files: Arc<FxHashMap<(camino::Utf8PathBuf, FileRole), File>>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn tables(&self) -> &Tables {
        &self.tables
    }
}

impl Database {
    pub fn new(class_path: Arc<ClassPath>, options: Options) -> Database {
        Database::with_storage(salsa::Storage::new(None), class_path, options)
    }

    /// A database that tells `observer` of each query that it runs, in the form `name(key)`.
    pub fn observed(
        class_path: Arc<ClassPath>,
        options: Options,
        observer: impl Fn(String) + Send + Sync + 'static,
    ) -> Database {
        let callback = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                observer(format!("{database_key:?}"));
            }
        };
        Database::with_storage(salsa::Storage::new(Some(Box::new(callback))), class_path, options)
    }

    fn with_storage(storage: salsa::Storage<Self>, class_path: Arc<ClassPath>, options: Options) -> Database {
        let mut db = Database { storage, tables: Tables::default(), known_files: Arc::default() };
        db.tables.inputs = Some(
            Inputs::builder(options, class_path, Vec::new(), FxHashMap::default(), Processors::default())
                .durability(Durability::HIGH)
                .new(&db),
        );
        db
    }

    pub fn set_options(&mut self, new: Options) {
        if *options(self) != new {
            inputs(self).set_options(self).to(new);
        }
    }

    pub fn set_class_path(&mut self, class_path: Arc<ClassPath>) {
        inputs(self).set_class_path(self).to(class_path);
    }

    pub fn set_shipped(&mut self, shipped: FxHashMap<ClassId, Shipped>) {
        if *inputs(self).shipped(self) != shipped {
            inputs(self).set_shipped(self).to(shipped);
        }
    }

    pub fn set_processors(&mut self, new: Processors) {
        if *processors(self) != new {
            inputs(self).set_processors(self).to(new);
        }
    }

    /// Makes these the files of the compilation. What is as before invalidates nothing.
    pub fn set_files(&mut self, files: impl IntoIterator<Item = NewFile>) -> Vec<File> {
        let files: Vec<File> = files.into_iter().map(|file| self.update_file(file)).collect();
        if *inputs(self).files(self) != files {
            inputs(self).set_files(self).to(files.clone());
        }
        files
    }

    pub fn set_text(&mut self, file: File, text: Text) {
        if *file.content(self) != text {
            file.set_content(self).to(text);
        }
    }

    /// The file of the compilation that has this path.
    pub fn file(&self, path: &Utf8Path) -> Option<File> {
        all_files(self).iter().copied().find(|file| file.path(self) == path)
    }

    /// The files of the source path that queries have read so far, and which javac would compile too.
    pub fn implicit_sources(&self) -> Vec<File> {
        let is_used = |file: &File| matches!(file.role(self), FileRole::SourcePath(_)) && file.content(self).is_read();
        all_files(self).iter().copied().filter(is_used).collect()
    }

    fn update_file(&mut self, NewFile { path, role, text }: NewFile) -> File {
        let key = (path, role);
        if let Some(&file) = self.known_files.get(&key) {
            self.set_text(file, text);
            return file;
        }
        let is_fixed = matches!(role, FileRole::BuiltInSidecar(_) | FileRole::DependencySidecar(_));
        let file = File::builder(key.0.clone(), role, text)
            .durability(Durability::HIGH)
            .content_durability(if is_fixed { Durability::HIGH } else { Durability::LOW })
            .new(self);
        Arc::make_mut(&mut self.known_files).insert(key, file);
        file
    }
}

fn inputs(db: &dyn Db) -> Inputs {
    db.tables().inputs.expect("a database gets its inputs when it is made")
}

pub fn options(db: &dyn Db) -> &Options {
    inputs(db).options(db)
}

pub fn processors(db: &dyn Db) -> &Processors {
    inputs(db).processors(db)
}

pub fn class_path(db: &dyn Db) -> &ClassPath {
    inputs(db).class_path(db)
}

/// What the effects pass exported for a top-level class of the class path, when that class was compiled.
pub fn shipped_effects(db: &dyn Db, class: ClassId) -> Option<&str> {
    inputs(db).shipped(db).get(&class).map(|shipped| shipped.effects.as_str())
}

/// Whether only code that jvouch has seen can name this top-level class of the class path.
pub fn is_out_of_reach(db: &dyn Db, class: ClassId) -> bool {
    inputs(db).shipped(db).get(&class).is_some_and(|shipped| shipped.is_out_of_reach)
}

/// The top-level classes of the class path that came with contracts, in a fixed order.
pub fn shipped_classes(db: &dyn Db) -> Vec<ClassId> {
    let mut classes: Vec<_> = inputs(db).shipped(db).keys().copied().collect();
    classes.sort();
    classes
}

/// Whether `--nullable-by-default` holds for a class. A dependency keeps the meaning that it was proved with.
pub fn is_nullable_by_default(db: &dyn Db, id: ClassId) -> bool {
    match crate::class(db, id) {
        Some(Class { outer: Some(outer), .. }) => is_nullable_by_default(db, *outer),
        Some(Class { origin: Origin::Jdk, .. }) => false,
        Some(Class { origin: Origin::ClassPath, .. }) => {
            inputs(db).shipped(db).get(&id).map_or(options(db).nullable_by_default, |it| it.nullable_by_default)
        }
        _ => options(db).nullable_by_default,
    }
}

/// The files of every role.
pub fn all_files(db: &dyn Db) -> &[File] {
    inputs(db).files(db)
}

/// The version of Java that the sources are in.
pub fn source_level(db: &dyn Db) -> u32 {
    options(db).release.unwrap_or(LATEST_RELEASE)
}

/// The latest version of the language that is understood.
pub const LATEST_RELEASE: u32 = 25;
