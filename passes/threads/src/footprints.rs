//! The unguarded state that statements touch, in the names of the body that they stand in.

use jvouch_contracts::*;
use jvouch_core::{Call, Operands, Stmt, StmtKind, Value, walk_deep};
use jvouch_effects::{Binding, CallSite, Node, Object, Root as EffectRoot, Step, Traits, summary};
use jvouch_semantics::model::{ClassId, Constant, FieldId, Span};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Part};
use jvouch_semantics::{Db, field, implementation};

use crate::forks::{Task, entry_points};
use crate::guards::{Guard, field_locking, locking};
use crate::held::HeldLocks;
use crate::locks::Lock;
use crate::paths::{Path, Root, uncast};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Index {
    Any,
    Constant(i64),
    Variable(LocalId),
}

#[derive(Clone)]
pub(crate) struct Access {
    pub state: HeapField,
    /// None where it may be any.
    pub object: Option<Path>,
    pub index: Index,
    pub is_write: bool,
    pub span: Span,
    pub locks: Vec<Lock>,
}

pub(crate) struct Footprint<'a, 'db> {
    pub db: &'db dyn Db,
    pub class: ClassId,
    pub held: &'a HeldLocks<'db>,
    pub accesses: Vec<Access>,
}

impl<'db> Footprint<'_, 'db> {
    pub fn task(&mut self, task: Task<'db>, span: Span) {
        match task {
            Task::Lambda(lambda) => {
                let (start, mut own) = (self.accesses.len(), Vec::new());
                walk_deep(&lambda.body.block, &mut |stmt| {
                    own.extend(if let StmtKind::Let(variable, _) = &stmt.kind {
                        Some(Root::Local(variable.id))
                    } else {
                        None
                    });
                    self.statement(stmt);
                });
                // Each run of the task has objects of its own.
                let is_own = |it: &Path| own.contains(&it.root) && self.held.locals.is_new(it.root);
                let kept =
                    self.accesses.split_off(start).into_iter().filter(|it| !it.object.as_ref().is_some_and(is_own));
                self.accesses.extend(kept.collect::<Vec<_>>());
            }
            Task::Any(class) => {
                for id in entry_points(self.db, class) {
                    self.effects(Node::Overriders(id, class), None, &[], span, &[]);
                }
            }
            Task::Object(object) => {
                let made = if let Some((_, Value::New(new))) = self.held.locals.value(object) {
                    Some(new.class)
                } else {
                    None
                };
                let Some(known) = made.or(class_of(self.db, &object.ty)) else { return };
                for id in entry_points(self.db, known) {
                    let node = match made.and_then(|it| implementation(self.db, it, id)) {
                        Some(own) if !is_source(self.db, own.class) => continue,
                        Some(own) => {
                            self.inner_task(own);
                            Node::Method(own)
                        }
                        None => Node::Overriders(id, known),
                    };
                    self.effects(node, Some(object), &[], span, &[]);
                }
            }
        }
    }

    /// A summary has no name for an object that an inner class reaches through its enclosing instance, or has captured.
    fn inner_task(&mut self, id: jvouch_semantics::model::MethodId) {
        let (db, owner) = (self.db, jvouch_semantics::tree::Owner::Method(id));
        let Some(body) = jvouch_core::body(db, owner) else { return };
        let held = crate::entry::locks_of(db, owner, body, &[]);
        let mut inner = Footprint { db, class: id.class, held: &held, accesses: Vec::new() };
        walk_deep(&body.block, &mut |stmt| inner.statement(stmt));
        let is_outer = |it: &Path| match it.root {
            Root::This(class) => class != id.class,
            Root::Local(local) => jvouch_core::captured_locals(db, id.class).contains(&local),
            _ => false,
        };
        self.accesses.extend(inner.accesses.into_iter().filter(|it| it.object.as_ref().is_some_and(is_outer)));
    }

    pub fn statement(&mut self, stmt: &Stmt) {
        let written = if let StmtKind::Write { place, .. } = &stmt.kind { Some(place) } else { None };
        let locks = self.held.before(stmt);
        for operand in stmt.operands() {
            Part::Expr(operand).walk(&mut |part| {
                let Part::Expr(place) = part else { return true };
                let (state, object, index) = match &place.kind {
                    ExprKind::Field { receiver, field } => {
                        let object = receiver.as_deref().map_or(Some(Path::at(Root::Statics)), |it| self.object(it));
                        (HeapField::Declared(*field), object, Index::Any)
                    }
                    ExprKind::Element { array, index } => {
                        (HeapField::Elements(ElementKind::of_array(&array.ty)), self.object(array), self.index(index))
                    }
                    _ => return true,
                };
                let is_write = written.is_some_and(|it| std::ptr::eq(it, place));
                self.record(Access { state, object, index, is_write, span: place.span, locks: locks.clone() });
                true
            });
        }
        stmt.call().into_iter().for_each(|it| self.call(stmt, it, &locks));
    }

    /// Unlike a lock, an object may be named through fields that change: the name then only tells where it was found.
    fn object(&self, operand: &Expr) -> Option<Path> {
        match (&uncast(operand).kind, self.held.locals.value(operand)) {
            (ExprKind::Field { receiver: None, field }, _) => Some(Path::at(Root::Statics).then(&[*field])),
            (ExprKind::Field { receiver: Some(receiver), field }, _) => Some(self.object(receiver)?.then(&[*field])),
            (_, Some((_, Value::Operand(value)))) => {
                self.object(value).or_else(|| self.held.locals.path(self.db, operand))
            }
            _ => self.held.locals.path(self.db, operand),
        }
    }

    fn index(&self, operand: &Expr) -> Index {
        match operand.kind {
            ExprKind::Constant(Constant::Integer(value)) => Index::Constant(value),
            ExprKind::Local(id) if self.held.locals.sources(id).1.is_empty() => Index::Variable(id),
            _ => Index::Any,
        }
    }

    fn call(&mut self, stmt: &Stmt, call: &Call, locks: &[Lock]) {
        let db = self.db;
        let is_concurrent = |it: &Expr| crate::concurrent::is_known_concurrent(db, &self.held.locals, it);
        if operation(db, call.method).is_some()
            || contract(db, call.method).built_in && call.receiver.iter().any(is_concurrent)
        {
            return;
        }
        let start = self.accesses.len();
        // The lambdas that are written in the call are statements of this body too.
        for Step { node, .. } in
            CallSite::of(call).steps(db, self.class).into_iter().filter(|it| it.binding == Binding::Call)
        {
            if is_seen(db, call.method.class)
                || contract(db, call.method).has_frame()
                || matches!(node, Node::Overriders(..))
            {
                self.effects(node, call.receiver.as_ref(), &call.arguments, call.span, locks);
            }
        }
        if let StmtKind::Let(made, Value::New(_)) = &stmt.kind {
            let unnamed = self.accesses[start..]
                .iter_mut()
                .filter(|it| it.object.as_ref().is_some_and(|it| it.root == Root::Holder));
            unnamed.for_each(|it| it.object = Some(Path::at(Root::Local(made.id))));
        }
    }

    fn effects(&mut self, node: Node, receiver: Option<&Expr>, arguments: &[Expr], span: Span, locks: &[Lock]) {
        let effects = summary(self.db, node);
        for (is_write, touched) in [(true, &effects.writes), (false, &effects.reads)] {
            for (&state, objects) in touched {
                for object in objects.iter() {
                    let object = match object {
                        Object::Path(EffectRoot::Statics, way) => Some(Path::at(Root::Statics).then(way)),
                        Object::Path(EffectRoot::This, way) => {
                            receiver.map_or(Some(Path::at(Root::Holder)), |it| self.object(it)).map(|it| it.then(way))
                        }
                        Object::Path(EffectRoot::Parameter(at), way) => {
                            arguments.get(*at as usize).and_then(|it| self.object(it)).map(|it| it.then(way))
                        }
                        _ => None,
                    };
                    // A summary does not say which of its writes a lock of the callee covers, so the guards of its holders do.
                    let is_covered = object.is_none()
                        && effects.traits.contains(Traits::LOCKS)
                        && self.is_guarded_somewhere(state, node);
                    if !is_covered {
                        self.record(Access { state, object, index: Index::Any, is_write, span, locks: locks.to_vec() });
                    }
                }
            }
        }
    }

    fn is_guarded_somewhere(&self, state: HeapField, node: Node) -> bool {
        let effects = summary(self.db, node);
        let holders =
            effects.reads.keys().filter_map(|it| if let HeapField::Declared(id) = it { Some(*id) } else { None });
        effects.traits.contains(Traits::READS_ANYTHING) && !state.is_static(self.db)
            || holders
                .filter(|it| is_source(self.db, it.class))
                .any(|it| locking(self.db, it.key(self.db)).beyond.contains(&state))
    }

    fn record(&mut self, access: Access) {
        let db = self.db;
        let is_guarded = |id: &FieldId| {
            is_seen(db, id.class) && !is_immutable(&field(db, *id).ty) && locking(db, id.key(db)).of_content.is_some()
        };
        let is_plain = match access.state {
            state if state.is_final(db) => false,
            HeapField::Declared(id) if is_seen(db, id.class) => {
                matches!(field_locking(db, id.key(db)).of_field, None | Some(Guard::Foreign(_)))
            }
            // Of a library's state, only that of an object with a name is judged.
            HeapField::Declared(id) => {
                access.object.is_some()
                    && concurrent_class(db, id.class).is_none()
                    && id.class.0 != OBJECT
                    && is_modelled(db, id)
            }
            HeapField::Elements(_) => access.object.is_some(),
            HeapField::State(_) => true,
            HeapField::AllStates | HeapField::Hidden => false,
        };
        if is_plain && !access.object.iter().flat_map(|it| &it.fields).any(is_guarded) {
            self.accesses.push(access);
        }
    }
}

/// Whether it is the contents of a collection or a text, and not the position of a cursor or the state of a stream.
fn is_modelled(db: &dyn Db, id: FieldId) -> bool {
    holds_elements(db, id.class) || crate::guards::holds_text(db, id)
}
