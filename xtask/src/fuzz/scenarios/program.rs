//! A program is a scenario of steps, a claim about its run, and a layout that spreads the steps over classes.
//!
//! The layout never changes what the steps do, so one run of the bare steps decides the claim.

use std::collections::BTreeSet;

use super::catalog::{Catalog, Operation, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// The result of the step with this id.
    Variable(usize),
    /// An operation, by its index in the catalog, and what fills its holes.
    Apply(usize, Vec<Term>),
}

/// Where a step stands. Steps run in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// In `main`, before it makes the owner.
    Before,
    /// In the owner's constructor or static initializer. Its variables become final fields.
    Constructor,
    /// In `main`, which reaches the owner's fields through getters.
    Between,
    /// In the owner's method that makes the claim.
    Claim,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub id: usize,
    pub term: Term,
    pub place: Place,
    /// It has a method of the owner to itself, with no contract.
    pub is_helper: bool,
    /// The claim speaks of its result.
    pub is_observed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Assertion,
    Postcondition,
    /// A divisor is not zero.
    Division,
    /// Code with no contract meets the precondition of a call.
    Precondition,
    /// Nothing is thrown.
    NormalBehavior,
    /// The last step's query always gives what it gave in the constructor's last step.
    Invariant,
    /// The same query never changes.
    Constraint,
}

/// How the class that holds the claim is built.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Owner {
    /// Its fields are static.
    pub is_static: bool,
    /// A subclass states the invariant or constraint.
    pub is_extended: bool,
    /// The invariant or constraint calls a pure method.
    pub has_query: bool,
    /// `main` works on a shallow clone.
    pub is_cloned: bool,
}

#[derive(Clone, Debug)]
pub struct Program<'a> {
    pub number: u64,
    pub catalog: &'a Catalog,
    pub steps: Vec<Step>,
    pub claim: Claim,
    /// The claim denies all that is observed at once, which is the weakest false claim. Otherwise it affirms it.
    pub denies: bool,
    pub owner: Owner,
}

/// What the JVM did with a scenario.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The result of each step that returned: a primitive as Java spells it, `null` or `object`.
    pub values: Vec<String>,
    pub end: End,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum End {
    #[default]
    Returned,
    Threw {
        class: String,
        is_checked: bool,
    },
    /// The step broke a contract of a class in the catalog.
    Broke,
    /// The run used up its fuel, stack or heap, and says nothing.
    Diverged,
}

impl Term {
    pub fn visit(&self, see: &mut impl FnMut(&Term)) {
        see(self);
        if let Term::Apply(_, arguments) = self {
            arguments.iter().for_each(|argument| argument.visit(see));
        }
    }

    pub fn variables(&self) -> BTreeSet<usize> {
        let mut variables = BTreeSet::new();
        self.visit(&mut |term| {
            if let Term::Variable(id) = term {
                variables.insert(*id);
            }
        });
        variables
    }

    pub fn operations<'a>(&self, catalog: &'a Catalog) -> Vec<&'a Operation> {
        let mut operations = Vec::new();
        self.visit(&mut |term| {
            if let Term::Apply(index, _) = term {
                operations.push(&catalog.operations[*index]);
            }
        });
        operations
    }
}

impl Claim {
    pub fn is_class_clause(self) -> bool {
        matches!(self, Claim::Invariant | Claim::Constraint)
    }
}

impl<'a> Program<'a> {
    pub fn step(&self, id: usize) -> &Step {
        self.steps.iter().find(|step| step.id == id).expect("a variable has a step")
    }

    pub fn operation(&self, term: &Term) -> &'a Operation {
        match term {
            Term::Variable(id) => self.operation(&self.step(*id).term),
            Term::Apply(index, _) => &self.catalog.operations[*index],
        }
    }

    pub fn type_of(&self, term: &Term) -> Type {
        self.operation(term).result
    }

    pub fn operations(&self) -> impl Iterator<Item = &'a Operation> {
        self.steps.iter().flat_map(|step| step.term.operations(self.catalog))
    }

    /// Removes a step, and all that need its result.
    pub fn remove(&mut self, id: usize) {
        let mut gone = BTreeSet::from([id]);
        self.steps.retain(|step| {
            let stays = step.id != id && step.term.variables().is_disjoint(&gone);
            gone.extend((!stays).then_some(step.id));
            stays
        });
    }

    /// The index of the step that fixes the value of an invariant or constraint.
    pub fn baseline(&self) -> Option<usize> {
        let at = self.steps.iter().rposition(|step| step.place == Place::Constructor)?;
        let is_used = self.steps.iter().any(|step| step.term.variables().contains(&self.steps[at].id));
        (!is_used && at + 1 < self.steps.len() && self.steps[at].term == self.steps.last()?.term).then_some(at)
    }

    /// Whether the run breaks a spec of the program. `None` if the claim makes no sense of this run.
    pub fn is_broken_by(&self, trace: &Trace) -> Option<bool> {
        let last = self.steps.last()?;
        let ends_in_claim = trace.values.len() + 1 == self.steps.len() && last.place == Place::Claim;
        match (&trace.end, self.claim) {
            (End::Returned, Claim::Invariant | Claim::Constraint) => {
                Some(trace.values[self.baseline()?] != *trace.values.last()?)
            }
            (End::Diverged, _) | (_, Claim::Invariant | Claim::Constraint) => None,
            (End::Returned, claim) => Some(self.denies && claim != Claim::NormalBehavior),
            (End::Threw { .. }, _) => (ends_in_claim && self.denies).then_some(true),
            (End::Broke, _) => ends_in_claim.then_some(true),
        }
    }
}
