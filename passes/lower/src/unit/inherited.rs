//! The inherited methods for which a class has something to prove.

use jvouch_contracts::*;
use jvouch_effects::{Node, summary};
use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::{Db, class, implementation, overridden_methods};

use super::Unit;

/// The inherited methods that must meet contracts or invariants of this class which their own proofs did not know.
pub(crate) fn inherited_units(db: &dyn Db, id: ClassId) -> Vec<Unit> {
    let mut units = Vec::new();
    let has_invariants = invariants(db, id, false).next().is_some();
    let superclass = class(db, id).and_then(|it| it.superclass.as_ref()).map(|it| it.class);
    for declared in supertypes(db, id)[1..].iter().filter_map(|it| class(db, *it)) {
        let is_new_interface = declared.is_interface() && superclass.is_none_or(|it| !extends(db, it, declared.id));
        let may_promise = is_new_interface && !is_in_jdk(db, declared.id);
        let is_unseen = has_invariants && !is_source(db, declared.id);
        for required in
            declared.methods.iter().filter(|it| (may_promise || is_unseen) && !it.is_static() && !it.is_constructor())
        {
            // A record's implicit member has no code of its own in which the contract would be proved.
            let is_unproved =
                |it: &MethodId| it.class != id || jvouch_semantics::method(db, *it).flags.contains(Flags::IMPLICIT);
            let Some(method) = implementation(db, id, required.id).filter(is_unproved) else { continue };
            let is_unrelated = method != required.id && !overridden_methods(db, method).contains(&required.id);
            let is_promised = may_promise && (is_unrelated || method.class == id);
            let breaks = |heap_field: &HeapField| {
                dependent_invariants(db, *heap_field, Some(id)).contains(&id)
                    && matches!(heap_field, HeapField::Declared(_) | HeapField::State(_) | HeapField::AllStates)
            };
            let may_break = is_unseen
                && method == required.id
                && contract(db, method).by_user
                && summary(db, Node::Method(method)).writes.keys().any(breaks);
            let promises = contract(db, required.id);
            if is_promised
                && (promises.by_user
                    || promises.nullness.result && !promises.nullness.result_is_trusted
                    || contract(db, method).by_user)
                || may_break
            {
                units.push(Unit::Inherited { class: id, method, required: required.id });
            }
        }
    }
    units
}
