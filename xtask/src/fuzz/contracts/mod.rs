//! Random methods with contracts, over integers, arrays, fields and control flow.
//!
//! Each random program comes with many guessed claims. A plain-Java twin of it runs first, and shows which are false.
//! jvouch then gets some true and some false ones, and each that it rejects is dropped until it accepts the program.
//! A false claim that is still there, or a fault that a run met, is then a wrong proof.

mod generate;
mod oracle;
mod program;
mod statements;
mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::process::Command;

use anyhow::{Context, Result};
use camino::Utf8Path;
use serde_json::Value;

use super::faults;
use oracle::Observed;
use program::{Feature, Program};

const MOST_ROUNDS: usize = 5;
/// A call to a library may run the overriders of all programs in a build, so large builds are slow.
const PROGRAMS_PER_CHECK: usize = 50;

/// A wrong proof, a crash, or a program that jvouch does not understand.
#[derive(Debug)]
pub struct Finding {
    pub program: String,
    pub text: String,
    pub complaint: String,
    pub is_wrong_proof: bool,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub programs: usize,
    pub proved: usize,
    pub proved_claims: usize,
    pub rejected_lies: usize,
    /// How many programs have each feature, and how many of those were proved.
    by_feature: BTreeMap<Feature, (usize, usize)>,
    pub findings: Vec<Finding>,
}

/// A program, and what its runs showed.
pub struct Subject {
    program: Program,
    observed: Observed,
}

/// Programs that shared one run of javac and of the JVM.
pub struct Batch(pub Vec<Subject>);

#[derive(Clone, Copy)]
pub struct Prover<'a> {
    pub jvouch: &'a Utf8Path,
    /// One of [`faults::ALL`], if the executable has them planted.
    pub fault: Option<&'a str>,
}

struct Trial<'a> {
    program: &'a Program,
    observed: &'a Observed,
    kept: BTreeSet<usize>,
}

impl Subject {
    pub fn name(&self) -> &str {
        &self.program.name
    }
}

impl Batch {
    pub fn observe(seeds: Range<u64>) -> Result<Batch> {
        let programs: Vec<Program> = seeds.map(generate::generate).collect();
        let observed = oracle::observe(&programs, tempfile::tempdir()?.path().try_into()?)?;
        Ok(Batch(programs.into_iter().zip(observed).map(|(program, observed)| Subject { program, observed }).collect()))
    }
}

impl Tally {
    pub fn fuzz(&mut self, prover: Prover, subjects: &[Subject]) -> Result<()> {
        subjects.chunks(PROGRAMS_PER_CHECK).try_for_each(|together| self.prove(prover, together))
    }

    fn prove(&mut self, prover: Prover, subjects: &[Subject]) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let folder: &Utf8Path = scratch.path().try_into()?;
        let trials = subjects.iter().map(|Subject { program, observed }| Trial {
            kept: observed.choose(program),
            program,
            observed,
        });
        let mut open: Vec<Trial> = trials.collect();
        self.programs += open.len();
        open.iter().flat_map(|it| &it.program.features).for_each(|it| self.by_feature.entry(*it).or_default().0 += 1);
        for _ in 0..MOST_ROUNDS {
            if !open.is_empty() {
                let errors = check(prover, folder, &open)?;
                open.retain_mut(|trial| self.judge(trial, errors.get(&trial.program.name).map_or(&[], Vec::as_slice)));
            }
        }
        Ok(())
    }

    /// Drops the claims that jvouch has rejected, and says whether the program is worth another round.
    fn judge(&mut self, trial: &mut Trial, errors: &[Value]) -> bool {
        let Trial { program, observed, kept } = trial;
        let mut complain = |complaint| {
            self.findings.push(Finding {
                program: program.name.clone(),
                text: program.specified_text(kept),
                complaint,
                is_wrong_proof: errors.is_empty(),
            })
        };
        if let Some(error) = errors.iter().find(|it| matches!(it["code"].as_str(), None | Some("spec" | "unsupported")))
        {
            complain(format!("line {}: {}", error["location"]["line"], error["message"]));
            return false;
        }
        let lines = program.specified(kept);
        if errors.is_empty() {
            let lie = lines.iter().position(|(_, claim)| claim.is_some_and(|it| observed.refutes(it)));
            let lie = lie.map(|at| format!("wrong proof: line {} is false on the JVM: {}", at + 1, lines[at].0));
            observed.fault.as_ref().map(|fault| format!("wrong proof: a run ends in {fault}")).or(lie).map(complain);
            self.proved += 1;
            self.proved_claims += kept.len();
            program.features.iter().for_each(|it| self.by_feature.entry(*it).or_default().1 += 1);
            return false;
        }
        let places = errors.iter().flat_map(|error| error["labels"].as_array().into_iter().flatten().chain([error]));
        let own = places.map(|it| &it["location"]).filter(|it| it["path"] == format!("{}.java", program.name));
        let blamed: BTreeSet<usize> = own.filter_map(|it| lines.get(it["line"].as_u64()? as usize - 1)?.1).collect();
        self.rejected_lies += blamed.iter().filter(|it| observed.refutes(**it)).count();
        kept.retain(|claim| !blamed.contains(claim));
        !blamed.is_empty()
    }
}

/// The errors of each program, by its name.
fn check(
    Prover { jvouch, fault }: Prover,
    folder: &Utf8Path,
    trials: &[Trial],
) -> Result<BTreeMap<String, Vec<Value>>> {
    let mut command = Command::new(jvouch);
    command.current_dir(folder).env("JVOUCH_CACHE_DIR", folder.join("cache")).args(["check", "--format=json"]);
    command.envs(fault.map(|name| (faults::VARIABLE, name)));
    for Trial { program, kept, .. } in trials {
        let file = format!("{}.java", program.name);
        std::fs::write(folder.join(&file), program.specified_text(kept))?;
        command.arg(file);
    }
    let output = command.output().with_context(|| format!("cannot start {jvouch}"))?;
    let report: Value = serde_json::from_slice(&output.stdout).with_context(|| {
        format!("jvouch crashed with {}: {}", output.status, String::from_utf8_lossy(&output.stderr))
    })?;
    let mut errors: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for error in report["diagnostics"].as_array().into_iter().flatten().filter(|it| it["severity"] == "error") {
        let path =
            error["location"]["path"].as_str().with_context(|| format!("jvouch failed: {}", error["message"]))?;
        errors.entry(path.trim_end_matches(".java").to_owned()).or_default().push(error.clone());
    }
    Ok(errors)
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { programs, proved, proved_claims, rejected_lies, .. } = self;
        writeln!(
            out,
            "{programs} programs, {proved} proved with {proved_claims} claims, {rejected_lies} false claims rejected"
        )?;
        for (feature, (all, proved)) in &self.by_feature {
            writeln!(out, "  {:<12} {:>3}% of {all} proved", format!("{feature:?}"), 100 * proved / all)?;
        }
        write!(out, "{} findings", self.findings.len())
    }
}
