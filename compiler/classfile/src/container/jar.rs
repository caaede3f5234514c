//! Jars, with their multi-release entries, and jmod files.

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::manifest::Manifest;
use super::{folder_and_ancestors, split_package};
use crate::Error;

pub(crate) struct Jar {
    archive: Archive,
    pub manifest: Manifest,
    folders: FxHashMap<String, Folder>,
}

#[derive(Default)]
struct Folder {
    files: FxHashMap<String, Entry>,
    has_classes: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    index: usize,
    /// The release that the entry is for, or zero for all.
    release: u32,
}

impl Jar {
    pub fn open(path: &Utf8Path, release: u32) -> Result<Jar, Error> {
        let archive = Archive::open(path)?;
        let manifest = archive.index_of("META-INF/MANIFEST.MF").map(|index| archive.read(index)).transpose()?;
        let manifest = Manifest::parse(&manifest.unwrap_or_default());
        let multi_release = path.extension() == Some("jar")
            && manifest.attribute("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let mut folders = FxHashMap::default();
        archive.for_each_file(|index, name| {
            let (version, name) = versioned(name).filter(|_| multi_release).unwrap_or((0, name));
            if version <= release {
                add_file(&mut folders, name, Entry { index, release: version });
            }
        });
        Ok(Jar { archive, manifest, folders })
    }

    /// A jmod file is a zip file behind a short header, with what a jar would hold in its folder `classes`.
    pub fn open_jmod(path: &Utf8Path) -> Result<Jar, Error> {
        let (archive, mut folders) = (Archive::open(path)?, FxHashMap::default());
        archive.for_each_file(|index, name| {
            if let Some(name) = name.strip_prefix("classes/") {
                add_file(&mut folders, name, Entry { index, release: 0 });
            }
        });
        Ok(Jar { archive, manifest: Manifest::default(), folders })
    }

    pub fn path(&self) -> &Utf8Path {
        &self.archive.path
    }

    fn entry(&self, name: &str) -> Option<&Entry> {
        let (folder, file) = split_package(name);
        self.folders.get(folder)?.files.get(file)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.entry(name).is_some()
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        self.entry(name).map(|entry| self.archive.read(entry.index)).transpose()
    }

    pub fn modified(&self, name: &str) -> Option<i64> {
        self.archive.modified(self.entry(name)?.index)
    }

    /// Where the entry stands in the archive's directory.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.entry(name).map(|entry| entry.index)
    }

    /// The paths of the files that have an extension, without it, sorted.
    pub fn entries(&self, extension: &str) -> Vec<String> {
        let mut entries = Vec::new();
        for (name, folder) in &self.folders {
            let stems = folder.files.keys().filter_map(|file| file.strip_suffix(extension)?.strip_suffix('.'));
            entries.extend(stems.map(|stem| if name.is_empty() { stem.to_owned() } else { format!("{name}/{stem}") }));
        }
        entries.sort_unstable();
        entries
    }

    pub fn files_in(&self, folder: &str) -> Vec<String> {
        self.folders.get(folder).map(|folder| folder.files.keys().cloned().collect()).unwrap_or_default()
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.folders.contains_key(folder)
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.folders.get(package).is_some_and(|folder| folder.has_classes)
    }

    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.folders.iter().filter(|(_, folder)| folder.has_classes).map(|(name, _)| name.as_str())
    }
}

fn add_file(folders: &mut FxHashMap<String, Folder>, name: &str, entry: Entry) {
    let (folder, file) = split_package(name);
    if !folders.contains_key(folder) {
        for missing in folder_and_ancestors(folder) {
            folders.entry(missing.to_owned()).or_default();
        }
    }
    let Some(folder) = folders.get_mut(folder) else { return };
    folder.has_classes |= file.ends_with(".class");
    let kept = folder.files.entry(file.to_owned()).or_insert(entry);
    if kept.release < entry.release {
        *kept = entry;
    }
}

fn versioned(name: &str) -> Option<(u32, &str)> {
    let (version, name) = name.strip_prefix("META-INF/versions/")?.split_once('/')?;
    Some((version.parse().ok()?, name))
}
