//! One contract model for both spec dialects, with inheritance and defaults applied.

mod abstraction;
mod casts;
mod class;
mod contents;
mod definition;
mod dependencies;
mod exposure;
mod guardians;
mod hierarchy;
mod jdk;
mod method;
mod never_null;
mod nullness;
mod scrutiny;
mod shapes;
mod slot;
mod streams;
mod uses;

pub use abstraction::*;
pub use casts::*;
pub use class::*;
pub use contents::{Contents, contents, has_initializer, is_set_first};
pub use definition::overriders_in_build;
pub use dependencies::specified_dependencies;
pub use exposure::{Exposure, confined_locals, element_exposure, exposure, may_be_cloned, self_exposure};
pub use guardians::{assumed_on_read, guardians};
pub use hierarchy::*;
pub use jdk::*;
pub use method::{Arithmetic, Contract, ContractCase, arithmetic, contract};
pub use never_null::{local_called, null_free_containers};
pub use nullness::is_non_null_field;
pub use scrutiny::*;
pub use shapes::*;
pub use slot::{ElementKind, Slot, slots_of};
pub use streams::*;
