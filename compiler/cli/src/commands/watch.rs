//! `jvouch watch`.

use std::io::Write;
use std::time::Duration;

use jvouch_driver::options::Arguments;
use jvouch_driver::{Event, Result, Status, WithProgress};

#[derive(clap::Args)]
#[command(about = "Prove and compile source folders again after each change")]
pub struct Watch {
    #[command(flatten)]
    arguments: Arguments,
}

impl Watch {
    pub fn run(self) -> Result<Status> {
        super::clean_up_on_signals();
        let flags = self.arguments.run.clone();
        let announce =
            |what: &str, time: Duration| _ = writeln!(std::io::stderr(), "jvouch: {what} in {} ms", time.as_millis());
        let with_progress: WithProgress = |check| crate::progress::with_bar(check);
        jvouch_driver::watch(self.arguments, with_progress, |event| match event {
            Event::Checked(report, time) => {
                announce(if super::finish(report, &flags) == Status::Accepted { "proved" } else { "rejected" }, time);
            }
            Event::Built(report, written, time) => {
                let _ = write!(std::io::stderr(), "{}{}", report.output, report.javac_messages);
                announce(&format!("wrote {written} file{}", if written == 1 { "" } else { "s" }), time);
            }
        })?;
        Ok(Status::Accepted)
    }
}
