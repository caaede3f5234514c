//! Whether a proof can learn from the bodies that a call may run, beyond what they leave alone.

use jvouch_semantics::model::{ClassId, Flags};
use jvouch_semantics::tree::*;
use jvouch_semantics::{self as semantics, Database};

use super::graph::{Graph, declarations, has_postcondition};
use super::implementers::{Body, Implementer};
use crate::shipped::member::{Member, is_in_jdk};

/// A call that has no contract means any one of its bodies. It tells nothing if there is none, or if one tells nothing.
pub(crate) fn may_tell(graph: &Graph, db: &Database, call: Member) -> bool {
    let declared = declarations(db, call).find(|it| it.methods(db).next().is_some());
    let Some(declared) = declared.filter(|&it| !has_postcondition(db, it)) else { return false };
    let own = declared.methods(db).map(|it| Implementer { of: call, holder: declared, body: Body::Method(it.id) });
    let is_abstract = |it: &Implementer| match it.body {
        Body::Method(id) => {
            let flags = semantics::method(db, id).flags;
            flags.contains(Flags::ABSTRACT) || (flags.contains(Flags::MODEL) && it.text(db).is_none())
        }
        _ => false,
    };
    let bodies: Vec<_> =
        own.chain(graph.implementers(db, call).iter().copied()).filter(|it| !is_abstract(it)).collect();
    let is_void = declared.methods(db).all(|it| it.result.is_void());
    let is_silent = |it: &Implementer| match it.text(db) {
        Some((parameters, block)) => is_silent(db, call.class, it.holder.class, parameters, block),
        None => it.body != Body::Compiled && graph.compiled(db, it.holder).iter().all(|it| it.code_bytes == 1),
    };
    !(bodies.is_empty() || (is_void && bodies.iter().any(is_silent)))
}

/// Whether the code returns whatever its arguments are, and touches only what a caller of `called` knows nothing of.
fn is_silent(db: &Database, called: ClassId, own: ClassId, parameters: &[Variable], block: &Block) -> bool {
    let is_parameter = |it: &Expr| matches!(it.kind, ExprKind::Local(id) if parameters.iter().any(|it| it.id == id));
    let is_apart =
        |class| is_in_jdk(db, class) || (class == own && own != called && semantics::is_subclass(db, own, called));
    let mut is_silent = true;
    block.walk(&mut |part| {
        is_silent &= match part {
            Part::Stmt(it) => matches!(it.kind, StmtKind::Empty | StmtKind::Expr(_) | StmtKind::Return(None)),
            Part::Expr(it) => match &it.kind {
                ExprKind::Concat(operands) if operands.iter().all(|it| is_parameter(it) || is_constant(it)) => {
                    return false;
                }
                ExprKind::Field { field, .. } => is_apart(field.class),
                ExprKind::Call(call) => is_in_jdk(db, call.method.class),
                ExprKind::New(new) => new.anonymous.is_none() && is_in_jdk(db, new.constructor.class),
                ExprKind::Local(_) | ExprKind::Lambda(_) | ExprKind::Switch(_) => false,
                _ => true,
            },
        };
        is_silent
    });
    is_silent
}

fn is_constant(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Constant(_))
}
