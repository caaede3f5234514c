//! Whether code uses an object only in place, or may give it another name.

use jvouch_semantics::Db;
use jvouch_semantics::model::{MethodId, Type};
use jvouch_semantics::tree::*;

use crate::{Exposure, Wrapped, code_of, contract, is_immutable, wrapped_by};

pub(crate) fn is_made_here(db: &dyn Db, value: &Expr) -> bool {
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
            is_copy && called.ensures().any(crate::promises_fresh_result)
        }
        _ => false,
    }
}

fn is_entry_set(db: &dyn Db, expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Call(view) if jvouch_semantics::method(db, view.method).name == "entrySet")
}

/// Whether the loop does more than read the entries of a map, each of which can write it.
pub(crate) fn lets_entries_out(db: &dyn Db, each: &ForEach, body: &Stmt) -> bool {
    if !is_entry_set(db, &each.source) {
        return false;
    }
    let is_entry = |expr: &Expr| expr.kind == ExprKind::Local(each.variable.id);
    let (mut uses, mut reads) = (0, 0);
    Part::Stmt(body).walk(&mut |part| {
        let Part::Expr(expr) = part else { return true };
        uses += usize::from(is_entry(expr));
        reads += match &expr.kind {
            ExprKind::Call(call) => {
                usize::from(call.receiver.as_ref().is_some_and(is_entry) && contract(db, call.method).is_pure)
            }
            ExprKind::Concat(operands) => operands.iter().filter(|it| is_entry(it)).count(),
            _ => 0,
        };
        true
    });
    uses > reads
}

/// What becomes of the value of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Discarded,
    /// It gets no name, but what it holds may.
    UsedInPlace,
    Kept,
}

/// Looks for a use of the subject that may give its object another name.
pub(crate) struct Uses<'a> {
    db: &'a dyn Db,
    is_subject: &'a dyn Fn(&Expr) -> bool,
    pub found: Option<Exposure>,
    /// If wanted, the values that are assigned to the subject and not made on the spot.
    pub donors: Option<Vec<&'a Expr>>,
    /// The parameters that the subject has been followed into.
    followed: Vec<(MethodId, usize)>,
}

impl<'a> Uses<'a> {
    pub fn of(db: &'a dyn Db, is_subject: &'a dyn Fn(&Expr) -> bool) -> Uses<'a> {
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

    pub fn block(&mut self, block: &'a Block) {
        block.statements.iter().for_each(|stmt| self.part(Part::Stmt(stmt)));
    }

    fn part(&mut self, part: Part<'a>) {
        match part {
            Part::Stmt(stmt) => self.statement(stmt),
            Part::Expr(expr) if (self.is_subject)(expr) => {
                self.found = self.found.or(Some(Exposure::LetOut(expr.span)))
            }
            Part::Expr(expr) => self.expression(expr, Fate::Kept),
        }
    }

    /// The expression is used in place, and its value goes nowhere.
    fn borrowed(&mut self, expr: &'a Expr) {
        self.expression(expr, Fate::UsedInPlace);
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Spec(_) => {}
            StmtKind::Expr(expr) => self.expression(expr, Fate::Discarded),
            StmtKind::Loop(it) => {
                let source = match &it.kind {
                    LoopKind::ForEach(each) if !lets_entries_out(self.db, each, &it.body) => Some(&each.source),
                    _ => None,
                };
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

    fn expression(&mut self, expr: &'a Expr, fate: Fate) {
        let is_value_used = fate == Fate::Kept;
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
                let gives_entries =
                    call.receiver.as_ref().is_some_and(|it| is_entry_set(self.db, it)) && !is_immutable(&expr.ty);
                let keeps_receiver = gives_entries
                    || is_on_view && !called.is_pure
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
                    let may_hold = !called.built_in
                        || declared.parameters.get(index).is_none_or(|it| matches!(it.ty, Type::Variable(_)));
                    let may_keep = (is_value_used || fate == Fate::UsedInPlace && may_hold)
                        && !is_immutable(&expr.ty)
                        && !is_made_here(self.db, expr);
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
