//! Libraries that are checked with NullAway, and the commands that run it and jvouch on their sources.

use std::process::Command;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use crate::jdk::Jdk;
use crate::maven;

/// Each with the optional dependencies that its sources need, after spaces.
pub const LIBRARIES: [&str; 4] = [
    "org.junit.platform:junit-platform-engine:6.0.0",
    "org.junit.platform:junit-platform-launcher:6.0.0",
    "org.junit.jupiter:junit-jupiter-engine:6.0.0",
    "io.micrometer:micrometer-observation:1.16.0 io.micrometer:context-propagation:1.2.0 org.aspectj:aspectjrt:1.9.24",
];
const TOOLS: [&str; 2] = ["com.google.errorprone:error_prone_core:2.42.0", "com.uber.nullaway:nullaway:0.12.10"];
const OPENED: [&str; 10] = ["api", "code", "comp", "file", "main", "model", "parser", "processing", "tree", "util"];

pub struct Library {
    pub name: String,
    pub sources: Utf8PathBuf,
    class_path: String,
}

impl Library {
    pub fn resolve(coordinates: &str) -> Result<Library> {
        let (own, optional) = coordinates.split_once(' ').unwrap_or((coordinates, ""));
        let jars = optional.split_whitespace().map(|it| Ok(maven::jar(it)?.into_string()));
        let class_path = std::iter::once(maven::class_path(own)).chain(jars).collect::<Result<Vec<_>>>()?.join(":");
        Ok(Library { name: own.split(':').nth(1).unwrap_or(own).to_owned(), sources: maven::sources(own)?, class_path })
    }

    /// The library is compiled as a part of the unnamed module.
    pub fn files(&self) -> Vec<Utf8PathBuf> {
        crate::files_below(&self.sources, "java").into_iter().filter(|it| !it.ends_with("module-info.java")).collect()
    }

    /// The same library with its sources in another folder.
    pub fn copied_to(&self, sources: &Utf8Path) -> Result<Library> {
        crate::copy(&self.sources, sources)?;
        Ok(Library { name: self.name.clone(), sources: sources.to_owned(), class_path: self.class_path.clone() })
    }

    pub fn jvouch(&self, jvouch: &Utf8Path, jdk: &Jdk) -> Command {
        let mut command = Command::new(jvouch);
        command.env("JAVA_HOME", &jdk.home).args(["check", "--verify=null", "--no-cache", "--source-path", ""]);
        command.args(["-cp", &self.class_path]).args(self.files());
        command
    }

    /// With Error Prone's other checks off. Its findings are warnings, so that it goes through every file.
    pub fn null_away(&self, jdk: &Jdk, output: &Utf8Path) -> Result<Command> {
        let tools = TOOLS.iter().map(|it| maven::class_path(it)).collect::<Result<Vec<_>>>()?.join(":");
        let mut command = Command::new(jdk.tool("javac"));
        command.args(OPENED.map(|it| format!("-J--add-opens=jdk.compiler/com.sun.tools.javac.{it}=ALL-UNNAMED")));
        command.args(["-XDcompilePolicy=simple", "--should-stop=ifError=FLOW", "-XDaddTypeAnnotationsToSymbol=true"]);
        command.arg(
            "-Xplugin:ErrorProne -XepDisableAllChecks -Xep:NullAway:WARN -XepOpt:NullAway:OnlyNullMarked=true \
             -XepOpt:NullAway:JSpecifyMode=true \
             -XepOpt:NullAway:CustomContractAnnotations=org.springframework.lang.Contract,\
             org.junit.platform.commons.annotation.Contract",
        );
        command.args(["-Xmaxwarns", "100000", "--source-path", "", "--processor-path", &tools, "-d", output.as_str()]);
        command.args(["-cp", &self.class_path]).args(self.files());
        Ok(command)
    }
}
