//! How instructions name members, and the flags that class files give declarations.

use super::*;
use crate::plan::InnerClass;

const MODIFIERS: [(Flags, u16); 12] = [
    (Flags::PUBLIC, access::PUBLIC),
    (Flags::PRIVATE, access::PRIVATE),
    (Flags::PROTECTED, access::PROTECTED),
    (Flags::STATIC, access::STATIC),
    (Flags::FINAL, access::FINAL),
    (Flags::SYNCHRONIZED, access::SYNCHRONIZED),
    (Flags::VOLATILE, access::VOLATILE),
    (Flags::TRANSIENT, access::TRANSIENT),
    (Flags::NATIVE, access::NATIVE),
    (Flags::ABSTRACT, access::ABSTRACT),
    (Flags::VARARGS, access::VARARGS),
    (Flags::ENUM_CONSTANT, access::ENUM),
];

pub(super) fn access_flags(flags: Flags) -> u16 {
    MODIFIERS.iter().filter(|entry| flags.contains(entry.0)).map(|entry| entry.1).sum()
}

impl Lowerer<'_> {
    pub(super) fn parameter_types(&self, method: &Method) -> Vec<Ty> {
        method.parameters.iter().map(|it| self.erase(&it.ty)).collect()
    }

    /// For a constructor, it has only the parameters of the source.
    pub(super) fn descriptor(&self, method: &Method) -> Name {
        method_descriptor(method.parameters.iter().map(|it| self.erase(&it.ty)), self.erase(&method.result))
    }

    pub(super) fn class_names(&self, types: &[Type]) -> Vec<Name> {
        types.iter().map(|it| self.erase(it).class_name()).collect()
    }

    /// The method as a member of `site`, the type that qualifies its use (JLS 13.1).
    pub(super) fn method_in(&self, method: &Method, site: Ty) -> Member {
        let site = self.class_of(site).unwrap_or(KNOWN.object);
        let is_of_interface = self.types.is_interface(site);
        let owner = if method.id.class == KNOWN.object && !is_of_interface { KNOWN.object } else { site };
        Member { owner: self.name(owner), name: method.name, descriptor: self.descriptor(method), is_of_interface }
    }

    pub(super) fn dispatch(&self, method: &Method, member: Member) -> Dispatch {
        match () {
            _ if method.is_static() => Dispatch::Static,
            _ if method.flags.contains(Flags::PRIVATE) && !self.has_nestmates() => Dispatch::Special,
            _ if member.is_of_interface => Dispatch::Interface,
            _ => Dispatch::Virtual,
        }
    }

    pub(super) fn has_nestmates(&self) -> bool {
        self.settings.target >= 11
    }

    /// An enum, or the body of one of its constants.
    pub(super) fn is_enum(&self, class: &Class) -> bool {
        let parent = class.superclass.as_ref().filter(|_| class.nesting == Nesting::Anonymous);
        parent.map_or(class, |it| self.types.class(it.class)).kind == ClassKind::Enum
    }

    /// As `InnerClasses` has them.
    pub(super) fn class_flags(&self, class: &Class) -> u16 {
        let kind = match class.kind {
            ClassKind::Interface => access::INTERFACE,
            ClassKind::Annotation => access::INTERFACE | access::ANNOTATION,
            ClassKind::Enum if class.flags.contains(Flags::SEALED) && self.has_abstract_method(class) => {
                access::ENUM | access::ABSTRACT
            }
            _ if self.is_enum(class) => access::ENUM,
            _ => 0,
        };
        access_flags(class.flags) | kind
    }

    fn has_abstract_method(&self, class: &Class) -> bool {
        let mut all = self.types.ancestry(class.id).flat_map(|it| &self.types.class(it).methods);
        let is_abstract = |it: &Method| it.flags & (Flags::ABSTRACT | Flags::MODEL) == Flags::ABSTRACT;
        all.any(|it| is_abstract(it) && self.types.implementation(class.id, it.id).is_none())
    }

    pub(super) fn inner_class(&self, name: Name) -> Option<InnerClass> {
        if let Some(host) = self.nest.host_of_helper(name) {
            return Some(InnerClass {
                enclosing: host,
                is_member: false,
                simple_name: None,
                flags: access::STATIC | access::SYNTHETIC,
            });
        }
        let class = semantics::class(self.db, self.id(name))?;
        Some(InnerClass {
            enclosing: self.name(class.outer?),
            is_member: class.nesting == Nesting::Member,
            simple_name: Some(class.name).filter(|it| !it.is_empty()),
            flags: self.class_flags(class),
        })
    }

    /// `ACC_STRICT` for a method with code and these modifiers, in the current class. It means nothing from Java 17 on.
    pub(super) fn strictness(&self, flags: Flags) -> u16 {
        let is_strict = || {
            flags.contains(Flags::STRICTFP)
                || self.open.iter().any(|it| self.types.class(it.id).flags.contains(Flags::STRICTFP))
        };
        if self.settings.target < 17 && is_strict() { access::STRICT } else { 0 }
    }
}
