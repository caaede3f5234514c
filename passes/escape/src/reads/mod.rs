//! What the invariants and constraints of a class read, through fields, elements, pure methods and model fields.

mod calls;
mod specs;

use std::collections::BTreeSet;

use itertools::Itertools;
use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, body_owner, class, erasure, field, owners};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Slot, targets};
use crate::kinds::*;
use crate::regions::{Region, RegionId, Regions, Root};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads {
    pub regions: Regions,
    /// The static fields that may change, each with the first clause that reads it.
    pub statics: Vec<(FieldId, Span)>,
}

/// What the class's own static clauses read, or its own instance clauses if `is_static` is false.
pub(crate) fn reads(db: &dyn Db, id: ClassId, is_static: bool) -> &Reads {
    #[salsa::tracked]
    fn reads_query(db: &dyn Db, key: ClassKey) -> [Reads; 2] {
        // A write to one peer unpacks all of them, so there is no need to follow references.
        let is_followed = |is_static| is_static || !jvouch_contracts::has_peers(db, key.id(db));
        [false, true].map(|is_static| {
            if is_followed(is_static) { Reader::read(db, key.id(db), is_static) } else { Reads::default() }
        })
    }
    &reads_query(db, id.key(db))[usize::from(is_static)]
}

/// The objects that an expression may denote. `None` stands for the holder.
pub(crate) type Objects = BTreeSet<Option<RegionId>>;

/// A piece of code or spec that has its own scope of variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Text {
    Clauses(ClassId),
    Body(MethodId),
    /// A case of a contract, identified by its span.
    Contract(Span),
    /// The definition of a model field or state, identified by its span.
    Definition(Span),
}

/// A text, the class that contains it, and the region of its `this`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub text: Text,
    pub class: ClassId,
    pub this: Option<RegionId>,
}

pub(crate) struct Reader<'db> {
    pub db: &'db dyn Db,
    pub holder: ClassId,
    pub found: Reads,
    pub clause: Span,
    /// The objects that each variable may hold. The key `None` stands for the result.
    variables: FxHashMap<(Context, Option<LocalId>), Objects>,
    /// The contexts that have been visited in this round of the fixpoint.
    pub entered: FxHashSet<Context>,
    has_grown: bool,
}

impl<'db> Reader<'db> {
    fn read(db: &'db dyn Db, holder: ClassId, is_static: bool) -> Reads {
        let (found, variables, entered) = Default::default();
        let mut reader = Reader { db, holder, found, clause: Span::NOWHERE, variables, entered, has_grown: true };
        while std::mem::take(&mut reader.has_grown) {
            reader.entered.clear();
            for clause in binding_clauses(db, holder, is_static) {
                reader.clause = clause.span;
                reader.value(Context { text: Text::Clauses(holder), class: holder, this: None }, clause);
            }
        }
        reader.found.regions.finish();
        reader.found
    }

    pub fn variable(&mut self, context: Context, id: Option<LocalId>, added: Objects) -> Objects {
        let known = self.variables.entry((context, id)).or_default();
        let before = known.len();
        known.extend(added);
        self.has_grown |= known.len() > before;
        known.clone()
    }

    pub fn root(&mut self, root: Root, ty: &Type) -> Objects {
        let region = is_tracked(self.db, ty).then(|| Region::at(root, self.erased(ty), self.clause));
        region.map(|it| Some(self.found.regions.intern(it))).into_iter().collect()
    }

    fn erased(&self, ty: &Type) -> Type {
        if matches!(ty, Type::Spec(_)) { Type::object() } else { erasure(self.db, ty) }
    }

    /// What a slot of the objects holds.
    pub fn inside(&mut self, objects: &Objects, slot: Slot, ty: &Type) -> Objects {
        let mut found = Objects::new();
        for &object in objects.iter().filter(|_| is_tracked(self.db, ty)) {
            let parent = match (object, slot) {
                (Some(parent), _) => parent,
                (None, Slot::Content) => self.as_library_object(),
                (None, _) => {
                    found.extend(self.root(Root::Slot(slot), ty));
                    continue;
                }
            };
            let Region { root, field, .. } = self.found.regions.all[parent];
            let field = if let Slot::Field(id) = slot { Some(id) } else { field };
            let region = Region {
                field,
                is_content: !matches!(slot, Slot::Field(_)),
                ..Region::at(root, self.erased(ty), self.clause)
            };
            let child = self.found.regions.intern(region);
            self.found.regions.link(parent, slot, child);
            found.insert(Some(child));
        }
        found
    }

    fn as_library_object(&mut self) -> RegionId {
        self.found.regions.intern(Region::at(Root::Holder, Type::class(self.holder), self.clause))
    }

    /// Records a read of the objects. The holder's own fields are left out, because a write to one is made on the
    /// holder and is checked as usual.
    pub fn note(&mut self, objects: &Objects, read: HeapField) {
        for object in
            objects.iter().filter(|_| !read.is_final(self.db) || is_shown_unset(self.db, read)).collect::<Vec<_>>()
        {
            let is_inherited =
                read == HeapField::Hidden || matches!(read, HeapField::Declared(id) if is_in_jdk(self.db, id.class));
            if let Some(region) = object.or_else(|| is_inherited.then(|| self.as_library_object())) {
                self.found.regions.all[region].reads.insert(read);
            }
        }
    }

    pub fn value(&mut self, context: Context, expr: &'db Expr) -> Objects {
        match &expr.kind {
            ExprKind::This(wanted) => {
                let mut objects = Objects::from([context.this]);
                for inner in enclosing_classes(self.db, context.class).take_while(|it| it != wanted) {
                    let Some(outer) = class(self.db, inner).and_then(|it| it.outer) else { break };
                    objects = self.inside(&objects, Slot::Outer(inner), &Type::class(outer));
                }
                objects
            }
            ExprKind::Local(id) => self.local(context, *id, &expr.ty),
            ExprKind::Field { receiver, field } => {
                let objects = receiver.as_deref().map(|it| self.value(context, it));
                self.field(objects, *field, &expr.ty)
            }
            ExprKind::Element { array, index } => {
                self.value(context, index);
                let arrays = self.value(context, array);
                self.note(&arrays, HeapField::Elements(ElementKind::of_array(&array.ty)));
                self.inside(&arrays, Slot::Content, &expr.ty)
            }
            ExprKind::Call(call) => {
                let receiver = call.receiver.as_ref().map(|it| self.value(context, it)).unwrap_or_default();
                let arguments = call.arguments.iter().map(|it| self.value(context, it)).collect_vec();
                self.call(call, receiver, arguments, &expr.ty)
            }
            ExprKind::Assign { target, value } => {
                let objects = self.value(context, value);
                self.assign(context, target, objects)
            }
            ExprKind::InstanceOf { operand, pattern } => {
                let objects = self.value(context, operand);
                self.pattern(context, pattern, objects);
                Objects::new()
            }
            ExprKind::Spec(spec) => self.spec(context, spec, expr),
            ExprKind::New(_)
            | ExprKind::ArrayClone(_)
            | ExprKind::ArrayLiteral(_)
            | ExprKind::Concat(_)
            | ExprKind::Lambda(_)
            | ExprKind::Switch(_) => self.opaque(context, expr),
            _ => self.children(context, expr),
        }
    }

    /// Visits the subexpressions, and returns all the objects that they may denote.
    pub fn children(&mut self, context: Context, expr: &'db Expr) -> Objects {
        let mut objects = Objects::new();
        Part::Expr(expr).for_each_child(&mut |child| objects.extend(self.part(context, child)));
        if is_tracked(self.db, &expr.ty) { objects } else { Objects::new() }
    }

    fn part(&mut self, context: Context, part: Part<'db>) -> Objects {
        match part {
            Part::Expr(expr) => return self.value(context, expr),
            Part::Stmt(stmt) => self.statement(context, stmt),
        }
        Objects::new()
    }

    /// Visits an expression that creates an object. It may read the state of each operand, and its result may lead to
    /// any object.
    fn opaque(&mut self, context: Context, expr: &'db Expr) -> Objects {
        let parameters = if let ExprKind::Lambda(lambda) = &expr.kind { &lambda.parameters[..] } else { &[] };
        for parameter in parameters {
            let any = self.root(Root::Anywhere, &parameter.ty);
            self.variable(context, Some(parameter.id), any);
        }
        let (mut operands, mut each) = (Objects::new(), Vec::new());
        Part::Expr(expr).for_each_child(&mut |child| {
            let objects = self.part(context, child);
            if let Part::Expr(operand) = child {
                self.compare(&objects, &operand.ty, 0);
            }
            operands.extend(&objects);
            each.push(objects);
        });
        if let ExprKind::New(new) = &expr.kind
            && !operands.is_empty()
            && !is_in_jdk(self.db, new.constructor.class)
        {
            let made = self.root(Root::Anywhere, &expr.ty);
            self.enter_method(new.constructor, &made, &each[usize::from(new.outer.is_some())..]);
        }
        match &expr.kind {
            ExprKind::ArrayClone(_) => operands,
            ExprKind::Lambda(_) => Objects::new(),
            ExprKind::New(_) if operands.is_empty() => operands,
            _ => self.root(Root::Anywhere, &expr.ty),
        }
    }

    fn local(&mut self, context: Context, id: LocalId, ty: &Type) -> Objects {
        let is_captured = |id| !self.declares(context, id);
        let Some(captured) = id.captured().or_else(|| Some(id).filter(|it| is_captured(*it))) else {
            return self.variable(context, Some(id), Objects::new());
        };
        match owners(self.db, context.class).first().map(|it| body_owner(self.db, it.owner)) {
            Some(host) if host.class() != context.class => self.root(Root::Slot(Slot::Captured(host, captured)), ty),
            _ => self.root(Root::Anywhere, ty),
        }
    }

    /// Whether the variable is declared in this context. A declaration is always visited before the uses of its
    /// variable.
    fn declares(&self, context: Context, id: LocalId) -> bool {
        self.variables.contains_key(&(context, Some(id)))
    }

    fn assign(&mut self, context: Context, target: &'db Expr, objects: Objects) -> Objects {
        if let ExprKind::Local(id) = target.kind { self.variable(context, Some(id), objects) } else { objects }
    }

    fn pattern(&mut self, context: Context, pattern: &'db Pattern, objects: Objects) {
        match &pattern.kind {
            PatternKind::Type { binding, .. } => {
                binding.iter().for_each(|it| _ = self.variable(context, Some(it.id), objects.clone()))
            }
            PatternKind::Record(components) => {
                for (accessor, inner) in components {
                    let held = self.enter_method(*accessor, &objects, &[]);
                    self.pattern(context, inner, held);
                }
            }
        }
    }

    pub fn statement(&mut self, context: Context, stmt: &'db Stmt) {
        match &stmt.kind {
            StmtKind::Spec(_) => {}
            StmtKind::Local(variable, value) => {
                let objects = value.as_ref().map(|it| self.value(context, it)).unwrap_or_default();
                self.variable(context, Some(variable.id), objects);
            }
            StmtKind::Return(Some(value)) => {
                let objects = self.value(context, value);
                self.variable(context, None, objects);
            }
            StmtKind::Loop(it) if matches!(it.kind, LoopKind::ForEach(_)) => {
                let LoopKind::ForEach(each) = &it.kind else { return };
                let sources = self.value(context, &each.source);
                let elements = match (each.source.ty.element(), iteration_methods(self.db, &each.source.ty)) {
                    (None, Some([iterator, ..]))
                        if !targets(self.db, iterator, class_of(self.db, &each.source.ty)).is_empty() =>
                    {
                        self.read_all(&sources, &each.source.ty);
                        self.root(Root::Anywhere, &each.variable.ty)
                    }
                    _ => Objects::new(),
                };
                self.note(&sources, HeapField::Hidden);
                let content = self.inside(&sources, Slot::Content, &each.variable.ty);
                self.variable(context, Some(each.variable.id), &elements | &content);
                self.statement(context, &it.body);
            }
            _ => Part::Stmt(stmt).for_each_child(&mut |child| _ = self.part(context, child)),
        }
    }

    /// Records a read of the field, and returns the objects that it may hold. `objects` is `None` for a static field.
    pub fn field(&mut self, objects: Option<Objects>, id: FieldId, ty: &Type) -> Objects {
        let (db, flags) = (self.db, field(self.db, id).flags);
        if flags.contains(Flags::MODEL) {
            return self.model_field(objects.unwrap_or_else(|| [None].into()), id, ty);
        }
        let Some(objects) = objects else {
            let is_late = || {
                is_source(db, id.class)
                    && !flags.contains(Flags::ENUM_CONSTANT)
                    && jvouch_semantics::constant_value(db, id).is_none()
                    && !jvouch_contracts::is_set_first(db, id)
            };
            if (!flags.contains(Flags::FINAL) || is_late()) && self.found.statics.iter().all(|it| it.0 != id) {
                self.found.statics.push((id, self.clause));
            }
            return self.root(Root::Slot(Slot::Field(id)), ty);
        };
        self.note(&objects, HeapField::Declared(id));
        match ty {
            _ if !(is_in_jdk(db, id.class) && flags.contains(Flags::GHOST)) => {
                self.inside(&objects, Slot::Field(id), ty)
            }
            // A library's ghost field stands for the contents of its object, or for the object that it is a view of.
            Type::Spec(_) => self.inside(&objects, Slot::Content, ty),
            _ => &objects | &self.inside(&objects, Slot::Content, ty),
        }
    }
}

/// Whether other code may get an object before its final field is assigned.
fn is_shown_unset(db: &dyn Db, read: HeapField) -> bool {
    let HeapField::Declared(id) = read else { return false };
    let methods = class(db, id.class)
        .filter(|_| is_source(db, id.class) && !jvouch_contracts::has_initializer(db, id))
        .into_iter()
        .flat_map(|it| &it.methods);
    methods.filter(|it| it.is_constructor()).filter_map(|it| jvouch_core::body(db, Owner::Method(it.id))).any(|body| {
        let (mut is_shown, mut is_late) = (false, false);
        jvouch_core::walk(&body.block, &mut |stmt| {
            is_shown |= stmt.call().is_some_and(|it| it.arguments.iter().any(jvouch_contracts::is_this));
            is_late |= is_shown && matches!(&stmt.kind, jvouch_core::StmtKind::Write { place, .. } if matches!(place.kind, ExprKind::Field { field, .. } if field == id));
        });
        is_late
    })
}
