//! Integer terms as circuits. Each word is long enough for its term's exact value, so nothing overflows.

use batsat::Lit;
use jvouch_ir::{BitOp, Width};
use jvouch_wp::{Id, Op, Terms};
use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Word};
use super::cone::{Cone, Part};

pub struct Blaster<'a> {
    pub circuit: Circuit,
    terms: &'a Terms,
    cone: &'a Cone,
    /// The longest word that each term has been given.
    words: FxHashMap<Id, Word>,
    lengths: FxHashMap<Id, usize>,
}

/// How many bits the number needs, with its sign.
fn length_of(value: i128) -> usize {
    (i128::BITS + 1 - (value ^ (value >> 127)).leading_zeros()) as usize
}

impl<'a> Blaster<'a> {
    pub fn new(circuit: Circuit, terms: &'a Terms, cone: &'a Cone) -> Self {
        Blaster { circuit, terms, cone, words: FxHashMap::default(), lengths: FxHashMap::default() }
    }

    /// The truth of a comparison whose parts are in the cone.
    pub fn comparison(&mut self, literal: Id) -> Lit {
        let (atom, is_positive) = self.terms.literal(literal);
        let (Op::AtMost(constant) | Op::Is(constant)) = *self.terms.op(atom) else { unreachable!("a comparison") };
        let form = self.terms.operands(atom)[0];
        // Comparing two sides is easier on the solver than testing their difference.
        let sum = self.terms.linear(form);
        let left: Vec<_> = sum.parts.iter().copied().filter(|it| it.1 > 0).collect();
        let right: Vec<_> = sum.parts.iter().filter(|it| it.1 < 0).map(|it| (it.0, -it.1)).collect();
        let length = self.sum_length(sum.constant, &left).max(self.sum_length(constant, &right));
        let (left, right) = (self.sum(sum.constant, &left, length), self.sum(constant, &right, length));
        let holds = match self.terms.op(atom) {
            Op::Is(_) => self.circuit.equal(&left, &right),
            _ => self.circuit.at_most(&left, &right),
        };
        if is_positive { holds } else { !holds }
    }

    /// The value of a leaf in the solver's model, if the circuit has it.
    pub fn value(&self, leaf: Id) -> Option<i128> {
        self.words.get(&leaf).map(|word| self.circuit.value(word))
    }

    fn sum_length(&mut self, constant: i128, parts: &[(Id, i128)]) -> usize {
        let part = |&(term, factor): &(Id, i128)| self.length(term) + if factor == 1 { 0 } else { length_of(factor) };
        let longest = parts.iter().map(part).fold(length_of(constant), usize::max);
        longest + (parts.len() + usize::from(constant != 0)).next_power_of_two().ilog2() as usize
    }

    fn length(&mut self, term: Id) -> usize {
        if let Some(known) = self.lengths.get(&term) {
            return *known;
        }
        let length = match (self.cone.part(term), self.terms.op(term)) {
            (Part::Leaf(range), _) => length_of(range.low).max(length_of(range.high)),
            (Part::Choice { taken, .. }, _) => self.length(taken),
            (_, Op::Sum(constant, _)) => self.sum_length(*constant, &self.terms.linear(term).parts),
            (_, Op::Floor(divisor)) => {
                self.length(self.terms.operands(term)[0]).saturating_sub(divisor.ilog2() as usize).max(1)
            }
            (_, Op::Wrap { low, size }) => length_of(low + size - 1),
            (_, Op::Bits(_, width)) => width.bits.into(),
            (_, op) => unreachable!("{op:?} is a leaf"),
        };
        self.lengths.insert(term, length);
        length
    }

    fn sum(&mut self, constant: i128, parts: &[(Id, i128)], length: usize) -> Word {
        let mut total = self.circuit.constant(constant, length);
        for &(term, factor) in parts {
            let addend = self.word(term, length);
            self.circuit.add_multiple(&mut total, &addend, factor);
        }
        total
    }

    /// The low `wanted` bits of a term.
    fn word(&mut self, term: Id, wanted: usize) -> Word {
        let needed = wanted.min(self.length(term));
        if self.words.get(&term).is_none_or(|it| it.len() < needed) {
            let word = self.compute(term, needed);
            self.words.insert(term, word);
        }
        let word = &self.words[&term];
        (0..wanted).map(|at| word[at.min(word.len() - 1)]).collect()
    }

    /// Builds the word for a term, with at least `needed` bits and at most its full length.
    fn compute(&mut self, term: Id, needed: usize) -> Word {
        let operands = self.terms.operands(term);
        match (self.cone.part(term), self.terms.op(term)) {
            (Part::Leaf(_), _) => (0..self.length(term)).map(|_| self.circuit.fresh()).collect(),
            (Part::Choice { taken, .. }, _) => self.word(taken, needed),
            (_, Op::Sum(constant, _)) => self.sum(*constant, &self.terms.linear(term).parts, needed),
            (_, Op::Floor(divisor)) => {
                let dropped = divisor.ilog2() as usize;
                self.word(operands[0], needed + dropped).split_off(dropped)
            }
            (_, Op::Wrap { size, .. }) => {
                // An unsigned wrap needs a zero sign bit above the bits that it keeps. A signed one needs no padding.
                let mut word = self.word(operands[0], needed.min(size.ilog2() as usize));
                word.resize(needed, self.circuit.bit(false));
                word
            }
            (_, &Op::Bits(op, width)) => self.bits(op, width, operands[0], operands[1]),
            (_, op) => unreachable!("{op:?} is a leaf"),
        }
    }

    fn bits(&mut self, op: BitOp, width: Width, one: Id, other: Id) -> Word {
        let (one, other) = (self.word(one, width.bits.into()), self.word(other, width.bits.into()));
        let (distance, zero) = (&other[..width.bits.ilog2() as usize], self.circuit.bit(false));
        let sign = one[one.len() - 1];
        let gate = match op {
            BitOp::And => Circuit::and,
            BitOp::Or => Circuit::or,
            BitOp::Xor => Circuit::xor,
            BitOp::ShiftLeft => return self.circuit.shift(one, distance, true, zero),
            BitOp::ShiftRight => return self.circuit.shift(one, distance, false, sign),
            BitOp::ShiftRightUnsigned => return self.circuit.shift(one, distance, false, zero),
        };
        one.iter().zip(&other).map(|(a, b)| gate(&mut self.circuit, *a, *b)).collect()
    }
}
