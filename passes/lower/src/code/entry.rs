//! What an activation may assume when it starts.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Statement, Term};
use jvouch_semantics::method;
use jvouch_semantics::model::{Code, MethodId, Parameter, Span, Type};
use jvouch_semantics::tree::*;

use super::Kind;
use super::activation::OpenCase;
use crate::builder::{non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{LOCSET, Region, SEQUENCE, View, default_value, sort_of, width_of};
use crate::report::Obligation;
use crate::spec::Scope;

impl<'db> Lowerer<'db> {
    /// Declares the parameters, and returns the values that were passed.
    pub fn receive(&mut self, parameters: &[Variable], body: &Block) -> Vec<Term> {
        let mut passed = Vec::new();
        for parameter in parameters {
            let value = Term::from(&self.declare(parameter));
            self.receive_value(&parameter.name, &value, &parameter.ty, passed.len());
            let is_assigned = body.statements.iter().any(|it| assigns_local(Part::Stmt(it), parameter.id));
            let value = if is_assigned { self.pin(&format!("old {}", parameter.name), &value) } else { value };
            self.activation.entry_values.insert(parameter.id, value.clone());
            passed.push(value);
        }
        passed
    }

    /// The same, for a method with no body.
    pub fn receive_declared(&mut self, id: MethodId) -> Vec<Term> {
        let parameters = method(self.db, id).parameters.iter().enumerate();
        let receive = |(index, parameter): (usize, &Parameter)| {
            let value = self.arbitrary(&parameter.name, sort_of(&parameter.ty));
            self.receive_value(&parameter.name, &value, &parameter.ty, index);
            value
        };
        parameters.map(receive).collect()
    }

    fn receive_value(&mut self, name: &str, value: &Term, ty: &Type, index: usize) {
        self.assume_valid(value, ty);
        if let Some(width) = width_of(ty) {
            self.assume(value.fits(width));
        }
        let is_lambda = self.activation.kind == Kind::Lambda;
        let promises = |it: &&Contract| it.nullness.parameters.get(index) == Some(&true) && !(is_lambda && it.built_in);
        if !self.activation.contracts.is_empty() && self.activation.contracts.iter().all(promises) {
            self.assume(non_null(value));
        }
        if matches!(ty, Type::Array(_)) {
            let length = self.length(value);
            self.assume(Self::length_range(&length));
        }
        self.show_input(name, value, ty);
    }

    pub fn receive_this(&mut self) {
        let (ty, this) = (Type::class(self.class), self.arbitrary("this", Sort::Int));
        self.assume_valid(&this, &ty);
        self.assume(non_null(&this));
        self.show_input("this", &this, &ty);
        self.activation.this = Some(this);
    }

    /// Fixes the state that `\old` refers to.
    pub fn mark_entry(&mut self) {
        self.activation.entry = View::Entry(self.save_all());
    }

    /// Makes the object that a constructor builds. With `is_blank`, the fields of this class have their defaults.
    pub fn start_instance(&mut self, is_blank: bool) {
        let this = self.allocate();
        let typed = self.has_type(&this, &Type::class(self.class));
        self.assume(typed);
        let has_escaped = self.variable("this has escaped", Sort::Bool);
        self.set(&has_escaped, Term::bool(false));
        (self.activation.this, self.activation.has_escaped) = (Some(this.clone()), Some(has_escaped));
        for slot in self.known_slots().into_iter().filter(|_| is_blank) {
            let is_own = match slot {
                HeapField::Declared(id) => id.class == self.class && !slot.is_static(self.db),
                HeapField::State(state) => extends(self.db, self.class, state.class),
                _ => false,
            };
            is_own.then(|| self.assume_default(slot, &this));
        }
    }

    pub fn start_class(&mut self) {
        for slot in self.known_slots() {
            if matches!(slot, HeapField::Declared(id) if id.class == self.class && slot.is_static(self.db)) {
                self.assume_default(slot, &null());
            }
        }
    }

    pub fn assume_default(&mut self, slot: HeapField, object: &Term) {
        let value = self.load(slot, object, &View::Current);
        let fact = match (default_value(value.sort()), value.sort()) {
            _ if slot.is_model(self.db) => return,
            (Some(default), _) => value.equals(&default),
            (None, sort) if *sort == SEQUENCE => self.sequence_length(&value).equals(&null()),
            (None, sort) if *sort == LOCSET => self.regions_equal(&Region::Set(value), &Region::EMPTY),
            _ => return,
        };
        self.assume(fact);
    }

    /// Assumes the invariants and the precondition, and takes on the contract. `this` is that of the contract.
    pub fn take_on_contract(&mut self, own: Option<MethodId>, this: Option<&Term>, arguments: &[Term]) {
        let mut is_restricted = self.assume_class_clauses();
        let entry = self.activation.entry.clone();
        let scope = Scope {
            parameters: arguments.to_vec(),
            now: entry.clone(),
            old: entry,
            this_is_new: self.activation.kind == Kind::Constructor,
            ..self.class_scope(self.class, this)
        };
        self.fix_measure(&scope);
        let mut ways_in = Vec::new();
        for called in self.activation.contracts.clone() {
            ways_in.push(Term::bool(called.cases.iter().all(|it| !it.admits)));
            for case in &called.cases {
                let (is_own, scope) = (Some(case.owner) == own, self.case_scope(&scope, case));
                let precondition = self.conjunction(&Scope { is_checked: is_own, ..scope.clone() }, case.requires());
                let applies = if called.cases.len() > 1 { self.pin("case", &precondition) } else { precondition };
                is_restricted |= applies.as_bool() != Some(true) && !case.is_built_in();
                ways_in.extend(case.admits.then(|| applies.clone()));
                let is_only = case.admits && called.cases.len() == 1 && self.activation.contracts.len() == 1;
                let applies = if is_only { Term::bool(true) } else { applies };
                self.activation.cases.push(OpenCase { case, applies, scope, is_own });
            }
        }
        if !ways_in.is_empty() {
            self.assume(Term::any(ways_in));
        }
        if let Some(span) = self.activation.span.filter(|_| is_restricted) {
            self.expect_reachable(
                span,
                "the preconditions and invariants contradict each other, so this proof is empty",
            );
        }
        self.take_on_frames();
    }

    /// Returns whether anything was assumed.
    fn assume_class_clauses(&mut self) -> bool {
        let (this, mut facts) = (self.activation.this.clone(), Vec::new());
        for &class in supertypes(self.db, self.class) {
            for clause in clauses(self.db, class) {
                match &clause.kind {
                    ClassClauseKind::Axiom(axiom)
                        if self.is_usable(axiom)
                            && (this.is_some() || !Part::Expr(axiom).has_expr(&mut |it| is_this(it))) =>
                    {
                        self.trust(clause.span, "this axiom");
                        facts.push(self.spec(&self.class_scope(class, this.as_ref()), axiom));
                    }
                    _ => {}
                }
            }
        }
        for (owner, is_static, object) in
            self.own_invariants(self.activation.kind == Kind::Method, self.activation.kind != Kind::StaticInitializer)
        {
            facts.push(self.invariant(&self.class_scope(owner, None), owner, is_static, &object));
        }
        let is_restricted = !facts.is_empty();
        self.assume(Term::all(facts));
        is_restricted
    }

    pub fn expect_reachable(&mut self, span: Span, message: &str) {
        let id = self.obligation(Obligation::new(Code::Vacuous, span, message));
        self.emit(Statement::Reachable(id));
    }
}
