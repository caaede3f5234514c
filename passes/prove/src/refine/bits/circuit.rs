//! Gates and arithmetic on vectors of Boolean variables, as clauses of a SAT solver.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

/// The low bits of a number in two's complement, the lowest first.
pub type Word = Vec<Lit>;

/// How many more clauses the SAT solver may learn before it gives up.
struct Allowance(u64);

impl Callbacks for Allowance {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0 = self.0.saturating_sub(matches!(kind, ClauseKind::Learnt).into());
    }

    fn stop(&self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    And(Lit, Lit),
    Xor(Lit, Lit),
    Choice(Lit, Lit, Lit),
}

pub enum Outcome {
    Possible,
    /// The positions of some of the claims that cannot hold together.
    Impossible(Vec<usize>),
    Unknown,
}

pub struct Circuit {
    solver: Solver<Allowance>,
    gates: FxHashMap<Gate, Lit>,
    one: Lit,
}

impl Circuit {
    pub fn new(conflicts: u64) -> Circuit {
        let mut solver = Solver::new(SolverOpts::default(), Allowance(conflicts));
        let one = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![one]);
        Circuit { solver, gates: FxHashMap::default(), one }
    }

    pub fn size(&self) -> usize {
        self.gates.len()
    }

    pub fn work(&self) -> u64 {
        self.size() as u64 * 20 + self.solver.num_propagations() * 2
    }

    pub fn bit(&self, value: bool) -> Lit {
        if value { self.one } else { !self.one }
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn constant(&self, value: i128, length: usize) -> Word {
        (0..length).map(|at| self.bit(value >> at.min(127) & 1 == 1)).collect()
    }

    fn gate(&mut self, gate: Gate) -> Lit {
        if let Some(known) = self.gates.get(&gate) {
            return *known;
        }
        let out = self.fresh();
        let clauses: &[&[Lit]] = match gate {
            Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
            Gate::Xor(a, b) => &[&[!out, a, b], &[!out, !a, !b], &[out, !a, b], &[out, a, !b]],
            Gate::Choice(c, a, b) => {
                &[&[!c, !a, out], &[!c, a, !out], &[c, !b, out], &[c, b, !out], &[!a, !b, out], &[a, b, !out]]
            }
        };
        for clause in clauses {
            self.solver.add_clause_reuse(&mut clause.to_vec());
        }
        self.gates.insert(gate, out);
        out
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match (a.min(b), a.max(b)) {
            (a, b) if a == !self.one || a == !b => !self.one,
            (a, b) if a == self.one || a == b => b,
            (a, b) => self.gate(Gate::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let is_flipped = a.sign() != b.sign();
        let plain = match (Lit::new(a.var().min(b.var()), true), Lit::new(a.var().max(b.var()), true)) {
            (a, b) if a == b => !self.one,
            (a, b) if a == self.one => !b,
            (a, b) => self.gate(Gate::Xor(a, b)),
        };
        if is_flipped { !plain } else { plain }
    }

    pub fn choose(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        let is_constant = |it: Lit| it.var() == self.one.var();
        if then == otherwise {
            then
        } else if [condition, then, otherwise].into_iter().any(is_constant) {
            let (then, otherwise) = (self.and(condition, then), self.and(!condition, otherwise));
            self.or(then, otherwise)
        } else {
            self.gate(Gate::Choice(condition, then, otherwise))
        }
    }

    /// Adds the addend times `2 ^ shift`, or takes that away, within the length of `total`.
    pub fn add(&mut self, total: &mut [Lit], addend: &[Lit], shift: usize, is_subtracted: bool) {
        let mut carry = self.bit(is_subtracted);
        for (sum, &bit) in total.iter_mut().skip(shift).zip(addend) {
            let bit = if is_subtracted { !bit } else { bit };
            let differs = self.xor(*sum, bit);
            (*sum, carry) = (self.xor(differs, carry), self.choose(differs, carry, bit));
        }
    }

    /// Adds a multiple. A run of ones in the factor costs two additions.
    pub fn add_multiple(&mut self, total: &mut [Lit], addend: &[Lit], mut factor: i128) {
        for shift in 0..total.len() {
            let digit = if factor & 1 == 0 { 0 } else { 2 - (factor & 3) };
            if digit != 0 {
                self.add(total, addend, shift, digit < 0);
            }
            factor = (factor - digit) >> 1;
        }
    }

    pub fn equal(&mut self, one: &[Lit], other: &[Lit]) -> Lit {
        one.iter().zip(other).fold(self.one, |all, (a, b)| {
            let differs = self.xor(*a, *b);
            self.and(all, !differs)
        })
    }

    /// Compares signed numbers of one length.
    pub fn at_most(&mut self, one: &[Lit], other: &[Lit]) -> Lit {
        (0..one.len()).fold(self.one, |lower, at| {
            let differs = self.xor(one[at], other[at]);
            self.choose(differs, if at + 1 == one.len() { one[at] } else { other[at] }, lower)
        })
    }

    /// Shifts by an unsigned distance, with `fill` for the bits that come in.
    pub fn shift(&mut self, mut word: Word, distance: &[Lit], is_left: bool, fill: Lit) -> Word {
        for (stage, &is_taken) in distance.iter().enumerate() {
            let source = |at: usize| if is_left { at.checked_sub(1 << stage) } else { Some(at + (1 << stage)) };
            let moved = |at| source(at).and_then(|it| word.get(it).copied()).unwrap_or(fill);
            word = (0..word.len()).map(|at| self.choose(is_taken, moved(at), word[at])).collect();
        }
        word
    }

    pub fn solve(&mut self, claims: &[Lit]) -> Outcome {
        let selectors: Vec<Lit> = claims.iter().map(|_| self.fresh()).collect();
        for (selector, claim) in selectors.iter().zip(claims) {
            self.solver.add_clause_reuse(&mut vec![!*selector, *claim]);
        }
        match self.solver.solve_limited(&selectors) {
            answer if answer == lbool::TRUE => Outcome::Possible,
            answer if answer == lbool::FALSE => {
                let core = self.solver.unsat_core();
                let is_needed = |at: &usize| core.iter().any(|it| it.var() == selectors[*at].var());
                Outcome::Impossible((0..claims.len()).filter(is_needed).collect())
            }
            _ => Outcome::Unknown,
        }
    }

    /// The signed value of a word of fewer than 128 bits, after [`Outcome::Possible`].
    pub fn value(&self, word: &[Lit]) -> i128 {
        let mut bits = word.iter().rev().map(|it| i128::from(self.solver.value_lit(*it) == lbool::TRUE));
        let sign = -bits.next().unwrap_or(0);
        bits.fold(sign, |value, bit| value * 2 + bit)
    }
}
