//! From formulas to gates, clauses and columns. Values of every sort but `bool` are numbers.

use jvouch_wp::{Id, Op, Sort, Terms};
use num_integer::gcd;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::clauses::Literal;
use super::simplex::Column;
use super::{GaveUp, Quick};
use crate::smt::{is_abstracted, is_opaque};

type Parts = SmallVec<[(Column, i128); 2]>;

/// Keeps every sum and negation of a few numbers from overflowing.
const LARGEST: u128 = 1 << 120;

const BLOCK: usize = 8;

#[derive(Clone, Default)]
pub struct Sum {
    pub constant: i128,
    /// In the order of the columns.
    pub parts: Parts,
}

impl Sum {
    pub fn of(column: Column) -> Sum {
        Sum { constant: 0, parts: smallvec::smallvec![(column, 1)] }
    }

    pub fn plus_scaled(mut self, factor: i128, other: &Sum) -> Result<Sum, GaveUp> {
        let add = |base: i128, value: i128| {
            value
                .checked_mul(factor)
                .and_then(|it| it.checked_add(base))
                .filter(|it| it.unsigned_abs() < LARGEST)
                .ok_or(GaveUp)
        };
        self.constant = add(self.constant, other.constant)?;
        for &(column, coefficient) in &other.parts {
            match self.parts.binary_search_by_key(&column, |it| it.0) {
                Ok(at) => self.parts[at].1 = add(self.parts[at].1, coefficient)?,
                Err(at) => self.parts.insert(at, (column, add(0, coefficient)?)),
            }
        }
        self.parts.retain(|it| it.1 != 0);
        Ok(self)
    }
}

#[derive(Clone)]
pub enum Operand {
    Truth(Literal),
    Number(Sum),
}

/// What a Boolean variable stands for.
pub enum Gate {
    All(SmallVec<[Literal; 4]>),
    Choice(Literal, Literal, Literal),
    /// Both bounds of an equation on a column.
    Equation([Literal; 2]),
    AtMost(Column, i128),
    Application(usize),
}

/// What a column stands for.
pub enum Meaning {
    Sum(Parts),
    /// A column whose value is uniquely determined by this asserted formula.
    Defined(Literal),
    Application(usize),
}

pub struct Application {
    pub term: Id,
    /// Identifies the function, and so is equal for all its applications.
    pub head: usize,
    pub arguments: Vec<Operand>,
    pub result: Operand,
}

pub struct Encoding {
    pub gates: Vec<Gate>,
    pub meanings: Vec<Meaning>,
    pub applications: Vec<Application>,
    operands: FxHashMap<Id, Operand>,
    heads: FxHashMap<(Op, usize, Sort, Sort), usize>,
    conjunctions: FxHashMap<SmallVec<[Literal; 4]>, Literal>,
    sums: FxHashMap<Parts, Column>,
    blocks: FxHashMap<Parts, Sum>,
    /// For each column, its bounds in order.
    bounds: Vec<Vec<(i128, Literal)>>,
    /// The abstracted terms whose basic lemmas have not been asserted yet.
    abstracted: Vec<Id>,
}

impl Default for Encoding {
    fn default() -> Encoding {
        let (meanings, applications, operands, heads, conjunctions, sums, blocks, bounds, abstracted) =
            Default::default();
        let gates = vec![Gate::All(SmallVec::new())];
        Encoding { gates, meanings, applications, operands, heads, conjunctions, sums, blocks, bounds, abstracted }
    }
}

impl Quick {
    /// Encodes a formula, and asserts the basic lemmas of the abstracted terms in it.
    pub(super) fn formula(&mut self, terms: &mut Terms, formula: Id) -> Result<Literal, GaveUp> {
        let literal = self.truth(terms, formula)?;
        while let Some(term) = self.encoding.abstracted.pop() {
            let basic =
                if is_abstracted(terms.op(term)) { crate::refine::basic_lemmas(terms, term) } else { Vec::new() };
            let order = super::floats::order_lemmas(terms, term);
            self.operator_laws.extend(&basic);
            self.order_laws.extend(&order);
            for lemma in basic.into_iter().chain(order) {
                let lemma = self.truth(terms, lemma)?;
                self.require(lemma);
            }
        }
        Ok(literal)
    }

    fn gate(&mut self, gate: Gate) -> Literal {
        self.encoding.gates.push(gate);
        self.clauses.fresh()
    }

    fn column(&mut self, column: Column, meaning: Meaning) -> Column {
        self.encoding.meanings.push(meaning);
        self.encoding.bounds.push(Vec::new());
        column
    }

    pub(super) fn all(&mut self, inputs: &[Literal]) -> Literal {
        let inputs: SmallVec<[Literal; 4]> = inputs.iter().copied().filter(|it| *it != Literal::TRUE).collect();
        match inputs[..] {
            [] => return Literal::TRUE,
            [only] => return only,
            _ => {}
        }
        if let Some(known) = self.encoding.conjunctions.get(&inputs) {
            return *known;
        }
        let all = self.gate(Gate::All(inputs.clone()));
        inputs.iter().for_each(|input| self.clauses.add(&[!all, *input]));
        self.clauses.add(&inputs.iter().map(|it| !*it).chain([all]).collect::<SmallVec<[Literal; 8]>>());
        self.encoding.conjunctions.insert(inputs, all);
        all
    }

    fn choice(&mut self, condition: Literal, then: Literal, otherwise: Literal) -> Literal {
        let choice = self.gate(Gate::Choice(condition, then, otherwise));
        for (taken, branch) in [(condition, then), (!condition, otherwise)] {
            self.clauses.add(&[!taken, !branch, choice]);
            self.clauses.add(&[!taken, branch, !choice]);
        }
        choice
    }

    /// `column <= bound`, tied to the nearest other bounds.
    fn bound(&mut self, column: Column, bound: i128) -> Literal {
        let at = match self.encoding.bounds[column as usize].binary_search_by_key(&bound, |it| it.0) {
            Ok(at) => return self.encoding.bounds[column as usize][at].1,
            Err(at) => at,
        };
        let literal = self.gate(Gate::AtMost(column, bound));
        let bounds = &mut self.encoding.bounds[column as usize];
        bounds.insert(at, (bound, literal));
        for pair in bounds[at.saturating_sub(1)..bounds.len().min(at + 2)].windows(2) {
            self.clauses.add_pair([!pair[0].1, pair[1].1]);
        }
        literal
    }

    /// `sum <= bound`.
    pub(super) fn at_most(&mut self, sum: &Sum, bound: i128) -> Result<Literal, GaveUp> {
        let slack = bound - sum.constant;
        let Some(first) = sum.parts.first() else { return Ok(if slack >= 0 { Literal::TRUE } else { !Literal::TRUE }) };
        let divisor = sum.parts.iter().fold(0, |all, it| gcd(it.1, all));
        let (factor, slack) =
            (divisor * first.1.signum(), if divisor == 1 { slack } else { slack.div_euclid(divisor) });
        let form: Parts =
            sum.parts.iter().map(|it| (it.0, if divisor == 1 { it.1 * factor } else { it.1 / factor })).collect();
        let column = match self.encoding.sums.get(&form) {
            _ if form.len() == 1 => first.0,
            Some(known) => *known,
            None => {
                let column = self.simplex.add_sum(&form);
                self.encoding.sums.insert(form.clone(), column);
                self.column(column, Meaning::Sum(form))
            }
        };
        Ok(if factor > 0 { self.bound(column, slack) } else { !self.bound(column, -slack - 1) })
    }

    fn between(&mut self, sum: &Sum, low: i128, high: i128) -> Result<Literal, GaveUp> {
        let sides = [self.at_most(sum, high)?, !self.at_most(sum, low - 1)?];
        let both = self.all(&sides);
        if low == high && !sides.contains(&both) && sides.iter().all(|it| it.variable() != 0) {
            self.encoding.gates[both.variable()] = Gate::Equation(sides);
        }
        Ok(both)
    }

    fn equal(&mut self, one: &Operand, other: &Operand) -> Result<Literal, GaveUp> {
        match (one, other) {
            (&Operand::Truth(one), &Operand::Truth(other)) => Ok(self.choice(one, other, !other)),
            (Operand::Number(one), Operand::Number(other)) => self.between(&one.clone().plus_scaled(-1, other)?, 0, 0),
            _ => Err(GaveUp),
        }
    }

    /// The formula which says that two applications of one function are equal if their arguments are.
    pub(super) fn congruence(&mut self, one: usize, other: usize) -> Result<Literal, GaveUp> {
        let [one, other] = [one, other].map(|at| &self.encoding.applications[at]);
        let pairs: Vec<(Operand, Operand)> =
            one.arguments.iter().cloned().zip(other.arguments.iter().cloned()).collect();
        let results = (one.result.clone(), other.result.clone());
        let mut broken = vec![!self.equal(&results.0, &results.1)?];
        for (one, other) in &pairs {
            broken.push(self.equal(one, other)?);
        }
        Ok(!self.all(&broken))
    }

    fn truth(&mut self, terms: &Terms, formula: Id) -> Result<Literal, GaveUp> {
        if let Operand::Truth(literal) = self.operand(terms, formula)? { Ok(literal) } else { Err(GaveUp) }
    }

    fn number(&mut self, terms: &Terms, term: Id) -> Result<Sum, GaveUp> {
        if let Operand::Number(sum) = self.operand(terms, term)? { Ok(sum) } else { Err(GaveUp) }
    }

    fn operand(&mut self, terms: &Terms, id: Id) -> Result<Operand, GaveUp> {
        if let Some(known) = self.encoding.operands.get(&id) {
            return Ok(known.clone());
        }
        let op = terms.op(id);
        let operand =
            if is_abstracted(op) || is_opaque(op) || matches!(op, Op::Apply(_) | Op::Float(_) | Op::Floating(_)) {
                self.application(terms, id)?
            } else if terms.sort(id) == Sort::BOOL {
                Operand::Truth(self.connective(terms, id)?)
            } else {
                Operand::Number(self.arithmetic(terms, id)?)
            };
        self.encoding.operands.insert(id, operand.clone());
        Ok(operand)
    }

    fn application(&mut self, terms: &Terms, term: Id) -> Result<Operand, GaveUp> {
        let op = terms.op(term);
        let operands = if is_opaque(op) { &[] } else { terms.operands(term) };
        let arguments = operands.iter().map(|it| self.operand(terms, *it)).collect::<Result<_, _>>()?;
        let (next, at) = (self.encoding.heads.len(), self.encoding.applications.len());
        let signature = |first: &Id| (op.clone(), operands.len(), terms.sort(*first), terms.sort(term));
        let head =
            operands.first().map_or(usize::MAX, |first| *self.encoding.heads.entry(signature(first)).or_insert(next));
        let result = if terms.sort(term) == Sort::BOOL {
            Operand::Truth(self.gate(Gate::Application(at)))
        } else {
            // Maps and opaque values start with distinct values, so that they become equal only if a constraint forces
            // it.
            let column = self.simplex.add_column(if terms.sort(term) == Sort::INT { 0 } else { at as i128 });
            Operand::Number(Sum::of(self.column(column, Meaning::Application(at))))
        };
        self.encoding.applications.push(Application { term, head, arguments, result: result.clone() });
        self.encoding
            .abstracted
            .extend((is_abstracted(op) || matches!(op, Op::Float(_) | Op::Floating(_))).then_some(term));
        Ok(result)
    }

    fn connective(&mut self, terms: &Terms, id: Id) -> Result<Literal, GaveUp> {
        let operands = terms.operands(id);
        match *terms.op(id) {
            Op::AtMost(bound) => self.number(terms, operands[0]).and_then(|it| self.at_most(&it, bound)),
            Op::Is(value) => self.number(terms, operands[0]).and_then(|it| self.between(&it, value, value)),
            Op::Equal => {
                let (one, other) = (self.operand(terms, operands[0])?, self.operand(terms, operands[1])?);
                self.equal(&one, &other)
            }
            ref op => {
                let inputs: SmallVec<[Literal; 4]> =
                    operands.iter().map(|it| self.truth(terms, *it)).collect::<Result<_, _>>()?;
                match op {
                    Op::Bool(value) => Ok(if *value { Literal::TRUE } else { !Literal::TRUE }),
                    Op::Not => Ok(!inputs[0]),
                    Op::And => Ok(self.all(&inputs)),
                    Op::IfThenElse => Ok(self.choice(inputs[0], inputs[1], inputs[2])),
                    _ => Err(GaveUp),
                }
            }
        }
    }

    fn arithmetic(&mut self, terms: &Terms, id: Id) -> Result<Sum, GaveUp> {
        let operands = terms.operands(id);
        match *terms.op(id) {
            Op::Sum(constant, ref coefficients) if constant.unsigned_abs() < LARGEST => {
                let add = |sum: Sum, (operand, factor): (&Id, &i128)| {
                    sum.plus_scaled(*factor, &self.number(terms, *operand)?)
                };
                let mut sum = operands.iter().zip(coefficients).try_fold(Sum { constant, parts: Parts::new() }, add)?;
                while sum.parts.len() > 2 * BLOCK {
                    let block = self.named(sum.parts.drain(..BLOCK).collect())?;
                    sum = sum.plus_scaled(1, &block)?;
                }
                Ok(sum)
            }
            Op::IfThenElse => {
                let condition = self.truth(terms, operands[0])?;
                let (then, otherwise) = (self.operand(terms, operands[1])?, self.operand(terms, operands[2])?);
                self.defined(|this, value| {
                    // Asserting the range of a lookup table directly saves a case split over its entries.
                    let range = terms.own_range(id);
                    let is_table = operands[1..].iter().all(|it| *terms.op(*it) == Op::IfThenElse);
                    if let Some((low, high)) =
                        range.lower().zip(range.upper()).filter(|it| is_table && it.1 - it.0 < 1 << 64)
                    {
                        let is_within = this.between(value, low, high)?;
                        this.clauses.add(&[is_within]);
                    }
                    let value = Operand::Number(value.clone());
                    let (then, otherwise) = (this.equal(&value, &then)?, this.equal(&value, &otherwise)?);
                    Ok(this.choice(condition, then, otherwise))
                })
            }
            Op::Floor(divisor) => self.number(terms, operands[0]).and_then(|it| self.periods(&it, 0, divisor)),
            Op::Wrap { low, size } => {
                let operand = self.number(terms, operands[0])?;
                let periods = self.periods(&operand, low, size)?;
                operand.plus_scaled(-size, &periods)
            }
            _ => Err(GaveUp),
        }
    }

    /// A shared column for part of a long sum. Long sums mostly have common prefixes, as the counts of allocated
    /// objects do.
    fn named(&mut self, parts: Parts) -> Result<Sum, GaveUp> {
        if let Some(known) = self.encoding.blocks.get(&parts) {
            return Ok(known.clone());
        }
        let sum = Sum { constant: 0, parts: parts.clone() };
        let name = self.defined(|this, name| this.between(&sum.plus_scaled(-1, name)?, 0, 0))?;
        self.encoding.blocks.insert(parts, name.clone());
        Ok(name)
    }

    /// How many times `size` must be taken from the sum to bring it into `low..low + size`.
    fn periods(&mut self, sum: &Sum, low: i128, size: i128) -> Result<Sum, GaveUp> {
        self.defined(|this, periods| this.between(&sum.clone().plus_scaled(-size, periods)?, low, low + size - 1))
    }

    fn defined(&mut self, define: impl FnOnce(&mut Self, &Sum) -> Result<Literal, GaveUp>) -> Result<Sum, GaveUp> {
        let column = self.simplex.add_column(0);
        let value = Sum::of(self.column(column, Meaning::Defined(Literal::TRUE)));
        let definition = define(self, &value)?;
        self.clauses.add(&[definition]);
        self.encoding.meanings[column as usize] = Meaning::Defined(definition);
        Ok(value)
    }
}
