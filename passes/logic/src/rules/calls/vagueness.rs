//! Detects contracts that allow runs which the real method never makes. A failing run through such a call may be
//! spurious, and so is not a counterexample.

use jvouch_contracts::*;
use jvouch_semantics::model::{Flags, MethodId};
use jvouch_semantics::tree::{BinaryOp, ClauseKind, Expr, ExprKind, Part};
use jvouch_semantics::{Db, method};

/// The model methods by which a built-in spec asks whether the verifier knows what a stream or a function does.
const TESTS_OF_KNOWLEDGE: [&str; 5] = ["isKnown", "isKnownWith", "isQuiet", "isFunction", "isDetached"];

/// Whether the method has a result or no frame, but its postconditions say at most that the result is new.
pub(super) fn says_too_little(db: &dyn Db, id: MethodId) -> bool {
    let (declared, called) = (method(db, id), contract(db, id));
    let is_telling = !declared.result.is_void() || !called.has_frame();
    let is_bare = |it: &Expr| called.built_in && promises_fresh_result(it) && conjuncts(it).len() == 1;
    is_telling && !declared.flags.contains(Flags::IMPLICIT) && called.ensures().all(is_bare)
}

/// The premise of a built-in postcondition `premise ==> ...`, if each of its conjuncts uses one of those model methods.
pub(super) fn guard_of_knowledge<'a>(db: &dyn Db, promise: &'a Expr) -> Option<&'a Expr> {
    let ExprKind::Binary(BinaryOp::Implies, guard, _) = &promise.kind else { return None };
    let is_test = |it: &Expr| matches!(&it.kind, ExprKind::Call(call) if TESTS_OF_KNOWLEDGE.contains(&&*method(db, call.method).name));
    conjuncts(guard).into_iter().all(|it| Part::Expr(it).has_expr(&mut |it| is_test(it))).then_some(&**guard)
}

/// Whether the case lets the method throw, and does not say when.
pub(super) fn throws_for_no_reason(case: &ContractCase) -> bool {
    !case.is_exceptional() && !case.kinds().any(|it| matches!(it, ClauseKind::Signals { .. }))
}
