//! The *quick search*, a small SMT solver that settles easy queries in this process. A fresh cvc5 takes milliseconds to
//! start, which is a method's whole time budget, while most queries need only a few dozen case splits. This search
//! gives up early, and cvc5 gets the rest.
//!
//! It splits only on what the formula's truth depends on, learns a clause from each conflict, bounds linear forms by the
//! simplex method, and adds congruence and integrality where a candidate model lacks them.

mod clauses;
mod encode;
mod floats;
mod fraction;
mod integers;
mod simplex;

use clauses::{Clauses, Literal};
use encode::{Encoding, Gate, Meaning, Operand};
use jvouch_wp::{Id, Sort, Terms, Value};
use rustc_hash::FxHashMap;
use simplex::{Column, Simplex};
use smallvec::SmallVec;

use crate::log::log;

/// How often one query may split on an integer.
const MOST_SPLITS: u32 = 300;
const SMALL_CROWD: u32 = 8;
/// How deep a formula is evaluated under the current values, to guess its truth value.
const HINT_DEPTH: u32 = 3;

/// The work ran out, or a number grew too large.
#[derive(Debug)]
pub struct GaveUp;

#[derive(Clone, Copy)]
enum Item {
    Formula(Literal),
    Number(Column),
}

/// The items that the formulas' truth depends on, in the order found. Those before `next` are *justified*: their inputs
/// explain their values.
#[derive(Default)]
struct Agenda {
    items: Vec<Item>,
    next: usize,
    /// The length of `items` and `next` when each decision was made.
    levels: Vec<(usize, usize)>,
    formulas: Vec<bool>,
    numbers: Vec<bool>,
}

impl Agenda {
    fn flag(&mut self, item: Item) -> &mut bool {
        match item {
            Item::Formula(literal) => &mut self.formulas[literal.variable()],
            Item::Number(column) => &mut self.numbers[column as usize],
        }
    }

    fn add(&mut self, item: Item) {
        if !std::mem::replace(self.flag(item), true) {
            self.items.push(item);
        }
    }

    fn truncate(&mut self, (length, next): (usize, usize)) {
        for at in length..self.items.len() {
            *self.flag(self.items[at]) = false;
        }
        self.items.truncate(length);
        self.next = next;
    }
}

#[derive(Default)]
pub struct Quick {
    clauses: Clauses,
    simplex: Simplex,
    encoding: Encoding,
    /// What must be justified in every query.
    roots: Vec<Literal>,
    agenda: Agenda,
    /// How many literals of the trail have been passed to the simplex.
    told: usize,
    /// The basic lemmas that it has asserted by itself, and those on the order of floats.
    pub operator_laws: Vec<Id>,
    pub order_laws: Vec<Id>,
}

impl Quick {
    pub fn with_seed(seed: u32) -> Quick {
        let mut quick = Quick::default();
        quick.clauses.seed = seed;
        quick
    }

    pub fn assert(&mut self, terms: &mut Terms, formula: Id) -> Result<(), GaveUp> {
        self.restart();
        let literal = self.formula(terms, formula)?;
        self.require(literal);
        Ok(())
    }

    fn require(&mut self, literal: Literal) {
        self.clauses.add(&[literal]);
        self.roots.push(literal);
    }

    /// Searches for a model. If there is one, returns the value of each application, listed after its operands.
    pub fn solve(&mut self, terms: &mut Terms, assumed: &[Id], work: u64) -> Result<Option<Vec<(Id, Value)>>, GaveUp> {
        self.restart();
        let assumed = assumed.iter().map(|it| self.formula(terms, *it)).collect::<Result<Vec<_>, _>>()?;
        let goal = self.all(&assumed);
        let (mut splits, mut restarts, limit) = (0, 0, self.work() + work);
        while self.search(goal, &mut splits, limit)? {
            if !self.add_congruences()? {
                log!(5, "    {splits} splits, {restarts} restarts, {} columns", self.encoding.meanings.len());
                return self.model(terms).map(Some);
            }
            restarts += 1;
        }
        Ok(None)
    }

    pub fn work(&self) -> u64 {
        self.clauses.work + self.simplex.work
    }

    fn backtrack(&mut self, level: usize) {
        if let Some(&saved) = self.agenda.levels.get(level) {
            self.agenda.truncate(saved);
            self.agenda.levels.truncate(level);
            self.clauses.backtrack(level);
            self.simplex.backtrack(level);
            self.told = self.told.min(self.clauses.trail.len());
        }
    }

    fn restart(&mut self) {
        self.backtrack(0);
        self.agenda.truncate((0, 0));
    }

    fn decide(&mut self, literal: Literal) {
        self.agenda.levels.push((self.agenda.items.len(), self.agenda.next));
        self.simplex.open_level();
        self.clauses.decide(literal);
    }

    fn grow_agenda(&mut self) {
        self.agenda.formulas.resize(self.encoding.gates.len(), false);
        self.agenda.numbers.resize(self.encoding.meanings.len(), false);
    }

    /// Whether the goal and the roots can be justified, with each function application treated as an independent
    /// variable.
    fn search(&mut self, goal: Literal, splits: &mut u32, limit: u64) -> Result<bool, GaveUp> {
        self.grow_agenda();
        [goal].iter().chain(&self.roots).for_each(|it| self.agenda.add(Item::Formula(*it)));
        while !self.clauses.is_contradictory {
            if self.work() > limit {
                return Err(GaveUp);
            }
            if let Some(conflict) = self.propagate(limit)? {
                if let Some((level, learnt)) = self.clauses.analyse(&conflict) {
                    self.backtrack(level);
                    self.clauses.learn(&learnt);
                }
                continue;
            }
            match self.clauses.value(goal) {
                Some(false) => break,
                None => self.decide(goal),
                Some(true) => {
                    let Some(literal) = self.next_case(splits)? else { return Ok(true) };
                    self.decide(literal);
                }
            }
        }
        Ok(false)
    }

    /// The literal to decide next, or `None` if the current values are a solution.
    fn next_case(&mut self, splits: &mut u32) -> Result<Option<Literal>, GaveUp> {
        if let Some(literal) = self.next_decision().or_else(|| self.collision()) {
            return Ok(Some(literal));
        }
        let Some(&first) = self.fractional().first() else { return Ok(None) };
        self.patch(first);
        let columns = self.fractional();
        if columns.is_empty() {
            return Ok(self.collision());
        }
        *splits += 1;
        if *splits > MOST_SPLITS { Err(GaveUp) } else { self.split(&columns, *splits).map(Some) }
    }

    /// Propagates clauses and bounds. On a conflict, returns a valid clause whose literals are all false.
    fn propagate(&mut self, limit: u64) -> Result<Option<Vec<Literal>>, GaveUp> {
        if let Some(conflict) = self.clauses.propagate() {
            return Ok(Some(conflict));
        }
        while let Some(&literal) = self.clauses.trail.get(self.told) {
            if let Gate::AtMost(column, bound) = self.encoding.gates[literal.variable()] {
                let (is_upper, bound) = (literal.is_positive(), bound + i128::from(!literal.is_positive()));
                if let Some(conflict) = self.simplex.restrict(column, is_upper, bound, literal) {
                    return Ok(Some(conflict));
                }
            }
            self.told += 1;
        }
        self.simplex.check(limit.saturating_sub(self.clauses.work))
    }

    fn next_decision(&mut self) -> Option<Literal> {
        while let Some(&item) = self.agenda.items.get(self.agenda.next) {
            self.clauses.work += 1;
            match item {
                Item::Formula(literal) => {
                    if let Some(decision) = self.justify(literal.positive()) {
                        return Some(decision);
                    }
                }
                Item::Number(column) => match &self.encoding.meanings[column as usize] {
                    Meaning::Sum(parts) => parts.iter().for_each(|part| self.agenda.add(Item::Number(part.0))),
                    Meaning::Defined(definition) => self.agenda.add(Item::Formula(*definition)),
                    &Meaning::Application(at) => self.add_arguments(at),
                },
            }
            self.agenda.next += 1;
        }
        None
    }

    /// Finds an equation that is assigned false but that the current values satisfy, and returns the negation of one of
    /// its two bounds. Other false equations need no decision.
    fn collision(&mut self) -> Option<Literal> {
        self.clauses.work += self.agenda.items.len() as u64 / 16;
        self.agenda.items.iter().find_map(|item| {
            let Item::Formula(literal) = item else { return None };
            let Gate::Equation(sides) = &self.encoding.gates[literal.variable()] else { return None };
            let is_met =
                self.clauses.value(literal.positive()) == Some(false) && sides.iter().all(|it| self.looks_true(*it, 0));
            is_met.then(|| !sides[usize::from(!sides[0].is_positive())])
        })
    }

    fn add_arguments(&mut self, application: usize) {
        for argument in &self.encoding.applications[application].arguments {
            match argument {
                Operand::Truth(literal) => self.agenda.add(Item::Formula(*literal)),
                Operand::Number(sum) => sum.parts.iter().for_each(|part| self.agenda.add(Item::Number(part.0))),
            }
        }
    }

    /// Puts on the agenda what gives a gate its value, or returns the decision that must come first.
    fn justify(&mut self, gate: Literal) -> Option<Literal> {
        let Some(holds) = self.clauses.value(gate) else { return Some(self.likely(gate)) };
        match &self.encoding.gates[gate.variable()] {
            // Which side is larger is decided only if the current values make them equal: see `collision`.
            Gate::Equation(sides) if !holds => {
                if let Gate::AtMost(column, _) = self.encoding.gates[sides[0].variable()] {
                    self.agenda.add(Item::Number(column));
                }
            }
            Gate::Equation(sides) => sides.iter().for_each(|it| self.agenda.add(Item::Formula(*it))),
            Gate::All(inputs) if holds => inputs.iter().for_each(|it| self.agenda.add(Item::Formula(*it))),
            Gate::All(inputs) => match inputs.iter().find(|it| self.clauses.value(**it) == Some(false)) {
                Some(input) => self.agenda.add(Item::Formula(*input)),
                None => {
                    let mut open = inputs.iter().filter(|it| self.clauses.value(**it).is_none());
                    return open
                        .clone()
                        .find(|it| !self.looks_true(**it, HINT_DEPTH))
                        .or(open.next_back())
                        .map(|it| !*it);
                }
            },
            &Gate::Choice(condition, then, otherwise) => {
                let Some(is_then) = self.clauses.value(condition) else { return Some(self.likely(condition)) };
                self.agenda.add(Item::Formula(condition));
                self.agenda.add(Item::Formula(if is_then { then } else { otherwise }));
            }
            &Gate::AtMost(column, _) => self.agenda.add(Item::Number(column)),
            &Gate::Application(at) => self.add_arguments(at),
        }
        None
    }

    fn likely(&self, literal: Literal) -> Literal {
        if self.looks_true(literal, HINT_DEPTH) { literal } else { !literal }
    }

    /// A guess at the literal's truth that agrees with the current values, so that deciding it needs no simplex work.
    fn looks_true(&self, literal: Literal, depth: u32) -> bool {
        if let Some(value) = self.clauses.value(literal) {
            return value;
        }
        let inner = |input: Literal| self.looks_true(input, depth - 1);
        let holds = match &self.encoding.gates[literal.variable()] {
            &Gate::AtMost(column, bound) => self.simplex.value(column).nearest() <= bound,
            Gate::Equation(sides) => sides.iter().all(|it| self.looks_true(*it, 0)),
            Gate::All(inputs) if depth > 0 && inputs.len() <= 8 => inputs.iter().all(|it| inner(*it)),
            &Gate::Choice(condition, then, otherwise) if depth > 0 => {
                inner(if inner(condition) { then } else { otherwise })
            }
            _ => self.clauses.last_value(literal.positive()),
        };
        holds == literal.is_positive()
    }

    fn value_of(&self, operand: &Operand) -> Result<i128, GaveUp> {
        match operand {
            Operand::Truth(literal) => Ok((self.clauses.value(*literal) == Some(true)).into()),
            Operand::Number(sum) => {
                let add = |total: i128, &(column, factor): &(Column, i128)| {
                    total.checked_add(self.simplex.value(column).as_integer()?.checked_mul(factor)?)
                };
                sum.parts.iter().try_fold(sum.constant, add).ok_or(GaveUp)
            }
        }
    }

    fn relevant_applications(&self) -> impl Iterator<Item = (usize, &encode::Application)> {
        self.encoding.applications.iter().enumerate().filter(|(_, application)| match &application.result {
            Operand::Truth(literal) => self.agenda.formulas[literal.variable()],
            Operand::Number(sum) => self.agenda.numbers[sum.parts[0].0 as usize],
        })
    }

    /// Adds a congruence constraint wherever a function has two values for equal arguments, and returns whether there
    /// were any.
    fn add_congruences(&mut self) -> Result<bool, GaveUp> {
        let (mut points, mut clashes) = (FxHashMap::default(), Vec::new());
        for (at, application) in self.relevant_applications().filter(|it| !it.1.arguments.is_empty()) {
            let point: SmallVec<[i128; 3]> =
                application.arguments.iter().map(|it| self.value_of(it)).collect::<Result<_, _>>()?;
            let value = self.value_of(&application.result)?;
            let (earlier, crowd) = points.entry((application.head, point)).or_insert(((at, value), 0));
            if earlier.1 != value {
                clashes.push((earlier.0, at));
                *crowd += 1;
                // If many applications clash at one point, compare each with its neighbour, so that all are separated
                // in one round.
                if *crowd > SMALL_CROWD {
                    *earlier = (at, value);
                }
            }
        }
        self.clauses.work += points.len() as u64;
        for &(one, other) in &clashes {
            self.restart();
            let law = self.congruence(one, other)?;
            self.require(law);
        }
        Ok(!clashes.is_empty())
    }

    fn model(&self, terms: &Terms) -> Result<Vec<(Id, Value)>, GaveUp> {
        let (mut values, mut tokens) = (Vec::new(), FxHashMap::default());
        for (_, application) in self.relevant_applications() {
            let (number, next) = (self.value_of(&application.result)?, tokens.len() as u32);
            // Floats are treated as opaque values here. That is enough to prove a goal, but does not give a real model.
            let is_float = |it: &Id| terms.sort(*it).is_float();
            if is_float(&application.term)
                || (!application.arguments.is_empty() && terms.operands(application.term).iter().any(is_float))
            {
                return Err(GaveUp);
            }
            values.push((
                application.term,
                match terms.sort(application.term) {
                    Sort::BOOL => Value::Bool(number != 0),
                    Sort::INT => Value::Int(number),
                    _ => Value::Token(*tokens.entry(number).or_insert(next)),
                },
            ));
        }
        Ok(values)
    }
}
