//! Names, types and flow of Java and its specs, as salsa queries.

mod checks;
mod db;
mod declared;
mod flow;
pub mod model;
mod names;
mod processors;
mod specs;
pub mod tree;
mod typer;
pub mod types;

pub use checks::*;
pub use db::*;
pub use declared::*;
pub use flow::{class_diagnostics as final_field_diagnostics, thrown_by_initializers};
pub use names::*;
pub use processors::{LombokConfig, Processors, differences};
pub use specs::{captured_in_specs, class_specs, declared_states, find_state, is_pure, method_modifiers, method_specs};
pub use typer::{
    Qualifier, Spelling, Uses, append_text, body, body_diagnostics, body_to_compile, constant_value, convert_constant,
    member_code, type_expression, uses,
};
pub use types::{all_supertypes, display, erasure, implementation, is_subclass, is_subtype, overridden_methods};
