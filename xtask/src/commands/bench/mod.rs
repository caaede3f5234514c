//! `cargo xtask bench`. Machines are noisy, so every figure is a ratio of runs that take turns.

mod adoption;
mod builds;
mod edits;
mod measure;
mod peers;
mod real_code;
mod single_files;
mod table;

use std::process::Command;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use clap::ValueEnum;
use xtask::jdk::{self, Jdk};

use table::Row;

/// Measure jvouch beside javac and other verifiers, and print a Markdown table
#[derive(clap::Args)]
pub struct Bench {
    /// The benchmarks to run [default: all]
    names: Vec<Name>,
    /// How many runs each median is taken over
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The size of the generated workloads
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(20..=20_000))]
    methods: u32,
    /// How many edits `watch` and `editor` make
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u16).range(10..))]
    edits: u16,
    /// Measure this executable, and not a new release build
    #[arg(long, value_name = "FILE")]
    jvouch: Option<Utf8PathBuf>,
    /// The feature release of the JDK to use
    #[arg(long, default_value_t = 25)]
    jdk: u32,
    /// The Java files that `heap` measures, one by one
    #[arg(long, value_name = "FOLDER", default_value = "testsuite/examples")]
    heap_files: Utf8PathBuf,
    /// The modules of the JDK that `uncalled-contract` measures [default: all three]
    #[arg(long, value_name = "NAME")]
    module: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Name {
    /// Time and memory for a small file
    Small,
    /// The size of the verification condition for 30 ifs against 10
    VcSize,
    /// A binary search from a cold start
    Search,
    /// Each file of linked structures
    Heap,
    /// Proving and compiling the generated methods, with a cold cache and a warm one
    Build,
    /// A business module with Lombok, streams and decimals
    Everyday,
    /// Two jobs against one
    Jobs,
    /// Ten times the methods, and a method ten times as long
    Scaling,
    /// Edits in watch mode
    Watch,
    /// Edits in the language server
    Editor,
    /// Type checking two modules of the JDK, against javac's front end
    FrontEnd,
    /// Real libraries with no specs
    NoSpecs,
    /// A real library with one contract
    FirstContract,
    /// Modules of the JDK with one contract that nothing calls
    UncalledContract,
    /// jdk.compiler with a contract that has hundreds of callers
    PopularContract,
    /// Edits to jdk.compiler in watch mode, with that contract
    WatchModule,
    /// Commons Lang under --verify=all
    VerifyAll,
    /// Code with constant-time contracts, with its checks and without
    RuntimeChecks,
    /// Dafny, if it is on the PATH
    Dafny,
    /// KeY, from Maven Central
    Key,
    /// The Checker Framework, from Maven Central
    Checker,
    /// --verify=null on real libraries, against javac with NullAway
    NullAway,
}

/// What all benchmarks share.
struct Context {
    jvouch: Utf8PathBuf,
    jdk: Jdk,
    /// The sources and outputs of the last run stay here, for profiling.
    folder: Utf8PathBuf,
    runs: usize,
    methods: usize,
    edits: usize,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let jvouch = xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?;
        let folder = xtask::fresh_folder("bench")?;
        let (runs, methods) = (self.runs.into(), self.methods as usize);
        let context = Context { jvouch, jdk: jdk::find(self.jdk)?, folder, runs, methods, edits: self.edits.into() };
        let cores = std::thread::available_parallelism()?;
        println!("JDK {}, {cores} cores, medians of {runs} runs.\n\n{}", context.jdk.version, table::HEADER);
        let mut failed = Vec::new();
        for &name in if self.names.is_empty() { Name::value_variants() } else { &self.names } {
            match self.measure(name, &context) {
                Ok(rows) => rows.iter().for_each(|row| println!("{row}")),
                Err(error) => failed.push(format!("{name:?}: {error:#}")),
            }
        }
        ensure!(failed.is_empty(), "{}", failed.join("\n"));
        Ok(())
    }

    fn measure(&self, name: Name, context: &Context) -> Result<Vec<Row>> {
        match name {
            Name::Small => single_files::small(context),
            Name::VcSize => single_files::condition_size(context),
            Name::Search => single_files::search(context),
            Name::Heap => single_files::heap(context, &xtask::root().join(&self.heap_files)),
            Name::Build => builds::build(context),
            Name::Everyday => builds::everyday(context),
            Name::Jobs => builds::jobs(context),
            Name::Scaling => builds::scaling(context),
            Name::Watch => edits::watch(context),
            Name::Editor => edits::editor(context),
            Name::RuntimeChecks => single_files::runtime_checks(context),
            Name::Dafny => peers::dafny(context),
            Name::Key => peers::key(context),
            Name::Checker => peers::checker_framework(context),
            Name::NullAway => peers::null_away(context),
            Name::FrontEnd => real_code::front_end(context),
            Name::NoSpecs => real_code::no_specs(context),
            Name::FirstContract => real_code::first_contract(context),
            Name::UncalledContract => adoption::uncalled_contract(context, &self.module),
            Name::PopularContract => adoption::popular_contract(context),
            Name::WatchModule => adoption::watch(context),
            Name::VerifyAll => real_code::verify_all(context),
        }
    }
}

impl Context {
    fn command(&self, program: &Utf8Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("JAVA_HOME", &self.jdk.home).env("JVOUCH_CACHE_DIR", self.cache());
        command.env_remove("CLASSPATH").env_remove("JDK_JAVAC_OPTIONS");
        command
    }

    fn cache(&self) -> Utf8PathBuf {
        self.folder.join("cache")
    }

    /// `jvouch check` with no cache.
    fn check(&self, sources: &Utf8Path) -> Command {
        let mut command = self.command(&self.jvouch);
        command.args(["check", "--no-cache", "--source-path", "", sources.as_str()]);
        command
    }

    /// Runs `compiler`, which is javac or jvouch, on a file or on all files below a folder.
    fn compile(&self, compiler: &Utf8Path, sources: &Utf8Path) -> Command {
        let mut command = self.command(compiler);
        command.arg("-d").arg(self.output(compiler)).args(["--source-path", ""]);
        command.args(xtask::files_below(sources, "java"));
        command
    }

    fn output(&self, compiler: &Utf8Path) -> Utf8PathBuf {
        self.folder.join(if compiler == self.jvouch { "out-jvouch" } else { "out-javac" })
    }

    fn javac(&self, sources: &Utf8Path) -> Command {
        self.compile(&self.jdk.tool("javac"), sources)
    }

    /// The root of a freshly generated workload.
    fn workload(&self, name: &str, families: &[xtask::workload::Family], methods: usize) -> Result<Utf8PathBuf> {
        let root = self.folder.join(format!("{name}-{methods}"));
        xtask::workload::write_java(&root, families, methods)?;
        Ok(root)
    }
}
