//! Class invariants, by packed and unpacked objects.
//!
//! A *packed* object meets its invariants, and code may assume them when it reads the object. An *unpacked* object may
//! be breaking them. `this` is unpacked, and so is each object in which the activation writes something that an
//! invariant reads. The invariants of an unpacked object are proved before a call that assumes them, and on every exit.

use std::rc::Rc;

use jvouch_contracts::*;
use jvouch_effects::{Node, Traits, summary};
use jvouch_escape::{invariants_through, is_written_through};
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, FieldId, Span, Type};
use jvouch_semantics::tree::{ClassClauseKind, Expr};

use super::Kind;
use super::Translator;
use crate::emitter::{is_null, null};
use crate::memory::{HeapVariable, Region, Snapshot};
use crate::report::Obligation;
use crate::terms::{Scope, Symbol};

const FEW_INVARIANTS: usize = 16;

/// A place that may break the invariants of one class, in an object other than `this`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UnpackSite {
    activation: Option<Span>,
    /// The inlined calls that lead to it.
    calls: Rc<[Span]>,
    span: Span,
    pub owner: ClassId,
    pub is_static: bool,
}

/// A requirement that the invariants of one class hold for one object, if `when` holds.
pub(crate) struct Need {
    pub owner: ClassId,
    pub is_static: bool,
    pub object: Term,
    pub when: Term,
}

/// The placeholder object that static invariants belong to.
pub(crate) fn statics() -> Term {
    Term::int(-1)
}

impl<'db> Translator<'db> {
    pub(crate) fn invariant_scope(&self, outer: &Scope, owner: ClassId, is_static: bool, object: &Term) -> Scope {
        Scope { assumes_invariants: false, ..self.nested_scope(outer, owner, (!is_static).then_some(object)) }
    }

    /// The invariants that one class declares.
    pub(crate) fn invariant(&mut self, scope: &Scope, owner: ClassId, is_static: bool, object: &Term) -> Term {
        Term::all(self.invariant_parts(scope, owner, is_static, object).into_iter().map(|(_, meaning)| meaning))
    }

    pub(crate) fn invariant_parts(
        &mut self,
        scope: &Scope,
        owner: ClassId,
        is_static: bool,
        object: &Term,
    ) -> Vec<(Option<&'db Expr>, Term)> {
        if !is_static && has_peers(self.db, owner) {
            return self.invariants_of_peers(scope, owner, None);
        }
        let symbol = Symbol::Invariant(owner);
        if self.symbols.is_expanding(symbol) && !is_static {
            return vec![(None, self.recursive_predicate(scope, symbol, object))];
        }
        let inner = self.invariant_scope(scope, owner, is_static, object);
        let untouched =
            if is_static || scope.is_symbolic() { Vec::new() } else { self.untouched_invariants(owner, object) };
        let clauses = invariants(self.db, owner, is_static).enumerate().filter(|it| untouched.get(it.0) != Some(&true));
        let parts = self.expanding(symbol, |this| this.conditions(&inner, clauses.map(|it| it.1)));
        parts.into_iter().map(|(expr, meaning)| (Some(expr), meaning)).collect()
    }

    /// For a class with many invariants, marks those that hold of `this` throughout the method and read no field that
    /// the unit mentions. Leaving them out keeps the cost of a class linear in its size.
    fn untouched_invariants(&self, owner: ClassId, object: &Term) -> Vec<bool> {
        let (activation, all) = (&self.activation, plain_invariants(self.db, owner));
        let holds_on_entry = activation.kind == Kind::Method
            && !activation.is_helper
            && !self.is_replaying
            && activation.this.as_ref() == Some(object)
            && invariant_owners(self.db, self.class).contains(&owner);
        let Some(id) = activation.method.filter(|_| holds_on_entry && all.len() > FEW_INVARIANTS) else {
            return Vec::new();
        };
        let effects = summary(self.db, Node::Method(id));
        let is_untouched = |field: &FieldId| {
            let field = HeapField::Declared(*field);
            !effects.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST)
                && !effects.writes.contains_key(&field)
                && !self.vocabulary.components.contains(&HeapVariable::Field(field))
        };
        all.iter().map(|fields| fields.as_ref().is_some_and(|it| it.iter().all(is_untouched))).collect()
    }

    /// What an `accessible \inv` clause lists.
    pub(crate) fn invariant_reads(&mut self, scope: &Scope, owner: ClassId, object: &Term) -> Option<Region> {
        let listed = clauses(self.db, owner).iter().find_map(|clause| match &clause.kind {
            ClassClauseKind::Accessible { field: None, locations } => Some(locations),
            _ => None,
        })?;
        Some(self.locations(&self.invariant_scope(scope, owner, false, object), listed))
    }

    /// The invariants of `this` and of its class that the activation is responsible for.
    pub(crate) fn own_invariants(&self, of_instance: bool, of_class: bool) -> Vec<(ClassId, bool, Term)> {
        if self.activation.is_helper || self.activation.kind == Kind::Lambda {
            return Vec::new();
        }
        let this = self.activation.this.iter().filter(|_| of_instance);
        let instance = this
            .flat_map(|this| invariant_owners(self.db, self.class).iter().map(|owner| (*owner, false, this.clone())));
        let has_static = of_class && invariants(self.db, self.class, true).next().is_some();
        instance.chain(has_static.then(|| (self.class, true, statics()))).collect()
    }

    /// `this` or the class, if it is unpacked from the start of the activation, without any write.
    fn always_unpacked(&self, owner: ClassId, is_static: bool) -> Option<Term> {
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
    pub(crate) fn written_objects(&self) -> Vec<(UnpackSite, Term)> {
        let own = self.vocabulary.unpack_sites.iter().filter(|it| it.activation == self.activation.span);
        own.filter_map(|site| Some((site.clone(), Term::from(self.unpacked.get(site)?)))).collect()
    }

    pub(crate) fn start_sites(&mut self) {
        for site in self
            .vocabulary
            .unpack_sites
            .clone()
            .into_iter()
            .filter(|it| it.activation == self.activation.span)
            .collect::<Vec<_>>()
        {
            let variable = self.variable("written", Sort::Int);
            self.set(&variable, null());
            self.unpacked.insert(site, variable);
        }
    }

    /// Whether some object may fail the class's invariants at some point of this activation.
    pub(crate) fn may_break_invariants_of(&self, owner: ClassId) -> bool {
        let is_pure = self.activation.contracts.iter().any(|it| it.is_pure) && self.activation.kind == Kind::Method;
        let is_standing = [false, true].iter().any(|it| self.always_unpacked(owner, *it).is_some());
        is_standing && (!is_pure || self.activation.is_helper)
            || self.vocabulary.unpack_sites.iter().any(|it| it.owner == owner)
    }

    pub(crate) fn unpacked_objects(&self, owner: ClassId, is_static: bool) -> Vec<Term> {
        let written =
            self.written_objects().into_iter().filter(|(site, _)| (site.owner, site.is_static) == (owner, is_static));
        self.always_unpacked(owner, is_static).into_iter().chain(written.map(|(_, object)| object)).collect()
    }

    pub(crate) fn assume_invariants_on_read(
        &mut self,
        scope: &Scope,
        heap_field: HeapField,
        object: &Term,
        receiver: ClassId,
    ) {
        if scope.is_symbolic() || !scope.is_ground(object) {
            return;
        }
        let is_static = heap_field.is_static(self.db);
        for owner in assumed_on_read(self.db, heap_field, Some(receiver)) {
            self.assume_invariant(
                scope,
                owner,
                is_static,
                &if is_static { statics() } else { object.clone() },
                receiver,
            );
        }
        match heap_field {
            HeapField::Declared(FieldId { class, .. }) if is_static => {
                self.assume_built_in_static_invariants(scope, class)
            }
            HeapField::Declared(id) if !is_source(self.db, id.class) => {
                self.assume_built_in_invariants(scope, object, receiver)
            }
            _ => {}
        }
    }

    pub(crate) fn assume_invariant(
        &mut self,
        scope: &Scope,
        owner: ClassId,
        is_static: bool,
        object: &Term,
        known: ClassId,
    ) {
        let unpacked_objects = match scope.now {
            _ if !scope.assumes_invariants || !scope.is_ground(object) => return,
            Snapshot::Current => self.unpacked_objects(owner, is_static),
            Snapshot::Entry(_) => self.always_unpacked(owner, is_static).into_iter().collect(),
            Snapshot::Saved(_) | Snapshot::Symbolic(..) => return,
        };
        let are_peers = !is_static && has_peers(self.db, owner);
        let is_building_peer = are_peers && !self.established.constructions.is_empty();
        if is_building_peer || unpacked_objects.contains(object) || self.established.is_unfinished(object) {
            return;
        }
        let mut conditions: Vec<Term> =
            unpacked_objects.iter().map(|it| if are_peers { is_null(it) } else { it.differs(object) }).collect();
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

    pub(crate) fn has_class_at_least(&mut self, object: &Term, known: ClassId, owner: ClassId) -> Term {
        let ty = Type::class(owner);
        if self.vocabulary.tests_types {
            self.is_instance(object, &ty)
        } else {
            self.is_instance_of(object, known, owner)
        }
    }

    /// Makes the object unpacked, before a write that may break the invariants of `owner`.
    pub(crate) fn unpack(&mut self, owner: ClassId, is_static: bool, object: &Term, known: ClassId, span: Span) {
        let object = if is_static { statics() } else { object.clone() };
        // Replayed code packs again what it unpacks, as its own proof shows.
        self.established.is_midway |= self.is_replaying;
        if self.is_replaying || self.always_unpacked(owner, is_static).as_ref() == Some(&object) {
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
        let site =
            UnpackSite { activation: self.activation.span, calls: self.frame.calls.clone(), span, owner, is_static };
        self.vocabulary.unpack_sites.insert(site.clone());
        let Some(variable) = self.unpacked.get(&site).cloned() else { return };
        let previous = Term::from(&variable);
        if !self.locals.rounds.is_empty() && (is_static || !has_peers(self.db, owner)) {
            let need = Need {
                owner,
                is_static,
                when: previous.differs(&null()).and(&previous.differs(&object)),
                object: previous,
            };
            self.pack(&need, span, "when the loop moves on to another object");
        }
        let is_such = if is_static { Term::bool(true) } else { self.is_instance_of(&object, known, owner) };
        self.set(&variable, is_such.choose(&object, &null()));
    }

    /// Unpacks a new object whose invariants were never established, such as one from a `helper` constructor.
    pub(crate) fn unpack_unfinished(&mut self, owner: ClassId, object: &Term, span: Span) {
        self.established.is_midway |= self.is_replaying;
        if !self.is_replaying {
            self.record_write(owner, false, object.clone(), owner, span);
        }
    }

    pub(crate) fn prove_invariant(&mut self, need: &Need, blame: Span, moment: &str) {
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

    /// Unpacks the holder before the code loads its field, if the loaded object is then written, as in
    /// `team.names.clear()`.
    pub(crate) fn unpack_holder(&mut self, id: FieldId, holder: &Term, known: ClassId, span: Span) {
        if !self.established.is_unfinished(holder) && is_written_through(self.db, id, known, span) {
            for (owner, _) in invariants_through(self.db, id, known) {
                self.unpack(*owner, HeapField::Declared(id).is_static(self.db), holder, known, span);
            }
        }
    }

    /// Proves the invariants and constraints of an object that the activation has written.
    pub(crate) fn pack(&mut self, need: &Need, blame: Span, moment: &str) {
        self.prove_invariant(need, blame, moment);
        let (entry, this) = (self.activation.entry.clone(), (!need.is_static).then_some(&need.object));
        for clause in clauses(self.db, need.owner).iter().filter(|it| it.is_static == need.is_static) {
            let ClassClauseKind::Constraint(constraint) = &clause.kind else { continue };
            let is_old = need.object.less(&self.allocation(&entry));
            let guard = need.when.and(&is_old);

            let scope = Scope { old: entry.clone(), assumes_invariants: false, ..self.class_scope(need.owner, this) };
            let message = format!("the `constraint` clause `{{}}` may not hold {moment}");
            let failure = Obligation::new(Code::Invariant, blame, message);
            self.prove_clauses(&scope, &guard, [constraint], &failure);
            // An object under construction has no earlier state to constrain. For any other new object that state is
            // not available, so the constraint cannot be proved.
            let is_own = Term::any(self.activation.this.iter().map(|it| it.equals(&need.object)));
            let is_excused = is_old.or(&is_own).or(&Term::bool(self.established.is_unfinished(&need.object)));
            self.prove(need.when.implies(&is_excused), failure.quoting(constraint.span).of_clause(constraint.span));
        }
    }

    /// The invariants of `this` and of its class, each with whether it holds now.
    pub(crate) fn standing_invariants(&mut self) -> Vec<Need> {
        let owners = invariant_owners(self.db, self.class).iter().map(|it| (*it, false)).chain([(self.class, true)]);
        let mut needs = Vec::new();
        for (owner, is_static) in
            owners.filter(|it| invariants(self.db, it.0, it.1).next().is_some()).collect::<Vec<_>>()
        {
            let Some(object) = self.always_unpacked(owner, is_static) else { continue };
            let holds = self.aside(|this| this.invariant(&this.code_scope(), owner, is_static, &object));
            needs.push(Need { owner, is_static, object, when: self.pin("held", &holds) });
        }
        needs
    }

    /// Proves the invariants of the objects that were unpacked inside the body inlined at `call`.
    pub(crate) fn pack_after(&mut self, call: Span) {
        for (site, object) in self.written_objects().into_iter().filter(|it| it.0.calls.contains(&call)) {
            let need = Need { owner: site.owner, is_static: site.is_static, when: object.differs(&null()), object };
            self.pack(&need, call, "when this lambda ends");
        }
    }

    pub(crate) fn pack_all(&mut self, blame: Span, is_throw: bool) {
        let moment = if is_throw { "when an exception leaves here" } else { "on exit" };
        let is_unfinished = is_throw && self.activation.kind == Kind::StaticInitializer;
        // If a constructor throws, its object is garbage and needs no invariants, unless other code has kept a
        // reference.
        let is_reachable = self.activation.is_kept.as_ref().filter(|_| is_throw).map_or(Term::bool(true), Term::from);
        for (owner, is_static, object) in self.own_invariants(true, !is_unfinished) {
            let when = if is_static { Term::bool(true) } else { is_reachable.clone() };
            self.prove_invariant(&Need { owner, is_static, object, when }, blame, moment);
        }
        for (site, object) in self.written_objects() {
            // A `helper` leaves the invariants of `this` to its caller, even if it wrote the object through an alias.
            let is_left =
                self.activation.this.iter().filter(|_| self.activation.is_helper).map(|it| it.equals(&object));
            let when = Term::any(is_left.chain([is_null(&object)])).not();
            let need = Need { owner: site.owner, is_static: site.is_static, when, object };
            self.pack(&need, blame, &format!("{moment}, for an object that this code writes"));
        }
    }
}
