//! The variables that a local or anonymous class takes from the code around it.

use jvouch_semantics::model::{ClassId, Nesting};
use jvouch_semantics::tree::{ExprKind, LocalId, Part};
use jvouch_semantics::{ClassKey, Db, class, owners};

use crate::{Operands, StmtKind, walk_deep};

/// Those that the class's own members name. Each is effectively final.
pub fn captured_locals(db: &dyn Db, id: ClassId) -> &[LocalId] {
    captured_query(db, id.key(db))
}

#[salsa::tracked(returns(deref))]
fn captured_query(db: &dyn Db, key: ClassKey) -> Vec<LocalId> {
    let (id, mut captured) = (key.id(db), Vec::new());
    let is_local = class(db, id).is_some_and(|it| matches!(it.nesting, Nesting::Local | Nesting::Anonymous));
    for body in owners(db, id).iter().filter(|_| is_local).filter_map(|it| crate::body(db, it.owner)) {
        let (mut declared, mut named): (Vec<_>, _) = (body.parameters.iter().map(|it| it.id).collect(), Vec::new());
        walk_deep(&body.block, &mut |stmt| {
            declared.extend(stmt.lambda().into_iter().flat_map(|it| &it.body.parameters).map(|it| it.id));
            match &stmt.kind {
                StmtKind::Declare(variable) | StmtKind::Let(variable, _) => declared.push(variable.id),
                StmtKind::Catch { handlers, .. } => declared.extend(handlers.iter().map(|it| it.variable.id)),
                _ => {}
            }
            for operand in stmt.operands() {
                Part::Expr(operand).has_expr(&mut |it| {
                    named.extend(if let ExprKind::Local(id) = it.kind { Some(id) } else { None });
                    false
                });
            }
        });
        captured.extend(named.into_iter().filter(|it| it.0 < crate::FIRST_TEMPORARY && !declared.contains(it)));
    }
    captured.sort_by_key(|it| it.0);
    captured.dedup();
    captured
}
