//! Finds the compiled classes that have specs or that jvouch compiled. A search for subclasses in the sources misses
//! them.

use jvouch_semantics::model::ClassId;
use jvouch_semantics::{Db, File, FileRole, all_files, named_classes_in, parse};
use rustc_hash::FxHashMap;

use crate::{descendants, is_in_jdk, is_source, outermost, supertypes};

fn is_specified_sidecar(db: &dyn Db, file: File) -> bool {
    matches!(file.role(db), FileRole::Sidecar(_) | FileRole::DependencySidecar(_)) && parse(db, file).has_specs
}

#[salsa::tracked(returns(deref))]
pub fn specified_dependencies(db: &dyn Db) -> Vec<ClassId> {
    let sidecars = all_files(db).iter().filter(|it| is_specified_sidecar(db, **it));
    let mut classes: Vec<ClassId> = sidecars.flat_map(|it| named_classes_in(db, *it)).copied().collect();
    classes.retain(|it| jvouch_semantics::class(db, *it).is_some() && !is_source(db, *it) && !is_in_jdk(db, *it));
    classes.sort();
    classes.dedup();
    classes
}

/// The dependencies with specs, and all other named classes that jvouch compiled.
#[salsa::tracked(returns(deref))]
fn known_dependencies(db: &dyn Db) -> Vec<ClassId> {
    let (mut classes, mut next) = (jvouch_semantics::shipped_classes(db), 0);
    while let Some(&id) = classes.get(next) {
        classes.extend(
            jvouch_semantics::class(db, id)
                .into_iter()
                .flat_map(|it| &it.member_classes)
                .map(|it| it.1)
                .filter(|it| outermost(db, *it) == outermost(db, id) && it.0.len() > id.0.len()),
        );
        next += 1;
    }
    classes.retain(|it| jvouch_semantics::class(db, *it).is_some() && !is_source(db, *it));
    classes.extend(specified_dependencies(db));
    classes.sort();
    classes.dedup();
    classes
}

/// The classes strictly below this one whose code or clauses may be known, in the sources or in a dependency.
pub fn known_descendants(db: &dyn Db, id: ClassId) -> impl Iterator<Item = ClassId> {
    #[salsa::tracked]
    fn by_supertype(db: &dyn Db) -> FxHashMap<ClassId, Vec<ClassId>> {
        let mut below: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &id in known_dependencies(db) {
            supertypes(db, id)[1..].iter().for_each(|it| below.entry(*it).or_default().push(id));
        }
        below
    }
    // After a partial recompile, a compiled class may extend a source.
    let others = by_supertype(db).get(&id).into_iter().flatten();
    descendants(db, id).iter().chain(others).copied()
}

/// Whether the class was compiled with specs of its own.
pub(crate) fn ships_specs(db: &dyn Db, id: ClassId) -> bool {
    let role = FileRole::DependencySidecar(outermost(db, id));
    all_files(db).iter().any(|it| it.role(db) == role && parse(db, *it).has_specs)
}
