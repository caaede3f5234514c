//! Builds of the plugins in `compiler/integrations`, each with its own tool, and only when its sources have changed.

use std::process::Command;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

/// Gradle with a home of its own, so that neither the user's caches nor the user's daemons are touched.
pub fn gradle() -> Command {
    let mut gradle = Command::new("gradle");
    gradle.env("GRADLE_USER_HOME", xtask::target().join("gradle-home")).arg("--console=plain");
    gradle
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plugins {
    /// For a machine without Gradle.
    Maven,
    MavenAndGradle,
}

/// A Maven repository that holds the plugins.
pub fn repository(wanted: Plugins) -> Result<Utf8PathBuf> {
    let parts: &[&str] = if wanted == Plugins::Maven { &["common", "maven"] } else { &["common", "maven", "gradle"] };
    built("plugins", parts, |sources, repository| {
        let mut maven = Command::new("mvn");
        maven.current_dir(sources.join("maven")).args(["--batch-mode", "--quiet", "deploy", "-Dmaven.install.skip"]);
        xtask::run(maven.args(["-DskipTests", &format!("-DaltDeploymentRepository=dist::file://{repository}")]))?;
        if wanted == Plugins::Maven {
            return Ok(());
        }
        let tasks = ["--no-daemon", "validatePlugins", "publish", &format!("-Prepository={repository}")];
        xtask::run(gradle().current_dir(sources.join("gradle")).args(tasks)).map(drop)
    })
}

/// A folder that holds `jvouch.vsix`.
pub fn vs_code_extension() -> Result<Utf8PathBuf> {
    built("vscode", &["vscode"], |sources, folder| {
        let npm =
            |arguments: &[&str]| xtask::run(Command::new("npm").current_dir(sources.join("vscode")).args(arguments));
        npm(&["ci", "--ignore-scripts"])?;
        npm(&["run", "lint"])?;
        npm(&["run", "package", "--", "--out", folder.join("jvouch.vsix").as_str()]).map(drop)
    })
}

/// Builds from a copy of the parts, which keeps the tools' droppings out of the checkout.
fn built(name: &str, parts: &[&str], build: impl FnOnce(&Utf8Path, &Utf8Path) -> Result<()>) -> Result<Utf8PathBuf> {
    let (integrations, copy) = (xtask::root().join("compiler/integrations"), tempfile::tempdir()?);
    let copy: &Utf8Path = copy.path().try_into()?;
    let mut digest = blake3::Hasher::new();
    let is_source = |entry: &walkdir::DirEntry| {
        !["node_modules", "target", ".gradle"].iter().any(|output| entry.file_name() == *output)
            && !entry.path().ends_with("gradle/build")
    };
    for part in parts {
        for entry in
            walkdir::WalkDir::new(integrations.join(part)).sort_by_file_name().into_iter().filter_entry(is_source)
        {
            let path = Utf8PathBuf::try_from(entry?.into_path())?;
            if path.is_file() {
                let relative = path.strip_prefix(&integrations)?;
                digest.update(relative.as_str().as_bytes()).update(&std::fs::read(&path)?);
                xtask::copy(&path, &copy.join(relative))?;
            }
        }
    }
    xtask::cached_folder(&format!("{name}-{}", &digest.finalize().to_hex()[..16]), |output| build(copy, output))
}
