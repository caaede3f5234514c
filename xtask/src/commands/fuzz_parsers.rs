//! `cargo xtask fuzz-parsers`. What runs on each input is in `xtask/parsers`.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use clap::ValueEnum;

/// Look for panics in the parsers, with libFuzzer
#[derive(clap::Args)]
pub struct FuzzParsers {
    /// All of them, if none is named
    parsers: Vec<Parser>,
    /// How long each one runs
    #[arg(long, default_value_t = 600)]
    seconds: u32,
    /// Compile the seeds with this executable, and do not build one
    #[arg(long, value_name = "FILE")]
    jvouch: Option<Utf8PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Parser {
    Java,
    Jml,
    TypeLike,
    ClassFile,
    Contract,
}

impl FuzzParsers {
    pub fn run(self) -> Result<()> {
        let (jvouch, folder) =
            (xtask::jvouch_or_build(self.jvouch.as_deref(), "dev")?, xtask::target().join("parsers"));
        for (sources, verify) in
            [("testsuite/runtime", "--verify=none"), ("xtask/parsers/Library.java", "--verify=specified")]
        {
            xtask::run(
                Command::new(&jvouch).args([verify, "-d"]).args([folder.join("classes"), xtask::root().join(sources)]),
            )?;
        }
        let engine = build_engine()?;
        for parser in if self.parsers.is_empty() { Parser::value_variants() } else { &self.parsers } {
            let name = parser.to_possible_value().context("a parser has no name")?.get_name().to_owned();
            for (number, seed) in parser.seeds(&folder.join("classes"))?.iter().enumerate() {
                xtask::write(&folder.join(format!("{name}/seed-{number}")), seed)?;
            }
            let mut fuzzer = Command::new(&engine);
            fuzzer.current_dir(&folder).env("JVOUCH_PARSER", &name).args([&name, "-max_len=4096", "-timeout=60"]);
            let status = fuzzer.arg(format!("-max_total_time={}", self.seconds)).status()?;
            ensure!(status.success(), "the {name} parser failed on an input, which is saved in {folder}");
        }
        Ok(())
    }
}

fn build_engine() -> Result<Utf8PathBuf> {
    let mut cargo = xtask::cargo();
    cargo.env("RUSTC_WORKSPACE_WRAPPER", xtask::root().join("xtask/parsers/instrument"));
    xtask::run(cargo.args(["build", "--package=jvouch-parsers", "--features=libfuzzer-sys"]))?;
    Ok(xtask::target().join("debug/jvouch-parsers"))
}

impl Parser {
    fn seeds(self, classes: &Utf8Path) -> Result<Vec<Vec<u8>>> {
        let sources = || -> Result<Vec<String>> {
            let files = ["testsuite", "compiler"].map(|it| xtask::files_below(&xtask::root().join(it), "java"));
            files.iter().flatten().map(|file| Ok(String::from_utf8_lossy(&std::fs::read(file)?).into_owned())).collect()
        };
        let comments = |mark: &str| -> Result<Vec<Vec<u8>>> {
            Ok(sources()?
                .iter()
                .flat_map(|it| it.lines())
                .filter_map(|line| Some(line.split_once(mark)?.1.into()))
                .collect())
        };
        match self {
            Parser::Java => {
                let parts = |text: &String| {
                    text.split("\n\n").map(|it| format!("class A {{ {it} }}").into()).collect::<Vec<_>>()
                };
                Ok(sources()?.iter().flat_map(|text| parts(text).into_iter().chain([text.clone().into()])).collect())
            }
            Parser::Jml => comments("//@"),
            Parser::TypeLike => comments("//:"),
            Parser::ClassFile => xtask::files_below(classes, "class").iter().map(|it| Ok(std::fs::read(it)?)).collect(),
            Parser::Contract => {
                let resource: serde_json::Value =
                    xtask::read(&classes.join("META-INF/jvouch/Library.json"))?.parse()?;
                let parts = [&resource["effects"], &resource["sidecars"][0]].map(|it| it.as_str().unwrap_or_default());
                Ok(vec![parts.join("\n").into()])
            }
        }
    }
}
