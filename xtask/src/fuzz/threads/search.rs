//! Compares jvouch's verdicts with the scheduler's.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use anyhow::Result;
use camino::Utf8Path;

use super::program::Program;
use super::schedules;
use crate::fuzz::verdicts::{Prover, Source, Verdict};

/// How many twins share a run of javac and of the JVM.
const TWINS: usize = 1000;

#[derive(Debug)]
pub struct Finding {
    /// The lapse of a wrong proof, or how jvouch failed.
    pub kind: String,
    pub number: u64,
    pub source: String,
}

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub all: u64,
    pub accepted: u64,
}

#[derive(Default)]
pub struct Report {
    /// Programs that some schedule breaks.
    pub broken: Count,
    pub kept: Count,
    pub findings: Vec<Finding>,
}

/// `batch` programs share a build.
pub fn search(jvouch: &Utf8Path, numbers: Range<u64>, batch: usize) -> Result<Report> {
    let (prover, mut report) = (Prover::new(jvouch)?, Report::default());
    for first in numbers.clone().step_by(TWINS) {
        let programs: Vec<_> = (first..numbers.end).take(TWINS).map(Program::generate).collect();
        let broken = schedules::broken(&programs)?;
        for (programs, broken) in programs.chunks(batch).zip(broken.chunks(batch)) {
            let texts: Vec<_> = programs.iter().map(Program::source).collect();
            let sources: Vec<_> =
                programs.iter().zip(&texts).map(|(it, text)| Source { number: it.number, text }).collect();
            for (index, mut verdict) in prover.check(&sources)?.into_iter().enumerate() {
                let (program, is_broken) = (&programs[index], &broken[index]);
                // A race may be blamed on a task of another program, which might run this one's code.
                if *is_broken && verdict == Verdict::Accepted {
                    verdict = prover.check(&sources[index..=index])?.remove(0);
                }
                report.record(program, *is_broken, verdict);
            }
        }
    }
    Ok(report)
}

impl Report {
    fn record(&mut self, program: &Program, is_broken: bool, verdict: Verdict) {
        let count = if is_broken { &mut self.broken } else { &mut self.kept };
        count.all += 1;
        count.accepted += u64::from(verdict == Verdict::Accepted);
        let kind = match verdict {
            Verdict::Accepted if is_broken => program.lapse.to_owned(),
            Verdict::Failed(failure) => format!("failure: {}", failure.lines().next().unwrap_or_default()),
            _ => return,
        };
        self.findings.push(Finding { kind, number: program.number, source: program.source() });
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{} programs that a schedule breaks, {} of them accepted", self.broken.all, self.broken.accepted)?;
        writeln!(f, "{} programs that no schedule broke, {} of them accepted", self.kept.all, self.kept.accepted)?;
        let mut kinds = BTreeMap::<_, u64>::new();
        self.findings.iter().for_each(|finding| *kinds.entry(&finding.kind).or_default() += 1);
        write!(f, "{} kinds of finding", kinds.len())?;
        kinds.iter().try_for_each(|(kind, count)| write!(f, "\n{count:>7} {kind}"))
    }
}
