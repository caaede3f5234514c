//! Source files and sidecars.

use std::sync::{Arc, OnceLock};

use camino::Utf8PathBuf;
use salsa::plumbing::{AsId, FromId};

use super::{Db, all_files};
use crate::model::{Anchor, ClassId};

/// Why a file is in the compilation. One that is read on demand names the top-level class that its path stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileRole {
    Source,
    SourcePath(ClassId),
    Sidecar(ClassId),
    DependencySidecar(ClassId),
    BuiltInSidecar(ClassId),
}

/// The text of a file, which need not be read before a query wants it.
#[derive(Clone)]
pub struct Text(Arc<LazyText>);

struct LazyText {
    text: OnceLock<String>,
    read: Box<dyn Fn() -> String + Send + Sync>,
}

#[derive(Clone)]
pub struct NewFile {
    pub path: Utf8PathBuf,
    pub role: FileRole,
    pub text: Text,
}

#[salsa::input]
#[derive(Debug, PartialOrd, Ord)]
pub struct File {
    pub path: Utf8PathBuf,
    #[returns(copy)]
    pub role: FileRole,
    pub(super) content: Text,
}

impl File {
    pub fn text(self, db: &dyn Db) -> &str {
        self.content(db).as_str()
    }

    /// Item 0 is the whole file.
    pub fn anchor(self, item: u32) -> Anchor {
        Anchor { file: self.as_id().index(), item, nested: 0 }
    }
}

impl Anchor {
    pub fn file(self) -> File {
        File::from_id(salsa::Id::from_index(self.file))
    }
}

impl FileRole {
    pub fn is_sidecar(self) -> bool {
        !matches!(self, FileRole::Source | FileRole::SourcePath(_))
    }
}

impl Text {
    pub fn lazy(read: impl Fn() -> String + Send + Sync + 'static) -> Text {
        Text(Arc::new(LazyText { text: OnceLock::new(), read: Box::new(read) }))
    }

    pub fn as_str(&self) -> &str {
        self.0.text.get_or_init(&self.0.read)
    }

    pub(super) fn is_read(&self) -> bool {
        self.0.text.get().is_some()
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Text {
        Text(Arc::new(LazyText { text: OnceLock::from(text.into()), read: Box::new(String::new) }))
    }
}

/// Nothing depends on a text that was never read, but it must give way to its successor, so it equals no other.
impl PartialEq for Text {
    fn eq(&self, new: &Text) -> bool {
        Arc::ptr_eq(&self.0, &new.0) || (self.is_read() && self.as_str() == new.as_str())
    }
}

impl NewFile {
    pub fn source(path: impl Into<Utf8PathBuf>, text: impl Into<Text>) -> NewFile {
        NewFile { path: path.into(), role: FileRole::Source, text: text.into() }
    }
}

/// The files that were given to be compiled.
#[salsa::tracked(returns(deref))]
pub fn source_files(db: &dyn Db) -> Vec<File> {
    all_files(db).iter().copied().filter(|file| file.role(db) == FileRole::Source).collect()
}
