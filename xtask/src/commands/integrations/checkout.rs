//! Copies of the example projects, and builds of them.

use std::process::Command;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::commands::dist::plugins;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tool {
    Maven,
    Gradle,
}

/// A build tool, and a folder that holds an installation in `jvouch`.
pub struct Setting {
    pub tool: Tool,
    folder: Utf8PathBuf,
}

pub struct Checkout<'a> {
    setting: &'a Setting,
    pub root: Utf8PathBuf,
    /// Another installation to take the plugin from.
    pub home: Option<Utf8PathBuf>,
    pub has_jvouch_on_path: bool,
}

/// How a build ended, and all that it printed.
pub struct Build {
    pub succeeded: bool,
    pub log: String,
}

impl Setting {
    /// Both tools keep plugins by version, and Gradle keeps outputs, so what an earlier run left is removed.
    pub fn new(tool: Tool, folder: &Utf8Path) -> Result<Setting> {
        xtask::remove_folder(&xtask::target().join("gradle-home/caches/build-cache-1"))?;
        let setting = Setting { tool, folder: folder.to_owned() };
        setting.forget_downloads().map(|()| setting)
    }

    pub fn forget_downloads(&self) -> Result<()> {
        xtask::remove_folder(&xtask::target().join("maven-home/jvouch"))?;
        xtask::remove_folder(&self.store())
    }

    /// Where the plugin unpacks the compiler.
    pub fn store(&self) -> Utf8PathBuf {
        xtask::target().join(if self.tool == Tool::Maven { "maven-home/.cache/jvouch" } else { "gradle-home/jvouch" })
    }

    pub fn repository(&self) -> Utf8PathBuf {
        self.folder.join("jvouch/share/maven")
    }

    pub fn jvouch(&self) -> Utf8PathBuf {
        self.folder.join("jvouch/bin/jvouch")
    }

    /// Its path has a space and an accent, so that every scenario tries those.
    pub fn check_out(&self, project: &str, name: &str) -> Result<Checkout<'_>> {
        let root = self.folder.join(format!("{:?} café/{name}", self.tool));
        xtask::copy(&xtask::root().join("testsuite/projects").join(project), &root)?;
        Ok(Checkout { setting: self, root, home: None, has_jvouch_on_path: false })
    }
}

impl Drop for Setting {
    fn drop(&mut self) {
        if self.tool == Tool::Gradle {
            let _ = plugins::gradle().arg("--stop").output();
        }
    }
}

impl Checkout<'_> {
    /// Runs a program here. Only the installation's repository is known to it, unless it asks for the `PATH`.
    pub fn prepare(&self, mut command: Command) -> Command {
        let folder = &self.setting.folder;
        command.current_dir(&self.root).env("LC_ALL", "C.UTF-8").env("JVOUCH_CACHE_DIR", folder.join("proofs"));
        command.env("JVOUCH_HOME", self.home.as_ref().unwrap_or(&folder.join("jvouch")));
        if self.has_jvouch_on_path {
            command.env("PATH", format!("{folder}/jvouch/bin:{}", std::env::var("PATH").unwrap_or_default()));
        }
        command
    }

    /// Compiles the main and the test sources.
    pub fn build(&self) -> Result<Build> {
        self.run(&[if self.setting.tool == Tool::Maven { "test-compile" } else { "testClasses" }])
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Build> {
        let mut command = match self.setting.tool {
            Tool::Maven => {
                let mut maven = Command::new("mvn");
                maven.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1").args(["--batch-mode", "--no-transfer-progress"]);
                maven.arg(format!("-Dmaven.repo.local={}", xtask::target().join("maven-home")));
                maven
            }
            Tool::Gradle => {
                let mut gradle = plugins::gradle();
                gradle.args(["--build-cache", "--configuration-cache", "--warning-mode=fail"]);
                gradle.args(["-Dorg.gradle.daemon.idletimeout=180000", "-Dorg.gradle.jvmargs=-XX:TieredStopAtLevel=1"]);
                gradle
            }
        };
        command.args(arguments);
        let output = self.prepare(command).output()?;
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Ok(Build { succeeded: output.status.success(), log })
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) -> Result<()> {
        let text = xtask::read(&self.root.join(file))?;
        ensure!(text.contains(old), "{file} does not hold {old}");
        xtask::write(&self.root.join(file), text.replace(old, new))
    }

    /// The folder of a module's build products.
    pub fn products(&self, module: &str) -> Utf8PathBuf {
        self.root.join(module).join(if self.setting.tool == Tool::Maven { "target" } else { "build" })
    }

    pub fn classes(&self, module: &str) -> Utf8PathBuf {
        self.products(module).join(if self.setting.tool == Tool::Maven { "classes" } else { "classes/java/main" })
    }
}

impl Build {
    pub fn accepted(self) -> Result<Build> {
        ensure!(self.succeeded, "the build failed:\n{}", self.log);
        Ok(self)
    }

    /// One line of the log must name both the file and the code.
    pub fn rejected(self, file: &str, code: &str) -> Result<()> {
        let is_blamed = self.log.lines().any(|line| line.contains(file) && line.contains(&format!("[{code}]")));
        ensure!(!self.succeeded && is_blamed, "wanted [{code}] in {file}:\n{}", self.log);
        Ok(())
    }

    pub fn refused(self, text: &str) -> Result<()> {
        ensure!(!self.succeeded, "the build should have failed:\n{}", self.log);
        self.says(text).map(drop)
    }

    pub fn says(self, text: &str) -> Result<Build> {
        ensure!(self.log.contains(text), "wanted {text:?}:\n{}", self.log);
        Ok(self)
    }
}
