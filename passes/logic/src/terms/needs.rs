//! Proves what a callee assumes about the objects that its caller is constructing or has written.

use jvouch_contracts::*;
use jvouch_effects::{Carry, Object, Objects, Root, Step, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{ClassId, Code, FieldId, Flags, Span};
use jvouch_semantics::{class, constant_value, field};

use super::Translator;
use super::{Callee, Kind};
use super::{Need, statics};
use crate::emitter::null;
use crate::memory::Snapshot;
use crate::report::Obligation;

impl Translator<'_> {
    /// Whether `object` may be one of `objects`, which come from the callee's summary.
    fn may_be_among(&mut self, object: &Term, objects: &Objects, step: &Step, callee: &Callee) -> Term {
        let is_unfinished =
            self.activation.has_escaped.clone().filter(|_| self.activation.this.as_ref() == Some(object));
        let mut ways = Vec::new();
        for candidate in objects.iter() {
            ways.push(match self.resolve(candidate, step, callee, &self.code_scope()) {
                Some(_) if *candidate == Object::root(Root::Statics) => object.equals(&statics()),
                Some(_) if *object == statics() => Term::bool(false),
                Some(resolved) => resolved.equals(object),
                None => is_unfinished.as_ref().map_or(Term::bool(true), Term::from),
            });
        }
        Term::any(ways)
    }

    pub(crate) fn needed_invariants(&mut self, callee: &Callee) -> Vec<Need> {
        let mut needs = Vec::new();
        for step in callee.steps.iter().filter(|it| it.carry.contains(Carry::ASSUMES)) {
            for (&owner, objects) in &summary(self.db, step.node).assumes {
                for is_static in [false, true]
                    .into_iter()
                    .filter(|it| invariants(self.db, owner, *it).next().is_some())
                    .collect::<Vec<_>>()
                {
                    for object in self.unpacked_objects(owner, is_static) {
                        let is_this = self.activation.this.as_ref() == Some(&object);
                        // A subclass's invariants are proved by its own constructors.
                        if is_this && self.activation.kind == Kind::Constructor && !extends(self.db, self.class, owner)
                        {
                            continue;
                        }
                        let own = self.class;
                        let exists =
                            if is_this { self.is_instance_of(&object, own, owner) } else { object.differs(&null()) };
                        let is_peer = Term::bool(!is_static && has_peers(self.db, owner));
                        let when = exists.and(&is_peer.or(&self.may_be_among(&object, objects, step, callee)));
                        needs.push(Need { owner, is_static, object, when });
                    }
                }
            }
        }
        needs
    }

    /// Proves the invariants that the callee assumes, and that the non-null fields which it reads are set. Returns the
    /// invariants.
    pub(crate) fn prove_needs(&mut self, callee: &Callee, blame: Span, skips_this: bool) -> Vec<Need> {
        // Replayed code has proved these in its own proof.
        if self.is_replaying {
            return Vec::new();
        }
        let mut needs = self.needed_invariants(callee);
        needs.retain(|need| !(skips_this && self.activation.this.as_ref() == Some(&need.object)));
        for need in &mut needs {
            need.when = self.pin_heap(&need.when);
            self.prove_invariant(need, blame, "at this call, which may run code that assumes it");
        }
        let this = self.activation.this.clone().unwrap_or_else(statics);
        let is_class_starting = self.activation.kind == Kind::StaticInitializer;
        let constants = if is_class_starting { enum_constants(self.db, self.class) } else { Vec::new() };
        for id in self.fields_to_set().into_iter().chain(constants).filter(|_| !skips_this) {
            for step in callee.steps.iter().filter(|it| it.carry.contains(Carry::ASSUMES)) {
                let Some(objects) = summary(self.db, step.node).needs.get(&id) else { continue };
                let is_read = self.may_be_among(&this, objects, step, callee);
                let is_set = self.load(HeapField::Declared(id), &this, &Snapshot::Current).differs(&null());
                let message = format!("this call may read the field `{}` before it is set", field(self.db, id).name);
                self.prove(is_read.implies(&is_set), Obligation::new(Code::Null, blame, message));
            }
        }
        needs
    }

    /// After a call, assumes again the invariants that it needed, except those that read other objects which it may
    /// have changed. `lends` says that it was given mutable objects, which a static invariant may read.
    pub(crate) fn assume_restored(&mut self, needs: &[Need], lends: bool, left_to_caller: Option<&Term>) {
        for need in needs.iter().filter(|it| it.when.as_bool() != Some(false)) {
            let is_restored = left_to_caller.map_or(need.when.clone(), |it| need.when.and(&it.differs(&need.object)));
            for (expr, meaning) in self.invariant_parts(&self.code_scope(), need.owner, need.is_static, &need.object) {
                let are_peers = !need.is_static && has_peers(self.db, need.owner);
                if expr.is_some_and(|it| are_peers || need.is_static && !lends || reads_only_own_fields(self.db, it)) {
                    self.assume(is_restored.implies(&meaning));
                }
            }
        }
    }

    /// Whether a non-null field of this object may not have been set yet.
    pub(crate) fn may_be_unset(&self, id: FieldId, object: &Term) -> Term {
        let is_built = id.class != self.class && !self.established.delegating.contains(&id.class);
        let is_inherited = is_built && extends(self.db, self.class, id.class);
        match (self.activation.kind, &self.activation.this, HeapField::Declared(id).is_static(self.db)) {
            (_, _, true) if self.established.initializing == Some(id.class) => Term::bool(true),
            (Kind::StaticInitializer, _, true) => Term::bool(id.class == self.class),
            (Kind::Constructor, Some(this), false) if !is_inherited => this.equals(object),
            _ => Term::bool(false),
        }
    }

    /// The non-null fields that a constructor of the class must set or, with `is_static`, that its initializer must.
    pub(crate) fn non_null_fields(&self, owner: ClassId, is_static: bool) -> Vec<FieldId> {
        let is_due = |id: &FieldId| {
            let flags = field(self.db, *id).flags;
            flags.contains(Flags::STATIC) == is_static
                && !flags.intersects(Flags::MODEL | Flags::ENUM_CONSTANT)
                && !(is_static && constant_value(self.db, *id).is_some())
                && is_non_null_field(self.db, *id)
                && jvouch_nullness::injection(self.db, *id).is_none()
        };
        let count = class(self.db, owner).map_or(0, |it| it.fields.len() as u32);
        (0..count).map(|index| FieldId { class: owner, index }).filter(is_due).collect()
    }

    /// The non-null fields that this activation must set.
    pub(crate) fn fields_to_set(&self) -> Vec<FieldId> {
        match self.activation.kind {
            Kind::Constructor => self.non_null_fields(self.class, false),
            Kind::StaticInitializer => self.non_null_fields(self.class, true),
            _ => Vec::new(),
        }
    }
}
