//! The code that a call may run.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::{Db, class, tree};

use crate::library;
use crate::node::{Binding, Carry, Node, Step};

/// A call as its caller sees it.
#[derive(Clone, Debug)]
pub struct CallSite<'a> {
    pub method: MethodId,
    /// The receiver's static class, if an overrider may run.
    pub dispatch: Option<ClassId>,
    pub arguments: Vec<&'a Type>,
    /// Where the operands can be found. If this is `None`, they may be any values of their types.
    pub place: Option<CallPlace<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum CallPlace<'a> {
    Code(&'a jvouch_core::Call),
    Spec(&'a tree::Call),
}

impl<'a> CallSite<'a> {
    pub fn of(call: &'a jvouch_core::Call) -> CallSite<'a> {
        let arguments = call.arguments.iter().map(|it| &it.ty).collect();
        CallSite { method: call.method, dispatch: call.dispatch, arguments, place: Some(CallPlace::Code(call)) }
    }

    pub fn in_spec(db: &dyn Db, call: &'a tree::Call) -> CallSite<'a> {
        let receiver = call.receiver.as_ref().filter(|_| is_virtual(db, call));
        CallSite {
            method: call.method,
            dispatch: receiver.and_then(|it| CallSite::on(db, call.method, &it.ty).dispatch),
            arguments: call.arguments.iter().map(|it| &it.ty).collect(),
            place: Some(CallPlace::Spec(call)),
        }
    }

    /// A `new` in a spec.
    pub fn of_new(new: &'a tree::New) -> CallSite<'a> {
        let arguments = new.arguments.iter().map(|it| &it.ty).collect();
        CallSite { method: new.constructor, dispatch: None, arguments, place: None }
    }

    /// A virtual call with no arguments.
    pub fn on(db: &dyn Db, method: MethodId, receiver: &Type) -> CallSite<'a> {
        let receiver = class_of(db, receiver).filter(|it| extends(db, *it, method.class)).unwrap_or(method.class);
        CallSite { method, dispatch: Some(receiver), arguments: Vec::new(), place: None }
    }

    /// The code that the call may run: the callee, then its overriders, then the user code that a library calls back.
    /// `caller` is the class that contains the call.
    ///
    /// The static initializer of the callee's class is not included, because core runs it in a separate statement
    /// before the call.
    pub fn steps(&self, db: &dyn Db, caller: ClassId) -> Vec<Step> {
        let mut steps = self.targets(db);
        if !is_seen(db, self.method.class) {
            steps.extend(library::run_by(db, self, caller));
        }
        steps
    }

    /// The callee and its overriders.
    pub(crate) fn targets(&self, db: &dyn Db) -> Vec<Step> {
        let node = Node::Method(self.method);
        let own = Step { node, binding: Binding::Call, carry: Carry::all(), obeys_frame: true };
        let overriders = self.dispatch.filter(|it| !is_final(db, *it)).map(|receiver| {
            let obeys_frame = contract(db, self.method).by_user;
            Step { node: Node::Overriders(self.method, receiver), obeys_frame, ..own }
        });
        [own].into_iter().chain(overriders).collect()
    }

    pub(crate) fn receiver_type(&self) -> Option<&'a Type> {
        let receiver = match self.place? {
            CallPlace::Code(call) => &call.receiver,
            CallPlace::Spec(call) => &call.receiver,
        };
        receiver.as_ref().map(|it| &it.ty)
    }
}

pub(crate) fn is_final(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).is_some_and(|it| it.flags.contains(Flags::FINAL))
}

/// The initialization that code in `caller` may start by using a static member or constructor of `used`.
pub fn class_start(db: &dyn Db, caller: ClassId, used: ClassId) -> Option<Step> {
    let is_interface = class(db, used).is_some_and(|it| it.is_interface());
    let has_started = caller == used || !is_interface && extends(db, caller, used);
    (is_seen(db, used) && !has_started).then(|| Step::callback(Node::StaticInitializers(used), Binding::Any))
}
