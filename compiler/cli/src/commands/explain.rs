//! `jvouch explain`.

use clap::builder::PossibleValuesParser;
use jvouch_diagnostics::{CODES, explain};
use jvouch_driver::{Result, Status};

/// Say what a diagnostic's code means, or list the codes
#[derive(clap::Args)]
pub struct Explain {
    /// The word in square brackets
    #[arg(value_parser = PossibleValuesParser::new(CODES.iter().map(|known| known.code)))]
    code: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result<Status> {
        let list = || CODES.iter().map(|known| format!("{:16}{}\n", known.code, known.summary())).collect();
        super::print(self.code.as_deref().and_then(explain).map_or_else(list, |found| found.text.to_owned()))
    }
}
