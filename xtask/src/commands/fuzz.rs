//! `cargo xtask fuzz`.

use std::num::{NonZeroU64, NonZeroUsize};

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xtask::fuzz::contracts::{Batch, Prover, Tally};

use xtask::fuzz::scenarios::{Finding, Search};
use xtask::fuzz::{faults, threads};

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
    /// Look for programs that are rejected whole, and accepted as a library and a client
    #[arg(long, group = "mode")]
    split: bool,
    /// Generate methods with contracts over integers, arrays and fields, and not scenarios
    #[arg(long, group = "mode")]
    contracts: bool,
    /// Generate programs of two and three threads, and run them under a scheduler
    #[arg(long, group = "mode")]
    threads: bool,
    /// Test the fuzzer of contracts: plant faults in a copy of jvouch, and require that each is found
    #[arg(long, group = "mode", conflicts_with_all = ["jvouch", "fail_fast"])]
    planted: bool,
    /// How many scenarios share a build. No more than 100 ever do
    #[arg(long, default_value = "100")]
    batch: NonZeroUsize,
    /// Draw scenarios only from these features of the catalog
    #[arg(long, value_delimiter = ',', value_name = "FEATURES")]
    only: Vec<String>,
    /// Count the scenarios that jvouch gets wrong, and do not shrink or save them
    #[arg(long)]
    count: bool,
    /// Compile and run one scenario in this many, to test the fuzzer's interpreter
    #[arg(long, default_value = "500", value_name = "N")]
    audit: NonZeroU64,
    /// Save the findings here, and not in target/fuzz
    #[arg(long, value_name = "FOLDER")]
    findings: Option<Utf8PathBuf>,
    /// End after the first batch with a finding
    #[arg(long)]
    fail_fast: bool,
}

/// How many programs with contracts share a run of javac and of the JVM.
const CONTRACT_BATCH: u64 = 1000;

impl Fuzz {
    pub fn run(self) -> Result<()> {
        if self.planted {
            return self.find_planted_faults(&faults::build()?);
        }
        let jvouch = xtask::jvouch_or_build(self.jvouch.as_deref(), "dev")?;
        if self.threads {
            return self.search_threads(&jvouch);
        }
        if self.contracts { self.search_contracts(&jvouch) } else { self.search_scenarios(&jvouch) }
    }

    fn folder(&self) -> Utf8PathBuf {
        self.findings.clone().unwrap_or_else(|| xtask::target().join("fuzz"))
    }

    fn search_scenarios(&self, jvouch: &Utf8Path) -> Result<()> {
        let search = Search {
            jvouch,
            numbers: self.seed..self.seed + self.programs,
            batch: self.batch.get(),
            only: &self.only,
            splits: self.split,
            shrinks: !self.count,
            audit: self.audit.get(),
        };
        let (mut saved, mut thousands) = (0, 0);
        let report = search.run(|report| {
            report.findings[saved..].iter().try_for_each(|finding| self.save(finding))?;
            saved = report.findings.len();
            if report.programs() / 1000 > thousands {
                thousands = report.programs() / 1000;
                eprintln!("{} programs, {} false claims proved", report.programs(), report.wrong.accepted);
            }
            Ok(!self.fail_fast || saved == 0)
        })?;
        println!("{report}");
        let faults = report.unsound_splits + report.wrong.accepted;
        ensure!(report.findings.is_empty() && faults == 0, "the fuzzer has findings");
        Ok(())
    }

    fn save(&self, Finding { kind, number, files }: &Finding) -> Result<()> {
        let words: Vec<_> = kind.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        let folder = self.folder().join(words.join("-"));
        println!("{kind} (program {number}): {folder}");
        files.iter().try_for_each(|(name, text)| xtask::write(&folder.join(name), text))
    }

    fn search_threads(&self, jvouch: &Utf8Path) -> Result<()> {
        let report = threads::search(jvouch, self.seed..self.seed + self.programs, self.batch.get())?;
        let mut kinds = std::collections::BTreeSet::new();
        for threads::Finding { kind, number, source } in report.findings.iter().filter(|it| kinds.insert(&it.kind)) {
            self.save(&Finding { kind: kind.clone(), number: *number, files: vec![("Main.java", source.clone())] })?;
        }
        println!("{report}");
        ensure!(report.findings.is_empty(), "the fuzzer has findings");
        Ok(())
    }

    fn batches(&self) -> impl Iterator<Item = Result<Batch>> {
        let end = self.seed + self.programs;
        (self.seed..end)
            .step_by(CONTRACT_BATCH as usize)
            .map(move |first| Batch::observe(first..end.min(first + CONTRACT_BATCH)))
    }

    fn search_contracts(&self, jvouch: &Utf8Path) -> Result<()> {
        let mut tally = Tally::default();
        for batch in self.batches() {
            let known = tally.findings.len();
            tally.fuzz(Prover { jvouch, fault: None }, &batch?.0)?;
            for finding in &tally.findings[known..] {
                let file = self.folder().join(format!("{}.java", finding.program));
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
