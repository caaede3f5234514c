//! One contract model for both spec dialects, with inheritance and defaults applied.

mod abstraction;
mod casts;
mod class;
mod contents;
mod definition;
mod dependencies;
mod dependent_invariants;
mod exposure;
mod heap_field;
mod jdk;
mod method;
mod never_null;
mod nullness;
mod scrutiny;
mod shapes;
mod streams;
mod uses;

pub use abstraction::*;
pub use casts::*;
pub use class::*;
pub use contents::{Contents, contents, has_initializer, is_set_first};
pub use definition::overriders_in_build;
pub use dependencies::specified_dependencies;
pub use dependent_invariants::{assumed_on_read, dependent_invariants};
pub use exposure::{Exposure, confined_locals, element_exposure, exposure, may_be_cloned, self_exposure};

pub use heap_field::{ElementKind, HeapField, heap_fields_of};
pub use jdk::*;
pub use jvouch_core::hierarchy::*;
pub use jvouch_core::members::*;
pub use jvouch_core::{claims_type_arguments, is_raw};
pub use method::{Arithmetic, Contract, ContractCase, arithmetic, contract};
pub use never_null::{local_called, null_free_containers};
pub use nullness::is_non_null_field;
pub use scrutiny::*;
pub use shapes::*;
pub use streams::*;
