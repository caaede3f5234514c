//! Which code can reach an object, and which writes can break an invariant.
//!
//! Each member's core is reduced to a `graph` of the steps that move references. A library's part in that comes from its
//! contract and signature. One `search` follows an object through those graphs, and every answer here is read off it.
//!
//! # What the logic must do
//!
//! A write is no `[exposed]` error if the activation that loaded the field, or called its getter, is still running.
//! So the logic must unpack the holder at each load and call for which [`is_written_through`] holds, in code with no specs
//! too. Those may look like reads, as `h.rows` does in `h.rows.get(0).clear()`.
//!
//! The holder stays unpacked until the activation ends, or until a loop loads the field of another holder at that place.
//! [`exposures`] must be asked of each class with clauses, those of `specified_dependencies` too.

mod clones;
mod confinement;
mod defaults;
mod encapsulation;
mod exposure;
mod graph;
mod index;
mod kinds;
mod moves;
mod null_free;
mod promises;
mod reads;
mod regions;
mod search;

pub use confinement::{confined_locals, is_confined, is_kept_in, is_never_written, is_sole_reference, is_unshared};
pub use defaults::{keeps_default, may_make, raised_flags};
pub use encapsulation::is_encapsulated;
pub use exposure::{exposures, invariants_through, is_written_through};
pub use index::{callers_of, field_users};
pub use null_free::is_never_given_null;
