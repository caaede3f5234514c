//! The language server.
//!
//! One thread owns the [`workspace`] and answers requests from its database. Each [`project`] checks on a thread of
//! its own, and an edit cancels that. `code` finds out what the text at a place means, and `features` holds a module
//! for each kind of request.

mod code;
mod features;
mod inference;
mod project;
mod protocol;
mod server;
mod setup;
mod suggestions;
mod transport;
mod workspace;

pub use server::serve;
