//! `cargo xtask audit-specs`.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use xtask::spec_audit::{Audit, Prover, library_jars};

/// Run the members that have built-in specs, and report each run that a spec does not allow
#[derive(clap::Args)]
pub struct AuditSpecs {
    /// Audit only the members whose names start so, such as `java.math.` [default: all]
    only: Vec<String>,
    /// The feature releases of the JDKs to run on
    #[arg(long, value_delimiter = ',', default_values = ["17", "25"])]
    jdks: Vec<u32>,
    /// The least number of calls of each member
    #[arg(long, default_value_t = 200)]
    calls: u32,
    /// How many calls of each member to replay in the prover
    #[arg(long, default_value_t = 20)]
    clients: u32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Also list the exempt findings, and the members that were not called
    #[arg(long)]
    verbose: bool,
    /// Use this executable, which must hold the checkout's specs, and build none
    #[arg(long)]
    jvouch: Option<Utf8PathBuf>,
}

impl AuditSpecs {
    pub fn run(self) -> Result<()> {
        let (jvouch, jars) = (xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?, library_jars()?);
        let is_wanted = |name: &str| self.only.is_empty() || self.only.iter().any(|it| name.starts_with(it));
        let mut findings = 0;
        for &feature in &self.jdks {
            let (jdk, folder) = (xtask::jdk::find(feature)?, xtask::fresh_folder(&format!("spec-audit/{feature}"))?);
            let prover = Prover { jvouch: &jvouch, jdk: &jdk, jars: &jars, folder: &folder };
            let (seed, calls, clients) = (self.seed + u64::from(feature), self.calls, self.clients);
            let report = Audit { prover, seed, calls, clients, is_thorough: true, is_wanted: &is_wanted }.run()?;
            report.findings.iter().for_each(|it| println!("{it}"));
            if self.verbose {
                report.exempt.iter().for_each(|it| println!("exempt: {it}"));
                report.uncalled.iter().for_each(|it| println!("not called: {it}"));
            }
            println!(
                "JDK {feature}: {} calls of {} of {} members, {} replayed: {} findings, and {} exempt",
                report.calls,
                report.members - report.uncalled.len(),
                report.members,
                report.clients,
                report.findings.len(),
                report.exempt.len()
            );
            findings += report.findings.len();
        }
        ensure!(findings == 0, "some specs are false");
        Ok(())
    }
}
