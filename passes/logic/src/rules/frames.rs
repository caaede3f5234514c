//! Entering an inlined body, and deciding which proof checks its obligations.

use jvouch_semantics::model::Span;

use crate::{Checking, Client, Frame, Logic};

/// Runs `body` in the frame, and goes back to the present one.
pub fn within<'db, C: Client<'db>, T>(
    client: &mut C,
    frame: Frame<'db>,
    checking: Checking,
    body: impl FnOnce(&mut C) -> T,
) -> T {
    let logic = client.logic();
    let (was_replaying, scapegoat, was_midway) = (logic.is_replaying, logic.scapegoat, logic.established.is_midway);
    let (outer, scope) = (std::mem::replace(&mut logic.frame, frame), logic.open_scope());
    if let Checking::AtCall(span) | Checking::Replayed(span) = checking {
        logic.scapegoat = scapegoat.or(Some(span));
    }
    logic.is_replaying |= matches!(checking, Checking::Replayed(_));
    let value = body(client);
    let logic = client.logic();
    logic.close_scope(scope);
    (logic.frame, logic.is_replaying, logic.scapegoat) = (outer, was_replaying, scapegoat);
    // Replayed code restores the invariants of the objects that it unpacks before it ends.
    if !was_replaying {
        logic.established.is_midway = was_midway;
    }
    value
}

impl<'db> Logic<'db> {
    pub fn frame(&self) -> &Frame<'db> {
        &self.frame
    }

    /// Whether the code being translated has its own proof, and is only replayed here.
    pub fn is_replay(&self) -> bool {
        self.is_replaying
    }

    pub fn is_constructing(&self) -> bool {
        self.activation.has_escaped.is_some()
    }

    /// Whether the activation must terminate, because a spec relies on it.
    pub fn must_end(&self) -> bool {
        self.activation.is_relied_on
    }

    /// The frame, with the call at `span` added to the chain of calls that leads to it.
    pub(crate) fn called_at(&self, frame: Frame<'db>, span: Span) -> Frame<'db> {
        let calls = self.frame.calls.iter().copied().chain([span]).collect();
        Frame { calls, ..frame }
    }
}
