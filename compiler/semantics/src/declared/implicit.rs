//! The members that the language declares.

use super::classes::type_parameter;
use crate::db::Db;
use crate::model::*;

pub(super) fn add_component_fields(class: &mut Class, components: &[Parameter]) {
    for component in components {
        class.components.push(class.fields.len() as u32);
        let field = Field::new(component.name, Flags::PRIVATE | Flags::FINAL | Flags::IMPLICIT, component.ty.clone());
        class.fields.push(Field { annotations: component.annotations.clone(), ..field });
    }
}

pub(super) fn add_methods(db: &dyn Db, class: &mut Class, components: Vec<Parameter>, varargs: Flags) {
    let access = class.flags & Flags::ACCESS;
    let has_constructor = class.methods.iter().any(Method::is_constructor);
    match class.kind {
        ClassKind::Class if !has_constructor && class.nesting != Nesting::Anonymous => {
            add(class, "<init>", access, Vec::new(), Type::Void);
        }
        ClassKind::Enum => {
            if !has_constructor {
                add(class, "<init>", Flags::PRIVATE, Vec::new(), Type::Void);
            }
            let (flags, own) = (Flags::PUBLIC | Flags::STATIC, Type::class(class.id));
            add(class, "values", flags, Vec::new(), Type::Array(own.clone().into()));
            add(class, "valueOf", flags, vec![parameter("name", string())], own);
        }
        ClassKind::Record => {
            for component in &components {
                if let Some(accessor) = add_missing(db, class, &component.name, Flags::PUBLIC, &[], &component.ty) {
                    accessor.annotations = component.annotations.clone();
                }
            }
            add_missing(db, class, "<init>", access | varargs, &components, &Type::Void);
            let flags = Flags::PUBLIC | Flags::FINAL;
            let other = [parameter("other", Type::object())];
            add_missing(db, class, "equals", flags, &other, &Type::Primitive(Primitive::Boolean));
            add_missing(db, class, "hashCode", flags, &[], &Type::Primitive(Primitive::Int));
            add_missing(db, class, "toString", flags, &[], &string());
        }
        _ => {}
    }
}

fn string() -> Type {
    Type::class(ClassId::named("java/lang/String"))
}

fn parameter(name: &str, ty: Type) -> Parameter {
    Parameter { name: Name::from(name), ty, annotations: Vec::new() }
}

fn add_missing<'a>(
    db: &dyn Db,
    class: &'a mut Class,
    name: &str,
    flags: Flags,
    parameters: &[Parameter],
    result: &Type,
) -> Option<&'a mut Method> {
    let erased = |parameters: &[Parameter]| erased_parameters(db, class, parameters, None);
    let is_written = |it: &Method| it.name == name && erased(&it.parameters) == erased(parameters);
    if class.methods.iter().any(is_written) {
        return None;
    }
    add(class, name, flags, parameters.to_vec(), result.clone());
    class.methods.last_mut()
}

fn add(class: &mut Class, name: &str, flags: Flags, parameters: Vec<Parameter>, result: Type) {
    class.methods.push(Method {
        id: MethodId { class: class.id, index: class.methods.len() as u32 },
        name: Name::from(name),
        flags: flags | Flags::IMPLICIT,
        type_parameters: Vec::new(),
        parameters,
        result,
        throws: Vec::new(),
        annotations: Vec::new(),
        anchor: None,
    });
}

/// Erasure for a class that is still being built, and for a method of a sidecar, `unlisted`, that is not in it.
pub(super) fn erased_parameters(
    db: &dyn Db,
    class: &Class,
    parameters: &[Parameter],
    unlisted: Option<&Method>,
) -> Vec<Type> {
    let first_bound = |variable: TypeVariable| {
        let parameter = match (variable.owner, unlisted) {
            (GenericOwner::Method(id), Some(method)) if id == method.id => {
                method.type_parameters.get(variable.index as usize)
            }
            _ => class.type_parameter(variable).or_else(|| {
                let (GenericOwner::Class(owner) | GenericOwner::Method(MethodId { class: owner, .. })) = variable.owner;
                type_parameter(db, Some(variable).filter(|_| owner != class.id)?)
            }),
        };
        parameter.and_then(|parameter| parameter.bounds.first().cloned())
    };
    parameters.iter().map(|parameter| erase(&parameter.ty, &first_bound)).collect()
}

fn erase(ty: &Type, first_bound: &dyn Fn(TypeVariable) -> Option<Type>) -> Type {
    /// Cyclic bounds have not been cut yet.
    const LONGEST_CHAIN: usize = 256;
    let step = |ty: &Type| if let Type::Variable(variable) = ty { first_bound(*variable) } else { None };
    match std::iter::successors(Some(ty.clone()), step).take(LONGEST_CHAIN).last() {
        Some(Type::Class(class)) => Type::class(class.class),
        Some(Type::Array(element)) => Type::Array(erase(&element, first_bound).into()),
        Some(Type::Variable(_)) | None => Type::Error,
        Some(other) => other,
    }
}
