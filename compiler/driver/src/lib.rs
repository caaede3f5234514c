//! Scheduling of checks, proofs and javac.
