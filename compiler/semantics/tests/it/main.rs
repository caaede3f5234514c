//! The front end, against the installed JDK.

mod declarations;
mod fixture;
mod incremental;
mod model;
