//! The variables whose array or JDK object has no other name, so that only code which names them can change it.

use jvouch_semantics::model::{FieldId, Flags, MethodId, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{self as semantics, Db, File};
use rustc_hash::FxHashSet;

use crate::shipped::location::Location;
use crate::shipped::member::{Member, is_in_jdk};

/// Where an object may have come from. One that was made on the spot has no origin.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Field(FieldId),
    Local(LocalId),
    Elsewhere,
}

/// Those of one body.
#[derive(Default)]
pub(super) struct Confined(FxHashSet<Origin>);

/// The private fields of a file that are only given new objects, and never hand them on.
#[salsa::tracked(returns(ref))]
fn confined_fields(db: &dyn Db, file: File) -> FxHashSet<FieldId> {
    let (mut fields, mut leaked) = (FxHashSet::default(), FxHashSet::default());
    for class in semantics::named_classes_in(db, file).iter().filter_map(|&id| semantics::class(db, id)) {
        let is_own = |flags: Flags| flags & (Flags::PRIVATE | Flags::IMPLICIT) == Flags::PRIVATE;
        let own = (0..).zip(&class.fields).filter(|(_, it)| is_own(it.flags));
        fields.extend(own.map(|(index, _)| FieldId { class: class.id, index }));
        for owned in semantics::owners(db, class.id) {
            for code in &semantics::body(db, owned.owner).members {
                code.block.walk(&mut |part| add_leaks(db, part, &mut leaked));
            }
        }
    }
    fields.retain(|&id| !leaked.contains(&Origin::Field(id)));
    fields
}

impl Confined {
    pub fn in_body(db: &dyn Db, body: &Body) -> Confined {
        let (mut locals, mut leaked) = (FxHashSet::default(), FxHashSet::default());
        // A local class may capture any of them.
        for code in body.members.iter().filter(|_| body.classes.is_empty()) {
            code.block.walk(&mut |part| {
                match part {
                    Part::Stmt(Stmt { kind: StmtKind::Local(it, _), .. }) => _ = locals.insert(Origin::Local(it.id)),
                    Part::Expr(Expr { kind: ExprKind::Lambda(_), .. }) => part.walk(&mut |inner| {
                        if let Part::Expr(Expr { kind: ExprKind::Local(id), .. }) = inner {
                            leaked.insert(Origin::Local(*id));
                        }
                        true
                    }),
                    _ => {}
                }
                add_leaks(db, part, &mut leaked)
            });
        }
        Confined(&locals - &leaked)
    }

    /// Where the contents of the value lie. Nowhere if it has none, or if no other code can reach them.
    pub fn contents(&self, db: &dyn Db, value: &Expr) -> Vec<Location> {
        let Some(contents) = Location::contents_of(db, &value.ty) else { return Vec::new() };
        let is_confined = |id: FieldId| {
            let class = semantics::class(db, id.class).filter(|it| it.origin == semantics::model::Origin::Source);
            class.and_then(|it| it.anchor).is_some_and(|it| confined_fields(db, it.file()).contains(&id))
        };
        let locate = |origin| match origin {
            Origin::Field(id) if is_confined(id) => Some(Location::Confined(Member::field(db, id))),
            _ if self.0.contains(&origin) => None,
            _ => Some(contents.clone()),
        };
        origins(db, value).into_iter().filter_map(locate).collect()
    }
}

/// What the JDK makes of some objects, such as an iterator or a view, may stand for them.
fn origins(db: &dyn Db, value: &Expr) -> Vec<Origin> {
    let of_operands = || {
        let mut found = Vec::new();
        Part::Expr(value).for_each_child(&mut |operand| match operand {
            Part::Expr(it) if Location::contents_of(db, &it.ty).is_some() => found.extend(origins(db, it)),
            _ => {}
        });
        found
    };
    match &value.kind {
        ExprKind::Field { field, .. } => vec![Origin::Field(*field)],
        ExprKind::Local(id) => vec![Origin::Local(*id)],
        ExprKind::Null | ExprKind::NewArray { .. } | ExprKind::ArrayLiteral(_) | ExprKind::ArrayClone(_) => Vec::new(),
        ExprKind::New(new) if new.anonymous.is_none() && is_in_jdk(db, new.constructor.class) => of_operands(),
        ExprKind::Call(call) if is_in_jdk(db, call.method.class) && !gives_element(db, call.method) => {
            let found = of_operands();
            if found.is_empty() { vec![Origin::Elsewhere] } else { found }
        }
        _ => vec![Origin::Elsewhere],
    }
}

fn gives_element(db: &dyn Db, method: MethodId) -> bool {
    semantics::method(db, method).result.is_variable()
}

/// Adds the variables to whose objects this part gives another name. Always true, to go on walking.
fn add_leaks(db: &dyn Db, part: Part, leaked: &mut FxHashSet<Origin>) -> bool {
    let mut assign = |target: Vec<Origin>, value: &Expr| {
        if !origins(db, value).is_empty() {
            leaked.extend(target);
        }
    };
    match part {
        Part::Expr(Expr { kind: ExprKind::Assign { target, value }, .. }) => assign(origins(db, target), value),
        Part::Stmt(Stmt { kind: StmtKind::Local(it, Some(value)), .. }) => assign(vec![Origin::Local(it.id)], value),
        _ => {}
    }
    part.for_each_child(&mut |child| match child {
        Part::Expr(it) if !only_uses(db, part, it) && Location::contents_of(db, &it.ty).is_some() => {
            // The value of an assignment is that of its target.
            leaked.extend(origins(db, if let ExprKind::Assign { target, .. } = &it.kind { target } else { it }));
        }
        _ => {}
    });
    true
}

/// Whether the parent keeps no name for its operand, other than its own value if that has the operand's origins.
pub(crate) fn only_uses(db: &dyn Db, parent: Part, operand: &Expr) -> bool {
    let is = |it: &Expr| std::ptr::eq(it, operand);
    let expr = match parent {
        Part::Expr(expr) => expr,
        Part::Stmt(it) => {
            return matches!(
                it.kind,
                StmtKind::Expr(_) | StmtKind::Loop(_) | StmtKind::Synchronized(..) | StmtKind::Spec(_)
            );
        }
    };
    let is_followed = |ty: &Type| Location::contents_of(db, ty).is_some() || is_plain(db, ty);
    // The JDK keeps what it takes as an element, or as a mere object.
    let is_read = |method: MethodId, arguments: &[Expr]| {
        let mut parameters = semantics::method(db, method).parameters.iter().zip(arguments);
        parameters.any(|(it, argument)| is(argument) && Location::contents_of(db, &it.ty).is_some())
    };
    match &expr.kind {
        ExprKind::Length(_) | ExprKind::Element { .. } | ExprKind::ArrayClone(_) => true,
        ExprKind::Binary(..) | ExprKind::Concat(_) | ExprKind::Spec(_) => true,
        ExprKind::Field { field, .. } => is_in_jdk(db, field.class),
        ExprKind::Assign { target, .. } => is(target),
        ExprKind::Call(call) if is_in_jdk(db, call.method.class) => {
            let is_element = gives_element(db, call.method);
            (call.receiver.as_ref().is_some_and(is) || is_read(call.method, &call.arguments))
                && (is_element || is_followed(&expr.ty))
        }
        ExprKind::New(new) if new.anonymous.is_none() && is_in_jdk(db, new.constructor.class) => {
            is_read(new.constructor, &new.arguments) && is_followed(&expr.ty)
        }
        _ => false,
    }
}

/// Whether a value of the type leads to no code of the user, and to nothing that can change.
pub(crate) fn is_plain(db: &dyn Db, ty: &Type) -> bool {
    let is_closed = |it: &semantics::model::Class| it.flags.contains(Flags::FINAL) && it.type_parameters.is_empty();
    match ty.class_id() {
        Some(id) => {
            is_in_jdk(db, id)
                && semantics::class(db, id).is_some_and(is_closed)
                && Location::contents_of(db, ty).is_none()
        }
        None => !ty.is_reference(),
    }
}
