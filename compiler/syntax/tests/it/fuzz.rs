//! Seeded mutations of the samples.

use jvouch_syntax::{SyntaxKind::*, SyntaxNode, erase, render_sidecar};

use crate::{JAVA, SPECS, parse};

const STRAYS: &[&str] = &[
    "// @ requires ",
    "\n// ",
    "/*\n * @ ensures ",
    "\n * ",
    "// : assume ",
    "\"",
    "/*@",
    "//@ ",
    "//:",
    "*/",
    "\\u",
    "\\u0022",
    "\"\"\"",
    "'",
    "\r",
    "é",
    "\u{1f600}",
    "\0",
    "(*",
    "0x",
];

fn pieces(source: &str) -> Vec<String> {
    parse(source).root().descendants_with_tokens().filter_map(|it| it.into_token()).map(|it| it.to_string()).collect()
}

fn mutate(pieces: &mut Vec<String>, pool: &[String], random: &mut fastrand::Rng) {
    let (at, other) = (random.usize(..pieces.len()), random.choice(pool).unwrap().clone());
    match random.u8(..4) {
        0 => pieces[at].clear(),
        1 => pieces[at] = other,
        2 => pieces.insert(at, other + " "),
        _ => pieces.truncate(at.max(pieces.len() * 9 / 10)),
    }
}

fn rounds() -> u64 {
    std::env::var("JVOUCH_FUZZ_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap())
}

#[test]
fn any_text_gives_a_lossless_tree() {
    let samples = [pieces(JAVA), pieces(SPECS)];
    let pool: Vec<_> = samples.concat().into_iter().chain(STRAYS.repeat(5).into_iter().map(String::from)).collect();
    for seed in 0..rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut mutant = samples[random.usize(..2)].clone();
        (0..random.usize(1..20)).for_each(|_| mutate(&mut mutant, &pool, &mut random));
        let text = mutant.concat();
        let parsed = parse(&text);
        assert!(
            parsed.errors.iter().all(|error| text.get(std::ops::Range::<usize>::from(error.range)).is_some()),
            "seed {seed}"
        );
        assert!(!parsed.errors.is_empty() || !parsed.root().descendants().any(|it| it.kind() == Error), "seed {seed}");
        erase(&parsed.root(), |_| false);
        render_sidecar(&parsed);
    }
}

#[test]
fn no_spec_comment_harms_the_java_around_it() {
    let java = pieces(JAVA);
    let words =
        pieces(SPECS).into_iter().filter(|it| !it.trim().is_empty() && !it.contains(['/', '*'])).collect::<Vec<_>>();
    let calls = |root: SyntaxNode| root.descendants().filter(|it| it.kind() == CallExpr).count();
    let expected = calls(parse(JAVA).root());
    for seed in 0..rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let first = random.choice([
            "@ requires",
            "@ ghost",
            "@ model",
            "@ assert",
            "@ invariant",
            "@ pure",
            ": ensures",
            ": assume",
        ]);
        let rest: Vec<_> = (0..random.usize(..8)).map(|_| random.choice(&words).unwrap().as_str()).collect();
        let mut mutant = java.clone();
        mutant.insert(random.usize(..=java.len()), format!("/*{} {} */", first.unwrap(), rest.join(" ")));
        let parsed = parse(&mutant.concat());
        assert!(
            parsed.errors.iter().all(|error| error.in_spec),
            "seed {seed}: {:?}\n{}",
            parsed.errors,
            mutant.concat()
        );
        assert!(calls(parsed.root()) >= expected, "seed {seed}");
    }
}
