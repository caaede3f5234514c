//! `new`, enum constants, and the calls that constructors make of each other.

use super::methods::Candidates;
use super::*;

impl<'db> Typer<'db> {
    pub(in crate::typer) fn creation(&mut self, node: &SyntaxNode) -> Operand {
        let span = self.span(node);
        let new_span =
            node.token(Kind::NewKw).map_or(span, |it| Span { start: it.text_range().start().into(), ..span });
        let written = node.child(Kind::ClassType);
        let is_diamond = written.as_ref().is_some_and(is_diamond);
        let outer = node.expr().map(|it| self.expr(&it));
        let ty = written.as_ref().map_or(Type::Error, |it| self.created_type(it, outer.as_ref()));
        let (type_arguments, arguments) = (self.type_arguments(node), self.arguments(node));
        let body = node.child(Kind::ClassBody).map(|it| (it, self.env.clone()));
        let type_span = written.map_or(span, |it| self.span(&it));
        let Some(mut class) = self.instantiable(ty, body.is_some(), new_span, type_span) else {
            return self.discard_all(arguments, span);
        };
        let outer = self.outer_instance(class.class, outer, 0, new_span);
        if is_diamond {
            class = self.diamond_site(class.class, outer.as_ref());
        }
        let is_interface = self.types.is_interface(class.class);
        let fault = match () {
            _ if is_diamond && self.types.class(class.class).type_parameters.is_empty() => {
                Some((type_span, "'<>' needs a generic class"))
            }
            _ if is_diamond && !type_arguments.is_empty() => {
                Some((type_span, "'<>' cannot be used with type arguments for the constructor"))
            }
            _ if is_interface && !type_arguments.is_empty() => {
                Some((type_span, "an anonymous class that implements an interface takes no type arguments"))
            }
            _ if is_interface && !arguments.is_empty() => {
                Some((arguments[0].span(), "an anonymous class that implements an interface takes no arguments"))
            }
            _ => None,
        };
        if fault.map(|(span, message)| self.error(span, message)).is_some()
            || outer.as_ref().is_some_and(|it| it.ty.is_error())
        {
            return self.discard_all(arguments, span);
        }
        if is_diamond && body.is_some() {
            self.require_level(9, type_span, "anonymous classes with '<>'");
        }
        let site = Type::Class(class.clone());
        let invocation =
            Invocation { site: &site, type_arguments: &type_arguments, arguments: &arguments, is_diamond, span };
        match self.choose_constructor(
            if is_interface { KNOWN.object } else { class.class },
            &invocation,
            body.is_some(),
            new_span,
        ) {
            Some(applicable) => self.invoke(Callee::Constructor { class, outer, body }, applicable, arguments, span),
            None => {
                self.discard_all(arguments, span);
                Operand::Typed(Expr::new(ExprKind::Error, if is_diamond { Type::Error } else { site }, span))
            }
        }
    }

    fn created_type(&mut self, node: &SyntaxNode, outer: Option<&Expr>) -> Type {
        let Some(outer) = outer else { return self.resolve_type(node) };
        match self.site_of(outer, outer.span).as_ref().map(|it| &it.parts()[0]) {
            Some(Type::Class(class)) => {
                self.with_names(|db, scope, errors| crate::resolve_inner_type(db, scope, class, node, errors))
            }
            Some(other) => self.error_in(outer.span, format!("{} has no inner classes", self.show(other))).ty,
            None => Type::Error,
        }
    }

    /// The class, if `new` may make one or, with `is_extended`, a subclass of it.
    pub(in crate::typer) fn instantiable(
        &mut self,
        ty: Type,
        is_extended: bool,
        span: Span,
        type_span: Span,
    ) -> Option<ClassType> {
        let shown = |typer: &Self| typer.show(&ty);
        let (span, message) = match ty.as_class().map(|it| (it, self.types.class(it.class))) {
            _ if ty.is_error() => return None,
            None => (type_span, format!("{} is not a class, so it cannot be instantiated", shown(self))),
            Some((class, declared))
                if class.arguments().iter().take(declared.type_parameters.len()).any(Type::is_wildcard) =>
            {
                (type_span, format!("{} has a wildcard, so it cannot be instantiated", shown(self)))
            }
            Some((_, declared)) if declared.kind == ClassKind::Enum => {
                (span, "enum classes must not be instantiated".into())
            }
            Some((class, declared))
                if !is_extended
                    && (declared.flags.contains(Flags::ABSTRACT) || self.types.is_interface(class.class)) =>
            {
                (span, format!("{} is abstract; cannot be instantiated", shown(self)))
            }
            Some((class, _)) => return Some(class.clone()),
        };
        self.error(span, message);
        None
    }

    /// The class with its own variables as arguments, and those of its enclosing instance.
    pub(in crate::typer) fn diamond_site(&self, class: ClassId, outer: Option<&Expr>) -> ClassType {
        let declared = self.types.class(class);
        let generic = self.types.this_type(class);
        let own = generic.arguments().iter().take(declared.type_parameters.len());
        match outer.zip(declared.outer).and_then(|(instance, outer)| self.types.as_super(&instance.ty, outer)) {
            Some(outer) => ClassType::new(class, own.chain(outer.arguments()).cloned()),
            None => generic.clone(),
        }
    }

    /// The enclosing instance that a new object of the class gets. An implied one is looked for past `skipped` classes.
    pub(in crate::typer) fn outer_instance(
        &mut self,
        class: ClassId,
        written: Option<Expr>,
        skipped: usize,
        span: Span,
    ) -> Option<Expr> {
        let declared = self.types.class(class);
        if skipped == 0 && self.is_out_of_reach(declared) {
            return Some(
                self.error(span, format!("local class {} cannot be instantiated from a static context", declared.name)),
            );
        }
        let Some(outer) = declared.outer.filter(|_| declared.has_outer_instance) else {
            return written.map(|it| {
                self.error_in(
                    it.span,
                    format!("{} is not an inner class, so it takes no enclosing instance", declared.name),
                )
            });
        };
        if written.is_some() {
            return written;
        }
        let is_member = declared.nesting == Nesting::Member;
        let has_it = |class: ClassId| class == outer || (is_member && self.types.is_subclass(class, outer));
        let frame = self.frames().skip(skipped).find(|it| has_it(it.class));
        Some(match frame {
            Some(frame) => self.instance_of_frame(frame, span, || {
                format!("this, which an object of inner class {} needs,", declared.name)
            }),
            None => {
                self.error(span, format!("an enclosing instance of {} is required", self.types.display_class(outer)))
            }
        })
    }

    /// A protected constructor serves other packages only where it is `extended`.
    pub(in crate::typer) fn can_construct(&self, constructor: &Method, is_extended: bool) -> bool {
        match constructor.flags.contains(Flags::PROTECTED) {
            true => is_extended || self.can_access(constructor.id.class, Flags::empty(), None),
            false => self.can_access(constructor.id.class, constructor.flags, None),
        }
    }

    fn choose_constructor(
        &mut self,
        class: ClassId,
        invocation: &Invocation,
        is_extended: bool,
        span: Span,
    ) -> Option<Applicable> {
        let candidates: Candidates = self.types.constructors(class).collect();
        if candidates.is_empty() {
            self.missing_member("a constructor", Some(invocation.site), span);
            return None;
        }
        self.resolve(&candidates, |typer, it| typer.can_construct(it, is_extended), invocation, span)
    }

    pub(super) fn finish_creation(
        &mut self,
        mut new: New,
        class: ClassType,
        body: Option<(SyntaxNode, Env)>,
        span: Span,
    ) -> Expr {
        let Some((body, env)) = body else { return Expr::new(ExprKind::New(Box::new(new)), Type::Class(class), span) };
        let own = self.types.class(class.class).type_parameters.len();
        let is_unwritable = |ty: &Type| ty.any(&mut |it| matches!(it, Type::Captured(_) | Type::Intersection(_)));
        if class.arguments().iter().take(own).any(is_unwritable) {
            let shown = self.show(&Type::Class(class));
            return self.error_in(
                span,
                format!("cannot use '<>' here, since an anonymous class cannot extend the inferred {shown}"),
            );
        }
        let anonymous = self.in_env(env, |typer| {
            let anonymous = crate::declare_local_class(typer.db, &typer.env.scope, &body, Some(class));
            typer.inner_class(anonymous);
            anonymous
        });
        if body.parent().and_then(|it| it.child(Kind::ClassType)).is_some_and(|it| is_diamond(&it)) {
            self.check_only_overrides(anonymous);
        }
        new.anonymous = Some(anonymous);
        Expr::new(ExprKind::New(Box::new(new)), Type::Class(self.types.this_type(anonymous)), span)
    }

    /// With an inferred supertype, a method that overrides nothing is taken for a mistake.
    fn check_only_overrides(&mut self, class: ClassId) {
        let exempt = Flags::PRIVATE | Flags::STATIC | Flags::MODEL;
        for method in
            self.types.class(class).methods.iter().filter(|it| !it.flags.intersects(exempt) && !it.is_constructor())
        {
            let span = crate::name_span(self.db, Owner::Method(method.id));
            if let Some(span) = span.filter(|_| crate::overridden_methods(self.db, method.id).is_empty()) {
                self.error(span, format!("with '<>', {} must be private or override a method", method.name));
            }
        }
    }

    pub(in crate::typer) fn enum_constant(&mut self, node: &SyntaxNode) -> Expr {
        let (span, name_span, class) =
            (self.span(node), self.token_span(node, Kind::Ident), ClassType::raw(self.class()));
        let body = node.child(Kind::ClassBody).map(|it| (it, self.env.clone()));
        let arguments = self.arguments(node);
        self.construct(
            Callee::Constructor { class: class.clone(), outer: None, body },
            class,
            &[],
            arguments,
            span,
            name_span,
        )
    }

    fn construct(
        &mut self,
        callee: Callee,
        class: ClassType,
        type_arguments: &[Type],
        arguments: Vec<Operand>,
        span: Span,
        name_span: Span,
    ) -> Expr {
        let (id, site) = (class.class, Type::Class(class));
        let invocation = Invocation { site: &site, type_arguments, arguments: &arguments, is_diamond: false, span };
        let operand = match self.choose_constructor(id, &invocation, true, name_span) {
            Some(applicable) => self.invoke(callee, applicable, arguments, span),
            None => self.discard_all(arguments, span),
        };
        self.finish_alone(operand)
    }

    /// None for `Object`. The constructor of `Enum` is the compiler's business, so that of `Object` stands for it.
    pub(in crate::typer) fn implicit_super_call(&mut self, span: Span) -> Option<Expr> {
        let class = self.types.class(self.class());
        let superclass =
            if class.kind == ClassKind::Enum { ClassType::raw(KNOWN.object) } else { class.superclass.clone()? };
        Some(self.super_call(superclass, None, &[], Vec::new(), span, span))
    }

    fn super_call(
        &mut self,
        superclass: ClassType,
        outer: Option<Expr>,
        type_arguments: &[Type],
        arguments: Vec<Operand>,
        span: Span,
        name_span: Span,
    ) -> Expr {
        if self.types.class(self.class()).flags.contains(Flags::BROKEN_SUPERTYPE) {
            self.discard_all(arguments, span);
            return Expr::error(span);
        }
        let receiver = self.outer_instance(superclass.class, outer, 1, name_span);
        self.construct(
            Callee::Method { receiver, is_super: true, name_span },
            superclass,
            type_arguments,
            arguments,
            span,
            name_span,
        )
    }

    pub(in crate::typer) fn constructor_call(&mut self, caller: MethodId, node: &SyntaxNode) -> Expr {
        let (span, is_this) = (self.span(node), node.has(Kind::ThisKw));
        let name_span = self.token_span(node, if is_this { Kind::ThisKw } else { Kind::SuperKw });
        let class = self.types.class(caller.class);
        let superclass = class.superclass.clone().filter(|_| class.kind != ClassKind::Enum);
        let outer_type =
            superclass.as_ref().and_then(|it| self.types.class(it.class).outer).map_or(Type::Error, Type::class);
        let outer = node.expr().map(|it| match self.expr_to(&it, &outer_type) {
            Expr { ty: Type::Null, span, .. } => self.error(span, "an enclosing instance cannot be null"),
            outer => outer,
        });
        let (type_arguments, arguments) = (self.type_arguments(node), self.arguments(node));
        match superclass {
            _ if is_this => {
                let callee = Callee::Method { receiver: None, is_super: false, name_span };
                self.construct(callee, self.types.this_type(class.id), &type_arguments, arguments, span, name_span)
            }
            Some(superclass) => self.super_call(superclass, outer, &type_arguments, arguments, span, name_span),
            None => self.error(name_span, format!("a constructor of {} cannot call super(...)", class.name)),
        }
    }
}

fn is_diamond(class_type: &SyntaxNode) -> bool {
    class_type.child(Kind::TypeArgs).is_some_and(|it| it.ty().is_none())
}
