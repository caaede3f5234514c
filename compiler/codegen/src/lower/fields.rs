//! Fields, and the other places that code reads and assigns.

use jvouch_semantics::tree::ExprKind;

use super::accessors::{Detour, Operation};
use super::*;

#[derive(Clone)]
pub(super) enum Place {
    /// A `Local`, `Field` or `Element`.
    Direct(Expr),
    Detoured {
        detour: Detour,
        object: Option<Expr>,
        ty: Ty,
        line: Line,
    },
}

impl Place {
    pub fn ty(&self) -> Ty {
        match self {
            Place::Direct(Expr { ty, .. }) | Place::Detoured { ty, .. } => *ty,
        }
    }
}

impl Lowerer<'_> {
    /// With the `this` that the source puts before a static field.
    pub(super) fn place(&mut self, expr: &typed::Expr) -> (Place, Option<Expr>) {
        let ExprKind::Field { receiver, field: id } = &expr.kind else { return (Place::Direct(self.expr(expr)), None) };
        let (field, receiver) = (self.types.field(*id), receiver.as_deref());
        let is_super =
            matches!(receiver, Some(typed::Expr { kind: ExprKind::This(class), ty, .. }) if !ty.is_class(*class));
        let needless = self.member.needless_receiver.take();
        let object = receiver.map(|it| self.receiver(it, id.class, is_super));
        let (site, discarded) = match &object {
            Some(object) => (object.ty, None),
            None => self.static_site(Owner::Field(*id), expr.span, needless),
        };
        let ty = self.erase(&field.ty);
        let place = match self.detour(Owner::Field(*id), field.flags, receiver, is_super) {
            Some(detour) => Place::Detoured { detour, object, ty, line: self.source.focus(expr.span) },
            None => Place::Direct(Expr::field(object, site.class_name(), field.name, ty)),
        };
        (place, discarded)
    }

    pub(super) fn field_value(&mut self, expr: &typed::Expr) -> Expr {
        let (place, discarded) = self.place(expr);
        let Some(constant) = self.selected_constant(expr) else { return self.load(place).after_evaluating(discarded) };
        let constant = Expr::constant(constant, place.ty());
        let Place::Direct(Expr { kind: Kind::Field(Some(object), _), .. }) = place else {
            return constant.after_evaluating(discarded);
        };
        let check = Member::new("java/util/Objects", "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;");
        constant.after_evaluating(Some(Expr::call(
            Dispatch::Static,
            check,
            vec![*object],
            Ty::object(),
            self.source.start(expr.span),
        )))
    }

    /// `object.CONSTANT` is no constant expression, yet the field is not read.
    fn selected_constant(&self, expr: &typed::Expr) -> Option<Constant> {
        let ExprKind::Field { field: id, .. } = expr.kind else { return None };
        let field = self.types.field(id);
        match members::is_constant_variable(field.flags, &field.ty) {
            true if self.types.top_level_class(id.class) == self.open[0].id => self.initial_constant(id).cloned(),
            true => semantics::constant_value(self.db, id),
            false => None,
        }
    }

    pub(super) fn load(&mut self, place: Place) -> Expr {
        match place {
            Place::Direct(value) => value,
            Place::Detoured { detour, object, line, .. } => {
                self.field_through(detour, Operation::Read, object, None, line)
            }
        }
    }

    /// The accessor of a detour gets its number before those that `value` needs.
    pub(super) fn store(&mut self, place: Place, value: impl FnOnce(&mut Self) -> Expr) -> Expr {
        self.operate(place, Operation::Write, value, Expr::assign)
    }

    pub(super) fn operate(
        &mut self,
        place: Place,
        operation: Operation,
        operand: impl FnOnce(&mut Self) -> Expr,
        direct: impl FnOnce(Expr, Expr) -> Expr,
    ) -> Expr {
        match place {
            Place::Direct(place) => direct(place, operand(self)),
            Place::Detoured { detour, object, line, .. } => {
                let mut access = self.field_through(detour, operation, object, None, line);
                if let Kind::Call(call) = &mut access.kind {
                    call.arguments.push(operand(self));
                }
                access
            }
        }
    }

    pub(super) fn assignment(&mut self, target: &typed::Expr, value: &typed::Expr) -> Expr {
        let (place, discarded) = self.place(target);
        let ty = place.ty();
        self.store(place, |lowerer| lowerer.value(value, ty)).after_evaluating(discarded)
    }
}
