//! What constructors and initializers establish of final fields, and the objects that are still under construction.

use jvouch_contracts::*;
use jvouch_escape::is_never_written;
use jvouch_ir::{Statement, Term, Variable};
use jvouch_semantics::model::{ClassId, FieldId, Flags, Type};
use jvouch_semantics::{class, field};

use super::{Kind, Scope, Translator};
use crate::emitter::{Code, non_null};
use crate::memory::{HeapVariable, Snapshot};
use crate::vocabulary::{Map, Set};

/// An enum with more constants than this does not have their initializers replayed.
const MOST_CONSTANTS: usize = 64;

/// The most objects in one unit for which a constructor is replayed.
const MOST_RECOLLECTIONS: usize = 48;

/// An object whose constructor is inlined, and which no other code can see yet. Its fields are variables until it is
/// finished, so that making it changes no heap variable.
pub(crate) struct Construction {
    pub object: Term,
    pub fields: Map<FieldId, Variable>,
}

#[derive(Default)]
pub(crate) struct Established {
    pub constructions: Vec<Construction>,
    /// The superclasses whose constructors are being inlined for the `this` of the activation.
    pub delegating: Vec<ClassId>,
    /// The class of which a static initializer is being replayed.
    pub initializing: Option<ClassId>,
    /// Whether replayed code has written something, so that the invariants of its objects may be temporarily broken.
    pub is_midway: bool,
    /// For each class: code that runs any one of its constructors in an earlier heap, for the object in the variable.
    pub constructors: Map<ClassId, (Variable, Code)>,
    /// For each static field: whether its initializer has run, and the heap just after it did.
    pub initializers: Map<FieldId, (Term, Map<HeapVariable, Variable>)>,
    /// The objects whose terms stay the same throughout the unit, and whose constructors have been replayed.
    pub recalled: Set<(ClassId, Term)>,
    recollections: usize,
}

impl Established {
    pub fn field_so_far(&self, object: &Term, id: FieldId) -> Option<&Variable> {
        self.constructions.iter().rev().find(|it| it.object == *object)?.fields.get(&id)
    }

    pub fn is_unfinished(&self, object: &Term) -> bool {
        self.constructions.iter().any(|it| it.object == *object)
    }
}

impl Translator<'_> {
    /// The classes whose constructors, and the static fields whose initializers, should be replayed for this unit.
    pub fn wanted_replays(&self) -> (Vec<ClassId>, Vec<FieldId>) {
        (self.vocabulary.constructed.iter().copied().collect(), self.vocabulary.initialized.iter().copied().collect())
    }

    /// After a read of a final field, assumes what its constructor or initializer established.
    pub(crate) fn recall_established(&mut self, scope: &Scope, id: FieldId, object: &Term, value: &Term) {
        let (flags, is_own) = (
            field(self.db, id).flags,
            id.class == self.class && self.is_starting || self.established.delegating.contains(&id.class),
        );
        let is_replay = self.activation.kind == Kind::Clauses && self.is_replaying;
        if !flags.contains(Flags::FINAL)
            || flags.contains(Flags::GHOST)
            || !is_source(self.db, id.class)
            || is_own
            || is_replay
        {
            return;
        }
        if flags.contains(Flags::STATIC) {
            return self.recall_initializer(scope, id, value);
        }
        if !self.is_settled(id) {
            return;
        }
        let constants = enum_constants(self.db, id.class);
        if constants.is_empty() {
            self.vocabulary.constructed.insert(id.class);
            return self.recall_constructor(id.class, object);
        }
        // Each instance of an enum is one of its constants, so replaying their initializers covers every instance.
        for &constant in constants.iter().filter(|_| constants.len() <= MOST_CONSTANTS) {
            self.vocabulary.initialized.insert(constant);
            if let Some((has_run, _)) = self.established.initializers.get(&constant).cloned() {
                let is_it = object.equals(&self.enum_constant(constant));
                self.assume(is_it.implies(&has_run));
            }
        }
    }

    pub(crate) fn recall_constructor(&mut self, class: ClassId, object: &Term) {
        let Some((made, run)) = self.established.constructors.get(&class).cloned() else { return };
        if self.established.recalled.contains(&(class, object.clone()))
            || self.established.recollections == MOST_RECOLLECTIONS
        {
            return;
        }
        self.established.recollections += 1;
        // In a spec, the static type may come from a cast that fails.
        let exists = object.within(&Term::int(1), &self.allocation(&Snapshot::Current));
        let is_such = exists.and(&self.has_type(object, &Type::class(class)));
        let code = [Statement::Assign(made, object.clone())].into_iter().chain(run.0).collect();
        self.emit(Statement::If(is_such, code, Vec::new()));
    }

    fn recall_initializer(&mut self, scope: &Scope, id: FieldId, value: &Term) {
        let ty = &field(self.db, id).ty;
        // While its class is being initialized, a field may still hold its default.
        let is_set = match is_reference(ty) {
            true => non_null(value),
            false if self.is_settled(id) => Term::bool(true),
            false => return,
        };
        self.vocabulary.initialized.insert(id);
        let Some((has_run, heap)) = self.established.initializers.get(&id).cloned() else { return };
        self.assume(is_set.implies(&has_run));
        let is_part = |heap_field: &HeapField| match heap_field {
            HeapField::Elements(kind) => ty.element().is_some_and(|it| ElementKind::of_element(it) == *kind),
            HeapField::Declared(it) => {
                is_in_jdk(self.db, it.class) && ty.class_id().is_some_and(|own| extends(self.db, own, it.class))
            }
            _ => false,
        };
        let is_value = ty.class_id().and_then(|it| class(self.db, it)).is_some_and(|it| is_source(self.db, it.id));
        let parts: Vec<HeapField> =
            self.known_fields().into_iter().filter(|it| is_part(it) && !it.is_static(self.db)).collect();
        if is_value || parts.is_empty() || !is_never_written(self.db, id) {
            return;
        }
        for part in parts {
            let Some(then) = heap.get(&HeapVariable::Field(part)) else { continue };
            let is_same = self.load(part, value, &scope.now).equals(&Term::from(then).select(value));
            self.assume(is_set.implies(&is_same));
        }
    }
}
