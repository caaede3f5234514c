//! Builds of the plugins in `compiler/integrations`, each with its own tool, and only when its sources have changed.

use std::process::Command;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use sha2::{Digest, Sha256};

use super::compiler::{self, Compiler};
use super::{Platform, VERSION};

const DEPLOY_FILE: &str = "org.apache.maven.plugins:maven-deploy-plugin:3.1.3:deploy-file";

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

/// The tools that the plugins need and this machine lacks, each with the flag of `dist` that does without it.
pub fn missing_tools(wanted: Plugins) -> Vec<String> {
    let mut missing = Vec::new();
    if which::which("mvn").is_err() {
        missing.push("mvn (or --without plugins)".into());
    }
    let gradle_version = || {
        let about = xtask::run(gradle().arg("--version")).ok()?;
        about.lines().find_map(|line| line.strip_prefix("Gradle ")?.split('.').next()?.parse::<u32>().ok())
    };
    if wanted == Plugins::MavenAndGradle && gradle_version().is_none_or(|major| major < 9) {
        missing.push("gradle 9 or later (or --without gradle)".into());
    }
    missing
}

fn maven(folder: &Utf8Path) -> Command {
    let mut maven = Command::new("mvn");
    maven.current_dir(folder).env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1").args(["--batch-mode", "--quiet"]);
    maven
}

/// A Maven repository that holds the compilers, and plugins that know their digests.
pub fn repository(wanted: Plugins, compilers: &[Compiler]) -> Result<Utf8PathBuf> {
    let zips = tempfile::tempdir()?;
    let zips: &Utf8Path = zips.path().try_into()?;
    let mut released = format!("version={VERSION}\n");
    for Compiler { platform, home } in compilers {
        let zip = zips.join(format!("{platform}.zip"));
        compiler::zip(home, "", &zip)?;
        released += &format!("{platform}={:x}\n", Sha256::digest(std::fs::read(zip)?));
    }
    let parts: &[&str] = if wanted == Plugins::Maven { &["common", "maven"] } else { &["common", "maven", "gradle"] };
    built("plugins", parts, &released, |sources, repository| {
        xtask::write(&sources.join("released/jvouch/build/archives.properties"), &released)?;
        let destination = format!("-DaltDeploymentRepository=dist::file://{repository}");
        xtask::run(maven(&sources.join("maven")).args([
            "deploy",
            "-Dmaven.install.skip",
            "-DskipTests",
            &destination,
        ]))?;
        for Compiler { platform, .. } in compilers {
            let mut deploy = maven(zips);
            deploy.args([DEPLOY_FILE, "-DgroupId=jvouch", "-DartifactId=jvouch", &format!("-Dversion={VERSION}")]);
            deploy.args([format!("-Dfile={platform}.zip"), format!("-Dclassifier={platform}")]);
            xtask::run(deploy.arg(format!("-Durl=file://{repository}")))?;
        }
        if wanted == Plugins::Maven {
            return Ok(());
        }
        let tasks = ["--no-daemon", "validatePlugins", "publish", &format!("-Prepository={repository}")];
        xtask::run(gradle().current_dir(sources.join("gradle")).args(tasks)).map(drop)
    })
}

/// Removes the compilers for other platforms from a repository.
pub fn keep_only(platform: Platform, repository: &Utf8Path) -> Result<()> {
    for file in repository.join("jvouch/jvouch").join(VERSION).read_dir_utf8()? {
        let file = file?;
        if file.file_name().contains(".zip") && !file.file_name().contains(&platform.to_string()) {
            std::fs::remove_file(file.path())?;
        }
    }
    Ok(())
}

/// Writes the extension for one platform, with the compiler inside.
pub fn vs_code_extension(compiler: &Compiler, vsix: &Utf8Path) -> Result<()> {
    let npm =
        |folder: &Utf8Path, arguments: &[&str]| xtask::run(Command::new("npm").current_dir(folder).args(arguments));
    let folder = built("vscode", &["vscode"], "", |sources, folder| {
        xtask::copy(&sources.join("vscode"), folder)?;
        npm(folder, &["ci", "--ignore-scripts"])?;
        npm(folder, &["run", "lint"]).map(drop)
    })?;
    xtask::remove_folder(&folder.join("compiler"))?;
    xtask::copy(&compiler.home, &folder.join("compiler"))?;
    npm(&folder, &["run", "package", "--", "--target", &compiler.platform.vs_code_target(), "--out", vsix.as_str()])?;
    xtask::remove_folder(&folder.join("compiler"))
}

/// Builds from a copy of the parts, which keeps the tools' droppings out of the checkout.
fn built(
    name: &str,
    parts: &[&str],
    other_inputs: &str,
    build: impl FnOnce(&Utf8Path, &Utf8Path) -> Result<()>,
) -> Result<Utf8PathBuf> {
    let (integrations, copy) = (xtask::root().join("compiler/integrations"), tempfile::tempdir()?);
    let copy: &Utf8Path = copy.path().try_into()?;
    let mut digest = blake3::Hasher::new();
    digest.update(other_inputs.as_bytes());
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
