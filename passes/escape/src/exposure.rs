//! Finds the writes inside a field's object that must restore the invariants of the field's holder, and reports those
//! for which no holder is unpacked.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{Stmt, StmtKind, Value, walk_deep};
use jvouch_effects::{CallSite, Node, code_called_back};
use jvouch_semantics::model::{ClassId, Code, Diagnostic, FieldId, Flags, Span};
use jvouch_semantics::tree::{Expr, ExprKind, Owner};
use jvouch_semantics::{ClassKey, Db, FieldKey, FileRole, class, field, owners};

use crate::graph::Slot;
use crate::index::later_writes;
use crate::reads::{Reads, reads};
use crate::regions::{Region, Root};
use crate::search::{Cause, Findings, Goal, Leak, Write, search};

/// The classes whose invariants or constraints read state inside the object in a field, each with that state.
/// The holder is known to be a `receiver`. For a static field they are the classes whose static clauses do.
pub fn invariants_through(db: &dyn Db, id: FieldId, receiver: ClassId) -> &[(ClassId, Vec<HeapField>)] {
    #[salsa::tracked(returns(deref))]
    fn through_query(db: &dyn Db, key: FieldKey, receiver: ClassKey) -> Vec<(ClassId, Vec<HeapField>)> {
        let (id, receiver) = (key.id(db), receiver.id(db));
        let is_static = HeapField::Declared(id).is_static(db);
        let receiver = if extends(db, receiver, id.class) { receiver } else { id.class };
        let read_inside = |owner: ClassId| {
            let regions =
                reads(db, owner, is_static).regions.all.iter().filter(|it| it.root == Root::Slot(Slot::Field(id)));
            let state = regions.flat_map(|it| heap_fields(db, it)).sorted().dedup().collect_vec();
            (!state.is_empty()).then_some((owner, state))
        };
        bound_classes(db, (!is_static).then_some(receiver)).iter().copied().filter_map(read_inside).collect()
    }
    if !crate::kinds::is_tracked(db, &field(db, id).ty) {
        return &[];
    }
    through_query(db, id.key(db), receiver.key(db))
}

/// Whether this load of the field, or this call of its getter, leads to a write of what an invariant reads.
/// The span is that of the `Field` operand or of the call in core.
pub fn is_written_through(db: &dyn Db, id: FieldId, receiver: ClassId, span: Span) -> bool {
    let is_static = HeapField::Declared(id).is_static(db);
    invariants_through(db, id, receiver)
        .iter()
        .any(|(owner, _)| findings(db, owner.key(db))[usize::from(is_static)].unpacking.contains(&span))
}

/// The search results for the class's instance clauses, then for its static clauses.
#[salsa::tracked]
fn findings(db: &dyn Db, key: ClassKey) -> [Findings; 2] {
    let class = key.id(db);
    [false, true]
        .map(|is_static| search(db, &reads(db, class, is_static).regions, Goal::Invariants { class, is_static }))
}

/// The heap fields that are read in a region, with a library object's hidden state expanded into its fields.
fn heap_fields(db: &dyn Db, region: &Region) -> Vec<HeapField> {
    let mut fields = region.reads.iter().copied().collect_vec();
    if region.reads.contains(&HeapField::Hidden) {
        fields.extend(heap_fields_of(db, &region.ty).into_iter().filter(|it| crate::kinds::is_library_state(db, *it)));
    }
    fields
}

/// The `[exposed]` errors of the invariants and constraints that the class itself declares.
/// For a class of a dependency they are those that the sources add.
pub fn exposures(db: &dyn Db, id: ClassId) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for is_static in [false, true] {
        let read = reads(db, id, is_static);
        errors.extend(static_exposures(db, id, is_static, read));
        if read.regions.roots().next().is_some() {
            let writes = &findings(db, id.key(db))[usize::from(is_static)].writes;
            // A write to the holder's own inherited state is made on the holder, so it is checked as usual.
            let is_own = |it: &Write| {
                let region = &read.regions.all[it.region];
                region.root == Root::Holder
                    && region.is_root()
                    && it.of_this.is_some_and(|it| extends(db, it.class(), id))
            };
            let loose = writes.iter().filter(|it| !is_own(it)).filter_map(|it| Some((it.leak?, it)));
            let is_new = |(leak, write): &(Leak, &Write)| {
                is_source(db, id) || [leak.span, write.span].iter().any(|it| is_in_sources(db, *it))
            };
            let loose = loose.filter(is_new);
            let firsts = loose.unique_by(|(leak, it)| (leak.span, read.regions.all[it.region].root));
            errors.extend(firsts.map(|(leak, write)| error(db, &read.regions.all[write.region], leak, write)));
        }
    }
    errors.into_iter().unique_by(|it| it.span).collect()
}

fn is_in_sources(db: &dyn Db, span: Span) -> bool {
    span != Span::NOWHERE && span.anchor.file().role(db) == FileRole::Source
}

fn static_exposures(db: &dyn Db, id: ClassId, is_static: bool, read: &Reads) -> Vec<Diagnostic> {
    let error = |&(read, clause): &(FieldId, Span)| {
        if is_static && dependent_invariants(db, HeapField::Declared(read), None).contains(&id) {
            return None;
        }
        // A library may write its own fields, and an initializer may make an instance before it writes.
        let is_unknown = is_source(db, id)
            && (!is_source(db, read.class)
                || !is_static
                    && makes_instance(db, read.class, id)
                    && !(is_set_first(db, read) && is_written_once(db, read)));
        let write = later_writes(db, read)
            .into_iter()
            .filter(|_| !HeapField::Declared(read).is_final(db))
            .find(|it| *it != Span::NOWHERE)
            .or(is_unknown.then_some(clause))?;
        let how = if is_static { "through a method" } else { "for each object" };
        let message = format!(
            "an invariant reads the static field `{}` {how}, and a write to it is not checked",
            field(db, read).name
        );
        let (span, label) =
            if is_source(db, id) { (clause, (write, "this may write it")) } else { (write, (clause, "the invariant")) };
        let labels = (write != clause).then(|| (label.0, label.1.to_owned())).into_iter().collect();
        Some(Diagnostic { labels, ..Diagnostic::new(Code::Exposed, span, message) })
    };
    read.statics.iter().filter_map(error).collect()
}

fn is_written_once(db: &dyn Db, id: FieldId) -> bool {
    let writes = |it: &Stmt| matches!(&it.kind, StmtKind::Write { place: Expr { kind: ExprKind::Field { field, .. }, .. }, .. } if *field == id);
    let mut others = crate::field_users(db, id).iter().filter(|it| **it != Owner::Field(id));
    !others.any(|it| jvouch_core::body(db, *it).is_some_and(|it| it.has(writes)))
}

/// Whether the static initializer of a class may make an instance of `made`. A method that can be overridden may make
/// one in a later build, so the answer does not depend on what else this build holds.
pub(crate) fn makes_instance(db: &dyn Db, initialized: ClassId, made: ClassId) -> bool {
    let starts = |id| {
        let above = supertypes(db, id).iter().filter(|it| is_source(db, **it));
        above.flat_map(|it| initializers(db, *it, true)).map(|it| it.owner)
    };
    let (mut members, mut next, mut found) = (starts(initialized).collect_vec(), 0, false);
    while let Some(&member) = members.get(next).filter(|_| !found) {
        next += 1;
        let mut reached = Vec::new();
        let mut visit = |stmt: &Stmt| {
            match &stmt.kind {
                StmtKind::Initialize(used) if is_source(db, *used) => reached.extend(starts(*used)),
                StmtKind::Let(_, Value::New(new)) if is_source(db, new.class) => {
                    found |= extends(db, new.class, made);
                    // The library may call any method of an object that it is given.
                    let own = supertypes(db, new.class).iter().filter(|it| is_source(db, **it));
                    reached.extend(own.flat_map(|it| owners(db, *it)).filter(|it| !it.is_static).map(|it| it.owner));
                }
                StmtKind::Let(_, Value::Concat(parts)) => found |= parts.iter().any(|it| !is_immutable(&it.ty)),
                _ => {}
            }
            let Some(call) = stmt.call() else { return };
            let steps = CallSite::of(call).steps(db, member.class());
            for code in steps.iter().skip(1).flat_map(|it| code_called_back(db, it.node)) {
                match code {
                    Node::Method(id) if is_source(db, id.class) => reached.push(Owner::Method(id)),
                    Node::Lambda(owner, _) => reached.push(owner),
                    _ => found = true,
                }
            }
            let overriders = call.dispatch.into_iter().flat_map(|it| implementations(db, call.method, it));
            let is_open =
                call.dispatch.is_some_and(|it| class(db, it).is_some_and(|it| !it.flags.contains(Flags::FINAL)));
            found |= is_seen(db, call.method.class) && (is_open || !is_source(db, call.method.class))
                || is_function_method(db, call.method) && call.method.class.0 != ITERABLE;
            let targets = overriders.map(|it| it.1).chain([call.method]);
            reached.extend(targets.filter(|it| is_source(db, it.class)).map(Owner::Method));
        };
        jvouch_core::body(db, member).into_iter().for_each(|it| walk_deep(&it.block, &mut visit));
        members.extend(reached.into_iter().unique().filter(|it| !members.contains(it)).collect_vec());
    }
    found
}

fn describe(db: &dyn Db, region: &Region) -> String {
    let place = match (region.field, region.root) {
        (Some(id), _) | (None, Root::Slot(Slot::Field(id))) => format!("the object in `{}`", field(db, id).name),
        (None, Root::Slot(Slot::Outer(_))) => "the enclosing instance".to_owned(),
        (None, Root::Slot(_)) => "a captured object".to_owned(),
        (None, Root::Holder) => "the state that its class inherits from a library".to_owned(),
        (None, Root::Anywhere) => "an object that no field leads to".to_owned(),
    };
    if region.is_content { format!("the elements of {}", place.trim_start_matches("the object in ")) } else { place }
}

fn error(db: &dyn Db, region: &Region, leak: Leak, write: &Write) -> Diagnostic {
    let why = match leak.cause {
        Cause::LetOut => "which this lets out",
        Cause::TakenIn => "which this takes in from other code",
        Cause::Shared => "which this may share between two objects",
        Cause::Cloned => "which this clone shares",
        Cause::Captured => "which code that runs later captures here",
        Cause::Foreign => "and a write to that is not checked",
        Cause::Reentered => "which this passes to code that relies on the invariant",
        Cause::Untraced => "which has too many uses to follow",
    };
    let span = [leak.span, write.span].into_iter().find(|it| is_in_sources(db, *it)).unwrap_or(region.clause);
    let writer =
        if write.field.is_some() { "this may write it" } else { "code with no spec may write it from here on" };
    let labels = [(region.clause, "the invariant"), (write.span, writer)]
        .into_iter()
        .filter(|it| it.0 != span && it.0 != Span::NOWHERE);
    let notes = (write.field.is_none() && write.span == span && leak.cause != Cause::Untraced)
        .then(|| "code with no spec may write it".to_owned());
    Diagnostic {
        labels: labels.map(|(span, text)| (span, text.to_owned())).collect(),
        notes: notes.into_iter().collect(),
        ..Diagnostic::new(Code::Exposed, span, format!("an invariant reads {}, {why}", describe(db, region)))
    }
}
