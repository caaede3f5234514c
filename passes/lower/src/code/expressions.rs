//! Java expressions. Each gives a term that is right until the next statement is emitted that assigns something.

use jvouch_contracts::*;
use jvouch_ir::{Sort, Term};
use jvouch_semantics::model::{ClassId, Code, FieldId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{field, method};

use super::exceptions::{ARITHMETIC, ARRAY_INDEX, CLASS_CAST, NULL_POINTER};
use crate::builder::{is_null, non_null, null};
use crate::lowerer::Lowerer;
use crate::memory::{Checks, Region, sort_of};
use crate::report::Obligation;

pub(super) fn assigns(expr: &Expr) -> bool {
    Part::Expr(expr).has_expr(&mut |it| matches!(it.kind, ExprKind::Assign { .. } | ExprKind::Update { .. }))
}

pub(super) fn runs_code(expr: &Expr) -> bool {
    use ExprKind::*;
    Part::Expr(expr).has_expr(&mut |it| {
        matches!(it.kind, Call(_) | New(_) | Concat(_) | Switch(_) | InstanceOf { .. } | Field { receiver: None, .. })
    })
}

impl<'db> Lowerer<'db> {
    pub fn expr(&mut self, expr: &'db Expr) -> Term {
        use ExprKind::*;
        match &expr.kind {
            Constant(constant) => self.constant(constant),
            Null => null(),
            This(class) => {
                if *class == self.class {
                    self.let_this_escape();
                }
                self.this_of(*class, expr)
            }
            Local(local) => {
                let value = self.local(*local, &expr.ty);
                self.recall_no_nulls(*local, &value, &expr.ty);
                value
            }
            Current => self.locals.current.clone().unwrap_or_else(null),
            Field { receiver, field } => self.field_value(receiver.as_deref(), *field, expr, false),
            Length(operand) => {
                let array = self.expr(operand);
                self.dereference(&array, operand);
                self.array_length(&array)
            }
            Element { array, index } => {
                let operands = self.operands(&[array, index], false);
                self.check_index(&operands[0], &operands[1], array, expr);
                self.element_value(&operands[0], &operands[1], array, expr)
            }
            ClassLiteral(ty) => self.class_literal(ty),
            Call(call) => self.call(call, expr),
            New(new) => self.construct(new, expr),
            ArrayClone(operand) => self.array_clone(operand),
            NewArray { dimensions } if !dimensions.is_empty() => self.array_with_dimensions(dimensions, &expr.ty),
            ArrayLiteral(operands) => self.array_literal(operands, &expr.ty),
            Unary(op, operand) => {
                let operand = self.expr(operand);
                self.checked(Checks::unary(*op, &operand, &expr.ty, self.activation.arithmetic.code), expr)
            }
            Binary(op, left, right) => self.binary(*op, left, right, expr),
            Concat(operands) => self.concatenate(operands, expr.span),
            Conditional { condition, then, otherwise } => {
                let condition = self.expr(condition);
                self.choice(condition, |this| this.expr(then), |this| this.expr(otherwise))
            }
            Assign { target, value } => self.assign(target, value, expr),
            Update { target, value, postfix } => self.update(target, value, *postfix, expr),
            Convert { conversion, operand, .. } => self.convert(*conversion, operand, expr),
            InstanceOf { operand, pattern } => {
                let value = self.expr(operand);
                let value = self.pin_heap(&value);
                self.matches(pattern, &value, &operand.ty, false)
            }
            Switch(switch) => self.switch(switch, Some(&expr.ty), expr.span),
            Lambda(lambda) => self.lambda(lambda, expr),
            Sequence { discarded, value } => {
                self.expr(discarded);
                self.expr(value)
            }
            Spec(_) => {
                let value = self.ghost_value(expr, &expr.ty);
                self.storable(value)
            }
            NewArray { .. } | Error => self.unsupported(expr.span, "this expression", sort_of(&expr.ty)),
        }
    }

    /// Evaluates from left to right, keeping each value from what later operands do. `may_be_written` says that the
    /// caller is about to write the objects.
    pub fn operands(&mut self, operands: &[&'db Expr], may_be_written: bool) -> Vec<Term> {
        let last = |test: fn(&Expr) -> bool| operands.iter().skip(1).rposition(|it| test(it)).map_or(0, |it| it + 1);
        let (last_assigning, last_running) = (last(assigns), last(runs_code));
        let mut values = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            let value = if may_be_written { self.written_operand(operand) } else { self.expr(operand) };
            values.push(match index {
                _ if index < last_assigning => self.pin("operand", &value),
                _ if index < last_running => self.pin_heap(&value),
                _ => value,
            });
        }
        values
    }

    /// An object that is about to be written. Whatever holds it in a field may have its invariant broken by that.
    pub fn written_operand(&mut self, expr: &'db Expr) -> Term {
        match &expr.kind {
            ExprKind::Field { receiver, field } if !is_immutable(&expr.ty) => {
                self.field_value(receiver.as_deref(), *field, expr, true)
            }
            ExprKind::Element { array, index } if !is_immutable(&expr.ty) && !assigns(index) && !runs_code(index) => {
                let (object, position) = (self.written_operand(array), self.expr(index));
                self.check_index(&object, &position, array, expr);
                self.element_value(&object, &position, array, expr)
            }
            _ => self.expr(expr),
        }
    }

    fn this_of(&mut self, class: ClassId, expr: &Expr) -> Term {
        let scope = self.code_scope();
        match self.activation.this.clone().and_then(|this| self.outer_instance(this, self.class, class, &scope)) {
            Some(instance) => instance,
            None => self.unsupported(expr.span, "this use of `this`", Sort::Int),
        }
    }

    /// The object of a field access, which is not checked for null yet, and its static class.
    pub fn field_owner(&mut self, receiver: Option<&'db Expr>, id: FieldId, is_written: bool) -> (Term, ClassId) {
        let Some(receiver) = receiver else { return (null(), id.class) };
        let object = match receiver.kind {
            ExprKind::This(class) => self.this_of(class, receiver),
            _ if is_written => self.written_operand(receiver),
            _ => self.expr(receiver),
        };
        (object, class_of(self.db, &receiver.ty).filter(|it| extends(self.db, *it, id.class)).unwrap_or(id.class))
    }

    fn field_value(&mut self, receiver: Option<&'db Expr>, id: FieldId, expr: &'db Expr, is_written: bool) -> Term {
        let (object, class) = self.field_owner(receiver, id, is_written);
        self.reach_field(&object, receiver, id, expr);
        if is_written {
            for owner in assumed_on_read(self.db, HeapField::Declared(id), Some(class)) {
                self.suspect(owner, receiver.is_none(), &object, class, expr.span);
            }
        }
        self.read_code_field(id, &object, class, expr)
    }

    pub fn reach_field(&mut self, object: &Term, receiver: Option<&Expr>, id: FieldId, expr: &Expr) {
        match receiver {
            Some(receiver) => self.dereference(object, receiver),
            None => self.start_class_of(id.class, expr.span),
        }
    }

    pub fn read_code_field(&mut self, id: FieldId, object: &Term, class: ClassId, expr: &Expr) -> Term {
        self.limit_code_read(&Region::Cell(HeapField::Declared(id), object.clone()), expr.span);
        let value = self.read_field(&self.code_scope(), id, object, class);
        self.hidden_cast(&value, &field(self.db, id).ty, &expr.ty, id.class, expr.span);
        value
    }

    pub fn array_length(&mut self, array: &Term) -> Term {
        let length = self.length(array);
        self.assume(Self::length_range(&length));
        length
    }

    pub fn dereference(&mut self, object: &Term, operand: &Expr) {
        if !matches!(operand.kind, ExprKind::This(_) | ExprKind::New(_) | ExprKind::Constant(_)) {
            let obligation = Obligation::new(Code::Null, operand.span, "`{}` may be null").quoting(operand.span);
            self.fault(non_null(object), ClassId::named(NULL_POINTER), obligation);
        }
    }

    pub fn check_index(&mut self, array: &Term, index: &Term, operand: &Expr, expr: &Expr) {
        self.dereference(array, operand);
        let in_bounds = index.within(&null(), &self.array_length(array));
        let obligation =
            Obligation::new(Code::Bounds, expr.span, "the index in `{}` may be out of bounds").quoting(expr.span);
        self.fault(in_bounds, ClassId::named(ARRAY_INDEX), obligation);
    }

    pub fn element_value(&mut self, array: &Term, index: &Term, operand: &Expr, expr: &Expr) -> Term {
        self.limit_code_read(&one_element(array, index, &operand.ty), expr.span);
        self.read_element(&self.code_scope(), &operand.ty, array, index)
    }

    fn checked(&mut self, checks: Checks, expr: &Expr) -> Term {
        let failure = |code, message| Obligation::new(code, expr.span, message).quoting(expr.span);
        self.fault(
            checks.divisor_is_not_zero,
            ClassId::named(ARITHMETIC),
            failure(Code::Division, "`{}` may divide by zero"),
        );
        if self.activation.is_specified {
            self.prove(checks.fits, failure(Code::Overflow, "`{}` may overflow"));
        }
        checks.value
    }

    fn binary(&mut self, op: BinaryOp, left: &'db Expr, right: &'db Expr, expr: &'db Expr) -> Term {
        if matches!(op, BinaryOp::And | BinaryOp::Or) {
            let (first, skipped) = (self.expr(left), Term::bool(op == BinaryOp::Or));
            let (statements, second) = self.capture(|this| this.expr(right));
            if statements.is_empty() {
                return if op == BinaryOp::And { first.and(&second) } else { first.or(&second) };
            }
            let goes_on = if op == BinaryOp::And { first } else { first.not() };
            let rest = |this: &mut Self| {
                this.emit_all(statements);
                second
            };
            return self.choice(goes_on, rest, |_| skipped);
        }
        let operands = self.operands(&[left, right], false);
        if is_reference(&left.ty) && left.ty != right.ty && left.ty != Type::Null && right.ty != Type::Null {
            self.vocabulary.tests_types = true;
        }
        match Checks::binary(op, &operands[0], &operands[1], &expr.ty, self.activation.arithmetic.code) {
            Some(checks) => self.checked(checks, expr),
            None => self.unsupported(expr.span, "this operator", sort_of(&expr.ty)),
        }
    }

    /// `condition ? then : otherwise`, where each side may emit statements.
    pub fn choice(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Term,
        otherwise: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let ((mut first, a), (mut second, b)) = (self.capture(then), self.capture(otherwise));
        if first.is_empty() && second.is_empty() {
            return condition.choose(&a, &b);
        }
        let chosen = self.variable("chosen", a.sort().clone());
        first.push(jvouch_ir::Statement::Assign(chosen.clone(), a));
        second.push(jvouch_ir::Statement::Assign(chosen.clone(), b));
        self.emit(jvouch_ir::Statement::If(condition, first, second));
        Term::from(&chosen)
    }

    fn convert(&mut self, conversion: Conversion, operand: &'db Expr, expr: &'db Expr) -> Term {
        let value = self.expr(operand);
        match (conversion, operand.ty.as_primitive(), self.boxed_primitive(&operand.ty)) {
            (Conversion::Numeric, ..) => {
                self.checked(Checks::convert(&value, &operand.ty, &expr.ty, self.activation.arithmetic.code), expr)
            }
            (Conversion::Box, Some(primitive), _) => {
                let value = self.pin_heap(&value);
                self.box_value(&value, self.boxed_primitive(&expr.ty).unwrap_or(primitive))
            }
            (Conversion::Unbox, _, Some(primitive)) => {
                self.dereference(&value, operand);
                let unboxed = self.unbox(&value, primitive);
                self.assume_valid(&unboxed, &Type::Primitive(primitive));
                unboxed
            }
            (Conversion::Cast, ..) => {
                self.cast(&value, operand, expr);
                value
            }
            _ => self.unsupported(expr.span, "this conversion", sort_of(&expr.ty)),
        }
    }

    fn cast(&mut self, value: &Term, operand: &Expr, expr: &Expr) {
        if !self.is_upcast(&operand.ty, &expr.ty) {
            let fits = is_null(value).or(&self.is_instance(value, &expr.ty));
            let obligation = Obligation::new(Code::Cast, expr.span, "the cast `{}` may fail").quoting(expr.span);
            self.fault(fits, ClassId::named(CLASS_CAST), obligation);
            let typed = self.has_type(value, &expr.ty);
            self.assume(typed);
        }
        if self.activation.is_specified && claims_type_arguments(self.db, &operand.ty, &expr.ty) {
            let message =
                "the JVM does not check the type arguments in `{}`, so a later use may fail with a ClassCastException";
            self.check(is_null(value), Obligation::new(Code::Cast, expr.span, message).quoting(expr.span));
        }
        self.note_upcast(operand, &expr.ty);
    }

    /// Lists the conversion as an assumption if it hides a precondition or trusts a raw type.
    pub fn note_upcast(&mut self, operand: &Expr, to: &Type) {
        let (Some(from), Some(wider)) = (operand.ty.class_id(), class_of(self.db, to)) else { return };
        for id in if from == wider { Vec::new() } else { preconditions_lost(self.db, from, wider) } {
            self.trust(
                operand.span,
                format!("calls of `{}` through this upcast meet its precondition", method(self.db, id).name),
            );
        }
        let is_empty = matches!(&operand.kind, ExprKind::New(new) if new.arguments.is_empty());
        if is_raw(self.db, &operand.ty)
            && !is_empty
            && self.activation.is_specified
            && to.as_class().is_some_and(|it| !it.arguments().is_empty())
            && claims_type_arguments(self.db, &operand.ty, to)
        {
            self.vocabulary.is_polluted = true;
            self.trust(operand.span, "this value of a raw type pollutes nothing outside this method");
        }
    }
}

pub(super) fn one_element(array: &Term, index: &Term, ty: &Type) -> Region {
    Region::Range {
        kind: Some(ElementKind::of_array(ty)),
        array: array.clone(),
        from: index.clone(),
        to: index.plus(&Term::int(1)),
    }
}
