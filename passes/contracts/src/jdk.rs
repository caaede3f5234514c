//! What the verifier knows by name of the JDK's ghost state. `docs/jdk-specs.md` lists it.

use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, class, field};

use crate::{ContractCase, conjuncts, contract, is_result, unconverted};

pub const COLLECTION: &str = "java/util/Collection";
pub const MAP: &str = "java/util/Map";
pub const MATCH_EXCEPTION: &str = "java/lang/MatchException";
pub const ITERATOR: &str = "java/util/Iterator";
pub const CONCURRENT_MODIFICATION: &str = "java/util/ConcurrentModificationException";

pub fn ghost_field(db: &dyn Db, owner: &str, name: &str) -> Option<FieldId> {
    let declared = class(db, ClassId::named(owner))?;
    let index = declared.fields.iter().position(|it| it.name == name && it.flags.contains(Flags::GHOST))?;
    Some(FieldId { class: declared.id, index: index as u32 })
}

/// Whether it is the ghost field of this name of a collection or a map.
pub fn is_container_field(db: &dyn Db, id: FieldId, name: &str) -> bool {
    is_container(id.class) && field(db, id).name == name
}

pub fn is_container(id: ClassId) -> bool {
    id.0 == COLLECTION || id.0 == MAP
}

pub fn is_kind_of_container(db: &dyn Db, id: ClassId) -> bool {
    crate::lineage(db, id).iter().any(|it| is_container(*it))
}

fn built_in_promises(db: &dyn Db, id: MethodId) -> impl Iterator<Item = &Expr> {
    contract(db, id).cases.iter().filter(|it| it.is_built_in()).flat_map(ContractCase::ensures).flat_map(conjuncts)
}

/// If the method makes a view, the type of what holds its elements.
pub fn viewed_type(db: &dyn Db, id: MethodId) -> Option<&Type> {
    built_in_promises(db, id).find_map(|promise| {
        let ExprKind::Binary(BinaryOp::Equal, left, right) = &promise.kind else { return None };
        let is_store = matches!(left.kind, ExprKind::Field { field, .. } if is_container_field(db, field, "store"));
        let shown = unconverted(right);
        (is_store && !is_result(shown) && !crate::is_this(shown)).then_some(&shown.ty)
    })
}

/// Whether it makes a set or map that does not tell keys apart by `equals`.
pub fn makes_irregular_container(db: &dyn Db, id: MethodId) -> bool {
    let is_flag =
        |it: &Expr| matches!(it.kind, ExprKind::Field { field, .. } if is_container_field(db, field, "irregular"));
    built_in_promises(db, id).any(is_flag)
}

/// Whether it makes a view that fails once its list has been changed in another way.
pub fn makes_sub_list(db: &dyn Db, id: MethodId) -> bool {
    jvouch_semantics::method(db, id).name == "subList" && viewed_type(db, id).is_some()
}
