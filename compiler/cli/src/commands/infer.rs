//! `jvouch infer`.

use camino::Utf8PathBuf;
use jvouch_driver::options::Arguments;
use jvouch_driver::{Edit, Report, Result, Status};

#[derive(clap::Args)]
#[command(about = "Propose proved specs for code that has none, as a diff")]
pub struct Infer {
    /// Edit the sources, and print no diff
    #[arg(long)]
    write: bool,
    /// Write .jml sidecars into this folder, and leave the sources alone
    #[arg(long, value_name = "FOLDER", conflicts_with = "write")]
    sidecar: Option<Utf8PathBuf>,
    #[command(flatten)]
    arguments: Arguments,
}

impl Infer {
    pub fn run(self) -> Result<Status> {
        super::report_on(self.arguments, |options| {
            match crate::progress::with_bar(|progress| {
                jvouch_driver::infer(options, self.sidecar.as_deref(), progress)
            })? {
                Err(report) => return Ok(report),
                Ok(edits) if self.write || self.sidecar.is_some() => edits.iter().try_for_each(Edit::write)?,
                Ok(edits) => _ = super::print(edits.iter().map(diff).collect::<String>())?,
            }
            Ok(Report::default())
        })
    }
}

fn diff(edit: &Edit) -> String {
    similar::TextDiff::from_lines(&edit.before, &edit.after)
        .unified_diff()
        .header(edit.path.as_str(), edit.path.as_str())
        .to_string()
}
