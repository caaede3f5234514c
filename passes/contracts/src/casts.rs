//! Conversions that the JVM does not check.

use jvouch_semantics::model::{ClassId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, field, is_subtype, method, owners};

use crate::{code_of, contract, is_raw, is_source};

/// Whether code in the class casts to a type variable, so that its generic results may have any class.
pub fn has_unchecked_casts(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn unchecked_casts_query(db: &dyn Db, key: ClassKey) -> bool {
        let is_unchecked = |expr: &Expr| match &expr.kind {
            ExprKind::Convert { conversion: Conversion::Cast, operand, written: true } => {
                expr.ty.innermost().is_variable() && !is_subtype(db, &operand.ty, &expr.ty) && operand.ty != Type::Null
            }
            _ => false,
        };
        code_has(db, key.id(db), is_unchecked)
    }
    is_source(db, id) && unchecked_casts_query(db, id.key(db))
}

/// Whether code in the class may put a value of the wrong class into a generic object, through a raw type.
pub fn pollutes_through_raw_types(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn pollution_query(db: &dyn Db, key: ClassKey) -> bool {
        let is_generic = |ty: &Type| ty.any(&mut |it| it.is_variable());
        let pollutes = |expr: &Expr| match &expr.kind {
            ExprKind::Call(call) if call.receiver.as_ref().is_some_and(|it| is_raw(db, &it.ty)) => {
                !contract(db, call.method).is_pure
                    && method(db, call.method).parameters.iter().any(|it| is_generic(&it.ty))
            }
            ExprKind::Assign { target, .. } => {
                matches!(&target.kind, ExprKind::Field { receiver: Some(receiver), field: id }
                if is_raw(db, &receiver.ty) && is_generic(&field(db, *id).ty))
            }
            _ => false,
        };
        // An array of a generic type is also an `Object[]`, and through that any list can be stored in a
        // `List<String>[]`.
        let has_arguments =
            |ty: &Type| ty.as_class().is_some_and(|it| it.arguments().iter().any(|it| *it != Type::unbounded()));
        let is_generic_array = |it: &Expr| it.ty.element().is_some() && has_arguments(it.ty.innermost());
        let stores_unchecked = |expr: &Expr| {
            matches!(&expr.kind, ExprKind::Assign { target, value } if matches!(target.kind, ExprKind::Element { .. })
                && target.ty.is_reference() && !has_arguments(target.ty.innermost()) && !crate::is_immutable(&value.ty))
        };
        code_has(db, key.id(db), pollutes)
            || code_has(db, key.id(db), is_generic_array) && code_has(db, key.id(db), stores_unchecked)
    }
    is_source(db, id) && pollution_query(db, id.key(db))
}

fn code_has(db: &dyn Db, id: ClassId, test: impl Fn(&Expr) -> bool) -> bool {
    let statements = owners(db, id).iter().filter_map(|it| code_of(db, it.owner)).flat_map(|it| &it.block.statements);
    statements.filter(|it| !matches!(it.kind, StmtKind::Spec(_))).any(|it| Part::Stmt(it).has_expr(&mut |it| test(it)))
}
