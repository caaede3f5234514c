//! Published jars, resolved through `mvn` and its settings. Coordinates are `group:artifact:version`.

use std::process::Command;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

pub const COMMONS_LANG: &str = "org.apache.commons:commons-lang3:3.17.0";
pub const LOMBOK: &str = "org.projectlombok:lombok:1.18.42";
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

/// A jar and all that it needs, as a class path.
pub fn class_path(coordinates: &str) -> Result<String> {
    let folder = crate::cached_folder(&format!("{coordinates}-all"), |folder| {
        let tags = ["groupId", "artifactId", "version"].iter().zip(coordinates.split(':'));
        let dependency: String = tags.map(|(tag, value)| format!("<{tag}>{value}</{tag}>")).collect();
        let project =
            "<modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>";
        let pom =
            format!("<project>{project}<dependencies><dependency>{dependency}</dependency></dependencies></project>");
        crate::write(&folder.join("pom.xml"), pom)?;
        let goal = format!("{COPY_GOAL}-dependencies");
        crate::run(Command::new("mvn").current_dir(folder).args(["--batch-mode", "--quiet", &goal])).map(drop)
    })?;
    Ok(crate::files_below(&folder, "jar").iter().map(|jar| jar.as_str()).collect::<Vec<_>>().join(":"))
}
