//! What holds of core from class files beyond `check`: each operand has just the type of its use, each variable is
//! in scope, and no path runs off the end.

use jvouch_core::*;
use jvouch_semantics::model::Type;
use jvouch_semantics::tree::{BinaryOp, Expr, ExprKind, LocalId, Part, UnaryOp, Variable};
use jvouch_semantics::{Db, erasure, method};

pub fn assert_exact(db: &dyn Db, body: &Body) {
    assert_eq!(check(body), Ok(()));
    let goes_on = Walk { db, body, scope: body.parameters.iter().collect(), left: Vec::new() }.block(&body.block);
    assert!(!goes_on, "a path runs off the end of {}", print(db, body));
}

struct Walk<'a> {
    db: &'a dyn Db,
    body: &'a Body,
    scope: Vec<&'a Variable>,
    left: Vec<Label>,
}

impl<'a> Walk<'a> {
    fn expect(&self, value: &Type, place: &Type) {
        let fits = value == place || value.is_reference() && place.is_reference() && is_upcast(self.db, value, place);
        assert!(fits, "a {value:?} stands for a {place:?} in {}", print(self.db, self.body));
    }

    fn type_of(&self, id: LocalId) -> &'a Type {
        let variable = self.scope.iter().find(|it| it.id == id);
        &variable.unwrap_or_else(|| panic!("{id:?} is out of scope in {}", print(self.db, self.body))).ty
    }

    fn operand(&self, operand: &Expr) {
        use BinaryOp::*;
        let ty = &operand.ty;
        match &operand.kind {
            ExprKind::Local(id) => assert_eq!(self.type_of(*id), ty),
            ExprKind::Field { receiver: Some(it), field } => self.expect(&it.ty, &Type::class(field.class)),
            ExprKind::Element { index, .. } => self.expect(&index.ty, &Type::INT),
            ExprKind::Unary(UnaryOp::Not, inner) => self.expect(&inner.ty, &Type::BOOLEAN),
            ExprKind::Unary(_, inner) => self.expect(&inner.ty, ty),
            ExprKind::Binary(ShiftLeft | ShiftRight | ShiftRightUnsigned, left, right) => {
                self.expect(&left.ty, ty);
                self.expect(&right.ty, &Type::INT);
            }
            ExprKind::Binary(Equal | NotEqual, left, right) if left.ty.is_reference() => {
                self.expect(&right.ty, &Type::object())
            }
            ExprKind::Binary(Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, left, right) => {
                self.expect(&left.ty, &right.ty)
            }
            ExprKind::Binary(_, left, right) => [left, right].iter().for_each(|it| self.expect(&it.ty, ty)),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.expect(&condition.ty, &Type::BOOLEAN);
                [then, otherwise].iter().for_each(|it| self.expect(&it.ty, ty));
            }
            _ => {}
        }
    }

    /// Whether a path goes on after the block.
    fn block(&mut self, block: &'a Block) -> bool {
        let outer = self.scope.len();
        let goes_on = block.iter().all(|stmt| self.statement(stmt));
        self.scope.truncate(outer);
        goes_on
    }

    fn statement(&mut self, stmt: &'a Stmt) -> bool {
        for operand in stmt.operands() {
            Part::Expr(operand).has_expr(&mut |it| (self.operand(it), false).1);
        }
        if let Some(call) = stmt.call() {
            let parameters = &method(self.db, call.method).parameters;
            assert_eq!(call.arguments.len(), parameters.len());
            call.arguments.iter().zip(parameters).for_each(|(it, to)| self.expect(&it.ty, &erasure(self.db, &to.ty)));
        }
        match &stmt.kind {
            StmtKind::Let(variable, Value::Operand(value)) => {
                self.expect(&value.ty, &variable.ty);
                self.scope.push(variable);
            }
            StmtKind::Declare(variable) | StmtKind::Let(variable, _) => self.scope.push(variable),
            StmtKind::Assign(id, value) => self.expect(&value.ty, self.type_of(*id)),
            StmtKind::Write { place, value } => self.expect(&value.ty, &place.ty),
            StmtKind::If { then, otherwise, .. } => return self.block(then) | self.block(otherwise),
            StmtKind::Block(label, body) => return self.block(body) || self.left.contains(label),
            StmtKind::Switch { arms, .. } => self.left.extend(arms.iter().map(|it| it.1)),
            StmtKind::Exit(label) => self.left.push(*label),
            StmtKind::Return(value) => self.expect(value.as_ref().map_or(&Type::Void, |it| &it.ty), &self.body.result),
            _ => {}
        }
        !matches!(stmt.kind, StmtKind::Exit(_) | StmtKind::Return(_) | StmtKind::Throw(_))
    }
}
