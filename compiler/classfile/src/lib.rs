//! Class files, and the jars, folders and JDK images that hold them.
//!
//! Class and package names are in the class file's own form throughout: `java/util/Map$Entry`, `java/util`.
//! Module names keep their dots. Nothing here caches a parsed class; the caller decides what to keep.

mod class_path;
pub mod code;
mod container;
mod jdk;
mod locations;
mod model;
mod module_graph;
mod module_path;
mod modules;
mod options;
mod platform;
mod read;
mod signature;
pub mod type_uses;

pub use class_path::{ClassPath, FoundClass, Resource};
pub use jdk::Jdk;
pub use model::*;
pub use options::{ClassPathOptions, CompiledModule, Declaration};
pub use read::outline::{CodeOutline, MemberName, MemberOutline};
pub use signature::{BaseType, ClassSignature, ClassType, MethodSignature, TypeArgument, TypeParameter, TypeSignature};

use camino::Utf8PathBuf;

/// Why bytes are not a class file, a signature or a runtime image.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(crate) &'static str);

/// A fault of the class path. Each message names the file to blame.
#[derive(Debug, Clone, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Error {
    #[error("cannot read {path}: {reason}")]
    Unreadable { path: Utf8PathBuf, reason: String },
    /// A damaged jar on a path, which javac takes for a fault of the command line.
    #[error("{0}")]
    BadPath(String),
    #[error("bad class file {entry} in {path}: {reason}")]
    BadClass { path: Utf8PathBuf, entry: String, reason: String },
    #[error("no JDK found: {0}")]
    NoJdk(String),
    #[error("release version {0} not supported")]
    UnsupportedRelease(u32),
}

impl Error {
    pub(crate) fn unreadable(path: impl Into<Utf8PathBuf>, reason: impl ToString) -> Self {
        Error::Unreadable { path: path.into(), reason: reason.to_string() }
    }
}
