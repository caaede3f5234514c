//! Java's checks of control and data flow, over the typed tree. Specs take no part in them.

mod assignment;
mod coverage;
mod exceptions;
mod final_fields;
mod labels;
mod reachability;
mod state;

use crate::model::{ClassId, Code, Constant, Diagnostic, Flags, Span};
use crate::tree::{Body, Expr, ExprKind, MemberCode, Owner};
use crate::types::Types;

pub use exceptions::thrown_by_initializers;
pub(crate) use exceptions::uncaught;
pub use final_fields::class_diagnostics;

/// The faults of flow in a member and the classes inside it. One with other Java errors has none, to avoid a cascade.
pub(crate) fn diagnostics(types: &Types, body: &Body) -> Vec<Diagnostic> {
    let Some(member) = body.members.first().filter(|_| is_well_typed(body)) else { return Vec::new() };
    let mut errors = Errors::default();
    reachability::check(types, body, &mut errors);
    let reassigned = assignment::check(types, body, member, &mut errors);
    exceptions::check(types, body, member, &reassigned, &mut errors);
    let flags = match member.owner {
        Owner::Method(method) => types.method(method).flags,
        Owner::Field(field) => types.field(field).flags,
        Owner::Initializer(..) => Flags::empty(),
    };
    if flags.intersects(Flags::GHOST | Flags::MODEL) {
        errors.0.iter_mut().for_each(|error| error.code = Code::Spec);
    }
    errors.0.sort_by_key(|error| error.span);
    errors.0.dedup_by_key(|error| error.span);
    errors.0
}

fn is_well_typed(body: &Body) -> bool {
    body.diagnostics.iter().all(|it| it.code != Code::Java)
}

#[derive(Default)]
struct Errors(Vec<Diagnostic>);

impl Errors {
    fn report(&mut self, span: Span, message: impl Into<String>) {
        self.0.push(Diagnostic::new(Code::Java, span, message));
    }
}

/// The code of a local or anonymous class.
fn members_of(body: &Body, class: ClassId) -> impl Iterator<Item = &MemberCode> {
    body.members.iter().filter(move |member| member.owner.class() == class)
}

fn is_static(types: &Types, owner: Owner) -> bool {
    match owner {
        Owner::Method(method) => types.method(method).is_static(),
        Owner::Field(field) => types.field(field).flags.contains(Flags::STATIC),
        Owner::Initializer(class, _) => {
            crate::owners(types.db, class).iter().any(|it| it.owner == owner && it.is_static)
        }
    }
}

fn truth(condition: &Expr) -> Option<bool> {
    match condition.kind {
        ExprKind::Constant(Constant::Boolean(value)) => Some(value),
        _ => None,
    }
}
