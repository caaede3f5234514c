//! Which compilation a file belongs to: what `jvouch.toml` says, or a build plugin, or else its package.

use camino::{Utf8Path, Utf8PathBuf};
use clap::{Args, FromArgMatches};
use jvouch_driver::options::{Arguments, CONFIG_FILE, EditorSettings, JavacArguments, argument_files};
use jvouch_driver::{Error, Options, Result, files};
use jvouch_syntax::ParseOptions;
use jvouch_syntax::ast::{self, AstNode};

/// All paths in it are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The file or folder that it was learnt from, which names the project.
    pub origin: Utf8PathBuf,
    arguments: Arguments,
}

impl Setup {
    pub fn find(file: &Utf8Path, text: &str) -> Result<Setup> {
        for folder in file.ancestors().skip(1) {
            let of_builds =
                ["target/jvouch", "build/jvouch"].map(|name| files::files_below(&folder.join(name), "args"));
            let described = of_builds.concat().into_iter().filter_map(|list| Setup::of_build(folder, list).ok());
            let mut candidates = Setup::of_config(folder)?.into_iter().chain(described);
            if let Some(found) = candidates.find(|setup| file.extension() == Some("jml") || setup.covers(file)) {
                return Ok(found);
            }
        }
        Ok(Setup::of_package(file, text))
    }

    pub fn options(&self) -> Result<Options> {
        Options::resolve(self.arguments.clone())
    }

    fn covers(&self, file: &Utf8Path) -> bool {
        let javac = JavacArguments::parse(&self.arguments.javac);
        javac.is_ok_and(|javac| javac.sources.iter().any(|root| file.starts_with(root)))
    }

    /// Nothing is found by way of the server's working folder, and files are in UTF-8 unless the arguments differ.
    fn new(origin: Utf8PathBuf, mut arguments: Arguments) -> Setup {
        let defaults =
            ["-encoding", "UTF-8", "--source-path", "", "--class-path", origin.join("none").as_str()].map(String::from);
        arguments.javac.splice(..0, defaults);
        Setup { origin, arguments }
    }

    fn of_config(folder: &Utf8Path) -> Result<Option<Setup>> {
        let config = folder.join(CONFIG_FILE);
        let Some(settings) = EditorSettings::read(&config)? else { return Ok(None) };
        let resolved = |path: &Utf8PathBuf| files::absolute(&folder.join(path)).into_string();
        let mut javac = settings.javac_options;
        if !settings.class_path.is_empty() {
            javac.extend([
                "--class-path".into(),
                settings.class_path.iter().map(resolved).collect::<Vec<_>>().join(if cfg!(windows) {
                    ";"
                } else {
                    ":"
                }),
            ]);
        }
        javac.extend(settings.sources.iter().map(resolved));
        Ok(Some(Setup::new(config, Arguments { javac, ..Arguments::default() })))
    }

    /// The argument file that a plugin wrote for a compiler that runs in `folder`.
    fn of_build(folder: &Utf8Path, list: Utf8PathBuf) -> Result<Setup> {
        let command =
            Arguments::augment_args(clap::Command::new("jvouch").no_binary_name(true).args_override_self(true));
        let words = Arguments::separate(&command, argument_files::expand("", &[format!("@{list}")])?);
        let parsed = command.try_get_matches_from(words).and_then(|matches| Arguments::from_arg_matches(&matches));
        let mut arguments = parsed.map_err(|error| Error::usage(error.to_string()))?;
        let Arguments { project, run, javac } = &mut arguments;
        for path in project.spec_path.iter_mut().chain(&mut project.baseline).chain(&mut run.config) {
            *path = files::absolute(&folder.join(&*path));
        }
        *run = jvouch_driver::options::RunFlags { config: run.config.take(), ..Default::default() };
        // No processor runs here, so specs see what the last build generated.
        if let Some(generated) = JavacArguments::parse(javac)?.value("-s") {
            javac.extend(["--source-path".into(), generated.into()]);
        }
        Ok(Setup::new(list, arguments))
    }

    /// The tree that the file's package lies in. A file outside such a tree sees only the files beside it.
    fn of_package(file: &Utf8Path, text: &str) -> Setup {
        let root = jvouch_syntax::parse(text, ParseOptions::default()).root();
        let name = ast::SourceFile::cast(root).and_then(|it| it.package_decl()?.path());
        let package: Utf8PathBuf = name.map(|it| it.dotted().replace('.', "/")).unwrap_or_default().into();
        let folder = file.parent().unwrap_or(file);
        let depth = package.components().count();
        let tree = folder.ancestors().nth(depth).filter(|_| depth > 0 && folder.ends_with(&package));
        let mut javac = Vec::from_iter(tree.map(ToString::to_string));
        if tree.is_none() {
            let beside = folder.read_dir_utf8().into_iter().flatten().flatten().map(|entry| entry.into_path());
            javac.extend(
                beside.filter(|it| it.extension() == Some("java") && it.is_file()).map(Utf8PathBuf::into_string),
            );
            javac.sort();
        }
        let origin = tree.map_or_else(|| folder.join("*.java"), Utf8Path::to_owned);
        Setup::new(origin, Arguments { javac, ..Arguments::default() })
    }
}
