//! The footprint of a call: what it may write, by its written frame or its inferred summary.

use crate::terms::Scope;
use std::rc::Rc;

use jvouch_contracts::*;
use jvouch_effects::{Carry, Node, Step, Traits, summary};
use jvouch_escape::is_confined;
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Span, Type};
use jvouch_semantics::{field, method};

use super::{Admitted, Invocation, Role};
use crate::emitter::null;
use crate::memory::{HeapVariable, NonEscaping, Region, Snapshot};
use crate::terms::Callee;
use crate::vocabulary::{Map, Set};
use crate::{Logic, non_null};

impl Logic<'_> {
    /// What the call may write: the callee's `assignable` clauses where it has them, and its inferred writes elsewhere.
    /// Also checks that the caller's own frame allows those writes.
    pub(super) fn footprint_of(&mut self, invocation: &Invocation<'_>, admitted: &Admitted<'_>) -> Region {
        let (id, Admitted { callee, scope, cases, is_misuse, name, .. }) = (invocation.call.method, admitted);
        let (called, scope) =
            (contract(self.db, id), &Scope { this_is_unborn: invocation.role != Role::Plain, ..scope.clone() });
        let frames: Vec<_> =
            cases.iter().filter_map(|(case, applies)| Some((*case, applies, called.frame_of(case)?))).collect();
        let has_empty_frame = Term::any(frames.iter().filter(|it| it.2.is_empty()).map(|it| it.1.clone()));
        let may_write = Term::bool(!called.is_pure).and(&has_empty_frame.implies(is_misuse));
        let mut regions = vec![self.inferred_writes(callee, |it| !it.obeys_frame)];
        for (case, applies, locations) in &frames {
            let own = self.case_scope(scope, case);
            regions
                .push(self.locations(&own, locations.iter().copied()).guarded(&applies.or(is_misuse).and(&may_write)));
        }
        if !called.has_frame() {
            let is_framed = Term::any(frames.iter().map(|it| it.1.clone())).and(&is_misuse.not());
            regions.push(self.inferred_writes(callee, |it| it.obeys_frame).guarded(&is_framed.not()));
        }
        for (case, _) in cases.iter().filter(|_| !called.is_pure) {
            let own = self.case_scope(scope, case);
            regions.push(self.consumed(&own, case.requires().chain(case.ensures())));
        }
        let made = invocation.receiver.as_ref().filter(|_| invocation.role == Role::New);
        let is_of_made =
            |part: &Region| matches!(part, Region::Location(_, it) | Region::Object(it) if Some(it) == made);
        let all = Region::Union(regions);
        let parts = all.parts().into_iter().filter(|it| !is_of_made(it.1));
        let mut regions: Vec<Region> = parts.map(|(guard, it)| it.clone().guarded(&guard)).collect();
        self.limit_write(&Region::Union(regions.clone()), invocation.call.span, &format!("`{name}` may write"));
        if let Some(receiver) = invocation.receiver.as_ref().filter(|_| called.has_frame()) {
            let is_unseen =
                method(self.db, id).flags.contains(Flags::ABSTRACT) && called.by_user && !regions.is_empty();
            regions.extend(is_unseen.then(|| Region::Location(HeapField::Hidden, receiver.clone())));
            if invocation.role == Role::Delegation {
                regions.extend(self.fields_set_by(id).into_iter().map(|it| Region::Location(it, receiver.clone())));
            }
        }
        Region::Union(regions)
    }

    /// The fields of `this` that a constructor may set, whatever its frame says.
    fn fields_set_by(&self, constructor: MethodId) -> Vec<HeapField> {
        let reaches_subclasses = summary(self.db, Node::Method(constructor)).traits.contains(Traits::LEAKS_THIS);
        let is_set = |heap_field: &HeapField| match heap_field {
            HeapField::Declared(id) => {
                !heap_field.is_static(self.db)
                    && (extends(self.db, constructor.class, id.class)
                        || reaches_subclasses && !heap_field.is_final(self.db))
            }
            HeapField::State(state) => reaches_subclasses || extends(self.db, constructor.class, state.class),
            _ => false,
        };
        self.known_fields().into_iter().filter(is_set).collect()
    }

    pub(super) fn inferred_writes(&mut self, callee: &Callee, is_wanted: impl Fn(&Step) -> bool) -> Region {
        let (mut regions, mut hidden, scope) = (Vec::new(), Set::default(), self.code_scope());
        let is_observed =
            !self.activation.writable.is_empty() || self.heap.contains_key(&HeapVariable::Field(HeapField::Hidden));
        for step in callee.steps.iter().filter(|it| it.carry.contains(Carry::WRITES) && is_wanted(it)) {
            let summary = summary(self.db, step.node);
            regions.extend(summary.traits.contains(Traits::WRITES_ANYTHING).then_some(Region::Everything));
            regions.extend(summary.traits.contains(Traits::OPAQUE).then_some(Region::Libraries));
            regions.extend(summary.traits.contains(Traits::WRITES_WIDELY).then_some(Region::Unspecified));
            for (&heap_field, objects) in &summary.writes {
                let (models, objects) = self.hidden_writes(heap_field, objects);
                for (model, owners) in models {
                    let written = self.region_of(HeapField::Declared(model), &owners, step, callee, &scope);
                    regions.extend(hidden.insert((step.binding, model, owners)).then_some(written));
                }
                let Some(objects) = objects else { continue };
                let reaches_further =
                    heap_field == HeapField::AllStates || owner_field_of(self.db, heap_field).is_some();
                let is_mentioned =
                    is_observed || reaches_further || self.heap.contains_key(&HeapVariable::Field(heap_field));
                regions.push(if is_mentioned {
                    self.region_of(heap_field, objects, step, callee, &scope)
                } else {
                    Region::Field(heap_field)
                });
            }
        }
        Region::Union(regions)
    }

    pub(crate) fn inferred_throws(&self, callee: &Callee) -> Vec<ClassId> {
        let steps = callee.steps.iter().filter(|it| it.carry.contains(Carry::THROWS));
        let mut classes = Vec::new();
        for step in steps {
            classes.extend(&summary(self.db, step.node).throws);
            // A summary leaves out the cases that depend on the types of the arguments.
            let Node::Method(id) = step.node else { continue };
            let cases = contract(self.db, id).cases.iter().filter(|it| !it.is_exceptional());
            for case in cases.filter(|it| !object_arrays_required(self.db, it).is_empty()) {
                classes.extend(case.allowed_exceptions().filter_map(|it| class_of(self.db, it)));
            }
        }
        classes
    }

    /// Whether the callee may make instances of the build's classes.
    pub(crate) fn may_leave_objects(&self, callee: &Callee) -> bool {
        let is_library = |it: &Step| match it.node {
            Node::Method(id) => contract(self.db, id).built_in,
            Node::Lambda(..) | Node::Overriders(..) => false,
            node => {
                jvouch_effects::callbacks(self.db, node).is_empty() && *summary(self.db, node) == Default::default()
            }
        };
        !callee.steps.iter().all(is_library)
    }

    /// The written region, plus the state of the views and wrappers that changes with it.
    pub(crate) fn with_what_follows(&mut self, written: &Region, starting: Option<&Term>) -> Region {
        Region::Union(vec![self.shared_with(written, starting), written.clone()])
    }

    /// Havocs what the callee may write, and returns the heap variables as they were.
    pub(crate) fn havoc_footprint(
        &mut self,
        callee: &Callee,
        written: &Region,
        starting: Option<&Term>,
    ) -> Rc<Map<HeapVariable, Term>> {
        let written = &Region::Union(vec![self.with_what_follows(written, starting), self.overlapping_models(written)]);
        let is_scattered = written
            .parts()
            .iter()
            .any(|(_, it)| !matches!(it, Region::Location(..) | Region::Range { .. } | Region::Object(_)));
        let non_escaping = if is_scattered { self.non_escaping(callee) } else { Vec::new() };
        let saved = self.havoc(written, &non_escaping, starting);
        // Once a non-null field has been set, no code can make it null again.
        for id in self
            .fields_to_set()
            .into_iter()
            .filter(|it| saved.contains_key(&HeapVariable::Field(HeapField::Declared(*it))))
        {
            let this = self.activation.this.clone().unwrap_or_else(null);
            let was_set = non_null(&self.load(HeapField::Declared(id), &this, &Snapshot::Saved(saved.clone())));
            let is_set = non_null(&self.load(HeapField::Declared(id), &this, &Snapshot::Current));
            self.assume(was_set.implies(&is_set));
        }
        saved
    }

    /// The arrays and library objects that only this code can reach, and that are not passed to the call.
    fn non_escaping(&mut self, callee: &Callee) -> Vec<NonEscaping> {
        let db = self.db;
        let is_passive = |ty: &Type| !is_immutable(ty) && ty.class_id().is_none_or(|it| !is_source(db, it));
        let locals = self.locals.in_scope.iter().filter(|it| it.is_non_escaping && is_passive(&it.ty));
        let mut exempt: Vec<NonEscaping> =
            locals.map(|it| NonEscaping { object: Term::from(&it.variable), from_user_code: true }).collect();
        for heap_field in self.known_fields() {
            let HeapField::Declared(id) = heap_field else { continue };
            if extends(db, self.class, id.class)
                && is_source(db, id.class)
                && is_passive(&field(db, id).ty)
                && is_confined(db, id)
            {
                let this = self.activation.this.clone().or_else(|| heap_field.is_static(db).then(null));
                let object = this.map(|this| self.load(heap_field, &this, &Snapshot::Current));
                exempt.extend(object.map(|object| NonEscaping { object, from_user_code: false }));
            }
        }
        for NonEscaping { object, .. } in &mut exempt {
            let given = callee.receiver.iter().chain(&callee.arguments).filter(|it| it.sort() == object.sort());
            *object = Term::any(given.map(|it| it.equals(object))).choose(&null(), object);
        }
        exempt
    }

    /// Runs an initializer, which has no contract. Returns what it may throw.
    pub(crate) fn run_implicitly(&mut self, callee: &Callee, span: Span, what: &str) -> Vec<ClassId> {
        let needs = self.prove_needs(callee, span, false);
        let written = self.inferred_writes(callee, |_| true);
        if !written.parts().is_empty() {
            self.limit_write(&written, span, &format!("{what} may write"));
            self.havoc_footprint(callee, &written, callee.receiver.as_ref());
            self.allocate_some();
            self.assume_restored(&needs, false, None);
        } else if self.vocabulary.ranges_over_objects && self.may_leave_objects(callee) {
            self.allocate_some();
        }
        self.inferred_throws(callee)
    }
}
