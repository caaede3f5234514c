//! What running other code does to the heap, by its inferred summary.

use std::rc::Rc;

use jvouch_contracts::*;
use jvouch_effects::{Binding, Carry, Node, Object, Objects, Root, Step, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::field;
use jvouch_semantics::model::{ClassId, Span, Type};

use super::exceptions::Thrown;
use crate::builder::{non_null, null};
use crate::lowerer::{Lowerer, Map, Set};
use crate::memory::{Cell, Region, Shelter, View};
use crate::spec::Scope;

/// The code that a call may run, and what it is given.
pub(crate) struct Callee {
    pub steps: Vec<Step>,
    pub receiver: Option<Term>,
    pub arguments: Vec<Term>,
}

impl Lowerer<'_> {
    /// An object of a summary in the caller's terms. None if it may be any.
    pub fn resolve(&mut self, object: &Object, step: &Step, callee: &Callee, scope: &Scope) -> Option<Term> {
        let Object::Path(root, fields) = object else { return None };
        let start = match (root, step.binding) {
            (Root::Statics, _) => null(),
            (Root::This, Binding::Call | Binding::Receiver) => callee.receiver.clone()?,
            (Root::This, Binding::Argument(index)) => callee.arguments.get(index)?.clone(),
            (Root::Parameter(index), Binding::Call) => callee.arguments.get(*index as usize)?.clone(),
            _ => return None,
        };
        let scope = Scope { assumes_invariants: false, ..scope.clone() };
        Some(fields.iter().fold(start, |object, id| self.read_field(&scope, *id, &object, id.class)))
    }

    pub fn region_of(
        &mut self,
        slot: HeapField,
        objects: &Objects,
        step: &Step,
        callee: &Callee,
        scope: &Scope,
    ) -> Region {
        let mut cell = |object| {
            self.resolve(object, step, callee, scope).map_or(Region::HeapField(slot), |it| Region::Cell(slot, it))
        };
        Region::Union(objects.iter().map(&mut cell).collect())
    }

    pub fn inferred_writes(&mut self, callee: &Callee, is_wanted: impl Fn(&Step) -> bool) -> Region {
        let (mut regions, mut hidden, scope) = (Vec::new(), Set::default(), self.code_scope());
        let is_observed =
            !self.activation.writable.is_empty() || self.heap.contains_key(&Cell::HeapField(HeapField::Hidden));
        for step in callee.steps.iter().filter(|it| it.carry.contains(Carry::WRITES) && is_wanted(it)) {
            let summary = summary(self.db, step.node);
            regions.extend(summary.traits.contains(Traits::WRITES_ANYTHING).then_some(Region::Everything));
            regions.extend(summary.traits.contains(Traits::OPAQUE).then_some(Region::Libraries));
            regions.extend(summary.traits.contains(Traits::WRITES_WIDELY).then_some(Region::Unspecified));
            for (&slot, objects) in &summary.writes {
                let (models, objects) = self.hidden_writes(slot, objects);
                for (model, owners) in models {
                    let written = self.region_of(HeapField::Declared(model), &owners, step, callee, &scope);
                    regions.extend(hidden.insert((step.binding, model, owners)).then_some(written));
                }
                let Some(objects) = objects else { continue };
                let reaches_further = slot == HeapField::AllStates || closed_flag(self.db, slot).is_some();
                let is_mentioned = is_observed || reaches_further || self.heap.contains_key(&Cell::HeapField(slot));
                regions.push(if is_mentioned {
                    self.region_of(slot, objects, step, callee, &scope)
                } else {
                    Region::HeapField(slot)
                });
            }
        }
        Region::Union(regions)
    }

    pub fn inferred_throws(&self, callee: &Callee) -> Vec<ClassId> {
        let steps = callee.steps.iter().filter(|it| it.carry.contains(Carry::THROWS));
        steps.flat_map(|it| summary(self.db, it.node).throws.iter().copied()).collect()
    }

    /// Whether the callee may make instances of the build's classes.
    pub fn may_leave_objects(&self, callee: &Callee) -> bool {
        let is_library = |it: &Step| matches!(it.node, Node::Method(id) if contract(self.db, id).built_in);
        !callee.steps.iter().all(is_library)
    }

    /// The region, and the views and streams that change with it.
    pub(super) fn with_what_follows(&mut self, written: &Region, starting: Option<&Term>) -> Region {
        Region::Union(vec![self.through_views(written), self.linked_streams(written, starting), written.clone()])
    }

    /// Forgets what the callee may write, and returns the cells as they were.
    pub fn suffer(&mut self, callee: &Callee, written: &Region, starting: Option<&Term>) -> Rc<Map<Cell, Term>> {
        callee.steps.iter().for_each(|it| self.vocabulary.views |= summary(self.db, it.node).traits & Traits::VIEWS);
        self.outdate_sub_lists(written);
        let written = &Region::Union(vec![self.with_what_follows(written, starting), self.overlapping_models(written)]);
        let is_scattered = written
            .parts()
            .iter()
            .any(|(_, it)| !matches!(it, Region::Cell(..) | Region::Range { .. } | Region::Object(_)));
        let shelters = if is_scattered { self.shelters(callee) } else { Vec::new() };
        let saved = self.havoc(written, &shelters, starting);
        // Nothing makes a non-null field null again.
        for id in
            self.fields_to_set().into_iter().filter(|it| saved.contains_key(&Cell::HeapField(HeapField::Declared(*it))))
        {
            let this = self.activation.this.clone().unwrap_or_else(null);
            let was_set = non_null(&self.load(HeapField::Declared(id), &this, &View::Saved(saved.clone())));
            let is_set = non_null(&self.load(HeapField::Declared(id), &this, &View::Current));
            self.assume(was_set.implies(&is_set));
        }
        saved
    }

    /// The arrays and library objects that only this code has, unless the call is given them.
    fn shelters(&mut self, callee: &Callee) -> Vec<Shelter> {
        let is_passive =
            |ty: &Type| !is_immutable(ty) && ty.class_id().is_none_or(|it| !jvouch_contracts::is_source(self.db, it));
        let is_confined = |it: &&super::locals::Local| {
            it.id.map_or(it.name == super::loops::CURSOR, |id| self.activation.confined.contains(&id))
        };
        let locals = self.locals.in_scope.iter().filter(is_confined).filter(|it| is_passive(&it.ty));
        let mut shelters: Vec<Shelter> =
            locals.map(|it| Shelter { object: Term::from(&it.variable), from_user_code: true }).collect();
        let is_private = |slot: &HeapField| {
            let HeapField::Declared(id) = *slot else { return false };
            extends(self.db, self.class, id.class)
                && is_passive(&field(self.db, id).ty)
                && exposure(self.db, id).is_none()
        };
        let has_no_views = self.vocabulary.views.is_empty();
        let fields: Vec<HeapField> =
            self.known_slots().into_iter().filter(|it| has_no_views && is_private(it)).collect();
        for slot in fields {
            let this = self.activation.this.clone().or_else(|| slot.is_static(self.db).then(null));
            shelters.extend(
                this.map(|this| Shelter { object: self.load(slot, &this, &View::Current), from_user_code: false }),
            );
        }
        for shelter in &mut shelters {
            let is_given = Term::any(
                callee
                    .receiver
                    .iter()
                    .chain(&callee.arguments)
                    .filter(|it| it.sort() == shelter.object.sort())
                    .map(|it| it.equals(&shelter.object)),
            );
            shelter.object = is_given.choose(&null(), &shelter.object);
        }
        shelters
    }

    /// Runs code that has no contract: a class initializer, or the `toString` of a concatenation.
    pub fn run_implicitly(&mut self, callee: &Callee, span: Span, what: &str) {
        let needs = self.prove_needs(callee, span, false);
        let written = self.inferred_writes(callee, |_| true);
        if !written.parts().is_empty() {
            self.limit_write(&written, span, &format!("{what} may write"));
            self.suffer(callee, &written, callee.receiver.as_ref());
            self.allocate_some();
            self.assume_restored(&needs, &written, None);
        } else if self.vocabulary.ranges_over_objects && self.may_leave_objects(callee) {
            self.allocate_some();
        }
        let classes = self.inferred_throws(callee);
        if !classes.is_empty() && self.throw_matters() {
            self.maybe(|this| {
                let value = this.any_exception(&classes);
                this.throw(Thrown { value, classes, span, cause: format!("{what} may throw") });
            });
        }
    }
}
