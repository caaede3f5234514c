//! Class invariants.
//!
//! An object's invariant is assumed when code first looks at the object, unless it is a suspect: `this`, or an object
//! that this activation has written. A suspect's invariant is proved before a call that assumes it, and on exit.

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, FieldId, Span, Type};
use jvouch_semantics::tree::{ClassClauseKind, Expr, ExprKind, Owner, Part};

use super::Kind;
use crate::builder::{is_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Region, View};
use crate::report::Obligation;
use crate::spec::{Query, Scope};

/// A place that may break the invariants of one class, in an object other than `this`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    activation: Option<Span>,
    span: Span,
    pub owner: ClassId,
    pub is_static: bool,
}

/// That the invariants of one class hold for one object, under a condition.
pub(crate) struct Need {
    pub owner: ClassId,
    pub is_static: bool,
    pub object: Term,
    pub when: Term,
}

/// Stands for a class, as the object that has its static invariants.
pub(crate) fn statics() -> Term {
    Term::int(-1)
}

impl<'db> Lowerer<'db> {
    pub(super) fn invariant_scope(&self, outer: &Scope, owner: ClassId, is_static: bool, object: &Term) -> Scope {
        Scope { assumes_invariants: false, ..self.nested_scope(outer, owner, (!is_static).then_some(object)) }
    }

    /// The invariants that one class declares.
    pub fn invariant(&mut self, scope: &Scope, owner: ClassId, is_static: bool, object: &Term) -> Term {
        Term::all(self.invariant_parts(scope, owner, is_static, object).into_iter().map(|(_, meaning)| meaning))
    }

    pub fn invariant_parts(
        &mut self,
        scope: &Scope,
        owner: ClassId,
        is_static: bool,
        object: &Term,
    ) -> Vec<(Option<&'db Expr>, Term)> {
        let query = Query::Invariant(owner);
        if self.queries.is_expanding(query) && !is_static {
            return vec![(None, self.recursive_predicate(scope, query, object))];
        }
        let inner = self.invariant_scope(scope, owner, is_static, object);
        let parts = self.expanding(query, |this| this.conditions(&inner, invariants(this.db, owner, is_static)));
        parts.into_iter().map(|(expr, meaning)| (Some(expr), meaning)).collect()
    }

    /// What an `accessible \inv` clause lists.
    pub fn invariant_reads(&mut self, scope: &Scope, owner: ClassId, object: &Term) -> Option<Region> {
        let listed = clauses(self.db, owner).iter().find_map(|clause| match &clause.kind {
            ClassClauseKind::Accessible { field: None, locations } => Some(locations),
            _ => None,
        })?;
        Some(self.locations(&self.invariant_scope(scope, owner, false, object), listed))
    }

    /// The invariants that the activation answers for because of where it stands.
    pub fn own_invariants(&self, of_instance: bool, of_class: bool) -> Vec<(ClassId, bool, Term)> {
        if self.activation.is_helper || self.activation.kind == Kind::Lambda {
            return Vec::new();
        }
        let this = self.activation.this.iter().filter(|_| of_instance);
        let instance = this
            .flat_map(|this| invariant_owners(self.db, self.class).iter().map(|owner| (*owner, false, this.clone())));
        let has_static = of_class && invariants(self.db, self.class, true).next().is_some();
        instance.chain(has_static.then(|| (self.class, true, statics()))).collect()
    }

    /// `this` or the class, if no write is needed to make it a suspect.
    fn standing_suspect(&self, owner: ClassId, is_static: bool) -> Option<Term> {
        let activation = &self.activation;
        match activation.kind {
            Kind::Lambda => None,
            _ if is_static => (owner == self.class).then(statics),
            Kind::Method if !activation.is_helper => {
                activation.this.clone().filter(|_| extends(self.db, self.class, owner))
            }
            _ => activation.this.clone(),
        }
    }

    /// The variables that hold the objects last written at each site, or null.
    pub fn written_objects(&self) -> Vec<(Site, Term)> {
        let own = self.vocabulary.sites.iter().filter(|it| it.activation == self.activation.span);
        own.filter_map(|site| Some((*site, Term::from(self.sites.get(site)?)))).collect()
    }

    pub fn start_sites(&mut self) {
        for site in self
            .vocabulary
            .sites
            .clone()
            .into_iter()
            .filter(|it| it.activation == self.activation.span)
            .collect::<Vec<_>>()
        {
            let variable = self.variable("written", Sort::Int);
            self.set(&variable, null());
            self.sites.insert(site, variable);
        }
    }

    /// Whether some object may fail the class's invariants at some point of this activation.
    pub fn may_break_invariants_of(&self, owner: ClassId) -> bool {
        let is_pure = self.activation.contracts.iter().any(|it| it.is_pure) && self.activation.kind == Kind::Method;
        let is_standing = [false, true].iter().any(|it| self.standing_suspect(owner, *it).is_some());
        is_standing && (!is_pure || self.activation.is_helper)
            || self.vocabulary.sites.iter().any(|it| it.owner == owner)
    }

    pub(super) fn suspects(&self, owner: ClassId, is_static: bool) -> Vec<Term> {
        let written =
            self.written_objects().into_iter().filter(|(site, _)| (site.owner, site.is_static) == (owner, is_static));
        self.standing_suspect(owner, is_static).into_iter().chain(written.map(|(_, object)| object)).collect()
    }

    pub fn assume_invariants_on_read(&mut self, scope: &Scope, slot: HeapField, object: &Term, receiver: ClassId) {
        if scope.is_symbolic() || !scope.is_ground(object) {
            return;
        }
        let is_static = slot.is_static(self.db);
        for owner in assumed_on_read(self.db, slot, Some(receiver)) {
            self.assume_invariant(
                scope,
                owner,
                is_static,
                &if is_static { statics() } else { object.clone() },
                receiver,
            );
        }
        match slot {
            HeapField::Declared(FieldId { class, .. }) if is_static => {
                self.assume_built_in_static_invariants(scope, class)
            }
            HeapField::Declared(id) if !is_source(self.db, id.class) => {
                self.assume_built_in_invariants(scope, object, receiver)
            }
            _ => {}
        }
    }

    pub fn assume_invariant(&mut self, scope: &Scope, owner: ClassId, is_static: bool, object: &Term, known: ClassId) {
        let suspects = match scope.now {
            _ if !scope.assumes_invariants || !scope.is_ground(object) => return,
            View::Current => self.suspects(owner, is_static),
            View::Entry(_) => self.standing_suspect(owner, is_static).into_iter().collect(),
            View::Saved(_) | View::Symbolic(..) => return,
        };
        if suspects.contains(object) {
            return;
        }
        let mut conditions: Vec<Term> = suspects.iter().map(|it| it.differs(object)).collect();
        if !is_static {
            conditions.push(object.within(&Term::int(1), &self.allocation(&scope.now)));
            // In a spec, the static type may come from a cast that fails.
            let is_sure = scope.in_code && scope.guards.is_empty() && !self.vocabulary.tests_types;
            conditions.push(if is_sure {
                self.is_instance_of(object, known, owner)
            } else {
                self.has_class_at_least(object, known, owner)
            });
        }
        let holds = self.aside(|this| this.invariant(scope, owner, is_static, object));
        self.assume(Term::all(conditions).implies(&holds));
    }

    pub(super) fn has_class_at_least(&mut self, object: &Term, known: ClassId, owner: ClassId) -> Term {
        let ty = Type::class(owner);
        if self.vocabulary.tests_types {
            self.is_instance(object, &ty)
        } else {
            self.is_instance_of(object, known, owner)
        }
    }

    /// Makes the object a suspect, before a write that may break the invariants of `owner`.
    pub fn suspect(&mut self, owner: ClassId, is_static: bool, object: &Term, known: ClassId, span: Span) {
        let object = if is_static { statics() } else { object.clone() };
        if self.standing_suspect(owner, is_static).as_ref() == Some(&object) {
            return;
        }
        self.assume_invariant(
            &Scope { assumes_invariants: true, ..self.code_scope() },
            owner,
            is_static,
            &object,
            known,
        );
        self.record_write(owner, is_static, object, known, span);
    }

    fn record_write(&mut self, owner: ClassId, is_static: bool, object: Term, known: ClassId, span: Span) {
        let site = Site { activation: self.activation.span, span, owner, is_static };
        self.vocabulary.sites.insert(site);
        let Some(variable) = self.sites.get(&site).cloned() else { return };
        let previous = Term::from(&variable);
        if !self.locals.rounds.is_empty() {
            let need = Need {
                owner,
                is_static,
                when: previous.differs(&null()).and(&previous.differs(&object)),
                object: previous,
            };
            self.prove_invariant(&need, span, "when the loop moves on to another object");
        }
        let is_such = if is_static { Term::bool(true) } else { self.is_instance_of(&object, known, owner) };
        self.set(&variable, is_such.choose(&object, &null()));
    }

    /// An object from a helper constructor, whose invariants were never established.
    pub fn suspect_unfinished(&mut self, owner: ClassId, object: &Term, span: Span) {
        self.record_write(owner, false, object.clone(), owner, span);
    }

    pub(super) fn prove_invariant(&mut self, need: &Need, blame: Span, moment: &str) {
        if need.when.as_bool() == Some(false) {
            return;
        }
        for (expr, meaning) in self.invariant_parts(&self.code_scope(), need.owner, need.is_static, &need.object) {
            let failure =
                Obligation::new(Code::Invariant, blame, format!("the invariant `{{}}` may not hold {moment}"));
            let span = expr.map_or(blame, |it| it.span);
            self.prove(need.when.implies(&meaning), failure.quoting(span).of_clause(span));
        }
    }

    /// Whether other code can reach the object of a constructor that throws here, because it has stored `this`.
    /// That code which was only handed `this` does not keep it is trusted.
    fn may_outlive_throw(&mut self, blame: Span) -> bool {
        let Some(id) = self.activation.method.filter(|_| !invariant_owners(self.db, self.class).is_empty()) else {
            return false;
        };
        let mut stores_this = |expr: &Expr| match &expr.kind {
            ExprKind::Assign { target, value } if is_this(value) && expr.span.start < blame.start => match &target.kind
            {
                ExprKind::Field { receiver, .. } => !receiver.as_deref().is_some_and(is_this),
                kind => matches!(kind, ExprKind::Element { .. }),
            },
            _ => false,
        };
        let statements = code_of(self.db, Owner::Method(id)).into_iter().flat_map(|it| &it.block.statements);
        let is_stored = statements.map(Part::Stmt).any(|it| it.has_expr(&mut stores_this));
        if !is_stored && summary(self.db, Node::Method(id)).traits.contains(Traits::LEAKS_THIS) {
            let span = self.activation.span.unwrap_or(blame);
            self.trust(span, "no code keeps the object if this constructor throws");
        }
        is_stored
    }

    pub fn prove_invariants_on_exit(&mut self, blame: Span, is_throw: bool) {
        let moment = if is_throw { "when an exception leaves here" } else { "on exit" };
        let is_abandoned = is_throw && self.activation.kind == Kind::Constructor && !self.may_outlive_throw(blame);
        let is_unfinished = is_throw && self.activation.kind == Kind::StaticInitializer;
        for (owner, is_static, object) in self.own_invariants(!is_abandoned, !is_unfinished) {
            self.prove_invariant(&Need { owner, is_static, object, when: Term::bool(true) }, blame, moment);
        }
        for (site, object) in self.written_objects() {
            // A helper leaves `this` to its caller, under any name.
            let is_left =
                self.activation.this.iter().filter(|_| self.activation.is_helper).map(|this| this.equals(&object));
            let when = Term::any(is_left.chain([is_null(&object)])).not();
            let need = Need { owner: site.owner, is_static: site.is_static, when, object };
            self.prove_invariant(&need, blame, &format!("{moment}, for an object that this code writes"));
        }
    }
}
