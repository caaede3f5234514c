//! `lib/ct.sym`: the API of earlier releases, as class files named `RELEASES/MODULE/PACKAGE/CLASS.sig`.

use std::collections::BTreeSet;

use camino::Utf8Path;
use rustc_hash::{FxHashMap, FxHashSet};

use super::archive::Archive;
use super::{folder_and_ancestors, split_package};
use crate::Error;

pub(crate) struct Symbols {
    archive: Archive,
    /// For each package, its classes' modules, names and entries. Descriptors lie in the empty package.
    packages: FxHashMap<String, Vec<Symbol>>,
    folders: FxHashSet<String>,
}

struct Symbol {
    module: String,
    class: String,
    index: usize,
}

impl Symbols {
    pub fn open(path: &Utf8Path, release: u32) -> Result<Symbols, Error> {
        let digit = char::from_digit(release, 36).ok_or(Error::UnsupportedRelease(release))?.to_ascii_uppercase();
        let archive = Archive::open(path)?;
        let mut packages = FxHashMap::<String, Vec<Symbol>>::default();
        archive.for_each_file(|index, name| {
            let Some((_, rest)) = name.split_once('/').filter(|(releases, _)| releases.contains(digit)) else { return };
            let Some((module, class)) = rest.strip_suffix(".sig").and_then(|rest| rest.split_once('/')) else { return };
            let (package, class) = split_package(class);
            packages.entry(package.into()).or_default().push(Symbol {
                module: module.into(),
                class: class.into(),
                index,
            });
        });
        if !packages.contains_key("java/lang") {
            return Err(Error::UnsupportedRelease(release));
        }
        let folders = packages.keys().flat_map(|package| folder_and_ancestors(package)).map(str::to_owned).collect();
        Ok(Symbols { archive, packages, folders })
    }

    pub fn path(&self) -> &Utf8Path {
        &self.archive.path
    }

    fn symbols(&self, package: &str) -> impl Iterator<Item = &Symbol> {
        self.packages.get(package).into_iter().flatten()
    }

    pub fn modules_of_package(&self, package: &str) -> Vec<&str> {
        self.symbols(package).map(|symbol| symbol.module.as_str()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.folders.contains(folder)
    }

    pub fn read_class(&self, module: &str, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let (package, class) = split_package(name);
        let symbol = self.symbols(package).find(|symbol| symbol.class == class && symbol.module == module);
        symbol.map(|symbol| self.archive.read(symbol.index)).transpose()
    }
}
