//! Candidate invariants about the part of a range that a counter has visited, drawn from the obligations and the loop's
//! body.

use jvouch_ir::Fold;
use jvouch_wp::{Id, Meaning, Op, Sort};

use super::{Proposer, Quantity, entry_at, written_keys};

impl Proposer<'_> {
    pub(super) fn visited_ranges(&mut self) {
        for quantity in self.quantities.clone() {
            let change = self.change_range(quantity);
            let directions = [(true, change.high > 0), (false, change.low < 0)];
            let is_counter = change.low >= 0 || change.high <= 0 || self.is_tested(quantity);
            for (is_rising, _) in directions.into_iter().filter(|it| it.1 && is_counter) {
                self.aims.clone().into_iter().for_each(|aim| self.restrict_aim(aim, quantity, is_rising));
            }
            if quantity.step.is_some_and(|it| it.abs() == 1) {
                self.generalise_round(quantity);
            }
        }
        for aim in self.aims.clone().into_iter().filter(|it| self.terms.is_quantified(*it)).collect::<Vec<_>>() {
            self.guesses.push(aim);
        }
    }

    fn is_tested(&self, quantity: Quantity) -> bool {
        let is_test = |it: &&Id| matches!(self.terms.op(self.terms.literal(**it).0), Op::AtMost(_));
        self.summary
            .round
            .iter()
            .find(is_test)
            .is_some_and(|it| self.terms.subterms(&[*it], |_| true).contains(&quantity.at_head))
    }

    /// Cuts each range in an obligation down to what the counter has passed.
    fn restrict_aim(&mut self, aim: Id, counter: Quantity, is_rising: bool) {
        let parts = self.terms.subterms(&[aim], |it| self.terms.binder(it).is_none());
        for part in parts {
            for offset in [0, 1] {
                let edge = self.terms.offset(counter.at_head, offset);
                let Some(restricted) = self.restricted(part, edge, is_rising) else { break };
                let so_far = self.terms.replace(aim, &[(part, restricted)]);
                self.guesses.push(so_far);
                if offset == 0 && self.needs_an_element(aim, part) {
                    let unchanged: Vec<Id> =
                        self.quantities.iter().map(|it| self.terms.equal(it.at_head, it.on_entry)).collect();
                    let (is_first_round, unchanged) =
                        (self.terms.equal(counter.at_head, counter.on_entry), self.terms.and(&unchanged));
                    self.guesses.push(self.terms.choose(is_first_round, unchanged, so_far));
                }
                if self.terms.sort(part) == Sort::BOOL && self.terms.literal(aim).0 != part {
                    self.guesses.push(restricted);
                }
            }
        }
    }

    /// Whether the part is a maximum, a minimum or an existential claim, none of which an empty range can satisfy.
    fn needs_an_element(&self, aim: Id, part: Id) -> bool {
        let meaning = self.terms.head(part).map(|it| self.terms.meaning(it));
        matches!(meaning, Some(Meaning::Fold(Fold::Max | Fold::Min, _)))
            || aim != part && self.terms.literal(aim).0 == part
    }

    fn restricted(&mut self, part: Id, edge: Id, is_rising: bool) -> Option<Id> {
        if let Some(function) = self.terms.head(part) {
            let &[from, to] = self.terms.operands(part) else { return None };
            let range = if is_rising { [from, edge] } else { [edge, to] };
            return matches!(self.terms.meaning(function), Meaning::Fold(..)).then(|| self.terms.rebuild(part, &range));
        }
        let binder =
            self.terms.binder(part).filter(|it| it.variables.iter().all(|it| self.terms.sort(*it) == Sort::INT))?;
        let passed = |variable: &Id| {
            if is_rising { self.terms.less(*variable, edge) } else { self.terms.at_most(edge, *variable) }
        };
        let passed: Vec<Id> = binder.variables.iter().map(passed).collect();
        let passed = self.terms.and(&passed);
        let body = self.terms.implies(passed, binder.body);
        Some(self.terms.for_all(&binder.variables, &[], body))
    }

    /// Proposes that what one iteration tests and writes holds for all earlier iterations, and that what later ones
    /// write is still unchanged.
    fn generalise_round(&mut self, counter: Quantity) {
        let (index, step) = (self.terms.bound(0, Sort::INT), counter.step.unwrap_or(1));
        let distance = self.terms.minus(index, counter.on_entry);
        let mut at_index = Vec::new();
        for quantity in self.quantities.clone() {
            at_index.extend(
                quantity
                    .step
                    .map(|it| (quantity.at_head, self.terms.plus_scaled(quantity.on_entry, it * step, distance))),
            );
        }
        let [first, now, each] = [counter.on_entry, counter.at_head, index].map(|it| self.terms.scaled(step, it));
        let passed = [self.terms.at_most(first, each), self.terms.less(each, now)];
        let (visited, ahead) = (self.terms.and(&passed), self.terms.not(passed[1]));
        let behind = self.terms.not(passed[0]);

        for fact in self.summary.round.iter().flat_map(|it| self.terms.conjuncts(*it)).collect::<Vec<_>>() {
            let fact = self.unwrapped.of(self.terms, fact);
            let general = self.terms.replace(fact, &at_index);
            let is_read = |it: &Id| self.terms.head(*it).is_some() && self.terms.free(*it) & 1 != 0;
            if self.terms.subterms(&[general], |_| true).iter().any(is_read) && !self.is_type_range(general) {
                self.guess_throughout(visited, general);
            }
        }
        let maps =
            self.summary.carried.iter().filter(|it| self.terms.entry_sort(self.terms.sort(it.at_head)).is_some());
        let maps: Vec<_> = maps.collect();
        let originally: Vec<(Id, Id)> = maps.iter().map(|it| (it.at_head, it.on_entry)).collect();
        for map in maps {
            for keys in written_keys(self.terms, map.after_round).into_iter().take(4) {
                let written = entry_at(self.terms, map.after_round, &keys);
                let plain: Vec<Id> = keys.iter().map(|it| self.unwrapped.of(self.terms, *it)).collect();
                let keys = self.terms.replace_all(&plain, &at_index);
                if keys == plain {
                    continue;
                }
                let (now, before) =
                    (entry_at(self.terms, map.at_head, &keys), entry_at(self.terms, map.on_entry, &keys));
                let (untouched, elsewhere) = (self.terms.equal(now, before), self.terms.or(&[ahead, behind]));
                self.guess_throughout(elsewhere, untouched);
                for written in [self.unwrapped.of(self.terms, written), written] {
                    let value = self.terms.replace(written, &at_index);
                    let value = self.terms.replace(value, &originally);
                    let holds = self.terms.equal(now, value);
                    self.guess_throughout(visited, holds);
                }
            }
        }
    }

    fn is_type_range(&self, literal: Id) -> bool {
        matches!(self.terms.op(self.terms.literal(literal).0), Op::AtMost(bound) if bound.abs() >= i128::from(i32::MAX))
    }

    fn guess_throughout(&mut self, range: Id, formula: Id) {
        let (index, body) = (self.terms.bound(0, Sort::INT), self.terms.implies(range, formula));
        self.guesses.push(self.terms.for_all(&[index], &[], body));
    }
}
