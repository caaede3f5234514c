//! Constructors: those that the unit calls, and the earlier runs that it relies on.

use jvouch_contracts::has_initializer;
use jvouch_core::{Body, Call, New};
use jvouch_ir::Term;
use jvouch_logic::{Checking, construct_in_place, inline, replay_constructor, replay_initializer};
use jvouch_semantics::model::{MethodId, Span};
use jvouch_semantics::tree::Owner;

use super::Walker;
use crate::inlining::{builds_in_place, informative_constructors, inlinable, is_checked_at_calls, is_plain};

impl<'db> Walker<'_, 'db> {
    pub(super) fn construct(&mut self, new: &'db New) -> Term {
        let (given, id) = (self.evaluate(&new.constructor), new.constructor.method);
        match self.way_into_constructor(id, new.constructor.span).filter(|_| new.class == id.class) {
            Some((body, checking)) => construct_in_place(self, new, &given, body, checking, |this, result, end| {
                this.callee(id, body, result, end)
            }),
            None => {
                let object = self.logic.construct(new, &given);
                self.prove_anonymous_class(new.class, &object);
                object
            }
        }
    }

    fn way_into_constructor(&self, id: MethodId, span: Span) -> Option<(&'db Body, Checking)> {
        self.way_into(id, span).filter(|_| builds_in_place(self.db, id))
    }

    /// Whether a `this(...)` in the unit's own code inlines the other constructor's body.
    pub(crate) fn inlines_delegation(&self, id: MethodId, span: Span) -> bool {
        self.way_into_constructor(id, span).is_some()
    }

    pub(super) fn delegate(&mut self, call: &'db Call) {
        let (given, id) = (self.evaluate(call), call.method);
        let invocation = self.logic.delegation(given);
        let way = if !self.inlined.is_empty() {
            // Ignore the limits, since the fields of an object that is built in place can only be set by inlining.
            let checking =
                if is_checked_at_calls(self.db, id) { Checking::InPlace } else { Checking::Replayed(call.span) };
            inlinable(self.db, id).filter(|_| builds_in_place(self.db, id)).map(|it| (it.body, checking))
        } else {
            // Decide with the full budget, to agree with what `inlines_delegation` answered when the unit started.
            let spent = std::mem::take(&mut self.inlined_statements);
            let way = self.way_into_constructor(id, call.span);
            self.inlined_statements = spent;
            way
        };
        match way {
            Some((body, checking)) => {
                _ = inline(self, &invocation, body, checking, |this, result, end| this.callee(id, body, result, end))
            }
            None => self.logic.delegate(&invocation),
        }
    }

    /// Prepares the constructors and initializers that are replayed when the unit reads a final field.
    pub(crate) fn replay_what_was_established(&mut self) {
        let (db, (classes, fields)) = (self.db, self.logic.wanted_replays());
        for class in classes.into_iter().filter(|_| !self.is_unbounded).collect::<Vec<_>>() {
            let Some(constructors) = informative_constructors(db, class) else { continue };
            let id = constructors[0].0;
            replay_constructor(self, class, &constructors, |this, body, result, end| {
                this.callee(id, body, result, end)
            });
        }
        for id in fields.into_iter().filter(|it| !self.is_unbounded && has_initializer(db, *it)).collect::<Vec<_>>() {
            let Some(body) = jvouch_core::body(db, Owner::Field(id)).filter(|it| is_plain(it)) else { continue };
            replay_initializer(self, id, |this| this.body(body, None));
        }
        self.inlined_statements = 0;
    }
}
