//! Types, members and constants as the JVM names them.

use std::sync::Arc;

use jvouch_semantics::model::{Constant, Name, Primitive};

pub mod access {
    pub const PUBLIC: u16 = 0x1;
    pub const PRIVATE: u16 = 0x2;
    pub const PROTECTED: u16 = 0x4;
    pub const STATIC: u16 = 0x8;
    pub const FINAL: u16 = 0x10;
    pub const SUPER: u16 = 0x20;
    pub const SYNCHRONIZED: u16 = 0x20;
    pub const VOLATILE: u16 = 0x40;
    pub const BRIDGE: u16 = 0x40;
    pub const TRANSIENT: u16 = 0x80;
    pub const VARARGS: u16 = 0x80;
    pub const NATIVE: u16 = 0x100;
    pub const INTERFACE: u16 = 0x200;
    pub const ABSTRACT: u16 = 0x400;
    pub const STRICT: u16 = 0x800;
    pub const SYNTHETIC: u16 = 0x1000;
    pub const ANNOTATION: u16 = 0x2000;
    pub const ENUM: u16 = 0x4000;
    pub const MANDATED: u16 = 0x8000;
    pub const MODULE: u16 = 0x8000;
}

/// An erased type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    pub base: Base,
    pub dimensions: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Void,
    Null,
    Primitive(Primitive),
    Class(Name),
}

impl Ty {
    pub const VOID: Ty = Ty { base: Base::Void, dimensions: 0 };
    pub const NULL: Ty = Ty { base: Base::Null, dimensions: 0 };
    pub const BOOLEAN: Ty = Ty::of(Primitive::Boolean);
    pub const INT: Ty = Ty::of(Primitive::Int);

    pub const fn of(primitive: Primitive) -> Ty {
        Ty { base: Base::Primitive(primitive), dimensions: 0 }
    }

    pub fn class(name: Name) -> Ty {
        Ty { base: Base::Class(name), dimensions: 0 }
    }

    pub fn named(name: &str) -> Ty {
        Ty::class(Name::from(name))
    }

    pub fn object() -> Ty {
        Ty::class(jvouch_semantics::types::KNOWN.object.0)
    }

    pub fn string() -> Ty {
        Ty::class(jvouch_semantics::types::KNOWN.string.0)
    }

    pub fn throwable() -> Ty {
        Ty::class(jvouch_semantics::types::KNOWN.throwable.0)
    }

    pub fn array(self) -> Ty {
        Ty { dimensions: self.dimensions.saturating_add(1), ..self }
    }

    pub fn element(self) -> Ty {
        Ty { dimensions: self.dimensions.saturating_sub(1), ..self }
    }

    pub fn primitive(self) -> Option<Primitive> {
        if let (Base::Primitive(primitive), 0) = (self.base, self.dimensions) { Some(primitive) } else { None }
    }

    pub fn is_reference(self) -> bool {
        self.primitive().is_none() && self != Ty::VOID
    }

    /// The words that a value takes on the stack.
    pub fn width(self) -> u32 {
        match self.primitive() {
            Some(Primitive::Long | Primitive::Double) => 2,
            _ => (self != Ty::VOID).into(),
        }
    }

    /// The position of this type's instruction in a family such as `iload`, `lload`, `fload`, `dload`, `aload`.
    pub fn family(self) -> u8 {
        match self.primitive() {
            Some(Primitive::Long) => 1,
            Some(Primitive::Float) => 2,
            Some(Primitive::Double) => 3,
            Some(_) => 0,
            None => 4,
        }
    }

    pub fn write(self, out: &mut String) {
        (0..self.dimensions).for_each(|_| out.push('['));
        match self.base {
            Base::Void => out.push('V'),
            Base::Null => out.push_str("Ljava/lang/Void;"),
            Base::Primitive(primitive) => out.push(b"ZBSCIJFD"[primitive as usize].into()),
            Base::Class(name) => out.extend(["L", name.as_str(), ";"]),
        }
    }

    pub fn descriptor(self) -> Name {
        let mut text = String::with_capacity(64);
        self.write(&mut text);
        Name::from(&text)
    }

    /// What a class constant holds: the name of a class, or the descriptor of an array.
    pub fn class_name(self) -> Name {
        if let (Base::Class(name), 0) = (self.base, self.dimensions) { name } else { self.descriptor() }
    }
}

pub fn method_descriptor(parameters: impl IntoIterator<Item = Ty>, result: Ty) -> Name {
    let mut text = String::with_capacity(128);
    text.push('(');
    parameters.into_iter().for_each(|parameter| parameter.write(&mut text));
    text.push(')');
    result.write(&mut text);
    Name::from(&text)
}

/// A field or method, through the class that an instruction names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub owner: Name,
    pub name: Name,
    pub descriptor: Name,
    /// False for every field.
    pub is_of_interface: bool,
}

impl Member {
    pub fn new(owner: &str, name: &str, descriptor: &str) -> Member {
        Member { owner: owner.into(), name: name.into(), descriptor: descriptor.into(), is_of_interface: false }
    }

    pub fn field(owner: Name, name: Name, ty: Ty) -> Member {
        Member { owner, name, descriptor: ty.descriptor(), is_of_interface: false }
    }
}

/// How a member is reached. The numbers are the kinds of method handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    GetField = 1,
    Virtual = 5,
    Static = 6,
    Special = 7,
    New = 8,
    Interface = 9,
}

/// The text of a constant. Only one with a lone surrogate is kept as code units, so that equal texts are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Text {
    Name(Name),
    Units(Arc<[u16]>),
}

impl Text {
    pub fn of(units: &[u16]) -> Text {
        String::from_utf16(units).map_or_else(|_| Text::Units(units.into()), |text| Text::Name(Name::from(&text)))
    }
}

/// An entry of a constant pool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Utf8(Text),
    Int(i32),
    Float(u32),
    Long(i64),
    Double(u64),
    Class(Name),
    String(Text),
    Field(Member),
    Method(Member),
    NameAndType(Name, Name),
    Handle(Dispatch, Member),
    MethodType(Name),
    Dynamic(Arc<CallSite>),
    InvokeDynamic(Arc<CallSite>),
    Module(Name),
    Package(Name),
}

impl Entry {
    pub fn of(constant: &Constant, ty: Ty) -> Entry {
        match constant {
            Constant::Boolean(value) => Entry::Int((*value).into()),
            Constant::Integer(value) if ty.width() == 2 => Entry::Long(*value),
            Constant::Integer(value) => Entry::Int(*value as i32),
            Constant::Float(bits) => Entry::Float(*bits),
            Constant::Double(bits) => Entry::Double(*bits),
            Constant::String(units) => Entry::String(Text::of(units)),
        }
    }

    pub fn string(text: &str) -> Entry {
        Entry::String(Text::Name(text.into()))
    }
}

/// What a dynamic call or constant is linked by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub bootstrap: Member,
    pub arguments: Vec<Entry>,
    pub name: Name,
    pub descriptor: Name,
}

/// A bootstrap method that takes a look-up and a name, and then what `rest` of its descriptor says.
pub fn bootstrap(owner: &str, name: &str, rest: &str) -> Member {
    Member::new(owner, name, &format!("(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;{rest}"))
}

/// `String.hashCode`.
pub fn string_hash(units: impl IntoIterator<Item = u16>) -> i32 {
    units.into_iter().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
