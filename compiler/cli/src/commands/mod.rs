//! One module for each subcommand. One that reads Java flattens `Arguments`, and so takes javac's options too.

mod check;
pub mod compile;
mod completions;
mod erase;
mod explain;
mod fingerprint;
mod infer;
mod lsp;
mod stand_in;
mod test;
mod watch;

use jvouch_driver::options::{Arguments, RunFlags};
use jvouch_driver::{Options, Report, Result, Status};

#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Check),
    Watch(watch::Watch),
    Test(test::Test),
    Lsp(lsp::Lsp),
    Infer(infer::Infer),
    Erase(erase::Erase),
    Explain(explain::Explain),
    Fingerprint(fingerprint::Fingerprint),
    StandIn(stand_in::StandIn),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Command::Check(command) => command.run(),
            Command::Test(command) => command.run(),
            Command::Watch(command) => command.run(),
            Command::Lsp(command) => command.run(),
            Command::Infer(command) => command.run(),
            Command::Erase(command) => command.run(),
            Command::Explain(command) => command.run(),
            Command::Fingerprint(command) => command.run(),
            Command::StandIn(command) => command.run(),
            Command::Completions(command) => command.run(),
        }
    }
}

/// Prints a report, and gives the status that it earns.
pub fn finish(report: &Report, flags: &RunFlags) -> Status {
    match report.print(flags) {
        Ok(()) => report.status(),
        Err(error) => {
            // Standard error may be what has failed, and the status tells of the fault in any case.
            let _ = Report::from(error).print(&RunFlags::default());
            report.status().max(Status::System)
        }
    }
}

/// Resolves the options and does the work. A fault of either is reported in the format that was asked for.
fn report_on(arguments: Arguments, work: impl FnOnce(Options) -> Result<Report>) -> Result<Status> {
    let flags = arguments.run.clone();
    Ok(finish(&Options::resolve(arguments).and_then(work).unwrap_or_else(Report::from), &flags))
}

fn print(bytes: impl AsRef<[u8]>) -> Result<Status> {
    jvouch_driver::write_to(std::io::stdout(), "standard output", bytes.as_ref()).map(|()| Status::Accepted)
}

/// Lets an interrupt remove the staging folders before it ends the process.
fn clean_up_on_signals() {
    #[cfg(windows)]
    let _already_set = ctrlc::set_handler(|| jvouch_driver::Scratch::remove_all_and_exit(130));
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
            std::thread::spawn(move || {
                if let Some(signal) = signals.forever().next() {
                    jvouch_driver::Scratch::remove_all_and_exit(128 + signal);
                }
            });
        }
    }
}
