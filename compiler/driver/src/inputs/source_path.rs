//! The sources that javac would find by itself.

use std::collections::HashSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassPath, Declaration};
use jvouch_semantics::Text;

use super::{Files, Input, MODULE_INFO, class_at, unchanged};
use crate::encoding::Encoding;
use crate::{Options, Result, files};

/// The files that javac reads if it needs their classes, less the named `sources`. Each is read on demand.
pub(super) fn list(options: &Options, class_path: &Arc<ClassPath>, sources: &Files, earlier: &Files) -> Result<Files> {
    let encoding = options.encoding()?;
    let named: HashSet<_> = sources.keys().map(|source| files::absolute(source)).collect();
    // A compile notices a source that the pruning has missed by its class file, which -implicit:none does not write.
    let prunes = options.javac.value("--source-path").is_none() && !options.compiles_named_sources_only();
    let mut found = Files::new();
    let mut add = |path: Utf8PathBuf, class: String, jar: Option<Utf8PathBuf>| {
        let input = unchanged(&path, earlier).unwrap_or_else(|| {
            let stamp = files::stamp(jar.as_deref().unwrap_or(&path));
            let unread = Input { text: "".into(), stamp, garbled: false, class, jar };
            let (class_path, path, input) = (class_path.clone(), path.clone(), unread.clone());
            Input { text: Text::lazy(move || read_afresh(&class_path, &path, &input, encoding)), ..unread }
        });
        found.insert(path, input);
    };
    for root in class_path.source_roots() {
        let in_jar = class_path.jar_entries(root, "java");
        let jar = in_jar.is_some().then(|| root.to_owned());
        let classes = in_jar.unwrap_or_else(|| {
            let mut texts: Vec<_> = sources.values().map(|input| input.text.clone()).collect();
            java_files(root, prunes.then_some(&mut texts), &named).iter().map(|file| class_at(root, file)).collect()
        });
        let mut classes: Vec<_> = classes.into_iter().filter(|class| class != MODULE_INFO).collect();
        classes.sort_unstable();
        for class in classes.into_iter().filter(|class| class_path.find_source(class) == Some(root)) {
            add(root.join(format!("{class}.java")), class, jar.clone());
        }
    }
    for module in &class_path.options().compiled_modules {
        if let Declaration::Source(file, _) = &module.declaration
            && !named.contains(&files::absolute(file))
        {
            add(file.clone(), MODULE_INFO.to_owned(), None);
        }
    }
    Ok(found)
}

/// The text of a file of the source path. One that cannot be read is empty, so its class is reported as missing.
pub(crate) fn read_afresh(class_path: &ClassPath, path: &Utf8Path, input: &Input, encoding: Encoding) -> String {
    let bytes = match &input.jar {
        Some(jar) => class_path.read(jar, &format!("{}.java", input.class)).ok().flatten(),
        None => std::fs::read(path).ok(),
    };
    encoding.decode(&bytes.unwrap_or_default()).0.into_owned()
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
                if stem.is_some_and(is_identifier) {
                    found.extend(Some(entry.into_path()).filter(|file| !named.contains(&files::absolute(file))));
                } else if depth < MAX_DEPTH && is_identifier(entry.file_name()) && entry.path().is_dir() {
                    waiting.push((entry.into_path(), depth + 1));
                }
            }
        }
        if let Some(texts) = texts.as_deref_mut().filter(|_| waiting.is_empty() && !unmentioned.is_empty()) {
            let fresh = &found[std::mem::replace(&mut retried_at, found.len())..];
            let read =
                |file: Utf8PathBuf| String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned();
            texts.splice(..0, fresh.iter().cloned().map(|file| Text::lazy(move || read(file.clone()))));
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
