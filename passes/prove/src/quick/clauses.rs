//! Clauses over Boolean variables: unit propagation, and learning from conflicts.

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal(u32);

impl Literal {
    pub const TRUE: Literal = Literal(0);

    pub fn variable(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn positive(self) -> Literal {
        Literal(self.0 & !1)
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

#[derive(Clone, Default)]
struct Variable {
    value: Option<bool>,
    last_value: bool,
    is_seen: bool,
    level: u32,
    /// The clause that forced its value. The forced literal is first in that clause.
    reason: Option<u32>,
    /// For each of its literals, the clauses to visit when that becomes false.
    watchers: [SmallVec<[u32; 4]>; 2],
}

pub struct Clauses {
    variables: Vec<Variable>,
    /// The first two literals of each are watched.
    clauses: Vec<SmallVec<[Literal; 4]>>,
    pub trail: Vec<Literal>,
    /// Where in the trail each decision stands.
    levels: Vec<usize>,
    propagated: usize,
    pub is_contradictory: bool,
    pub work: u64,
    /// Decides which value each variable is tried with first.
    pub seed: u32,
}

impl Default for Clauses {
    fn default() -> Clauses {
        let variables = vec![Variable { value: Some(true), ..Variable::default() }];
        let (clauses, trail, levels) = Default::default();
        Clauses { variables, clauses, trail, levels, propagated: 0, is_contradictory: false, work: 0, seed: 0 }
    }
}

impl Clauses {
    pub fn fresh(&mut self) -> Literal {
        let scrambled = self.seed.wrapping_mul(0x9E37_79B9).wrapping_mul(self.variables.len() as u32);
        self.variables.push(Variable { last_value: scrambled >> 31 == 1, ..Variable::default() });
        Literal((self.variables.len() as u32 - 1) << 1)
    }

    pub fn value(&self, literal: Literal) -> Option<bool> {
        self.variables[literal.variable()].value.map(|value| value == literal.is_positive())
    }

    pub fn last_value(&self, literal: Literal) -> bool {
        self.variables[literal.variable()].last_value == literal.is_positive()
    }

    fn level_of(&self, literal: Literal) -> u32 {
        self.variables[literal.variable()].level
    }

    fn watchers(&mut self, literal: Literal) -> &mut SmallVec<[u32; 4]> {
        &mut self.variables[literal.variable()].watchers[(literal.0 & 1) as usize]
    }

    fn assign(&mut self, literal: Literal, reason: Option<u32>) {
        let (variable, value) = (&mut self.variables[literal.variable()], literal.is_positive());
        (variable.value, variable.last_value) = (Some(value), value);
        (variable.level, variable.reason) = (self.levels.len() as u32, reason);
        self.trail.push(literal);
    }

    fn attach(&mut self, clause: SmallVec<[Literal; 4]>) -> u32 {
        let index = self.clauses.len() as u32;
        clause[..2].iter().for_each(|it| self.watchers(*it).push(index));
        self.clauses.push(clause);
        index
    }

    /// Adds a clause. No decision may be in force.
    pub fn add(&mut self, clause: &[Literal]) {
        debug_assert!(self.levels.is_empty());
        if clause.iter().any(|it| self.value(*it) == Some(true)) {
            return;
        }
        let mut open: SmallVec<[Literal; 4]> = clause.iter().copied().filter(|it| self.value(*it).is_none()).collect();
        open.sort_unstable();
        open.dedup();
        match open[..] {
            [] => self.is_contradictory = true,
            [only] => self.assign(only, None),
            _ => _ = self.attach(open),
        }
    }

    /// Adds a clause of two literals. If any decision is in force, both must be unassigned, or one must be true.
    pub fn add_pair(&mut self, pair: [Literal; 2]) {
        if self.levels.is_empty() {
            self.add(&pair);
        } else {
            self.attach(pair[..].into());
        }
    }

    pub fn decide(&mut self, literal: Literal) {
        self.levels.push(self.trail.len());
        self.assign(literal, None);
    }

    /// Undoes all but the first `level` decisions. There must be more than that.
    pub fn backtrack(&mut self, level: usize) {
        self.propagated = self.propagated.min(self.levels[level]);
        for literal in self.trail.drain(self.levels[level]..) {
            self.variables[literal.variable()].value = None;
        }
        self.levels.truncate(level);
    }

    /// Returns a clause that has become false, if one does.
    pub fn propagate(&mut self) -> Option<Vec<Literal>> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            let (mut watchers, mut conflict) = (std::mem::take(self.watchers(!literal)), None);
            self.work += 1 + watchers.len() as u64;
            watchers.retain(|clause| conflict.is_some() || self.stays(*clause, !literal, &mut conflict));
            *self.watchers(!literal) = watchers;
            if let Some(clause) = conflict {
                return Some(self.clauses[clause as usize].to_vec());
            }
            self.propagated += 1;
        }
        None
    }

    /// Visits a clause whose watched literal is now false, and says whether that stays watched.
    fn stays(&mut self, index: u32, falsified: Literal, conflict: &mut Option<u32>) -> bool {
        let at = index as usize;
        if self.clauses[at][0] == falsified {
            self.clauses[at].swap(0, 1);
        }
        let first = self.clauses[at][0];
        if self.value(first) == Some(true) {
            return true;
        }
        if let Some(other) = self.clauses[at][2..].iter().position(|it| self.value(*it) != Some(false)) {
            self.clauses[at].swap(1, other + 2);
            self.watchers(self.clauses[at][1]).push(index);
            return false;
        }
        if self.value(first).is_none() {
            self.assign(first, Some(index))
        } else {
            *conflict = Some(index)
        }
        true
    }

    /// Conflict analysis. Derives a clause with a single literal of the latest level, placed first, and returns it with
    /// the level at which it forces that literal. Returns `None` if the conflict depends on no decision.
    pub fn analyse(&mut self, conflict: &[Literal]) -> Option<(usize, Vec<Literal>)> {
        let level = conflict.iter().map(|it| self.level_of(*it)).max().unwrap_or(0);
        if level == 0 {
            self.is_contradictory = true;
            return None;
        }
        let (mut learnt, mut open, mut at) = (vec![Literal::TRUE], 0, self.trail.len());
        let mut causes = SmallVec::<[Literal; 8]>::from_slice(conflict);
        loop {
            for cause in causes {
                let variable = &mut self.variables[cause.variable()];
                if variable.level > 0 && !std::mem::replace(&mut variable.is_seen, true) {
                    if variable.level == level { open += 1 } else { learnt.push(cause) }
                }
            }
            at =
                self.trail[..at].iter().rposition(|it| self.variables[it.variable()].is_seen).expect("an open literal");
            let variable = &mut self.variables[self.trail[at].variable()];
            (variable.is_seen, open) = (false, open - 1);
            if open == 0 {
                break;
            }
            let reason = variable.reason.expect("only the first literal of a level is decided");
            causes = SmallVec::from_slice(&self.clauses[reason as usize][1..]);
            self.work += causes.len() as u64;
        }
        learnt[0] = !self.trail[at];
        learnt.iter().for_each(|it| self.variables[it.variable()].is_seen = false);
        let Some(latest) = (1..learnt.len()).max_by_key(|at| self.level_of(learnt[*at])) else {
            return Some((0, learnt));
        };
        learnt.swap(1, latest);
        Some((self.level_of(learnt[1]) as usize, learnt))
    }

    /// Adds a clause from [`Clauses::analyse`], after backtracking to the level that it returned.
    pub fn learn(&mut self, clause: &[Literal]) {
        let reason = (clause.len() > 1).then(|| self.attach(clause.into()));
        self.assign(clause[0], reason);
    }
}
