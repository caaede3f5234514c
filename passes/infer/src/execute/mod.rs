//! Symbolic execution of statements. Branches are merged again, so the work is linear in the code.

mod expressions;
mod loops;

use itertools::Itertools;
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, Code, MethodId, Span};
use jvouch_semantics::tree::*;
use rustc_hash::FxHashMap;

use crate::term::{Kind, Term};
pub(crate) use loops::LoopGuess;

/// Holds the value of the switch expression that is being left.
const YIELDED: LocalId = LocalId(u32::MAX);

/// Why a condition holds on a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Branch,
    /// An earlier jump was not taken.
    NotLeft,
    NotThrown,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    locals: FxHashMap<LocalId, Term>,
    /// Locations that are spelled differently are taken to be different.
    pub writes: Vec<(Term, Term)>,
    /// What loops have made true of whole ranges.
    pub facts: Vec<Term>,
    pub path: Vec<(Term, Reason)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Jump {
    Return(Term),
    /// With the name of the exception.
    Throw(Option<String>),
    Break(JumpTarget),
    Continue(JumpTarget),
}

/// A place that can fail, and what keeps it from failing.
pub(crate) struct Site {
    pub code: Code,
    pub span: Span,
    pub path: Vec<Term>,
    pub needs: Vec<Term>,
}

pub(crate) struct Run<'db> {
    db: &'db dyn Db,
    /// Where the spec will stand, which decides how things are named.
    class: ClassId,
    this: Term,
    /// What the target of the nearest compound assignment held.
    current: Term,
    /// How many calls deep this run is inlined.
    depth: u32,
    in_loop: bool,
    /// In the order of the code.
    pub exits: Vec<(Jump, State)>,
    pub sites: Vec<Site>,
    pub loops: Vec<LoopGuess>,
}

impl State {
    /// The branches that were taken since the path had this length.
    pub fn branches(&self, since: usize) -> Term {
        Term::all(self.path.iter().skip(since).filter(|(_, why)| *why == Reason::Branch).map(|(it, _)| it.clone()))
    }

    pub fn read(&self, location: &Term) -> Term {
        self.writes.iter().find(|(written, _)| written == location).map_or(location, |(_, value)| value).clone()
    }

    fn write(&mut self, location: Term, value: Term) {
        self.writes.retain(|(written, _)| *written != location);
        self.writes.push((location, value));
    }

    fn assuming(&self, condition: Term) -> State {
        let mut state = self.clone();
        state.path.push((condition, Reason::Branch));
        state
    }

    /// Where states meet, the first whose branches were taken decides.
    fn join(states: Vec<State>, since: usize) -> Option<State> {
        states.into_iter().rev().reduce(|mut otherwise, then| {
            let condition = then.branches(since);
            for (local, value) in &then.locals {
                let joined = otherwise.locals.get(local).map_or(value.clone(), |other| condition.choose(value, other));
                otherwise.locals.insert(*local, joined);
            }
            let locations: Vec<_> = then.writes.iter().chain(&otherwise.writes).map(|(it, _)| it.clone()).collect();
            let before = otherwise.clone();
            for location in locations {
                otherwise.write(location.clone(), condition.choose(&then.read(&location), &before.read(&location)));
            }
            let only_in = |own: &State, other: &State, condition: &Term| -> Vec<Term> {
                let facts = own.facts.iter().filter(|fact| !other.facts.contains(fact));
                facts.map(|fact| condition.binary(BinaryOp::Implies, fact)).collect()
            };
            otherwise.facts.retain(|fact| then.facts.contains(fact));
            otherwise.facts.extend(only_in(&then, &before, &condition));
            otherwise.facts.extend(only_in(&before, &then, &condition.not()));
            otherwise
        })
    }
}

impl<'db> Run<'db> {
    /// Runs a method of the sources on its own parameters.
    pub fn of(db: &'db dyn Db, id: MethodId, code: &MemberCode) -> Run<'db> {
        let mut run = Run::new(db, id.class, Term::leaf(Kind::This), 0);
        let arguments = code.parameters.iter().map(|parameter| Term::leaf(Kind::Parameter(parameter.name)));
        run.method(code, arguments.collect());
        run
    }

    fn new(db: &'db dyn Db, class: ClassId, this: Term, depth: u32) -> Run<'db> {
        let (exits, sites, loops) = Default::default();
        Run { db, class, this, current: Term::unknown(), depth, in_loop: false, exits, sites, loops }
    }

    fn method(&mut self, code: &MemberCode, arguments: Vec<Term>) {
        let locals = code.parameters.iter().map(|parameter| parameter.id).zip(arguments).collect();
        if let Some(end) = self.statements(&code.block.statements, State { locals, ..State::default() }) {
            self.exits.push((Jump::Return(Term::unknown()), end));
        }
    }

    pub fn returns(&self) -> impl DoubleEndedIterator<Item = (&Term, &State)> {
        self.exits
            .iter()
            .filter_map(|(jump, state)| if let Jump::Return(value) = jump { Some((value, state)) } else { None })
    }

    /// One term for what `pick` gives at whichever return is reached.
    pub fn merged(&self, pick: impl Fn(&Term, &State) -> Term) -> Term {
        let mut returns = self.returns().rev();
        let last = returns.next().map_or(Term::unknown(), |(value, state)| pick(value, state));
        returns.fold(last, |later, (value, state)| state.branches(0).choose(&pick(value, state), &later))
    }

    /// Gives the state after the statements, unless they always jump.
    fn statements(&mut self, statements: &[Stmt], state: State) -> Option<State> {
        statements.iter().try_fold(state, |state, statement| self.statement(statement, state))
    }

    fn jump(&mut self, jump: Jump, state: State) -> Option<State> {
        self.exits.push((jump, state));
        None
    }

    fn statement(&mut self, statement: &Stmt, mut state: State) -> Option<State> {
        match &statement.kind {
            StmtKind::Empty | StmtKind::LocalClass(_) | StmtKind::Spec(_) => {}
            StmtKind::Block(block) | StmtKind::Synchronized(_, block) => {
                return self.statements(&block.statements, state);
            }
            StmtKind::Local(variable, value) => {
                let value = value.as_ref().map(|value| self.expr(value, &mut state));
                state.locals.extend(value.map(|value| (variable.id, value)));
            }
            StmtKind::Expr(expr) => _ = self.expr(expr, &mut state),
            StmtKind::Assert { condition, .. } => {
                let needs = self.expr(condition, &mut state).conjuncts();
                self.site(Code::Assertion, statement.span, needs, &state);
            }
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.expr(condition, &mut state);
                return self.compound(None, &state, |run| {
                    let then = run.statement(then, state.assuming(condition.clone()));
                    let other = state.assuming(condition.not());
                    vec![then, otherwise.as_ref().map_or(Some(other.clone()), |it| run.statement(it, other))]
                });
            }
            StmtKind::Labelled(label, body) => {
                return self
                    .compound(Some(Jump::Break(*label)), &state, |run| vec![run.statement(body, state.clone())]);
            }
            StmtKind::Switch(switch) => return self.switch(switch, state),
            StmtKind::Loop(it) => return self.summarise_loop(it, statement.span, state),
            StmtKind::Try(it) => {
                let finally = it.finally.iter().map(|block| &block.statements);
                return [&it.body.statements]
                    .into_iter()
                    .chain(finally)
                    .try_fold(state, |state, it| self.statements(it, state));
            }
            StmtKind::Break(target) => return self.jump(Jump::Break(*target), state),
            StmtKind::Continue(target) => return self.jump(Jump::Continue(*target), state),
            StmtKind::Yield(target, value) => {
                let value = self.expr(value, &mut state);
                state.locals.insert(YIELDED, value);
                return self.jump(Jump::Break(*target), state);
            }
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Term::unknown(), |value| self.expr(value, &mut state));
                return self.jump(Jump::Return(value), state);
            }
            StmtKind::Throw(thrown) => {
                self.expr(thrown, &mut state);
                return self.jump(Jump::Throw(self.type_name(&thrown.ty)), state);
            }
        }
        Some(state)
    }

    /// Runs the arms of a statement, and joins their ends with the jumps that it catches.
    fn compound(
        &mut self,
        catches: Option<Jump>,
        before: &State,
        arms: impl FnOnce(&mut Self) -> Vec<Option<State>>,
    ) -> Option<State> {
        let (first_exit, since) = (self.exits.len(), before.path.len());
        let ends = arms(self);
        let caught = self.exits.extract_if(first_exit.., |(jump, _)| Some(&*jump) == catches.as_ref());
        let mut after = State::join(caught.map(|(_, state)| state).chain(ends.into_iter().flatten()).collect(), since)?;
        after.path.truncate(since);
        for (jump, state) in &self.exits[first_exit..] {
            let why = if matches!(jump, Jump::Throw(_)) { Reason::NotThrown } else { Reason::NotLeft };
            after.path.push((state.branches(since).not(), why));
        }
        Some(after)
    }

    /// A case that falls through after doing something is taken to break.
    fn switch(&mut self, switch: &Switch, mut state: State) -> Option<State> {
        let selector = self.expr(&switch.selector, &mut state);
        self.not_null(&switch.selector, &selector, switch.selector.span, &state);
        let mut matches = |label: &CaseLabel| match label {
            CaseLabel::Value(value) if !value.ty.is_class(ClassId::named(jvouch_contracts::STRING)) => {
                Some(selector.binary(BinaryOp::Equal, &self.expr(value, &mut state.clone())))
            }
            CaseLabel::Default => None,
            _ => Some(Term::unknown()),
        };
        let labels = switch.cases.iter().map(|case| case.labels.iter().map(&mut matches).collect_vec()).collect_vec();
        let unmatched = Term::any(labels.iter().flatten().flatten().cloned()).not();
        self.compound(Some(Jump::Break(switch.target)), &state, |run| {
            let (mut ends, mut entered) = (Vec::new(), Vec::new());
            for (case, labels) in switch.cases.iter().zip(&labels) {
                entered.extend(labels.iter().map(|label| label.clone().unwrap_or(unmatched.clone())));
                if case.is_arrow || !case.body.is_empty() {
                    ends.push(run.statements(&case.body, state.assuming(Term::any(entered.drain(..)))));
                }
            }
            let can_miss = !switch.exhaustive && (!entered.is_empty() || labels.iter().flatten().all(Option::is_some));
            ends.push(can_miss.then(|| state.assuming(unmatched.clone())));
            ends
        })
    }

    fn site(&mut self, code: Code, span: Span, needs: Vec<Term>, state: &State) {
        self.sites.push(Site { code, span, needs, path: state.path.iter().map(|(it, _)| it.clone()).collect() });
    }
}
