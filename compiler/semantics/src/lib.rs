//! Names, types and flow of Java and its specs, as salsa queries.

pub mod model;
pub mod tree;
