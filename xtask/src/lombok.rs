//! Compiles sources with real Lombok and as jvouch writes them out, and compares the class files.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_classfile::Jdk;
use jvouch_lombok::{Config, Context};

/// One program, compiled both ways.
pub struct Builds {
    jdk: Jdk,
    real: Utf8PathBuf,
    modelled: Utf8PathBuf,
}

impl Builds {
    /// Compiles the Java files below `sources` into `folder`. Fails on what jvouch does not model.
    pub fn of(sources: &Utf8Path, folder: &Utf8Path) -> Result<Builds> {
        let builds = Builds { jdk: Jdk::discover()?, real: folder.join("real"), modelled: folder.join("modelled") };
        let (files, jar) = (crate::files_below(sources, "java"), crate::maven::jar(crate::maven::LOMBOK)?);
        for file in &files {
            crate::write(&folder.join("expanded").join(file.strip_prefix(sources)?), expand(file, sources)?)?;
        }
        let javac = |options: &[&str], files: &[Utf8PathBuf]| {
            crate::run(Command::new(builds.jdk.tool("javac")).args(["-cp", jar.as_str()]).args(options).args(files))
        };
        javac(&["-processorpath", jar.as_str(), "-d", builds.real.as_str()], &files)?;
        javac(&["-proc:none", "-d", builds.modelled.as_str()], &crate::files_below(&folder.join("expanded"), "java"))?;
        Ok(builds)
    }

    /// The members of the real build and of the modelled one, each as its class and generic signature.
    pub fn members(&self) -> Result<[BTreeSet<String>; 2]> {
        Ok([self.members_in(&self.real)?, self.members_in(&self.modelled)?])
    }

    /// What the class prints in the real build and in the modelled one.
    pub fn outputs(&self, main: &str) -> Result<[String; 2]> {
        let run =
            |classes: &Utf8Path| crate::run(Command::new(self.jdk.tool("java")).args(["-cp", classes.as_str(), main]));
        Ok([run(&self.real)?, run(&self.modelled)?])
    }

    fn members_in(&self, classes: &Utf8Path) -> Result<BTreeSet<String>> {
        let listing =
            crate::run(Command::new(self.jdk.tool("javap")).arg("-p").args(crate::files_below(classes, "class")))?;
        let (mut members, mut class) = (BTreeSet::new(), "");
        for line in listing.lines().filter(|line| !line.contains("lambda$")) {
            if line.ends_with('{') {
                class = line;
                members.insert(line.to_owned());
            } else if line.ends_with(';') {
                members.insert(format!("{class} {}", line.trim()));
            }
        }
        Ok(members)
    }
}

fn expand(file: &Utf8Path, root: &Utf8Path) -> Result<String> {
    let folders = file.ancestors().skip(1).take_while(|it| it.starts_with(root));
    let settings = folders.map(|it| it.join("lombok.config")).filter(|it| it.is_file()).map(|it| crate::read(&it));
    let settings = settings.collect::<Result<Vec<_>>>()?;
    let (text, config) = (crate::read(file)?, &Config::of(settings.iter().map(String::as_str)));
    let context = Context { config, is_specified: true, is_null_marked: true, is_nullable_by_default: false };
    let Some(expansion) = jvouch_lombok::expand(&text, &jvouch_syntax::parse(&text, <_>::default()), &context) else {
        return Ok(text);
    };
    ensure!(expansion.unmodelled.is_empty(), "{file} has what jvouch does not model: {:?}", expansion.unmodelled);
    ensure!(expansion.text.lines().count() == text.lines().count(), "the expansion moves lines of {file}");
    Ok(expansion.text)
}
