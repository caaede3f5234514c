//! `cargo xtask fuzz`.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use xtask::fuzz::Tally;

const BATCH: u64 = 250;

/// Look for wrong proofs, with random programs and the JVM as the judge
#[derive(clap::Args)]
pub struct Fuzz {
    /// The number of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1000)]
    programs: u64,
    /// Test this executable, and do not build one
    #[arg(long, value_name = "FILE")]
    jvouch: Option<Utf8PathBuf>,
    /// End after the first batch with a finding
    #[arg(long)]
    fail_fast: bool,
}

impl Fuzz {
    pub fn run(self) -> Result<()> {
        let jvouch = self.jvouch.map_or_else(|| xtask::build_jvouch("quick"), |path| Ok(path.canonicalize_utf8()?))?;
        let (folder, end) = (xtask::target().join("fuzz"), self.seed + self.programs);
        std::fs::create_dir_all(&folder)?;
        let mut tally = Tally::default();
        for first in (self.seed..end).step_by(BATCH as usize) {
            let known = tally.findings.len();
            tally.fuzz(&jvouch, first..end.min(first + BATCH))?;
            for finding in &tally.findings[known..] {
                let file = folder.join(format!("{}.java", finding.program));
                std::fs::write(&file, &finding.text)?;
                println!("{file}: {}", finding.complaint);
            }
            eprintln!("{} programs, {} proved", tally.programs, tally.proved);
            if self.fail_fast && !tally.findings.is_empty() {
                break;
            }
        }
        println!("{tally}");
        ensure!(tally.findings.is_empty(), "the fuzzer has findings");
        Ok(())
    }
}
