//! The fields and methods that a type has, and their types as its members.

use smallvec::SmallVec;

use super::{KNOWN, Substitution, Types};
use crate::Db;
use crate::model::{ClassId, FieldId, Flags, Method, MethodId, Name, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldLookup {
    Missing,
    Found(FieldId),
    /// It is declared in a supertype, and not inherited.
    NotInherited(FieldId),
    Ambiguous(FieldId, FieldId),
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX)]
struct MemberName {
    #[returns(copy)]
    name: (ClassId, Name),
}

/// The methods of this name that the class declares or inherits, nearest first.
#[salsa::tracked(returns(deref))]
fn member_methods(db: &dyn Db, key: MemberName) -> Vec<MethodId> {
    let (class, name) = key.name(db);
    let types = Types::new(db);
    let mut found: Vec<&Method> = Vec::new();
    for owner in types.ancestry(class) {
        let is_member = |method: &&Method| {
            let is_interface_static = owner != class && method.is_static() && types.is_interface(owner);
            method.name == name && !is_interface_static && types.is_inherited(class, owner, method.flags)
        };
        found.extend(types.class(owner).methods.iter().filter(is_member));
    }
    if found.iter().all(|it| it.id.class == class) {
        return found.iter().map(|it| it.id).collect();
    }
    let site = Type::Class(types.this_type(class));
    let is_replaced = |method: &Method| found.iter().any(|other| types.replaces(&site, other, method));
    found.iter().filter(|it| !is_replaced(it)).map(|it| it.id).collect()
}

impl<'db> Types<'db> {
    /// How the members of `owner` look as members of `site`.
    pub fn member_view(&self, site: &Type, owner: ClassId, flags: Flags) -> Substitution {
        if flags.contains(Flags::STATIC) || !self.is_generic(owner) {
            return Substitution::default();
        }
        match self.as_super(site, owner) {
            Some(class) if class.arguments.is_none() => Substitution { erases: true, ..Substitution::default() },
            Some(class) if site.as_class().is_none() => {
                Substitution::of_class(self.capture_class(&class).unwrap_or(class))
            }
            Some(class) => Substitution::of_class(class),
            None => Substitution::default(),
        }
    }

    pub fn method_view(&self, site: &Type, method: &Method) -> Substitution {
        self.member_view(site, method.id.class, method.flags)
    }

    pub fn field_type(&self, site: &Type, id: FieldId) -> Type {
        let field = self.field(id);
        match &field.ty {
            Type::Primitive(_) => field.ty.clone(),
            declared => self.substitute(&self.member_view(site, id.class, field.flags), declared),
        }
    }

    pub fn member_methods(&self, class: ClassId, name: Name) -> &'db [MethodId] {
        member_methods(self.db, MemberName::new(self.db, (class, name)))
    }

    /// The methods of this name that a value of the type has, accessible or not.
    pub fn methods_of(&self, site: &Type, name: Name) -> SmallVec<[&'db Method; 4]> {
        let classes = self.classes_of(site);
        let mut found: SmallVec<[&Method; 4]> = SmallVec::new();
        for method in classes.iter().flat_map(|class| self.member_methods(*class, name)) {
            if classes.len() == 1 || found.iter().all(|it| it.id != *method) {
                found.push(self.method(*method));
            }
        }
        if site.as_class().is_some_and(|it| self.is_raw(it)) {
            self.add_overridden_by_erasure(site, &mut found);
        }
        if classes.len() > 1 {
            let all = found.clone();
            found.retain(|method| !all.iter().any(|other| self.replaces(site, other, method)));
        }
        found
    }

    /// In a raw type, a method that its overrider's erasure does not match is a member again.
    fn add_overridden_by_erasure(&self, site: &Type, found: &mut SmallVec<[&'db Method; 4]>) {
        for index in 0..found.len() {
            let overridden = super::overridden_methods(self.db, found[index].id).iter().map(|it| self.method(*it));
            for method in overridden {
                if !found.iter().any(|it| self.is_subsignature_in(site, it, method)) {
                    found.push(method);
                }
            }
        }
    }

    pub fn constructors(&self, class: ClassId) -> impl Iterator<Item = &'db Method> + use<'db> {
        let name = KNOWN.constructor;
        self.class(class).methods.iter().filter(move |it| it.name == name)
    }

    /// Whether `method` overrides or hides `other` among the members of `site`.
    fn replaces(&self, site: &Type, method: &Method, other: &Method) -> bool {
        let (owner, other_owner) = (method.id.class, other.id.class);
        if owner == other_owner || method.parameters.len() != other.parameters.len() {
            return false;
        }
        let wins = if owner == KNOWN.object {
            method.flags.contains(Flags::PUBLIC) && self.is_interface(other_owner) && !self.is_interface_type(site)
        } else if other_owner == KNOWN.object && self.is_interface(owner) {
            self.is_interface_type(site) || !other.flags.contains(Flags::PUBLIC)
        } else {
            let is_concrete = !self.is_interface(owner) && !method.flags.contains(Flags::ABSTRACT);
            self.is_subclass(owner, other_owner) || (is_concrete && self.is_interface(other_owner))
        };
        wins && (self.is_subsignature_in(site, method, other) || self.overrides_directly(method, other))
    }

    /// Ghost and model fields are found only `in_spec`.
    pub fn find_field(&self, class: ClassId, name: Name, in_spec: bool) -> FieldLookup {
        let declared = self.class(class);
        let hidden = if in_spec { Flags::empty() } else { Flags::GHOST | Flags::MODEL };
        if let Some(index) = declared.fields.iter().position(|it| it.name == name && !it.flags.intersects(hidden)) {
            return FieldLookup::Found(FieldId { class, index: index as u32 });
        }
        let direct = declared.superclass.iter().chain(&declared.interfaces).filter(|it| it.class != KNOWN.object);
        direct.fold(FieldLookup::Missing, |best, parent| {
            let found = match self.nested(FieldLookup::Missing, || self.find_field(parent.class, name, in_spec)) {
                FieldLookup::Found(id) if !in_spec && !self.is_inherited(class, id.class, self.field(id).flags) => {
                    FieldLookup::NotInherited(id)
                }
                other => other,
            };
            best.or(found)
        })
    }

    pub fn field_of(&self, site: &Type, name: Name, in_spec: bool) -> FieldLookup {
        let each = self.classes_of(site).into_iter().map(|class| self.find_field(class, name, in_spec));
        each.fold(FieldLookup::Missing, FieldLookup::or)
    }
}

impl FieldLookup {
    /// What two supertypes give together.
    pub fn or(self, other: FieldLookup) -> FieldLookup {
        match (self, other) {
            (FieldLookup::Found(one), FieldLookup::Found(other)) if one != other => FieldLookup::Ambiguous(one, other),
            (FieldLookup::Ambiguous(..), _)
            | (_, FieldLookup::Missing)
            | (FieldLookup::Found(_), FieldLookup::NotInherited(_)) => self,
            _ => other,
        }
    }
}
