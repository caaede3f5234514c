//! Expressions that wait for a target type.

use std::rc::Rc;

use super::branches::Branches;
use super::calls::PendingCall;
use super::lambdas::PendingLambda;
use super::references::PendingReference;
use super::*;

/// An expression, analysed as far as it can be without its target.
pub(super) enum Operand {
    Typed(Expr),
    /// A call or diamond whose type mentions inference variables.
    Call(Box<PendingCall>),
    Function(Function),
    Branches(Box<Branches>),
}

#[derive(Clone)]
pub(super) enum Function {
    Lambda(Rc<PendingLambda>),
    Reference(Rc<PendingReference>),
}

/// A function that can be checked against its target only once more is inferred.
#[derive(Clone)]
pub(super) struct Deferred {
    pub function: Function,
    pub target: Type,
}

/// What came of a function as one of the [`Deferred`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LateCheck {
    #[default]
    NotMade,
    Made,
    /// A result needed an unchecked conversion, for which javac erases the type of the call around it.
    Unchecked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// An argument, without boxing.
    Strict,
    Loose,
    /// Constants may narrow too.
    Assignment,
}

pub(super) struct Mismatch {
    pub span: Span,
    pub reason: String,
    /// The fault lies in the call as a whole rather than in the argument at `span`.
    pub blames_call: bool,
}

pub(super) type Fit = Result<(), Mismatch>;

impl Operand {
    pub fn span(&self) -> Span {
        match self {
            Operand::Typed(expr) => expr.span,
            Operand::Call(call) => call.span,
            Operand::Function(function) => function.span(),
            Operand::Branches(branches) => branches.span,
        }
    }

    /// Whether some part of it takes no part in deciding which methods apply.
    pub fn is_stuck(&self) -> bool {
        match self {
            Operand::Function(function) => function.is_stuck(),
            Operand::Branches(branches) => branches.results.iter().any(Operand::is_stuck),
            _ => false,
        }
    }

    pub fn has_error(&self) -> bool {
        match self {
            Operand::Typed(expr) => expr.ty.has_error(),
            Operand::Call(call) => call.has_failed.get(),
            Operand::Function(Function::Lambda(lambda)) => lambda.has_error(),
            Operand::Function(Function::Reference(_)) => false,
            Operand::Branches(branches) => branches.results.iter().any(Operand::has_error),
        }
    }
}

impl Function {
    pub fn span(&self) -> Span {
        match self {
            Function::Lambda(lambda) => lambda.span,
            Function::Reference(reference) => reference.span,
        }
    }

    pub fn late_check(&self) -> &Cell<LateCheck> {
        match self {
            Function::Lambda(lambda) => &lambda.late_check,
            Function::Reference(reference) => &reference.late_check,
        }
    }

    fn is_stuck(&self) -> bool {
        let gives_stuck = |lambda: &PendingLambda| lambda.with_results(|results| results.iter().any(Operand::is_stuck));
        self.is_implicit() || matches!(self, Function::Lambda(lambda) if gives_stuck(lambda))
    }

    /// Whether it needs the parameter types of its target.
    pub fn is_implicit(&self) -> bool {
        match self {
            Function::Lambda(lambda) => lambda.declared.is_none(),
            Function::Reference(reference) => !reference.is_exact,
        }
    }
}

impl Typer<'_> {
    pub(super) fn operand(&mut self, node: &SyntaxNode) -> Operand {
        match node.kind() {
            Kind::CallExpr | Kind::NewExpr => {
                let call = if node.kind() == Kind::CallExpr { self.call(node) } else { self.creation(node) };
                if matches!(call, Operand::Call(_)) && !is_argument(node) { self.settled(call) } else { call }
            }
            Kind::LambdaExpr => self.lambda(node),
            Kind::MethodRef => self.reference(node),
            Kind::ConditionalExpr => self.conditional(node),
            Kind::SwitchExpr => self.switch_expr(node),
            Kind::ParenExpr => self.optional_operand(node.expr(), node),
            _ => Operand::Typed(self.expr(node)),
        }
    }

    pub(super) fn optional_operand(&mut self, node: Option<SyntaxNode>, parent: &SyntaxNode) -> Operand {
        match node {
            Some(node) => self.operand(&node),
            None => Operand::Typed(Expr::error(self.span(parent))),
        }
    }

    /// Checks the operand against a target, adding bounds and nothing else, so that a rollback undoes it.
    pub(super) fn fits(&self, operand: &Operand, target: &Type, context: Context, deferred: &mut Vec<Deferred>) -> Fit {
        let fit = match operand {
            Operand::Typed(expr) => self.value_fits(expr, target, context),
            Operand::Call(call) => self.call_fits(call, target, context, deferred),
            Operand::Function(function) => return self.function_fits(function, target, deferred),
            Operand::Branches(branches) => {
                return branches.results.iter().try_for_each(|it| self.fits(it, target, context, deferred));
            }
        };
        fit.map_err(|mismatch| Mismatch {
            blames_call: !self.is_probing.get() && !self.types.is_proper(target),
            ..mismatch
        })
    }

    fn function_fits(&self, function: &Function, target: &Type, deferred: &mut Vec<Deferred>) -> Fit {
        let target = self.types.resolved(target);
        if target.is_error() {
            return Ok(());
        }
        if self.types.as_open_variable(&target).is_none() {
            match function {
                Function::Lambda(lambda) if function.is_stuck() => self.lambda_shape_fits(lambda, &target)?,
                Function::Reference(reference) if function.is_implicit() => {
                    self.reference_shape_fits(reference, &target)?
                }
                Function::Lambda(lambda) if self.lambda_fits(lambda, &target, deferred)? => return Ok(()),
                Function::Lambda(_) => {}
                Function::Reference(reference) => return self.reference_fits(reference, &target),
            }
        }
        deferred.push(Deferred { function: function.clone(), target });
        Ok(())
    }

    /// Draws the consequences of the bounds that the expression at `span` added.
    pub(super) fn incorporated(&self, span: Span) -> Fit {
        if self.types.incorporate() { Ok(()) } else { self.conflict(span) }
    }

    pub(super) fn conflict<T>(&self, span: Span) -> Result<T, Mismatch> {
        let reason = || match self.types.take_exhaustion() {
            true => "inference gave up on an expression this large: write out some type arguments".into(),
            false => self.types.describe_conflict().unwrap_or_else(|| "no type arguments can be inferred".into()),
        };
        self.mismatch(span, reason).map_err(|mismatch| Mismatch { blames_call: true, ..mismatch })
    }

    /// Keeps the bounds that `check` adds only if it succeeds.
    pub(super) fn committing<T>(&self, span: Span, check: impl FnOnce() -> Result<T, Mismatch>) -> Result<T, Mismatch> {
        let snapshot = self.types.snapshot();
        let result = check().and_then(|value| self.incorporated(span).map(|()| value));
        if result.is_err() {
            self.types.rollback(snapshot);
        }
        result
    }

    /// Checks and finishes an operand in an assignment context.
    pub(super) fn assign(&mut self, operand: Operand, target: &Type) -> Expr {
        let span = operand.span();
        match operand {
            Operand::Typed(expr) => self.convert(expr, target),
            Operand::Branches(branches) => self.join_branches(*branches, target, |typer, it| typer.assign(it, target)),
            _ => {
                let mut deferred = Vec::new();
                if let Err(mismatch) =
                    self.committing(span, || self.fits(&operand, target, Context::Assignment, &mut deferred))
                {
                    self.report(mismatch);
                    return self.discard(operand);
                }
                if self.check_deferred(deferred, span) { self.finish(operand, target) } else { self.discard(operand) }
            }
        }
    }

    /// The tree of an operand that fits its target, which has no unsolved variables.
    pub(super) fn finish(&mut self, operand: Operand, target: &Type) -> Expr {
        match operand {
            Operand::Typed(expr) => self.coerce(expr, target),
            Operand::Call(call) => {
                let expr = self.finish_call(*call, target.is_error());
                self.coerce(expr, target)
            }
            Operand::Function(Function::Lambda(lambda)) => self.finish_lambda(&lambda, target),
            Operand::Function(Function::Reference(reference)) => self.finish_reference(&reference, target),
            Operand::Branches(branches) => self.join_branches(*branches, target, |typer, it| typer.finish(it, target)),
        }
    }

    /// The tree of an operand that has no target.
    pub(super) fn finish_alone(&mut self, operand: Operand) -> Expr {
        match operand {
            Operand::Typed(expr) => expr,
            Operand::Call(call) => self.finish_call(*call, false),
            Operand::Branches(branches) => self.join_alone(*branches),
            Operand::Function(function) => {
                self.error_in(
                    function.span(),
                    "a lambda or method reference needs a functional interface as its target",
                );
                self.discard(Operand::Function(function))
            }
        }
    }

    /// After an error, still looks for those that lie inside the operand.
    pub(super) fn discard(&mut self, operand: Operand) -> Expr {
        let span = operand.span();
        self.finish(operand, &Type::Error);
        Expr::error(span)
    }

    /// An untidy tree that throws what the operand will, and `with_unsolved` also what is still to be inferred.
    pub(super) fn preview(&self, operand: &Operand, with_unsolved: bool) -> Expr {
        let parts = match operand {
            Operand::Typed(expr) => return expr.clone(),
            Operand::Call(call) => return self.preview_call(call, with_unsolved),
            Operand::Function(_) => Vec::new(),
            Operand::Branches(branches) => {
                branches.results.iter().map(|it| self.preview(it, with_unsolved)).chain([branches.preview()]).collect()
            }
        };
        Expr::new(ExprKind::ArrayLiteral(parts), Type::Error, operand.span())
    }
}

/// Whether the value of an expression is that of an argument of a call.
fn is_argument(node: &SyntaxNode) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        Kind::ParenExpr => is_argument(&parent),
        Kind::ConditionalExpr => parent.expr().as_ref() != Some(node) && is_argument(&parent),
        kind => kind == Kind::Args,
    })
}
