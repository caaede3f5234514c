//! Which state threads share, which lock guards it, and where they race.
//!
//! This crate reads core and adds no assumption. It finds the locks that each statement surely holds (`held`), the guard
//! of each field from all its uses (`guards`), and what tasks touch while other code may too (`tasks`). The logic asks
//! for the [`Sharing`] of each field that a proof reads, so a race is an error only where a proof relies on the field.

mod aliases;
mod concurrent;
mod entry;
mod exclusion;
mod footprints;
mod forks;
mod ghosts;
mod guards;
mod held;
mod helpers;
mod index;
mod inside;
mod latches;
mod locks;
mod parallel;
mod parts;
mod paths;
mod publication;
mod races;
mod sharing;
mod shipped;
mod starters;
mod statics;
mod tasks;
mod unnamed;
mod uses;
mod windows;

pub use concurrent::{concurrent_class_in, loose_concurrent_classes, may_be_concurrent};
pub use entry::held_on_entry;
pub use footprints::is_contents;
pub use ghosts::{GhostSharing, ghost_sharing};
pub use guards::Guard;
pub use held::HeldLocks;
pub use latches::{last_signal, opens_latch};
pub use locks::{Lock, LockKind, lock_of_call};
pub use paths::{Locals, Path, Root};
pub use publication::{keeps_receiver, publishes};
pub use sharing::{Sharing, sharing, sharing_for_proof};
pub use shipped::{Breach, breaches, export};
pub use starters::is_released_by_join;
pub use tasks::{TaskRace, task_races_met_by};
pub use windows::is_joined_once;
