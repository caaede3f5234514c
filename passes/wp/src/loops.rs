//! Replaces each loop by one arbitrary iteration under its invariants. First a loop-modification analysis (the
//! *rehearsal*) runs the body, to find what it leaves unchanged and which candidate invariants to try.

use std::cell::RefCell;

use indexmap::IndexSet;
use jvouch_ir::{Loop, Statement, Variable};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::generate::{Generator, Owner, site_of};
use crate::{Id, Meaning, Op, Sort, Terms};

/// The analysis doubles the work at each level of nesting, so it is skipped for loops nested deeper than this.
const DEEPEST_REHEARSAL: usize = 5;
const MOST_WRITTEN_KEYS: usize = 12;

/// A variable that an iteration of the loop changes.
#[derive(Clone, Debug)]
pub struct Carried {
    pub variable: Variable,
    /// Whether it is one of the procedure's `counters`.
    pub is_counter: bool,
    pub on_entry: Id,
    /// The symbol for its value at the start of an iteration.
    pub at_head: Id,
    pub after_round: Id,
}

#[derive(Debug, Default)]
pub struct LoopSummary {
    /// Identifies the loop within its procedure: the address of its statement.
    pub site: usize,
    pub carried: Vec<Carried>,
    /// The facts that hold of an iteration that gets back to the head, in order.
    pub round: Vec<Id>,
    /// The candidate invariants that the IR suggests for this loop, and those of the loops around it.
    pub suggested: Vec<Id>,
    pub has_invariants: bool,
    /// The sites of the statements in the body that make symbols.
    inner_sites: FxHashSet<usize>,
    variations: RefCell<FxHashMap<Id, u8>>,
    /// On request, the value of each variable at the head.
    pub variables: Vec<(Variable, Id)>,
}

const CARRIED: u8 = 1;
const TRANSIENT: u8 = 2;

impl LoopSummary {
    /// Whether the term mentions a symbol that the body creates afresh in each iteration.
    pub fn is_transient(&self, terms: &Terms, term: Id) -> bool {
        self.variation(terms, term) & TRANSIENT != 0
    }

    /// Whether the term mentions the value that a changing variable has at the loop's head.
    pub fn is_carried(&self, terms: &Terms, term: Id) -> bool {
        self.variation(terms, term) & CARRIED != 0
    }

    pub fn varies(&self, terms: &Terms, term: Id) -> bool {
        self.variation(terms, term) != 0
    }

    /// Which kinds of symbol (`CARRIED`, `TRANSIENT`) the term reads, whether directly, through map entries or in the
    /// body of a fold.
    fn variation(&self, terms: &Terms, term: Id) -> u8 {
        if let Some(known) = self.variations.borrow().get(&term) {
            return *known;
        }
        let own = match terms.head(term).map(|it| terms.meaning(terms.root(it).0)) {
            Some(Meaning::Fold(_, body)) => self.variation(terms, *body),
            Some(Meaning::Forgotten(site, _)) if *site == self.site => CARRIED,
            Some(Meaning::Forgotten(site, _)) if self.inner_sites.contains(site) => TRANSIENT,
            _ => 0,
        };
        let all = terms.operands(term).iter().fold(own, |all, it| all | self.variation(terms, *it));
        self.variations.borrow_mut().insert(term, all);
        all
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GuessKey {
    pub site: usize,
    /// The candidate invariant, in terms of [`Carried::at_head`].
    pub formula: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// Assumed outright, so the whole verification condition is invalid if its proof fails.
    Firm,
    /// Assumed only where this symbol is true.
    Selected(Id),
}

pub trait Guesser {
    /// Proposes candidate invariants. The current path is that of the loop's entry.
    fn propose(&mut self, terms: &mut Terms, summary: &LoopSummary) -> Vec<Id>;

    /// Returns `None` to skip a candidate, and otherwise whether to assume it outright. `on_entry` is the candidate as
    /// it reads on entry to the loop.
    fn admit(&mut self, key: GuessKey, on_entry: Id) -> Option<bool>;

    fn wants_variables(&self) -> bool {
        false
    }
}

pub struct NoGuesses;

impl Guesser for NoGuesses {
    fn propose(&mut self, _: &mut Terms, _: &LoopSummary) -> Vec<Id> {
        Vec::new()
    }

    fn admit(&mut self, _: GuessKey, _: Id) -> Option<bool> {
        None
    }
}

/// The candidate invariants of a loop whose body is being run.
#[derive(Default)]
pub(crate) struct Enclosing {
    carried: Vec<Carried>,
    guesses: Vec<Id>,
}

fn collect_assigned(statements: &[Statement], sites: &mut FxHashSet<usize>) -> IndexSet<Variable, FxBuildHasher> {
    let mut assigned = IndexSet::default();
    jvouch_ir::walk(statements, &mut |statement| {
        if let Statement::Assign(variable, _) | Statement::Havoc(variable) = statement {
            assigned.insert(variable.clone());
        }
        if matches!(statement, Statement::Havoc(_) | Statement::Loop(_)) {
            sites.insert(site_of(statement));
        }
    });
    assigned
}

impl Generator<'_> {
    pub fn repeat(&mut self, site: usize, repeated: &Loop) {
        repeated.invariants.iter().for_each(|it| self.assert(it.on_entry, &it.formula));
        if !self.is_live {
            return;
        }
        if !self.is_rehearsal {
            self.condition.heads.push((self.terms.path(), self.condition.goals.len()));
        }
        let summary = self.summarise(site, repeated);
        let is_guessing = !self.is_rehearsal && self.enclosing.len() < DEEPEST_REHEARSAL;
        let guesses = if !is_guessing { Vec::new() } else { self.guess_on_entry(&summary) };

        for carried in &summary.carried {
            let value = self.framed(carried, &summary).unwrap_or(carried.at_head);
            self.assign(&carried.variable, value);
        }
        let at_head = self.current_values(&summary.carried);
        self.assume_head(repeated);
        for &(key, guess) in &guesses {
            let formula = self.terms.replace(key.formula, &at_head);
            let condition = if let Guess::Selected(selector) = guess { selector } else { Id::TRUE };
            let assumed = self.terms.implies(condition, formula);
            self.assume(assumed);
        }

        let formulas = guesses.iter().map(|it| it.0.formula).collect();
        self.enclosing.push(Enclosing { carried: summary.carried, guesses: formulas });
        self.statements(&repeated.body);
        let carried = self.enclosing.pop().unwrap_or_default().carried;
        repeated.invariants.iter().for_each(|it| self.assert(it.maintained, &it.formula));
        if self.is_live && !guesses.is_empty() {
            let after_round = self.current_values(&carried);
            for (key, _) in guesses {
                let formula = self.terms.replace(key.formula, &after_round);
                self.require(Owner::Guess(key), formula);
            }
        }
        self.is_live = false;
    }

    fn assume_head(&mut self, repeated: &Loop) {
        repeated.facts.iter().for_each(|fact| self.assume_term(fact));
        repeated.invariants.iter().for_each(|it| self.assume_term(&it.formula));
    }

    fn current_values(&mut self, carried: &[Carried]) -> Vec<(Id, Id)> {
        carried.iter().map(|it| (it.at_head, self.value_of(&it.variable))).collect()
    }

    fn summarise(&mut self, site: usize, repeated: &Loop) -> LoopSummary {
        let mut summary = LoopSummary { site, has_invariants: !repeated.invariants.is_empty(), ..Default::default() };
        for variable in collect_assigned(&repeated.body, &mut summary.inner_sites) {
            let (on_entry, at_head) = (self.value_of(&variable), self.arbitrary(site, &variable));
            let is_counter = self.procedure.counters.contains(&variable);
            summary.carried.push(Carried { variable, is_counter, on_entry, at_head, after_round: Id::FALSE });
        }
        if self.enclosing.len() < DEEPEST_REHEARSAL {
            let guessing = !self.is_rehearsal;
            let heads: Vec<_> = summary.carried.iter().map(|it| (it.at_head, it.on_entry)).collect();
            self.rehearse(|this| this.rehearse_round(repeated, &mut summary, guessing));
            self.drop_unchanged(&mut summary, heads);
        } else {
            // The body was not analysed, so use a placeholder. It is not an update of any map, so no frame is inferred
            // from it.
            summary.carried.iter_mut().for_each(|it| (it.after_round, it.is_counter) = (Id::ZERO, false));
        }
        summary
    }

    fn rehearse_round(&mut self, repeated: &Loop, summary: &mut LoopSummary, guessing: bool) {
        summary.carried.iter().for_each(|it| self.assign(&it.variable, it.at_head));
        if guessing {
            self.suggest(repeated, summary);
        }
        self.assume_head(repeated);
        let head = self.terms.path();
        self.enclosing.push(Enclosing::default());
        self.statements(&repeated.body);
        self.enclosing.pop();
        for carried in &mut summary.carried {
            let slot = self.slots[carried.variable.index as usize];
            carried.after_round =
                if self.is_live { self.values.force(self.terms, &carried.variable, slot).0 } else { carried.at_head };
        }
        if self.is_live && guessing {
            summary.round = self.terms.facts_since(head, self.terms.path());
        }
    }

    fn suggest(&mut self, repeated: &Loop, summary: &mut LoopSummary) {
        summary.suggested = repeated.guesses.iter().map(|guess| self.translate(guess)).collect();
        if let Some(outer) = self.enclosing.pop() {
            // Of the outer loop's variables, only those that this loop also changes are replaced by their current
            // values.
            let is_shared = |it: &&Carried| summary.carried.iter().any(|inner| inner.variable == it.variable);
            let moved = self.current_values(&outer.carried.iter().filter(is_shared).cloned().collect::<Vec<_>>());
            summary.suggested.extend(outer.guesses.iter().map(|guess| self.terms.replace(*guess, &moved)));
            self.enclosing.push(outer);
        }
        if self.guesser.wants_variables() {
            let variables = &self.procedure.variables;
            summary.variables = variables.iter().map(|(_, it)| (it.clone(), self.value_of(it))).collect();
        }
    }

    /// A variable that is only assigned on the way out of the loop keeps its value at the head.
    fn drop_unchanged(&mut self, summary: &mut LoopSummary, mut heads: Vec<(Id, Id)>) {
        summary.carried.retain(|it| it.after_round != it.at_head);
        heads.retain(|head| summary.carried.iter().all(|it| it.at_head != head.0));
        if heads.is_empty() {
            return;
        }
        let rounds = summary.carried.iter_mut().map(|it| &mut it.after_round);
        let variables = summary.variables.iter_mut().map(|it| &mut it.1);
        let mut stale: Vec<&mut Id> =
            rounds.chain(&mut summary.round).chain(&mut summary.suggested).chain(variables).collect();
        let fresh = self.terms.replace_all(&stale.iter().map(|it| **it).collect::<Vec<_>>(), &heads);
        stale.iter_mut().zip(fresh).for_each(|(term, fresh)| **term = fresh);
    }

    fn guess_on_entry(&mut self, summary: &LoopSummary) -> Vec<(GuessKey, Guess)> {
        let on_entry: Vec<(Id, Id)> = summary.carried.iter().map(|it| (it.at_head, it.on_entry)).collect();
        let proposed: IndexSet<Id, FxBuildHasher> = self.guesser.propose(self.terms, summary).into_iter().collect();
        let mut guesses = Vec::new();
        for formula in proposed {
            let key = GuessKey { site: summary.site, formula };
            let at_entry = self.terms.replace(formula, &on_entry);
            // A symbol of one iteration has a different value in the next, so a candidate that mentions one cannot be
            // inductive.
            if at_entry == formula || summary.is_transient(self.terms, formula) {
                continue;
            }
            let Some(is_firm) = self.guesser.admit(key, at_entry) else { continue };
            self.require(Owner::Guess(key), at_entry);
            let mut selector = || self.terms.symbol(Meaning::Selector(key.site, formula), Sort::BOOL);
            guesses.push((key, if is_firm { Guess::Firm } else { Guess::Selected(selector()) }));
        }
        self.condition.guesses.extend(&guesses);
        guesses
    }

    /// The value of a map at the loop's head, if every iteration writes it only at the same fixed keys. Its other
    /// entries are then unchanged.
    fn framed(&mut self, carried: &Carried, summary: &LoopSummary) -> Option<Id> {
        self.terms.entry_sort(self.terms.sort(carried.at_head))?;
        let (mut pending, mut seen, mut keys) = (vec![carried.after_round], FxHashSet::default(), Vec::new());
        while let Some(map) = pending.pop() {
            match (self.terms.op(map), self.terms.operands(map)) {
                _ if map == carried.at_head || !seen.insert(map) => {}
                (Op::IfThenElse, [_, branches @ ..]) => pending.extend(branches),
                (Op::Store, &[earlier, key, _]) => {
                    pending.push(earlier);
                    keys.extend(Some(key).filter(|key| !keys.contains(key)));
                }
                _ => return None,
            }
        }
        if keys.len() > MOST_WRITTEN_KEYS || keys.iter().any(|key| summary.varies(self.terms, *key)) {
            return None;
        }
        Some(keys.into_iter().fold(carried.on_entry, |map, key| {
            let entry = self.terms.select(carried.at_head, key);
            self.terms.store(map, key, entry)
        }))
    }
}
