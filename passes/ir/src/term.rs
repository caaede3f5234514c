//! Sorts and terms. Every operator is total.

use std::sync::Arc;

use num_bigint::BigInt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    Float32,
    Float64,
    /// A total map from integers. A heap is one such map for each field, since references are integers.
    Map(Arc<Sort>),
    /// An uninterpreted sort. Its values get their meaning only from functions and assumptions.
    Opaque(&'static str),
}

/// A mutable variable of a procedure. It starts with any value of its sort.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// Its index in [`crate::Procedure::variables`].
    pub index: u32,
    pub sort: Sort,
}

/// A variable bound by a quantifier, a fold or a definition. Nested binders never share an index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bound {
    pub index: u32,
    pub sort: Sort,
}

/// An uninterpreted function, identified by its name. The name is for dumps, and never reaches the solver.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Sort>,
    pub result: Sort,
}

/// Names a [`crate::Statement::Block`] that [`crate::Statement::Exit`] leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// The range of a machine integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Width {
    pub bits: u8,
    pub signed: bool,
}

/// Two's complement operators on integers that lie in a signed [`Width`]. A shift uses its distance modulo the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOp {
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

/// IEEE 754 operators, rounding to nearest even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    /// The remainder of truncating division, as C's `fmod`.
    Remainder,
    Less,
    LessOrEqual,
    /// IEEE equality, unlike [`Op::Equal`]: NaN differs from itself and the zeros are equal.
    Equal,
    /// From an integer in the signed 64-bit range, or from the other float sort, to the term's sort.
    Convert,
    /// To an integer, toward zero and saturating. NaN gives zero.
    ToInt(Width),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Not,
    /// Any number of operands.
    And,
    /// Any number of operands.
    Or,
    Implies,
    /// Identity, on any sort.
    Equal,
    IfThenElse,
    /// Two equivalent formulas. The first is used where the term is assumed, and the second where it is proved.
    Either,
    Add,
    Subtract,
    Multiply,
    /// Truncates toward zero. Division by zero gives an unspecified but fixed value.
    Divide,
    /// The result has the sign of the dividend. A zero divisor gives an unspecified but fixed value.
    Remainder,
    Less,
    LessOrEqual,
    /// Wraps the operand around into the range, as integer overflow does.
    Wrap(Width),
    Bits(BitOp, Width),
    Float(FloatOp),
    /// Operands: map, key.
    Select,
    /// Operands: map, key, value.
    Store,
    /// The map that gives its one operand, a literal, for every key.
    ConstantMap,
    Apply(Arc<Function>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    ForAll,
    Exists,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Sum,
    Product,
    /// An empty range gives an unspecified but fixed value.
    Max,
    /// An empty range gives an unspecified but fixed value.
    Min,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Bool(bool),
    Int(BigInt),
    /// The bits of a float of the term's sort.
    Float(u64),
    Variable(Variable),
    Bound(Bound),
    Op(Op, Vec<Term>),
    /// With no `triggers`, the prover chooses them. Each trigger is a set of terms that must all match.
    Quantified {
        quantifier: Quantifier,
        bound: Vec<Bound>,
        triggers: Vec<Vec<Term>>,
        body: Term,
    },
    /// Combines `body` over the integers `from <= index < to`.
    Fold {
        fold: Fold,
        index: Bound,
        from: Term,
        to: Term,
        body: Term,
    },
}

/// An immutable, cheaply cloned expression. Subterms may be shared.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term(Arc<(Node, Sort)>);

impl Term {
    pub fn new(node: Node, sort: Sort) -> Term {
        Term(Arc::new((node, sort)))
    }

    pub fn node(&self) -> &Node {
        &self.0.0
    }

    pub fn sort(&self) -> &Sort {
        &self.0.1
    }

    /// Whether the term has clones, in which case a traversal may meet it more than once.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// An identity that all clones of a term share, so that a traversal can visit shared subterms once.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

impl Sort {
    pub fn map(value: Sort) -> Sort {
        Sort::Map(Arc::new(value))
    }
}

impl Width {
    pub const INT: Width = Width { bits: 32, signed: true };
    pub const LONG: Width = Width { bits: 64, signed: true };

    pub fn min(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        (1 << (self.bits - u8::from(self.signed))) - 1
    }
}
