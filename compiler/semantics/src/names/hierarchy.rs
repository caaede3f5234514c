//! The supertypes of a class: first as classes, with cycles cut, and then as types.

use jvouch_syntax::ast::{self, AstNode};
use rustc_hash::FxHashSet;

use super::{Finder, Resolver, Scope};
use crate::db::{ClassKey, Db};
use crate::declared::{
    Header, Signatures, WrittenSupertypes, anonymous_supertype_node, current_syntax, declaring_scope, header,
};
use crate::model::*;
use crate::types::KNOWN;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Hierarchy {
    /// Following these never leads back. `Object` may be left out.
    pub direct: Vec<ClassId>,
    pub is_cyclic: bool,
    /// A supertype at any distance is missing or cyclic.
    pub is_broken: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Supertypes {
    pub superclass: Option<ClassType>,
    pub interfaces: Vec<ClassType>,
    pub is_broken: bool,
}

pub(crate) fn hierarchy(db: &dyn Db, class: ClassId) -> &Hierarchy {
    class_hierarchy(db, class.key(db))
}

#[salsa::tracked]
fn class_hierarchy(db: &dyn Db, key: ClassKey) -> Hierarchy {
    let class = key.id(db);
    let finder = Finder { db, unsettled: Some(Default::default()) };
    let direct = finder.named_supertypes(class).into_iter().flatten().collect();
    if header(db, class).is_none_or(|header| header.origin == Origin::Jdk) {
        return Hierarchy { direct, ..Hierarchy::default() };
    }
    if finder.dependencies(class).contains(&class) {
        return Hierarchy { direct: Vec::new(), is_cyclic: true, is_broken: true };
    }
    let ancestry = finder.ancestry(class);
    let is_missing = |supertype: &Option<ClassId>| supertype.is_none_or(|it| header(db, it).is_none());
    let is_unmodelled = |class| header(db, class).is_some_and(|it| it.flags.contains(Flags::UNMODELLED));
    let is_broken = ancestry.iter().any(|&it| is_unmodelled(it) || finder.named_supertypes(it).iter().any(is_missing));
    Hierarchy { direct, is_cyclic: false, is_broken: is_broken || finder.reaches_cycle(class) }
}

/// The classes whose inheritance is cyclic together with that of `class`.
pub(crate) fn cycle_through(db: &dyn Db, class: ClassId) -> Vec<ClassId> {
    let finder = Finder { db, unsettled: Some(Default::default()) };
    finder.dependencies(class).into_iter().filter(|&other| finder.dependencies(other).contains(&class)).collect()
}

fn implicit_supertype(kind: ClassKind) -> Option<ClassId> {
    match kind {
        ClassKind::Enum => Some(ClassId::named("java/lang/Enum")),
        ClassKind::Record => Some(ClassId::named("java/lang/Record")),
        ClassKind::Annotation => Some(ClassId::named("java/lang/annotation/Annotation")),
        ClassKind::Class | ClassKind::Interface => None,
    }
}

/// The scope of the names of a source class's supertypes.
fn supertype_scope(db: &dyn Db, class: &Header) -> Option<Scope> {
    match class.nesting {
        Nesting::Anonymous => declaring_scope(db, class.id.key(db)).clone(),
        _ => Some(Scope::in_header(class.id, class.anchor?)),
    }
}

impl Finder<'_> {
    /// The classes that the declaration names as supertypes; None for a name that stands for no class.
    pub(super) fn named_supertypes(&self, id: ClassId) -> Vec<Option<ClassId>> {
        let (Some(class), Some(known)) = (header(self.db, id), &self.unsettled) else { return Vec::new() };
        if let Some(supertypes) = known.borrow().get(&id) {
            return supertypes.clone();
        }
        known.borrow_mut().insert(id, Vec::new());
        let supertypes: Vec<_> = match &class.supertypes {
            WrittenSupertypes::Given(supertype) => vec![Some(supertype.class)],
            WrittenSupertypes::Compiled(signature) => {
                let all = std::iter::once(&signature.superclass).chain(&signature.interfaces);
                all.filter(|it| it.name != "java/lang/Object").map(|it| Some(ClassId::named(&it.name))).collect()
            }
            WrittenSupertypes::Paths(paths) => {
                let scope = supertype_scope(self.db, class);
                let named = paths.iter().map(|path| self.find_path(scope.as_ref()?, path).class());
                implicit_supertype(class.kind).map(Some).into_iter().chain(named).collect()
            }
        };
        known.borrow_mut().insert(id, supertypes.clone());
        supertypes
    }

    /// The supertypes, and the classes that qualify their names.
    fn mentioned(&self, id: ClassId) -> Vec<ClassId> {
        let mut classes: Vec<_> = self.named_supertypes(id).into_iter().flatten().collect();
        if let Some(class @ Header { supertypes: WrittenSupertypes::Paths(paths), .. }) = header(self.db, id) {
            let qualifiers = paths.iter().flat_map(|path| (1..path.len()).map(|length| &path[..length]));
            classes.extend(qualifiers.filter_map(
                |path| match self.find_path(&supertype_scope(self.db, class)?, path) {
                    super::Found::Class(qualifier) => Some(qualifier),
                    _ => None,
                },
            ));
        }
        classes
    }

    /// A class depends on those that it mentions, and on the class that it is a member of.
    fn dependencies(&self, class: ClassId) -> FxHashSet<ClassId> {
        let mut seen = FxHashSet::default();
        let mut pending = self.mentioned(class);
        while let Some(next) = pending.pop() {
            if let Some(header) = header(self.db, next).filter(|_| seen.insert(next)) {
                pending.extend(self.mentioned(next));
                pending.extend(header.outer.filter(|_| header.nesting == Nesting::Member));
            }
        }
        seen
    }

    /// Whether a chain of supertypes from the class never ends.
    fn reaches_cycle(&self, class: ClassId) -> bool {
        let (mut open, mut finished) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = vec![(class, true)];
        while let Some((class, is_entering)) = pending.pop() {
            if !is_entering {
                finished.insert(class);
            } else if !finished.contains(&class) {
                if !open.insert(class) {
                    return true;
                }
                pending.push((class, false));
                pending.extend(self.named_supertypes(class).into_iter().flatten().map(|it| (it, true)));
            }
        }
        false
    }
}

pub(crate) fn supertypes(db: &dyn Db, class: ClassId) -> &Supertypes {
    class_supertypes(db, class.key(db))
}

#[salsa::tracked]
fn class_supertypes(db: &dyn Db, key: ClassKey) -> Supertypes {
    let id = key.id(db);
    let Some(class) = header(db, id) else { return Supertypes::default() };
    let hierarchy = hierarchy(db, id);
    let mut supertypes = Supertypes { is_broken: hierarchy.is_broken, ..Supertypes::default() };
    let written = if hierarchy.is_cyclic { Vec::new() } else { written_supertypes(db, class) };
    for (ty, must_be_interface) in written {
        let Type::Class(ty) = ty else {
            supertypes.is_broken = true;
            continue;
        };
        let is_known = ty.class == KNOWN.object || hierarchy.direct.contains(&ty.class);
        // A supertype that a class file names is kept even if it is missing, so that an error can name it.
        let is_interface = header(db, ty.class).map(Header::is_interface).or(must_be_interface).filter(|_| is_known);
        match is_interface.filter(|&it| must_be_interface.is_none_or(|expected| expected == it)) {
            Some(true) => supertypes.interfaces.push(ty),
            Some(false) if supertypes.superclass.is_none() => supertypes.superclass = Some(ty),
            _ => supertypes.is_broken = true,
        }
    }
    let object = || ClassType { class: KNOWN.object, arguments: None };
    supertypes.superclass = (id != KNOWN.object).then(|| supertypes.superclass.take().unwrap_or_else(object));
    supertypes
}

/// Each supertype, with whether its place calls for an interface.
fn written_supertypes(db: &dyn Db, class: &Header) -> Vec<(Type, Option<bool>)> {
    match &class.supertypes {
        WrittenSupertypes::Given(supertype) => vec![(Type::Class(supertype.clone()), None)],
        WrittenSupertypes::Compiled(signature) => {
            let all = std::iter::once(&signature.superclass).chain(&signature.interfaces);
            let types = all.map(|it| Type::Class(Signatures::of(db, class.id).class_type(it)));
            types.enumerate().map(|(index, ty)| (ty, Some(index > 0))).collect()
        }
        WrittenSupertypes::Paths(_) => source_supertypes(db, class).unwrap_or_default(),
    }
}

fn source_supertypes(db: &dyn Db, class: &Header) -> Option<Vec<(Type, Option<bool>)>> {
    let scope = supertype_scope(db, class)?;
    let mut resolver = Resolver::for_supertypes(db, &scope);
    if class.nesting == Nesting::Anonymous {
        return Some(vec![(resolver.ty(anonymous_supertype_node(db, class.anchor?)?.syntax()), None)]);
    }
    let node = ast::TypeDecl::cast(current_syntax(db, class.anchor?));
    let implicit = implicit_supertype(class.kind).map(|supertype| {
        let arguments = (class.kind == ClassKind::Enum).then(|| [Type::class(class.id)].into());
        (Type::Class(ClassType { class: supertype, arguments }), None)
    });
    let clauses = node.iter().flat_map(|it| [(it.extends(), class.is_interface()), (it.implements(), true)]);
    let named =
        clauses.filter_map(|(clause, is_interface)| Some(clause?.types().map(move |ty| (ty, is_interface)))).flatten();
    Some(implicit.into_iter().chain(named.map(|(ty, is_interface)| (resolver.ty(&ty), Some(is_interface)))).collect())
}

/// `ty` as its supertype `target`. Unlike subtyping, it needs no class's members, so it serves while they are resolved.
pub(super) fn view_as(db: &dyn Db, ty: &ClassType, target: ClassId) -> Option<ClassType> {
    if ty.class == target {
        return Some(ty.clone());
    }
    let leads_there = |class| Finder::new(db).ancestry(class).contains(&target);
    let direct = leads_there(ty.class).then(|| supertypes(db, ty.class))?;
    let next = direct.superclass.iter().chain(&direct.interfaces).find(|supertype| leads_there(supertype.class))?;
    let variables = crate::declared::class_variables(db, ty.class);
    let next = match &ty.arguments {
        None if !variables.is_empty() => ClassType { class: next.class, arguments: None },
        None => next.clone(),
        Some(arguments) => {
            let index = |ty: &Type| variables.iter().position(|it| Type::Variable(*it) == *ty);
            next.replaced(&mut |ty| arguments.get(index(ty)?).cloned()).unwrap_or_else(|| next.clone())
        }
    };
    view_as(db, &next, target)
}
