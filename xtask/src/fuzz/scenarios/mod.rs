//! Random uses of the JDK, of callbacks and of classes. A scenario runs on the JVM, and the program then denies what
//! happened. If jvouch accepts it, it has ruled out a real run.

mod catalog;
mod claims;
mod corpus;
mod generate;
mod java;
mod jvm;
mod kinds;
mod program;
mod report;
mod search;
mod shrink;
mod split;

pub use report::{Finding, Report};
pub use search::Search;

#[cfg(test)]
mod tests;
