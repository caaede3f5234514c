//! Quantifiers, folds and substitution.

use jvouch_ir::{self as ir, Fold};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Function, Id, Linear, Meaning, Op, Original, Sort, Terms};

/// The parts of a universal formula.
#[derive(Clone, Debug)]
pub struct Binder {
    pub body: Id,
    pub variables: SmallVec<[Id; 4]>,
    pub triggers: SmallVec<[Id; 2]>,
}

impl Terms {
    pub fn bound(&mut self, level: u8, sort: Sort) -> Id {
        self.intern(Op::Bound(level), &[], sort)
    }

    pub fn trigger(&mut self, patterns: &[Id]) -> Id {
        self.intern(Op::Trigger, patterns, Sort::BOOL)
    }

    pub fn binder(&self, id: Id) -> Option<Binder> {
        let Op::ForAll(count) = *self.op(id) else { return None };
        let (body, rest) = self.operands(id).split_first()?;
        let (variables, triggers) = rest.split_at(count as usize);
        Some(Binder { body: *body, variables: variables.into(), triggers: triggers.into() })
    }

    pub fn for_all(&mut self, variables: &[Id], triggers: &[Id], body: Id) -> Id {
        if triggers.is_empty()
            && let Some((variable, value)) = self.only_value(variables, body)
        {
            let instance = self.substitute(body, &[variable], &[value]);
            return self.for_all(variables, triggers, instance);
        }
        let mut operands: SmallVec<[Id; 8]> = smallvec::smallvec![body];
        operands.extend(variables.iter().copied().filter(|it| self.free(*it) & self.free(body) != 0));
        let count = operands.len() - 1;
        if count == 0 {
            return body;
        }
        operands.extend_from_slice(triggers);
        let quantifier = self.intern(Op::ForAll(count as u8), &operands, Sort::BOOL);
        self.settle(quantifier)
    }

    /// A variable, and the one value of it for which the body can be false.
    fn only_value(&mut self, variables: &[Id], body: Id) -> Option<(Id, Id)> {
        let (broken, false) = self.literal(body) else { return None };
        let (variable, sum) = self.conjuncts(broken).into_iter().find_map(|conjunct| {
            let Op::Is(constant) = *self.op(conjunct) else { return None };
            let sum = Linear { constant: -constant, ..self.linear(self.operands(conjunct)[0]) };
            // A value that contains a binder could capture variables when it is substituted under another.
            let is_apart = |variable: Id, atom: Id| {
                self.free(atom) & self.free(variable) == 0 && (self.is_closed(atom) || !self.has_binder(atom))
            };
            let is_solved = |it: &&Id| {
                sum.coefficient(**it).abs() == 1
                    && sum.parts.iter().all(|part| part.0 == **it || is_apart(**it, part.0))
            };
            Some((*variables.iter().find(is_solved)?, sum))
        })?;
        let rest = self.sum(&sum.without(variable));
        Some((variable, self.scaled(-sum.coefficient(variable), rest)))
    }

    fn has_binder(&self, term: Id) -> bool {
        self.is_quantified(term)
            || self.subterms(&[term], |it| !self.is_closed(it)).iter().any(|it| matches!(self.op(*it), Op::Fold(_)))
    }

    /// Combines `body` over `from <= index < to`.
    pub fn fold(&mut self, fold: Fold, from: Id, to: Id, index: Id, body: Id) -> Id {
        if self.free(body) & !self.free(index) != 0 {
            return self.intern(Op::Fold(fold), &[from, to, index, body], Sort::INT);
        }
        let lowest = self.bound(0, Sort::INT);
        let body = self.substitute(body, &[index], &[lowest]);
        let function = self.function(Meaning::Fold(fold, body));
        self.apply(function, &[from, to], Sort::INT)
    }

    /// Substitutes values for free variables. To avoid capture, no value may have a free variable at a level that the
    /// term binds.
    pub fn substitute(&mut self, term: Id, variables: &[Id], values: &[Id]) -> Id {
        let levels = variables.iter().fold(0, |all, it| all | self.free(*it));
        let mut done = FxHashMap::with_capacity_and_hasher(32, Default::default());
        done.extend(variables.iter().copied().zip(values.iter().copied()));
        let instance = self.substitute_levels(term, levels, &mut done);
        self.record(
            || Original::Instance(term, variables.iter().copied().zip(values.iter().copied()).collect()),
            instance,
        )
    }

    fn substitute_levels(&mut self, term: Id, levels: u64, done: &mut FxHashMap<Id, Id>) -> Id {
        if self.free(term) & levels == 0 {
            return term;
        }
        if let Some(result) = done.get(&term) {
            return *result;
        }
        if let (Op::IfThenElse, &[condition, then, otherwise]) = (self.op(term), self.operands(term))
            && let decided @ (Id::TRUE | Id::FALSE) = self.substitute_levels(condition, levels, done)
        {
            return self.substitute_levels(if decided == Id::TRUE { then } else { otherwise }, levels, done);
        }
        let operands: SmallVec<[Id; 4]> =
            self.children(term).into_iter().map(|it| self.substitute_levels(it, levels, done)).collect();
        let result = self.rebuild(term, &operands);
        done.insert(term, result);
        result
    }

    /// Replaces terms, including maps whose entries are read, and simplifies under the current path. The values must be
    /// closed, or use only levels below all those that the term binds.
    pub fn replace(&mut self, term: Id, replacements: &[(Id, Id)]) -> Id {
        self.replace_all(&[term], replacements)[0]
    }

    pub fn replace_all(&mut self, terms: &[Id], replacements: &[(Id, Id)]) -> Vec<Id> {
        let named = replacements.iter().filter(|(old, _)| self.operands(*old).is_empty());
        let maps = named.filter_map(|&(old, new)| Some((self.head(old)?, new))).collect();
        let mut done = replacements.iter().copied().collect();
        let oldest = replacements.iter().map(|it| it.0).min().unwrap_or(Id::FALSE);
        terms.iter().map(|term| self.replace_in(*term, (&maps, oldest), &mut done)).collect()
    }

    fn replace_in(&mut self, term: Id, replaced: (&FxHashMap<Function, Id>, Id), done: &mut FxHashMap<Id, Id>) -> Id {
        let (maps, oldest) = replaced;
        // A term is created after its subterms, so an older one cannot contain anything to replace.
        if term < oldest {
            let settled = self.settle(term);
            return self.record(|| Original::Term(term), settled);
        }
        if let Some(result) = done.get(&term) {
            return *result;
        }
        let operands: SmallVec<[Id; 4]> =
            self.children(term).into_iter().map(|it| self.replace_in(it, replaced, done)).collect();
        let head = self.head(term);
        let result = if let Some(map) = head.and_then(|it| maps.get(&self.root(it).0)) {
            operands.iter().fold(*map, |map, key| {
                let entry = self.select(map, *key);
                self.record(|| Original::Operation(ir::Op::Select, vec![map, *key]), entry)
            })
        } else if let Some(&Meaning::Fold(fold, body)) = head.map(|it| self.meaning(it)) {
            let (index, body) = (self.bound(0, Sort::INT), self.replace_in(body, replaced, done));
            let folded = self.fold(fold, operands[0], operands[1], index, body);
            self.record(|| Original::Fold(fold, [operands[0], operands[1], index, body]), folded)
        } else {
            let rebuilt = self.rebuild(term, &operands);
            let is_idle = *self.op(term) == Op::Trigger || rebuilt == term && operands[..] == *self.operands(term);
            if is_idle { rebuilt } else { self.record(|| Original::Rebuilt(term, operands.to_vec()), rebuilt) }
        };
        let settled = self.settle(result);
        let result = self.record(|| Original::Term(result), settled);
        done.insert(term, result);
        result
    }

    /// Applies the term's operator to new operands.
    pub fn rebuild(&mut self, term: Id, operands: &[Id]) -> Id {
        let sort = self.sort(term);
        match *self.op(term) {
            Op::Bool(_) | Op::Float(_) | Op::Bound(_) => term,
            Op::Sum(..) => {
                let sum = self.linear(term);
                let constant = self.int(sum.constant);
                sum.parts.iter().zip(operands).fold(constant, |total, (part, it)| self.plus_scaled(total, part.1, *it))
            }
            Op::Not => self.not(operands[0]),
            Op::And => self.and(operands),
            Op::IfThenElse => self.choose(operands[0], operands[1], operands[2]),
            Op::Equal => self.equal(operands[0], operands[1]),
            Op::AtMost(bound) => {
                let bound = self.int(bound);
                self.at_most(operands[0], bound)
            }
            Op::Is(value) => {
                let value = self.int(value);
                self.equal(operands[0], value)
            }
            Op::Either => self.either(operands[0], operands[1]),
            Op::Apply(function) => self.apply(function, operands, sort),
            Op::Select => self.select(operands[0], operands[1]),
            Op::Store => self.store(operands[0], operands[1], operands[2]),
            Op::ConstantMap | Op::Trigger => self.intern(self.op(term).clone(), operands, sort),
            Op::Wrap { low, size } => self.wrap(operands[0], low, size),
            Op::Floor(divisor) => self.floor(operands[0], divisor),
            Op::Product => operands[1..].iter().fold(operands[0], |product, it| self.times(product, *it)),
            Op::Quotient => self.quotient(operands[0], operands[1]),
            Op::Remainder => self.remainder(operands[0], operands[1]),
            Op::Bits(op, width) => self.bits(op, width, operands[0], operands[1]),
            Op::Floating(op) => self.floating(op, operands, sort),
            Op::Fold(fold) => self.fold(fold, operands[0], operands[1], operands[2], operands[3]),
            Op::ForAll(count) => {
                let known_before = self.count();
                let (variables, triggers) = operands[1..].split_at(count as usize);
                let copy = self.for_all(variables, triggers, operands[0]);
                if copy.index() >= known_before {
                    self.info[copy.index()].role = self.role(term);
                }
                copy
            }
        }
    }
}
