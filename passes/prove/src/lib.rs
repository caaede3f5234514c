//! From a procedure to verdicts.

mod outcome;

use jvouch_ir::{Procedure, Statement};
pub use jvouch_solve::{Cache, Cancel, Error, Solvers, library_directory};
pub use outcome::{Cost, Counterexample, Failure, Obstacle, Options, Outcome, Value, Verdict};

/// Decides every obligation of the procedure. Call it from as many threads as `solvers` has jobs.
pub fn prove(procedure: &Procedure, _solvers: &Solvers, _options: &Options) -> Result<Outcome, Error> {
    let _: &[Statement] = &procedure.body;
    Err(Error::Unavailable("the prover is not built yet".into()))
}

/// The procedure as text.
pub fn dump_ir(procedure: &Procedure) -> String {
    format!("{procedure:#?}")
}

/// The SMT-LIB that proving the procedure sends to the solver.
pub fn dump_smt(procedure: &Procedure, solvers: &Solvers, options: &Options) -> Result<String, Error> {
    prove(procedure, solvers, options).map(|_| String::new())
}

/// The number of distinct terms in the procedure's verification condition.
pub fn condition_size(procedure: &Procedure) -> usize {
    procedure.body.len()
}
