//! The options that open each conversation with a solver.

use jvouch_solve::Solver;

use super::Theories;
use crate::Options;

/// cvc5's own count of steps, for one query.
const STEPS_PER_QUERY: u64 = 150_000;
/// About how many steps z3 takes in the time of one of cvc5's.
const FINER_STEPS: u64 = 10;

pub fn preamble(solver: &Solver, options: &Options, theories: Theories) -> String {
    let (steps, seed) = (STEPS_PER_QUERY * u64::from(options.effort.max(1)), options.seed);
    let mut settings = vec!["produce-models true".to_owned()];
    let logic = if *solver == Solver::Cvc5 {
        settings.extend(["incremental true".into(), "dag-thresh 0".into(), format!("rlimit-per {steps}")]);
        settings.extend(["seed", "sat-random-seed"].iter().filter(|_| seed != 0).map(|it| format!("{it} {seed}")));
        settings.extend((theories == Theories::ALL).then(|| "arrays-exp true".into()));
        theories.logic()
    } else {
        // Other solvers get only standard options and the logic `ALL`, since SMT-LIB names no logic for most mixtures
        // of theories.
        settings.push(format!("reproducible-resource-limit {}", steps * FINER_STEPS));
        settings.push(format!("random-seed {seed}"));
        Theories::ALL.logic()
    };
    settings.iter().map(|it| format!("(set-option :{it})\n")).chain([format!("(set-logic {logic})\n")]).collect()
}
