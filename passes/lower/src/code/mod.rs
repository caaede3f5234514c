//! Bodies as statements, between the assumptions of their entry and the obligations of their exits.

mod activation;
mod arrays;
mod assignments;
mod calls;
mod class_start;
mod concatenation;
mod creation;
mod effects;
mod entry;
mod exceptions;
mod exit;
mod expressions;
mod frames;
mod guesses;
mod invariants;
mod lambdas;
mod library;
mod locals;
mod loops;
mod needs;
mod outcomes;
mod preconditions;
mod results;
mod statements;
mod streams;
mod sub_lists;
mod switches;
mod termination;
mod views;

pub(crate) use activation::{Activation, Kind};
pub(crate) use calls::Invocation;
pub(crate) use effects::Callee;
pub(crate) use frames::Limit;
pub(crate) use invariants::Site;
pub(crate) use locals::Locals;
