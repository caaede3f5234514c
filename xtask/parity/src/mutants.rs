//! The verdicts on files with one change, each compiled alone against the rest of its corpus in class files.

use std::fmt::{self, Write};

use anyhow::{Context, Result};
use camino::Utf8Path;
use jvouch_semantics::NewFile;

use crate::corpus::Corpus;

/// Larger files cost javac more and test no more.
const MAX_FILE_BYTES: usize = 40_000;

/// Counts of mutants, by javac's verdict and then ours.
#[derive(Default)]
pub struct Tally {
    pub rejected: usize,
    pub on_same_line: usize,
    /// Of those on the same line, the ones where we also blame a line that javac does not.
    with_more_lines: usize,
    /// Those that javac rejects and that the code generator compiles.
    pub compiled_wrongly: usize,
    pub accepted: usize,
    pub accepted_too: usize,
}

/// The counts, and a line for each mutant on which the two disagree.
pub fn compare(corpus: &Corpus, count: usize, seed: u64) -> Result<(Tally, Vec<String>)> {
    let name = corpus.cache_name(&format!("{count}-wide-mutants-{seed}"));
    let folder = xtask::cached_folder(&name, |folder| generate(corpus, count, seed, folder))?;
    let read = |name: &str| std::fs::read_to_string(folder.join(name));
    let mut db = corpus.empty_database(&folder)?;
    let (mut tally, mut disagreements, mut cascades) = (Tally::default(), Vec::new(), Vec::new());
    for (index, (mutant, verdict)) in read("mutants.tsv")?.lines().zip(read("verdicts.tsv")?.lines()).enumerate() {
        let (path, change) = mutant.split_once('\t').context("a damaged list of mutants")?;
        let file = db.set_files([NewFile::source(folder.join(path), read(&format!("{index}.java"))?)])[0];
        let ours = crate::errors(&db, file);
        let lines: Vec<usize> = verdict.split('\t').filter_map(|error| error.split(' ').next()?.parse().ok()).collect();
        let describe = |ours: Option<&(usize, String)>| {
            let theirs = verdict.split('\t').next().filter(|it| !it.is_empty()).unwrap_or("accepts");
            let ours = ours.map_or("accepts".to_owned(), |(line, message)| format!("{line} {message}"));
            format!("{folder}/{index}.java ({change})\n    javac:  {theirs}\n    jvouch: {ours}")
        };
        let extra = ours.iter().find(|error| !lines.contains(&error.0));
        let agrees = lines.first().map_or(ours.is_empty(), |first| ours.iter().any(|error| error.0 == *first));
        tally.count(lines.is_empty(), agrees, extra.is_some());
        let is_compiled = || jvouch_codegen::compile(&db, file, &crate::classes::settings(corpus, false)).is_ok();
        if !lines.is_empty() && ours.is_empty() && is_compiled() {
            tally.compiled_wrongly += 1;
            disagreements.insert(0, format!("compiled: {}", describe(None)));
        } else if !agrees {
            disagreements.push(describe(ours.first()));
        } else if extra.is_some() {
            cascades.push(format!("one more line in {}", describe(extra)));
        }
    }
    disagreements.extend(cascades);
    Ok((tally, disagreements))
}

fn generate(corpus: &Corpus, count: usize, seed: u64, folder: &Utf8Path) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut mutants, mut list) = (String::new(), String::new());
    let mut made = 0;
    for _ in 0..count * 100 {
        let path = random.choice(&corpus.files).context("the corpus is empty")?;
        let text = corpus.read(path)?;
        // Choosing in proportion to size makes every token as likely as any other.
        let is_chosen = (random.usize(..MAX_FILE_BYTES)..MAX_FILE_BYTES).contains(&text.len())
            && !path.as_str().ends_with("-info.java");
        if let Some((mutant, change)) = is_chosen.then(|| crate::mutation::mutate(&text, &mut random)).flatten() {
            let file = folder.join(format!("{made}.java"));
            std::fs::write(&file, mutant)?;
            writeln!(mutants, "{path}\t{change}")?;
            writeln!(list, "{file}\t{path}")?;
            made += 1;
        }
        if made == count {
            break;
        }
    }
    std::fs::write(folder.join("mutants.tsv"), mutants)?;
    let scratch = tempfile::tempdir()?;
    corpus.ask_javac("verdicts", &list, scratch.path().try_into()?, &folder.join("verdicts.tsv"))
}

impl Tally {
    fn count(&mut self, is_accepted: bool, agrees: bool, has_more_lines: bool) {
        *self += match is_accepted {
            true => Tally { accepted: 1, accepted_too: agrees.into(), ..Tally::default() },
            false => {
                let with_more_lines = usize::from(agrees && has_more_lines);
                Tally { rejected: 1, on_same_line: agrees.into(), with_more_lines, ..Tally::default() }
            }
        };
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.rejected += other.rejected;
        self.on_same_line += other.on_same_line;
        self.with_more_lines += other.with_more_lines;
        self.compiled_wrongly += other.compiled_wrongly;
        self.accepted += other.accepted;
        self.accepted_too += other.accepted_too;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { rejected, on_same_line, with_more_lines, compiled_wrongly, accepted, accepted_too } = self;
        write!(
            formatter,
            "{on_same_line} of {rejected} rejected mutants on javac's first line ({with_more_lines} on other lines too), \
             {compiled_wrongly} compiled, \
             {accepted_too} of {accepted} accepted ones accepted"
        )
    }
}
