//! How the code that runs while an object or a class is being built uses one of its fields.

use jvouch_core::hierarchy::{is_in_jdk, is_source};
use jvouch_core::members::initializers;
use jvouch_core::{Call, Operands, Stmt, StmtKind, Value, body};
use jvouch_semantics::model::{ClassId, FieldId, Flags};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, class, field, method};

/// The search for a static field's readers ends after this many members.
const MOST_MEMBERS: usize = 200;

#[derive(Clone, Copy, Default)]
pub(super) struct Use {
    /// Whether it may read the field before it has set it.
    pub reads: bool,
    pub writes: bool,
    /// Whether it writes the field on every run that completes.
    pub sets: bool,
}

/// Whether the receiver is `this`, or a variable of the member that always holds it.
pub(super) fn is_own(db: &dyn Db, member: Owner, receiver: Option<&Expr>) -> bool {
    match receiver.map(|it| &it.kind) {
        None | Some(ExprKind::This(_)) => true,
        Some(ExprKind::Local(id)) => body(db, member).is_some_and(|body| {
            copies(&body.block, |it| matches!(it, ExprKind::This(_))).contains(id) && !body.reassigned().contains(id)
        }),
        Some(_) => false,
    }
}

/// The variables that are declared with the original, or with another copy of it, as their value.
fn copies(block: &[Stmt], is_original: impl Fn(&ExprKind) -> bool) -> Vec<LocalId> {
    let mut found = Vec::new();
    jvouch_core::walk_deep(block, &mut |stmt| {
        if let StmtKind::Let(variable, Value::Operand(Expr { kind, .. })) = &stmt.kind
            && (is_original(kind) || matches!(kind, ExprKind::Local(id) if found.contains(id)))
        {
            found.push(variable.id);
        }
    });
    found
}

pub(super) fn is_static(db: &dyn Db, id: FieldId) -> bool {
    field(db, id).flags.contains(Flags::STATIC)
}

/// Whether the callee can use the field: any code for a static one, and else the object's own methods.
pub(super) fn may_use(db: &dyn Db, caller: Owner, call: &Call, id: FieldId) -> bool {
    let is_on_this = call.method.class == id.class && is_own(db, caller, call.receiver.as_ref());
    is_source(db, call.method.class) && is_static(db, id) || is_on_this && !method(db, call.method).is_constructor()
}

/// Whether the lambda in the variable is called by the statements that follow it, as one that is given to `forEach` or
/// to a stream is. A method of the JDK that makes a function, a thread or a task only keeps it.
pub(super) fn is_run_at_once(db: &dyn Db, lambda: LocalId, later: &[Stmt]) -> bool {
    let names = copies(later, |it| *it == ExprKind::Local(lambda));
    let is_it = |it: &Expr| matches!(it.kind, ExprKind::Local(id) if id == lambda || names.contains(&id));
    later.iter().filter_map(Stmt::call).any(|call| {
        let (declared, package) = (method(db, call.method), class(db, call.method.class).map(|it| it.package));
        let walks = is_in_jdk(db, call.method.class)
            && !declared.is_constructor()
            && declared.result.class_id().is_none_or(|it| it.0 != "java/util/Comparator")
            && (call.method.class.0 == "java/lang/Iterable" || package.is_some_and(|it| WALKING.contains(&&*it)));
        let mut passed = call.arguments.iter().zip(&declared.parameters);
        call.receiver.as_ref().is_some_and(is_it) || walks && passed.any(|it| is_it(it.0) && !it.1.ty.is_variable())
    })
}

/// The packages of the collections, `Optional` and the streams.
const WALKING: [&str; 2] = ["java.util", "java.util.stream"];

pub(super) fn use_of(db: &dyn Db, owner: Owner, id: FieldId) -> Use {
    Scan { db, id, member: owner, seen: Vec::new() }.member(owner)
}

struct Scan<'db> {
    db: &'db dyn Db,
    id: FieldId,
    /// The member that is being read.
    member: Owner,
    seen: Vec<Owner>,
}

impl Scan<'_> {
    fn member(&mut self, owner: Owner) -> Use {
        if self.seen.contains(&owner) || self.seen.len() >= MOST_MEMBERS {
            return Use::default();
        }
        self.seen.push(owner);
        let outer = std::mem::replace(&mut self.member, owner);
        let found = body(self.db, owner).map(|it| self.block(&it.block)).unwrap_or_default();
        self.member = outer;
        found
    }

    fn is_field(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Field { field, receiver } if *field == self.id && is_own(self.db, self.member, receiver.as_deref()))
    }

    fn mentions_field(&self, expr: &Expr) -> bool {
        Part::Expr(expr).has_expr(&mut |it| self.is_field(it))
    }

    fn block(&mut self, block: &[Stmt]) -> Use {
        let (mut found, mut is_set, mut may_have_left) = (Use::default(), false, false);
        for (index, stmt) in block.iter().enumerate() {
            let inner = self.statement(stmt, &block[index + 1..]);
            found.reads |= inner.reads && !is_set;
            found.writes |= inner.writes;
            found.sets |= inner.sets && !may_have_left;
            // Lazy initialization tests the field, and sets it if it is null.
            let is_lazy = matches!(&stmt.kind, StmtKind::If { condition, .. } if self.mentions_field(condition));
            is_set |= inner.sets
                || inner.writes
                    && (is_lazy
                        || matches!(
                            stmt.kind,
                            StmtKind::Block(..)
                                | StmtKind::Catch { .. }
                                | StmtKind::Finally(_)
                                | StmtKind::Monitor { .. }
                        ));
            jvouch_core::walk(std::slice::from_ref(stmt), &mut |it| {
                may_have_left |= matches!(it.kind, StmtKind::Return(_))
            });
        }
        found
    }

    fn statement(&mut self, stmt: &Stmt, later: &[Stmt]) -> Use {
        let db = self.db;
        let own = match (&stmt.kind, stmt.call()) {
            (StmtKind::Write { place, .. }, _) if self.is_field(place) => {
                return Use { reads: false, writes: true, sets: true };
            }
            // A null test is no read, since that is how code finds that the field is not set yet.
            (StmtKind::If { then, otherwise, .. }, _) => {
                let (one, other) = (self.block(then), self.block(otherwise));
                return Use { sets: one.sets && other.sets, ..one.or(other) };
            }
            (StmtKind::Let(variable, Value::Lambda(lambda)), _) if is_run_at_once(db, variable.id, later) => {
                return Use { reads: self.block(&lambda.body.block).reads, ..Use::default() };
            }
            (StmtKind::Initialize(used), _)
                if is_static(db, self.id) && *used != self.id.class && is_source(db, *used) =>
            {
                self.initializers(*used, true)
            }
            (StmtKind::InstanceInitializers, _) if is_static(db, self.id) => {
                self.initializers(self.member.class(), false)
            }
            (_, Some(call)) if may_use(db, self.member, call, self.id) => {
                let called = self.member(Owner::Method(call.method));
                Use { sets: called.sets && call.dispatch.is_none(), ..called }
            }
            _ => Use::default(),
        };
        let reads = stmt.operands().into_iter().any(|it| self.mentions_field(it));
        let inside = stmt.blocks().into_iter().map(|it| self.block(it)).fold(Use::default(), Use::or);
        Use { reads: reads || own.reads || inside.reads, writes: own.writes || inside.writes, sets: own.sets }
    }

    fn initializers(&mut self, class: ClassId, is_static: bool) -> Use {
        initializers(self.db, class, is_static)
            .into_iter()
            .map(|it| self.member(it.owner))
            .fold(Use::default(), Use::or)
    }
}

impl Use {
    /// The use by code that runs one of the two, or neither.
    fn or(self, other: Use) -> Use {
        Use { reads: self.reads || other.reads, writes: self.writes || other.writes, sets: false }
    }
}
