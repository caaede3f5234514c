//! The emission of statements, and the supply of variables, labels and functions.

pub(crate) mod notes;

use std::sync::Arc;

use jvouch_ir::*;
use jvouch_semantics::model::{ClassId, Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::report::{Obligation, Proof, Shown};

/// How many statements back to look for the same assumption, to avoid repeating it.
const RECENT_FACTS: usize = 32;

#[derive(Default)]
pub struct Emitter {
    pub(crate) procedure: Procedure,
    pub(crate) obligations: Vec<Obligation>,
    shown: Vec<Shown>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    assumptions: Vec<(Span, String)>,
    /// Whether the code being translated has its own proof elsewhere. Its obligations are then assumed here.
    pub(crate) is_replaying: bool,
    /// Where to report failures while translating code that the user cannot see from here, such as an inlined callee.
    pub(crate) scapegoat: Option<Span>,
    pub(crate) statements: Vec<Statement>,
    /// The objects whose built-in invariants have been assumed since the last change, each with the class and the
    /// identity of the heap snapshot.
    pub(crate) described: Vec<(Term, ClassId, usize)>,
    pub(crate) notes: notes::Notes,
    functions: FxHashMap<String, Arc<Function>>,
    names: u32,
}

/// Statements that have been captured but not yet emitted. Only this crate can build them, so no other crate can add an
/// assumption.
#[derive(Clone, Default)]
pub struct Code(pub(crate) Vec<Statement>);

/// Control flow, for the layers and for their clients.
pub trait Emit: Sized {
    fn out(&mut self) -> &mut Emitter;

    /// Runs `build`, and returns what it would have emitted.
    fn capture<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Code, T) {
        let outer = std::mem::take(&mut self.out().statements);
        self.out().described.clear();
        let value = build(self);
        self.out().described.clear();
        (Code(std::mem::replace(&mut self.out().statements, outer)), value)
    }

    fn branch(&mut self, condition: Term, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        match condition.as_bool() {
            Some(true) if self.out().is_replaying => then(self),
            Some(false) if self.out().is_replaying => otherwise(self),
            _ => {
                let (then, otherwise) = (self.capture(then).0, self.capture(otherwise).0);
                self.out().emit(Statement::If(condition, then.0, otherwise.0));
            }
        }
    }

    fn when(&mut self, condition: Term, then: impl FnOnce(&mut Self)) {
        if condition.as_bool() != Some(false) {
            self.branch(condition, then, |_| {});
        }
    }

    /// Emits a nondeterministic branch: a run may or may not execute `then`.
    fn maybe(&mut self, then: impl FnOnce(&mut Self)) {
        let choice = self.out().arbitrary("choice", Sort::Bool);
        self.when(choice, then);
    }

    fn labelled<T>(&mut self, build: impl FnOnce(&mut Self, Label) -> T) -> T {
        let label = Label(self.out().next_name());
        let (body, value) = self.capture(|this| build(this, label));
        self.out().emit(Statement::Block(label, body.0));
        value
    }
}

pub(crate) fn null() -> Term {
    Term::int(0)
}

pub(crate) fn is_null(reference: &Term) -> Term {
    reference.equals(&null())
}

pub fn non_null(reference: &Term) -> Term {
    reference.differs(&null())
}

/// Whether some subterm passes the test.
pub(crate) fn mentions(term: &Term, test: &dyn Fn(&Node) -> bool) -> bool {
    fn search(term: &Term, test: &dyn Fn(&Node) -> bool, seen: &mut rustc_hash::FxHashSet<usize>) -> bool {
        let mut inside = |it: &Term| search(it, test, seen);
        match term.node() {
            node if test(node) => true,
            Node::Op(_, operands) => seen.insert(term.address()) && operands.iter().any(|it| search(it, test, seen)),
            Node::Quantified { body, .. } => inside(body),
            Node::Fold { from, to, body, .. } => [from, to, body].into_iter().any(inside),
            _ => false,
        }
    }
    search(term, test, &mut Default::default())
}

impl Emitter {
    pub(crate) fn finish(mut self) -> Proof {
        self.procedure.body = self.statements;
        let Emitter { procedure, obligations, shown, diagnostics, assumptions, .. } = self;
        Proof { procedure, obligations, shown, diagnostics, assumptions }
    }

    pub(crate) fn emit(&mut self, statement: Statement) {
        if !matches!(statement, Statement::Assume(_) | Statement::Background(_) | Statement::Watch(_)) {
            self.described.clear();
        }
        self.statements.push(statement);
    }

    pub fn place(&mut self, code: Code) {
        self.described.clear();
        self.statements.extend(code.0);
    }

    pub fn exit(&mut self, label: Label) {
        self.emit(Statement::Exit(label));
    }

    fn next_name(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    pub fn variable(&mut self, name: &str, sort: Sort) -> Variable {
        let variable = Variable { index: self.procedure.variables.len() as u32, sort };
        self.procedure.variables.push((name.to_owned(), variable.clone()));
        variable
    }

    pub(crate) fn bound(&mut self, sort: Sort) -> (Bound, Term) {
        let bound = Bound { index: self.next_name(), sort };
        let term = Term::from(&bound);
        (bound, term)
    }

    pub fn arbitrary(&mut self, name: &str, sort: Sort) -> Term {
        let variable = self.variable(name, sort);
        self.emit(Statement::Havoc(variable.clone()));
        Term::from(&variable)
    }

    /// Copies the term's current value into a new variable, so that later assignments do not affect it.
    pub fn pin(&mut self, name: &str, term: &Term) -> Term {
        if matches!(term.node(), Node::Bool(_) | Node::Int(_) | Node::Float(_)) {
            return term.clone();
        }
        let variable = self.variable(name, term.sort().clone());
        self.set(&variable, term.clone());
        Term::from(&variable)
    }

    pub fn set(&mut self, variable: &Variable, value: Term) {
        self.emit(Statement::Assign(variable.clone(), value));
    }

    pub(crate) fn assume(&mut self, fact: Term) {
        // Each read of a field assumes the same facts about it, so skip repeats.
        let recent = self.statements.iter().rev().take(RECENT_FACTS);
        let mut recent = recent.map_while(|it| if let Statement::Assume(it) = it { Some(it) } else { None });
        if fact.as_bool() != Some(true) && !recent.any(|it| *it == fact) {
            self.emit(Statement::Assume(fact));
        }
    }

    /// Ends the current path by assuming false.
    pub(crate) fn stop(&mut self) {
        self.assume(Term::bool(false));
    }

    pub(crate) fn obligation(&mut self, mut obligation: Obligation) -> ObligationId {
        if let Some(scapegoat) = self.scapegoat {
            let is_unseen = |span: &Span| span.anchor == obligation.blame.anchor;
            obligation.quote = obligation.quote.map(|it| if is_unseen(&it) { scapegoat } else { it });
            obligation.clause = obligation.clause.filter(|it| !is_unseen(it) || it.anchor == scapegoat.anchor);
            obligation.blame = scapegoat;
        }
        self.obligations.push(obligation);
        ObligationId(self.obligations.len() as u32 - 1)
    }

    pub fn obligation_count(&self) -> usize {
        self.obligations.len()
    }

    pub fn prove(&mut self, goal: Term, obligation: Obligation) {
        if self.is_replaying {
            self.assume(goal);
        } else if goal.as_bool() != Some(true) && self.notes.subject.is_none() {
            let id = self.obligation(obligation);
            self.emit(Statement::Assert(id, goal));
        }
    }

    /// Proves a goal without assuming it afterward. This suits a goal that is plainly false when it fails, since
    /// assuming it would hide later errors.
    pub fn check(&mut self, goal: Term, obligation: Obligation) {
        if !self.is_replaying {
            self.check_for_caller(goal, obligation);
        }
    }

    /// Like [`Self::check`], but also in replayed code, whose own proof does not know the caller's demands.
    pub(crate) fn check_for_caller(&mut self, goal: Term, obligation: Obligation) {
        if self.notes.subject.is_none() {
            self.check_in_any_proof(goal, obligation);
        }
    }

    /// Like [`Self::check_for_caller`], but also in a proof of null checks, which skips all other obligations.
    pub(crate) fn check_in_any_proof(&mut self, goal: Term, obligation: Obligation) {
        if goal.as_bool() != Some(true) {
            let id = self.obligation(obligation);
            self.emit(Statement::Check(id, goal));
        }
    }

    pub fn watch(&mut self, shown: Shown, terms: Vec<Term>) {
        let shown = match (shown, self.scapegoat) {
            (Shown::Unknown { callee, .. }, Some(span)) => Shown::Unknown { callee, span },
            (shown, None) if !self.is_replaying => shown,
            _ => return,
        };
        self.shown.push(shown);
        self.emit(Statement::Watch(Watch { id: WatchId(self.shown.len() as u32 - 1), terms }));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Records something that the user wrote and that the proof assumes without checking.
    pub(crate) fn trust(&mut self, span: Span, what: impl Into<String>) {
        let assumption = (span, what.into());
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    /// Applies the uninterpreted function of this name.
    pub(crate) fn apply(&mut self, name: &str, arguments: &[&Term], result: Sort) -> Term {
        if !self.functions.contains_key(name) {
            let parameters = arguments.iter().map(|it| it.sort().clone()).collect();
            self.functions.insert(name.to_owned(), Arc::new(Function { name: name.to_owned(), parameters, result }));
        }
        Term::apply(&self.functions[name], arguments.iter().copied().cloned().collect())
    }
}
