//! All that a class file will say, before its constants are numbered and its code is assembled.

use jvouch_semantics::model::Name;

use crate::code::{Block, Line, Stmt, Var};
use crate::jvm::{Entry, Ty};

#[derive(Debug, Default)]
pub struct ClassPlan {
    pub name: Name,
    pub flags: u16,
    pub line: Line,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub fields: Vec<FieldPlan>,
    pub methods: Vec<MethodPlan>,
    /// What each constructor runs after `super(...)`.
    pub initializers: Vec<Stmt>,
    pub metadata: Metadata,
    /// The generic type of `this`, for debuggers.
    pub this_signature: Option<Signature>,
    /// For a local or anonymous class: the class around it, and the name and descriptor of the method.
    pub enclosing: Option<(Name, Option<(Name, Name)>)>,
    /// Its member classes, and then those that its code declares, each with the latest first.
    pub nested: Vec<Name>,
    /// The classes whose constants decided a branch, so that no instruction names them.
    pub mentioned: Vec<Name>,
    pub nest_host: Option<Name>,
    pub nest_members: Vec<Name>,
    pub permitted: Vec<Name>,
    pub components: Option<Vec<FieldPlan>>,
    pub module: Option<ModulePlan>,
}

#[derive(Clone, Debug, Default)]
pub struct Metadata {
    pub signature: Option<Signature>,
    pub is_deprecated: bool,
    pub annotations: Vec<Annotation>,
    pub type_annotations: Vec<TypeAnnotation>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub text: Name,
    /// The nested classes that it names.
    pub nested: Vec<Name>,
}

#[derive(Debug)]
pub struct FieldPlan {
    pub flags: u16,
    pub name: Name,
    pub ty: Ty,
    pub constant: Option<Entry>,
    pub metadata: Metadata,
}

#[derive(Debug, Default)]
pub struct MethodPlan {
    pub flags: u16,
    pub name: Name,
    pub descriptor: Name,
    pub rank: Rank,
    pub line: Line,
    pub code: Option<Code>,
    pub throws: Vec<Name>,
    /// The `MethodParameters` attribute, unless this is empty.
    pub parameters: Vec<(Option<Name>, u16)>,
    pub parameter_annotations: Vec<Vec<Annotation>>,
    pub default: Option<Value>,
    pub metadata: Metadata,
}

/// Where a method stands in its class file. Those of one rank stay in the order in which they were made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// An enum's `values` and `valueOf`, and a record's written constructors.
    Foremost,
    ImplicitConstructor,
    Declared(u32),
    RecordSupport,
    ImplicitAccessor,
    Bridge,
    #[default]
    Helper,
    Deserializer,
    Lambda(std::cmp::Reverse<u32>),
    ClassInitializer,
}

#[derive(Debug)]
pub struct Code {
    pub parameters: Vec<Var>,
    pub result: Ty,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    pub class: Ty,
    pub is_visible: bool,
    pub elements: Vec<(Name, Value)>,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// With the letter that tags it.
    Constant(u8, Entry),
    Enum(Ty, Name),
    Class(Ty),
    Annotation(Annotation),
    Array(Vec<Value>),
}

#[derive(Clone, Debug)]
pub struct TypeAnnotation {
    /// The `target_type` and `target_info` of JVMS 4.7.20. In code, offsets are yet to be put after the first byte.
    pub target: Vec<u8>,
    /// Two bytes for each step.
    pub path: Vec<u8>,
    pub annotation: Annotation,
}

/// An entry of `InnerClasses`.
#[derive(Clone, Copy, Debug)]
pub struct InnerClass {
    pub enclosing: Name,
    pub is_member: bool,
    pub simple_name: Option<Name>,
    pub flags: u16,
}

#[derive(Debug, Default)]
pub struct ModulePlan {
    pub name: Name,
    pub flags: u16,
    pub version: Option<Name>,
    pub requires: Vec<(Name, u16, Option<Name>)>,
    pub exports: Vec<(Name, Vec<Name>)>,
    pub opens: Vec<(Name, Vec<Name>)>,
    pub uses: Vec<Name>,
    pub provides: Vec<(Name, Vec<Name>)>,
}

impl FieldPlan {
    pub fn new(flags: u16, name: Name, ty: Ty) -> FieldPlan {
        FieldPlan { flags, name, ty, constant: None, metadata: Metadata::default() }
    }
}
