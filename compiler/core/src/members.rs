//! The members that have code, and those that the language declares or calls by itself.

use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::{MemberCode, Owner};
use jvouch_semantics::{Db, class, member_code, method, owners};

use crate::hierarchy::*;

pub fn code_of(db: &dyn Db, owner: Owner) -> Option<&MemberCode> {
    let class = owner.class();
    let has_code = is_source(db, class) && owners(db, class).iter().any(|it| it.owner == owner);
    has_code.then(|| member_code(db, owner)).flatten().map(|(_, code)| code)
}

/// The field initializers and initializer blocks of a class, in the order in which they run.
pub fn initializers(db: &dyn Db, class: ClassId, is_static: bool) -> Vec<&MemberCode> {
    if !is_source(db, class) {
        return Vec::new();
    }
    let members =
        owners(db, class).iter().filter(|it| it.is_static == is_static && !matches!(it.owner, Owner::Method(_)));
    members.filter_map(|it| member_code(db, it.owner)).map(|(_, code)| code).collect()
}

/// The field that an implicit accessor of a record returns.
pub fn accessed_component(db: &dyn Db, id: MethodId) -> Option<FieldId> {
    let (record, accessor) = (class(db, id.class)?, method(db, id));
    let index = record.components.iter().find(|it| record.fields[**it as usize].name == accessor.name)?;
    (accessor.flags.contains(Flags::IMPLICIT) && accessor.parameters.is_empty())
        .then_some(FieldId { class: id.class, index: *index })
}

/// The fields that a record's constructor assigns implicitly, one for each parameter.
pub fn implicitly_assigned(db: &dyn Db, id: MethodId) -> Vec<FieldId> {
    let constructor = method(db, id);
    let is_implicit =
        constructor.is_constructor() && constructor.flags.intersects(Flags::IMPLICIT | Flags::COMPACT_CONSTRUCTOR);
    let components = class(db, id.class).filter(|_| is_implicit).into_iter().flat_map(|it| &it.components);
    components.map(|index| FieldId { class: id.class, index: *index }).collect()
}

/// The constants that an enum's implicit `values()` lists, and none for any other method.
pub fn enum_constants_listed(db: &dyn Db, id: MethodId) -> Vec<FieldId> {
    let declared = method(db, id);
    let is_values = declared.name == "values" && declared.is_static() && declared.parameters.is_empty();
    if is_values { enum_constants(db, id.class) } else { Vec::new() }
}

pub fn enum_constants(db: &dyn Db, id: ClassId) -> Vec<FieldId> {
    let fields = class(db, id).into_iter().flat_map(|it| it.fields.iter().zip(0..));
    fields
        .filter(|(it, _)| it.flags.contains(Flags::ENUM_CONSTANT))
        .map(|(_, index)| FieldId { class: id, index })
        .collect()
}

/// The `iterator`, `hasNext` and `next` that a for-each over this type calls. None for an array.
pub fn iteration_methods(db: &dyn Db, source: &Type) -> Option<[MethodId; 3]> {
    let iterable = ClassId::named(ITERABLE);
    let source = class_of(db, source)?;
    let source = if extends(db, source, iterable) { source } else { iterable };
    let cursor = method(db, nullary_method(db, iterable, "iterator")?).result.class_id()?;
    let find = |owner, name| nullary_method(db, owner, name);
    Some([find(source, "iterator")?, find(cursor, "hasNext")?, find(cursor, "next")?])
}
