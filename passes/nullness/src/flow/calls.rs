//! Calls and `new`: the callee's signature as this call sees it, its arguments, and its result.

use jvouch_core::hierarchy::{is_in_jdk, is_source};
use jvouch_core::{Call, New, Stmt, StmtKind};
use jvouch_semantics::model::{Flags, GenericOwner, Type, TypeVariable};
use jvouch_semantics::tree::{Expr, ExprKind, SpecModifiers, Variable};
use jvouch_semantics::{method, method_modifiers};
use jvouch_syntax::NodeExt;
use jvouch_syntax::SyntaxKind::{CallExpr, ClassType, MethodRef, NewExpr, TypeArgs};

use super::Checker;
use super::operands::Given;
use super::sinks::Sink;
use crate::declared::{Defaults, Signature, Written, annotate, header, promises, signature};
use crate::reliance::binds_in_full;
use crate::results::{getter_field, never_returns_null, shows_null};
use crate::types::*;
use crate::{Claim, is_marked};

impl<'db> Checker<'db> {
    pub(super) fn define_by_call(&mut self, variable: &Variable, call: &Call, stmt: &Stmt) {
        let mut result = self.call(call, Some(&variable.ty), stmt);
        if variable.ty == Type::BOOLEAN {
            return self.define_by_contract(variable.id, call);
        }
        if !variable.ty.is_reference() {
            return;
        }
        let read = match getter_field(self.db, call) {
            Some(field) => self.field_path(call.receiver.as_ref(), field),
            None => {
                (self.types.own_nullness(&result).level == Level::Nullable).then(|| self.query_path(call)).flatten()
            }
        };
        result = self.refined(result, read);
        if result.shape == Shape::Opaque {
            result = self.unspecified(&variable.ty).with(self.types.own_nullness(&result));
        }
        let (given, operand) =
            (Given::of(result), Expr::new(ExprKind::Local(variable.id), variable.ty.clone(), stmt.span));
        if self.record.wants_facts && (!self.types.is_strict() || method(self.db, call.method).result.is_variable()) {
            self.record.at.1 = true;
            self.record.fact(&operand, Claim::NonNull, self.standing(&given.ty));
        }
        self.bind(variable, given);
        let copy = self.paths.local(variable.id);
        read.into_iter().for_each(|it| self.note_copy(copy, it));
    }

    pub(super) fn construct(&mut self, new: &New, variable: &Variable, stmt: &Stmt) -> Ty {
        let (call, class) = (&new.constructor, new.constructor.method.class);
        if new.class != class {
            self.made.extend(self.state.clone().map(|it| (new.class, it)));
            let own = self.types.this_type(new.class);
            let bindings = self.types.bindings_as(&own, class);
            self.invoke(call, bindings, Vec::new(), None);
            let is_doubtful = self.types.is_strict() && !self.is_binding;
            return own.map_inside(&mut |it| {
                it.with(Nullness { doubt: if is_doubtful { Doubt::Source } else { Doubt::None }, ..it.nullness })
            });
        }
        let (own, declared) = (self.types.this_type(class), header(self.db, class, self.types.view));
        let (mut bindings, mut inferred) = (Vec::new(), Vec::new());
        if own.is_compound() && variable.ty.as_class().is_some_and(|it| it.arguments.is_some()) {
            let outer = jvouch_semantics::class(self.db, class).and_then(|it| it.outer);
            bindings = call
                .receiver
                .as_ref()
                .zip(outer)
                .map(|(it, outer)| self.receiver_bindings(it, outer))
                .unwrap_or_default();
            let named = self
                .is_binding
                .then(|| self.node_at(stmt.span))
                .flatten()
                .filter(|it| it.kind() == NewExpr)
                .and_then(|it| it.child(ClassType));
            match named.filter(|it| it.child(TypeArgs).is_some_and(|it| it.ty().is_some())) {
                Some(named) => {
                    let spelled = self.spelled(&variable.ty, &Written::of_type(&named), stmt.span);
                    bindings.extend(
                        declared
                            .variables
                            .iter()
                            .copied()
                            .zip(spelled.arguments().iter().cloned())
                            .take(declared.bounds.len()),
                    );
                }
                None => inferred.extend(declared.variables.iter().take(declared.bounds.len())),
            }
        } else {
            bindings.extend(declared.variables.iter().map(|it| (*it, Ty::unspecified(self.types.unchecked_doubt()))));
        }
        self.invoke(call, bindings, inferred, Some((&own, &variable.ty))).with(Nullness::NON_NULL)
    }

    /// `ty` is that of the result in Java, if the result is used.
    pub(super) fn call(&mut self, call: &Call, ty: Option<&Type>, stmt: &Stmt) -> Ty {
        let (db, id) = (self.db, call.method);
        let (declared, own) = (method(db, id), signature(db, id, self.types.view));
        let is_generic = || {
            declared
                .parameters
                .iter()
                .map(|it| &it.ty)
                .chain([&declared.result])
                .any(|it| it.any(&mut Type::is_variable))
        };
        let bindings = match &call.receiver {
            _ if !is_generic() => Vec::new(),
            _ if matches!(stmt.kind, StmtKind::Delegate(_)) => {
                self.types.bindings_as(&self.types.this_type(self.owner.class()), id.class)
            }
            Some(receiver) => self.receiver_bindings(receiver, id.class),
            None => Vec::new(),
        };
        self.check_elements(call, &bindings);
        let is_library = !binds_in_full(db, id.class, self.types.view)
            || declared.flags.contains(Flags::IMPLICIT) && declared.is_static();
        let mut result =
            if is_library && own.result.is_compound() { self.library_result(&own.result) } else { own.result.clone() };
        let is_vouched = || own.has_stub || is_marked(db, id.class, Some(id));
        // An overrider may return null where the JDK's method does not. That is left to the prover.
        let may_differ = self.types.is_strict()
            && call.dispatch.is_some()
            && !declared.result.is_variable()
            && is_in_jdk(db, id.class);
        if is_library && (may_differ || result.nullness.level == Level::Parametric && !is_vouched()) {
            result.nullness.doubt = result.nullness.doubt.max(Doubt::Library);
        }
        let is_unspecified = result.is_unspecified();
        let may_be_null = |this: &mut Self, operand: &Expr| {
            let given = this.value(operand);
            operand.ty.is_reference() && this.types.nullness_of(&given.ty).level == Level::Nullable
        };
        let is_used = ty.is_some_and(Type::is_reference);
        let may_be_told =
            is_used && !self.types.is_strict() && (is_unspecified || !promises(db, id).clauses.is_empty());
        let nullable = call
            .arguments
            .iter()
            .take(if may_be_told { 32 } else { 0 })
            .enumerate()
            .fold(0, |bits, (at, it)| bits | u32::from(may_be_null(self, it)) << at);
        let result = self.invoke(call, bindings, Vec::new(), ty.map(|it| (&result, it)));
        match () {
            () if !is_used => result,
            () if may_be_told && self.promises_object(call, nullable) => result.with(Nullness::NON_NULL),
            () if !is_unspecified || may_differ => self.filtered(call, result),
            () if may_be_told && !own.has_stub && shows_null(db, id, nullable) => result.with(Nullness::NULLABLE),
            () if never_returns_null(db, id) => result.with(Nullness::NON_NULL),
            () => result,
        }
    }

    /// Checks the arguments, and returns the result's type. `result` holds that type as declared and as Java inferred
    /// it.
    fn invoke(
        &mut self,
        call: &Call,
        mut bindings: Bindings,
        mut inferred: Vec<TypeVariable>,
        result: Option<(&Ty, &Type)>,
    ) -> Ty {
        let (db, id) = (self.db, call.method);
        let own = signature(db, id, self.types.view);
        let mut given: Vec<Given> = call.arguments.iter().map(|it| self.value(it)).collect();
        if self.record.wants_facts && is_in_jdk(db, id.class) {
            let receiver = call.receiver.iter().map(|it| (it, self.aside(|this| this.value(it)))).collect::<Vec<_>>();
            receiver
                .iter()
                .map(|it| (it.0, &it.1))
                .chain(call.arguments.iter().zip(&given))
                .for_each(|it| self.note_contents(it.0, it.1));
        }
        inferred
            .extend((0..own.bounds.len() as u32).map(|index| TypeVariable { owner: GenericOwner::Method(id), index }));
        if !inferred.is_empty() {
            given.iter_mut().for_each(|it| it.ty = self.types.capture(&it.ty));
            self.instantiate(call, own, &given, &inferred, result, &mut bindings);
        }
        let shared = own.result.is_polymorphic.then(|| self.types.unknowns.fresh());
        let as_member = |this: &mut Self, ty: &Ty| {
            let ty = substitute(ty, &bindings);
            shared.map_or(ty.clone(), |it| this.types.share_unknown(&ty, it))
        };
        for (index, (operand, given)) in
            call.arguments.iter().zip(&given).enumerate().filter(|it| it.1.0.ty.is_reference())
        {
            let Some(target) = own.parameters.get(index).map(|it| as_member(self, it)) else { continue };
            self.pass_value(operand, given, &target, Sink::Argument(id, index));
        }
        let result = result.map_or(Ty::OPAQUE, |it| as_member(self, it.0));
        let set = self.fields_before_call(call);
        let is_check = || method(db, id).is_static() && !promises(db, id).clauses.is_empty();
        // The JDK may call back an object of the build.
        let is_own = |it: &Expr| it.ty.class_id().is_some_and(|it| is_source(db, it));
        let is_pure = || {
            is_in_jdk(db, id.class)
                && !call.arguments.iter().any(is_own)
                && (promises(db, id).is_constant || method_modifiers(db, id).contains(SpecModifiers::PURE))
        };
        if self.knows_changeable() && getter_field(db, call).is_none() && !is_check() && !is_pure() {
            self.forget_changeable();
        }
        self.note_interruption();
        self.fields_after_call(call, &set);
        self.learn_from_return(call);
        self.check_overwritten(call, &given);
        result
    }

    /// Evaluates something only to give facts to the prover, without changing how the statement's unknowns are
    /// numbered.
    fn aside<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let site = self.types.unknowns.site;
        self.types.unknowns.site.1 += u32::MAX / 8;
        let value = evaluate(self);
        self.types.unknowns.site = site;
        value
    }

    /// Binds the type variables of the call to inferred or explicit arguments, and checks those against their bounds.
    fn instantiate(
        &mut self,
        call: &Call,
        own: &Signature,
        given: &[Given],
        variables: &[TypeVariable],
        result: Option<(&Ty, &Type)>,
        bindings: &mut Bindings,
    ) {
        let in_java = result.map_or(Ty::OPAQUE, |it| self.unspecified(it.1));
        let arguments: Vec<(&Ty, &Ty)> = own.parameters.iter().zip(given.iter().map(|it| &it.ty)).collect();
        let shapes = self.types.shapes_of(variables, (result.map_or(&Ty::OPAQUE, |it| it.0), &in_java), &arguments);
        let (spelled, start) = (self.spelled_arguments(call), bindings.len());
        for (variable, shape) in shapes {
            let argument =
                spelled.get(variable.index as usize).filter(|_| matches!(variable.owner, GenericOwner::Method(_)));
            bindings.push((variable, argument.cloned().unwrap_or_else(|| self.types.with_unknowns(&shape))));
        }
        if (self.is_binding || is_source(self.db, call.method.class))
            && let Some((variable, argument)) = self.types.out_of_bounds(&bindings[start..], bindings)
        {
            self.record.mismatch(call.span, self.types.bound_fault(variable, &argument), None);
        }
    }

    /// The type arguments in `this.<@Nullable String>first(names)`.
    fn spelled_arguments(&mut self, call: &Call) -> Vec<Ty> {
        let name = jvouch_semantics::model::Span { end: call.span.start + 1, ..call.span };
        let node = self
            .is_binding
            .then(|| self.node_at(name))
            .flatten()
            .filter(|it| matches!(it.kind(), CallExpr | MethodRef));
        let Some((list, member)) = node
            .and_then(|it| it.child(TypeArgs))
            .and_then(|it| Some((it, jvouch_semantics::member_syntax(self.db, self.owner)?)))
        else {
            return Vec::new();
        };
        let argument = |node: jvouch_syntax::SyntaxNode| {
            let ty = jvouch_semantics::resolve_type(self.db, &member.scope, &node, &mut Vec::new());
            let ty = annotate(self.db, &ty, &Written::of_type(&node), Defaults::MARKED);
            if self.types.is_strict() { self.types.with_inferred_doubts(&ty) } else { ty }
        };
        list.types().map(argument).collect()
    }

    /// After `filter(it -> it != null)`, no element is null.
    fn filtered(&self, call: &Call, result: Ty) -> Ty {
        let rejects_null = |it: &Expr| matches!(it.kind, ExprKind::Local(id) if self.locals.get(&id).is_some_and(|it| it.rejects_null));
        match call.arguments.iter().any(rejects_null)
            && promises(self.db, call.method).filters
            && !self.types.is_strict()
        {
            true => result.map_inside(&mut |it| it.with(Nullness::NON_NULL)),
            false => result,
        }
    }

    /// Checks that a method such as `findFirst`, which throws for a null element, is not called on nullable ones.
    fn check_elements(&mut self, call: &Call, bindings: &Bindings) {
        let is_checked = promises(self.db, call.method).refuses_null && self.is_marked && !self.types.is_strict();
        let Some((_, element)) = bindings.first().filter(|_| is_checked) else { return };
        if self.types.nullness_of(element).level == Level::Nullable {
            let name = method(self.db, call.method).name;
            self.record.mismatch(call.span, format!("an element may be null, which `{name}` does not accept"), None);
        }
    }

    /// Checks that a method such as `Arrays.fill` stores no null in an array that a proof assumes to contain none.
    fn check_overwritten(&mut self, call: &Call, given: &[Given]) {
        if !promises(self.db, call.method).overwrites {
            return;
        }
        let (operands, given) = (call.arguments.iter(), given.iter());
        let stored = operands
            .clone()
            .zip(given.clone())
            .filter(|it| it.0.ty.is_reference())
            .map(|it| self.types.element_of(&it.1.as_it_is()).unwrap_or(it.1.ty.clone()));
        let mut stored: Vec<Ty> = stored.collect();
        let Some((at, (operand, array))) = operands
            .zip(given)
            .filter(|it| it.0.ty.is_reference())
            .enumerate()
            .filter(|it| it.1.0.ty.element().is_some_and(Type::is_reference))
            .last()
        else {
            return;
        };
        let (element, _) = (self.types.element_of(&array.ty).unwrap_or(Ty::OPAQUE), stored.remove(at));
        let is_plain = stored.len() == 1 && !matches!(stored[0].shape, Shape::Class(_, Some(_)));
        let source = if is_plain { stored.remove(0) } else { Ty::unspecified(Doubt::Library) };
        if !self.types.fits(&source, &element) && array.blank == 0 {
            self.record.at.1 = true;
            self.need_filled(operand, 1);
        }
    }
}
