//! Types and constants.

use std::sync::Arc;

use super::{ClassId, MethodId, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Primitive {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

/// The types that only specs have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SpecType {
    /// `\bigint`: wider than `long` in promotions.
    BigInt,
    /// `\real`
    Real,
    /// `\seq`, with `s.length` and `s[i]`.
    Seq,
    /// `\map`: a total map from integers to values, with `m[k]`.
    Map,
    /// `\locset`
    LocSet,
    /// `\TYPE`
    Type,
    /// An element of a `\seq` or `\map`. It converts to and from every type, and `==` and `instanceof` accept it.
    Element,
    /// `JMLDataGroup` and `\datagroup`: a model field with no value.
    DataGroup,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Primitive(Primitive),
    Void,
    Null,
    Class(ClassType),
    Array(Arc<Type>),
    Variable(TypeVariable),
    /// Only as a type argument.
    Wildcard(Arc<Wildcard>),
    Captured(Arc<Capture>),
    /// It erases to its first part.
    Intersection(Arc<[Type]>),
    /// Only while a call is being inferred: never in a typed tree.
    Inference(u32),
    Spec(SpecType),
    /// Stands for a type whose error has been reported, and is compatible with every type.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassType {
    pub class: ClassId,
    /// The arguments for the class's own parameters, then those of each class that it is an inner class of, outward.
    /// None for a raw or non-generic type.
    pub arguments: Option<Arc<[Type]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GenericOwner {
    Class(ClassId),
    Method(MethodId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeVariable {
    pub owner: GenericOwner,
    pub index: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Wildcard {
    Unbounded,
    Extends(Type),
    Super(Type),
}

/// A fresh type variable, made by capture or by inference.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    /// Tells apart the captures within one body. Those made together have consecutive ids.
    pub id: u32,
    pub bounds: CaptureBounds,
}

/// Bounds that may mention the variable itself are kept as a recipe, so that types stay finite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CaptureBounds {
    Known {
        upper: Type,
        lower: Option<Type>,
    },
    /// Those of the wildcard at `index` among the arguments of `of`, with those of its type parameter.
    Declared {
        of: ClassType,
        index: u32,
    },
    /// The variable at `index` of a group, in whose upper bounds [`Type::sibling`] stands for each of them.
    Recursive {
        group: Arc<[Type]>,
        index: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypeParameter {
    pub name: Name,
    /// Never empty.
    pub bounds: Vec<Type>,
}

/// The value of a constant expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Boolean(bool),
    /// Of any integral type, `char` included.
    Integer(i64),
    /// The bits of an `f32`.
    Float(u32),
    /// The bits of an `f64`.
    Double(u64),
    /// UTF-16 code units.
    String(Arc<[u16]>),
}
