//! Classes that record the values at the entries and exits of their methods, for inference from runs.
//!
//! Each source has one record, with a summary of fixed size for each of its [`Point`]s.

mod layout;
mod probes;
mod record;

pub use layout::{Aspect, Layout, Point, Quantity, Site, Subject};
pub use probes::instrument;
pub use record::{Interval, MOST_COUNTED, RESIDUES, Refusal, Summary, Values};
