//! Random programs of two and three threads. Each makes claims that hold if its threads take turns by whole methods,
//! and most have one lapse in their locking or joining. A twin runs under a scheduler that tries interleavings.

mod cells;
mod locks;
mod monitors;
mod program;
mod schedules;
mod search;
mod tasks;

pub use search::{Count, Finding, Report, search};
