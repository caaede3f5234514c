//! From the names and descriptors in code to classes and members, as the JVM resolves them (JVMS 5.4.3).
//!
//! A synthetic member has no declaration, and a class of the build has no descriptors yet, so neither resolves.

use jvouch_classfile::code::{Code, Invocation, Member};
use jvouch_classfile::{self as classfile, BaseType, ClassFile, MethodSignature, TypeSignature};
use jvouch_semantics::model::{FieldId, Primitive};
use jvouch_semantics::{ClassKey, class, class_path};

use super::*;

fn class_file(db: &dyn Db, id: ClassId) -> Option<&ClassFile> {
    #[salsa::tracked]
    fn linked_class_file(db: &dyn Db, key: ClassKey) -> Option<ClassFile> {
        class(db, key.id(db)).filter(|it| it.anchor.is_none() && !it.flags.contains(Flags::BROKEN_SUPERTYPE))?;
        Some(class_path(db).find_class(&key.id(db).0).ok()??.class)
    }
    linked_class_file(db, id.key(db)).as_ref()
}

/// False only for a class file that has no class initializer.
pub fn may_have_initializer(db: &dyn Db, id: ClassId) -> bool {
    class_file(db, id).is_none_or(|it| it.methods.iter().any(|it| it.name == "<clinit>"))
}

pub(super) fn primitive_type(base: BaseType) -> Type {
    Type::Primitive(match base {
        BaseType::Boolean => Primitive::Boolean,
        BaseType::Byte => Primitive::Byte,
        BaseType::Char => Primitive::Char,
        BaseType::Short => Primitive::Short,
        BaseType::Int => Primitive::Int,
        BaseType::Long => Primitive::Long,
        BaseType::Float => Primitive::Float,
        BaseType::Double => Primitive::Double,
    })
}

pub(super) fn erased_type(descriptor: &TypeSignature) -> Type {
    match descriptor {
        TypeSignature::Base(base) => primitive_type(*base),
        TypeSignature::Class(class) => Type::class(ClassId::named(&class.name)),
        TypeSignature::Array(element) => Type::array(erased_type(element)),
        TypeSignature::Variable(_) => Type::object(),
    }
}

/// A type that an instruction loads, which fails if its class is missing.
pub(super) fn loaded_type(db: &dyn Db, descriptor: &TypeSignature) -> Option<Type> {
    Some(erased_type(descriptor)).filter(|ty| ty.innermost().class_id().is_none_or(|it| class(db, it).is_some()))
}

pub(super) fn superclass(db: &dyn Db, id: ClassId) -> Option<ClassId> {
    Some(class(db, id)?.superclass.as_ref()?.class)
}

/// Whether the declared types erase to those of the descriptor, after its first `hidden` parameters.
fn is_described(db: &dyn Db, declared: &Method, compiled: &classfile::Method, hidden: usize) -> bool {
    let MethodSignature { parameters, result, .. } = &compiled.descriptor;
    let written = declared.parameters.iter().map(|it| erasure(db, &it.ty));
    declared.name == compiled.name.as_str()
        && parameters.get(hidden..).is_some_and(|it| written.eq(it.iter().map(erased_type)))
        && erasure(db, &declared.result) == result.as_ref().map_or(Type::Void, erased_type)
}

pub(super) fn code_of(db: &dyn Db, id: MethodId) -> Option<(&Method, Code)> {
    let (file, owner) = (class_file(db, id.class)?, class(db, id.class)?);
    let (declared, compiled) = (owner.methods.get(id.index as usize)?, file.written_methods().nth(id.index as usize)?);
    if declared.flags.intersects(Flags::SYNCHRONIZED | Flags::NATIVE) || !is_described(db, declared, compiled, 0) {
        return None;
    }
    let index = file.methods.iter().position(|it| std::ptr::eq(it, compiled))?;
    Some((declared, file.code(index, MAX_CODE_BYTES)?))
}

pub(super) fn resolve_field(db: &dyn Db, member: &Member<TypeSignature>) -> Option<FieldId> {
    let is_named = |it: &classfile::Field| it.name == member.name && it.descriptor == member.descriptor;
    // Each class comes before its interfaces, and those before its superclass.
    let (mut pending, mut seen) = (vec![erased_type(&member.owner).class_id()?], Vec::new());
    while let Some(id) = pending.pop() {
        let (file, owner) = (class_file(db, id)?, class(db, id)?);
        if file.fields.iter().any(is_named) {
            let index = file.written_fields().position(is_named)?;
            let declared = owner.fields.get(index).filter(|it| it.name == member.name.as_str())?;
            let is_described = erasure(db, &declared.ty) == erased_type(&member.descriptor);
            return is_described.then_some(FieldId { class: id, index: index as u32 });
        }
        if !seen.contains(&id) {
            seen.push(id);
            pending.extend(owner.superclass.iter().chain(owner.interfaces.iter().rev()).map(|it| it.class));
        }
    }
    None
}

/// The method that code of the class `caller` names. Unless the call is virtual, it is the one that runs.
pub(super) fn resolve_method(
    db: &dyn Db,
    caller: ClassId,
    invocation: Invocation,
    member: &Member<MethodSignature>,
) -> Option<MethodId> {
    let named = loaded_type(db, &member.owner)?.class_id().unwrap_or_else(|| ClassId::named(OBJECT));
    let is_constructor = member.name == "<init>";
    // `super.m()` starts at the direct superclass, whichever class above it the code names.
    let is_super = invocation == Invocation::Special && !is_constructor && named != caller;
    let start = if is_super && !class(db, named)?.is_interface() { superclass(db, caller)? } else { named };
    let (id, compiled) = look_up(db, start, invocation, member)?;
    let index = class_file(db, id)?.written_methods().position(|it| std::ptr::eq(it, compiled))?;
    let owner = class(db, id)?;
    let declared = owner.methods.get(index)?;
    let is_callable = match invocation {
        Invocation::Static => declared.is_static() && !is_constructor,
        Invocation::Virtual => !declared.is_static() && !is_constructor,
        Invocation::Special => !declared.flags.intersects(Flags::STATIC | Flags::ABSTRACT),
    };
    let hidden = usize::from(is_constructor && owner.has_outer_instance);
    (is_callable && (!is_constructor || id == named) && is_described(db, declared, compiled, hidden))
        .then_some(declared.id)
}

fn look_up<'db>(
    db: &'db dyn Db,
    start: ClassId,
    invocation: Invocation,
    member: &Member<MethodSignature>,
) -> Option<(ClassId, &'db classfile::Method)> {
    use classfile::Flags as Access;
    // A bridge only hands a virtual call on to the overrider of a method above it, as dispatch does.
    let is_passed_over = |it: &classfile::Method| {
        invocation == Invocation::Virtual && it.flags.contains(Access::BRIDGE | Access::SYNTHETIC)
    };
    let is_named =
        |it: &&classfile::Method| it.name == member.name && it.descriptor == member.descriptor && !is_passed_over(it);
    let (ancestors, is_interface) = (supertypes(db, start), class(db, start)?.is_interface());
    for id in std::iter::successors(Some(start), |it| superclass(db, *it)).take(ancestors.len()) {
        let is_inherited = |it: &&classfile::Method| id == start || !is_interface || it.flags.contains(Access::PUBLIC);
        if let Some(found) = class_file(db, id)?.methods.iter().find(is_named).filter(is_inherited) {
            return Some((id, found));
        }
    }
    let mut inherited = Vec::new();
    for &id in ancestors {
        let file = class_file(db, id)?;
        let found = file.methods.iter().find(is_named).filter(|_| file.flags.contains(Access::INTERFACE));
        inherited.extend(found.filter(|it| !it.flags.intersects(Access::PRIVATE | Access::STATIC)).map(|it| (id, it)));
    }
    let is_overridden = |id: ClassId| inherited.iter().any(|other| other.0 != id && extends(db, other.0, id));
    let (without_code, defaults): (Vec<_>, Vec<_>) = inherited
        .iter()
        .copied()
        .filter(|it| !is_overridden(it.0))
        .partition(|it| it.1.flags.contains(Access::ABSTRACT));
    match defaults[..] {
        [] => without_code.first().copied(),
        [only] => Some(only),
        _ => None,
    }
}
