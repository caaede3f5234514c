//! The emission of statements, and the supply of variables, labels and functions.

use std::sync::Arc;

use jvouch_ir::*;
use rustc_hash::FxHashMap;

use crate::lowerer::Lowerer;
use crate::report::{Obligation, Shown};

#[derive(Default)]
pub(crate) struct Builder {
    pub procedure: Procedure,
    pub obligations: Vec<Obligation>,
    pub shown: Vec<Shown>,
    /// The obligations that are more than a test for vacuity.
    pub proofs: usize,
    statements: Vec<Statement>,
    functions: FxHashMap<String, Arc<Function>>,
    names: u32,
}

impl Builder {
    pub fn finish(mut self) -> (Procedure, Vec<Obligation>, Vec<Shown>) {
        self.procedure.body = self.statements;
        (self.procedure, self.obligations, self.shown)
    }
}

pub(crate) fn null() -> Term {
    Term::int(0)
}

pub(crate) fn is_null(reference: &Term) -> Term {
    reference.equals(&null())
}

pub(crate) fn non_null(reference: &Term) -> Term {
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

impl Lowerer<'_> {
    pub fn emit(&mut self, statement: Statement) {
        self.out.statements.push(statement);
    }

    pub fn emit_all(&mut self, statements: Vec<Statement>) {
        self.out.statements.extend(statements);
    }

    /// Runs `lower`, and returns what it would have emitted.
    pub fn capture<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.out.statements);
        let value = lower(self);
        (std::mem::replace(&mut self.out.statements, outer), value)
    }

    pub fn branch(&mut self, condition: Term, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.capture(then).0, self.capture(otherwise).0);
        self.emit(Statement::If(condition, then, otherwise));
    }

    pub fn when(&mut self, condition: Term, then: impl FnOnce(&mut Self)) {
        self.branch(condition, then, |_| {});
    }

    /// A path that a run may or may not take.
    pub fn maybe(&mut self, then: impl FnOnce(&mut Self)) {
        let choice = self.arbitrary("choice", Sort::Bool);
        self.when(choice, then);
    }

    pub fn labelled<T>(&mut self, lower: impl FnOnce(&mut Self, Label) -> T) -> T {
        let label = self.label();
        let (body, value) = self.capture(|this| lower(this, label));
        self.emit(Statement::Block(label, body));
        value
    }

    pub fn label(&mut self) -> Label {
        Label(self.next_name())
    }

    fn next_name(&mut self) -> u32 {
        self.out.names += 1;
        self.out.names
    }

    pub fn variable(&mut self, name: &str, sort: Sort) -> Variable {
        let variable = Variable { index: self.out.procedure.variables.len() as u32, sort };
        self.out.procedure.variables.push((name.to_owned(), variable.clone()));
        variable
    }

    pub fn bound(&mut self, sort: Sort) -> (Bound, Term) {
        let bound = Bound { index: self.next_name(), sort };
        let term = Term::from(&bound);
        (bound, term)
    }

    pub fn arbitrary(&mut self, name: &str, sort: Sort) -> Term {
        let variable = self.variable(name, sort);
        self.emit(Statement::Havoc(variable.clone()));
        Term::from(&variable)
    }

    /// A term that keeps the value which this one has now.
    pub fn pin(&mut self, name: &str, term: &Term) -> Term {
        if matches!(term.node(), Node::Bool(_) | Node::Int(_) | Node::Float(_)) {
            return term.clone();
        }
        let variable = self.variable(name, term.sort().clone());
        self.set(&variable, term.clone());
        Term::from(&variable)
    }

    /// Like [`Self::pin`], for as long as no local variable is assigned.
    pub fn pin_heap(&mut self, term: &Term) -> Term {
        match term.node() {
            Node::Variable(variable) if !self.heap.values().any(|it| it == variable) => term.clone(),
            _ => self.pin("value", term),
        }
    }

    pub fn set(&mut self, variable: &Variable, value: Term) {
        self.emit(Statement::Assign(variable.clone(), value));
    }

    pub fn assume(&mut self, fact: Term) {
        if fact.as_bool() != Some(true) {
            self.emit(Statement::Assume(fact));
        }
    }

    /// No run goes on from here.
    pub fn stop(&mut self) {
        self.assume(Term::bool(false));
    }

    pub fn obligation(&mut self, obligation: Obligation) -> ObligationId {
        self.out.proofs += usize::from(!obligation.code.is_warning());
        self.out.obligations.push(obligation);
        ObligationId(self.out.obligations.len() as u32 - 1)
    }

    pub fn prove(&mut self, goal: Term, obligation: Obligation) {
        if goal.as_bool() != Some(true) {
            let id = self.obligation(obligation);
            self.emit(Statement::Assert(id, goal));
        }
    }

    /// Proves a goal that is false wherever it matters, so that assuming it would hide the errors after it.
    pub fn check(&mut self, goal: Term, obligation: Obligation) {
        if goal.as_bool() != Some(true) {
            let id = self.obligation(obligation);
            self.emit(Statement::Check(id, goal));
        }
    }

    pub fn watch(&mut self, shown: Shown, terms: Vec<Term>) {
        self.out.shown.push(shown);
        self.emit(Statement::Watch(Watch { id: WatchId(self.out.shown.len() as u32 - 1), terms }));
    }

    /// Applies the uninterpreted function of this name.
    pub fn apply(&mut self, name: &str, arguments: &[&Term], result: Sort) -> Term {
        let function = self.function(name, || arguments.iter().map(|it| it.sort().clone()).collect(), result);
        Term::apply(&function, arguments.iter().copied().cloned().collect())
    }

    pub fn function(&mut self, name: &str, parameters: impl FnOnce() -> Vec<Sort>, result: Sort) -> Arc<Function> {
        if !self.out.functions.contains_key(name) {
            let function = Function { name: name.to_owned(), parameters: parameters(), result };
            self.out.functions.insert(name.to_owned(), Arc::new(function));
        }
        self.out.functions[name].clone()
    }
}
