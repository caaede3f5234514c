//! What a class file declares. The code of a method is decoded only on demand.

use crate::signature::{ClassSignature, MethodSignature, TypeSignature};

bitflags::bitflags! {
    /// Access flags. Some bits mean different things on classes, fields and methods.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const SYNCHRONIZED = 0x0020;
        const VOLATILE = 0x0040;
        const BRIDGE = 0x0040;
        const TRANSIENT = 0x0080;
        const VARARGS = 0x0080;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const SYNTHETIC = 0x1000;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ClassFile {
    /// A nested class's source modifiers are in [`ClassFile::nesting`] instead.
    pub flags: Flags,
    pub name: String,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    /// Present if the class is generic or has a parameterized supertype.
    pub signature: Option<ClassSignature>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// Every nested class that the file mentions, itself and its members among them.
    pub inner_classes: Vec<InnerClass>,
    /// For a local or anonymous class, the class whose code declares it.
    pub enclosing_class: Option<String>,
    /// Present exactly for records.
    pub record_components: Option<Vec<RecordComponent>>,
    /// Not empty exactly for sealed classes.
    pub permitted_subclasses: Vec<String>,
    pub annotations: Vec<Annotation>,
    pub deprecated: bool,
    pub source_file: Option<String>,
    /// Present exactly in `module-info.class`.
    pub module: Option<ModuleDescriptor>,
    /// The whole file, for [`ClassFile::code`].
    pub bytes: Vec<u8>,
}

impl ClassFile {
    /// The fields that the source declares.
    pub fn written_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.flags.contains(Flags::SYNTHETIC))
    }

    /// The methods and constructors that the source declares.
    pub fn written_methods(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter().filter(|method| !method.flags.contains(Flags::SYNTHETIC) && method.name != "<clinit>")
    }

    /// How this class is nested in another, if it is.
    pub fn nesting(&self) -> Option<&InnerClass> {
        self.inner_classes.iter().find(|inner| inner.name == self.name)
    }

    pub fn member_classes(&self) -> impl Iterator<Item = &InnerClass> {
        self.inner_classes.iter().filter(|inner| inner.outer.as_ref() == Some(&self.name))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InnerClass {
    pub name: String,
    /// Absent for local and anonymous classes.
    pub outer: Option<String>,
    /// Absent for anonymous classes.
    pub simple_name: Option<String>,
    pub flags: Flags,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    pub flags: Flags,
    pub name: String,
    /// The erased type.
    pub descriptor: TypeSignature,
    pub signature: Option<TypeSignature>,
    pub constant: Option<Constant>,
    pub annotations: Vec<Annotation>,
    /// Annotations on the type itself, not on its arguments or elements.
    pub type_annotations: Vec<Annotation>,
    pub deprecated: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Method {
    pub flags: Flags,
    /// `<init>` for a constructor and `<clinit>` for the class initializer.
    pub name: String,
    /// Erased types. A constructor's include the outer instance, or an enum constant's name and ordinal.
    pub descriptor: MethodSignature,
    /// Generic types, of the written parameters only. If its `throws` is empty, `exceptions` holds them.
    pub signature: Option<MethodSignature>,
    pub exceptions: Vec<String>,
    /// One for each parameter of `descriptor`.
    pub parameters: Vec<Parameter>,
    pub annotations: Vec<Annotation>,
    /// Annotations on the result type itself, not on its arguments or elements.
    pub type_annotations: Vec<Annotation>,
    pub annotation_default: Option<ElementValue>,
    pub deprecated: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Parameter {
    /// Known if the class was compiled with `-parameters` or `-g`.
    pub name: Option<String>,
    pub annotations: Vec<Annotation>,
    /// Annotations on the type itself, not on its arguments or elements.
    pub type_annotations: Vec<Annotation>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RecordComponent {
    pub name: String,
    pub descriptor: TypeSignature,
    pub signature: Option<TypeSignature>,
}

/// A constant. `boolean`, `byte`, `char` and `short` values are `Int`s; the declared type tells them apart.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(i32),
    Long(i64),
    FloatBits(u32),
    DoubleBits(u64),
    /// UTF-16 code units, since a Java string may hold a lone surrogate.
    String(Vec<u16>),
}

/// An annotation with class or run-time retention.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Annotation {
    pub class: String,
    pub elements: Vec<(String, ElementValue)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ElementValue {
    Constant(Constant),
    Enum {
        class: String,
        constant: String,
    },
    /// A class literal; `None` is `void.class`.
    Class(Option<TypeSignature>),
    Annotation(Annotation),
    Array(Vec<ElementValue>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ModuleDescriptor {
    pub name: String,
    pub version: Option<String>,
    /// A plain jar on the module path: it reads every module, and `exports` lists all its packages.
    pub automatic: bool,
    /// Left out of the default root modules, as incubator modules are.
    pub not_resolved_by_default: bool,
    pub requires: Vec<Requires>,
    pub exports: Vec<Exports>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Requires {
    pub module: String,
    pub transitive: bool,
    pub is_static: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exports {
    pub package: String,
    /// The modules that may use the package; empty means all.
    pub to: Vec<String>,
}

impl ModuleDescriptor {
    /// Whether `reader` may use `package`; `None` is the unnamed module.
    pub fn exports_to(&self, package: &str, reader: Option<&str>) -> bool {
        self.exports.iter().any(|exports| {
            exports.package == package
                && (exports.to.is_empty() || exports.to.iter().any(|to| Some(to.as_str()) == reader))
        })
    }
}
