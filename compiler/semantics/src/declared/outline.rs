//! A file's package, imports and classes, and the file of each class. Nothing here is resolved.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode, TokenExt, ast};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::items::{file_syntax, member_items};
use crate::db::{Db, File, FileRole, all_files, options, source_files};
use crate::model::{Anchor, ClassId, Name};

/// The identifiers of a qualified name.
pub(crate) type Path = SmallVec<[Name; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImportKind {
    Single,
    OnDemand,
    StaticSingle,
    StaticOnDemand,
    Module,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Import {
    pub kind: ImportKind,
    pub path: Path,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ClassEntry {
    pub id: ClassId,
    pub anchor: Anchor,
    pub outer: Option<ClassId>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Preamble {
    /// With dots.
    pub package: Name,
    pub imports: Vec<Import>,
    /// Whether the file's members belong to an implicit class.
    pub is_compact: bool,
}

pub(crate) fn name_of(node: &SyntaxNode) -> Name {
    node.name().map_or_else(Name::default, |name| Name::from(&name))
}

/// The path that a class type spells. That of any other type resolves to nothing.
pub(crate) fn path_of_type(ty: &ast::Type) -> Path {
    let ast::Type::ClassType(ty) = ty else { return Path::from_slice(&[Name::default()]) };
    let parts = std::iter::successors(Some(ty.clone()), ast::ClassType::qualifier);
    let mut path: Path = parts.map(|part| name_of(&part)).collect();
    path.reverse();
    path
}

pub(crate) fn top_level_id(package: &str, name: &str) -> ClassId {
    let mut binary = String::with_capacity(package.len() + name.len() + 1);
    for part in package.split('.').filter(|part| !part.is_empty()) {
        binary.push_str(part);
        binary.push('/');
    }
    binary.push_str(name);
    ClassId::named(&binary)
}

pub(crate) fn member_id(outer: ClassId, name: Name) -> ClassId {
    ClassId::named(&format!("{}${name}", outer.0))
}

#[salsa::tracked]
pub(crate) fn preamble(db: &dyn Db, file: File) -> Preamble {
    let root = file_syntax(db, file);
    let package = root.package_decl().and_then(|declaration| declaration.path());
    Preamble {
        package: package.map_or_else(Name::default, |name| Name::from(&name.dotted())),
        imports: root.imports().map(|node| read_import(&node)).collect(),
        is_compact: root.has(SyntaxKind::MethodDecl) || root.has(SyntaxKind::FieldDecl),
    }
}

fn read_import(node: &ast::ImportDecl) -> Import {
    let kind = match (node.has(SyntaxKind::StaticKw), node.star_token().is_some()) {
        _ if node.has(SyntaxKind::ModuleKw) => ImportKind::Module,
        (false, false) => ImportKind::Single,
        (false, true) => ImportKind::OnDemand,
        (true, false) => ImportKind::StaticSingle,
        (true, true) => ImportKind::StaticOnDemand,
    };
    let path = node.path().map(|name| name.identifiers().map(|it| Name::from(&it.identifier())).collect());
    Import { kind, path: path.unwrap_or_default() }
}

/// The classes outside all code, outer before inner. Duplicates are listed, but not their members.
#[salsa::tracked(returns(deref))]
pub(crate) fn class_entries(db: &dyn Db, file: File) -> Vec<ClassEntry> {
    let preamble = preamble(db, file);
    let declared_in = |anchor, outer: Option<ClassId>| {
        let classes = member_items(db, anchor).into_iter().filter(|(_, node)| node.named_class().is_some());
        classes.map(move |(anchor, node)| {
            let name = name_of(&node);
            let id = outer.map_or_else(|| top_level_id(&preamble.package, &name), |outer| member_id(outer, name));
            ClassEntry { id, anchor, outer }
        })
    };
    let mut entries: Vec<_> = if preamble.is_compact {
        let id = top_level_id(&preamble.package, file.path(db).file_stem().unwrap_or_default());
        vec![ClassEntry { id, anchor: file.anchor(0), outer: None }]
    } else {
        declared_in(file.anchor(0), None).collect()
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let mut next = 0;
    while let Some(&entry) = entries.get(next) {
        if seen.insert(entry.id) {
            entries.extend(declared_in(entry.anchor, Some(entry.id)));
        }
        next += 1;
    }
    entries
}

#[salsa::tracked(returns(deref))]
fn top_level_classes(db: &dyn Db, file: File) -> Vec<ClassId> {
    class_entries(db, file).iter().filter(|entry| entry.outer.is_none()).map(|entry| entry.id).collect()
}

/// Parses the file and lists its classes. Call it for all sources in parallel before any other query.
pub fn load(db: &dyn Db, file: File) {
    top_level_classes(db, file);
}

/// Files by the top-level classes that they declare or specify.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct FileIndex {
    sources: FxHashMap<ClassId, File>,
    /// With dots.
    pub packages: FxHashMap<Name, File>,
}

#[salsa::tracked]
pub(crate) fn file_index(db: &dyn Db) -> FileIndex {
    let mut index = FileIndex::default();
    let given = source_files(db).iter().flat_map(|&file| top_level_classes(db, file).iter().map(move |&id| (id, file)));
    let on_demand = all_files(db).iter().filter_map(|&file| match file.role(db) {
        FileRole::SourcePath(id) => Some((id, file)),
        _ => None,
    });
    for (id, file) in given.chain(on_demand) {
        index.sources.entry(id).or_insert(file);
        index.packages.entry(package_of(id)).or_insert(file);
    }
    for &file in source_files(db).iter().filter(|file| file.path(db).file_name() == Some("package-info.java")) {
        let package = preamble(db, file).package;
        index.sources.entry(top_level_id(&package, "package-info")).or_insert(file);
        index.packages.entry(package).or_insert(file);
    }
    index
}

impl FileIndex {
    pub fn package_info(&self, package: Name) -> Option<File> {
        self.sources.get(&top_level_id(&package, "package-info")).copied()
    }
}

#[salsa::tracked]
fn sidecar_index(db: &dyn Db) -> FxHashMap<ClassId, Vec<File>> {
    let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &file in all_files(db).iter().filter(|_| options(db).read_specs) {
        match file.role(db) {
            // The contracts of an earlier build say nothing of the source that replaces it.
            FileRole::DependencySidecar(id) if file_index(db).sources.contains_key(&id) => {}
            FileRole::Sidecar(id) | FileRole::DependencySidecar(id) | FileRole::BuiltInSidecar(id) => {
                index.entry(id).or_default().push(file);
            }
            FileRole::Source | FileRole::SourcePath(_) => {}
        }
    }
    index
}

pub(crate) fn package_of(id: ClassId) -> Name {
    Name::from(&id.0.rsplit_once('/').map_or("", |(package, _)| package).replace('/', "."))
}

/// The names that the top-level class around a class may have, since `$` is also a letter.
fn top_level_candidates(id: ClassId) -> impl Iterator<Item = ClassId> {
    let prefixes = id.0.as_str().match_indices('$').filter_map(move |(end, _)| Name::from_existing(&id.0[..end]));
    prefixes.map(ClassId).chain([id])
}

fn entry_in(db: &dyn Db, file: File, id: ClassId) -> Option<ClassEntry> {
    class_entries(db, file).iter().find(|entry| entry.id == id).copied()
}

pub(crate) fn source_entry(db: &dyn Db, id: ClassId) -> Option<ClassEntry> {
    let sources = &file_index(db).sources;
    top_level_candidates(id).find_map(|top| entry_in(db, *sources.get(&top)?, id))
}

/// The sidecars that lie at the path of the top-level class around this one.
pub(crate) fn sidecar_files(db: &dyn Db, id: ClassId) -> impl Iterator<Item = File> {
    let index = sidecar_index(db);
    top_level_candidates(id).filter_map(|top| index.get(&top)).flatten().copied()
}

pub(crate) fn sidecar_entries(db: &dyn Db, id: ClassId) -> impl Iterator<Item = ClassEntry> {
    sidecar_files(db, id).filter_map(move |file| entry_in(db, file, id))
}
