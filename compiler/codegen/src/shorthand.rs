//! Short ways to make erased code.

use jvouch_semantics::model::{Constant, Name};
use jvouch_semantics::tree::BinaryOp;

use crate::code::*;
use crate::jvm::{Dispatch, Member, Ty};

impl Kind {
    pub fn of(self, ty: Ty) -> Expr {
        Expr { kind: self, ty }
    }
}

impl StmtKind {
    pub fn at(self, line: Line) -> Stmt {
        Stmt { kind: self, line }
    }
}

impl Expr {
    pub fn constant(value: Constant, ty: Ty) -> Expr {
        Kind::Constant(value, Box::default()).of(ty)
    }

    pub fn int(value: i32) -> Expr {
        Expr::constant(Constant::Integer(value.into()), Ty::INT)
    }

    pub fn boolean(value: bool) -> Expr {
        Expr::constant(Constant::Boolean(value), Ty::BOOLEAN)
    }

    pub fn string(text: &str) -> Expr {
        Expr::constant(Constant::String(text.encode_utf16().collect()), Ty::string())
    }

    pub fn null() -> Expr {
        Kind::Null.of(Ty::NULL)
    }

    pub fn call(dispatch: Dispatch, method: Member, arguments: Vec<Expr>, result: Ty, line: Line) -> Expr {
        Kind::Call(Box::new(Call { dispatch, method, arguments, line, is_of_pattern: false })).of(result)
    }

    /// Calls a method of a class on this receiver.
    pub fn invoke(self, method: Member, arguments: Vec<Expr>, result: Ty, line: Line) -> Expr {
        let dispatch = if method.is_of_interface { Dispatch::Interface } else { Dispatch::Virtual };
        Expr::call(dispatch, method, std::iter::once(self).chain(arguments).collect(), result, line)
    }

    pub fn construct(class: &str, descriptor: &str, arguments: Vec<Expr>) -> Expr {
        Kind::New(Member::new(class, "<init>", descriptor), arguments).of(Ty::named(class))
    }

    pub fn field(object: Option<Expr>, owner: Name, name: Name, ty: Ty) -> Expr {
        Kind::Field(object.map(Box::new), Member::field(owner, name, ty)).of(ty)
    }

    pub fn element(self, index: Expr) -> Expr {
        let ty = self.ty.element();
        Kind::Element(Box::new(self), Box::new(index)).of(ty)
    }

    pub fn length(self) -> Expr {
        Kind::Length(Box::new(self)).of(Ty::INT)
    }

    pub fn cast(self, ty: Ty) -> Expr {
        Kind::Cast(Box::new(self)).of(ty)
    }

    pub fn convert(self, ty: Ty) -> Expr {
        match (self.kind, ty.primitive()) {
            (Kind::Constant(value, owners), Some(to)) => {
                Kind::Constant(jvouch_semantics::convert_constant(&value, to), owners).of(ty)
            }
            (kind, _) => Kind::Convert(Box::new(kind.of(self.ty))).of(ty),
        }
    }

    pub fn negated(self) -> Expr {
        Kind::Not(Box::new(self)).of(Ty::BOOLEAN)
    }

    /// A comparison, `&&` or `||`.
    pub fn test(self, op: BinaryOp, right: Expr) -> Expr {
        Kind::Binary(op, Box::new(self), Box::new(right)).of(Ty::BOOLEAN)
    }

    pub fn and(self, right: Expr) -> Expr {
        self.test(BinaryOp::And, right)
    }

    pub fn null_checked(self, line: Line) -> Expr {
        let ty = self.ty;
        Kind::NullChecked(Box::new(self), line).of(ty)
    }

    pub fn assign(self, value: Expr) -> Expr {
        let ty = self.ty;
        Kind::Assign(Box::new(self), Box::new(value)).of(ty)
    }

    /// This value, once the statements have run.
    pub fn after(self, statements: Vec<Stmt>, is_transparent: bool) -> Expr {
        let ty = self.ty;
        if statements.is_empty() {
            self
        } else {
            Kind::Let(Box::new(Let { statements, value: self, is_transparent })).of(ty)
        }
    }

    /// This value, once `discarded` has been evaluated.
    pub fn after_evaluating(self, discarded: Option<Expr>) -> Expr {
        let Some(discarded) = discarded else { return self };
        let ty = self.ty;
        Kind::Sequence(Box::new(discarded), Box::new(self)).of(ty)
    }

    pub fn statement(self, line: Line) -> Stmt {
        StmtKind::Expr(self).at(line)
    }

    /// As the last statement of a method.
    pub fn returned(self, line: Line) -> Stmt {
        if self.ty == Ty::VOID { self.statement(line) } else { StmtKind::Return(Some(self)).at(line) }
    }

    pub fn truth(&self) -> Option<bool> {
        if let Kind::Constant(Constant::Boolean(value), _) = self.kind { Some(value) } else { None }
    }
}

impl Stmt {
    pub fn declare(variable: Var, value: Expr, line: Line) -> Stmt {
        StmtKind::Declare(variable, Some(value)).at(line)
    }

    pub fn when(condition: Expr, then: Stmt, line: Line) -> Stmt {
        StmtKind::If(condition, Box::new(then), None).at(line)
    }

    /// A block with no braces in the source.
    pub fn group(statements: Vec<Stmt>, line: Line) -> Stmt {
        StmtKind::Block(Block::of(statements)).at(line)
    }
}

impl Block {
    pub fn of(statements: Vec<Stmt>) -> Block {
        Block { statements, ..Block::default() }
    }
}

impl Catch {
    pub fn of(class: Ty, variable: Var, statements: Vec<Stmt>, line: Line) -> Catch {
        Catch { types: vec![(class.class_name(), Vec::new())], variable, body: Block::of(statements), line }
    }

    pub fn around(self, body: Stmt) -> Stmt {
        let line = self.line;
        let attempt = Try { body: Block::of(vec![body]), catches: vec![self], finally: None, finally_catches: true };
        StmtKind::Try(Box::new(attempt)).at(line)
    }
}
