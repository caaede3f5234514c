//! The search for every reference to a watched object.
//!
//! It walks backward from a root to the places where its objects are created, and forward from there to each use. It
//! reads only the members that those references reach. It ignores the order of steps, except that an object may be
//! written freely until it is handed to its holder.

mod backward;
mod boundaries;
mod callbacks;
mod dependencies;
mod facts;
mod forward;
mod frames;
mod slots;

use std::collections::{BTreeSet, VecDeque};

use facts::*;
pub(crate) use facts::{Cause, Leak, Write};
use frames::{Frame, FrameId};
use jvouch_contracts::*;
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, Span, Type};
use jvouch_semantics::tree::Owner;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Graph, Making, Node, Position, Slot, Step, StepKind, graph};
use crate::regions::{RegionId, Regions, Root};

/// What the search is for, which decides how far it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Whether the object of a node stays in its activation.
    Local(Owner, Node),
    /// Whether the object in a private field stays confined to it. The search stops where other code may get the
    /// object.
    Confined,
    /// Finds the writes in the whole build that no holder *answers for*, meaning that no holder is unpacked to have its
    /// invariant proved again. A holder answers only for the static roots of a static invariant, and for the instance
    /// fields of an instance invariant.
    Invariants { class: ClassId, is_static: bool },
    /// The writes after a class's initializer, in the whole build.
    Constant,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Findings {
    /// Whether the object of a local or a confined field may escape. If so, the other findings are incomplete.
    pub escapes: bool,
    /// Whether an unmodifiable view of it is made, which may go anywhere.
    pub is_wrapped: bool,
    pub writes: Vec<Write>,
    /// The loads of roots and the calls of getters at which the holder must be unpacked, because they lead to a write.
    pub unpacking: BTreeSet<Span>,
    /// The regions that may contain an unmodifiable object, and those that may contain a modifiable one.
    unmodifiable: BTreeSet<RegionId>,
    modifiable: BTreeSet<RegionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Direction {
    Forward,
    Backward,
}

pub(crate) struct Search<'db> {
    db: &'db dyn Db,
    goal: Goal,
    regions: &'db Regions,
    frames: Vec<Frame<'db>>,
    frame_ids: FxHashMap<(Owner, Option<(FrameId, Position)>), FrameId>,
    /// The shapes that have been stored in a slot of some object, each with whether every value stored there has that
    /// shape.
    carried: BTreeSet<(Slot, Shape, bool)>,
    /// Set when `carried` or a frame's calls grow, so that facts which were handled before must be handled again.
    is_outdated: bool,
    /// The slots that are followed for all objects at once, each with the shape, direction and leak that it was
    /// followed with.
    followed: FxHashSet<(Slot, Shape, Direction, Option<Leak>)>,
    known: FxHashSet<(Direction, Fact)>,
    /// In the order of their discovery.
    facts: Vec<(Direction, Fact)>,
    pending: VecDeque<(Direction, Fact)>,
    findings: Findings,
}

pub(crate) fn search(db: &dyn Db, regions: &Regions, goal: Goal) -> Findings {
    let (frames, frame_ids, carried, followed, known, facts, pending, findings) = Default::default();
    let mut search = Search {
        db,
        goal,
        regions,
        frames,
        frame_ids,
        carried,
        is_outdated: false,
        followed,
        known,
        facts,
        pending,
        findings,
    };
    search.start();
    search.run();
    let Findings { writes, unmodifiable, modifiable, .. } = &mut search.findings;
    writes.retain(|it| {
        !regions.all[it.region].is_root() || modifiable.contains(&it.region) || !unmodifiable.contains(&it.region)
    });
    search.findings
}

impl Search<'_> {
    fn start(&mut self) {
        if let Goal::Local(owner, node) = self.goal {
            let frame = self.open_frame(owner);
            let tie = Tie::Held { frame, at: self.frames[frame].graph.nodes[node].born, holder: Holder::Static };
            return self.backward(Fact { frame, node, shape: Shape::of(0), trace: Trace { tie, handover: None } });
        }
        if let Goal::Invariants { class, .. } = self.goal
            && !is_source(self.db, class)
        {
            self.start_at_unread_methods(class);
        }
        for (root, region) in self.regions.roots() {
            let leak = Leak { span: self.regions.all[region].clause, cause: Cause::Foreign };
            match (root, self.goal) {
                (Root::Slot(slot), _) => self.follow(slot, Shape::of(region), Direction::Backward, None),
                (Root::Holder, Goal::Invariants { class, .. }) => {
                    self.trace_instances(class, Shape::of(region), Trace::loose(leak.span, leak.cause))
                }
                _ => self.lose_region(region, leak.span, leak),
            }
        }
    }

    fn run(&mut self) {
        // Giving up on an invariant is reported as an error, so it gets a larger budget. Elsewhere it only loses
        // precision.
        let budget = if matches!(self.goal, Goal::Invariants { .. }) { 200_000 } else { 4_000 };
        while !self.findings.escapes {
            if self.facts.len() > budget {
                return self.give_up();
            }
            match self.pending.pop_front() {
                Some((Direction::Forward, fact)) => self.follow_uses(fact),
                Some((Direction::Backward, fact)) => self.follow_sources(fact),
                None if std::mem::take(&mut self.is_outdated) => self.pending.extend(&self.facts),
                None => return,
            }
        }
    }

    fn give_up(&mut self) {
        self.escape();
        for (_, region) in self.regions.roots() {
            let span = self.regions.all[region].clause;
            self.findings.modifiable.insert(region);
            self.record(Write::unknown(region, span, Leak { span, cause: Cause::Untraced }));
        }
    }

    fn is_whole_build(&self) -> bool {
        matches!(self.goal, Goal::Invariants { .. } | Goal::Constant)
    }

    /// Notes that other code may get the object. Returns whether that settles the search.
    fn escape(&mut self) -> bool {
        self.findings.escapes |= !self.is_whole_build();
        self.findings.escapes
    }

    fn record(&mut self, write: Write) {
        if !self.findings.writes.contains(&write) {
            self.findings.writes.push(write);
        }
    }

    fn add(&mut self, direction: Direction, fact: Fact) {
        if self.known.insert((direction, fact)) {
            self.facts.push((direction, fact));
            self.pending.push_back((direction, fact));
        }
    }

    /// Adds the fact that the node may refer to the object, to be followed forward to its uses.
    fn forward(&mut self, fact: Fact) {
        self.add(Direction::Forward, self.aged(fact));
    }

    /// Adds the fact that every value of the node is such an object, to be followed backward to its sources.
    fn backward(&mut self, fact: Fact) {
        self.add(Direction::Backward, fact);
    }

    fn add_if_typed(&mut self, direction: Direction, fact: Fact) {
        if self.fits(self.type_of(fact), fact.shape) {
            if direction == Direction::Forward { self.forward(fact) } else { self.backward(fact) }
        }
    }
}
