//! The code that a call may run.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, ClassKind, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::{Call, ClauseKind, New, Owner};
use jvouch_semantics::{Db, class, method};

use crate::library::handed_code;
use crate::overriders::{called_by_constructor, overridden_in_build, run_on_argument, wrapped_streams};

/// Something that has a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    /// This very method, with its contract.
    Method(MethodId),
    /// The build's overriders and lambdas for a method, on instances of a class.
    Overriders(MethodId, ClassId),
    /// The build's overriders that a method of the JDK may call on its receiver, an instance of a class.
    Hooks(MethodId, ClassId),
    Lambda(Owner, Span),
    InstanceInitializers(ClassId),
    /// With those of its superclasses.
    StaticInitializers(ClassId),
    Invariants(ClassId),
    /// The build's `equals`, `hashCode`, `toString` and `compareTo` for instances of a class.
    ObjectMethods(ClassId),
    /// All that the build has written for libraries to call.
    Callbacks,
    /// A lambda, or a part of a local class, in a dependency's top-level class.
    Shipped(ClassId, u32),
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub(crate) struct NodeKey {
    #[returns(copy)]
    pub node: Node,
}

bitflags::bitflags! {
    /// Which parts of a summary reach the caller.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Carry: u8 {
        const WRITES = 1;
        const READS = 1 << 1;
        const ASSUMES = 1 << 2;
        const THROWS = 1 << 3;
    }
}

/// What a step's `this` and parameters are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// Those of the call.
    Call,
    /// Its `this` is this argument, and its parameters are anything.
    Argument(usize),
    /// Its `this` is that of the call, and its parameters are anything.
    Receiver,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub node: Node,
    pub binding: Binding,
    pub carry: Carry,
    /// Whether the callee's written frame, if it has one, covers this step's writes.
    pub obeys_frame: bool,
}

/// A call as its caller sees it.
#[derive(Clone, Debug)]
pub struct CallSite<'a> {
    pub method: MethodId,
    /// The receiver's static class, if an overrider may run.
    pub dispatch: Option<ClassId>,
    pub arguments: Vec<&'a Type>,
    /// None if the language implies the call, or it makes an object.
    pub written: Option<&'a Call>,
}

const OBJECT_METHODS: [&str; 5] = ["equals", "hashCode", "toString", "compareTo", "formatTo"];

pub(crate) fn is_object_method(name: &str) -> bool {
    OBJECT_METHODS.contains(&name)
}

impl<'a> CallSite<'a> {
    pub fn of_call(db: &dyn Db, call: &'a Call) -> CallSite<'a> {
        let arguments = call.arguments.iter().map(|it| &it.ty).collect();
        match &call.receiver {
            Some(receiver) if is_virtual(db, call) => {
                CallSite { arguments, written: Some(call), ..CallSite::on(db, call.method, &receiver.ty) }
            }
            _ => CallSite { method: call.method, dispatch: None, arguments, written: Some(call) },
        }
    }

    pub fn of_new(new: &'a New) -> CallSite<'a> {
        CallSite {
            written: None,
            method: new.constructor,
            dispatch: None,
            arguments: new.arguments.iter().map(|it| &it.ty).collect(),
        }
    }

    /// A virtual call with no arguments.
    pub fn on(db: &dyn Db, method: MethodId, receiver: &Type) -> CallSite<'a> {
        let receiver = class_of(db, receiver).filter(|it| extends(db, *it, method.class)).unwrap_or(method.class);
        CallSite { method, dispatch: Some(receiver), arguments: Vec::new(), written: None }
    }

    /// The enums whose constants a library may ask for, as it is given their classes.
    pub fn enums_given(&self, db: &dyn Db) -> Vec<ClassId> {
        let classes = self.arguments.iter().filter_map(|it| it.as_class()).filter(|it| it.class.0 == "java/lang/Class");
        let denoted =
            classes.flat_map(|it| it.arguments()).filter(|it| !is_seen(db, self.method.class) && is_enum(db, it));
        denoted.filter_map(Type::class_id).collect()
    }

    pub fn steps(&self, db: &dyn Db, caller: ClassId) -> Vec<Step> {
        let (callee, called) = (method(db, self.method), contract(db, self.method));
        let own =
            Step { node: Node::Method(self.method), binding: Binding::Call, carry: Carry::all(), obeys_frame: true };
        let mut steps = vec![own];
        if let Some(receiver) =
            self.dispatch.filter(|it| class(db, *it).is_some_and(|it| !it.flags.contains(Flags::FINAL)))
        {
            steps.push(Step { node: Node::Overriders(self.method, receiver), obeys_frame: called.by_user, ..own });
        }
        if callee.is_static() || callee.is_constructor() {
            steps.extend(class_start(db, caller, self.method.class));
        }
        steps.extend(self.enums_given(db).into_iter().filter_map(|it| class_start(db, caller, it)));
        let names = called_by_constructor(db, self.method);
        if self.written.is_some() && !names.is_empty() {
            let hooks =
                overridden_in_build(db, caller.key(db)).iter().filter(|it| names.contains(&&*method(db, **it).name));
            let carry = Carry::WRITES | Carry::ASSUMES;
            steps.extend(hooks.map(|it| Step { carry, ..callback(Node::Overriders(*it, caller), Binding::Receiver) }));
        }
        if called.built_in && called.has_frame() {
            for (index, argument) in self.arguments.iter().enumerate() {
                let overriders = run_on_argument(db, self.method, index, argument).into_iter();
                steps.extend(
                    overriders.map(|it| Step { carry: Carry::WRITES, ..callback(it, Binding::Argument(index)) }),
                );
            }
        }
        if callee.is_constructor() && called.built_in && extends(db, self.method.class, ClassId::named(THROWABLE)) {
            let hook = nullary_method(db, ClassId::named(THROWABLE), "fillInStackTrace")
                .filter(|_| extends(db, caller, self.method.class));
            steps.extend(hook.map(|hook| callback(Node::Overriders(hook, caller), Binding::Call)));
        }
        if called.built_in && called.has_frame() && !callee.is_static() && !callee.is_constructor() {
            let node = Node::Hooks(self.method, self.dispatch.unwrap_or(caller));
            if crate::nodes::facts(db, node).calls().next().is_some() {
                steps.push(Step { carry: Carry::WRITES, ..callback(node, Binding::Receiver) });
            }
        }
        let says = |kind| called.cases.iter().flat_map(ContractCase::kinds).any(|it| *it == kind);
        if called.built_in && called.has_frame() && !says(ClauseKind::CallsNothing) {
            let mut reached = wrapped_streams(db, self.method, self.written);
            if says(ClauseKind::CallsAnything) {
                reached.extend(handed_code(db, self.written, caller));
                reached.push(Node::ObjectMethods(ClassId::named(OBJECT)));
            } else {
                self.add_callbacks(db, &mut steps);
            }
            steps.extend(reached.into_iter().map(|node| callback(node, Binding::Any)));
        }
        steps
    }

    /// A specified JDK method may compare, hash or print what it is given as a mere object, and what that contains.
    fn add_callbacks(&self, db: &dyn Db, steps: &mut Vec<Step>) {
        let callee = method(db, self.method);
        let has_contents = !callee.is_static() && !is_immutable(&Type::class(self.method.class));
        let mut reaches_any =
            has_contents && is_object_method(&callee.name) && self.dispatch.is_none_or(|it| !is_seen(db, it));
        let mut may_compare = false;
        for (index, (parameter, argument)) in callee.parameters.iter().zip(&self.arguments).enumerate() {
            let is_plain = |ty: &Type| is_immutable(ty) || matches!(ty, Type::Array(element) if is_immutable(element));
            if is_plain(&parameter.ty) {
                continue;
            }
            may_compare |= has_contents
                && !callee.flags.contains(Flags::MODEL)
                && may_be_sorted(db, self.dispatch.unwrap_or(self.method.class));
            match class_of(db, argument).filter(|it| is_seen(db, *it)) {
                Some(own) => steps.push(callback(Node::ObjectMethods(own), Binding::Argument(index))),
                None => reaches_any |= !is_plain(argument),
            }
        }
        let of_any_object = callback(Node::ObjectMethods(ClassId::named(OBJECT)), Binding::Any);
        steps.extend(reaches_any.then_some(of_any_object));
        steps.extend(may_compare.then(|| comparators(db)).flatten());
        // A heap compares its elements even to take one out.
        let heap = ClassId::named("java/util/PriorityQueue");
        let may_be_heap = |it: ClassId| extends(db, heap, it) || extends(db, it, heap);
        if callee.parameters.is_empty()
            && matches!(&*callee.name, "poll" | "remove")
            && self.dispatch.is_some_and(may_be_heap)
        {
            steps.extend(comparators(db).into_iter().chain([Step { carry: Carry::WRITES, ..of_any_object }]));
        }
    }
}

fn may_be_sorted(db: &dyn Db, id: ClassId) -> bool {
    let unsorted = ["java/util/List", "java/util/Deque", "java/util/HashSet", "java/util/HashMap"];
    (id.0 == OBJECT || is_kind_of_container(db, id)) && !supertypes(db, id).iter().any(|it| unsorted.contains(&&*it.0))
}

fn comparators(db: &dyn Db) -> Option<Step> {
    let comparator = class(db, ClassId::named(COMPARATOR))?;
    let compare = comparator.methods.iter().find(|it| it.name == "compare")?;
    Some(Step {
        carry: Carry::WRITES | Carry::ASSUMES,
        ..callback(Node::Overriders(compare.id, comparator.id), Binding::Any)
    })
}

fn callback(node: Node, binding: Binding) -> Step {
    Step { node, binding, carry: Carry::all(), obeys_frame: false }
}

/// What runs when the first argument, of this type, is turned into a string.
pub fn string_conversion(db: &dyn Db, operand: &Type) -> Option<Step> {
    let receiver = class_of(db, operand).filter(|_| !is_immutable(operand))?;
    Some(match nullary_method(db, receiver, "toString").filter(|_| is_seen(db, receiver)) {
        Some(_) => callback(Node::ObjectMethods(receiver), Binding::Argument(0)),
        None => callback(Node::ObjectMethods(ClassId::named(OBJECT)), Binding::Any),
    })
}

/// The interfaces that are initialized when a lambda of the type is made: those with a default method.
pub fn started_by_lambda(db: &dyn Db, ty: &Type) -> Vec<ClassId> {
    let above =
        ty.parts().iter().filter_map(Type::class_id).flat_map(|it| supertypes(db, it)).filter_map(|it| class(db, *it));
    above.filter(|it| it.methods.iter().any(|it| it.flags.contains(Flags::DEFAULT))).map(|it| it.id).collect()
}

/// The initialization that code in `caller` may start by using a static member or constructor of `used`.
pub fn class_start(db: &dyn Db, caller: ClassId, used: ClassId) -> Option<Step> {
    let is_interface = class(db, used).is_some_and(|it| it.kind == ClassKind::Interface);
    let has_started = caller == used || !is_interface && extends(db, caller, used);
    let step = Step { carry: Carry::WRITES | Carry::ASSUMES, ..callback(Node::StaticInitializers(used), Binding::Any) };
    (is_seen(db, used) && !has_started).then_some(step)
}
