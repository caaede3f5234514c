//! What built-in specs say of whole classes: invariants that always hold, defaults, and objects that may fail.

use jvouch_threads::LockKind;
use std::rc::Rc;

use jvouch_contracts::*;

use jvouch_ir::{Sort, Statement, Term};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::types::Types;
use jvouch_semantics::{erasure, method};

use super::{PureCall, Scope, Symbol, Translator};
use crate::emitter::null;
use crate::memory::{HeapVariable, Snapshot, sort_of};

impl Translator<'_> {
    /// Assumes the built-in invariants of `known` and its supertypes for the object. They always hold.
    pub(crate) fn assume_built_in_invariants(&mut self, scope: &Scope, object: &Term, known: ClassId) {
        let owners =
            supertypes(self.db, known).iter().filter(|it| built_in_invariants(self.db, **it, false).next().is_some());
        let owners: Vec<ClassId> = owners.copied().collect();
        if owners.iter().any(|it| self.symbols.is_expanding(Symbol::BuiltInInvariant(*it))) {
            return;
        }
        let state = match &scope.now {
            Snapshot::Current => 0,
            Snapshot::Entry(it) | Snapshot::Saved(it) | Snapshot::Symbolic(_, it) => Rc::as_ptr(it).addr(),
        };
        for &class in &owners {
            let entry = (object.clone(), class, state);
            if self.described.contains(&entry) {
                continue;
            }
            self.described.push(entry);
            let inner = self.invariant_scope(scope, class, false, object);
            let clauses = built_in_invariants(self.db, class, false);
            let holds = self.expanding(Symbol::BuiltInInvariant(class), |this| this.conjunction(&inner, clauses));
            let is_such = self.has_class_at_least(object, known, class);
            self.assume(null().less(object).and(&is_such).implies(&holds));
        }
    }

    pub(crate) fn assume_built_in_static_invariants(&mut self, scope: &Scope, class: ClassId) {
        let symbol = Symbol::BuiltInInvariant(class);
        if !self.symbols.is_expanding(symbol) && built_in_invariants(self.db, class, true).next().is_some() {
            let (inner, clauses) =
                (self.invariant_scope(scope, class, true, &null()), built_in_invariants(self.db, class, true));
            let holds = self.expanding(symbol, |this| this.conjunction(&inner, clauses));
            self.assume(holds);
        }
    }

    /// The value of a ghost field that has a default from an `initially` clause. None if the field must be read from
    /// the heap.
    pub(crate) fn by_default(&mut self, scope: &Scope, id: FieldId, object: &Term) -> Option<Term> {
        match default_of(self.db, id)? {
            GhostDefault::False => self.is_always_false(id).then(|| Term::bool(false)),
            GhostDefault::Itself if !self.may_share(id) => Some(object.clone()),
            GhostDefault::Itself if scope.is_symbolic() => None,
            GhostDefault::Itself => {
                let owner = self.owner_of(id, object);
                if scope.is_ground(object) {
                    for snapshot in [self.origin.clone(), scope.now.clone()] {
                        let limit = self.allocation(&snapshot);
                        self.assume(object.within(&Term::int(1), &limit).implies(&owner.within(&Term::int(1), &limit)));
                    }
                    self.assume_built_in_invariants(scope, object, id.class);
                }
                Some(owner)
            }
        }
    }

    /// Whether passing the object to a library may throw, as any use of a `subList` does once its list has changed.
    pub(crate) fn may_fail(&mut self, object: &Term, ty: &Type) -> Term {
        let known = class_of(self.db, ty).filter(|it| may_be_failing(self.db, *it));
        let Some((known, method)) = known.zip(model_method(self.db, "mayFail")) else { return Term::bool(false) };
        let (scope, arguments) = (self.code_scope(), vec![object.clone()]);
        let fails = self.pure_call(&scope, &PureCall { method, receiver: None, arguments, is_super: false });
        if fails.as_bool().is_none() {
            self.assume_built_in_invariants(&scope, object, known);
        }
        fails
    }

    /// At a call that creates a view, assumes that the receiver's keys have the type that its type arguments give.
    pub(crate) fn assume_element_types(&mut self, id: MethodId, receiver: &Term, ty: &Type) {
        let (db, scope) = (self.db, self.code_scope());
        if shared_by_result(db, id).is_empty() || self.vocabulary.is_polluted || has_unchecked_casts(db, self.class) {
            return;
        }
        for (function, index) in supertypes(db, id.class).iter().flat_map(|it| element_functions(db, *it)) {
            let seen_as = Types::new(db).as_super(ty, function.class);
            let Some(element) = seen_as.as_ref().and_then(|it| it.arguments().get(index)) else { continue };
            let (bound, arguments): (Vec<_>, Vec<_>) =
                method(db, function).parameters.iter().map(|it| self.bound(sort_of(&it.ty))).unzip();
            let inner = Scope { binders: bound.clone(), ..scope.clone() };
            let call = PureCall {
                method: function,
                receiver: Some((receiver.clone(), function.class)),
                arguments,
                is_super: false,
            };
            let value = self.pure_function(&inner, &call, true);
            let is_typed = self.has_type(&value, &erasure(db, element));
            self.emit(Statement::Background(Term::for_each(bound, &value, is_typed)));
        }
    }

    /// Whether some argument may behave differently from what its ghost state says.
    pub(crate) fn has_unruly_argument(&mut self, id: MethodId, arguments: &[Term]) -> Term {
        let mut ways = Vec::new();
        for (parameter, argument) in method(self.db, id).parameters.iter().zip(arguments) {
            let Some(declared) = parameter.ty.class_id().filter(|it| is_in_jdk(self.db, *it)) else { continue };
            for &class in customised_arguments(self.db, declared) {
                ways.push(self.is_instance(argument, &Type::class(class)));
            }
            if holds_elements(self.db, declared) {
                ways.extend([
                    self.has_unruly_owner(declared, argument),
                    self.is_shared_object(argument, &parameter.ty),
                ]);
            }
        }
        Term::any(ways)
    }

    /// Whether the object is a view of one whose class overrides JDK methods, or may change even when it is only read.
    fn has_unruly_owner(&mut self, class: ClassId, object: &Term) -> Term {
        let mut ways = Vec::new();
        for &owner_field in owner_fields(self.db, class) {
            let owners = if self.may_share(owner_field) { customised_owners(self.db, owner_field) } else { &[] };
            for &class in owners {
                let owner = self.owner_of(owner_field, object);
                ways.push(owner.differs(object).and(&self.is_instance(&owner, &Type::class(class))));
            }
        }
        let db = self.db;
        for &flag in restless_flags(db).iter().filter(|it| extends(db, class, it.class)) {
            if !self.is_always_false(flag) {
                ways.push(self.load(HeapField::Declared(flag), object, &Snapshot::Current));
            }
        }
        Term::any(ways)
    }

    /// Whether the build's own code may change what a JDK method does for this receiver, so that its spec cannot be
    /// assumed. Examples are a `LinkedHashMap` that overrides `removeEldestEntry`, and any view of one.
    pub(crate) fn is_customised(&mut self, id: MethodId, receiver: &Term, known: ClassId, is_exact: bool) -> Term {
        let classes = customising_classes(self.db, id, known, is_exact);
        let mut ways: Vec<Term> = classes.iter().map(|it| self.is_instance_of(receiver, known, *it)).collect();
        if !method(self.db, id).is_constructor() && !method(self.db, id).flags.contains(Flags::MODEL) {
            ways.push(self.has_unruly_owner(id.class, receiver));
        }
        Term::any(ways)
    }

    /// The value of a model method that only the verifier can define.
    pub(crate) fn native_method(&mut self, scope: &Scope, call: &PureCall) -> Option<Term> {
        let declared = method(self.db, call.method);
        if call.method.class.0 != OBJECTS || !declared.flags.contains(Flags::MODEL) {
            return None;
        }
        match (declared.name.as_str(), &call.arguments[..]) {
            ("moment", []) => Some(self.heap_value(HeapVariable::Version, &scope.now)),
            ("isAsOnEntry", []) => {
                Some(self.heap_value(HeapVariable::Version, &scope.now).equals(&self.first_version()))
            }
            ("isFunction", [object]) => Some(self.is_function(object)),
            ("isDetached", [object]) => Some(self.is_detached(object)),
            ("holdsMonitor" | "holdsLock", [object]) => {
                let kind = if declared.name == "holdsLock" { LockKind::Exclusive } else { LockKind::Monitor };
                let own = self.activation.steps.held.iter().filter(|it| it.kind == kind && !scope.is_symbolic());
                let is_known = Term::any(own.map(|it| it.object.equals(object)));
                // A caller may hold locks that this code does not know of.
                Some(is_known.or(&self.value_depending_on(scope, &[object], "is held", Sort::Bool).0))
            }
            ("hasFixedKeys", [collection]) => Some(self.has_fixed_keys(collection)),
            ("isComparableIn", [collection, value]) => Some(self.is_comparable_in(collection, value)),
            ("hasFixedKey", [object]) => Some(self.has_fixed_key(object)),
            _ => None,
        }
    }

    pub(crate) fn name_first_version(&mut self) {
        if let Some(version) = self.heap.get(&HeapVariable::Version).map(Term::from) {
            let first = self.first_version();
            self.assume(version.equals(&first));
        }
    }

    fn first_version(&mut self) -> Term {
        self.apply("first version", &[], Sort::Int)
    }
}
