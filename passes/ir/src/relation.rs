//! Turns loop-free statements into formulas that relate their start state to their end state.

use std::collections::HashMap;

use crate::{Label, Node, Statement, Term, Variable};

/// All the runs of some loop-free statements. The start state and the havocked values decide which branches a run
/// takes.
#[derive(Default)]
pub struct Relation {
    /// The assumptions in the statements, each guarded by the condition under which a run reaches it.
    pub facts: Vec<Term>,
    /// The runs that reach the end with no failed assertion. None if there are none.
    pub end: Option<Path>,
}

/// The runs that reach one point in the statements: the condition for getting there, and the variables' values.
#[derive(Clone)]
pub struct Path {
    pub guard: Term,
    /// The assigned values, keyed by the variable's index. A variable that is missing still has its initial value.
    values: HashMap<u32, (Variable, Term)>,
}

impl Path {
    /// The value of the term at this point, expressed in the variables' initial values.
    pub fn value_of(&self, term: &Term) -> Term {
        self.substitute(term, &mut HashMap::new())
    }

    fn substitute(&self, term: &Term, done: &mut HashMap<usize, Term>) -> Term {
        if let Some(known) = done.get(&term.address()) {
            return known.clone();
        }
        let mut inner = |it: &Term| self.substitute(it, done);
        let node = match term.node() {
            Node::Variable(variable) => return self.values.get(&variable.index).map_or(term, |it| &it.1).clone(),
            Node::Op(op, operands) => Node::Op(op.clone(), operands.iter().map(inner).collect()),
            Node::Quantified { quantifier, bound, triggers, body } => {
                let triggers = triggers.iter().map(|it| it.iter().map(&mut inner).collect()).collect();
                Node::Quantified { quantifier: *quantifier, bound: bound.clone(), triggers, body: inner(body) }
            }
            Node::Fold { fold, index, from, to, body } => {
                Node::Fold { fold: *fold, index: index.clone(), from: inner(from), to: inner(to), body: inner(body) }
            }
            _ => return term.clone(),
        };
        done.entry(term.address()).or_insert(Term::new(node, term.sort().clone())).clone()
    }

    fn under(&self, condition: &Term) -> Path {
        Path { guard: self.guard.and(condition), values: self.values.clone() }
    }

    fn join(self, other: Path) -> Path {
        let mut values = HashMap::new();
        for (variable, _) in self.values.values().chain(other.values.values()) {
            let [a, b] = [&self, &other].map(|it| it.value_of(&Term::from(variable)));
            let value = if a.address() == b.address() { a } else { self.guard.choose(&a, &b) };
            values.insert(variable.index, (variable.clone(), value));
        }
        Path { guard: self.guard.or(&other.guard), values }
    }
}

impl Relation {
    /// `choose` gives the value of each havoc. None if the statements have a loop.
    pub fn of(statements: &[Statement], choose: &mut dyn FnMut(&Variable) -> Term) -> Option<Relation> {
        let start = Path { guard: Term::bool(true), values: HashMap::new() };
        let mut reader = Reader { facts: Vec::new(), exits: Vec::new(), choose, has_loop: false };
        let end = reader.run(statements, start);
        (!reader.has_loop).then_some(Relation { facts: reader.facts, end })
    }
}

struct Reader<'a> {
    facts: Vec<Term>,
    exits: Vec<(Label, Path)>,
    choose: &'a mut dyn FnMut(&Variable) -> Term,
    has_loop: bool,
}

impl Reader<'_> {
    fn run(&mut self, statements: &[Statement], start: Path) -> Option<Path> {
        statements.iter().try_fold(start, |path, statement| self.step(statement, path))
    }

    fn step(&mut self, statement: &Statement, mut path: Path) -> Option<Path> {
        match statement {
            Statement::Assign(variable, value) => {
                _ = path.values.insert(variable.index, (variable.clone(), path.value_of(value)))
            }
            Statement::Havoc(variable) => {
                _ = path.values.insert(variable.index, (variable.clone(), (self.choose)(variable)))
            }
            Statement::Assume(fact) => self.facts.push(path.guard.implies(&path.value_of(fact))),
            Statement::Assert(_, goal) => path.guard = path.guard.and(&path.value_of(goal)),
            Statement::Background(_) | Statement::Check(..) | Statement::Reachable(_) | Statement::Watch(_) => {}
            Statement::If(condition, then, otherwise) => {
                let condition = path.value_of(condition);
                let ends = [self.run(then, path.under(&condition)), self.run(otherwise, path.under(&condition.not()))];
                return ends.into_iter().flatten().reduce(Path::join);
            }
            Statement::Block(label, body) => {
                let end = self.run(body, path);
                return self.exits.extract_if(.., |it| it.0 == *label).map(|it| it.1).chain(end).reduce(Path::join);
            }
            Statement::Exit(label) => {
                self.exits.push((*label, path));
                return None;
            }
            Statement::Loop(_) => self.has_loop = true,
        }
        Some(path)
    }
}
