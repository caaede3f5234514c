//! Annotations at any level of the types in a declaration (JVMS 4.7.20).

/// What a type annotation belongs to. A member is named by its index in the class file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Class,
    Field(usize),
    Method(usize),
}

/// Which of its holder's types.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// A field's type or a method's result type.
    Declared,
    /// The type of the written parameter with this index.
    Parameter(u8),
    /// Bound 0 is the class bound, even where there is none.
    Bound {
        parameter: u8,
        bound: u8,
    },
    Superclass,
    Interface(u16),
}

/// A step from a type to one inside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Element,
    /// From `Outer` to `Outer.Inner`.
    Inner,
    WildcardBound,
    Argument(u8),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypeUse {
    pub holder: Holder,
    pub position: Position,
    pub path: Vec<Step>,
    /// The class of the annotation.
    pub annotation: String,
}
