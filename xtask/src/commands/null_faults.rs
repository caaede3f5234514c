//! `cargo xtask null-faults`: plants faults in libraries that NullAway checks, and counts those that each tool finds.
//!
//! A round plants at most one fault in each file, so a fault is found if its file has an error that it had not before.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use jvouch_syntax::SyntaxKind::*;
use jvouch_syntax::{NodeExt, SyntaxNode, TextRange};
use xtask::null_away::{LIBRARIES, Library};

/// Plant null faults in real libraries, and count what jvouch and NullAway find
#[derive(clap::Args)]
pub struct NullFaults {
    /// How many faults to plant
    #[arg(long, default_value_t = 200)]
    faults: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Run this executable, and not a new release build
    #[arg(long, value_name = "FILE")]
    jvouch: Option<Utf8PathBuf>,
}

struct Fault {
    kind: &'static str,
    range: TextRange,
    replacement: String,
}

impl NullFaults {
    pub fn run(self) -> Result<()> {
        let (jvouch, jdk) = (xtask::jvouch_or_build(self.jvouch.as_deref(), "release")?, xtask::jdk::find(25)?);
        let (folder, mut random) = (xtask::fresh_folder("null-faults")?, fastrand::Rng::with_seed(self.seed));
        let mut totals: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
        for (index, coordinates) in LIBRARIES.iter().enumerate() {
            let library = Library::resolve(coordinates)?;
            let library = library.copied_to(&folder.join(&library.name))?;
            let errors = || -> Result<_> {
                let theirs = library.null_away(&jdk, &folder.join("classes"))?;
                Ok([
                    errors_of(library.jvouch(&jvouch, &jdk), "error: [null]")?,
                    errors_of(theirs, "warning: [NullAway]")?,
                ])
            };
            let before = errors()?;
            let lines: usize =
                library.files().iter().map(|it| Ok(xtask::read(it)?.lines().count())).sum::<Result<_>>()?;
            let [ours, theirs] = before.each_ref().map(|it| it.values().map(Vec::len).sum::<usize>());
            println!("{}: {lines} lines, {ours} errors of jvouch and {theirs} of NullAway", library.name);
            let mut left =
                (self.faults - totals.values().map(|it| it[0]).sum::<usize>()).div_ceil(LIBRARIES.len() - index);
            while left > 0 {
                let planted = plant(&library, left, &mut random)?;
                ensure!(!planted.is_empty(), "{} has no place for a fault", library.name);
                let after = errors()?;
                for (file, original, fault) in planted {
                    let found = [0, 1].map(|tool| is_new(after[tool].get(&file), before[tool].get(&file)));
                    if found[0] != found[1] {
                        let line = original[..fault.range.start().into()].lines().count();
                        println!(
                            "  only {}: {}:{line}: {}",
                            if found[0] { "jvouch" } else { "NullAway" },
                            file.file_name().unwrap_or_default(),
                            fault.kind
                        );
                    }
                    let total = totals.entry(fault.kind).or_default();
                    *total = [total[0] + 1, total[1] + usize::from(found[0]), total[2] + usize::from(found[1])];
                    xtask::write(&file, original)?;
                    left -= 1;
                }
            }
        }
        println!("\n| Fault | Planted | jvouch | NullAway |\n|---|--:|--:|--:|");
        let all = [0, 1, 2].map(|column| totals.values().map(|it| it[column]).sum());
        for (kind, [planted, ours, theirs]) in totals.into_iter().chain([("All", all)]) {
            println!("| {kind} | {planted} | {ours} | {theirs} |");
        }
        ensure!(all[1] >= all[2], "NullAway has found more");
        Ok(())
    }
}

/// The messages in a tool's output that follow `marker`, by file. Any other error means that it has not seen all the code.
fn errors_of(mut tool: Command, marker: &str) -> Result<BTreeMap<Utf8PathBuf, Vec<String>>> {
    let (output, mut counts) = (tool.output()?, BTreeMap::<_, Vec<_>>::new());
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        match line.split_once(".java:") {
            Some((file, rest)) if rest.contains(marker) => counts
                .entry(format!("{file}.java").into())
                .or_default()
                .extend(rest.split_once(marker).map(|it| it.1.to_owned())),
            _ => ensure!(!line.contains("error: ") || line.starts_with(' '), "{line}"),
        }
    }
    ensure!(matches!(output.status.code(), Some(0 | 1)), "{:?} ended with {}", tool.get_program(), output.status);
    Ok(counts)
}

/// Whether some message stands more often than before.
fn is_new(after: Option<&Vec<String>>, before: Option<&Vec<String>>) -> bool {
    let times = |all: Option<&Vec<String>>, message| all.into_iter().flatten().filter(|it| *it == message).count();
    after.into_iter().flatten().any(|it| times(after, it) > times(before, it))
}

/// Returns each changed file with its former text. Each kind that a file has a place for is equally likely.
fn plant(library: &Library, most: usize, random: &mut fastrand::Rng) -> Result<Vec<(Utf8PathBuf, String, Fault)>> {
    let (mut files, mut planted) = (library.files(), Vec::new());
    random.shuffle(&mut files);
    for file in files {
        let text = xtask::read(Utf8Path::new(&file))?;
        let mut by_kind: BTreeMap<&str, Vec<Fault>> = BTreeMap::new();
        let root = jvouch_syntax::parse(&text, Default::default()).root();
        root.descendants().filter_map(|it| fault_at(&it)).for_each(|it| by_kind.entry(it.kind).or_default().push(it));
        if let Some(fault) =
            random.choice(by_kind.into_values()).and_then(|it| random.choice(it)).filter(|_| planted.len() < most)
        {
            let (start, end) = (usize::from(fault.range.start()), usize::from(fault.range.end()));
            xtask::write(&file, format!("{}{}{}", &text[..start], fault.replacement, &text[end..]))?;
            planted.push((file, text, fault));
        }
    }
    Ok(planted)
}

fn fault_at(node: &SyntaxNode) -> Option<Fault> {
    let fault = |kind, range, replacement: &str| Some(Fault { kind, range, replacement: replacement.to_owned() });
    let annotation = |declaration: &SyntaxNode| {
        let all = declaration.child(Modifiers).into_iter().chain(declaration.ty()).flat_map(|it| it.children());
        all.into_iter().find(|it| it.kind() == Annotation && it.to_string() == "@Nullable")
    };
    let is_plain = |declaration: &SyntaxNode| {
        declaration.ty().is_some_and(|it| it.kind() == ClassType && !it.has(ClassType))
            && annotation(declaration).is_none()
    };
    let member = node.ancestors().skip(1).find(|it| matches!(it.kind(), MethodDecl | ConstructorDecl | LambdaExpr));
    let is_dereferenced = |name: &str| {
        let receivers = member.iter().flat_map(|it| it.descendants()).filter(|it| it.kind() == CallExpr);
        receivers.filter_map(|it| it.expr()).any(|it| it.to_string() == name)
    };
    match node.kind() {
        // Without its calls, a `try` may catch what is never thrown.
        ReturnStmt
            if member.as_ref().is_some_and(|it| it.kind() == MethodDecl && is_plain(it))
                && !node.ancestors().any(|it| it.kind() == TryStmt) =>
        {
            fault("A method returns null", node.expr()?.text_range(), "null")
        }
        Param
            if is_plain(node)
                && !node.has(Ellipsis)
                && node.parent()?.parent() == member
                && is_dereferenced(&node.name()?) =>
        {
            fault(
                "A parameter that is used becomes nullable",
                TextRange::empty(node.ty()?.text_range().start()),
                "@org.jspecify.annotations.Nullable ",
            )
        }
        BinaryExpr if node.exprs().nth(1)?.to_string() == "null" && is_dereferenced(&node.expr()?.to_string()) => {
            let unrelated = if node.operator()? == EqEq { "System.nanoTime() == 0" } else { "System.nanoTime() != 0" };
            matches!(node.operator()?, EqEq | BangEq)
                .then(|| fault("A test for null is lost", node.text_range(), unrelated))?
        }
        MethodDecl if node.child(Block)?.to_string().contains("return null;") => {
            fault("A nullable result loses its annotation", annotation(node)?.text_range(), "")
        }
        FieldDecl => fault("A nullable field loses its annotation", annotation(node)?.text_range(), ""),
        _ => None,
    }
}
