//! Whether an array or object stays in the one variable that was given it when it was made.

use jvouch_semantics::model::{ClassId, FieldId, Flags, Span};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, FieldKey, class, field, name_span, owners};

use crate::uses::{Uses, is_made_here};
use crate::{code_of, enclosing_classes, is_immutable};

/// A place where the object in a field may get another name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    NotPrivate(Option<Span>),
    TakenIn(Span),
    LetOut(Span),
    Cloned(Span),
}

/// Whether `Object.clone` may copy the field into another object.
pub fn may_be_cloned(db: &dyn Db, id: FieldId) -> bool {
    let is_cloneable = |it: &ClassId| crate::extends(db, *it, ClassId::named("java/lang/Cloneable"));
    !crate::HeapField::Declared(id).is_static(db)
        && crate::descendants(db, id.class).iter().chain([&id.class]).any(is_cloneable)
}

/// None if only this field ever refers to its object.
pub fn exposure(db: &dyn Db, id: FieldId) -> Option<Exposure> {
    #[salsa::tracked(returns(copy))]
    fn exposure_query(db: &dyn Db, key: FieldKey) -> Option<Exposure> {
        let id = key.id(db);
        let is_own = field(db, id).flags & (Flags::PRIVATE | Flags::IMPLICIT) == Flags::PRIVATE;
        if !is_own || !crate::is_source(db, id.class) {
            return Some(Exposure::NotPrivate(name_span(db, Owner::Field(id))));
        }
        if let Some(span) = name_span(db, Owner::Field(id)).filter(|_| may_be_cloned(db, id)) {
            return Some(Exposure::Cloned(span));
        }
        nest_code(db, id.class).into_iter().find_map(|code| {
            let is_field = |expr: &Expr| matches!(expr.kind, ExprKind::Field { field, .. } if field == id);
            let mut uses = Uses::of(db, &is_field);
            uses.donors = Some(Vec::new());
            uses.block(&code.block);
            let donors = uses.donors.take().unwrap_or_default();
            uses.found
                .or_else(|| donors.into_iter().find_map(|donor| donor_exposure(db, &code.block, donor, &is_field)))
        })
    }
    exposure_query(db, id.key(db))
}

/// The same for the objects among the elements of the field's array.
pub fn element_exposure(db: &dyn Db, id: FieldId) -> Option<Exposure> {
    fn is_within(expr: &Expr, id: FieldId) -> bool {
        match &expr.kind {
            ExprKind::Element { array, .. } => is_within(array, id),
            kind => matches!(kind, ExprKind::Field { field, .. } if *field == id),
        }
    }
    let holds_objects = |expr: &Expr| expr.ty.element().is_some_and(|it| !is_immutable(it));
    let is_inner =
        |expr: &Expr| matches!(expr.kind, ExprKind::Element { .. }) && !is_immutable(&expr.ty) && is_within(expr, id);
    let is_outer = |expr: &Expr| holds_objects(expr) && is_within(expr, id);
    let is_deeply_new = |value: &Expr| {
        !Part::Expr(value).has_expr(&mut |it| match &it.kind {
            ExprKind::ArrayLiteral(elements) => {
                elements.iter().any(|it| !is_immutable(&it.ty) && !is_made_here(db, it))
            }
            _ => false,
        }) && matches!(value.kind, ExprKind::Null | ExprKind::NewArray { .. } | ExprKind::ArrayLiteral(_))
    };
    nest_code(db, id.class).into_iter().find_map(|code| {
        let mut uses = Uses::of(db, &is_inner);
        uses.block(&code.block);
        code.block.walk(&mut |part| {
            uses.found = uses.found.or(match part {
                Part::Stmt(Stmt { kind: StmtKind::Loop(it), .. }) => match &it.kind {
                    LoopKind::ForEach(each) if is_outer(&each.source) => Some(Exposure::LetOut(each.source.span)),
                    _ => None,
                },
                Part::Expr(Expr { kind: ExprKind::Assign { target, value }, .. })
                    if is_outer(target) && !is_deeply_new(value) =>
                {
                    Some(Exposure::TakenIn(value.span))
                }
                Part::Expr(Expr { kind: ExprKind::ArrayClone(array), span, .. }) if is_outer(array) => {
                    Some(Exposure::LetOut(*span))
                }
                Part::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
                    call.arguments.iter().find(|it| is_outer(it)).map(|it| Exposure::LetOut(it.span))
                }
                _ => None,
            });
            true
        });
        uses.found
    })
}

/// A place where an instance of the class gives itself another name.
pub fn self_exposure(db: &dyn Db, id: ClassId) -> Option<Exposure> {
    let classes = crate::supertypes(db, id).iter().filter(|it| crate::is_source(db, **it));
    classes.flat_map(|it| owners(db, *it)).filter_map(|it| code_of(db, it.owner)).find_map(|code| {
        let mut uses = Uses::of(db, &crate::is_this);
        uses.block(&code.block);
        let may_write = |it: &Expr| match &it.kind {
            ExprKind::Call(call) => !crate::contract(db, call.method).is_pure,
            kind => matches!(kind, ExprKind::Assign { .. } | ExprKind::Update { .. }),
        };
        code.block.walk(&mut |part| {
            if let Part::Expr(Expr { kind: ExprKind::Lambda(_), span, .. }) = part
                && part.has_expr(&mut crate::is_this)
                && part.has_expr(&mut |it| may_write(it))
            {
                uses.found = uses.found.or(Some(Exposure::LetOut(*span)));
            }
            true
        });
        uses.found
    })
}

/// All the code that can name the private members of a class in the sources.
pub(crate) fn nest_code(db: &dyn Db, id: ClassId) -> Vec<&MemberCode> {
    let top = enclosing_classes(db, id).last().filter(|_| crate::is_source(db, id));
    let file = top.and_then(|it| class(db, it)?.anchor).map(|it| it.file());
    let nest = file.into_iter().flat_map(|it| jvouch_semantics::classes_in(db, it));
    let members = nest.filter(|it| enclosing_classes(db, **it).last() == top).flat_map(|it| owners(db, *it));
    members.filter_map(|member| code_of(db, member.owner)).collect()
}

/// A local whose object a field takes over must have been made here, and go nowhere else.
fn donor_exposure(db: &dyn Db, block: &Block, donor: &Expr, is_field: &dyn Fn(&Expr) -> bool) -> Option<Exposure> {
    let ExprKind::Local(local) = donor.kind else { return Some(Exposure::TakenIn(donor.span)) };
    if !made_locals(db, block).contains(&local) {
        return Some(Exposure::TakenIn(donor.span));
    }
    let (mut takers, mut is_shared) = (0, false);
    block.walk(&mut |part| {
        let is_given = |it: &Expr| matches!(&it.kind, ExprKind::Assign { value, .. } if value.kind == donor.kind);
        let is_given_to_another = |it: &Expr| is_given(it) && matches!(&it.kind, ExprKind::Assign { target, .. } if !matches!(&target.kind, ExprKind::Field { receiver, .. } if receiver.as_deref().is_none_or(crate::is_this)));
        is_shared |= match part {
            Part::Expr(Expr { kind: ExprKind::Lambda(_), .. }) => part.has_expr(&mut |it| it.kind == donor.kind),
            Part::Expr(Expr { kind: ExprKind::New(new), .. }) => new.anonymous.is_some(),
            Part::Stmt(Stmt { kind: StmtKind::LocalClass(_), .. }) => true,
            Part::Stmt(Stmt { kind: StmtKind::Loop(_), .. }) => part.has_expr(&mut |it| is_given_to_another(it)),
            _ => false,
        };
        takers += usize::from(matches!(part, Part::Expr(it) if is_given(it)));
        true
    });
    if is_shared || takers > 1 {
        return Some(Exposure::LetOut(donor.span));
    }
    let is_either = |expr: &Expr| expr.kind == ExprKind::Local(local) || is_field(expr);
    let mut uses = Uses::of(db, &is_either);
    uses.block(block);
    uses.found
}

/// The locals whose objects no other code can reach.
pub fn confined_locals(db: &dyn Db, block: &Block) -> Vec<LocalId> {
    let is_own_object = |value: &Expr| {
        let is_own = |it: &Expr| matches!(&it.kind, ExprKind::New(new) if crate::is_seen(db, new.constructor.class));
        value.ty.element().is_none() && Part::Expr(value).has_expr(&mut |it| is_own(it))
    };
    let mut locals = made_locals(db, block);
    locals.retain(|local| {
        let is_local = |expr: &Expr| expr.kind == ExprKind::Local(*local);
        let mut uses = Uses::of(db, &is_local);
        uses.block(block);
        let mut is_captured = false;
        block.walk(&mut |part| {
            is_captured |= match part {
                Part::Expr(Expr { kind: ExprKind::Lambda(_), .. }) => part.has_expr(&mut |it| is_local(it)),
                Part::Expr(Expr { kind: ExprKind::New(new), .. }) => new.anonymous.is_some(),
                // An object of the build's own classes can give itself away.
                Part::Stmt(Stmt { kind: StmtKind::Local(variable, Some(value)), .. }) => {
                    variable.id == *local && is_own_object(value)
                }
                Part::Expr(Expr { kind: ExprKind::Assign { target, value }, .. }) => {
                    is_local(target) && is_own_object(value)
                }
                // A view, or an entry that it gives, is another way to write it.
                Part::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
                    crate::viewed_type(db, call.method).is_some() && part.has_expr(&mut |it| is_local(it))
                }
                Part::Stmt(Stmt { kind: StmtKind::LocalClass(_), .. }) => true,
                _ => false,
            };
            true
        });
        uses.found.is_none() && !is_captured
    });
    locals
}

fn made_locals(db: &dyn Db, block: &Block) -> Vec<LocalId> {
    let mut locals = Vec::new();
    block.walk(&mut |part| {
        if let Part::Stmt(Stmt { kind: StmtKind::Local(variable, Some(value)), .. }) = part
            && is_made_here(db, value)
            && !is_immutable(&variable.ty)
        {
            locals.push(variable.id);
        }
        true
    });
    locals
}
