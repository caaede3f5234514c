//! What the first contract costs in a large module of the JDK.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use xtask::jdk;
use xtask::watcher::Watcher;

use super::Context;
use super::measure::{self, Job, median};
use super::table::{Goal, Row};

/// Each with one of its packages.
const MODULES: [(&str, &str); 3] =
    [("java.xml", "javax.xml"), (COMPILER, "com.sun.tools.javac"), ("java.base", "java.util")];
const COMPILER: &str = "jdk.compiler";

/// It has JML of its own, most of which shifts unbounded integers, and jvouch does not model that.
const SPECIFIED_BY_THE_JDK: &str = "jdk/internal/math/FDBigInteger.java";

const LIST_BUFFER: &str = "com/sun/tools/javac/util/ListBuffer.java";
/// The headers of two of its methods. Many files spell the name of the first, and hundreds of methods call the second.
const LENGTH: &str = "public int length() {";
const TO_LIST: &str = "public List<A> toList() {";
/// The method with the contract, one that calls it, one that most of the module calls, and one that reaches most of it.
const EDITED: [(&str, &str); 4] = [
    (LIST_BUFFER, LENGTH),
    ("com/sun/tools/javac/jvm/Gen.java", "void endFinalizerGap(Env<GenContext> env) {"),
    (LIST_BUFFER, "public boolean isEmpty() {"),
    ("com/sun/tools/javac/comp/Attr.java", "public void visitIdent(JCIdent tree) {"),
];

/// A copy of the sources of a module, with no specs.
struct Module {
    name: &'static str,
    root: Utf8PathBuf,
}

impl Module {
    fn copy(context: &Context, name: &'static str) -> Result<Module> {
        let (original, root) = (jdk::module_sources(&context.jdk, name)?, context.folder.join(name));
        xtask::remove_folder(&root)?;
        for file in xtask::files_below(&original, "java") {
            let mut text = xtask::read(&file)?;
            if file.ends_with(SPECIFIED_BY_THE_JDK) {
                text = text.replace("//@", "// //@").replace("/*@", "/* //@");
            }
            xtask::write(&root.join(file.strip_prefix(&original)?), text)?;
        }
        Ok(Module { name, root })
    }

    /// The compiler, with a precondition that binds each caller of a method of `ListBuffer`, and that all of them meet.
    fn with_popular_contract(context: &Context, header: &str) -> Result<Module> {
        let module = Module::copy(context, COMPILER)?;
        let specified = format!("//: requires count:neg || !count:neg\n{header}");
        xtask::write(&module.root.join(LIST_BUFFER), module.edited(LIST_BUFFER, header, &specified)?)?;
        Ok(module)
    }

    fn edited(&self, file: &str, old: &str, new: &str) -> Result<String> {
        let text = xtask::read(&self.root.join(file))?;
        ensure!(text.contains(old), "{file} has no {old}");
        Ok(text.replacen(old, new, 1))
    }

    fn command(&self, context: &Context, program: &Utf8Path, arguments: &[&str]) -> Command {
        let mut command = context.command(program);
        command.args(arguments).args(["-proc:none", "-nowarn", &format!("--patch-module={}={}", self.name, self.root)]);
        command
    }

    fn against_no_proofs(&self, context: &Context, contract: &str, goals: [Goal; 2]) -> Result<[Row; 2]> {
        let mut jobs = ["--verify=specified", "--verify=none"].map(|verify| {
            Job::from(self.command(context, &context.jvouch, &["check", "--no-cache", verify, self.root.as_str()]))
        });
        let figure = |what| format!("{} and {contract}: {what}, against `--verify=none`", self.name);
        Ok([
            Row::times(figure("`check`"), measure::times(context.runs, &mut jobs)?, goals[0]),
            Row::memory(figure("memory"), measure::peaks(&mut jobs)?, goals[1]),
        ])
    }
}

/// `only` picks some of the modules.
pub fn uncalled_contract(context: &Context, only: &[String]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (name, package) in MODULES.into_iter().filter(|(name, _)| only.is_empty() || only.iter().any(|it| it == name)) {
        let module = Module::copy(context, name)?;
        let method = "//@ requires n > 0;\n//@ ensures \\result >= 0;\nstatic int before(int n) { return n - 1; }";
        let file = module.root.join(package.replace('.', "/")).join("Uncalled.java");
        xtask::write(&file, format!("package {package};\nclass Uncalled {{\n{method}\n}}\n"))?;
        rows.extend(module.against_no_proofs(context, "an uncalled contract", [2.0, 1.5].map(Goal::AtMost))?);
    }
    ensure!(!rows.is_empty(), "--module names none of {:?}", MODULES.map(|(name, _)| name));
    Ok(rows)
}

pub fn popular_contract(context: &Context) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (header, name) in [(LENGTH, "`ListBuffer.length()`"), (TO_LIST, "`ListBuffer.toList()`")] {
        let module = Module::with_popular_contract(context, header)?;
        rows.extend(module.against_no_proofs(context, name, [Goal::AtMost(5.0), Goal::None])?);
    }
    Ok(rows)
}

/// The goal is for any edit, so the row has the median of the slowest kind.
pub fn watch(context: &Context) -> Result<Vec<Row>> {
    let module = Module::with_popular_contract(context, LENGTH)?;
    let mut javac = module.command(context, &context.jdk.tool("javac"), &["-d", "out-javac"]);
    javac.args(xtask::files_below(&module.root, "java"));
    let [cold_javac] = measure::times(context.runs, &mut [javac.into()])?;
    let arguments = ["watch", "-d", "out-watch-module", module.root.as_str()];
    let watcher = Watcher::start(&mut module.command(context, &context.jvouch, &arguments))?;
    let verdict = || {
        let round = watcher.round()?;
        ensure!(round.written_at.is_some(), "{}", round.printed);
        Ok(round.verdict_at)
    };
    verdict()?;
    let time_edit = |(file, header): (&str, &str), run: usize| {
        let partial = context.folder.join("partial");
        xtask::write(&partial, module.edited(file, header, &format!("{header} System.out.println({run});"))?)?;
        let saved = Instant::now();
        std::fs::rename(partial, module.root.join(file))?;
        anyhow::Ok(verdict()? - saved)
    };
    let mut slowest = Default::default();
    for edited in EDITED {
        slowest = median((0..context.runs).map(|run| time_edit(edited, run)).collect::<Result<_>>()?).max(slowest);
    }
    let figure = "jdk.compiler and `ListBuffer.length()`: slowest edit to verdict, against cold javac";
    Ok(vec![Row::times(figure, [slowest, cold_javac], Goal::AtMost(1.0 / 30.0))])
}
