//! What the prover is asked, and what it answers.

use std::time::Duration;

use jvouch_ir::{ObligationId, Term, WatchId};
use jvouch_solve::{Cache, Cancel};
use num_bigint::BigInt;

#[derive(Clone, Debug)]
pub struct Options {
    /// Multiplies every budget. At least 1.
    pub effort: u32,
    /// Varies the solver's search, to expose fragile proofs.
    pub seed: u32,
    /// Whether failures need counterexamples. Without them a failure is cheaper, and may be undecided instead.
    pub counterexamples: bool,
    /// Whether to try every candidate invariant and fill [`Outcome::invariants`], even if the proof needs none.
    pub report_invariants: bool,
    /// Whether easy queries go to the solver too, rather than being settled in this process.
    pub solver_only: bool,
    /// Whether to give up early, and on any goal that needs the solver. This suits claims that are only proposals.
    pub is_brief: bool,
    /// Whether the solver must confirm each step that this process took by itself.
    pub cross_check: bool,
    pub cache: Option<Cache>,
    pub cancel: Cancel,
}

impl Default for Options {
    fn default() -> Options {
        let cancel = Cancel::default();
        Options {
            effort: 1,
            seed: 0,
            counterexamples: true,
            report_invariants: false,
            solver_only: false,
            is_brief: false,
            cross_check: false,
            cache: None,
            cancel,
        }
    }
}

/// The procedure is proved if there are no failures.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// At most one for each obligation, in the procedure's order.
    pub failures: Vec<Failure>,
    /// The `Reachable` statements that no run reaches.
    pub vacuous: Vec<ObligationId>,
    /// On request, the proved candidate invariants of each loop, with the loops in source order.
    pub invariants: Vec<Vec<Term>>,
    pub cost: Cost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub obligation: ObligationId,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Refuted(Counterexample),
    Undecided(Obstacle),
}

/// A run that fails.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counterexample {
    /// The watches that the run passes, in order, each with the values of its terms.
    pub trace: Vec<(WatchId, Vec<Value>)>,
    /// Set if the run enters a loop in a state that the invariants allow but that may be unreachable. A nonzero value
    /// means that no real run fails within this many iterations of each loop.
    pub safe_rounds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(BigInt),
    Float32(f32),
    Float64(f64),
    /// A map, an opaque value, or one that the failure does not depend on.
    Any,
}

/// What kept a goal from being proved or refuted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Obstacle {
    Budget,
    Quantifiers,
    Recursion,
    Nonlinear,
    Bits,
    Floats,
}

impl Obstacle {
    /// Completes "the prover gave up on ...".
    pub fn reason(self) -> &'static str {
        match self {
            Obstacle::Budget => "a goal too large for its budget",
            Obstacle::Quantifiers => "the quantifiers",
            Obstacle::Recursion => "a recursive definition",
            Obstacle::Nonlinear => "a product or quotient of variables",
            Obstacle::Bits => "bit operations on variables",
            Obstacle::Floats => "floating-point arithmetic",
        }
    }

    /// What would help, if the goal is true.
    pub fn hint(self) -> &'static str {
        match self {
            Obstacle::Budget => "split the method, or assert the steps that lead here",
            Obstacle::Quantifiers => "assert the instance that is needed, or strengthen the loop's invariant",
            Obstacle::Recursion => "state the step as a lemma, or as an earlier quantified clause",
            Obstacle::Nonlinear => "bound the factors, or assert the algebraic step on its own",
            Obstacle::Bits => "bound the operands, or assert the identity on its own",
            Obstacle::Floats => "rule out NaN and bound the operands",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// How often the solver was asked.
    pub queries: u32,
    /// The time spent waiting for it.
    pub solver_time: Duration,
    /// How many queries were easy enough to do without it.
    pub quick_queries: u32,
    /// How many steps cross-checking confirmed, and how many the solver gave up on.
    pub confirmed: u32,
    pub unconfirmed: u32,
    pub cached: bool,
}

impl Cost {
    pub(crate) fn add(&mut self, other: &Cost) {
        self.queries += other.queries;
        self.solver_time += other.solver_time;
        self.quick_queries += other.quick_queries;
    }
}
