//! What an activation may assume when it starts.

use crate::Kind;
use crate::terms::OpenCase;
use jvouch_contracts::*;
use jvouch_core::Body;
use jvouch_ir::{Sort, Statement, Term};
use jvouch_semantics::method;
use jvouch_semantics::model::FieldId;
use jvouch_semantics::model::{Code, MethodId, Parameter, Span, Type};
use jvouch_semantics::tree::*;

use crate::Logic;
use crate::emitter::{non_null, null};
use crate::memory::{LOCSET, Region, SEQUENCE, Snapshot, default_value, sort_of, width_of};
use crate::report::Obligation;
use crate::terms::Scope;

impl<'db> Logic<'db> {
    /// Declares the parameters, and returns the values that were passed.
    pub(crate) fn receive(&mut self, body: &Body) -> Vec<Term> {
        let (mut passed, reassigned) = (Vec::new(), body.reassigned());
        for parameter in &body.parameters {
            let value = Term::from(&self.declare(parameter));
            self.receive_value(&parameter.name, &value, &parameter.ty, passed.len());
            let is_assigned = reassigned.contains(&parameter.id);
            let value = if is_assigned { self.pin(&format!("old {}", parameter.name), &value) } else { value };
            self.frame.entry_values.insert(parameter.id, value.clone());
            if self.activation.kind != Kind::Lambda {
                self.recall_constructors_of(&value, &parameter.ty);
            }
            passed.push(value);
        }
        passed
    }

    /// Like [`Self::receive`], for a method with no body.
    pub(crate) fn receive_declared(&mut self, id: MethodId) -> Vec<Term> {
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
        if !self.activation.is_unguarded
            && !self.activation.contracts.is_empty()
            && self.activation.contracts.iter().all(promises)
        {
            self.assume(non_null(value));
        }
        if matches!(ty, Type::Array(_)) {
            let length = self.length(value);
            self.assume(crate::Memory::length_range(&length));
        }
        if self.has_shared_state() && !is_immutable(ty) {
            self.note_parameter(value, ty);
        }
        self.show_input(name, value, ty);
    }

    pub(crate) fn receive_this(&mut self) {
        let (ty, this) = (Type::class(self.class), self.arbitrary("this", Sort::Int));
        self.assume_valid(&this, &ty);
        self.assume(non_null(&this));
        self.recall_constructors_of(&this, &ty);
        self.show_input("this", &this, &ty);
        (self.activation.this, self.frame.this) = (Some(this.clone()), Some(this));
    }

    /// Fixes the state that `\old` refers to.
    pub(crate) fn mark_entry(&mut self) {
        self.start_steps();
        self.activation.entry = Snapshot::Entry(self.save_all());
    }

    /// Makes the object that a constructor builds. With `is_blank`, the fields of this class have their defaults.
    pub(crate) fn start_instance(&mut self, is_blank: bool) {
        let this = self.allocate();
        let ty = Type::class(self.class);
        let typed = self.has_type(&this, &ty);
        self.assume(typed);
        let [has_escaped, is_kept] = ["this has escaped", "this is kept"].map(|name| {
            let flag = self.variable(name, Sort::Bool);
            self.set(&flag, Term::bool(false));
            Some(flag)
        });
        (self.activation.has_escaped, self.activation.is_kept) = (has_escaped, is_kept);
        (self.activation.this, self.frame.this) = (Some(this.clone()), Some(this.clone()));
        for heap_field in self.known_fields().into_iter().filter(|_| is_blank) {
            let is_own = match heap_field {
                HeapField::Declared(id) => {
                    id.class == self.class && !heap_field.is_static(self.db) && !self.may_be_set_early(id)
                }
                HeapField::State(state) => extends(self.db, self.class, state.class),
                _ => false,
            };
            is_own.then(|| self.assume_default(heap_field, &this));
        }
    }

    /// Whether another constructor assigns the field before it calls `this(...)`.
    fn may_be_set_early(&self, id: FieldId) -> bool {
        let all = jvouch_semantics::class(self.db, id.class).into_iter().flat_map(|it| &it.methods).map(|it| it.id);
        let delegating = all.filter(|it| {
            Some(*it) != self.activation.method
                && method(self.db, *it).is_constructor()
                && delegation(self.db, *it).is_some_and(|it| it.class == id.class)
        });
        delegating.filter_map(|it| jvouch_core::body(self.db, Owner::Method(it))).any(|body| {
            let mut has_delegated = false;
            body.has(|stmt| {
                has_delegated |= matches!(stmt.kind, jvouch_core::StmtKind::Delegate(_));
                !has_delegated && matches!(&stmt.kind, jvouch_core::StmtKind::Write { place: Expr { kind: ExprKind::Field { field, .. }, .. }, .. } if *field == id)
            })
        })
    }

    pub(crate) fn start_class(&mut self) {
        for heap_field in self.known_fields() {
            if matches!(heap_field, HeapField::Declared(id) if id.class == self.class && heap_field.is_static(self.db))
            {
                self.assume_default(heap_field, &null());
            }
        }
    }

    pub(crate) fn assume_default(&mut self, heap_field: HeapField, object: &Term) {
        let value = self.load(heap_field, object, &Snapshot::Current);
        let fact = match (default_value(value.sort()), value.sort()) {
            _ if heap_field.is_model(self.db) => return,
            (Some(default), _) => value.equals(&default),
            (None, sort) if *sort == SEQUENCE => self.sequence_length(&value).equals(&null()),
            (None, sort) if *sort == LOCSET => self.regions_equal(&Region::Set(value), &Region::EMPTY),
            _ => return,
        };
        self.assume(fact);
    }

    /// Assumes the invariants and the precondition, and records the cases and frames that the code must meet. `this` is
    /// what the contract means by `this`.
    pub(crate) fn take_on_contract(&mut self, own: Option<MethodId>, this: Option<&Term>, arguments: &[Term]) {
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
            ways_in.push(Term::bool(self.activation.is_unguarded || called.cases.iter().all(|it| !it.admits)));
            for case in &called.cases {
                let (is_own, scope) = (Some(case.owner) == own, self.case_scope(&scope, case));
                let precondition = self.conjunction(&Scope { is_checked: is_own, ..scope.clone() }, case.requires());
                let applies = if called.cases.len() > 1 { self.pin("case", &precondition) } else { precondition };
                is_restricted |= applies.as_bool() != Some(true) && !case.is_built_in();
                ways_in.extend(case.admits.then(|| applies.clone()));
                let is_only = case.admits
                    && !self.activation.is_unguarded
                    && called.cases.len() == 1
                    && self.activation.contracts.len() == 1;
                let applies = if is_only { Term::bool(true) } else { applies };
                self.activation.cases.push(OpenCase { case, applies, scope, is_own });
            }
        }
        if !ways_in.is_empty() {
            let precondition = Term::any(ways_in);
            self.activation.steps.earliest.iter_mut().for_each(|it| it.1 = precondition.clone());
            self.assume(precondition);
        }
        if let Some(span) = self.activation.span.filter(|_| is_restricted) {
            self.expect_reachable(
                span,
                "the preconditions and invariants contradict each other, so this proof is empty",
            );
        }
        self.take_on_frames();
    }

    /// Assumes the axioms and invariants that hold on entry. Returns whether there were any.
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
                        let scope = self.class_scope(class, this.as_ref());
                        facts.push(self.term(&scope, axiom));
                    }
                    _ => {}
                }
            }
        }
        for (owner, is_static, object) in
            self.own_invariants(self.activation.kind == Kind::Method, self.activation.kind != Kind::StaticInitializer)
        {
            let scope = self.class_scope(owner, None);
            facts.push(self.invariant(&scope, owner, is_static, &object));
        }
        let builds_peer = self.activation.kind == Kind::Constructor && has_peers(self.db, self.class);
        if let Some(this) = self.activation.this.clone().filter(|_| builds_peer && !self.activation.is_helper) {
            let (class, scope) = (self.class, self.class_scope(self.class, None));
            facts.extend(self.invariants_of_peers(&scope, class, Some(&this)).into_iter().map(|it| it.1));
        }
        let is_restricted = !facts.is_empty();
        self.assume(Term::all(facts));
        is_restricted
    }

    pub(crate) fn expect_reachable(&mut self, span: Span, message: &str) {
        let id = self.obligation(Obligation::new(Code::Vacuous, span, message));
        self.emit(Statement::Reachable(id));
    }
}
