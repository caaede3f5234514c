//! Decides which code is proved in full, which in part, and which is trusted.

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
        let own = may_have_spec_statements(db, id.class).then(|| code_of(db, Owner::Method(id))).flatten();
        let initializers =
            if method(db, id).is_constructor() { blocks_with_specs(db, id.class, false) } else { Vec::new() };
        is_specified_code(db, id.class, own.map(|it| &it.block).into_iter().chain(initializers))
    }
    is_specified_query(db, id.key(db))
}

/// Whether code with no contract of its own still counts as specified, through `--verify=all`, its class's clauses or
/// its spec statements.
pub fn is_specified_code<'a>(db: &dyn Db, owner: ClassId, blocks: impl IntoIterator<Item = &'a Block>) -> bool {
    options(db).verify == Verify::All || has_class_contract(db, owner) || blocks.into_iter().any(has_spec_statements)
}

/// False for a file with no specs, which saves type checking its bodies to look for spec statements.
fn may_have_spec_statements(db: &dyn Db, id: ClassId) -> bool {
    class(db, id).and_then(|it| it.anchor).is_some_and(|it| jvouch_semantics::has_specs(db, it.file()))
}

/// The initializers of a class, if they may hold spec statements.
pub fn blocks_with_specs(db: &dyn Db, id: ClassId, is_static: bool) -> Vec<&Block> {
    let all = may_have_spec_statements(db, id).then(|| initializers(db, id, is_static));
    all.into_iter().flatten().map(|it| &it.block).collect()
}

pub fn is_specified_lambda(db: &dyn Db, owner: ClassId, lambda: &jvouch_core::Lambda) -> bool {
    use jvouch_core::StmtKind;
    let is_spec = |stmt: &jvouch_core::Stmt| match &stmt.kind {
        StmtKind::Spec(_) => true,
        StmtKind::Loop(it) => it.specs != LoopSpecs::default(),
        StmtKind::Let(variable, _) | StmtKind::Declare(variable) => variable.flags.contains(Flags::GHOST),
        _ => false,
    };
    lambda.implements.iter().any(|it| contract(db, *it).by_user)
        || is_specified_code(db, owner, [])
        || lambda.body.has(is_spec)
}

/// Whether the case may be assumed of the method. An overrider that is not proved may break the JDK's contract.
pub fn binds(db: &dyn Db, id: MethodId, case: &crate::ContractCase) -> bool {
    !case.is_built_in() || !crate::is_seen(db, id.class) || is_specified(db, id)
}

/// Whether the method is known never to return null.
pub fn returns_object(db: &dyn Db, id: MethodId) -> bool {
    let nullness = &contract(db, id).nullness;
    let is_new = |it: &Expr| matches!(it.kind, ExprKind::Constant(_) | ExprKind::Concat(_) | ExprKind::New(_));
    let makes_it = || {
        let Some(code) = code_of(db, Owner::Method(id)) else { return method(db, id).flags.contains(Flags::IMPLICIT) };
        let mut makes_it = true;
        code.block.walk(&mut |part| {
            makes_it &= !matches!(part, Part::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) if !is_new(value));
            !matches!(part, Part::Expr(Expr { kind: ExprKind::Lambda(_), .. }))
        });
        makes_it
    };
    match crate::is_seen(db, id.class) {
        true => nullness.result && (!nullness.result_is_trusted || is_specified(db, id) || makes_it()),
        false => nullness.result || !contract(db, id).built_in && jvouch_nullness::never_returns_null(db, id),
    }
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
