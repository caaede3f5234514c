//! Finds the statement that created an operand's value, where the body shows it.

use jvouch_contracts::unconverted;
use jvouch_core::{Body, Stmt, StmtKind, Value, walk_deep};
use jvouch_semantics::model::{ClassId, FieldId, MethodId, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, method};
use rustc_hash::FxHashMap;

/// The `Let` of each of a member's variables that is never reassigned.
pub(super) struct Origins<'a> {
    pub owner: Owner,
    definitions: FxHashMap<LocalId, Option<&'a Stmt>>,
}

#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub ty: &'a Type,
    pub expr: Option<&'a Expr>,
}

pub(super) struct Invocation<'a> {
    pub method: MethodId,
    pub receiver: Option<Operand<'a>>,
    /// A class that the receiver or the new object is known to have.
    pub receiver_class: Option<ClassId>,
    pub arguments: Vec<Operand<'a>>,
}

impl<'a> Origins<'a> {
    pub fn of(owner: Owner, body: &'a Body) -> Origins<'a> {
        let mut definitions = FxHashMap::default();
        walk_deep(&body.block, &mut |stmt| match &stmt.kind {
            StmtKind::Let(variable, _) => _ = definitions.entry(variable.id).or_insert(Some(stmt)),
            StmtKind::Assign(id, _) => _ = definitions.insert(*id, None),
            _ => {}
        });
        Origins { owner, definitions }
    }

    /// The field that the operand was read from.
    pub fn field(&self, operand: &Expr) -> Option<FieldId> {
        match unconverted(operand).kind {
            ExprKind::Field { field, .. } => Some(field),
            ExprKind::Local(id) => match &(*self.definitions.get(&id)?)?.kind {
                StmtKind::Let(_, Value::Operand(copied)) => self.field(copied),
                _ => None,
            },
            _ => None,
        }
    }

    /// The `Let` that created the operand's value, looking through copies.
    pub fn maker(&self, operand: &Expr) -> Option<&'a Stmt> {
        let ExprKind::Local(id) = unconverted(operand).kind else { return None };
        let stmt = (*self.definitions.get(&id)?)?;
        if let StmtKind::Let(_, Value::Operand(copied)) = &stmt.kind { self.maker(copied) } else { Some(stmt) }
    }
}

impl<'a> Operand<'a> {
    pub fn of(expr: &'a Expr) -> Operand<'a> {
        Operand { ty: &expr.ty, expr: Some(expr) }
    }

    pub fn of_type(ty: &'a Type) -> Operand<'a> {
        Operand { ty, expr: None }
    }
}

impl<'a> Invocation<'a> {
    /// The call that a statement of the class `caller` makes.
    pub fn of(db: &dyn Db, stmt: &'a Stmt, caller: ClassId) -> Option<Invocation<'a>> {
        let call = stmt.call()?;
        let receiver = call.receiver.as_ref().filter(|_| !method(db, call.method).is_constructor());
        let receiver_class = match &stmt.kind {
            StmtKind::Let(_, Value::New(new)) => Some(new.class),
            StmtKind::Delegate(_) => Some(caller),
            _ => call.dispatch.or_else(|| jvouch_contracts::class_of(db, &receiver?.ty)),
        };
        let arguments = call.arguments.iter().map(Operand::of).collect();
        Some(Invocation { method: call.method, receiver: receiver.map(Operand::of), receiver_class, arguments })
    }
}
