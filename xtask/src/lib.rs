//! What the commands of `cargo xtask` and the test suite share.

pub mod editor;
pub mod formatters;
pub mod fuzz;
pub mod jdk;
pub mod layouts;
pub mod lombok;
pub mod maven;
pub mod null_away;
pub mod spec_audit;
pub mod stability;
pub mod watcher;
pub mod workload;

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

/// The checkout.
pub fn root() -> &'static Utf8Path {
    Utf8Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout")
}

pub fn target() -> Utf8PathBuf {
    root().join(std::env::var("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Cargo, in the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root());
    cargo
}

/// Builds `jvouch` with a profile such as `release`, and gives its path.
pub fn build_jvouch(profile: &str) -> Result<Utf8PathBuf> {
    run(cargo().args(["build", "--quiet", "--package", "jvouch", "--profile", profile]))?;
    Ok(target().join(if profile == "dev" { "debug" } else { profile }).join("jvouch"))
}

/// Runs a command that must succeed, and gives its standard output.
pub fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{command:?} failed with {}:\n{stdout}{stderr}", output.status);
    Ok(stdout.into_owned())
}

/// The files with an extension at any depth below a folder, sorted.
pub fn files_below(folder: &Utf8Path, extension: &str) -> Vec<Utf8PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let paths = entries.filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
    paths.filter(|path| path.extension() == Some(extension)).collect()
}

/// The folder `target/corpus/NAME`, which `fill` fills the first time. It appears whole or not at all.
pub fn cached_folder(name: &str, fill: impl FnOnce(&Utf8Path) -> Result<()>) -> Result<Utf8PathBuf> {
    let parent = target().join("corpus");
    let folder = parent.join(name.replace([':', '/'], "_"));
    if !folder.is_dir() {
        std::fs::create_dir_all(&parent)?;
        let partial = tempfile::tempdir_in(&parent)?;
        fill(partial.path().try_into()?)?;
        // If this fails, another process was first.
        let renamed = std::fs::rename(partial.path(), &folder);
        ensure!(folder.is_dir(), "cannot create {folder}: {renamed:?}");
    }
    Ok(folder)
}

/// Unpacks the entries below `prefix`, without it.
pub fn unzip(archive: &Utf8Path, prefix: &str, destination: &Utf8Path) -> Result<()> {
    let file = std::fs::File::open(archive).with_context(|| format!("cannot read {archive}"))?;
    let mut zip = zip::ZipArchive::new(std::io::BufReader::new(file))?;
    let names: Vec<_> = zip.file_names().filter(|name| name.starts_with(prefix)).map(str::to_owned).collect();
    ensure!(!names.is_empty(), "{archive} holds no {prefix}");
    for name in names.iter().filter(|name| !name.ends_with('/')) {
        let mut entry = zip.by_name(name)?;
        let inside = entry.enclosed_name().with_context(|| format!("{name} leads out of {archive}"))?;
        let path = destination.as_std_path().join(inside.strip_prefix(prefix)?);
        path.parent().map(std::fs::create_dir_all).transpose()?;
        std::io::copy(&mut entry, &mut std::fs::File::create(path)?)?;
    }
    Ok(())
}

/// The executable that the user has named, or else a new build.
pub fn jvouch_or_build(named: Option<&Utf8Path>, profile: &str) -> Result<Utf8PathBuf> {
    named.map_or_else(|| build_jvouch(profile), |path| path.canonicalize_utf8().with_context(|| format!("no {path}")))
}

/// The folder `target/NAME`, emptied.
pub fn fresh_folder(name: &str) -> Result<Utf8PathBuf> {
    let folder = target().join(name);
    remove_folder(&folder)?;
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn remove_folder(folder: &Utf8Path) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder).with_context(|| format!("cannot remove {folder}"))
    } else {
        Ok(())
    }
}

pub fn read(file: &Utf8Path) -> Result<String> {
    std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))
}

/// Writes a file, and the folders above it.
pub fn write(file: &Utf8Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    file.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::write(file, bytes).with_context(|| format!("cannot write {file}"))
}

/// Copies a file, or all files below a folder, with their permissions.
pub fn copy(from: &Utf8Path, to: &Utf8Path) -> Result<()> {
    if from.is_dir() {
        return from.read_dir_utf8()?.try_for_each(|entry| {
            let entry = entry?;
            copy(entry.path(), &to.join(entry.file_name()))
        });
    }
    to.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {from}"))
}
