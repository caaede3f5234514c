//! What a build stores beside its class files, and how a later build reads it.

pub(crate) mod location;
pub(crate) mod member;
mod memo;
pub(crate) mod proof;
pub(crate) mod resource;
pub(crate) mod spec_digests;

pub(crate) use memo::{Cache, Memo};
pub(crate) use resource::{Contract, FOLDER, Shipped, read_all, remove_orphans};
