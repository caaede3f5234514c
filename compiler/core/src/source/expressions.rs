//! Expressions. Each becomes the statements that must run first, and an operand that is right until the next write.

use jvouch_semantics::model::Flags;
use jvouch_semantics::tree::{BinaryOp, Conversion};

use super::*;

fn with(expr: &Expr, kind: ExprKind) -> Expr {
    Expr::new(kind, expr.ty.clone(), expr.span)
}

fn integer(operand: &Expr) -> Option<i64> {
    if let ExprKind::Constant(Constant::Integer(value)) = operand.kind { Some(value) } else { None }
}

impl Builder<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Expr {
        use ExprKind::*;
        match &expr.kind {
            _ if expr.ty.is_error() => self.unsupported(UNTYPED, &expr.ty, expr.span),
            Constant(_) | Null | This(_) | Local(_) | ClassLiteral(_) => expr.clone(),
            Current => self.current.clone().unwrap_or_else(|| self.unsupported(UNTYPED, &expr.ty, expr.span)),
            Field { .. } | Element { .. } => {
                let operands = self.place_operands(expr);
                let place = self.reach(expr, operands);
                self.read(place)
            }
            Length(array) => with(expr, Length(Box::new(self.object(array)))),
            Call(call) => self.call(call, expr),
            New(new) => self.construct(new, expr),
            ArrayClone(array) => {
                let original = self.object(array);
                self.bind(Value::ArrayClone(original), &expr.ty, expr.span)
            }
            NewArray { dimensions } if !dimensions.is_empty() => self.new_array(dimensions, expr),
            ArrayLiteral(elements) => {
                let element = expr.ty.element().unwrap_or(&Type::Error);
                let elements = self.in_order(elements, |this, it| this.expr_to(it, element));
                self.bind(Value::ArrayLiteral(elements), &expr.ty, expr.span)
            }
            Unary(op, operand) => with(expr, Unary(*op, Box::new(self.expr(operand)))),
            Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => self.short_circuit(*op, left, right, expr),
            Binary(op, left, right) => self.binary(*op, left, right, expr),
            Concat(operands) => self.concatenate(operands, expr),
            Conditional { condition, then, otherwise } => {
                let condition = self.expr(condition);
                let (then, otherwise) = (self.nested(|this| this.expr(then)), self.nested(|this| this.expr(otherwise)));
                self.choose(condition, then, otherwise, expr)
            }
            Assign { .. } | Update { .. } => self.assignment(expr, true),
            Convert { conversion, operand, written } => self.convert(*conversion, operand, *written, expr),
            InstanceOf { operand, pattern } => {
                let value = self.expr(operand);
                let value = self.simple(value);
                Expr { span: expr.span, ..self.matches(pattern, &value, false, &mut None) }
            }
            Switch(switch) => {
                let result = self.temporary(&expr.ty, expr.span);
                self.emit(StmtKind::Declare(result.clone()), expr.span);
                self.switch(switch, Some(result.id), expr.span);
                local(&result)
            }
            Lambda(lambda) => self.lambda(lambda, expr),
            Sequence { discarded, value } => {
                self.discard(discarded);
                self.expr(value)
            }
            // The body of a model method may hold spec expressions.
            Spec(_) => {
                let ghost = Variable { flags: Flags::GHOST | Flags::IMPLICIT, ..self.temporary(&expr.ty, expr.span) };
                self.emit(StmtKind::Let(ghost.clone(), Value::Operand(expr.clone())), expr.span);
                local(&ghost)
            }
            NewArray { .. } | Error => self.unsupported(UNTYPED, &expr.ty, expr.span),
        }
    }

    /// Evaluates an expression for its effects alone.
    pub(super) fn discard(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Assign { .. } | ExprKind::Update { .. } => _ = self.assignment(expr, false),
            ExprKind::Call(call) => self.call_for_effect(call, expr),
            _ => _ = self.expr(expr),
        }
    }

    /// Evaluates a value that goes to a variable, parameter or result of the type.
    pub(super) fn expr_to(&mut self, expr: &Expr, to: &Type) -> Expr {
        let is_empty = matches!(&expr.kind, ExprKind::New(new) if new.arguments.is_empty());
        let operand = self.expr(expr);
        let seen_as = to
            .innermost()
            .class_id()
            .and_then(|it| jvouch_semantics::types::Types::new(self.db).as_super(expr.ty.innermost(), it));
        let is_raw_there = is_raw(self.db, expr.ty.innermost()) || seen_as.is_some_and(|it| it.arguments.is_none());
        // A new array with no elements holds nothing of another type.
        let is_empty = is_empty || matches!(expr.kind, ExprKind::NewArray { .. });
        if is_raw_there && !is_empty && claims_type_arguments(self.db, &expr.ty, to) {
            self.emit(StmtKind::Unchecked(Unchecked::RawType), expr.span);
        }
        operand
    }

    /// Evaluates an operand that must not be null.
    pub(super) fn object(&mut self, expr: &Expr) -> Expr {
        let operand = self.expr(expr);
        self.dereference(operand, expr)
    }

    /// Checks the value of `source` for null.
    pub(super) fn dereference(&mut self, operand: Expr, source: &Expr) -> Expr {
        use ExprKind::*;
        let operand = self.simple(operand);
        if !matches!(source.kind, This(_) | New(_) | Constant(_) | ClassLiteral(_) | Concat(_) | ArrayLiteral(_)) {
            self.emit(StmtKind::Check(Check::NonNull(operand.clone())), source.span);
        }
        operand
    }

    /// The cast that erasure puts on what a generic member of `origin` gives.
    pub(super) fn after_erasure(&mut self, operand: Expr, declared: &Type, origin: ClassId) -> Expr {
        if !is_reference(&operand.ty) || *declared == operand.ty || is_upcast(self.db, declared, &operand.ty) {
            return operand;
        }
        let value = self.saved(operand);
        self.emit(StmtKind::Check(Check::Erased { value: value.clone(), ty: value.ty.clone(), origin }), value.span);
        value
    }

    fn new_array(&mut self, dimensions: &[Expr], expr: &Expr) -> Expr {
        let lengths = self.in_order(dimensions, |this, it| {
            let length = this.expr(it);
            this.simple(length)
        });
        for length in lengths.iter().filter(|it| integer(it).is_none_or(|it| it < 0)) {
            self.emit(StmtKind::Check(Check::NonNegative(length.clone())), length.span);
        }
        self.bind(Value::NewArray(lengths), &expr.ty, expr.span)
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, expr: &Expr) -> Expr {
        let mut first = [self.expr(left)];
        let mut second = self.keeping(&mut first, |this| this.expr(right));
        let divides = matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && expr.ty.is_integral();
        if divides && integer(&second).is_none_or(|it| it == 0) {
            second = self.simple(second);
            self.emit(StmtKind::Check(Check::NonZero(second.clone())), expr.span);
        }
        let [first] = first;
        with(expr, ExprKind::Binary(op, Box::new(first), Box::new(second)))
    }

    fn short_circuit(&mut self, op: BinaryOp, left: &Expr, right: &Expr, expr: &Expr) -> Expr {
        let (first, second) = (self.expr(left), self.nested(|this| this.expr(right)));
        let skipped = (Vec::new(), truth(op == BinaryOp::Or, expr.span));
        match op {
            _ if second.0.is_empty() => with(expr, ExprKind::Binary(op, Box::new(first), Box::new(second.1))),
            BinaryOp::And => self.choose(first, second, skipped, expr),
            _ => self.choose(first, skipped, second, expr),
        }
    }

    /// `condition ? then : otherwise`, where each side may have statements. `whole` gives the type and the span.
    pub(super) fn choose(
        &mut self,
        condition: Expr,
        then: (Block, Expr),
        otherwise: (Block, Expr),
        whole: &Expr,
    ) -> Expr {
        if then.0.is_empty() && otherwise.0.is_empty() {
            let [condition, then, otherwise] = [condition, then.1, otherwise.1].map(Box::new);
            return with(whole, ExprKind::Conditional { condition, then, otherwise });
        }
        let chosen = self.temporary(&whole.ty, whole.span);
        let [then, otherwise] = [then, otherwise].map(|(mut block, value)| {
            block.push(Stmt { span: value.span, kind: StmtKind::Assign(chosen.id, value) });
            block
        });
        self.emit(StmtKind::Declare(chosen.clone()), whole.span);
        self.emit(StmtKind::If { condition, then, otherwise, origin: Branch::Implicit }, whole.span);
        local(&chosen)
    }

    fn convert(&mut self, conversion: Conversion, source: &Expr, written: bool, expr: &Expr) -> Expr {
        let operand = match conversion {
            Conversion::Box => {
                let value = self.expr(source);
                return self.bind(Value::Box(value), &expr.ty, expr.span);
            }
            Conversion::Unbox => self.object(source),
            Conversion::Cast => self.cast(source, written, expr),
            Conversion::Numeric | Conversion::Element => self.expr(source),
        };
        with(expr, ExprKind::Convert { conversion, operand: Box::new(operand), written })
    }

    fn cast(&mut self, source: &Expr, written: bool, expr: &Expr) -> Expr {
        let value = self.expr(source);
        let (value, from, to) = (self.simple(value), &source.ty, &expr.ty);
        if !is_upcast(self.db, from, to) {
            self.emit(StmtKind::Check(Check::Instance(value.clone(), to.clone())), expr.span);
        }
        if claims_type_arguments(self.db, from, to) {
            self.emit(StmtKind::Unchecked(Unchecked::TypeArguments(value.clone())), expr.span);
        } else if written && to.innermost().is_variable() && !jvouch_semantics::is_subtype(self.db, from, to) {
            self.emit(StmtKind::Unchecked(Unchecked::TypeVariable), expr.span);
        }
        value
    }

    /// javac 19 and later call each `toString` at once, and older ones after all the operands. Core allows both.
    fn concatenate(&mut self, operands: &[Expr], expr: &Expr) -> Expr {
        let first_object = operands.iter().position(|it| !is_immutable(&it.ty));
        let is_affected =
            |it: &Expr| !matches!(it.kind, ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::This(_));
        let order_matters = first_object.is_some_and(|first| operands[first + 1..].iter().any(is_affected));
        let is_eager = order_matters.then(|| self.bind(Value::Either, &Type::BOOLEAN, expr.span));
        let mut late = Vec::new();
        let mut texts = self.in_order(operands, |this, it| {
            let value = this.expr(it);
            if is_immutable(&it.ty) {
                return value;
            }
            let (value, text) = (this.saved(value), this.temporary(&Type::class(ClassId::named(STRING)), it.span));
            this.emit(
                StmtKind::Let(text.clone(), Value::Operand(Expr::new(ExprKind::Null, Type::Null, it.span))),
                it.span,
            );
            match &is_eager {
                Some(is_eager) => this.when(is_eager.clone(), |this| this.print_into(&text, &value)),
                None => this.print_into(&text, &value),
            }
            late.push((text.clone(), value));
            local(&text)
        });
        if let Some(is_eager) = is_eager {
            let is_late = with(&is_eager, ExprKind::Unary(tree::UnaryOp::Not, Box::new(is_eager.clone())));
            let print_all = |this: &mut Self| late.iter().for_each(|(text, value)| this.print_into(text, value));
            self.keeping(&mut texts, |this| this.when(is_late, print_all));
        }
        self.bind(Value::Concat(texts), &expr.ty, expr.span)
    }

    fn print_into(&mut self, text: &Variable, object: &Expr) {
        let class = class_of(self.db, &object.ty).unwrap_or_else(|| ClassId::named(OBJECT));
        let Some(to_string) = nullary_method(self.db, class, "toString") else {
            return self.emit(StmtKind::Unsupported(UNTYPED), object.span);
        };
        self.when(is_not_null(object), |this| {
            let call = this.implicit_call(to_string, object);
            let printed = this.bind(Value::Call(call), &text.ty, object.span);
            this.emit(StmtKind::Assign(text.id, printed), object.span);
        });
    }
}
