//! What the names in a spec expression stand for, and where in it we are.

use jvouch_contracts::arithmetic;
use jvouch_ir::{Bound, Node, Sort, Term};
use jvouch_semantics::Arith;
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::tree::LocalId;

use crate::builder::mentions;
use crate::lowerer::Lowerer;
use crate::memory::View;
use crate::report::Obligation;

#[derive(Clone)]
pub(crate) struct Scope {
    /// The class that the spec was written in.
    pub class: ClassId,
    pub this: Option<Term>,
    /// The most that is known of the class of `this`.
    pub this_class: ClassId,
    /// Whether `this` is being constructed, and so is fresh whatever its number.
    pub this_is_new: bool,
    pub parameters: Vec<Term>,
    /// Quantified and `old` variables.
    pub variables: Vec<(LocalId, Term)>,
    /// Whether other names are the local variables of the code.
    pub in_code: bool,
    pub result: Option<Term>,
    pub now: View,
    pub old: View,
    pub in_old: bool,
    pub arith: Arith,
    /// Whether to prove that the expression is well defined.
    pub is_checked: bool,
    /// Whether to prove that it reads only what the activation may.
    pub limits_reads: bool,
    /// Whether the invariants of the objects that it reads may be assumed.
    pub assumes_invariants: bool,
    /// Whether it is the postcondition of a query, whose new objects are of no account.
    pub in_query: bool,
    pub guards: Vec<Term>,
    pub binders: Vec<Bound>,
}

impl Scope {
    pub fn under(&self, guard: &Term) -> Scope {
        let mut inner = self.clone();
        inner.guards.extend(self.is_checked.then(|| guard.clone()));
        inner
    }

    pub fn checked(self) -> Scope {
        Scope { is_checked: true, ..self }
    }

    pub fn before(&self) -> Scope {
        Scope { now: self.old.clone(), in_old: true, ..self.clone() }
    }

    /// Whether the term mentions no variable that is bound around it.
    pub fn is_ground(&self, term: &Term) -> bool {
        self.binders.is_empty()
            || !mentions(term, &|it| matches!(it, Node::Bound(bound) if self.binders.contains(bound)))
    }

    pub fn is_symbolic(&self) -> bool {
        matches!(self.now, View::Symbolic(..))
    }
}

impl Lowerer<'_> {
    /// For the clauses of a class, in the current state.
    pub fn class_scope(&self, class: ClassId, this: Option<&Term>) -> Scope {
        Scope {
            class,
            this: this.cloned(),
            this_class: if this == self.activation.this.as_ref() { self.class } else { class },
            this_is_new: false,
            parameters: Vec::new(),
            variables: Vec::new(),
            in_code: false,
            result: None,
            now: View::Current,
            old: View::Current,
            in_old: false,
            arith: arithmetic(self.db, class, None).spec,
            is_checked: false,
            limits_reads: false,
            assumes_invariants: !self.activation.is_helper,
            in_query: false,
            guards: Vec::new(),
            binders: Vec::new(),
        }
    }

    /// For the contract of a method, in the current state.
    pub fn contract_scope(&self, method: MethodId, this: Option<&Term>, arguments: &[Term]) -> Scope {
        Scope { parameters: arguments.to_vec(), ..self.class_scope(method.class, this) }
    }

    /// For a spec among the statements.
    pub fn code_scope(&self) -> Scope {
        let (old, arith) = (self.activation.entry.clone(), self.activation.arithmetic.spec);
        let this_is_new = self.activation.is_starting();
        Scope { in_code: true, old, arith, this_is_new, ..self.class_scope(self.class, self.activation.this.as_ref()) }
    }

    /// For a definition in another class, which an expression in `outer` makes use of.
    pub fn nested_scope(&self, outer: &Scope, class: ClassId, this: Option<&Term>) -> Scope {
        let own = self.class_scope(class, this);
        Scope {
            this_class: if this.is_some() && this == outer.this.as_ref() { outer.this_class } else { own.this_class },
            now: outer.now.clone(),
            old: outer.now.clone(),
            assumes_invariants: outer.assumes_invariants,
            binders: outer.binders.clone(),
            ..own
        }
    }

    /// Proves the condition wherever the expression is evaluated, if the scope asks for that.
    pub fn require(&mut self, scope: &Scope, condition: Term, obligation: Obligation) {
        if scope.is_checked {
            let goal = Term::for_all(scope.binders.clone(), Term::all(scope.guards.clone()).implies(&condition));
            self.check(goal, obligation);
        }
    }

    /// An unknown value for each value of the bound variables that the terms mention, and those variables.
    pub fn value_depending_on(&mut self, scope: &Scope, terms: &[&Term], name: &str, sort: Sort) -> (Term, Vec<Bound>) {
        let occurs = |bound: &&Bound| {
            terms.iter().any(|term| mentions(term, &|it| matches!(it, Node::Bound(own) if own == *bound)))
        };
        let binders: Vec<Bound> = scope.binders.iter().filter(occurs).cloned().collect();
        // Statements can run again in another state, but a definition is stated once.
        let occasion = if scope.is_symbolic() { Term::int(0) } else { self.arbitrary("occasion", Sort::Int) };
        let operands: Vec<Term> = binders.iter().map(Term::from).chain([occasion]).collect();
        let name = format!("{name} {}", self.queries.next_number());
        (self.apply(&name, &operands.iter().collect::<Vec<_>>(), sort), binders)
    }

    /// Assumes a fact about `subject` that is true for all values of the bound variables.
    pub fn learn(&mut self, scope: &Scope, subject: &Term, fact: Term) {
        if scope.is_symbolic() || fact.as_bool() == Some(true) {
            return;
        }
        let occurs = |term: &Term, bound: &Bound| mentions(term, &|it| matches!(it, Node::Bound(own) if own == bound));
        let free: Vec<Bound> = scope.binders.iter().filter(|it| occurs(&fact, it)).cloned().collect();
        if free.is_empty() {
            self.assume(fact);
        } else if free.iter().all(|it| occurs(subject, it)) {
            self.emit(jvouch_ir::Statement::Background(Term::for_each(free, subject, fact)));
        }
    }
}
