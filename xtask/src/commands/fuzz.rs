//! `cargo xtask fuzz`.

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xtask::fuzz::{Batch, Prover, Tally, faults};

/// Look for wrong proofs, with random programs and the JVM as the judge
#[derive(clap::Args)]
pub struct Fuzz {
    /// The number of the first program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 1000)]
    programs: u64,
    /// How many programs share a run of javac and of the JVM
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    batch: u64,
    /// Test this executable, and do not build one
    #[arg(long, value_name = "FILE")]
    jvouch: Option<Utf8PathBuf>,
    /// End after the first batch with a finding
    #[arg(long)]
    fail_fast: bool,
    /// Test the fuzzer: plant faults in a copy of jvouch, and require that each is found
    #[arg(long, conflicts_with_all = ["jvouch", "fail_fast"])]
    planted: bool,
}

impl Fuzz {
    pub fn run(self) -> Result<()> {
        if self.planted {
            self.find_planted_faults(&faults::build()?)
        } else {
            self.search(&xtask::jvouch_or_build(self.jvouch.as_deref(), "quick")?)
        }
    }

    fn batches(&self) -> impl Iterator<Item = Result<Batch>> {
        let end = self.seed + self.programs;
        (self.seed..end)
            .step_by(self.batch as usize)
            .map(move |first| Batch::observe(first..end.min(first + self.batch)))
    }

    fn search(&self, jvouch: &Utf8Path) -> Result<()> {
        let mut tally = Tally::default();
        for batch in self.batches() {
            let known = tally.findings.len();
            tally.fuzz(Prover { jvouch, fault: None }, &batch?.0)?;
            for finding in &tally.findings[known..] {
                let file = xtask::target().join(format!("fuzz/{}.java", finding.program));
                xtask::write(&file, &finding.text)?;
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

    /// A fault counts as found only through a program that has no finding without it.
    fn find_planted_faults(&self, jvouch: &Utf8Path) -> Result<()> {
        const STEP: usize = 50;
        let mut hidden: Vec<_> = faults::ALL.iter().map(|fault| fault.name).collect();
        for batch in self.batches() {
            for programs in batch?.0.chunks(STEP) {
                for name in hidden.clone() {
                    let (mut faulty, mut sound) = (Tally::default(), Tally::default());
                    faulty.fuzz(Prover { jvouch, fault: Some(name) }, programs)?;
                    let Some(finding) = faulty.findings.iter().find(|it| it.is_wrong_proof) else { continue };
                    let at = programs.iter().position(|it| it.name() == finding.program).unwrap_or_default();
                    sound.fuzz(Prover { jvouch, fault: None }, &programs[at..=at])?;
                    ensure!(sound.findings.is_empty(), "{} fails with no fault planted", finding.program);
                    println!("{name}: found by {}", finding.program);
                    hidden.retain(|it| *it != name);
                }
            }
            if hidden.is_empty() {
                return Ok(());
            }
        }
        anyhow::bail!("not found: {}", hidden.join("; "))
    }
}
