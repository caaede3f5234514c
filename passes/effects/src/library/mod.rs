//! Which of the user's code a library runs, by the `callable` clauses of its specs. `docs/jdk-specs.md` has the rules.

mod clauses;
mod combinators;
mod origins;
mod reach;

pub(crate) use clauses::{calls_new_object, is_run_under, narrows_callbacks, usage_of_frame};
pub(crate) use combinators::combined_in;
use jvouch_contracts::*;
use jvouch_core::{StmtKind, walk, walk_deep};
use jvouch_semantics::model::{Anchor, ClassId, MethodId, Span, Type};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::{ClassKey, Db, OwnerKey, body_owner, method, name_span, owners};
use origins::{Invocation, Operand, Origins};
use reach::Reach;
use rustc_hash::FxHashMap;

use crate::calls::{CallPlace, CallSite};
use crate::node::{Binding, Step, Usage};

/// The user code that a library method runs in this call, beyond what the method's own summary covers.
pub(crate) fn run_by(db: &dyn Db, site: &CallSite<'_>, caller: ClassId) -> Vec<Step> {
    if let Some(CallPlace::Code(call)) = site.place {
        let hosts = members_by_anchor(db, caller.key(db)).get(&Anchor { nested: 0, ..call.span.anchor });
        let mut found = hosts.into_iter().flatten().map(|it| library_calls(db, it.key(db)));
        if let Some(steps) = found.find_map(|it| it.get(&(call.span, site.method))) {
            return steps.clone();
        }
    }
    let (callee, raw) = (method(db, site.method), Type::class(site.dispatch.unwrap_or(site.method.class)));
    let has_receiver = !callee.is_static() && !callee.is_constructor();
    let given = |index: usize| site.arguments.get(index).copied().unwrap_or(&callee.parameters[index].ty);
    let mut reach = Reach::new(db, caller, None);
    reach.call(&Invocation {
        method: site.method,
        receiver: has_receiver.then(|| Operand::of_type(site.receiver_type().unwrap_or(&raw))),
        receiver_class: site.dispatch.or(extends(db, caller, site.method.class).then_some(caller)),
        arguments: (0..callee.parameters.len()).map(|it| Operand::of_type(given(it))).collect(),
    });
    reach.steps
}

/// What runs when a library compares, hashes or prints a value of the type, which is the call's first argument.
pub(crate) fn run_on_contents(db: &dyn Db, caller: ClassId, ty: &Type) -> Vec<Step> {
    let mut reach = Reach::new(db, caller, None);
    reach.contents(ty, Binding::Argument(0));
    reach.steps
}

/// The user code that a library's instance of the class may hold and call.
pub(crate) fn held_by(db: &dyn Db, id: ClassId, usage: Usage) -> Vec<Step> {
    let mut reach = Reach::new(db, id, None);
    reach.held_by_type(&Type::class(id), id, &[id], usage);
    reach.steps.extend(combinators::combiners(db, id).iter().map(|it| Step::callback(*it, Binding::Any)));
    reach.steps
}

/// The user code that a library may run on the result of its method `declared`, which the user implements with `own`.
pub(crate) fn run_on_result(db: &dyn Db, declared: MethodId, own: Option<MethodId>, usage: Usage) -> Vec<Step> {
    let result = &method(db, declared).result;
    let Some(of) = result.class_id().filter(|it| it.0 != OBJECT && !is_immutable(result)) else { return Vec::new() };
    let is_fresh = contract(db, declared).ensures().any(promises_fresh_result);
    let usage = if is_fresh { usage.max(Usage::Advances) } else { usage };
    let code = own.map(Owner::Method).and_then(|it| Some((it, jvouch_core::body(db, it)?)));
    let origins = code.map(|(owner, body)| Origins::of(owner, body));
    let mut reach = Reach::new(db, own.unwrap_or(declared).class, origins.as_ref());
    match code {
        Some((_, body)) => returned(body).into_iter().for_each(|it| reach.using(it, of, Binding::Any, usage)),
        None => reach.using(Operand::of_type(result), of, Binding::Any, usage),
    }
    reach.steps
}

fn returned(body: &jvouch_core::Body) -> Vec<Operand<'_>> {
    let mut results = Vec::new();
    walk(&body.block, &mut |stmt| {
        if let StmtKind::Return(Some(result)) = &stmt.kind {
            results.push(Operand::of(result));
        }
    });
    results
}

#[salsa::tracked]
fn members_by_anchor(db: &dyn Db, key: ClassKey) -> FxHashMap<Anchor, Vec<Owner>> {
    let mut members: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for member in owners(db, key.id(db)) {
        if let Some(span) = name_span(db, body_owner(db, member.owner)) {
            members.entry(Anchor { nested: 0, ..span.anchor }).or_default().push(member.owner);
        }
    }
    members
}

/// The steps of each of a member's calls to a library. Calls that share a span share their steps.
#[salsa::tracked]
fn library_calls(db: &dyn Db, key: OwnerKey) -> FxHashMap<(Span, MethodId), Vec<Step>> {
    let (owner, mut calls) = (key.id(db), FxHashMap::<_, Vec<Step>>::default());
    let Some(body) = jvouch_core::body(db, owner) else { return calls };
    let origins = Origins::of(owner, body);
    walk_deep(&body.block, &mut |stmt| {
        let Some(call) = stmt.call().filter(|it| !is_seen(db, it.method.class)) else { return };
        let steps = calls.entry((call.span, call.method)).or_default();
        let mut reach = Reach::new(db, owner.class(), Some(&origins));
        reach.steps = std::mem::take(steps);
        Invocation::of(db, stmt, owner.class()).iter().for_each(|it| reach.call(it));
        *steps = reach.steps;
    });
    calls
}
