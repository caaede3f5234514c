//! The model of Java's values and objects.
//!
//! A reference is an integer: 0 is null, and objects are numbered in the order of their allocation. Nothing is ever
//! assumed of the fields of an object before it exists, so making one only reveals them and changes no map.

mod arithmetic;
mod havoc;
mod heap;
mod keys;
mod region;
mod sequence;
mod types;
mod values;

pub(crate) use arithmetic::Checks;
pub(crate) use havoc::Shelter;
pub(crate) use heap::{Cell, View};
pub(crate) use region::{Place, Region};
pub(crate) use types::{LOCSET, Numbering, SEQUENCE, sort_of, width_of};
pub(crate) use values::default_value;
