//! Symbolic execution of statements. Branches are merged again, so the work is linear in the code.

mod calls;
mod expressions;
mod library;
mod loops;
mod names;
mod state;

use itertools::Itertools;
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, Code, MethodId, Span, Type};
use jvouch_semantics::tree::*;

use crate::queries::Queries;
use crate::term::{Kind, Level, Term};
pub(crate) use loops::LoopGuess;
pub(crate) use state::{Reason, State};

/// Holds the value of the switch expression that is being left.
const YIELDED: LocalId = LocalId(u32::MAX);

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
    /// What it throws, if that is not the usual exception of its code.
    pub exception: Option<String>,
}

pub(crate) struct Run<'db> {
    db: &'db dyn Db,
    queries: Queries<'db>,
    /// Where the spec will stand, which decides how things are named.
    class: ClassId,
    this: Term,
    /// The class that the method is declared to return.
    result: Option<ClassId>,
    /// What the target of the nearest compound assignment held.
    current: Term,
    /// How many calls deep this run is inlined.
    depth: u32,
    /// How many calls have been inlined so far, at any depth.
    inlinings: u32,
    level: Level,
    /// The parameters that are arrays, whatever type a callee knows them by.
    arrays: Vec<Term>,
    /// Each value that a variable was given, by which a long clause can name it.
    pub values: Vec<(LocalId, Term)>,
    /// Whether it has met a write to an object that was there before.
    pub writes: bool,
    /// In the order of the code.
    pub exits: Vec<(Jump, State)>,
    pub sites: Vec<Site>,
    pub loops: Vec<LoopGuess>,
}

impl<'db> Run<'db> {
    /// Runs a method of the sources on its own parameters.
    pub fn of(queries: Queries<'db>, id: MethodId, code: &MemberCode) -> Run<'db> {
        let term = |parameter: &Variable| Term::leaf(Kind::Parameter(parameter.name));
        let mut run = Run::new(queries, id.class, Term::leaf(Kind::This));
        run.result = jvouch_semantics::method(queries.db, id).result.class_id();
        run.arrays = code.parameters.iter().filter(|it| it.ty.element().is_some()).map(term).collect();
        run.method(code, code.parameters.iter().map(term).collect(), State::default());
        run
    }

    fn new(queries: Queries<'db>, class: ClassId, this: Term) -> Run<'db> {
        let (arrays, values, exits, sites, loops) = Default::default();
        let (db, current) = (queries.db, Term::unknown());
        Run {
            db,
            queries,
            class,
            this,
            current,
            depth: 0,
            inlinings: 0,
            level: 0,
            result: None,
            writes: false,
            arrays,
            values,
            exits,
            sites,
            loops,
        }
    }

    fn method(&mut self, code: &MemberCode, arguments: Vec<Term>, mut state: State) {
        state.locals = code.parameters.iter().map(|parameter| parameter.id).zip(arguments).collect();
        if let Some(end) = self.statements(&code.block.statements, state) {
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
                let value = value.as_ref().map_or(Term::unknown(), |value| self.expr(value, &mut state));
                self.values.push((variable.id, value.clone()));
                state.locals.insert(variable.id, value);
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
        after.locals.retain(|local, _| *local == YIELDED || before.locals.contains_key(local));
        let joined = after.locals.iter().filter(|(local, value)| before.locals.get(local) != Some(value));
        self.values.extend(joined.map(|(local, value)| (*local, value.clone())));
        for (is_throw, exits) in &self.exits[first_exit..].iter().chunk_by(|(jump, _)| matches!(jump, Jump::Throw(_))) {
            let taken = Term::any(exits.map(|(_, state)| state.branches(since)));
            after.path.push((taken.not(), if is_throw { Reason::NotThrown } else { Reason::NotLeft }));
        }
        Some(after)
    }

    /// A case that falls through after doing something is taken to break.
    fn switch(&mut self, switch: &Switch, mut state: State) -> Option<State> {
        let selector = self.expr(&switch.selector, &mut state);
        self.not_null(&switch.selector, &selector, switch.selector.span, &state);
        let mut matches = |label: &CaseLabel| match label {
            CaseLabel::Value(value) => {
                let (is_text, value) = (is_string(&value.ty), self.expr(value, &mut state.clone()));
                Some(if is_text { selector.call("equals", &[value]) } else { selector.binary(BinaryOp::Equal, &value) })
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
        let path = state.path.iter().map(|(it, _)| it.clone()).collect();
        self.sites.push(Site { code, span, needs, path, exception: None });
    }

    /// Names what the latest site throws.
    fn throwing(&mut self, exception: Option<String>) {
        if let Some(site) = self.sites.last_mut() {
            site.exception = exception;
        }
    }
}

fn is_string(ty: &Type) -> bool {
    ty.is_class(ClassId::named(jvouch_contracts::STRING))
}
