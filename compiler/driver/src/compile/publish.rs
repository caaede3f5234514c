//! Moving what javac wrote to where it belongs, with the contracts of its classes.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_semantics::File;

use super::staging::{Staged, Staging};
use crate::contracts::{self, ClassFiles, TopLevel};
use crate::shipped;
use crate::{Error, Options, Result, Session, files};

/// A staged class file's module folder, if modules are compiled together, and its class.
fn class_of(options: &Options, staged: &Staged) -> Option<(String, String)> {
    let name = (staged.relative.extension() == Some("class")).then(|| files::class_at("".into(), &staged.relative))?;
    let has_modules = options.javac.value("--module-source-path").is_some();
    let (module, class) = if has_modules { name.split_once('/')? } else { ("", name.as_str()) };
    Some((module.to_owned(), class.to_owned()))
}

pub(super) fn class_files(options: &Options, staging: &Staging) -> ClassFiles {
    staging.staged_files().into_iter().filter_map(|staged| Some((class_of(options, &staged)?.1, staged.path))).collect()
}

/// Publishes the staged files, and returns each path that it wrote with the source that it comes from.
///
/// `kept` are the class files in the output folder that belong to this build and have not been compiled again.
pub(super) fn publish(
    session: &Session,
    staging: &Staging,
    kept: ClassFiles,
) -> Result<Vec<(Utf8PathBuf, Option<File>)>> {
    let (options, top_level) = (session.options(), TopLevel::of(&session.snapshot())?);
    let is_in_jar =
        |file: File| session.inputs.source_path.get(file.path(session.db())).is_some_and(|it| it.jar.is_some());
    let mut moves = Vec::new();
    // An edit to one class or sidecar can change the inferred frames of any other.
    let kept_roots = kept.keys().filter_map(|class| Some((top_level.around(class)?.0, options.output()?.to_owned())));
    let mut class_roots: BTreeMap<_, _> = kept_roots.collect();
    for staged in staging.staged_files() {
        let (module, class) = class_of(options, &staged).unwrap_or_default();
        let owner = top_level.around(&class);
        let destination = match (&staged.folder, owner) {
            (Some(folder), _) => folder.join(&staged.relative),
            (None, Some((_, file))) if is_in_jar(file) => staged.relative.clone(),
            (None, Some((_, file))) => {
                file.path(session.db()).with_file_name(staged.path.file_name().unwrap_or(&class))
            }
            (None, None) => beside_source(session, &staged.relative),
        };
        if let Some((name, _)) = owner {
            let root = staged.folder.as_ref().map_or_else(|| package_root(&destination, &class), |it| it.join(module));
            class_roots.insert(name, root);
        }
        moves.push((staged, destination, owner.map(|(_, file)| file)));
    }
    // Contracts go first: a class file without its contracts would bind nobody, while an old one beside new contracts
    // is known by its digest.
    let class_files = kept.into_iter().chain(class_files(options, staging)).collect();
    contracts::write_contracts(session, &top_level, &class_files, &class_roots)?;
    for folder in staging.named_folders() {
        std::fs::create_dir_all(folder).map_err(Error::cannot("create", folder))?;
    }
    moves.iter().try_for_each(|(staged, destination, _)| staged.publish(destination))?;
    options.output().map_or(Ok(()), shipped::remove_orphans)?;
    Ok(moves.into_iter().map(|(_, destination, file)| (destination, file)).collect())
}

/// Where a file such as `package-info.class` goes when there is no `-d`.
fn beside_source(session: &Session, relative: &Utf8Path) -> Utf8PathBuf {
    let source = relative.with_extension("java");
    let mut sources = session.inputs.sources.keys().filter(|_| relative.extension() == Some("class"));
    sources
        .find(|path| files::absolute(path).ends_with(&source))
        .map_or(relative.into(), |it| it.with_extension("class"))
}

/// The folder to put on a class path for this class file, or its own if its path does not follow its package.
fn package_root(class_file: &Utf8Path, class: &str) -> Utf8PathBuf {
    let class_file = files::absolute(class_file);
    let follows_package = class_file.with_extension("").ends_with(class);
    let depth = if follows_package { class.split('/').count() } else { 1 };
    class_file.ancestors().nth(depth).unwrap_or(&class_file).to_owned()
}
