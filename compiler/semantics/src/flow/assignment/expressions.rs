//! What expressions read and assign.

use std::mem::{replace, take};

use jvouch_syntax::{NodeExt, SyntaxKind, TextRange};

use super::{Flow, Jump, Tracked, field_slot};
use crate::flow::state::State;
use crate::flow::truth;
use crate::model::{FieldId, Flags, Primitive, Type};
use crate::tree::{BinaryOp, Call, Expr, ExprKind, Part, Pattern, PatternKind, UnaryOp};

impl Flow<'_, '_> {
    pub(super) fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Spec(_) => {}
            ExprKind::Local(id) => {
                self.note_capture(*id, expr.span);
                self.read(Tracked::Local(*id), expr.span);
            }
            ExprKind::Field { .. } => match self.blank_field(expr) {
                Some(field) => self.read(field, expr.span),
                None => self.operands(expr),
            },
            ExprKind::Assign { target, value } => {
                self.operands(target);
                self.expr(value);
                self.write(target);
            }
            ExprKind::Update { target, value, .. } => {
                self.expr(target);
                self.expr(value);
                self.write(target);
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) | ExprKind::Conditional { .. } | ExprKind::Switch(_) => {
                let otherwise = self.branching(expr);
                self.state.join(&otherwise);
            }
            ExprKind::InstanceOf { operand, pattern } => {
                self.expr(operand);
                self.pattern(pattern);
            }
            ExprKind::Lambda(lambda) => {
                if let Some((variable, receiver)) = &lambda.bound_receiver {
                    self.expr(receiver);
                    self.bind(variable);
                }
                self.enclosed("a lambda", |flow| {
                    lambda.parameters.iter().for_each(|parameter| flow.bind(parameter));
                    flow.statements(&lambda.body.statements);
                });
            }
            ExprKind::New(new) => {
                self.operands(expr);
                new.anonymous.into_iter().for_each(|class| self.local_class(class));
            }
            ExprKind::Call(call) => {
                self.operands(expr);
                self.after_constructor_call(call);
            }
            _ => self.operands(expr),
        }
    }

    fn operands(&mut self, expr: &Expr) {
        Part::Expr(expr).for_each_child(&mut |part| {
            if let Part::Expr(operand) = part {
                self.expr(operand);
            }
        });
    }

    /// Leaves the state for when the condition is true, and returns that for when it is false.
    pub(super) fn condition(&mut self, condition: &Expr) -> State {
        match (truth(condition), &condition.kind) {
            (Some(true), _) => State::default(),
            (Some(false), _) => take(&mut self.state),
            (_, ExprKind::Unary(UnaryOp::Not, operand)) => self.negated(operand),
            (_, ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..)) => self.branching(condition),
            (_, ExprKind::Conditional { .. } | ExprKind::Switch(_))
                if condition.ty == Type::Primitive(Primitive::Boolean) =>
            {
                self.branching(condition)
            }
            _ => {
                self.expr(condition);
                self.state.clone()
            }
        }
    }

    fn negated(&mut self, condition: &Expr) -> State {
        let when_false = self.condition(condition);
        replace(&mut self.state, when_false)
    }

    /// Like `condition`, for the operators that choose what to evaluate.
    fn branching(&mut self, expr: &Expr) -> State {
        match &expr.kind {
            ExprKind::Binary(BinaryOp::And, left, right) => {
                let mut when_false = self.condition(left);
                when_false.join(&self.condition(right));
                when_false
            }
            ExprKind::Binary(_, left, right) => {
                let when_true = self.negated(left);
                let when_false = self.condition(right);
                self.state.join(&when_true);
                when_false
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let before_otherwise = self.condition(condition);
                let mut when_false = self.condition(then);
                let when_true = replace(&mut self.state, before_otherwise);
                when_false.join(&self.condition(otherwise));
                self.state.join(&when_true);
                when_false
            }
            ExprKind::Switch(switch) => {
                let first = self.jumps.len();
                self.switch(switch);
                self.state = State::default();
                self.land(first, Jump::Yield(switch.target, false));
                let when_false = take(&mut self.state);
                self.land(first, Jump::Yield(switch.target, true));
                when_false
            }
            _ => self.condition(expr),
        }
    }

    pub(super) fn pattern(&mut self, pattern: &Pattern) {
        match &pattern.kind {
            PatternKind::Type { binding, .. } => binding.iter().for_each(|variable| self.bind(variable)),
            PatternKind::Record(components) => components.iter().for_each(|(_, component)| self.pattern(component)),
        }
    }

    /// The field being initialized that `x` or `this.x` names.
    fn blank_field(&self, expr: &Expr) -> Option<Tracked> {
        let ExprKind::Field { receiver, field } = &expr.kind else { return None };
        let index = self.fields.blank.iter().position(|blank| blank == field)?;
        let is_own = match receiver.as_deref() {
            Some(receiver) => matches!(receiver.kind, ExprKind::This(_)),
            None => true,
        };
        (is_own && !self.is_qualified_by_class(expr)).then_some(Tracked::Field(index))
    }

    /// The typed tree does not tell `C.x` and `C.this.x` from `x`, but their text does.
    fn is_qualified_by_class(&self, field: &Expr) -> bool {
        let ExprKind::Field { field: id, .. } = field.kind else { return false };
        if (field.span.end - field.span.start) as usize == self.types.field(id).name.len() {
            return false;
        }
        let root = crate::syntax(self.types.db, field.span.anchor);
        let range = TextRange::new(field.span.start.into(), field.span.end.into());
        let node = root.text_range().contains_range(range).then(|| root.covering_element(range).into_node()).flatten();
        let qualifier = node.filter(|node| node.kind() == SyntaxKind::FieldExpr).and_then(|node| node.expr());
        qualifier.is_some_and(|it| it.descendants().any(|part| part.kind() == SyntaxKind::NameExpr))
    }

    fn write(&mut self, target: &Expr) {
        match &target.kind {
            ExprKind::Local(id) => self.write_local(*id, target.span),
            ExprKind::Field { field, .. } => self.write_field(*field, target),
            _ => {}
        }
    }

    fn write_field(&mut self, id: FieldId, target: &Expr) {
        let field = self.types.field(id);
        if !field.flags.contains(Flags::FINAL) {
            return;
        }
        match self.blank_field(target).filter(|_| self.fields.assignable_at == Some(self.enclosures.len())) {
            Some(blank) => self.initialize(blank, target.span),
            None => {
                self.errors.report(target.span, format!("cannot assign a value to the final field `{}`", field.name))
            }
        }
    }

    fn after_constructor_call(&mut self, call: &Call) {
        if self.fields.blank.is_empty() || !self.types.method(call.method).is_constructor() {
            return;
        }
        let delegates = call.method.class == self.fields.blank[0].class;
        for index in 0..self.fields.blank.len() {
            let slot = field_slot(index);
            match &self.fields.initializers {
                Some(end) if !delegates && end.maybe_unassigned.contains(slot) => {
                    if end.maybe_assigned.contains(slot) {
                        self.state.maybe_assigned.insert(slot);
                    }
                }
                _ => self.initialize(Tracked::Field(index), call.name_span),
            }
        }
    }
}
