//! Method calls: where the candidates are looked for, and what the chosen one must be.

use smallvec::SmallVec;

use super::*;
use crate::typer::environment::Frame;

pub(in crate::typer) type Candidates<'db> = SmallVec<[&'db Method; 4]>;

/// What stands before a method's name.
enum Qualifier {
    Value(Expr),
    Super(Expr),
    Type,
    Enclosing(Frame),
    Imported,
}

impl<'db> Typer<'db> {
    /// The methods of a type that the current code can see, whether it may use them or not.
    pub(in crate::typer) fn methods_named(&self, site: &Type, name: Name) -> Candidates<'db> {
        let mut found = self.types.methods_of(site, name);
        if !self.is_in_spec() {
            found.retain(|it| !it.flags.intersects(Flags::GHOST | Flags::MODEL));
        }
        found
    }

    pub(in crate::typer) fn call(&mut self, node: &SyntaxNode) -> Operand {
        let (span, name_span) = (self.span(node), self.token_span(node, Kind::Ident));
        let Some(name) = name_of(node) else { return Operand::Typed(Expr::error(span)) };
        let search = match node.expr() {
            Some(qualifier) => match self.qualifier(&qualifier) {
                Meaning::Value(sequence) if sequence.ty == Type::Spec(crate::model::SpecType::Seq) => {
                    return Operand::Typed(self.sequence_method(sequence, &name, node));
                }
                meaning => self.qualified_search(&qualifier, meaning, name, name_span),
            },
            None => Some(self.unqualified_search(name)),
        };
        let (type_arguments, arguments) = (self.type_arguments(node), self.arguments(node));
        let Some((qualifier, site, candidates)) = search else { return self.discard_all(arguments, span) };
        if matches!(qualifier, Qualifier::Type) {
            self.spell_type(name_span, &site);
        }
        if candidates.is_empty() {
            self.report_missing_method(&qualifier, &site, name, &arguments, name_span);
            return self.discard_all(arguments, span);
        }
        let invocation =
            Invocation { site: &site, type_arguments: &type_arguments, arguments: &arguments, is_diamond: false, span };
        let is_accessible = |typer: &Self, method: &Method| match &qualifier {
            Qualifier::Value(receiver) => typer.can_call_on(method, &receiver.ty, &site),
            _ => typer.can_access(method.id.class, method.flags, None),
        };
        let chosen = self.resolve(&candidates, is_accessible, &invocation, name_span);
        match chosen.and_then(|it| Some((self.callee(qualifier, self.types.method(it.method), name_span)?, it))) {
            Some((callee, applicable)) => self.invoke(callee, applicable, arguments, span),
            None => self.discard_all(arguments, span),
        }
    }

    pub(in crate::typer) fn can_call_on(&self, method: &Method, receiver: &Type, site: &Type) -> bool {
        let is_array_clone = site.element().is_some() && method.name == "clone";
        is_array_clone
            || (self.can_access(method.id.class, method.flags, Some(site)) && self.is_member_of(receiver, method.flags))
    }

    fn qualified_search(
        &mut self,
        node: &SyntaxNode,
        meaning: Meaning,
        name: Name,
        name_span: Span,
    ) -> Option<(Qualifier, Type, Candidates<'db>)> {
        let (qualifier, site) = match meaning {
            Meaning::Value(receiver) => {
                let site = self.site_of(&receiver, name_span)?;
                (
                    if node.kind() == Kind::SuperExpr {
                        Qualifier::Super(receiver)
                    } else {
                        Qualifier::Value(receiver)
                    },
                    site,
                )
            }
            Meaning::Type(ty @ Type::Class(_)) => (Qualifier::Type, ty),
            Meaning::Type(ty @ Type::Variable(_)) => (Qualifier::Type, self.types.without_variables(&ty)),
            _ => {
                self.error(name_span, "only a class or a value has methods");
                return None;
            }
        };
        let candidates = self.methods_named(&site, name);
        Some((qualifier, site, candidates))
    }

    /// The innermost class that has a method of this name decides, and only then do imports count.
    fn unqualified_search(&self, name: Name) -> (Qualifier, Type, Candidates<'db>) {
        for frame in self.frames() {
            let site = Type::Class(self.types.this_type(frame.class));
            let candidates = self.methods_named(&site, name);
            if !candidates.is_empty() {
                return (Qualifier::Enclosing(frame), site, candidates);
            }
        }
        let imported_from = |classes: &[ClassId]| {
            let mut found = Candidates::new();
            for method in classes.iter().flat_map(|it| self.methods_named(&Type::class(*it), name)) {
                if self.is_importable(method.id.class, method.flags) && found.iter().all(|it| it.id != method.id) {
                    found.push(method);
                }
            }
            found
        };
        let mut candidates = imported_from(&crate::single_static_imports(self.db, &self.env.scope, name));
        if candidates.is_empty() {
            candidates = imported_from(&crate::static_imports_on_demand(self.db, &self.env.scope));
        }
        (Qualifier::Imported, Type::class(KNOWN.object), candidates)
    }

    fn report_missing_method(
        &mut self,
        qualifier: &Qualifier,
        site: &Type,
        name: Name,
        arguments: &[Operand],
        span: Span,
    ) {
        let site = Some(site).filter(|_| !matches!(qualifier, Qualifier::Imported));
        let classes = site.map_or_else(|| smallvec::smallvec![self.class()], |it| self.types.classes_of(it));
        let mut declared =
            classes.iter().flat_map(|it| self.types.ancestry(*it)).flat_map(|it| &self.types.class(it).methods);
        let hidden = declared.find(|it| it.name == name && !it.flags.intersects(Flags::PUBLIC | Flags::MODEL));
        drop(declared);
        if let Some(method) = hidden {
            self.error(span, self.denied(&self.types.display_method(method), method.id.class, method.flags));
        } else if !arguments.iter().any(Operand::has_error)
            && (site.is_some() || !crate::has_broken_static_import(self.db, &self.env.scope, name))
        {
            let given = arguments.iter().map(|it| self.show_operand(it)).collect::<Vec<_>>().join(", ");
            self.missing_member(&format!("method {name}({given})"), site, span);
        }
    }

    /// None, with an error, if the chosen method cannot be called in this way.
    fn callee(&mut self, qualifier: Qualifier, method: &Method, name_span: Span) -> Option<Callee> {
        let is_super = matches!(qualifier, Qualifier::Super(_));
        let receiver =
            match qualifier {
                Qualifier::Value(_) | Qualifier::Super(_)
                    if method.is_static() && self.types.is_interface(method.id.class) =>
                {
                    let shown = self.types.display_method(method);
                    Some(self.error(
                        name_span,
                        format!("static interface method {shown} must be called through its interface's name"),
                    ))
                }
                Qualifier::Super(receiver) => Some(self.super_receiver(receiver, method, name_span)),
                Qualifier::Value(receiver) => Some(receiver),
                _ if method.is_static() => None,
                Qualifier::Enclosing(frame) if !frame.is_static && !frame.is_early => {
                    Some(self.this_of(frame.class, name_span))
                }
                Qualifier::Enclosing(frame) => {
                    let shown = self.types.display_method(method);
                    Some(self.instance_of_frame(frame, name_span, || format!("non-static method {shown}")))
                }
                Qualifier::Type | Qualifier::Imported => {
                    let shown = self.types.display_method(method);
                    Some(self.error(
                        name_span,
                        format!("non-static method {shown} cannot be referenced from a static context"),
                    ))
                }
            };
        receiver.as_ref().is_none_or(|it| !it.ty.is_error()).then_some(Callee::Method { receiver, is_super, name_span })
    }

    pub(in crate::typer) fn super_receiver(&mut self, receiver: Expr, method: &Method, span: Span) -> Expr {
        let shown = |typer: &Self| {
            format!("{} of {}", typer.types.display_method(method), typer.types.display_class(method.id.class))
        };
        if method.flags & (Flags::ABSTRACT | Flags::DEFAULT) == Flags::ABSTRACT {
            return self.error(span, format!("abstract method {} cannot be called through super", shown(self)));
        }
        if self.types.is_interface_type(&receiver.ty) {
            let class = self.types.class(self.class());
            let others = class.superclass.iter().chain(&class.interfaces).filter(|it| !receiver.ty.is_class(it.class));
            let mut theirs = others.flat_map(|it| self.types.member_methods(it.class, method.name));
            if theirs.any(|it| crate::overridden_methods(self.db, *it).contains(&method.id)) {
                return self.error(span, format!("{} is overridden in another direct supertype", shown(self)));
            }
        }
        receiver
    }
}
