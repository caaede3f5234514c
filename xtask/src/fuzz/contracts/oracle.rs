//! What the JVM says of each claim. jvouch has no part in it.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::{Context, Result};
use camino::Utf8Path;

use super::program::{Program, Role};
use crate::jdk::Jdk;

const MOST_TRUTHS: usize = 7;
/// Of the false claims, this many that were false least often are kept, and as many again by chance.
const LIES: usize = 2;

#[derive(Debug, Default)]
pub struct Observed {
    /// A fault that escaped from a method.
    pub fault: Option<String>,
    /// How often each claim was true, and how often false.
    counts: BTreeMap<usize, (u32, u32)>,
}

pub fn observe(programs: &[Program], folder: &Utf8Path) -> Result<Vec<Observed>> {
    let jdk = Jdk::discover()?;
    let texts: String = programs.iter().map(Program::oracle_text).collect();
    std::fs::write(folder.join("Oracle.java"), include_str!("Oracle.java"))?;
    std::fs::write(folder.join("Programs.java"), texts)?;
    let quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(quick.map(|flag| format!("-J{flag}"))).args([
        "-nowarn",
        "-proc:none",
        "-d",
        "classes",
        "Oracle.java",
        "Programs.java",
    ]);
    crate::run(javac.current_dir(folder))?;
    let mut java = Command::new(jdk.tool("java"));
    java.args(quick).args(["-cp", "classes", "Oracle"]).args(programs.iter().map(|it| &it.name));
    crate::run(java.current_dir(folder))?
        .lines()
        .map(|line| parse(line).with_context(|| format!("the oracle said: {line}")))
        .collect()
}

fn parse(line: &str) -> Option<Observed> {
    let mut words = line.split(' ');
    let fault = Some(words.next()?.to_owned()).filter(|it| it != "-");
    let count = |word: &str| {
        let mut numbers = word.split(':').map(|it| it.parse::<u32>().ok());
        Some((numbers.next()?? as usize, (numbers.next()??, numbers.next()??)))
    };
    Some(Observed { fault, counts: words.map(count).collect::<Option<_>>()? })
}

impl Observed {
    pub fn refutes(&self, claim: usize) -> bool {
        self.counts.get(&claim).is_some_and(|(_, failures)| *failures > 0)
    }

    /// The claims to put to jvouch: some that held in every run, and some that are false, the subtlest first.
    pub fn choose(&self, program: &Program) -> BTreeSet<usize> {
        let mut random = fastrand::Rng::with_seed(program.lines.len() as u64);
        let mut guesses: Vec<usize> =
            self.counts.keys().copied().filter(|it| program.claims[*it].role != Role::Assumed).collect();
        random.shuffle(&mut guesses);
        let (mut lies, mut truths): (Vec<usize>, Vec<usize>) = guesses.into_iter().partition(|it| self.refutes(*it));
        let by_chance = lies.split_off(lies.len().saturating_sub(LIES));
        lies.sort_by_key(|it| 1000 * self.counts[it].1 / (self.counts[it].0 + self.counts[it].1));
        // A frame is worth more than another guess.
        truths.sort_by_key(|it| program.claims[*it].role == Role::Guess);
        let assumed = (0..program.claims.len()).filter(|it| program.claims[*it].role == Role::Assumed);
        let mut groups = BTreeSet::new();
        let mut is_allowed = |claim: &usize| match program.claims[*claim].role {
            Role::Alternative(group) => groups.insert(group),
            _ => true,
        };
        let mut chosen: BTreeSet<usize> =
            assumed.chain(lies.into_iter().take(LIES)).chain(by_chance).filter(&mut is_allowed).collect();
        chosen.extend(truths.into_iter().filter(&mut is_allowed).take(MOST_TRUTHS));
        chosen
    }
}
