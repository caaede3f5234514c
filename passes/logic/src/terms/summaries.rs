//! The objects and locations of a callee's inferred summary, in the caller's terms.

use jvouch_contracts::{HeapField, contract};
use jvouch_effects::{Binding, CallSite, Carry, Node, Object, Objects, Root, Step, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::MethodId;

use super::{Scope, Translator};
use crate::emitter::null;
use crate::memory::Region;

/// The code that a call may run, and what it is given.
#[derive(Clone)]
pub(crate) struct Callee {
    pub steps: Vec<Step>,
    pub receiver: Option<Term>,
    pub arguments: Vec<Term>,
}

impl Translator<'_> {
    /// An object of a summary in the caller's terms. None if it may be any.
    pub(crate) fn resolve(&mut self, object: &Object, step: &Step, callee: &Callee, scope: &Scope) -> Option<Term> {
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

    pub(crate) fn region_of(
        &mut self,
        heap_field: HeapField,
        objects: &Objects,
        step: &Step,
        callee: &Callee,
        scope: &Scope,
    ) -> Region {
        let mut component = |object| {
            self.resolve(object, step, callee, scope)
                .map_or(Region::Field(heap_field), |it| Region::Location(heap_field, it))
        };
        Region::Union(objects.iter().map(&mut component).collect())
    }

    /// What a call reads. `scope` is that of its contract.
    pub(crate) fn read_region(&mut self, scope: &Scope, site: &CallSite<'_>) -> Region {
        self.written_reads(scope, site.method).unwrap_or_else(|| self.inferred_reads(scope, site))
    }

    /// The `accessible` clauses, if each way to call the method has one.
    pub(crate) fn written_reads(&mut self, scope: &Scope, id: MethodId) -> Option<Region> {
        let called = contract(self.db, id);
        if called.is_stateless && called.built_in {
            return Some(Region::EMPTY);
        }
        let cases: Vec<_> = called.cases.iter().filter(|it| it.admits && !it.is_exceptional()).collect();
        let lists: Vec<_> =
            cases.iter().map(|it| it.accessible()).collect::<Option<_>>().filter(|_| !cases.is_empty())?;
        let mut regions = Vec::new();
        for (case, locations) in cases.iter().zip(lists) {
            let own = self.case_scope(scope, case);
            let applies = if cases.len() > 1 { self.conjunction(&own, case.requires()) } else { Term::bool(true) };
            regions.push(self.locations(&own, locations).guarded(&applies));
        }
        // The build's overriders are not checked against a JDK method's clause, so add what they read.
        if called.built_in && scope.this.is_some() {
            let overriders = Step {
                node: Node::Overriders(id, id.class),
                binding: Binding::Call,
                carry: Carry::READS,
                obeys_frame: false,
            };
            regions.push(self.reads_of_steps(scope, vec![overriders]));
        }
        Some(Region::Union(regions))
    }

    pub(crate) fn inferred_reads(&mut self, scope: &Scope, site: &CallSite<'_>) -> Region {
        self.reads_of_steps(scope, site.steps(self.db, site.method.class))
    }

    /// Whether the field is final and cannot change here. Only its class's constructors and initializer see it change.
    fn is_fixed_by_now(&self, id: jvouch_semantics::model::FieldId) -> bool {
        HeapField::Declared(id).is_final(self.db) && !(self.is_starting && id.class == self.class)
    }

    fn reads_of_steps(&mut self, scope: &Scope, steps: Vec<Step>) -> Region {
        let db = self.db;
        let callee = Callee { steps, receiver: scope.this.clone(), arguments: scope.parameters.clone() };
        let mut regions = Vec::new();
        for step in callee.steps.iter().filter(|it| it.carry.contains(Carry::READS)) {
            let summary = summary(db, step.node);
            regions.extend(summary.traits.contains(Traits::READS_ANYTHING).then_some(Region::Everything));
            for (&heap_field, objects) in summary
                .reads
                .iter()
                .filter(|(it, _)| !matches!(it, HeapField::Declared(id) if self.is_fixed_by_now(*id)))
                .collect::<Vec<_>>()
            {
                regions.push(self.region_of(heap_field, objects, step, &callee, scope));
            }
        }
        Region::Union(regions)
    }
}
