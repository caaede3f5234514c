//! The command line and `jvouch.toml`, resolved into what a run needs.

pub mod argument_files;
mod config;
mod flags;
pub(crate) mod javac_arguments;

use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::{ClassPathOptions, Jdk};
use jvouch_semantics as semantics;

use crate::encoding::Encoding;
use crate::{Error, Result};
pub use config::{CONFIG_FILE, EditorSettings};
pub use flags::{Arguments, Arith, Dump, Format, ProjectFlags, RunFlags, Verify};
pub use javac_arguments::JavacArguments;
use javac_arguments::{class_path_entries, split_path};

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
    pub fn semantic(&self) -> Result<semantics::Options> {
        let (javac, project) = (&self.javac, &self.project);
        let packages = |names: &[String]| names.iter().map(|name| name.trim_end_matches(".*").to_owned()).collect();
        let values = |option| javac.values(option).map(str::to_owned).collect();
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
                Verify::Specified => semantics::Verify::Specified,
                Verify::All => semantics::Verify::All,
                Verify::None => semantics::Verify::None,
            },
            include: packages(&project.include),
            exclude: packages(&project.exclude),
            add_modules: javac.values("--add-modules").flat_map(|list| list.split(',')).map(str::to_owned).collect(),
            add_exports: values("--add-exports"),
            add_reads: values("--add-reads"),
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

    /// Where javac looks for the sources of classes that it was not given.
    pub fn source_path(&self) -> Vec<Utf8PathBuf> {
        let mut roots: Vec<_> = self.javac.patches().into_iter().map(|(_, root)| root).collect();
        roots.extend(self.module_source_roots().into_iter().map(|(_, root)| root));
        roots.extend(self.javac.value("--source-path").map_or_else(|| self.class_path(), split_path));
        roots.retain(|root| root.is_dir());
        roots
    }

    /// The modules under `--module-source-path`, each with a root of its sources.
    pub fn module_source_roots(&self) -> Vec<(String, Utf8PathBuf)> {
        let of_pattern = |pattern: Utf8PathBuf| {
            let (parent, below) = pattern.as_str().split_once('*').unwrap_or((pattern.as_str(), ""));
            let modules = Utf8Path::new(parent).read_dir_utf8().into_iter().flatten().flatten();
            modules.map(|module| (module.file_name().into(), format!("{}{below}", module.path()).into())).collect()
        };
        let of_value = |value: &str| -> Vec<(String, Utf8PathBuf)> {
            match value.split_once('=') {
                Some((module, path)) => split_path(path).into_iter().map(|root| (module.to_owned(), root)).collect(),
                None => split_path(value).into_iter().flat_map::<Vec<_>, _>(of_pattern).collect(),
            }
        };
        self.javac.values("--module-source-path").flat_map(of_value).filter(|(_, root)| root.is_dir()).collect()
    }

    /// Whether javac compiles a module, and so reads its earlier classes from the output folder.
    pub fn is_modular(&self) -> bool {
        self.javac.sources.iter().any(|source| source.file_name() == Some("module-info.java"))
            || self.output().is_some_and(|output| output.join("module-info.class").is_file())
            || self.source_path().iter().any(|root| root.join("module-info.java").is_file())
    }

    pub fn class_path_options(&self) -> Result<ClassPathOptions> {
        let javac = &self.javac;
        let boot_flags = ["-Xbootclasspath/p:", "-Xbootclasspath:", "-Xbootclasspath/a:"];
        let boot = boot_flags.iter().filter_map(|prefix| javac.suffix(prefix)).chain(javac.value("-bootclasspath"));
        let mut class_path = self.class_path();
        if let Some(output) = self.output().filter(|_| self.is_modular()) {
            let of_modules = self.module_source_roots().into_iter().map(|(module, _)| output.join(module));
            class_path.splice(..0, of_modules.chain([output.to_owned()]));
        }
        Ok(ClassPathOptions {
            jdk: match javac.value("--system") {
                None | Some("none") => self.jdk.clone(),
                Some(home) => Jdk::at(home.into())?,
            },
            release: javac.release("--release")?,
            target: javac.release("-target")?.or(javac.release("-source")?),
            boot_class_path: boot.flat_map(split_path).collect(),
            class_path,
            module_path: [javac.paths("--upgrade-module-path"), javac.paths("--module-path")].concat(),
            patches: javac.patches(),
        })
    }
}
