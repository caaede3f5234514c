//! Finds the checks that need no protection against exceptions or recursion. Omitting it keeps a method small enough
//! for the JIT compiler to inline.

use jvouch_contracts::{clauses, code_of, contract, descendants, is_immutable, is_this, supertypes};
use jvouch_semantics::model::{Flags, Origin};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Arith, class, field, implementation, method};

use super::Translator;

impl Translator<'_> {
    /// A real field of `this`, which is read directly.
    pub(super) fn is_own_field(&self, expr: &Expr) -> bool {
        let ExprKind::Field { receiver: Some(receiver), field: id } = &expr.kind else { return false };
        let flags = field(self.db, *id).flags;
        is_this(receiver)
            && id.class == self.view.class
            && jvouch_threads::sharing(self.db, *id).is_none()
            && !flags.intersects(Flags::GHOST | Flags::MODEL | Flags::STATIC)
    }

    pub fn cannot_throw(&self, expr: &Expr) -> bool {
        use BinaryOp::*;
        let is_total = |it: &Expr| match &it.kind {
            ExprKind::Constant(_) | ExprKind::Null | ExprKind::This(_) | ExprKind::Local(_) => true,
            ExprKind::Unary(..) | ExprKind::Conditional { .. } => true,
            ExprKind::Field { .. } => self.is_own_field(it),
            ExprKind::Binary(op, ..) => !matches!(op, Divide | Remainder | ShiftLeft | ShiftRight | ShiftRightUnsigned),
            ExprKind::Convert { conversion, written, .. } => *conversion == Conversion::Numeric && !written,
            ExprKind::Spec(spec) => match &**spec {
                SpecExpr::Old(operand) => self.is_own_field(operand),
                other => matches!(other, SpecExpr::Result),
            },
            _ => false,
        };
        self.arith != Arith::Safe && !Part::Expr(expr).has_expr(&mut |it| !is_total(it))
    }

    /// Whether neither the callee nor its checks call anything that has checks, so that no clause can recur through it.
    pub(super) fn is_leaf(&self, call: &Call) -> bool {
        let (db, id) = (self.db, call.method);
        if class(db, id.class).is_some_and(|it| it.origin == Origin::Jdk) {
            return call.receiver.iter().chain(&call.arguments).all(|it| is_immutable(&it.ty));
        }
        let mut may_call = |it: &Expr| match &it.kind {
            ExprKind::Call(_) | ExprKind::New(_) | ExprKind::Concat(_) => true,
            ExprKind::Field { field: id, .. } => field(db, *id).flags.contains(Flags::MODEL),
            _ => false,
        };
        let subclasses = descendants(db, id.class);
        let family = subclasses.iter().chain([&id.class]).flat_map(|it| supertypes(db, *it));
        let invariants = family.flat_map(|it| clauses(db, *it)).filter_map(|clause| match &clause.kind {
            ClassClauseKind::Invariant(it) | ClassClauseKind::Constraint(it) => Some(it),
            _ => None,
        });
        let Some(code) = code_of(db, Owner::Method(id)) else { return false };
        let specs = contract(db, id).expressions().chain(invariants).map(Part::Expr);
        !method(db, id).flags.contains(Flags::MODEL)
            && subclasses.iter().all(|it| implementation(db, *it, id) == Some(id))
            && !specs.chain(code.block.statements.iter().map(Part::Stmt)).any(|it| it.has_expr(&mut may_call))
    }
}
