//! The benchmarks on whole builds of the generated workload.

use anyhow::Result;
use xtask::workload::MIXED;

use super::measure::{self, Job};
use super::table::{Goal, Row};
use super::{Context, single_files};

pub fn build(context: &Context) -> Result<Vec<Row>> {
    let (methods, sources) = (context.methods, context.workload("mixed", MIXED, context.methods)?);
    let ours = || Job::from(context.compile(&context.jvouch, &sources));
    // The first build of each round fills the cache for the second.
    let mut jobs = [ours(), ours(), context.javac(&sources).into(), context.check(&sources).into()];
    let forget = || xtask::remove_folder(&context.cache());
    let [cold, warm, javac, check] = measure::take_turns(context.runs, &mut jobs, forget)?;
    forget()?;
    let (mut native, mut quick) = (context.compile(&context.jvouch, &sources), context.javac(&sources));
    native.arg("--backend=native");
    quick.args(super::real_code::QUICK_JAVAC);
    let native = measure::take_turns(context.runs, &mut [native.into(), quick.into()], forget)?;
    let native_figure = format!("{methods} methods: `--backend=native`, cold cache, against javac with quick flags");
    forget()?;
    let peaks = measure::peaks(&mut [ours(), context.javac(&sources).into()])?;
    Ok(vec![
        Row::times(format!("{methods} methods: build, cold cache, against javac"), [cold, javac], Goal::AtMost(2.0)),
        Row::times(format!("{methods} methods: build, warm cache, against javac"), [warm, javac], Goal::AtMost(1.1)),
        Row::times(native_figure, native, Goal::AtMost(0.5)),
        Row::times(format!("{methods} methods: `check`, no cache, against javac"), [check, javac], Goal::None),
        Row::memory(format!("{methods} methods: memory of all processes, against javac"), peaks, Goal::AtMost(1.5)),
    ])
}

pub fn jobs(context: &Context) -> Result<Vec<Row>> {
    let sources = context.workload("mixed", MIXED, context.methods)?;
    let mut jobs = ["--jobs=2", "--jobs=1"].map(|flag| {
        let mut check = context.check(&sources);
        check.arg(flag);
        Job::from(check)
    });
    let figure = format!("{} methods: `check` with two jobs, against one", context.methods);
    Ok(vec![Row::times(figure, measure::times(context.runs, &mut jobs)?, Goal::Faster(1.7))])
}

/// The shop uses Lombok, which javac runs and jvouch models.
pub fn everyday(context: &Context) -> Result<Vec<Row>> {
    let sources = xtask::root().join("testsuite/modules/shop");
    let libraries = xtask::read(&sources.join("libraries.txt"))?;
    let class_path = std::env::join_paths(libraries.lines().map(xtask::maven::jar).collect::<Result<Vec<_>>>()?)?;
    let mut jobs = [context.check(&sources), context.javac(&sources)].map(|mut command| {
        command.args(["-proc:full", "-cp"]).arg(&class_path);
        Job::from(command)
    });
    Ok(vec![Row::times(
        "The shop: `check`, against javac",
        measure::times(context.runs, &mut jobs)?,
        Goal::AtMost(0.25),
    )])
}

pub fn scaling(context: &Context) -> Result<Vec<Row>> {
    let (few, many) = (context.methods, context.methods * 10);
    let workloads = [context.workload("mixed", MIXED, many)?, context.workload("mixed", MIXED, few)?];
    let mut workloads = workloads.map(|sources| context.check(&sources).into());
    let chains = [single_files::chain_of_ifs(context, 100)?, single_files::chain_of_ifs(context, 10)?];
    let mut chains = chains.map(|file| context.check(&file).into());
    let figure = |what| format!("{many} methods, against {few}: {what}");
    Ok(vec![
        Row::times(figure("`check`"), measure::times(context.runs.min(3), &mut workloads)?, Goal::AtMost(11.0)),
        Row::memory(figure("memory"), measure::peaks(&mut workloads)?, Goal::AtMost(11.0)),
        Row::times("A method of 100 `if`s, against 10", measure::times(context.runs, &mut chains)?, Goal::AtMost(15.0)),
    ])
}
