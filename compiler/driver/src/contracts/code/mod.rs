//! What code may run and touch, worked out from the members that it names. All of it errs on the side of too much.

mod callbacks;
mod confinement;
mod graph;
mod implementers;
mod in_specs;
mod telling;
mod uses;

pub(super) use callbacks::of_reference as called_back_by;
pub(super) use confinement::{is_plain, only_uses};
pub(super) use graph::{Graph, Knowledge, declarations, has_specs, hierarchy_of, initializer_of};
pub(super) use implementers::{Body, Implementer};
pub(super) use in_specs::{has_built_in_promise, named_by, named_in_specs, specs_of};
pub(super) use telling::may_tell;
pub(super) use uses::{Access, Code, Use, walk_sources};
