//! Collects the unguarded state that statements read and write, named as in the body that contains them.

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_core::{Call, Operands, Stmt, StmtKind, Value, walk_deep};
use jvouch_effects::{Binding, CallSite, Node, Object, Root as EffectRoot, Step, Traits, summary};
use jvouch_semantics::model::{Constant, FieldId, Span};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner, Part};
use jvouch_semantics::{Db, field, implementation, method};
use rustc_hash::FxHashSet;

use crate::aliases::{Name, object_aliases};
use crate::forks::{Task, entry_points, is_function};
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
    /// The object that is accessed, or `None` if it may be any object.
    pub object: Option<Path>,
    /// The alias names of the object, if it is an array or a library object.
    pub names: Vec<Name>,
    /// Whether the object is passed to a library method that has no frame, and so may be written.
    pub is_lent: bool,
    pub index: Index,
    pub is_write: bool,
    pub span: Span,
    pub locks: Vec<Lock>,
}

/// Code that the statements call, whose summary may leave out which arrays and collections it uses.
pub(crate) struct Callee {
    pub node: Node,
    pub span: Span,
    pub locks: Vec<Lock>,
}

/// The state that a footprint lists. Telling whether state is guarded reads all its uses, so a search asks for little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Focus {
    Everything,
    /// The contents of arrays and collections.
    Contents,
    Field(FieldId),
    /// All that `Field` would list for some field, and the guarded uses too.
    FieldsEvenIfGuarded,
}

impl Focus {
    fn covers(self, db: &dyn Db, state: HeapField) -> bool {
        match self {
            Focus::Everything => true,
            Focus::Contents => is_contents(db, state),
            Focus::Field(id) => state == HeapField::Declared(id),
            Focus::FieldsEvenIfGuarded => matches!(state, HeapField::Declared(id) if is_seen(db, id.class)),
        }
    }
}

pub(crate) struct Footprint<'a, 'db> {
    db: &'db dyn Db,
    owner: Owner,
    held: &'a HeldLocks<'db>,
    focus: Focus,
    pub accesses: Vec<Access>,
    pub callees: Vec<Callee>,
}

impl Access {
    fn new(state: HeapField, is_write: bool, span: Span, locks: &[Lock]) -> Access {
        let (object, names, locks) = (None, Vec::new(), locks.to_vec());
        Access { state, object, names, is_lent: false, index: Index::Any, is_write, span, locks }
    }

    /// Whether the array or collection is only ever referred to by variables that are declared in the block.
    pub fn is_made_in(&self, db: &dyn Db, owner: Owner, block: &[Stmt]) -> bool {
        let mut own = FxHashSet::default();
        walk_deep(block, &mut |stmt| {
            if let StmtKind::Let(variable, _) | StmtKind::Declare(variable) = &stmt.kind {
                own.insert(Name::variable(db, owner, variable.id));
            }
        });
        !self.names.is_empty()
            && self.names.iter().all(|it| own.contains(it))
            && object_aliases(db).around(&self.names).all(|it| own.contains(&it))
    }
}

impl<'a, 'db> Footprint<'a, 'db> {
    pub fn new(db: &'db dyn Db, owner: Owner, held: &'a HeldLocks<'db>, focus: Focus) -> Self {
        Footprint { db, owner, held, focus, accesses: Vec::new(), callees: Vec::new() }
    }

    /// Returns the accesses, after adding those that callees make to objects with no path.
    pub fn finish(mut self) -> Vec<Access> {
        if !matches!(self.focus, Focus::Everything | Focus::Contents) {
            return self.accesses;
        }
        for Callee { node, span, locks } in
            std::mem::take(&mut self.callees).into_iter().unique_by(|it| (it.node, it.locks.clone()))
        {
            for site in crate::unnamed::sites_behind(self.db, node) {
                if !(site.is_locked && self.is_guarded_somewhere(site.state, node)) {
                    let access = Access::new(site.state, site.is_write, span, &locks);
                    self.accesses.push(Access { names: site.names, ..access });
                }
            }
        }
        self.accesses
    }

    /// Adds the accesses of one execution of the block, except those to objects that the block itself creates.
    pub fn run(&mut self, block: &[Stmt]) {
        let (start, mut own) = (self.accesses.len(), Vec::new());
        walk_deep(block, &mut |stmt| {
            if let StmtKind::Let(variable, _) = &stmt.kind {
                own.push(Root::Local(variable.id));
            }
            self.statement(stmt);
        });
        let is_new = |it: &Path| own.contains(&it.root) && self.held.locals.is_new(it.root);
        let is_own = |it: &Access| it.object.as_ref().is_some_and(is_new) || it.is_made_in(self.db, self.owner, block);
        let kept: Vec<Access> = self.accesses[start..].iter().filter(|it| !is_own(it)).cloned().collect();
        self.accesses.truncate(start);
        self.accesses.extend(kept);
    }

    pub fn task(&mut self, task: Task<'db>, span: Span) {
        match task {
            Task::Lambda(lambda) => self.run(&lambda.body.block),
            Task::Whole(body) => self.run(&body.block),
            Task::Stage(call) if is_seen(self.db, call.method.class) => {
                if call.arguments.iter().any(|it| crate::parallel::is_stream(self.db, &it.ty)) {
                    self.effects(Node::Method(call.method), call.receiver.as_ref(), &call.arguments, call.span, &[]);
                }
            }
            Task::Stage(call) => {
                let steps = CallSite::of(call).steps(self.db, self.owner.class()).into_iter();
                for step in steps.filter(|it| matches!(it.node, Node::ObjectMethods(_))) {
                    self.callback(step.node, call.span, &[]);
                }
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

    /// Adds the accesses that a method of an inner class makes through its enclosing instance or its captured
    /// variables. Its summary has no names for those objects, so this reads its body.
    fn inner_task(&mut self, id: jvouch_semantics::model::MethodId) {
        let (db, owner) = (self.db, Owner::Method(id));
        let Some(body) = jvouch_core::body(db, owner) else { return };
        let held = crate::entry::locks_of(db, owner, body, &[]);
        let mut inner = Footprint::new(db, owner, &held, self.focus);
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
                let names = match &place.kind {
                    ExprKind::Element { array, .. } => Name::all_of(self.db, self.owner, array),
                    _ => Vec::new(),
                };
                self.record(Access { object, names, index, ..Access::new(state, is_write, place.span, &locks) });
                true
            });
        }
        stmt.call().into_iter().for_each(|it| self.call(stmt, it, &locks));
    }

    /// The path of the operand. Unlike a lock's path, it may go through mutable fields, and then only says where the
    /// object was read from.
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
        // Lambdas that are written in the call need no summary, because their statements are part of this body.
        let is_known = is_seen(db, call.method.class) || contract(db, call.method).has_frame();
        for Step { node, binding, .. } in CallSite::of(call).steps(db, self.owner.class()) {
            match node {
                _ if binding == Binding::Call && (is_known || matches!(node, Node::Overriders(..))) => {
                    self.effects(node, call.receiver.as_ref(), &call.arguments, call.span, locks)
                }
                Node::Overriders(..) | Node::ObjectMethods(_) => self.callback(node, call.span, locks),
                Node::Implementers { of, .. } if is_functional(db, of) => self.callback(node, call.span, locks),
                _ => {}
            }
        }
        if !is_known {
            self.lend(call, locks);
        }
        if let StmtKind::Let(made, Value::New(_)) = &stmt.kind {
            let unnamed = self.accesses[start..]
                .iter_mut()
                .filter(|it| it.object.as_ref().is_some_and(|it| it.root == Root::Holder));
            unnamed.for_each(|it| it.object = Some(Path::at(Root::Local(made.id))));
        }
    }

    /// Records a write to each argument that is declared as an array or a collection, since a library method with no
    /// frame may write it.
    fn lend(&mut self, call: &Call, locks: &[Lock]) {
        let db = self.db;
        for (argument, parameter) in call.arguments.iter().zip(&method(db, call.method).parameters) {
            let is_lent =
                parameter.ty.element().is_some() || parameter.ty.class_id().is_some_and(|it| holds_elements(db, it));
            if is_lent && !crate::concurrent::is_known_concurrent(db, &self.held.locals, argument) {
                for state in heap_fields_of(db, &argument.ty).into_iter().filter(|it| is_contents(db, *it)) {
                    let (object, names) = (self.object(argument), Name::all_of(db, self.owner, argument));
                    self.record(Access { object, names, is_lent: true, ..Access::new(state, true, call.span, locks) });
                }
            }
        }
    }

    /// Records the writes of user code that a library calls back. They may be to any object.
    fn callback(&mut self, node: Node, span: Span, locks: &[Lock]) {
        self.callees.push(Callee { node, span, locks: locks.to_vec() });
        let (db, effects) = (self.db, summary(self.db, node));
        let focus = self.focus;
        for &state in effects.writes.keys().filter(|it| focus.covers(db, **it) && !is_contents(db, **it)) {
            if !(effects.traits.contains(Traits::LOCKS) && self.is_guarded_somewhere(state, node)) {
                self.record(Access::new(state, true, span, locks));
            }
        }
    }

    fn effects(&mut self, node: Node, receiver: Option<&Expr>, arguments: &[Expr], span: Span, locks: &[Lock]) {
        let (db, effects) = (self.db, summary(self.db, node));
        self.callees.push(Callee { node, span, locks: locks.to_vec() });
        for (is_write, touched) in [(true, &effects.writes), (false, &effects.reads)] {
            let focus = self.focus;
            for (&state, objects) in touched.iter().filter(|it| focus.covers(db, *it.0)) {
                for object in objects.iter() {
                    let access = Access::new(state, is_write, span, locks);
                    let Object::Path(root, way) = object else {
                        // A summary does not say which writes happen under the callee's locks, so the guards of the
                        // fields that hold the object decide.
                        let is_covered =
                            || effects.traits.contains(Traits::LOCKS) && self.is_guarded_somewhere(state, node);
                        if !is_contents(db, state) && !is_covered() {
                            self.record(access);
                        }
                        continue;
                    };
                    let (operand, start) = match root {
                        EffectRoot::Statics => (None, Some(Path::at(Root::Statics))),
                        EffectRoot::This => {
                            (receiver, receiver.map_or(Some(Path::at(Root::Holder)), |it| self.object(it)))
                        }
                        EffectRoot::Parameter(at) => {
                            let argument = arguments.get(*at as usize);
                            (argument, argument.and_then(|it| self.object(it)))
                        }
                    };
                    // A library's ghost field leads to the same object or to the one that it is a view of, so it is
                    // skipped.
                    let names = match way.iter().rfind(|it| !is_in_jdk(db, it.class)) {
                        _ if !is_contents(db, state) => Vec::new(),
                        Some(id) => vec![Name::Field(*id)],
                        None => operand.map(|it| Name::all_of(db, self.owner, it)).unwrap_or_default(),
                    };
                    // Even if the start of the path is unknown, a field along it may show that the object is guarded.
                    if start.is_some() || !self.passes_guard(way) {
                        self.record(Access { object: start.map(|it| it.then(way)), names, ..access });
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
            || self.focus != Focus::FieldsEvenIfGuarded
                && holders
                    .filter(|it| is_source(self.db, it.class))
                    .any(|it| locking(self.db, it.key(self.db)).beyond.contains(&state))
    }

    /// Whether one of the fields holds an object that a lock guards.
    fn passes_guard(&self, way: &[FieldId]) -> bool {
        self.focus != Focus::FieldsEvenIfGuarded && way.iter().any(|it| is_content_guarded(self.db, *it))
    }

    fn record(&mut self, access: Access) {
        let db = self.db;
        let is_judged_by_guard = |it: &Name| matches!(it, Name::Field(id) if is_seen(db, id.class) && locking(db, id.key(db)).beyond.contains(&access.state));
        let is_plain = match access.state {
            state if state.is_final(db) || !self.focus.covers(db, state) => false,
            _ if self.focus == Focus::FieldsEvenIfGuarded => true,
            HeapField::Declared(id) if is_seen(db, id.class) => {
                matches!(field_locking(db, id.key(db)).of_field, None | Some(Guard::Foreign(_)))
            }
            HeapField::Declared(_) | HeapField::Elements(_) => {
                is_contents(db, access.state)
                    && (access.object.is_some() || !access.names.iter().any(is_judged_by_guard))
            }
            HeapField::State(_) => true,
            HeapField::AllStates | HeapField::Hidden => false,
        };
        if is_plain && !access.object.iter().any(|it| self.passes_guard(&it.fields)) {
            self.accesses.push(access);
        }
    }
}

fn is_content_guarded(db: &dyn Db, id: FieldId) -> bool {
    is_seen(db, id.class) && !is_immutable(&field(db, id).ty) && locking(db, id.key(db)).of_content.is_some()
}

fn is_functional(db: &dyn Db, id: jvouch_semantics::model::ClassId) -> bool {
    is_function(db, &jvouch_semantics::model::Type::class(id))
        && id.0 != ITERABLE
        && entry_points(db, id).iter().any(|it| is_function_method(db, *it))
}

/// Whether the state is the contents of an array, a collection or a text buffer, as opposed to the position of an
/// iterator or the state of a stream.
pub fn is_contents(db: &dyn Db, state: HeapField) -> bool {
    match state {
        HeapField::Declared(id) => {
            !is_seen(db, id.class)
                && !state.is_final(db)
                && concurrent_class(db, id.class).is_none()
                && id.class.0 != OBJECT
                && (holds_elements(db, id.class) || crate::guards::holds_text(db, id))
        }
        other => matches!(other, HeapField::Elements(_)),
    }
}
