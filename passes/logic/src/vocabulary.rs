//! The fields, types and features that the proof of one unit mentions.

use indexmap::{IndexMap, IndexSet};
use jvouch_contracts::{ElementKind, HeapField, as_description, contract, is_reference, is_source, state_definitions};
use jvouch_core::Operands;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Name, Span, Type};
use jvouch_semantics::tree::{Clause, Expr, ExprKind, Owner, Part, State};
use jvouch_semantics::{Db, erasure, field, method};
use rustc_hash::FxBuildHasher;

use crate::memory::HeapVariable;
use crate::terms::{Symbol, UnpackSite};

pub(crate) type Set<T> = IndexSet<T, FxBuildHasher>;
pub(crate) type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// What a unit has been found to mention.
///
/// A call that may write anything must havoc every field that the unit reads, even those that it reads only later. So a
/// unit is translated repeatedly until its vocabulary stops growing, and only the last pass counts.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Vocabulary {
    pub components: Set<HeapVariable>,
    /// Erased reference types.
    pub types: Set<Type>,
    pub tests_types: bool,
    pub allocates: bool,
    /// Whether a built-in spec uses the result of a function argument.
    pub applies_functions: bool,
    /// Whether a quantifier ranges over objects. Then even the objects that a callee allocates and discards matter.
    pub ranges_over_objects: bool,
    /// Whether there may be heap pollution, where a generic value has another class than its type says.
    pub is_polluted: bool,
    /// The model fields that are treated as plain fields, each with the class whose representation is hidden.
    pub hidden: Set<(FieldId, ClassId)>,
    pub revealed: Set<ClassId>,
    /// The static types of the values that library code compares as keys.
    pub keys: Set<Type>,
    /// Whether a callee may change which objects some object equals.
    pub changes_keys: bool,
    /// Whether a callee or one of the unit's own writes may do so after a key has been used.
    pub changes_used_keys: bool,
    /// Whether a built-in spec asks if the keys of a collection can change, and if they can be compared with a value.
    pub asks_of_keys: bool,
    pub asks_of_order: bool,
    /// The uses of `\key` that may meet an object that breaks the laws of `equals`.
    pub key_places: Set<Option<Span>>,
    /// The names of the ghost fields that may not have their default in an object that the unit creates. For example, a
    /// view is not its own owner.
    pub departures: Set<Name>,
    /// Whether other threads may run between two of the unit's steps.
    pub is_interrupted: bool,
    /// The fields that hold lock-guarded objects, and that the unit reads from an object other than `this`.
    pub other_holders: Set<FieldId>,
    /// The fields of the objects that the unit locks from outside, as in `synchronized (list)`.
    pub monitored: Set<HeapField>,
    pub unpack_sites: Set<UnpackSite>,
    /// The classes whose constructors, and the static fields whose initializers, are replayed to learn about the final
    /// fields that the unit reads.
    pub constructed: Set<ClassId>,
    pub initialized: Set<FieldId>,
    /// For each symbol, the heap variables that its function takes as arguments.
    pub symbol_state: Map<Symbol, Set<HeapVariable>>,
}

impl Vocabulary {
    /// Adds what the method's own text mentions. That spares most short methods a second translation.
    pub(crate) fn foresee(&mut self, db: &dyn Db, id: MethodId) {
        let Some(body) = jvouch_core::body(db, Owner::Method(id)) else { return };
        self.types.extend((!method(db, id).is_static()).then(|| Type::class(id.class)));
        self.types.extend(body.parameters.iter().filter(|it| is_reference(&it.ty)).map(|it| erasure(db, &it.ty)));
        let cases = contract(db, id).cases.iter().filter(|it| !it.is_built_in());
        let mut operands: Vec<&Expr> = cases.flat_map(|it| &it.spec.clauses).flat_map(Clause::expressions).collect();
        jvouch_core::walk(&body.block, &mut |stmt| operands.extend(stmt.operands()));
        for operand in operands {
            Part::Expr(operand).walk(&mut |part| {
                if let Part::Expr(expr) = part {
                    self.components.extend(fields_named_by(db, expr).into_iter().map(HeapVariable::Field));
                }
                true
            });
        }
    }
}

/// The heap fields that the expression itself names, apart from its operands.
fn fields_named_by(db: &dyn Db, expr: &Expr) -> Vec<HeapField> {
    match &expr.kind {
        ExprKind::Field { field: id, receiver: Some(_) } => {
            let is_stored = is_source(db, id.class) && !field(db, *id).flags.contains(Flags::MODEL);
            Vec::from_iter(is_stored.then_some(HeapField::Declared(*id)))
        }
        ExprKind::Element { array, .. } if array.ty.element().is_some() => {
            vec![HeapField::Elements(ElementKind::of_array(&array.ty))]
        }
        _ => {
            let states = as_description(expr).into_iter().flat_map(|it| it.atoms()).filter_map(|it| match it.1 {
                State::Declared(state) if state_definitions(db, state, state.class).is_empty() => Some(state),
                _ => None,
            });
            states.map(HeapField::State).collect()
        }
    }
}
