//! `cargo xtask stability`.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind, parse};

/// Names that mean something outside the file.
const KEPT: [&str; 6] = ["length", "main", "equals", "hashCode", "toString", "close"];

/// Check that verdicts hold under other solver seeds, with names changed and methods shuffled
#[derive(clap::Args)]
pub struct Stability {
    /// Java files that stand alone, or folders of them [default: the examples and the heap cases]
    paths: Vec<Utf8PathBuf>,
    #[arg(long, default_value_t = 5)]
    seeds: u64,
    /// Use this executable, and build none
    #[arg(long)]
    jvouch: Option<Utf8PathBuf>,
}

impl Stability {
    pub fn run(self) -> Result<()> {
        let (jvouch, folder) =
            (xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?, xtask::fresh_folder("stability")?);
        let defaults = ["examples", "cases/heap"].map(|it| xtask::root().join("testsuite").join(it));
        let paths = if self.paths.is_empty() { &defaults[..] } else { &self.paths };
        let files: Vec<Utf8PathBuf> = paths.iter().flat_map(|it| xtask::files_below(it, "java")).collect();
        let mut changed = 0;
        for (file, number) in files.iter().zip(0..) {
            let (text, wanted) = (xtask::read(file)?, failures(&jvouch, file, 0)?);
            for seed in 1..=self.seeds {
                let variant = folder.join(format!("{number}-{seed}")).join(file.file_name().unwrap_or_default());
                let mut random = fastrand::Rng::with_seed(seed);
                xtask::write(&variant, renamed(&shuffled(&text, &mut random), file.file_stem(), &mut random))?;
                let found = failures(&jvouch, &variant, seed)?;
                if found != wanted {
                    changed += 1;
                    println!("{variant}, seed {seed}: {found:?}, and not {wanted:?}");
                }
            }
        }
        println!("{} files, {} seeds: {changed} verdicts changed", files.len(), self.seeds);
        ensure!(changed == 0, "verdicts are not stable");
        Ok(())
    }
}

/// The codes of the errors, sorted.
fn failures(jvouch: &Utf8Path, file: &Utf8Path, seed: u64) -> Result<Vec<String>> {
    let output =
        Command::new(jvouch).args(["check", "--no-cache", &format!("--solver-seed={seed}")]).arg(file).output()?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let mut codes: Vec<String> =
        printed.lines().filter_map(|it| Some(it.split_once(": error: ")?.1.split(' ').next()?.to_owned())).collect();
    codes.sort();
    Ok(codes)
}

/// Permutes each run of paragraphs that are whole methods, with the specs above them.
fn shuffled(text: &str, random: &mut fastrand::Rng) -> String {
    let is_method = |it: &str| {
        let is_member =
            it.starts_with("    ") && !it.starts_with("     ") && it.lines().all(|it| it.starts_with("    "));
        is_member && it.ends_with('}') && it.matches('{').count() == it.matches('}').count()
    };
    let text = text.replace("    }\n}", "    }\n\n}");
    let mut paragraphs: Vec<&str> = text.split("\n\n").collect();
    paragraphs.chunk_by_mut(|a, b| is_method(a) && is_method(b)).for_each(|run| random.shuffle(run));
    paragraphs.join("\n\n")
}

/// Gives what the file declares new names, which sort in another order.
fn renamed(text: &str, own_name: Option<&str>, random: &mut fastrand::Rng) -> String {
    use SyntaxKind::*;
    let root = parse(text, ParseOptions::default()).root();
    let declarations = root
        .descendants()
        .filter(|it| matches!(it.kind(), ClassDecl | InterfaceDecl | Declarator | MethodDecl | Param));
    let declared: BTreeSet<String> = declarations.filter_map(|it| Some(it.name()?.into_owned())).collect();
    let changed = declared.into_iter().filter(|it| !KEPT.contains(&it.as_str()) && Some(it.as_str()) != own_name);
    let names: std::collections::BTreeMap<String, String> =
        changed.map(|it| (it.clone(), format!("{}_{it}", random.lowercase()))).collect();
    let tokens = root.descendants_with_tokens().filter_map(|it| it.into_token());
    tokens
        .map(|it| names.get(it.text()).filter(|_| it.kind() == Ident).map_or(it.text(), String::as_str).to_owned())
        .collect()
}
