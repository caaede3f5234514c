//! Invariants that only a write to one of the fields that they name can change.

use jvouch_semantics::model::{ClassId, FieldId, Flags};
use jvouch_semantics::tree::{Expr, ExprKind, Part};
use jvouch_semantics::{ClassKey, Db, field};

use crate::{invariants, is_this};

/// For each of a class's instance [`invariants`], in order: the fields of `this` that it reads, if it reads nothing
/// else.
pub fn plain_invariants(db: &dyn Db, class: ClassId) -> &[Option<Vec<FieldId>>] {
    #[salsa::tracked(returns(deref))]
    fn of_class(db: &dyn Db, key: ClassKey) -> Vec<Option<Vec<FieldId>>> {
        invariants(db, key.id(db), false).map(|it| fields_read(db, it)).collect()
    }
    of_class(db, class.key(db))
}

fn fields_read(db: &dyn Db, invariant: &Expr) -> Option<Vec<FieldId>> {
    use ExprKind::*;
    let mut fields = Vec::new();
    let reads_more = Part::Expr(invariant).has_expr(&mut |expr| match &expr.kind {
        Field { receiver: Some(receiver), field: id } if is_this(receiver) => {
            fields.push(*id);
            field(db, *id).flags.intersects(Flags::MODEL | Flags::STATIC | Flags::VOLATILE)
        }
        Constant(_) | Null | This(_) | Length(_) | Unary(..) | Binary(..) | Conditional { .. } | Convert { .. } => {
            false
        }
        _ => true,
    });
    (!reads_more && !fields.is_empty()).then_some(fields)
}
