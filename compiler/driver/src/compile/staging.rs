//! Where javac works while the proofs run: erased sources go in, and its output waits there for the verdict.

use std::collections::HashMap;
use std::fs::File;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use jvouch_classfile::ClassPath;

use crate::Scratch;
use crate::files::{self, Stamp};
use crate::options::JavacArguments;
use crate::options::javac_arguments::join_path;
use crate::{Error, Options, Result};

pub(crate) struct Staging {
    pub scratch: Scratch,
    /// javac's command line, redirected to here.
    pub arguments: JavacArguments,
    /// Under `--runtime-checks`, what the sources were rewritten to.
    pub checks: Option<super::Checks>,
    /// For `-d`, `-s` and `-h`: the staged folder, and the one that the user named.
    outputs: Vec<(Utf8PathBuf, Option<Utf8PathBuf>)>,
    /// The files that were copied in for javac to read.
    seeds: HashMap<Utf8PathBuf, Option<Stamp>>,
    /// Each erased copy, and its original as the user spelled it.
    copies: Vec<(Utf8PathBuf, Utf8PathBuf)>,
}

/// A file that javac wrote.
pub(crate) struct Staged {
    pub path: Utf8PathBuf,
    /// Its path from its output folder.
    pub relative: Utf8PathBuf,
    /// None if it belongs beside its source.
    pub folder: Option<Utf8PathBuf>,
}

impl Staging {
    pub fn new(arguments: JavacArguments) -> Result<Staging> {
        let mut staging = Staging {
            scratch: Scratch::new()?,
            arguments,
            checks: None,
            outputs: vec![],
            seeds: <_>::default(),
            copies: vec![],
        };
        for (option, name) in [("-d", "classes"), ("-s", "generated"), ("-h", "headers")] {
            let named = staging.arguments.value(option).map(Utf8PathBuf::from);
            if let Some(file) = named.as_ref().filter(|named| named.is_file()) {
                return Err(Error::usage(format!("not a directory: {file}")));
            }
            if named.is_some() || option == "-d" {
                let staged = staging.scratch.path().join(name);
                std::fs::create_dir(&staged).map_err(Error::cannot("create", &staged))?;
                staging.arguments.set(option, staged.as_str());
                staging.outputs.push((staged, named));
            }
        }
        Ok(staging)
    }

    /// Copies in earlier output: javac reads a module's classes from there, and processors read resources.
    pub fn seed(&mut self, wanted: impl Fn(&Utf8Path) -> bool) -> Result<()> {
        let Some((staged, Some(output))) = self.outputs.first() else { return Ok(()) };
        for relative in files::relative_files(output).into_iter().filter(|file| wanted(file)) {
            let (original, copy) = (output.join(&relative), staged.join(&relative));
            let copy_with_time = || {
                std::fs::create_dir_all(copy.parent().unwrap_or(staged))?;
                let mut file = File::create(&copy)?;
                std::io::copy(&mut File::open(&original)?, &mut file)?;
                file.set_modified(original.metadata()?.modified()?)
            };
            copy_with_time().map_err(Error::cannot("copy", &original))?;
            self.seeds.insert(copy.clone(), files::stamp(&copy));
        }
        Ok(())
    }

    /// Makes javac read these bytes in place of a source.
    pub fn replace_source(&mut self, original: &Utf8Path, bytes: &[u8]) -> Result<()> {
        let copy = self.mirror(original);
        files::write_whole(&copy, bytes)?;
        self.copies.push((copy, original.to_owned()));
        Ok(())
    }

    /// Names the copies in place of their originals, and puts them first wherever javac searches for sources.
    pub fn redirect_sources(&mut self, options: &Options, class_path: &ClassPath, copies_on_source_path: bool) {
        let copy_of: HashMap<_, _> = self.copies.iter().map(|(copy, original)| (original, copy)).collect();
        let mut arguments = self.arguments.clone();
        for source in &mut arguments.sources {
            *source = copy_of.get(source).map_or(&*source, |copy| copy).clone();
        }
        let shadowed = |roots: Vec<Utf8PathBuf>| {
            let with_mirror =
                |root: Utf8PathBuf| Some(self.mirror(&root)).filter(|it| it.is_dir()).into_iter().chain([root]);
            join_path(roots.into_iter().flat_map(with_mirror))
        };
        if arguments.value("--source-path").is_some() {
            arguments.set("--source-path", &shadowed(arguments.paths("--source-path")));
        } else if copies_on_source_path && class_path.options().compiled_modules.is_empty() {
            arguments.set("--source-path", &shadowed(class_path.unnamed_source_roots().map(Into::into).collect()));
        }
        let by_module =
            [("--patch-module", arguments.patches()), ("--module-source-path", options.module_source_roots())];
        for (option, roots) in by_module.into_iter().filter(|_| !self.copies.is_empty()) {
            arguments.remove(option);
            for (module, roots) in itertools::Itertools::into_group_map(roots.into_iter()) {
                arguments.push(option, Some(&format!("{module}={}", shadowed(roots))));
            }
        }
        self.arguments = arguments;
    }

    fn mirror(&self, path: &Utf8Path) -> Utf8PathBuf {
        let mut mirror = self.scratch.path().join("erased");
        mirror.extend(files::absolute(path).components().filter(|part| matches!(part, Utf8Component::Normal(_))));
        mirror
    }

    /// Puts the paths that the user knows into javac's messages.
    pub fn restore_paths(&self, messages: &str) -> String {
        if !messages.contains(self.scratch.path().as_str()) {
            return messages.to_owned();
        }
        let folders = self.outputs.iter().filter_map(|(staged, named)| Some((staged, named.as_ref()?)));
        let renamed = self.copies.iter().map(|(copy, original)| (copy, original)).chain(folders);
        renamed.fold(messages.to_owned(), |text, (ours, theirs)| text.replace(ours.as_str(), theirs.as_str()))
    }

    pub fn staged_files(&self) -> Vec<Staged> {
        let of_output = |(staged, folder): &(Utf8PathBuf, Option<Utf8PathBuf>)| -> Vec<_> {
            let files = files::relative_files(staged).into_iter();
            files.map(|relative| Staged { path: staged.join(&relative), relative, folder: folder.clone() }).collect()
        };
        let is_seed =
            |file: &Staged| self.seeds.get(&file.path).is_some_and(|stamp| *stamp == files::stamp(&file.path));
        self.outputs.iter().flat_map(of_output).filter(|file| !is_seed(file)).collect()
    }

    /// Where the class files wait.
    pub fn classes(&self) -> &Utf8Path {
        &self.outputs[0].0
    }

    /// The folders that javac would have created, even with nothing to put in them.
    pub fn named_folders(&self) -> impl Iterator<Item = &Utf8PathBuf> {
        self.outputs.iter().filter_map(|(_, named)| named.as_ref())
    }
}

impl Staged {
    pub fn publish(&self, destination: &Utf8Path) -> Result<()> {
        if let Some(folder) = destination.parent() {
            std::fs::create_dir_all(folder).map_err(Error::cannot("create", folder))?;
        }
        // A rename fails between file systems.
        std::fs::rename(&self.path, destination).or_else(|_| {
            files::write_whole(destination, &std::fs::read(&self.path).map_err(Error::cannot("read", &self.path))?)
        })
    }
}
