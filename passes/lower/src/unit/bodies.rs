//! Lowers each kind of unit: its entry, its code and its exit.

use jvouch_contracts::delegation;
use jvouch_core::body;
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::Owner;

use super::Unit;
use crate::walker::Walker;

impl Walker<'_, '_> {
    pub(crate) fn unit(&mut self, unit: Unit, span: Span) {
        let (db, is_specified) = (self.db, unit.is_specified(self.db));
        self.is_specified = is_specified;
        self.replay_what_was_established();
        match unit {
            Unit::Method(id) => {
                let Some(body) = body(db, Owner::Method(id)) else { return self.logic.bare_contract(id, span) };
                let other = delegation(db, id).filter(|it| it.class == id.class);
                self.logic.enter_method(id, body, span, other.is_none_or(|it| self.inlines_delegation(it, span)));
                self.body(body, None);
                self.logic.fall_off_the_end(body.end);
            }
            Unit::Inherited { method, required, .. } => self.logic.inherited_method(method, required, span),
            Unit::Clauses(_) => self.logic.class_clauses(span),
            Unit::StaticInitializers(_) => {
                self.logic.enter_class_initializer(span, is_specified);
                self.initializers(true);
                self.logic.leave(None, span);
            }
            Unit::InstanceInitializers(_) => {
                self.logic.enter_anonymous_class(span, is_specified);
                self.initializers(false);
                self.logic.leave(None, span);
            }
        }
    }
}
