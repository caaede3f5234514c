//! Checked exceptions: each is caught or declared, and each `catch` can catch something.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Errors, is_static, members_of, reachability};
use crate::model::{ClassId, Flags, Nesting, Span, Type};
use crate::tree::{Block, Body, Catch, Expr, ExprKind, LocalId, MemberCode, Owner, Part, Stmt, StmtKind, Try};
use crate::types::{KNOWN, Types};

pub(super) fn check(
    types: &Types,
    body: &Body,
    member: &MemberCode,
    reassigned: &FxHashSet<LocalId>,
    errors: &mut Errors,
) {
    Flow { types, body, reassigned, errors, thrown: Vec::new(), rethrown: Vec::new() }.member(member);
}

/// The checked exceptions that the body of a lambda throws, for inference.
pub(crate) fn uncaught(types: &Types, block: &Block) -> Vec<Type> {
    let mut reassigned = FxHashSet::default();
    block.walk(&mut |part| {
        if let Part::Expr(Expr { kind: ExprKind::Assign { target, .. }, .. }) = part
            && let ExprKind::Local(id) = target.kind
        {
            reassigned.insert(id);
        }
        true
    });
    let body = &Body::default();
    let errors = &mut Errors::default();
    let mut flow = Flow { types, body, reassigned: &reassigned, errors, thrown: Vec::new(), rethrown: Vec::new() };
    flow.block(block);
    flow.thrown.into_iter().map(|(ty, _)| ty).filter(|ty| types.is_checked_exception(ty)).unique().collect()
}

/// The checked exceptions that the initializers of an anonymous class throw, in the order of the text.
pub fn thrown_by_initializers(types: &Types, body: &Body, class: ClassId) -> Vec<Type> {
    let (reassigned, errors) = (&FxHashSet::default(), &mut Errors::default());
    let mut flow = Flow { types, body, reassigned, errors, thrown: Vec::new(), rethrown: Vec::new() };
    members_of(body, class).filter(|it| !matches!(it.owner, Owner::Method(_))).for_each(|it| flow.member(it));
    flow.thrown.into_iter().map(|(ty, _)| ty).filter(|ty| types.is_checked_exception(ty)).collect()
}

struct Flow<'a, 'db> {
    types: &'a Types<'db>,
    body: &'a Body,
    reassigned: &'a FxHashSet<LocalId>,
    errors: &'a mut Errors,
    /// What the code so far throws and nothing has caught.
    thrown: Vec<(Type, Span)>,
    /// What a `throw` of each enclosing `catch` parameter throws.
    rethrown: Vec<(LocalId, Vec<Type>)>,
}

impl Flow<'_, '_> {
    fn member(&mut self, member: &MemberCode) {
        let (types, first, class) = (self.types, self.thrown.len(), member.owner.class());
        self.block(&member.block);
        match member.owner {
            Owner::Method(method) if crate::processors::throws_sneakily(types.db, types.method(method)) => {
                self.settle(first, |_| true)
            }
            Owner::Method(method) => self.settle(first, |ty| is_among(types, ty, &types.method(method).throws)),
            owner if is_static(types, owner) => self.settle(first, |_| false),
            // The expression that creates an anonymous class throws what its initializers do.
            _ if types.class(class).nesting == Nesting::Anonymous => {}
            _ => self.settle(first, |ty| types.constructors(class).all(|it| is_among(types, ty, &it.throws))),
        }
    }

    /// Reports what was thrown since `first`, unless it is unchecked or `declared`.
    fn settle(&mut self, first: usize, declared: impl Fn(&Type) -> bool) {
        for (ty, span) in self.thrown.drain(first..) {
            if self.types.is_checked_exception(&ty) && !declared(&ty) {
                let name = self.types.display(&ty);
                self.errors
                    .report(span, format!("unreported exception {name}; it must be caught or declared to be thrown"));
            }
        }
    }

    fn throw(&mut self, exceptions: &[Type], span: Span) {
        self.thrown.extend(exceptions.iter().map(|ty| (ty.clone(), span)));
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn class(&mut self, class: ClassId) {
        members_of(self.body, class).for_each(|member| self.member(member));
    }

    fn parts(&mut self, whole: Part) {
        whole.for_each_child(&mut |part| match part {
            Part::Expr(expr) => self.expr(expr),
            Part::Stmt(statement) => self.statement(statement),
        });
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Spec(_) => {}
            StmtKind::Local(variable, _) if variable.flags.contains(Flags::GHOST) => {}
            StmtKind::LocalClass(class) => self.class(*class),
            StmtKind::Try(it) => self.attempt(it),
            StmtKind::Throw(exception) => {
                self.expr(exception);
                let precise = self.rethrown.iter().find(|(id, _)| exception.kind == ExprKind::Local(*id));
                let thrown = precise.map_or_else(|| vec![exception.ty.clone()], |(_, types)| types.clone());
                self.throw(&thrown, statement.span);
            }
            _ => self.parts(Part::Stmt(statement)),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Spec(_) | ExprKind::Local(_) | ExprKind::Constant(_) => {}
            ExprKind::Lambda(lambda) => {
                lambda.bound_receiver.iter().for_each(|(_, receiver)| self.expr(receiver));
                let (types, first) = (self.types, self.thrown.len());
                self.block(&lambda.body);
                self.settle(first, |ty| is_among(types, ty, &lambda.throws));
            }
            ExprKind::Call(call) => {
                self.parts(Part::Expr(expr));
                self.throw(&call.throws, call.name_span);
            }
            ExprKind::New(new) => {
                self.parts(Part::Expr(expr));
                self.throw(&new.throws, expr.span);
                new.anonymous.into_iter().for_each(|class| self.class(class));
            }
            _ => self.parts(Part::Expr(expr)),
        }
    }

    fn attempt(&mut self, it: &Try) {
        let first = self.thrown.len();
        for resource in &it.resources {
            self.expr(&resource.value);
            self.throw(&resource.throws, resource.variable.as_ref().map_or(resource.value.span, |it| it.span));
        }
        self.block(&it.body);
        let in_body = self.thrown.split_off(first);
        let mut caught = Vec::new();
        for catch in &it.catches {
            let rethrown = self.check_catch(catch, &it.body, &in_body, &mut caught);
            let is_precise = !self.reassigned.contains(&catch.variable.id);
            self.rethrown.extend(is_precise.then_some((catch.variable.id, rethrown)));
            self.block(&catch.body);
            self.rethrown.pop_if(|_| is_precise);
        }
        self.thrown.extend(in_body.into_iter().filter(|(ty, _)| !is_among(self.types, ty, &caught)));
        if let Some(finally) = &it.finally {
            if self.thrown.len() > first && !reachability::can_complete(self.types, finally) {
                self.thrown.truncate(first);
            }
            self.block(finally);
        }
    }

    /// Adds the clause's types to `caught`, and returns what its parameter can be.
    fn check_catch(
        &mut self,
        catch: &Catch,
        body: &Block,
        in_body: &[(Type, Span)],
        caught: &mut Vec<Type>,
    ) -> Vec<Type> {
        let (types, earlier) = (self.types, caught.len());
        let mut possible = Vec::new();
        for (ty, own_span) in &catch.types {
            let span = if catch.types.len() > 1 { *own_span } else { catch.span };
            let related =
                || in_body.iter().map(|(it, _)| it).filter(|it| types.is_subtype(it, ty) || types.is_subtype(ty, it));
            let covers_unchecked = types.is_subtype(&Type::class(KNOWN.exception), ty);
            let is_unknown = |ty: &Type| ty.is_error() || types.is_partly_unknown(ty);
            let is_never_thrown =
                types.is_checked_exception(ty) && !covers_unchecked && related().next().is_none() && !has_error(body);
            if is_unknown(ty) || caught[..earlier].iter().any(is_unknown) {
                // The class that is missing has its own error.
            } else if is_among(types, ty, &caught[..earlier]) {
                self.errors.report(span, format!("exception {} has already been caught", types.display(ty)));
            } else if is_never_thrown {
                self.errors
                    .report(span, format!("exception {} is never thrown in the body of this `try`", types.display(ty)));
            }
            let uncaught = related().filter(|it| !is_among(types, it, &caught[..earlier]));
            possible.extend(uncaught.map(|it| if types.is_subtype(it, ty) { it } else { ty }).cloned());
            caught.push(ty.clone());
        }
        possible
    }
}

/// What could not be typed may throw anything.
fn has_error(block: &Block) -> bool {
    let mut found = false;
    block.walk(&mut |part| {
        found |= matches!(part, Part::Expr(Expr { kind: ExprKind::Error, .. }));
        !found
    });
    found
}

fn is_among(types: &Types, exception: &Type, handled: &[Type]) -> bool {
    handled.iter().any(|it| types.is_subtype(exception, it))
}
