//! The variables that a local or anonymous class takes from the code around it.

use jvouch_semantics::model::{ClassId, Nesting};
use jvouch_semantics::tree::{ExprKind, LocalId, Part};
use jvouch_semantics::{ClassKey, Db, class, owners};

use crate::hierarchy::enclosing_classes;
use crate::{Operands, StmtKind, Value, walk_deep};

/// Those that the class names, or that a local class which it makes or extends does. Each is effectively final.
pub fn captured_locals(db: &dyn Db, id: ClassId) -> &[LocalId] {
    captured_query(db, id.key(db))
}

#[salsa::tracked(returns(deref))]
fn captured_query(db: &dyn Db, key: ClassKey) -> Vec<LocalId> {
    let (mut reached, mut next) = (vec![key.id(db)], 0);
    let (mut captured, mut inner) = (Vec::new(), Vec::new());
    while let Some(&id) = reached.get(next) {
        let Names { declared, mut free, classes } = Names::of(db, id);
        // What a class that it makes takes from the code of another such class is not from outside.
        free.retain(|it| !inner.contains(it));
        captured.extend(free);
        inner.extend(declared);
        for class in classes {
            reached.extend((!reached.contains(&class)).then_some(class));
        }
        next += 1;
    }
    captured.sort_by_key(|it| it.0);
    captured.dedup();
    captured
}

/// The variables and classes in the code of one class. One that lies in no method has none.
#[derive(Default)]
struct Names {
    declared: Vec<LocalId>,
    free: Vec<LocalId>,
    classes: Vec<ClassId>,
}

impl Names {
    fn of(db: &dyn Db, id: ClassId) -> Names {
        let is_local = |id| class(db, id).is_some_and(|it| matches!(it.nesting, Nesting::Local | Nesting::Anonymous));
        let mut names = Names::default();
        if !enclosing_classes(db, id).any(is_local) {
            return names;
        }
        names.classes.extend(class(db, id).and_then(|it| it.superclass.as_ref()).map(|it| it.class));
        for body in owners(db, id).iter().filter_map(|it| crate::body(db, it.owner)) {
            let (mut declared, mut named): (Vec<_>, _) = (body.parameters.iter().map(|it| it.id).collect(), Vec::new());
            walk_deep(&body.block, &mut |stmt| {
                declared.extend(stmt.lambda().into_iter().flat_map(|it| &it.body.parameters).map(|it| it.id));
                match &stmt.kind {
                    StmtKind::Declare(variable) | StmtKind::Let(variable, _) => declared.push(variable.id),
                    StmtKind::Catch { handlers, .. } => declared.extend(handlers.iter().map(|it| it.variable.id)),
                    _ => {}
                }
                if let StmtKind::Let(_, Value::New(new)) = &stmt.kind {
                    names.classes.push(new.class);
                }
                for operand in stmt.operands() {
                    Part::Expr(operand).has_expr(&mut |it| {
                        named.extend(if let ExprKind::Local(id) = it.kind { Some(id) } else { None });
                        false
                    });
                }
            });
            names.free.extend(named.into_iter().filter(|it| it.0 < crate::FIRST_TEMPORARY && !declared.contains(it)));
            names.declared.extend(declared);
        }
        names
    }
}
