//! `jvouch fingerprint`, which the Maven and Gradle plugins run.

use jvouch_driver::options::Arguments;
use jvouch_driver::{Result, Status};

#[derive(clap::Args)]
#[command(about = "Print a digest of jvouch, its settings, the sidecars and the baseline, for build tools")]
pub struct Fingerprint {
    /// Cover javac's options, the sources and the dependencies too
    #[arg(long)]
    with_code: bool,
    #[command(flatten)]
    arguments: Arguments,
}

impl Fingerprint {
    pub fn run(self) -> Result<Status> {
        super::print(jvouch_driver::fingerprint(self.arguments, self.with_code)? + "\n")
    }
}
