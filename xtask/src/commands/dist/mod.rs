//! `cargo xtask dist`.

mod check;
mod compiler;
mod emulator;
mod licences;
mod platform;
pub mod plugins;

use std::process::Command;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use compiler::Compiler;
use emulator::Emulator;
use platform::Platform;
use plugins::Plugins;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Make the archives, the Maven repository and the VS Code extensions of a release, in target/dist
#[derive(clap::Args)]
pub struct Dist {
    /// Pack this executable, and not a new release build. Repeat it for several platforms, such as windows-x86_64
    #[arg(long, value_name = "[PLATFORM=]FILE", value_parser = executable)]
    jvouch: Vec<(Platform, Utf8PathBuf)>,
    /// Leave out these parts, and so do without their tools
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    without: Vec<Part>,
    /// Then try each archive outside the checkout, under qemu or Wine if it is for another platform
    #[arg(long)]
    check: bool,
    /// Then try `cargo install --git` on the last commit, which is a whole build
    #[arg(long)]
    check_install: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Both plugins, which need mvn
    Plugins,
    /// The Gradle plugin, which needs Gradle 9
    Gradle,
    /// The VS Code extension, which needs npm
    Vscode,
}

fn executable(text: &str) -> Result<(Platform, Utf8PathBuf), String> {
    text.split_once('=').map_or(Ok((Platform::HOST, text.into())), |(name, file)| Ok((name.parse()?, file.into())))
}

impl Dist {
    pub fn run(self) -> Result<()> {
        self.require_tools()?;
        let built = || Ok::<_, anyhow::Error>(vec![(Platform::HOST, xtask::build_jvouch("release")?)]);
        let executables = if self.jvouch.is_empty() { built()? } else { self.jvouch.clone() };
        let (folder, work) = (xtask::fresh_folder("dist")?, xtask::fresh_folder("dist-work")?);
        let mut compilers = Vec::new();
        for (platform, executable) in executables {
            let compiler =
                Compiler::lay_out(platform, &executable, &work.join(format!("jvouch-{VERSION}-{platform}")))?;
            licences::collect(platform, &compiler.home.join("licences"))?;
            compilers.push(compiler);
        }
        let repository = self.plugins().map(|wanted| plugins::repository(wanted, &compilers)).transpose()?;
        repository.iter().try_for_each(|it| xtask::copy(it, &folder.join("maven")))?;
        for compiler in &compilers {
            let archive = self.pack(compiler, repository.as_deref(), &folder)?;
            println!("{archive}");
            if self.check {
                check::archive(&archive, compiler.platform)?;
            }
        }
        if self.check_install { check::cargo_install() } else { Ok(()) }
    }

    fn plugins(&self) -> Option<Plugins> {
        let wanted = if self.without.contains(&Part::Gradle) { Plugins::Maven } else { Plugins::MavenAndGradle };
        (!self.without.contains(&Part::Plugins)).then_some(wanted)
    }

    /// Says in one line all that is missing, before anything is built.
    fn require_tools(&self) -> Result<()> {
        let mut missing = self.plugins().map(plugins::missing_tools).unwrap_or_default();
        if !self.without.contains(&Part::Vscode) && which::which("npm").is_err() {
            missing.push("npm (or --without vscode)".into());
        }
        missing.extend(which::which("tar").is_err().then(|| "tar".into()));
        for (platform, file) in &self.jvouch {
            missing.extend((!file.is_file()).then(|| format!("the file {file}")));
            missing.extend(Emulator::of(*platform).err().filter(|_| self.check));
        }
        ensure!(missing.is_empty(), "dist needs {}", missing.join("; "));
        Ok(())
    }

    /// Adds the plugins, the extension and the manual to the compiler's folder, and makes an archive of it.
    fn pack(&self, compiler: &Compiler, repository: Option<&Utf8Path>, folder: &Utf8Path) -> Result<Utf8PathBuf> {
        let Compiler { platform, home } = compiler;
        let name = home.file_name().unwrap_or_default();
        if !self.without.contains(&Part::Vscode) {
            let extension = folder.join(format!("{name}.vsix"));
            plugins::vs_code_extension(compiler, &extension)?;
            xtask::copy(&extension, &home.join("share/jvouch.vsix"))?;
        }
        if let Some(repository) = repository {
            xtask::copy(repository, &home.join("share/maven"))?;
            plugins::keep_only(*platform, &home.join("share/maven"))?;
        }
        for manual in ["README.md", "CHANGELOG.md", "docs"] {
            xtask::copy(&xtask::root().join(manual), &home.join(manual))?;
        }
        let archive = folder.join(format!("{name}.{}", if platform.is_windows() { "zip" } else { "tar.gz" }));
        if platform.is_windows() {
            compiler::zip(home, &format!("{name}/"), &archive)?;
        } else {
            xtask::run(Command::new("tar").current_dir(home.join("..")).args(["-czf", archive.as_str(), name]))?;
        }
        Ok(archive)
    }
}

/// Lays out what a build needs: the executable, cvc5, and a Maven repository that holds the plugins and both of those.
pub fn install(jvouch: &Utf8Path, home: &Utf8Path, wanted: Plugins) -> Result<()> {
    let missing = plugins::missing_tools(wanted);
    ensure!(missing.is_empty(), "the plugins need {}", missing.join("; "));
    let compiler = Compiler::lay_out(Platform::HOST, jvouch, home)?;
    xtask::copy(&plugins::repository(wanted, &[compiler])?, &home.join("share/maven"))
}
