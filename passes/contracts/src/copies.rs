//! Which invariants may fail to hold of a shallow copy made by `clone`.

use jvouch_semantics::model::{ClassId, Flags, MethodId};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, class};

use crate::*;

/// Whether the class inherits a public `clone` from the JDK, which any code may call.
pub fn is_copied_by_the_jdk(db: &dyn Db, id: ClassId) -> bool {
    let above = supertypes(db, id).iter().filter(|it| is_in_jdk(db, **it)).filter_map(|it| class(db, *it));
    above.flat_map(|it| &it.methods).any(|it| it.name == "clone" && it.flags.contains(Flags::PUBLIC))
}

/// Whether the condition uses `this` other than to read its fields, directly or in a method that it calls on `this`.
pub fn depends_on_identity(db: &dyn Db, condition: &Expr) -> bool {
    let (mut called, mut next): (Vec<MethodId>, usize) = (Vec::new(), 0);
    let mut found = shows_this(Part::Expr(condition), &mut called);
    while let Some(&id) = called.get(next) {
        next += 1;
        let code = code_of(db, Owner::Method(id)).into_iter().flat_map(|it| &it.block.statements).map(Part::Stmt);
        let promises = contract(db, id).ensures().filter(|_| is_source(db, id.class)).map(Part::Expr);
        code.chain(promises).for_each(|it| found |= shows_this(it, &mut called));
    }
    found
}

fn shows_this(code: Part<'_>, called: &mut Vec<MethodId>) -> bool {
    let (mut uses, mut as_receiver) = (0, 0);
    code.walk(&mut |part| {
        let Part::Expr(expr) = part else { return true };
        match &expr.kind {
            ExprKind::Field { receiver: Some(receiver), .. } if is_this(receiver) => as_receiver += 1,
            ExprKind::Call(call) if call.receiver.as_ref().is_some_and(is_this) => {
                as_receiver += 1;
                called.extend((!called.contains(&call.method)).then_some(call.method));
            }
            _ => uses += usize::from(is_this(expr)),
        }
        true
    });
    uses > as_receiver
}
