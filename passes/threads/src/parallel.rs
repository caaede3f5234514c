//! The calls on a stream that may be parallel.

use jvouch_contracts::{Operation, element_test, is_source, operation};
use jvouch_core::{Call, Value};
use jvouch_semantics::model::{Constant, MethodId};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, method};

use crate::paths::{Locals, uncast};

/// Whether the call runs its functions on several threads, or gives a stream that may.
pub(crate) fn is_parallel(db: &dyn Db, call: &Call) -> bool {
    let is_declined = call.arguments.last().is_some_and(|it| it.kind == ExprKind::Constant(Constant::Boolean(false)));
    operation(db, call.method) == Some(Operation::Parallel) && !is_declined || gives_parallel_stream(db, call.method)
}

/// Whether a method of the user may return one.
pub(crate) fn gives_parallel_stream(db: &dyn Db, id: MethodId) -> bool {
    let makes_one = |call: &Call| operation(db, call.method) == Some(Operation::Parallel);
    is_source(db, id.class)
        && method(db, id).result.class_id().is_some_and(|it| element_test(db, it).is_some())
        && jvouch_core::body(db, Owner::Method(id)).is_some_and(|it| it.has(|it| it.call().is_some_and(makes_one)))
}

/// The calls whose result the operand may be.
fn makers<'db>(locals: &Locals<'db>, operand: &Expr, seen: &mut Vec<LocalId>) -> Vec<&'db Call> {
    match &uncast(operand).kind {
        ExprKind::Conditional { then, otherwise, .. } => {
            [then, otherwise].into_iter().flat_map(|it| makers(locals, it, seen)).collect()
        }
        ExprKind::Local(id) if !seen.contains(id) => {
            seen.push(*id);
            let (first, later) = locals.sources(*id);
            let mut found: Vec<&Call> = later.iter().flat_map(|it| makers(locals, it, seen)).collect();
            match first {
                Some(Value::Call(call)) => found.push(call),
                Some(Value::Operand(value)) => found.extend(makers(locals, value, seen)),
                _ => {}
            }
            found
        }
        _ => Vec::new(),
    }
}

/// The calls on the stream that `parallel` is a call on, before and after it, and those that make their collectors.
pub(crate) fn chain_of<'db>(locals: &Locals<'db>, calls: &[&'db Call], parallel: &'db Call) -> Vec<&'db Call> {
    let sources =
        |call: &Call| call.receiver.iter().flat_map(|it| makers(locals, it, &mut Vec::new())).collect::<Vec<_>>();
    let has = |all: &[&Call], call: &Call| all.iter().any(|it| std::ptr::eq(*it, call));
    let mut chain = vec![parallel];
    while let Some(next) = calls.iter().find(|it| !has(&chain, it) && sources(it).iter().any(|it| has(&chain, it))) {
        chain.push(next);
    }
    while let Some(earlier) = chain.iter().flat_map(|it| sources(it)).find(|it| !has(&chain, it)) {
        chain.push(earlier);
    }
    let arguments = chain.iter().flat_map(|it| &it.arguments);
    let collectors: Vec<&Call> = arguments.flat_map(|it| makers(locals, it, &mut Vec::new())).collect();
    [chain, collectors].concat()
}

/// Whether the call gives its function each number of a range once.
pub(crate) fn counts(db: &dyn Db, locals: &Locals<'_>, call: &Call) -> bool {
    let Some(receiver) = &call.receiver else { return operation(db, call.method) == Some(Operation::Parallel) };
    let Some((_, Value::Call(source))) = locals.value(receiver) else { return false };
    match operation(db, source.method) {
        Some(Operation::Parallel) if source.receiver.is_some() => counts(db, locals, source),
        done => done == Some(Operation::Count),
    }
}
