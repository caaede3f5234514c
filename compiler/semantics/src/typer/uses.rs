//! What a body uses, noted while it is checked. A pass finds the few bodies that concern it by this, with no second typing.

use crate::model::{ClassId, MethodId, Type};
use crate::tree::{Body, CaseLabel, Conversion, Expr, ExprKind, Part, Pattern, PatternKind, Stmt, StmtKind};
use crate::types::Types;

/// Each list is sorted. Those of a member cover the lambdas, specs and classes inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Uses {
    /// The methods and constructors of its written calls.
    pub calls: Box<[MethodId]>,
    /// The abstract methods that its lambdas implement.
    pub lambdas: Box<[MethodId]>,
    /// The classes of its expressions, or of their elements and bounds, and those whose members it uses.
    pub classes: Box<[ClassId]>,
    /// The classes that it casts to or tests for.
    pub casts: Box<[ClassId]>,
}

impl Uses {
    pub(super) fn of(types: &Types, body: &Body) -> Uses {
        let (mut calls, mut lambdas, mut classes, mut casts) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let note = |list: &mut Vec<ClassId>, ty: &Type| match ty.innermost() {
            Type::Class(it) if list.last() == Some(&it.class) => {}
            Type::Class(it) => list.push(it.class),
            ty @ (Type::Variable(_) | Type::Captured(_) | Type::Intersection(_)) => list.extend(types.classes_of(ty)),
            _ => {}
        };
        let mut visit = |part| {
            if let Part::Expr(Expr { kind: ExprKind::Switch(it), .. })
            | Part::Stmt(Stmt { kind: StmtKind::Switch(it), .. }) = part
            {
                for label in it.cases.iter().flat_map(|it| &it.labels) {
                    if let CaseLabel::Pattern(pattern) = label {
                        note_records(pattern, &mut classes);
                    }
                }
            }
            let Part::Expr(expr) = part else { return true };
            note(&mut classes, &expr.ty);
            match &expr.kind {
                ExprKind::Field { field, .. } => classes.push(field.class),
                ExprKind::Call(call) => calls.push(call.method),
                ExprKind::New(new) => {
                    calls.push(new.constructor);
                    classes.extend(new.anonymous);
                }
                ExprKind::Lambda(lambda) => lambdas.extend(&lambda.implements),
                ExprKind::Convert { conversion: Conversion::Cast, .. } => note(&mut casts, &expr.ty),
                ExprKind::InstanceOf { pattern, .. } => {
                    note(&mut casts, &pattern.ty);
                    note_records(pattern, &mut classes);
                }
                _ => {}
            }
            true
        };
        body.members.iter().for_each(|member| member.block.walk(&mut visit));
        classes.extend(calls.iter().map(|it| it.class));
        Uses { calls: sorted(calls), lambdas: sorted(lambdas), classes: sorted(classes), casts: sorted(casts) }
    }
}

fn note_records(pattern: &Pattern, classes: &mut Vec<ClassId>) {
    if let PatternKind::Record(components) = &pattern.kind {
        classes.extend(pattern.ty.class_id());
        components.iter().for_each(|(_, it)| note_records(it, classes));
    }
}

fn sorted<T: Ord>(mut list: Vec<T>) -> Box<[T]> {
    list.sort_unstable();
    list.dedup();
    list.into()
}
