//! The benchmarks on real libraries, which have no specs.

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xtask::{jdk, maven};

use super::Context;
use super::measure::{self, Job};
use super::table::{Goal, Row};

/// The flags with which a short run of javac is fastest.
pub const QUICK_JAVAC: [&str; 2] = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"];
const GUAVA: &str = "com.google.guava:guava:33.3.1-jre";
const GUAVA_NEEDS: [&str; 5] = [
    "com.google.guava:failureaccess:1.0.2",
    "com.google.code.findbugs:jsr305:3.0.2",
    "org.checkerframework:checker-qual:3.43.0",
    "com.google.errorprone:error_prone_annotations:2.28.0",
    "com.google.j2objc:j2objc-annotations:3.0.0",
];

pub fn front_end(context: &Context) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for module in ["java.base", "jdk.compiler"] {
        let root = jdk::module_sources(&context.jdk, module)?;
        let (mut check, mut javac) = (context.command(&context.jvouch), context.command(&context.jdk.tool("javac")));
        check.args(["check", "--verify=none", "--no-cache"]);
        javac.args(["-XDshould-stop.ifNoError=FLOW", "-d", "out-front-end"]);
        let mut jobs = [check, javac].map(|mut command| {
            command.args(["-proc:none", "-nowarn", &format!("--patch-module={module}={root}")]);
            command.args(xtask::files_below(&root, "java"));
            Job::from(command)
        });
        let figure = |what| format!("{module}: {what}, against javac's front end");
        let times = measure::times(context.runs, &mut jobs)?;
        rows.push(Row::times(figure("`check --verify=none`"), times, Goal::Faster(5.0)));
        rows.push(Row::memory(figure("memory"), measure::peaks(&mut jobs)?, Goal::AtMost(0.5)));
    }
    Ok(rows)
}

pub fn no_specs(context: &Context) -> Result<Vec<Row>> {
    let http = jdk::module_sources(&context.jdk, "java.net.http")?;
    let libraries = [
        ("java.net.http", &http, vec![format!("--patch-module=java.net.http={http}")]),
        ("Guava", &maven::sources(GUAVA)?, vec![guava_class_path()?]),
        ("Commons Lang", &maven::sources(maven::COMMONS_LANG)?, vec![]),
    ];
    let rows = libraries.iter().map(|(name, root, options)| compare(context, name, root, options));
    let mut rows = rows.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect::<Vec<_>>();
    let base = jdk::module_sources(&context.jdk, "java.base")?;
    let base = ("java.base", &base, vec![format!("--patch-module=java.base={base}")]);
    for (name, root, options) in [&base, &libraries[1], &libraries[2]] {
        rows.extend(compare_native(context, name, root, options)?);
    }
    Ok(rows)
}

fn compare_native(context: &Context, name: &str, root: &Utf8Path, options: &[String]) -> Result<[Row; 2]> {
    let compilers = [(context.jvouch.clone(), &["--backend=native"][..]), (context.jdk.tool("javac"), &QUICK_JAVAC)];
    let outputs = compilers.each_ref().map(|(compiler, _)| context.output(compiler));
    let mut jobs = compilers.map(|(compiler, flags)| {
        let mut command = context.command(&compiler);
        command.arg("-d").arg(context.output(&compiler)).args(xtask::files_below(root, "java"));
        command.args(flags).args(["-encoding", "UTF-8", "-nowarn"]).args(options);
        Job::from(command)
    });
    let clean = || outputs.iter().try_for_each(|output| xtask::remove_folder(output));
    let times = measure::take_turns(context.runs, &mut jobs, clean)?;
    let figure = |what| format!("{name}, no specs, `--backend=native`: {what}, against javac with quick flags");
    Ok([
        Row::times(figure("build"), times, Goal::AtMost(0.2)),
        Row::memory(figure("memory"), measure::peaks(&mut jobs)?, Goal::AtMost(0.5)),
    ])
}

fn guava_class_path() -> Result<String> {
    let jars = GUAVA_NEEDS.iter().map(|needed| Ok(maven::jar(needed)?.into_string())).collect::<Result<Vec<_>>>()?;
    Ok(format!("--class-path={}", jars.join(":")))
}

/// The first contract is the dearest: from then on every method is searched for what it writes and whom it calls.
pub fn first_contract(context: &Context) -> Result<Vec<Row>> {
    let (root, class_path) = (maven::sources(GUAVA)?, guava_class_path()?);
    let mut jobs = [context.compile(&context.jvouch, &root), context.javac(&root)].map(|mut command| {
        command.args([&class_path, "-nowarn"]).arg(xtask::root().join("testsuite/benchmarks/BinarySearch.java"));
        Job::from(command)
    });
    let times = measure::take_turns(context.runs, &mut jobs, || xtask::remove_folder(&context.cache()))?;
    Ok(vec![
        Row::times("Guava and one contract: build, against javac", times, Goal::None),
        Row::memory("Guava and one contract: memory, against javac", measure::peaks(&mut jobs)?, Goal::None),
    ])
}

fn compare(context: &Context, name: &str, root: &Utf8Path, options: &[String]) -> Result<[Row; 2]> {
    let compilers = [context.jvouch.clone(), context.jdk.tool("javac")];
    let outputs = compilers.each_ref().map(|compiler| context.output(compiler));
    let mut jobs = compilers.map(|compiler| {
        let mut command = context.command(&compiler);
        command.args((compiler == context.jvouch).then_some("--backend=javac"));
        command.arg("-d").arg(context.output(&compiler)).args(["-encoding", "UTF-8", "-nowarn"]).args(options);
        command.args(xtask::files_below(root, "java"));
        Job::from(command)
    });
    let clean = || outputs.iter().try_for_each(|output| xtask::remove_folder(output));
    let times = measure::take_turns(context.runs, &mut jobs, clean)?;
    ensure!(class_files(&outputs[0])? == class_files(&outputs[1])?, "the class files of {name} are not javac's");
    Ok([
        Row::times(
            format!("{name}, no specs, `--backend=javac`: build, against javac (same bytes)"),
            times,
            Goal::AtMost(1.05),
        ),
        Row::memory(
            format!("{name}, no specs, `--backend=javac`: memory, against javac"),
            measure::peaks(&mut jobs)?,
            Goal::AtMost(1.2),
        ),
    ])
}

fn class_files(folder: &Utf8Path) -> Result<Vec<(Utf8PathBuf, Vec<u8>)>> {
    let read = |file: Utf8PathBuf| Ok((file.strip_prefix(folder)?.to_owned(), std::fs::read(&file)?));
    xtask::files_below(folder, "class").into_iter().map(read).collect()
}

/// Code with no contracts has faults that are possible, so it is rejected.
pub fn verify_all(context: &Context) -> Result<Vec<Row>> {
    let root = maven::sources(maven::COMMONS_LANG)?;
    let mut check = context.check(&root);
    check.arg("--verify=all");
    let times = measure::times(1, &mut [Job::ending_with(1, check), context.javac(&root).into()])?;
    Ok(vec![Row::times("Commons Lang: `check --verify=all`, against javac (one run)", times, Goal::None)])
}
