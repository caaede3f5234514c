//! Conversions that the JVM does not check, and those that lose a precondition.

use jvouch_semantics::model::{ClassId, MethodId, Origin, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class, field, implementation, is_subtype, method, owners};

use crate::{code_of, contract, extends, is_raw, is_source, is_specified, supertypes};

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

fn specified_code_has(db: &dyn Db, id: ClassId, test: impl Fn(&Expr) -> bool) -> bool {
    let specified = owners(db, id).iter().filter(|it| matches!(it.owner, Owner::Method(id) if is_specified(db, id)));
    let statements = specified.filter_map(|it| code_of(db, it.owner)).flat_map(|it| &it.block.statements);
    statements.filter(|it| !matches!(it.kind, StmtKind::Spec(_))).any(|it| Part::Stmt(it).has_expr(&mut |it| test(it)))
}

/// The methods of `from` whose preconditions a caller who only knows `to` would not see.
pub fn preconditions_lost(db: &dyn Db, from: ClassId, to: ClassId) -> Vec<MethodId> {
    #[salsa::tracked(returns(deref))]
    fn unguarded_query(db: &dyn Db, key: ClassKey) -> Vec<(MethodId, ClassId)> {
        let classes = supertypes(db, key.id(db)).iter().filter_map(|it| class(db, *it));
        let methods = classes.filter(|it| it.origin != Origin::Jdk).flat_map(|it| &it.methods);
        let overriding = methods.flat_map(|it| contract(db, it.id).unguarded.iter().map(|above| (it.id, above.class)));
        // An inherited method may implement an interface that its own class knows nothing of.
        let interfaces = supertypes(db, key.id(db))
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
