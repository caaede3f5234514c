//! Matches triggers against the relevant terms, treating terms with equal values in the model as equal. Linear
//! arguments are solved for their variable.

use jvouch_wp::{Id, Op, Role, Sort};
use smallvec::SmallVec;

use super::shape::{Shape, solvable, unwrapped};
use super::{Binding, Breadth, Origin, Round};
use crate::Obstacle;

const MOST_BINDINGS: usize = 1500;
/// Factorials and Fibonacci numbers overflow a `long` before this count.
const LARGEST_COUNT: i128 = 100;

#[derive(Clone)]
pub(super) struct Partial {
    pub values: SmallVec<[Option<Id>; 4]>,
    pub origin: Origin,
}

impl Round<'_> {
    /// The bindings for an active quantifier that have not been tried yet in this round.
    pub(super) fn new_bindings(&mut self, at: usize) -> Vec<(Binding, Origin)> {
        let (shape, origin) = (self.active[at].shape.clone(), self.active[at].origin);
        let available = |pattern: &Id| Some(self.ground.get(&self.terms.head(*pattern)?)?.len());
        let nested = self.terms.subterms(&shape.triggers.concat(), |it| !self.terms.is_closed(it));
        let count = nested.iter().filter_map(available).sum::<usize>() + shape.callers.len() * self.keys.len();
        let is_unmatched = shape.triggers.iter().all(Vec::is_empty) || shape.tallied.iter().any(Option::is_some);
        let is_checking = self.reach.breadth == Breadth::Values && shape.compared.is_some();
        let count = count
            + if is_unmatched { self.abstracted.len() + self.rounded.len() + self.folds.len() } else { 0 }
            + if is_checking { self.literals.len() } else { 0 };
        let previous = self.active[at].matched_against.replace(count);
        if previous == Some(count) {
            return Vec::new();
        }
        let empty = Partial { values: smallvec::smallvec![None; shape.binder.variables.len()], origin };
        let mut partials = Vec::new();
        for trigger in &shape.triggers {
            let mut matched = vec![empty.clone()];
            for pattern in trigger {
                matched = matched
                    .iter()
                    .flat_map(|it| self.matches_of(&shape, *pattern, None, it))
                    .take(MOST_BINDINGS)
                    .collect();
            }
            partials.extend(matched);
        }
        partials.extend(self.forward_steps(&shape, &empty));
        let mut bindings = self.completed(&shape, partials, empty);
        if (previous.is_none() || is_checking)
            && !shape.has_written_triggers
            && self.terms.role(self.active[at].quantifier) == Role::Plain
        {
            bindings.extend(self.range_bindings(&shape).into_iter().map(|it| (it, origin)));
        }
        if bindings.len() >= MOST_BINDINGS {
            self.doubt(Obstacle::Quantifiers);
        }
        bindings.retain(|it| self.active[at].tried.insert(it.0.clone()));
        bindings
    }

    /// Bindings that unfold a recursive function one step forward. If a map is read at the function's result, that read
    /// may well be its next step.
    fn forward_steps(&mut self, shape: &Shape, empty: &Partial) -> Vec<Partial> {
        let mut partials = Vec::new();
        for &call in &shape.callers {
            let results = self.terms.head(call).and_then(|it| self.ground.get(&it)).cloned().unwrap_or_default();
            for (result, _) in results {
                let class = self.class(result);
                if self.keys.contains(&class) {
                    partials.extend(self.matches_of(shape, call, Some(result), empty));
                }
            }
        }
        partials
    }

    /// Adds values that no trigger gives: those that the body equates a variable with, and the ends of its range.
    fn completed(&mut self, shape: &Shape, mut partials: Vec<Partial>, empty: Partial) -> Vec<(Binding, Origin)> {
        let count = empty.values.len();
        let is_open = !shape.has_written_triggers;
        let is_whole = |it: &Partial| it.values.iter().all(Option::is_some);
        if is_open || !partials.iter().all(is_whole) {
            let edges = self.edges(shape);
            if count == 1 || partials.is_empty() {
                partials.push(empty);
            }
            for (at, edges) in edges.iter().enumerate() {
                let is_unmatched = shape.triggers.iter().all(Vec::is_empty)
                    || (count > 1 && partials.iter().all(|it| it.values[at].is_none()));
                let mut others = shape.equals[at].clone();
                if is_unmatched || self.reach.breadth >= Breadth::Edges {
                    others.extend(edges);
                }
                if let Some(reads) = &shape.tallied[at] {
                    others.extend(self.tallied_values(reads));
                }
                if is_unmatched {
                    others.extend(self.operator_matches(shape, shape.binder.variables[at]));
                }
                // Two universal facts may contradict each other even if no term triggers either.
                if count == 1
                    && edges.is_empty()
                    && self.reach.breadth >= Breadth::Edges
                    && self.terms.sort(shape.binder.variables[0]) == Sort::INT
                {
                    others.push(Id::ZERO);
                }
                if is_unmatched && self.reach.breadth >= Breadth::Edges && shape.tallied[at].is_none() {
                    others.extend(self.symbols_of(self.terms.sort(shape.binder.variables[at])));
                }
                let varied = |partial: &Partial| -> Vec<Partial> {
                    let wanted = if partial.values[at].is_none() || (is_open && count > 1) { &others[..] } else { &[] };
                    let with = |value: &Id| {
                        let mut copy = partial.clone();
                        copy.values[at] = Some(*value);
                        copy
                    };
                    wanted.iter().map(with).collect()
                };
                let more: Vec<Partial> = partials.iter().flat_map(varied).take(MOST_BINDINGS).collect();
                partials.extend(more);
            }
        }
        partials.into_iter().filter_map(|it| Some((it.values.into_iter().collect::<Option<_>>()?, it.origin))).collect()
    }

    /// The values of the variable that turn a product, quotient or remainder in the body into one that is already
    /// relevant.
    fn operator_matches(&mut self, shape: &Shape, variable: Id) -> Vec<Id> {
        let mut values = Vec::new();
        for pattern in self.terms.subterms(&[shape.binder.body], |it| !self.terms.is_closed(it)) {
            let (op, wanted) = (self.terms.op(pattern).clone(), self.terms.children(pattern));
            if matches!(op, Op::Floor(_) | Op::Wrap { .. }) && wanted[0] == variable {
                let alike = self.rounded.iter().filter(|it| *self.terms.op(**it) == op);
                values.extend(alike.map(|it| self.terms.operands(*it)[0]));
            }
            let is_operator = matches!(op, Op::Product | Op::Quotient | Op::Remainder) && wanted.len() == 2;
            let Some(place) = wanted.iter().position(|it| *it == variable).filter(|_| is_operator) else { continue };
            for known in self.abstracted.clone() {
                let (operands, other) = (self.terms.children(known), wanted[1 - place]);
                if *self.terms.op(known) != op || operands.len() != 2 {
                    continue;
                }
                for side in [place, 1 - place].into_iter().take(if op == Op::Product { 2 } else { 1 }) {
                    let fits = other == variable || self.terms.is_closed(other) && self.same(other, operands[1 - side]);
                    values.extend((fits && !values.contains(&operands[side])).then_some(operands[side]));
                }
            }
        }
        values
    }

    /// Copies of the binding in which the variable that a definition counts down takes each value from 0 to its own, if
    /// that is small.
    pub(super) fn counted_down(&mut self, shape: &Shape, binding: &Binding) -> Vec<Binding> {
        let inner = self.terms.subterms(&[shape.binder.body], |it| !self.terms.is_closed(it));
        let is_nonlinear = inner.iter().any(|it| *self.terms.op(*it) == Op::Product);
        let variables = &shape.binder.variables;
        let counter = variables.iter().position(|it| inner.contains(&self.terms.offset(*it, -1)));
        let Some(at) = counter.filter(|_| is_nonlinear || self.reach.breadth >= Breadth::Edges) else {
            return Vec::new();
        };
        let count = self.model.integer(self.terms, binding[at]).filter(|it| *it <= LARGEST_COUNT).unwrap_or(-1);
        let fixed = |value| {
            let mut fixed = binding.clone();
            fixed[at] = self.terms.int(value);
            fixed
        };
        (0..=count).map(fixed).collect()
    }

    /// The first relevant constants of a sort, for a variable that nothing else suggests a value for.
    fn symbols_of(&self, sort: Sort) -> Vec<Id> {
        let all = self.ground.values().flatten().map(|it| it.0);
        let symbols = all.filter(|it| self.terms.sort(*it) == sort && self.terms.operands(*it).is_empty());
        symbols.take(12).chain((sort == Sort::INT).then_some(Id::ZERO)).collect()
    }

    /// The ways to extend `partial` so that the pattern is a relevant term, and equal to `target` if there is one.
    fn matches_of(&mut self, shape: &Shape, pattern: Id, target: Option<Id>, partial: &Partial) -> Vec<Partial> {
        let Some(function) = self.terms.head(pattern) else { return Vec::new() };
        let (arguments, mut found) = (self.terms.children(pattern), Vec::new());
        let count = self.ground.get(&function).map_or(0, Vec::len);
        'candidates: for at in 0..count {
            let (candidate, origin) = self.ground[&function][at];
            if target.is_some_and(|it| !self.same(it, candidate)) {
                continue;
            }
            let actuals = self.terms.children(candidate);
            for (argument, actual) in arguments.iter().zip(&actuals) {
                if self.terms.is_closed(*argument) && !self.same(*argument, *actual) {
                    continue 'candidates;
                }
            }
            let mut extended = vec![Partial { values: partial.values.clone(), origin: partial.origin.max(origin) }];
            for (&argument, &actual) in arguments.iter().zip(&actuals) {
                if self.terms.is_closed(argument) {
                    continue;
                } else if let Some(variable) = solvable(self.terms, argument) {
                    extended.retain_mut(|it| self.bind(shape, variable, argument, actual, it));
                } else if self.terms.head(argument).is_some() {
                    extended =
                        extended.iter().flat_map(|it| self.matches_of(shape, argument, Some(actual), it)).collect();
                }
            }
            found.extend(extended);
        }
        found
    }

    pub(super) fn same(&mut self, one: Id, other: Id) -> bool {
        one == other || self.class(one) == self.class(other)
    }

    /// Binds the variable so that `argument` equals `actual`. Returns false if it already has a different value.
    fn bind(&mut self, shape: &Shape, variable: Id, argument: Id, actual: Id, partial: &mut Partial) -> bool {
        // The variables of inner quantifiers match anything.
        let Some(at) = shape.binder.variables.iter().position(|it| *it == variable) else { return true };
        let argument = unwrapped(self.terms, argument);
        let value = if matches!(self.terms.op(argument), Op::Sum(..)) {
            let sum = self.terms.linear(argument);
            let (coefficient, rest) = (sum.coefficient(variable), self.terms.sum(&sum.without(variable)));
            let multiple = self.terms.minus(unwrapped(self.terms, actual), rest);
            let signed = self.terms.scaled(coefficient.signum(), multiple);
            self.terms.floor(signed, coefficient.abs())
        } else {
            actual
        };
        let held = *partial.values[at].get_or_insert(value);
        self.same(held, value)
    }
}
