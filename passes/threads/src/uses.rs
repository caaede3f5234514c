//! Each use of a field, or of an object inside it, with the locks that it holds.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_effects::{Binding, CallSite, Object, Root as EffectRoot, Traits, summary};
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Parameter, Span};
use jvouch_semantics::tree::{Expr, ExprKind, Owner, Part};
use jvouch_semantics::{Db, body_owner, class, method};

use crate::entry::{held_on_entry, is_part_of_construction, locks_of};
use crate::held::HeldLocks;
use crate::index::{is_constructing, is_trusted};
use crate::inside::{Depth, Inside, Tracer};
use crate::locks::Lock;
use crate::paths::{Path, Root};
use crate::publication::publications;

/// What a use touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Touched {
    Field,
    /// State of the object in the field. None stands for any.
    Content(Option<HeapField>),
    /// State of an object that is reached from there.
    Beyond(Option<HeapField>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub touched: Touched,
    pub is_write: bool,
    pub span: Span,
    /// Those that the field's holder leads to, and the static ones.
    pub locks: Vec<Lock>,
    /// Those of an object that has the holder to itself, as a list has its nodes.
    pub owners_locks: Vec<Lock>,
    pub holds_any_lock: bool,
    /// Whether it is no use yet, but gives the object to code that holds no lock.
    pub lets_out: bool,
    pub member: Owner,
    pub is_specified: bool,
}

struct Scan<'db> {
    db: &'db dyn Db,
    id: FieldId,
    owner: Owner,
    body: &'db Body,
    held: HeldLocks<'db>,
    uses: Vec<Use>,
}

/// Those of one member, but for the uses in objects that no other thread can reach yet.
pub(crate) fn uses_in(db: &dyn Db, id: FieldId, owner: Owner) -> Vec<Use> {
    let Some(body) = jvouch_core::body(db, owner).filter(|_| !is_trusted(db, owner)) else { return Vec::new() };
    let held = locks_of(db, owner, body, &held_on_entry(db, owner));
    let mut scan = Scan { db, id, owner, body, held, uses: Vec::new() };
    walk_deep(&body.block, &mut |stmt| scan.statement(stmt));
    scan.uses
}

impl<'db> Scan<'db> {
    fn statement(&mut self, stmt: &'db Stmt) {
        let written = if let StmtKind::Write { place, .. } = &stmt.kind { Some(place) } else { None };
        for operand in stmt.operands() {
            Part::Expr(operand).walk(&mut |part| {
                if let Part::Expr(expr) = part {
                    self.place(stmt, expr, written.is_some_and(|it| std::ptr::eq(it, expr)));
                }
                true
            });
        }
        match (&stmt.kind, stmt.call()) {
            (StmtKind::Let(_, Value::ArrayClone(array)), _) => self.touch(
                stmt,
                array,
                Some(HeapField::Elements(ElementKind::of_array(&array.ty))),
                false,
                false,
                array.span,
            ),
            (StmtKind::Return(Some(value)), _)
                if self.is_called_from_outside() && self.body.has(|it| std::ptr::eq(it, stmt)) =>
            {
                self.let_out(stmt, value)
            }
            (_, Some(call)) => self.call(stmt, call),
            _ => {}
        }
    }

    fn place(&mut self, stmt: &Stmt, place: &Expr, is_write: bool) {
        match &place.kind {
            ExprKind::Field { receiver, field } if *field == self.id => {
                let holder = self.held.locals.holder(self.db, receiver.as_deref());
                self.record(stmt, holder.as_ref(), Touched::Field, is_write, place.span);
            }
            ExprKind::Field { receiver: Some(object), field } => {
                self.touch(stmt, object, Some(HeapField::Declared(*field)), false, is_write, place.span)
            }
            ExprKind::Element { array, .. } => {
                let elements = HeapField::Elements(ElementKind::of_array(&array.ty));
                self.touch(stmt, array, Some(elements), false, is_write, place.span)
            }
            _ => {}
        }
    }

    fn call(&mut self, stmt: &Stmt, call: &Call) {
        let receiver = call.receiver.iter().map(|it| (EffectRoot::This, it));
        let operands = receiver.chain(call.arguments.iter().zip(0..).map(|(it, at)| (EffectRoot::Parameter(at), it)));
        for (root, operand) in operands.filter(|it| !self.inside(it.1).is_empty()).collect::<Vec<_>>() {
            let steps = CallSite::of(call).steps(self.db, self.owner.class());
            for effects in steps.iter().filter(|it| it.binding == Binding::Call).map(|it| summary(self.db, it.node)) {
                for (is_write, touched) in [(true, &effects.writes), (false, &effects.reads)] {
                    for (state, object) in
                        touched.iter().flat_map(|(state, all)| all.iter().map(move |it| (*state, it)))
                    {
                        match object {
                            Object::Path(start, way) if *start == root => {
                                self.touch(stmt, operand, Some(state), !way.is_empty(), is_write, call.span)
                            }
                            // The user's own code may have gone further into its receiver than a summary can say.
                            Object::Any
                                if root == EffectRoot::This
                                    && is_seen(self.db, call.method.class)
                                    && !state.is_open_to_libraries(self.db) =>
                            {
                                self.touch(stmt, operand, Some(state), true, is_write, call.span)
                            }
                            _ => {}
                        }
                    }
                }
                // A spec such as that of `iterator` or `toString` need not name what its method reads.
                if effects.traits.contains(Traits::READS_ANYTHING) || !is_seen(self.db, call.method.class) {
                    self.touch(stmt, operand, None, false, false, call.span);
                }
                let is_library = operand.ty.class_id().is_none_or(|it| !is_seen(self.db, it));
                if effects.traits.contains(Traits::OPAQUE) && is_library && !is_seen(self.db, call.method.class) {
                    for state in heap_fields_of(self.db, &operand.ty)
                        .into_iter()
                        .filter(|it| !matches!(it, HeapField::Hidden | HeapField::AllStates))
                    {
                        self.touch(stmt, operand, Some(state), false, true, call.span);
                    }
                }
            }
        }
    }

    fn touch(
        &mut self,
        stmt: &Stmt,
        object: &Expr,
        state: Option<HeapField>,
        is_further: bool,
        is_write: bool,
        span: Span,
    ) {
        for Inside { holder, depth } in self.inside(object) {
            let touched = match depth {
                Depth::Content if !is_further => Touched::Content(state),
                // A cursor's own position is not shared.
                Depth::Cursor => match state.filter(|it| jvouch_contracts::owner_field_of(self.db, *it).is_some()) {
                    None if is_write => continue,
                    shown => Touched::Content(shown),
                },
                _ => Touched::Beyond(state),
            };
            self.record(stmt, holder.as_ref(), touched, is_write, span);
        }
    }

    fn inside(&self, operand: &Expr) -> Vec<Inside> {
        Tracer { db: self.db, id: self.id, locals: &self.held.locals, seen: Vec::new() }.inside(operand)
    }

    /// Notes what a caller may read of a part of the field's object. That of a field with a guard is judged there.
    fn let_out(&mut self, stmt: &Stmt, value: &Expr) {
        let start = self.uses.len();
        for Inside { holder, depth } in self.inside(value) {
            let states = heap_fields_of(self.db, &value.ty).into_iter().map(Some);
            let touched: Vec<Touched> = match depth {
                Depth::Content => states.map(Touched::Content).collect(),
                Depth::Cursor => vec![Touched::Content(None)],
                Depth::Beyond => states.map(Touched::Beyond).collect(),
                Depth::Removed => Vec::new(),
            };
            touched.into_iter().for_each(|it| self.record(stmt, holder.as_ref(), it, false, value.span));
        }
        for it in &mut self.uses[start..] {
            (it.locks, it.owners_locks, it.holds_any_lock, it.lets_out) = (Vec::new(), Vec::new(), false, true);
        }
    }

    fn record(&mut self, stmt: &Stmt, holder: Option<&Path>, touched: Touched, is_write: bool, span: Span) {
        if holder.is_some_and(|it| self.is_unpublished(stmt, it)) {
            return;
        }
        let (held, base) =
            (self.held.before(stmt), holder.filter(|it| it.root != Root::Statics || !it.fields.is_empty()));
        let locks =
            held.iter().filter_map(|it| Some(Lock { path: it.path.seen_from(base, Root::Holder)?, kind: it.kind }));
        let is_specified = matches!(self.owner, Owner::Method(id) if is_specified(self.db, id));
        self.uses.push(Use {
            touched,
            is_write,
            span,
            locks: locks.collect(),
            owners_locks: held.iter().filter_map(|it| self.as_owners_lock(it, holder)).collect(),
            lets_out: false,
            member: self.owner,
            holds_any_lock: !held.is_empty(),
            is_specified,
        });
    }

    fn is_unpublished(&self, stmt: &Stmt, holder: &Path) -> bool {
        let (db, mut order) = (self.db, Vec::new());
        walk(&self.body.block, &mut |it| order.push(it));
        let Some(position) = order.iter().position(|it| std::ptr::eq(*it, stmt)) else { return false };
        match holder.root {
            _ if !holder.fields.is_empty() => false,
            Root::This(class) if class == self.owner.class() => {
                let forks = |it: &&Stmt| it.call().is_some_and(|it| operation(db, it.method) == Some(Operation::Fork));
                (is_constructing(db, self.owner, self.id) || is_part_of_construction(db, self.owner))
                    && !order[..position].iter().any(forks)
            }
            Root::Statics => is_constructing(db, self.owner, self.id),
            root if self.held.locals.is_new(root) => {
                let published = publications(db, self.owner.class(), self.body, &self.held.locals, root);
                let is_later = |it: &&Stmt| order[position + 1..].iter().any(|later| std::ptr::eq(*later, *it));
                published.iter().all(is_later) && (published.is_empty() || !self.is_in_loop_after(root, stmt))
            }
            _ => false,
        }
    }

    /// Whether a loop repeats the statement, but not the making of the object.
    fn is_in_loop_after(&self, root: Root, stmt: &Stmt) -> bool {
        self.body.has(|around| {
            let StmtKind::Loop(it) = &around.kind else { return false };
            let (mut repeats, mut makes) = (false, false);
            walk(&it.body, &mut |inner| {
                repeats |= std::ptr::eq(inner, stmt);
                makes |= matches!(&inner.kind, StmtKind::Let(variable, _) if Root::Local(variable.id) == root);
            });
            repeats && !makes
        })
    }

    fn is_called_from_outside(&self) -> bool {
        matches!(self.owner, Owner::Method(id) if !method(self.db, id).flags.contains(Flags::PRIVATE))
    }

    /// The lock under a name that its subclasses share, if no other object's lock stands for it at the same holder.
    fn as_owners_lock(&self, lock: &Lock, holder: Option<&Path>) -> Option<Lock> {
        let (db, Root::This(owner)) = (self.db, lock.path.root) else { return None };
        let is_owned = match holder.map(|it| it.root) {
            // An instance has one enclosing instance.
            Some(Root::This(inner)) if inner != owner => {
                jvouch_contracts::enclosing_classes(db, inner).any(|it| it == owner)
            }
            Some(Root::Statics) => false,
            Some(Root::Local(id))
                if self.is_called_from_outside() && self.body.parameters.iter().any(|it| it.id == id) =>
            {
                false
            }
            _ => makes_its_own(db, owner, self.id.class),
        };
        let top = supertypes(db, owner)
            .iter()
            .rfind(|it| is_source(db, **it) && class(db, **it).is_some_and(|it| !it.is_interface()));
        let root = Root::This(lock.path.fields.first().map(|it| it.class).or(top.copied())?);
        is_owned.then(|| Lock { path: Path { root, ..lock.path.clone() }, kind: lock.kind })
    }
}

/// Whether the owner's class makes instances of the part, and is given none.
fn makes_its_own(db: &dyn Db, owner: ClassId, part: ClassId) -> bool {
    let members = crate::index::file_of(db, owner).into_iter().flat_map(|it| crate::index::members_in(db, it));
    let makes = |it: &MethodId| method(db, *it).is_constructor() && extends(db, it.class, part);
    let takes = |it: &Parameter| {
        it.ty.any(&mut |it| it.class_id().is_some_and(|it| is_source(db, it) && extends(db, part, it)))
    };
    let open = class(db, owner).into_iter().flat_map(|it| &it.methods).filter(|it| !it.flags.contains(Flags::PRIVATE));
    members.into_iter().any(|it| jvouch_semantics::uses(db, body_owner(db, it)).calls.iter().any(makes))
        && !open.flat_map(|it| &it.parameters).any(takes)
}
