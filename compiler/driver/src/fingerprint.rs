//! A digest of what decides a build's verdict, by which build tools know when to compile again.

use camino::Utf8Path;

use crate::options::{Arguments, ProjectFlags};
use crate::shipped;
use crate::{Error, Options, Result, files, inputs};

/// Covers jvouch itself, its settings, the sidecars and the baseline, and does not depend on where they lie.
///
/// `with_code` adds javac's options, the sources and the dependencies.
pub fn fingerprint(mut arguments: Arguments, with_code: bool) -> Result<String> {
    // A compile is given files, and so also finds a jvouch.toml that lies inside a source folder.
    let sources = inputs::named_sources(&Options::resolve(arguments.clone())?)?;
    arguments.javac.extend(sources.iter().map(ToString::to_string));
    let options = Options::resolve(arguments)?;

    let mut digest = Digest::default();
    let program = std::env::current_exe().ok().and_then(|path| camino::Utf8PathBuf::try_from(path).ok());
    digest.file(&program.ok_or_else(|| Error::system("cannot find jvouch's own executable"))?)?;
    let project = &options.project;
    digest.text(&format!("{:?}", ProjectFlags { baseline: None, spec_path: Vec::new(), ..project.clone() }));
    options.run.record_runs.iter().for_each(|folder| digest.text(files::absolute(folder).as_str()));
    project.baseline.iter().try_for_each(|baseline| digest.file(baseline))?;
    project.spec_path.iter().try_for_each(|folder| digest.folder(folder, "jml"))?;
    if with_code {
        digest.text(&format!("{:?}", (&options.jdk, &options.javac)));
        sources.iter().try_for_each(|source| digest.file(source))?;
        for entry in [options.javac.paths("--class-path"), options.javac.paths("--module-path")].concat() {
            digest.dependency(&entry)?;
        }
    }
    Ok(digest.0.finalize().to_string())
}

#[derive(Default)]
struct Digest(blake3::Hasher);

impl Digest {
    fn text(&mut self, text: &str) {
        self.0.update(blake3::hash(text.as_bytes()).as_bytes());
    }

    fn file(&mut self, path: &Utf8Path) -> Result<()> {
        let mut content = blake3::Hasher::new();
        let read = std::fs::File::open(path).and_then(|file| content.update_reader(file).map(drop));
        read.map_err(Error::cannot("read", path))?;
        self.0.update(content.finalize().as_bytes());
        Ok(())
    }

    fn folder(&mut self, folder: &Utf8Path, extension: &str) -> Result<()> {
        files::files_below(folder, extension).iter().try_for_each(|file| {
            self.text(file.strip_prefix(folder).unwrap_or(file).as_str());
            self.file(file)
        })
    }

    fn dependency(&mut self, entry: &Utf8Path) -> Result<()> {
        if entry.is_file() {
            return self.file(entry);
        }
        self.folder(entry, "class")?;
        self.folder(&entry.join(shipped::FOLDER), "json")
    }
}
