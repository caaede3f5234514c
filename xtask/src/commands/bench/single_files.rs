//! The benchmarks on one file at a time.

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xtask::workload::large::Large;

use super::Context;
use super::measure::{self, Job};
use super::table::{Amount, Goal, Row};

fn benchmark(name: &str) -> Utf8PathBuf {
    xtask::root().join("testsuite/benchmarks").join(name)
}

/// `jvouch check` on a file, and javac on its erased twin.
fn beside_javac(context: &Context, file: &Utf8Path, status: i32) -> Result<[Job; 2]> {
    let twin = context.folder.join("erased").join(file.file_name().unwrap_or_default());
    xtask::write(&twin, xtask::run(context.command(&context.jvouch).arg("erase").arg(file))?)?;
    Ok([Job::ending_with(status, context.check(file)), context.javac(&twin).into()])
}

pub fn small(context: &Context) -> Result<Vec<Row>> {
    const MEMORY_LIMIT: u64 = 150_000_000;
    let mut jobs = beside_javac(context, &benchmark("Valve.java"), 0)?;
    let (times, peaks) = (measure::times(context.runs, &mut jobs)?, measure::peaks(&mut jobs)?);
    Ok(vec![
        Row::times("Small file: `check`, against javac", times, Goal::AtMost(0.2)),
        Row::memory("Small file: memory, against javac", peaks, Goal::None),
        Row::memory("Small file: memory, against the limit", [peaks[0], MEMORY_LIMIT], Goal::AtMost(1.0)),
    ])
}

pub fn search(context: &Context) -> Result<Vec<Row>> {
    let times = measure::times(context.runs, &mut beside_javac(context, &benchmark("BinarySearch.java"), 0)?)?;
    Ok(vec![Row::times("Binary search: `check`, against javac", times, Goal::AtMost(0.2))])
}

/// A file may hold wrong twins, so it may be rejected.
pub fn heap(context: &Context, folder: &Utf8Path) -> Result<Vec<Row>> {
    let files = xtask::files_below(folder, "java");
    ensure!(!files.is_empty(), "{folder} holds no Java files");
    let row = |file: &Utf8PathBuf| {
        let status = i32::from(!context.check(file).output()?.status.success());
        let times = measure::times(context.runs, &mut beside_javac(context, file, status)?)?;
        let (name, verdict) = (file.strip_prefix(folder)?, if status == 0 { "proved" } else { "rejected" });
        Ok(Row::times(format!("{name} ({verdict}): `check`, against javac"), times, Goal::AtMost(3.0)))
    };
    files.iter().map(row).collect()
}

pub fn chain_of_ifs(context: &Context, length: usize) -> Result<Utf8PathBuf> {
    let file = context.folder.join(format!("chain-{length}/Chain.java"));
    xtask::write(&file, xtask::workload::chain_of_ifs(length))?;
    Ok(file)
}

/// Each kind of large class and its wrong twin, against javac and against a tenth of the size.
fn large_classes(context: &Context) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for ((kind, size, what), is_wrong) in Large::ALL.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let jobs = |size: usize| {
            let file = context.folder.join(format!("large-{}-{size}-{is_wrong}/Large.java", kind as u8));
            xtask::write(&file, kind.source(size, is_wrong))?;
            beside_javac(context, &file, is_wrong.into())
        };
        let ([full, javac], [tenth, _]) = (jobs(size)?, jobs(size / 10)?);
        let [full, javac, tenth] = measure::times(context.runs, &mut [full, javac, tenth])?;
        let figure = format!("{size} {what} ({}): `check`", if is_wrong { "rejected" } else { "proved" });
        rows.push(Row::times(format!("{figure}, against javac"), [full, javac], Goal::AtMost(1.0)));
        rows.push(Row::times(format!("{figure}, against a tenth as many"), [full, tenth], Goal::AtMost(15.0)));
    }
    Ok(rows)
}

pub fn condition_size(context: &Context) -> Result<Vec<Row>> {
    let size = |length| -> Result<Amount> {
        let mut check = context.check(&chain_of_ifs(context, length)?);
        let script = xtask::run(check.args(["--dump=smt", "--dump-method=run"]))?;
        ensure!(
            script.matches("(declare-").count() + script.matches("ite").count() >= length,
            "the ifs did not reach the solver"
        );
        let commands = script.lines().filter(|line| !line.starts_with(';') && !line.starts_with("(set-"));
        let symbols = commands.flat_map(|line| line.split(['(', ')', ' '])).filter(|word| !word.is_empty());
        Ok(Amount::Count(symbols.count()))
    };
    let chain =
        Row::new("Symbols sent to the solver for 30 `if`s, against 10", [size(30)?, size(10)?], Goal::AtMost(3.3));
    Ok([chain].into_iter().chain(large_classes(context)?).collect())
}

pub fn runtime_checks(context: &Context) -> Result<Vec<Row>> {
    let run = |output: &str, flags: &[&str]| -> Result<Job> {
        let mut compile = context.command(&context.jvouch);
        xtask::run(compile.args(["--verify=none", "-d", output]).args(flags).arg(benchmark("Ledger.java")))?;
        let mut java = context.command(&context.jdk.tool("java"));
        java.args(["-cp", output, "Ledger"]);
        Ok(java.into())
    };
    let times = measure::times(context.runs, &mut [run("checked", &["--runtime-checks"])?, run("plain", &[])?])?;
    Ok(vec![Row::times("Constant-time contracts: with run-time checks, against none", times, Goal::AtMost(2.0))])
}
