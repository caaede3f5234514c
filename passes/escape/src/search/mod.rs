//! The search for every reference to a watched object.
//!
//! It walks backward from a root to the places where its objects are made, and forward from there to each use. It reads
//! only the members that those references reach. Order matters in one way: an object is free until it is handed over.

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
pub(crate) use slots::makes_instance;

use crate::graph::{Graph, Making, Node, Position, Slot, Step, StepKind, graph};
use crate::regions::{RegionId, Regions, Root};

/// What the search is for, which decides how far it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Whether the object of a node stays in its activation.
    Local(Owner, Node),
    /// Whether the object of a private field stays there. The search ends where other code may get it.
    Confined,
    /// The writes that no holder answers for, in the whole build. A holder answers only for the static roots of a
    /// static invariant, and for the instance fields of an instance invariant.
    Invariants { class: ClassId, is_static: bool },
    /// The writes after a class's initializer, in the whole build.
    Constant,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Findings {
    /// For a local or a confined field: that the object may get out. The rest is then incomplete.
    pub escapes: bool,
    /// Whether an unmodifiable view of it is made, which may go anywhere.
    pub is_wrapped: bool,
    pub writes: Vec<Write>,
    /// The loads of roots, and the calls of getters, whose activations answer for some write.
    pub unpacking: BTreeSet<Span>,
    /// The regions of which an object may be unmodifiable, and those of which one may not be.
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
    /// The shapes that have been stored in a slot of some object, each with whether all that is stored there has it.
    carried: BTreeSet<(Slot, Shape, bool)>,
    /// Set when `carried` or a frame's calls grow, so that facts which were handled before must be handled again.
    is_outdated: bool,
    /// The slots that are followed for every object, and how.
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
        // Giving up on an invariant is an error. Elsewhere it only costs a fact.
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

    /// The node may have the object.
    fn forward(&mut self, fact: Fact) {
        self.add(Direction::Forward, self.aged(fact));
    }

    /// Whatever the node has is such an object.
    fn backward(&mut self, fact: Fact) {
        self.add(Direction::Backward, fact);
    }

    fn add_if_typed(&mut self, direction: Direction, fact: Fact) {
        if self.fits(self.type_of(fact), fact.shape) {
            if direction == Direction::Forward { self.forward(fact) } else { self.backward(fact) }
        }
    }
}
