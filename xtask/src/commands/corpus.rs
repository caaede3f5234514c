//! `cargo xtask corpus`.

use xtask::{jdk, maven};

/// Unpack real sources under target/, and print their folder
#[derive(clap::Args)]
pub struct Corpus {
    /// A module of JDK 25, such as java.base, or Maven's group:artifact:version
    name: String,
}

impl Corpus {
    pub fn run(self) -> anyhow::Result<()> {
        let is_artifact = self.name.contains(':');
        let folder =
            if is_artifact { maven::sources(&self.name)? } else { jdk::module_sources(&jdk::find(25)?, &self.name)? };
        println!("{folder}");
        Ok(())
    }
}
