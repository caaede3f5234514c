//! What annotation processors do to the classes of the sources.
//!
//! Lombok's work is written out before the declarations are read, so that nothing else need know of it. Any other change
//! to a class is unknown, and nothing is proved that relies on such a class.

mod comparison;
mod lombok;
mod unmodelled;

use std::sync::Arc;

use camino::Utf8PathBuf;
use rustc_hash::FxHashMap;

pub use comparison::differences;
pub use jvouch_lombok::Config as LombokConfig;
pub(crate) use lombok::{Expanded, expand, throws_sneakily};
pub(crate) use unmodelled::*;

use crate::model::ClassId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Processors {
    /// None if Lombok does not run. Else the settings for each folder of sources that has any.
    pub lombok: Option<FxHashMap<Utf8PathBuf, Arc<LombokConfig>>>,
    /// The classes that javac has compiled to other members than their sources declare, each with one such member.
    pub altered: FxHashMap<ClassId, String>,
}
