//! Access control for members.

use super::Types;
use crate::model::{ClassId, Flags, Type};

impl Types<'_> {
    /// The class and those around it, outward.
    pub fn enclosing_classes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |it| self.class(*it).outer).take(super::MAX_DEPTH as usize)
    }

    pub fn top_level_class(&self, class: ClassId) -> ClassId {
        self.enclosing_classes(class).last().unwrap_or(class)
    }

    pub fn in_same_package(&self, one: ClassId, other: ClassId) -> bool {
        one == other || self.class(one).package == self.class(other).package
    }

    /// Whether code in `from` may use a member of `owner`. `receiver` is the type that qualifies an instance member.
    pub fn is_accessible(&self, from: ClassId, owner: ClassId, flags: Flags, receiver: Option<&Type>) -> bool {
        if flags.contains(Flags::PUBLIC) || from == owner {
            return true;
        }
        if flags.contains(Flags::PRIVATE) {
            return self.top_level_class(from) == self.top_level_class(owner);
        }
        let grants = |class: ClassId| {
            let is_own = flags.contains(Flags::STATIC) || receiver.is_none_or(|it| self.inherits(it, class));
            self.is_subclass(class, owner) && is_own && !self.is_interface(class)
        };
        self.in_same_package(from, owner)
            || (flags.contains(Flags::PROTECTED) && self.enclosing_classes(from).any(grants))
    }

    /// Whether code in `from` may use the class, modules aside.
    pub fn is_class_accessible(&self, from: ClassId, class: ClassId) -> bool {
        let declared = self.class(class);
        declared.flags.contains(Flags::PUBLIC)
            || self.is_accessible(from, declared.outer.unwrap_or(class), declared.flags, None)
    }

    /// Whether `class` has a member of `owner` that has these modifiers, unless it is overridden or hidden.
    pub fn is_inherited(&self, class: ClassId, owner: ClassId, flags: Flags) -> bool {
        if class == owner || flags.intersects(Flags::PUBLIC | Flags::PROTECTED) {
            return true;
        }
        let mut below_owner = self.ancestry(class).take_while(|it| *it != owner);
        !flags.contains(Flags::PRIVATE) && below_owner.all(|it| self.in_same_package(it, owner))
    }
}
