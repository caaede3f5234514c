//! Lambda expressions.

use std::cell::RefCell;
use std::rc::Rc;

use super::completion::LambdaShape;
use super::jumps::{Exits, Returns};
use super::operands::Function;
use super::*;
use crate::declared::parameter_nodes;
use crate::types::FunctionType;

pub(super) struct PendingLambda {
    node: SyntaxNode,
    env: Env,
    pub span: Span,
    arity: usize,
    /// The types of its parameters, if they are written.
    pub declared: Option<Vec<Type>>,
    /// Typed as soon as the types of the parameters are known.
    body: RefCell<Option<LambdaBody>>,
    pub late_check: Cell<LateCheck>,
}

struct LambdaBody {
    parameters: Vec<Variable>,
    /// Its `return` statements wait for the results, in order. None where an expression is the one result.
    block: Option<Block>,
    results: Vec<Operand>,
}

impl PendingLambda {
    /// There are none until the body is typed.
    pub fn with_results<T>(&self, read: impl FnOnce(&[Operand]) -> T) -> T {
        read(self.body.borrow().as_ref().map_or(&[], |it| &it.results))
    }

    pub fn has_error(&self) -> bool {
        self.declared.iter().flatten().any(Type::has_error) || self.with_results(|it| it.iter().any(Operand::has_error))
    }
}

impl<'db> Typer<'db> {
    pub(super) fn lambda(&mut self, node: &SyntaxNode) -> Operand {
        let parameters = parameter_nodes(node);
        let written = |parameter: &jvouch_syntax::ast::Param| parameter.ty().filter(|it| it.kind() != Kind::VarType);
        let declared = parameters.iter().all(|it| written(it).is_some()).then(|| {
            parameters.iter().map(|it| crate::with_dimensions(self.child_type(it), it)).collect::<Vec<Type>>()
        });
        let (env, span, arity) = (self.env.clone(), self.span(node), parameters.len());
        let lambda = PendingLambda {
            node: node.clone(),
            env,
            span,
            arity,
            declared,
            body: RefCell::new(None),
            late_check: Cell::default(),
        };
        match &lambda.declared {
            Some(declared) => self.type_lambda_body(&lambda, declared),
            None => self.find_endless_loops(node),
        }
        Operand::Function(Function::Lambda(Rc::new(lambda)))
    }

    fn type_lambda_body(&mut self, lambda: &PendingLambda, types: &[Type]) {
        if lambda.body.borrow().is_some() {
            return;
        }
        let outer_exits = std::mem::replace(&mut self.exits, Exits::returning(Returns::Collected(Vec::new())));
        let body = self.in_env(lambda.env.clone(), |typer| {
            let nodes = parameter_nodes(&lambda.node);
            let types = types.iter().map(|it| typer.types.resolved(it)).chain(std::iter::repeat(Type::Error));
            let typed: Vec<_> = nodes.iter().zip(types).collect();
            let parameters = typed.into_iter().map(|(node, ty)| typer.declare_param(node, ty)).collect();
            match lambda.node.child(Kind::Block) {
                Some(block) => {
                    LambdaBody { parameters, block: Some(typer.block(&block)), results: typer.exits.take_results() }
                }
                None => LambdaBody {
                    parameters,
                    block: None,
                    results: vec![typer.optional_operand(lambda.node.expr(), &lambda.node)],
                },
            }
        });
        self.exits = outer_exits;
        lambda.body.replace(Some(body));
    }

    /// The functional interface in `target`, with its function type.
    pub(super) fn function_of<'a>(
        &self,
        target: &'a Type,
        span: Span,
    ) -> Result<(&'a ClassType, FunctionType<'db>), Mismatch> {
        let found = self.types.function_in(target);
        found.map_or_else(|| self.mismatch(span, || format!("{} is not a functional interface", self.show(target))), Ok)
    }

    /// The parameterization of its target that the lambda implements.
    fn lambda_function(
        &self,
        lambda: &PendingLambda,
        target: &Type,
    ) -> Result<(ClassType, FunctionType<'db>), Mismatch> {
        let (interface, function) = self.function_of(target, lambda.span)?;
        if function.parameters.len() != lambda.arity {
            let reason =
                || format!("a lambda for {} takes {} parameters", self.show(target), function.parameters.len());
            return self.mismatch(lambda.span, reason);
        }
        match &lambda.declared {
            Some(declared) if interface.has_wildcards() && !declared.is_empty() => {
                let ground = self.types.without_wildcards(&self.types.taking_parameters(interface, declared));
                let function = self.types.function_type(&ground).unwrap_or(function);
                Ok((ground, function))
            }
            _ => Ok((self.types.without_wildcards(interface), function)),
        }
    }

    /// What can be checked without typing the body.
    pub(super) fn lambda_shape_fits(&self, lambda: &PendingLambda, target: &Type) -> Fit {
        let (_, function) = self.lambda_function(lambda, target)?;
        self.body_shape_fits(lambda, &function.result)
    }

    fn body_shape_fits(&self, lambda: &PendingLambda, result: &Type) -> Fit {
        let LambdaShape { value, bare_return, can_complete } = self.lambda_shape(&lambda.node, lambda.span.anchor);
        match result {
            Type::Error => Ok(()),
            Type::Void => {
                value.map_or(Ok(()), |span| self.mismatch(span, || "the lambda must not give a value".into()))
            }
            _ => bare_return.or(can_complete).map_or(Ok(()), |span| {
                self.mismatch(span, || format!("the lambda must return a value of type {}", self.show(result)))
            }),
        }
    }

    /// Checks a lambda whose body is typed. False if what it throws has still to be inferred.
    pub(super) fn lambda_fits(
        &self,
        lambda: &PendingLambda,
        target: &Type,
        deferred: &mut Vec<Deferred>,
    ) -> Result<bool, Mismatch> {
        let (ground, function) = self.lambda_function(lambda, target)?;
        if function.is_generic {
            return self.mismatch(lambda.span, || {
                format!("a lambda cannot implement the generic method of {}", self.show(target))
            });
        }
        if let Some(declared) = lambda.declared.as_ref().filter(|it| !it.is_empty()) {
            let are_same =
                declared.iter().zip(&function.parameters).all(|(own, wanted)| self.types.is_same_type(own, wanted));
            let is_within =
                |it: &Type| !it.is_class(ground.class) || self.types.is_subtype(&Type::Class(ground.clone()), it);
            if !are_same || !target.parts().iter().all(is_within) {
                return self.mismatch(lambda.span, || {
                    format!("the lambda's parameters are not those of {}", self.show(target))
                });
            }
        }
        if !function.result.is_void() {
            lambda.with_results(|it| {
                it.iter().try_for_each(|it| self.fits(it, &function.result, Context::Assignment, deferred))
            })?;
        }
        self.body_shape_fits(lambda, &function.result)?;
        Ok(function.throws.iter().all(|it| self.types.is_proper(it)))
    }

    /// Checks a lambda that had to wait, now that the types of its parameters are known.
    /// Only its results count for [`Types::watch_unchecked`].
    pub(super) fn check_lambda(&mut self, lambda: &PendingLambda, target: &Type, deferred: &mut Vec<Deferred>) -> Fit {
        let (_, function) = self.lambda_function(lambda, target)?;
        self.type_lambda_body(lambda, &function.parameters);
        self.types.swap_unchecked(false);
        if lambda.has_error() {
            self.types.abandon(&function.result);
        }
        self.committing(lambda.span, || {
            if !self.lambda_fits(lambda, target, deferred)? {
                self.constrain_thrown(&self.thrown_by_lambda(lambda), &function.throws);
            }
            Ok(())
        })
    }

    fn thrown_by_lambda(&self, lambda: &PendingLambda) -> Vec<Type> {
        let Some(body) = &*lambda.body.borrow() else { return Vec::new() };
        // Whether a `catch` handles an exception cannot be asked before that is inferred.
        let catches = lambda.node.descendants().any(|it| it.kind() == Kind::CatchClause);
        let previews = body.results.iter().map(|it| self.preview(it, !catches)).collect();
        let block = filled(body.block.clone(), previews, true, lambda.span);
        crate::flow::uncaught(&self.types, &block)
    }

    /// The variables in a `throws` clause must cover the checked exceptions that its other types do not.
    pub(super) fn constrain_thrown(&self, thrown: &[Type], allowed: &[Type]) {
        let (proper, open): (Vec<&Type>, Vec<&Type>) = allowed.iter().partition(|it| self.types.is_proper(it));
        let is_unhandled = |ty: &&Type| {
            !self.types.is_proper(ty)
                || (self.types.is_checked_exception(ty) && !proper.iter().any(|it| self.types.is_subtype(ty, it)))
        };
        for variable in open {
            thrown.iter().filter(is_unhandled).for_each(|it| _ = self.types.is_subtype(it, variable));
            self.types.mark_thrown(variable);
        }
    }

    /// The interface that a lambda or reference implements must be one that could be written there.
    pub(super) fn check_function(&mut self, ground: &ClassType, function: &FunctionType, span: Span) {
        let interface = Type::Class(ground.clone());
        let is_written =
            |it: &Type| !it.any(&mut |it| matches!(it, Type::Captured(_) | Type::Intersection(_) | Type::Error));
        if is_written(&interface)
            && self.types.argument_out_of_bounds(ground).is_some_and(|it| self.breaks_bounds(ground, it))
        {
            self.error_in(
                span,
                format!(
                    "incompatible types: the function would implement {}, which breaks its bounds",
                    self.show(&interface)
                ),
            );
        }
        for ty in function.parameters.iter().chain([&function.result, &interface]) {
            self.check_accessible_type(ty, span);
        }
    }

    /// Where a wildcard's parameter has a bound that mentions other variables, only the class of its stand-in counts.
    fn breaks_bounds(&self, ground: &ClassType, index: usize) -> bool {
        let bound =
            self.types.class_variables(ground.class).nth(index).map(|it| self.types.erasure(&Type::Variable(it)));
        let argument = &ground.arguments()[index];
        !argument.is_class(KNOWN.object) && bound.is_some_and(|it| !self.types.is_subtype(argument, &it))
    }

    pub(super) fn finish_lambda(&mut self, lambda: &PendingLambda, target: &Type) -> Expr {
        let found = self.lambda_function(lambda, target).ok();
        self.type_lambda_body(lambda, found.as_ref().map_or(&[], |it| &it.1.parameters));
        let Some(LambdaBody { parameters, block, results }) = lambda.body.take() else {
            return Expr::error(lambda.span);
        };
        let Some((ground, function)) = found else {
            results.into_iter().for_each(|it| drop(self.discard(it)));
            return Expr::error(lambda.span);
        };
        self.check_function(&ground, &function, lambda.span);
        let is_void = function.result.is_void();
        let finish =
            |typer: &mut Self, it| if is_void { typer.finish_alone(it) } else { typer.finish(it, &function.result) };
        let results =
            self.in_env(lambda.env.clone(), |typer| results.into_iter().map(|it| finish(typer, it)).collect());
        let body = filled(block, results, is_void, lambda.span);
        let FunctionType { methods, result, throws, .. } = function;
        let tree = Lambda {
            implements: methods.to_vec(),
            parameters,
            result,
            throws,
            body,
            bound_receiver: None,
            is_reference: false,
        };
        let ty = if target.as_class().is_some() { Type::Class(ground) } else { target.clone() };
        Expr::new(ExprKind::Lambda(Box::new(tree)), ty, lambda.span)
    }
}

/// The body of a lambda with its results in place.
pub(super) fn filled(block: Option<Block>, results: Vec<Expr>, is_void: bool, span: Span) -> Block {
    let mut results = results.into_iter();
    let mut next = || results.next().unwrap_or(Expr::error(span));
    let Some(mut block) = block else {
        let result = next();
        let span = result.span;
        let kind = if is_void { StmtKind::Expr(result) } else { StmtKind::Return(Some(result)) };
        return Block { statements: vec![Stmt { kind, span }], end: span.last_character() };
    };
    jumps::fill_returns(&mut block, &mut next);
    block
}
