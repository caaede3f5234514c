//! Random methods must do the same on the JVM, as core from their source, and as core from their class file.

mod generator;
mod interpreter;
mod values;

use itertools::Itertools;
use jvouch_classfile::Jdk;
use jvouch_semantics::model::Type;
use jvouch_semantics::{Database, NewFile};

use self::generator::Generator;
use self::interpreter::{Jump, Machine};
use self::values::Datum;
use crate::exact_types::assert_exact;
use crate::fixture::*;

const METHODS: usize = 300;

/// The arguments of each run.
const ROWS: [(i32, i64, bool, f32, f64, i8, u16); 6] = [
    (0, 0, false, 0.0, -0.0, 0, 0),
    (1, 1, true, 1.5, 1.5, 1, 97),
    (2, -1, false, f32::NAN, 2.0, -128, 65535),
    (-7, i64::MAX, true, -3e9, f64::NAN, 127, 97),
    (i32::MIN, 1 << 33, true, f32::INFINITY, 1e19, -1, 300),
    (65, 64, false, 2.0, -0.7, 33, 40000),
];

fn program(methods: &[String]) -> String {
    let row = |(i, l, z, f, d, y, c): (i32, i64, bool, f32, f64, i8, u16)| {
        let (f, d) = (f.to_bits(), d.to_bits());
        format!(
            "{{{i}, {l}L, {z}, Float.intBitsToFloat({f:#x}), Double.longBitsToDouble({d:#x}L), (byte) {y}, (char) {c}}}"
        )
    };
    let report = format!("report({METHODS}, new Object[][] {{{}}});", ROWS.map(row).join(", "));
    let main = format!("public static void main(String[] arguments) throws Exception {{ {report} }}");
    format!("{}class T extends Support {{\n{}{main} }}", include_str!("Support.java"), methods.concat())
}

/// The line that the JVM should print for one run. None if the run reaches code that is not read.
fn outcome(db: &Database, method: usize, row: usize, either: bool) -> Option<String> {
    use Datum::*;
    let ((i, l, z, f, d, y, c), mut machine) = (ROWS[row], Machine::new(db, either));
    let arguments =
        vec![Integer(i.into()), Integer(l), Boolean(z), Real(f.into()), Real(d), Integer(y.into()), Integer(c.into())];
    machine.invoke(method_named(db, "Support", "reset"), None, vec![Integer(row as i64)]).unwrap();
    let end = match machine.invoke(method_named(db, "T", &format!("m{method}")), None, arguments) {
        Ok(result) => result.printed(&Type::LONG),
        Err(Jump::Throw(exception)) => machine.type_of(&exception).class_id()?.0.to_string(),
        Err(_) => return None,
    };
    Some(format!("{end} {}", machine.invoke(method_named(db, "Support", "state"), None, Vec::new()).unwrap().integer()))
}

/// `JVOUCH_SEEDS=50` tries more programs.
#[test]
fn both_producers_agree_with_the_jvm() {
    (0..std::env::var("JVOUCH_SEEDS").map_or(1, |it| it.parse().unwrap())).for_each(compare);
}

fn compare(seed: u64) {
    let (random, has_pattern_switches) = (fastrand::Rng::with_seed(seed), Jdk::discover().unwrap().feature >= 21);
    let mut generator = Generator { random, is_rich: false, has_pattern_switches, names: 0 };
    let method = |index| {
        generator.is_rich = index % 3 == 0;
        generator.method(&format!("m{index}"))
    };
    let methods: Vec<_> = (0..METHODS).map(method).collect();
    let text = program(&methods);
    let folder = compile("core-differential", &text);
    let printed = run("java", &folder, &["-cp", ".", "T"]);
    let (mut source, compiled) = (database(&[]), database(&[&folder]));
    source.set_files([NewFile::source("T.java", text)]);

    let mut compared = 0;
    for ((method, row), expected) in (0..METHODS).cartesian_product(0..ROWS.len()).zip_eq(printed.lines()) {
        let context = format!("seed {seed}, row {row}:\n{}", methods[method]);
        // Core allows both of the orders in which releases of javac call `toString`.
        let late = outcome(&source, method, row, false);
        let found = late.filter(|it| it == expected).or_else(|| outcome(&source, method, row, true));
        assert_eq!(found.as_deref(), Some(expected), "from the source, {context}");
        if let Some(found) = outcome(&compiled, method, row, false) {
            assert_eq!(found, expected, "from the class file, {context}");
            compared += 1;
        }
    }
    let read = (0..METHODS)
        .filter_map(|it| jvouch_core::compiled_body(&compiled, method_named(&compiled, "T", &format!("m{it}"))));
    read.for_each(|body| assert_exact(&compiled, body));
    println!("seed {seed}: {compared} runs from the class file");
    assert!(compared > METHODS * ROWS.len() / 3, "only {compared} runs were read from the class file");
}
