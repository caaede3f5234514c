//! Classes and their members, from source and from class files, and the syntax that declares them.
//!
//! Each layer reads only those before it, so no query here is cyclic: items, outline, header, supertypes, class.

mod annotations;
mod binary;
mod classes;
mod header;
mod implicit;
mod items;
mod local;
mod outline;
mod owners;
mod source;
mod specs;

pub use annotations::*;
pub(crate) use binary::Signatures;
pub use classes::*;
pub use header::*;
pub use items::*;
pub use local::*;
pub use outline::*;
pub use owners::*;
pub(crate) use source::{parameter_nodes, type_parameters};
pub use specs::*;
