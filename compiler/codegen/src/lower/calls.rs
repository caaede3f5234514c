//! Calls of methods.

use jvouch_semantics::tree::ExprKind;
use jvouch_semantics::{Qualifier, Scope};

use super::*;

impl<'a> Lowerer<'a> {
    /// `result` is what the context makes of a signature polymorphic method's result.
    pub(super) fn call(&mut self, call: &typed::Call, span: Span, result: Option<Ty>) -> Expr {
        let method = self.types.method(call.method);
        let needless = self.member.needless_receiver.take();
        let is_polymorphic = self.is_signature_polymorphic(method);
        let mut arguments = match is_polymorphic {
            true => {
                let written =
                    call.arguments.iter().flat_map(|it| packed_arguments(it, span).unwrap_or(std::slice::from_ref(it)));
                written.map(|it| self.typed_value(unconverted(it))).collect()
            }
            false => self.arguments(method, &call.arguments, call.name_span),
        };
        let (site, discarded) = match &call.receiver {
            Some(receiver) => {
                let value = self.receiver(receiver, method.id.class, call.is_super);
                (arguments.insert_mut(0, value).ty, None)
            }
            None => self.static_site(Owner::Method(method.id), call.name_span, needless),
        };
        let is_referenced = self.source.text(span).ends_with(|last| last != ')');
        let line = if is_referenced { self.source.start(span) } else { self.source.arguments(call.name_span) };
        let value = match self.detour(Owner::Method(method.id), method.flags, call.receiver.as_ref(), call.is_super) {
            Some(detour) => self.call_through(detour, method, arguments, line),
            None => {
                let (mut member, result) =
                    (self.method_in(method, site), result.unwrap_or_else(|| self.erase(&method.result)));
                if is_polymorphic {
                    member.descriptor =
                        method_descriptor(arguments[usize::from(!method.is_static())..].iter().map(|it| it.ty), result);
                }
                let dispatch = if call.is_super { Dispatch::Special } else { self.dispatch(method, member) };
                Expr::call(dispatch, member, arguments, result, line)
            }
        };
        type_annotations::annotated(value.after_evaluating(discarded), self.member.annotations.take(span), false)
    }

    /// `key` is the span that the callee's inferred types are known by.
    pub(super) fn arguments(&mut self, callee: &Method, arguments: &[typed::Expr], key: Span) -> Vec<Expr> {
        let inferred = self.member.spelling.and_then(|it| it.parameters.get(&key));
        let argument = |(index, argument): (usize, _)| {
            let parameter = inferred.map_or(&callee.parameters[index].ty, |types: &Vec<Type>| &types[index]);
            self.value(argument, self.erase(parameter))
        };
        arguments.iter().enumerate().map(argument).collect()
    }

    /// The object of a member of `owner`, with the type that is to qualify the member.
    pub(super) fn receiver(&mut self, receiver: &typed::Expr, owner: ClassId, is_super: bool) -> Expr {
        let value = self.typed_value(receiver);
        if is_super {
            return Expr { ty: self.erase(&receiver.ty), ..value };
        }
        // An intersection erases to its first part, which need not have the member.
        self.coerce(value, self.class_type(owner))
    }

    /// The type that qualifies a static member, and the `this` to evaluate if the source has one before it.
    pub(super) fn static_site(&mut self, member: Owner, span: Span, needless: Option<Ty>) -> (Ty, Option<Expr>) {
        let owner = self.class_type(member.class());
        let (site, discarded) = match (needless, self.member.spelling.and_then(|it| it.qualifiers.get(&span))) {
            (Some(site), _) => (site, None),
            (_, Some(Qualifier::Type(site))) => (self.erase(site), None),
            (_, Some(Qualifier::Instance(instance))) => {
                let is_super = matches!(instance.kind, ExprKind::This(class) if !instance.ty.is_class(class));
                (self.erase(&instance.ty), (!is_super).then(|| self.expr(instance)))
            }
            (None, None) => (self.class_type(self.implied_site(member, span.anchor)), None),
        };
        (if self.is_subtype(site, owner) { site } else { owner }, discarded)
    }

    fn implied_site(&self, member: Owner, anchor: Anchor) -> ClassId {
        let (name, flags) = match member {
            Owner::Method(id) => (self.types.method(id).name, self.types.method(id).flags),
            Owner::Field(id) => (self.types.field(id).name, self.types.field(id).flags),
            Owner::Initializer(class, _) => return class,
        };
        let owner = member.class();
        let is_inheritable = matches!(member, Owner::Field(_)) || !self.types.is_interface(owner);
        let has_it = |class: &ClassId| {
            *class == owner
                || (is_inheritable
                    && self.types.is_subclass(*class, owner)
                    && self.types.is_inherited(*class, owner, flags))
        };
        match self.open.iter().rev().map(|it| it.id).position(|it| has_it(&it)) {
            Some(0) => self.here().id,
            Some(_) => owner,
            None => {
                let scope = Scope::in_file(anchor);
                let single = semantics::single_static_imports(self.db, &scope, name).iter().copied().find(has_it);
                single
                    .or_else(|| semantics::static_imports_on_demand(self.db, &scope).iter().copied().find(has_it))
                    .unwrap_or(owner)
            }
        }
    }

    /// JLS 15.12.3
    pub(super) fn is_signature_polymorphic(&self, method: &Method) -> bool {
        method.flags.contains(Flags::NATIVE | Flags::VARARGS)
            && matches!(method.id.class.0.as_str(), "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle")
            && method.parameters.len() == 1
    }

    pub(super) fn takes_result_from_context(&self, id: MethodId) -> bool {
        let method = self.types.method(id);
        self.is_signature_polymorphic(method) && method.result.is_class(KNOWN.object)
    }
}
