//! The instructions of a method (JVMS 6.5), with their constants looked up and their many encodings merged.

use crate::{BaseType, Constant, MethodSignature, TypeSignature};

/// The code of a method that has no exception table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Code {
    /// Each with its offset, which is what a jump names.
    pub instructions: Vec<(u32, Instruction)>,
}

/// An entry of an exception table: a throw at one of these offsets may go on at `target`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Handler {
    pub covered: std::ops::Range<u32>,
    pub target: u32,
}

/// The primitive type that an instruction works on. `None` is any reference.
pub type Kind = Option<BaseType>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Instruction {
    Nop,
    Null,
    Constant(Constant),
    ClassLiteral(TypeSignature),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i16),
    /// `Byte` stands for `boolean` too, here and in `StoreElement`.
    LoadElement(Kind),
    StoreElement(Kind),
    /// Drops this many words. A `long` or a `double` is two.
    Pop(u8),
    /// Copies the top `words` to below the `under` words that follow them.
    Duplicate {
        words: u8,
        under: u8,
    },
    Swap,
    Arithmetic(BaseType, Arithmetic),
    Negate(BaseType),
    Convert {
        from: BaseType,
        to: BaseType,
    },
    /// Pushes -1, 0 or 1, and `unordered` if an operand is NaN.
    Compare {
        kind: BaseType,
        unordered: i8,
    },
    /// Compares one value with zero or null.
    If(Kind, Relation, u32),
    /// Compares two values.
    IfCompare(Kind, Relation, u32),
    Goto(u32),
    Switch {
        cases: Vec<(i32, u32)>,
        default: u32,
    },
    Return(Kind),
    ReturnVoid,
    Throw,
    Get(FieldAccess),
    Put(FieldAccess),
    Invoke(Invocation, Member<MethodSignature>),
    InvokeDynamic(CallSite),
    New(String),
    /// The type of the array, and how many of its lengths are given.
    NewArray(TypeSignature, u8),
    ArrayLength,
    Cast(TypeSignature),
    InstanceOf(TypeSignature),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Invocation {
    /// `invokevirtual` or `invokeinterface`.
    Virtual,
    /// A constructor, a private method or `super.m()`.
    Special,
    Static,
}

/// A field or method as code names it. `owner` may inherit it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member<Descriptor> {
    pub owner: TypeSignature,
    pub name: String,
    pub descriptor: Descriptor,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldAccess {
    pub field: Member<TypeSignature>,
    pub is_static: bool,
}

/// What an `invokedynamic` links to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallSite {
    pub descriptor: MethodSignature,
    pub bootstrap: Member<MethodSignature>,
    /// The arguments of `bootstrap`. `None` is one that is no number or string.
    pub arguments: Vec<Option<Constant>>,
}
