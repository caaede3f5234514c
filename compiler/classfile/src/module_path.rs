//! Finding the modules on a module path.

use camino::{Utf8Path, Utf8PathBuf};

use crate::class_path::parse_class;
use crate::container::{Container, Jar};
use crate::{Error, Exports, ModuleDescriptor};

/// Each entry is a module or a folder of modules.
pub(crate) fn open(entries: &[Utf8PathBuf], release: u32) -> Result<Vec<(ModuleDescriptor, Container)>, Error> {
    let mut modules = Vec::new();
    for path in entries.iter().flat_map(|entry| candidates(entry)) {
        let container = match path.extension() {
            Some("jmod") if path.is_file() => Container::Jar(Jar::open_jmod(&path)?),
            _ => Container::open(&path, release)?,
        };
        let descriptor = match (container.read("module-info.class")?, &container) {
            (Some(bytes), _) => parse_class(&bytes, "module-info", &path)?.module,
            (None, Container::Jar(jar)) => Some(automatic_module(jar)),
            (None, Container::Folder(_)) => None,
        };
        modules.extend(descriptor.map(|descriptor| (descriptor, container)));
    }
    Ok(modules)
}

fn candidates(entry: &Utf8Path) -> Vec<Utf8PathBuf> {
    if entry.is_file() || entry.join("module-info.class").is_file() {
        return vec![entry.to_owned()];
    }
    let children = entry.read_dir_utf8().into_iter().flatten().flatten().map(|child| child.into_path());
    let may_be_module = |child: &Utf8PathBuf| child.is_dir() || matches!(child.extension(), Some("jar" | "jmod"));
    let mut modules: Vec<_> = children.filter(may_be_module).collect();
    modules.sort();
    modules
}

fn automatic_module(jar: &Jar) -> ModuleDescriptor {
    let name = jar.manifest.attribute("Automatic-Module-Name").map(str::to_owned);
    let mut packages: Vec<_> = jar.packages().collect();
    packages.sort_unstable();
    ModuleDescriptor {
        name: name.unwrap_or_else(|| name_from_file(jar.path().file_stem().unwrap_or_default())),
        automatic: true,
        exports: packages.into_iter().map(|package| Exports { package: package.into(), to: Vec::new() }).collect(),
        ..ModuleDescriptor::default()
    }
}

/// `commons-cli-1.9.0` gives `commons.cli`.
fn name_from_file(stem: &str) -> String {
    let starts_version = |&(dash, _): &(usize, &str)| {
        let number = stem[dash + 1..].split('.').next().unwrap_or_default();
        !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
    };
    let name = stem.match_indices('-').find(starts_version).map_or(stem, |(dash, _)| &stem[..dash]);
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(".")
}
