//! The classes outside the sources that have specs, which no walk down from a supertype finds.

use jvouch_semantics::model::ClassId;
use jvouch_semantics::{Db, File, FileRole, all_files, named_classes_in, parse};

use crate::{descendants, extends, is_in_jdk, is_source, outermost};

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

/// The classes strictly below this one whose clauses may be known, in the sources or in a dependency.
pub(crate) fn known_descendants(db: &dyn Db, id: ClassId) -> impl Iterator<Item = ClassId> {
    let others = if is_source(db, id) { &[] } else { specified_dependencies(db) };
    descendants(db, id).iter().chain(others.iter().filter(move |it| **it != id && extends(db, **it, id))).copied()
}

/// Whether the class was compiled with specs of its own.
pub(crate) fn ships_specs(db: &dyn Db, id: ClassId) -> bool {
    let role = FileRole::DependencySidecar(outermost(db, id));
    all_files(db).iter().any(|it| it.role(db) == role && parse(db, *it).has_specs)
}
