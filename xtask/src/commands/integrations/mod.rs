//! `cargo xtask integrations`: the projects in `testsuite/projects`, built by real Maven and real Gradle.

mod checkout;
mod random_edits;
mod scenarios;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use clap::ValueEnum;

use super::dist::{self, plugins::Plugins};
use checkout::{Setting, Tool};

/// Test the Maven and Gradle plugins (needs mvn, and gradle 9)
#[derive(clap::Args)]
pub struct Integrations {
    /// The scenarios to run [default: all]. `modules` alone suits CI
    scenarios: Vec<Scenario>,
    /// Test with this tool only
    #[arg(long)]
    tool: Option<Tool>,
    /// Test this executable, and not a new build
    #[arg(long, value_name = "FILE")]
    jvouch: Option<Utf8PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Scenario {
    /// Edits upstream recheck downstream, nothing else recompiles, and Gradle's caches work
    Modules,
    /// Test sources, settings and sidecars are inputs too, and a failure is not forgotten
    Inputs,
    /// A damaged or missing compiler, a named one, one on the PATH, and two builds that unpack at once
    Download,
    /// Specified code calls what an annotation processor generates
    Processor,
    /// A real library with no specs
    CommonsLang,
    /// Maven with no plugin, only a forked executable
    PlainFork,
    /// Watch mode, an incremental Gradle build and a clean build agree after each random edit
    RandomEdits,
}

impl Integrations {
    pub fn run(self) -> Result<()> {
        let jvouch = xtask::jvouch_or_build(self.jvouch.as_deref(), "dev")?;
        let folder = xtask::fresh_folder("integrations")?;
        let plugins = if matches!(self.tool, Some(Tool::Maven)) { Plugins::Maven } else { Plugins::MavenAndGradle };
        dist::install(&jvouch, &folder.join("jvouch"), plugins)?;
        let scenarios = if self.scenarios.is_empty() { Scenario::value_variants() } else { &self.scenarios };
        for &tool in self.tool.as_ref().map_or(Tool::value_variants(), std::slice::from_ref) {
            let setting = Setting::new(tool, &folder)?;
            for &scenario in scenarios {
                let run = match (scenario, tool) {
                    (Scenario::Modules, _) => scenarios::modules,
                    (Scenario::Inputs, _) => scenarios::inputs,
                    (Scenario::Download, _) => scenarios::download,
                    (Scenario::Processor, _) => scenarios::processor,
                    (Scenario::CommonsLang, _) => scenarios::commons_lang,
                    (Scenario::PlainFork, Tool::Maven) => scenarios::plain_fork,
                    (Scenario::RandomEdits, Tool::Gradle) => random_edits::run,
                    (Scenario::PlainFork, Tool::Gradle) | (Scenario::RandomEdits, Tool::Maven) => continue,
                };
                run(&setting).with_context(|| format!("{tool:?}: {scenario:?} failed"))?;
                println!("{tool:?}: {scenario:?} passed");
            }
        }
        Ok(())
    }
}
