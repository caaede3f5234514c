//! What the compiler knows of declarations, whether they come from source or from class files.
//!
//! Nothing here holds a body or an offset into a file, so an edit to a body leaves it equal.

mod declarations;
mod diagnostic;
mod ids;
mod type_structure;
mod types;

pub use declarations::*;
pub use diagnostic::*;
pub use ids::*;
pub use types::*;
