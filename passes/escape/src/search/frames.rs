//! The activations that the search tells apart, so that a result goes back only to the call that it belongs to.

use jvouch_semantics::tree::Owner;

use super::*;
use crate::graph::{Call, RepeatKind, THIS};
use crate::moves::is_move;

/// An index into [`Search::frames`].
pub(crate) type FrameId = usize;

pub(super) struct Frame<'db> {
    pub owner: Owner,
    pub graph: &'db Graph,
    /// The calls that lead to this frame. Only recursion gives more than one. An *open* frame has none, and stands for
    /// every activation of its member.
    pub calls: Vec<(FrameId, Position)>,
}

impl<'db> Search<'db> {
    fn frame(&mut self, owner: Owner, call: Option<(FrameId, Position)>) -> FrameId {
        *self.frame_ids.entry((owner, call)).or_insert_with(|| {
            self.frames.push(Frame { owner, graph: graph(self.db, owner), calls: call.into_iter().collect() });
            self.frames.len() - 1
        })
    }

    pub(super) fn open_frame(&mut self, owner: Owner) -> FrameId {
        self.frame(owner, None)
    }

    pub(super) fn called_frame(&mut self, owner: Owner, caller: FrameId, position: Position) -> FrameId {
        let running =
            self.ancestors(caller).find(|it| self.frames[*it].owner == owner && !self.frames[*it].calls.is_empty());
        let Some(running) = running else { return self.frame(owner, Some((caller, position))) };
        if !self.frames[running].calls.contains(&(caller, position)) {
            self.frames[running].calls.push((caller, position));
            self.is_outdated = true;
        }
        running
    }

    /// The frame and its chain of callers, following the first call of each.
    fn ancestors(&self, frame: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(Some(frame), |it| self.frames[*it].calls.first().map(|it| it.0))
    }

    /// The step of an ancestor during which a step of the frame runs.
    pub(super) fn position_in(&self, ancestor: FrameId, frame: FrameId, position: Position) -> Option<Position> {
        let mut chain = std::iter::successors(Some((frame, position)), |it| self.frames[it.0].calls.first().copied());
        chain.find(|it| it.0 == ancestor).map(|it| it.1)
    }

    pub(super) fn step(&self, frame: FrameId, position: Position) -> &'db Step {
        &self.frames[frame].graph.steps[position]
    }

    /// The call at this step, or `None` if a library makes the call.
    pub(super) fn call_at(&self, frame: FrameId, position: Position) -> Option<&'db Call> {
        if let StepKind::Call(call) = &self.step(frame, position).kind { Some(call) } else { None }
    }

    pub(super) fn type_of(&self, fact: Fact) -> &'db Type {
        &self.frames[fact.frame].graph.nodes[fact.node].ty
    }

    /// The span to report for a step. A step from a class file has none, so the call that leads to it is used.
    pub(super) fn span(&self, frame: FrameId, position: Position) -> Span {
        let chain = std::iter::successors(Some((frame, position)), |it| self.frames[it.0].calls.first().copied());
        chain
            .map(|(frame, position)| self.step(frame, position).span)
            .find(|it| *it != Span::NOWHERE)
            .unwrap_or(Span::NOWHERE)
    }

    /// The object of a load or store, named in the outermost frame that has it.
    pub(super) fn holder(&self, frame: FrameId, object: Option<Node>) -> Holder {
        let Some(node) = object else { return Holder::Static };
        let Frame { graph, calls, .. } = &self.frames[frame];
        if !graph.nodes[node].is_stable {
            return Holder::Unknown;
        }
        let copied = graph.steps_of(node).find_map(|(_, it)| match it.kind {
            StepKind::Copy { to, from } if to == node => Some(from),
            _ => None,
        });
        let input = graph.inputs.iter().position(|it| *it == object);
        let given = |(caller, position): (FrameId, Position)| *self.call_at(caller, position)?.operands.get(input?)?;
        let keeps_receiver = |it: &(FrameId, Position)| it.0 == frame && node == THIS && given(*it) == object;
        match calls.split_first() {
            Some((_, recursive)) if !recursive.iter().all(keeps_receiver) => Holder::Unknown,
            Some((first, _)) if given(*first).is_some() => self.holder(first.0, given(*first)),
            _ if graph
                .steps_of(node)
                .filter(|it| matches!(it.1.kind, StepKind::Copy { to, .. } if to == node))
                .count()
                == 1
                && input.is_none() =>
            {
                self.holder(frame, copied)
            }
            _ => Holder::Node(frame, node),
        }
    }

    /// Whether a step uses the root of the same holder that answers for the fact, or of a holder that the object moves
    /// to.
    pub(super) fn is_same_holder(&self, fact: Fact, position: Position, object: Option<Node>) -> bool {
        let Tie::Held { frame, at, holder } = fact.trace.tie else { return false };
        let is_move = || is_move(self.frames[frame].graph, at.min(position), at.max(position));
        holder != Holder::Unknown && holder == self.holder(fact.frame, object)
            || frame == fact.frame && (at == position || is_move())
    }

    /// Whether the step runs before the object is handed to its holder.
    pub(super) fn is_early(&self, fact: Fact, position: Position) -> bool {
        let handover = fact.trace.handover.filter(|it| self.frames[it.frame].calls.len() <= 1);
        handover.is_some_and(|handover| {
            let graph = self.frames[handover.frame].graph;
            let may_run_later =
                |at| graph.repeats_at(at).any(|it| it.kind == RepeatKind::Lambda && !it.range.contains(&handover.at));
            self.position_in(handover.frame, fact.frame, position)
                .is_some_and(|at| at < handover.since && !may_run_later(at))
        })
    }

    /// Whether the step is the object's only handover, which need not be followed again.
    pub(super) fn is_handover(&self, fact: Fact, position: Position, operand: usize) -> bool {
        let expected = Handover { frame: fact.frame, at: position, operand, since: position };
        fact.trace.handover == Some(expected) && self.frames[fact.frame].calls.len() <= 1
    }

    /// The fact for an object that starts to be watched, or to hold a watched one, at this step.
    pub(super) fn handed_over(&self, fact: Fact, position: Position, operand: usize) -> Fact {
        if self.is_early(fact, position) {
            return fact;
        }
        let handover = Handover { frame: fact.frame, at: position, operand, since: position };
        fact.traced(Trace { handover: Some(handover), ..fact.trace })
    }

    /// Weakens the fact if its node outlives the loop iteration or lambda call in which its trace started.
    pub(super) fn aged(&self, mut fact: Fact) -> Fact {
        let graph = self.frames[fact.frame].graph;
        let outlived = |position| graph.repeats_at(position).filter(|it| graph.nodes[fact.node].born < it.range.start);
        if let Some(handover) = fact.trace.handover.as_mut().filter(|it| it.frame == fact.frame) {
            handover.since = outlived(handover.at).map(|it| it.range.start).fold(handover.since, Position::min);
        }
        if let Tie::Held { frame, at, holder } = fact.trace.tie
            && frame == fact.frame
            && outlived(at).any(|it| it.kind != RepeatKind::Loop || holder == Holder::Unknown)
        {
            fact.trace = fact.trace.loosened(self.span(frame, at), Cause::LetOut);
        }
        fact
    }
}
