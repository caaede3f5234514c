//! `jvouch check`.

use jvouch_driver::options::Arguments;
use jvouch_driver::{Result, Status};

#[derive(clap::Args)]
#[command(about = "Type check and prove, with no JVM and no output files")]
pub struct Check {
    #[command(flatten)]
    arguments: Arguments,
}

impl Check {
    pub fn run(self) -> Result<Status> {
        super::report_on(self.arguments, |options| {
            let (report, session) = crate::progress::with_bar(|progress| jvouch_driver::check(options, progress))?;
            // The process is about to end, which frees a large database far sooner than dropping it would.
            std::mem::forget(session);
            Ok(report)
        })
    }
}
