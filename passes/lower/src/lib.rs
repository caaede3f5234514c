//! Lowering of Java code and its contracts to procedures of the IR.
//!
//! `memory` models objects, types and locations. `spec` turns spec expressions into terms, and `code` turns bodies
//! into statements. All of them extend one [`lowerer::Lowerer`], which lives for one [`Unit`].

mod builder;
mod code;
mod lowerer;
mod memory;
mod report;
mod spec;
mod unit;

pub use report::{Lowered, Obligation, Shown, Status, Subject, ValueKind};
pub use unit::{Unit, lower, units};
