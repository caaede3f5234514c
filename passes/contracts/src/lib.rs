//! One contract model for both spec dialects, with inheritance and defaults applied.

mod abstraction;
mod casts;
mod class;
mod contents;
mod copies;
mod definition;
mod dependencies;
mod dependent_invariants;
mod dispatch;
mod heap_field;
mod library;
mod method;
mod nullness;
mod plain_invariants;
mod scrutiny;
mod shapes;

pub use abstraction::*;
pub use casts::*;
pub use class::*;
pub use contents::{Contents, contents, has_initializer, is_set_first};
pub use copies::*;
pub use definition::{overriders_in_build, returned_expression};
pub use dependencies::specified_dependencies;
pub use dependent_invariants::{assumed_on_read, binding_clauses, bound_classes, dependent_invariants};
pub use dispatch::*;
pub use heap_field::{ElementKind, HeapField, heap_fields_of};
pub use jvouch_core::hierarchy::*;
pub use jvouch_core::members::*;
pub use jvouch_core::{claims_type_arguments, is_raw};
pub use library::*;
pub use method::{Arithmetic, Contract, ContractCase, arithmetic, contract};
pub use nullness::is_non_null_field;
pub use plain_invariants::plain_invariants;
pub use scrutiny::*;
pub use shapes::*;
