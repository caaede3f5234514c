//! Expressions: the entry points, operators and conversions.

use jvouch_semantics::tree::{BinaryOp, Conversion, ExprKind, UnaryOp};
use jvouch_syntax::NodeExt;

use super::erasure::{box_type, boxed, unboxed};
use super::type_annotations::annotated;
use super::*;

impl Lowerer<'_> {
    /// The expression where its context expects a `target`.
    pub(super) fn value(&mut self, expr: &typed::Expr, target: Ty) -> Expr {
        let value = self.expr(expr);
        self.coerce(value, target)
    }

    /// The expression as a value of its own static type.
    pub(super) fn typed_value(&mut self, expr: &typed::Expr) -> Expr {
        self.value(expr, self.erase(&expr.ty))
    }

    fn operand(&mut self, expr: &typed::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    /// Its type is what the JVM knows, which for a generic method or field is less than what the source does.
    pub(super) fn expr(&mut self, expr: &typed::Expr) -> Expr {
        let span = expr.span;
        let kind = match &expr.kind {
            ExprKind::Constant(constant) => Kind::Constant(constant.clone(), self.owners_of_constants(span)),
            ExprKind::Null => Kind::Null,
            ExprKind::This(class) => return self.instance(*class),
            ExprKind::Local(id) => return self.variable(*id),
            ExprKind::Field { .. } => return self.field_value(expr),
            ExprKind::Length(array) => return self.typed_value(array).length(),
            ExprKind::Element { array, index } => return self.typed_value(array).element(self.expr(index)),
            ExprKind::ClassLiteral(ty) => return self.class_literal(self.erase(ty)),
            ExprKind::Call(call) => return self.call(call, span, None),
            ExprKind::ArrayClone(array) => {
                let array = self.typed_value(array);
                let method = Member::new(&array.ty.class_name(), "clone", "()Ljava/lang/Object;");
                return array.invoke(method, Vec::new(), Ty::object(), self.source.focus(span));
            }
            ExprKind::New(new) => return self.creation(new, span),
            ExprKind::NewArray { .. } | ExprKind::ArrayLiteral(_) => return self.array(expr),
            ExprKind::Unary(UnaryOp::Plus, operand) => Kind::Convert(self.operand(operand)),
            ExprKind::Unary(UnaryOp::Negate, operand) => Kind::Negate(self.operand(operand)),
            ExprKind::Unary(UnaryOp::Complement, operand) => Kind::Complement(self.operand(operand)),
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let operand = self.expr(operand);
                return operand.truth().map_or_else(|| operand.negated(), |value| Expr::boolean(!value));
            }
            ExprKind::Binary(op, left, right) => {
                return self.hoisting_in_expression(span, |it| it.binary(*op, left, right, expr));
            }
            ExprKind::Concat(parts) => return self.hoisting_in_expression(span, |it| it.concatenation(parts)),
            ExprKind::Conditional { condition, then, otherwise } => {
                return self.hoisting_in_expression(span, |it| {
                    it.conditional([condition, then, otherwise], span, it.erase(&expr.ty))
                });
            }
            ExprKind::Assign { target, value } => return self.assignment(target, value),
            ExprKind::Update { target, value, postfix } => return self.update(target, value, *postfix, span),
            ExprKind::Current => return self.member.current.take().unwrap_or_else(|| self.refuse("this assignment")),
            ExprKind::Convert { conversion, operand, written } => {
                return self.conversion(*conversion, operand, *written, expr);
            }
            ExprKind::InstanceOf { operand, pattern } => return self.instance_test(operand, pattern, span),
            ExprKind::Switch(switch) => return self.switch_expression(switch, span, self.erase(&expr.ty)),
            ExprKind::Lambda(lambda) => return self.function(lambda, expr),
            ExprKind::Sequence { discarded, value } => {
                let discarded = self.typed_value(discarded);
                self.member.needless_receiver = Some(discarded.ty);
                return self.expr(value).after_evaluating(Some(discarded));
            }
            ExprKind::Spec(_) | ExprKind::Error => return self.refuse("code that has no type"),
        };
        kind.of(self.erase(&expr.ty))
    }

    pub(super) fn owners_of_constants(&self, span: Span) -> Box<[Name]> {
        let all = self.member.spelling.map_or(&[][..], |it| &it.constants);
        let first = all.partition_point(|(it, _)| (it.anchor, it.start) < (span.anchor, span.start));
        let inside = all[first..].iter().take_while(|(it, _)| it.anchor == span.anchor && it.start < span.end);
        let owner = |(span, field): &(Span, FieldId)| match self.member.spelling.and_then(|it| it.qualifiers.get(span))
        {
            Some(semantics::Qualifier::Type(Type::Class(site))) => site.class,
            _ => field.class,
        };
        inside.map(|it| self.name(owner(it))).collect()
    }

    fn class_literal(&self, ty: Ty) -> Expr {
        let class = self.class_type(KNOWN.class);
        let holder = if ty == Ty::VOID { Some(self.class_type(KNOWN.void)) } else { ty.primitive().map(box_type) };
        holder.map_or(Kind::Class(ty).of(class), |it| Expr::field(None, it.class_name(), "TYPE".into(), class))
    }

    fn array(&mut self, expr: &typed::Expr) -> Expr {
        let ty = self.erase(&expr.ty);
        let kind = match &expr.kind {
            ExprKind::NewArray { dimensions } => Kind::NewArray(dimensions.iter().map(|it| self.expr(it)).collect()),
            ExprKind::ArrayLiteral(elements) => {
                Kind::ArrayOf(elements.iter().map(|it| self.value(it, ty.element())).collect())
            }
            _ => Kind::Null,
        };
        // The array of variable arguments has the span of its call.
        let is_written = self.source.text(expr.span).ends_with(['}', ']']);
        annotated(kind.of(ty), if is_written { self.member.annotations.take(expr.span) } else { Vec::new() }, false)
    }

    fn binary(&mut self, op: BinaryOp, left: &typed::Expr, right: &typed::Expr, whole: &typed::Expr) -> Expr {
        let left = self.expr(left);
        match (op, known_truth(&left)) {
            (BinaryOp::And, Some(false)) | (BinaryOp::Or, Some(true)) => {
                // The variables of its patterns still take slots.
                if typed::Part::Expr(right).has_expr(&mut |it| matches!(it.kind, ExprKind::InstanceOf { .. })) {
                    self.expr(right);
                }
                left
            }
            (BinaryOp::And | BinaryOp::Or, Some(_)) => self.expr(right),
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::ShiftRightUnsigned, _) => {
                let distance = self.converted(right, Ty::INT);
                Kind::Binary(op, Box::new(left), Box::new(distance)).of(self.erase(&whole.ty))
            }
            _ => Kind::Binary(op, Box::new(left), self.operand(right)).of(self.erase(&whole.ty)),
        }
    }

    fn conditional(&mut self, parts: [&typed::Expr; 3], span: Span, ty: Ty) -> Expr {
        let mut lines = [self.source.start(span); 3];
        if lines[0] != self.source.end(span) {
            for ((line, part), node) in
                lines.iter_mut().zip(parts).zip(self.source.node(span).iter().flat_map(|it| it.exprs()))
            {
                *line = match (is_boxing(part), what_remains(part)) {
                    (true, _) => self.source.line(span.anchor, node.text_range().start()),
                    (false, Some(rest)) => self.source.focus(rest.span),
                    (false, None) => self.source.focus_of(span.anchor, &node),
                };
            }
        }
        let [condition, then, otherwise] = [self.expr(parts[0]), self.result(parts[1], ty), self.result(parts[2], ty)];
        match known_truth(&condition) {
            Some(holds) => {
                let taken = if holds { then } else { otherwise };
                if taken.ty == ty { taken } else { taken.convert(ty) }
            }
            None => Kind::Conditional(Box::new(Conditional { parts: [condition, then, otherwise], lines })).of(ty),
        }
    }

    /// One of the results of a conditional or switch expression whose value is used as a `target`.
    pub(super) fn result(&mut self, result: &typed::Expr, target: Ty) -> Expr {
        match &result.kind {
            _ if target.is_reference() => self.value(result, target),
            ExprKind::Convert { conversion: Conversion::Numeric, operand, written: false } => {
                self.converted(operand, target)
            }
            _ => self.converted(result, target),
        }
    }

    /// A number as another primitive type. Like javac, this converts each result of a conditional straight to it,
    /// unless that stands in parentheses.
    fn converted(&mut self, expr: &typed::Expr, target: Ty) -> Expr {
        let is_bare = || self.erase(&expr.ty) == target || !self.source.is_parenthesized(expr.span);
        match &expr.kind {
            ExprKind::Conditional { condition, then, otherwise } if is_bare() => self
                .hoisting_in_expression(expr.span, |it| {
                    it.conditional([condition, then, otherwise], expr.span, target)
                }),
            ExprKind::Switch(switch) if is_bare() => self.switch_expression(switch, expr.span, target),
            _ => match self.expr(expr) {
                same if same.ty == target => same,
                other => other.convert(target),
            },
        }
    }

    /// The line on which an expression starts. A cast that erasure adds starts at the operator of what it casts.
    pub(super) fn start_of(&self, lowered: &Expr, written: &typed::Expr) -> Line {
        match (&lowered.kind, &written.kind) {
            (Kind::Call(call), ExprKind::Convert { conversion: Conversion::Unbox, written: false, .. }) => call.line,
            (Kind::Cast(_), kind) if !matches!(kind, ExprKind::Convert { .. }) => self.source.focus(written.span),
            _ => self.source.start(written.span),
        }
    }

    fn conversion(
        &mut self,
        conversion: Conversion,
        operand: &typed::Expr,
        is_written: bool,
        whole: &typed::Expr,
    ) -> Expr {
        let ty = self.erase(&whole.ty);
        let annotations = if is_written { self.member.annotations.take(whole.span) } else { Vec::new() };
        if let ExprKind::Call(call) = &unconverted(operand).kind
            && is_written
            && self.takes_result_from_context(call.method)
        {
            return annotated(self.call(call, unconverted(operand).span, Some(ty)), annotations, true);
        }
        let line = self.source.start(operand.span);
        match (conversion, ty.primitive()) {
            (Conversion::Box, _) => annotated(boxed(self.expr(operand), line), annotations, true),
            (Conversion::Unbox, Some(primitive)) => {
                let value = self.value(operand, box_type(primitive));
                let line = self.start_of(&value, operand);
                annotated(unboxed(value, primitive, line), annotations, true)
            }
            (Conversion::Cast, _) => {
                let mut value = self.expr(operand);
                for part in &whole.ty.parts()[1..] {
                    value = self.coerce(value, self.erase(part));
                }
                self.cast(annotated(value, annotations, true), ty)
            }
            _ if is_written => {
                annotated(Kind::Convert(Box::new(self.converted(operand, ty))).of(ty), annotations, true)
            }
            _ => self.converted(operand, ty).convert(ty),
        }
    }
}

/// The operand that is left of `&&`, `||` or `?:` if a constant decides which it is.
fn what_remains(expr: &typed::Expr) -> Option<&typed::Expr> {
    let rest =
        match &expr.kind {
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                if *left.constant()? == Constant::Boolean(*op == BinaryOp::And) { right } else { left }
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                if *condition.constant()? == Constant::Boolean(true) { then } else { otherwise }
            }
            _ => return None,
        };
    what_remains(rest).or(Some(rest))
}

/// Whether its context boxes or unboxes the expression.
fn is_boxing(expr: &typed::Expr) -> bool {
    match &expr.kind {
        ExprKind::Convert { conversion: Conversion::Box | Conversion::Unbox, written: false, .. } => true,
        ExprKind::Convert { operand, written: false, .. } => is_boxing(operand),
        _ => false,
    }
}

/// The value of a condition that is a constant, or compares `null` with a literal.
pub(super) fn known_truth(condition: &Expr) -> Option<bool> {
    let Kind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) = &condition.kind else {
        return condition.truth();
    };
    match (&left.kind, &right.kind) {
        (Kind::Null, Kind::Null) => Some(*op == BinaryOp::Equal),
        (Kind::Null, Kind::Constant(_, owners)) | (Kind::Constant(_, owners), Kind::Null) if owners.is_empty() => {
            Some(*op == BinaryOp::NotEqual)
        }
        _ => None,
    }
}
