//! Builds procedures for tests, and proves them.

use std::sync::LazyLock;

use jvouch_ir::{Bound, Label, Loop, ObligationId, Procedure, Sort, Statement, Term, Variable};
use jvouch_prove::{Options, Outcome, Solvers, prove};

pub static SOLVERS: LazyLock<Solvers> = LazyLock::new(|| Solvers::new(2));
static Z3: LazyLock<Solvers> = LazyLock::new(|| Solvers::of("z3".parse().unwrap(), 2));

#[derive(Default)]
pub struct Builder {
    pub procedure: Procedure,
    pub options: Options,
    pub uses_z3: bool,
    labels: u32,
    obligations: u32,
}

impl Builder {
    pub fn variable(&mut self, sort: Sort) -> Variable {
        let variable = Variable { index: self.procedure.variables.len() as u32, sort };
        self.procedure.variables.push(("v".into(), variable.clone()));
        variable
    }

    pub fn integer(&mut self) -> (Variable, Term) {
        let variable = self.variable(Sort::Int);
        self.procedure.counters.push(variable.clone());
        (variable.clone(), Term::from(&variable))
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    pub fn obligation(&mut self) -> ObligationId {
        self.obligations += 1;
        ObligationId(self.obligations - 1)
    }

    pub fn assert(&mut self, formula: Term) -> Statement {
        Statement::Assert(self.obligation(), formula)
    }

    /// `for (counter = 0; counter < limit; counter++) body`.
    pub fn count(&mut self, counter: &Variable, limit: &Term, body: Vec<Statement>) -> Statement {
        let (label, value) = (self.label(), Term::from(counter));
        let test = Statement::If(value.less(limit).not(), vec![Statement::Exit(label)], Vec::new());
        let body = [vec![test], body, vec![Statement::Assign(counter.clone(), value.plus(&Term::int(1)))]].concat();
        let start = Statement::Assign(counter.clone(), Term::int(0));
        Statement::Block(label, vec![start, Statement::Loop(Loop { body, ..Loop::default() })])
    }

    pub fn prove(&mut self, body: Vec<Statement>) -> Outcome {
        self.procedure.body = body;
        let solvers = if self.uses_z3 { &Z3 } else { &SOLVERS };
        prove(&self.procedure, solvers, &self.options).unwrap_or_else(|error| panic!("{error}\n{}", self.procedure))
    }
}

pub fn bound(index: u32) -> (Bound, Term) {
    let bound = Bound { index, sort: Sort::Int };
    (bound.clone(), Term::from(&bound))
}

/// `body` for all `from <= k < to`.
pub fn each(from: &Term, to: &Term, body: impl Fn(&Term) -> Term) -> Term {
    let (variable, k) = bound(0);
    Term::for_all(vec![variable], k.within(from, to).implies(&body(&k)))
}

/// `JVOUCH_TEST_SCALE` multiplies the number of seeds.
pub fn scaled(seeds: u64) -> u64 {
    seeds * std::env::var("JVOUCH_TEST_SCALE").map_or(1, |it| it.parse().unwrap())
}
