//! The overriders in a dependency's local and anonymous classes, which no other build can name.

use jvouch_contracts::{OBJECT, extends, is_function_method};
use jvouch_semantics::model::{ClassId, MethodId};
use jvouch_semantics::{ClassKey, Db};

use super::{Guard, all_overriders};
use crate::{Node, code_called_back};

pub struct LocalOverrider<'db> {
    pub overridden: MethodId,
    pub top_level: ClassId,
    pub guard: &'db Guard,
}

#[salsa::tracked(returns(copy))]
pub fn has_guarded_local_classes(db: &dyn Db) -> bool {
    all_overriders(db).iter().any(|it| it.stored.guard.is_some())
}

/// The local overriders that require something of their callers, and that this step may run directly.
pub fn local_overriders(db: &dyn Db, node: Node) -> Vec<LocalOverrider<'_>> {
    if !has_guarded_local_classes(db) {
        return Vec::new();
    }
    let reached: Vec<Node> = code_called_back(db, node).collect();
    let guarded = all_overriders(db).iter().filter(|it| it.stored.guard.is_some() && reached.contains(&it.node(db)));
    let found = guarded.filter_map(|it| {
        Some(LocalOverrider {
            overridden: it.overridden(db)?,
            top_level: it.top_level,
            guard: it.stored.guard.as_ref()?,
        })
    });
    found.collect()
}

/// Whether a receiver of the class `known` may be an instance of such a local class, which may break the method's
/// built-in contract.
pub fn has_local_subclasses(db: &dyn Db, id: MethodId, known: ClassId) -> bool {
    /// The methods of the class and its subclasses that a dependency's local classes override.
    #[salsa::tracked(returns(deref))]
    fn overridden_below(db: &dyn Db, key: ClassKey) -> Vec<MethodId> {
        let local = all_overriders(db).iter().filter(|it| it.class().is_none()).filter_map(|it| it.overridden(db));
        local.filter(|it| extends(db, it.class, key.id(db)) && !is_function_method(db, *it)).collect()
    }
    // A method of the JDK may call any other on its receiver, but those of `Object` call none.
    overridden_below(db, known.key(db)).iter().any(|it| *it == id || id.class.0 != OBJECT && it.class.0 != OBJECT)
}
