//! Decides whether a built-in ghost field has its default value in every object that a method can encounter.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{ClassKey, Db, FieldKey, MethodKey, body_owner, method, overridden_methods, owners, uses};

use crate::graph::{Graph, Node, RESULT, Site, Slot, StepKind, graph};
use crate::promises::may_raise_flag;

/// Whether no code creates an object that departs from the field's `initially` clause and lets it escape.
///
/// For a flag, creating such an object is enough. A view counts only once it leaves the member that creates it. An
/// object from code with no built-in spec may depart in any way, unless it is only read where it is obtained.
pub fn keeps_default(db: &dyn Db, id: FieldId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn keeps_default_query(db: &dyn Db, key: FieldKey) -> bool {
        default_of(db, key.id(db)).is_some() && !source_classes(db).iter().any(|it| departs_in(db, it.key(db), key))
    }
    keeps_default_query(db, id.key(db))
}

#[salsa::tracked(returns(copy))]
fn departs_in(db: &dyn Db, class: ClassKey, key: FieldKey) -> bool {
    let id = key.id(db);
    let is_dependency = |it: &ClassId| !is_source(db, *it) && !is_in_jdk(db, *it);
    let is_unspecified = |it: &MethodId| !is_source(db, it.class) && !contract(db, *it).built_in;
    let is_given_one = |it: MethodId| method(db, it).parameters.iter().any(|it| may_have(db, &it.ty, id));
    owners(db, class.id(db)).iter().map(|it| it.owner).any(|owner| {
        let used = uses(db, body_owner(db, owner));
        if !used.classes.iter().any(|it| extends(db, *it, id.class)) {
            return false;
        }
        // Other code is trusted to keep the contracts that it inherits. A restless object, which changes when it is
        // only read, breaks them, so only a built-in method can create one.
        if restless_flags(db).contains(&id) {
            return used.calls.iter().any(|it| contract(db, *it).built_in && may_raise_flag(db, *it, id));
        }
        // A library with no spec may pass such an object to an overrider or a lambda.
        matches!(owner, Owner::Method(it) if is_given_one(it) && overridden_methods(db, it).iter().any(|it| is_unspecified(it) && is_given_one(*it)))
            || used.lambdas.iter().any(|it| is_dependency(&it.class))
            || (used.classes.iter().any(is_dependency) || used.calls.iter().any(|it| may_make(db, *it, id))) && meets_one(db, graph(db, owner), id)
    })
}

fn meets_one(db: &dyn Db, graph: &Graph, id: FieldId) -> bool {
    let is_departing = |site: &Site| {
        let is_built_in = contract(db, site.method).built_in;
        let counts =
            |node| is_built_in && default_of(db, id) == Some(GhostDefault::False) || gets_out(graph, node, is_built_in);
        may_make(db, site.method, id)
            && site.result.is_some_and(|it| may_have(db, &graph.nodes[it].ty, id) && counts(it))
    };
    graph.library_calls.iter().any(is_departing)
        || graph.steps.iter().any(|step| {
            matches!(step.kind, StepKind::Load { to, slot: Slot::Field(it), .. }
                if !is_source(db, it.class) && may_have(db, &graph.nodes[to].ty, id))
        })
}

fn may_have(db: &dyn Db, ty: &Type, id: FieldId) -> bool {
    let is_it =
        |ty: &Type| class_of(db, ty).is_some_and(|it| extends(db, it, id.class) && !always_has_default(db, it, id));
    ty.any(&mut |it| is_it(it))
}

/// The ghost flags that may be true of a built-in method's result or new object, even if they are false of all others.
pub fn raised_flags(db: &dyn Db, callee: MethodId) -> &[FieldId] {
    #[salsa::tracked(returns(deref))]
    fn raised_flags_query(db: &dyn Db, key: MethodKey) -> Vec<FieldId> {
        let (callee, declared) = (key.id(db), method(db, key.id(db)));
        let made = if declared.is_constructor() { Some(callee.class) } else { declared.result.class_id() };
        let fields = made.filter(|_| contract(db, callee).built_in).into_iter().flat_map(|it| defaulted_fields(db, it));
        fields
            .filter(|it| default_of(db, *it) == Some(GhostDefault::False) && may_raise_flag(db, callee, *it))
            .collect()
    }
    raised_flags_query(db, callee.key(db))
}

/// Whether the call may return an object that departs from the default, and that no other code of the build created.
pub fn may_make(db: &dyn Db, callee: MethodId, id: FieldId) -> bool {
    match default_of(db, id) {
        _ if is_source(db, callee.class) => false,
        _ if !contract(db, callee).built_in => {
            let declared = method(db, callee);
            let is_bare = declared.is_constructor() && declared.parameters.iter().all(|it| is_immutable(&it.ty));
            let is_reference = declared.is_constructor() || !is_immutable(&declared.result);
            is_reference
                && !(is_bare && default_of(db, id) == Some(GhostDefault::Itself) && is_in_jdk(db, callee.class))
        }
        Some(GhostDefault::False) => may_raise_flag(db, callee, id),
        _ => shared_by_result(db, callee).contains(&id),
    }
}

/// Whether the node's object may reach other code. With `is_followed`, local copies and views do not count, because the
/// member's own proof tracks them.
fn gets_out(graph: &Graph, made: Node, is_followed: bool) -> bool {
    let (mut names, mut next) = (vec![made], 0);
    while let Some(&node) = names.get(next) {
        next += 1;
        for (_, step) in graph.steps_of(node) {
            let name = match step.kind {
                StepKind::Copy { to, from } | StepKind::Pass { to, from } if from == node => {
                    let is_named = matches!(step.kind, StepKind::Copy { .. });
                    if to == RESULT || is_named && !is_followed {
                        return true;
                    }
                    Some(to)
                }
                StepKind::View { to, from, is_writable: true } if from == node && is_followed => Some(to),
                StepKind::Capture { from: value, .. }
                | StepKind::Store { value, .. }
                | StepKind::Fill { value, .. }
                | StepKind::Lose(value)
                    if value == node =>
                {
                    return true;
                }
                StepKind::Call(ref call) if call.operands[1..].contains(&Some(node)) => return true,
                StepKind::Write { .. } if !is_followed => return true,
                _ => None,
            };
            names.extend(name.filter(|it| !names.contains(it)));
        }
        // Other code can reach a constructor's `this`, and a variable of a different lambda.
        if node == crate::graph::THIS
            || graph.lambda_at(graph.nodes[node].born) != graph.lambda_at(graph.nodes[made].born)
        {
            return true;
        }
    }
    false
}
