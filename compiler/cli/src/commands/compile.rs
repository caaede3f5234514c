//! `jvouch` with no subcommand.

use jvouch_classfile::Jdk;
use jvouch_driver::options::Arguments;
use jvouch_driver::{Result, Status};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Compile {
    #[command(flatten)]
    arguments: Arguments,
}

impl Compile {
    pub fn run(self) -> Result<Status> {
        // Maven asks for the version before each build, and takes the first number as javac's.
        let javac_version = || Jdk::discover().map(|jdk| format!("javac {}\n", jdk.version));
        match self.arguments.javac.as_slice() {
            [only] if only == "-version" => super::print(javac_version()?),
            [only] if only == "--version" => {
                super::print(format!("{}jvouch {}\n", javac_version().unwrap_or_default(), env!("CARGO_PKG_VERSION")))
            }
            _ => {
                super::clean_up_on_signals();
                super::report_on(self.arguments, |options| {
                    crate::progress::with_bar(|progress| jvouch_driver::compile(options, progress))
                })
            }
        }
    }
}
