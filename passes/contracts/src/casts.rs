//! Conversions that the JVM does not check, and those that lose a precondition.

use jvouch_semantics::model::{CaptureBounds, ClassId, MethodId, Origin, Type, Wildcard};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class, field, implementation, is_subtype, method, owners};

use crate::{code_of, contract, extends, is_source, is_specified, lineage};

/// Whether the type argument is `?`, or a capture that says no more than the bounds of its parameter.
fn is_any_type(argument: &Type, bounds: &[Type]) -> bool {
    let Type::Captured(capture) = argument else { return argument.as_wildcard() == Some(&Wildcard::Unbounded) };
    match &capture.bounds {
        CaptureBounds::Known { upper, lower } => {
            lower.is_none() && upper.parts().iter().all(|it| *it == Type::object() || bounds.contains(it))
        }
        CaptureBounds::Declared { of, index } => is_any_type(&of.arguments()[*index as usize], bounds),
        CaptureBounds::Recursive { .. } => false,
    }
}

/// Whether the conversion claims type arguments that nothing vouches for.
pub fn claims_type_arguments(db: &dyn Db, from: &Type, to: &Type) -> bool {
    let claims = |ty: &Type| {
        let Some(named) = ty.as_class() else { return false };
        let bounds = |index: usize| {
            class(db, named.class).and_then(|it| it.type_parameters.get(index)).map_or(&[][..], |it| &it.bounds[..])
        };
        named.arguments().iter().enumerate().any(|(index, it)| !is_any_type(it, bounds(index)))
    };
    let is_exact = |it: &Type| !matches!(it, Type::Wildcard(_) | Type::Captured(_));
    let fixes_them = claims(from)
        && from.as_class().is_some_and(|it| it.arguments().iter().all(is_exact))
        && is_subtype(db, to, from);
    claims(to.innermost()) && *from != Type::Null && !fixes_them && !is_subtype(db, from, to)
}

/// Whether specified code in the class casts to a type variable, so that its generic results may have any class.
pub fn has_unchecked_casts(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn unchecked_casts_query(db: &dyn Db, key: ClassKey) -> bool {
        let is_unchecked = |expr: &Expr| match &expr.kind {
            ExprKind::Convert { conversion: Conversion::Cast, operand, written: true } => {
                expr.ty.innermost().is_variable() && !is_subtype(db, &operand.ty, &expr.ty) && operand.ty != Type::Null
            }
            _ => false,
        };
        specified_code_has(db, key.id(db), is_unchecked)
    }
    is_source(db, id) && unchecked_casts_query(db, id.key(db))
}

/// Whether specified code in the class may put a value of the wrong class into a generic object, through a raw type.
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
        specified_code_has(db, key.id(db), pollutes)
    }
    is_source(db, id) && pollution_query(db, id.key(db))
}

pub fn is_raw(db: &dyn Db, ty: &Type) -> bool {
    ty.as_class().is_some_and(|it| {
        it.arguments.is_none() && class(db, it.class).is_some_and(|it| !it.type_parameters.is_empty())
    })
}

fn specified_code_has(db: &dyn Db, id: ClassId, test: impl Fn(&Expr) -> bool) -> bool {
    let specified = owners(db, id).iter().filter(|it| matches!(it.owner, Owner::Method(id) if is_specified(db, id)));
    let statements = specified.filter_map(|it| code_of(db, it.owner)).flat_map(|it| &it.block.statements);
    statements.filter(|it| !matches!(it.kind, StmtKind::Spec(_))).any(|it| Part::Stmt(it).has_expr(&mut |it| test(it)))
}

/// The methods of `from` whose preconditions a caller who only knows `to` would not see.
pub fn preconditions_lost(db: &dyn Db, from: ClassId, to: ClassId) -> Vec<MethodId> {
    #[salsa::tracked(returns(deref))]
    fn unguarded_query(db: &dyn Db, key: ClassKey) -> Vec<(MethodId, ClassId)> {
        let classes = lineage(db, key.id(db)).iter().filter_map(|it| class(db, *it));
        let methods = classes.filter(|it| it.origin != Origin::Jdk).flat_map(|it| &it.methods);
        let overriding = methods.flat_map(|it| contract(db, it.id).unguarded.iter().map(|above| (it.id, above.class)));
        // An inherited method may implement an interface that its own class knows nothing of.
        let interfaces = lineage(db, key.id(db))
            .iter()
            .filter_map(|it| class(db, *it))
            .filter(|it| it.is_interface() && it.origin == Origin::Jdk);
        let inherited = interfaces.flat_map(|it| &it.methods).filter(|it| !it.is_static()).filter_map(|required| {
            let own =
                implementation(db, key.id(db), required.id).filter(|it| !extends(db, it.class, required.id.class))?;
            contract(db, own).asks_of_callers().then_some((own, required.id.class))
        });
        overriding.chain(inherited).collect()
    }
    if crate::is_in_jdk(db, from) {
        return Vec::new();
    }
    let unguarded = unguarded_query(db, from.key(db)).iter();
    unguarded
        .filter(|(id, above)| !extends(db, to, id.class) && (extends(db, to, *above) || extends(db, *above, to)))
        .map(|it| it.0)
        .collect()
}
