//! `cargo xtask dist`.

mod check;
mod licences;
pub mod plugins;

use std::process::Command;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use plugins::Plugins;

/// Make an archive that runs from any folder, with cvc5, the plugins and the licences (needs mvn, gradle and npm)
#[derive(clap::Args)]
pub struct Dist {
    /// Pack this executable, and not a new release build
    #[arg(long, value_name = "FILE")]
    jvouch: Option<Utf8PathBuf>,
    /// Then try the archive outside the checkout
    #[arg(long)]
    check: bool,
    /// Then try `cargo install --git` on the last commit, which is a whole build
    #[arg(long)]
    check_install: bool,
}

impl Dist {
    pub fn run(self) -> Result<()> {
        let jvouch = xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?;
        let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
        let name = format!("jvouch-{}-{system}-{processor}", env!("CARGO_PKG_VERSION"));
        let folder = xtask::fresh_folder("dist")?;
        let home = folder.join(&name);
        install(&jvouch, &home, Plugins::MavenAndGradle)?;
        xtask::copy(&plugins::vs_code_extension()?, &home.join("share"))?;
        licences::collect(&home.join("licences"))?;
        for manual in ["README.md", "docs"].into_iter().filter(|name| xtask::root().join(name).exists()) {
            xtask::copy(&xtask::root().join(manual), &home.join(manual))?;
        }
        let archive = folder.join(format!("{name}.tar.gz"));
        xtask::run(Command::new("tar").current_dir(&folder).args(["-czf", archive.as_str(), &name]))?;
        println!("{archive}");
        if self.check {
            check::archive(&archive, &name)?;
        }
        if self.check_install { check::cargo_install() } else { Ok(()) }
    }
}

/// Lays out what a build needs: the executable, cvc5, and the plugins as a Maven repository.
pub fn install(jvouch: &Utf8Path, home: &Utf8Path, wanted: Plugins) -> Result<()> {
    xtask::copy(jvouch, &home.join("bin/jvouch"))?;
    xtask::copy(&jvouch_solve::library_directory(), &home.join("lib/cvc5"))?;
    xtask::copy(&plugins::repository(wanted)?, &home.join("share/maven"))
}
