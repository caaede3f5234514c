//! Moving what javac wrote to where it belongs, with the contracts of its classes.

use std::collections::{BTreeMap, HashMap};

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_semantics::model::{ClassId, Nesting};
use jvouch_semantics::{self as semantics, Database, File, FileRole};

use super::staging::{Staged, Staging};
use crate::contracts::{self, Contract};
use crate::session::passes;
use crate::{Error, Options, Result, Session, files};

/// The top-level classes of the sources, each with its file.
pub(super) struct TopLevel(HashMap<&'static str, File>);

impl TopLevel {
    pub fn of(session: &Session) -> Result<TopLevel> {
        let classes = session.snapshot().try_map(semantics::source_files(session.db()), |db, &file| {
            let is_top_level =
                |id: &&ClassId| semantics::class(db, **id).is_some_and(|it| it.nesting == Nesting::TopLevel);
            let classes = semantics::named_classes_in(db, file).iter().filter(is_top_level);
            classes.map(|class| (class.0.as_str(), file)).collect::<Vec<_>>()
        })?;
        Ok(TopLevel(classes.into_iter().flatten().collect()))
    }

    pub fn all(&self) -> impl Iterator<Item = (&'static str, File)> {
        self.0.iter().map(|(&class, &file)| (class, file))
    }

    /// The top-level class that a class such as `p/A$B$1` lies in.
    pub fn around(&self, class: &str) -> Option<(&'static str, File)> {
        let prefixes = class.match_indices('$').rev().map(|(at, _)| &class[..at]);
        let found = std::iter::once(class).chain(prefixes).find_map(|name| self.0.get_key_value(name));
        found.map(|(&name, &file)| (name, file))
    }
}

/// A staged class file's module folder, if modules are compiled together, and its class.
pub(super) fn class_of<'a>(options: &Options, staged: &'a Staged) -> Option<(&'a str, &'a str)> {
    let name = staged.relative.as_str().strip_suffix(".class")?;
    if options.javac.value("--module-source-path").is_some() { name.split_once('/') } else { Some(("", name)) }
}

/// Publishes the staged files, and returns each path that it wrote with the source that it comes from.
pub(super) fn publish(session: &Session, staging: &Staging) -> Result<Vec<(Utf8PathBuf, Option<File>)>> {
    let (options, top_level) = (session.options(), TopLevel::of(session)?);
    let is_in_jar =
        |file: File| session.inputs.source_path.get(file.path(session.db())).is_some_and(|it| it.jar.is_some());
    let mut moves = Vec::new();
    let mut class_roots = BTreeMap::new();
    for staged in staging.staged_files() {
        let (module, class) = class_of(options, &staged).unwrap_or_default();
        let owner = top_level.around(class);
        let destination = match (&staged.folder, owner) {
            (Some(folder), _) => folder.join(&staged.relative),
            (None, Some((_, file))) if is_in_jar(file) => staged.relative.clone(),
            (None, Some((_, file))) => file.path(session.db()).with_file_name(staged.path.file_name().unwrap_or(class)),
            (None, None) => beside_source(session, &staged.relative),
        };
        if let Some((name, file)) = owner {
            let root = staged.folder.as_ref().map_or_else(|| package_root(&destination, class), |it| it.join(module));
            class_roots.insert(name, (root, file));
        }
        moves.push((staged, destination, owner.map(|(_, file)| file)));
    }
    // Contracts go first: a class file without its contracts would bind nobody.
    write_contracts(session, &class_roots.into_iter().collect::<Vec<_>>())?;
    for folder in staging.named_folders() {
        std::fs::create_dir_all(folder).map_err(Error::cannot("create", folder))?;
    }
    moves.iter().try_for_each(|(staged, destination, _)| staged.publish(destination))?;
    options.output().map_or(Ok(()), contracts::remove_orphans)?;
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

/// Brings the resource of each class up to date, in the folder given beside it.
pub(super) fn write_contracts(session: &Session, classes: &[(&'static str, (Utf8PathBuf, File))]) -> Result<()> {
    let (snapshot, nullable_by_default) = (session.snapshot(), session.options().project.nullable_by_default);
    let ships = snapshot.has_obligations();
    let written = snapshot.try_map(classes, |db, (class, (root, file))| {
        if !ships {
            return files::remove_if_present(&contracts::resource_path(root, class));
        }
        let id = ClassId::named(class);
        Contract::new(sidecars(db, id, *file), passes::exported_effects(db, id), nullable_by_default).write(root, class)
    })?;
    written.into_iter().collect()
}

fn sidecars(db: &Database, class: ClassId, source: File) -> Vec<String> {
    let of_user = semantics::all_files(db).iter().copied().filter(|file| file.role(db) == FileRole::Sidecar(class));
    let specified = std::iter::once(source).chain(of_user).filter(|&file| semantics::parse(db, file).has_specs);
    specified.map(|file| jvouch_syntax::render_sidecar(semantics::expanded_parse(db, file))).collect()
}
