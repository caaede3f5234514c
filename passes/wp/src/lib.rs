//! Verification conditions.
