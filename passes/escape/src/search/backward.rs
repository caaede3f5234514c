//! From a node whose object is watched to the places where that object comes from.

use jvouch_semantics::owners;

use super::*;
use crate::graph::{Call, RESULT, is_called_by_library};
use crate::kinds::{is_cursor, takes_any_object};

impl<'db> Search<'db> {
    pub(super) fn follow_sources(&mut self, fact: Fact) {
        let graph = self.frames[fact.frame].graph;
        for (position, step) in graph.steps_of(fact.node) {
            self.follow_source(fact, position, &step.kind);
        }
        if let Some(operand) = graph.inputs.iter().position(|it| *it == Some(fact.node)) {
            self.leave_by_input(fact, operand);
        }
    }

    fn follow_source(&mut self, fact: Fact, position: Position, step: &'db StepKind) {
        let (node, span) = (fact.node, self.span(fact.frame, position));
        match *step {
            StepKind::Copy { to, from } if to == node => self.backward(fact.on(from)),
            StepKind::Pass { to, from } if to == node => self.add_if_typed(Direction::Backward, fact.on(from)),
            StepKind::Capture { to, from } if to == node => {
                self.backward(fact.on(from).traced(fact.trace.released(span, Cause::Captured)))
            }
            StepKind::View { to, from, .. } if to == node => self.show(fact, from),
            StepKind::Clone { to, from } if to == node => {
                let original = fact.on(from).traced(fact.trace.loosened(span, Cause::Cloned));
                for &(slot, child) in self.edges(fact.shape) {
                    self.carry(slot, Shape::of(child), true);
                    self.backward(original.shaped(Shape::of(child).at(Depth::Collects)));
                }
                if fact.shape.depth == Depth::Collects {
                    self.backward(original);
                }
            }
            StepKind::Fill { object, value } if object == node => {
                let children = self.edges(fact.shape).iter().filter(|it| it.0 == Slot::Content);
                for shape in children.map(|it| Shape::of(it.1).at(Depth::Collects)).chain([fact.shape]) {
                    self.collect(fact.shaped(shape), position, Slot::Content, value);
                }
            }
            StepKind::Make(_, making) => self.arrive(fact, position, making),
            StepKind::Load { to, object, slot } if to == node => self.load(fact, position, object, slot),
            StepKind::Call(ref call) if call.result == Some(node) => self.enter_by_result(fact, position, call),
            _ => {}
        }
    }

    /// Follows a view back to the object behind it, with which it shares its state and contents.
    fn show(&mut self, fact: Fact, shown: Node) {
        let has_own_state = class_of(self.db, self.type_of(fact)).is_some_and(|it| is_cursor(self.db, it));
        if !fact.shape.is_itself() {
            self.add_if_typed(Direction::Backward, fact.on(shown));
        } else if !has_own_state || self.is_whole_build() {
            self.backward(self.as_view(fact.on(shown)));
        }
    }

    pub(super) fn arrive(&mut self, fact: Fact, position: Position, making: Making) {
        let (graph, region) = (self.frames[fact.frame].graph, fact.shape.region);
        let is_view =
            graph.steps_of(fact.node).any(|(_, it)| matches!(it.kind, StepKind::View { to, .. } if to == fact.node));
        match making {
            Making::Unmodifiable if fact.shape.is_itself() => self.findings.unmodifiable.insert(region),
            _ => self.findings.modifiable.insert(region),
        };
        match making {
            Making::Unknown => self.lose(fact, self.span(fact.frame, position), Cause::TakenIn),
            // A library may give the same object to others.
            Making::Library if fact.shape.is_itself() && !is_view => {
                self.lose(fact, self.span(fact.frame, position), Cause::TakenIn)
            }
            Making::Unmodifiable if fact.shape.is_itself() => _ = self.escape(),
            Making::New if !fact.shape.is_itself() => self.enter_function(fact, position),
            Making::Library if fact.shape.is_itself() && matches!(self.goal, Goal::Local(..)) => _ = self.escape(),
            _ => {}
        }
        self.forward(fact);
    }

    /// Follows a newly created object into its methods if it is a function, because a library may pass them its
    /// contents.
    fn enter_function(&mut self, fact: Fact, position: Position) {
        let (db, span) = (self.db, self.span(fact.frame, position));
        let mut made = self.frames[fact.frame].graph.creations.iter().filter(|it| it.1 == fact.node);
        let Some(&(id, _)) = made.next_back().filter(|it| !is_in_jdk(db, it.0) && takes_any_object(db, it.0)) else {
            return;
        };
        if !is_source(db, id) {
            return self.lose(fact, span, Cause::LetOut);
        }
        let trace = fact.trace.released(span, Cause::LetOut);
        let members = supertypes(db, id).iter().filter(|it| is_source(db, **it)).flat_map(|it| owners(db, *it));
        for member in members.filter(|it| is_called_by_library(db, it.owner)) {
            let frame = self.open_frame(member.owner);
            for shape in [fact.shape, fact.shape.at(Depth::Itself)] {
                for &node in self.frames[frame].graph.inputs[1..].iter().flatten() {
                    self.add_if_typed(Direction::Forward, Fact { frame, node, shape, trace });
                }
                if fact.shape.depth == Depth::Collects {
                    self.add_if_typed(Direction::Backward, Fact { frame, node: RESULT, shape, trace });
                }
            }
        }
    }

    fn enter_by_result(&mut self, fact: Fact, position: Position, call: &'db Call) {
        if call.is_extensible && self.escape() {
            return;
        }
        for &target in &call.targets {
            let frame = self.called_frame(target, fact.frame, position);
            self.backward(Fact { frame, node: RESULT, ..fact });
        }
    }
}
