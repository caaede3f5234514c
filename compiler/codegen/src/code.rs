//! Erased code: Java's control flow over the JVM's own operations, with the lines that a debugger is to see.

use std::sync::Arc;

use jvouch_semantics::model::{Constant, Name, Type};
use jvouch_semantics::tree::BinaryOp;

use crate::jvm::{CallSite, Dispatch, Entry, Member, Ty};
use crate::plan::{Signature, TypeAnnotation};

/// A line of the source, or [`NO_LINE`] for code that belongs to the line before it.
pub type Line = u32;
pub const NO_LINE: Line = 0;

/// An index among the [`Local`]s of a top-level class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    pub ty: Ty,
    /// Debuggers are not told of it.
    pub is_hidden: bool,
    pub is_final: bool,
    /// The type that the source gives it.
    pub declared: Option<Type>,
    pub signature: Option<Signature>,
    pub annotations: Vec<TypeAnnotation>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Ty,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// With the classes whose constants it was computed from. Build tools find dependencies by them.
    Constant(Constant, Box<[Name]>),
    Null,
    Class(Ty),
    This,
    Local(Var),
    Field(Option<Box<Expr>>, Member),
    Element(Box<Expr>, Box<Expr>),
    Length(Box<Expr>),
    Call(Box<Call>),
    Dynamic(Arc<CallSite>, Vec<Expr>),
    New(Member, Vec<Expr>),
    NewArray(Vec<Expr>),
    ArrayOf(Vec<Expr>),
    Negate(Box<Expr>),
    Complement(Box<Expr>),
    Not(Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Between primitive types, or between references with no check.
    Convert(Box<Expr>),
    Cast(Box<Expr>),
    InstanceOf(Box<Expr>, Ty),
    NullChecked(Box<Expr>, Line),
    Conditional(Box<Conditional>),
    /// The place is a `Local`, `Field` or `Element`.
    Assign(Box<Expr>, Box<Expr>),
    /// The place is evaluated where the value has its [`Kind::Current`].
    Update(Box<Expr>, Box<Expr>),
    Current,
    Increment {
        place: Box<Expr>,
        by: i32,
        is_postfix: bool,
    },
    /// The second, after evaluating the first for its effects.
    Sequence(Box<Expr>, Box<Expr>),
    Let(Box<Let>),
    Switch(Box<Switch>),
    /// Only until its body has become a method.
    Lambda(Box<Lambda>),
    /// The annotations name the offset of the expression's start, or with `true` that of its end.
    Annotated(Box<Expr>, Vec<TypeAnnotation>, bool),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub dispatch: Dispatch,
    pub method: Member,
    /// With the receiver first.
    pub arguments: Vec<Expr>,
    pub line: Line,
    /// A record pattern makes the call, so what it throws goes to [`Block::on_failed_match`].
    pub is_of_pattern: bool,
}

#[derive(Clone, Debug)]
pub struct Conditional {
    pub parts: [Expr; 3],
    pub lines: [Line; 3],
}

/// Statements whose variables live until the value has been computed.
#[derive(Clone, Debug)]
pub struct Let {
    pub statements: Vec<Stmt>,
    pub value: Expr,
    /// As a condition, it jumps on its value without putting that on the stack.
    pub is_transparent: bool,
}

#[derive(Clone, Debug)]
pub struct Lambda {
    pub parameters: Vec<Var>,
    pub result: Ty,
    pub body: Block,
    pub throws: Vec<Name>,
    pub annotations: Vec<TypeAnnotation>,
    pub function: Function,
    /// The variable whose initializer it stands in, which is part of a serializable lambda's name.
    pub assigned_to: Option<Name>,
    /// The field that its method is named after, if it stands for a method reference in that field's initializer.
    pub field: Option<Name>,
}

/// What the metafactory is told of a functional interface.
#[derive(Clone, Debug)]
pub struct Function {
    pub interface: Ty,
    /// The interface that declares the method.
    pub declarer: Name,
    pub name: Name,
    pub erased: Name,
    pub instantiated: Name,
    pub is_serializable: bool,
    pub markers: Vec<Entry>,
    pub bridges: Vec<Entry>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub end: Line,
    pub on_failed_match: Option<Box<Catch>>,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub line: Line,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    Declare(Var, Option<Expr>),
    Expr(Expr),
    Block(Block),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    Loop(Box<Loop>),
    Labelled(Label, Box<Stmt>),
    Switch(Box<Switch>),
    Break(Label),
    Continue(Label),
    /// Evaluates the selector of a switch again.
    Restart(Label),
    Yield(Label, Expr),
    Return(Option<Expr>),
    Throw(Expr),
    Try(Box<Try>),
    Synchronized(Expr, Block),
    /// Stands for the field initializers and initializer blocks of the object under construction.
    Initializers,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub label: Label,
    pub start: Vec<Stmt>,
    pub condition: Option<(Expr, Line)>,
    pub step: Vec<Stmt>,
    pub body: Stmt,
    pub tests_first: bool,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub label: Label,
    pub selector: Expr,
    pub cases: Vec<Case>,
    /// Whether a [`StmtKind::Restart`] may name it.
    pub restarts: bool,
    pub is_expression: bool,
    /// It is an expression with a `try` or `synchronized` inside.
    pub has_handler: bool,
    pub line: Line,
    /// The line of its closing brace, or what stands in for that.
    pub end: Line,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// None is the default.
    pub keys: Vec<Option<i32>>,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub struct Try {
    pub body: Block,
    pub catches: Vec<Catch>,
    pub finally: Option<Block>,
    /// False where `finally` runs only when the body ends without an exception, as when a resource is closed.
    pub finally_catches: bool,
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub types: Vec<(Name, Vec<TypeAnnotation>)>,
    pub variable: Var,
    pub body: Block,
    pub line: Line,
}

impl Stmt {
    /// The line on which it ends, if it has a closing brace, or else its own.
    pub fn end(&self) -> Line {
        match &self.kind {
            StmtKind::Block(block) | StmtKind::Synchronized(_, block) => block.end,
            StmtKind::Try(attempt) => attempt.end(),
            StmtKind::Switch(switch) if switch.end != NO_LINE => switch.end,
            _ => self.line,
        }
    }
}

impl Try {
    pub fn end(&self) -> Line {
        self.finally.as_ref().or(self.catches.last().map(|last| &last.body)).unwrap_or(&self.body).end
    }
}

impl Block {
    pub fn first_line(&self) -> Line {
        self.statements.first().map_or(self.end, |first| first.line)
    }
}
