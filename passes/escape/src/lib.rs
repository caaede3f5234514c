//! Which code can reach an object, and which writes can break an invariant.
//!
//! Each member's core is reduced to a `graph` of the steps that move references. The steps of a library call come from
//! its contract and signature. One `search` follows an object through those graphs, and every answer here comes from
//! it.
//!
//! # What the logic must do
//!
//! A *holder* is an object whose invariant reads state inside the object in one of its fields. A write to that state is
//! not an `[exposed]` error if the activation (the running call) that loaded the field, or called its getter, has not
//! yet returned. So the logic must unpack the holder, which obliges it to prove the invariant again, at each load and
//! call for which [`is_written_through`] holds, even in code with no specs. Such a load may look like a read, as
//! `h.rows` does in `h.rows.get(0).clear()`.
//!
//! The holder stays unpacked until the activation ends, or until a loop loads the field of another holder at the same
//! place. [`exposures`] must be called for each class with clauses, including those of `specified_dependencies`.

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
