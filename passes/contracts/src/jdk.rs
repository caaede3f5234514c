//! What the verifier knows by name of the JDK's ghost state. `docs/jdk-specs.md` lists it.

use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class, field, overridden_methods};

use crate::{ContractCase, conjuncts, contract, is_result, unconverted};

pub const COLLECTION: &str = "java/util/Collection";
pub const MAP: &str = "java/util/Map";
pub const MATCH_EXCEPTION: &str = "java/lang/MatchException";
pub const CHAR_SEQUENCE: &str = "java/lang/CharSequence";
pub const COMPARATOR: &str = "java/util/Comparator";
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
    crate::supertypes(db, id).iter().any(|it| is_container(*it))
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

/// The ghost flags of collections and maps that are false unless the build calls a constructor which promises them.
pub const RARE_FLAGS: [&str; 2] = ["irregular", "reorders"];

pub fn promises_flag(db: &dyn Db, id: MethodId, flag: &str) -> bool {
    built_in_promises(db, id)
        .any(|it| matches!(it.kind, ExprKind::Field { field, .. } if is_container_field(db, field, flag)))
}

/// Whether it makes a view that fails once its list has been changed in another way.
pub fn makes_sub_list(db: &dyn Db, id: MethodId) -> bool {
    jvouch_semantics::method(db, id).name == "subList" && viewed_type(db, id).is_some()
}

/// Whether other code learns through this method of the JDK what a collection, map, text or exception holds.
pub fn shows_contents(db: &dyn Db, id: MethodId) -> bool {
    const NAMES: [&str; 11] = [
        "iterator",
        "listIterator",
        "size",
        "isEmpty",
        "get",
        "toArray",
        "entrySet",
        "length",
        "charAt",
        "getMessage",
        "getLocalizedMessage",
    ];
    crate::is_in_jdk(db, id.class) && NAMES.contains(&&*jvouch_semantics::method(db, id).name)
}

/// If a class of the build keeps the contents of a collection, map or text by itself, the ghost fields that stand for them.
pub fn self_kept_contents(db: &dyn Db, id: ClassId) -> &[FieldId] {
    #[salsa::tracked(returns(deref))]
    fn self_kept_query(db: &dyn Db, key: ClassKey) -> Vec<FieldId> {
        let keeper = key.id(db);
        let above = || crate::supertypes(db, keeper).iter().filter_map(|it| class(db, *it));
        let roots = above().filter(|it| is_container(it.id) || it.id.0 == CHAR_SEQUENCE);
        let fields = roots.flat_map(|it| (0..it.fields.len() as u32).map(|index| FieldId { class: it.id, index }));
        let mut state: Vec<FieldId> =
            fields.filter(|it| field(db, *it).flags & (Flags::GHOST | Flags::FINAL) == Flags::GHOST).collect();
        let is_shown_by = |own: MethodId| overridden_methods(db, own).iter().any(|it| shows_contents(db, *it));
        let mut declared = crate::own_subtypes(db, keeper)
            .flat_map(|it| crate::supertypes(db, it))
            .filter(|it| crate::is_source(db, **it))
            .filter_map(|it| class(db, *it))
            .flat_map(|it| &it.methods);
        if !state.is_empty() && !declared.any(|it| is_shown_by(it.id)) {
            state.clear();
        }
        state
    }
    self_kept_query(db, id.key(db))
}

/// Whether the case may throw, and its postcondition may be false where it does. Those of collections hold anyway.
pub fn promises_only_on_return(db: &dyn Db, case: &ContractCase) -> bool {
    let is_of_instance =
        is_kind_of_container(db, case.owner.class) && !jvouch_semantics::method(db, case.owner).is_static();
    case.is_built_in() && !case.is_exceptional() && case.named_exceptions().next().is_some() && !is_of_instance
}
