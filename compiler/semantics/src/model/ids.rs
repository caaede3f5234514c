//! Small identities that outlive edits.

pub type Name = ustr::Ustr;

/// A class by its binary name, such as `java/util/Map$Entry`. A local or anonymous class has a name of our own making.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ClassId(pub Name);

/// A method or constructor, by its index in [`super::Class::methods`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodId {
    pub class: ClassId,
    pub index: u32,
}

/// A field, by its index in [`super::Class::fields`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId {
    pub class: ClassId,
    pub index: u32,
}

/// A state, by the class whose `define` first introduced it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StateId {
    pub class: ClassId,
    pub name: Name,
}

/// A declaration in a file, identified without offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Anchor {
    pub file: u32,
    pub item: u32,
    /// 0 for the item itself, or else one of the declarations of local and anonymous classes and their members in it.
    pub nested: u32,
}

/// A range of bytes counted from the start of an [`Anchor`], so that an edit elsewhere in the file leaves it equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub anchor: Anchor,
    pub start: u32,
    pub end: u32,
}

impl ClassId {
    pub fn named(binary_name: &str) -> ClassId {
        ClassId(Name::from(binary_name))
    }
}

impl Span {
    /// The span of all code from a class file. It lies in no file and must never be located: blame the call instead.
    pub const NOWHERE: Span = Span { anchor: Anchor { file: u32::MAX, item: 0, nested: 0 }, start: 0, end: 0 };

    pub fn new(anchor: Anchor, range: jvouch_syntax::TextRange) -> Span {
        Span { anchor, start: range.start().into(), end: range.end().into() }
    }

    /// Such as the closing brace of a block.
    pub(crate) fn last_character(self) -> Span {
        Span { start: self.end.saturating_sub(1), ..self }
    }
}
