//! Streams that are used twice, or whose functions change their source.

use jvouch_contracts::{Operation, class_of, element_test, holds_elements, operation};
use jvouch_core::{Body, Call, Stmt, StmtKind, Value, walk_deep};
use jvouch_effects::{Node, Object, Root, summary};
use jvouch_semantics::Db;
use jvouch_semantics::model::Span;
use jvouch_semantics::tree::{Expr, ExprKind, LocalId};

use crate::walker::uses::changed_source;

pub(super) fn is_on_stream(db: &dyn Db, call: &Call) -> bool {
    let known = call.receiver.as_ref().and_then(|it| class_of(db, &it.ty));
    known.is_some_and(|it| element_test(db, it).is_some() && !holds_elements(db, it))
}

fn value_of<'a>(body: &'a Body, operand: &Expr) -> Option<&'a Value> {
    let (mut found, mut is_assigned) = (None, false);
    walk_deep(&body.block, &mut |stmt| match &stmt.kind {
        StmtKind::Let(variable, value) if operand.kind == ExprKind::Local(variable.id) => found = Some(value),
        StmtKind::Assign(id, _) => is_assigned |= operand.kind == ExprKind::Local(*id),
        _ => {}
    });
    found.filter(|_| !is_assigned)
}

/// The span of the stream's source collection, if a lambda of the call writes that collection.
pub(super) fn written_source(db: &dyn Db, body: &Body, call: &Call) -> Option<Span> {
    let mut source = call.receiver.as_ref()?;
    loop {
        let is_collection = class_of(db, &source.ty).is_some_and(|it| holds_elements(db, it));
        source = match value_of(body, source) {
            _ if is_collection && matches!(source.kind, ExprKind::Local(id) if id.0 < jvouch_core::FIRST_TEMPORARY) => {
                break;
            }
            Some(Value::Operand(copied)) => copied,
            Some(Value::Call(maker)) if !is_collection => maker.receiver.as_ref()?,
            Some(Value::Call(view))
                if !jvouch_contracts::shared_by_result(db, view.method).is_empty() && view.receiver.is_some() =>
            {
                view.receiver.as_ref()?
            }
            _ => break,
        };
    }
    class_of(db, &source.ty).filter(|it| holds_elements(db, *it))?;
    call.arguments.iter().find_map(|it| match value_of(body, it)? {
        Value::Lambda(lambda) => changed_source(db, source, &lambda.body.block).or_else(|| {
            lambda.body.has(|it| it.call().is_some_and(|it| writes(db, it, source))).then_some(source.span)
        }),
        _ => None,
    })
}

/// Whether the call runs a method of the build that writes the collection, through an argument or a field.
fn writes(db: &dyn Db, call: &Call, collection: &Expr) -> bool {
    let is_collection = |it: &Object| match (it, &collection.kind) {
        (Object::Path(Root::Parameter(index), path), ExprKind::Local(_)) if path.is_empty() => {
            call.arguments.get(*index as usize).is_some_and(|it| it.kind == collection.kind)
        }
        (Object::Path(Root::This | Root::Statics, path), ExprKind::Field { field, .. }) => path[..] == [*field],
        _ => false,
    };
    !jvouch_contracts::contract(db, call.method).built_in
        && summary(db, Node::Method(call.method)).writes.values().any(|it| it.iter().any(is_collection))
}

/// Whether an earlier operation may have used up the stream in the receiver's variable.
pub(super) fn is_reuse(db: &dyn Db, body: &Body, call: &Call) -> bool {
    let Some(ExprKind::Local(stream)) = call.receiver.as_ref().map(|it| &it.kind) else { return false };
    let mut flow = Flow { db, stream: *stream, call: call.span, is_reused: false };
    flow.block(&body.block, Some(false));
    flow.is_reused
}

struct Flow<'db> {
    db: &'db dyn Db,
    stream: LocalId,
    call: Span,
    is_reused: bool,
}

impl Flow<'_> {
    /// Tracks through the block whether the stream may have been used up. None means that the point is unreachable.
    fn block(&mut self, block: &[Stmt], start: Option<bool>) -> Option<bool> {
        block.iter().fold(start, |is_used, stmt| self.statement(stmt, is_used))
    }

    fn statement(&mut self, stmt: &Stmt, is_used: Option<bool>) -> Option<bool> {
        let is_it = |it: &Expr| it.kind == ExprKind::Local(self.stream);
        let uses_up = |it: &&Call| {
            let is_operation = jvouch_contracts::contract(self.db, it.method).built_in
                && it.method.class.0 != jvouch_contracts::OBJECT;
            it.receiver.as_ref().is_some_and(is_it)
                && is_operation
                && operation(self.db, it.method) != Some(Operation::Parallel)
        };
        if let Some(call) = stmt.call().filter(uses_up) {
            self.is_reused |= call.span == self.call && is_used == Some(true);
            return Some(true);
        }
        match &stmt.kind {
            StmtKind::Let(variable, _) if variable.id == self.stream => Some(false),
            StmtKind::Assign(id, _) if *id == self.stream => Some(false),
            StmtKind::Return(_) | StmtKind::Throw(_) | StmtKind::Exit(_) => None,
            StmtKind::If { then, otherwise, .. } => self.block(then, is_used).max(self.block(otherwise, is_used)),
            StmtKind::Loop(it) => {
                let again = self.block(&it.body, is_used);
                self.block(&it.body, again).max(is_used)
            }
            StmtKind::Block(_, inner) => self.block(inner, is_used).or(is_used),
            _ => stmt.blocks().into_iter().map(|it| self.block(it, is_used)).max().unwrap_or(is_used),
        }
    }
}
