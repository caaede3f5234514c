//! `jvouch check`.

use jvouch_driver::options::Arguments;
use jvouch_driver::{Result, Status};

#[derive(clap::Args)]
#[command(about = "Type check and prove, with no JVM and no output files")]
pub struct Check {
    /// Run each counterexample on a JVM, to see whether the code really fails
    #[arg(long)]
    replay: bool,
    /// Write a page of what is proved, failed, trusted and unspecified, as index.html in this folder
    #[arg(long, value_name = "FOLDER")]
    report: Option<camino::Utf8PathBuf>,
    #[command(flatten)]
    arguments: Arguments,
}

impl Check {
    pub fn run(mut self) -> Result<Status> {
        self.arguments.run.lists_methods = self.report.is_some();
        super::report_on(self.arguments, |options| {
            let (mut report, session) = crate::progress::with_bar(|progress| {
                jvouch_driver::check(
                    options,
                    &jvouch_driver::Request { progress, lists_all: self.report.is_some(), ..Default::default() },
                )
            })?;
            if self.replay {
                super::clean_up_on_signals();
                jvouch_driver::replay(&session, &mut report)?;
            }
            self.report.inspect(|folder| session.write_page(&mut report, folder));
            // The process is about to end, which frees a large database far sooner than dropping it would.
            std::mem::forget(session);
            Ok(report)
        })
    }
}
