//! `cargo xtask formatters`.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;

/// Check that specs and verdicts survive google-java-format, Spring's formatter and Eclipse's
#[derive(clap::Args)]
pub struct Formatters {
    /// Java files that stand alone, or folders of them [default: the examples and the cases]
    paths: Vec<Utf8PathBuf>,
    /// Compare only the tokens of the specs, and prove nothing
    #[arg(long)]
    no_proofs: bool,
    /// Use this executable, and build none
    #[arg(long)]
    jvouch: Option<Utf8PathBuf>,
}

impl Formatters {
    pub fn run(self) -> Result<()> {
        let jvouch =
            (!self.no_proofs).then(|| xtask::jvouch_or_build(self.jvouch.as_deref(), "release")).transpose()?;
        let defaults = ["examples", "cases"].map(|it| xtask::root().join("testsuite").join(it));
        let paths = if self.paths.is_empty() { &defaults[..] } else { &self.paths };
        let files: Vec<Utf8PathBuf> = paths.iter().flat_map(|it| xtask::files_below(it, "java")).collect();
        let formatted = xtask::formatters::format(&files, &xtask::fresh_folder("formatters")?)?;
        let mut changed = 0;
        for file in &formatted {
            let mut differences = file.other_specs()?;
            differences.extend(jvouch.as_ref().map(|it| file.other_verdicts(it)).transpose()?.unwrap_or_default());
            differences.iter().for_each(|difference| println!("{difference}"));
            changed += differences.len();
        }
        let copies: usize = formatted.iter().map(|file| file.copies.len()).sum();
        println!("{} files, {copies} formatted copies: {changed} differences", formatted.len());
        ensure!(changed == 0, "a formatter changes the specs");
        Ok(())
    }
}
