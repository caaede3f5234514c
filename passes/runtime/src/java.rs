//! How types, names and values are spelled in generated Java.

use itertools::Itertools;
use jvouch_contracts::enclosing_classes;
use jvouch_semantics::model::{ClassId, Flags, Nesting, Primitive, SpecType, Type, Wildcard};
use jvouch_semantics::{Db, class, erasure, type_parameter};

pub(crate) const OBJECT: &str = "java.lang.Object";
pub(crate) const BIG_INTEGER: &str = "java.math.BigInteger";

/// The text with Unicode escapes, so that it fits a source in any encoding.
pub fn ascii(text: &str) -> String {
    let escaped = |unit| u8::try_from(unit).ok().filter(u8::is_ascii).map(|byte| char::from(byte).to_string());
    if text.is_ascii() {
        return text.to_owned();
    }
    text.encode_utf16().map(|unit| escaped(unit).unwrap_or_else(|| format!("\\u{unit:04x}"))).collect()
}

pub fn string_literal(text: &str) -> String {
    units_literal(text.encode_utf16())
}

pub(crate) fn units_literal(units: impl Iterator<Item = u16>) -> String {
    let escaped = units.map(|unit| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        // A Unicode escape of a line break would end the literal.
        Ok(byte) => format!("\\{byte:03o}"),
        Err(_) => format!("\\u{unit:04x}"),
    });
    format!("\"{}\"", escaped.format(""))
}

/// The value that a field of this type starts with.
pub(crate) fn default_value(ty: &str) -> &'static str {
    match ty {
        "boolean" => "false",
        "byte" | "short" | "char" | "int" | "long" | "float" | "double" => "0",
        _ => "null",
    }
}

pub(crate) fn box_name(primitive: Primitive) -> String {
    jvouch_contracts::box_class(primitive).0.replace('/', ".")
}

/// The name of a generated member, which no member of another class hides or overrides by chance.
pub(crate) fn member_name(purpose: &str, owner: ClassId) -> String {
    format!("${purpose}${}", owner.0.replace(|it: char| !it.is_alphanumeric(), "_"))
}

/// The class that contains the generated code, which decides what that code may name.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint<'db> {
    pub db: &'db dyn Db,
    pub class: ClassId,
}

impl Viewpoint<'_> {
    pub fn top_level(self, id: ClassId) -> ClassId {
        enclosing_classes(self.db, id).last().unwrap_or(id)
    }

    /// Whether a member with these flags can be named. A protected one counts only within its package.
    pub fn sees(self, owner: ClassId, flags: Flags) -> bool {
        let package = |id| class(self.db, id).map(|it| it.package);
        if flags.contains(Flags::PRIVATE) {
            return self.top_level(owner) == self.top_level(self.class);
        }
        flags.contains(Flags::PUBLIC) || package(owner) == package(self.class)
    }

    pub fn class_name(self, id: ClassId) -> Option<String> {
        let declared = class(self.db, id).filter(|it| self.sees(id, it.flags))?;
        match declared.nesting {
            Nesting::Anonymous => None,
            Nesting::Local => (self.top_level(id) == self.top_level(self.class)).then(|| declared.name.to_string()),
            Nesting::Member => Some(format!("{}.{}", self.class_name(declared.outer?)?, declared.name)),
            // The class of a compact source file has no name.
            Nesting::TopLevel if declared.flags.contains(Flags::IMPLICIT) => None,
            Nesting::TopLevel if declared.package.is_empty() => Some(declared.name.to_string()),
            Nesting::TopLevel => Some(format!("{}.{}", declared.package, declared.name)),
        }
    }

    /// The erasure of a type, if it can be named here.
    pub fn erased(self, ty: &Type) -> Option<String> {
        match ty {
            Type::Primitive(primitive) => Some(primitive.keyword().into()),
            Type::Void => Some("void".into()),
            Type::Null | Type::Spec(SpecType::Element) => Some(OBJECT.into()),
            Type::Class(it) => self.class_name(it.class),
            Type::Array(element) => Some(self.erased(element)? + "[]"),
            Type::Spec(SpecType::BigInt) => Some(BIG_INTEGER.into()),
            Type::Spec(SpecType::Seq) => Some(format!("{OBJECT}[]")),
            Type::Spec(SpecType::Type) => Some("java.lang.Class".into()),
            Type::Spec(_) | Type::Error | Type::Inference(_) => None,
            _ => Some(erasure(self.db, ty)).filter(|erased| erased != ty).and_then(|erased| self.erased(&erased)),
        }
    }

    /// A type that can hold the values of this one: its erasure, with `Object` for a class that cannot be named.
    pub fn holder(self, ty: &Type) -> Option<String> {
        self.erased(ty).or_else(|| match ty {
            Type::Array(element) => Some(self.holder(element)? + "[]"),
            Type::Spec(_) | Type::Error => None,
            _ => Some(OBJECT.into()),
        })
    }

    /// A type with its arguments, if it can be written here.
    pub fn generic(self, ty: &Type) -> Option<String> {
        match ty {
            Type::Array(element) => Some(self.generic(element)? + "[]"),
            Type::Variable(variable) => Some(type_parameter(self.db, *variable)?.name.to_string()),
            Type::Wildcard(wildcard) => Some(match &**wildcard {
                Wildcard::Unbounded => "?".into(),
                Wildcard::Extends(bound) => format!("? extends {}", self.generic(bound)?),
                Wildcard::Super(bound) => format!("? super {}", self.generic(bound)?),
            }),
            Type::Class(it) => self.applied(it.class, it.arguments()),
            Type::Primitive(_) | Type::Void => self.erased(ty),
            _ => None,
        }
    }

    fn applied(self, id: ClassId, arguments: &[Type]) -> Option<String> {
        let declared = class(self.db, id)?;
        let (own, outer) = arguments.split_at(declared.type_parameters.len().min(arguments.len()));
        let name = match declared.nesting {
            Nesting::Member if !outer.is_empty() => {
                format!("{}.{}", self.applied(declared.outer?, outer)?, declared.name)
            }
            _ => self.class_name(id)?,
        };
        let own: Vec<String> = own.iter().map(|it| self.generic(it)).collect::<Option<_>>()?;
        Some(if own.is_empty() { name } else { format!("{name}<{}>", own.join(", ")) })
    }
}

/// The name that `Class.getName` gives to the erasure of a type.
pub fn runtime_name(db: &dyn Db, ty: &Type) -> String {
    match erasure(db, ty) {
        Type::Class(it) => it.class.0.replace('/', "."),
        Type::Primitive(primitive) => primitive.keyword().into(),
        Type::Array(element) => match &*element {
            Type::Primitive(Primitive::Boolean) => "[Z".into(),
            Type::Primitive(Primitive::Long) => "[J".into(),
            Type::Primitive(other) => format!("[{}", other.keyword()[..1].to_uppercase()),
            Type::Array(_) => format!("[{}", runtime_name(db, &element)),
            _ => format!("[L{};", runtime_name(db, &element)),
        },
        _ => OBJECT.into(),
    }
}
