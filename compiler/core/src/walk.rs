//! Walks over the statements and operands of core.

use jvouch_semantics::tree::{Expr, ExprKind, LocalId, SpecStatement};

use crate::*;

/// Visits each statement before those inside it. The bodies of lambdas are not inside.
pub fn walk<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks().into_iter().for_each(|inner| walk(inner, visit));
    }
}

/// Like [`walk`], and goes into lambdas.
pub fn walk_deep<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Stmt)) {
    walk(block, &mut |stmt| {
        visit(stmt);
        stmt.lambda().into_iter().for_each(|lambda| walk_deep(&lambda.body.block, visit));
    });
}

impl Stmt {
    /// The blocks directly inside it, in the order of the text.
    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StmtKind::If { then, otherwise, .. } => vec![then, otherwise],
            StmtKind::Block(_, body) | StmtKind::Monitor { body, .. } => vec![body],
            StmtKind::Loop(it) => vec![&it.body],
            StmtKind::Catch { body, handlers } => {
                [body].into_iter().chain(handlers.iter().map(|it| &it.body)).collect()
            }
            StmtKind::Finally(it) => {
                [&it.body, &it.cleanup].into_iter().chain(it.on_throw.iter().map(|it| &it.1)).collect()
            }
            StmtKind::Assert(it) => vec![&it.evaluation, &it.failure],
            _ => Vec::new(),
        }
    }
}

impl Body {
    /// Whether some statement passes the test, outside lambdas.
    pub fn has<'a>(&'a self, mut test: impl FnMut(&'a Stmt) -> bool) -> bool {
        let mut found = false;
        walk(&self.block, &mut |stmt| found = found || test(stmt));
        found
    }

    /// How many statements it has, with those of its lambdas.
    pub fn size(&self) -> usize {
        let mut size = 0;
        walk_deep(&self.block, &mut |_| size += 1);
        size
    }

    pub fn has_loop(&self) -> bool {
        self.has(|it| matches!(it.kind, StmtKind::Loop(_)))
    }

    /// The variables that may get a value other than by their declaration.
    pub fn reassigned(&self) -> Vec<LocalId> {
        let mut assigned = Vec::new();
        walk(&self.block, &mut |stmt| match &stmt.kind {
            StmtKind::Assign(id, _) => assigned.push(*id),
            StmtKind::Spec(spec) => {
                let targets = match &**spec {
                    SpecStatement::Havoc(locations) => locations.iter().flat_map(|it| it.expressions()).collect(),
                    SpecStatement::Set(Expr {
                        kind: ExprKind::Assign { target, .. } | ExprKind::Update { target, .. },
                        ..
                    }) => vec![&**target],
                    _ => Vec::new(),
                };
                assigned.extend(
                    targets.iter().filter_map(|it| if let ExprKind::Local(id) = it.kind { Some(id) } else { None }),
                );
            }
            _ => {}
        });
        assigned
    }
}

pub trait Operands {
    /// The expressions that it evaluates itself, in order. Specs are not among them.
    fn operands(&self) -> Vec<&Expr>;
}

impl Operands for Stmt {
    fn operands(&self) -> Vec<&Expr> {
        use StmtKind::*;
        match &self.kind {
            Let(variable, _) if variable.flags.contains(jvouch_semantics::model::Flags::GHOST) => Vec::new(),
            Let(_, value) => value.operands(),
            Assign(_, operand) | Throw(operand) | Unchecked(crate::Unchecked::TypeArguments(operand)) => vec![operand],
            If { condition: operand, .. } | Switch { selector: operand, .. } | Monitor { lock: operand, .. } => {
                vec![operand]
            }
            Write { place, value } => vec![place, value],
            Call(call) | Delegate(call) => call.operands(),
            Check(check) => check.operands(),
            Return(operand) => operand.iter().collect(),
            Assert(it) => vec![&it.condition],
            Declare(_)
            | InstanceInitializers
            | Initialize(_)
            | Unchecked(_)
            | Case
            | Block(..)
            | Exit(_)
            | Loop(_)
            | Raise(_)
            | Catch { .. }
            | Finally(_)
            | Spec(_)
            | Unsupported(_) => Vec::new(),
        }
    }
}

impl Operands for Value {
    fn operands(&self) -> Vec<&Expr> {
        match self {
            Value::Operand(operand) | Value::ArrayClone(operand) | Value::Box(operand) => vec![operand],
            Value::Call(call) => call.operands(),
            Value::New(new) => new.constructor.operands(),
            Value::NewArray(all) | Value::ArrayLiteral(all) | Value::Concat(all) => all.iter().collect(),
            Value::Lambda(_) | Value::Either => Vec::new(),
        }
    }
}

impl Operands for Call {
    fn operands(&self) -> Vec<&Expr> {
        self.receiver.iter().chain(&self.arguments).collect()
    }
}

impl Operands for Check {
    fn operands(&self) -> Vec<&Expr> {
        match self {
            Check::NonNull(value) | Check::NonNegative(value) | Check::NonZero(value) => vec![value],
            Check::Instance(value, _) | Check::Erased { value, .. } => vec![value],
            Check::InBounds { array, index: other } | Check::Storable { array, value: other } => vec![array, other],
            Check::Matched => Vec::new(),
        }
    }
}
