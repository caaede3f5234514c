//! `cargo xtask infer`: how strong the contracts are that `jvouch infer` finds for real libraries.

use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_syntax::{NodeExt, ParseOptions, SyntaxKind::*, SyntaxNode, TextRange};
use xtask::{jdk::Jdk, maven};

const LIBRARIES: [&str; 2] = [maven::COMMONS_LANG, "commons-codec:commons-codec:1.17.1"];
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
    /// One sample is drawn for each
    #[arg(long, default_value = "1", value_delimiter = ',')]
    seed: Vec<u64>,
    #[arg(long, default_value_t = 30)]
    methods: usize,
    /// How many mutants to make of each method
    #[arg(long, default_value_t = 3)]
    mutants: usize,
    /// Infer for the whole libraries, and not only for the samples and their callees
    #[arg(long)]
    whole: bool,
}

/// A static method with a branch or a loop, on which a mutant can be run.
struct Sample<'a> {
    library: &'a Library,
    file: Utf8PathBuf,
    /// Among the methods of its file.
    index: usize,
    line: usize,
    /// Its class, name and parameter types, separated by tabs.
    signature: String,
}

/// A copy of a library's sources, into which the specs are written.
struct Library {
    name: &'static str,
    jvouch: Utf8PathBuf,
    jar: Utf8PathBuf,
    sources: Utf8PathBuf,
}

impl Infer {
    pub fn run(self) -> Result<()> {
        let (jvouch, folder) =
            (xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?, xtask::fresh_folder("infer")?);
        let libraries =
            LIBRARIES.iter().map(|name| Library::unpack(name, &jvouch, &folder)).collect::<Result<Vec<_>>>()?;
        let mut population = Vec::new();
        for library in &libraries {
            for file in xtask::files_below(&library.sources, "java") {
                population.extend(samples_in(library, &file)?);
            }
        }
        let draw = |seed: &u64| {
            let (mut random, mut drawn) = (fastrand::Rng::with_seed(*seed), Vec::from_iter(&population));
            random.shuffle(&mut drawn);
            drawn.truncate(self.methods);
            (random, drawn)
        };
        let samples: Vec<_> = self.seed.iter().map(draw).collect();
        for library in &libraries {
            let own = samples.iter().flat_map(|(_, drawn)| drawn).filter(|it| it.library.name == library.name);
            let places: Vec<_> = own.map(|it| format!("--at={}:{}", it.file, it.line)).collect();
            if self.whole || !places.is_empty() {
                library.infer(if self.whole { &[] } else { &places })?;
            }
        }
        for (seed, (mut random, drawn)) in self.seed.iter().zip(samples) {
            println!("seed {seed}, among {} methods:", population.len());
            self.judge(&drawn, &mut random, &folder.join(format!("mutants-{seed}")))?;
        }
        Ok(())
    }

    fn judge(&self, samples: &[&Sample], random: &mut fastrand::Rng, folder: &Utf8Path) -> Result<()> {
        let (mut mutants, mut list, mut specified) = (Vec::new(), String::new(), 0);
        for sample in samples {
            let text = xtask::read(&sample.file)?;
            let method = methods(&text).nth(sample.index).context("a method is gone")?;
            specified += usize::from(method.descendants().any(|it| matches!(it.kind(), Contract | SpecModifier)));
            for text in mutate(&text, &method, random).into_iter().take(self.mutants) {
                let path = folder.join(mutants.len().to_string()).join(sample.file.file_name().unwrap_or_default());
                xtask::write(&path, &text)?;
                list += &format!("{}\t{path}\t{}\n", sample.library.jar, sample.signature);
                mutants.push((sample, path, text));
            }
        }
        xtask::write(&folder.join("list.tsv"), list)?;
        let mut java = Command::new(Jdk::discover()?.tool("java"));
        java.arg("-XX:TieredStopAtLevel=1").arg(xtask::root().join("xtask/java/CompareMutants.java"));
        let verdicts = xtask::run(java.arg(folder.join("list.tsv")))?;
        let (mut changed, mut rejected) = (0, 0);
        for ((sample, path, text), _) in mutants.iter().zip(verdicts.lines()).filter(|(_, it)| *it == "differs") {
            changed += 1;
            if sample.library.rejects(&sample.file, text)? {
                rejected += 1;
            } else {
                println!("  survives: {path} in {}", sample.signature);
            }
        }
        println!("  {specified} of {} methods got a proved contract", samples.len());
        println!("  {rejected} of {changed} mutants that change behaviour are rejected");
        Ok(())
    }
}

impl Library {
    fn unpack(name: &'static str, jvouch: &Utf8Path, folder: &Utf8Path) -> Result<Library> {
        let sources = folder.join(name.replace(':', "_"));
        xtask::unzip(&maven::jar(&format!("{name}:jar:sources"))?, "", &sources)?;
        Ok(Library { name, jvouch: jvouch.into(), jar: maven::jar(name)?, sources })
    }

    fn jvouch(&self, command: &str) -> Command {
        let mut jvouch = Command::new(&self.jvouch);
        jvouch.args([command, "-encoding", "UTF-8", self.sources.as_str()]);
        jvouch
    }

    fn lines(&self) -> Result<usize> {
        xtask::files_below(&self.sources, "java").iter().map(|file| Ok(xtask::read(file)?.lines().count())).sum()
    }

    fn infer(&self, places: &[String]) -> Result<()> {
        let (before, start) = (self.lines()?, std::time::Instant::now());
        xtask::run(self.jvouch("infer").args(["--all", "--write"]).args(places))?;
        let time = start.elapsed();
        xtask::run(&mut self.jvouch("check"))?;
        println!("{}: {} lines of specs in {time:.0?}, and the result checks", self.name, self.lines()? - before);
        Ok(())
    }

    /// Whether the library fails a proof with this text in place of the file.
    fn rejects(&self, file: &Utf8Path, text: &str) -> Result<bool> {
        let original = xtask::read(file)?;
        xtask::write(file, text)?;
        let status = self.jvouch("check").output()?.status;
        xtask::write(file, original)?;
        Ok(status.code() == Some(1))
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

fn samples_in<'a>(library: &'a Library, file: &Utf8Path) -> Result<Vec<Sample<'a>>> {
    let text = std::fs::read_to_string(file)?;
    let class = file.strip_prefix(&library.sources)?.with_extension("").as_str().replace('/', ".");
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
            library,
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
