//! Proposes candidate loop invariants, which the code calls guesses. They are proved before they are used, so a mistake
//! here cannot cause a wrong proof.

mod linear;
mod quantified;
mod report;

use jvouch_ir::ObligationId;
use jvouch_wp::{Condition, GuessKey, Guesser, Id, LoopSummary, Op, Owner, Sort, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

const MOST_GUESSES: usize = 160;
const MOST_GUESSES_IF_BRIEF: usize = 40;
const MOST_QUANTITIES: usize = 6;
const MOST_AIMS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Only what simplification proves by itself.
    Free,
    Linear,
    Quantified,
}

pub struct Guesses {
    tier: Tier,
    /// How many candidates one loop may have.
    most: usize,
    pub allows_firm: bool,
    pub has_loops: bool,
    proved: FxHashSet<GuessKey>,
    rejected: FxHashSet<GuessKey>,
    /// The obligations that the last attempt left unproved.
    aims: Vec<Id>,
    /// If invariants are to be reported, the variables at each loop's head.
    heads: Option<FxHashMap<usize, report::Head>>,
}

impl Guesses {
    pub fn new(options: &crate::Options) -> Guesses {
        let (reports, most) =
            (options.report_invariants, if options.is_brief { MOST_GUESSES_IF_BRIEF } else { MOST_GUESSES });
        let (proved, rejected, heads) = (FxHashSet::default(), FxHashSet::default(), reports.then(FxHashMap::default));
        Guesses {
            tier: Tier::Free,
            most,
            allows_firm: true,
            has_loops: false,
            proved,
            rejected,
            aims: Vec::new(),
            heads,
        }
    }

    pub fn begin(&mut self, tier: Tier) {
        if self.tier == Tier::Free {
            self.rejected.clear();
        }
        self.tier = tier;
    }

    pub fn proved_count(&self) -> usize {
        self.proved.len()
    }

    pub fn aim_at(&mut self, condition: &Condition, open: &[ObligationId]) {
        let obligations =
            condition.goals.iter().filter(|it| matches!(it.owner, Owner::Obligation(id) if open.contains(&id)));
        self.aims = obligations.rev().map(|it| it.formula).collect::<indexmap::IndexSet<_>>().into_iter().collect();
    }

    pub fn record(&mut self, condition: &Condition, failed: &FxHashSet<GuessKey>, is_void: bool) {
        self.rejected.extend(failed);
        if !is_void {
            self.proved = condition.guesses.iter().map(|it| it.0).filter(|it| !failed.contains(it)).collect();
        }
    }
}

impl Guesser for Guesses {
    fn propose(&mut self, terms: &mut Terms, summary: &LoopSummary) -> Vec<Id> {
        self.has_loops = true;
        if let Some(heads) = &mut self.heads {
            heads.insert(summary.site, summary.variables.clone());
        }
        let mut aims: Vec<Id> = self
            .aims
            .iter()
            .copied()
            .filter(|it| terms.is_quantified(*it) || summary.is_carried(terms, *it))
            .take(MOST_AIMS)
            .collect();
        let mut unwrapped = Unwrapped::default();
        aims.iter_mut().for_each(|aim| *aim = unwrapped.of(terms, *aim));
        let quantities = quantities(terms, summary, &mut unwrapped);
        let mut proposer = Proposer { terms, summary, unwrapped, quantities, aims, guesses: summary.suggested.clone() };
        proposer.counter_ranges();
        if self.tier >= Tier::Linear {
            proposer.relations();
        }
        if self.tier >= Tier::Quantified {
            proposer.visited_ranges();
        }
        let is_open = |formula: &Id| !self.rejected.contains(&GuessKey { site: summary.site, formula: *formula });
        proposer.guesses.into_iter().filter(is_open).take(self.most).collect()
    }

    fn admit(&mut self, key: GuessKey, on_entry: Id) -> Option<bool> {
        match self.tier {
            Tier::Free => (self.allows_firm && on_entry == Id::TRUE).then_some(true),
            _ => (on_entry != Id::FALSE).then(|| self.allows_firm && self.proved.contains(&key)),
        }
    }

    fn wants_variables(&self) -> bool {
        self.heads.is_some()
    }
}

/// An integer that the loop changes: a variable, or a map's entry at a fixed key.
#[derive(Clone, Copy)]
struct Quantity {
    at_head: Id,
    on_entry: Id,
    /// What one iteration adds to it, if nothing overflows.
    change: Id,
    step: Option<i128>,
}

struct Proposer<'a> {
    terms: &'a mut Terms,
    summary: &'a LoopSummary,
    unwrapped: Unwrapped,
    quantities: Vec<Quantity>,
    aims: Vec<Id>,
    guesses: Vec<Id>,
}

/// Terms as they would be if no `int` or `long` overflowed.
#[derive(Default)]
struct Unwrapped(FxHashMap<Id, Id>);

impl Unwrapped {
    fn of(&mut self, terms: &mut Terms, term: Id) -> Id {
        if let Some(known) = self.0.get(&term) {
            return *known;
        }
        let operands: SmallVec<[Id; 4]> = terms.children(term).into_iter().map(|it| self.of(terms, it)).collect();
        let plain = match *terms.op(term) {
            Op::Wrap { low, size } if low < 0 && size >= 1 << 32 => operands[0],
            _ if operands[..] == *terms.operands(term) => term,
            _ => terms.rebuild(term, &operands),
        };
        self.0.insert(term, plain);
        plain
    }
}

/// The keys, through nested maps, at which a map was written.
fn written_keys(terms: &Terms, map: Id) -> Vec<Vec<Id>> {
    let (mut pending, mut seen, mut all) = (vec![map], FxHashSet::default(), Vec::new());
    while let Some(map) = pending.pop().filter(|_| seen.len() < 32) {
        match (terms.op(map), terms.operands(map)) {
            _ if !seen.insert(map) => {}
            (Op::IfThenElse, [_, branches @ ..]) => pending.extend(branches),
            (Op::Store, &[earlier, key, value]) => {
                pending.push(earlier);
                let inner = if terms.entry_sort(terms.sort(value)).is_some() {
                    written_keys(terms, value)
                } else {
                    vec![Vec::new()]
                };
                all.extend(inner.into_iter().map(|rest| [vec![key], rest].concat()));
            }
            _ => {}
        }
    }
    all.sort();
    all.dedup();
    all
}

fn entry_at(terms: &mut Terms, map: Id, keys: &[Id]) -> Id {
    keys.iter().fold(map, |map, key| terms.select(map, *key))
}

/// Whether some branch computes the value from the earlier one. A temporary that a branch leaves alone does not count.
fn builds_on(terms: &Terms, value: Id, earlier: Id) -> bool {
    let (mut pending, mut seen, mut outcomes) = (vec![value], FxHashSet::from_iter([earlier]), Vec::new());
    while let Some(value) = pending.pop() {
        match (terms.op(value), terms.operands(value)) {
            _ if !seen.insert(value) => {}
            (Op::IfThenElse, [_, branches @ ..]) => pending.extend(branches),
            _ => outcomes.push(value),
        }
    }
    terms.subterms(&outcomes, |it| it > earlier).contains(&earlier)
}

fn quantities(terms: &mut Terms, summary: &LoopSummary, unwrapped: &mut Unwrapped) -> Vec<Quantity> {
    let mut quantities = Vec::new();
    for carried in &summary.carried {
        let is_map = terms.entry_sort(terms.sort(carried.at_head)).is_some();
        let mut places = if is_map { written_keys(terms, carried.after_round) } else { vec![Vec::new()] };
        places.retain(|keys| !keys.iter().any(|key| summary.varies(terms, *key)));
        for keys in places {
            let [at_head, on_entry, next] =
                [carried.at_head, carried.on_entry, carried.after_round].map(|it| entry_at(terms, it, &keys));
            if terms.sort(at_head) == Sort::INT && (carried.is_counter || builds_on(terms, next, at_head)) {
                let next = unwrapped.of(terms, next);
                let change = terms.minus(next, at_head);
                quantities
                    .push((!carried.is_counter, Quantity { at_head, on_entry, change, step: terms.as_int(change) }));
            }
        }
    }
    // Only a few quantities are kept, so prefer those with a constant step, and then the programmer's own variables.
    quantities.sort_by_key(|it| (it.1.step.is_none(), it.0));
    quantities.into_iter().map(|it| it.1).take(MOST_QUANTITIES).collect()
}
