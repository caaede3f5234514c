//! The things that hold class files: folders, jars, the runtime image and `ct.sym`.

mod archive;
mod image;
mod jar;
mod manifest;
mod symbols;

use std::io::ErrorKind;
use std::time::UNIX_EPOCH;

use camino::{Utf8Path, Utf8PathBuf};

use crate::Error;
pub(crate) use image::Image;
pub(crate) use jar::Jar;
pub(crate) use symbols::Symbols;

/// An entry of a class path or a module path.
pub(crate) enum Container {
    Folder(Utf8PathBuf),
    Jar(Jar),
}

impl Container {
    /// Opens what is at `path`. Like javac, it lets a path that leads nowhere stand for an empty folder.
    pub fn open(path: &Utf8Path, release: u32) -> Result<Container, Error> {
        if path.is_file() { Jar::open(path, release).map(Container::Jar) } else { Ok(Container::Folder(path.into())) }
    }

    pub fn path(&self) -> &Utf8Path {
        match self {
            Container::Folder(path) => path,
            Container::Jar(jar) => jar.path(),
        }
    }

    pub fn read(&self, entry: &str) -> Result<Option<Vec<u8>>, Error> {
        match self {
            Container::Jar(jar) => jar.read(entry),
            Container::Folder(folder) => match std::fs::read(folder.join(entry)) {
                Ok(bytes) => Ok(Some(bytes)),
                Err(error) if is_absence(error.kind()) => Ok(None),
                Err(error) => Err(Error::unreadable(folder.join(entry), error)),
            },
        }
    }

    pub fn has_file(&self, entry: &str) -> bool {
        match self {
            Container::Jar(jar) => jar.has_file(entry),
            Container::Folder(folder) => folder.join(entry).is_file(),
        }
    }

    /// When a file was modified, in milliseconds since 1970, as javac compares it.
    pub fn modified(&self, entry: &str) -> Option<i64> {
        match self {
            Container::Jar(jar) => jar.modified(entry),
            Container::Folder(folder) => {
                let age = folder.join(entry).metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
                age.as_millis().try_into().ok()
            }
        }
    }

    /// Whether javac comes to `one` first when it lists the folder that holds both files.
    pub fn lists_before(&self, one: &str, other: &str) -> bool {
        match self {
            // Java's zip file system lists a folder from its last entry to its first.
            Container::Jar(jar) => jar.position(one) > jar.position(other),
            Container::Folder(_) => {
                let files = self.files_in(split_package(one).0);
                let position = |entry| files.iter().position(|file| file == split_package(entry).1);
                position(one) < position(other)
            }
        }
    }

    /// The names of the files that lie directly in a folder.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        match self {
            Container::Jar(jar) => jar.files_in(folder),
            Container::Folder(root) => (root.join(folder).read_dir_utf8().into_iter().flatten().flatten())
                .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()))
                .map(|entry| entry.file_name().to_owned())
                .collect(),
        }
    }

    pub fn has_package(&self, package: &str) -> bool {
        match self {
            Container::Jar(jar) => jar.has_package(package),
            Container::Folder(_) => self.files_in(package).iter().any(|file| file.ends_with(".class")),
        }
    }

    /// Whether the folder exists, even if it holds only other folders.
    pub fn has_folder(&self, folder: &str) -> bool {
        match self {
            Container::Jar(jar) => jar.has_folder(folder),
            Container::Folder(root) => root.join(folder).is_dir(),
        }
    }
}

fn is_absence(kind: ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory | ErrorKind::InvalidFilename
    )
}

/// Splits `java/util/List` into its package and the rest.
pub(crate) fn split_package(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

/// `a/b/c`, `a/b`, `a`.
fn folder_and_ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| folder.rsplit_once('/').map(|(parent, _)| parent))
}
