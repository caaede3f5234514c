//! The files of a compilation, as they are on disk.

mod lombok_configs;
mod source_path;

use std::collections::HashSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use indexmap::IndexMap;
use jvouch_classfile::ClassPath;
use jvouch_semantics::Text;
use rayon::prelude::*;

use crate::encoding::Encoding;
use crate::files::{self, Stamp, class_at};
use crate::{Error, Options, Result};
pub(crate) use lombok_configs::configs_above;
pub(crate) use source_path::read_afresh;

pub(crate) const MODULE_INFO: &str = "module-info";

#[derive(Clone)]
pub(crate) struct Input {
    pub text: Text,
    pub stamp: Option<Stamp>,
    /// Some bytes meant nothing in the encoding.
    pub garbled: bool,
    /// The top-level class that its path stands for, if it was found on a path.
    pub class: String,
    /// The jar that holds it, if one does. The stamp is then the jar's.
    pub jar: Option<Utf8PathBuf>,
}

pub(crate) type Files = IndexMap<Utf8PathBuf, Input>;

#[derive(Clone, Default)]
pub(crate) struct Inputs {
    /// The files to compile, under the paths by which they were named.
    pub sources: Files,
    /// Files that are compiled if they are needed. Each is read on demand.
    pub source_path: Files,
    pub sidecars: Files,
    /// The sources that have a `.jml` file beside them which is not on the spec path.
    pub with_unread_sidecar: Vec<Utf8PathBuf>,
    /// The `lombok.config` files above the sources, by absolute path.
    pub lombok_configs: Files,
    /// What annotation processors wrote in this build.
    pub generated: Files,
}

impl Input {
    fn is_current(&self, path: &Utf8Path) -> bool {
        self.stamp == files::stamp(self.jar.as_deref().unwrap_or(path))
    }
}

impl Inputs {
    /// Reads the `named` sources and the sidecars that have changed since `earlier`. Call it on a thread pool.
    pub fn scan(options: &Options, named: &[Utf8PathBuf], earlier: &Inputs) -> Result<Inputs> {
        let encoding = options.encoding()?;
        let named = named.iter().map(|path| (path.clone(), String::new())).collect();
        let sources = read_all(named, &earlier.sources, encoding)?;
        let sidecars = read_all(sidecars(options), &earlier.sidecars, Encoding::MarkedUtf8)?;
        let with_unread_sidecar =
            if options.reads_specs() { with_unread_sidecar(&sources, &sidecars) } else { Vec::new() };
        Ok(Inputs { sources, sidecars, with_unread_sidecar, ..Inputs::default() })
    }

    /// Adds the sources that javac would find by itself, and Lombok's settings for all of them.
    pub fn with_source_path(self, options: &Options, class_path: &Arc<ClassPath>, earlier: &Inputs) -> Result<Inputs> {
        let source_path = source_path::list(options, class_path, &self.sources, &earlier.source_path)?;
        let configs = lombok_configs::config_files(self.sources.keys().chain(source_path.keys()));
        let lombok_configs = read_all(configs, &earlier.lombok_configs, Encoding::MarkedUtf8)?;
        Ok(Inputs { source_path, lombok_configs, ..self })
    }

    pub fn stamps(&self) -> impl Iterator<Item = (&Utf8PathBuf, Option<Stamp>)> {
        let all = self.sources.iter().chain(&self.source_path).chain(&self.sidecars).chain(&self.lombok_configs);
        all.map(|(path, input)| (path, input.stamp))
    }

    /// A file that is no longer what was read. javac reads the files again, and must see what was proved.
    pub fn first_changed(&self) -> Option<&Utf8Path> {
        let mut all = self.sources.iter().chain(&self.source_path).chain(&self.lombok_configs);
        all.find(|(path, input)| !input.is_current(path)).map(|(path, _)| path.as_path())
    }
}

pub(crate) fn read(path: &Utf8Path, class: String, encoding: Encoding) -> Result<Input> {
    let stamp = files::stamp(path);
    // A syntax tree takes many times the memory of its text.
    const MOST_MEGABYTES: u64 = 100;
    if path.metadata().is_ok_and(|it| it.len() > MOST_MEGABYTES << 20) {
        return Err(Error::rejected(format!("{path} is larger than {MOST_MEGABYTES} MB")));
    }
    let bytes = std::fs::read(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => Error::usage(format!("file not found: {path}")),
        _ => Error::rejected(format!("cannot read {path}: {error}")),
    })?;
    let (text, garbled) = encoding.decode(&bytes);
    Ok(Input { text: text.into(), stamp, garbled, class, jar: None })
}

fn unchanged(path: &Utf8Path, earlier: &Files) -> Option<Input> {
    earlier.get(path).filter(|input| input.stamp.is_some() && input.is_current(path)).cloned()
}

fn read_all(paths: Vec<(Utf8PathBuf, String)>, earlier: &Files, encoding: Encoding) -> Result<Files> {
    let read_one = |(path, class): (Utf8PathBuf, String)| {
        unchanged(&path, earlier).map_or_else(|| read(&path, class, encoding), Ok).map(|input| (path, input))
    };
    paths.into_par_iter().map(read_one).collect::<Vec<_>>().into_iter().collect()
}

/// The files on the command line, below the folders on it, and in the modules of `--module`.
pub(crate) fn named_sources(options: &Options) -> Result<Vec<Utf8PathBuf>> {
    let modules: Vec<_> = options.javac.values("--module").flat_map(|list| list.split(',')).collect();
    let roots = options.module_source_roots().into_iter().filter(|(module, _)| modules.contains(&module.as_str()));
    let mut sources = Vec::new();
    for path in options.javac.sources.iter().cloned().chain(roots.map(|(_, root)| root)) {
        if path.extension() == Some("java") {
            sources.push(path);
        } else if path.is_dir() {
            sources.extend(files::files_below(&path, "java"));
        } else {
            return Err(Error::usage(format!("folder not found: {path}")));
        }
    }
    let mut seen = HashSet::new();
    sources.retain(|source| seen.insert(files::absolute(source)));
    Ok(sources)
}

fn sidecars(options: &Options) -> Vec<(Utf8PathBuf, String)> {
    let roots = options.project.spec_path.iter().filter(|_| options.reads_specs());
    let of_root = |root: &Utf8PathBuf| -> Vec<_> {
        files::files_below(root, "jml").into_iter().map(|file| (file.clone(), class_at(root, &file))).collect()
    };
    roots.flat_map(of_root).collect()
}

fn with_unread_sidecar(sources: &Files, sidecars: &Files) -> Vec<Utf8PathBuf> {
    let read: HashSet<_> = sidecars.keys().map(|sidecar| files::absolute(sidecar)).collect();
    let is_unread = |sidecar: Utf8PathBuf| sidecar.is_file() && !read.contains(&files::absolute(&sidecar));
    sources.keys().filter(|source| is_unread(source.with_extension("jml"))).cloned().collect()
}
