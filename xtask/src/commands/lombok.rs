//! `cargo xtask lombok`.

use anyhow::{Result, ensure};
use camino::Utf8PathBuf;
use xtask::lombok::Builds;

/// Compare the members that jvouch expects of Lombok with those in the class files that real Lombok makes
#[derive(clap::Args)]
pub struct Lombok {
    /// A tree of sources that need only Lombok and the JDK [default: testsuite/lombok]
    sources: Option<Utf8PathBuf>,
    /// Also run this class from both builds, and compare what it prints [default: Samples, for the default sources]
    #[arg(long)]
    main: Option<String>,
}

impl Lombok {
    pub fn run(self) -> Result<()> {
        let main = self.main.or_else(|| self.sources.is_none().then(|| "Samples".to_owned()));
        let sources = self.sources.unwrap_or_else(|| xtask::root().join("testsuite/lombok"));
        let builds = Builds::of(&sources, &xtask::fresh_folder("lombok")?)?;
        let [real, modelled] = builds.members()?;
        real.difference(&modelled).for_each(|it| println!("only from Lombok: {it}"));
        modelled.difference(&real).for_each(|it| println!("only from jvouch: {it}"));
        let differences = real.symmetric_difference(&modelled).count();
        println!("{} classes and members: {differences} differences", real.len());
        ensure!(differences == 0, "jvouch expects other members than Lombok makes");
        if let Some(main) = main {
            let [real, modelled] = builds.outputs(&main)?;
            ensure!(real == modelled, "with Lombok {main} prints\n{real}\nbut as written out it prints\n{modelled}");
            println!("{main} prints the same {} lines", real.lines().count());
        }
        Ok(())
    }
}
