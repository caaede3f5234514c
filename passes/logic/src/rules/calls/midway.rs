//! Callbacks that a callee runs between two of its own writes, and that assume the caller's invariants.

use jvouch_contracts::*;
use jvouch_effects::{Node, summary};
use jvouch_semantics::method;
use jvouch_semantics::model::Code;

use super::{Invocation, Role};
use crate::terms::{Callee, Need};
use crate::{Logic, Obligation};

impl Logic<'_> {
    /// Proves the invariants that callbacks assume in the state after the havoc, because a bulk operation of the JDK
    /// calls back when only part of its work is done.
    pub(super) fn prove_needs_midway(&mut self, invocation: &Invocation<'_>, callee: &Callee) {
        let (db, call) = (self.db, invocation.call);
        let repeats = |it: &jvouch_semantics::model::Parameter| {
            it.ty.element().is_some()
                || it
                    .ty
                    .class_id()
                    .is_some_and(|it| jvouch_semantics::class(db, it).is_some_and(|it| it.is_interface()))
        };
        let own = summary(db, Node::Method(call.method));
        if !self.is_replaying
            && contract(db, call.method).built_in
            && !own.writes_nothing()
            && method(db, call.method).parameters.iter().any(repeats)
        {
            let steps = callee.steps.iter().filter(|it| !it.obeys_frame).copied().collect();
            let callbacks = Callee { steps, ..callee.clone() };
            // The callbacks restore what they write themselves, so only invariants that read library state are at risk.
            let reads_library = |it: &jvouch_semantics::tree::Expr| !reads_only_own_fields(db, it);
            for need in self.needed_invariants(&callbacks) {
                let scope = self.code_scope();
                for (clause, meaning) in self.invariant_parts(&scope, need.owner, need.is_static, &need.object) {
                    let is_written = own.writes.keys().any(|it| self.reads(&meaning, *it));
                    if let Some(clause) = clause.filter(|it| reads_library(it) && is_written) {
                        let message =
                            "the invariant `{}` may not hold during this call, which may run code that assumes it";
                        self.check(
                            need.when.implies(&meaning),
                            Obligation::new(Code::Invariant, call.span, message)
                                .quoting(clause.span)
                                .of_clause(clause.span),
                        );
                    }
                }
            }
        }
    }

    /// Rejects a superclass constructor that writes a field which a subclass's invariant reads, and then may call code
    /// that assumes that invariant. The constructor's own proof does not know the invariant.
    pub(super) fn refuse_writes_under_subclass(&mut self, invocation: &Invocation<'_>, needs: &[Need]) {
        let (db, id) = (self.db, invocation.call.method);
        let written = summary(db, Node::Method(id)).writes.keys();
        let inherited =
            written.filter(|it| matches!(it, HeapField::Declared(field) if extends(db, id.class, field.class)));
        for field in inherited.filter(|_| invocation.role == Role::Delegation) {
            let bound = dependent_invariants(db, *field, Some(self.class));
            for need in needs.iter().filter(|it| bound.contains(&it.owner) && !extends(db, id.class, it.owner)) {
                let message = "this constructor writes what an invariant of the subclass reads, and may then run code that assumes it";
                self.check(need.when.not(), Obligation::new(Code::Invariant, invocation.call.span, message));
            }
        }
    }
}
