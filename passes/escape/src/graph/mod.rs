//! How references move within one member: its core, reduced to the steps that copy, store or write an object.

mod builder;
mod calls;
mod library;
mod values;

use std::ops::Range;

pub(crate) use calls::{has_code, is_called_by_library, targets};
use jvouch_contracts::HeapField;
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Span, Type};
use jvouch_semantics::tree::{LocalId, Owner};
use jvouch_semantics::{Db, OwnerKey};

/// A variable, or the value of an expression. It indexes [`Graph::nodes`].
pub(crate) type Node = usize;

/// The place of a step in source order. It indexes [`Graph::steps`].
pub(crate) type Position = usize;

/// The first two nodes of each graph.
pub(crate) const THIS: Node = 0;
pub(crate) const RESULT: Node = 1;

/// A place in an object that holds a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Slot {
    Field(FieldId),
    /// Anywhere inside an array or a library object, at any depth. For a function, its arguments and results.
    Content,
    /// The enclosing instance of an inner class.
    Outer(ClassId),
    /// A variable of this member that a local class captures. It is treated like a static field.
    Captured(Owner, LocalId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StepKind {
    Copy {
        to: Node,
        from: Node,
    },
    /// A copy that a library may make, if the types allow it.
    Pass {
        to: Node,
        from: Node,
    },
    /// A copy into a lambda that may run at any later time.
    Capture {
        to: Node,
        from: Node,
    },
    /// `to` is a view of `from`, and shares its state.
    View {
        to: Node,
        from: Node,
        is_writable: bool,
    },
    /// `Object.clone`
    Clone {
        to: Node,
        from: Node,
    },
    Make(Node, Making),
    /// A load from a slot. `object` is `None` if the slot is static.
    Load {
        to: Node,
        object: Option<Node>,
        slot: Slot,
    },
    Store {
        object: Option<Node>,
        slot: Slot,
        value: Node,
    },
    /// A store into the contents of a new object that has no alias yet.
    Fill {
        object: Node,
        value: Node,
    },
    /// `is_own` means that a cursor, such as an iterator, writes only its own state and not the collection behind it.
    Write {
        object: Option<Node>,
        field: HeapField,
        is_own: bool,
    },
    Call(Box<Call>),
    /// A library may call the methods of this type on the object, and those of `Object` on it and on its content.
    Lend(Node, ClassId),
    /// A library may pass the object as an argument to these callbacks of the build.
    Show(Node, Vec<jvouch_effects::Node>),

    /// Unknown code gets the object.
    Lose(Node),
    /// Separates the nodes that are declared before a loop or lambda from those inside it.
    Enter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Making {
    New,
    Unmodifiable,
    /// The result of a specified library method that does not promise a new object.
    Library,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Call {
    /// The members that it may run, of those whose code is known.
    pub targets: Vec<Owner>,
    /// The receiver, then the arguments.
    pub operands: Vec<Option<Node>>,
    pub result: Option<Node>,
    /// Whether a later build may add an overrider that keeps an argument.
    pub is_extensible: bool,
    /// The span of the call in core.
    pub span: Span,
}

/// One call as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub method: MethodId,
    /// The receiver, then the arguments.
    pub operands: Vec<Option<Node>>,
    /// The new object, for a constructor.
    pub result: Option<Node>,
    /// The position of the call's first step.
    pub position: Position,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub kind: StepKind,
    pub span: Span,
    pub is_conditional: bool,
    /// How many statements up to this one may throw or jump.
    pub exits: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NodeData {
    pub ty: Type,
    /// Where it is declared. If that is inside a loop, each iteration has a new variable.
    pub born: Position,
    /// Whether it has one value in each activation.
    pub is_stable: bool,
    /// The steps that mention it.
    pub steps: Vec<Position>,
}

/// Steps that may run more than once in one activation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Repeat {
    pub range: Range<Position>,
    pub kind: RepeatKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RepeatKind {
    Loop,
    /// A lambda that a library runs during the call that is given it, and does not keep.
    Callback,
    Lambda,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Graph {
    pub nodes: Vec<NodeData>,
    pub steps: Vec<Step>,
    /// The loops and lambdas, with inner ones before those that enclose them.
    pub repeats: Vec<Repeat>,
    /// `this`, then the parameters.
    pub inputs: Vec<Option<Node>>,
    pub locals: Vec<(LocalId, Node)>,
    /// Each object on which the member runs a constructor, with the constructor's class. Anonymous classes count too.
    pub creations: Vec<(ClassId, Node)>,
    /// The calls of methods that the sources do not declare.
    pub library_calls: Vec<Site>,
}

pub(crate) fn graph(db: &dyn Db, owner: Owner) -> &Graph {
    #[salsa::tracked]
    fn graph_query(db: &dyn Db, key: OwnerKey) -> Graph {
        builder::build(db, key.id(db))
    }
    graph_query(db, owner.key(db))
}

impl Graph {
    /// The loops and lambdas around a step, the innermost first.
    pub fn repeats_at(&self, position: Position) -> impl Iterator<Item = &Repeat> {
        self.repeats.iter().filter(move |it| it.range.contains(&position))
    }

    pub fn lambda_at(&self, position: Position) -> Option<&Repeat> {
        self.repeats_at(position).find(|it| it.kind != RepeatKind::Loop)
    }

    pub fn steps_of(&self, node: Node) -> impl Iterator<Item = (Position, &Step)> {
        self.nodes[node].steps.iter().map(|it| (*it, &self.steps[*it]))
    }

    pub fn calls(&self) -> impl Iterator<Item = (Position, &Call)> {
        let steps = self.steps.iter().enumerate();
        steps.filter_map(
            |(position, it)| if let StepKind::Call(call) = &it.kind { Some((position, &**call)) } else { None },
        )
    }
}

impl StepKind {
    fn nodes(&self) -> Vec<Node> {
        use StepKind::*;
        match *self {
            Copy { to, from }
            | Pass { to, from }
            | Capture { to, from }
            | View { to, from, .. }
            | Clone { to, from } => {
                vec![to, from]
            }
            Make(node, _) | Lend(node, _) | Show(node, _) | Lose(node) => vec![node],
            Load { to: node, object, .. } | Store { value: node, object, .. } => {
                object.into_iter().chain([node]).collect()
            }
            Enter => Vec::new(),
            Fill { object, value } => vec![object, value],
            Write { object, .. } => object.into_iter().collect(),
            Call(ref call) => call.operands.iter().flatten().copied().chain(call.result).collect(),
        }
    }
}
