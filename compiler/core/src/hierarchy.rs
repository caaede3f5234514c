//! The classes above and below a class, and what is known of the JDK's value classes.

use jvouch_semantics::model::{ClassId, ClassKind, Flags, MethodId, Origin, Primitive, SpecType, Type};
pub use jvouch_semantics::types::box_class;
use jvouch_semantics::{ClassKey, Db, class, direct_subclasses, erasure};

pub const OBJECT: &str = "java/lang/Object";
pub const STRING: &str = "java/lang/String";
pub const ITERABLE: &str = "java/lang/Iterable";
pub const THROWABLE: &str = "java/lang/Throwable";
pub const RUNTIME_EXCEPTION: &str = "java/lang/RuntimeException";
pub const ERROR: &str = "java/lang/Error";

/// The class and all its supertypes, nearest first.
pub fn supertypes(db: &dyn Db, id: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn supertypes_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        reachable(key.id(db), |id| {
            let direct = class(db, id).into_iter().flat_map(|it| it.superclass.iter().chain(&it.interfaces));
            direct.map(|supertype| supertype.class).collect()
        })
    }
    supertypes_query(db, id.key(db))
}

/// The classes in the build's sources that lie strictly below the class.
pub fn descendants(db: &dyn Db, id: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn descendants_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let id = key.id(db);
        match class(db, id) {
            Some(it) if it.flags.contains(Flags::FINAL) => Vec::new(),
            Some(it) if it.origin == Origin::Source => {
                reachable(id, |id| direct_subclasses(db, id).to_vec()).split_off(1)
            }
            // The way down from a library class may lead through other library classes.
            _ => source_classes(db).iter().copied().filter(|it| *it != id && extends(db, *it, id)).collect(),
        }
    }
    descendants_query(db, id.key(db))
}

/// The classes in the build's sources that an instance of this one may have.
pub fn own_subtypes(db: &dyn Db, id: ClassId) -> impl Iterator<Item = ClassId> {
    descendants(db, id).iter().copied().chain(is_source(db, id).then_some(id))
}

#[salsa::tracked(returns(deref))]
pub fn source_classes(db: &dyn Db) -> Vec<ClassId> {
    let files = jvouch_semantics::source_files(db).iter();
    files.flat_map(|file| jvouch_semantics::classes_in(db, *file)).copied().collect()
}

fn reachable(start: ClassId, neighbours: impl Fn(ClassId) -> Vec<ClassId>) -> Vec<ClassId> {
    let mut found = vec![start];
    let mut next = 0;
    while let Some(&id) = found.get(next) {
        for neighbour in neighbours(id) {
            if !found.contains(&neighbour) {
                found.push(neighbour);
            }
        }
        next += 1;
    }
    found
}

pub fn extends(db: &dyn Db, subclass: ClassId, superclass: ClassId) -> bool {
    subclass == superclass || supertypes(db, subclass).contains(&superclass)
}

pub fn is_source(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).is_some_and(|it| it.origin == Origin::Source)
}

pub fn is_in_jdk(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).is_some_and(|it| it.origin == Origin::Jdk)
}

/// Whether jvouch has seen the class's code: in this build, or in the one that made a dependency.
pub fn is_seen(db: &dyn Db, id: ClassId) -> bool {
    is_source(db, id) || jvouch_semantics::shipped_effects(db, outermost(db, id)).is_some()
}

/// The class, then those around it.
pub fn enclosing_classes(db: &dyn Db, id: ClassId) -> impl Iterator<Item = ClassId> {
    std::iter::successors(Some(id), move |it| class(db, *it)?.outer)
}

/// The top-level class that the class lies in, or is.
pub fn outermost(db: &dyn Db, id: ClassId) -> ClassId {
    enclosing_classes(db, id).last().unwrap_or(id)
}

/// The class that the type erases to.
pub fn class_of(db: &dyn Db, ty: &Type) -> Option<ClassId> {
    match ty {
        Type::Class(it) => Some(it.class),
        Type::Variable(_) | Type::Captured(_) | Type::Intersection(_) | Type::Wildcard(_) => match erasure(db, ty) {
            Type::Class(it) => Some(it.class),
            _ => None,
        },
        _ => None,
    }
}

pub fn unboxed(id: ClassId) -> Option<Primitive> {
    Primitive::ALL.into_iter().find(|&it| box_class(it) == id)
}

pub fn is_enum(db: &dyn Db, ty: &Type) -> bool {
    ty.class_id().and_then(|it| class(db, it)).is_some_and(|it| it.kind == ClassKind::Enum)
}

pub fn is_reference(ty: &Type) -> bool {
    !matches!(ty, Type::Primitive(_) | Type::Void | Type::Spec(_))
}

/// Whether it is an integer or a truth value.
pub fn is_plain_value(ty: &Type) -> bool {
    ty.is_integral() || matches!(ty, Type::Primitive(Primitive::Boolean) | Type::Spec(SpecType::BigInt))
}

/// Whether a value of the type has no state, and no methods that a user could have written.
pub fn is_immutable(ty: &Type) -> bool {
    match ty {
        Type::Class(it) => it.class.0 == STRING || it.class.0 == "java/lang/Class" || unboxed(it.class).is_some(),
        Type::Null => true,
        _ => !is_reference(ty),
    }
}

/// The nearest instance method with this name and no parameters.
pub fn nullary_method(db: &dyn Db, owner: ClassId, name: &str) -> Option<MethodId> {
    let methods = supertypes(db, owner).iter().filter_map(|id| class(db, *id)).flat_map(|it| &it.methods);
    methods.filter(|it| it.name == name && it.parameters.is_empty() && !it.is_static()).map(|it| it.id).next()
}
