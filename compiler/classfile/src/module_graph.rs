//! Which modules the sources read, and so which packages come from a module and from nowhere else.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::{ClassPath, ModuleDescriptor};

const ALL_UNNAMED: &str = "ALL-UNNAMED";

/// Each package that a module exports to the sources, with that module.
pub(crate) fn visible_packages(path: &ClassPath) -> FxHashMap<String, String> {
    let options = path.options();
    let mut readers: Vec<_> = options.compiled_modules.iter().map(|it| Some(it.declaration.name())).collect();
    readers.extend(readers.is_empty().then_some(None));
    let mut visible = FxHashMap::default();
    for reader in readers {
        let read = read_by(path, reader);
        let declared = read.iter().filter_map(|name| path.module(name)).flat_map(|module| {
            let is_for_reader = move |to: &[String]| to.is_empty() || to.iter().any(|it| Some(it.as_str()) == reader);
            let exports = module.exports.iter().filter(move |exports| is_for_reader(&exports.to));
            exports.map(|exports| (exports.package.clone(), module.name.as_str()))
        });
        let added = pairs(&options.add_exports).filter(|(_, to)| *to == reader.unwrap_or(ALL_UNNAMED));
        let added = added.filter_map(|(key, _)| key.split_once('/')).filter(|(module, _)| read.contains(module));
        for (package, module) in declared.chain(added.map(|(module, package)| (package.replace('.', "/"), module))) {
            visible.entry(package).or_insert_with(|| module.to_owned());
        }
    }
    visible.remove("");
    visible
}

/// Splits values of the form `key=target,target`.
fn pairs(values: &[String]) -> impl Iterator<Item = (&str, &str)> {
    let split = values.iter().filter_map(|value| value.split_once('='));
    split.flat_map(|(key, targets)| targets.split(',').map(move |target| (key, target)))
}

/// The unnamed module reads every module that is resolved. So do automatic modules, and those that read it.
pub(crate) fn read_by<'a>(path: &'a ClassPath, reader: Option<&'a str>) -> BTreeSet<&'a str> {
    let added = || pairs(&path.options().add_reads).filter(|(from, _)| Some(*from) == reader).map(|(_, to)| to);
    match reader.and_then(|name| path.module(name)) {
        Some(module) if !module.automatic && !added().any(|other| other == ALL_UNNAMED) => {
            closure(path, module.requires.iter().map(|requires| requires.module.as_str()).chain(added()), true)
        }
        _ => resolved(path, reader),
    }
}

fn resolved<'a>(path: &'a ClassPath, root: Option<&'a str>) -> BTreeSet<&'a str> {
    let options = path.options();
    let mut observable = path.module_names();
    if !options.limit_modules.is_empty() {
        observable = Vec::from_iter(closure(path, options.limit_modules.iter().map(String::as_str), false));
    }
    let has_api = |module: &ModuleDescriptor| module.exports.iter().any(|exports| exports.to.is_empty());
    let is_added = |all: &str| options.add_modules.iter().any(|added| added == all);
    let is_root = |name: &&str| match path.is_system_module(name) {
        true if is_added("ALL-SYSTEM") => true,
        true => root.is_none() && path.module(name).is_some_and(|it| has_api(it) && !it.not_resolved_by_default),
        false => is_added("ALL-MODULE-PATH"),
    };
    let named = options.add_modules.iter().map(String::as_str).chain(root);
    closure(path, observable.into_iter().filter(is_root).chain(named), false)
}

/// These modules and those that they require. One automatic module brings all the others with it.
fn closure<'a>(path: &'a ClassPath, roots: impl Iterator<Item = &'a str>, only_transitive: bool) -> BTreeSet<&'a str> {
    let mut pending: Vec<_> = roots.chain(["java.base"]).collect();
    let mut reached = BTreeSet::new();
    let mut has_automatic = false;
    while let Some(name) = pending.pop() {
        let Some(module) = path.module(name).filter(|_| reached.insert(name)) else { continue };
        let required = module.requires.iter().filter(|requires| requires.transitive || !only_transitive);
        pending.extend(required.map(|requires| requires.module.as_str()));
        has_automatic |= module.automatic;
    }
    if has_automatic {
        reached.extend(path.module_names().into_iter().filter(|name| path.module(name).is_some_and(|it| it.automatic)));
    }
    reached
}
