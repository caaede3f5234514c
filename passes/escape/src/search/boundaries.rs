//! Where an object leaves an activation: to its callers, to code outside the build, or to code that is not known.

use jvouch_effects::{Object, summary};
use jvouch_semantics::model::Flags;
use jvouch_semantics::{class, method, name_span, overridden_methods};

use super::*;
use crate::graph::{RESULT, THIS, has_code};
use crate::index::{callers, creations, is_constructing, later_writes};
use crate::kinds::{contains, is_library_state};

impl Search<'_> {
    fn is_private(&self, owner: Owner) -> bool {
        if let Owner::Method(id) = owner { method(self.db, id).flags.contains(Flags::PRIVATE) } else { true }
    }

    /// The calls that an open frame stands for, or `None` if the object escapes here and that ends the search.
    fn open_calls(&mut self, frame: FrameId) -> Option<Vec<(FrameId, Position)>> {
        let owner = self.frames[frame].owner;
        if (!self.is_private(owner) || matches!(self.goal, Goal::Local(..))) && self.escape() {
            return None;
        }
        Some(callers(self.db, owner).iter().map(|(caller, position)| (self.open_frame(*caller), *position)).collect())
    }

    /// Continues a trace in a caller of the open frame where it started. A caller that is one of the holder's own
    /// methods also answers for the object.
    fn trace_in_caller(&self, fact: Fact, (caller, at): (FrameId, Position), leak: Leak) -> Trace {
        let Frame { owner, graph, .. } = &self.frames[caller];
        let is_on_this = self.call_at(caller, at).is_some_and(|it| it.operands[0] == Some(THIS));
        let holder = match (fact.trace.tie, self.goal) {
            _ if graph.lambda_at(at).is_some() => None,
            (Tie::Held { holder: Holder::Static, .. }, Goal::Invariants { class, is_static: true }) => {
                (owner.class() == class).then_some(Holder::Static)
            }
            (Tie::Held { holder, .. }, Goal::Invariants { class, is_static: false }) => {
                let is_own = holder == Holder::Node(fact.frame, THIS) && extends(self.db, owner.class(), class);
                (is_own && is_on_this).then_some(Holder::Node(caller, THIS))
            }
            (Tie::Held { holder, .. }, Goal::Confined) => match holder {
                Holder::Static => Some(holder),
                _ => (holder == Holder::Node(fact.frame, THIS) && is_on_this).then_some(Holder::Node(caller, THIS)),
            },
            _ => None,
        };
        let held = holder.map(|holder| Trace { tie: Tie::Held { frame: caller, at, holder }, handover: None });
        held.unwrap_or(fact.trace.released(leak.span, leak.cause))
    }

    /// The trace of a getter's result. The logic unpacks the getter's receiver as if the caller had loaded the field
    /// itself.
    fn trace_of_getter(&self, fact: Fact, (caller, at): (FrameId, Position)) -> Option<Trace> {
        let (Tie::Held { at: load, holder, .. }, Goal::Invariants { .. }) = (fact.trace.tie, self.goal) else {
            return None;
        };
        let (Owner::Method(getter), call) = (self.frames[fact.frame].owner, self.call_at(caller, at)?) else {
            return None;
        };
        let StepKind::Load { slot: Slot::Field(root), .. } = self.step(fact.frame, load).kind else { return None };
        let (start, receiver) = match holder {
            Holder::Static => (jvouch_effects::Root::Statics, None),
            _ if holder == Holder::Node(fact.frame, THIS) => (jvouch_effects::Root::This, Some(call.operands[0]?)),
            _ => return None,
        };
        let is_known =
            |it: &Object| matches!(it, Object::Path(from, fields) if *from == start && fields.first() == Some(&root));
        let is_followed = call.targets.len() == 1
            && is_source(self.db, getter.class)
            && has_class_contract(self.db, getter.class)
            && overridden_methods(self.db, getter).is_empty()
            && summary(self.db, jvouch_effects::Node::Method(getter)).returns.iter().any(is_known);
        let tie = Tie::Held { frame: caller, at, holder: self.holder(caller, receiver) };
        is_followed.then_some(Trace { tie, handover: None })
    }

    /// The span to report for a fact: the step at which its trace started, or else the member's name.
    fn blame(&self, fact: Fact) -> Span {
        match fact.trace.tie {
            Tie::Held { frame, at, .. } => self.span(frame, at),
            Tie::Loose(_) => name_span(self.db, self.frames[fact.frame].owner).unwrap_or(Span::NOWHERE),
        }
    }

    pub(super) fn leave_by_result(&mut self, fact: Fact) {
        let is_open = self.frames[fact.frame].calls.is_empty();
        if is_open && matches!(self.goal, Goal::Local(..)) {
            return;
        }
        let Some(calls) =
            (if is_open { self.open_calls(fact.frame) } else { Some(self.frames[fact.frame].calls.clone()) })
        else {
            return;
        };
        let leak = Leak { span: self.blame(fact), cause: Cause::LetOut };
        if calls.is_empty() {
            self.leave_build(fact, leak);
        }
        for (frame, position) in calls {
            self.leave_callback(fact, frame, position);
            let Some(node) = self.call_at(frame, position).and_then(|it| it.result) else { continue };
            let leak =
                if leak.span == Span::NOWHERE { Leak { span: self.span(frame, position), ..leak } } else { leak };
            let handover = fact.trace.handover.filter(|it| it.frame != fact.frame);
            let trace = if is_open {
                self.trace_of_getter(fact, (frame, position))
                    .unwrap_or_else(|| self.trace_in_caller(fact, (frame, position), leak))
            } else {
                Trace { handover, ..fact.trace }
            };
            self.forward(Fact { frame, node, trace, ..fact });
        }
    }

    pub(super) fn leave_by_input(&mut self, fact: Fact, operand: usize) {
        let owner = self.frames[fact.frame].owner;
        let is_open = self.frames[fact.frame].calls.is_empty();
        let starts_here = fact.trace.handover.is_some_and(|it| it.frame == fact.frame);
        if is_open || starts_here {
            self.forward(fact);
        }
        let Some(calls) =
            (if is_open { self.open_calls(fact.frame) } else { Some(self.frames[fact.frame].calls.clone()) })
        else {
            return;
        };
        let leak = Leak { span: self.blame(fact), cause: if operand == 0 { Cause::LetOut } else { Cause::TakenIn } };
        if is_open && operand == 0 && !is_constructing(self.db, owner) {
            if matches!(owner, Owner::Method(id) if overridden_methods(self.db, id).iter().any(|it| !is_source(self.db, it.class)))
            {
                self.trace_instances(owner.class(), fact.shape, fact.trace.released(leak.span, leak.cause));
            }
            // Following the receiver back to every place that creates it would cost too much for the precision gained.
            if !fact.shape.is_itself() && !self.is_private(owner) && !self.holds_as_content(fact) {
                return self.publish_carriers(fact, leak.span);
            }
        }
        if calls.is_empty() {
            self.findings.modifiable.insert(fact.shape.region);
            self.leave_build(fact, leak);
        }
        for (frame, position) in calls {
            self.leave_callback(fact, frame, position);
            let node = match self.step(frame, position).kind {
                StepKind::Lend(node, _) => Some(node).filter(|_| operand == 0),
                _ => self.call_at(frame, position).and_then(|it| *it.operands.get(operand)?),
            };
            let Some(node) = node else { continue };
            let leak =
                if leak.span == Span::NOWHERE { Leak { span: self.span(frame, position), ..leak } } else { leak };
            let mut trace = if is_open { self.trace_in_caller(fact, (frame, position), leak) } else { fact.trace };
            if starts_here {
                trace.handover = Some(Handover { frame, at: position, operand, since: position });
            }
            self.backward(Fact { frame, node, trace, ..fact });
        }
    }

    fn holds_as_content(&self, fact: Fact) -> bool {
        contains(self.db, self.type_of(fact), &|it| {
            self.fits(it, fact.shape) || self.fits(it, fact.shape.at(Depth::Itself))
        })
    }

    /// Gives the shape to every instance of the class, starting from each place that creates one.
    pub(super) fn trace_instances(&mut self, id: ClassId, shape: Shape, trace: Trace) {
        for made in own_subtypes(self.db, id) {
            let constructors =
                class(self.db, made).into_iter().flat_map(|it| &it.methods).filter(|it| it.is_constructor());
            let starts = constructors.filter(|it| has_code(self.db, it.id)).map(|it| (Owner::Method(it.id), THIS));
            for (owner, node) in starts.chain(creations(self.db, made)) {
                let frame = self.open_frame(owner);
                self.backward(Fact { frame, node, shape, trace });
            }
        }
    }

    /// Handles a member that the build never calls. Outside code may call it, and then call any method of the object.
    fn leave_build(&mut self, fact: Fact, leak: Leak) {
        if self.is_private(self.frames[fact.frame].owner) {
            return;
        }
        let fact = fact.traced(fact.trace.released(leak.span, leak.cause));
        if !fact.shape.is_itself() {
            self.publish_carriers(fact, leak.span);
        }
        let shape = fact.shape.at(Depth::Itself);
        for id in self.classes_of(fact).into_iter().filter(|it| self.fits(&Type::class(*it), shape)).collect::<Vec<_>>()
        {
            for it in class(self.db, id).into_iter().flat_map(|it| &it.methods) {
                if !it.flags.intersects(Flags::PRIVATE | Flags::STATIC)
                    && !it.is_constructor()
                    && has_code(self.db, it.id)
                {
                    let frame = self.open_frame(Owner::Method(it.id));
                    self.forward(Fact { frame, node: THIS, shape, trace: fact.trace });
                }
            }
        }
    }

    /// Records that unknown code gets the fact's object.
    pub(super) fn lose(&mut self, fact: Fact, span: Span, cause: Cause) {
        if self.escape() || fact.node == RESULT && self.type_of(fact).is_void() {
            return;
        }
        let fact = fact.traced(fact.trace.released(span, cause));
        if !fact.shape.is_itself() {
            self.publish_carriers(fact, span);
        }
        let is_reachable = fact.shape.is_itself()
            || contains(self.db, self.type_of(fact), &|it| self.fits(it, fact.shape.at(Depth::Itself)));
        if let Some(leak) = fact.trace.leak().filter(|_| is_reachable) {
            self.lose_region(fact.shape.region, span, leak);
        }
    }

    /// Records the writes that become possible once unknown code has the region's objects. It may write their library
    /// state itself, and pass them to any code that writes their other fields.
    pub(super) fn lose_region(&mut self, start: RegionId, span: Span, leak: Leak) {
        for region in self.regions.reachable(start, |_| true) {
            for &read in &self.regions.all[region].reads {
                match read {
                    HeapField::Declared(id) if !is_library_state(self.db, read) && !read.is_model(self.db) => {
                        for span in later_writes(self.db, id) {
                            self.record(Write { field: Some(read), ..Write::unknown(region, span, leak) });
                        }
                    }
                    // Such state changes only with the fields that define it, which are read too.
                    _ if !is_library_state(self.db, read) && self.is_defined(read) => {}
                    _ => self.record(Write::unknown(region, span, leak)),
                }
            }
        }
    }

    fn is_defined(&self, read: HeapField) -> bool {
        match read {
            HeapField::State(id) => state_definitions(self.db, id, id.class).iter().any(|it| it.0 == id.class),
            _ => true,
        }
    }
}
