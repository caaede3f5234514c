//! Spec expressions as terms.
//!
//! Translating one may emit statements: facts that are true in any state, and the obligations that it is well defined.

mod agreement;
mod builtins;
mod cases;
mod choices;
mod conversions;
mod creation;
mod definitions;
mod expressions;
mod hiding;
mod identity;
mod locations;
mod patterns;
mod quantifiers;
mod queries;
mod reads;
mod records;
mod scope;
mod states;

pub(crate) use definitions::{Queries, Query};
pub(crate) use queries::Application;
pub(crate) use scope::Scope;
