//! Static fields that a callee writes under a lock of its caller.

use jvouch_core::walk_deep;
use jvouch_semantics::Db;
use jvouch_semantics::model::{Code, Diagnostic, FieldId};
use jvouch_semantics::tree::Owner;
use rustc_hash::FxHashSet;

use crate::aliases::targets;
use crate::entry::{held_on_entry, locks_of, may_hold_lock};
use crate::index::{file_of, may_lock};
use crate::paths::{Root, reassigners};

/// For a static field with no guard, reports a call that leads to a write of it while holding only locks that may
/// differ between threads.
pub(crate) fn write_under_other_lock(db: &dyn Db, id: FieldId) -> Option<Diagnostic> {
    let (mut pending, mut seen, mut found) = (reassigners(db, id).collect::<Vec<_>>(), FxHashSet::default(), None);
    while let Some(writer) = pending.pop().filter(|_| found.is_none()) {
        let (true, Owner::Method(callee)) = (seen.insert(writer), writer) else { continue };
        for caller in jvouch_escape::callers_of(db, callee) {
            let locks = file_of(db, caller.class()).is_some_and(|it| may_lock(db, it)) && may_hold_lock(db, caller);
            let Some(body) = locks.then(|| jvouch_core::body(db, caller)).flatten() else {
                pending.push(caller);
                continue;
            };
            let held = locks_of(db, caller, body, &held_on_entry(db, caller));
            walk_deep(&body.block, &mut |stmt| {
                let Some(call) = stmt.call().filter(|it| targets(db, it).contains(&callee)) else { return };
                let locks = held.before(stmt);
                if locks.is_empty() {
                    pending.push(caller);
                } else if !locks.iter().any(|it| matches!(it.path.root, Root::Statics | Root::Class(_))) {
                    found = found.or(Some(call.span));
                }
            });
        }
    }
    let name = jvouch_semantics::field(db, id).name;
    let message = format!("this call writes `{name}` under a lock that may differ from thread to thread");
    found.map(|it| Diagnostic::new(Code::Race, it, message))
}
