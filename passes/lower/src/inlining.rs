//! Decides which methods with no contract are inlined at their calls.

use jvouch_contracts::*;
use jvouch_core::{Body, Stmt, StmtKind, Value, body, compiled_body, walk_deep};
use jvouch_effects::standing;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Nesting};
use jvouch_semantics::tree::{ExprKind, LoopSpecs, Owner};
use jvouch_semantics::{Arith, ClassKey, Db, MethodKey, class, classes_in, declared_states, method, owners};
use rustc_hash::FxHashSet;

use crate::binding::{binds_body, is_nest_private, may_be_bound, members_run_by};
use crate::walker::{lets_this_out, may_be_this};

/// The size limits for inlining, in statements of core. A line of Java is about three.
const LARGEST_BODY: usize = 300;
const LARGEST_BODY_WITH_LOOP: usize = 80;

pub(crate) struct Inlinable<'db> {
    pub body: &'db Body,
    pub size: usize,
    pub has_loop: bool,
    pub is_compiled: bool,
    pub is_unbounded: bool,
}

/// Whether the body can be inlined in another proof: it has no specs, ghost variables or unsupported statements.
pub(crate) fn is_plain(body: &Body) -> bool {
    let mut is_plain = true;
    walk_deep(&body.block, &mut |stmt| {
        is_plain &= match &stmt.kind {
            StmtKind::Spec(_) | StmtKind::Unsupported(_) => false,
            StmtKind::Loop(it) => it.specs == LoopSpecs::default(),
            StmtKind::Let(variable, _) | StmtKind::Declare(variable) => !variable.flags.contains(Flags::GHOST),
            _ => true,
        }
    });
    is_plain
}

/// The body of a method, if it is short and plain, and not recursive.
pub(crate) fn inlinable(db: &dyn Db, id: MethodId) -> Option<Inlinable<'_>> {
    let (body, is_compiled) = readable_body(db, id)?;
    let (size, has_loop) = (body.size(), body.has_loop());
    let is_short = size <= if has_loop { LARGEST_BODY_WITH_LOOP } else { LARGEST_BODY };
    let is_unbounded = !is_compiled && arithmetic(db, id.class, Some(id)).code == Arith::Math;
    (is_short && is_plain(body) && (is_compiled || standing(db, id).component.is_empty())).then_some(Inlinable {
        body,
        size,
        has_loop,
        is_compiled,
        is_unbounded,
    })
}

/// The body of a method, and whether it comes from a class file.
fn readable_body(db: &dyn Db, id: MethodId) -> Option<(&Body, bool)> {
    let called = contract(db, id);
    if called.is_broken
        || called.built_in
        || is_in_jdk(db, id.class)
        || accessed_component(db, id).is_some()
        || method(db, id).flags.contains(Flags::MODEL)
    {
        return None;
    }
    if is_source(db, id.class) {
        return Some((body(db, Owner::Method(id))?, false));
    }
    // A class with specs is not inlined from its class file, which lacks its ghost code and its invariants.
    let has_specs = called.by_user
        || called.built_in
        || specified_dependencies(db).iter().any(|it| outermost(db, *it) == outermost(db, id.class));
    if has_specs { None } else { Some((compiled_body(db, id)?, true)) }
}

/// Whether the constructor, with all that it delegates to, uses `this` only to reach fields.
pub(crate) fn builds_in_place(db: &dyn Db, id: MethodId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn builds_in_place_query(db: &dyn Db, key: MethodKey) -> bool {
        let id = key.id(db);
        let (Some(declared), Some(own)) = (class(db, id.class), inlinable(db, id)) else { return false };
        let has_ghost_state = declared.fields.iter().any(|it| it.flags.intersects(Flags::GHOST | Flags::MODEL))
            || supertypes(db, id.class).iter().any(|it| !is_in_jdk(db, *it) && !declared_states(db, *it).is_empty());
        let initializers: Option<Vec<&Body>> =
            initializers(db, id.class, false).iter().map(|it| body(db, it.owner)).collect();
        let is_fit = |it: &&Body| is_plain(it) && it.size() <= LARGEST_BODY && keeps_this_in_place(db, id.class, it);
        !has_ghost_state
            && declared.nesting != Nesting::Anonymous
            && !contract(db, id).is_helper
            && initializers.is_some_and(|all| all.iter().chain([&own.body]).all(is_fit))
    }
    builds_in_place_query(db, id.key(db))
}

fn keeps_this_in_place(db: &dyn Db, owner: ClassId, code: &Body) -> bool {
    !code.has(|stmt| match &stmt.kind {
        _ if lets_this_out(stmt, owner) => true,
        StmtKind::Delegate(call) => !is_root_constructor(call.method) && !builds_in_place(db, call.method),
        StmtKind::Let(_, Value::New(new)) => new.class != new.constructor.method.class,
        _ => stmt.call().is_some_and(|call| call.receiver.as_ref().is_some_and(|it| may_be_this(it, owner))),
    })
}

/// Whether the constructor is one that the language supplies, and that sets no field which code can see.
fn is_root_constructor(id: MethodId) -> bool {
    matches!(&*id.class.0, OBJECT | "java/lang/Record" | "java/lang/Enum")
}

/// All the constructors of a class, if each can be replayed and they do more than store their arguments.
pub(crate) fn informative_constructors(db: &dyn Db, id: ClassId) -> Option<Vec<(MethodId, &Body)>> {
    let constructors = class(db, id)?.methods.iter().filter(|it| it.is_constructor()).map(|it| it.id);
    let replayable = |it: MethodId| {
        inlinable(db, it).filter(|own| !own.is_unbounded && builds_in_place(db, it)).map(|own| (it, own.body))
    };
    let constructors: Vec<_> = constructors.map(replayable).collect::<Option<_>>()?;
    let initializes_final = |it: &&jvouch_semantics::tree::MemberCode| match it.owner {
        Owner::Field(field) => HeapField::Declared(field).is_final(db),
        _ => true,
    };
    let says_something = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Write { place, value } => {
            matches!(place.kind, ExprKind::Field { field, .. } if HeapField::Declared(field).is_final(db))
                && !matches!(value.kind, ExprKind::Local(id) if id.0 < jvouch_core::FIRST_TEMPORARY)
        }
        StmtKind::Delegate(call) => !is_root_constructor(call.method),
        StmtKind::InstanceInitializers => initializers(db, id, false).iter().any(initializes_final),
        _ => true,
    };
    let is_informative =
        |(it, body): &(MethodId, &Body)| body.has(says_something) || contract(db, *it).has_precondition();
    constructors.iter().any(is_informative).then_some(constructors)
}

/// Whether the method or constructor is proved as part of each caller instead of on its own. This applies only to a
/// private one with no spec clause.
pub(crate) fn is_checked_at_calls(db: &dyn Db, id: MethodId) -> bool {
    #[salsa::tracked(returns(copy), cycle_result = is_recursive)]
    fn checked_at_calls_query(db: &dyn Db, key: MethodKey) -> bool {
        let (id, called) = (key.id(db), contract(db, key.id(db)));
        let has_goals = is_specified(db, id) || members_run_by(db, id).any(|it| may_be_bound(db, it));
        let own = (has_goals && !called.by_user && !called.is_helper).then(|| body(db, Owner::Method(id)));
        let Some(own) = own.flatten() else { return false };
        let is_buildable = || builds_in_place(db, id) && history_clauses(db, id.class, true, true).is_empty();
        trust(db, id.class, Some(id)).is_none()
            && (is_specified(db, id) || binds_body(db, id, own))
            && called_in_nest(db, outermost(db, id.class).key(db)).contains(&id)
            && inlinable(db, id).is_some()
            && (!method(db, id).is_constructor() || is_buildable())
            && !standing(db, id).is_relied_on
            && size_in_place(db, own) <= LARGEST_BODY
    }
    fn is_recursive(_: &dyn Db, _: salsa::Id, _: MethodKey) -> bool {
        false
    }
    is_nest_private(db, id) && checked_at_calls_query(db, id.key(db))
}

/// For an anonymous class that is as simple as a lambda, the methods with no spec of their own. They are proved where
/// the instance is created.
pub(crate) fn methods_proved_where_made(db: &dyn Db, id: ClassId) -> Vec<MethodId> {
    let is_like_lambda = |it: &&jvouch_semantics::model::Class| {
        it.nesting == Nesting::Anonymous
            && it.fields.is_empty()
            && it.superclass.as_ref().is_some_and(|it| it.class.0 == OBJECT)
            && it.anchor.is_some_and(|it| jvouch_semantics::has_specs(db, it.file()))
            && !has_class_contract(db, id)
    };
    let Some(declared) = class(db, id).filter(is_like_lambda) else { return Vec::new() };
    let host = jvouch_semantics::body_owner(db, Owner::Initializer(id, 0));
    let is_host_proved = trust(db, host.class(), if let Owner::Method(it) = host { Some(it) } else { None }).is_none();
    let is_plain_method = |it: &MethodId| {
        !method(db, *it).flags.intersects(Flags::STATIC | Flags::PRIVATE)
            && !method(db, *it).is_constructor()
            && !contract(db, *it).by_user
            && trust(db, id, Some(*it)).is_none()
            && body(db, Owner::Method(*it)).is_some_and(is_plain)
            && !standing(db, *it).is_relied_on
    };
    let has_only_methods = owners(db, id).iter().all(|it| matches!(it.owner, Owner::Method(_)));
    declared
        .methods
        .iter()
        .map(|it| it.id)
        .filter(|it| is_host_proved && has_only_methods && is_plain_method(it))
        .collect()
}

/// The size of the code, including the callees and anonymous methods that are proved as part of it.
fn size_in_place(db: &dyn Db, code: &Body) -> usize {
    let mut size = code.size();
    walk_deep(&code.block, &mut |stmt| {
        let callee = stmt.call().map(|it| it.method).filter(|it| is_checked_at_calls(db, *it));
        let made = if let StmtKind::Let(_, Value::New(new)) = &stmt.kind {
            methods_proved_where_made(db, new.class)
        } else {
            Vec::new()
        };
        size += made
            .into_iter()
            .filter_map(|it| body(db, Owner::Method(it)))
            .map(|it| size_in_place(db, it))
            .sum::<usize>();
        size += callee.and_then(|it| body(db, Owner::Method(it))).map_or(0, |it| size_in_place(db, it));
    });
    size
}

/// The methods of a top-level class and its nested classes that their own code calls, where each call can be inlined.
#[salsa::tracked]
fn called_in_nest(db: &dyn Db, key: ClassKey) -> FxHashSet<MethodId> {
    let file = class(db, key.id(db)).and_then(|it| it.anchor).map(|it| it.file());
    let nest = file.into_iter().flat_map(|it| classes_in(db, it)).filter(|it| outermost(db, **it) == key.id(db));
    let (mut called, mut extended, mut is_complete) = (FxHashSet::default(), Vec::new(), true);
    for code in nest.flat_map(|it| owners(db, *it)).filter_map(|it| body(db, it.owner)) {
        walk_deep(&code.block, &mut |stmt| {
            called.extend(stmt.call().map(|it| it.method));
            match &stmt.kind {
                StmtKind::Let(_, Value::New(new)) if new.class != new.constructor.method.class => {
                    extended.push(new.constructor.method)
                }
                StmtKind::Unsupported(_) => is_complete = false,
                _ => {}
            }
        });
    }
    called.retain(|it| is_complete && !extended.contains(it));
    called
}
