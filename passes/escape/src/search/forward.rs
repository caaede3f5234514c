//! From a node that may have a watched object to its uses.

use itertools::Itertools;
use jvouch_effects::summary;
use jvouch_semantics::model::MethodId;
use jvouch_semantics::{class, overridden_methods};

use super::*;
use crate::graph::{Call, RESULT, THIS, has_code};
use crate::kinds::is_library_state;

impl<'db> Search<'db> {
    pub(super) fn follow_uses(&mut self, fact: Fact) {
        for &(slot, child) in self.edges(fact.shape) {
            if slot == Slot::Content {
                self.add_if_typed(Direction::Forward, fact.shaped(Shape::of(child).at(Depth::Collects)));
            }
        }
        for (position, step) in self.frames[fact.frame].graph.steps_of(fact.node) {
            self.follow_use(fact, position, &step.kind);
        }
        if fact.node == RESULT {
            self.leave_by_result(fact);
        }
    }

    /// The regions that the slots of a watched object lead to.
    pub(super) fn edges(&self, shape: Shape) -> &'db [(Slot, RegionId)] {
        if shape.is_itself() { &self.regions.all[shape.region].edges } else { &[] }
    }

    fn follow_use(&mut self, fact: Fact, position: Position, step: &'db StepKind) {
        let (node, shape, span) = (fact.node, fact.shape, self.span(fact.frame, position));
        match *step {
            StepKind::Copy { to, from } if from == node => self.forward(fact.on(to)),
            StepKind::Pass { to, from } if from == node => self.add_if_typed(Direction::Forward, fact.on(to)),
            StepKind::Capture { to, from } if from == node => {
                self.forward(fact.on(to).traced(fact.trace.released(span, Cause::Captured)))
            }
            StepKind::View { to, from, is_writable: true } if from == node => match shape.depth {
                Depth::Itself => self.forward(self.as_view(fact.on(to))),
                Depth::Collects => self.add_if_typed(Direction::Forward, fact.on(to)),
                Depth::Holds => {}
            },
            StepKind::View { from, .. } if from == node => self.findings.is_wrapped = true,
            StepKind::Clone { to, from } if from == node => self.clone_object(fact, to, span),
            StepKind::Load { to, object, slot } if object == Some(node) => self
                .slot_shapes(fact, slot, false)
                .into_iter()
                .for_each(|it| self.add_if_typed(Direction::Forward, fact.on(to).shaped(it))),
            StepKind::Store { object, slot, value } => {
                if value == node {
                    self.store(fact, position, object, slot);
                }
                if object == Some(node) {
                    self.collect(fact, position, slot, value);
                }
            }
            StepKind::Fill { object, value } if value == node && !self.is_handover(fact, position, 1) => {
                self.add_if_typed(Direction::Forward, fact.on(object).shaped(shape.wrapped()))
            }

            StepKind::Write { field, is_own, .. } if shape.is_itself() && !(is_own && shape.view.is_some()) => {
                self.write(fact, position, field)
            }
            StepKind::Call(ref call) => self.enter(fact, position, call),
            StepKind::Lend(_, declared) => self.lend(fact, position, declared),
            StepKind::Show(_, ref callbacks) => self.show_to(fact, position, callbacks),
            StepKind::Lose(_) if !self.is_given_to_holder(fact, position) => self.lose(fact, span, Cause::LetOut),
            _ => {}
        }
    }

    pub(super) fn as_view(&self, fact: Fact) -> Fact {
        let class = class_of(self.db, self.type_of(fact)).unwrap_or(ClassId::named(OBJECT));
        fact.shaped(Shape { view: Some(class), ..fact.shape })
    }

    /// A shallow copy holds all that the original does.
    fn clone_object(&mut self, fact: Fact, copy: Node, span: Span) {
        let copy = fact.on(copy).traced(fact.trace.loosened(span, Cause::Cloned));
        for &(slot, child) in self.edges(fact.shape) {
            self.carry(slot, Shape::of(child), false);
            self.forward(copy.shaped(Shape::of(child).wrapped()));
        }
        if !fact.shape.is_itself() {
            self.forward(copy);
        }
    }

    pub(super) fn write(&mut self, fact: Fact, position: Position, field: HeapField) {
        let (db, region) = (self.db, fact.shape.region);
        let changes = |read: &HeapField| {
            let is_blurred =
                field == HeapField::Hidden || !matches!(field, HeapField::Declared(_)) || *read == HeapField::Hidden;
            field.covers(*read) || is_blurred && is_library_state(db, field) && is_library_state(db, *read)
        };
        if self.regions.all[region].reads.iter().any(changes) && !self.is_early(fact, position) {
            let is_local = matches!(self.goal, Goal::Local(..));
            if let (Tie::Held { frame, at, .. }, false) = (fact.trace.tie, is_local) {
                self.findings.unpacking.insert(self.call_at(frame, at).map_or(self.step(frame, at).span, |it| it.span));
            }
            self.record(Write {
                region,
                span: self.span(fact.frame, position),
                field: Some(field),
                leak: fact.trace.leak().or_else(|| self.reentry_by_callback(fact, position)),
                is_through_view: fact.shape.view.is_some(),
                of_this: (fact.node == THIS).then_some(self.frames[fact.frame].owner),
                first_step: self
                    .position_in(0, fact.frame, position)
                    .filter(|_| is_local)
                    .map(|it| (it, fact.frame == 0)),
            });
        }
    }

    fn enter(&mut self, fact: Fact, position: Position, call: &'db Call) {
        for operand in call.operands.iter().positions(|it| *it == Some(fact.node)) {
            let is_indirect = matches!(self.goal, Goal::Local(..)) && !fact.shape.is_itself();
            if self.is_handover(fact, position, operand)
                || (is_indirect || call.is_extensible && operand > 0) && self.escape()
            {
                continue;
            }
            for &target in &call.targets {
                self.enter_member(fact, position, target, operand, call.operands[0]);
            }
        }
    }

    fn enter_member(&mut self, fact: Fact, position: Position, target: Owner, operand: usize, receiver: Option<Node>) {
        if operand == 0 && !self.fits(&Type::class(target.class()), fact.shape) {
            return;
        }
        let frame = self.called_frame(target, fact.frame, position);
        let Some(&Some(node)) = self.frames[frame].graph.inputs.get(operand) else { return };
        let trace = match self.reenters(fact, target, receiver) {
            true => fact.trace.loosened(self.span(fact.frame, position), Cause::Reentered),
            false => fact.trace,
        };
        self.forward(Fact { frame, node, trace, ..fact });
    }

    /// Whether the callee may assume the holder's invariants while its caller has the holder unpacked.
    fn reenters(&self, fact: Fact, target: Owner, receiver: Option<Node>) -> bool {
        let (Goal::Invariants { class, is_static }, Tie::Held { holder, .. }, Owner::Method(id)) =
            (self.goal, fact.trace.tie, target)
        else {
            return false;
        };
        let is_unpacked_there = match is_static {
            true => id.class == class,
            false => {
                jvouch_contracts::extends(self.db, id.class, class)
                    && holder != Holder::Unknown
                    && receiver.is_some()
                    && holder == self.holder(fact.frame, receiver)
            }
        };
        !is_unpacked_there && summary(self.db, jvouch_effects::Node::Method(id)).assumes.contains_key(&class)
    }

    /// Finds a callback that assumes the holder's invariants. It may be proved separately from the method that holds
    /// the reference, and so not know that the holder is unpacked.
    fn reentry_by_callback(&self, fact: Fact, position: Position) -> Option<Leak> {
        let (Goal::Invariants { class, .. }, Tie::Held { frame, at, .. }) = (self.goal, fact.trace.tie) else {
            return None;
        };
        let (graph, own) = (self.frames[frame].graph, self.position_in(frame, fact.frame, position)?);
        let assumes = |it: &Owner| matches!(it, Owner::Method(id) if summary(self.db, jvouch_effects::Node::Method(*id)).assumes.contains_key(&class));
        let callbacks =
            graph.repeats_at(own).filter(|it| it.kind == crate::graph::RepeatKind::Callback && !it.range.contains(&at));
        let mut steps = callbacks.flat_map(|it| &graph.steps[it.range.clone()]);
        steps
            .find(|it| matches!(&it.kind, StepKind::Call(call) if call.targets.iter().any(assumes)))
            .map(|it| Leak { span: it.span, cause: Cause::Reentered })
    }

    /// A library may run the build's overriders on the object, or on one that holds it.
    fn lend(&mut self, fact: Fact, position: Position, declared: ClassId) {
        let db = self.db;
        let is_called = |it: &MethodId| {
            !is_source(db, it.class) && (extends(db, declared, it.class) || it.class.0 == crate::kinds::COMPARABLE)
        };
        for id in self.classes_of(fact) {
            let methods = class(db, id).into_iter().flat_map(|it| &it.methods).map(|it| it.id);
            for overrider in methods.filter(|it| overridden_methods(db, *it).iter().any(is_called) && has_code(db, *it))
            {
                let inner = if self.fits(&Type::class(id), fact.shape.at(Depth::Itself)) {
                    Depth::Itself
                } else {
                    fact.shape.depth
                };
                self.enter_member(fact.shaped(fact.shape.at(inner)), position, Owner::Method(overrider), 0, None);
            }
        }
    }

    /// The classes of the sources whose code may run on the watched object, or on an object that holds it in a field.
    pub(super) fn classes_of(&self, fact: Fact) -> Vec<ClassId> {
        let (db, ty) = (self.db, self.type_of(fact));
        let region = &self.regions.all[fact.shape.region];
        // The elements of a ghost sequence have no type, so use the classes that declare the fields read from them.
        let declaring =
            region.reads.iter().filter_map(|it| if let HeapField::Declared(id) = it { Some(id.class) } else { None });
        let known = region.ty.class_id().filter(|it| it.0 != OBJECT);
        let watched = declaring.filter(|_| known.is_none()).chain(known).filter(|_| fact.shape.view.is_none());
        let carriers = self.carrier_classes(fact.shape).filter(|_| !fact.shape.is_itself());
        let is_there = |it: &ClassId| {
            let is_it = |ty: &Type| crate::kinds::may_be(db, ty, &Type::class(*it));
            is_it(ty) || !fact.shape.is_itself() && crate::kinds::contains(db, ty, &is_it)
        };
        let below = watched.chain(carriers).unique().flat_map(|it| own_subtypes(db, it)).filter(is_there);
        below.flat_map(|it| supertypes(db, it)).copied().filter(|it| is_source(db, *it)).unique().collect()
    }
}
