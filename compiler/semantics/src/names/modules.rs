//! Which module a file is in, and which packages it may use.

use jvouch_classfile::{Exports, ModuleDescriptor, Requires};
use jvouch_syntax::{NodeExt, SyntaxKind::*};
use rustc_hash::FxHashSet;

use crate::db::{Db, File, FileRole, all_files, class_path, options, source_level};
use crate::declared::file_syntax;
use crate::model::Name;

#[salsa::tracked]
fn module_declared_in(db: &dyn Db, file: File) -> Option<ModuleDescriptor> {
    let declaration = file_syntax(db, file).module_decl()?;
    let directives = |kind| declaration.directives().filter(move |it| it.kind() == kind);
    let requires = directives(RequiresDirective).filter_map(|node| {
        let module = node.subject()?.dotted();
        Some(Requires { module, transitive: node.has(TransitiveKw), is_static: node.has(StaticKw) })
    });
    let exports = directives(ExportsDirective).filter_map(|node| {
        let to = node.targets().map(|name| name.dotted()).collect();
        Some(Exports { package: node.subject()?.dotted().replace('.', "/"), to })
    });
    Some(ModuleDescriptor {
        name: declaration.path()?.dotted(),
        requires: requires.collect(),
        exports: exports.collect(),
        ..ModuleDescriptor::default()
    })
}

#[salsa::tracked(returns(deref))]
fn module_files(db: &dyn Db) -> Vec<File> {
    let is_module_file = |file: &File| file.path(db).file_name() == Some("module-info.java");
    let files = all_files(db).iter().copied().filter(|file| !file.role(db).is_sidecar());
    files.filter(|file| is_module_file(file) && source_level(db) > 8).collect()
}

fn source_modules(db: &dyn Db) -> impl Iterator<Item = (File, &ModuleDescriptor)> {
    module_files(db).iter().filter_map(|&file| Some((file, module_declared_in(db, file).as_ref()?)))
}

pub fn module<'db>(db: &'db dyn Db, name: &str) -> Option<&'db ModuleDescriptor> {
    source_modules(db)
        .map(|(_, module)| module)
        .find(|module| module.name == name)
        .or_else(|| class_path(db).module(name))
}

/// None is the unnamed module.
#[salsa::tracked(returns(copy))]
pub fn file_module(db: &dyn Db, file: File) -> Option<Name> {
    let absolute = |path: &camino::Utf8Path| camino::absolute_utf8(path).unwrap_or_else(|_| path.to_owned());
    let declared = source_modules(db).filter_map(|(file, module)| Some((&module.name, file.path(db).parent()?)));
    let patched = class_path(db).options().patches.iter().map(|(module, folder)| (module, folder.as_path()));
    let roots = declared.chain(patched).filter(|(_, root)| absolute(file.path(db)).starts_with(absolute(root)));
    let nearest = roots.max_by_key(|(_, root)| root.components().count()).map(|(module, _)| module);
    let given = source_modules(db).filter(|(file, _)| file.role(db) == FileRole::Source);
    nearest.or_else(|| given.map(|(_, module)| &module.name).next()).map(|name| Name::from(name))
}

/// The given modules, with those that they require transitively.
fn with_implied(db: &dyn Db, modules: impl IntoIterator<Item = Name>) -> Vec<Name> {
    let mut seen = FxHashSet::default();
    let mut pending: Vec<Name> = modules.into_iter().collect();
    let mut all = Vec::new();
    while let Some(name) = pending.pop() {
        let Some(descriptor) = module(db, &name).filter(|_| seen.insert(name)) else { continue };
        all.push(name);
        pending.extend(descriptor.requires.iter().filter(|it| it.transitive).map(|it| Name::from(&it.module)));
        if descriptor.automatic {
            let names = class_path(db).module_names().into_iter();
            pending.extend(names.filter(|name| module(db, name).is_some_and(|it| it.automatic)).map(Name::from));
        }
    }
    all
}

/// The targets that options of the form `key=target,target` give for `key`.
fn option_targets<'a>(values: &'a [String], key: &'a str) -> impl Iterator<Item = &'a str> {
    values.iter().filter_map(move |value| value.strip_prefix(key)?.strip_prefix('=')).flat_map(|list| list.split(','))
}

fn reads(db: &dyn Db, reader: Option<Name>, target: &ModuleDescriptor) -> bool {
    let Some(reader) = reader else { return is_resolved_for_class_path(db, target) };
    let Some(descriptor) = module(db, &reader).filter(|it| !it.automatic) else { return true };
    let required = descriptor.requires.iter().map(|requires| requires.module.as_str());
    let direct = required.chain(option_targets(&options(db).add_reads, &reader)).chain(["java.base"]);
    with_implied(db, direct.map(Name::from)).contains(&Name::from(&target.name))
}

fn is_resolved_for_class_path(db: &dyn Db, target: &ModuleDescriptor) -> bool {
    let is_system = class_path(db).is_system_module(&target.name);
    let added = options(db).add_modules.iter().flat_map(|list| list.split(','));
    let mut pending: Vec<&str> = added.collect();
    let all = if is_system { "ALL-SYSTEM" } else { "ALL-MODULE-PATH" };
    if (is_system && !target.not_resolved_by_default) || pending.contains(&all) {
        return true;
    }
    let mut seen = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if let Some(descriptor) = module(db, name).filter(|_| seen.insert(name)) {
            if descriptor.name == target.name || (descriptor.automatic && target.automatic) {
                return true;
            }
            pending.extend(descriptor.requires.iter().map(|requires| requires.module.as_str()));
        }
    }
    false
}

/// Why the file may not use a package that is in `owner`, if it may not.
pub(crate) fn package_fault(db: &dyn Db, file: File, owner: Option<Name>, package: Name) -> Option<&str> {
    let reader = file_module(db, file);
    let is_exempt = reader == owner || source_level(db) <= 8 || file.role(db).is_sidecar();
    if is_exempt { None } else { fault_between(db, reader, owner, package).as_deref() }
}

#[salsa::tracked]
fn fault_between(db: &dyn Db, reader: Option<Name>, owner: Option<Name>, package: Name) -> Option<String> {
    let fault = |reason: String| Some(format!("package {package} is not visible: {reason}"));
    let who = reader.map_or("the unnamed module".to_owned(), |name| format!("module {name}"));
    let Some(owner) = owner else {
        let reads_unnamed = option_targets(&options(db).add_reads, &reader?).any(|target| target == "ALL-UNNAMED");
        let is_automatic = module(db, &reader?).is_none_or(|it| it.automatic);
        return fault(format!("it is on the class path, which {who} does not read"))
            .filter(|_| !reads_unnamed && !is_automatic);
    };
    let descriptor = module(db, &owner)?;
    if !reads(db, reader, descriptor) {
        return fault(format!("it is in module {owner}, which {who} does not read"));
    }
    let reader = reader.map(|name| name.as_str());
    let key = format!("{owner}/{package}");
    let is_added = option_targets(&options(db).add_exports, &key).any(|it| it == reader.unwrap_or("ALL-UNNAMED"));
    let is_exported = is_added || descriptor.exports_to(&package.replace('.', "/"), reader);
    fault(format!("module {owner} does not export it to {who}")).filter(|_| !is_exported)
}

/// Why the file may not say `import module name;`, if it may not.
pub(crate) fn module_import_fault(db: &dyn Db, file: File, name: &str) -> Option<String> {
    let reader = file_module(db, file);
    match module(db, name) {
        None => Some(format!("imported module not found: {name}")),
        Some(target) if reader.is_some_and(|it| it == name) || reads(db, reader, target) => None,
        Some(_) => Some(format!("the module of this file does not read module {name}")),
    }
}

/// The packages of `import module name;`.
pub(super) fn packages_imported_with(db: &dyn Db, file: File, name: Name) -> Vec<String> {
    let reader = file_module(db, file).map(|name| name.as_str());
    let modules = with_implied(db, [name]).into_iter().filter_map(|name| module(db, &name));
    let is_visible =
        |exports: &&Exports| exports.to.is_empty() || exports.to.iter().any(|to| Some(to.as_str()) == reader);
    modules
        .flat_map(|module| &module.exports)
        .filter(is_visible)
        .map(|exports| exports.package.replace('/', "."))
        .collect()
}
