//! `cargo xtask round-trip`.

use anyhow::ensure;
use jvouch_syntax::{ParseOptions, parse};
use xtask::jdk;

/// Check that every file of a JDK 25 module parses without error and prints back byte for byte
#[derive(clap::Args)]
pub struct RoundTrip {
    #[arg(default_value = "java.base")]
    module: String,
}

impl RoundTrip {
    pub fn run(self) -> anyhow::Result<()> {
        let files = xtask::files_below(&jdk::module_sources(&jdk::find(25)?, &self.module)?, "java");
        ensure!(!files.is_empty(), "{} has no sources", self.module);
        for file in &files {
            let text = xtask::read(file)?;
            let parsed = parse(&text, ParseOptions::default());
            ensure!(parsed.errors.is_empty(), "{file}: {:?}", parsed.errors[0]);
            ensure!(parsed.root().text() == text.as_str(), "{file} does not print back");
        }
        println!("{} files parse and print back", files.len());
        Ok(())
    }
}
