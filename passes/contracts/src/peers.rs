//! Classes whose objects keep their invariants together, since each one's invariants read the fields of its peers.

use jvouch_semantics::model::{ClassId, FieldId, Flags};
use jvouch_semantics::tree::{BinaryOp, BuiltIn, Expr, ExprKind, Part, SpecExpr};
use jvouch_semantics::{ClassKey, Db, class, field};

use crate::{OBJECT, binding_clauses, descendants, invariants, is_this, supertypes, unconverted};

/// Whether the instances of the class are peers: an invariant says that another instance points back, as in
/// `next.previous == this`, and the invariants read only the class's private fields. Then no object owns another, and
/// only the class itself can write those fields.
pub fn has_peers(db: &dyn Db, id: ClassId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn has_peers_query(db: &dyn Db, key: ClassKey) -> bool {
        let id = key.id(db);
        let all: Vec<&Expr> = invariants(db, id, false).collect();
        all.iter().any(|it| Part::Expr(it).has_expr(&mut |it| points_back(it)))
            && all.iter().all(|it| !Part::Expr(it).has_expr(&mut |it| !is_about_fields(db, id, it)))
            && binding_clauses(db, id, false).count() == all.len()
            && class(db, id).and_then(|it| it.superclass.as_ref()).is_some_and(|it| it.class.0 == OBJECT)
            && !supertypes(db, id).iter().any(|it| it.0 == "java/lang/Cloneable")
            && descendants(db, id).is_empty()
    }
    has_peers_query(db, id.key(db))
}

/// The instance fields that may refer to a peer.
pub fn links_to_peers(db: &dyn Db, id: ClassId) -> Vec<FieldId> {
    let fields = class(db, id).into_iter().flat_map(|it| &it.fields).zip(0..);
    let links = fields.filter(|(it, _)| it.ty.is_class(id) && !it.flags.intersects(Flags::STATIC | Flags::MODEL));
    links.map(|(_, index)| FieldId { class: id, index }).collect()
}

fn points_back(expr: &Expr) -> bool {
    let is_of_other =
        |it: &Expr| matches!(&unconverted(it).kind, ExprKind::Field { receiver: Some(object), .. } if !is_this(object));
    matches!(&expr.kind, ExprKind::Binary(BinaryOp::Equal, one, other)
        if [(one, other), (other, one)].iter().any(|it| is_this(unconverted(it.0)) && is_of_other(it.1)))
}

fn is_about_fields(db: &dyn Db, id: ClassId, expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Field { field: read, .. } => {
            let kind = field(db, *read).flags & (Flags::PRIVATE | Flags::MODEL | Flags::STATIC | Flags::VOLATILE);
            read.class == id && kind == Flags::PRIVATE
        }
        This(of) => *of == id,
        Spec(spec) => {
            matches!(**spec, SpecExpr::BuiltIn(BuiltIn::JavaMath | BuiltIn::SafeMath | BuiltIn::BigIntMath, _))
        }
        Constant(_) | Null | Length(_) | Unary(..) | Binary(..) | Conditional { .. } | Convert { .. } => true,
        _ => false,
    }
}
