//! Runs the tester in a JVM of its own, again and again if the code under test ends it or takes too long.

use std::process::Stdio;

use camino::Utf8Path;

use crate::compile::Checked;
use crate::jdk_tools::{QUICK_START_FLAGS, tool_command};
use crate::options::javac_arguments::join_path;
use crate::{Error, Options, Result, files};

const SOURCES: [(&str, &str); 6] = [
    ("Builder.java", include_str!("../../java/tester/Builder.java")),
    ("Choices.java", include_str!("../../java/tester/Choices.java")),
    ("Literals.java", include_str!("../../java/tester/Literals.java")),
    ("Plan.java", include_str!("../../java/tester/Plan.java")),
    ("Tester.java", include_str!("../../java/tester/Tester.java")),
    ("Verdict.java", include_str!("../../java/tester/Verdict.java")),
];
const HEAP_LIMIT: &str = "-Xmx256m";

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub seed: u64,
    pub runs: u32,
    pub milliseconds: u64,
}

/// How the runs of one job went.
#[derive(Debug, Default)]
pub(super) struct Trial {
    pub tried: u64,
    pub admitted: u64,
    /// How many of the admitted inputs were the solver's, unchanged.
    pub faithful: u64,
    pub failure: Option<Failure>,
    /// Why the job ended early.
    pub obstacle: Option<&'static str>,
}

#[derive(Debug)]
pub(super) struct Failure {
    pub is_faithful: bool,
    pub code: String,
    /// The binary name of the class that is to blame, and the line in it.
    pub class: String,
    pub line: usize,
    pub message: String,
    /// Java that builds the input and makes the call.
    pub statements: Vec<String>,
}

fn parse(line: &str) -> Option<Trial> {
    let mut fields = line.split('\t').map(str::to_owned);
    let obstacle = (fields.next()? == "slow").then_some("a call ran past the time limit");
    let mut count = || fields.next()?.parse().ok();
    let (tried, admitted, faithful) = (count()?, count()?, count()?);
    let failure = || {
        let (is_faithful, code, class) = (fields.next()? == "true", fields.next()?, fields.next()?);
        let (line, message) = (fields.next()?.parse().unwrap_or(1), fields.next()?);
        Some(Failure { is_faithful, code, class, line, message, statements: fields.collect() })
    };
    Some(Trial { tried, admitted, faithful, failure: failure(), obstacle })
}

/// Compiles the tester, or finds it compiled in the cache.
fn tester_classes(options: &Options, scratch: &Utf8Path) -> Result<camino::Utf8PathBuf> {
    let digest = blake3::hash(format!("{SOURCES:?}").as_bytes()).to_hex();
    let cache = jvouch_prove::Cache::default_directory().filter(|_| !options.run.no_cache);
    let kept = cache.map(|it| it.join(format!("tester-{}-{}", options.jdk.feature, &digest[..16])));
    let is_whole = |folder: &Utf8Path| {
        SOURCES.iter().all(|(name, _)| folder.join("jvouch/tester").join(name).with_extension("class").is_file())
    };
    if let Some(kept) = kept.as_ref().filter(|it| is_whole(it)) {
        return Ok(kept.clone());
    }
    let folder = scratch.join("tester");
    SOURCES.iter().try_for_each(|(name, text)| files::write_whole(&folder.join(name), text.as_bytes()))?;
    let javac = options.jdk.tool("javac");
    let mut command = tool_command(&javac);
    command.current_dir(&folder).args(QUICK_START_FLAGS.map(|flag| format!("-J{flag}")));
    command.args(["-proc:none", "-cp", ".", "-d", "."]).args(SOURCES.map(|(name, _)| name));
    let output = command.output().map_err(Error::cannot("start", &javac))?;
    if !output.status.success() {
        return Err(Error::system(format!("cannot compile the tester: {}", String::from_utf8_lossy(&output.stderr))));
    }
    Ok(kept.filter(|kept| std::fs::rename(&folder, kept).is_ok()).unwrap_or(folder))
}

/// One trial for each of the plan's jobs.
pub(super) fn run(options: &Options, checked: &Checked, plan: &str, jobs: usize, budget: Budget) -> Result<Vec<Trial>> {
    let scratch = checked.scratch();
    let [plan_file, results, workplace] = ["plan", "results", "workplace"].map(|name| scratch.join(name));
    files::write_whole(&plan_file, plan.as_bytes())?;
    std::fs::create_dir_all(&workplace).map_err(Error::cannot("create", &workplace))?;
    let ours = [tester_classes(options, scratch)?, checked.classes()];
    let entries = ours.into_iter().chain(options.class_path()).chain(options.javac.paths("--module-path"));
    let class_path = join_path(entries.map(|it| files::absolute(&it)));
    let (java, mut trials) = (options.jdk.tool("java"), Vec::new());
    // A job that was too slow gets one more chance, without large numbers.
    let mut is_retry = false;
    while trials.len() < jobs {
        files::remove_if_present(&results)?;
        let mut command = tool_command(&java);
        command.current_dir(&workplace).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.args([HEAP_LIMIT, "-ea", "-XX:+UseSerialGC", "-XX:-OmitStackTraceInFastThrow", "-XX:-UsePerfData"]);
        command.args(options.javac.has_flag("--enable-preview").then_some("--enable-preview"));
        command.args(["-cp", &class_path, "jvouch.tester.Tester", plan_file.as_str(), results.as_str()]);
        command.args([trials.len().to_string(), is_retry.to_string(), (budget.seed as i64).to_string()]);
        command.args([budget.runs.to_string(), budget.milliseconds.to_string()]);
        let exit = command.status().map_err(Error::cannot("start", &java))?;
        let written = std::fs::read_to_string(&results)
            .map_err(|_| Error::system(format!("the tester did not start: {exit}")))?;
        let before = trials.len();
        trials.extend(written.lines().map_while(parse));
        match written.lines().last().and_then(|line| line.split('\t').next()) {
            Some("slow") if !is_retry || trials.len() > before + 1 => is_retry = trials.pop().is_some(),
            Some("slow" | "ended") => is_retry = false,
            _ if trials.len() < jobs => {
                is_retry = false;
                trials.push(Trial { obstacle: Some("the JVM ended during a call"), ..Trial::default() });
            }
            _ => {}
        }
    }
    Ok(trials)
}
