//! Whole classes, and the lists of them.

use jvouch_syntax::ast;
use rustc_hash::FxHashMap;

use super::header::{enclosing_headers, header};
use super::items::member_items;
use super::outline::class_entries;
use super::{binary, local, owners, source, specs};
use crate::db::{ClassKey, Db, File, source_files};
use crate::model::*;
use crate::names::{hierarchy, supertypes};

pub fn class(db: &dyn Db, id: ClassId) -> Option<&Class> {
    build_class(db, id.key(db)).as_deref()
}

/// Panics on an id that did not come from this revision's [`class`].
pub fn method(db: &dyn Db, id: MethodId) -> &Method {
    &class(db, id.class).expect("a method's class exists").methods[id.index as usize]
}

/// Panics on an id that did not come from this revision's [`class`].
pub fn field(db: &dyn Db, id: FieldId) -> &Field {
    &class(db, id.class).expect("a field's class exists").fields[id.index as usize]
}

pub fn type_parameter(db: &dyn Db, variable: TypeVariable) -> Option<&TypeParameter> {
    let (GenericOwner::Class(id) | GenericOwner::Method(MethodId { class: id, .. })) = variable.owner;
    class(db, id)?.type_parameter(variable)
}

/// Never empty, and never cyclic.
pub fn bounds(db: &dyn Db, variable: TypeVariable) -> &[Type] {
    type_parameter(db, variable).map_or(&[Type::Error], |parameter| &parameter.bounds)
}

#[salsa::tracked]
fn build_class(db: &dyn Db, key: ClassKey) -> Option<Box<Class>> {
    let header = header(db, key.id(db))?;
    let supertypes = supertypes(db, header.id).clone();
    let mut class = Class {
        id: header.id,
        name: header.name,
        package: header.package,
        kind: header.kind,
        flags: header.flags,
        origin: header.origin,
        nesting: header.nesting,
        outer: header.outer,
        has_outer_instance: header.has_outer_instance,
        type_parameters: Vec::new(),
        superclass: supertypes.superclass,
        interfaces: supertypes.interfaces,
        permitted: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
        components: Vec::new(),
        member_classes: header.member_classes.clone(),
        annotations: Vec::new(),
        anchor: header.anchor,
    };
    class.flags.set(Flags::BROKEN_SUPERTYPE, supertypes.is_broken);
    match header.anchor {
        Some(anchor) => source::complete(db, anchor, &mut class),
        None => binary::complete(db, header, &mut class),
    }
    specs::add_sidecar_members(db, &mut class);
    cut_cyclic_bounds(GenericOwner::Class(class.id), &mut class.type_parameters);
    for method in &mut class.methods {
        cut_cyclic_bounds(GenericOwner::Method(method.id), &mut method.type_parameters);
    }
    class.fields.shrink_to_fit();
    class.methods.shrink_to_fit();
    Some(Box::new(class))
}

/// Whether following first bounds from the parameter at `start` leads back to it.
pub(crate) fn has_cyclic_bound(owner: GenericOwner, parameters: &[TypeParameter], start: usize) -> bool {
    let bound = |&index: &usize| match parameters.get(index)?.bounds.first()? {
        Type::Variable(bound) if bound.owner == owner => Some(bound.index as usize),
        _ => None,
    };
    std::iter::successors(bound(&start), bound).take(parameters.len()).any(|index| index == start)
}

fn cut_cyclic_bounds(owner: GenericOwner, parameters: &mut [TypeParameter]) {
    for index in 0..parameters.len() {
        if has_cyclic_bound(owner, parameters, index) {
            parameters[index].bounds = vec![Type::Error];
        }
        // Only the first bound may be a variable, and a later one could close a cycle too.
        for later in &mut parameters[index].bounds[1..] {
            if matches!(later, Type::Variable(_)) {
                *later = Type::Error;
            }
        }
    }
}

/// The name with its package and the classes around it, for messages.
pub fn qualified_name(db: &dyn Db, id: ClassId) -> String {
    let mut parts = Vec::new();
    for class in enclosing_headers(db, id) {
        parts.push(if class.name.is_empty() { "<anonymous>" } else { class.name.as_str() });
        match class.nesting {
            Nesting::TopLevel if !class.package.is_empty() => parts.push(class.package.as_str()),
            Nesting::TopLevel | Nesting::Member => {}
            Nesting::Local | Nesting::Anonymous => break,
        }
    }
    parts.reverse();
    if parts.is_empty() { id.0.replace('/', ".") } else { parts.join(".") }
}

/// The classes outside all code, outer before inner. A class that is declared twice belongs to its first place.
#[salsa::tracked(returns(deref))]
pub fn named_classes_in(db: &dyn Db, file: File) -> Vec<ClassId> {
    let is_sidecar = file.role(db).is_sidecar();
    let entries = class_entries(db, file).iter();
    let kept =
        entries.filter(|it| header(db, it.id).is_some_and(|class| is_sidecar || class.anchor == Some(it.anchor)));
    kept.map(|entry| entry.id).collect()
}

/// With local and anonymous classes. It types only the bodies in which one has an inferred supertype.
#[salsa::tracked(returns(deref))]
pub fn classes_in(db: &dyn Db, file: File) -> Vec<ClassId> {
    let mut classes = named_classes_in(db, file).to_vec();
    for &id in named_classes_in(db, file) {
        let members = class_entries(db, file).iter().filter(|entry| entry.id == id).take(1);
        for (member, node) in members.flat_map(|entry| member_items(db, entry.anchor)) {
            let known = classes.len();
            if !matches!(node, ast::Item::TypeDecl(_)) && local::collect_classes(db, id, member, &mut classes).is_none()
            {
                classes.truncate(known);
                for owner in owners::owners_at(db, id, member) {
                    classes.extend(&crate::body(db, owner).classes);
                }
            }
        }
    }
    classes
}

#[salsa::tracked]
fn subclass_index(db: &dyn Db) -> FxHashMap<ClassId, Vec<ClassId>> {
    let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &class in source_files(db).iter().flat_map(|&file| classes_in(db, file)) {
        let supertypes = supertypes(db, class);
        for supertype in supertypes.superclass.iter().chain(&supertypes.interfaces) {
            index.entry(supertype.class).or_default().push(class);
        }
    }
    index
}

/// Among the source files, local and anonymous classes too.
pub fn direct_subclasses(db: &dyn Db, id: ClassId) -> &[ClassId] {
    #[salsa::tracked(returns(deref))]
    fn subclasses(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
        subclass_index(db).get(&key.id(db)).cloned().unwrap_or_default()
    }
    subclasses(db, id.key(db))
}

/// The classes of a file that name `id` as a supertype.
pub(super) fn subclasses_in_file(db: &dyn Db, file: File, id: ClassId) -> Vec<ClassId> {
    named_classes_in(db, file).iter().copied().filter(|&class| hierarchy(db, class).direct.contains(&id)).collect()
}
