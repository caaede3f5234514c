//! `cargo xtask stability`.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use xtask::stability::{Change, Trial};

/// Check that verdicts hold with other jobs, file orders, names, unrelated edits and solver seeds
#[derive(clap::Args)]
pub struct Stability {
    /// Java files that stand alone, or folders of them [default: the examples and the cases]
    paths: Vec<Utf8PathBuf>,
    /// How often to make each change
    #[arg(long, default_value_t = 3)]
    seeds: u64,
    /// Make only these changes
    #[arg(long, value_delimiter = ',', default_values = ["jobs", "file-order", "renaming", "edit", "solver-seed"])]
    only: Vec<Change>,
    /// Use this executable, and build none
    #[arg(long)]
    jvouch: Option<Utf8PathBuf>,
}

impl Stability {
    pub fn run(self) -> Result<()> {
        let (jvouch, folder) =
            (xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?, xtask::fresh_folder("stability")?);
        let defaults = ["examples", "cases"].map(|it| xtask::root().join("testsuite").join(it));
        let paths = if self.paths.is_empty() { &defaults[..] } else { &self.paths };
        let files: Vec<Utf8PathBuf> = paths.iter().flat_map(|it| xtask::files_below(it, "java")).collect();
        let mut changed = 0;
        for (number, file) in files.iter().enumerate() {
            let trial = Trial { jvouch: &jvouch, folder: &folder.join(number.to_string()), changes: &self.only };
            let differences = trial.differences(file, self.seeds)?;
            differences.iter().for_each(|difference| println!("{difference}"));
            changed += differences.len();
        }
        let variants = files.len() as u64 * self.only.len() as u64 * self.seeds;
        println!("{} files, {variants} variants: {changed} with other verdicts", files.len());
        ensure!(changed == 0, "verdicts are not stable");
        Ok(())
    }
}
