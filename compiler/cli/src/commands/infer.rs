//! `jvouch infer`.

use camino::Utf8PathBuf;
use jvouch_driver::options::Arguments;
use jvouch_driver::{Edit, Inference, Result, Status};

#[derive(clap::Args)]
#[command(about = "Propose proved specs for code that has none, as a diff")]
pub struct Infer {
    /// Edit the sources, and print no diff
    #[arg(long)]
    write: bool,
    /// Write .jml sidecars into this folder, and leave the sources alone
    #[arg(long, value_name = "FOLDER", conflicts_with = "write")]
    sidecar: Option<Utf8PathBuf>,
    /// Only for the method on this line, and those that it calls
    #[arg(long, value_name = "FILE:LINE", value_parser = place)]
    at: Vec<(Utf8PathBuf, usize)>,
    /// Also propose what held in the runs that --record-runs recorded in this folder
    #[arg(long, value_name = "FOLDER")]
    runs: Option<Utf8PathBuf>,
    /// Also propose what callers know already, such as the contracts of getters
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    arguments: Arguments,
}

impl Infer {
    pub fn run(self) -> Result<Status> {
        let will_write = self.write || self.sidecar.is_some();
        let inference =
            Inference { sidecars: self.sidecar, places: self.at, runs: self.runs, proposes_all: self.all, will_write };
        super::report_on(self.arguments, |options| {
            let (edits, report) =
                crate::progress::with_bar(|progress| jvouch_driver::infer(options, &inference, progress))?;
            match will_write {
                true => edits.iter().try_for_each(Edit::write)?,
                false => _ = super::print(edits.iter().map(diff).collect::<String>())?,
            }
            Ok(report)
        })
    }
}

fn place(text: &str) -> Result<(Utf8PathBuf, usize), &'static str> {
    text.rsplit_once(':').and_then(|(file, line)| Some((file.into(), line.parse().ok()?))).ok_or("expected FILE:LINE")
}

fn diff(edit: &Edit) -> String {
    similar::TextDiff::from_lines(&edit.before, &edit.after)
        .unified_diff()
        .header(edit.path.as_str(), edit.path.as_str())
        .to_string()
}
