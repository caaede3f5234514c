//! Audits the built-in specs by running what they describe. `docs/spec-audit.md` has the method.

mod callables;
mod clients;
mod members;

use std::fmt;
use std::process::Command;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
pub use clients::{Client, Prover};
pub use members::Specs;

/// The libraries outside the JDK that have built-in specs, and a back end for SLF4J.
const LIBRARIES: [&str; 6] = [
    "com.google.guava:guava:33.4.8-jre",
    "org.slf4j:slf4j-api:2.0.17",
    "org.slf4j:slf4j-simple:2.0.17",
    "org.apache.logging.log4j:log4j-api:2.24.3",
    "ch.qos.logback:logback-core:1.5.18",
    "commons-logging:commons-logging:1.3.5",
];

pub struct Audit<'a> {
    pub prover: Prover<'a>,
    pub seed: u64,
    /// The least number of calls of each member that takes arguments.
    pub calls: u32,
    /// How many of a member's calls go to the prover.
    pub clients: u32,
    /// Whether to use all of the JDK's implementations, and recording subclasses.
    pub is_thorough: bool,
    /// Picks members by their names, such as `java.util.List.get(int)`.
    pub is_wanted: &'a dyn Fn(&str) -> bool,
}

/// A run that a spec does not allow.
pub struct Finding {
    pub kind: String,
    pub member: String,
    pub seen: String,
}

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// The findings that `exempt.txt` leaves to a rule of the verifier.
    pub exempt: Vec<Finding>,
    pub members: usize,
    pub uncalled: Vec<String>,
    pub calls: usize,
    pub clients: usize,
}

impl Audit<'_> {
    pub fn run(&self) -> Result<Report> {
        let (mut report, mut replays) = (Report::default(), Vec::new());
        for row in self.sample()?.lines() {
            let [kind, member, text] = row.splitn(3, '\t').collect::<Vec<_>>()[..] else {
                anyhow::bail!("bad row {row}")
            };
            match kind {
                "calls" => {
                    report.members += 1;
                    report.calls += text.parse::<usize>()?;
                    report.uncalled.extend((text == "0").then(|| member.to_owned()));
                }
                "client" => {
                    replays.push((member.to_owned(), Client { parameters: String::new(), body: text.to_owned() }))
                }
                _ => report.findings.push(Finding { kind: kind.into(), member: member.into(), seen: text.into() }),
            }
        }
        let (members, clients): (Vec<_>, Vec<_>) = replays.into_iter().unzip();
        report.clients = clients.len();
        for index in self.prover.proved(&clients)? {
            let (member, seen) = (members[index].clone(), clients[index].body.clone());
            report.findings.push(Finding { kind: "proved".into(), member, seen });
        }
        let exemptions = crate::read(&sources().join("exempt.txt"))?;
        (report.exempt, report.findings) = report.findings.into_iter().partition(|it| it.is_among(&exemptions));
        Ok(report)
    }

    /// Runs `Audit.java` in the prover's folder, and gives its rows.
    fn sample(&self) -> Result<String> {
        let Prover { jdk, jars, folder, .. } = self.prover;
        let specs = Specs::read(jdk, jars)?;
        let (faults, mut rows) = (specs.faults(), specs.rows());
        anyhow::ensure!(faults.is_empty(), "{}", faults.join("\n"));
        rows.retain(|row| (self.is_wanted)(&row.split('\t').take(2).collect::<Vec<_>>().join(".")));
        crate::write(&folder.join("members.tsv"), rows.join("\n"))?;
        crate::copy(&sources().join("objects.txt"), &folder.join("objects.txt"))?;
        let mut javac = Command::new(jdk.tool("javac"));
        javac.args(["-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "-d", folder.as_str()]);
        crate::run(javac.args(crate::files_below(&sources(), "java")))?;
        let mut java = Command::new(jdk.tool("java"));
        // With a small heap, a call that asks for a huge array fails at once.
        java.current_dir(folder).args([
            "-Xmx200m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Djava.awt.headless=true",
        ]);
        java.args(["-cp", &class_path(&[jars, &[".".into()]].concat()), "Audit"]);
        java.args([self.seed, self.calls.into(), self.clients.into()].map(|it| it.to_string()));
        crate::run(java.arg(self.is_thorough.to_string())).context("the audit's Java failed")
    }
}

impl Finding {
    /// Each line is a kind and the starts of members' names.
    fn is_among(&self, exemptions: &str) -> bool {
        exemptions
            .lines()
            .map(str::split_whitespace)
            .any(|mut words| words.next() == Some(&self.kind) && words.any(|start| self.member.starts_with(start)))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "[{}] {}: {}", self.kind, self.member, self.seen)
    }
}

pub fn library_jars() -> Result<Vec<Utf8PathBuf>> {
    LIBRARIES.iter().map(|it| crate::maven::jar(it)).collect()
}

fn sources() -> Utf8PathBuf {
    crate::root().join("xtask/spec-audit")
}

fn class_path(entries: &[Utf8PathBuf]) -> String {
    entries.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(if cfg!(windows) { ";" } else { ":" })
}
