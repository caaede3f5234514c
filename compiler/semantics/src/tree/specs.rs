//! Typed specs of both dialects, as they are written: inheritance and defaults are for the contracts pass.

use super::{Expr, Variable};
use crate::model::{ClassId, Diagnostic, FieldId, Name, Span, StateId, Type};

bitflags::bitflags! {
    /// Modifiers written in specs, or as annotations with the same meaning (JML's and JSpecify's).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SpecModifiers: u32 {
        /// Also `spec_pure`, `strictly_pure`, `no_state` and `function`.
        const PURE = 1;
        const HELPER = 1 << 1;
        const NULLABLE = 1 << 2;
        const NON_NULL = 1 << 3;
        /// Also `@NullUnmarked`.
        const NULLABLE_BY_DEFAULT = 1 << 4;
        /// Also `@NullMarked`, on the class or its package.
        const NON_NULL_BY_DEFAULT = 1 << 5;
        /// `skipesc` or `@SuppressWarnings("jvouch")`.
        const TRUSTED = 1 << 6;
        const CODE_JAVA_MATH = 1 << 7;
        const CODE_SAFE_MATH = 1 << 8;
        const CODE_BIGINT_MATH = 1 << 9;
        const SPEC_JAVA_MATH = 1 << 10;
        const SPEC_SAFE_MATH = 1 << 11;
        const SPEC_BIGINT_MATH = 1 << 12;
        /// `no_state` or `function`: the result depends on the arguments alone.
        const NO_STATE = 1 << 13;
        /// A model method whose `\old` is that of the spec that calls it.
        const TWO_STATE = 1 << 14;
    }
}

/// Who wrote a spec.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SpecSource {
    #[default]
    Source,
    Sidecar,
    /// The contract resource of a dependency.
    Dependency,
    /// `stdlib-specs/`
    BuiltIn,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SpecExpr {
    Result,
    /// `\old(e)` and `\pre(e)`.
    Old(Expr),
    /// `\index` and `\count`: the rounds that the nearest loop has completed.
    LoopCount,
    Quantified {
        quantifier: Quantifier,
        variables: Vec<Variable>,
        range: Option<Expr>,
        body: Expr,
    },
    Let {
        variable: Variable,
        value: Expr,
        body: Expr,
    },
    /// `\type(T)`
    Type(Type),
    /// A `\locset` given by its locations: `\locset(...)`, `\singleton(...)`, `\nothing`, `\everything`, `\empty`.
    Locations(Vec<Location>),
    BuiltIn(BuiltIn, Vec<Expr>),
    /// A type-like formula, as a boolean.
    Description(Description),
    /// Known but not modelled, by its name.
    Unsupported(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    ForAll,
    Exists,
    Sum,
    Product,
    Max,
    Min,
    NumOf,
    /// `(\infinite_union T x; range; set)`
    Union,
    /// `(\seq_def int i; from; to; value)`, with `from <= i && i < to` as its range.
    SeqDef,
}

/// Operands that go into a `\seq` or `\map` are converted to `Element`, and indices to `\bigint`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIn {
    /// Of a reference or a `\locset`.
    Fresh,
    NewElemsFresh,
    /// True, and keeps the state at the label that it has the span of.
    Mark,
    /// The first operand in the state at the label that the second has the span of.
    OldAt,
    /// `\invariant_for(o)` and `o.\inv`.
    InvariantFor,
    NonNullElements,
    TypeOf,
    ElemType,
    /// `<:`
    Subtype,
    AllFields,
    SetUnion,
    SetMinus,
    Intersect,
    Disjoint,
    Subset,
    SeqEmpty,
    SeqSingleton,
    SeqConcat,
    SeqSub,
    SeqReverse,
    SeqLength,
    /// `s[i]` and `\seq_get(s, i)`.
    SeqGet,
    /// `\seq_put(s, i, value)`
    SeqPut,
    /// `m[k]`
    MapGet,
    /// `\map_put(m, k, value)`
    MapPut,
    /// `\map_of(value)`: that value for every key.
    MapOf,
    /// `\key(o)`: a `\bigint` that is the same for exactly those objects that `equals` cannot tell apart.
    Key,
    /// The field `from.f` and a count `n`: where `n` steps along `f` lead from `from`, or null past the end.
    Steps,
    /// `\java_math(e)`, `\safe_math(e)` and `\bigint_math(e)`.
    JavaMath,
    SafeMath,
    BigIntMath,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub kind: LocationKind,
    pub span: Span,
}

/// `\nothing` is an empty list of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LocationKind {
    Everything,
    /// A field that is not a `\locset`. A model field stands for its data group.
    Field {
        receiver: Option<Expr>,
        field: FieldId,
    },
    /// `a[i]`, `a[i .. j]`, `a[i ..]` and `a[*]`. Both ends are included.
    Elements {
        array: Expr,
        first: Option<Expr>,
        last: Option<Expr>,
    },
    /// `o.*`
    AllFields(Expr),
    /// `C.*`
    AllStatics(Type),
    /// An expression of type `\locset`.
    Set(Expr),
    /// A local variable, in the frame of a loop.
    Local(Expr),
}

/// `pure + linear[0] * linear[1] * ...`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Description {
    pub pure: Option<Formula>,
    pub linear: Vec<Formula>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    Constant(bool),
    /// `target` is a `Local`, a `Field`, `This` or [`SpecExpr::Result`].
    Atom {
        target: Box<Expr>,
        state: State,
        span: Span,
    },
    Not(Box<Formula>),
    And(Box<Formula>, Box<Formula>),
    Or(Box<Formula>, Box<Formula>),
    Implies(Box<Formula>, Box<Formula>),
    Iff(Box<Formula>, Box<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    True,
    False,
    Positive,
    Negative,
    Zero,
    Null,
    Declared(StateId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    pub kind: ClauseKind,
    pub span: Span,
}

/// A condition is a boolean expression; that of a type-like clause is a [`SpecExpr::Description`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ClauseKind {
    Requires(Expr),
    Ensures(Expr),
    Signals {
        exception: Type,
        variable: Option<Variable>,
        condition: Expr,
    },
    SignalsOnly(Vec<Type>),
    Assignable(Vec<Location>),
    Accessible(Vec<Location>),
    /// Compared lexicographically.
    MeasuredBy(Vec<Expr>),
    Diverges(Expr),
    /// `callable \nothing;`
    CallsNothing,
    /// `callable \everything;`
    CallsAnything,
    /// `callable` with a list, in a sidecar.
    Calls(Vec<Callable>),
    /// `old T x = e;`
    Old(Variable, Expr),
    Unsupported(String),
}

/// Code of the user that a library method may run. `docs/jdk-specs.md` gives the meaning of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callable {
    /// `this`
    This,
    /// `this.name`
    Hook(Name),
    /// `\operands`
    Operands,
    /// A parameter, by its index.
    Parameter(u32),
    /// `\contents`
    Contents,
    /// A type parameter of the class, by its index.
    Variable(u32),
    /// `Type`
    Class(ClassId),
    /// `Type.name`
    Method(ClassId, Name),
    /// `\initializers`
    Initializers,
    /// `\everything`
    Everything,
    /// `\later`: the items after it are what the result runs.
    Later,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Behavior {
    /// Lightweight, or `behavior`.
    Any,
    Normal,
    Exceptional,
}

/// Nested `{| ... |}` cases are flattened.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpecCase {
    pub behavior: Behavior,
    pub clauses: Vec<Clause>,
    pub source: SpecSource,
    pub span: Span,
}

/// The specs written for one method, in its source and sidecars. Parameter `i` is `LocalId(i)`.
///
/// Type-like clauses, and those of a sidecar, join each JML case of the source, or else make one case together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MethodSpecs {
    pub modifiers: SpecModifiers,
    /// Empty, or one for each parameter.
    pub parameter_modifiers: Vec<SpecModifiers>,
    pub cases: Vec<SpecCase>,
    /// Who wrote them, if anyone wrote a clause or modifier.
    pub source: Option<SpecSource>,
    /// A clause with an error is kept, with an `ExprKind::Error` in it.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassClause {
    pub kind: ClassClauseKind,
    pub is_static: bool,
    pub source: SpecSource,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ClassClauseKind {
    Invariant(Expr),
    Constraint(Expr),
    Initially(Expr),
    Axiom(Expr),
    /// `define s;` or `define s = D;`. The state may be an inherited one.
    Define {
        state: StateId,
        definition: Option<Description>,
    },
    /// With `such_that`, `value` is a condition on the field.
    Represents {
        field: FieldId,
        value: Expr,
        such_that: bool,
    },
    /// `in` and `maps ... \into`.
    InGroup {
        member: Location,
        group: FieldId,
    },
    /// `accessible f : ...;`, where no field means `\inv`.
    Accessible {
        field: Option<FieldId>,
        locations: Vec<Location>,
    },
    Unsupported(String),
}

/// The specs written for one class, in its source and sidecars, apart from those of its methods.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClassSpecs {
    pub modifiers: SpecModifiers,
    /// Empty, or one for each field.
    pub field_modifiers: Vec<SpecModifiers>,
    pub clauses: Vec<ClassClause>,
    /// `callable_by_default`: the user's code that a library's instance may hold.
    pub callable: Option<Vec<Callable>>,
    /// Whether the top-level class around it holds a JML comment, in its source or a sidecar.
    pub has_jml: bool,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoopSpecs {
    pub invariants: Vec<Expr>,
    pub decreases: Vec<Expr>,
    pub assignable: Option<Vec<Location>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SpecStatement {
    /// `assert` and `sassert`. `unreachable` asserts false.
    Assert(Expr),
    /// Proved, and then not assumed.
    Check(Expr),
    Assume(Expr),
    /// `set`: an assignment to ghost state, or the call of a lemma.
    Set(Expr),
    Havoc(Vec<Location>),
    Reachable,
    /// `show` and `debug`, which prove nothing.
    Show(Vec<Expr>),
    Unsupported(Name),
}
