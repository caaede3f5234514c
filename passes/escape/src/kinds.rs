//! What static types say of which objects a value may be, and may contain.

use jvouch_contracts::*;
use jvouch_semantics::model::{Class, ClassId, Flags, Method, SpecType, Type};
use jvouch_semantics::tree::LocationKind;
use jvouch_semantics::{ClassKey, Db, class, erasure};

pub(crate) const COMPARABLE: &str = "java/lang/Comparable";

fn library_supertypes(db: &dyn Db, id: ClassId) -> impl Iterator<Item = &Class> {
    supertypes(db, id).iter().filter(|it| it.0 != OBJECT && !is_source(db, **it)).filter_map(|it| class(db, *it))
}

fn has_ghost_state(declared: &Class) -> bool {
    declared.fields.iter().any(|it| it.flags & (Flags::GHOST | Flags::FINAL | Flags::STATIC) == Flags::GHOST)
}

/// Whether an instance may be mutable. A JDK class with specs is mutable only if they mention some state or write.
pub(crate) fn has_state(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn has_state_query(db: &dyn Db, key: ClassKey) -> bool {
        let id = key.id(db);
        let Some(declared) = class(db, id).filter(|it| is_in_jdk(db, id) && !it.is_interface()) else { return true };
        let contracts = || declared.methods.iter().filter(|it| !it.is_constructor()).map(|it| contract(db, it.id));
        let writes = |it: &Contract| it.cases.iter().filter_map(|case| it.frame_of(case)).any(|it| !it.is_empty());
        id.0 == OBJECT
            || library_supertypes(db, id).any(has_ghost_state)
            || !descendants(db, id).is_empty()
            || !contracts().any(|it| it.built_in)
            || contracts().any(writes)
    }
    !is_immutable(&Type::class(id)) && has_state_query(db, id.key(db))
}

pub(crate) fn is_mutable(db: &dyn Db, ty: &Type) -> bool {
    is_reference(ty) && *ty != Type::Null && class_of(db, ty).is_none_or(|it| has_state(db, it))
}

/// Whether a value of the type can change, or can lead to an object that does.
pub(crate) fn is_tracked(db: &dyn Db, ty: &Type) -> bool {
    match ty {
        Type::Spec(it) => matches!(it, SpecType::Seq | SpecType::Map | SpecType::Element),
        _ => !is_immutable(ty) && (is_mutable(db, ty) || contained_types(db, ty).iter().any(|it| is_tracked(db, it))),
    }
}

/// Whether the library class returns objects of an unknown type, as `Properties` does.
pub(crate) fn gives_any_object(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn gives_query(db: &dyn Db, key: ClassKey) -> bool {
        let is_untyped = |ty: &Type| ty.innermost().is_variable() || *ty.innermost() == Type::object();
        let gives = |it: &Method| {
            it.flags & (Flags::PUBLIC | Flags::STATIC) == Flags::PUBLIC && it.name != "clone" && is_untyped(&it.result)
        };
        library_supertypes(db, key.id(db)).flat_map(|it| &it.methods).any(gives)
    }
    gives_query(db, id.key(db))
}

/// Whether the class implements a generic functional interface of a library, which may then pass it any object.
/// `Comparable` and `Iterable` do not count.
pub(crate) fn takes_any_object(db: &dyn Db, id: ClassId) -> bool {
    library_supertypes(db, id).any(|it| {
        !it.type_parameters.is_empty() && ![COMPARABLE, ITERABLE].contains(&&*it.id.0) && is_functional(db, it.id)
    })
}

/// Whether a lambda can implement the interface.
pub(crate) fn is_functional(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_functional_query(db: &dyn Db, key: ClassKey) -> bool {
        let id = key.id(db);
        let object = class(db, ClassId::named(OBJECT)).map_or(&[][..], |it| &it.methods);
        let methods = supertypes(db, id).iter().filter_map(|it| class(db, *it)).flat_map(|it| &it.methods);
        let open = methods.filter(|it| {
            it.flags & (Flags::ABSTRACT | Flags::DEFAULT | Flags::MODEL) == Flags::ABSTRACT
                && !object
                    .iter()
                    .any(|of_object| (of_object.name, of_object.parameters.len()) == (it.name, it.parameters.len()))
                && jvouch_semantics::implementation(db, id, it.id).is_none()
        });
        let mut signatures: Vec<_> = open.map(|it| (it.name, it.parameters.len())).collect();
        signatures.dedup();
        class(db, id).is_some_and(Class::is_interface) && signatures.len() == 1
    }
    is_functional_query(db, id.key(db))
}

/// Whether the class only points at the state of another object, as an iterator does. Its own fields are then not
/// shared.
pub(crate) fn is_cursor(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_cursor_query(db: &dyn Db, key: ClassKey) -> bool {
        let methods = library_supertypes(db, key.id(db)).flat_map(|it| &it.methods);
        let frames = methods.flat_map(|it| &contract(db, it.id).cases).filter_map(ContractCase::assignable).flatten();
        owner_fields(db, key.id(db)).is_empty()
            && frames.into_iter().any(|it| {
                matches!(&it.kind, LocationKind::Field { receiver: Some(through), .. }
                    if matches!(through.kind, jvouch_semantics::tree::ExprKind::Field { .. }))
            })
    }
    is_cursor_query(db, id.key(db))
}

/// The types of what an array, a library object or a function may take in or give out.
pub(crate) fn contained_types(db: &dyn Db, ty: &Type) -> Vec<Type> {
    match ty {
        _ if is_immutable(ty) && !matches!(ty, Type::Spec(_)) => Vec::new(),
        Type::Array(element) => vec![(**element).clone()],
        Type::Class(it) if it.class.0 == OBJECT => vec![Type::object()],
        Type::Class(it) => {
            let is_own = is_source(db, it.class);
            let is_function = is_functional(db, it.class);
            if !is_own && !it.arguments().is_empty() {
                it.arguments().iter().map(upper_bound).collect()
            } else if is_function && !is_in_jdk(db, it.class)
                || gives_any_object(db, it.class)
                || takes_any_object(db, it.class)
                || is_raw(db, ty) && !is_own
            {
                vec![Type::object()]
            } else {
                Vec::new()
            }
        }
        _ => vec![Type::object()],
    }
}

fn upper_bound(argument: &Type) -> Type {
    use jvouch_semantics::model::{CaptureBounds, Wildcard};
    match argument {
        Type::Wildcard(it) => {
            if let Wildcard::Extends(bound) = &**it {
                upper_bound(bound)
            } else {
                Type::object()
            }
        }
        Type::Captured(it) => match &it.bounds {
            CaptureBounds::Known { upper, .. } => upper.clone(),
            CaptureBounds::Declared { of, index } => upper_bound(&of.arguments()[*index as usize]),
            CaptureBounds::Recursive { .. } => Type::object(),
        },
        _ => argument.clone(),
    }
}

/// Whether a value of the type may contain, at any depth, a value whose type passes the test.
pub(crate) fn contains(db: &dyn Db, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
    let is_any = |it: &Type| *it == Type::object();
    contained_types(db, ty).iter().any(|it| is_any(it) || test(it) || contains(db, it, test))
}

/// Whether one object may have both types.
pub(crate) fn may_be(db: &dyn Db, first: &Type, second: &Type) -> bool {
    if matches!(first, Type::Spec(_) | Type::Error) || matches!(second, Type::Spec(_) | Type::Error) {
        return true;
    }
    match (erasure(db, first), erasure(db, second)) {
        (Type::Array(first), Type::Array(second)) => may_be(db, &first, &second),
        (Type::Array(_), Type::Class(it)) | (Type::Class(it), Type::Array(_)) => {
            [OBJECT, "java/lang/Cloneable", "java/io/Serializable"].contains(&&*it.class.0)
        }
        (Type::Class(first), Type::Class(second)) => are_related(db, first.class, second.class),
        (first, second) => first == second,
    }
}

pub(crate) fn are_related(db: &dyn Db, first: ClassId, second: ClassId) -> bool {
    let is_interface = |id| class(db, id).is_some_and(Class::is_interface);
    if extends(db, first, second) || extends(db, second, first) {
        return true;
    }
    // A library may have a class of both types, as a linked list is also a queue.
    let have_common_state = || {
        !is_source(db, first)
            && !is_source(db, second)
            && library_supertypes(db, first).any(|it| has_ghost_state(it) && extends(db, second, it.id))
    };
    // An interface of the JDK with no type parameter, such as `Serializable`, says too little to rule another out.
    let is_loose =
        |id| is_in_jdk(db, id) && class(db, id).is_some_and(|it| it.is_interface() && it.type_parameters.is_empty());
    let overlaps = |one, other| is_loose(one) && is_in_jdk(db, other) && is_interface(other);
    overlaps(first, second)
        || overlaps(second, first)
        || (is_interface(first) || is_interface(second))
            && (have_common_state() || own_subtypes(db, first).any(|it| extends(db, it, second)))
}

/// Whether it is state that a library's code writes: an array's elements, or a field that the sources do not declare.
pub(crate) fn is_library_state(db: &dyn Db, field: HeapField) -> bool {
    match field {
        HeapField::Declared(id) => !is_source(db, id.class),
        HeapField::State(id) => !is_source(db, id.class),
        HeapField::Elements(_) | HeapField::Hidden => true,
        HeapField::AllStates => false,
    }
}
