//! Callbacks that run during a library call, and that may invalidate its built-in postcondition.

use jvouch_contracts::*;
use jvouch_effects::{Node, Step, Traits, summary};
use jvouch_ir::Term;
use jvouch_semantics::model::{Flags, MethodId};
use jvouch_semantics::{Db, field};

use super::{Invocation, Role};
use crate::Logic;
use crate::terms::Callee;

/// Whether the node stands for overriders in an operand's own class. Those invalidate the spec only for instances of
/// that class, which is handled separately.
fn is_customising(db: &dyn Db, node: Node) -> bool {
    match node {
        Node::Overriders(..) | Node::Hooks(..) => true,
        Node::Implementers { of, .. } | Node::Held(of, _) => {
            !owner_fields(db, of).is_empty() || built_in_invariants(db, of, false).next().is_some()
        }
        _ => false,
    }
}

impl Logic<'_> {
    /// Whether a callback may change an operand, or something that a stream's functions read. `callee` must hold all
    /// the code that the call may run.
    pub(super) fn is_disturbed(&mut self, invocation: &Invocation<'_>, callee: &Callee) -> Term {
        let (db, call) = (self.db, invocation.call);
        let writes =
            |it: &Step| !it.obeys_frame && !is_customising(db, it.node) && !summary(db, it.node).writes_nothing();
        if !contract(db, call.method).built_in || !callee.steps.iter().any(writes) {
            return Term::bool(false);
        }
        let is_lambda = |it: &Step| matches!(it.node, Node::Lambda(..));
        let is_stream = call.dispatch.is_some_and(|it| element_test(db, it).is_some() && !holds_elements(db, it));
        if is_stream && callee.steps.iter().any(is_lambda) && callee.steps.iter().any(|it| writes(it) && !is_lambda(it))
        {
            return Term::bool(true);
        }
        let (written, known, mut ways) = (self.inferred_writes(callee, writes), self.known_fields(), Vec::new());
        let receiver = call.receiver.iter().zip(&invocation.receiver).filter(|_| invocation.role == Role::Plain);
        for (operand, object) in receiver.chain(call.arguments.iter().zip(&invocation.arguments)) {
            let Some(class) = class_of(db, &operand.ty) else { continue };
            let is_state = |it: &&HeapField| {
                matches!(it, HeapField::Declared(id) if is_in_jdk(db, id.class) && extends(db, class, id.class)
                    && field(db, *id).flags & (Flags::GHOST | Flags::FINAL | Flags::STATIC) == Flags::GHOST)
            };
            for &state in known.iter().filter(is_state).filter(|_| !is_immutable(&operand.ty)) {
                let (_, place) = self.any_place_in(state, Some(object));
                ways.push(self.contains(&written, &place));
            }
        }
        Term::any(ways)
    }

    /// Records whether the call may change which objects some object equals, even in a class that the unit does not
    /// name.
    pub(super) fn note_changes_of_keys(&mut self, id: MethodId, callee: &Callee) {
        let db = self.db;
        let changes_keys = |step: &Step| {
            let effects = summary(db, step.node);
            effects.traits.intersects(Traits::WRITES_BEYOND_ITS_LIST)
                || effects.writes.keys().any(|it| crate::terms::decides_equality(db, *it))
        };
        let is_built_in = contract(db, id).built_in;
        let is_changed = callee.steps.iter().any(|it| !(is_built_in && it.obeys_frame) && changes_keys(it));
        self.vocabulary.changes_keys |= is_changed;
        self.note_change_of_key(|| is_changed);
    }
}
