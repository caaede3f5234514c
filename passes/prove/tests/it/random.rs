//! Random procedures with few enough inputs to run on all of them. The prover must agree with every run.

use fastrand::Rng;
use jvouch_ir::{
    BitOp, FloatOp, Fold, Label, Node, Op, Quantifier, Sort, Statement, Term, Variable, Watch, WatchId, Width,
};
use jvouch_prove::Verdict;

use crate::builder::{Builder, bound, scaled};
use crate::interpreter::{Machine, Stop, Value};

const CENTRES: [i64; 8] = [0, 0, 0, 5, -7, i32::MAX as i64 - 2, i32::MIN as i64, 65_534];
const CONSTANTS: [i64; 12] = [0, 1, 1, 2, 3, -1, -2, 8, 31, 255, i32::MAX as i64, i32::MIN as i64];
const SPAN: i64 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Flavour {
    Linear,
    Nonlinear,
    Bits,
    Floats,
    Quantifiers,
    Loops,
}

struct Generator {
    rng: Rng,
    flavour: Flavour,
    builder: Builder,
    integers: Vec<Variable>,
    map: Variable,
    /// The counters and bound variables in scope.
    extras: Vec<Term>,
    labels: Vec<Label>,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn atom(&mut self) -> Term {
        match self.rng.u8(..5) {
            0 => Term::int(self.pick(&CONSTANTS)),
            1 | 2 if !self.extras.is_empty() => self.pick(&self.extras.clone()),
            _ => Term::from(&self.pick(&self.integers.clone())),
        }
    }

    /// In -2..=2.
    fn small(&mut self) -> Term {
        Term::op(Op::Remainder, vec![self.atom(), Term::int(3)], Sort::Int)
    }

    fn binding(&mut self, inside: impl FnOnce(&mut Self, jvouch_ir::Bound, Term) -> Term) -> Term {
        let (variable, term) = bound(self.extras.len() as u32);
        self.extras.push(term.clone());
        let result = inside(self, variable, term);
        self.extras.pop();
        result
    }

    fn integer(&mut self, depth: u32) -> Term {
        if depth == 0 {
            return self.atom();
        }
        let [one, other] = [(); 2].map(|()| {
            let depth = self.rng.u32(..depth);
            self.integer(depth)
        });
        let width = self.pick(&[Width::INT, Width::INT, Width::LONG]);
        let divide = |op, divisor| Term::op(op, vec![one.clone(), divisor], Sort::Int);
        match (self.rng.u8(..12), self.flavour) {
            (0..=4, Flavour::Nonlinear) if self.rng.bool() => one.times(&other).wrap(width),
            (0..=4, Flavour::Nonlinear) => divide(
                self.pick(&[Op::Divide, Op::Remainder]),
                other.equals(&Term::int(0)).choose(&Term::int(1), &other),
            ),
            (0..=5, Flavour::Bits) => {
                use BitOp::*;
                let op = self.pick(&[And, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned]);
                Term::op(Op::Bits(op, width), vec![one.wrap(width), other.wrap(width)], Sort::Int)
            }
            (0..=4, Flavour::Floats) => {
                Term::op(Op::Float(FloatOp::ToInt(width)), vec![self.float(one, other)], Sort::Int)
            }
            (0..=2, Flavour::Quantifiers) => {
                let (fold, from) = (self.pick(&[Fold::Sum, Fold::Sum, Fold::Max, Fold::Min]), self.small());
                let to = if fold == Fold::Sum { self.small() } else { Term::int(3) };
                self.binding(|this, index, _| {
                    Term::new(Node::Fold { fold, index, from, to, body: this.integer(depth - 1) }, Sort::Int)
                })
            }
            (0 | 6, _) => one.plus(&other).wrap(width),
            (1 | 7, _) => one.minus(&other),
            (2, _) => one.times(&Term::int(self.pick(&CONSTANTS))).wrap(width),
            (3 | 8, _) => {
                divide(self.pick(&[Op::Divide, Op::Remainder]), Term::int(self.pick(&[2, 3, -4, 1, -1, 256])))
            }
            (9, _) => {
                one.wrap(self.pick(&[Width { bits: 8, signed: true }, Width { bits: 16, signed: false }, Width::INT]))
            }
            (10, _) => self.formula(depth - 1).choose(&one, &other),
            (4, _) => one.plus(&Term::int(1)),
            _ => Term::from(&self.map).select(&one),
        }
    }

    fn float(&mut self, one: Term, other: Term) -> Term {
        use FloatOp::*;
        let (sort, op) = (
            self.pick(&[Sort::Float32, Sort::Float64]),
            self.pick(&[Add, Subtract, Multiply, Divide, Remainder, Negate, Convert]),
        );
        let [one, other] =
            [one, other].map(|it| Term::op(Op::Float(Convert), vec![it.wrap(Width::LONG)], sort.clone()));
        match op {
            Convert => one,
            Negate => Term::op(Op::Float(op), vec![one], sort),
            _ => Term::op(Op::Float(op), vec![one, other], sort),
        }
    }

    fn formula(&mut self, depth: u32) -> Term {
        let (one, other) = (self.integer(depth), self.integer(depth / 2));
        match self.rng.u8(..if depth == 0 { 4 } else { 9 }) {
            0 => one.less(&other),
            1 => one.at_most(&other),
            2 => one.equals(&other),
            3 => one.differs(&other),
            4 => self.formula(depth - 1).and(&self.formula(depth - 1)),
            5 => self.formula(depth - 1).equals(&self.formula(depth - 1)),
            6 | 7 if self.flavour == Flavour::Quantifiers => {
                let (from, to, quantifier) =
                    (self.small(), self.small(), self.pick(&[Quantifier::ForAll, Quantifier::Exists]));
                self.binding(|this, variable, k| {
                    let (range, body) = (k.within(&from, &to.plus(&Term::int(2))), this.formula(depth - 1));
                    let body = if quantifier == Quantifier::ForAll { range.implies(&body) } else { range.and(&body) };
                    Term::quantify(quantifier, vec![variable], Vec::new(), body)
                })
            }
            _ => self.formula(depth - 1).or(&self.formula(depth - 1)),
        }
    }

    fn statements(&mut self, depth: u32) -> Vec<Statement> {
        (0..self.rng.u8(1..4)).map(|_| self.statement(depth)).collect()
    }

    fn statement(&mut self, depth: u32) -> Statement {
        match self.rng.u8(..if depth == 0 { 6 } else { 11 }) {
            0..=2 => Statement::Assign(self.pick(&self.integers.clone()), self.integer(2)),
            3 => Statement::Assign(self.map.clone(), Term::from(&self.map).store(&self.atom(), &self.integer(1))),
            4 if !self.labels.is_empty() => {
                Statement::If(self.formula(1), vec![Statement::Exit(self.pick(&self.labels.clone()))], Vec::new())
            }
            4 | 5 => {
                let variable = self.pick(&self.integers.clone());
                Statement::Assign(
                    variable.clone(),
                    Term::from(&variable).plus(&Term::int(self.rng.i8(-1..3))).wrap(Width::INT),
                )
            }
            6..=8 if self.flavour == Flavour::Loops => {
                let (counter, value) = self.builder.integer();
                let limit = Term::int(self.rng.u8(..4));
                self.extras.push(value);
                let body = self.statements(depth - 1);
                self.extras.pop();
                self.builder.count(&counter, &limit, body)
            }
            6 | 9 => {
                let label = self.builder.label();
                self.labels.push(label);
                let body = self.statements(depth - 1);
                self.labels.pop();
                Statement::Block(label, body)
            }
            _ => Statement::If(self.formula(1), self.statements(depth - 1), self.statements(depth - 1)),
        }
    }
}

fn machine(inputs: [i64; 2], count: usize) -> Machine {
    let mut variables = vec![Value::Int(0.into()); count];
    variables[..2].clone_from_slice(&inputs.map(|it| Value::Int(it.into())));
    Machine { variables, bound: Vec::new() }
}

/// Ends a random procedure with two claims on a value: its exact range over all runs, and a range too tight by one.
/// Returns whether the first was proved.
fn check(seed: u64, flavour: Flavour) -> bool {
    let mut builder = Builder::default();
    let integers: Vec<Variable> = (0..3).map(|_| builder.integer().0).collect();
    let map = builder.variable(Sort::map(Sort::Int));
    let (rng, extras, labels) = (Rng::with_seed(seed), Vec::new(), Vec::new());
    let mut generator =
        Generator { rng, flavour, builder, integers: integers.clone(), map: map.clone(), extras, labels };
    let lows = [generator.pick(&CENTRES), generator.pick(&CENTRES)];
    let inputs: Vec<Term> = integers[..2].iter().map(Term::from).collect();
    let mut body: Vec<_> = inputs
        .iter()
        .zip(lows)
        .map(|(it, low)| Statement::Assume(it.within(&Term::int(low), &Term::int(low + SPAN))))
        .collect();
    body.push(Statement::Watch(Watch { id: WatchId(0), terms: inputs }));
    body.push(Statement::Assign(integers[2].clone(), Term::int(1)));
    body.push(Statement::Assign(map, Term::constant_map(&Term::int(0))));
    body.extend(generator.statements(2));
    let (result, is_upper) = (generator.integer(2), generator.rng.bool());
    let mut builder = generator.builder;

    builder.options.solver_only = seed % 16 == 9;
    builder.options.cross_check = seed % 16 == 3;
    builder.uses_z3 = seed % 32 < 16 && (builder.options.solver_only || builder.options.cross_check);
    let count = builder.procedure.variables.len();
    let run = |inputs: [i64; 2]| {
        let mut machine = machine(inputs, count);
        assert!(machine.run(&body).is_ok());
        machine.int(&result)
    };
    let results: Vec<_> = (0..SPAN * SPAN).map(|it| run([lows[0] + it / SPAN, lows[1] + it % SPAN])).collect();
    let [low, high] = [results.iter().min(), results.iter().max()].map(|it| Term::int(it.unwrap().clone()));
    let (exact, tight) = (builder.obligation(), builder.obligation());
    body.push(Statement::Check(exact, low.at_most(&result).and(&result.at_most(&high))));
    body.push(Statement::Assert(tight, if is_upper { result.less(&high) } else { low.less(&result) }));

    let outcome = builder.prove(body.clone());
    let verdict = |id| outcome.failures.iter().find(|it| it.obligation == id).map(|it| &it.verdict);
    let context = format!("seed {seed}: {outcome:?}\n{}", builder.procedure);
    assert!(verdict(tight).is_some(), "a false claim was proved: {context}");
    if flavour != Flavour::Loops {
        assert!(!matches!(verdict(exact), Some(Verdict::Refuted(_))), "a true claim was refuted: {context}");
        if let Some(Verdict::Refuted(run)) = verdict(tight) {
            let value = |at: usize| {
                if let jvouch_prove::Value::Int(it) = &run.trace[0].1[at] { it.try_into().unwrap() } else { lows[at] }
            };
            assert!(
                matches!(machine([value(0), value(1)], count).run(&body), Err(Stop::Failed)),
                "a false counterexample: {context}"
            );
        }
    }
    verdict(exact).is_none()
}

fn check_all(flavour: Flavour, seeds: u64, least_percent_proved: u64) {
    let seeds = scaled(seeds);
    let proved = (0..seeds).filter(|seed| check(*seed, flavour)).count() as u64;
    assert!(proved * 100 >= seeds * least_percent_proved, "only {proved} of {seeds} true claims were proved");
}

#[test]
fn linear_arithmetic_maps_and_exits() {
    check_all(Flavour::Linear, 100, 98);
}

#[test]
fn products_and_quotients() {
    check_all(Flavour::Nonlinear, 40, 90);
}

#[test]
fn bit_operations() {
    check_all(Flavour::Bits, 30, 85);
}

#[test]
fn floats() {
    check_all(Flavour::Floats, 15, 70);
}

#[test]
fn quantifiers_and_folds() {
    check_all(Flavour::Quantifiers, 30, 80);
}

#[test]
fn loops_with_guessed_invariants() {
    check_all(Flavour::Loops, 40, 50);
}
