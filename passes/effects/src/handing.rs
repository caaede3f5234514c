//! The classes whose instances may come into a library's hands, judged by static types.

use jvouch_contracts::*;
use jvouch_semantics::model::{ClassId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{ClassKey, Db, class, method, owners};
use rustc_hash::FxHashSet;

/// Whether a library may hold an instance of exactly this class, and so call its methods.
pub(crate) fn may_be_handed_over(db: &dyn Db, id: ClassId) -> bool {
    let (own, foreign): (Vec<_>, Vec<_>) =
        supertypes(db, id).iter().filter_map(|it| class(db, *it)).partition(|it| is_source(db, it.id));
    // Code outside the build can name a public type, and the code of a library superclass has `this`.
    let is_open = |id| {
        enclosing_classes(db, id)
            .filter_map(|it| class(db, it))
            .all(|it| it.flags.intersects(Flags::PUBLIC | Flags::PROTECTED))
    };
    own.iter().any(|it| is_open(it.id) || handed_types(db).contains(&it.id))
        || foreign.iter().any(|it| !it.is_interface() && it.id.0 != OBJECT)
}

#[salsa::tracked]
fn handed_types(db: &dyn Db) -> FxHashSet<ClassId> {
    source_classes(db).iter().flat_map(|it| handed_in(db, it.key(db))).copied().collect()
}

/// The build's types of which this class's code turns a value into some other kind of type.
#[salsa::tracked(returns(deref))]
fn handed_in(db: &dyn Db, key: ClassKey) -> Vec<ClassId> {
    let mut scan = Scan { db, handed: Vec::new(), result: Type::Void };
    for code in owners(db, key.id(db)).iter().filter_map(|it| code_of(db, it.owner)) {
        scan.result = if let Owner::Method(id) = code.owner { method(db, id).result.clone() } else { Type::Void };
        code.block.statements.iter().for_each(|stmt| scan.part(Part::Stmt(stmt)));
    }
    scan.handed.sort();
    scan.handed.dedup();
    scan.handed
}

struct Scan<'db> {
    db: &'db dyn Db,
    handed: Vec<ClassId>,
    result: Type,
}

impl Scan<'_> {
    fn own_classes(&self, ty: &Type) -> Vec<ClassId> {
        ty.innermost()
            .parts()
            .iter()
            .filter_map(|it| class_of(self.db, it))
            .filter(|it| is_source(self.db, *it))
            .collect()
    }

    /// The value goes to a place of the declared type. Within the build's own types, it is still tracked.
    fn flows(&mut self, value: &Expr, declared: &Type) {
        let is_tracked = !declared.any(&mut |it| it.is_variable()) && !self.own_classes(declared).is_empty();
        if is_tracked { self.inside(value) } else { self.part(Part::Expr(value)) }
    }

    /// A use that is not known to keep the value.
    fn part(&mut self, part: Part<'_>) {
        match part {
            Part::Expr(expr) => {
                self.handed.extend(self.own_classes(&expr.ty));
                self.inside(expr);
            }
            Part::Stmt(Stmt { kind: StmtKind::Expr(expr), .. }) => self.inside(expr),
            Part::Stmt(Stmt { kind: StmtKind::Local(variable, Some(value)), .. }) => self.flows(value, &variable.ty),
            Part::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => self.flows(value, &self.result.clone()),
            Part::Stmt(Stmt { kind: StmtKind::Spec(_), .. }) => {}
            Part::Stmt(Stmt { kind: StmtKind::Try(it), .. }) => part.for_each_child(&mut |child| match child {
                Part::Expr(value) => {
                    let variable = it
                        .resources
                        .iter()
                        .find(|it| std::ptr::eq(&it.value, value))
                        .and_then(|it| it.variable.as_ref());
                    self.flows(value, variable.map_or(&value.ty, |it| &it.ty));
                }
                _ => self.part(child),
            }),
            _ => part.for_each_child(&mut |child| self.part(child)),
        }
    }

    fn inside(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Assign { target, value } => {
                self.inside(target);
                self.flows(
                    value,
                    if let ExprKind::Field { field, .. } = target.kind {
                        &jvouch_semantics::field(self.db, field).ty
                    } else {
                        &target.ty
                    },
                );
            }
            ExprKind::Call(call) => {
                let is_own = is_source(self.db, call.method.class)
                    || contract(self.db, call.method).has_frame() && call.method.class.0 == OBJECT;
                call.receiver.iter().for_each(|it| if is_own { self.inside(it) } else { self.part(Part::Expr(it)) });
                self.arguments(&call.arguments, call.method);
            }
            ExprKind::New(new) => {
                new.outer.iter().for_each(|it| self.inside(it));
                self.arguments(&new.arguments, new.constructor);
                self.handed.extend(new.anonymous.filter(|_| self.own_classes(&expr.ty).is_empty()));
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.inside(condition);
                [then, otherwise].iter().for_each(|it| self.flows(it, &expr.ty));
            }
            ExprKind::Lambda(lambda) => {
                let outer = std::mem::replace(&mut self.result, Type::Void);
                lambda.bound_receiver.iter().for_each(|(_, it)| self.inside(it));
                lambda.body.statements.iter().for_each(|stmt| self.part(Part::Stmt(stmt)));
                self.result = outer;
            }
            ExprKind::Field { .. }
            | ExprKind::Length(_)
            | ExprKind::Element { .. }
            | ExprKind::Binary(..)
            | ExprKind::Spec(_) => Part::Expr(expr).for_each_child(&mut |child| {
                if let Part::Expr(operand) = child {
                    self.inside(operand)
                }
            }),
            _ => Part::Expr(expr).for_each_child(&mut |child| self.part(child)),
        }
    }

    fn arguments(&mut self, arguments: &[Expr], callee: MethodId) {
        arguments
            .iter()
            .zip(&method(self.db, callee).parameters)
            .for_each(|(argument, parameter)| self.flows(argument, &parameter.ty));
    }
}
