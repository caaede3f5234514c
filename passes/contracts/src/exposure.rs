//! Whether an array or object stays in the one variable that was given it when it was made.

use jvouch_semantics::model::{ClassId, FieldId, Flags, MethodId, Span, Type};
use jvouch_semantics::tree::*;
use jvouch_semantics::{Db, FieldKey, class, field, name_span, owners};

use crate::{Wrapped, code_of, contract, enclosing_classes, is_immutable, wrapped_by};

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
    !crate::Slot::Field(id).is_static(db)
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
            let mut uses = Uses { donors: Some(Vec::new()), ..Uses::of(db, &is_field) };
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
    let classes = crate::lineage(db, id).iter().filter(|it| crate::is_source(db, **it));
    classes.flat_map(|it| owners(db, *it)).filter_map(|it| code_of(db, it.owner)).find_map(|code| {
        let mut uses = Uses::of(db, &crate::is_this);
        uses.block(&code.block);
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

fn is_made_here(db: &dyn Db, value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Null | ExprKind::NewArray { .. } | ExprKind::ArrayLiteral(_) | ExprKind::ArrayClone(_) => true,
        ExprKind::New(new) => match wrapped_by(db, new.constructor) {
            Wrapped::Nothing => crate::is_seen(db, new.constructor.class) || contract(db, new.constructor).has_frame(),
            // Whoever has the stream inside can close the wrapper.
            Wrapped::Argument(index) => is_made_here(db, &new.arguments[index]),
            Wrapped::Unknown => false,
        },
        ExprKind::Convert { operand, .. } => is_made_here(db, operand),
        ExprKind::Conditional { then, otherwise, .. } => is_made_here(db, then) && is_made_here(db, otherwise),
        ExprKind::Call(call) => {
            let called = contract(db, call.method);
            let is_copy = called.built_in && matches!(value.ty, Type::Array(_));
            is_copy && called.cases.iter().flat_map(|it| it.ensures()).any(crate::promises_fresh_result)
        }
        _ => false,
    }
}

/// Looks for a use of the subject that may give its object another name.
struct Uses<'a> {
    db: &'a dyn Db,
    is_subject: &'a dyn Fn(&Expr) -> bool,
    found: Option<Exposure>,
    /// If wanted, the values that are assigned to the subject and not made on the spot.
    donors: Option<Vec<&'a Expr>>,
    /// The parameters that the subject has been followed into.
    followed: Vec<(MethodId, usize)>,
}

impl<'a> Uses<'a> {
    fn of(db: &'a dyn Db, is_subject: &'a dyn Fn(&Expr) -> bool) -> Uses<'a> {
        Uses { db, is_subject, found: None, donors: None, followed: Vec::new() }
    }

    /// A pure method can keep an argument only in what it returns or throws.
    fn is_only_read_by(&mut self, callee: MethodId, index: usize) -> bool {
        let Some(code) = code_of(self.db, Owner::Method(callee)).filter(|_| !self.followed.contains(&(callee, index)))
        else {
            return true;
        };
        self.followed.push((callee, index));
        let is_parameter =
            |expr: &Expr| code.parameters.get(index).is_some_and(|it| expr.kind == ExprKind::Local(it.id));
        let mut uses = Uses { followed: self.followed.clone(), ..Uses::of(self.db, &is_parameter) };
        uses.block(&code.block);
        self.followed = uses.followed;
        uses.found.is_none()
    }

    fn block(&mut self, block: &'a Block) {
        block.statements.iter().for_each(|stmt| self.part(Part::Stmt(stmt)));
    }

    fn part(&mut self, part: Part<'a>) {
        match part {
            Part::Stmt(stmt) => self.statement(stmt),
            Part::Expr(expr) if (self.is_subject)(expr) => {
                self.found = self.found.or(Some(Exposure::LetOut(expr.span)))
            }
            Part::Expr(expr) => self.expression(expr, true),
        }
    }

    /// The expression is used in place, and its value goes nowhere.
    fn borrowed(&mut self, expr: &'a Expr) {
        self.expression(expr, false);
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Spec(_) => {}
            StmtKind::Expr(expr) => self.borrowed(expr),
            StmtKind::Loop(it) => {
                let source = if let LoopKind::ForEach(each) = &it.kind { Some(&each.source) } else { None };
                let is_clause = |expr: &Expr| {
                    it.specs.invariants.iter().chain(&it.specs.decreases).any(|it| std::ptr::eq(it, expr))
                };
                Part::Stmt(stmt).for_each_child(&mut |child| match child {
                    Part::Expr(expr) if is_clause(expr) => {}
                    Part::Expr(expr) if source.is_some_and(|it| std::ptr::eq(it, expr)) => self.borrowed(expr),
                    _ => self.part(child),
                });
            }
            _ => Part::Stmt(stmt).for_each_child(&mut |child| self.part(child)),
        }
    }

    fn expression(&mut self, expr: &'a Expr, is_value_used: bool) {
        match &expr.kind {
            ExprKind::Assign { target, value } if (self.is_subject)(target) => {
                self.borrowed(target);
                if is_value_used {
                    self.found = self.found.or(Some(Exposure::LetOut(expr.span)));
                }
                match &mut self.donors {
                    _ if is_made_here(self.db, value) => self.borrowed(value),
                    Some(donors) => donors.push(value),
                    None if (self.is_subject)(value) => {}
                    None => self.found = self.found.or(Some(Exposure::TakenIn(value.span))),
                }
            }
            ExprKind::Call(call) => {
                let called = contract(self.db, call.method);
                let declared = jvouch_semantics::method(self.db, call.method);
                let is_element = matches!(declared.result, Type::Variable(_));
                let may_return_it =
                    is_value_used && !is_immutable(&expr.ty) && !is_element && !is_made_here(self.db, expr);
                let is_on_view = call.receiver.as_ref().is_some_and(
                    |it| matches!(&it.kind, ExprKind::Call(view) if crate::viewed_type(self.db, view.method).is_some()),
                );
                let keeps_receiver = is_on_view && !called.is_pure
                    || may_return_it && called.built_in
                    || !called.has_frame() && !crate::is_seen(self.db, call.method.class);
                call.receiver
                    .iter()
                    .for_each(|it| if keeps_receiver { self.part(Part::Expr(it)) } else { self.borrowed(it) });
                let is_lent = |it: &Expr| {
                    called.is_pure
                        || called.built_in
                            && called.has_frame()
                            && call.receiver.is_none()
                            && matches!(it.ty, Type::Array(_))
                };
                for (index, argument) in call.arguments.iter().enumerate() {
                    let may_keep = is_value_used && !is_immutable(&expr.ty) && !is_made_here(self.db, expr);
                    if is_lent(argument)
                        && !may_keep
                        && (!(self.is_subject)(argument) || self.is_only_read_by(call.method, index))
                    {
                        self.borrowed(argument)
                    } else {
                        self.part(Part::Expr(argument))
                    }
                }
            }
            ExprKind::Field { .. }
            | ExprKind::Length(_)
            | ExprKind::Element { .. }
            | ExprKind::ArrayClone(_)
            | ExprKind::Concat(_)
            | ExprKind::Binary(..) => Part::Expr(expr).for_each_child(&mut |child| match child {
                Part::Expr(operand) if (self.is_subject)(operand) => self.borrowed(operand),
                _ => self.part(child),
            }),
            _ => Part::Expr(expr).for_each_child(&mut |child| self.part(child)),
        }
    }
}
