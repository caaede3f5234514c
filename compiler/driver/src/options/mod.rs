//! The command line and `jvouch.toml`, resolved into what a run needs.

pub mod argument_files;
mod config;
mod flags;
pub(crate) mod javac_arguments;
mod search_paths;

use camino::{Utf8Path, Utf8PathBuf};
use itertools::Itertools;
use jvouch_classfile::{ClassPath, Jdk};
use jvouch_semantics as semantics;

use crate::encoding::Encoding;
use crate::{Error, Result};
pub use config::{CONFIG_FILE, EditorSettings};
pub use flags::{Arguments, Arith, Backend, Dump, Format, ProjectFlags, RunFlags, Verify};
pub use javac_arguments::JavacArguments;
use javac_arguments::class_path_entries;

#[derive(Clone, Debug)]
pub struct Options {
    pub jdk: Jdk,
    pub javac: JavacArguments,
    /// The command line's flags over those of `config`.
    pub project: ProjectFlags,
    pub run: RunFlags,
    pub config: Option<Utf8PathBuf>,
}

impl Options {
    /// Finds the JDK and `jvouch.toml`. Argument files must be expanded already.
    pub fn resolve(arguments: Arguments) -> Result<Options> {
        let javac = JavacArguments::parse(&arguments.javac)?;
        let config = match &arguments.run.config {
            Some(file) => Some(file.clone()),
            None => config::find(&javac.sources)?,
        };
        let project = arguments.project.or(config.as_deref().map(config::read).transpose()?.unwrap_or_default());
        if let Some(missing) = project.spec_path.iter().find(|folder| !folder.as_str().is_empty() && !folder.is_dir()) {
            return Err(Error::usage(format!("no such folder on the spec path: {missing}")));
        }
        if project.runtime_checks && arguments.run.record_runs.is_some() {
            return Err(Error::usage("--record-runs cannot be combined with --runtime-checks"));
        }
        Ok(Options { jdk: Jdk::discover()?, javac, project, run: arguments.run, config })
    }

    /// Refuses a command line that javac would, for the commands that do not hand it to javac first.
    pub fn require_sources(&self) -> Result<()> {
        self.javac.refuse_unknown()?;
        let has_sources = !self.javac.sources.is_empty() || self.javac.value("--module").is_some();
        if has_sources { Ok(()) } else { Err(Error::usage("no source files")) }
    }

    pub fn verify(&self) -> Verify {
        self.project.verify.unwrap_or_default()
    }

    pub fn jobs(&self) -> usize {
        self.run.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    /// The options that change what the program means.
    pub(crate) fn semantic(&self, class_path: &ClassPath) -> Result<semantics::Options> {
        let (javac, project) = (&self.javac, &self.project);
        let packages = |names: &[String]| names.iter().map(|name| name.trim_end_matches(".*").to_owned()).collect();
        let search = class_path.options();
        let read = search.compiled_modules.iter().map(|module| module.declaration.name());
        let read = read.map(|module| format!("{module}={}", class_path.modules_read_by(module).join(",")));
        Ok(semantics::Options {
            release: javac.release("--release")?.or(javac.release("-source")?),
            enable_preview: javac.has_flag("--enable-preview"),
            read_specs: self.reads_specs(),
            arith: match project.arith.unwrap_or_default() {
                Arith::Java => semantics::Arith::Java,
                Arith::Safe => semantics::Arith::Safe,
                Arith::Math => semantics::Arith::Math,
            },
            nullable_by_default: project.nullable_by_default,
            verify: match self.verify() {
                Verify::Specified | Verify::Null => semantics::Verify::Specified,
                Verify::All => semantics::Verify::All,
                Verify::None => semantics::Verify::None,
            },
            include: packages(&project.include),
            exclude: packages(&project.exclude),
            add_modules: search.add_modules.clone(),
            add_exports: search.add_exports.clone(),
            add_reads: search.add_reads.iter().cloned().chain(read).collect(),
        })
    }

    /// Whether spec comments, sidecars and dependencies' contracts mean anything.
    pub fn reads_specs(&self) -> bool {
        self.verify() != Verify::None || self.project.runtime_checks
    }

    /// The folder that `-d` names.
    pub fn output(&self) -> Option<&Utf8Path> {
        self.javac.value("-d").map(Utf8Path::new)
    }

    pub fn encoding(&self) -> Result<Encoding> {
        match self.javac.value("-encoding").or(self.javac.suffix("-J-Dfile.encoding=")) {
            Some(name) => Encoding::find(name, &self.jdk),
            None => Ok(Encoding::default_of(&self.jdk)),
        }
    }

    pub fn class_path(&self) -> Vec<Utf8PathBuf> {
        match self.javac.value("--class-path") {
            Some(path) => class_path_entries(path),
            None => class_path_entries(&std::env::var("CLASSPATH").unwrap_or_default()),
        }
    }

    /// Whether `trust-stale` covers a top-level class such as `com/acme/Port`.
    pub(crate) fn trusts_stale(&self, class: &str) -> bool {
        let covers = |name: &String| {
            let rest = class.strip_prefix(&name.trim_end_matches(".*").replace('.', "/"));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.project.trust_stale.iter().any(covers)
    }

    /// Whether javac reads the sources that it finds by itself, but does not compile them.
    pub fn compiles_named_sources_only(&self) -> bool {
        self.javac.suffix("-implicit:") == Some("none")
    }
}
