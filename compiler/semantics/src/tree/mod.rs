//! The typed tree: bodies and specs with every name resolved and every conversion explicit.

mod expressions;
mod specs;
mod statements;

pub use expressions::*;
pub use specs::*;
pub use statements::*;
