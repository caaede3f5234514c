//! Translates `\old`. What is known when the method starts is evaluated then, and the rest reads copies that were taken
//! then.

use jvouch_semantics::field;
use jvouch_semantics::model::{FieldId, Flags};
use jvouch_semantics::tree::*;

use super::{Outcome, Translator, Value, bound_by, refuse};
use crate::java::{default_value, string_literal};

const TOO_LATE: &str = "the heap as it was before the other constructors and initializers ran";

impl Translator<'_> {
    pub fn old(&mut self, operand: &Expr) -> Outcome<Value> {
        let was_in_old = std::mem::replace(&mut self.in_old, true);
        let value = self.value(operand);
        self.in_old = was_in_old;
        value
    }

    pub fn is_known_at_entry(&self, expr: &Expr) -> bool {
        let mut bound: Vec<LocalId> = Vec::new();
        !Part::Expr(expr).has_expr(&mut |it| {
            bound.extend(bound_by(it).iter().map(|it| it.id));
            match &it.kind {
                ExprKind::Local(id) => !self.scope.at_entry.contains_key(id) && !bound.contains(id),
                ExprKind::Spec(spec) => matches!(**spec, SpecExpr::Result | SpecExpr::LoopCount),
                _ => false,
            }
        })
    }

    /// Refuses an expression that is meant for the start of a constructor, if code that runs before the check could
    /// change its value.
    pub fn require_timely(&self, expr: &Expr) -> Outcome<()> {
        let mut may_change = |it: &Expr| match &it.kind {
            ExprKind::Field { field: id, .. } => !field(self.db, *id).flags.contains(Flags::FINAL),
            ExprKind::Call(call) => {
                !call.receiver.iter().chain(&call.arguments).all(|it| jvouch_contracts::is_immutable(&it.ty))
            }
            ExprKind::Spec(spec) => {
                matches!(&**spec, SpecExpr::Description(it) if it.atoms().iter().any(|(_, state)| matches!(state, State::Declared(_))))
            }
            kind => matches!(kind, ExprKind::Element { .. }),
        };
        if self.entry_is_late && Part::Expr(expr).has_expr(&mut may_change) {
            return refuse(TOO_LATE);
        }
        Ok(())
    }

    /// Evaluates the expression when the method starts. If that throws, it throws again where the value is used.
    pub(super) fn saved_at_entry(&mut self, expr: &Expr) -> Outcome<Value> {
        self.require_timely(expr)?;
        let now = self.scope.locals.clone();
        self.scope.locals.extend(self.scope.at_entry.clone());
        let was_in_old = std::mem::replace(&mut self.in_old, false);
        let translated = self.fragment(|it| it.value(expr));
        (self.scope.locals, self.in_old) = (now, was_in_old);
        let (fragment, value) = translated?;
        if matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Null | ExprKind::This(_) | ExprKind::Local(_)) {
            return Ok(value);
        }
        if self.is_own_field(expr) {
            let (saved, holder) = (self.fresh("old"), self.type_holding(value.width, &expr.ty)?);
            self.at_entry(&format!("{}final {holder} {saved} = {}; ", fragment.code(), value.text), "")?;
            return Ok(Value { text: saved, ..value });
        }
        let support = self.support.clone();
        let recall = |failure: &str| format!("if ({failure} != null) throw {support}.rethrow({failure});");
        let key = (expr.clone(), self.scope.case.clone());
        if let Some((value, failure)) = self.saved.get(&key).cloned() {
            self.emit(recall(&failure));
            return Ok(value);
        }
        let (saved, failure, thrown) = (self.fresh("old"), self.fresh("failure"), self.fresh("e"));
        let holder = self.type_holding(value.width, &expr.ty)?;
        let mut attempt = format!(
            "try {{ {}{saved} = {}; {failure} = null; }} catch (java.lang.Exception | java.lang.AssertionError {thrown}) {{ {failure} = {thrown}; }} ",
            fragment.code(),
            value.text
        );
        if fragment.makes_calls {
            attempt = format!("if ({support}.enter()) {attempt}finally {{ {support}.leave(); }} ");
        }
        let declarations = format!(
            "{holder} {saved} = {}; java.lang.Throwable {failure} = {support}.UNKNOWN; ",
            default_value(&holder)
        );
        self.emit(recall(&failure));
        self.at_entry(&declarations, &attempt)?;
        let value = Value { text: saved, ..value };
        self.saved.insert(key, (value.clone(), failure));
        Ok(value)
    }

    fn at_entry(&mut self, declarations: &str, statements: &str) -> Outcome<()> {
        let entry = self.entry.as_mut().ok_or("\\old here")?;
        *entry += &format!("{declarations}if ({}) {{ {statements}}} ", self.scope.case.as_deref().unwrap_or("true"));
        Ok(())
    }

    /// Arranges for a copy of the object at entry, and gives that copy.
    fn remembered(&mut self, object: &Expr) -> Outcome<String> {
        let (mut root, mut steps) = (object, 1);
        while !self.is_known_at_entry(root) {
            match &root.kind {
                ExprKind::Element { array: inner, .. } | ExprKind::Field { receiver: Some(inner), .. } => {
                    (root, steps) = (inner, steps + 1)
                }
                ExprKind::Convert { operand, .. } => root = operand,
                _ => return refuse("\\old of an object that is not known when the method starts"),
            }
        }
        if self.entry_is_late {
            return refuse(TOO_LATE);
        }
        let (_, root) = self.fragment(|it| it.saved_at_entry(root))?;
        let (heap, support) = (self.fresh("heap"), self.support.clone());
        let declaration = format!("{support}.Heap {heap} = new {support}.Heap(); ");
        self.at_entry(&declaration, &format!("{support}.remember({heap}, {}, {steps}); ", root.text))?;
        Ok(format!("{support}.remembered({heap}, {})", self.exact(object)?))
    }

    pub(super) fn remembered_array(&mut self, array: &Expr) -> Outcome<String> {
        Ok(format!("(({}) {})", self.holder(&array.ty)?, self.remembered(array)?))
    }

    pub(super) fn remembered_field(&mut self, receiver: &Expr, id: FieldId) -> Outcome<String> {
        let declared = field(self.db, id);
        if declared.flags.contains(Flags::MODEL)
            || !super::members::is_woven(self.db, id.class)
            || !super::members::takes_fields(self.db, id.class)
        {
            return refuse("\\old of this field under a quantifier");
        }
        let name = if declared.flags.contains(Flags::GHOST) {
            super::members::field_name(self.db, id)
        } else {
            declared.name.to_string()
        };
        let key = string_literal(&format!("{}.{name}", id.class.0.replace('/', ".")));
        let fields = self.remembered(receiver)?;
        Ok(format!("{}.rememberedField({fields}, {key})", self.support))
    }
}
