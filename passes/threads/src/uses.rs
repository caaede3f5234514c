//! Each use of a field, or of an object inside it, with the locks that it holds.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, Stmt, StmtKind, Value, walk, walk_deep};
use jvouch_effects::{Binding, CallSite, Object, Root as EffectRoot, Traits, summary};
use jvouch_semantics::Db;
use jvouch_semantics::model::{FieldId, Span};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};

use crate::entry::{held_on_entry, is_part_of_construction, locks_of};
use crate::held::HeldLocks;
use crate::index::{is_constructing, is_trusted};
use crate::locks::Lock;
use crate::paths::{Path, Root, uncast};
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
    pub holds_any_lock: bool,
    pub is_specified: bool,
}

/// An operand that is, or was reached from, the object in the field of a holder.
struct Inside {
    holder: Option<Path>,
    is_content: bool,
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
        for (root, operand) in operands.filter(|it| !self.inside(it.1, &mut Vec::new()).is_empty()).collect::<Vec<_>>()
        {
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
        for Inside { holder, is_content } in self.inside(object, &mut Vec::new()) {
            let touched = if is_content && !is_further { Touched::Content(state) } else { Touched::Beyond(state) };
            self.record(stmt, holder.as_ref(), touched, is_write, span);
        }
    }

    fn inside(&self, operand: &Expr, seen: &mut Vec<LocalId>) -> Vec<Inside> {
        let further =
            |all: Vec<Inside>| all.into_iter().map(|it| Inside { is_content: false, ..it }).collect::<Vec<_>>();
        match &uncast(operand).kind {
            _ if is_immutable(&operand.ty) => Vec::new(),
            ExprKind::Field { receiver, field } if *field == self.id => {
                vec![Inside { holder: self.held.locals.holder(self.db, receiver.as_deref()), is_content: true }]
            }
            ExprKind::Field { receiver: Some(object), .. } | ExprKind::Element { array: object, .. } => {
                further(self.inside(object, seen))
            }
            ExprKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().flat_map(|it| self.inside(it, seen)).collect()
            }
            ExprKind::Local(id) if !seen.contains(id) => {
                seen.push(*id);
                let (first, later) = self.held.locals.sources(*id);
                let mut found: Vec<Inside> = later.iter().flat_map(|it| self.inside(it, seen)).collect();
                match first {
                    Some(Value::Operand(value)) => found.extend(self.inside(value, seen)),
                    Some(Value::Call(call)) if !self.makes_its_result(call) => {
                        let from = call.receiver.iter().flat_map(|it| self.inside(it, seen)).collect();
                        let is_view = contract(self.db, call.method).built_in
                            && !shared_by_result(self.db, call.method).is_empty();
                        found.extend(if is_view { from } else { further(from) });
                    }
                    _ => {}
                }
                found
            }
            _ => Vec::new(),
        }
    }

    /// Whether the result is a new array or collection. A new iterator or stream still leads to the elements.
    fn makes_its_result(&self, call: &Call) -> bool {
        let result = &jvouch_semantics::method(self.db, call.method).result;
        let is_copy = result.class_id().map_or(result.element().is_some(), |it| holds_elements(self.db, it));
        let returns = &summary(self.db, jvouch_effects::Node::Method(call.method)).returns;
        match contract(self.db, call.method).built_in {
            true => is_copy && shared_by_result(self.db, call.method).is_empty(),
            false => returns.iter().all(|it| *it == Object::Fresh),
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
                is_constructing(db, self.owner, self.id) || is_part_of_construction(db, self.owner)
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
}
