//! What a new subclass can do to a compiled class with no overrider: copy its objects, and add invariants to them.

use super::footprint::owns_its_object;
use crate::contracts::code::{has_specs, is_plain};
use jvouch_semantics::model::{FieldId, Type};
use std::collections::HashMap;

use jvouch_semantics::model::{ClassId, Flags};
use jvouch_semantics::tree::{ClassClause, ClassClauseKind};
use jvouch_semantics::{self as semantics, Database};

use super::Conflict;
use super::footprint::Footprint;
use super::record::{locations_in, locations_in_clauses};
use crate::contracts::code::{Graph, named_by};
use crate::contracts::reliance::Reliances;
use crate::shipped::location::Location;
use crate::shipped::member::*;

const CLONEABLE: &str = "java/lang/Cloneable";

/// A class relies on this of each subclass whose being `Cloneable` its proofs have allowed for.
const COPIES: &str = "#copies";

pub(super) fn conflicts(graph: &Graph, db: &Database, top_level: &str) -> Vec<Conflict> {
    let files = graph.digests.sources.around(top_level).into_iter();
    let classes = files.flat_map(|(_, file)| semantics::classes_in(db, file)).copied();
    let is_new_to = |other: ClassId, new: Member, aspect| {
        let compiled = graph.digests.shipped(&other.0).filter(|_| graph.digests.sources.around(&other.0).is_none());
        compiled
            .is_some_and(|(_, it)| it.contract.is_recorded() && !it.is_altered && !it.contract.relies_on(new, aspect))
    };
    let conflict = |proved, span, message| Conflict { proved, added_by: top_level.into(), span, message, note: None };
    let mut found = Vec::new();
    for class in classes.filter(|&it| home(graph, db, it) == Some(top_level)) {
        let copies = Member::new(class, COPIES);
        for above in with_supertypes(db, class).filter(|&it| is_new_to(it, copies, Aspect::Declaration)) {
            found.extend(shared_by_clone(graph, db, class, above).map(|field| {
                let field = display(&field.class.0, &field.name);
                let message = format!("without this `Cloneable` subclass, whose copies share the object in {field}");
                conflict(Member::new(above, CLASS_CLAUSES), semantics::class_name_span(db, class), message)
            }));
        }
        let is_judged = |other| is_new_to(other, Member::new(class, CLASS_CLAUSES), Aspect::Contract);
        for clause in semantics::class_specs(db, class).clauses.iter().filter(|it| binds_writes(it)) {
            let read = locations_in(graph, db, class, &named_by(db, clause));
            found.extend(inherited_fields(db, class, &read).into_iter().find_map(|field| {
                let Some((writer, written)) = compiled_writer(graph, db, field, &read, &is_judged) else {
                    let is_shared = is_judged(field.class) && reads_shared_object(graph, db, field, &read);
                    let message = format!(
                        "without this clause, and other code may reach the object in {}",
                        display(&field.class.0, &field.name)
                    );
                    return is_shared
                        .then(|| conflict(Member::new(field.class, CLASS_CLAUSES), Some(clause.span), message));
                };
                let message = format!("without this clause, and may break it by writing {}", written.display());
                Some(conflict(writer, Some(clause.span), message))
            }));
        }
    }
    found
}

/// The subclasses and invariants that this build shows to the proofs of its sources.
#[derive(Default)]
pub(crate) struct Dependents {
    /// By field, the classes whose clauses read it.
    readers: HashMap<Member, Vec<ClassId>>,
    copiers: Vec<ClassId>,
}

impl Dependents {
    pub fn of(graph: &Graph, db: &Database) -> Dependents {
        let sources =
            semantics::source_files(db).iter().flat_map(|&file| semantics::named_classes_in(db, file)).copied();
        let mut all = Dependents::default();
        for class in sources {
            all.copiers.extend(semantics::is_subclass(db, class, ClassId::named(CLONEABLE)).then_some(class));
            for field in inherited_fields(db, class, &locations_in_clauses(graph, db, class)) {
                all.readers.entry(field).or_default().push(class);
            }
        }
        all
    }

    pub fn seen_by(&self, graph: &Graph, db: &Database, reliances: &Reliances) -> Vec<(Member, Aspect)> {
        let used = reliances.members().filter_map(|it| graph.code(db, it)).flat_map(|it| &it.uses);
        let readers = used.filter_map(|it| self.readers.get(&it.member)).flatten();
        let copies =
            |&&class: &&ClassId| reliances.classes().iter().any(|&it| shared_by_clone(graph, db, class, it).is_some());
        let copiers = self.copiers.iter().filter(copies).map(|&it| (Member::new(it, COPIES), Aspect::Declaration));
        readers.map(|&it| (Member::new(it, CLASS_CLAUSES), Aspect::Contract)).chain(copiers).collect()
    }
}

fn home<'a>(graph: &Graph<'a>, db: &Database, class: ClassId) -> Option<&'a str> {
    let around = std::iter::successors(Some(class), |&it| semantics::class(db, it)?.outer);
    graph.digests.top_level(around.last()?)
}

fn binds_writes(clause: &ClassClause) -> bool {
    matches!(clause.kind, ClassClauseKind::Invariant(_) | ClassClauseKind::Constraint(_))
}

/// A field of `above` through which its clauses read an object that `Object.clone` would give a second owner.
fn shared_by_clone(graph: &Graph, db: &Database, class: ClassId, above: ClassId) -> Option<Member> {
    let is_cloneable = |it| semantics::is_subclass(db, it, ClassId::named(CLONEABLE));
    if !is_cloneable(class) || is_cloneable(above) || !semantics::is_subclass(db, class, above) {
        return None;
    }
    let read = locations_in_clauses(graph, db, above);
    let is_instance =
        |it: &Member| it.as_field(db).is_some_and(|id| !semantics::field(db, id).flags.contains(Flags::STATIC));
    inherited_fields(db, above, &read).into_iter().filter(is_instance).find(|&it| !beneath(db, it, &read).is_empty())
}

/// The fields among `read` that the class has itself, and the static ones.
fn inherited_fields(db: &Database, class: ClassId, read: &[Location]) -> Vec<Member> {
    let is_own = |it: &Member| {
        semantics::is_subclass(db, class, it.class)
            || it.as_field(db).is_some_and(|id| semantics::field(db, id).flags.contains(Flags::STATIC))
    };
    read.iter()
        .filter_map(|it| if let Location::Field(field) = it { Some(*field) } else { None })
        .filter(is_own)
        .collect()
}

/// Those of `read` that may lie in the object which the field refers to.
fn beneath(db: &Database, field: Member, read: &[Location]) -> Vec<Location> {
    let Some(ty) = field.as_field(db).map(|id| semantics::erasure(db, &semantics::field(db, id).ty)) else {
        return Vec::new();
    };
    let (contents, class) = (Location::contents_of(db, &ty), ty.innermost().class_id());
    let is_related = |one, other| semantics::is_subclass(db, one, other) || semantics::is_subclass(db, other, one);
    let is_beneath = |it: &Location| match it {
        Location::Field(inner) => class.is_some_and(|class| is_related(class, inner.class)),
        _ => contents.as_ref() == Some(it),
    };
    read.iter().map(|it| it.widened(db)).filter(is_beneath).collect()
}

/// A compiled method that names the field, and may write it or what the clause reads through it.
fn compiled_writer(
    graph: &Graph,
    db: &Database,
    field: Member,
    read: &[Location],
    is_judged: &dyn Fn(ClassId) -> bool,
) -> Option<(Member, Location)> {
    let changing = [vec![Location::Field(field)], beneath(db, field, read)].concat();
    let classes = graph.digests.compiled().flat_map(|(_, it)| it.contract.code.keys());
    classes.filter(|it| is_judged(ClassId::named(it))).find_map(|class| {
        let outline = graph.digests.outline(db, class);
        outline.iter().flat_map(|it| &it.members).find_map(|compiled| {
            let (member, references) = (Member::compiled(&compiled.name), &compiled.references);
            let is_field = |it: Member| it.name == field.name && semantics::is_subclass(db, it.class, field.class);
            // What the initializers of the field's class do comes before the clause must hold.
            let is_initializer = member.name.starts_with('<') && semantics::is_subclass(db, member.class, field.class);
            if !references.iter().any(|it| is_field(Member::compiled(it))) {
                return None;
            }
            // But they may put its object into a second field, through which any code can write it later.
            if is_initializer {
                let others = compiled.writes.iter().map(Member::compiled).filter(|it| !is_field(*it));
                let mut shared = others.flat_map(|it| beneath(db, it, read)).filter(|it| changing[1..].contains(it));
                return shared.next().map(|it| (member, it));
            }
            if compiled.writes.iter().any(|it| is_field(Member::compiled(it))) {
                return Some((member, Location::Field(field)));
            }
            let writes = Footprint::of_declaration(db, member).writes;
            changing[1..].iter().find(|it| writes.includes(graph, db, it)).map(|it| (member, it.clone()))
        })
    })
}

/// Of the fields of these classes, those that own their objects and that a client's clause may lead to.
pub(crate) fn owning_fields(db: &Database, classes: &[&String]) -> Vec<Member> {
    let mut found = Vec::new();
    for class in classes.iter().filter_map(|it| semantics::class(db, ClassId::named(it))) {
        let has_queries = has_specs(db, class.id);
        for (field, index) in class.fields.iter().zip(0..) {
            let is_inherited = field.flags.contains(Flags::STATIC) || !class.flags.contains(Flags::FINAL);
            let is_read =
                is_inherited && (has_queries || !field.flags.contains(Flags::PRIVATE)) && !is_plain(db, &field.ty);
            let id = FieldId { class: class.id, index };
            found
                .extend((is_read && field.ty.is_reference() && owns_its_object(db, id)).then(|| Member::field(db, id)));
        }
    }
    found
}

/// Whether a clause reads, through a compiled field, an object that the code of that build may have another way to.
fn reads_shared_object(graph: &Graph, db: &Database, field: Member, read: &[Location]) -> bool {
    let inside = beneath(db, field, read);
    let is_owner =
        graph.digests.shipped(&field.class.0).is_some_and(|(_, it)| it.contract.owning_fields.contains(&field));
    // An owner may have been given the objects that it holds.
    let leads_on = |it: &Location| matches!(it, Location::Field(inner) if !beneath(db, *inner, read).is_empty());
    let is_read_into = |element: &Type| {
        let class = semantics::erasure(db, element).class_id().filter(|_| !is_plain(db, element));
        let is_its = |it: &Location| matches!(it, Location::Field(inner) if class.is_some_and(|class| semantics::is_subclass(db, class, inner.class)));
        read.iter().any(is_its)
    };
    let ty = field.as_field(db).map(|id| &semantics::field(db, id).ty);
    let reads_elements = ty.is_some_and(|ty| ty.any(&mut |part| part != ty && is_read_into(part)));
    !inside.is_empty() && (!is_owner || reads_elements || inside.iter().any(leads_on))
}
