//! The calls on a stream that may be parallel.

use jvouch_contracts::{Operation, class_of, extends, operation};
use jvouch_core::{Call, Operands, Stmt, StmtKind, Value, walk_deep};
use jvouch_semantics::model::{ClassId, Constant, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, source_files};

use crate::aliases::{Aliases, Name};
use crate::index::operating_members;
use crate::paths::{Locals, uncast};
use crate::shipped::Fact;

const STREAM: &str = "java/util/stream/BaseStream";

pub(crate) fn is_stream(db: &dyn Db, ty: &Type) -> bool {
    class_of(db, ty).is_some_and(|it| extends(db, it, ClassId::named(STREAM)))
}

/// Whether the call runs its functions on several threads, or gives a stream that does.
pub(crate) fn turns_parallel(db: &dyn Db, call: &Call) -> bool {
    let is_declined = call.arguments.last().is_some_and(|it| it.kind == ExprKind::Constant(Constant::Boolean(false)));
    operation(db, call.method) == Some(Operation::Parallel) && !is_declined
}

/// The alias groups of streams. All stages of a pipeline are in one group, which is marked if it may be parallel.
#[salsa::tracked]
pub(crate) fn parallel_streams(db: &dyn Db) -> Aliases {
    let marks = |it: &Stmt| it.call().is_some_and(|it| turns_parallel(db, it));
    let mut members = source_files(db).iter().flat_map(|it| operating_members(db, *it));
    let is_marked = |it: &Owner| {
        let mut found = false;
        jvouch_core::body(db, *it).into_iter().for_each(|body| walk_deep(&body.block, &mut |it| found |= marks(it)));
        found
    };
    if !Fact::Parallel.is_used(db) && !members.any(is_marked) {
        return Aliases::default();
    }
    let mut streams = Aliases::of_class(db, ClassId::named(STREAM), &marks);
    Fact::Parallel.subjects(db).for_each(|it| streams.mark(Name::Inside(ClassId::named(it))));
    streams
}

/// The parallel pipeline that the call's stream operands or result belong to, if any.
pub(crate) fn pipeline_of(db: &dyn Db, owner: Owner, stmt: &Stmt, call: &Call) -> Option<usize> {
    let streams = call.operands().into_iter().filter(|it| is_stream(db, &it.ty));
    let mut names: Vec<Name> = streams.flat_map(|it| Name::all_of(db, owner, it)).collect();
    if let StmtKind::Let(result, _) = &stmt.kind {
        names.extend(is_stream(db, &result.ty).then(|| Name::variable(db, owner, result.id)));
    }
    (!names.is_empty()).then(|| parallel_streams(db).marked_group(&names)).flatten()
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

/// The calls that create the collectors and comparators which are passed to this call.
pub(crate) fn argument_makers<'db>(db: &dyn Db, locals: &Locals<'db>, call: &Call) -> Vec<&'db Call> {
    let (mut seen, mut next) = (Vec::new(), 0);
    let mut found: Vec<&Call> = call.arguments.iter().flat_map(|it| makers(locals, it, &mut seen)).collect();
    while let Some(&maker) = found.get(next) {
        next += 1;
        let parts =
            maker.operands().into_iter().filter(|it| crate::forks::is_function(db, &it.ty) && !is_stream(db, &it.ty));
        found.extend(parts.flat_map(|it| makers(locals, it, &mut seen)));
    }
    found
}

/// Whether the call passes each number of a range to its function exactly once.
pub(crate) fn counts(db: &dyn Db, locals: &Locals<'_>, call: &Call) -> bool {
    let Some(receiver) = &call.receiver else { return operation(db, call.method) == Some(Operation::Parallel) };
    let Some((_, Value::Call(source))) = locals.value(receiver) else { return false };
    match operation(db, source.method) {
        Some(Operation::Parallel) if source.receiver.is_some() => counts(db, locals, source),
        done => done == Some(Operation::Count),
    }
}
