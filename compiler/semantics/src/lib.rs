//! Names, types and flow of Java and its specs, as salsa queries.

mod checks;
mod db;
mod declared;
pub mod model;
mod names;
pub mod tree;
mod typer;
pub mod types;

pub use checks::*;
pub use db::*;
pub use declared::*;
pub use names::*;
pub use typer::{body, body_diagnostics, constant_value, member_code, type_expression};
pub use types::{all_supertypes, display, erasure, implementation, is_subclass, is_subtype, overridden_methods};
