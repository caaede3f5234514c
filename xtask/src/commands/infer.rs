//! `cargo xtask infer`: how strong the contracts are that `jvouch infer` finds for Commons Lang.

use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind::*, SyntaxNode, TextRange};
use xtask::{jdk::Jdk, maven};

/// The parameter types for which inputs can be made, also as arrays.
const RUNNABLE: &[&str] = &["boolean", "byte", "short", "int", "long", "char", "String", "CharSequence"];
const MUTATIONS: &[(&str, &str)] = &[
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("&&", "||"),
    ("||", "&&"),
    ("+", "-"),
    ("-", "+"),
    ("true", "false"),
    ("false", "true"),
    ("0", "1"),
    ("1", "0"),
];

/// Infer contracts for a seeded sample of real methods, and count the mutants that they reject
#[derive(clap::Args)]
pub struct Infer {
    /// The executable to use, in place of a release build
    #[arg(long)]
    jvouch: Option<Utf8PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 30)]
    methods: usize,
    /// How many mutants to make of each method
    #[arg(long, default_value_t = 3)]
    mutants: usize,
    /// Instead, infer for the whole library and check the result
    #[arg(long)]
    whole: bool,
}

/// A static method with a branch or a loop, on which a mutant can be run.
struct Sample {
    file: Utf8PathBuf,
    /// Among the methods of its file.
    index: usize,
    line: usize,
    /// Its class, name and parameter types, separated by tabs.
    signature: String,
}

struct Bench {
    jvouch: Utf8PathBuf,
    jar: Utf8PathBuf,
    folder: Utf8PathBuf,
}

impl Infer {
    pub fn run(self) -> Result<()> {
        let jvouch = self.jvouch.clone().map_or_else(|| xtask::build_jvouch("release"), Ok)?;
        let bench = Bench {
            jvouch,
            jar: maven::jar(maven::COMMONS_LANG)?,
            folder: xtask::target().join(if self.whole { "infer-whole" } else { "infer" }),
        };
        let sources = maven::sources(maven::COMMONS_LANG)?;
        let _ = std::fs::remove_dir_all(&bench.folder);
        if self.whole {
            return bench.whole(&sources);
        }
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut samples = Vec::new();
        for file in xtask::files_below(&sources, "java") {
            samples.extend(samples_in(&sources, &file)?);
        }
        random.shuffle(&mut samples);
        let (mut mutants, mut specified) = (Vec::new(), 0);
        for (number, sample) in samples.iter().take(self.methods).enumerate() {
            let text = bench.infer(sample, number)?;
            let method = methods(&text).nth(sample.index).context("a method is gone")?;
            specified += usize::from(method.descendants().any(|it| matches!(it.kind(), Contract | SpecModifier)));
            for (count, text) in mutate(&text, &method, &mut random).iter().take(self.mutants).enumerate() {
                mutants.push((sample, bench.write(&format!("{number}-{count}"), sample, text)?));
            }
        }
        println!("{specified} of {} methods got a proved contract", self.methods);
        bench.judge(&mutants)
    }
}

impl Bench {
    fn jvouch(&self, command: &str) -> Command {
        let mut jvouch = Command::new(&self.jvouch);
        jvouch.args([command, "-encoding", "UTF-8", "-cp", self.jar.as_str()]);
        jvouch
    }

    fn write(&self, folder: &str, sample: &Sample, text: &str) -> Result<Utf8PathBuf> {
        let path = self.folder.join(folder).join(sample.file.file_name().unwrap_or_default());
        std::fs::create_dir_all(self.folder.join(folder))?;
        std::fs::write(&path, text)?;
        Ok(path)
    }

    fn infer(&self, sample: &Sample, number: usize) -> Result<String> {
        let file = self.write(&number.to_string(), sample, &std::fs::read_to_string(&sample.file)?)?;
        xtask::run(self.jvouch("infer").args(["--write", "--at", &format!("{file}:{}", sample.line)]).arg(&file))?;
        xtask::run(self.jvouch("check").arg(&file))?;
        Ok(std::fs::read_to_string(file)?)
    }

    fn judge(&self, mutants: &[(&Sample, Utf8PathBuf)]) -> Result<()> {
        let list = self.folder.join("mutants.tsv");
        std::fs::write(
            &list,
            mutants.iter().map(|(it, file)| format!("{file}\t{}\n", it.signature)).collect::<String>(),
        )?;
        let mut java = Command::new(Jdk::discover()?.tool("java"));
        java.arg("-XX:TieredStopAtLevel=1").arg(xtask::root().join("xtask/java/CompareMutants.java"));
        let verdicts = xtask::run(java.arg(&self.jar).arg(list))?;
        let (mut changed, mut rejected) = (0, 0);
        for ((sample, file), _) in mutants.iter().zip(verdicts.lines()).filter(|(_, verdict)| *verdict == "differs") {
            changed += 1;
            if self.jvouch("check").arg(file).output()?.status.code() == Some(1) {
                rejected += 1;
            } else {
                println!("survives: {file} in {}", sample.signature);
            }
        }
        println!("{rejected} of {changed} mutants that change behaviour are rejected");
        Ok(())
    }

    fn whole(&self, sources: &Utf8Path) -> Result<()> {
        xtask::unzip(&maven::jar(&format!("{}:jar:sources", maven::COMMONS_LANG))?, "", &self.folder)?;
        let lines = |folder| -> Result<usize> {
            xtask::files_below(folder, "java")
                .iter()
                .map(|file| Ok(std::fs::read_to_string(file)?.lines().count()))
                .sum()
        };
        let start = std::time::Instant::now();
        xtask::run(self.jvouch("infer").arg("--write").arg(&self.folder))?;
        println!("{} lines of specs in {:.0?}", lines(&self.folder)? - lines(sources)?, start.elapsed());
        xtask::run(self.jvouch("check").arg(&self.folder)).map(|_| println!("the result checks"))
    }
}

/// The methods of the top-level classes.
fn methods(text: &str) -> impl Iterator<Item = SyntaxNode> + use<> {
    let root = jvouch_syntax::parse(text, ParseOptions::default()).root();
    root.children()
        .filter_map(|class| class.child(ClassBody))
        .flat_map(|body| body.children())
        .filter(|it| it.kind() == MethodDecl)
}

fn samples_in(root: &Utf8Path, file: &Utf8Path) -> Result<Vec<Sample>> {
    let text = std::fs::read_to_string(file)?;
    let class = file.strip_prefix(root)?.with_extension("").as_str().replace('/', ".");
    let sample = |(index, method): (usize, SyntaxNode)| {
        let type_of = |it: SyntaxNode| {
            Some(format!("{}{}", it.ty()?.text(), if it.to_string().contains("...") { "[]" } else { "" }))
        };
        let types: Vec<_> = method.child(Params)?.children().map(type_of).collect::<Option<_>>()?;
        let is_runnable = !types.is_empty() && types.iter().all(|it| RUNNABLE.contains(&it.trim_end_matches("[]")));
        let body = method.child(Block)?;
        let mut tokens = body.descendants_with_tokens().filter_map(|it| it.into_token());
        let branches = tokens.any(|token| ["if", "for", "while", "switch", "?"].contains(&token.text()));
        let line = text[..body.text_range().start().into()].matches('\n').count() + 1;
        let signature = format!("{class}\t{}\t{}", method.name()?, types.join(","));
        (is_runnable && branches && method.has_modifier(StaticKw)).then(|| Sample {
            file: file.into(),
            index,
            line,
            signature,
        })
    };
    Ok(methods(&text).enumerate().filter_map(sample).collect())
}

/// The file with one operator or literal of the method's code changed, in each way, in a random order.
fn mutate(text: &str, method: &SyntaxNode, random: &mut fastrand::Rng) -> Vec<String> {
    let tokens = method
        .child(Block)
        .into_iter()
        .flat_map(|body| body.descendants_with_tokens())
        .filter_map(|it| it.into_token());
    let code = tokens.filter(|token| {
        token.parent().is_some_and(|it| matches!(it.kind(), BinaryExpr | Literal))
            && token.parent_ancestors().all(|it| it.kind() != LoopSpec)
    });
    let replaced =
        |range: TextRange, new: &str| [&text[..range.start().into()], new, &text[range.end().into()..]].concat();
    let mut mutants: Vec<_> = code
        .filter_map(|token| {
            MUTATIONS.iter().find(|(old, _)| *old == token.text()).map(|(_, new)| replaced(token.text_range(), new))
        })
        .collect();
    random.shuffle(&mut mutants);
    mutants
}
