//! What the current path says of terms: truth values, ranges and equal terms. Every change can be undone.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::tags::Tag;
use crate::{Id, Interval, Linear, Op, Sort, Terms};

/// How far into a formula its truth is looked for.
const FORMULA_DEPTH: u32 = 4;
/// How many known inequalities are chained to bound a sum, and how many are tried at each link.
const CHAIN_LENGTH: u32 = 2;
const CHAIN_CHOICES: usize = 6;
const RECENT_RELATIONS: usize = 48;

enum Undo {
    Known(Id),
    Alias(Id),
    Range(Id, Interval),
    Relation,
    Tag(Id),
}

#[derive(Default)]
pub(crate) struct Facts {
    trail: Vec<Undo>,
    /// The linear forms with more than one term that have a known bound.
    relations: Vec<(Id, Linear)>,
    tags: FxHashMap<Id, Vec<Tag>>,
    /// How often facts have been undone. With the length of the trail, it identifies the present facts.
    undoings: usize,
    /// The ranges that chaining has given, each with the facts that it was found under.
    chained: RefCell<FxHashMap<Id, (Revision, Interval)>>,
}

/// The number of undoings and the length of the trail.
type Revision = (usize, usize);

impl Facts {
    pub fn tags(&self, term: Id) -> &[Tag] {
        self.tags.get(&term).map_or(&[], |it| it)
    }

    pub fn add_tag(&mut self, term: Id, tag: Tag) {
        self.tags.entry(term).or_default().push(tag);
        self.trail.push(Undo::Tag(term));
    }
}

impl Terms {
    /// A point for [`Terms::undo_to`].
    pub fn mark(&self) -> usize {
        self.facts.trail.len()
    }

    pub fn undo_to(&mut self, mark: usize) {
        self.facts.undoings += usize::from(mark < self.facts.trail.len());
        for undo in self.facts.trail.drain(mark..).rev() {
            match undo {
                Undo::Known(id) => self.info[id.index()].known = None,
                Undo::Alias(id) => self.info[id.index()].alias = None,
                Undo::Range(id, range) => self.info[id.index()].range = range,
                Undo::Relation => drop(self.facts.relations.pop()),
                Undo::Tag(id) => drop(self.facts.tags.get_mut(&id).and_then(Vec::pop)),
            }
        }
    }

    /// A simpler term that equals this one on the current path.
    pub fn settle(&mut self, id: Id) -> Id {
        let info = &self.info[id.index()];
        if let Some(alias) = info.alias {
            return self.settle(alias);
        }
        if let Some(value) = info.range.only_value() {
            return self.int(value);
        }
        if self.sort(id) == Sort::BOOL {
            return self.truth(id).map_or(id, |value| self.bool(value));
        }
        if matches!(self.op(id), Op::IfThenElse)
            && let Some(holds) = self.truth(self.operands(id)[0])
        {
            return self.settle(self.operands(id)[if holds { 1 } else { 2 }]);
        }
        id
    }

    pub fn truth(&self, formula: Id) -> Option<bool> {
        self.truth_within(formula, FORMULA_DEPTH)
    }

    fn truth_within(&self, formula: Id, depth: u32) -> Option<bool> {
        if let Some(known) = self.info[formula.index()].known {
            return Some(known);
        }
        let operands = self.operands(formula);
        let inner = |at: usize| self.truth_within(operands[at], depth.checked_sub(1)?);
        match *self.op(formula) {
            Op::Not => self.truth_within(operands[0], depth).map(|it| !it),
            Op::And => {
                let mut all = Some(true);
                for at in 0..operands.len() {
                    match inner(at) {
                        Some(false) => return Some(false),
                        None => all = None,
                        Some(true) => {}
                    }
                }
                all
            }
            Op::IfThenElse => match inner(0) {
                Some(holds) => inner(if holds { 1 } else { 2 }),
                None => inner(1).filter(|then| inner(2) == Some(*then)),
            },
            Op::Equal if self.sort(operands[0]) == Sort::BOOL => Some(inner(0)? == inner(1)?),
            Op::Either => inner(0).or_else(|| inner(1)),
            Op::AtMost(bound) => {
                let range = self.range_until(operands[0], |it| it.high <= bound || it.low > bound);
                if range.high <= bound { Some(true) } else { (range.low > bound).then_some(false) }
            }
            Op::Is(value) => {
                let range = self.range_until(operands[0], |it| !it.contains(value) || it.only_value().is_some());
                if range.contains(value) { range.only_value().map(|_| true) } else { Some(false) }
            }
            _ => None,
        }
    }

    /// The range of an integer on the current path, from the ranges of its parts.
    pub fn range(&self, id: Id) -> Interval {
        self.range_within(id, 2)
    }

    fn range_within(&self, id: Id, depth: u32) -> Interval {
        let recorded = self.info[id.index()].range;
        if depth == 0 || matches!(self.op(id), Op::Apply(_)) {
            return recorded;
        }
        recorded.meet(self.range_from(id, |operand| self.range_within(operand, depth - 1)))
    }

    /// The range, using known inequalities too if it does not already lie within `wanted`.
    pub(crate) fn range_towards(&self, id: Id, wanted: Interval) -> Interval {
        self.range_until(id, |range| range.is_within(wanted))
    }

    fn range_until(&self, id: Id, is_enough: impl Fn(Interval) -> bool) -> Interval {
        let range = self.range(id);
        if is_enough(range) || self.facts.relations.is_empty() || !self.is_closed(id) {
            return range;
        }
        let now = (self.facts.undoings, self.facts.trail.len());
        let known = self.facts.chained.borrow().get(&id).filter(|it| it.0 == now).map(|it| it.1);
        let chained = known.unwrap_or_else(|| self.range_of_sum(&self.linear(id)));
        self.facts.chained.borrow_mut().insert(id, (now, chained));
        range.meet(chained)
    }

    pub(crate) fn range_of_sum(&self, sum: &Linear) -> Interval {
        self.chained_range(sum, CHAIN_LENGTH, self.facts.relations.len())
    }

    /// Bounds a sum by writing it as multiples of forms with known bounds, plus a remainder. Only the first `available`
    /// forms are used.
    fn chained_range(&self, sum: &Linear, links: u32, available: usize) -> Interval {
        let parts = sum.parts.iter().map(|&(atom, coefficient)| self.range_within(atom, 1).scaled(coefficient));
        let mut range = parts.fold(Interval::point(sum.constant), Interval::plus);
        if links == 0 || sum.parts.is_empty() {
            return range;
        }
        let recent = self.facts.relations.iter().take(available).rev().take(RECENT_RELATIONS);
        let rests = recent.filter_map(|(id, form)| {
            let (own, known) = form.parts.iter().map(|part| (sum.coefficient(part.0), part.1)).find(|it| it.0 != 0)?;
            let factor = if known.abs() == 1 { own * known } else { (own % known == 0).then(|| own / known)? };
            let rest = sum.plus_scaled(-factor, form).filter(|rest| rest.parts.len() <= sum.parts.len())?;
            Some((self.info[id.index()].range.scaled(factor), rest))
        });
        for (used, rest) in rests.take(CHAIN_CHOICES) {
            range = range.meet(used.plus(self.chained_range(&rest, links - 1, available)));
        }
        range
    }

    /// Records a range that follows from the current path.
    pub(crate) fn note_range(&mut self, id: Id, range: Interval) {
        if self.is_closed(id) {
            self.narrow(id, range);
        }
    }

    /// Intersects the term's range with this one. Returns false if that leaves no value.
    fn narrow(&mut self, id: Id, range: Interval) -> bool {
        let old = self.info[id.index()].range;
        let new = old.meet(range);
        if new != old && !new.is_empty() {
            self.facts.trail.push(Undo::Range(id, old));
            self.info[id.index()].range = new;
        }
        !new.is_empty()
    }

    /// Records the truth value of a closed formula, with its plain consequences. False on a contradiction.
    pub fn learn(&mut self, formula: Id, value: bool) -> bool {
        if let Some(known) = self.info[formula.index()].known {
            return known == value;
        }
        let operands = self.children(formula);
        if matches!(self.op(formula), Op::Not) {
            return self.learn(operands[0], !value);
        }
        self.info[formula.index()].known = Some(value);
        self.facts.trail.push(Undo::Known(formula));
        match *self.op(formula) {
            Op::And if value => operands.iter().all(|it| self.learn(*it, true)),
            Op::And => {
                let open: SmallVec<[Id; 2]> =
                    operands.into_iter().filter(|it| self.truth(*it) != Some(true)).take(2).collect();
                !open.is_empty() && (open.len() > 1 || self.learn(open[0], false))
            }
            Op::IfThenElse => match self.truth(operands[0]) {
                Some(holds) => self.learn(operands[if holds { 1 } else { 2 }], value),
                None => true,
            },
            Op::Either => self.learn(operands[usize::from(!value)], value),
            Op::Equal => self.learn_equality(operands[0], operands[1], value),
            Op::AtMost(bound) if value => self.learn_range(operands[0], Interval::new(None, Some(bound))),
            Op::AtMost(bound) => self.learn_range(operands[0], Interval::new(Some(bound + 1), None)),
            Op::Is(constant) if value => self.learn_value(operands[0], constant),
            Op::Is(constant) => match self.range(operands[0]) {
                range if range.low == constant => {
                    let is_excluded = |value: &i128| {
                        self.find_comparison(Op::Is(*value), operands[0])
                            .is_some_and(|it| self.info[it.index()].known == Some(false))
                    };
                    self.learn_range(operands[0], Interval::new((constant + 1..).find(|it| !is_excluded(it)), None))
                }
                range if range.high == constant => {
                    self.learn_range(operands[0], Interval::new(None, Some(constant - 1)))
                }
                _ => true,
            },
            _ => true,
        }
    }

    fn learn_equality(&mut self, older: Id, newer: Id, equal: bool) -> bool {
        if self.sort(older) == Sort::BOOL {
            match (self.truth(older), self.truth(newer)) {
                (Some(value), _) => return self.learn(newer, value == equal),
                (_, Some(value)) => return self.learn(older, value == equal),
                _ => {}
            }
        }
        if equal && self.entry_sort(self.sort(older)).is_none() {
            self.tag_like(older, newer);
            self.tag_like(newer, older);
            self.alias(newer, older);
        } else if equal && self.is_update(older, newer) {
            self.alias(older, newer);
        }
        true
    }

    fn learn_value(&mut self, form: Id, constant: i128) -> bool {
        let sum = self.linear(form);
        self.tag_with_value(form, constant);
        if let Some(&(newest, sign)) = sum.parts.last().filter(|part| sum.parts.len() > 1 && part.1.abs() == 1) {
            let rest = self.sum(&Linear { constant: -constant, ..sum.without(newest) });
            let value = self.scaled(-sign, rest);
            self.alias(newest, value);
            if !self.learn_sum_range(value, self.range(newest)) {
                return false;
            }
        }
        self.learn_range(form, Interval::point(constant))
    }

    /// Rewrites a term to a value made of older terms for the rest of the path, unless that would hide facts about its
    /// uses.
    fn alias(&mut self, term: Id, value: Id) {
        let info = &self.info[term.index()];
        if self.head(term).is_some() && !info.is_argument && info.alias.is_none() && !self.is_quantified(value) {
            self.info[term.index()].alias = Some(value);
            self.facts.trail.push(Undo::Alias(term));
        }
    }

    fn learn_sum_range(&mut self, term: Id, range: Interval) -> bool {
        let sum = self.linear(term);
        if sum.parts.is_empty() || range == Interval::ALL {
            return range.contains(sum.constant);
        }
        let (factor, form) = sum.factored();
        let form = self.sum(&form);
        self.learn_range(form, range.plus(Interval::point(-sum.constant)).unscaled(factor))
    }

    fn learn_range(&mut self, form: Id, range: Interval) -> bool {
        if self.range(form).meet(range).is_empty() || !self.narrow(form, range) {
            return false;
        }
        if !matches!(self.op(form), Op::Sum(..)) {
            return self.revisit_relations(form);
        }
        let sum = self.linear(form);
        if !self.facts.relations.iter().rev().take(RECENT_RELATIONS).any(|it| it.0 == form) {
            self.facts.relations.push((form, sum.clone()));
            self.facts.trail.push(Undo::Relation);
        }
        self.narrow_parts(&sum, range)
    }

    /// Passes a term's new range on through the inequalities that were known before it, as in `x <= y && y <= 9`.
    fn revisit_relations(&mut self, atom: Id) -> bool {
        let recent = self.facts.relations.iter().rev().take(RECENT_RELATIONS);
        let related: Vec<_> = recent.filter(|it| it.1.coefficient(atom) != 0).take(CHAIN_CHOICES).cloned().collect();
        related.iter().all(|(form, sum)| self.narrow_parts(sum, self.info[form.index()].range))
    }

    /// Bounds each part of a short sum by the sum's range and those of the other parts.
    fn narrow_parts(&mut self, sum: &Linear, range: Interval) -> bool {
        sum.parts.len() > 4
            || sum.parts.iter().all(|&(atom, coefficient)| {
                let rest = self.chained_range(&sum.without(atom), 0, 0);
                self.narrow(atom, range.plus(rest.scaled(-1)).unscaled(coefficient))
            })
    }
}
