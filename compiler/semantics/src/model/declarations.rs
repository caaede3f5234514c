//! Classes and their members.

use super::{Anchor, ClassId, ClassType, Constant, GenericOwner, MethodId, Name, Type, TypeParameter, TypeVariable};

bitflags::bitflags! {
    /// Java's modifiers, implicit ones included, and what else marks a declaration.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const PUBLIC = 1;
        const PRIVATE = 1 << 1;
        const PROTECTED = 1 << 2;
        const STATIC = 1 << 3;
        const FINAL = 1 << 4;
        const SYNCHRONIZED = 1 << 5;
        const VOLATILE = 1 << 6;
        const TRANSIENT = 1 << 7;
        const NATIVE = 1 << 8;
        const ABSTRACT = 1 << 9;
        const STRICTFP = 1 << 10;
        const DEFAULT = 1 << 11;
        const SEALED = 1 << 12;
        const NON_SEALED = 1 << 13;
        const VARARGS = 1 << 14;
        const ENUM_CONSTANT = 1 << 15;
        /// Declared by the language: a default constructor, an enum's `values`, a record's fields and accessors.
        const IMPLICIT = 1 << 16;
        const COMPACT_CONSTRUCTOR = 1 << 17;
        /// Declared in a spec, and visible only to specs.
        const GHOST = 1 << 18;
        /// Declared in a spec, and visible only to specs.
        const MODEL = 1 << 19;
        /// An element of an annotation interface that has a default value.
        const HAS_DEFAULT = 1 << 20;
        /// A class with a supertype that is missing or cyclic, whose error has been reported. It may have any member.
        const BROKEN_SUPERTYPE = 1 << 21;
        /// A class that an annotation processor changes in an unknown way. It counts as having a broken supertype.
        const UNMODELLED = 1 << 22;
        /// Its class file has the `Deprecated` attribute.
        const DEPRECATED = 1 << 30;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassKind {
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nesting {
    TopLevel,
    Member,
    Local,
    Anonymous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Source,
    ClassPath,
    Jdk,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub id: ClassId,
    /// Empty for an anonymous class.
    pub name: Name,
    /// With dots.
    pub package: Name,
    pub kind: ClassKind,
    pub flags: Flags,
    pub origin: Origin,
    pub nesting: Nesting,
    /// The class whose body declares this one.
    pub outer: Option<ClassId>,
    /// Whether each instance has an enclosing instance of `outer`.
    pub has_outer_instance: bool,
    pub type_parameters: Vec<TypeParameter>,
    /// None only for `Object`; that of an interface is `Object`.
    pub superclass: Option<ClassType>,
    pub interfaces: Vec<ClassType>,
    /// The direct subclasses of a sealed class, written or not.
    pub permitted: Vec<ClassId>,
    /// Those of Java in the order of the source, with ghost and model fields, a sidecar's too.
    pub fields: Vec<Field>,
    /// With constructors, implicit members and model methods, a sidecar's too.
    pub methods: Vec<Method>,
    /// The indices in `fields` of a record's components.
    pub components: Vec<u32>,
    pub member_classes: Vec<(Name, ClassId)>,
    pub annotations: Vec<ClassId>,
    pub anchor: Option<Anchor>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Name,
    pub flags: Flags,
    pub ty: Type,
    /// The value that a class file gives it.
    pub constant: Option<Constant>,
    /// Those on the declaration, and on the outermost level of its type.
    pub annotations: Vec<ClassId>,
    pub anchor: Option<Anchor>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    pub id: MethodId,
    /// `<init>` for a constructor.
    pub name: Name,
    pub flags: Flags,
    pub type_parameters: Vec<TypeParameter>,
    /// As in the source: with no enclosing instance, and no name or ordinal of an enum constant.
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub throws: Vec<Type>,
    /// Those on the declaration, and on the outermost level of its result.
    pub annotations: Vec<ClassId>,
    pub anchor: Option<Anchor>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub annotations: Vec<ClassId>,
}

impl Flags {
    pub const ACCESS: Flags = Flags::PUBLIC.union(Flags::PROTECTED).union(Flags::PRIVATE);
}

impl Class {
    pub fn is_interface(&self) -> bool {
        matches!(self.kind, ClassKind::Interface | ClassKind::Annotation)
    }

    /// The declaration of a variable of this class or of one of its methods.
    pub fn type_parameter(&self, variable: TypeVariable) -> Option<&TypeParameter> {
        let parameters = match variable.owner {
            GenericOwner::Class(class) if class == self.id => &self.type_parameters,
            GenericOwner::Method(id) if id.class == self.id => &self.methods.get(id.index as usize)?.type_parameters,
            _ => return None,
        };
        parameters.get(variable.index as usize)
    }
}

impl TypeParameter {
    /// With no bounds it extends `Object`.
    pub fn new(name: Name, bounds: Vec<Type>) -> TypeParameter {
        TypeParameter { name, bounds: if bounds.is_empty() { vec![Type::object()] } else { bounds } }
    }
}

impl Field {
    pub fn new(name: Name, flags: Flags, ty: Type) -> Field {
        Field { name, flags, ty, constant: None, annotations: Vec::new(), anchor: None }
    }
}

impl Method {
    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    pub fn is_static(&self) -> bool {
        self.flags.contains(Flags::STATIC)
    }
}
