//! Interference: other threads may take any number of steps, each of which keeps the invariants and constraints.

use std::rc::Rc;

use jvouch_contracts::*;
use jvouch_ir::{self as ir, Node, Sort, Statement, Term};
use jvouch_semantics::field;
use jvouch_semantics::model::{ClassId, Span};
use jvouch_semantics::tree::{ClassClauseKind, Expr, Owner, Part, SpecExpr};

use crate::emitter::{mentions, null};
use crate::memory::{HeapVariable, Snapshot};
use crate::terms::{Kind, Scope, Translator, statics};
use crate::vocabulary::Map;
use crate::{Emit, Shown, Subject};

/// An object, or a class's statics, with a class whose invariants and constraints apply to it.
#[derive(Clone, PartialEq)]
pub(super) struct Bound {
    pub owner: ClassId,
    pub is_static: bool,
    pub object: Term,
}

impl Translator<'_> {
    /// Starts tracking the activation's steps. If it takes only one step, `\old` refers to the state just before that
    /// step.
    pub(crate) fn start_steps(&mut self) {
        if !self.has_shared_state() {
            return;
        }
        for race in self.shared.ghosts.iter().filter_map(|it| it.1.race.clone()).collect::<Vec<_>>() {
            self.report(race);
        }
        let [is_committed, is_interrupted] = ["committed", "interrupted"].map(|name| {
            let flag = self.variable(name, Sort::Bool);
            self.set(&flag, Term::bool(false));
            Some(flag)
        });
        (self.activation.steps.is_committed, self.activation.steps.is_interrupted) = (is_committed, is_interrupted);
        let own = self.activation.method.filter(|_| self.activation.kind == Kind::Method);
        let locks = own.map(|it| jvouch_threads::held_on_entry(self.db, Owner::Method(it))).unwrap_or_default();
        self.activation.steps.held = locks.iter().filter_map(|it| self.lock_at(it, None)).collect();
        let is_old = |it: &Expr| {
            Part::Expr(it).has_expr(&mut |it| matches!(as_spec(it), Some(SpecExpr::Old(_))) || has_call(it))
        };
        let looks_back = self.activation.contracts.iter().any(|it| it.expressions().any(is_old));
        if let Some(span) = self
            .activation
            .span
            .filter(|_| looks_back && self.vocabulary.is_interrupted && !self.activation.is_starting())
        {
            let (earliest, was_replaying) = (self.save_shared(), std::mem::replace(&mut self.is_replaying, true));
            self.interfere(span);
            (self.activation.steps.earliest, self.is_replaying) = (Some((earliest, Term::bool(true))), was_replaying);
        }
        self.activation.steps.since = self.save_shared();
    }

    pub(crate) fn save_shared(&mut self) -> Rc<Map<HeapVariable, Term>> {
        let version = self.heap.contains_key(&HeapVariable::Version).then_some(HeapVariable::Version);
        let variables = self.shared.variables.clone().into_iter().map(HeapVariable::Field);
        self.save(variables.chain(version).chain([HeapVariable::Allocation]))
    }

    /// Assigns the variables of a saved snapshot their values in another snapshot.
    pub(super) fn overwrite(&mut self, saved: &Map<HeapVariable, Term>, values: &Snapshot) {
        for (component, term) in saved.iter().filter(|it| *it.0 != HeapVariable::Allocation) {
            if let Node::Variable(variable) = term.node() {
                let value = self.heap_value(*component, values);
                self.set(variable, value);
            }
        }
    }

    /// Lets other threads run before a step, if an earlier step has committed. It does nothing unless `is_step` holds.
    pub(crate) fn take_step(&mut self, is_step: &Term, span: Span) {
        if !self.has_shared_state() || is_step.as_bool() == Some(false) {
            return;
        }
        let steps = &self.activation.steps;
        let Some((is_committed, is_interrupted)) = steps.is_committed.clone().zip(steps.is_interrupted.clone()) else {
            // The replay of an earlier run tracks no steps, so other threads may run before each one.
            return self.when(is_step.clone(), |this| this.interfere(span));
        };
        if steps.may_be_committed || !self.locals.rounds.is_empty() {
            self.vocabulary.is_interrupted = true;
            self.when(is_step.and(&Term::from(&is_committed)), |this| {
                this.interfere(span);
                this.set(&is_interrupted, Term::bool(true));
            });
        }
    }

    /// Records a release, or a step other than an acquisition. Other threads may then run before the next step.
    pub(crate) fn commit(&mut self, is_step: &Term) {
        if let Some(is_committed) =
            self.activation.steps.is_committed.clone().filter(|_| is_step.as_bool() != Some(false))
        {
            self.set(&is_committed, Term::from(&is_committed).or(is_step));
            self.activation.steps.may_be_committed = true;
        }
    }

    /// Prepares to prove the postcondition. After several steps, `\old` refers to the entry, and the postcondition must
    /// survive whatever other threads do next.
    pub(crate) fn finish_steps(&mut self, span: Span) {
        let Some(is_interrupted) =
            self.activation.steps.is_interrupted.clone().filter(|_| self.vocabulary.is_interrupted)
        else {
            return;
        };
        self.when(Term::from(&is_interrupted), |this| {
            this.interfere(span);
            if let (Some((earliest, precondition)), Snapshot::Entry(entry)) =
                (this.activation.steps.earliest.clone(), this.activation.entry.clone())
            {
                let shared = entry
                    .iter()
                    .filter(|it| earliest.contains_key(it.0))
                    .map(|(it, term)| (*it, term.clone()))
                    .collect();
                this.overwrite(&shared, &Snapshot::Saved(earliest));
                this.assume(precondition);
                for (owner, is_static, object) in this.own_invariants(true, true) {
                    let scope = Scope { now: this.activation.entry.clone(), ..this.code_scope() };
                    let held = this.invariant(&scope, owner, is_static, &object);
                    this.assume(held);
                }
            }
        });
    }

    /// Lets other threads change all the shared state that is not protected from them.
    pub(crate) fn interfere(&mut self, span: Span) {
        if !self.has_shared_state() {
            return;
        }
        let (before, objects) = (Snapshot::Saved(self.save_shared()), self.bound_objects(true));
        let (support, guesses) = self.capture(|this| this.constraints_since(&objects, &before));
        if guesses.is_empty() {
            self.havoc_shared(&before);
        } else {
            // A constraint holds across many steps only if it is transitive, so it is proved as a candidate loop
            // invariant.
            self.labelled(|this, end| {
                let (round, ()) = this.capture(|this| {
                    this.maybe(|this| this.exit(end));
                    let previous = Snapshot::Saved(this.save_shared());
                    this.havoc_shared(&previous);
                    let kept = Term::all(this.constraints_since(&objects, &previous));
                    this.assume(kept);
                });
                let restated =
                    support.0.iter().filter(|it| matches!(it, Statement::Assume(_) | Statement::Background(_)));
                let body = restated.clone().cloned().chain(round.0).chain(restated.cloned()).collect();
                this.place(support.clone());
                this.emit(Statement::Loop(ir::Loop { guesses, body, ..Default::default() }));
            });
            self.keep_protected(&before);
        }
        for Bound { owner, is_static, object } in objects {
            let then =
                self.invariant_parts(&Scope { now: before.clone(), ..self.code_scope() }, owner, is_static, &object);
            let now = self.invariant_parts(&self.code_scope(), owner, is_static, &object);
            self.assume(Term::all(
                then.iter().zip(&now).filter(|it| it.0.1 != it.1.1).map(|(then, now)| then.1.implies(&now.1)),
            ));
        }
        self.show_interference(span);
    }

    pub(crate) fn havoc_shared(&mut self, before: &Snapshot) {
        for state in self.shared.variables.clone() {
            let variable = self.heap_variable(HeapVariable::Field(state));
            self.emit(Statement::Havoc(variable));
        }
        self.advance_version();
        self.allocate_some();
        self.keep_protected(before);
    }

    fn keep_protected(&mut self, before: &Snapshot) {
        let (first_new, next) = (self.allocation(before), self.allocation(&Snapshot::Current));
        self.assume(first_new.at_most(&next));
        for state in self.shared.variables.clone() {
            let (bound, object) = if state.is_static(self.db) {
                (None, null())
            } else {
                let (bound, any) = self.bound(Sort::Int);
                (Some(bound), any)
            };
            let is_kept = self.may_change(state, &object, before).not();
            let (now, then) = (self.load(state, &object, &Snapshot::Current), self.load(state, &object, before));
            if matches!(state, HeapField::Declared(id) if self.shared.of_field(id).is_some_and(|it| it.keeps_object)) {
                let stays = then.differs(&null()).implies(&now.differs(&null()));
                self.assume(match bound.clone() {
                    Some(bound) => Term::for_each(vec![bound], &now, object.less(&first_new).implies(&stays)),
                    None => stays,
                });
            }
            match bound {
                _ if is_kept.as_bool() == Some(false) => {}
                Some(bound) => self.assume(Term::for_each(
                    vec![bound],
                    &now,
                    object.less(&first_new).and(&is_kept).implies(&now.equals(&then)),
                )),
                None => self.assume(is_kept.implies(&now.equals(&then))),
            }
        }
    }

    /// The unpacked objects and, with `are_all`, also the objects in the variables in scope.
    pub(super) fn bound_objects(&mut self, are_all: bool) -> Vec<Bound> {
        let db = self.db;
        let mut named: Vec<(Term, ClassId)> = self
            .activation
            .this
            .iter()
            .filter(|_| !self.activation.is_starting())
            .map(|it| (it.clone(), self.class))
            .collect();
        if are_all {
            named.extend(self.frame.this.iter().map(|it| (it.clone(), self.frame.class)));
            let locals =
                self.locals.in_scope.iter().filter_map(|it| Some((Term::from(&it.variable), it.ty.class_id()?)));
            named.extend(locals.filter(|it| is_seen(db, it.1)));
        }
        let mut all: Vec<Bound> = Vec::new();
        for (object, known) in named {
            let owners = supertypes(db, known).iter().filter(|it| binding_clauses(db, **it, false).next().is_some());
            all.extend(owners.map(|it| Bound { owner: *it, is_static: false, object: object.clone() }));
        }
        let has_statics =
            binding_clauses(db, self.class, true).next().is_some() && self.activation.kind != Kind::StaticInitializer;
        all.extend(has_statics.then(|| Bound { owner: self.class, is_static: true, object: statics() }));
        all.extend(self.written_objects().into_iter().map(|(site, object)| Bound {
            owner: site.owner,
            is_static: site.is_static,
            object,
        }));
        all.into_iter().fold(Vec::new(), |all, it| if all.contains(&it) { all } else { [all, vec![it]].concat() })
    }

    /// Each conjunct of the object's constraints, for a change from the given state to the present one.
    pub(super) fn constraints_of<'a>(&mut self, bound: &Bound, since: &Snapshot) -> Vec<(&'a Expr, Term)>
    where
        Self: 'a,
    {
        let of_kind = clauses(self.db, bound.owner).iter().filter(|it| it.is_static == bound.is_static);
        let constraints =
            of_kind.filter_map(|it| if let ClassClauseKind::Constraint(it) = &it.kind { Some(it) } else { None });
        let scope = self.class_scope(bound.owner, (!bound.is_static).then_some(&bound.object));
        self.conditions(&Scope { old: since.clone(), assumes_invariants: false, ..scope }, constraints)
    }

    fn constraints_since(&mut self, objects: &[Bound], since: &Snapshot) -> Vec<Term> {
        let mut facts = Vec::new();
        for bound in objects {
            let exists = bound.object.differs(&null()).and(&bound.object.less(&self.allocation(since)));
            let kept = self.constraints_of(bound, since).into_iter().map(|it| it.1);
            facts.extend(kept.filter(|it| self.reads_shared_state(it)).map(|it| exists.implies(&it)));
        }
        facts
    }

    pub(crate) fn reads(&self, formula: &Term, state: HeapField) -> bool {
        let variables = [HeapVariable::Field(state), HeapVariable::Version].map(|it| self.heap.get(&it));
        mentions(formula, &|it| matches!(it, Node::Variable(it) if variables.contains(&Some(it))))
    }

    pub(super) fn reads_shared_state(&self, formula: &Term) -> bool {
        self.shared.variables.iter().any(|it| self.reads(formula, *it))
    }

    fn show_interference(&mut self, span: Span) {
        self.watch(Shown::Branch(span, "comes after the steps of other threads"), Vec::new());
        for (id, _) in self.shared.fields.clone().into_iter().filter(|it| it.1.of_field.is_some()) {
            let (state, declared) = (HeapField::Declared(id), field(self.db, id));
            let own = self.frame.this.clone().filter(|_| extends(self.db, self.frame.class, id.class));
            let Some(object) = own.or(state.is_static(self.db).then(null)) else { continue };
            let value = self.load(state, &object, &Snapshot::Current);
            self.show(Subject::Named(format!("{} after other threads", declared.name)), &value, &declared.ty, span);
        }
    }
}
