//! Makes conversions explicit in the tree, and types casts.

use super::*;

const ELEMENT: Type = Type::Spec(SpecType::Element);

impl Typer<'_> {
    /// Converts as an assignment does, and reports a value that cannot be.
    pub fn convert(&mut self, expr: Expr, target: &Type) -> Expr {
        if expr.ty == *target && !target.is_void() {
            return expr;
        }
        match self.value_fits(&expr, target, Context::Assignment) {
            Ok(()) => self.coerce(expr, target),
            Err(mismatch) => self.report(mismatch),
        }
    }

    pub(super) fn value_fits(&self, expr: &Expr, target: &Type, context: Context) -> Fit {
        if context != Context::Assignment && matches!(expr.ty, Type::Captured(_)) && expr.ty != *target {
            return self.type_fits(&self.passed_type(&expr.ty), target, context, expr.span);
        }
        self.type_fits(&expr.ty, target, context, expr.span).or_else(|mismatch| {
            if context == Context::Assignment && self.narrows_to(expr, target) { Ok(()) } else { Err(mismatch) }
        })
    }

    /// As in javac, an argument whose type is a capture is passed as its upper bound.
    fn passed_type(&self, ty: &Type) -> Type {
        match ty {
            Type::Captured(_) => self.passed_type(&self.types.upper_bound(ty)),
            _ => self.types.capture(ty.clone()),
        }
    }

    pub(super) fn type_fits(&self, ty: &Type, target: &Type, context: Context, span: Span) -> Fit {
        let fits = match context {
            Context::Strict => self.types.is_strictly_convertible(ty, target),
            _ => self.types.is_convertible(ty, target) || self.is_spec_narrowing(ty, target),
        };
        if fits || (!self.is_probing.get() && target.is_reference() && self.types.is_partly_unknown(ty)) {
            return Ok(());
        }
        self.mismatch(span, || match ty.is_numeric() && target.is_numeric() {
            true => format!("possible lossy conversion from {} to {}", self.show(ty), self.show(target)),
            false => (self.unreadable(&self.types.classes_of(ty)))
                .unwrap_or_else(|| format!("{} cannot be converted to {}", self.show(ty), self.show(target))),
        })
    }

    /// Arithmetic in specs is unbounded, so they pass a `\bigint` wherever they would pass the result of `+`.
    fn is_spec_narrowing(&self, ty: &Type, target: &Type) -> bool {
        *ty == Type::Spec(SpecType::BigInt) && matches!(*target, Type::INT | Type::LONG) && self.is_in_spec()
    }

    /// Whether it is a constant that fits the narrower type, or its box.
    pub(super) fn narrows_to(&self, expr: &Expr, target: &Type) -> bool {
        let (Some(Constant::Integer(value)), Some(from)) = (expr.constant(), expr.ty.as_primitive()) else {
            return false;
        };
        let to = if target.is_variable() { None } else { self.types.unboxed_or_same(target).as_primitive() };
        from <= Primitive::Int
            && to.is_some_and(|to| to.is_integral() && to < Primitive::Int && folding::wrap(*value, to) == *value)
    }

    /// Adds the conversions to a type that is known to be compatible.
    pub fn coerce(&self, expr: Expr, target: &Type) -> Expr {
        match (&expr.ty, target) {
            (Type::Error | Type::Void, _) | (_, Type::Error | Type::Void) => expr,
            (from, to) if (from.is_reference() && to.is_reference()) || from == to => expr,
            (&ELEMENT, _) | (_, &ELEMENT) => converted(Conversion::Element, expr, target.clone()),
            (Type::Primitive(_), to) if to.is_reference() => {
                let primitive = self.types.unboxed(to).map_or_else(|| expr.ty.clone(), Type::Primitive);
                converted(Conversion::Box, self.coerce(expr, &primitive), self.types.boxed(&primitive))
            }
            (from, _) if from.is_reference() => match self.types.unboxed(from) {
                Some(primitive) => self.coerce(converted(Conversion::Unbox, expr, Type::Primitive(primitive)), target),
                None => converted(
                    Conversion::Unbox,
                    converted(Conversion::Cast, expr, self.types.boxed(target)),
                    target.clone(),
                ),
            },
            (_, Type::Primitive(_)) if self.passes_on_conversions(&expr) => self.convert_results(expr, target),
            (from, to) => match expr.constant().zip(from.as_primitive().zip(to.as_primitive())) {
                Some((value, (_, to))) => {
                    Expr::new(ExprKind::Constant(folding::convert(value, to)), target.clone(), expr.span)
                }
                None => converted(Conversion::Numeric, expr, target.clone()),
            },
        }
    }

    pub(super) fn cast(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let target = self.cast_type(node);
        let Some(child) = node.expr() else { return Expr::error(span) };
        let operand = match without_parentheses(&child).kind() {
            Kind::LambdaExpr | Kind::MethodRef => self.expr_to(&child, &target),
            _ => self.expr(&child),
        };
        if target.is_error() || operand.ty.is_error() {
            return Expr::new(ExprKind::Error, target, span);
        }
        if let Err(mismatch) = self.castable(&operand.ty, &target, operand.span) {
            self.report(mismatch);
            return Expr::new(ExprKind::Error, target, span);
        }
        Expr { span, ..self.written_conversion(operand, target) }
    }

    pub(super) fn castable(&self, from: &Type, to: &Type, span: Span) -> Fit {
        match self.types.is_castable(from, to) {
            true => Ok(()),
            false => self.mismatch(span, || format!("{} cannot be converted to {}", self.show(from), self.show(to))),
        }
    }

    fn written_conversion(&self, operand: Expr, target: Type) -> Expr {
        let is_same = operand.ty == target;
        let mut cast = match operand.constant() {
            Some(_) if is_same => return operand,
            _ if operand.ty.is_reference() && target.is_reference() => {
                converted(Conversion::Cast, operand, self.types.capture(target))
            }
            _ if is_same && (target.is_numeric() || self.spelling.is_some()) => {
                converted(Conversion::Numeric, operand, target)
            }
            _ if is_same => return operand,
            _ if target.is_primitive() && self.passes_on_conversions(&operand) => {
                converted(Conversion::Numeric, self.convert_results(operand, &target), target)
            }
            _ => match self.coerce(operand, &target) {
                boxed if target.is_reference() && boxed.ty != target => {
                    converted(Conversion::Cast, boxed, self.types.capture(target))
                }
                cast => cast,
            },
        };
        if let ExprKind::Convert { written, .. } = &mut cast.kind {
            *written = true;
        }
        cast
    }

    fn cast_type(&mut self, node: &SyntaxNode) -> Type {
        let mut parts: Vec<Type> = Vec::new();
        let mut spans = Vec::new();
        for part in node.types() {
            parts.push(self.resolve_type(&part));
            spans.push(self.span(&part));
        }
        if parts.len() <= 1 || parts.iter().any(Type::is_error) {
            return if parts.len() == 1 { parts.remove(0) } else { Type::Error };
        }
        for (index, part) in parts.iter().enumerate() {
            let fault = match part.class_id() {
                None => "a class or interface is expected here",
                Some(class) if index > 0 && !self.types.is_interface(class) => "an interface is expected here",
                Some(class) if parts[..index].iter().any(|it| it.is_class(class)) => "repeated interface",
                Some(_) => continue,
            };
            return self.error(spans[index], fault).ty;
        }
        Type::Intersection(parts.into())
    }
}

pub(super) fn converted(conversion: Conversion, operand: Expr, ty: Type) -> Expr {
    let span = operand.span;
    Expr::new(ExprKind::Convert { conversion, operand: Box::new(operand), written: false }, ty, span)
}
