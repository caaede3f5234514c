//! Finds the members that use a field or call a method by searching the source text for names, so that few bodies need
//! to be analysed.

use std::hash::BuildHasher;

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Name};
use jvouch_semantics::tree::Owner;
use jvouch_semantics::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::graph::{Node, Position, Slot, StepKind, graph, has_code};

/// The methods that Java calls implicitly, each with the keyword of the statement that calls it.
const IMPLIED: [(&str, &str); 4] = [("iterator", "for"), ("hasNext", "for"), ("next", "for"), ("close", "try")];

/// The hashes of the words in a text, sorted. None if it has a Unicode escape, which may spell any name.
#[derive(PartialEq, Eq)]
struct Words(Option<Box<[u32]>>);

impl Words {
    fn of(text: &str) -> Words {
        let words = text.split(|it: char| it.is_ascii() && !it.is_alphanumeric() && it != '_' && it != '$');
        let hashes = || words.filter(|it| !it.is_empty()).map(hash).collect::<FxHashSet<_>>().into_iter().sorted();
        Words((!text.contains("\\u")).then(|| hashes().collect()))
    }

    fn may_have(&self, hashes: &[u32]) -> bool {
        self.0.as_ref().is_none_or(|own| hashes.iter().any(|it| own.binary_search(it).is_ok()))
    }
}

fn hash(word: &str) -> u32 {
    FxBuildHasher.hash_one(word) as u32
}

#[salsa::tracked]
fn words_in(db: &dyn Db, file: File) -> Words {
    Words::of(file.text(db))
}

#[salsa::tracked(returns(deref))]
fn words_by_member(db: &dyn Db, file: File) -> Vec<(Owner, Words)> {
    let words = |owner| {
        // A constructor may call another one, or assign a record's fields, without naming them.
        let is_constructor = matches!(owner, Owner::Method(id) if method(db, id).is_constructor());
        let node = member_syntax(db, owner).filter(|_| !is_constructor).and_then(|it| it.node);
        node.map_or(Words(None), |it| Words::of(&it.text().to_string()))
    };
    members_in(db, file).map(|it| (it, words(it))).collect()
}

fn members_of(db: &dyn Db, id: ClassId) -> Vec<Owner> {
    let methods = class(db, id).into_iter().flat_map(|it| &it.methods).map(|it| it.id);
    let without_text =
        methods.filter(|it| if is_source(db, id) { accessed_component(db, *it).is_some() } else { has_code(db, *it) });
    let written = if is_source(db, id) { owners(db, id) } else { &[] };
    written.iter().map(|it| it.owner).chain(without_text.map(Owner::Method)).collect()
}

fn members_in(db: &dyn Db, file: File) -> impl Iterator<Item = Owner> {
    classes_in(db, file).iter().flat_map(|it| members_of(db, *it))
}

fn file_of(db: &dyn Db, id: ClassId) -> Option<File> {
    class(db, id).filter(|_| is_source(db, id))?.anchor.map(|it| it.file())
}

/// The members of the sources whose text has one of the words. `near` limits them to the file of a class.
pub(crate) fn naming(db: &dyn Db, words: &[Name], near: Option<ClassId>) -> Vec<Owner> {
    let hashes = words.iter().map(|it| hash(it)).collect_vec();
    let files = near.map_or_else(|| source_files(db).to_vec(), |it| file_of(db, it).into_iter().collect());
    let files = files.into_iter().filter(|it| !words.is_empty() && words_in(db, *it).may_have(&hashes));
    files.flat_map(|it| words_by_member(db, it)).filter(|it| it.1.may_have(&hashes)).map(|it| it.0).collect()
}

/// The members that may load or store the slot, or write it if it is a field.
pub(crate) fn users(db: &dyn Db, slot: Slot) -> Vec<Owner> {
    match slot {
        Slot::Field(id) => field_users(db, id).to_vec(),
        Slot::Outer(inner) => {
            let inside = file_of(db, inner).into_iter().flat_map(|it| members_in(db, it));
            let inside = inside.filter(|it| enclosing_classes(db, it.class()).contains(&inner));
            inside.chain(makers(db, inner)).unique().collect()
        }
        Slot::Captured(host, _) => body(db, host).members.iter().map(|it| it.owner).collect(),
        Slot::Content => Vec::new(),
    }
}

/// The members that may read or write the field.
pub fn field_users(db: &dyn Db, id: FieldId) -> &[Owner] {
    #[salsa::tracked(returns(deref))]
    fn users_query(db: &dyn Db, key: FieldKey) -> Vec<Owner> {
        let (id, declared) = (key.id(db), field(db, key.id(db)));
        let mut found = naming(db, &[declared.name], declared.flags.contains(Flags::PRIVATE).then_some(id.class));
        found.extend(
            members_of(db, id.class).into_iter().filter(|it| *it == Owner::Field(id) || !is_source(db, id.class)),
        );
        found.into_iter().unique().collect()
    }
    users_query(db, id.key(db))
}

/// The members with a call that may run the method.
pub fn callers_of(db: &dyn Db, id: MethodId) -> impl Iterator<Item = Owner> {
    callers(db, Owner::Method(id)).iter().map(|it| it.0).dedup()
}

/// The members that may make an instance of exactly this class, or call its constructor from a subclass.
fn makers(db: &dyn Db, id: ClassId) -> Vec<Owner> {
    let Some(declared) = class(db, id) else { return Vec::new() };
    if declared.name.is_empty() || declared.kind == model::ClassKind::Enum {
        return file_of(db, id).into_iter().flat_map(|it| members_in(db, it)).collect();
    }
    naming(db, &[declared.name], declared.flags.contains(Flags::PRIVATE).then_some(id))
}

/// The nodes of the new objects of exactly this class, and of `this` in the constructors of its subclasses.
pub(crate) fn creations(db: &dyn Db, id: ClassId) -> Vec<(Owner, Node)> {
    let made = |owner| graph(db, owner).creations.iter().filter(move |it| it.0 == id).map(move |it| (owner, it.1));
    makers(db, id).into_iter().flat_map(made).collect()
}

/// The calls that may run the member.
pub(crate) fn callers(db: &dyn Db, owner: Owner) -> &[(Owner, Position)] {
    #[salsa::tracked(returns(deref))]
    fn callers_query(db: &dyn Db, key: OwnerKey) -> Vec<(Owner, Position)> {
        let callee = key.id(db);
        let mut candidates = match callee {
            Owner::Method(id) if !method(db, id).is_constructor() => possible_callers(db, id),
            Owner::Method(id) => makers(db, id.class),
            _ => makers(db, callee.class())
                .into_iter()
                .filter(|it| file_of(db, it.class()) == file_of(db, callee.class()))
                .collect(),
        };
        candidates.extend(members_of(db, callee.class()).into_iter().filter(|it| !is_source(db, it.class())));
        let sites = |caller| {
            graph(db, caller).calls().filter(|it| it.1.targets.contains(&callee)).map(move |it| (caller, it.0))
        };
        candidates.into_iter().unique().flat_map(sites).collect()
    }
    callers_query(db, owner.key(db))
}

fn possible_callers(db: &dyn Db, id: MethodId) -> Vec<Owner> {
    let declared = method(db, id);
    let near = declared.flags.contains(Flags::PRIVATE).then_some(id.class);
    let is_called =
        |it: &MethodId| method(db, *it).name == declared.name && crate::kinds::are_related(db, it.class, id.class);
    let mut found = naming(db, &[declared.name], near);
    found.retain(|it| {
        member_syntax(db, *it).is_none_or(|it| it.node.is_none())
            || uses(db, body_owner(db, *it)).calls.iter().any(is_called)
    });
    let keyword =
        IMPLIED.iter().find(|it| declared.name == it.0 && declared.parameters.is_empty()).map(|it| Name::from(it.1));
    // A record pattern calls the accessors.
    let record = class(db, id.class).filter(|it| !it.components.is_empty()).map(|it| it.name);
    let implying = naming(db, &keyword.into_iter().chain(record).collect_vec(), near);
    let meets_class = |it: &Owner| {
        record.is_some()
            || uses(db, body_owner(db, *it))
                .classes
                .iter()
                .any(|it| it.0 != OBJECT && crate::kinds::are_related(db, *it, id.class))
    };
    found.extend(implying.into_iter().filter(meets_class));
    found
}

/// The writes to a field, except those that initialize its class or object.
pub(crate) fn later_writes(db: &dyn Db, id: FieldId) -> Vec<model::Span> {
    let is_static = HeapField::Declared(id).is_static(db);
    let writes = |owner: Owner| {
        let graph = graph(db, owner);
        let is_first = move |position: Position, object| {
            graph.lambda_at(position).is_none()
                && if is_static {
                    initializes_class(db, owner, id.class)
                } else {
                    object == Some(crate::graph::THIS) && is_constructing(db, owner)
                }
        };
        graph.steps.iter().enumerate().filter_map(move |(position, step)| match step.kind {
            StepKind::Write { object, field, .. }
                if field == HeapField::Declared(id) && !is_first(position, object) =>
            {
                Some(step.span)
            }
            _ => None,
        })
    };
    users(db, Slot::Field(id)).into_iter().flat_map(writes).collect()
}

pub(crate) fn is_constructing(db: &dyn Db, owner: Owner) -> bool {
    if let Owner::Method(id) = owner { method(db, id).is_constructor() } else { true }
}

/// Whether the member runs only as a part of the class's static initializer.
pub(crate) fn initializes_class(db: &dyn Db, owner: Owner, id: ClassId) -> bool {
    fn is_part(db: &dyn Db, owner: Owner, id: ClassId, seen: &mut Vec<Owner>) -> bool {
        let Owner::Method(member) = owner else {
            return owner.class() == id && graph(db, owner).inputs[..].starts_with(&[None]);
        };
        if seen.contains(&owner) {
            return true;
        }
        seen.push(owner);
        let is_called_by_part = |(caller, position): &(Owner, Position)| {
            graph(db, *caller).lambda_at(*position).is_none() && is_part(db, *caller, id, seen)
        };
        method(db, member).flags.contains(Flags::PRIVATE | Flags::STATIC)
            && callers(db, owner).iter().all(is_called_by_part)
    }
    is_part(db, owner, id, &mut Vec::new())
}
