//! What code does with `this`, and with the collection that it walks.

use jvouch_contracts::{contract, unconverted};
use jvouch_core::{Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_effects::{Node, summary};
use jvouch_semantics::Db;
use jvouch_semantics::model::{ClassId, Span};
use jvouch_semantics::tree::LocalId;
use jvouch_semantics::tree::{Expr, ExprKind, Part};

/// Whether the value of the operand may be the `this` of the class.
pub(crate) fn may_be_this(operand: &Expr, class: ClassId) -> bool {
    match &unconverted(operand).kind {
        ExprKind::Conditional { then, otherwise, .. } => may_be_this(then, class) || may_be_this(otherwise, class),
        kind => *kind == ExprKind::This(class),
    }
}

/// Whether the statement stores, passes or captures `this`. Using it as the receiver of a call does not count.
pub(crate) fn lets_this_out(stmt: &Stmt, class: ClassId) -> bool {
    let operands = match &stmt.kind {
        StmtKind::Call(call) | StmtKind::Let(_, Value::Call(call)) => call.arguments.iter().collect(),
        StmtKind::Let(_, Value::Lambda(lambda)) => {
            let mut captures = false;
            walk_deep(&lambda.body.block, &mut |stmt| {
                let makes_inner =
                    matches!(&stmt.kind, StmtKind::Let(_, Value::New(it)) if it.class != it.constructor.method.class);
                let names_this = |it: &Expr| Part::Expr(it).has_expr(&mut |it| matches!(it.kind, ExprKind::This(_)));
                captures |= makes_inner || stmt.operands().into_iter().any(names_this);
            });
            return captures;
        }
        _ => stmt.operands(),
    };
    !matches!(stmt.kind, StmtKind::Check(_) | StmtKind::Monitor { .. })
        && operands.iter().any(|it| may_be_this(it, class))
}

/// The span of the collection that a for-each iterates over, if its body calls a library method that writes it.
pub(super) fn changed_source(db: &dyn Db, source: &Expr, body: &[Stmt]) -> Option<Span> {
    let walked = match &source.kind {
        ExprKind::Call(view) if !jvouch_contracts::shared_by_result(db, view.method).is_empty() => {
            view.receiver.as_ref()?
        }
        _ => source,
    };
    // A concurrent collection may be changed while it is walked.
    let own_class = if let ExprKind::Field { field, .. } = walked.kind {
        jvouch_threads::concurrent_class_in(db, field)
    } else {
        None
    };
    if own_class.or_else(|| jvouch_contracts::concurrent_class(db, walked.ty.class_id()?)).is_some() {
        return None;
    }
    let is_walked = |it: &Expr| match (&it.kind, &walked.kind) {
        (ExprKind::Field { field: a, .. }, ExprKind::Field { field: b, .. }) => a == b,
        (a, b) => matches!(a, ExprKind::Local(_)) && a == b,
    };
    let (mut copies, mut is_changed) = (Vec::new(), false);
    walk(body, &mut |stmt| {
        if let StmtKind::Let(variable, Value::Operand(value)) = &stmt.kind {
            copies.extend(is_walked(value).then_some(ExprKind::Local(variable.id)));
        }
        is_changed |= stmt.call().is_some_and(|call| {
            call.receiver.as_ref().is_some_and(|it| is_walked(it) || copies.contains(&it.kind))
                && contract(db, call.method).built_in
                && !summary(db, Node::Method(call.method)).writes.is_empty()
        });
    });
    is_changed.then_some(walked.span)
}

/// Whether the call creates a library's iterator that later code uses other than by calling its methods.
pub(super) fn is_observed_cursor(db: &dyn Db, call: &jvouch_core::Call, variable: LocalId, later: &[Stmt]) -> bool {
    let methods = call
        .receiver
        .as_ref()
        .filter(|_| contract(db, call.method).built_in)
        .and_then(|it| jvouch_contracts::iteration_methods(db, &it.ty));
    let result = jvouch_semantics::method(db, call.method).result.class_id();
    if !methods.zip(result).is_some_and(|(methods, result)| jvouch_contracts::extends(db, result, methods[1].class)) {
        return false;
    }
    let (mut names, mut is_observed) = (vec![variable], false);
    walk_deep(later, &mut |stmt| {
        let is_it = |it: &Expr| matches!(it.kind, ExprKind::Local(id) if names.contains(&id));
        let operands = match (&stmt.kind, stmt.call()) {
            (StmtKind::Let(copy, Value::Operand(value)), _) if is_it(value) => return names.push(copy.id),
            (StmtKind::Check(_), _) => Vec::new(),
            (_, Some(call)) => call.arguments.iter().collect(),
            _ => stmt.operands(),
        };
        is_observed |= operands.into_iter().any(|it| Part::Expr(it).has_expr(&mut |it| is_it(it)));
    });
    is_observed
}
