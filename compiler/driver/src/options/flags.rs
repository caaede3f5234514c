//! jvouch's own flags, which mix freely with javac's.

use camino::Utf8PathBuf;
use jvouch_prove::Solver;
use serde::Deserialize;

use super::javac_arguments::takes_value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Verify {
    /// Code with specs in full, and other code as far as those specs ask
    #[default]
    Specified,
    /// All code, as if it had specs
    All,
    /// The default, and null safety in all other @NullMarked code
    Null,
    /// Nothing
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Arith {
    /// Integers wrap, as in Java
    #[default]
    Java,
    /// Each overflow is an error
    Safe,
    /// Integers are trusted to be unbounded
    Math,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// jvouch itself wherever it can do the whole build, and otherwise javac
    #[default]
    Auto,
    /// The JDK's javac
    Javac,
    /// jvouch itself, or else the build fails
    Native,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// On standard error: drawings on a terminal, and javac's shape elsewhere
    #[default]
    Text,
    /// One JSON document on standard output
    Json,
    /// A SARIF 2.1.0 log on standard output
    Sarif,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Dump {
    /// Each method with all that Java leaves implicit spelled out
    Core,
    /// The procedure that each method is lowered to
    Ir,
    /// The SMT-LIB that the solver is sent
    Smt,
}

/// The flags that `jvouch.toml` may hold too, under the same names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[command(next_help_heading = "What to prove", about = None, long_about = None)]
pub struct ProjectFlags {
    /// Which code to prove [default: specified]
    #[arg(long, value_name = "CODE")]
    pub verify: Option<Verify>,
    /// Prove only in these packages and those below them
    #[arg(long, value_name = "PACKAGES", value_delimiter = ',')]
    pub include: Vec<String>,
    /// Do not prove in these packages or those below them
    #[arg(long, value_name = "PACKAGES", value_delimiter = ',')]
    pub exclude: Vec<String>,
    /// Tolerate the failures recorded in this file
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<Utf8PathBuf>,
    /// What integer arithmetic means [default: java]
    #[arg(long, value_name = "MODE")]
    pub arith: Option<Arith>,
    /// Let references be null by default in classes with JML too
    #[arg(long)]
    pub nullable_by_default: bool,
    /// Compile the specs into checks that throw an AssertionError
    #[arg(long)]
    pub runtime_checks: bool,
    /// Trust the compiled classes in these packages, or of these names, even if their proofs are stale
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub trust_stale: Vec<String>,
    /// Folders of .jml sidecar files
    #[arg(long, value_name = "PATH", value_delimiter = if cfg!(windows) { ';' } else { ':' })]
    pub spec_path: Vec<Utf8PathBuf>,
    /// What writes the class files [default: auto]
    #[arg(long, value_name = "BACKEND", help_heading = "How to run")]
    pub backend: Option<Backend>,
}

/// The flags that concern one run.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "How to run", about = None, long_about = None)]
pub struct RunFlags {
    /// Read this file, and not the jvouch.toml at or above the sources
    #[arg(long, value_name = "FILE")]
    pub config: Option<Utf8PathBuf>,
    /// Record the present failures in this file, and tolerate them
    #[arg(long, value_name = "FILE")]
    pub write_baseline: Option<Utf8PathBuf>,
    /// Make the classes record their runs into this folder, for `jvouch infer --runs`
    #[arg(long, value_name = "FOLDER")]
    pub record_runs: Option<Utf8PathBuf>,
    /// How many threads and solvers to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Neither read nor write the proof cache
    #[arg(long)]
    pub no_cache: bool,
    /// cvc5, z3, or any command that reads SMT-LIB on its standard input
    #[arg(long, value_name = "SOLVER", default_value = "cvc5")]
    pub solver: Solver,
    /// Have the solver confirm each step that the built-in procedures take
    #[arg(long)]
    pub cross_check: bool,
    /// Vary the solvers' choices, to see whether a proof is robust
    #[arg(long, value_name = "N", default_value_t)]
    pub solver_seed: u32,
    /// How to write diagnostics
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// List everything that was trusted
    #[arg(long)]
    pub assumptions: bool,
    /// Show where the time went
    #[arg(long)]
    pub timings: bool,
    /// Go through every method even if there are no specs, since a report is to list them
    #[arg(skip)]
    pub lists_methods: bool,
    /// Take the output folder to be empty, since this process keeps it equal to a clean build
    #[arg(skip)]
    pub ignores_output: bool,
    /// Print each method's proof on standard output
    #[arg(long, value_name = "FORM")]
    pub dump: Option<Dump>,
    /// Dump only the methods whose names contain this text
    #[arg(long, value_name = "TEXT", requires = "dump")]
    pub dump_method: Option<String>,
}

/// What every command that reads Java takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Arguments {
    /// Source files, @argument files, and any of javac's options, such as -d, -cp and --release
    #[arg(id = JAVAC_ARGUMENTS, value_name = "JAVAC_ARGUMENT", value_hint = clap::ValueHint::AnyPath)]
    pub javac: Vec<String>,
    #[command(flatten)]
    pub project: ProjectFlags,
    #[command(flatten)]
    pub run: RunFlags,
}

const JAVAC_ARGUMENTS: &str = "javac";

impl Arguments {
    /// Whether the command flattens this type.
    pub fn are_taken_by(command: &clap::Command) -> bool {
        command.get_arguments().any(|argument| argument.get_id() == JAVAC_ARGUMENTS)
    }

    /// Reorders arguments for clap: the long flags that `command` declares, then `--`, then javac's.
    pub fn separate(command: &clap::Command, arguments: Vec<String>) -> Vec<String> {
        let (mut ours, mut javac) = (Vec::new(), vec!["--".to_owned()]);
        let mut arguments = arguments.into_iter();
        while let Some(argument) = arguments.next() {
            let long = argument.strip_prefix("--").and_then(|rest| rest.split('=').next());
            let declared = command.get_arguments().find(|declared| long.is_some() && declared.get_long() == long);
            let (side, has_value) = match declared {
                Some(flag) => {
                    let needs_value = flag.get_action().takes_values() && !flag.is_require_equals_set();
                    (&mut ours, needs_value && !argument.contains('='))
                }
                None => (&mut javac, takes_value(&argument)),
            };
            side.push(argument);
            side.extend(if has_value { arguments.next() } else { None });
        }
        ours.append(&mut javac);
        ours
    }
}
