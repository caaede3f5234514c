//! Method references, which become the lambdas that they stand for.

use std::rc::Rc;

use super::calls::{Applicable, Callee, Failure, Invocation};
use super::operands::Function;
use super::*;
use crate::types::FunctionType;

pub(super) struct PendingReference {
    env: Env,
    pub span: Span,
    name_span: Span,
    form: Form,
    /// The type whose members are searched.
    site: Type,
    type_arguments: Vec<Type>,
    /// Those that are accessible.
    candidates: Vec<MethodId>,
    /// It names one method whatever its target.
    pub is_exact: bool,
    pub late_check: Cell<LateCheck>,
}

enum Form {
    Bound(Expr),
    Super(Expr),
    /// `Type::name`, which is static or takes its receiver as the first argument.
    Unbound,
    /// With the enclosing instance.
    Constructor(Option<Expr>),
    Array,
}

struct Resolved {
    applicable: Applicable,
    takes_receiver: bool,
}

impl PendingReference {
    pub fn gives_primitive(&self, types: &Types) -> bool {
        self.candidates.first().is_some_and(|it| types.method(*it).result.is_primitive())
    }
}

impl<'db> Typer<'db> {
    pub(super) fn reference(&mut self, node: &SyntaxNode) -> Operand {
        let span = self.span(node);
        let pending = self.analyse_reference(node, span);
        pending.map_or(Operand::Typed(Expr::error(span)), |it| Operand::Function(Function::Reference(Rc::new(it))))
    }

    fn analyse_reference(&mut self, node: &SyntaxNode, span: Span) -> Option<PendingReference> {
        let qualifier = node.child_where(|it| it.is_expr() || it.is_type())?;
        let name = if node.has(Kind::NewKw) { None } else { Some(name_of(node)?) };
        let meaning = if name.is_none() { self.class_qualifier(&qualifier) } else { self.qualifier(&qualifier) };
        let (form, site) = match (meaning, name) {
            (Meaning::Value(receiver), Some(_)) => {
                let site = self.site_of(&receiver, receiver.span)?;
                (if qualifier.kind() == Kind::SuperExpr { Form::Super(receiver) } else { Form::Bound(receiver) }, site)
            }
            (Meaning::Type(ty), Some(_)) if ty.is_reference() => {
                (Form::Unbound, self.types.capture(self.types.without_variables(&ty)))
            }
            (Meaning::Type(ty @ Type::Array(_)), None) => {
                self.check_array_creation(&ty, span);
                (Form::Array, ty)
            }
            (Meaning::Type(ty), None) => {
                let class = self.instantiable(ty, false, span, span)?;
                (Form::Constructor(self.outer_instance(class.class, None, 0, span)), Type::Class(class))
            }
            (Meaning::Value(value), _) if value.ty.is_error() => return None,
            _ => {
                self.error(span, "a class, interface or array type is expected before '::'");
                return None;
            }
        };
        let candidates = self.reference_candidates(&form, &site, name, span)?;
        let is_raw = matches!(form, Form::Unbound | Form::Constructor(_))
            && site.as_class().is_some_and(|it| self.types.is_raw(it));
        let is_fixed = |method: &Method| method.type_parameters.is_empty() && !method.flags.contains(Flags::VARARGS);
        let is_exact = matches!(form, Form::Array)
            || (!is_raw && matches!(candidates[..], [only] if is_fixed(self.types.method(only))));
        let (type_arguments, name_span) =
            (self.type_arguments(node), self.token_span(node, if name.is_some() { Kind::Ident } else { Kind::NewKw }));
        if is_raw && matches!(form, Form::Constructor(_)) && !type_arguments.is_empty() {
            self.error(span, "a reference to a raw class's constructor cannot have type arguments");
        }
        if matches!(form, Form::Unbound) {
            self.spell_type(name_span, &site);
        }
        let (env, late_check) = (self.env.clone(), Cell::default());
        Some(PendingReference { env, span, name_span, form, site, type_arguments, candidates, is_exact, late_check })
    }

    /// None, with an error, if there is none.
    fn reference_candidates(
        &mut self,
        form: &Form,
        site: &Type,
        name: Option<Name>,
        span: Span,
    ) -> Option<Vec<MethodId>> {
        let all = match (name, site) {
            (Some(name), _) => self.methods_named(site, name),
            (None, Type::Class(class)) => self.types.constructors(class.class).collect(),
            _ => return Some(Vec::new()),
        };
        let is_accessible = |method: &Method| match form {
            Form::Constructor(_) => self.can_construct(method, false),
            Form::Super(_) => self.can_access(method.id.class, method.flags, None),
            _ => self.can_call_on(method, site, site),
        };
        let accessible: Vec<MethodId> = all.iter().filter(|it| is_accessible(it)).map(|it| it.id).collect();
        match all.first() {
            Some(_) if !accessible.is_empty() => return Some(accessible),
            Some(method) => {
                self.error(span, self.denied(&self.types.display_method(method), method.id.class, method.flags))
            }
            None => self.missing_member(&format!("method {}", name.unwrap_or(KNOWN.constructor)), Some(site), span),
        };
        None
    }

    /// What can be checked without the types of the parameters.
    pub(super) fn reference_shape_fits(&self, reference: &PendingReference, target: &Type) -> Fit {
        let count = self.function_of(target, reference.span)?.1.parameters.len();
        let takes = |method: &Method, count: usize| {
            method.parameters.len() == count
                || (method.flags.contains(Flags::VARARGS) && count + 1 >= method.parameters.len())
        };
        let could_fit =
            reference.candidates.iter().map(|it| self.types.method(*it)).any(|method| match reference.form {
                Form::Unbound if method.is_static() => takes(method, count),
                Form::Unbound => count > 0 && takes(method, count - 1),
                _ => !method.is_static() && takes(method, count),
            });
        match could_fit {
            true => Ok(()),
            false => self.mismatch(reference.span, || {
                format!("invalid method reference: no such method suits {}", self.show(target))
            }),
        }
    }

    pub(super) fn reference_fits(&self, reference: &PendingReference, target: &Type) -> Fit {
        let (_, function) = self.function_of(target, reference.span)?;
        let result = if matches!(reference.form, Form::Array) {
            let [length] = &function.parameters[..] else {
                return self.mismatch(reference.span, || "an array's constructor takes one length".into());
            };
            self.type_fits(length, &Type::INT, Context::Loose, reference.span)?;
            reference.site.clone()
        } else {
            let resolved = self.resolve_reference(reference, &function.parameters)?;
            self.constrain_thrown(&self.thrown_by(&resolved.applicable), &function.throws);
            self.reference_result(reference, &resolved.applicable)?
        };
        if function.result.is_void() {
            return Ok(());
        }
        // Unlike a call's result, javac leaves this uncaptured, so `map(Type::name)` can give a `Stream<List<?>>`.
        let result = if self.types.is_proper(&result) { result } else { self.types.capture(result) };
        self.result_fits(&result, &function.result, Context::Loose, reference.span).map_err(|mismatch| {
            let blames_call = !self.types.is_proper(&function.result);
            Mismatch {
                reason: format!("bad return type in method reference: {}", mismatch.reason),
                blames_call,
                ..mismatch
            }
        })
    }

    fn reference_result(&self, reference: &PendingReference, applicable: &Applicable) -> Result<Type, Mismatch> {
        let result = match &reference.form {
            Form::Constructor(_) => applicable.diamond.clone().map_or_else(|| reference.site.clone(), Type::Class),
            _ => self.method_result(
                self.types.method(applicable.method),
                &applicable.view,
                Some(&self.types.resolved(&reference.site)),
            ),
        };
        if !applicable.is_unchecked {
            return Ok(result);
        }
        if self.types.solve_types(applicable.variables.iter()) {
            Ok(self.types.erasure(&result))
        } else {
            self.conflict(reference.span)
        }
    }

    /// Chooses the method for these parameters, and leaves its bounds in force.
    fn resolve_reference(&self, reference: &PendingReference, parameters: &[Type]) -> Result<Resolved, Mismatch> {
        let argument = |ty: &Type| {
            Operand::Typed(Expr::new(ExprKind::Current, self.types.capture(self.types.resolved(ty)), reference.span))
        };
        let arguments: Vec<Operand> = parameters.iter().map(argument).collect();
        let search = |takes_receiver: bool| self.search(reference, &arguments, takes_receiver);
        let is_static_id = |it: MethodId| self.types.method(it).is_static();
        let is_static = |it: &Applicable| is_static_id(it.method);
        let fault = |words: &str| self.mismatch(reference.span, || format!("invalid method reference: {words}"));
        let none_applies = || fault(&format!("no such method takes ({})", self.types.display_all(parameters)));
        if !matches!(reference.form, Form::Unbound) {
            return match search(false) {
                Ok(found) if is_static(&found) => fault("a static method cannot be named through an instance"),
                Ok(applicable) => Ok(Resolved { applicable, takes_receiver: false }),
                Err(Failure::Ambiguous(..)) => fault("it is ambiguous"),
                Err(Failure::Inapplicable) => none_applies(),
            };
        }
        let kind_of = |takes_receiver: bool| {
            let snapshot = self.types.snapshot();
            let found = search(takes_receiver).map(|it| is_static(&it));
            self.types.rollback(snapshot);
            found
        };
        let takes_receiver = match &reference.candidates[..] {
            [only] => !self.types.method(*only).is_static(),
            _ => match (kind_of(false), kind_of(true)) {
                (Ok(true), Ok(false)) => return fault("both a static and an instance method match"),
                (Ok(true), Err(Failure::Ambiguous(one, other))) if !is_static_id(one) || !is_static_id(other) => {
                    return fault("it is ambiguous");
                }
                (Err(Failure::Ambiguous(one, other)), Ok(false)) if is_static_id(one) || is_static_id(other) => {
                    return fault("it is ambiguous");
                }
                (Ok(true), _) => false,
                (_, Ok(false)) => true,
                (Ok(false), _) => return fault("an instance method needs a receiver"),
                (Err(Failure::Ambiguous(..)), _) | (_, Err(Failure::Ambiguous(..))) => return fault("it is ambiguous"),
                _ => return none_applies(),
            },
        };
        search(takes_receiver).map(|applicable| Resolved { applicable, takes_receiver }).or_else(|_| none_applies())
    }

    fn search(
        &self,
        reference: &PendingReference,
        arguments: &[Operand],
        takes_receiver: bool,
    ) -> Result<Applicable, Failure> {
        let raw = reference.site.as_class().filter(|it| self.types.is_raw(it)).map(|it| it.class);
        let (mut site, mut is_diamond) = (reference.site.clone(), false);
        if takes_receiver {
            let Some(Operand::Typed(receiver)) = arguments.first() else { return Err(Failure::Inapplicable) };
            if !receiver.ty.is_reference()
                || !self.types.is_subtype_unchecked(&receiver.ty, &self.types.project_upward(&site))
            {
                return Err(Failure::Inapplicable);
            }
            if let Some(parameterized) = raw.and_then(|it| self.types.as_super(&receiver.ty, it)) {
                site = self.types.capture(Type::Class(parameterized));
            }
        } else if let (Form::Constructor(outer), Some(class)) = (&reference.form, raw) {
            is_diamond = !self.types.class(class).type_parameters.is_empty();
            site = if is_diamond { Type::Class(self.diamond_site(class, outer.as_ref())) } else { site };
        }
        let candidates: Vec<&Method> = reference.candidates.iter().map(|it| self.types.method(*it)).collect();
        let arguments = &arguments[usize::from(takes_receiver)..];
        let type_arguments = &reference.type_arguments;
        self.choose(
            &candidates,
            &Invocation { site: &site, type_arguments, arguments, is_diamond, span: reference.span },
        )
    }

    pub(super) fn finish_reference(&mut self, reference: &PendingReference, target: &Type) -> Expr {
        let Ok((interface, function)) = self.function_of(target, reference.span) else {
            return Expr::error(reference.span);
        };
        let ground = self.types.without_wildcards(interface);
        self.check_accessible_type(&Type::Class(ground.clone()), reference.span);
        let ty = if target.as_class().is_some() { Type::Class(ground) } else { target.clone() };
        let lambda = self.in_env(reference.env.clone(), |typer| typer.reference_lambda(reference, function));
        lambda.map_or(Expr::error(reference.span), |it| Expr::new(ExprKind::Lambda(Box::new(it)), ty, reference.span))
    }

    fn reference_lambda(&mut self, reference: &PendingReference, function: FunctionType) -> Option<Lambda> {
        let span = reference.span;
        let mut unnamed = |ty: &Type| self.new_variable(Name::from("_"), ty.clone(), Flags::FINAL, span);
        let parameters: Vec<Variable> = function.parameters.iter().map(&mut unnamed).collect();
        let bound_receiver = if let Form::Bound(receiver) = &reference.form {
            Some((unnamed(&receiver.ty), receiver.clone()))
        } else {
            None
        };
        let read = |variable: &Variable| Expr::new(ExprKind::Local(variable.id), variable.ty.clone(), span);
        let mut values: Vec<Expr> = parameters.iter().map(read).collect();
        let value = match reference.form {
            Form::Array => {
                let dimensions = vec![self.coerce(values.pop()?, &Type::INT)];
                Expr::new(ExprKind::NewArray { dimensions }, reference.site.clone(), span)
            }
            _ => self.referenced_call(reference, &function, bound_receiver.as_ref().map(|it| read(&it.0)), values),
        };
        let FunctionType { methods, result, throws, .. } = function;
        let body = lambdas::filled(None, vec![self.coerce(value, &result)], result.is_void(), span);
        Some(Lambda {
            implements: methods.to_vec(),
            parameters,
            result,
            throws,
            body,
            bound_receiver,
            is_reference: true,
        })
    }

    fn referenced_call(
        &mut self,
        reference: &PendingReference,
        function: &FunctionType,
        bound: Option<Expr>,
        mut values: Vec<Expr>,
    ) -> Expr {
        let (span, name_span) = (reference.span, reference.name_span);
        let Resolved { applicable, takes_receiver } =
            match self.committing(span, || self.resolve_reference(reference, &function.parameters)) {
                Ok(resolved) => resolved,
                Err(_) if function.parameters.iter().any(Type::has_error) => return Expr::error(span),
                Err(mismatch) => return self.report(mismatch),
            };
        let is_parameterized = reference.site.as_class().is_some_and(|it| it.arguments.is_some());
        if matches!(reference.form, Form::Unbound) && !takes_receiver && is_parameterized {
            return self.error(span, "a reference to a static method cannot give its class type arguments");
        }
        let callee = match (&reference.form, &reference.site) {
            (Form::Constructor(outer), Type::Class(class)) => {
                Callee::Constructor { class: class.clone(), outer: outer.clone(), body: None }
            }
            (Form::Super(receiver), _) => {
                let receiver = self.super_receiver(receiver.clone(), self.types.method(applicable.method), span);
                Callee::Method { receiver: Some(receiver), is_super: true, name_span }
            }
            _ => Callee::Method {
                receiver: if takes_receiver { Some(values.remove(0)) } else { bound },
                is_super: false,
                name_span,
            },
        };
        let call = self.invoke(callee, applicable, values.into_iter().map(Operand::Typed).collect(), span);
        // The reference fits already. Its captures are new ones here, so the target can only be a hint.
        if matches!(call, Operand::Call(_)) && !function.result.is_void() {
            _ = self.committing(span, || self.fits(&call, &function.result, Context::Loose, &mut Vec::new()));
        }
        self.finish_alone(call)
    }
}
