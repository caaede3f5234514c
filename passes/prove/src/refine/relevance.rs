//! Walks the part of a formula that gives it its value in the model, and notes the terms and quantifiers there.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use jvouch_wp::{Function, Id, Interval, Meaning, Op, Role, Sort};
use rustc_hash::FxHashSet;

use super::shape::Shape;
use super::{Active, Binding, Origin, Round};
use crate::Obstacle;
use crate::smt::is_abstracted;

impl Round<'_> {
    fn first_visit(&mut self, id: Id, bit: u8) -> bool {
        if self.visited.len() <= id.index() {
            self.visited.resize(self.terms.count() + 64, 0);
        }
        let is_first = self.visited[id.index()] & bit == 0;
        self.visited[id.index()] |= bit;
        is_first
    }

    /// Marks the formula as relevant with this truth value. The model may disagree, if the formula comes from a new
    /// lemma.
    pub(super) fn need(&mut self, formula: Id, value: bool, origin: Origin) {
        if !self.first_visit(formula, 1 << u8::from(value)) {
            return;
        }
        let operands = self.terms.children(formula);
        if matches!(self.terms.op(formula), Op::AtMost(_) | Op::Is(_)) && self.truth(formula) == Some(value) {
            self.literals.push(self.terms.signed(formula, value));
        }
        match *self.terms.op(formula) {
            Op::Not => self.need(operands[0], !value, origin),
            Op::And if value => operands.into_iter().for_each(|it| self.need(it, true, origin)),
            Op::And => self.need_one_false(&operands, origin),
            Op::IfThenElse => {
                self.branches(&operands, origin).into_iter().flatten().for_each(|it| self.need(it, value, origin));
            }
            Op::Equal if self.terms.sort(operands[0]) == Sort::BOOL => {
                for (side, other) in [(operands[0], operands[1]), (operands[1], operands[0])] {
                    match (self.truth(side), self.truth(other)) {
                        (None, Some(other)) => self.need(side, other == value, origin),
                        _ => self.visit(side, origin),
                    }
                }
            }
            Op::Either => {
                let premise = self.terms.signed(formula, value);
                let conclusion = self.terms.signed(operands[usize::from(!value)], value);
                self.conclude(premise, conclusion, origin, Obstacle::Quantifiers);
            }
            Op::AtMost(bound) => {
                let range = if value { Interval::new(None, Some(bound)) } else { Interval::new(Some(bound + 1), None) };
                self.bounds.push((operands[0], range));
                self.visit(operands[0], origin);
            }
            Op::ForAll(_) if value => self.activate(formula, origin),
            Op::ForAll(_) => self.witness(formula, origin),
            _ => self.visit_operator(formula, origin),
        }
    }

    fn need_one_false(&mut self, operands: &[Id], origin: Origin) {
        let mut best = None;
        for &operand in operands {
            if self.truth(operand) == Some(false) {
                let cost = (self.terms.is_quantified(operand), operand);
                best = Some(best.map_or(cost, |best: (bool, Id)| best.min(cost)));
            }
        }
        if let Some((_, cheapest)) = best {
            return self.need(cheapest, false, origin);
        }
        for &operand in operands {
            if self.truth(operand).is_none() {
                self.need(operand, false, origin);
            }
        }
    }

    /// Visits the condition, and returns the branches that it leaves possible.
    fn branches(&mut self, operands: &[Id], origin: Origin) -> [Option<Id>; 2] {
        self.visit(operands[0], origin);
        let holds = self.truth(operands[0]);
        [(holds != Some(false)).then_some(operands[1]), (holds != Some(true)).then_some(operands[2])]
    }

    /// Marks the term as relevant, whatever its value is.
    pub(super) fn visit(&mut self, term: Id, origin: Origin) {
        if self.terms.sort(term) == Sort::BOOL {
            let value = self.truth(term);
            [true, false].into_iter().filter(|it| value != Some(!it)).for_each(|it| self.need(term, it, origin));
        } else if self.first_visit(term, 1) {
            match self.terms.op(term) {
                Op::IfThenElse => {
                    let operands = self.terms.children(term);
                    self.branches(&operands, origin).into_iter().flatten().for_each(|it| self.visit(it, origin));
                }
                Op::Store | Op::ConstantMap => {}
                _ => self.visit_operator(term, origin),
            }
        }
    }

    fn visit_operator(&mut self, term: Id, origin: Origin) {
        let operands = self.terms.children(term);
        operands.iter().for_each(|it| self.visit(*it, origin));
        if is_abstracted(self.terms.op(term)) {
            self.abstracted.push(term);
        }
        if matches!(self.terms.op(term), Op::Floor(_) | Op::Wrap { low: 0, .. }) {
            self.rounded.push(term);
        }
        let Some(function) = self.terms.head(term) else { return };
        let classes = operands.iter().map(|it| self.role_of(*it)).collect();
        match self.congruent.entry((function, classes)) {
            Entry::Occupied(earlier) => return self.duplicates.push((term, *earlier.get())),
            Entry::Vacant(place) => place.insert(term),
        };
        self.ground.entry(function).or_default().push((term, origin));
        self.note_application(term, Some(origin));
        match *self.terms.meaning(function) {
            Meaning::Fold(..) => self.folds.push((term, origin)),
            Meaning::Entry(map) => {
                let key = operands.last().filter(|_| origin == Origin(0)).map(|it| self.class(*it));
                self.keys.extend(key);
                self.visit_read_map(term, map, origin);
            }
            _ => {}
        }
    }

    /// A read of a map that is itself a function's value makes that value relevant, for triggers and definitions.
    fn visit_read_map(&mut self, entry: Id, map: Function, origin: Origin) {
        let operands = self.terms.children(entry);
        if operands.len() > 1 {
            let sort = jvouch_ir::Sort::map(self.terms.source_sort(self.terms.sort(entry)).clone());
            let sort = self.terms.sort_of(&sort);
            let map = self.terms.apply(map, &operands[..operands.len() - 1], sort);
            self.visit(map, origin);
        }
    }

    fn shape(&mut self, quantifier: Id) -> Rc<Shape> {
        let definitions = &self.library.definitions;
        let analyse = || Rc::new(Shape::of(self.terms, quantifier, definitions));
        self.library.shapes.entry(quantifier).or_insert_with(analyse).clone()
    }

    fn activate(&mut self, quantifier: Id, origin: Origin) {
        if self.terms.role(quantifier) == Role::Background && !self.model.is_real {
            return;
        }
        let shape = self.shape(quantifier);
        shape.anchors.iter().for_each(|it| self.visit(*it, origin));
        shape.triggers.iter().flatten().for_each(|it| self.note_application(*it, None));
        self.active.push(Active { quantifier, shape, origin, tried: FxHashSet::default(), matched_against: None });
    }

    /// Introduces witnesses (Skolem constants) for a false quantifier. One may be chosen as the least counterexample,
    /// which gives an induction hypothesis.
    fn witness(&mut self, quantifier: Id, origin: Origin) {
        let shape = self.shape(quantifier);
        let (body, variables) = (shape.binder.body, &shape.binder.variables);
        let mut name = |(at, variable): (u32, &Id)| {
            self.terms.symbol(Meaning::Witness(quantifier, at), self.terms.sort(*variable))
        };
        let witnesses: Binding = (0..).zip(variables).map(&mut name).collect();
        let (premise, instance) = (self.terms.not(quantifier), self.instance(body, variables, witnesses.clone()));
        let broken = self.terms.not(instance);
        self.conclude(premise, broken, origin, Obstacle::Quantifiers);
        let Some(induction) = shape.induction else { return };
        let mut earlier = witnesses;
        earlier[induction.variable] = self.terms.offset(earlier[induction.variable], -1);
        if induction.is_independent && variables.len() > 1 {
            let general = self.terms.substitute(body, &[variables[induction.variable]], &[earlier[induction.variable]]);
            let general = self.terms.for_all(variables, &[], general);
            self.conclude(premise, general, origin, Obstacle::Recursion);
        }
        let hypothesis = self.instance(body, variables, earlier);
        self.conclude(premise, hypothesis, origin, Obstacle::Recursion);
    }
}
