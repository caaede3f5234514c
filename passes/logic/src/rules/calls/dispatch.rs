//! Splits a virtual call with no contract into the methods that it may run.

use jvouch_contracts::*;
use jvouch_effects::has_lambdas;
use jvouch_ir::Term;
use jvouch_semantics::model::{Flags, MethodId, Type};
use jvouch_semantics::{implementation, method};

use super::Invocation;
use crate::Logic;

/// A method that runs if its guard holds and no earlier target's guard does.
pub struct Target {
    pub guard: Term,
    pub method: MethodId,
}

impl Logic<'_> {
    /// The methods that the call may run. If no guard holds, only the contract of the called method is known.
    pub fn targets(&mut self, invocation: &Invocation<'_>) -> Vec<Target> {
        let (db, id) = (self.db, invocation.call.method);
        let surely = |method| vec![Target { guard: Term::bool(true), method }];
        let (Some(known), Some(receiver)) = (invocation.call.dispatch, &invocation.receiver) else { return surely(id) };
        let is_raw_call = invocation.call.receiver.as_ref().is_some_and(|it| is_raw(db, &it.ty));
        if contract(db, id).means_contract() || is_raw_call {
            return Vec::new();
        }
        if let Some(exact) = self.exact_class_in(receiver).filter(|it| !is_in_jdk(db, *it) && !contract(db, id).by_user)
        {
            return implementation(db, exact, id).filter(|it| !is_in_jdk(db, it.class)).map_or(Vec::new(), surely);
        }
        let all = implementations(db, id, known);
        let is_abstract = |it: &(_, MethodId)| method(db, it.1).flags.contains(Flags::ABSTRACT);
        if is_in_jdk(db, known) || all.len() > MOST_IMPLEMENTATIONS || all.iter().any(is_abstract) {
            return Vec::new();
        }
        if contract(db, id).by_user && all.iter().all(|it| it.1 != id) {
            // A call through this type must meet the declared method's precondition, although only overriders run.
            self.admit(invocation, true);
        }
        let mut targets = Vec::new();
        for &(class, runs) in all {
            let guard = match is_source(db, class) {
                true => self.is_instance_of(receiver, known, class),
                // A library's class may have subclasses that the build cannot see, so test the exact class.
                false => {
                    self.vocabulary.tests_types = true;
                    self.has_exact_class(receiver, &Type::class(class))
                }
            };
            targets.push(Target { guard, method: runs });
        }
        let is_closed = is_source(db, known) && is_fully_implemented(db, id, known) && !has_lambdas(db, id.class);
        if let Some(last) = targets.len().checked_sub(1).filter(|_| is_closed) {
            self.assume(Term::any(targets.iter().map(|it| it.guard.clone())));
            targets[last].guard = Term::bool(true);
        }
        targets
    }
}
