//! Decides, by static types, which classes' instances a library may get hold of.

use jvouch_contracts::*;
use jvouch_core::{Body, Call, Operands, StmtKind, Value, walk};
use jvouch_semantics::model::{ClassId, Flags, Type};
use jvouch_semantics::tree::{Expr, ExprKind, LocalId, Part};
use jvouch_semantics::{Db, OwnerKey, class, field, method, source_files, uses};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::members::{members_within, outer_members};

/// Keeps the classes of which a library may hold an instance, and so call its methods.
pub(crate) fn keep_handed_over(db: &dyn Db, classes: &mut Vec<ClassId>) {
    let own_types = |id: ClassId| supertypes(db, id).iter().copied().filter(|it| is_source(db, *it));
    let private: FxHashSet<ClassId> =
        classes.iter().filter(|it| !is_exposed(db, **it)).flat_map(|it| own_types(*it)).collect();
    let members = source_files(db).iter().filter(|_| !private.is_empty()).flat_map(|it| outer_members(db, *it));
    let users = members.filter(|it| uses(db, *it).classes.iter().any(|it| private.contains(it)));
    let handed: FxHashSet<&ClassId> = users.flat_map(|it| handed_in(db, it.key(db))).collect();
    classes.retain(|it| is_exposed(db, *it) || own_types(*it).any(|it| handed.contains(&it)));
}

/// Whether a library may get an instance in any case. Outside code can name a public type, and a library superclass has
/// `this`.
fn is_exposed(db: &dyn Db, id: ClassId) -> bool {
    let is_open = |id| {
        let mut around = enclosing_classes(db, id).filter_map(|it| class(db, it));
        around.all(|it| it.flags.intersects(Flags::PUBLIC | Flags::PROTECTED))
    };
    let mut above = supertypes(db, id).iter().filter_map(|it| class(db, *it));
    above.any(|it| if is_source(db, it.id) { is_open(it.id) } else { !it.is_interface() && it.id.0 != OBJECT })
}

/// The build's types whose values the outer member converts to a library type or a type variable.
#[salsa::tracked(returns(deref))]
fn handed_in(db: &dyn Db, key: OwnerKey) -> Vec<ClassId> {
    let mut scan = Scan { db, handed: Vec::new(), variables: FxHashMap::default() };
    for body in members_within(db, key.id(db)).filter_map(|it| jvouch_core::body(db, it)) {
        scan.body(body, &body.result);
    }
    scan.handed.sort();
    scan.handed.dedup();
    scan.handed
}

struct Scan<'db> {
    db: &'db dyn Db,
    handed: Vec<ClassId>,
    variables: FxHashMap<LocalId, &'db Type>,
}

impl<'db> Scan<'db> {
    fn own_classes(&self, ty: &Type) -> Vec<ClassId> {
        let classes = jvouch_semantics::types::Types::new(self.db).classes_of(ty.innermost());
        classes.into_iter().filter(|it| is_source(self.db, *it)).collect()
    }

    /// Records that a value flows to a place of the declared type. It is not handed over while that is one of the
    /// build's own types.
    fn flows(&mut self, value: &Type, declared: &Type) {
        if declared.any(&mut |it| it.is_variable()) || self.own_classes(declared).is_empty() {
            self.handed.extend(self.own_classes(value));
        }
    }

    fn body(&mut self, body: &'db Body, result: &Type) {
        self.variables.extend(body.parameters.iter().map(|it| (it.id, &it.ty)));
        walk(&body.block, &mut |stmt| {
            stmt.operands().into_iter().for_each(|it| self.conversions(it));
            stmt.call().into_iter().for_each(|it| self.call(it));
            match &stmt.kind {
                StmtKind::Declare(variable) => _ = self.variables.insert(variable.id, &variable.ty),
                StmtKind::Let(variable, value) => {
                    self.variables.insert(variable.id, &variable.ty);
                    self.value(value, &variable.ty);
                }
                StmtKind::Assign(id, value) => self.flows(&value.ty, self.variables.get(id).unwrap_or(&&Type::Void)),
                StmtKind::Write { place: Expr { kind: ExprKind::Field { field: id, .. }, .. }, value } => {
                    self.flows(&value.ty, &field(self.db, *id).ty)
                }
                StmtKind::Write { place, value } => self.flows(&value.ty, &place.ty),
                StmtKind::Return(Some(value)) => self.flows(&value.ty, result),
                _ => {}
            }
        });
    }

    fn value(&mut self, value: &'db Value, declared: &Type) {
        match value {
            Value::New(new) => self.flows(&Type::class(new.class), declared),
            Value::Lambda(lambda) => self.body(&lambda.body, &Type::Void),
            Value::Call(_) => {}
            _ => value.operands().into_iter().for_each(|it| self.flows(&it.ty, declared)),
        }
    }

    fn call(&mut self, call: &Call) {
        let (db, id) = (self.db, call.method);
        let stays_inside = is_source(db, id.class) || id.class.0 == OBJECT && contract(db, id).has_frame();
        if !stays_inside {
            call.receiver.iter().for_each(|it| self.flows(&it.ty, &Type::Void));
        }
        for (argument, parameter) in call.arguments.iter().zip(&method(db, id).parameters) {
            self.flows(&argument.ty, &parameter.ty);
        }
    }

    fn conversions(&mut self, operand: &Expr) {
        Part::Expr(operand).walk(&mut |part| {
            match part {
                Part::Expr(Expr { kind: ExprKind::Convert { operand, .. }, ty, .. }) => self.flows(&operand.ty, ty),
                Part::Expr(Expr { kind: ExprKind::Conditional { then, otherwise, .. }, ty, .. }) => {
                    [then, otherwise].iter().for_each(|it| self.flows(&it.ty, ty))
                }
                _ => {}
            }
            true
        });
    }
}
