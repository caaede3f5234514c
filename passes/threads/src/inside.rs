//! The operands that are, or were reached from, the object in a field.

use jvouch_contracts::{class_of, contract, element_test, holds_elements, is_immutable, is_in_jdk, shared_by_result};
use jvouch_core::{Call, StmtKind, Value, walk_deep};
use jvouch_effects::{Node, Object, Root as EffectRoot, summary};
use jvouch_semantics::model::{ClassId, FieldId, Flags, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, method};

use crate::paths::{Locals, Path, Root, uncast};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// The object itself, or a view of it.
    Content,
    /// An iterator, an entry or a stream, which accesses the object on every call.
    Cursor,
    Beyond,
    /// An element that was taken out of it.
    Removed,
}

pub(crate) struct Inside {
    pub holder: Option<Path>,
    pub depth: Depth,
}

pub(crate) struct Tracer<'a, 'db> {
    pub db: &'db dyn Db,
    pub id: FieldId,
    pub locals: &'a Locals<'db>,
    pub seen: Vec<LocalId>,
}

impl Tracer<'_, '_> {
    pub fn inside(&mut self, operand: &Expr) -> Vec<Inside> {
        match &uncast(operand).kind {
            _ if is_immutable(&operand.ty) => Vec::new(),
            ExprKind::Field { receiver, field } if *field == self.id => {
                vec![Inside { holder: self.locals.holder(self.db, receiver.as_deref()), depth: Depth::Content }]
            }
            ExprKind::Field { receiver: Some(object), .. } | ExprKind::Element { array: object, .. } => {
                self.below(object, |it| if it == Depth::Removed { it } else { Depth::Beyond })
            }
            ExprKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().flat_map(|it| self.inside(it)).collect()
            }
            ExprKind::Local(id) if !self.seen.contains(id) => {
                self.seen.push(*id);
                let (first, later) = self.locals.sources(*id);
                let mut found: Vec<Inside> = later.iter().flat_map(|it| self.inside(it)).collect();
                match first {
                    Some(Value::Operand(value)) => found.extend(self.inside(value)),
                    Some(Value::Call(call)) => found.extend(self.result(call, &operand.ty)),
                    _ => {}
                }
                found
            }
            _ => Vec::new(),
        }
    }

    fn below(&mut self, object: &Expr, step: impl Fn(Depth) -> Depth) -> Vec<Inside> {
        self.inside(object).into_iter().map(|it| Inside { depth: step(it.depth), ..it }).collect()
    }

    fn result(&mut self, call: &Call, ty: &Type) -> Vec<Inside> {
        let (db, declared) = (self.db, method(self.db, call.method));
        let (effects, is_built_in) = (summary(db, Node::Method(call.method)), contract(db, call.method).built_in);
        let is_getter = |it: &Object| matches!(it, Object::Path(EffectRoot::This | EffectRoot::Statics, way) if way[..] == [self.id]);
        if effects.returns.iter().any(is_getter) {
            let holder = call.receiver.as_ref().map_or(Some(Path::at(Root::Statics)), |it| self.locals.path(db, it));
            return vec![Inside { holder, depth: Depth::Content }];
        }
        let is_view = is_built_in && !shared_by_result(db, call.method).is_empty();
        let is_copy =
            declared.result.class_id().map_or(declared.result.element().is_some(), |it| holds_elements(db, it));
        let is_new =
            if is_built_in { is_copy && !is_view } else { effects.returns.iter().all(|it| *it == Object::Fresh) };
        let is_cursor = class_of(db, ty).is_some_and(|it| {
            is_in_jdk(db, it)
                && !holds_elements(db, it)
                && (element_test(db, it).is_some() || points_at_collection(db, it))
        });
        let stores = declared.parameters.iter().any(|it| it.ty.is_variable() || crate::forks::is_function(db, &it.ty));
        let is_own_write =
            |it: &jvouch_effects::Objects| it.iter().any(|it| matches!(it, Object::Path(EffectRoot::This, _)));
        let removes =
            is_built_in && !stores && !contract(db, call.method).is_pure && effects.writes.values().any(is_own_write);
        let source = call.receiver.as_ref().or(call.arguments.first().filter(|_| is_view || is_built_in && is_cursor));
        source.filter(|_| !is_new).map_or(Vec::new(), |it| {
            self.below(it, |depth| match depth {
                Depth::Content | Depth::Cursor if is_cursor => Depth::Cursor,
                Depth::Content if removes => Depth::Removed,
                Depth::Removed => depth,
                _ if is_view => depth,
                _ => Depth::Beyond,
            })
        })
    }
}

/// Whether the class's spec has a ghost field for the collection behind an instance, as an iterator's does.
fn points_at_collection(db: &dyn Db, id: ClassId) -> bool {
    let fields = jvouch_contracts::supertypes(db, id)
        .iter()
        .filter_map(|it| jvouch_semantics::class(db, *it))
        .flat_map(|it| &it.fields);
    let is_collection = |it: ClassId| holds_elements(db, it) || it.0 == jvouch_contracts::ITERABLE;
    fields
        .into_iter()
        .any(|it| it.flags.contains(Flags::GHOST | Flags::FINAL) && it.ty.class_id().is_some_and(is_collection))
}

/// Whether the member creates an alias of the field's object, or of a view of it.
pub(crate) fn hands_on(db: &dyn Db, member: Owner, id: FieldId) -> bool {
    let Some(body) = jvouch_core::body(db, member) else { return false };
    let (locals, mut found) = (Locals::of(body), false);
    let is_it = |operand: &Expr| {
        let inside = Tracer { db, id, locals: &locals, seen: Vec::new() }.inside(operand);
        inside.iter().any(|it| matches!(it.depth, Depth::Content | Depth::Cursor))
    };
    walk_deep(&body.block, &mut |stmt| {
        found |= match (&stmt.kind, stmt.call()) {
            (StmtKind::Write { place, value }, _) => {
                is_it(value) || matches!(place.kind, ExprKind::Field { field, .. } if field == id)
            }
            (StmtKind::Return(Some(value)), _) => is_it(value),
            (StmtKind::Let(_, Value::ArrayLiteral(elements)), _) => elements.iter().any(is_it),
            (_, Some(call)) => {
                let mut arguments = call.arguments.iter().zip(&method(db, call.method).parameters);
                arguments.any(|it| (!contract(db, call.method).built_in || it.1.ty.is_variable()) && is_it(it.0))
            }
            _ => false,
        }
    });
    found
}
