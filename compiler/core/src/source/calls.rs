//! Calls, new objects, lambdas, and the classes that they start.

use jvouch_semantics::class;

use super::*;

/// A call stands on the line of its name, as javac has it.
fn call_span(call: &tree::Call, whole: Span) -> Span {
    let is_inside = call.name_span.anchor == whole.anchor && call.name_span.start <= whole.end;
    if is_inside { Span { start: call.name_span.start, ..whole } } else { whole }
}

impl Builder<'_> {
    pub(super) fn initialize(&mut self, used: ClassId, span: Span) {
        if may_start(self.db, self.class, used) {
            self.emit(StmtKind::Initialize(used), span);
        }
    }

    /// Making an object starts those of its interfaces that have an instance method with code (JVMS 5.5).
    fn initialize_interfaces(&mut self, ty: &Type, span: Span) {
        let above = ty.parts().iter().filter_map(Type::class_id).flat_map(|it| supertypes(self.db, it));
        for interface in above.filter_map(|it| class(self.db, *it)).filter(|it| it.is_interface()) {
            if interface
                .methods
                .iter()
                .any(|it| !it.is_static() && it.flags.intersects(Flags::DEFAULT | Flags::PRIVATE))
            {
                self.initialize(interface.id, span);
            }
        }
    }

    /// A call with no arguments that the language implies. The receiver is not null.
    pub(super) fn implicit_call(&self, id: MethodId, receiver: &Expr) -> Box<Call> {
        let (dispatch, span) = (dispatch(self.db, id, &receiver.ty), receiver.span);
        Box::new(Call {
            method: id,
            dispatch,
            receiver: Some(receiver.clone()),
            arguments: Vec::new(),
            throws: Vec::new(),
            span,
        })
    }

    /// Evaluates the receiver and the arguments, and then checks the receiver for null.
    fn invocation(
        &mut self,
        id: MethodId,
        receiver: Option<&Expr>,
        arguments: &[Expr],
        throws: &[Type],
        span: Span,
    ) -> Call {
        let declared = method(self.db, id);
        let parameters = declared.parameters.iter().map(|it| &it.ty).chain(std::iter::repeat(&Type::Error));
        let sources = receiver.map(|it| (it, &it.ty)).into_iter().chain(arguments.iter().zip(parameters));
        let mut operands = self.in_order(sources, |this, (source, ty)| this.expr_to(source, ty));
        let object = receiver.map(|source| self.dereference(operands.remove(0), source));
        let takes_generic = || declared.parameters.iter().any(|it| it.ty.any(&mut |it| it.is_variable()));
        if receiver.is_some_and(|it| is_raw(self.db, &it.ty)) && takes_generic() {
            self.emit(StmtKind::Unchecked(Unchecked::RawType), span);
        }
        // The JDK's methods let no such array out.
        let is_generic_pack =
            |it: &Expr| matches!(it.kind, ExprKind::ArrayLiteral(_)) && it.ty.innermost().is_variable();
        if arguments.last().is_some_and(is_generic_pack) && !is_in_jdk(self.db, id.class) {
            self.emit(StmtKind::Unchecked(Unchecked::TypeVariable), span);
        }
        Call { method: id, dispatch: None, receiver: object, arguments: operands, throws: throws.to_vec(), span }
    }

    fn method_call(&mut self, source: &tree::Call, whole: Span) -> Box<Call> {
        let (id, span) = (source.method, call_span(source, whole));
        let mut call = self.invocation(id, source.receiver.as_ref(), &source.arguments, &source.throws, span);
        match &source.receiver {
            Some(receiver) if !source.is_super => call.dispatch = dispatch(self.db, id, &receiver.ty),
            Some(_) => {}
            None => self.keeping(&mut call.arguments, |this| this.initialize(id.class, span)),
        }
        Box::new(call)
    }

    pub(super) fn call(&mut self, source: &tree::Call, expr: &Expr) -> Expr {
        let (declared, call) = (method(self.db, source.method), self.method_call(source, expr.span));
        let result = self.bind(Value::Call(call), &expr.ty, expr.span);
        self.after_erasure(result, &declared.result, source.method.class)
    }

    pub(super) fn call_for_effect(&mut self, source: &tree::Call, expr: &Expr) {
        if !method(self.db, source.method).is_constructor() {
            let call = self.method_call(source, expr.span);
            return self.emit(StmtKind::Call(call), expr.span);
        }
        let call =
            self.invocation(source.method, source.receiver.as_ref(), &source.arguments, &source.throws, expr.span);
        self.emit(StmtKind::Delegate(Box::new(call)), expr.span);
        if source.method.class != self.class {
            self.emit(StmtKind::InstanceInitializers, expr.span);
        }
    }

    pub(super) fn construct(&mut self, new: &tree::New, expr: &Expr) -> Expr {
        let class = new.anonymous.unwrap_or(new.constructor.class);
        self.initialize(new.constructor.class, expr.span);
        new.anonymous.into_iter().for_each(|it| self.initialize_interfaces(&Type::class(it), expr.span));
        if new.anonymous.is_some_and(|it| !initializers(self.db, it, true).is_empty()) {
            self.initialize(class, expr.span);
        }
        let constructor = self.invocation(new.constructor, new.outer.as_ref(), &new.arguments, &new.throws, expr.span);
        self.bind(Value::New(Box::new(New { class, constructor })), &expr.ty, expr.span)
    }

    pub(super) fn lambda(&mut self, source: &tree::Lambda, expr: &Expr) -> Expr {
        if let Some((variable, receiver)) = &source.bound_receiver {
            let object = self.object(receiver);
            self.emit(StmtKind::Let(variable.clone(), Value::Operand(object)), receiver.span);
        }
        self.initialize_interfaces(&expr.ty, expr.span);
        let mut inner = Builder { names: self.names, ..Builder::new(self.db, self.class, source.result.clone()) };
        inner.statements(&source.body.statements);
        self.names = inner.names;
        let body = Body {
            parameters: source.parameters.clone(),
            result: inner.result,
            block: inner.out,
            end: source.body.end,
        };
        self.bind(Value::Lambda(Box::new(Lambda { implements: source.implements.clone(), body })), &expr.ty, expr.span)
    }
}
