//! Small file-system steps that several parts share.

use std::io::Write;
use std::time::SystemTime;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use crate::{Error, Result};

/// What changes when a file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub modified: SystemTime,
    length: u64,
    /// The inode, and when it last changed. No tool can set that back, as `cp -p` does the time of modification.
    identity: (u64, i64, i64),
}

pub(crate) fn stamp(path: &Utf8Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = Default::default();
    Some(Stamp { modified: metadata.modified().ok()?, length: metadata.len(), identity })
}

/// The absolute path with no `.` or `..`. Links are not followed.
pub fn absolute(path: &Utf8Path) -> Utf8PathBuf {
    let mut normal = Utf8PathBuf::new();
    for component in camino::absolute_utf8(path).unwrap_or_else(|_| path.to_owned()).components() {
        if component == Utf8Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

/// The files at any depth below a folder, in a fixed order. Hidden ones, such as editors' lock files, are left out.
pub fn files_below(folder: &Utf8Path, extension: &str) -> Vec<Utf8PathBuf> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries =
        walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    only_files(entries).filter(|file| file.extension() == Some(extension)).collect()
}

/// Every file below a folder, as a path from that folder.
pub(crate) fn relative_files(folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    let files = only_files(walkdir::WalkDir::new(folder).sort_by_file_name().into_iter());
    files.filter_map(|file| file.strip_prefix(folder).ok().map(Utf8Path::to_owned)).collect()
}

/// The class that a file's path below a root stands for, such as `p/A`.
pub(crate) fn class_at(root: &Utf8Path, file: &Utf8Path) -> String {
    file.strip_prefix(root).unwrap_or(file).with_extension("").as_str().replace(std::path::MAIN_SEPARATOR, "/")
}

fn only_files(entries: impl Iterator<Item = walkdir::Result<walkdir::DirEntry>>) -> impl Iterator<Item = Utf8PathBuf> {
    entries.flatten().filter(|entry| entry.file_type().is_file()).filter_map(|entry| entry.into_path().try_into().ok())
}

/// Writes a file, and the folders above it, so that no reader sees half of it.
pub fn write_whole(path: &Utf8Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_str().is_empty()).unwrap_or(".".into());
    let write = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let create = |path: &std::path::Path| std::fs::File::create_new(path);
        let mut partial = tempfile::Builder::new().prefix(".jvouch").make_in(folder, create)?;
        partial.write_all(bytes)?;
        partial.persist(path)?;
        Ok(())
    };
    write().map_err(Error::cannot("write", path))
}

pub(crate) fn remove_if_present(path: &Utf8Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(Error::cannot("remove", path)(error)),
        _ => Ok(()),
    }
}
