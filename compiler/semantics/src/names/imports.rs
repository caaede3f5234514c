//! The names that a file has from its imports and its package.

use super::{Finder, Found, Scope, modules};
use crate::db::{Db, File, class_path};
use crate::declared::{Import, ImportKind, enclosing_headers, file_index, header, preamble};
use crate::model::*;

/// For each import of the file, the class that it names or whose members it names.
#[salsa::tracked(returns(deref))]
pub(crate) fn import_targets(db: &dyn Db, file: File) -> Vec<Found> {
    preamble(db, file).imports.iter().map(|import| Finder::new(db).find_import_target(file, import)).collect()
}

/// The packages whose classes the file sees unless something shadows them, then those that come from modules.
#[salsa::tracked]
fn imported_packages(db: &dyn Db, file: File) -> [Vec<String>; 2] {
    let preamble = preamble(db, file);
    let named = |kind| preamble.imports.iter().filter(move |it| it.kind == kind).map(|it| dotted(&it.path));
    let packages = named(ImportKind::OnDemand).filter(|package| package_exists(db, package));
    let modules = named(ImportKind::Module).chain(preamble.is_compact.then(|| "java.base".to_owned()));
    [
        packages.chain(["java.lang".to_owned()]).collect(),
        modules.flat_map(|module| modules::packages_imported_with(db, file, Name::from(&module))).collect(),
    ]
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX)]
struct NameInFile {
    #[returns(copy)]
    place: (File, Name),
}

#[salsa::tracked(returns(copy))]
fn type_in_file(db: &dyn Db, key: NameInFile) -> Found {
    let (file, name) = key.place(db);
    Finder::new(db).find_through(file, name)
}

fn dotted(path: &[Name]) -> String {
    itertools::join(path, ".")
}

impl Finder<'_> {
    fn find_import_target(&self, file: File, import: &Import) -> Found {
        let path = match import.kind {
            ImportKind::Module => &[],
            ImportKind::StaticSingle => import.path.split_last().map_or(&[][..], |(_, class)| class),
            _ => &import.path[..],
        };
        self.find_qualified(&Scope::in_file(file.anchor(0)), path)
    }

    pub(super) fn find_in_file(&self, scope: &Scope, name: Name) -> Found {
        let find = |file| match self.unsettled {
            Some(_) => self.find_through(file, name),
            None => type_in_file(self.db, NameInFile::new(self.db, (file, name))),
        };
        let file = scope.anchor.file();
        let found = find(file);
        if found.is_final() || !file.role(self.db).is_sidecar() {
            return found;
        }
        // A sidecar's spec may name whatever the source could.
        let source = scope.class.and_then(|class| enclosing_headers(self.db, class).last()?.anchor);
        source.map_or(found, |source| found.or_else(|| find(source.file())))
    }

    fn find_through(&self, file: File, name: Name) -> Found {
        let scope = &Scope::in_file(file.anchor(0));
        let packages = imported_packages(self.db, file);
        let in_packages = |packages: &[String]| {
            let found = packages.iter().map(|package| self.in_package(scope, package, name));
            found.fold(Found::Nothing, Found::beside)
        };
        self.find_imported(file, name, |import| import.path.last() == Some(&name) && import.is_single())
            .or_else(|| self.in_package(scope, &preamble(self.db, file).package, name))
            .or_else(|| self.find_imported(file, name, |import| !import.is_single()).beside(in_packages(&packages[0])))
            .or_else(|| in_packages(&packages[1]))
    }

    /// Looks in the classes that the chosen imports name.
    fn find_imported(&self, file: File, name: Name, is_chosen: impl Fn(&Import) -> bool) -> Found {
        let scope = Scope::in_file(file.anchor(0));
        let mut best = Found::Nothing;
        for (index, import) in preamble(self.db, file).imports.iter().enumerate().filter(|it| is_chosen(it.1)) {
            let target = match self.unsettled {
                Some(_) => self.find_import_target(file, import),
                None => import_targets(self.db, file)[index],
            };
            let found = match (import.kind, target.class()) {
                (ImportKind::Single, Some(class)) => return Found::Class(class),
                (ImportKind::Single, None) => Found::Unknown,
                (ImportKind::Module, _) | (_, None) => Found::Nothing,
                // As in javac, inherited member classes are left out.
                (ImportKind::OnDemand, Some(class)) => {
                    let is_declared = |it| header(self.db, it).is_some_and(|it| it.outer == Some(class));
                    Some(self.member(&scope, class, name))
                        .filter(|it| it.class().is_some_and(is_declared))
                        .unwrap_or(Found::Nothing)
                }
                (ImportKind::StaticSingle | ImportKind::StaticOnDemand, Some(class)) => {
                    let is_static = |it| header(self.db, it).is_some_and(|it| it.flags.contains(Flags::STATIC));
                    Some(self.member(&scope, class, name))
                        .filter(|it| it.class().is_none_or(is_static))
                        .unwrap_or(Found::Nothing)
                }
            };
            best = best.beside(found);
        }
        best
    }
}

impl Import {
    fn is_single(&self) -> bool {
        matches!(self.kind, ImportKind::Single | ImportKind::StaticSingle)
    }
}

/// The imports in force at `scope`, each with its target. A sidecar has those of the source too.
fn imports_at<'db>(db: &'db dyn Db, scope: &Scope) -> impl Iterator<Item = (&'db Import, Found)> {
    let file = scope.anchor.file();
    let source = scope.class.filter(|_| file.role(db).is_sidecar()).and_then(|class| header(db, class)?.anchor);
    let files = [file].into_iter().chain(source.map(Anchor::file));
    files.flat_map(move |file| preamble(db, file).imports.iter().zip(import_targets(db, file).iter().copied()))
}

/// The classes of `import static C.name;`.
pub fn single_static_imports(db: &dyn Db, scope: &Scope, name: Name) -> Vec<ClassId> {
    let imports =
        imports_at(db, scope).filter(|(it, _)| it.kind == ImportKind::StaticSingle && it.path.last() == Some(&name));
    imports.filter_map(|(_, target)| target.class()).collect()
}

/// The classes of `import static C.*;`.
pub fn static_imports_on_demand(db: &dyn Db, scope: &Scope) -> Vec<ClassId> {
    let imports = imports_at(db, scope).filter(|(import, _)| import.kind == ImportKind::StaticOnDemand);
    imports.filter_map(|(_, target)| target.class()).collect()
}

/// Whether a static import whose error is reported was meant to give this name.
pub fn has_broken_static_import(db: &dyn Db, scope: &Scope, name: Name) -> bool {
    imports_at(db, scope).any(|(import, target)| match import.kind {
        ImportKind::StaticSingle => import.path.last() == Some(&name) && target.class().is_none(),
        ImportKind::StaticOnDemand => target.class().is_none(),
        _ => false,
    })
}

/// Whether a package, named with dots, holds a class.
pub fn package_exists(db: &dyn Db, package: &str) -> bool {
    file_index(db).packages.contains_key(&Name::from(package))
        || class_path(db).package_exists(&package.replace('.', "/"))
}
