//! Lambdas and method references.

use itertools::Itertools;
use jvouch_semantics::Qualifier;
use jvouch_semantics::tree::{ExprKind, StmtKind as Typed};

use super::type_annotations::annotated;
use super::*;

impl Lowerer<'_> {
    pub(super) fn function(&mut self, lambda: &typed::Lambda, whole: &typed::Expr) -> Expr {
        let function = self.functional_interface(lambda, &whole.ty);
        if !lambda.is_reference {
            let parameters = lambda.parameters.iter().map(|it| self.declare(it)).collect();
            return self.lambda(lambda, parameters, function, whole.span);
        }
        let annotations = self.member.annotations.take(whole.span);
        let Some(referenced) = only_expression(&lambda.body).map(unconverted) else {
            return self.refuse("this method reference");
        };
        let owner = if let ExprKind::Call(call) = &referenced.kind { call.method.class } else { KNOWN.object };
        let receiver =
            lambda.bound_receiver.as_ref().map(|(_, written)| (self.receiver(written, owner, false), written));
        let handle = self.handle(lambda, referenced, receiver.as_ref().map(|it| &it.0));
        let receiver = receiver.map(|(value, written)| match written.kind {
            ExprKind::This(_) if handle.is_none() => value,
            ExprKind::Constant(_) => value,
            _ => self.checked_for_null(value, written),
        });
        let value = match handle {
            Some(handle) => self.link(function, handle, Vec::from_iter(receiver)),
            None => self.reference_as_lambda(lambda, referenced, receiver, function),
        };
        annotated(value, annotations, false)
    }

    fn functional_interface(&self, lambda: &typed::Lambda, target: &Type) -> Function {
        let method = self.types.method(lambda.implements[0]);
        let interface = if target.parts().len() > 1 { self.class_type(method.id.class) } else { self.erase(target) };
        let is_marker = |it: &Ty| ![interface, self.class_type(KNOWN.serializable), Ty::object()].contains(it);
        let descriptors = lambda.implements.iter().map(|it| self.descriptor(self.types.method(*it))).unique();
        Function {
            interface,
            declarer: self.name(method.id.class),
            name: method.name,
            erased: self.descriptor(method),
            instantiated: method_descriptor(
                lambda.parameters.iter().map(|it| self.erase(&it.ty)),
                self.erase(&lambda.result),
            ),
            is_serializable: self.types.inherits(target, KNOWN.serializable),
            markers: target
                .parts()
                .iter()
                .map(|it| self.erase(it))
                .filter(is_marker)
                .map(|it| Entry::Class(it.class_name()))
                .collect(),
            bridges: descriptors.skip(1).map(Entry::MethodType).collect(),
        }
    }

    fn lambda(&mut self, lambda: &typed::Lambda, parameters: Vec<Var>, function: Function, span: Span) -> Expr {
        let result = self.erase(&lambda.result);
        let around = (self.member.result.replace(result), self.member.handlers);
        let counters = std::mem::take(&mut self.member.counters);
        let is_nested = std::mem::replace(&mut self.member.is_in_lambda, true);
        let is_block =
            !lambda.is_reference && only_expression(&lambda.body).is_none_or(|it| it.span.end < lambda.body.end.end);
        let body = match only_expression(&lambda.body).filter(|_| !is_block) {
            None => self.body(&lambda.body),
            Some(value) => self.catching_failed_matches(|lowerer| {
                let (written, value) = (value, lowerer.with_own_bindings(|it| it.value(value, result)));
                let is_pattern =
                    |it: &typed::Expr| matches!(it.kind, ExprKind::InstanceOf { .. } | ExprKind::Switch(_));
                let line = match &value.kind {
                    Kind::Let(it)
                        if !it.is_transparent && typed::Part::Expr(written).has_expr(&mut |it| is_pattern(it)) =>
                    {
                        lowerer.member.bindings.line
                    }
                    _ => lowerer.start_of(&value, written),
                };
                let statement = if result == Ty::VOID { value.statement(line) } else { value.returned(line) };
                Block { statements: vec![statement], end: line, on_failed_match: None }
            }),
        };
        (self.member.result, self.member.handlers, self.member.has_lambda) = (around.0, around.1, true);
        (self.member.is_in_lambda, self.member.counters) = (is_nested, counters);
        let field = match self.member.owner {
            Some(Owner::Field(id)) if lambda.is_reference && !is_nested => Some(self.types.field(id).name),
            _ => None,
        };
        let (ty, throws, annotations) =
            (function.interface, self.class_names(&lambda.throws), self.member.annotations.take(span));
        Kind::Lambda(Box::new(Lambda {
            parameters,
            result,
            body,
            throws,
            annotations,
            function,
            assigned_to: self.member.assigned_to,
            field,
        }))
        .of(ty)
    }

    /// The handle that does all that a method reference stands for, if there is one.
    fn handle(
        &mut self,
        lambda: &typed::Lambda,
        referenced: &typed::Expr,
        receiver: Option<&Expr>,
    ) -> Option<(Dispatch, Member)> {
        let (id, arguments) = match &referenced.kind {
            ExprKind::Call(call) if !call.is_super => (call.method, &call.arguments),
            ExprKind::New(new) => (new.constructor, &new.arguments),
            _ => return None,
        };
        let (method, here) = (self.types.method(id), self.here().id);
        let is_polymorphic = self.is_signature_polymorphic(method);
        let is_private = method.flags.contains(Flags::PRIVATE);
        let needs_code = (arguments.last().is_some_and(|it| packed_arguments(it, referenced.span).is_some())
            && !is_polymorphic)
            || lambda.parameters.iter().any(|it| self.is_intersection(&it.ty))
            || (is_private && id.class != here && !self.has_nestmates())
            || (method.flags.contains(Flags::PROTECTED) && !self.types.in_same_package(id.class, here))
            || !self.is_accessible(self.class_type(id.class));
        if is_polymorphic {
            self.refuse("a reference to a signature polymorphic method");
        }
        let ExprKind::Call(call) = &referenced.kind else {
            let is_plain = !self.unit.names.contains_key(&id.class) && self.outer_class(id.class).is_none();
            return (is_plain && !needs_code)
                .then(|| (Dispatch::New, self.constructor_of(id.class, self.parameter_types(method))));
        };
        let site = match (receiver, self.member.spelling.and_then(|it| it.qualifiers.get(&call.name_span))) {
            (Some(receiver), _) => receiver.ty,
            (_, Some(Qualifier::Type(site))) => self.erase(site),
            _ => return None,
        };
        let owner = self.class_type(id.class);
        let names_site = self.is_subtype(site, owner) && id.class == KNOWN.object;
        let member = self.method_in(method, if names_site { site } else { owner });
        (!needs_code).then(|| (self.handle_kind(is_private, method.is_static(), member), member))
    }

    pub(super) fn handle_kind(&self, is_private: bool, is_static: bool, member: Member) -> Dispatch {
        match () {
            _ if is_static => Dispatch::Static,
            _ if is_private && self.settings.target < 15 => Dispatch::Special,
            _ if member.is_of_interface => Dispatch::Interface,
            _ => Dispatch::Virtual,
        }
    }

    fn is_intersection(&self, ty: &Type) -> bool {
        self.types.without_variables(ty).parts().len() > 1
    }

    fn reference_as_lambda(
        &mut self,
        lambda: &typed::Lambda,
        referenced: &typed::Expr,
        receiver: Option<Expr>,
        function: Function,
    ) -> Expr {
        let (line, mut before) = (self.source.start(referenced.span), Vec::new());
        let (takes_receiver, last) = match &referenced.kind {
            ExprKind::Call(call) => {
                (call.receiver.is_some() && !call.is_super && receiver.is_none(), call.arguments.last())
            }
            ExprKind::New(new) => (false, new.arguments.last()),
            kind => (matches!(kind, ExprKind::ArrayClone(_)) && receiver.is_none(), None),
        };
        if let Some(((variable, written), value)) = lambda.bound_receiver.as_ref().zip(receiver) {
            if written.constant().is_some() {
                self.refuse("this reference to a method of a constant");
            }
            let kept = self.declare(variable);
            (self.local_mut(kept).name, self.local_mut(kept).is_hidden) = ("rec$".into(), true);
            self.local_mut(kept).ty = value.ty;
            before.push(Stmt::declare(kept, value, line));
        }
        let packed =
            last.and_then(|it| Some((packed_arguments(it, referenced.span)?.len(), self.erase(&it.ty).element())));
        let fixed = lambda.parameters.len() - packed.map_or(0, |it| it.0);
        let declared = &self.types.method(lambda.implements[0]).parameters;
        let mut parameters = Vec::new();
        for (index, parameter) in lambda.parameters.iter().enumerate() {
            let variable = self.declare(parameter);
            let own = self.local(variable).ty;
            let (name, ty) = match (index.checked_sub(takes_receiver.into()), packed) {
                (None, _) => ("rec$".to_owned(), own),
                (Some(position), Some((_, element))) if index >= fixed => (
                    format!("xva${position}"),
                    if element.is_reference() && own.is_reference() { element } else { own },
                ),
                (Some(position), _) if self.is_intersection(&parameter.ty) => {
                    (format!("x${position}"), self.erase(&declared[index].ty))
                }
                (Some(position), _) => (format!("x${position}"), own),
            };
            (self.local_mut(variable).name, self.local_mut(variable).ty) = (Name::from(&name), ty);
            parameters.push(variable);
        }
        self.lambda(lambda, parameters, function, referenced.span).after(before, false)
    }
}

fn only_expression(body: &typed::Block) -> Option<&typed::Expr> {
    match &body.statements[..] {
        [typed::Stmt { kind: Typed::Expr(value) | Typed::Return(Some(value)), .. }] => Some(value),
        _ => None,
    }
}
