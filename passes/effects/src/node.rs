//! The vertices and edges of the call graph.

use jvouch_semantics::model::{ClassId, MethodId, Span};
use jvouch_semantics::tree::Owner;

/// Something that has a summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    /// This exact method and its contract, without its overriders.
    Method(MethodId),
    /// The build's overriders and lambdas for a method, on instances of a class.
    Overriders(MethodId, ClassId),
    /// The build's overriders that a library's method may call on its receiver, an instance of a class.
    Hooks(MethodId, ClassId),
    /// The build's implementations of the methods of a library's type, on instances of a class.
    Implementers {
        of: ClassId,
        receiver: ClassId,
        usage: Usage,
    },
    /// The user code that a library's instance of the class may hold and call.
    Held(ClassId, Usage),
    /// A lambda, identified by the span of its expression.
    Lambda(Owner, Span),
    /// The lambdas that implement a method, in one member and the classes inside it. The node can be named without
    /// type-checking the member.
    Lambdas(Owner, MethodId),
    /// The functions that one such member passes to libraries, which may combine them into a function of this type.
    Combined(Owner, ClassId),
    InstanceInitializers(ClassId),
    /// The static initializers of a class and of its superclasses.
    StaticInitializers(ClassId),
    /// The static initializers of every class.
    AnyInitializer,
    Invariants(ClassId),
    /// The build's `equals`, `hashCode`, `toString` and `compareTo` for instances of a class.
    ObjectMethods(ClassId),
    /// All the code of the build that a library may run.
    Callbacks,
    /// Stands for all code with no specs that reaches too much to be summarised.
    Widened,
    /// A lambda, or a part of a local class, in a dependency's top-level class.
    Shipped(ClassId, u32),
}

/// Which methods of an object a library may call, judged by their built-in frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Usage {
    /// Those that change nothing.
    Reads,
    /// Those that change only the object itself, as advancing a cursor does.
    Advances,
    Changes,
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
    /// They are the receiver and the arguments of the call.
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

impl Node {
    /// The class whose code it is, or on whose instances it runs.
    pub(crate) fn class(self) -> Option<ClassId> {
        Some(match self {
            Node::Method(id) => id.class,
            Node::Lambda(owner, _) | Node::Lambdas(owner, _) | Node::Combined(owner, _) => owner.class(),
            Node::Overriders(_, id)
            | Node::Hooks(_, id)
            | Node::Implementers { receiver: id, .. }
            | Node::Held(id, _)
            | Node::InstanceInitializers(id)
            | Node::StaticInitializers(id)
            | Node::Invariants(id)
            | Node::ObjectMethods(id)
            | Node::Shipped(id, _) => id,
            Node::AnyInitializer | Node::Callbacks | Node::Widened => return None,
        })
    }
}

impl Step {
    pub(crate) fn callback(node: Node, binding: Binding) -> Step {
        // A class initializer runs once, so what it reads does not make a result vary.
        let is_initializer = matches!(node, Node::StaticInitializers(_) | Node::AnyInitializer);
        let carry = if is_initializer { Carry::all() - Carry::READS } else { Carry::all() };
        Step { node, binding, carry, obeys_frame: false }
    }
}
