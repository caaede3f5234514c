//! Published jars, resolved through `mvn` and its settings. Coordinates are `group:artifact:version`.

use std::process::Command;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

pub const COMMONS_LANG: &str = "org.apache.commons:commons-lang3:3.17.0";
const COPY_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";

/// One jar, without its dependencies.
pub fn jar(coordinates: &str) -> Result<Utf8PathBuf> {
    let folder = crate::cached_folder(&format!("{coordinates}-jar"), |folder| {
        let mut maven = Command::new("mvn");
        maven.current_dir(folder).args(["--batch-mode", "--quiet", COPY_GOAL]);
        crate::run(maven.arg(format!("-Dartifact={coordinates}")).arg(format!("-DoutputDirectory={folder}"))).map(drop)
    })?;
    crate::files_below(&folder, "jar").pop().with_context(|| format!("Maven gave no jar for {coordinates}"))
}

/// The root of the unpacked sources jar.
pub fn sources(coordinates: &str) -> Result<Utf8PathBuf> {
    crate::cached_folder(coordinates, |folder| crate::unzip(&jar(&format!("{coordinates}:jar:sources"))?, "", folder))
}
