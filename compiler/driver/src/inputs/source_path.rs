//! The sources that javac would find by itself.

use std::collections::{BTreeMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_semantics::Text;

use super::{Files, MODULE_INFO, class_at, on_demand};
use crate::encoding::Encoding;
use crate::{Options, files};

/// The other files on the source path, by class, less those that javac passes over for a newer class file.
pub(super) fn implicit_sources(options: &Options, sources: &Files) -> BTreeMap<String, Utf8PathBuf> {
    let class_folders: Vec<_> = options.class_path().into_iter().filter(|entry| entry.is_dir()).collect();
    let has_newer_class = |class: &str, source: &Utf8Path| {
        let compiled = class_folders.iter().find_map(|folder| files::stamp(&folder.join(format!("{class}.class"))));
        compiled.zip(files::stamp(source)).is_some_and(|(compiled, source)| compiled.modified >= source.modified)
    };
    let prefers_source = options.javac.suffix("-Xprefer:") == Some("source");
    let named: HashSet<_> = sources.keys().map(|source| files::absolute(source)).collect();
    let mut found = BTreeMap::new();
    for root in options.source_path() {
        let mut texts: Vec<_> = sources.values().map(|input| input.text.clone()).collect();
        let prune = options.javac.value("--source-path").is_none();
        for file in java_files(&root, prune.then_some(&mut texts), &named) {
            let class = class_at(&root, &file);
            if prefers_source || !has_newer_class(&class, &file) {
                found.entry(class).or_insert(file);
            }
        }
    }
    found
}

/// The Java files in the folders below `root` that could be packages, less the `named` ones.
///
/// The default class path is the working folder, which may be huge. So with `texts`, a folder near the top is entered
/// only once its name occurs in them, or in a file that has been found.
fn java_files(root: &Utf8Path, mut texts: Option<&mut Vec<Text>>, named: &HashSet<Utf8PathBuf>) -> Vec<Utf8PathBuf> {
    const PRUNED_DEPTH: usize = 2;
    const MAX_DEPTH: usize = 40;
    let is_identifier = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
    let mut found = Vec::new();
    let mut waiting = vec![(root.to_owned(), 0)];
    let mut unmentioned = Vec::new();
    let mut retried_at = 0;
    while let Some((folder, depth)) = waiting.pop() {
        let name = folder.file_name().unwrap_or_default();
        let near_top = texts.as_deref().filter(|_| (1..=PRUNED_DEPTH).contains(&depth));
        if near_top.is_some_and(|texts| !texts.iter().any(|text| mentions(text.as_str(), name))) {
            unmentioned.push((folder, depth));
        } else {
            for entry in folder.read_dir_utf8().into_iter().flatten().flatten() {
                let stem = entry.file_name().strip_suffix(".java");
                if stem.is_some_and(|stem| is_identifier(stem) || (depth == 0 && stem == MODULE_INFO)) {
                    found.extend(Some(entry.into_path()).filter(|file| !named.contains(&files::absolute(file))));
                } else if depth < MAX_DEPTH && is_identifier(entry.file_name()) && entry.path().is_dir() {
                    waiting.push((entry.into_path(), depth + 1));
                }
            }
        }
        if let Some(texts) = texts.as_deref_mut().filter(|_| waiting.is_empty() && !unmentioned.is_empty()) {
            let fresh = &found[std::mem::replace(&mut retried_at, found.len())..];
            texts.splice(..0, fresh.iter().map(|file| on_demand(file, String::new(), Encoding::UTF_8).text));
            if !fresh.is_empty() {
                waiting.append(&mut unmentioned);
            }
        }
    }
    found
}

/// Whether the text could use `name` as a part of a package's name.
fn mentions(text: &str, name: &str) -> bool {
    let ends_part = |at: usize| text[at + name.len()..].trim_start().starts_with(['.', ';']);
    memchr::memmem::find_iter(text.as_bytes(), name).any(ends_part)
}
