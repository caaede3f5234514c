//! `jvouch stand-in`, which the Maven and Gradle plugins run.

use camino::Utf8PathBuf;
use jvouch_classfile::Jdk;
use jvouch_driver::{Result, Status, files};

use crate::stand_in::Launch;

/// Make a folder that build tools take for the present JDK, and whose javac is jvouch
#[derive(clap::Args)]
#[command(hide = true)]
pub struct StandIn {
    folder: Utf8PathBuf,
    /// The program that its javac runs: jvouch, or a wrapper of it
    #[arg(long, value_name = "FILE")]
    compiler: Utf8PathBuf,
    /// Have its javac create this file whenever a compilation is accepted
    #[arg(long, value_name = "FILE")]
    receipt: Option<Utf8PathBuf>,
}

impl StandIn {
    pub fn run(self) -> Result<Status> {
        let launch = Launch {
            jdk: files::absolute(&Jdk::discover()?.home),
            compiler: files::absolute(&self.compiler),
            receipt: self.receipt.as_deref().map(files::absolute),
        };
        launch.install(&self.folder).map(|()| Status::Accepted)
    }
}
