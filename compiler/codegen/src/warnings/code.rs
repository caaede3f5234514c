//! The walk over code that looks for all kinds of warnings at once.

use itertools::Itertools;
use jvouch_semantics::model::{Flags, MethodId, Type};
use jvouch_semantics::tree::{Block, Conversion, Expr, ExprKind, MemberCode, Part, StmtKind};
use jvouch_semantics::types::KNOWN;

use super::*;

impl Linter<'_> {
    pub(super) fn member(&mut self, code: &MemberCode, spelling: &Spelling) {
        let result = if let Owner::Method(id) = code.owner { &self.types.method(id).result } else { &Type::Void };
        self.block(&code.block, result, spelling);
    }

    fn block(&mut self, block: &Block, result: &Type, spelling: &Spelling) {
        block.walk(&mut |part| match part {
            Part::Expr(Expr { kind: ExprKind::Lambda(lambda), .. }) => {
                lambda
                    .bound_receiver
                    .iter()
                    .for_each(|it| Part::Expr(&it.1).walk(&mut |part| self.part(part, result, spelling)));
                self.block(&lambda.body, &lambda.result, spelling);
                false
            }
            _ => self.part(part, result, spelling),
        });
    }

    fn part(&mut self, part: Part, result: &Type, spelling: &Spelling) -> bool {
        match part {
            Part::Expr(expr) => self.expr(expr, spelling),
            Part::Stmt(statement) => match &statement.kind {
                StmtKind::Local(variable, Some(value)) => self.conversion(value, &variable.ty),
                StmtKind::Return(Some(value)) => self.conversion(value, result),
                StmtKind::Synchronized(lock, _) if self.is_value_based(&lock.ty) => {
                    self.warn(Lint::Identity, lock.span, || "this locks an instance of a value-based class".into());
                }
                _ => {}
            },
        }
        true
    }

    fn is_value_based(&self, ty: &Type) -> bool {
        ty.class_id().is_some_and(|it| {
            self.types.class(it).annotations.iter().any(|it| it.0.starts_with("jdk/internal/ValueBased"))
        })
    }

    fn expr(&mut self, expr: &Expr, spelling: &Spelling) {
        match &expr.kind {
            ExprKind::Field { field, .. } => self.member_use(Owner::Field(*field), expr.span),
            ExprKind::Call(call) => {
                call.receiver.iter().for_each(|it| self.raw_call(&it.ty, call.method, call.name_span));
                self.call(call.method, &call.arguments, [expr.span, call.name_span], spelling);
            }
            ExprKind::New(new) => {
                self.raw_call(&expr.ty, new.constructor, expr.span);
                self.call(new.constructor, &new.arguments, [expr.span; 2], spelling);
            }
            ExprKind::Assign { target, value } => self.assignment(target, value),
            ExprKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|it| self.conversion(it, &expr.ty))
            }
            ExprKind::Convert { conversion: Conversion::Cast, operand, written: true } => {
                self.cast(operand, &expr.ty);
                if self.may_clash(&expr.ty) {
                    self.refuse(expr.span, "a cast to interfaces that share a method's name");
                }
            }
            _ => {}
        }
    }

    /// Whether the parts of an intersection inherit different methods of one name.
    fn may_clash(&self, ty: &Type) -> bool {
        let classes = ty.parts().iter().filter(|_| ty.parts().len() > 1).filter_map(Type::class_id);
        let methods = |class| {
            self.types.ancestry(class).filter(|it| *it != KNOWN.object).flat_map(|it| &self.types.class(it).methods)
        };
        classes.collect_vec().into_iter().tuple_combinations().any(|(one, other)| {
            methods(one).any(|first| {
                methods(other).any(|second| {
                    first.name == second.name && (first.id != second.id || self.types.is_generic(first.id.class))
                })
            })
        })
    }

    fn call(&mut self, id: MethodId, arguments: &[Expr], [span, name]: [Span; 2], spelling: &Spelling) {
        let method = self.types.method(id);
        self.member_use(Owner::Method(id), name);
        let inferred = spelling.parameters.get(&name);
        for (index, argument) in arguments.iter().enumerate() {
            self.conversion(argument, inferred.map_or(&method.parameters[index].ty, |it| &it[index]));
        }
        let Some((last, declared)) =
            arguments.last().zip(method.parameters.last()).filter(|_| method.flags.contains(Flags::VARARGS))
        else {
            return;
        };
        if matches!(last.kind, ExprKind::ArrayLiteral(_)) && last.span == span {
            return self.packed_arguments(method, &last.ty, name);
        }
        let array = self.types.erasure(inferred.and_then(|it| it.last()).unwrap_or(&declared.ty));
        let fits_element = array.element().is_some_and(|it| self.types.is_subtype(&last.ty, it));
        if fits_element && self.types.erasure(&last.ty) != array && !method.flags.contains(Flags::NATIVE) {
            self.warn(Lint::Other, last.span, || {
                "this is passed as the whole array of variable arguments; cast it to say which is meant".into()
            });
        }
    }
}
