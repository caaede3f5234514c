//! The nodes of operands and of ghost expressions, and writes to variables and places.

use jvouch_contracts::*;
use jvouch_semantics::tree::{BuiltIn, Expr, ExprKind, Part, SpecExpr};
use jvouch_semantics::{body_owner, class, field};

use super::builder::Builder;
use super::*;
use crate::kinds::is_tracked;

impl Builder<'_> {
    /// The node for an expression, or `None` if its value is immutable and leads to no mutable object.
    pub(super) fn value(&mut self, expr: &Expr) -> Option<Node> {
        match &expr.kind {
            ExprKind::Assign { target, value } | ExprKind::Update { target, value, .. } => {
                match target.kind {
                    ExprKind::Local(id) => self.assign(id, value),
                    _ => self.write(target, value),
                }
                None
            }
            _ if !is_tracked(self.db, &expr.ty) => None,
            ExprKind::This(class) => Some(self.enclosing_instance(*class)),
            ExprKind::Local(id) => Some(match self.variables.get(id) {
                Some(node) => self.visible(*node),
                None => self.load(None, Slot::Captured(body_owner(self.db, self.owner), *id), expr),
            }),
            ExprKind::Field { receiver, field: id } => match receiver.as_deref().map(|it| self.value(it)) {
                // The ghost fields of a library stand for the object's own state and content.
                Some(object) if is_in_jdk(self.db, id.class) && self.is_ghost(*id) => {
                    Some(self.load(Some(object?), Slot::Content, expr))
                }
                Some(None) => None,
                object => Some(self.load(object.flatten(), Slot::Field(*id), expr)),
            },
            ExprKind::Element { array, .. } => self.value(array).map(|it| self.load(Some(it), Slot::Content, expr)),
            ExprKind::Convert { operand, .. } | ExprKind::Sequence { value: operand, .. } => self.value(operand),
            ExprKind::Spec(spec) if matches!(**spec, SpecExpr::BuiltIn(BuiltIn::Steps, _)) => {
                Some(self.unknown(&expr.ty))
            }
            // A spec's sequence or map is treated as an alias of each of its elements.
            ExprKind::Conditional { .. } | ExprKind::Spec(_) => {
                let joined = self.node(&expr.ty);
                Part::Expr(expr).for_each_child(&mut |child| {
                    let Part::Expr(child) = child else { return };
                    let from = self.value(child);
                    self.copy(Some(joined), from);
                });
                Some(joined)
            }
            ExprKind::Current => None,
            _ => Some(self.unknown(&expr.ty)),
        }
    }

    pub(super) fn is_ghost(&self, id: FieldId) -> bool {
        field(self.db, id).flags.contains(jvouch_semantics::model::Flags::GHOST)
    }

    fn unknown(&mut self, ty: &Type) -> Node {
        let node = self.node(ty);
        self.step(StepKind::Make(node, Making::Unknown));
        node
    }

    fn load(&mut self, object: Option<Node>, slot: Slot, expr: &Expr) -> Node {
        let (to, outer) = (self.node(&expr.ty), std::mem::replace(&mut self.span, expr.span));
        self.step(StepKind::Load { to, object, slot });
        self.span = outer;
        to
    }

    pub(super) fn enclosing_instance(&mut self, wanted: ClassId) -> Node {
        let mut object = self.visible(THIS);
        for inner in enclosing_classes(self.db, self.owner.class()).take_while(|it| *it != wanted) {
            let Some(outer) = class(self.db, inner).and_then(|it| it.outer) else { break };
            let to = self.node(&Type::class(outer));
            self.step(StepKind::Load { to, object: Some(object), slot: Slot::Outer(inner) });
            object = to;
        }
        object
    }

    /// The node for a variable inside the current lambda, which is a captured copy if the variable is declared outside.
    fn visible(&mut self, from: Node) -> Node {
        let Some((_, copies)) = self.captures.last().filter(|(first, _)| from < *first) else { return from };
        if let Some(copy) = copies.get(&from) {
            return *copy;
        }
        let to = self.node(&self.graph.nodes[from].ty.clone());
        self.step(StepKind::Capture { to, from });
        self.captures.last_mut().map(|(_, copies)| copies.insert(from, to));
        to
    }

    pub(super) fn assign(&mut self, id: LocalId, value: &Expr) {
        let (to, from) = (self.variables.get(&id).copied(), self.value(value));
        to.into_iter().for_each(|it| self.graph.nodes[it].is_stable = false);
        self.copy(to, from);
    }

    pub(super) fn write(&mut self, place: &Expr, value: &Expr) {
        let (source, slot, field) = match &place.kind {
            ExprKind::Field { receiver, field } => {
                (receiver.as_deref(), Slot::Field(*field), HeapField::Declared(*field))
            }
            ExprKind::Element { array, .. } => {
                (Some(&**array), Slot::Content, HeapField::Elements(ElementKind::of_array(&array.ty)))
            }
            _ => return,
        };
        let (object, value) = (source.and_then(|it| self.value(it)), self.value(value));
        self.step(StepKind::Write { object, field, is_own: false });
        value.into_iter().for_each(|value| self.step(StepKind::Store { object, slot, value }));
    }
}
