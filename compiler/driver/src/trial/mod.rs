//! The two commands that run the user's code: random testing, and the replay of counterexamples.
//!
//! Both compile the sources with run-time checks into a scratch folder, and hand a plan to the tester in `java/tester`.

mod junit;
mod jvm;
mod models;
mod plan;
mod random;
mod replay;

pub use random::{TestFlags, test};
pub use replay::replay;
