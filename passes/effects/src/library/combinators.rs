//! Finds the functions that a library may have combined into a function of another type, such as the key function of a
//! comparator.
//!
//! A combined function can contain only functions that the build passed to a library, rather than every lambda of their
//! type.

use jvouch_contracts::*;
use jvouch_core::walk_deep;
use jvouch_semantics::model::{ClassId, MethodId, Type};
use jvouch_semantics::tree::{Callable, Owner};
use jvouch_semantics::{ClassKey, Db, File, class_specs, method, shipped_classes, source_files, uses};

use super::clauses::is_functional;
use super::origins::{Invocation, Origins};
use super::reach::Reach;
use crate::members::{are_related, members_within, outer_members};
use crate::node::{Binding, Node, Step, Usage};

/// The function types that the `callable_by_default` of a function type lists.
pub(super) fn parts_of(db: &dyn Db, whole: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn parts_query(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        let whole = key.id(db);
        let listed = class_specs(db, whole).callable.iter().flatten();
        let types = listed.filter_map(|it| if let Callable::Class(id) = it { Some(*id) } else { None });
        // `Comparable` is implemented by an object's class, so it does not depend on what is passed to a library.
        let is_part = |it: &ClassId| is_functional(db, *it) && it.0 != super::reach::COMPARABLE && *it != whole;
        types.filter(|it| is_functional(db, whole) && is_part(it)).collect()
    }
    parts_query(db, whole.key(db))
}

/// The parameters through which a library method may receive a part of a function of type `whole`.
fn part_parameters(db: &dyn Db, id: MethodId, whole: ClassId) -> Vec<usize> {
    let declared = method(db, id);
    let is_part = |ty: &Type| {
        let named = class_of(db, ty.innermost()).filter(|it| it.0 != OBJECT);
        named.is_some_and(|named| parts_of(db, whole).iter().any(|it| are_related(db, named, *it)))
    };
    let may_make =
        || !contract(db, id).built_in || class_of(db, &declared.result).is_some_and(|it| extends(db, it, whole));
    let indices =
        (0..declared.parameters.len()).filter(|it| !is_seen(db, id.class) && is_part(&declared.parameters[*it].ty));
    indices.filter(|_| may_make()).collect()
}

/// A node for each member that passes a library a part of a function of type `whole`.
pub(super) fn combiners(db: &dyn Db, whole: ClassId) -> &[Node] {
    #[salsa::tracked(returns(deref))]
    fn combiners_in(db: &dyn Db, file: File, key: ClassKey) -> Vec<Node> {
        let whole = key.id(db);
        let combines = |it: &Owner| uses(db, *it).calls.iter().any(|it| !part_parameters(db, *it, whole).is_empty());
        outer_members(db, file).filter(combines).map(|it| Node::Combined(it, whole)).collect()
    }
    #[salsa::tracked(returns(deref))]
    fn combiners_query(db: &dyn Db, key: ClassKey) -> Vec<Node> {
        let parts = parts_of(db, key.id(db));
        // The calls that a dependency makes are not known, so any function of a part's type may have been combined.
        if parts.is_empty() || !shipped_classes(db).is_empty() {
            let usage = Usage::Changes;
            return parts
                .iter()
                .flat_map(|&of| [Node::Implementers { of, receiver: of, usage }, Node::Held(of, usage)])
                .collect();
        }
        let files = source_files(db).iter();
        files.flat_map(|it| combiners_in(db, *it, key)).copied().collect()
    }
    combiners_query(db, whole.key(db))
}

/// The functions that an outer member passes to libraries as parts of a function of type `whole`.
pub(crate) fn combined_in(db: &dyn Db, outer: Owner, whole: ClassId) -> Vec<Step> {
    let mut steps = Vec::new();
    for (owner, body) in members_within(db, outer).filter_map(|it| Some((it, jvouch_core::body(db, it)?))) {
        let origins = Origins::of(owner, body);
        let mut reach = Reach::new(db, owner.class(), Some(&origins));
        walk_deep(&body.block, &mut |stmt| {
            let Some(call) = Invocation::of(db, stmt, owner.class()) else { return };
            for index in part_parameters(db, call.method, whole) {
                reach.argument(&call, index, Binding::Any, Usage::Changes);
            }
        });
        steps.extend(reach.steps);
    }
    steps
}
