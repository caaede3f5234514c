//! The front end, against the installed JDK.

mod bodies;
mod declarations;
mod fixture;
mod flow;
mod incremental;
mod model;
mod specs;
