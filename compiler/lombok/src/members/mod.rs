//! The members that Lombok adds to a class, and the modifiers that it adds to those that are written.

mod accessors;
mod constructors;
mod equality;
mod loggers;
mod modifiers;
mod names;
mod selection;
mod to_string;

pub(crate) use constructors::Constructor;
pub(crate) use to_string::to_string_method;
