//! Compound assignments, `++` and `--`.

use jvouch_semantics::tree::{BinaryOp, ExprKind, Part};

use super::accessors::Operation;
use super::fields::Place;
use super::*;

impl Lowerer<'_> {
    pub(super) fn update(&mut self, target: &typed::Expr, value: &typed::Expr, is_postfix: bool, span: Span) -> Expr {
        let (place, discarded) = self.place(target);
        let updated = match &unconverted(value).kind {
            ExprKind::Binary(..) if !target.ty.is_primitive() => {
                self.update_by_assigning(place, target, value, is_postfix, span)
            }
            // The 1 of an increment has the span of the whole.
            ExprKind::Binary(op, _, one) if one.span.start <= target.span.start && one.span.end >= target.span.end => {
                self.increment(place, if *op == BinaryOp::Add { 1 } else { -1 }, is_postfix)
            }
            ExprKind::Binary(_, _, operand) if changes(operand, target) => {
                self.update_by_assigning(place, target, value, false, span)
            }
            ExprKind::Binary(op, left, operand) => self.compound(place, *op, [left, operand], value),
            ExprKind::Concat(parts) if parts[1..].iter().any(|it| changes(it, target)) => {
                self.update_by_assigning(place, target, value, false, span)
            }
            ExprKind::Concat(parts) if matches!(place, Place::Detoured { .. }) => {
                let operand = |lowerer: &mut Self| match lowerer.string_operand(&parts[1]) {
                    object if object.ty.is_reference() => object,
                    primitive => strings::text_of(primitive),
                };
                self.operate(place, Operation::Append, operand, |place, _| place)
            }
            _ => self.update_in_place(place, value),
        };
        updated.after_evaluating(discarded)
    }

    fn increment(&mut self, place: Place, by: i32, is_postfix: bool) -> Expr {
        let ty = place.ty();
        match place {
            Place::Direct(place) => Kind::Increment { place: Box::new(place), by, is_postfix }.of(ty),
            Place::Detoured { detour, object, line, .. } => {
                self.field_through(detour, Operation::Increment { by, is_postfix }, object, None, line)
            }
        }
    }

    fn compound(
        &mut self,
        place: Place,
        op: BinaryOp,
        [left, operand]: [&typed::Expr; 2],
        value: &typed::Expr,
    ) -> Expr {
        match (&place, op, operand.constant()) {
            (
                Place::Direct(Expr { kind: Kind::Local(_), .. }),
                BinaryOp::Add | BinaryOp::Subtract,
                Some(Constant::Integer(amount)),
            ) if left.ty == Type::INT => self.increment(
                place,
                if op == BinaryOp::Add { *amount as i32 } else { (*amount as i32).wrapping_neg() },
                false,
            ),
            (Place::Direct(_), ..) => self.update_in_place(place, value),
            _ => {
                let (wide, operand_type) = (self.erase(&left.ty), self.erase(&operand.ty));
                if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::ShiftRightUnsigned)
                    && operand_type.width() == 2
                {
                    self.refuse("a shift of a private field by a long");
                }
                self.operate(
                    place,
                    Operation::Compound(op, wide, operand_type),
                    |lowerer| lowerer.expr(operand),
                    |place, _| place,
                )
            }
        }
    }

    fn update_in_place(&mut self, place: Place, value: &typed::Expr) -> Expr {
        let (ty, place) = (place.ty(), self.load(place));
        self.member.current = Some(Kind::Current.of(ty));
        let value = self.expr(value);
        Kind::Update(Box::new(place), Box::new(strings::as_result_for(value, ty))).of(ty)
    }

    /// `place = place op operand`, with the parts of the place in temporaries.
    fn update_by_assigning(
        &mut self,
        mut place: Place,
        target: &typed::Expr,
        value: &typed::Expr,
        is_postfix: bool,
        span: Span,
    ) -> Expr {
        let (line, mut statements) = (self.source.start(span), Vec::new());
        let is_qualified = matches!(&target.kind, ExprKind::Field { receiver: Some(it), .. } if it.span != target.span);
        let operands = match &mut place {
            Place::Direct(Expr { kind: Kind::Element(array, index), .. }) => vec![&mut **array, &mut **index],
            Place::Direct(Expr { kind: Kind::Field(Some(object), _), .. }) if is_qualified => vec![&mut **object],
            Place::Detoured { object: Some(object), .. } if is_qualified => vec![object],
            _ => Vec::new(),
        };
        for operand in operands {
            if !matches!(operand.kind, Kind::Constant(..) | Kind::This)
                && !matches!(operand.kind, Kind::Local(it) if self.local(it).is_final)
            {
                *operand = self.keep(std::mem::replace(operand, Expr::null()), line, &mut statements);
            }
        }
        let old = is_postfix.then(|| {
            let old = self.load(place.clone());
            self.keep(self.coerce(old, self.erase(&target.ty)), line, &mut statements)
        });
        let assignment = self.store(place.clone(), |lowerer| {
            lowerer.member.current = Some(lowerer.load(place));
            lowerer.expr(value)
        });
        let Some(old) = old else { return assignment.after(statements, false) };
        statements.push(assignment.statement(line));
        old.after(statements, false)
    }
}

/// Whether the operand has a unary operator or a compound assignment on the variable that `target` names.
fn changes(operand: &typed::Expr, target: &typed::Expr) -> bool {
    let is_target = |expr: &typed::Expr| match (&unconverted(expr).kind, &target.kind) {
        (ExprKind::Field { field: one, .. }, ExprKind::Field { field: other, .. }) => one == other,
        (ExprKind::Local(one), ExprKind::Local(other)) => one == other,
        _ => false,
    };
    Part::Expr(operand).has_expr(
        &mut |it| matches!(&it.kind, ExprKind::Update { target: it, .. } | ExprKind::Unary(_, it) if is_target(it)),
    )
}
