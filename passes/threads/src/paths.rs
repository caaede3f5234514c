//! Names for objects that do not change while a body runs, such as `this.lock`.

use jvouch_contracts::{HeapField, is_source};
use jvouch_core::{Body, Stmt, StmtKind, Value, walk_deep};
use jvouch_semantics::model::{ClassId, FieldId, Flags};
use jvouch_semantics::tree::{Conversion, Expr, ExprKind, LocalId, Owner};
use jvouch_semantics::{Db, FieldKey, field};
use rustc_hash::FxHashMap;

use crate::index::{is_constructing, users};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    This(ClassId),
    Local(LocalId),
    /// The first field is static.
    Statics,
    Class(ClassId),
    /// In a guard: the object whose field is guarded.
    Holder,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub root: Root,
    pub fields: Vec<FieldId>,
}

impl Path {
    pub(crate) fn at(root: Root) -> Path {
        Path { root, fields: Vec::new() }
    }

    pub(crate) fn then(&self, fields: &[FieldId]) -> Path {
        Path { root: self.root, fields: [&self.fields, fields].concat() }
    }

    /// This path relative to `base`, with `root` standing for `base`. A static path is returned unchanged.
    pub(crate) fn seen_from(&self, base: Option<&Path>, root: Root) -> Option<Path> {
        let relative = base.filter(|it| it.root == self.root).and_then(|it| self.fields.strip_prefix(&it.fields[..]));
        match relative {
            Some(fields) => Some(Path { root, fields: fields.to_vec() }),
            None => matches!(self.root, Root::Statics | Root::Class(_)).then(|| self.clone()),
        }
    }
}

/// Where the variables of a body, and of its lambdas, get their values.
#[derive(Default)]
pub struct Locals<'db> {
    first: FxHashMap<LocalId, &'db Value>,
    later: FxHashMap<LocalId, Vec<&'db Expr>>,
}

impl<'db> Locals<'db> {
    pub fn of(body: &'db Body) -> Locals<'db> {
        let mut locals = Locals::default();
        walk_deep(&body.block, &mut |stmt| match &stmt.kind {
            StmtKind::Let(variable, value) => _ = locals.first.insert(variable.id, value),
            StmtKind::Assign(id, value) => locals.later.entry(*id).or_default().push(value),
            _ => {}
        });
        locals
    }

    /// The variable behind the operand and its value, if it is never reassigned. Copies are followed to their source.
    pub fn value(&self, operand: &Expr) -> Option<(LocalId, &'db Value)> {
        let ExprKind::Local(id) = uncast(operand).kind else { return None };
        match self.first.get(&id).filter(|_| !self.later.contains_key(&id))? {
            Value::Operand(copied) if matches!(uncast(copied).kind, ExprKind::Local(_)) => self.value(copied),
            value => Some((id, value)),
        }
    }

    /// The variable's initial value, and the operands that are later assigned to it.
    pub fn sources(&self, id: LocalId) -> (Option<&'db Value>, &[&'db Expr]) {
        (self.first.get(&id).copied(), self.later.get(&id).map_or(&[], Vec::as_slice))
    }

    /// Whether the root is a variable that holds an object which this body has made.
    pub(crate) fn is_new(&self, root: Root) -> bool {
        use Value::*;
        let Root::Local(id) = root else { return false };
        !self.later.contains_key(&id)
            && matches!(self.first.get(&id), Some(New(_) | NewArray(_) | ArrayLiteral(_) | ArrayClone(_)))
    }

    /// Whether the operand names the same object throughout the body.
    pub fn is_fixed(&self, db: &dyn Db, operand: &Expr) -> bool {
        self.path(db, operand).is_some_and(|it| !matches!(it.root, Root::Local(id) if self.later.contains_key(&id)))
    }

    pub fn path(&self, db: &dyn Db, operand: &Expr) -> Option<Path> {
        Some(match &uncast(operand).kind {
            ExprKind::This(class) => Path::at(Root::This(*class)),
            ExprKind::ClassLiteral(ty) => Path::at(Root::Class(ty.class_id()?)),
            ExprKind::Local(id) => {
                let copied = match self.first.get(id).filter(|_| !self.later.contains_key(id)) {
                    Some(Value::Operand(copied)) => self.path(db, copied),
                    _ => None,
                };
                let is_fixed = |it: &Path| !matches!(it.root, Root::Local(root) if self.later.contains_key(&root));
                copied.filter(is_fixed).unwrap_or(Path::at(Root::Local(*id)))
            }
            ExprKind::Field { receiver, field } if is_stable(db, *field) => {
                self.holder(db, receiver.as_deref())?.then(&[*field])
            }
            _ => return None,
        })
    }

    /// The path of a field's receiver, or the root of the statics if there is no receiver.
    pub(crate) fn holder(&self, db: &dyn Db, receiver: Option<&Expr>) -> Option<Path> {
        receiver.map_or(Some(Path::at(Root::Statics)), |it| self.path(db, it))
    }
}

pub(crate) fn uncast(operand: &Expr) -> &Expr {
    match &operand.kind {
        ExprKind::Convert { conversion: Conversion::Cast, operand, .. } => uncast(operand),
        _ => operand,
    }
}

/// The value that the statement writes into the field.
pub(crate) fn written_into(stmt: &Stmt, id: FieldId) -> Option<&Expr> {
    match &stmt.kind {
        StmtKind::Write { place: Expr { kind: ExprKind::Field { field, .. }, .. }, value } if *field == id => {
            Some(value)
        }
        _ => None,
    }
}

/// The members of the sources that write the field, other than to build its own object or class.
pub(crate) fn reassigners(db: &dyn Db, id: FieldId) -> impl Iterator<Item = Owner> {
    let reassigns = move |owner: &Owner| {
        let Some(body) = jvouch_core::body(db, *owner) else { return false };
        let (mut anywhere, mut at_once) = (0, 0);
        walk_deep(&body.block, &mut |stmt| anywhere += usize::from(written_into(stmt, id).is_some()));
        jvouch_core::walk(&body.block, &mut |stmt| {
            let is_own = matches!(&stmt.kind, StmtKind::Write { place: Expr { kind: ExprKind::Field { receiver, .. }, .. }, .. }
                if receiver.as_deref().is_none_or(|it| uncast(it).kind == ExprKind::This(owner.class())));
            at_once += usize::from(is_own && written_into(stmt, id).is_some())
        });
        anywhere > if is_constructing(db, *owner, id) { at_once } else { 0 }
    };
    users(db, id).iter().copied().filter(move |it| is_source(db, it.class())).filter(reassigns)
}

pub(crate) fn is_reassigned_in_sources(db: &dyn Db, id: FieldId) -> bool {
    #[salsa::tracked(returns(copy))]
    fn is_reassigned_query(db: &dyn Db, key: FieldKey) -> bool {
        reassigners(db, key.id(db)).next().is_some()
    }
    !HeapField::Declared(id).is_final(db) && is_reassigned_query(db, id.key(db))
}

/// Whether the field keeps the value that its object or class was built with.
pub(crate) fn is_stable(db: &dyn Db, id: FieldId) -> bool {
    HeapField::Declared(id).is_final(db)
        || is_source(db, id.class)
            && !field(db, id).flags.contains(Flags::VOLATILE)
            && !is_reassigned_in_sources(db, id)
}
