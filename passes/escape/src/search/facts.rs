//! What the search knows of a node: how it relates to a watched object, and how it came by that object.

use jvouch_contracts::HeapField;
use jvouch_semantics::model::{ClassId, Span};
use jvouch_semantics::tree::Owner;

use super::frames::FrameId;
use crate::graph::{Node, Position};
use crate::regions::RegionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Depth {
    Itself,
    /// The node holds the object, in a slot at some depth.
    Holds,
    /// It holds it, and whatever else of its type is stored there is watched too.
    Collects,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Shape {
    pub region: RegionId,
    /// The object's class, if it is only a view of a watched object.
    pub view: Option<ClassId>,
    pub depth: Depth,
}

impl Shape {
    pub fn of(region: RegionId) -> Shape {
        Shape { region, view: None, depth: Depth::Itself }
    }

    pub fn at(self, depth: Depth) -> Shape {
        Shape { depth, ..self }
    }

    pub fn is_itself(self) -> bool {
        self.depth == Depth::Itself
    }

    /// The shape of an object in which this one is stored.
    pub fn wrapped(self) -> Shape {
        self.at(self.depth.max(Depth::Holds))
    }
}

/// The object whose field is the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Static,
    /// The object in a node that is never reassigned.
    Node(FrameId, Node),
    Unknown,
}

/// How an object got a reference that no holder answers for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Cause {
    LetOut,
    TakenIn,
    Shared,
    Cloned,
    Captured,
    /// The object comes from a root that no holder answers for.
    Foreign,
    /// The object is passed to code that assumes the holder's invariants.
    Reentered,
    /// The search gave up.
    Untraced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Leak {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tie {
    /// The step at `at` used the root, in an activation that is still running and has unpacked the holder.
    Held {
        frame: FrameId,
        at: Position,
        holder: Holder,
    },
    Loose(Leak),
}

/// The step that hands an object to its holder. Before that step, no invariant reads the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handover {
    pub frame: FrameId,
    pub at: Position,
    /// The call operand that is the object, or that contains it.
    pub operand: usize,
    /// Steps before this position run before the handover. It is less than `at` if a loop may repeat both on the same
    /// object.
    pub since: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Trace {
    pub tie: Tie,
    pub handover: Option<Handover>,
}

impl Trace {
    /// Marks the trace as leaked here, unless it has an earlier leak.
    pub fn loosened(self, span: Span, cause: Cause) -> Trace {
        let tie = if let Tie::Loose(_) = self.tie { self.tie } else { Tie::Loose(Leak { span, cause }) };
        Trace { tie, ..self }
    }

    /// Marks the trace as leaked and drops its handover, for a reference that may be used at any time.
    pub fn released(self, span: Span, cause: Cause) -> Trace {
        Trace { handover: None, ..self.loosened(span, cause) }
    }

    pub fn loose(span: Span, cause: Cause) -> Trace {
        Trace { tie: Tie::Loose(Leak { span, cause }), handover: None }
    }

    pub fn leak(self) -> Option<Leak> {
        if let Tie::Loose(leak) = self.tie { Some(leak) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fact {
    pub frame: FrameId,
    pub node: Node,
    pub shape: Shape,
    pub trace: Trace,
}

impl Fact {
    pub fn on(self, node: Node) -> Fact {
        Fact { node, ..self }
    }

    pub fn shaped(self, shape: Shape) -> Fact {
        Fact { shape, ..self }
    }

    pub fn traced(self, trace: Trace) -> Fact {
        Fact { trace, ..self }
    }
}

/// A step that may change the state that is read from a watched object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Write {
    pub region: RegionId,
    pub span: Span,
    /// The field that is written, or `None` if unknown code gets the object here or the search gave up.
    pub field: Option<HeapField>,
    pub leak: Option<Leak>,
    pub is_through_view: bool,
    /// The member that writes, if the object is its `this`.
    pub of_this: Option<Owner>,
    /// The step of the search's first frame that leads to the write, and whether it is the write itself.
    pub first_step: Option<(Position, bool)>,
}

impl Write {
    pub fn unknown(region: RegionId, span: Span, leak: Leak) -> Write {
        Write { region, span, field: None, leak: Some(leak), is_through_view: false, of_this: None, first_step: None }
    }
}
