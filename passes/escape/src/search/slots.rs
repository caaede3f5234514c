//! Follows loads and stores. A slot is tracked for one object while that is possible, and otherwise for all objects at
//! once.

use jvouch_semantics::field;
use jvouch_semantics::model::Flags;

use super::*;
use crate::graph::RepeatKind;
use crate::index::{initializes_class, users};
use crate::kinds::{are_related, contained_types, contains, may_be};

impl<'db> Search<'db> {
    /// Whether a value of the type may have the shape.
    pub(super) fn fits(&self, ty: &Type, shape: Shape) -> bool {
        let watched = shape.view.map_or_else(|| self.regions.all[shape.region].ty.clone(), Type::class);
        let is_watched = |it: &Type| !is_immutable(it) && may_be(self.db, it, &watched) || matches!(it, Type::Spec(_));
        if shape.is_itself() {
            return is_watched(ty);
        }
        self.is_carrier(ty, shape) || contains(self.db, ty, &|it| is_watched(it) || self.is_carrier(it, shape))
    }

    fn is_carrier(&self, ty: &Type, shape: Shape) -> bool {
        class_of(self.db, ty).is_some_and(|id| self.carrier_classes(shape).any(|it| are_related(self.db, it, id)))
    }

    fn carried_with(&self, shape: Shape) -> impl Iterator<Item = (Slot, Shape, bool)> {
        self.carried.iter().copied().filter(move |it| (it.1.region, it.1.view) == (shape.region, shape.view))
    }

    pub(super) fn carrier_classes(&self, shape: Shape) -> impl Iterator<Item = ClassId> {
        self.carried_with(shape).filter_map(|it| class_with(it.0))
    }

    pub(super) fn carry(&mut self, slot: Slot, shape: Shape, is_wanted: bool) {
        self.is_outdated |= slot != Slot::Content && self.carried.insert((slot, shape, is_wanted));
    }

    /// The shapes that a slot of the fact's object may hold. With `only_wanted`, only those that every value stored
    /// there must have.
    pub(super) fn slot_shapes(&self, fact: Fact, slot: Slot, only_wanted: bool) -> Vec<Shape> {
        let shape = fact.shape;
        if shape.is_itself() {
            let children = self.edges(shape).iter().filter(|it| it.0 == slot && slot != Slot::Content);
            // Everything reachable from a dependency's object is part of its hidden state.
            let is_hidden = class_with(slot).is_some_and(|it| !is_source(self.db, it))
                && self.regions.all[shape.region].reads.contains(&HeapField::Hidden);
            let part = is_hidden.then_some(Shape { view: Some(ClassId::named(OBJECT)), ..shape });
            return children.map(|it| Shape::of(it.1)).chain(part).collect();
        }
        if slot != Slot::Content {
            return self
                .carried_with(shape)
                .filter(|it| it.0 == slot && (it.2 || !only_wanted))
                .map(|it| it.1)
                .collect();
        }
        let content = contained_types(self.db, self.type_of(fact));
        let mut shapes = vec![shape];
        shapes.extend((!only_wanted || shape.depth == Depth::Collects).then_some(shape.at(Depth::Itself)));
        shapes.retain(|shape| {
            content.iter().any(|it| self.fits(it, *shape))
                || shape.is_itself() && self.fits(self.type_of(fact), fact.shape)
        });
        shapes
    }

    /// Follows a value that is stored into a watched object, or into one that holds a watched object.
    pub(super) fn collect(&mut self, fact: Fact, position: Position, slot: Slot, value: Node) {
        for shape in self
            .slot_shapes(fact, slot, true)
            .into_iter()
            .filter(|_| !self.is_handover(fact, position, 0))
            .collect::<Vec<_>>()
        {
            self.add_if_typed(Direction::Backward, self.handed_over(fact, position, 1).on(value).shaped(shape));
        }
    }

    /// Follows a store of the fact's value into a slot.
    pub(super) fn store(&mut self, fact: Fact, position: Position, object: Option<Node>, slot: Slot) {
        if self.is_handover(fact, position, 1) {
            return;
        }
        match object {
            _ if self.is_root(slot) => self.use_root(fact, position, object, slot, Direction::Forward),
            _ if slot != Slot::Content && self.escape() => {}
            Some(object) => {
                self.carry(slot, fact.shape, false);
                let container = self.handed_over(fact, position, 0).on(object).shaped(fact.shape.wrapped());
                self.add_if_typed(Direction::Backward, container);
            }
            None => self.publish(slot, fact, self.span(fact.frame, position), Direction::Forward),
        }
    }

    /// Follows a load from a slot into the fact's node.
    pub(super) fn load(&mut self, fact: Fact, position: Position, object: Option<Node>, slot: Slot) {
        let is_local = matches!(self.goal, Goal::Local(..));
        match object {
            _ if self.is_root(slot) => self.use_root(fact, position, object, slot, Direction::Backward),
            _ if (slot != Slot::Content || is_local) && self.escape() => {}
            Some(object) => {
                self.carry(slot, fact.shape, true);
                let depth = if fact.shape.is_itself() { Depth::Collects } else { fact.shape.depth };
                let container = fact.on(object).shaped(fact.shape.at(depth));
                if slot != Slot::Content || self.slot_shapes(container, slot, false).contains(&fact.shape) {
                    self.add_if_typed(Direction::Backward, container);
                }
            }
            None => self.publish(slot, fact, self.span(fact.frame, position), Direction::Backward),
        }
    }

    fn is_root(&self, slot: Slot) -> bool {
        self.regions.all.iter().any(|it| it.root == Root::Slot(slot))
    }

    fn use_root(&mut self, fact: Fact, position: Position, object: Option<Node>, slot: Slot, direction: Direction) {
        let span = self.span(fact.frame, position);
        if self.is_same_holder(fact, position, object) && (fact.shape == Shape::of(0) || !self.escape()) {
            self.follow(slot, fact.shape, direction, None);
        } else if !self.escape() {
            let leak = fact.trace.loosened(span, Cause::Shared).leak();
            self.follow(slot, fact.shape, direction, leak);
        }
    }

    pub(super) fn publish(&mut self, slot: Slot, fact: Fact, span: Span, direction: Direction) {
        let cause = if direction == Direction::Forward { Cause::LetOut } else { Cause::TakenIn };
        let is_unknown = class_with(slot).is_some_and(|it| !is_source(self.db, it));
        if is_unknown {
            let leak = fact.trace.loosened(span, cause).leak().unwrap_or(Leak { span, cause });
            self.lose_region(fact.shape.region, span, leak);
        }
        self.follow(slot, fact.shape, direction, fact.trace.loosened(span, cause).leak());
    }

    /// Follows a slot for all objects at once: each load of it yields an object of the shape and, going backward, so
    /// does each stored value. If there is no leak, the slot is a root, and the activation that uses it answers for the
    /// object.
    pub(super) fn follow(&mut self, slot: Slot, shape: Shape, direction: Direction, leak: Option<Leak>) {
        if !self.followed.insert((slot, shape, direction, leak)) {
            return;
        }
        if let (Slot::Field(id), None) = (slot, leak) {
            self.follow_clones(id, shape);
        }
        for owner in users(self.db, slot) {
            let frame = self.open_frame(owner);
            for (position, step) in self.frames[frame].graph.steps.iter().enumerate() {
                let (node, object, is_load) = match step.kind {
                    StepKind::Load { to, object, slot: it } if it == slot => (to, object, true),
                    StepKind::Store { value, object, slot: it } if it == slot && direction == Direction::Backward => {
                        (value, object, false)
                    }
                    _ => continue,
                };
                let tie = leak.map_or_else(|| self.root_tie(slot, frame, position, object), Tie::Loose);
                let fact = Fact { frame, node, shape, trace: Trace { tie, handover: None } };
                if is_load {
                    self.add_if_typed(Direction::Forward, fact);
                } else {
                    self.add_if_typed(Direction::Backward, self.handed_over(fact, position, 1));
                }
            }
        }
    }

    fn root_tie(&self, slot: Slot, frame: FrameId, at: Position, object: Option<Node>) -> Tie {
        let Frame { owner, graph, .. } = &self.frames[frame];
        let is_initializing = |class| {
            graph.repeats_at(at).all(|it| it.kind != RepeatKind::Lambda) && initializes_class(self.db, *owner, class)
        };
        let is_answered = match (slot, self.goal) {
            (Slot::Field(id), Goal::Invariants { class, is_static }) => {
                let is_static_root = field(self.db, id).flags.contains(Flags::STATIC);
                is_static_root == is_static
                    || is_initializing(id.class) && !crate::exposure::makes_instance(self.db, id.class, class)
            }
            (Slot::Field(id), Goal::Constant) => {
                *owner == jvouch_semantics::tree::Owner::Field(id) && is_initializing(id.class)
            }
            (_, goal) => goal == Goal::Confined,
        };
        match is_answered {
            true => Tie::Held { frame, at, holder: self.holder(frame, object) },
            false => {
                let clause = self.regions.all.iter().find(|it| it.root == Root::Slot(slot)).map(|it| it.clause);
                Tie::Loose(Leak { span: clause.unwrap_or(Span::NOWHERE), cause: Cause::Foreign })
            }
        }
    }

    fn follow_clones(&mut self, id: jvouch_semantics::model::FieldId, shape: Shape) {
        for &span in crate::clones::sharing_clones(self.db, id) {
            if !self.escape() {
                self.follow(Slot::Field(id), shape, Direction::Forward, Some(Leak { span, cause: Cause::Cloned }));
            }
        }
    }

    /// Other code may get the fact's object, so its fields that hold a watched one are followed for every object.
    pub(super) fn publish_carriers(&mut self, fact: Fact, span: Span) {
        let ty = self.type_of(fact);
        let is_there = |slot: Slot| {
            let is_it = |ty: &Type| class_with(slot).is_some_and(|it| may_be(self.db, ty, &Type::class(it)));
            is_it(ty) || contains(self.db, ty, &is_it)
        };
        for (slot, shape, is_wanted) in self.carried_with(fact.shape).filter(|it| is_there(it.0)).collect::<Vec<_>>() {
            self.publish(
                slot,
                fact.shaped(shape),
                span,
                if is_wanted { Direction::Backward } else { Direction::Forward },
            );
        }
    }
}

fn class_with(slot: Slot) -> Option<ClassId> {
    match slot {
        Slot::Field(id) => Some(id.class),
        Slot::Outer(id) => Some(id),
        Slot::Content | Slot::Captured(..) => None,
    }
}
