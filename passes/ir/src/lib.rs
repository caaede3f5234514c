//! The small typed language that proofs are stated in.
