//! Finds lemmas that a model violates or ignores: instances of quantifiers and definitions, witnesses, and laws of the
//! *abstracted* operators, which the solver sees only as uninterpreted functions. Every lemma is valid, so no choice
//! made here can make a false goal provable.
//!
//! A round walks the *relevant* part of the formula, which is the part that makes it true in the model. It matches the
//! quantifiers there against the terms there, treating terms with equal values in the model as equal. It then walks the
//! new instances too, so one round looks several steps ahead.

mod bits;
mod conversions;
mod fold_pairs;
mod folds;
mod frames;
mod matching;
mod operators;
mod products;
mod ranges;
mod relevance;
mod shape;
mod tallies;

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use jvouch_wp::{Defined, Function, Id, Interval, Op, Role, Sort, Terms, Value};
pub use operators::basic_lemmas;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use shape::Shape;
use smallvec::SmallVec;

use crate::Obstacle;
use crate::log::log;
use crate::smt::Model;

/// How many matches one round looks at.
const MOST_MATCHES: usize = 6000;

/// How much effort a round spends on finding lemmas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// How often a quantifier or definition may be instantiated on terms from its own instances.
    pub fuel: u32,
    pub most_lemmas: usize,
    pub breadth: Breadth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    Matches,
    /// Also the ends of ranges, and the lemmas that bring in many new terms.
    Edges,
    /// Also every value of a small range, which checks the model.
    Values,
}

type Binding = SmallVec<[Id; 4]>;

/// The state that is kept from one round to the next.
#[derive(Default)]
pub struct Library {
    pub definitions: FxHashMap<Function, Defined>,
    /// The lemmas that the solver has.
    pub asserted: FxHashSet<Id>,
    /// How often a model has got an abstracted term wrong.
    pub corrections: FxHashMap<Id, u32>,
    /// The products that the lemmas mention.
    pub monomials: IndexSet<Id, FxBuildHasher>,
    /// The lengths of ranges that the solver has been asked to keep short.
    pub shortened: FxHashSet<Id>,
    shapes: FxHashMap<Id, Rc<Shape>>,
    instances: FxHashMap<(Id, Binding), Id>,
}

#[derive(Default)]
pub struct Findings {
    pub lemmas: Vec<Id>,
    /// Those of the lemmas that rest on what an operator or a fold means, as opposed to instances and witnesses.
    pub laws: Vec<Id>,
    /// Abstracted terms whose exact meaning the solver now needs.
    pub natives: Vec<Id>,
    /// Equations under which the next model would have the abstracted terms right.
    pub pins: Vec<Id>,
    /// What the round cost, in the work units of the quick search.
    pub work: u64,
    /// Why the model may be spurious even if no lemmas were found.
    pub doubt: Option<Obstacle>,
    /// Whether no quantifier, fold or state is relevant, so that a wider reach would find the same.
    pub is_ground: bool,
    /// What the lemmas are mostly about.
    pub theme: Option<Obstacle>,
    /// Terms that should be small if the model is to be checked: the lengths of ranges, and the arguments of recursive
    /// functions.
    pub lengths: Vec<Id>,
    pub depths: Vec<Id>,
    /// Equations that should be false in such a model.
    pub coincidences: Vec<Id>,
}

/// How a term came to be relevant: an index into [`Round::origins`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Origin(u32);

/// Terms of one class are equal in the model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    Value(Value),
    Term(Id),
}

struct Active {
    quantifier: Id,
    shape: Rc<Shape>,
    origin: Origin,
    tried: FxHashSet<Binding>,
    /// How many terms there were to match when it was last matched.
    matched_against: Option<usize>,
}

struct Round<'a> {
    terms: &'a mut Terms,
    model: &'a mut Model,
    library: &'a mut Library,
    reach: Reach,
    /// The quantifier or law that each step instantiated, and the step before. Later ones are deeper.
    origins: Vec<(Id, Origin)>,
    /// Two bits for each term: whether it has been required to be true, and to be false.
    visited: Vec<u8>,
    ground: IndexMap<Function, Vec<(Id, Origin)>, FxBuildHasher>,
    congruent: FxHashMap<(Function, SmallVec<[Class; 4]>), Id>,
    /// The keys at which the formula itself, as opposed to a lemma, reads some map.
    keys: FxHashSet<Class>,
    active: Vec<Active>,
    abstracted: Vec<Id>,
    /// The relevant comparisons of a term with a constant.
    bounds: Vec<(Id, Interval)>,
    /// The relevant comparisons, each as the literal that the model makes true.
    literals: Vec<Id>,
    /// Each relevant application that is congruent in the model to an earlier one, paired with that one.
    duplicates: Vec<(Id, Id)>,
    /// The relevant quotients and remainders by constants.
    rounded: Vec<Id>,
    folds: Vec<(Id, Origin)>,
    folds_done: usize,
    frames: frames::Frames,
    proposed: FxHashSet<Id>,
    matches: usize,
    /// Whether a new lemma refutes the model, after which looking further ahead is mostly waste.
    has_violation: bool,
    findings: Findings,
}

/// Finds lemmas for the formulas in `roots`, which the model makes true unless it is spurious.
pub fn refine(terms: &mut Terms, model: &mut Model, library: &mut Library, roots: &[Id], reach: Reach) -> Findings {
    let mut round = Round {
        terms,
        model,
        library,
        reach,
        origins: vec![(Id::TRUE, Origin(0))],
        visited: Vec::new(),
        ground: IndexMap::default(),
        congruent: FxHashMap::default(),
        keys: FxHashSet::default(),
        active: Vec::new(),
        abstracted: Vec::new(),
        bounds: Vec::new(),
        literals: Vec::new(),
        duplicates: Vec::new(),
        rounded: Vec::new(),
        folds: Vec::new(),
        folds_done: 0,
        frames: frames::Frames::default(),
        proposed: FxHashSet::default(),
        matches: 0,
        has_violation: false,
        findings: Findings::default(),
    };
    roots.iter().for_each(|root| round.need(*root, true, Origin(0)));
    round.saturate();
    if round.model.is_real {
        round.correct_operators();
    }
    round.findings.is_ground = round.active.is_empty() && round.folds.is_empty();
    round.findings.work += (round.matches * 200 + round.congruent.len() * 100) as u64;
    round.findings
}

impl Round<'_> {
    fn saturate(&mut self) {
        let deepest = if self.model.is_real { 40 } else { 6 };
        for _ in 0..deepest {
            let before = self.origins.len();
            let pending: Vec<_> = (0..self.active.len()).map(|at| self.new_bindings(at)).collect();
            for (at, bindings) in pending.into_iter().enumerate() {
                bindings.into_iter().for_each(|(binding, origin)| self.instantiate(at, binding, origin));
            }
            self.unfold_folds();
            self.relate_states();
            if self.origins.len() == before {
                return;
            }
            if self.is_full() || self.has_violation {
                break;
            }
        }
        self.doubt(Obstacle::Quantifiers);
    }

    fn is_full(&self) -> bool {
        self.findings.lemmas.len() >= self.reach.most_lemmas || self.matches >= MOST_MATCHES
    }

    #[track_caller]
    fn doubt(&mut self, obstacle: Obstacle) {
        log!(4, "    doubt at {}", std::panic::Location::caller());
        self.findings.doubt = self.findings.doubt.max(Some(obstacle));
    }

    fn class(&mut self, term: Id) -> Class {
        self.model.value(self.terms, term).map_or(Class::Term(term), Class::Value)
    }

    /// The term's class for matching: terms of one class give the same instances. Maps with the same value in the model
    /// may still have different entries, so each gets its own class.
    fn role_of(&mut self, term: Id) -> Class {
        if self.terms.entry_sort(self.terms.sort(term)).is_none() {
            return self.class(term);
        }
        let operands = self.terms.children(term);
        match (*self.terms.op(term) == Op::IfThenElse).then(|| self.truth(operands[0])).flatten() {
            Some(holds) => self.role_of(operands[if holds { 1 } else { 2 }]),
            None => Class::Term(term),
        }
    }

    fn truth(&mut self, formula: Id) -> Option<bool> {
        self.model.truth(self.terms, formula)
    }

    fn has_fuel(&self, law: Id, mut origin: Origin, fuel: u32) -> bool {
        let mut used = 0;
        while origin != Origin(0) {
            let step = self.origins[origin.0 as usize];
            used += u32::from(step.0 == law);
            origin = step.1;
        }
        used < fuel
    }

    fn step(&mut self, law: Id, from: Origin) -> Origin {
        self.origins.push((law, from));
        Origin(self.origins.len() as u32 - 1)
    }

    fn instance(&mut self, body: Id, variables: &[Id], binding: Binding) -> Id {
        let key = (body, binding);
        if let Some(instance) = self.library.instances.get(&key) {
            return *instance;
        }
        let instance = self.terms.substitute(body, variables, &key.1);
        self.library.instances.insert(key, instance);
        instance
    }

    fn instantiate(&mut self, at: usize, binding: Binding, origin: Origin) {
        if self.is_full() {
            return self.doubt(Obstacle::Quantifiers);
        }
        self.matches += 1;
        let (quantifier, shape) = (self.active[at].quantifier, self.active[at].shape.clone());
        let is_definition = self.terms.role(quantifier) == Role::Definition;
        let is_concrete = binding.iter().all(|it| self.terms.as_value(*it).is_some());
        let is_pure_function = binding.iter().all(|it| self.terms.sort(*it) == Sort::INT);
        if is_definition && is_pure_function && !is_concrete && origin == Origin(0) && self.model.is_real {
            for fixed in self.counted_down(&shape, &binding) {
                let instance = self.instance(shape.binder.body, &shape.binder.variables, fixed);
                let lemma = self.terms.implies(quantifier, instance);
                self.propose(lemma, Obstacle::Recursion);
            }
        }
        // User-written triggers seldom cause matching loops, and a recursion on constants terminates.
        let is_cheap = if is_definition { is_concrete } else { shape.has_written_triggers };
        let fuel = if is_cheap { self.reach.fuel * 6 } else { self.reach.fuel };
        let theme = if is_definition { Obstacle::Recursion } else { Obstacle::Quantifiers };
        let instance = self.instance(shape.binder.body, &shape.binder.variables, binding);
        if self.has_fuel(quantifier, origin, fuel) || self.truth(instance) == Some(false) {
            let origin = self.step(quantifier, origin);
            self.conclude(quantifier, instance, origin, theme);
        } else if is_definition || self.truth(instance).is_none() || self.terms.is_quantified(instance) {
            // The skipped instance does not matter if every value of the range can be tried instead.
            if shape.has_written_triggers || !self.is_enumerable(&shape) {
                self.doubt(theme);
            }
        }
    }

    /// Uses the valid formula `premise => conclusion`, whose premise is required to be true.
    fn conclude(&mut self, premise: Id, conclusion: Id, origin: Origin, theme: Obstacle) {
        if self.truth(conclusion) != Some(true) {
            let lemma = self.terms.implies(premise, conclusion);
            self.has_violation |=
                self.model.is_real && self.truth(lemma) == Some(false) && !self.library.asserted.contains(&lemma);
            self.propose(lemma, theme);
        }
        self.need(conclusion, true, origin);
    }

    fn propose_law(&mut self, law: Id, theme: Obstacle) {
        self.findings.laws.push(law);
        self.propose(law, theme);
    }

    fn propose(&mut self, lemma: Id, theme: Obstacle) {
        let is_new = lemma != Id::TRUE && !self.library.asserted.contains(&lemma);
        if is_new && self.proposed.insert(lemma) {
            self.findings.lemmas.push(lemma);
            self.findings.theme = self.findings.theme.max(Some(theme));
        }
    }
}
