//! `throw` and `try`.

use super::calls::Invocation;
use super::*;

impl Typer<'_> {
    pub(super) fn throw_statement(&mut self, node: &SyntaxNode) -> StmtKind {
        let thrown = self.child_expr(node);
        StmtKind::Throw(self.convert(thrown, &Type::class(KNOWN.throwable)))
    }

    pub(super) fn try_statement(&mut self, node: &SyntaxNode) -> StmtKind {
        let span = self.span(node);
        let (resources, body) = self.scoped(|typer| {
            let list = node.child(Kind::Resources);
            let resources = list.iter().flat_map(|it| it.children()).filter_map(|it| typer.resource(&it)).collect();
            (resources, typer.child_block(Some(node), span))
        });
        let catches =
            node.children_of(Kind::CatchClause).filter_map(|it| self.scoped(|typer| typer.catch_clause(&it))).collect();
        let finally = node.child(Kind::FinallyClause).map(|it| self.child_block(Some(&it), span));
        StmtKind::Try(Box::new(Try { resources, body, catches, finally }))
    }

    fn resource(&mut self, node: &SyntaxNode) -> Option<Resource> {
        let (variable, value) = if node.kind() == Kind::LocalDecl {
            let mut declared = Vec::new();
            self.local_declaration(node, &mut declared);
            let StmtKind::Local(mut variable, value) = declared.pop()?.kind else { return None };
            variable.flags |= Flags::FINAL;
            (Some(*variable), value?)
        } else {
            (None, self.expr(Some(node).filter(|it| it.kind().is_expr())?))
        };
        let (ty, span) = variable.as_ref().map_or((&value.ty, value.span), |it| (&it.ty, it.span));
        if !self.types.is_subtype(ty, &Type::class(KNOWN.auto_closeable)) {
            self.error_in(
                span,
                format!("incompatible types: a resource must be AutoCloseable, and {} is not", self.show(ty)),
            );
        }
        let site = self.types.capture(self.types.without_variables(ty));
        let invocation = Invocation { site: &site, type_arguments: &[], arguments: &[], is_diamond: false, span };
        let close = self.choose(&self.methods_named(&site, Name::from("close")), &invocation).ok();
        let throws = close.as_ref().map(|it| self.thrown_by(it)).unwrap_or_default();
        Some(Resource { variable, value, close: close.map(|it| it.method), throws })
    }

    fn catch_clause(&mut self, node: &SyntaxNode) -> Option<Catch> {
        let (span, parameter) = (self.span(node), node.child(Kind::Param)?);
        let mut types: Vec<(Type, Span)> =
            parameter.types().map(|it| (self.caught_type(&it), self.span(&it))).collect();
        for index in 0..types.len() {
            let (ty, span) = &types[index];
            let covers = |other: &usize| {
                *other != index && !types[*other].0.is_error() && self.types.is_subtype(ty, &types[*other].0)
            };
            if let Some(other) = (0..types.len()).find(covers).filter(|_| !ty.is_error()) {
                let message = format!(
                    "alternatives of a catch cannot be related, but {} extends {}",
                    self.show(ty),
                    self.show(&types[other].0)
                );
                types[index].0 = self.error(*span, message).ty;
            }
        }
        let ty = self.types.least_upper_bound(&types.iter().map(|it| it.0.clone()).collect::<Vec<_>>());
        let mut variable = self.declare_param(&parameter, ty);
        if types.len() > 1 {
            variable.flags |= Flags::FINAL;
        }
        Some(Catch { variable, types, body: self.child_block(Some(node), span), span })
    }

    fn caught_type(&mut self, node: &SyntaxNode) -> Type {
        let (ty, span) = (self.resolve_type(node), self.span(node));
        match &ty {
            Type::Class(class)
                if self.types.is_subclass(class.class, KNOWN.throwable)
                    || self.types.has_broken_ancestor(class.class) =>
            {
                ty
            }
            Type::Error => ty,
            Type::Variable(_) => self.error(span, format!("cannot catch the type variable {}", self.show(&ty))).ty,
            _ => {
                self.error(span, format!("incompatible types: {} cannot be converted to Throwable", self.show(&ty))).ty
            }
        }
    }
}
