//! Each use of a field, or of an object inside it, with the locks that it holds.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_effects::{Binding, CallSite, Object, Root as EffectRoot, Traits, summary};
use jvouch_semantics::model::{FieldId, Flags, Span};
use jvouch_semantics::tree::{Expr, ExprKind, Owner, Part};
use jvouch_semantics::{Db, class, method};

use crate::entry::{held_on_entry, is_part_of_construction, locks_of};
use crate::held::HeldLocks;
use crate::index::{is_constructing, is_trusted};
use crate::inside::{Depth, Inside, Tracer};
use crate::locks::Lock;
use crate::paths::{Path, Root};
use crate::publication::publications;

/// What a use touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Touched {
    Field,
    /// State of the object in the field. None stands for any.
    Content(Option<HeapField>),
    /// State of an object that is reachable from the field's object.
    Beyond(Option<HeapField>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Use {
    pub touched: Touched,
    pub is_write: bool,
    pub span: Span,
    /// The held locks that are static, or reachable from the object that has the field.
    pub locks: Vec<Lock>,
    /// The held locks of that object's sole owner, such as the list that contains a node.
    pub owners_locks: Vec<Lock>,
    pub holds_any_lock: bool,
    /// Whether this is not an access itself, but lets the object escape to code that holds no lock.
    pub lets_out: bool,
    /// Whether the callee that makes this access does its own synchronization.
    pub is_synchronized: bool,
    pub member: Owner,
    pub is_specified: bool,
}

impl Use {
    fn unlock(&mut self) {
        (self.locks, self.owners_locks, self.holds_any_lock, self.lets_out) = (Vec::new(), Vec::new(), false, true);
    }
}

struct Scan<'db> {
    db: &'db dyn Db,
    id: FieldId,
    owner: Owner,
    body: &'db Body,
    held: HeldLocks<'db>,
    uses: Vec<Use>,
}

/// The uses of the field in one member, except those on objects that no other thread can reach yet.
pub(crate) fn uses_in(db: &dyn Db, id: FieldId, owner: Owner) -> Vec<Use> {
    let is_judged = is_source(db, owner.class()) && !is_trusted(db, owner);
    let Some(body) = is_judged.then(|| jvouch_core::body(db, owner)).flatten() else { return Vec::new() };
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
            (StmtKind::Write { place: Expr { kind: ExprKind::Element { array, .. }, .. }, value }, _) => {
                self.take_in(stmt, array, value)
            }
            (_, Some(call)) => {
                self.call(stmt, call);
                let is_store = contract(self.db, call.method).built_in && !contract(self.db, call.method).is_pure;
                let arguments = call.arguments.iter().zip(&method(self.db, call.method).parameters);
                for (element, _) in arguments.filter(|it| is_store && it.1.ty.is_variable()) {
                    call.receiver.iter().for_each(|it| self.take_in(stmt, it, element));
                }
            }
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
                        let first = self.uses.len();
                        match object {
                            Object::Path(start, way) if *start == root => {
                                self.touch(stmt, operand, Some(state), !way.is_empty(), is_write, call.span)
                            }
                            // User code may reach deeper into its receiver than the paths of a summary can express.
                            Object::Any
                                if root == EffectRoot::This
                                    && is_seen(self.db, call.method.class)
                                    && !state.is_open_to_libraries(self.db) =>
                            {
                                self.touch(stmt, operand, Some(state), true, is_write, call.span)
                            }
                            _ => {}
                        }
                        let is_concurrent = |it: &FieldId| crate::concurrent_class_in(self.db, *it).is_some();
                        let is_synchronized = effects.traits.contains(Traits::SYNCHRONIZES)
                            || matches!(object, Object::Path(_, way) if way.iter().any(is_concurrent));
                        self.uses[first..].iter_mut().for_each(|it| it.is_synchronized = is_synchronized);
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

    /// Records what a caller may read once a part of the field's object escapes to it. A field with its own guard is
    /// checked separately.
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
        self.uses[start..].iter_mut().for_each(Use::unlock);
    }

    /// Records that a caller keeps an alias of an array or collection that becomes an element of the field's object.
    fn take_in(&mut self, stmt: &Stmt, container: &Expr, element: &Expr) {
        let path = self.held.locals.path(self.db, element);
        let is_given = self.body.parameters.iter().any(|it| path == Some(Path::at(Root::Local(it.id))));
        if !is_given || !self.is_called_from_outside() || is_immutable(&element.ty) {
            return;
        }
        let start = self.uses.len();
        for Inside { holder, .. } in self.inside(container) {
            for state in heap_fields_of(self.db, &element.ty) {
                if crate::footprints::is_contents(self.db, state) {
                    self.record(stmt, holder.as_ref(), Touched::Beyond(Some(state)), false, element.span);
                }
            }
        }
        self.uses[start..].iter_mut().for_each(Use::unlock);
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
            is_synchronized: false,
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
                (is_constructing(db, self.owner, self.id) || is_part_of_construction(db, self.owner))
                    && !crate::starters::is_after_start(db, self.owner, self.body, stmt)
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

    /// Whether a loop repeats the statement, but not the creation of the object at `root`.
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

    /// The lock as the guard of a part, named so that the owner's subclasses share it. Returns `None` unless `holder`
    /// can have no other owner.
    fn as_owners_lock(&self, lock: &Lock, holder: Option<&Path>) -> Option<Lock> {
        let (db, Root::This(owner)) = (self.db, lock.path.root) else { return None };
        let is_owned = match holder.map(|it| it.root) {
            // An inner object has exactly one enclosing instance, so that is its only owner.
            Some(Root::This(inner)) if inner != owner => {
                jvouch_contracts::enclosing_classes(db, inner).any(|it| it == owner)
            }
            Some(Root::Statics) => false,
            Some(Root::Local(id))
                if self.is_called_from_outside() && self.body.parameters.iter().any(|it| it.id == id) =>
            {
                false
            }
            _ => crate::parts::makes_its_own(db, owner, self.id.class),
        };
        let top = supertypes(db, owner)
            .iter()
            .rfind(|it| is_source(db, **it) && class(db, **it).is_some_and(|it| !it.is_interface()));
        let root = Root::This(lock.path.fields.first().map(|it| it.class).or(top.copied())?);
        is_owned.then(|| Lock { path: Path { root, ..lock.path.clone() }, kind: lock.kind })
    }
}
