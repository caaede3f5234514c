//! Finds the class or type variable that a name stands for.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Scope, hierarchy};
use crate::db::{ClassKey, Db};
use crate::declared::{
    Header, Loaded, declaring_scope, enclosing_headers, header, load_header, preamble, top_level_id,
};
use crate::model::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Found {
    Nothing,
    /// Perhaps in a supertype or an import whose own error is reported.
    Unknown,
    Inaccessible(ClassId),
    Damaged(ClassId),
    /// A type variable, or an inner class of a generic class, where there is no instance.
    NotStatic,
    Ambiguous(ClassId, ClassId),
    Class(ClassId),
    Variable(TypeVariable),
}

impl Found {
    /// Whether this ends a search.
    pub fn is_final(self) -> bool {
        !matches!(self, Found::Nothing | Found::Unknown | Found::Inaccessible(_))
    }

    /// The result of looking here, and failing that further out.
    pub fn or_else(self, further: impl FnOnce() -> Found) -> Found {
        if self.is_final() {
            return self;
        }
        match further() {
            further if further.is_final() || self == Found::Nothing => further,
            _ => self,
        }
    }

    /// The result of looking in two places of equal rank.
    pub fn beside(self, other: Found) -> Found {
        match (self, other) {
            (Found::Class(first), Found::Class(second)) if first != second => Found::Ambiguous(first, second),
            _ => self.or_else(|| other),
        }
    }

    /// The class meant, whether or not it may be named.
    pub fn class(self) -> Option<ClassId> {
        match self {
            Found::Class(class) | Found::Inaccessible(class) => Some(class),
            _ => None,
        }
    }
}

pub(crate) struct Finder<'db> {
    pub db: &'db dyn Db,
    /// Naming a supertype may need the supertypes of other classes, and in legal code those of the class itself. So
    /// while a hierarchy is being worked out, they are computed here and not asked of queries that could form a cycle.
    pub(super) unsettled: Option<RefCell<FxHashMap<ClassId, Vec<Option<ClassId>>>>>,
}

/// The names of the member classes of a class and its supertypes.
#[salsa::tracked]
fn member_class_names(db: &dyn Db, key: ClassKey) -> FxHashSet<Name> {
    let classes = Finder::new(db).ancestry(key.id(db));
    let headers = classes.into_iter().filter_map(|class| header(db, class));
    headers.flat_map(|header| &header.member_classes).map(|member| member.0).collect()
}

impl<'db> Finder<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Finder { db, unsettled: None }
    }

    /// A simple name.
    pub fn find(&self, scope: &Scope, name: Name) -> Found {
        let mut best = Found::Nothing;
        let mut level = scope.clone();
        let mut has_no_instance = false;
        loop {
            match level.binding(name) {
                Some(Found::Variable(_)) if has_no_instance => return Found::NotStatic,
                Some(found) => return found,
                None => {}
            }
            let Some(class) = level.class.and_then(|class| header(self.db, class)) else { break };
            has_no_instance |= level.is_static;
            best = best.or_else(|| self.find_in_class(scope, class, name, level.in_header, has_no_instance));
            if best.is_final() {
                return best;
            }
            has_no_instance |= class.flags.contains(Flags::STATIC);
            level = match class.nesting {
                Nesting::TopLevel => break,
                Nesting::Member => Scope::around(class, level.anchor),
                Nesting::Local | Nesting::Anonymous => match declaring_scope(self.db, class.id.key(self.db)) {
                    Some(declaring) => declaring.clone(),
                    None => break,
                },
            };
        }
        best.or_else(|| self.find_in_file(scope, name))
    }

    fn find_in_class(
        &self,
        scope: &Scope,
        class: &Header,
        name: Name,
        in_header: bool,
        has_no_instance: bool,
    ) -> Found {
        let variable = class.type_parameters.iter().position(|parameter| *parameter == name);
        if let Some(index) = variable.filter(|_| in_header || class.member_class(name).is_none()) {
            let variable = TypeVariable { owner: GenericOwner::Class(class.id), index: index as u32 };
            return if has_no_instance { Found::NotStatic } else { Found::Variable(variable) };
        }
        if in_header {
            return Found::Nothing;
        }
        match self.member(scope, class.id, name) {
            Found::Class(member) if has_no_instance && self.needs_instance(class.id, member) => Found::NotStatic,
            found => found,
        }
    }

    fn needs_instance(&self, class: ClassId, member: ClassId) -> bool {
        let is_generic = |class| !crate::declared::class_variables(self.db, class).is_empty();
        header(self.db, member).and_then(Header::inner_to).is_some_and(is_generic) && is_generic(class)
    }

    /// A member class that `class` declares or inherits.
    pub fn member(&self, scope: &Scope, class: ClassId, name: Name) -> Found {
        let is_settled = self.unsettled.is_none();
        let mut best = Found::Nothing;
        if !is_settled || member_class_names(self.db, class.key(self.db)).contains(&name) {
            let mut seen = FxHashSet::default();
            let mut pending = vec![class];
            while let Some(owner) = pending.pop() {
                match header(self.db, owner).and_then(|header| header.member_class(name)) {
                    Some(member) => best = best.beside(self.as_member_of(scope, class, member)),
                    None => pending.extend(self.direct_supertypes(owner).into_iter().filter(|it| seen.insert(*it))),
                }
            }
        }
        let is_broken = || is_settled && hierarchy(self.db, class).is_broken;
        if best == Found::Nothing && is_broken() { Found::Unknown } else { best }
    }

    fn as_member_of(&self, scope: &Scope, class: ClassId, member: ClassId) -> Found {
        let Some(declared) = header(self.db, member) else { return Found::Damaged(member) };
        let is_inherited = declared.outer == Some(class)
            || declared.flags.intersects(Flags::PUBLIC | Flags::PROTECTED)
            || (!declared.flags.contains(Flags::PRIVATE)
                && header(self.db, class).is_some_and(|class| class.package == declared.package));
        if is_inherited { self.if_accessible(scope, declared) } else { Found::Inaccessible(member) }
    }

    /// A top-level class.
    pub fn in_package(&self, scope: &Scope, package: &str, name: Name) -> Found {
        let id = top_level_id(package, &name);
        match load_header(self.db, id.key(self.db)) {
            Loaded::Damaged(_) => Found::Damaged(id),
            Loaded::Present(class) if class.nesting == Nesting::TopLevel && !class.flags.contains(Flags::IMPLICIT) => {
                self.if_accessible(scope, class)
            }
            _ => Found::Nothing,
        }
    }

    fn if_accessible(&self, scope: &Scope, class: &Header) -> Found {
        if self.is_accessible(scope, class) { Found::Class(class.id) } else { Found::Inaccessible(class.id) }
    }

    pub fn is_accessible(&self, scope: &Scope, class: &Header) -> bool {
        let db = self.db;
        if class.flags.contains(Flags::PUBLIC) {
            return true;
        }
        if class.flags.contains(Flags::PRIVATE) {
            let outermost = |class| enclosing_headers(db, class).last().map(|header| header.id);
            return scope.class.and_then(outermost) == outermost(class.id);
        }
        let mut around = scope.class.into_iter().flat_map(|class| enclosing_headers(db, class));
        let inherits = |around: &Header| class.outer.is_some_and(|owner| self.ancestry(around.id).contains(&owner));
        preamble(db, scope.anchor.file()).package == class.package
            || (class.flags.contains(Flags::PROTECTED) && around.any(inherits))
    }

    /// A name that may be qualified.
    pub fn find_path(&self, scope: &Scope, path: &[Name]) -> Found {
        let Some((&first, rest)) = path.split_first() else { return Found::Nothing };
        match self.find(scope, first) {
            found if rest.is_empty() => found,
            Found::Class(class) => self.member_path(scope, class, rest),
            Found::Variable(variable) => {
                let member = self.member_of_variable(scope, variable, rest[0]);
                member.class().map_or(member, |class| self.member_path(scope, class, &rest[1..]))
            }
            _ => self.find_qualified(scope, path),
        }
    }

    /// A name that starts with a package.
    pub fn find_qualified(&self, scope: &Scope, path: &[Name]) -> Found {
        let Some(first) = path.first() else { return Found::Nothing };
        let mut package = first.to_string();
        for (index, &name) in path.iter().enumerate().skip(1) {
            let found = self.in_package(scope, &package, name);
            match (found.class(), &path[index + 1..]) {
                (_, []) => return found,
                (Some(class), rest) => return self.member_path(scope, class, rest),
                (None, _) => package.extend([".", name.as_str()]),
            }
        }
        Found::Nothing
    }

    pub(super) fn member_path(&self, scope: &Scope, class: ClassId, path: &[Name]) -> Found {
        let step = |found: Found, &name| found.class().map_or(found, |class| self.member(scope, class, name));
        path.iter().fold(Found::Class(class), step)
    }

    /// The class and all its supertypes.
    pub fn ancestry(&self, class: ClassId) -> indexmap::IndexSet<ClassId, rustc_hash::FxBuildHasher> {
        let mut classes: indexmap::IndexSet<_, _> = [class].into_iter().collect();
        let mut next = 0;
        while let Some(&class) = classes.get_index(next) {
            classes.extend(self.direct_supertypes(class));
            next += 1;
        }
        classes
    }

    fn direct_supertypes(&self, class: ClassId) -> Vec<ClassId> {
        match self.unsettled {
            Some(_) => self.named_supertypes(class).into_iter().flatten().collect(),
            None => hierarchy(self.db, class).direct.clone(),
        }
    }
}
