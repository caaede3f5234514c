//! The guards of abstract states and ghost fields, which only spec statements change.

use itertools::Itertools;
use jvouch_contracts::{HeapField, is_in_jdk, is_source, state_settings};
use jvouch_core::{Stmt, StmtKind, walk_deep};
use jvouch_semantics::model::{Diagnostic, Flags};
use jvouch_semantics::tree::{Expr, ExprKind, Owner, SpecStatement};
use jvouch_semantics::{Db, field, has_specs, method, source_files};

use crate::entry::{held_on_entry, is_part_of_construction, locks_of};
use crate::guards::{Guard, compiled_guard};
use crate::index::{has_locks, is_trusted, members_in};
use crate::locks::Lock;
use crate::paths::{Path, Root};
use crate::races::race;
use crate::uses::{Touched, Use};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GhostSharing {
    pub guard: Guard,
    /// A change that lacks the guard.
    pub race: Option<Diagnostic>,
}

/// How threads share the ghost state. Returns `None` if it is not ghost state, or if no code changes it under a lock.
pub fn ghost_sharing(db: &dyn Db, state: HeapField) -> Option<GhostSharing> {
    let class = match state {
        HeapField::State(id) => id.class,
        HeapField::Declared(id) if field(db, id).flags.contains(Flags::GHOST) => id.class,
        _ => return None,
    };
    if is_in_jdk(db, class) {
        return None;
    }
    let in_sources = guarded_ghosts(db).iter().find(|it| it.0 == state).map(|it| it.1.clone());
    let compiled = || compiled_guard(db, class, state).map(|guard| GhostSharing { guard, race: None });
    in_sources.or_else(|| (!is_source(db, class)).then(compiled).flatten())
}

#[salsa::tracked(returns(deref))]
fn guarded_ghosts(db: &dyn Db) -> Vec<(HeapField, GhostSharing)> {
    let may_change = |text: &str| text.contains("assume") || text.contains("set") || text.contains("\\u");
    let files = source_files(db).iter().filter(|it| has_locks(db) && has_specs(db, **it) && may_change(it.text(db)));
    let changes = files.flat_map(|it| members_in(db, *it)).flat_map(|it| changes_in(db, it)).into_group_map();
    let judged = changes.into_iter().filter_map(|(state, uses)| Some((state, judge(db, state, &uses)?)));
    judged.sorted_by_key(|it| it.0).collect()
}

fn judge(db: &dyn Db, state: HeapField, uses: &[Use]) -> Option<GhostSharing> {
    let locked = uses.iter().find(|it| it.holds_any_lock)?;
    let candidates = uses.iter().flat_map(|it| &it.locks).cloned().map(Guard::Lock);
    let guard = candidates.max_by_key(|guard| uses.iter().filter(|it| guard.is_held_at(it)).count());
    // If the lock cannot be reached from the object, the object is part of another one, and the guard belongs to the
    // field that holds it.
    let guard = guard.or(state.is_static(db).then_some(Guard::Nothing))?;
    let name = match state {
        HeapField::State(id) => format!("the state `{}`", id.name),
        HeapField::Declared(id) => format!("`{}`", field(db, id).name),
        _ => return None,
    };
    let lacking = if guard == Guard::Nothing { Some(locked) } else { uses.iter().find(|it| !guard.is_held_at(it)) };
    let race = lacking.map(|it| race(db, &name, &guard, it, &uses.iter().collect_vec()));
    Some(GhostSharing { guard, race })
}

/// The changes that a member makes to ghost state, except those to the object that it is constructing.
fn changes_in(db: &dyn Db, member: Owner) -> Vec<(HeapField, Use)> {
    let Some(body) = jvouch_core::body(db, member).filter(|_| !is_trusted(db, member)) else { return Vec::new() };
    let mut targets: Vec<(&Stmt, HeapField, Option<&Expr>)> = Vec::new();
    walk_deep(&body.block, &mut |stmt| {
        let StmtKind::Spec(spec) = &stmt.kind else { return };
        match &**spec {
            SpecStatement::Assume(assumed) => {
                let set = state_settings(db, assumed, member.class()).into_iter().flatten();
                targets.extend(set.map(|(state, _)| (stmt, HeapField::State(state), None)));
            }
            SpecStatement::Set(Expr {
                kind: ExprKind::Assign { target, .. } | ExprKind::Update { target, .. },
                ..
            }) => {
                if let ExprKind::Field { receiver, field } = &target.kind {
                    targets.push((stmt, HeapField::Declared(*field), receiver.as_deref()));
                }
            }
            _ => {}
        }
    });
    if targets.is_empty() {
        return Vec::new();
    }
    let (held, this) = (locks_of(db, member, body, &held_on_entry(db, member)), Path::at(Root::This(member.class())));
    let builds =
        !matches!(member, Owner::Method(id) if !method(db, id).is_constructor()) || is_part_of_construction(db, member);
    let change = |(stmt, state, receiver): (&Stmt, HeapField, Option<&Expr>)| {
        let holder = match receiver {
            _ if state.is_static(db) => None,
            None => Some(this.clone()),
            Some(object) => held.locals.path(db, object),
        };
        let is_start =
            if state.is_static(db) { !matches!(member, Owner::Method(_)) } else { holder.as_ref() == Some(&this) };
        let all = held.before(stmt);
        let named = |it: &Lock| Some(Lock { path: it.path.seen_from(holder.as_ref(), Root::Holder)?, kind: it.kind });
        let change = Use {
            touched: Touched::Field,
            is_write: true,
            span: stmt.span,
            locks: all.iter().filter_map(named).collect(),
            owners_locks: Vec::new(),
            holds_any_lock: !all.is_empty(),
            lets_out: false,
            is_synchronized: false,
            member,
            is_specified: true,
        };
        (!(builds && is_start)).then_some((state, change))
    };
    targets.into_iter().filter_map(change).collect()
}
