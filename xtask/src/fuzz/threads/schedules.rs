//! What the JVM does with each program's twin. jvouch has no part in it.

use std::process::Command;

use anyhow::{Result, ensure};

use super::program::{IMPORTS, Program};
use crate::jdk::Jdk;

const QUICK: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/// For each program, whether some schedule breaks one of its claims.
pub fn broken(programs: &[Program]) -> Result<Vec<bool>> {
    let (jdk, folder) = (Jdk::discover()?, tempfile::tempdir()?);
    let twins: String = programs.iter().map(Program::twin).collect();
    std::fs::write(folder.path().join("S.java"), include_str!("S.java"))?;
    std::fs::write(folder.path().join("Twins.java"), format!("{IMPORTS}\nclass Box {{ int value; }}\n{twins}"))?;
    let mut javac = Command::new(jdk.tool("javac"));
    javac.args(QUICK.map(|flag| format!("-J{flag}"))).args(["-nowarn", "-proc:none", "-d", "classes"]);
    crate::run(javac.args(["S.java", "Twins.java"]).current_dir(&folder))?;
    let mut java = Command::new(jdk.tool("java"));
    java.args(QUICK).args(["-cp", "classes", "S"]).args(programs.iter().map(|it| format!("P{}", it.number)));
    let verdicts: Vec<_> = crate::run(java.current_dir(&folder))?.lines().map(|line| line == "broken").collect();
    ensure!(verdicts.len() == programs.len(), "the scheduler gave {} verdicts", verdicts.len());
    Ok(verdicts)
}
