//! Other verifiers, on the same methods or on ports of them. Each must accept its input, or it yields no figure.

use std::process::Command;

use anyhow::Result;
use camino::Utf8Path;
use xtask::maven;
use xtask::workload::{self, JML, MIXED, NULLNESS};

use super::Context;
use super::measure::{self, Job};
use super::table::{Goal, Row};

const KEY: &str = "org.key-project:key.core:2.12.3";
const CHECKER_FRAMEWORK: &str = "org.checkerframework:checker:3.51.1";
/// A deductive peer needs a second or so for each method, so it gets fewer.
const DAFNY_METHODS: usize = 200;
const KEY_METHODS: usize = 40;

/// One run of each, since a peer is slow. A peer that cannot be set up or run is a row that says so.
fn compare(name: &str, context: &Context, sources: &Utf8Path, peer: Result<Command>, factor: f64) -> Result<Vec<Row>> {
    let [ours] = measure::times(context.runs, &mut [context.check(sources).into()])?;
    Ok(vec![match peer.and_then(|peer| Job::from(peer).time()) {
        Ok(theirs) => Row::times(name, [ours, theirs], Goal::Faster(factor)),
        Err(error) => {
            let reason = format!("{error:#}").split_whitespace().take(40).collect::<Vec<_>>().join(" ");
            Row::NotRun { figure: name.into(), reason: reason.replace('|', "/") }
        }
    }])
}

/// Dafny's integers are unbounded, so its port has less to prove.
pub fn dafny(context: &Context) -> Result<Vec<Row>> {
    let methods = DAFNY_METHODS.min(context.methods);
    xtask::write(&context.folder.join("mixed.dfy"), workload::dafny(MIXED, methods))?;
    let mut dafny = context.command("dafny".into());
    dafny.args(["/compile:0", "mixed.dfy"]);
    let name = format!("{methods} methods: `check`, against Dafny");
    compare(&name, context, &context.workload("mixed", MIXED, methods)?, Ok(dafny), 20.0)
}

pub fn key(context: &Context) -> Result<Vec<Row>> {
    let methods = KEY_METHODS.min(context.methods);
    let sources = context.workload("jml", JML, methods)?;
    let key = maven::class_path(KEY).map(|class_path| {
        let mut java = context.command(&context.jdk.tool("java"));
        java.arg(format!("-Duser.home={}", context.folder)).args(["-cp", &class_path]);
        java.arg(xtask::root().join("testsuite/benchmarks/peers/ProveWithKey.java"))
            .arg(&sources)
            .arg(methods.to_string());
        java
    });
    compare(&format!("{methods} JML methods: `check`, against KeY"), context, &sources, key, 20.0)
}

/// Its Nullness Checker, on the methods whose contracts its annotations can say.
pub fn checker_framework(context: &Context) -> Result<Vec<Row>> {
    const PACKAGES: [&str; 10] =
        ["api", "code", "comp", "file", "main", "model", "parser", "processing", "tree", "util"];
    let sources = context.workload("nullness", NULLNESS, context.methods)?;
    let annotated = context.workload("annotated", NULLNESS, context.methods)?;
    for file in xtask::files_below(&annotated, "java") {
        let nullable = "(@org.checkerframework.checker.nullness.qual.Nullable Channel chosen";
        xtask::write(&file, xtask::read(&file)?.replace("(Channel chosen", nullable))?;
    }
    let checker = maven::class_path(CHECKER_FRAMEWORK).map(|class_path| {
        let mut javac = context.javac(&annotated);
        javac.args(PACKAGES.map(|it| format!("-J--add-opens=jdk.compiler/com.sun.tools.javac.{it}=ALL-UNNAMED")));
        javac.args(["-cp", &class_path, "-processor", "org.checkerframework.checker.nullness.NullnessChecker"]);
        javac
    });
    let name = format!("{} nullness methods: `check`, against the Checker Framework", context.methods);
    compare(&name, context, &sources, checker, 1.0)
}

/// Libraries that are checked with NullAway, where jvouch may have errors of its own to report.
pub fn null_away(context: &Context) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for coordinates in xtask::null_away::LIBRARIES {
        let library = xtask::null_away::Library::resolve(coordinates)?;
        let check = || library.jvouch(&context.jvouch, &context.jdk);
        let status = check().output()?.status.code().filter(|it| *it == 1).unwrap_or(0);
        let javac = library.null_away(&context.jdk, &context.folder.join("out-null-away"))?;
        let mut jobs = [Job::ending_with(status, check()), javac.into()];
        let figure = |what| format!("{}: {what}, against javac with NullAway", library.name);
        rows.push(Row::times(
            figure("`check --verify=null`"),
            measure::times(context.runs, &mut jobs)?,
            Goal::AtMost(0.25),
        ));
        rows.push(Row::memory(figure("memory"), measure::peaks(&mut jobs)?, Goal::AtMost(1.0)));
    }
    Ok(rows)
}
