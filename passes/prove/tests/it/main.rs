//! The prover against concrete runs of random procedures, and on chosen ones.

mod builder;
mod chosen;
mod differential;
mod interpreter;
mod random;
