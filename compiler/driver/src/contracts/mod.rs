//! What travels with class files, so that splitting a build never gets a wrong program accepted.
//!
//! Each top-level class has a [resource](crate::shipped::resource) with its contracts, the digests of its code, and a digest of each thing in
//! other classes that its proofs relied on. [`reliance`] says what those things are, [`digests`] what each is like
//! now, and [`stale`] reports those that differ. A later build can also break a proof by its [`additions`].

mod additions;
mod code;
mod digests;
mod reliance;
mod ship;
mod stale;
mod top_level;
mod unrecorded;

pub(crate) use digests::ClassFiles;
pub(crate) use ship::write_contracts;
pub(crate) use stale::add_stale;
pub(crate) use top_level::TopLevel;
