//! Going into another body, and who then answers for its obligations.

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
    // What replayed code unpacks, it packs again before it ends.
    if !was_replaying {
        logic.established.is_midway = was_midway;
    }
    value
}

impl<'db> Logic<'db> {
    pub fn frame(&self) -> &Frame<'db> {
        &self.frame
    }

    /// Whether the code under way has a proof of its own.
    pub fn is_replay(&self) -> bool {
        self.is_replaying
    }

    pub fn is_constructing(&self) -> bool {
        self.activation.has_escaped.is_some()
    }

    /// Whether a spec relies on the activation.
    pub fn must_end(&self) -> bool {
        self.activation.is_relied_on
    }

    /// The same frame, as reached by one more call.
    pub(crate) fn called_at(&self, frame: Frame<'db>, span: Span) -> Frame<'db> {
        let calls = self.frame.calls.iter().copied().chain([span]).collect();
        Frame { calls, ..frame }
    }
}
