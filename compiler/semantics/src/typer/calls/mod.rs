//! Calls of methods and constructors: from the candidates, through overloads and inference, to the tree.

mod creation;
mod deferred;
mod methods;
mod overloads;
mod specificity;

use std::cell::RefCell;
use std::sync::Arc;

pub(super) use overloads::{Applicable, Failure, Invocation};

use super::*;
use crate::types::{BoundKind, Substitution};

/// A call whose method is chosen, and whose type arguments may still depend on its target.
pub(super) struct PendingCall {
    pub span: Span,
    callee: Callee,
    applicable: Applicable,
    arguments: Vec<Operand>,
    result: Type,
    /// The capture of `result`, which is the same for every target that is tried.
    captured: Type,
    /// The functions among its arguments that are still to be checked.
    deferred: RefCell<Vec<Deferred>>,
    /// One of them did not fit, which has been reported.
    pub has_failed: Cell<bool>,
}

pub(super) enum Callee {
    Method {
        receiver: Option<Expr>,
        is_super: bool,
        name_span: Span,
    },
    /// With the body of an anonymous class, and where it stands.
    Constructor {
        class: ClassType,
        outer: Option<Expr>,
        body: Option<(SyntaxNode, Env)>,
    },
}

impl Typer<'_> {
    pub(super) fn arguments(&mut self, call: &SyntaxNode) -> Vec<Operand> {
        let Some(list) = call.child(Kind::Args) else { return Vec::new() };
        let argument = |node: SyntaxNode| match self.operand(&node) {
            Operand::Typed(expr) => Operand::Typed(self.non_void(expr)),
            operand => operand,
        };
        list.exprs().map(argument).collect()
    }

    pub(super) fn type_arguments(&mut self, call: &SyntaxNode) -> Vec<Type> {
        let Some(list) = call.child(Kind::TypeArgs) else { return Vec::new() };
        let argument = |node: SyntaxNode| match node.kind() {
            Kind::WildcardType | Kind::PrimitiveType => {
                self.error(self.span(&node), "a method's type argument must be a reference type").ty
            }
            _ => self.resolve_type(&node),
        };
        list.types().map(argument).collect()
    }

    fn discard_all(&mut self, arguments: Vec<Operand>, span: Span) -> Operand {
        arguments.into_iter().for_each(|it| drop(self.discard(it)));
        Operand::Typed(Expr::error(span))
    }

    /// The type of a call before inference.
    pub(super) fn result_of(&self, applicable: &Applicable, callee: &Callee) -> Type {
        let method = self.types.method(applicable.method);
        match callee {
            Callee::Constructor { .. } if let Some(inferred) = &applicable.diamond => Type::Class(inferred.clone()),
            Callee::Constructor { class, .. } => Type::Class(class.clone()),
            Callee::Method { receiver, .. } => {
                self.method_result(method, &applicable.view, receiver.as_ref().map(|it| &it.ty))
            }
        }
    }

    pub(super) fn method_result(&self, method: &Method, view: &Substitution, receiver: Option<&Type>) -> Type {
        match receiver.filter(|_| method.id.class == KNOWN.object) {
            Some(ty) if method.name == "getClass" => {
                Type::Class(ClassType::new(KNOWN.class, [Type::extending(self.types.erasure(ty))]))
            }
            Some(ty) if method.name == "clone" && self.is_array(ty) => self.types.without_variables(ty),
            _ if method.is_constructor() => Type::Void,
            _ => self.types.substitute(view, &method.result),
        }
    }

    fn is_array(&self, ty: &Type) -> bool {
        self.types.without_variables(ty).element().is_some()
    }

    /// Goes on with a call whose method is chosen, as far as it can without a target.
    pub(super) fn invoke(
        &mut self,
        callee: Callee,
        mut applicable: Applicable,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Operand {
        let result = self.result_of(&applicable, &callee);
        let is_generic = !applicable.variables.is_empty();
        let is_sound = !(is_generic && arguments.iter().any(Operand::has_error));
        let is_poly = is_generic && !applicable.is_unchecked && !self.types.is_proper(&result);
        let captured = if is_poly { self.types.capture(result.clone()) } else { Type::Error };
        let (deferred, has_failed) = (std::mem::take(&mut applicable.deferred).into(), Cell::new(!is_sound));
        let call = PendingCall { span, callee, applicable, arguments, result, captured, deferred, has_failed };
        if is_poly && is_sound { Operand::Call(Box::new(call)) } else { Operand::Typed(self.finish_call(call, false)) }
    }

    pub(super) fn call_fits(
        &self,
        call: &PendingCall,
        target: &Type,
        context: Context,
        deferred: &mut Vec<Deferred>,
    ) -> Fit {
        if call.has_failed.get() {
            return Ok(());
        }
        self.result_fits(&call.captured, target, context, call.span)?;
        if !self.types.is_proper(target) {
            deferred.extend(call.deferred.borrow().iter().cloned());
        }
        Ok(())
    }

    /// Checks the result of a generic method, which may have to be inferred before the target is looked at.
    pub(super) fn result_fits(&self, result: &Type, target: &Type, context: Context, span: Span) -> Fit {
        let Some(variable) = self.types.as_open_variable(result) else {
            let result = if matches!(result, Type::Inference(_)) {
                self.types.capture(self.types.resolved(result))
            } else {
                result.clone()
            };
            return self.type_fits(&result, target, context, span);
        };
        self.incorporated(span)?;
        if !self.must_solve_first(self.types.as_open_variable(result).unwrap_or(variable), &self.types.resolved(target))
        {
            return self.type_fits(result, target, context, span);
        }
        if !self.types.solve(&[variable]) {
            return self.conflict(span);
        }
        self.type_fits(&self.types.capture(self.types.resolved(result)), target, context, span)
    }

    /// Whether only unboxing, capture or unchecked conversion of its solution could make the variable fit.
    fn must_solve_first(&self, variable: u32, target: &Type) -> bool {
        if !target.is_reference() {
            return !target.is_primitive()
                || self.types.bounds(variable, |_| true).iter().any(|it| self.types.unboxed(it).is_some());
        }
        let below = self.types.bounds(variable, |kind| kind != BoundKind::Upper);
        let has_wildcards = |ty: &Type| ty.as_class().is_some_and(ClassType::has_wildcards);
        let is_raw_as_target = |ty: &Type| {
            let wanted = target.as_class().filter(|it| it.arguments.is_some());
            wanted.and_then(|it| self.types.as_super(ty, it.class)).is_some_and(|it| it.arguments.is_none())
        };
        below.iter().any(is_raw_as_target)
            || (!has_wildcards(target) && (below.iter().any(has_wildcards) || self.has_clashing_lower_bounds(variable)))
    }

    fn has_clashing_lower_bounds(&self, variable: u32) -> bool {
        let mut lower = self.types.bounds(variable, |kind| kind == BoundKind::Lower);
        lower.retain(|it| self.types.is_proper(it));
        let clash = |one: &Type, other: &Type| {
            self.types.common_generic_classes(one, other).into_iter().any(|class| {
                let both = self.types.as_super(one, class).zip(self.types.as_super(other, class));
                both.is_some_and(|(one, other)| one.arguments.is_some() && other.arguments.is_some() && one != other)
            })
        };
        lower.iter().enumerate().any(|(index, one)| lower[..index].iter().any(|other| clash(one, other)))
    }

    /// Solves what is left, and builds the tree. After an error around it, `gives_up` spares a cascade.
    pub(super) fn finish_call(&mut self, call: PendingCall, gives_up: bool) -> Expr {
        let PendingCall { span, callee, mut applicable, arguments, result, deferred, has_failed, .. } = call;
        let mut is_solved = !gives_up && !has_failed.get() && self.check_deferred(deferred.into_inner(), span);
        if is_solved && !applicable.variables.is_empty() && !self.types.solve_types(applicable.variables.iter()) {
            is_solved = false;
            self.conflict::<()>(span).unwrap_or_else(|mismatch| drop(self.report(mismatch)));
        }
        if !is_solved {
            applicable.variables.iter().for_each(|it| self.types.abandon(it));
            self.discard_all(arguments, span);
            return Expr::error(span);
        }
        let gave_raw =
            |it: &Operand| matches!(it, Operand::Function(it) if it.late_check().get() == LateCheck::Unchecked);
        applicable.is_unchecked |= arguments.iter().any(gave_raw);
        let method = self.types.method(applicable.method);
        let arguments = self.finish_arguments(&applicable, arguments, span);
        match &callee {
            Callee::Constructor { .. } => self.spell_parameters(span, &applicable),
            Callee::Method { receiver, name_span, .. } => {
                self.spell_parameters(*name_span, &applicable);
                if let Some(receiver) = receiver.as_ref().filter(|_| method.is_static()) {
                    self.spell_needless_receiver(*name_span, receiver);
                }
            }
        }
        let throws = self.thrown_by(&applicable);
        let result = self.types.resolved(&result);
        match callee {
            Callee::Constructor { class, outer, body } => {
                let class = match result {
                    _ if applicable.is_unchecked && applicable.diamond.is_some() => ClassType::raw(class.class),
                    Type::Class(inferred) => inferred,
                    _ => class,
                };
                self.finish_creation(
                    New { constructor: method.id, outer, arguments, throws, anonymous: None },
                    class,
                    body,
                    span,
                )
            }
            Callee::Method { receiver, is_super, name_span } => {
                let ty = if applicable.is_unchecked { self.types.erasure(&result) } else { self.types.capture(result) };
                self.call_tree(Call { method: method.id, receiver, is_super, arguments, throws, name_span }, ty, span)
            }
        }
    }

    fn call_tree(&self, mut call: Call, ty: Type, span: Span) -> Expr {
        let method = self.types.method(call.method);
        let is_clone = call.method.class == KNOWN.object && method.name == "clone";
        match call.receiver.take_if(|it| method.is_static() || (is_clone && self.is_array(&it.ty))) {
            Some(array) if is_clone => Expr::new(ExprKind::ArrayClone(Box::new(array)), ty, span),
            Some(discarded) => selections::after(
                discarded,
                Expr::new(ExprKind::Call(Box::new(Call { is_super: false, ..call })), ty, span),
            ),
            None => Expr::new(ExprKind::Call(Box::new(call)), ty, span),
        }
    }

    pub(super) fn thrown_by(&self, applicable: &Applicable) -> Vec<Type> {
        if let Some(throws) = &applicable.merged_throws {
            return throws.iter().map(|it| self.types.resolved(it)).collect();
        }
        let thrown = |declared: &Type| self.types.resolved(&self.types.substitute(&applicable.view, declared));
        self.types.method(applicable.method).throws.iter().map(thrown).collect()
    }

    fn finish_arguments(&mut self, applicable: &Applicable, arguments: Vec<Operand>, span: Span) -> Vec<Expr> {
        let parameters = &self.types.method(applicable.method).parameters;
        let mut arguments = arguments.into_iter();
        let finish = |(index, parameter): (usize, &Parameter)| {
            if !(applicable.is_variable_arity && index + 1 == parameters.len()) {
                return match arguments.next() {
                    Some(Operand::Typed(expr)) if expr.ty.is_reference() && parameter.ty.is_reference() => expr,
                    Some(argument) => self.finish(
                        argument,
                        &self.types.resolved(&self.types.substitute(&applicable.view, &parameter.ty)),
                    ),
                    None => Expr::error(span),
                };
            }
            let ty = self.types.resolved(&self.types.substitute(&applicable.view, &parameter.ty));
            self.check_accessible_type(&self.types.erasure(&ty), span);
            let elements = arguments.by_ref().map(|it| self.finish(it, ty.element().unwrap_or(&Type::Error))).collect();
            Expr::new(ExprKind::ArrayLiteral(elements), ty, span)
        };
        parameters.iter().enumerate().map(finish).collect()
    }

    /// See [`Typer::preview`].
    pub(super) fn preview_call(&self, call: &PendingCall, with_unsolved: bool) -> Expr {
        let (Callee::Method { receiver, .. } | Callee::Constructor { outer: receiver, .. }) = &call.callee;
        let mut throws = self.thrown_by(&call.applicable);
        throws.retain(|it| with_unsolved || self.types.is_proper(it));
        let arguments = call.arguments.iter().map(|it| self.preview(it, with_unsolved)).collect();
        let method = call.applicable.method;
        let tree =
            Call { method, receiver: receiver.clone(), is_super: false, arguments, throws, name_span: call.span };
        Expr::new(ExprKind::Call(Box::new(tree)), Type::Error, call.span)
    }

    /// The operand's type, for a message.
    fn show_operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Typed(expr) => self.show(&expr.ty),
            Operand::Call(call) => self.show(&call.result),
            Operand::Function(operands::Function::Lambda(_)) => "a lambda".into(),
            Operand::Function(operands::Function::Reference(_)) => "a method reference".into(),
            Operand::Branches(branches) => {
                branches.results.iter().map(|it| self.show_operand(it)).collect::<Vec<_>>().join(" or ")
            }
        }
    }
}

fn no_variables() -> Arc<[Type]> {
    Arc::default()
}
