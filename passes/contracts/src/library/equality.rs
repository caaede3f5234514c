//! Recognizes an `equals` in the sources that means "of this class, and the same in these fields".
//!
//! The body is interpreted for each kind of argument, and for each subset of fields in which the objects differ. So the
//! way in which it is written does not matter.

use jvouch_semantics::model::{ClassId, Constant, FieldId, Flags, MethodId, Primitive, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, field, method};

use crate::*;

/// A limit, because each further field doubles the number of runs.
const MOST_FIELDS: usize = 12;

pub(super) struct Equality {
    pub fields: Vec<FieldId>,
    /// Whether it compares `getClass()`, and so refuses a subclass.
    pub needs_same_class: bool,
}

/// What the argument is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Argument {
    This,
    SameClass,
    /// An instance of the class that declares `equals`, whose run-time class differs from the receiver's.
    Relative,
    Stranger,
    Null,
}

/// One interpreted run of the body. A step returns None if the code throws, or does anything other than compare.
struct Run<'a> {
    db: &'a dyn Db,
    class: ClassId,
    argument: Argument,
    /// The fields that runs have compared so far. Bit `i` of `differing` is set if the objects differ in field `i`.
    fields: &'a mut Vec<FieldId>,
    differing: u32,
    /// The variables that hold the argument.
    names: Vec<LocalId>,
}

pub(super) fn field_wise_equality(db: &dyn Db, equals: MethodId) -> Option<Equality> {
    let code = code_of(db, Owner::Method(equals))?;
    let mut fields = Vec::new();
    let run = |fields: &mut Vec<FieldId>, argument, differing| {
        let names = vec![code.parameters.first()?.id];
        Run { db, class: equals.class, argument, fields, differing, names }.statements(&code.block.statements)?
    };
    let needs_same_class = !run(&mut fields, Argument::Relative, 0)?;
    let mut is_lawful = run(&mut fields, Argument::This, 0)?
        && !run(&mut fields, Argument::Stranger, 0)?
        && !run(&mut fields, Argument::Null, 0)?;
    let mut differing = 0;
    while is_lawful && differing < 1 << fields.len() {
        is_lawful = run(&mut fields, Argument::SameClass, differing)? == (differing == 0)
            && run(&mut fields, Argument::Relative, differing)? == (differing == 0 && !needs_same_class);
        differing += 1;
    }
    is_lawful.then_some(Equality { fields, needs_same_class })
}

/// The object and field of `object.field`, or of a call of a getter that nothing overrides.
pub(super) fn own_field<'a>(db: &dyn Db, expr: &'a Expr) -> Option<(&'a Expr, FieldId)> {
    match &expr.kind {
        ExprKind::Field { receiver: Some(object), field } => Some((object, *field)),
        ExprKind::Call(call) if call.arguments.is_empty() && is_source(db, call.method.class) => {
            let returned = || match &code_of(db, Owner::Method(call.method))?.block.statements[..] {
                [
                    Stmt {
                        kind: StmtKind::Return(Some(Expr { kind: ExprKind::Field { receiver: Some(it), field }, .. })),
                        ..
                    },
                ] => is_this(it).then_some(*field),
                _ => None,
            };
            let read = accessed_component(db, call.method).or_else(returned)?;
            overriders_in_build(db, call.method).is_empty().then_some((call.receiver.as_ref()?, read))
        }
        _ => None,
    }
}

impl Run<'_> {
    /// The value that the statements return. `Some(None)` means that they end without a `return`.
    fn statements(&mut self, statements: &[Stmt]) -> Option<Option<bool>> {
        for stmt in statements {
            let returned = match &stmt.kind {
                StmtKind::Return(value) => Some(self.truth(value.as_ref()?)?),
                StmtKind::Block(block) => self.statements(&block.statements)?,
                StmtKind::If { condition, then, otherwise } => {
                    let taken = if self.truth(condition)? { Some(then) } else { otherwise.as_ref() };
                    self.statements(taken.map_or(&[], |it| std::slice::from_ref(&**it)))?
                }
                StmtKind::Local(variable, Some(value)) if self.is_argument(value) => {
                    self.names.push(variable.id);
                    None
                }
                StmtKind::Empty | StmtKind::Spec(_) => None,
                _ => return None,
            };
            if returned.is_some() {
                return Some(returned);
            }
        }
        Some(None)
    }

    fn is_instance(&self) -> bool {
        !matches!(self.argument, Argument::Stranger | Argument::Null)
    }

    fn is_argument(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Local(id) => self.names.contains(id),
            ExprKind::Convert { conversion: Conversion::Cast, operand, .. } => {
                self.is_instance() && expr.ty.is_class(self.class) && self.is_argument(operand)
            }
            _ => false,
        }
    }

    /// Whether one is `this` and the other the argument.
    fn are_both(&self, first: &Expr, second: &Expr) -> bool {
        let is_receiver = |it: &Expr| it.kind == ExprKind::This(self.class);
        is_receiver(first) && self.is_argument(second) || is_receiver(second) && self.is_argument(first)
    }

    fn truth(&mut self, expr: &Expr) -> Option<bool> {
        Some(match &expr.kind {
            ExprKind::Constant(Constant::Boolean(value)) => *value,
            ExprKind::Unary(UnaryOp::Not, operand) => !self.truth(operand)?,
            ExprKind::Binary(BinaryOp::And, left, right) => self.truth(left)? && self.truth(right)?,
            ExprKind::Binary(BinaryOp::Or, left, right) => self.truth(left)? || self.truth(right)?,
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right) => {
                self.are_same(left, right)? == (*op == BinaryOp::Equal)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                let taken = if self.truth(condition)? { then } else { otherwise };
                self.truth(taken)?
            }
            ExprKind::InstanceOf { operand, pattern }
                if self.is_argument(operand) && pattern.ty.is_class(self.class) =>
            {
                let PatternKind::Type { binding, .. } = &pattern.kind else { return None };
                self.names.extend(binding.iter().map(|it| it.id));
                self.is_instance()
            }
            ExprKind::Call(call) if method(self.db, call.method).name == "equals" => {
                let operands: Vec<&Expr> = call.receiver.iter().chain(&call.arguments).map(as_written).collect();
                let takes_objects =
                    method(self.db, call.method).parameters.iter().all(|it| it.ty.is_class(ClassId::named(OBJECT)));
                let is_standard = takes_objects && (call.receiver.is_some() || is_in_jdk(self.db, call.method.class));
                let ([first, second], true) = (&operands[..], is_standard) else { return None };
                self.agree(first, second, false)?
            }
            _ => return None,
        })
    }

    fn are_same(&mut self, left: &Expr, right: &Expr) -> Option<bool> {
        let called = |expr: &'_ Expr, name: &str| match &expr.kind {
            ExprKind::Call(call)
                if is_in_jdk(self.db, call.method.class) && method(self.db, call.method).name == name =>
            {
                Some(call.clone())
            }
            _ => None,
        };
        if self.are_both(left, right) {
            return Some(self.argument == Argument::This);
        }
        if self.is_argument(left) && right.kind == ExprKind::Null
            || self.is_argument(right) && left.kind == ExprKind::Null
        {
            return Some(self.argument == Argument::Null);
        }
        if let (Some(first), Some(second)) = (called(left, "getClass"), called(right, "getClass")) {
            let is_defined =
                self.are_both(first.receiver.as_ref()?, second.receiver.as_ref()?) && self.argument != Argument::Null;
            return is_defined.then_some(matches!(self.argument, Argument::This | Argument::SameClass));
        }
        if let Some(comparison) = called(left, "compare").filter(|it| unboxed(it.method.class).is_some()) {
            let ([first, second], ExprKind::Constant(Constant::Integer(0))) = (&comparison.arguments[..], &right.kind)
            else {
                return None;
            };
            return self.agree(first, second, false);
        }
        // Only the implicit promotion of `byte`, `short` and `char` is skipped, since a written cast could lose bits.
        let [left, right] = [left, right].map(|it| match &it.kind {
            ExprKind::Convert { conversion: Conversion::Numeric, operand, written: false } => operand,
            _ => it,
        });
        self.agree(left, right, true)
    }

    /// Whether the two objects agree in the field that both expressions read.
    fn agree(&mut self, first: &Expr, second: &Expr, by_operator: bool) -> Option<bool> {
        let ((mine, read), (theirs, also_read)) = (own_field(self.db, first)?, own_field(self.db, second)?);
        let declared = field(self.db, read);
        // `==` is exact only for integers, booleans and enums. NaN differs from itself, and on a string or box `==` may
        // disagree with `equals`.
        let is_exact = match &declared.ty {
            Type::Primitive(it) => !matches!(it, Primitive::Float | Primitive::Double),
            ty => is_enum(self.db, ty),
        };
        let is_comparison = read == also_read && self.are_both(mine, theirs) && self.is_instance();
        if !is_comparison || by_operator && !is_exact || declared.flags.contains(Flags::STATIC) {
            return None;
        }
        let index = self.fields.iter().position(|it| *it == read).unwrap_or_else(|| {
            self.fields.push(read);
            self.fields.len() - 1
        });
        (index < MOST_FIELDS).then(|| self.differing & 1 << index == 0)
    }
}

/// The value under boxing and reference casts. A numeric cast stays, since it could lose bits or change the box.
fn as_written(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Convert { conversion, operand, .. } if *conversion != Conversion::Numeric => as_written(operand),
        _ => expr,
    }
}
