//! `jvouch completions`.

use clap::CommandFactory;
use jvouch_driver::{Result, Status};

/// Print a completion script for a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "jvouch", &mut script);
        super::print(script)
    }
}
