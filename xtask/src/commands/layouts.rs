//! `cargo xtask layouts`.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use xtask::jdk::Jdk;
use xtask::layouts::{Comparison, Outcome};

/// Check that jvouch finds the classes and sources that javac finds, on generated layouts
#[derive(clap::Args)]
pub struct Layouts {
    /// How many layouts to try
    #[arg(long, default_value_t = 2000)]
    count: u64,
    /// The seed of the first. The files of the last stay in target/layouts
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Compile with jvouch and do not only check, which starts a JVM for each layout
    #[arg(long)]
    compile: bool,
    /// Use this executable, and build none
    #[arg(long)]
    jvouch: Option<Utf8PathBuf>,
}

impl Layouts {
    pub fn run(self) -> Result<()> {
        let jvouch = xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?;
        let mut comparison = Comparison::start(Jdk::discover()?, &jvouch, &xtask::fresh_folder("layouts")?)?;
        let (mut same, mut none, mut invalid, mut different) = (0, 0, 0, 0);
        for seed in self.seed..self.seed + self.count {
            match comparison.run(seed, self.compile)? {
                Outcome::SameCopy => same += 1,
                Outcome::NoCopy => none += 1,
                Outcome::Invalid => invalid += 1,
                Outcome::Disagreement(story) => {
                    println!("{story}");
                    different += 1;
                }
            }
        }
        println!("same copy: {same}, no copy for either: {none}, refused by javac: {invalid}, different: {different}");
        ensure!(different == 0, "jvouch and javac disagree");
        Ok(())
    }
}
