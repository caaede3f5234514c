//! Decides whether code with no spec of its own has anything to prove because of other specs, which then *bind* it.
//! Only such code is lowered.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, walk_deep};
use jvouch_effects::{CallSite, Node, Object, callbacks, summary};
use jvouch_escape::is_written_through;
use jvouch_logic::unmodelled_lambda;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Span};
use jvouch_semantics::tree::{Expr, ExprKind, Owner, Part};
use jvouch_semantics::{Db, class, field, method};

use crate::inlining::{is_checked_at_calls, methods_proved_where_made};

mod names;
mod references;
mod slices;

pub(crate) use names::{demands, words_of};
pub(crate) use references::{bound_members, initializing_members, is_nest_private, may_be_bound, members_run_by};
pub use slices::Reading;
pub(crate) use slices::{Slice, slices_of};

/// What a call requires of a caller with no spec. This ignores the body of a callee that is checked at its calls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CallBond {
    Nothing,
    /// Only a condition on its operands and on the state before the call.
    Precondition,
    More,
}

/// Whether a method that is not specified has anything to prove.
pub(crate) fn binds_body(db: &dyn Db, id: MethodId, body: &Body) -> bool {
    binds_exit(db, id) || binds_code(db, id.class, body)
}

/// Whether the code has more to prove than the preconditions of its calls, and the code of its private callees.
pub(crate) fn binds_beyond_calls(db: &dyn Db, owner: ClassId, body: &Body) -> bool {
    has_bond(db, owner, body, &|call| bond_of_call(db, owner, call) == CallBond::More)
}

/// Whether the method must prove something when it returns: a non-null result, or that non-null fields are set.
pub(crate) fn binds_exit(db: &dyn Db, id: MethodId) -> bool {
    let nullness = &contract(db, id).nullness;
    nullness.result && !nullness.result_is_trusted
        || method(db, id).is_constructor() && has_fields_to_set(db, id.class, false)
}

pub(crate) fn has_fields_to_set(db: &dyn Db, owner: ClassId, is_static: bool) -> bool {
    let count = class(db, owner).map_or(0, |it| it.fields.len() as u32);
    (0..count).map(|index| FieldId { class: owner, index }).any(|id| {
        let flags = field(db, id).flags;
        flags.contains(Flags::STATIC) == is_static && !flags.contains(Flags::ENUM_CONSTANT) && is_non_null_field(db, id)
    })
}

pub(crate) fn binds_code(db: &dyn Db, owner: ClassId, body: &Body) -> bool {
    let binds_call =
        |call: &Call| bond_of_call(db, owner, call) != CallBond::Nothing || is_checked_at_calls(db, call.method);
    has_bond(db, owner, body, &binds_call)
}

fn has_bond(db: &dyn Db, owner: ClassId, body: &Body, binds_call: &dyn Fn(&Call) -> bool) -> bool {
    let mut is_bound = false;
    walk_deep(&body.block, &mut |stmt| is_bound = is_bound || binds_statement(db, owner, stmt, binds_call));
    is_bound
}

fn binds_statement(db: &dyn Db, owner: ClassId, stmt: &Stmt, binds_call: &dyn Fn(&Call) -> bool) -> bool {
    let reaches_into_invariant =
        |it: &Expr| matches!(it.kind, ExprKind::Field { field, .. } if leads_to_write(db, field, it.span));
    let is_bound = match &stmt.kind {
        StmtKind::Write { place: Expr { kind: ExprKind::Field { field: id, .. }, .. }, .. } => {
            is_non_null_field(db, *id) && !field(db, *id).flags.contains(Flags::ENUM_CONSTANT)
                || !dependent_invariants(db, HeapField::Declared(*id), None).is_empty()
        }
        StmtKind::Let(variable, Value::Lambda(lambda)) => {
            let promises = |it: &MethodId| contract(db, *it).nullness.result && !contract(db, *it).built_in;
            is_specified_lambda(db, owner, lambda)
                || lambda.implements.iter().any(promises)
                || unmodelled_lambda(db, &variable.ty).is_some()
        }
        StmtKind::Let(_, Value::New(new)) => {
            let is_bound = |id| {
                is_specified(db, id)
                    || jvouch_core::body(db, Owner::Method(id)).is_some_and(|it| binds_body(db, id, it))
            };
            binds_call(&new.constructor) || methods_proved_where_made(db, new.class).into_iter().any(is_bound)
        }
        StmtKind::InstanceInitializers => {
            let mut bodies =
                initializers(db, owner, false).into_iter().filter_map(|it| jvouch_core::body(db, it.owner));
            bodies.any(|it| has_bond(db, owner, it, binds_call))
        }
        _ => stmt.call().is_some_and(binds_call),
    };
    is_bound || stmt.operands().into_iter().any(|it| Part::Expr(it).has_expr(&mut |it| reaches_into_invariant(it)))
}

/// Whether this load of the field, or this call of its getter, leads to a write of what an invariant reads.
fn leads_to_write(db: &dyn Db, id: FieldId, span: Span) -> bool {
    demands(db).has_invariants && !is_in_jdk(db, id.class) && is_written_through(db, id, id.class, span)
}

pub(crate) fn bond_of_call(db: &dyn Db, owner: ClassId, call: &Call) -> CallBond {
    let (id, demands) = (call.method, demands(db));
    let overriders =
        call.dispatch.filter(|_| demands.called.contains(&method(db, id).name)).map(|it| implementations(db, id, it));
    let may_call_back = || {
        let steps = CallSite::of(call).steps(db, owner);
        steps.iter().flat_map(|it| callbacks(db, it.node)).any(|it| guards_callback(db, *it))
            || steps.iter().any(|it| !jvouch_effects::local_overriders(db, it.node).is_empty())
    };
    let targets = || [id].into_iter().chain(overriders.into_iter().flatten().map(|it| it.1));
    if targets().any(|it| leaves_invariants_to_caller(db, it) || is_written_getter(db, it, call.span))
        || demands.has_guarded_callbacks && may_call_back()
    {
        CallBond::More
    } else if targets().any(|it| asks_of_caller(db, it)) {
        CallBond::Precondition
    } else {
        CallBond::Nothing
    }
}

pub(crate) fn asks_of_caller(db: &dyn Db, id: MethodId) -> bool {
    if is_in_jdk(db, id.class) && !contract(db, id).by_user {
        return false;
    }
    let called = contract(db, id);
    let is_vouched = is_source(db, id.class)
        || called.by_user
        || jvouch_semantics::class_specs(db, id.class).has_jml && !called.built_in;
    called.has_precondition()
        || is_vouched && called.nullness.parameters.contains(&true)
        || leaves_invariants_to_caller(db, id)
}

fn leaves_invariants_to_caller(db: &dyn Db, id: MethodId) -> bool {
    let called = contract(db, id);
    called.is_helper
        && (!called.is_pure || method(db, id).is_constructor())
        && (!is_in_jdk(db, id.class) || called.by_user)
}

/// Whether its result may be something that an invariant reads.
fn may_give_state(db: &dyn Db, id: MethodId) -> bool {
    let declared = method(db, id);
    !declared.is_constructor() && !is_immutable(&declared.result) && has_class_contract(db, id.class)
}

fn is_written_getter(db: &dyn Db, id: MethodId, span: Span) -> bool {
    let is_held =
        |it: &Object| matches!(it, Object::Path(_, fields) if fields.iter().any(|it| leads_to_write(db, *it, span)));
    demands(db).has_invariants && may_give_state(db, id) && summary(db, Node::Method(id)).returns.iter().any(is_held)
}
