//! `jvouch test`.

use jvouch_driver::options::Arguments;
use jvouch_driver::{Result, Status, TestFlags};

#[derive(clap::Args)]
#[command(about = "Run specified methods on random inputs, with their contracts as the oracle")]
pub struct Test {
    #[command(flatten)]
    flags: TestFlags,
    #[command(flatten)]
    arguments: Arguments,
}

impl Test {
    pub fn run(self) -> Result<Status> {
        super::clean_up_on_signals();
        super::report_on(self.arguments, |options| jvouch_driver::test(options, &self.flags))
    }
}
