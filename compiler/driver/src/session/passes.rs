//! The passes that follow typing, in their order. No other part of the driver names one.

use jvouch_semantics::model::ClassId;
use jvouch_semantics::{Database, File};

use super::check::{Cancelled, Check};

#[derive(Default)]
pub(super) struct Verdicts;

impl Check<'_> {
    pub(super) fn prove(&mut self, _sources: &[File], _proved: &[File]) -> Result<(), Cancelled> {
        let _ = &self.snapshot.shared.verdicts;
        Ok(())
    }
}

pub(crate) fn exported_effects(_db: &Database, _class: ClassId) -> String {
    String::new()
}
