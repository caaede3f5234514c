//! What the names of types and packages mean.

mod finder;
mod hierarchy;
mod imports;
mod modules;
mod resolve;
mod scope;
mod variables;

pub(crate) use finder::{Finder, Found};
pub(crate) use hierarchy::{cycle_through, hierarchy, supertypes};
pub(crate) use imports::import_targets;
pub use imports::{has_broken_static_import, package_exists, single_static_imports, static_imports_on_demand};
pub use modules::{file_module, module};
pub(crate) use modules::{module_import_fault, package_fault};
pub use resolve::*;
pub use scope::Scope;

/// The class that a name, which may be qualified, means in a scope.
pub fn class_named(db: &dyn crate::Db, scope: &Scope, path: &[crate::model::Name]) -> Option<crate::model::ClassId> {
    Finder::new(db).find_path(scope, path).class()
}
