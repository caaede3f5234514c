//! Typed statements, and the bodies that hold them.

use super::{Expr, LoopSpecs, Pattern, SpecModifiers, SpecStatement};
use crate::model::{ClassId, Diagnostic, FieldId, Flags, MethodId, Name, Span, Type};

/// Unique within a [`Body`], or within the specs of one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

impl LocalId {
    const CAPTURED: u32 = 1 << 30;

    /// What the specs of a local class call this variable of the code around the class.
    pub fn as_captured(self) -> LocalId {
        LocalId(self.0 | LocalId::CAPTURED)
    }

    /// The inverse of [`LocalId::as_captured`].
    pub fn captured(self) -> Option<LocalId> {
        self.0.checked_sub(LocalId::CAPTURED).map(LocalId)
    }
}

/// Names a statement or switch expression that a jump leaves. Unique within a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct JumpTarget(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub id: LocalId,
    pub name: Name,
    pub ty: Type,
    /// `FINAL` and `GHOST`.
    pub flags: Flags,
    pub modifiers: SpecModifiers,
    pub span: Span,
}

/// A member that has code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Owner {
    Method(MethodId),
    /// Its initializer, as an assignment. An enum constant is a field whose initializer is a `new`.
    Field(FieldId),
    /// The initializer block with this index among those of its class.
    Initializer(ClassId, u32),
}

/// One member of a class that is not local, typed together with the local and anonymous classes inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    /// The member's own code first, then that of each member of the classes inside it.
    pub members: Vec<MemberCode>,
    /// The local and anonymous classes inside it, and their member classes.
    pub classes: Vec<ClassId>,
    /// In a file with specs, the variables in scope around each of those classes, outermost first.
    pub surroundings: Vec<(ClassId, Variable)>,
    /// Errors of Java and of the specs among the statements.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberCode {
    pub owner: Owner,
    pub parameters: Vec<Variable>,
    /// That of a constructor, a default one too, has its `this(...)` or `super(...)`, written or not.
    /// A record's implicit assignments to its fields are left out.
    pub block: Block,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub statements: Vec<Stmt>,
    /// The closing brace, or what stands in for it.
    pub end: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StmtKind {
    Empty,
    Block(Block),
    /// One declarator, of a ghost variable too.
    Local(Box<Variable>, Option<Expr>),
    /// Its members are in the same [`Body`].
    LocalClass(ClassId),
    Expr(Expr),
    If {
        condition: Expr,
        then: Box<Stmt>,
        otherwise: Option<Box<Stmt>>,
    },
    Loop(Box<Loop>),
    Labelled(JumpTarget, Box<Stmt>),
    Switch(Box<Switch>),
    Break(JumpTarget),
    /// Names the loop itself, even where the source names its label.
    Continue(JumpTarget),
    Yield(JumpTarget, Expr),
    Return(Option<Expr>),
    Throw(Expr),
    Try(Box<Try>),
    Synchronized(Expr, Block),
    Assert {
        condition: Expr,
        message: Option<Box<Expr>>,
    },
    Spec(Box<SpecStatement>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    pub target: JumpTarget,
    pub kind: LoopKind,
    pub specs: LoopSpecs,
    pub body: Stmt,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LoopKind {
    /// A `while` is a `for` with only a condition.
    For {
        start: Vec<Stmt>,
        condition: Option<Expr>,
        update: Vec<Expr>,
    },
    DoWhile(Expr),
    ForEach(Box<ForEach>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ForEach {
    pub variable: Variable,
    /// An array or an `Iterable`.
    pub source: Expr,
    /// The type of the array's elements, or of what the iterator gives.
    pub element: Type,
    /// The variable's value, as conversions of [`super::ExprKind::Current`], which is the element.
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch {
    pub target: JumpTarget,
    /// As written: a box is not unboxed.
    pub selector: Expr,
    pub cases: Vec<Case>,
    /// Whether the language demands that some case matches.
    pub exhaustive: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub labels: Vec<CaseLabel>,
    pub guard: Option<Expr>,
    /// A case with `->` never falls through. In a switch expression, its expression is a `Yield`.
    pub is_arrow: bool,
    pub body: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CaseLabel {
    /// A constant, `null`, or an enum constant as a `Field`.
    Value(Expr),
    Pattern(Pattern),
    Default,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Try {
    pub resources: Vec<Resource>,
    pub body: Block,
    pub catches: Vec<Catch>,
    pub finally: Option<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    /// None where the resource names an existing variable.
    pub variable: Option<Variable>,
    pub value: Expr,
    /// The `close` of the resource's static type.
    pub close: Option<MethodId>,
    pub throws: Vec<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Catch {
    pub variable: Variable,
    pub types: Vec<(Type, Span)>,
    pub body: Block,
    pub span: Span,
}
