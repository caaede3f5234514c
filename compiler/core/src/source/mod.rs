//! From typed source to core.

mod assignments;
mod calls;
mod exceptions;
mod expressions;
mod loops;
mod patterns;
mod statements;
mod switches;

use jvouch_semantics::model::{ClassId, Constant, Flags, MethodId, Name, Span, Type};
use jvouch_semantics::tree::{self, Expr, ExprKind, JumpTarget, LocalId, Owner, Part, SpecModifiers, Variable};
use jvouch_semantics::{Db, field, method, name_span};

use crate::hierarchy::*;
use crate::implied::*;
use crate::members::*;
use crate::*;

pub(crate) const UNTYPED: &str = "code that does not type check";

pub(crate) fn desugar(db: &dyn Db, owner: Owner) -> Option<Body> {
    let declared = if let Owner::Method(id) = owner { Some(id) } else { None };
    let result = declared.map_or(Type::Void, |id| method(db, id).result.clone());
    let mut builder = Builder::new(db, owner.class(), result.clone());
    let Some(code) = code_of(db, owner) else { return builder.accessor(declared?) };
    builder.statements(&code.block.statements);
    declared.into_iter().for_each(|id| builder.assign_components(id, &code.parameters));
    if let Some(id) = declared.filter(|it| method(db, *it).flags.contains(Flags::SYNCHRONIZED)) {
        builder.synchronize(id, code.block.end);
    }
    Some(Body { parameters: code.parameters.clone(), result, block: builder.out, end: code.block.end })
}

/// Where the jumps to one statement go.
struct Target {
    id: JumpTarget,
    end: Label,
    next: Option<Label>,
    /// Takes what a switch expression yields.
    result: Option<LocalId>,
}

/// How many statements so far may have changed what an operand reads.
#[derive(Clone, Copy, Default)]
struct Writes {
    of_locals: usize,
    of_heap: usize,
}

struct Builder<'db> {
    db: &'db dyn Db,
    class: ClassId,
    result: Type,
    out: Block,
    /// The pattern variables of the statement under way. They are declared before it, since they may outlive it.
    bindings: Vec<Variable>,
    targets: Vec<Target>,
    /// What `ExprKind::Current` stands for.
    current: Option<Expr>,
    writes: Writes,
    names: u32,
}

fn local(variable: &Variable) -> Expr {
    Expr::new(ExprKind::Local(variable.id), variable.ty.clone(), variable.span)
}

fn truth(value: bool, span: Span) -> Expr {
    Expr::new(ExprKind::Constant(Constant::Boolean(value)), Type::BOOLEAN, span)
}

fn test(op: tree::BinaryOp, left: &Expr, right: &Expr) -> Expr {
    Expr::new(ExprKind::Binary(op, Box::new(left.clone()), Box::new(right.clone())), Type::BOOLEAN, left.span)
}

fn is_not_null(operand: &Expr) -> Expr {
    test(tree::BinaryOp::NotEqual, operand, &Expr::new(ExprKind::Null, Type::Null, operand.span))
}

impl<'db> Builder<'db> {
    fn new(db: &'db dyn Db, class: ClassId, result: Type) -> Builder<'db> {
        let (out, bindings, targets, current, writes, names) = Default::default();
        Builder { db, class, result, out, bindings, targets, current, writes, names }
    }

    fn this(&self, span: Span) -> Expr {
        Expr::new(ExprKind::This(self.class), Type::class(self.class), span)
    }

    /// The implicit accessor of a record's component.
    fn accessor(self, id: MethodId) -> Option<Body> {
        let component = accessed_component(self.db, id)?;
        let (end, result) = (name_span(self.db, Owner::Method(id))?, self.result.clone());
        let read = ExprKind::Field { receiver: Some(Box::new(self.this(end))), field: component };
        let block = vec![Stmt { kind: StmtKind::Return(Some(Expr::new(read, result.clone(), end))), span: end }];
        Some(Body { parameters: Vec::new(), result, block, end })
    }

    /// Puts all the code of a `synchronized` method under the monitor of its receiver or class.
    fn synchronize(&mut self, id: MethodId, end: Span) {
        let (span, body) = (name_span(self.db, Owner::Method(id)).unwrap_or(end), std::mem::take(&mut self.out));
        let class = Expr::new(
            ExprKind::ClassLiteral(Type::class(self.class)),
            Type::class(ClassId::named("java/lang/Class")),
            span,
        );
        let lock = if method(self.db, id).is_static() { class } else { self.this(span) };
        self.emit(StmtKind::Monitor { lock, body }, end);
    }

    /// What a record's implicit or compact constructor ends with.
    fn assign_components(&mut self, id: MethodId, parameters: &[Variable]) {
        for (component, parameter) in implicitly_assigned(self.db, id).into_iter().zip(parameters) {
            let place = ExprKind::Field { receiver: Some(Box::new(self.this(parameter.span))), field: component };
            let place = Expr::new(place, field(self.db, component).ty.clone(), parameter.span);
            self.emit(StmtKind::Write { place, value: local(parameter) }, parameter.span);
        }
    }

    fn emit(&mut self, kind: StmtKind, span: Span) {
        match &kind {
            StmtKind::Assign(id, _) if id.0 < FIRST_TEMPORARY => self.writes.of_locals += 1,
            StmtKind::Spec(_) | StmtKind::Unsupported(_) => {
                self.writes = Writes { of_locals: self.writes.of_locals + 1, of_heap: self.writes.of_heap + 1 }
            }
            StmtKind::Write { .. }
            | StmtKind::Call(_)
            | StmtKind::Initialize(_)
            | StmtKind::Let(_, Value::Call(_) | Value::New(_)) => self.writes.of_heap += 1,
            _ => {}
        }
        self.out.push(Stmt { kind, span });
    }

    /// Runs `build`, and returns what it would have emitted.
    fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::take(&mut self.out);
        let value = build(self);
        (std::mem::replace(&mut self.out, outer), value)
    }

    fn label(&mut self) -> Label {
        self.names += 1;
        Label(self.names)
    }

    fn labelled(&mut self, span: Span, build: impl FnOnce(&mut Self, Label)) {
        let label = self.label();
        let (block, ()) = self.nested(|this| build(this, label));
        self.emit(StmtKind::Block(label, block), span);
    }

    /// A branch that the source does not spell out.
    fn when(&mut self, condition: Expr, build: impl FnOnce(&mut Self)) {
        let (span, (then, ())) = (condition.span, self.nested(build));
        self.emit(StmtKind::If { condition, then, otherwise: Vec::new(), origin: Branch::Implicit }, span);
    }

    /// A variable that the language implies, and that lives as long as a variable of the source would.
    fn hidden(&mut self, name: &str, ty: &Type, span: Span) -> Variable {
        let id = LocalId(FIRST_TEMPORARY + self.label().0);
        Variable {
            id,
            name: Name::from(name),
            ty: ty.clone(),
            flags: Flags::empty(),
            modifiers: SpecModifiers::empty(),
            span,
        }
    }

    fn temporary(&mut self, ty: &Type, span: Span) -> Variable {
        Variable { flags: Flags::IMPLICIT, ..self.hidden("t", ty, span) }
    }

    /// Computes the value now, and returns the temporary that holds it.
    fn bind(&mut self, value: Value, ty: &Type, span: Span) -> Expr {
        let temporary = self.temporary(ty, span);
        let operand = local(&temporary);
        self.emit(StmtKind::Let(temporary, value), span);
        operand
    }

    fn saved(&mut self, operand: Expr) -> Expr {
        match operand.kind {
            ExprKind::Constant(_) | ExprKind::Null | ExprKind::This(_) => operand,
            ExprKind::Local(id) if id.0 >= FIRST_TEMPORARY => operand,
            _ => {
                let (ty, span) = (operand.ty.clone(), operand.span);
                self.bind(Value::Operand(operand), &ty, span)
            }
        }
    }

    /// An operand that is small enough to stand in both a check and its use.
    fn simple(&mut self, operand: Expr) -> Expr {
        fn is_path(operand: &Expr) -> bool {
            match &operand.kind {
                ExprKind::Field { receiver, .. } => receiver.as_deref().is_none_or(is_path),
                kind => matches!(kind, ExprKind::Local(_) | ExprKind::This(_)),
            }
        }
        if is_path(&operand) { operand } else { self.saved(operand) }
    }

    /// Runs `later`, and then saves each operand before it if `later` may have changed what that reads.
    fn keeping<T>(&mut self, operands: &mut [Expr], later: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.writes;
        let (block, value) = self.nested(later);
        operands.iter_mut().for_each(|operand| self.keep(operand, before));
        self.out.extend(block);
        value
    }

    fn keep(&mut self, operand: &mut Expr, since: Writes) {
        let (locals, heap) = (self.writes.of_locals > since.of_locals, self.writes.of_heap > since.of_heap);
        let is_outdated = (locals || heap)
            && Part::Expr(operand).has_expr(&mut |it| match it.kind {
                ExprKind::Local(id) => locals && id.0 < FIRST_TEMPORARY,
                ExprKind::Field { .. } | ExprKind::Element { .. } => heap,
                _ => false,
            });
        if is_outdated {
            *operand = self.saved(operand.clone());
        }
    }

    /// Evaluates from left to right, and keeps each value from what the later ones do.
    fn in_order<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut evaluate: impl FnMut(&mut Self, T) -> Expr,
    ) -> Vec<Expr> {
        let evaluated: Vec<_> =
            items.into_iter().map(|it| (self.nested(|this| evaluate(this, it)), self.writes)).collect();
        let keep = |((block, mut operand), since): ((Block, Expr), Writes)| {
            self.out.extend(block);
            self.keep(&mut operand, since);
            operand
        };
        evaluated.into_iter().map(keep).collect()
    }

    fn unsupported(&mut self, what: &'static str, ty: &Type, span: Span) -> Expr {
        self.emit(StmtKind::Unsupported(what), span);
        let temporary = self.temporary(ty, span);
        self.emit(StmtKind::Declare(temporary.clone()), span);
        local(&temporary)
    }
}
