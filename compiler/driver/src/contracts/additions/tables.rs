//! The arrays and collections in static final fields, which a proof takes to be constant if its build writes none.

use itertools::Itertools;
use jvouch_classfile::CodeOutline;
use jvouch_semantics::model::{ClassId, FieldId, Flags};
use jvouch_semantics::tree::{Expr, ExprKind, Owner, Part, Stmt, StmtKind};
use jvouch_semantics::{self as semantics, Database, Db, File};

use super::footprint::Footprint;
use super::{Conflict, Proof};
use crate::contracts::code::{Graph, only_uses, walk_sources};
use crate::shipped::location::Location;
use crate::shipped::member::*;

/// The field that holds a table, and what the table holds.
struct Table {
    field: Member,
    contents: Location,
}

impl Table {
    fn of(db: &Database, field: Member) -> Option<Table> {
        Some(Table { field, contents: Location::contents_of(db, &semantics::field(db, field.as_field(db)?).ty)? })
    }

    /// Whether the member is the field, or a method outside the JDK that may return its object.
    fn is_given_by(&self, graph: &Graph, db: &Database, member: Member) -> bool {
        let may_return = member.methods(db).any(|it| {
            it.result.is_variable() || Location::contents_of(db, &it.result).as_ref() == Some(&self.contents)
        });
        member == self.field
            || (may_return && !is_in_jdk(db, member.class) && graph.reached(db, vec![member]).contains(&self.field))
    }

    fn may_be_written_by(&self, graph: &Graph, db: &Database, member: Member) -> bool {
        let touches = graph.code(db, member).into_iter().flat_map(|it| &it.touches);
        touches.into_iter().any(|it| it.is_write && it.location == self.contents)
            || Footprint::of_declaration(db, member).writes.includes(graph, db, &self.contents)
    }
}

/// The code of the sources that may write a table which a compiled proof took to be constant.
pub(super) fn conflicts(graph: &Graph, db: &Database, proofs: &[&Proof]) -> Vec<Conflict> {
    let relied_on = proofs.iter().flat_map(|proof| proof.tables.iter().map(|&it| (proof.of, it)));
    let is_loose = |field| proofs.iter().any(|it| it.loose_tables.contains(&field));
    let is_compiled = |class: ClassId| graph.is_proved(class) && graph.digests.sources.around(&class.0).is_none();
    let mut found = Vec::new();
    for (proved, table) in relied_on.unique_by(|it| it.1).filter_map(|(of, it)| Some((of, Table::of(db, it)?))) {
        let is_table = |expr: &Expr| match &expr.kind {
            ExprKind::Field { field, .. } => Member::field(db, *field) == table.field,
            ExprKind::Call(call) if graph.digests.sources.around(&call.method.class.0).is_none() => {
                table.is_given_by(graph, db, Member::method(db, call.method))
            }
            _ => false,
        };
        let (mut written, mut named, mut holders) = (Vec::new(), Vec::new(), Vec::new());
        walk_sources(db, &mut |holder, part| {
            holders.extend((holders.last() != Some(&holder)).then_some(holder));
            written
                .extend(operands_written(db, part).into_iter().filter(|it| is_table(it)).map(|it| (holder, it.span)));
            part.for_each_child(&mut |child| match child {
                Part::Expr(it) if !is_read(db, part, it) && is_table(it) => named.push((holder, it.span)),
                Part::Expr(it) if is_loose(table.field) && class_used_by(it).is_some_and(is_compiled) => {
                    named.push((holder, it.span))
                }
                _ => {}
            });
        });
        let may_write = || holders.iter().any(|&it| table.may_be_written_by(graph, db, it));
        let Some(&(holder, span)) = written.first().or_else(|| named.first().filter(|_| may_write())) else { continue };
        let (field, name) = (display(&table.field.class.0, &table.field.name), display(&holder.class.0, &holder.name));
        found.extend(graph.digests.top_level(holder.class).map(|added_by| Conflict {
            proved,
            added_by: added_by.into(),
            span: Some(span),
            message: format!("when nothing wrote the contents of {field}, which {name} may write or hand on"),
            note: None,
        }));
    }
    found
}

fn class_used_by(expr: &Expr) -> Option<ClassId> {
    match &expr.kind {
        ExprKind::Call(call) => Some(call.method.class),
        ExprKind::New(new) => Some(new.constructor.class),
        ExprKind::Field { field, .. } => Some(field.class),
        _ => None,
    }
}

/// Whether a client may get the table under another type, inside another object or as an argument.
pub(super) fn is_loose(db: &Database, table: Member) -> bool {
    table.as_field(db).is_some_and(|id| {
        semantics::source_files(db).iter().any(|&it| handed_on_in(db, it).contains(&id))
            && !jvouch_escape::is_confined(db, id)
    })
}

/// The static final fields whose contents the file does more with than read them or return them as they are.
#[salsa::tracked(returns(deref))]
fn handed_on_in(db: &dyn Db, file: File) -> Vec<FieldId> {
    let mut found = Vec::new();
    for owned in semantics::named_classes_in(db, file).iter().flat_map(|&it| semantics::owners(db, it)) {
        for code in &semantics::body(db, owned.owner).members {
            let result =
                if let Owner::Method(id) = code.owner { Some(&semantics::method(db, id).result) } else { None };
            code.block.walk(&mut |parent| {
                parent.for_each_child(&mut |child| {
                    let Part::Expr(table @ Expr { kind: ExprKind::Field { field, .. }, .. }) = child else { return };
                    let contents = Location::contents_of(db, &table.ty);
                    let is_kept = match parent {
                        Part::Stmt(Stmt { kind: StmtKind::Return(_), .. }) => {
                            result.is_some_and(|it| Location::contents_of(db, it) == contents)
                        }
                        Part::Expr(Expr { kind: ExprKind::Assign { target, .. }, .. }) => {
                            std::ptr::eq(&**target, table)
                        }
                        _ => is_read(db, parent, table),
                    };
                    let is_table = semantics::field(db, *field).flags.contains(Flags::STATIC | Flags::FINAL);
                    found.extend((is_table && contents.is_some() && !is_kept).then_some(*field));
                });
                true
            });
        }
    }
    found
}

fn operands_written<'a>(db: &Database, part: Part<'a>) -> Vec<&'a Expr> {
    let Part::Expr(expr) = part else { return Vec::new() };
    match &expr.kind {
        ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => match &target.kind {
            ExprKind::Element { array, .. } => vec![array],
            _ => Vec::new(),
        },
        ExprKind::Call(call) if is_in_jdk(db, call.method.class) && !semantics::is_pure(db, call.method) => {
            call.receiver.iter().collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the parent only reads the table, and gives neither it nor a view or a row of it another name.
fn is_read(db: &dyn Db, parent: Part, table: &Expr) -> bool {
    match parent {
        Part::Stmt(it) => matches!(it.kind, StmtKind::Loop(_) | StmtKind::Expr(_)),
        Part::Expr(Expr { kind: ExprKind::ArrayClone(_), .. }) => true,
        Part::Expr(Expr { kind: ExprKind::Call(call), .. }) if !semantics::is_pure(db, call.method) => false,
        Part::Expr(it) => only_uses(db, parent, table) && Location::contents_of(db, &it.ty).is_none(),
    }
}

/// A table of the proof that a compiled class may write.
pub(super) fn written_in(graph: &Graph, db: &Database, outline: &CodeOutline, proof: &Proof) -> Option<Member> {
    let named = outline.members.iter().flat_map(|it| &it.references).map(Member::compiled).unique().collect_vec();
    let is_written = |table: &Table| {
        (proof.loose_tables.contains(&table.field) && named.iter().any(|it| it.class == table.field.class)
            || named.iter().any(|&it| table.is_given_by(graph, db, it)))
            && outline.members.iter().any(|it| {
                it.name.name == CLASS_INITIALIZER || table.may_be_written_by(graph, db, Member::compiled(&it.name))
            })
    };
    proof.tables.iter().filter_map(|&it| Table::of(db, it)).find(is_written).map(|it| it.field)
}
