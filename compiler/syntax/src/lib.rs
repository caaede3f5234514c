//! Lossless trees of Java and its specs.
