//! Compares the compiler with javac 25 on real code: its verdict, what each use resolves to, seeded mutants, and class files.
//!
//! javac's answers are kept under `target/corpus`, so only the first run starts a JVM.

mod classes;
mod corpus;
mod listing;
mod mutants;
mod mutation;
mod programs;
mod uses;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use jvouch_semantics::{Database, File, file_diagnostics, load, locate, source_files};
use rayon::prelude::*;

use corpus::Corpus;

/// The share of javac's rejections that must be matched on the same line.
const REQUIRED_SHARE: f64 = 0.99;

/// Compare the type checker with javac on real code
#[derive(Parser)]
#[command(bin_name = "cargo xtask parity")]
struct Arguments {
    /// Modules of JDK 25, folders, random-METHODS-SEED, or Maven's group:artifact:version followed by +coordinates for each dependency
    #[arg(default_values = corpus::DEFAULT)]
    corpora: Vec<String>,
    /// What to compare
    #[arg(long, value_delimiter = ',', default_value = "verdicts,uses,mutants,classes")]
    only: Vec<Comparison>,
    /// The release to compile libraries for
    #[arg(long)]
    release: Option<u32>,
    /// Compare the class files that javac writes by default, and not those of `-g -parameters`
    #[arg(long)]
    plain: bool,
    /// Count the methods whose line numbers differ, and do not fail for them
    #[arg(long)]
    any_lines: bool,
    /// Load our class files into a JVM that verifies them
    #[arg(long)]
    verify: bool,
    /// The number of mutants of each corpus
    #[arg(long, default_value_t = 160)]
    mutants: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The most differences to show for each comparison
    #[arg(long, default_value_t = 20)]
    show: usize,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Comparison {
    Verdicts,
    Uses,
    Mutants,
    Classes,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(512 << 20).build()?;
    Ok(if pool.install(|| compare(&arguments))? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn compare(arguments: &Arguments) -> Result<bool> {
    let wants = |comparison| arguments.only.contains(&comparison);
    let show = |lines: &[String]| lines.iter().take(arguments.show).for_each(|line| println!("  {line}"));
    let mut differences = 0;
    let mut total = mutants::Tally::default();
    for name in &arguments.corpora {
        let corpus = Corpus::open(name, arguments.release)?;
        println!("{}", corpus.title());
        if wants(Comparison::Verdicts) || wants(Comparison::Uses) {
            let db = corpus.database()?;
            for_each_source(&db, |db, file| load(db, file));
            if wants(Comparison::Verdicts) {
                let located = |db: &Database, file: File| {
                    let errors = errors(db, file).into_iter();
                    errors.map(|(line, message)| format!("{}:{line}: {message}", file.path(db))).collect::<Vec<_>>()
                };
                let errors = for_each_source(&db, located).concat();
                println!("  {} false errors in {} files", errors.len(), source_files(&db).len());
                show(&errors);
                differences += errors.len();
            }
            if wants(Comparison::Uses) {
                let (count, disagreements) = uses::compare(&corpus, &db)?;
                println!("  {} of {count} uses resolve differently", disagreements.len());
                show(&disagreements);
                differences += disagreements.len();
            }
        }
        if wants(Comparison::Classes) {
            let db = corpus.database()?;
            for_each_source(&db, |db, file| load(db, file));
            let (mut outcome, folder) = classes::compare(&corpus, &db, !arguments.plain)?;
            if arguments.any_lines {
                println!("  {} methods have other line numbers", outcome.excuse_lines());
            }
            differences += outcome.report(arguments.show);
            if arguments.verify {
                let faults = corpus.verify(&folder)?;
                println!("  {} classes fail the JVM's verifier", faults.len());
                show(&faults);
                differences += faults.len();
            }
        }
        if wants(Comparison::Mutants) {
            let (tally, disagreements) = mutants::compare(&corpus, arguments.mutants, arguments.seed)?;
            println!("  {tally}");
            show(&disagreements);
            total += tally;
        }
    }
    if wants(Comparison::Mutants) {
        println!("in all: {total}");
    }
    let is_close = total.on_same_line as f64 >= REQUIRED_SHARE * total.rejected as f64;
    Ok(differences == 0 && is_close && total.compiled_wrongly == 0 && total.accepted_too == total.accepted)
}

fn for_each_source<T: Send>(db: &Database, job: impl Fn(&Database, File) -> T + Sync) -> Vec<T> {
    source_files(db).par_iter().map_with(db.clone(), |db, &file| job(db, file)).collect()
}

/// The line and message of each error of a file. A panic counts as one.
fn errors(db: &Database, file: File) -> Vec<(usize, String)> {
    let Ok(found) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| file_diagnostics(db, file))) else {
        return vec![(0, "internal error".to_owned())];
    };
    let line = |span| line_at(file.text(db), locate(db, span).1.start().into());
    found.into_iter().map(|error| (line(error.span), error.message)).collect()
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
