//! The class files of both compilers, compared as listings.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use itertools::Itertools;
use jvouch_codegen::{ClassFile, DebugInfo, Settings};
use jvouch_semantics::{Database, File};

use crate::corpus::Corpus;
use crate::listing::{self, Listing};

/// The kinds of section whose differences follow from one in the code.
const AFTER_CODE: [&str; 7] = [
    "limits",
    "handlers",
    "LineNumberTable",
    "LocalVariableTable",
    "LocalVariableTypeTable",
    "StackMapTable",
    "RuntimeVisibleTypeAnnotations",
];

/// If a class has initializer blocks and no initialized field, javac ends its implicit constructor on the line of
/// whatever it has worked on last.
const TOLERATED: &str = "the line of a constructor's return (tolerated)";

#[derive(Default)]
pub struct Outcome {
    classes: usize,
    identical: usize,
    /// Each with its kind, and a size by which the smallest example is found.
    differences: Vec<(String, usize, String)>,
    /// The files that are left to javac.
    refusals: Vec<(String, usize, String)>,
}

pub fn settings(corpus: &Corpus, is_full: bool) -> Settings {
    Settings {
        target: corpus.release.unwrap_or(25),
        debug: DebugInfo { source_file: true, lines: true, variables: is_full },
        parameter_names: is_full,
        module_version: None,
        writes_every_package_info: false,
    }
}

/// With `is_full`, both compilers get `-g -parameters`. Our class files are left in the folder that is returned.
pub fn compare(corpus: &Corpus, db: &Database, is_full: bool) -> Result<(Outcome, Utf8PathBuf)> {
    let name = corpus.cache_name(if is_full { "full-classes" } else { "classes" });
    let theirs = xtask::cached_folder(&name, |folder| {
        corpus.compile(if is_full { &["-g", "-parameters"] } else { &[] }, folder)
    })?;
    let ours = xtask::target().join("classes").join(theirs.file_name().unwrap_or_default());
    let settings = settings(corpus, is_full);
    let (mut total, mut written) = (Outcome::default(), HashSet::new());
    for (outcome, names) in crate::for_each_source(db, |db, file| compare_file(db, file, &settings, [&theirs, &ours])) {
        total.classes += outcome.classes;
        total.identical += outcome.identical;
        total.differences.extend(outcome.differences);
        total.refusals.extend(outcome.refusals);
        written.extend(names);
    }
    let refused: HashSet<_> =
        total.refusals.iter().filter_map(|it| Utf8Path::new(it.2.split(':').next()?).file_name()).collect();
    for path in xtask::files_below(&theirs, "class").into_iter().filter(|it| !written.contains(it)) {
        let source = jvouch_classfile::ClassFile::parse(&std::fs::read(&path)?)?.source_file.unwrap_or_default();
        if !refused.contains(source.as_str()) {
            total.differences.push(("a missing class".into(), 0, path.into()));
        }
    }
    Ok((total, ours))
}

fn compare_file(
    db: &Database,
    file: File,
    settings: &Settings,
    [theirs, ours]: [&Utf8Path; 2],
) -> (Outcome, Vec<Utf8PathBuf>) {
    let (mut outcome, mut written, path) = (Outcome::default(), Vec::new(), file.path(db));
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| jvouch_codegen::compile(db, file, settings))) {
        Err(_) => outcome.differences.push(("a panic".into(), file.text(db).len(), path.to_string())),
        Ok(Err(refusal)) => {
            let list = if refusal.is_error { &mut outcome.differences } else { &mut outcome.refusals };
            list.push((refusal.reason, 0, format!("{path}:{}", refusal.line)));
        }
        Ok(Ok(compiled)) => {
            for ClassFile { name, bytes } in compiled.classes {
                let relative = format!("{name}.class");
                match std::fs::read(written.push_mut(theirs.join(&relative))) {
                    Err(_) => outcome.differences.push(("a class too many".into(), 0, name.to_string())),
                    Ok(expected) if expected == bytes => outcome.identical += 1,
                    Ok(expected) => {
                        outcome.differences.extend(differences(&name, &listing::of(&expected), &listing::of(&bytes)))
                    }
                }
                outcome.classes += 1;
                if std::fs::read(ours.join(&relative)).ok().as_ref() != Some(&bytes) {
                    xtask::write(&ours.join(relative), bytes).expect("the target folder can be written");
                }
            }
        }
    }
    (outcome, written)
}

fn differences(class: &str, theirs: &Listing, ours: &Listing) -> Vec<(String, usize, String)> {
    let [expected, found]: [HashMap<_, _>; 2] =
        [theirs, ours].map(|it| it.iter().map(|(title, lines)| (title.as_str(), lines)).collect());
    let differs = |title: &str| expected.get(title) != found.get(title);
    let difference = |title: &String| {
        let (owner, kind) = title.rsplit_once(' ').unwrap_or(("class", title));
        let (code, flags) = (format!("{owner} Code"), format!("{owner} flags"));
        let is_consequence = (AFTER_CODE.contains(&kind) && differs(&code))
            || expected.contains_key(&*flags) != found.contains_key(&*flags);
        (differs(title) && !is_consequence).then_some(())?;
        let [one, other] = [&expected, &found].map(|it| it.get(title.as_str()).map_or(&[][..], |lines| &lines[..]));
        if kind == "LineNumberTable"
            && owner.starts_with("<init>")
            && expected.get(&*code).is_some_and(|it| differ_in_return(one, other, it.len()))
        {
            return Some((TOLERATED.into(), 0, class.into()));
        }
        // A jump differs wherever the code between it and its target does.
        let plain = |line: &String| {
            if kind == "Code" { line.split(" @").next().unwrap_or_default().to_owned() } else { line.clone() }
        };
        let at = (0..one.len().max(other.len())).find(|at| one.get(*at).map(plain) != other.get(*at).map(plain));
        let at = at.or_else(|| one.iter().zip(other).position(|(one, other)| one != other)).unwrap_or_default();
        let excerpt = |lines: &[String]| {
            lines
                .iter()
                .skip(at.saturating_sub(2))
                .take(6)
                .map(|it| it.chars().take(200).collect::<String>())
                .join(" | ")
        };
        let opcode =
            |lines: &[String]| lines.get(at).and_then(|it| it.split(' ').next()).unwrap_or("nothing").to_owned();
        let kind = if kind == "Code" { format!("{} for {}", opcode(other), opcode(one)) } else { kind.to_owned() };
        let size = expected.get(&*code).map_or(one.len(), |it| it.len());
        Some((
            kind,
            size,
            format!("{class} {owner}, row {at}\n      javac:  {}\n      jvouch: {}", excerpt(one), excerpt(other)),
        ))
    };
    theirs.iter().chain(ours).map(|it| &it.0).unique().filter_map(difference).collect()
}

/// Whether two tables of lines agree on all but the last of so many instructions.
fn differ_in_return(one: &[String], other: &[String], count: usize) -> bool {
    let is_earlier = |row: &&String| !row.starts_with(&format!("@{} ", count - 1));
    one.iter().filter(is_earlier).eq(other.iter().filter(is_earlier))
}

impl Outcome {
    /// Sets the differences in line numbers aside, and gives their number.
    pub fn excuse_lines(&mut self) -> usize {
        self.differences.extract_if(.., |it| it.0 == "LineNumberTable").count()
    }

    /// Prints the counts, and the `shown` smallest examples of each kind. Gives the number of differences.
    pub fn report(&self, shown: usize) -> usize {
        let (differences, refusals) =
            (self.differences.iter().filter(|it| it.0 != TOLERATED).count(), self.refusals.len());
        println!(
            "  {differences} differences in {} classes, {} of them the same bytes; {refusals} files left to javac",
            self.classes, self.identical
        );
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.differences
            .iter()
            .chain(&self.refusals)
            .for_each(|(kind, size, text)| kinds.entry(kind).or_default().push((size, text)));
        for (kind, examples) in kinds.into_iter().sorted_by_key(|(_, examples)| std::cmp::Reverse(examples.len())) {
            println!("  {} x {kind}", examples.len());
            examples.iter().sorted().take(shown).for_each(|(_, text)| println!("    {text}"));
        }
        differences
    }
}
