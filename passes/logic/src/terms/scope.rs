//! The context in which an expression is translated: what its names stand for, and which heap it reads.

use jvouch_contracts::arithmetic;
use jvouch_ir::{Bound, Node, Sort, Term};
use jvouch_semantics::Arith;
use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::tree::{Expr, LocalId};

use super::{Kind, Translator};
use crate::emitter::mentions;
use crate::memory::Snapshot;
use crate::report::Obligation;

#[derive(Clone)]
pub(crate) struct Scope {
    /// The class that the spec was written in.
    pub class: ClassId,
    pub this: Option<Term>,
    /// The most specific class that `this` is known to have.
    pub this_class: ClassId,
    /// Whether `this` is being constructed, and so is fresh whatever its number.
    pub this_is_new: bool,
    /// Whether `this` does not exist yet, so that its fields refer to nothing.
    pub this_is_unborn: bool,
    pub parameters: Vec<Term>,
    /// Quantified and `old` variables.
    pub variables: Vec<(LocalId, Term)>,
    /// The results of the functions that a built-in contract applies, keyed by the span of the `old` clause.
    pub applied: Vec<(Span, Term)>,
    /// Whether other names are the local variables of the code.
    pub in_code: bool,
    /// Whether the expression is an operand of core rather than a spec. Its run-time checks are separate statements
    /// before it.
    pub is_operand: bool,
    pub result: Option<Term>,
    pub now: Snapshot,
    pub old: Snapshot,
    pub in_old: bool,
    pub arith: Arith,
    /// Whether to prove that the expression is well defined.
    pub is_checked: bool,
    /// Whether to prove that it reads only what the activation may.
    pub limits_reads: bool,
    /// Whether the invariants of the objects that it reads may be assumed.
    pub assumes_invariants: bool,
    /// Whether it is part of a pure method's contract, whose new objects are not counted as allocations.
    pub in_pure_method: bool,
    pub guards: Vec<Term>,
    pub binders: Vec<Bound>,
}

impl Scope {
    pub(crate) fn under(&self, guard: &Term) -> Scope {
        let mut inner = self.clone();
        inner.guards.extend(self.has_obligations().then(|| guard.clone()));
        inner
    }

    /// Whether translating an expression may give something to prove, so that its guards matter.
    pub(crate) fn has_obligations(&self) -> bool {
        self.is_checked || self.is_operand && (self.limits_reads || self.arith == Arith::Safe)
    }

    pub(crate) fn checked(self) -> Scope {
        Scope { is_checked: true, ..self }
    }

    pub(crate) fn before(&self) -> Scope {
        Scope { now: self.old.clone(), in_old: true, ..self.clone() }
    }

    /// Whether the term mentions no variable that is bound around it.
    pub(crate) fn is_ground(&self, term: &Term) -> bool {
        self.binders.is_empty()
            || !mentions(term, &|it| matches!(it, Node::Bound(bound) if self.binders.contains(bound)))
    }

    /// The formula that the condition holds wherever the expression is evaluated: under all guards and bound variables.
    pub(crate) fn everywhere(&self, condition: &Term) -> Term {
        Term::for_all(self.binders.clone(), Term::all(self.guards.clone()).implies(condition))
    }

    pub(crate) fn is_symbolic(&self) -> bool {
        matches!(self.now, Snapshot::Symbolic(..))
    }
}

impl Translator<'_> {
    /// The scope for the clauses of a class, in the current state.
    pub(crate) fn class_scope(&self, class: ClassId, this: Option<&Term>) -> Scope {
        Scope {
            class,
            this: this.cloned(),
            this_class: if this == self.activation.this.as_ref() { self.class } else { class },
            this_is_new: false,
            this_is_unborn: false,
            parameters: Vec::new(),
            variables: Vec::new(),
            applied: Vec::new(),
            in_code: false,
            is_operand: false,

            result: None,
            now: Snapshot::Current,
            old: Snapshot::Current,
            in_old: false,
            arith: arithmetic(self.db, class, None).spec,
            is_checked: false,
            limits_reads: false,
            assumes_invariants: !self.activation.is_helper && !self.established.is_midway,
            in_pure_method: false,
            guards: Vec::new(),
            binders: Vec::new(),
        }
    }

    /// The scope for the contract of a method, in the current state.
    pub(crate) fn contract_scope(&self, method: MethodId, this: Option<&Term>, arguments: &[Term]) -> Scope {
        Scope { parameters: arguments.to_vec(), ..self.class_scope(method.class, this) }
    }

    /// The scope for a spec statement in the code.
    pub(crate) fn code_scope(&self) -> Scope {
        let (old, arith) = (self.activation.entry.clone(), self.frame.arithmetic.spec);
        let this_is_new = self.activation.is_starting() && self.frame.this == self.activation.this;
        Scope { in_code: true, old, arith, this_is_new, ..self.class_scope(self.frame.class, self.frame.this.as_ref()) }
    }

    pub(crate) fn operand_scope(&self) -> Scope {
        let limits_reads = !self.activation.readable.is_empty() && self.activation.kind != Kind::Constructor;
        Scope { is_operand: true, limits_reads, arith: self.frame.arithmetic.code, ..self.code_scope() }
    }

    /// The value of an operand of core. The term is valid only until the next assignment.
    pub fn operand(&mut self, operand: &Expr) -> Term {
        self.term(&self.operand_scope(), operand)
    }

    /// The scope for a definition in `class` that an expression in `outer` uses.
    pub(crate) fn nested_scope(&self, outer: &Scope, class: ClassId, this: Option<&Term>) -> Scope {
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

    /// Proves the condition wherever a spec expression is evaluated, if the scope asks for that.
    pub(crate) fn require(&mut self, scope: &Scope, condition: Term, obligation: Obligation) {
        if scope.is_checked {
            self.check(scope.everywhere(&condition), obligation);
        }
    }

    /// An unknown function of the bound variables that the terms mention. Returns its application, and those variables.
    pub(crate) fn value_depending_on(
        &mut self,
        scope: &Scope,
        terms: &[&Term],
        name: &str,
        sort: Sort,
    ) -> (Term, Vec<Bound>) {
        let occurs = |bound: &&Bound| {
            terms.iter().any(|term| mentions(term, &|it| matches!(it, Node::Bound(own) if own == *bound)))
        };
        let binders: Vec<Bound> = scope.binders.iter().filter(occurs).cloned().collect();
        // A statement may run again in another state and needs a new value each time. A definition is stated only once.
        let occasion = if scope.is_symbolic() { Term::int(0) } else { self.arbitrary("occasion", Sort::Int) };
        let operands: Vec<Term> = binders.iter().map(Term::from).chain([occasion]).collect();
        let name = format!("{name} {}", self.symbols.next_number());
        (self.apply(&name, &operands.iter().collect::<Vec<_>>(), sort), binders)
    }

    /// Assumes a fact about `subject` that is true for all values of the bound variables.
    pub(crate) fn learn(&mut self, scope: &Scope, subject: &Term, fact: Term) {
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
