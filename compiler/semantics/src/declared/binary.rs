//! Classes from class files.

use jvouch_classfile as compiled;
use jvouch_classfile::{BaseType, ClassFile, TypeArgument, TypeSignature};

use super::header::{Header, Loaded, WrittenSupertypes, class_variables, enclosing_headers};
use super::outline::package_of;
use crate::db::{Db, class_path};
use crate::model::*;

pub(crate) fn class_file(db: &dyn Db, id: ClassId) -> Option<ClassFile> {
    class_path(db).find_class(&id.0).ok().flatten().map(|found| found.class)
}

pub(super) fn header(db: &dyn Db, id: ClassId) -> Loaded {
    let found = match class_path(db).find_class(&id.0) {
        Ok(Some(found)) => found,
        Ok(None) => return Loaded::Missing,
        Err(error) => return Loaded::Damaged(error.to_string()),
    };
    let file = &found.class;
    let inner = file.nesting();
    // A longer name for each level keeps a damaged file from nesting a class in itself.
    let outer = inner.and_then(|inner| inner.outer.as_ref().or(file.enclosing_class.as_ref()));
    let outer = outer.filter(|outer| outer.len() < id.0.len()).map(|outer| ClassId::named(outer));
    let (nesting, name) = match inner.map(|inner| (inner.outer.is_some(), inner.simple_name.as_deref())) {
        None => (Nesting::TopLevel, id.0.rsplit('/').next().unwrap_or_default()),
        Some((true, Some(name))) => (Nesting::Member, name),
        Some((false, Some(name))) => (Nesting::Local, name),
        Some((_, None)) => (Nesting::Anonymous, ""),
    };
    let access = inner.map_or(file.flags, |inner| inner.flags);
    let mut flags = flags(access, CLASS_FLAGS);
    flags.set(Flags::DEPRECATED, file.deprecated);
    flags.set(Flags::SEALED, !file.permitted_subclasses.is_empty());
    let signature = file.signature.clone().unwrap_or_else(|| erased_signature(file));
    let members = file.member_classes().filter(|member| !member.flags.contains(compiled::Flags::SYNTHETIC));
    let member = |it: &compiled::InnerClass| Some((Name::from(it.simple_name.as_ref()?), ClassId::named(&it.name)));
    Loaded::Present(Box::new(Header {
        id,
        name: Name::from(name),
        package: package_of(id),
        module: found.module.map(Name::from),
        kind: kind(file, access),
        flags,
        origin: if found.in_jdk { Origin::Jdk } else { Origin::ClassPath },
        nesting,
        outer,
        has_outer_instance: nesting == Nesting::Member && !flags.contains(Flags::STATIC),
        type_parameters: signature.type_parameters.iter().map(|parameter| Name::from(&parameter.name)).collect(),
        member_classes: members.filter_map(member).collect(),
        anchor: None,
        supertypes: WrittenSupertypes::Compiled(Box::new(signature)),
    }))
}

fn kind(file: &ClassFile, access: compiled::Flags) -> ClassKind {
    match () {
        () if access.contains(compiled::Flags::ANNOTATION) => ClassKind::Annotation,
        () if access.contains(compiled::Flags::INTERFACE) => ClassKind::Interface,
        () if file.superclass.as_deref() == Some("java/lang/Enum") => ClassKind::Enum,
        () if file.record_components.is_some() => ClassKind::Record,
        () => ClassKind::Class,
    }
}

fn erased_signature(file: &ClassFile) -> compiled::ClassSignature {
    let raw = |name: &str| compiled::ClassType { name: name.to_owned(), arguments: Vec::new(), outer: None };
    compiled::ClassSignature {
        type_parameters: Vec::new(),
        superclass: raw(file.superclass.as_deref().unwrap_or("java/lang/Object")),
        interfaces: file.interfaces.iter().map(|name| raw(name)).collect(),
    }
}

type FlagTable = &'static [(compiled::Flags, Flags)];

const COMMON_FLAGS: FlagTable = &[
    (compiled::Flags::PUBLIC, Flags::PUBLIC),
    (compiled::Flags::PRIVATE, Flags::PRIVATE),
    (compiled::Flags::PROTECTED, Flags::PROTECTED),
    (compiled::Flags::STATIC, Flags::STATIC),
    (compiled::Flags::FINAL, Flags::FINAL),
];
const CLASS_FLAGS: FlagTable = &[(compiled::Flags::ABSTRACT, Flags::ABSTRACT)];
const FIELD_FLAGS: FlagTable = &[
    (compiled::Flags::VOLATILE, Flags::VOLATILE),
    (compiled::Flags::TRANSIENT, Flags::TRANSIENT),
    (compiled::Flags::ENUM, Flags::ENUM_CONSTANT),
];
const METHOD_FLAGS: FlagTable = &[
    (compiled::Flags::ABSTRACT, Flags::ABSTRACT),
    (compiled::Flags::SYNCHRONIZED, Flags::SYNCHRONIZED),
    (compiled::Flags::VARARGS, Flags::VARARGS),
    (compiled::Flags::NATIVE, Flags::NATIVE),
];

fn flags(access: compiled::Flags, table: FlagTable) -> Flags {
    COMMON_FLAGS.iter().chain(table).filter(|entry| access.contains(entry.0)).map(|entry| entry.1).collect()
}

/// Turns the signatures of one class, or of one of its methods, into types.
#[derive(Clone, Copy)]
pub(crate) struct Signatures<'a> {
    db: &'a dyn Db,
    class: ClassId,
    method: Option<(MethodId, &'a [compiled::TypeParameter])>,
}

impl<'a> Signatures<'a> {
    pub fn of(db: &'a dyn Db, class: ClassId) -> Self {
        Signatures { db, class, method: None }
    }

    fn ty(self, signature: &TypeSignature) -> Type {
        match signature {
            TypeSignature::Base(base) => Type::Primitive(primitive(*base)),
            TypeSignature::Class(class) => Type::Class(self.class_type(class)),
            TypeSignature::Array(element) => Type::Array(self.ty(element).into()),
            TypeSignature::Variable(name) => self.variable(name).map_or_else(Type::object, Type::Variable),
        }
    }

    pub fn class_type(self, signature: &compiled::ClassType) -> ClassType {
        let class = ClassId::named(&signature.name);
        let levels = std::iter::successors(Some(signature), |level| level.outer.as_deref());
        let arguments: Vec<_> = levels.flat_map(|level| &level.arguments).map(|it| self.argument(it)).collect();
        // Only an inner class can disagree with its own name, and asking about the others would load them all.
        let fits = !arguments.is_empty()
            && (signature.outer.is_none() || class_variables(self.db, class).len() == arguments.len());
        ClassType { class, arguments: fits.then(|| arguments.into()) }
    }

    fn argument(self, argument: &TypeArgument) -> Type {
        let wildcard = match argument {
            TypeArgument::Exact(signature) => return self.ty(signature),
            TypeArgument::Extends(bound) => Wildcard::Extends(self.ty(bound)),
            TypeArgument::Super(bound) => Wildcard::Super(self.ty(bound)),
            TypeArgument::Unbounded => Wildcard::Unbounded,
        };
        Type::Wildcard(wildcard.into())
    }

    fn variable(self, name: &str) -> Option<TypeVariable> {
        let of_method = self.method.and_then(|(id, parameters)| {
            Some((GenericOwner::Method(id), parameters.iter().position(|parameter| parameter.name == name)?))
        });
        let (owner, index) = of_method.or_else(|| {
            enclosing_headers(self.db, self.class).find_map(|header| {
                Some((GenericOwner::Class(header.id), header.type_parameters.iter().position(|it| *it == name)?))
            })
        })?;
        Some(TypeVariable { owner, index: index as u32 })
    }

    fn type_parameters(self, parameters: &[compiled::TypeParameter]) -> Vec<TypeParameter> {
        let parameter = |parameter: &compiled::TypeParameter| {
            TypeParameter::new(Name::from(&parameter.name), parameter.bounds.iter().map(|it| self.ty(it)).collect())
        };
        parameters.iter().map(parameter).collect()
    }

    fn field(self, field: &compiled::Field) -> Field {
        let ty = self.ty(field.signature.as_ref().unwrap_or(&field.descriptor));
        let is_final = field.flags.contains(compiled::Flags::FINAL);
        Field {
            name: Name::from(&field.name),
            flags: flags(field.flags, FIELD_FLAGS) | if field.deprecated { Flags::DEPRECATED } else { Flags::empty() },
            constant: field.constant.as_ref().filter(|_| is_final).map(|value| constant(value, &ty)),
            ty,
            annotations: annotations(&field.annotations, &field.type_annotations),
            anchor: None,
        }
    }

    fn method(self, header: &Header, index: usize, method: &'a compiled::Method) -> Method {
        let id = MethodId { class: self.class, index: index as u32 };
        let signature = method.signature.as_ref().unwrap_or(&method.descriptor);
        let types = Signatures { method: Some((id, &signature.type_parameters)), ..self };
        let mut flags = flags(method.flags, METHOD_FLAGS);
        flags.set(Flags::DEPRECATED, method.deprecated);
        flags.set(Flags::HAS_DEFAULT, method.annotation_default.is_some());
        let is_default = header.is_interface() && !flags.intersects(Flags::ABSTRACT | Flags::STATIC | Flags::PRIVATE);
        flags.set(Flags::DEFAULT, is_default);
        let throws = match signature.throws.is_empty() {
            true => method.exceptions.iter().map(|name| Type::class(ClassId::named(name))).collect(),
            false => signature.throws.iter().map(|thrown| types.ty(thrown)).collect(),
        };
        Method {
            id,
            name: Name::from(&method.name),
            flags,
            type_parameters: types.type_parameters(&signature.type_parameters),
            parameters: types.parameters(header, method, &signature.parameters),
            result: signature.result.as_ref().map_or(Type::Void, |result| types.ty(result)),
            throws,
            annotations: annotations(&method.annotations, &method.type_annotations),
            anchor: None,
        }
    }

    fn parameters(self, header: &Header, method: &compiled::Method, types: &[TypeSignature]) -> Vec<Parameter> {
        let hidden = match method.name == "<init>" && method.signature.is_none() {
            true if header.kind == ClassKind::Enum => 2,
            true if header.has_outer_instance => 1,
            _ => 0,
        };
        let types = types.get(hidden..).unwrap_or_default();
        let described = &method.parameters[method.parameters.len().saturating_sub(types.len())..];
        let parameter = |(index, ty): (usize, &TypeSignature)| {
            let described = described.get(index);
            let name = described.and_then(|it| it.name.as_deref());
            Parameter {
                name: name.map_or_else(|| Name::from(&format!("arg{index}")), Name::from),
                ty: self.ty(ty),
                annotations: described.map(|it| annotations(&it.annotations, &it.type_annotations)).unwrap_or_default(),
            }
        };
        types.iter().enumerate().map(parameter).collect()
    }
}

/// Adds what the class file says beyond the header.
pub(super) fn complete(db: &dyn Db, header: &Header, class: &mut Class) {
    let Some(file) = class_file(db, header.id) else { return };
    let types = Signatures::of(db, header.id);
    if let Some(signature) = &file.signature {
        class.type_parameters = types.type_parameters(&signature.type_parameters);
    }
    class.permitted = file.permitted_subclasses.iter().map(|name| ClassId::named(name)).collect();
    class.annotations = annotations(&file.annotations, &[]);
    class.fields = file.written_fields().map(|field| types.field(field)).collect();
    class.methods =
        file.written_methods().enumerate().map(|(index, method)| types.method(header, index, method)).collect();
    for component in file.record_components.iter().flatten() {
        let name = Name::from(&component.name);
        // `ct.sym` leaves private fields out.
        let index = class.fields.iter().position(|field| field.name == name).unwrap_or_else(|| {
            let ty = types.ty(component.signature.as_ref().unwrap_or(&component.descriptor));
            class.fields.push(Field::new(name, Flags::PRIVATE | Flags::FINAL, ty));
            class.fields.len() - 1
        });
        class.components.push(index as u32);
    }
}

fn annotations(declared: &[compiled::Annotation], on_type: &[compiled::Annotation]) -> Vec<ClassId> {
    declared.iter().chain(on_type).map(|annotation| ClassId::named(&annotation.class)).collect()
}

fn constant(value: &compiled::Constant, ty: &Type) -> Constant {
    match value {
        compiled::Constant::Int(value) if *ty == Type::Primitive(Primitive::Boolean) => Constant::Boolean(*value != 0),
        compiled::Constant::Int(value) => Constant::Integer(i64::from(*value)),
        compiled::Constant::Long(value) => Constant::Integer(*value),
        compiled::Constant::FloatBits(bits) => Constant::Float(*bits),
        compiled::Constant::DoubleBits(bits) => Constant::Double(*bits),
        compiled::Constant::String(units) => Constant::String(units.as_slice().into()),
    }
}

fn primitive(base: BaseType) -> Primitive {
    match base {
        BaseType::Boolean => Primitive::Boolean,
        BaseType::Byte => Primitive::Byte,
        BaseType::Char => Primitive::Char,
        BaseType::Short => Primitive::Short,
        BaseType::Int => Primitive::Int,
        BaseType::Long => Primitive::Long,
        BaseType::Float => Primitive::Float,
        BaseType::Double => Primitive::Double,
    }
}
