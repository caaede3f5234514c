//! Operations whose generic types the JVM cannot check.

use jvouch_semantics::model::{Flags, Method, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind};

use super::*;

impl Linter<'_> {
    fn unchecked(&mut self, span: Span) {
        self.warn(Lint::Unchecked, span, || "an unchecked operation".into());
    }

    /// Whether a raw type stands where one with arguments is wanted.
    fn is_unchecked(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Array(from), Type::Array(to)) => self.is_unchecked(from, to),
            (_, Type::Class(wanted))
                if wanted.arguments.is_some()
                    && !from.as_class().is_some_and(|it| it.class == wanted.class && it.arguments.is_some()) =>
            {
                self.types.as_super(from, wanted.class).is_some_and(|it| it.arguments.is_none())
                    && !self.types.is_reifiable(to)
            }
            _ => false,
        }
    }

    pub(super) fn conversion(&mut self, value: &Expr, target: &Type) {
        if self.is_unchecked(&value.ty, target) {
            self.unchecked(value.span);
        }
    }

    pub(super) fn assignment(&mut self, target: &Expr, value: &Expr) {
        self.conversion(value, &target.ty);
        if let ExprKind::Field { receiver: Some(receiver), field } = &target.kind {
            let declared = self.types.field(*field);
            if self.types.member_view(&receiver.ty, field.class, declared.flags).erases
                && self.types.erasure(&declared.ty) != declared.ty
            {
                self.unchecked(target.span);
            }
        }
    }

    pub(super) fn cast(&mut self, operand: &Expr, target: &Type) {
        // The type of a cast is captured, and the type that is written is not.
        let target = self.types.project_upward(target);
        let is_checked = |part: &Type| self.types.is_reifiable(part) || self.types.is_checked_cast(&operand.ty, part);
        if operand.ty != Type::Null && !self.is_settled(Lint::Unchecked) && !target.parts().iter().all(is_checked) {
            self.unchecked(operand.span);
        }
    }

    pub(super) fn raw_call(&mut self, receiver: &Type, id: MethodId, span: Span) {
        let method = self.types.method(id);
        if method.parameters.iter().any(|it| !it.ty.is_primitive())
            && self.types.method_view(receiver, method).erases
            && method.parameters.iter().any(|it| self.types.erasure(&it.ty) != it.ty)
        {
            self.unchecked(span);
        }
    }

    pub(super) fn packed_arguments(&mut self, method: &Method, array: &Type, span: Span) {
        if !self.types.is_reifiable(array) && !has_safe_varargs(method) {
            self.unchecked(span);
        }
    }

    pub(super) fn unchecked_declarations(&mut self, class: &Class) {
        for method in class.methods.iter().filter(|it| it.anchor.is_some()) {
            let last = method.parameters.last().filter(|_| method.flags.contains(Flags::VARARGS));
            let pollutes = last.is_some_and(|it| !self.types.is_reifiable(&it.ty)) && !has_safe_varargs(method);
            let is_raw = method.result.innermost().as_class().is_some_and(|it| self.types.is_raw(it));
            let overridden = if is_raw { semantics::overridden_methods(self.source.db, method.id) } else { &[] };
            let site = Type::Class(self.types.this_type(class.id));
            let promises = |other: &Method| self.types.substitute(&self.types.method_view(&site, other), &other.result);
            if pollutes
                || overridden.iter().any(|it| self.is_unchecked(&method.result, &promises(self.types.method(*it))))
            {
                self.name_of(Owner::Method(method.id)).into_iter().for_each(|span| self.unchecked(span));
            }
        }
    }
}

fn has_safe_varargs(method: &Method) -> bool {
    method.annotations.iter().any(|it| it.0 == "java/lang/SafeVarargs")
}
