//! Finds the members whose code a spec may bind, from the references that the type checker resolved.
//!
//! Only these members are type checked a second time and translated to core.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{
    Db, File, MethodKey, Uses, body_diagnostics, body_owner, class, has_specs, method, named_classes_in, owners,
    processors, uses,
};
use rustc_hash::FxHashSet;

use super::names::{demands, may_spell_demand};
use super::{asks_of_caller, may_give_state};

/// False if no spec can bind the member's code, apart from a contract that it inherits.
pub(crate) fn may_be_bound(db: &dyn Db, owner: Owner) -> bool {
    let Some(file) = class(db, owner.class()).and_then(|it| it.anchor).map(|it| it.file()) else { return false };
    has_specs(db, file) || {
        let bound = bound_members(db, file);
        !bound.is_empty() && bound.contains(&body_owner(db, owner))
    }
}

/// The members whose code a method runs itself: for a constructor, the instance initializers too.
pub(crate) fn members_run_by(db: &dyn Db, id: MethodId) -> impl Iterator<Item = Owner> {
    let initializers = method(db, id).is_constructor().then(|| initializing_members(db, id.class, false));
    [Owner::Method(id)].into_iter().chain(initializers.into_iter().flatten())
}

pub(crate) fn initializing_members(db: &dyn Db, id: ClassId, is_static: bool) -> impl Iterator<Item = Owner> {
    let members = owners(db, id).iter().filter(move |it| it.is_static == is_static).map(|it| it.owner);
    members.filter(|it| !matches!(it, Owner::Method(_)))
}

/// Whether only code in its own top-level class can call it. Its body may then be checked at each call.
pub(crate) fn is_nest_private(db: &dyn Db, id: MethodId) -> bool {
    let declared = method(db, id);
    let is_enum_constructor = declared.is_constructor() && is_enum(db, &jvouch_semantics::model::Type::class(id.class));
    (declared.flags.contains(Flags::PRIVATE) || is_enum_constructor) && is_source(db, id.class)
}

/// The members of the file that a spec may bind. Members of local classes are covered by the member around them.
#[salsa::tracked]
pub(crate) fn bound_members(db: &dyn Db, file: File) -> FxHashSet<Owner> {
    if !may_spell_demand(db, file) {
        return FxHashSet::default();
    }
    // An annotation processor may add members, so a reference may have been resolved wrongly without any error.
    let is_in_doubt = processors(db).lombok.is_some() || !processors(db).altered.is_empty();
    let members = named_classes_in(db, file).iter().flat_map(|it| owners(db, *it)).map(|it| it.owner);
    let (mut bound, mut others): (FxHashSet<_>, FxHashSet<_>) = members.partition(|it| {
        is_in_doubt
            || demands(db).has_guarded_callbacks
            || body_diagnostics(db, *it).iter().any(|it| !it.code.is_warning())
            || meets_demand(db, uses(db, *it))
    });
    let mut known = 0;
    while known < bound.len() {
        known = bound.len();
        let is_bound =
            |id: &MethodId| is_nest_private(db, *id) && members_run_by(db, *id).any(|it| bound.contains(&it));
        let callers: Vec<_> = others.extract_if(|it| uses(db, *it).calls.iter().any(is_bound)).collect();
        bound.extend(callers);
    }
    bound
}

fn meets_demand(db: &dyn Db, used: &Uses) -> bool {
    let demands = demands(db);
    let may_run_demanding = |id: MethodId| {
        let receivers = used.classes.iter().filter(|it| extends(db, **it, id.class));
        let mut overriders = receivers.flat_map(|it| implementations(db, id, *it));
        is_demanding(db, id) || !method(db, id).is_constructor() && overriders.any(|it| is_demanding(db, it.1))
    };
    let has_specs_above = |id: &ClassId| supertypes(db, *id).iter().any(|it| demands.classes.contains(it));
    let mut lambda_types = used.lambdas.iter().map(|it| &it.class).chain(&used.classes);
    used.classes.iter().any(|it| demands.holders.contains(it))
        || !demands.called.is_empty()
            && used.calls.iter().any(|it| demands.called.contains(&method(db, *it).name) && may_run_demanding(*it))
        || demands.binds_lambdas && !used.lambdas.is_empty() && lambda_types.any(has_specs_above)
}

fn is_demanding(db: &dyn Db, id: MethodId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_demanding_query(db: &dyn Db, key: MethodKey) -> bool {
        asks_of_caller(db, key.id(db)) || may_give_state(db, key.id(db))
    }
    is_demanding_query(db, id.key(db))
}
