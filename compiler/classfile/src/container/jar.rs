//! Jars, with their manifests and multi-release entries.

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::{folder_and_ancestors, split_package};
use crate::Error;

pub(crate) struct Jar {
    archive: Archive,
    /// The manifest's main section, with wrapped lines joined.
    manifest: Vec<String>,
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
        let mut jar = Jar { archive, manifest: main_section(&manifest.unwrap_or_default()), folders: <_>::default() };
        let multi_release = jar.attribute("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        jar.archive.for_each_file(|index, name| {
            let (version, name) = versioned(name).filter(|_| multi_release).unwrap_or((0, name));
            if version <= release {
                add_file(&mut jar.folders, name, Entry { index, release: version });
            }
        });
        Ok(jar)
    }

    pub fn path(&self) -> &Utf8Path {
        &self.archive.path
    }

    pub fn attribute(&self, wanted: &str) -> Option<&str> {
        let mut attributes = self.manifest.iter().filter_map(|line| line.split_once(':'));
        attributes.find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    }

    /// The jars and folders that the manifest adds to the class path. It spells them as URLs.
    pub fn manifest_class_path(&self) -> Vec<Utf8PathBuf> {
        let base = self.path().parent().unwrap_or(Utf8Path::new(""));
        (self.attribute("Class-Path").unwrap_or("").split_whitespace())
            .map(|url| percent_encoding::percent_decode_str(url.strip_prefix("file:").unwrap_or(url)))
            .map(|path| base.join(&*path.decode_utf8_lossy()))
            .collect()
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

fn main_section(manifest: &[u8]) -> Vec<String> {
    // Lines wrap at a byte count, even inside a character, so they are joined before they are decoded.
    let mut lines: Vec<Vec<u8>> = Vec::new();
    for line in manifest.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line)) {
        match (line, lines.last_mut()) {
            ([], _) => break,
            ([b' ', rest @ ..], Some(last)) => last.extend(rest),
            _ => lines.push(line.to_vec()),
        }
    }
    lines.iter().map(|line| String::from_utf8_lossy(line).into_owned()).collect()
}
