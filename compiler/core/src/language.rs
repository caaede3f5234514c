//! The statements of core.

use jvouch_semantics::model::{ClassId, MethodId, Span, Type};
use jvouch_semantics::tree::{Expr, LocalId, LoopSpecs, SpecStatement, Variable};

/// The code of a method, constructor, initializer or lambda.
///
/// A variable with the flag `IMPLICIT` is a temporary: it holds a value that the JVM keeps on its operand stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub parameters: Vec<Variable>,
    pub result: Type,
    pub block: Block,
    /// The closing brace, where code with no result returns.
    pub end: Span,
}

pub type Block = Vec<Stmt>;

/// Names a [`StmtKind::Block`]. It is unique within a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stmt {
    pub kind: StmtKind,
    /// The source statement or expression that it comes from.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StmtKind {
    /// A variable with no value yet.
    Declare(Variable),
    /// A variable and its first value. That of a ghost variable is a spec expression.
    Let(Variable, Value),
    Assign(LocalId, Expr),
    /// Stores into a `Field` or an `Element`, whose checks have passed.
    Write {
        place: Expr,
        value: Expr,
    },
    /// A call whose result, if it has one, is not used.
    Call(Box<Call>),
    /// `this(...)` or `super(...)`. The receiver is the enclosing instance for the callee's class, if that has one.
    Delegate(Box<Call>),
    /// Runs the field initializers and initializer blocks of the object under construction, after `super(...)`.
    InstanceInitializers,
    /// Runs the class's initializer, unless that has started already (JLS 12.4.1).
    Initialize(ClassId),
    Check(Check),
    /// The source claims something of a value's generic type here, which the JVM does not check.
    Unchecked(Unchecked),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
        origin: Branch,
    },
    /// Leaves the block of the first arm that lists the selector's value, and else goes on.
    /// A label is a constant, `null` or an enum constant. Strings compare by content, and boxes by value.
    Switch {
        selector: Expr,
        arms: Vec<(Vec<Expr>, Label)>,
    },
    /// Marks the start of a case's code, for counterexamples.
    Case,
    Block(Label, Block),
    /// Goes on after the enclosing block with this label.
    Exit(Label),
    Loop(Box<Loop>),
    Return(Option<Expr>),
    /// The operand is not null.
    Throw(Expr),
    /// The JVM makes an exception of the class and throws it.
    Raise(ClassId),
    /// Runs the first handler that takes what the body throws.
    Catch {
        body: Block,
        handlers: Vec<Handler>,
    },
    Finally(Box<Finally>),
    /// `synchronized`. The lock is not null.
    Monitor {
        lock: Expr,
        body: Block,
    },
    Assert(Box<Assert>),
    Spec(Box<SpecStatement>),
    /// Code that has no meaning in core, by a name for messages. It may do anything.
    Unsupported(&'static str),
}

/// What a variable starts with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Operand(Expr),
    Call(Box<Call>),
    New(Box<New>),
    /// An array of the variable's type, with these lengths from the outermost level inward. None is negative.
    NewArray(Vec<Expr>),
    ArrayLiteral(Vec<Expr>),
    ArrayClone(Expr),
    /// A box of the variable's type.
    Box(Expr),
    /// The operands are primitives, strings, boxes or null: `toString` has been called on all else.
    Concat(Vec<Expr>),
    Lambda(Box<Lambda>),
    /// Either truth value, where Java compilers differ in the code that they make.
    Either,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub method: MethodId,
    /// The receiver's static class, if an overrider may run.
    pub dispatch: Option<ClassId>,
    /// It is not null.
    pub receiver: Option<Expr>,
    pub arguments: Vec<Expr>,
    /// The declared exceptions, after inference.
    pub throws: Vec<Type>,
    /// From the method's name to the end, or else the code that implies the call.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct New {
    /// The class of the object. For an anonymous one, `constructor` is that of its superclass.
    pub class: ClassId,
    /// The receiver is the enclosing instance for the constructor's class, if that has one.
    pub constructor: Call,
}

/// A lambda, or a method reference as the lambda that it stands for. It sees the variables around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lambda {
    /// The abstract methods that it implements: more than one where an interface inherits equivalent ones.
    pub implements: Vec<MethodId>,
    pub body: Body,
}

/// A test that the JVM makes, and that throws if it fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    NonNull(Expr),
    InBounds {
        array: Expr,
        index: Expr,
    },
    /// Of the size of an array.
    NonNegative(Expr),
    /// Of an integer divisor.
    NonZero(Expr),
    /// A cast: the value is null or has the type.
    Instance(Expr, Type),
    /// The cast that erasure puts after a generic method or field of the class `origin`.
    Erased {
        value: Expr,
        ty: Type,
        origin: ClassId,
    },
    /// The array's run-time class accepts the value.
    Storable {
        array: Expr,
        value: Expr,
    },
    /// No case of an exhaustive switch has matched. It always fails.
    Matched,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unchecked {
    /// A cast of this value to type arguments, as in `(List<String>) object`.
    TypeArguments(Expr),
    /// A cast to a type variable, or an array of one that packs variable arguments.
    TypeVariable,
    /// A raw value gets a generic type, or a generic object is written through a raw type.
    RawType,
}

/// Where a branch comes from, which decides whether a counterexample shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    Implicit,
    If,
    /// The false side leaves a loop.
    LoopCondition,
}

/// Repeats its body until that leaves an enclosing block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub specs: LoopSpecs,
    /// Holds the number of completed rounds, if the code or a spec needs it.
    pub count: Option<Variable>,
    pub kind: LoopKind,
    pub body: Block,
}

/// What the source says of how a loop advances. The body alone decides what it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoopKind {
    /// The source's comparisons `lower < upper` in the condition, as spec expressions.
    While(Vec<(Expr, Expr)>),
    /// A for-each over this array, with the count as its index.
    Array(Expr),
    /// A for-each over an `Iterable`. `source` is the source's expression for it, which is not evaluated again.
    Iterable { source: Expr, cursor: LocalId },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handler {
    /// None for a handler that the language implies, which takes every exception and provides for none.
    pub types: Option<Vec<Type>>,
    pub variable: Variable,
    pub body: Block,
}

/// Runs `cleanup` on every way out of `body`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finally {
    pub body: Block,
    pub cleanup: Block,
    /// What runs instead of `cleanup` before an exception goes on, and the variable that holds the exception.
    pub on_throw: Option<(Variable, Block)>,
}

/// Java's `assert`, which a run may skip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assert {
    /// What runs before the condition has its value.
    pub evaluation: Block,
    pub condition: Expr,
    /// Evaluates the message, and throws.
    pub failure: Block,
}

impl Check {
    /// The exception that a failure throws.
    pub fn exception(&self) -> ClassId {
        ClassId::named(match self {
            Check::NonNull(_) => "java/lang/NullPointerException",
            Check::InBounds { .. } => "java/lang/ArrayIndexOutOfBoundsException",
            Check::NonNegative(_) => "java/lang/NegativeArraySizeException",
            Check::NonZero(_) => "java/lang/ArithmeticException",
            Check::Instance(..) | Check::Erased { .. } => "java/lang/ClassCastException",
            Check::Storable { .. } => "java/lang/ArrayStoreException",
            // The class differs between releases of Java.
            Check::Matched => crate::hierarchy::RUNTIME_EXCEPTION,
        })
    }
}

impl Stmt {
    /// The method or constructor that the statement itself calls.
    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            StmtKind::Call(call) | StmtKind::Delegate(call) | StmtKind::Let(_, Value::Call(call)) => Some(call),
            StmtKind::Let(_, Value::New(new)) => Some(&new.constructor),
            _ => None,
        }
    }

    pub fn lambda(&self) -> Option<&Lambda> {
        if let StmtKind::Let(_, Value::Lambda(lambda)) = &self.kind { Some(lambda) } else { None }
    }
}
