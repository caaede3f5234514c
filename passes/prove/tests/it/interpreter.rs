//! Runs procedures on concrete values. It shares no code with the prover.

use std::collections::BTreeMap;

use jvouch_ir::{BitOp, FloatOp, Fold, Label, Node, Op, Quantifier, Sort, Statement, Term, Width};
use num_bigint::BigInt;

/// Test quantifiers keep their ranges within this.
const QUANTIFIED: std::ops::RangeInclusive<i32> = -4..=6;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(BigInt),
    Float(f64),
    /// Entries that are not listed are zero.
    Map(BTreeMap<BigInt, BigInt>),
}

pub enum Stop {
    Exit(Label),
    Failed,
    Infeasible,
}

pub struct Machine {
    pub variables: Vec<Value>,
    pub bound: Vec<(u32, BigInt)>,
}

fn wrapped(value: BigInt, width: Width) -> BigInt {
    ((value - width.min()) & ((BigInt::from(1) << width.bits) - 1)) + width.min()
}

impl Machine {
    pub fn run(&mut self, statements: &[Statement]) -> Result<(), Stop> {
        for statement in statements {
            match statement {
                Statement::Assign(variable, value) => self.variables[variable.index as usize] = self.value(value),
                Statement::Assume(formula) if !self.holds(formula) => return Err(Stop::Infeasible),
                Statement::Assert(_, formula) if !self.holds(formula) => return Err(Stop::Failed),
                Statement::If(condition, then, otherwise) => {
                    let taken = if self.holds(condition) { then } else { otherwise };
                    self.run(taken)?;
                }
                Statement::Block(label, body) => match self.run(body) {
                    Err(Stop::Exit(target)) if target == *label => {}
                    other => other?,
                },
                Statement::Exit(label) => return Err(Stop::Exit(*label)),
                Statement::Loop(repeated) => loop {
                    self.run(&repeated.body)?;
                },
                _ => {}
            }
        }
        Ok(())
    }

    pub fn holds(&mut self, formula: &Term) -> bool {
        self.value(formula) == Value::Bool(true)
    }

    pub fn int(&mut self, term: &Term) -> BigInt {
        let Value::Int(value) = self.value(term) else { panic!("{term} is no integer") };
        value
    }

    fn with(&mut self, index: u32, value: BigInt, term: &Term) -> Value {
        self.bound.push((index, value));
        let result = self.value(term);
        self.bound.pop();
        result
    }

    pub fn value(&mut self, term: &Term) -> Value {
        match term.node() {
            Node::Bool(value) => Value::Bool(*value),
            Node::Int(value) => Value::Int(value.clone()),
            Node::Float(bits) if *term.sort() == Sort::Float32 => Value::Float(f32::from_bits(*bits as u32).into()),
            Node::Float(bits) => Value::Float(f64::from_bits(*bits)),
            Node::Variable(variable) => self.variables[variable.index as usize].clone(),
            Node::Bound(bound) => Value::Int(self.bound.iter().rfind(|it| it.0 == bound.index).unwrap().1.clone()),
            Node::Quantified { quantifier, bound, body, .. } => {
                let is_universal = *quantifier == Quantifier::ForAll;
                let all = QUANTIFIED
                    .into_iter()
                    .all(|it| self.with(bound[0].index, it.into(), body) == Value::Bool(is_universal));
                Value::Bool(all == is_universal)
            }
            Node::Fold { fold, index, from, to, body } => {
                let [from, to] = [from, to].map(|it| i64::try_from(self.int(it)).unwrap());
                let values = (from..to).map(|it| match self.with(index.index, it.into(), body) {
                    Value::Int(value) => value,
                    other => panic!("{other:?} is no integer"),
                });
                Value::Int(match fold {
                    Fold::Sum => values.sum(),
                    Fold::Product => values.product(),
                    Fold::Max => values.max().unwrap(),
                    Fold::Min => values.min().unwrap(),
                })
            }
            Node::Op(op, operands) => {
                let values: Vec<Value> = operands.iter().map(|it| self.value(it)).collect();
                operate(op, &values, term.sort())
            }
        }
    }
}

fn operate(op: &Op, values: &[Value], sort: &Sort) -> Value {
    use Value::{Bool, Int, Map};
    match (op, values) {
        (Op::Not, [Bool(value)]) => Bool(!value),
        (Op::And, _) => Bool(!values.contains(&Bool(false))),
        (Op::Or, _) => Bool(values.contains(&Bool(true))),
        (Op::Implies, [Bool(premise), Bool(conclusion)]) => Bool(!premise || *conclusion),
        (Op::Equal, [one, other]) => Bool(one == other),
        (Op::IfThenElse, [Bool(condition), then, otherwise]) => if *condition { then } else { otherwise }.clone(),
        (Op::Add, [Int(one), Int(other)]) => Int(one + other),
        (Op::Subtract, [Int(one), Int(other)]) => Int(one - other),
        (Op::Multiply, [Int(one), Int(other)]) => Int(one * other),
        (Op::Divide, [Int(one), Int(other)]) => Int(one / other),
        (Op::Remainder, [Int(one), Int(other)]) => Int(one % other),
        (Op::Less, [Int(one), Int(other)]) => Bool(one < other),
        (Op::LessOrEqual, [Int(one), Int(other)]) => Bool(one <= other),
        (Op::Wrap(width), [Int(value)]) => Int(wrapped(value.clone(), *width)),
        (Op::Bits(op, width), [Int(one), Int(other)]) => {
            Int(bits(*op, *width, one.try_into().unwrap(), other.try_into().unwrap()).into())
        }
        (Op::Float(op), _) => float(*op, values, *sort == Sort::Float32),
        (Op::ConstantMap, _) => Map(BTreeMap::new()),
        (Op::Select, [Map(map), Int(key)]) => Int(map.get(key).cloned().unwrap_or_default()),
        (Op::Store, [Map(map), Int(key), Int(value)]) => {
            let mut map = map.clone();
            map.insert(key.clone(), value.clone());
            map.retain(|_, value| *value != BigInt::ZERO);
            Map(map)
        }
        _ => panic!("{op:?} on {values:?}"),
    }
}

fn bits(op: BitOp, width: Width, one: i64, other: i64) -> i64 {
    let (narrow, distance) = (one as i32, other as u32);
    match (op, width == Width::INT) {
        (BitOp::And, _) => one & other,
        (BitOp::Or, _) => one | other,
        (BitOp::Xor, _) => one ^ other,
        (BitOp::ShiftLeft, true) => narrow.wrapping_shl(distance).into(),
        (BitOp::ShiftLeft, false) => one.wrapping_shl(distance),
        (BitOp::ShiftRight, true) => narrow.wrapping_shr(distance).into(),
        (BitOp::ShiftRight, false) => one.wrapping_shr(distance),
        (BitOp::ShiftRightUnsigned, true) => ((narrow as u32).wrapping_shr(distance) as i32).into(),
        (BitOp::ShiftRightUnsigned, false) => (one as u64).wrapping_shr(distance) as i64,
    }
}

fn float(op: FloatOp, values: &[Value], is_single: bool) -> Value {
    use Value::{Bool, Float, Int};
    let both = |one: f64, other: f64, single: fn(f32, f32) -> f32, double: fn(f64, f64) -> f64| {
        Float(if is_single { single(one as f32, other as f32).into() } else { double(one, other) })
    };
    match (op, values) {
        (FloatOp::Negate, [Float(value)]) => Float(-value),
        (FloatOp::Add, &[Float(one), Float(other)]) => both(one, other, |a, b| a + b, |a, b| a + b),
        (FloatOp::Subtract, &[Float(one), Float(other)]) => both(one, other, |a, b| a - b, |a, b| a - b),
        (FloatOp::Multiply, &[Float(one), Float(other)]) => both(one, other, |a, b| a * b, |a, b| a * b),
        (FloatOp::Divide, &[Float(one), Float(other)]) => both(one, other, |a, b| a / b, |a, b| a / b),
        (FloatOp::Remainder, &[Float(one), Float(other)]) => both(one, other, |a, b| a % b, |a, b| a % b),
        (FloatOp::Less, [Float(one), Float(other)]) => Bool(one < other),
        (FloatOp::LessOrEqual, [Float(one), Float(other)]) => Bool(one <= other),
        (FloatOp::Equal, [Float(one), Float(other)]) => Bool(one == other),
        (FloatOp::Convert, &[Float(value)]) => Float(if is_single { (value as f32).into() } else { value }),
        (FloatOp::Convert, [Int(value)]) => {
            let value = i64::try_from(value).unwrap();
            Float(if is_single { (value as f32).into() } else { value as f64 })
        }
        (FloatOp::ToInt(Width::INT), &[Float(value)]) => Int((value as i32).into()),
        (FloatOp::ToInt(_), &[Float(value)]) => Int((value as i64).into()),
        _ => panic!("{op:?} on {values:?}"),
    }
}
