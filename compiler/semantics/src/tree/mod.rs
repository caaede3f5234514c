//! The typed tree: bodies and specs with every name resolved and every conversion explicit.

mod expressions;
mod specs;
mod statements;
mod walk;

pub use expressions::*;
pub use specs::*;
pub use statements::*;
pub use walk::Part;
