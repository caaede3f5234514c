//! From a procedure to verdicts.
//!
//! Simplification settles what it can. For the rest, the solver sees only linear arithmetic and uninterpreted
//! functions. Quantifiers, definitions and harder operators reach it as lemmas, which are chosen by what its models
//! (satisfying assignments) get wrong. So a goal is proved only by the solver's `unsat` over valid lemmas, and refuted
//! only by a model that gets nothing wrong.

mod conversation;
mod cross_check;
mod decide;
mod examine;
mod guess;
mod log;
mod outcome;
mod quick;
mod refine;
mod search;
mod smt;
mod stored;
mod strategy;
mod unroll;
mod wishes;

use jvouch_ir::Procedure;
pub use jvouch_solve::{Cache, Cancel, Error, Solver, Solvers, library_directory};
use jvouch_wp::{NoGuesses, Terms, generate};
pub use outcome::{Cost, Counterexample, Failure, Obstacle, Options, Outcome, Value, Verdict};
use search::Search;

/// Decides every obligation of the procedure. Call it from as many threads as `solvers` has jobs, with large stacks.
pub fn prove(procedure: &Procedure, solvers: &Solvers, options: &Options) -> Result<Outcome, Error> {
    let cache = options.cache.as_ref().filter(|_| !options.report_invariants && !options.cross_check);
    let solver = solvers.identity(&options.cancel)?;
    let entry = cache.map(|cache| (cache, stored::key(procedure, solver, options)));
    if let Some(outcome) = entry.and_then(|(cache, key)| stored::load(&cache.get(&key)?)) {
        return Ok(outcome);
    }
    let started = std::time::Instant::now();
    check(procedure)?;
    let mut search = Search::new(procedure, solvers, options);
    let mut outcome = search.run()?;
    search.cross_check(&mut outcome.cost)?;
    log::log!(
        1,
        "{}: {} failures, {:?}, {:?}",
        procedure.name,
        outcome.failures.len(),
        outcome.cost,
        started.elapsed()
    );
    // If simplification settled everything, proving it again is faster than writing a cache file.
    if let Some((cache, key)) =
        entry.filter(|_| outcome.cost.queries + outcome.cost.quick_queries > 0 && !search.stalled)
    {
        cache.put(&key, &stored::save(&outcome));
    }
    Ok(outcome)
}

fn check(procedure: &Procedure) -> Result<(), Error> {
    jvouch_ir::check(procedure).map_err(|fault| Error::Refused(format!("in {}, {fault}", procedure.name)))
}

/// The procedure as text.
pub fn dump_ir(procedure: &Procedure) -> String {
    procedure.to_string()
}

/// The SMT-LIB that proving the procedure sends to the solver, with its answers as comments.
pub fn dump_smt(procedure: &Procedure, solvers: &Solvers, options: &Options) -> Result<String, Error> {
    check(procedure)?;
    let options = Options { solver_only: true, cross_check: false, ..options.clone() };
    let mut search = Search::new(procedure, solvers, &options);
    search.transcript = Some(String::new());
    search.run()?;
    let transcript = search.transcript.filter(|it| !it.is_empty());
    Ok(transcript.unwrap_or_else(|| "; Simplification left nothing for the solver.\n".into()))
}

/// The number of distinct terms in the procedure's verification condition, with no candidate invariants.
pub fn condition_size(procedure: &Procedure) -> usize {
    let mut terms = Terms::default();
    let goals = generate(procedure, &mut terms, &mut NoGuesses).goals;
    let roots: Vec<_> = goals.iter().flat_map(|goal| [terms.condition(goal.path), goal.formula]).collect();
    terms.subterms(&roots, |_| true).len()
}
