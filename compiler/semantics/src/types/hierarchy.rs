//! Supertypes.

use super::{KNOWN, Types};
use crate::model::{ClassId, ClassKind, ClassType, Flags, Type};
use crate::{ClassKey, Db};

/// See [`super::all_supertypes`]. It walks the declarations itself, so that cyclic inheritance is no cycle of queries.
#[salsa::tracked(returns(deref))]
pub(super) fn supertypes(db: &dyn Db, key: ClassKey) -> Vec<ClassType> {
    let class = key.id(db);
    let types = Types::new(db);
    let mut found = vec![types.this_type(class)];
    while let Some(next) = found.last().and_then(|last| types.superclass(last)) {
        if found.iter().any(|it| it.class == next.class) {
            break;
        }
        found.push(next);
    }
    for index in (0..found.len()).rev() {
        add_interfaces(&types, &found[index].clone(), &mut found);
    }
    found.remove(0);
    found
}

fn add_interfaces(types: &Types, of: &ClassType, found: &mut Vec<ClassType>) {
    for declared in &types.class(of.class).interfaces {
        if found.iter().all(|it| it.class != declared.class) {
            let interface = types.supertype_from(of, declared);
            found.push(interface.clone());
            add_interfaces(types, &interface, found);
        }
    }
}

impl<'db> Types<'db> {
    /// See [`super::all_supertypes`].
    pub fn supertypes(&self, class: ClassId) -> &'db [ClassType] {
        if let Some(found) = self.hierarchies.borrow().get(&class) {
            return found;
        }
        let found = supertypes(self.db, class.key(self.db));
        self.hierarchies.borrow_mut().insert(class, found);
        found
    }

    /// The class, and then those of [`Types::supertypes`].
    pub fn ancestry(&self, class: ClassId) -> impl Iterator<Item = ClassId> + use<'db> {
        std::iter::once(class).chain(self.supertypes(class).iter().map(|it| it.class))
    }

    pub fn is_interface(&self, class: ClassId) -> bool {
        matches!(self.class(class).kind, ClassKind::Interface | ClassKind::Annotation)
    }

    pub fn is_interface_type(&self, ty: &Type) -> bool {
        ty.class_id().is_some_and(|it| self.is_interface(it))
    }

    pub fn is_subclass(&self, class: ClassId, ancestor: ClassId) -> bool {
        class == ancestor || ancestor == KNOWN.object || self.supertypes(class).iter().any(|it| it.class == ancestor)
    }

    /// Whether a value of the type is an instance of the class.
    pub fn inherits(&self, ty: &Type, ancestor: ClassId) -> bool {
        match ty {
            Type::Class(class) => self.is_subclass(class.class, ancestor),
            _ => self.as_super(ty, ancestor).is_some(),
        }
    }

    /// The class or a supertype, if it cannot be loaded.
    pub fn missing_ancestor(&self, class: ClassId) -> Option<ClassId> {
        self.ancestry(class).find(|it| self.class(*it).id == KNOWN.missing.id)
    }

    /// Whether an error in a declaration leaves some of its supertypes unknown.
    pub fn has_broken_ancestor(&self, class: ClassId) -> bool {
        self.ancestry(class).any(|it| self.class(it).flags.contains(Flags::BROKEN_SUPERTYPE))
    }

    /// Whether a supertype of it is missing, so that it may have any member and convert to any class.
    pub fn is_partly_unknown(&self, ty: &Type) -> bool {
        self.classes_of(ty).iter().any(|it| self.has_broken_ancestor(*it))
    }

    pub fn superclass(&self, class: &ClassType) -> Option<ClassType> {
        Some(self.supertype_from(class, self.class(class.class).superclass.as_ref()?))
    }

    /// A supertype of `site`'s class, as a supertype of `site`.
    pub fn supertype_from(&self, site: &ClassType, declared: &ClassType) -> ClassType {
        match (&site.arguments, &declared.arguments) {
            (_, None) => declared.clone(),
            (Some(_), _) => self.substitute_class(site, declared),
            (None, _) if self.is_generic(site.class) => ClassType::raw(declared.class),
            (None, _) => declared.clone(),
        }
    }

    pub fn class_as_super(&self, site: &ClassType, ancestor: ClassId) -> Option<ClassType> {
        if site.class == ancestor {
            return Some(site.clone());
        }
        if ancestor == KNOWN.object {
            return Some(ClassType::raw(ancestor));
        }
        let declared = self.supertypes(site.class).iter().find(|it| it.class == ancestor)?;
        Some(self.supertype_from(site, declared))
    }

    /// The supertype of `ty` that has this class.
    pub fn as_super(&self, ty: &Type, ancestor: ClassId) -> Option<ClassType> {
        match ty {
            Type::Class(class) => self.class_as_super(class, ancestor),
            Type::Array(_) => is_array_ancestor(ancestor).then(|| ClassType::raw(ancestor)),
            Type::Intersection(parts) => parts.iter().find_map(|part| self.as_super(part, ancestor)),
            Type::Variable(_) | Type::Captured(_) | Type::Wildcard(_) => {
                self.nested(None, || self.as_super(&self.upper_bound(ty), ancestor))
            }
            Type::Inference(_) => self.as_super(&self.instance_of(ty)?, ancestor),
            _ => None,
        }
    }

    /// The classes whose members a value of the type has.
    pub fn classes_of(&self, ty: &Type) -> smallvec::SmallVec<[ClassId; 2]> {
        match ty {
            Type::Class(class) => smallvec::smallvec![class.class],
            Type::Array(_) => smallvec::smallvec![KNOWN.object, KNOWN.cloneable, KNOWN.serializable],
            Type::Intersection(parts) => parts.iter().flat_map(|part| self.classes_of(part)).collect(),
            Type::Variable(_) | Type::Captured(_) | Type::Wildcard(_) => {
                self.nested(Default::default(), || self.classes_of(&self.upper_bound(ty)))
            }
            _ => Default::default(),
        }
    }

    /// Whether a method must declare or catch it.
    pub fn is_checked_exception(&self, ty: &Type) -> bool {
        !matches!(ty, Type::Null | Type::Error)
            && !self.inherits(ty, KNOWN.runtime_exception)
            && !self.inherits(ty, KNOWN.error)
    }
}

pub(super) fn is_array_ancestor(class: ClassId) -> bool {
    [KNOWN.object, KNOWN.cloneable, KNOWN.serializable].contains(&class)
}
