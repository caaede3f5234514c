//! Calls that return an object from a field of another, as a getter does.

use jvouch_contracts::{HeapField, has_class_contract};
use jvouch_effects::{Binding, CallSite, Object, summary};

use super::Invocation;
use crate::Logic;
use crate::terms::Callee;

impl Logic<'_> {
    /// If the code later writes to the result, unpacks the objects whose invariants read it.
    pub fn unpack_holders_of_result(&mut self, invocation: &Invocation<'_>) {
        if !has_class_contract(self.db, invocation.call.method.class) {
            return;
        }
        let steps = CallSite::of(invocation.call).steps(self.db, self.frame.class);
        let callee = Callee { steps, receiver: invocation.receiver.clone(), arguments: invocation.arguments.clone() };
        for step in callee.steps.iter().filter(|it| it.binding == Binding::Call) {
            for object in summary(self.db, step.node).returns.iter() {
                let Object::Path(root, fields) = object else { continue };
                for (depth, &id) in fields.iter().enumerate() {
                    let has_dependents = jvouch_escape::is_written_through(self.db, id, id.class, invocation.call.span);
                    let (way, scope) = (Object::Path(*root, fields[..depth].into()), self.code_scope());
                    let Some(holder) = has_dependents.then(|| self.resolve(&way, step, &callee, &scope)).flatten()
                    else {
                        continue;
                    };
                    let is_static = HeapField::Declared(id).is_static(self.db);
                    let known = invocation.call.dispatch.filter(|_| depth == 0 && !is_static).unwrap_or(id.class);
                    self.unpack_holder(id, &holder, known, invocation.call.span);
                }
            }
        }
    }
}
