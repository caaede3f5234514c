//! The front end, against the installed JDK.

mod bodies;
mod declarations;
mod fixture;
mod incremental;
mod model;
