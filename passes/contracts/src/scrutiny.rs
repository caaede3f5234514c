//! How closely each piece of code is checked.

use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, MethodKey, Verify, class, class_specs, method, method_specs, options};

use crate::enclosing_classes;
use crate::{code_of, contract, has_class_contract, initializers};

/// Why code is not proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Suppressed,
    Excluded,
}

pub fn trust(db: &dyn Db, owner: ClassId, member: Option<MethodId>) -> Option<Trust> {
    let of_classes = enclosing_classes(db, owner).map(|it| class_specs(db, it).modifiers);
    let mut modifiers = member.map(|it| method_specs(db, it).modifiers).into_iter().chain(of_classes);
    if modifiers.any(|it| it.contains(SpecModifiers::TRUSTED)) {
        return Some(Trust::Suppressed);
    }
    class(db, owner).is_some_and(|it| !options(db).proves_package(&it.package)).then_some(Trust::Excluded)
}

/// Whether everything is checked in the method, run-time faults included.
pub fn is_specified(db: &dyn Db, id: MethodId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_specified_query(db: &dyn Db, key: MethodKey) -> bool {
        let id = key.id(db);
        if contract(db, id).by_user {
            return true;
        }
        if !crate::is_source(db, id.class) {
            return has_class_contract(db, id.class);
        }
        let initializers = if method(db, id).is_constructor() { initializers(db, id.class, false) } else { Vec::new() };
        is_specified_code(
            db,
            id.class,
            code_of(db, Owner::Method(id)).into_iter().chain(initializers).map(|it| &it.block),
        )
    }
    is_specified_query(db, id.key(db))
}

/// Whether code with no contract of its own is specified by its class or its statements.
pub fn is_specified_code<'a>(db: &dyn Db, owner: ClassId, blocks: impl IntoIterator<Item = &'a Block>) -> bool {
    options(db).verify == Verify::All || has_class_contract(db, owner) || blocks.into_iter().any(has_spec_statements)
}

pub fn is_specified_lambda(db: &dyn Db, owner: ClassId, lambda: &Lambda) -> bool {
    lambda.implements.iter().any(|it| contract(db, *it).by_user) || is_specified_code(db, owner, [&lambda.body])
}

pub fn has_spec_statements(block: &Block) -> bool {
    let mut found = false;
    block.walk(&mut |part| match part {
        Part::Expr(expr) => !matches!(expr.kind, ExprKind::Lambda(_)),
        Part::Stmt(stmt) => {
            found |= match &stmt.kind {
                StmtKind::Spec(_) => true,
                StmtKind::Loop(it) => it.specs != LoopSpecs::default(),
                StmtKind::Local(variable, _) => variable.flags.contains(Flags::GHOST),
                _ => false,
            };
            !found
        }
    });
    found
}
