//! Constructors that call each other through `this(...)` without end.

use super::*;
use crate::MethodKey;

/// A cycle is reported once, at the call of its first constructor.
pub(super) fn diagnostics(db: &dyn Db, body: &Body) -> Vec<Diagnostic> {
    let next = |constructor: MethodId| match body.members.iter().find(|it| it.owner == Owner::Method(constructor)) {
        Some(code) => this_call(db, code).map(|it| it.method),
        None => *delegate(db, constructor.key(db)),
    };
    let closes_cycle = |code: &MemberCode, call: &Call| {
        let limit = crate::class(db, call.method.class).map_or(0, |it| it.methods.len());
        let chain = std::iter::successors(Some(call.method), |it| next(*it)).take(limit);
        chain.take_while(|it| *it >= call.method).any(|it| code.owner == Owner::Method(it))
    };
    let calls = body.members.iter().filter_map(|code| this_call(db, code).filter(|call| closes_cycle(code, call)));
    calls.map(|call| Diagnostic::new(Code::Java, call.name_span, "recursive constructor invocation")).collect()
}

/// The constructor that this one calls through `this(...)`.
#[salsa::tracked]
fn delegate(db: &dyn Db, key: MethodKey) -> Option<MethodId> {
    let owner = Owner::Method(key.id(db));
    let block = crate::member_syntax(db, owner)?.node?.child(Kind::Block)?;
    block.stmts().filter_map(|it| it.child(Kind::ConstructorCall)).find(|it| it.has(Kind::ThisKw))?;
    this_call(db, members::type_body(db, owner).members.first()?).map(|it| it.method)
}

fn this_call<'a>(db: &dyn Db, code: &'a MemberCode) -> Option<&'a Call> {
    let Owner::Method(caller) = code.owner else { return None };
    code.block.statements.iter().find_map(|statement| match &statement.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
            let is_own = call.method.class == caller.class && call.receiver.is_none() && !call.is_super;
            (is_own && crate::method(db, call.method).is_constructor()).then_some(&**call)
        }
        _ => None,
    })
}
