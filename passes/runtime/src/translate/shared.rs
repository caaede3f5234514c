//! State that other threads may change. A check that read it with no lock could raise a false alarm.

use jvouch_contracts::{HeapField, class_of, concurrent_class, is_seen};
use jvouch_effects::{Node, Traits, summary};
use jvouch_semantics::model::FieldId;
use jvouch_semantics::tree::Call;
use jvouch_threads::{Guard, Lock, LockKind, Root, sharing};

use super::{Outcome, Translator, refuse};

const SHARED: &str = "state that other threads may change";

impl Translator<'_> {
    /// The receiver of a field. If its monitor guards the field, it is wrapped so that the check is skipped unless the
    /// monitor is held.
    pub(super) fn guarded_receiver(&self, receiver: Option<String>, id: FieldId) -> Outcome<Option<String>> {
        let Some(sharing) = sharing(self.db, id) else { return Ok(receiver) };
        let is_own_monitor = |it: &Guard| matches!(it, Guard::Lock(Lock { path, kind: LockKind::Monitor }) if path.root == Root::Holder && path.fields.is_empty());
        match receiver.filter(|_| sharing.of_field.iter().chain(&sharing.of_content).all(is_own_monitor)) {
            Some(receiver) => Ok(Some(format!("{}.locked({receiver})", self.support))),
            None => refuse(SHARED),
        }
    }

    pub(super) fn refuse_shared_call(&self, call: &Call) -> Outcome<()> {
        let db = self.db;
        let operands = call.receiver.iter().chain(&call.arguments).filter_map(|it| class_of(db, &it.ty));
        let reads_shared = || {
            let effects = summary(db, Node::Method(call.method));
            let is_shared = |it: &HeapField| matches!(it, HeapField::Declared(id) if sharing(db, *id).is_some());
            effects.traits.contains(Traits::LOCKS) || effects.reads.keys().any(is_shared)
        };
        let is_shared = operands.into_iter().any(|it| concurrent_class(db, it).is_some())
            || is_seen(db, call.method.class) && reads_shared();
        if is_shared { refuse(SHARED) } else { Ok(()) }
    }
}
