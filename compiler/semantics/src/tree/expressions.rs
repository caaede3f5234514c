//! Typed expressions. Parentheses are gone, and a constant expression is its value.

use super::{Block, LocalId, SpecExpr, Switch, Variable};
use crate::model::{ClassId, Constant, FieldId, MethodId, Span, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    /// Within a spec, operators are not folded, since its arithmetic is not Java's.
    Constant(Constant),
    Null,
    /// `this` or `super`, written or implied, as an instance of this lexically enclosing class.
    This(ClassId),
    Local(LocalId),
    /// `receiver` is None for a static field. The type is the declared one after substitution.
    Field {
        receiver: Option<Box<Expr>>,
        field: FieldId,
    },
    Length(Box<Expr>),
    Element {
        array: Box<Expr>,
        index: Box<Expr>,
    },
    ClassLiteral(Type),
    Call(Box<Call>),
    ArrayClone(Box<Expr>),
    New(Box<New>),
    /// `new T[a][b][]`, whose type is that of the expression.
    NewArray {
        dimensions: Vec<Expr>,
    },
    /// An array initializer, or the array that packs variable arguments.
    ArrayLiteral(Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// The operands are promoted already: each on its own for a shift, otherwise to one type.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// A whole chain of string `+`. The operands keep their own types.
    Concat(Vec<Expr>),
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// `target` is a `Local`, `Field` or `Element`.
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `target op= e`, `++` and `--`. `value` is the new value, with all conversions, in terms of [`ExprKind::Current`].
    Update {
        target: Box<Expr>,
        value: Box<Expr>,
        postfix: bool,
    },
    /// What the target of the nearest [`ExprKind::Update`] held.
    Current,
    /// Converts the operand to the type of this expression. Reference widening needs none.
    Convert {
        conversion: Conversion,
        operand: Box<Expr>,
        written: bool,
    },
    InstanceOf {
        operand: Box<Expr>,
        pattern: Box<Pattern>,
    },
    Switch(Box<Switch>),
    /// A lambda, or a method reference as the lambda that it stands for.
    Lambda(Box<Lambda>),
    /// Evaluates `discarded` for its effects: `e.staticMember`.
    Sequence {
        discarded: Box<Expr>,
        value: Box<Expr>,
    },
    Spec(Box<SpecExpr>),
    /// Its error has been reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// Between numeric types, `\bigint` among them.
    Numeric,
    Box,
    Unbox,
    /// A reference cast as written, or as an unboxing cast or a for-each implies. It may widen.
    Cast,
    /// To or from [`crate::model::SpecType::Element`].
    Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// On integers or booleans, like `BitOr` and `BitXor`.
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `==>`. `a <== b` is `a || !b`, `<==>` is `Equal` and `<=!=>` is `NotEqual`; `a < b < c` is a conjunction.
    Implies,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The declaration that overload resolution chose. A constructor here is `this(...)` or `super(...)`.
    pub method: MethodId,
    /// None for a static method. For `super(...)`, the superclass's enclosing instance if it has one.
    pub receiver: Option<Expr>,
    /// Whether the call is through `super`, so that no overrider runs.
    pub is_super: bool,
    /// One for each parameter, converted to its type.
    pub arguments: Vec<Expr>,
    /// The declared exceptions, after inference.
    pub throws: Vec<Type>,
    pub name_span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct New {
    /// For an anonymous class, the constructor of its superclass.
    pub constructor: MethodId,
    /// The enclosing instance of the constructor's class, written or implied.
    pub outer: Option<Expr>,
    pub arguments: Vec<Expr>,
    pub throws: Vec<Type>,
    /// Its members are in the same [`super::Body`].
    pub anonymous: Option<ClassId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lambda {
    /// The abstract methods that it implements: more than one where an interface inherits equivalent ones.
    pub implements: Vec<MethodId>,
    pub parameters: Vec<Variable>,
    pub result: Type,
    pub throws: Vec<Type>,
    /// An expression body is a `return`, or an expression statement where `result` is void.
    pub body: Block,
    /// The `e` of `e::m`, which is evaluated and checked for null at once, and the variable that the body knows it by.
    pub bound_receiver: Option<(Variable, Expr)>,
    pub is_reference: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub kind: PatternKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PatternKind {
    /// A type test. `total` says that it is a component or case that also matches null.
    Type { binding: Option<Variable>, total: bool },
    /// Each component with its accessor.
    Record(Vec<(MethodId, Pattern)>),
}
