//! The soundness fuzzer: whatever jvouch proves must hold on the JVM.

pub mod contracts;
pub mod faults;
pub mod scenarios;
pub mod threads;
mod verdicts;
