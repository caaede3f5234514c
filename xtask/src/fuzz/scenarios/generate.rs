//! Random scenarios: operations that are chained through their types, with probes around the last ones.

use fastrand::Rng;

use super::catalog::{Catalog, Operation, Role, Type};
use super::program::{Place, Step, Term};

const MOST_DEPTH: usize = 3;
const MOST_FEATURES: usize = 5;

/// A few features, which neighbouring programs share. jvouch reasons about a whole build, so a program can hide
/// another's wrong proof, but hardly with a construct that both use anyway.
pub struct Theme<'a> {
    pub catalog: &'a Catalog,
    /// The operations of each feature that a scenario may start from.
    openings: Vec<Vec<usize>>,
    /// By type: the operations that give it, that take it, and that observe it.
    producers: Vec<Choices>,
    consumers: Vec<Choices>,
    probes: Vec<Choices>,
    literals: Vec<Choices>,
    effects: Choices,
}

#[derive(Clone, Default)]
struct Choices {
    plain: Vec<usize>,
    themed: Vec<usize>,
    /// Operations of other features, for a type that the theme needs and lacks.
    foreign: Vec<usize>,
}

impl Choices {
    fn pick(&self, random: &mut Rng) -> Option<usize> {
        let is_themed = !self.themed.is_empty() && (self.plain.is_empty() || random.u8(..100) < 45);
        random.choice(if is_themed { &self.themed } else { &self.plain }).or(random.choice(&self.foreign)).copied()
    }
}

impl<'a> Theme<'a> {
    /// Draws from the features in `only`, or from all if that is empty.
    pub fn new(catalog: &'a Catalog, only: &[String], random: &mut Rng) -> Theme<'a> {
        let special = catalog.operations.iter().filter(|it| !it.feature.is_plain);
        let allowed: Vec<_> =
            special.filter(|it| only.is_empty() || only.iter().any(|name| name == it.feature.name)).collect();
        // Half of the draws go by operation, so that a large feature gets more programs.
        let mut names: Vec<_> = allowed.iter().map(|it| it.feature.name).collect();
        names.dedup();
        let mut features = Vec::new();
        for _ in 0..random.usize(2..=MOST_FEATURES) {
            let by_operation = random.choice(&allowed).map(|it| it.feature.name);
            features.extend(if random.bool() { by_operation } else { random.choice(&names).copied() });
        }
        let by_type = vec![Choices::default(); catalog.types.len()];
        let mut theme = Theme {
            catalog,
            openings: vec![Vec::new(); features.len()],
            producers: by_type.clone(),
            consumers: by_type.clone(),
            probes: by_type.clone(),
            literals: by_type,
            effects: Choices::default(),
        };
        for (index, operation) in catalog.operations.iter().enumerate() {
            theme.file(index, operation, features.iter().position(|name| *name == operation.feature.name));
        }
        theme.openings.retain(|it| !it.is_empty());
        theme
    }

    fn file(&mut self, index: usize, operation: &Operation, feature: Option<usize>) {
        let Operation { role, result, holes, .. } = operation;
        let add = |choices: &mut Choices| match feature {
            Some(_) => choices.themed.push(index),
            None if operation.feature.is_plain => choices.plain.push(index),
            None => choices.foreign.push(index),
        };
        if *role == Role::Effect {
            return add(&mut self.effects);
        }
        if let Some(feature) = feature.filter(|_| *role != Role::Literal) {
            self.openings[feature].push(index);
        }
        let givers = if *role == Role::Literal { &mut self.literals } else { &mut self.producers };
        for wanted in self.catalog.supertypes(*result) {
            add(&mut givers[wanted.0]);
        }
        let takers = if matches!(role, Role::Probe | Role::Query) { &mut self.probes } else { &mut self.consumers };
        for given in holes.iter().flat_map(|hole| self.catalog.subtypes(*hole)) {
            add(&mut takers[given.0]);
        }
    }

    /// `None` if a type that was needed could not be made.
    pub fn scenario(&self, random: &mut Rng) -> Option<Vec<Step>> {
        let feature = random.choice(&self.openings)?;
        let opening = *random.choice(feature)?;
        let mut builder = Builder { theme: self, random, steps: Vec::new(), types: Vec::new() };
        let opening = builder.apply(opening, None, 0)?;
        builder.push(opening);
        (0..builder.random.u8(..3)).for_each(|_| builder.follow());
        let probes = builder.probe_all();
        probes.iter().for_each(|probe| _ = builder.push(probe.clone()));
        let earlier = builder.steps.len();
        (0..builder.random.u8(1..3)).for_each(|_| builder.follow());
        let later: Vec<_> = (earlier..builder.steps.len()).filter_map(|id| builder.probe(id)).collect();
        probes.into_iter().chain(later).for_each(|probe| _ = builder.push(probe));
        Some(builder.steps)
    }
}

struct Builder<'a> {
    theme: &'a Theme<'a>,
    random: &'a mut Rng,
    steps: Vec<Step>,
    types: Vec<Type>,
}

impl Builder<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn push(&mut self, term: Term) -> Term {
        let Term::Apply(index, _) = term else { return term };
        let id = self.steps.len();
        self.types.push(self.theme.catalog.operations[index].result);
        self.steps.push(Step { id, term, place: Place::Claim, is_helper: false, is_observed: true });
        Term::Variable(id)
    }

    /// A variable of a type that passes the test, more often a recent one.
    fn variable(&mut self, test: impl Fn(Type) -> bool) -> Option<usize> {
        let fitting: Vec<_> = (0..self.types.len()).filter(|id| test(self.types[*id])).collect();
        self.random.choice(&fitting).max(self.random.choice(&fitting)).copied()
    }

    /// Adds a step that uses an earlier result.
    fn follow(&mut self) {
        let length = self.steps.len();
        match self.use_of_variable(|_| true, 0) {
            Some(term) => _ = self.push(term),
            None => self.truncate(length),
        }
    }

    fn truncate(&mut self, length: usize) {
        self.steps.truncate(length);
        self.types.truncate(length);
    }

    fn use_of_variable(&mut self, test: impl Fn(&Operation) -> bool, depth: usize) -> Option<Term> {
        let theme = self.theme;
        let id = self.variable(Type::is_reference)?;
        let is_any_object = self.chance(12);
        let choices = &theme.consumers[if is_any_object { Type::OBJECT } else { self.types[id] }.0];
        let mut draws = (0..4).filter_map(|_| choices.pick(self.random));
        let index = draws.find(|index| test(&theme.catalog.operations[*index]))?;
        self.apply(index, Some(id), depth)
    }

    fn probe(&mut self, id: usize) -> Option<Term> {
        let subject = Some(self.types[id]).filter(|it| it.is_reference())?;
        let index = self.theme.probes[subject.0].pick(self.random)?;
        self.apply(index, Some(id), MOST_DEPTH)
    }

    /// Probes of every variable, and of the counter that callbacks write.
    fn probe_all(&mut self) -> Vec<Term> {
        let operations = &self.theme.catalog.operations;
        let counter = operations.iter().position(|it| it.role == Role::Probe && it.holes.is_empty());
        let mut probes = Vec::from_iter(counter.map(|index| Term::Apply(index, Vec::new())));
        for id in 0..2 * self.steps.len() {
            let probe = self.probe(id / 2).filter(|it| !probes.contains(it));
            probes.extend(probe);
        }
        probes
    }

    /// Fills an operation's holes, one of them with `subject`.
    fn apply(&mut self, index: usize, subject: Option<usize>, depth: usize) -> Option<Term> {
        let catalog = self.theme.catalog;
        let operation = &catalog.operations[index];
        let holes = 0..operation.holes.len();
        let fits = |hole: &usize| subject.is_some_and(|id| catalog.fits(self.types[id], operation.holes[*hole]));
        let mut fitting: Vec<_> = holes.clone().filter(fits).collect();
        // A list belongs in the hole for a list, not in the hole for its element.
        if fitting.iter().any(|hole| operation.holes[*hole] != Type::OBJECT) {
            fitting.retain(|hole| operation.holes[*hole] != Type::OBJECT);
        }
        let taken = self.random.choice(fitting);
        let arguments = holes.map(|hole| match subject {
            Some(id) if taken == Some(hole) => Some(Term::Variable(id)),
            _ => self.fill(operation.holes[hole], operation.is_argument(hole), depth),
        });
        Some(Term::Apply(index, arguments.collect::<Option<_>>()?))
    }

    fn fill(&mut self, hole: Type, is_argument: bool, depth: usize) -> Option<Term> {
        let theme = self.theme;
        if hole == Type::STATEMENT {
            return self.statement(depth);
        }
        let is_last = depth >= MOST_DEPTH;
        let literal = theme.literals[hole.0].pick(self.random).filter(|index| {
            let literal = &theme.catalog.operations[*index];
            !literal.is_null() || (is_argument && theme.literals[hole.0].themed.contains(index))
        });
        let literal = literal.map(|index| Term::Apply(index, Vec::new()));
        let variable = self.variable(|it| theme.catalog.fits(it, hole)).map(Term::Variable);
        if variable.is_some() && self.chance(if literal.is_some() { 45 } else { 70 }) {
            return variable;
        }
        let has_theme = !theme.producers[hole.0].themed.is_empty() && hole.is_reference();
        if is_last || (literal.is_some() && self.chance(if has_theme { 55 } else { 92 })) {
            return literal.or(variable);
        }
        // Of two draws the one with fewer holes, so that scenarios stay short.
        let draws = [(); 2].map(|()| theme.producers[hole.0].pick(self.random));
        let size = |index: &usize| {
            let holes = theme.catalog.operations[*index].holes.iter();
            holes.filter(|it| it.is_reference() && theme.literals[it.0].plain.is_empty()).count()
        };
        let Some(index) = draws.into_iter().flatten().min_by_key(size) else { return literal.or(variable) };
        let operation = &theme.catalog.operations[index];
        let term = self.apply(index, None, depth + 1)?;
        let is_inline = operation.role == Role::Function && is_argument && operation.result == hole && self.chance(75);
        Some(if is_inline { term } else { self.push(term) })
    }

    /// The body of a callback: an effect, or any action on a variable that it captures.
    fn statement(&mut self, depth: usize) -> Option<Term> {
        let is_simple = |it: &Operation| {
            it.role == Role::Action && !it.feature.throws_checked && !it.holes.contains(&Type::STATEMENT)
        };
        let action = (depth < MOST_DEPTH && self.chance(30)).then(|| self.use_of_variable(is_simple, MOST_DEPTH));
        action.flatten().or_else(|| Some(Term::Apply(self.theme.effects.pick(self.random)?, Vec::new())))
    }
}
