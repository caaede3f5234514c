//! Loops.

use super::jumps::Enclosing;
use super::*;

impl Typer<'_> {
    pub(super) fn loop_statement(&mut self, node: &SyntaxNode) -> StmtKind {
        let typed = self.scoped(|typer| match node.kind() {
            Kind::ForEachStmt => typer.for_each(node),
            Kind::DoStmt => typer.do_while(node),
            _ => typer.for_loop(node),
        });
        if let LoopKind::For { condition: Some(condition), .. } | LoopKind::DoWhile(condition) = &typed.kind
            && self.has_bindings
            && !completion::has_jump(node, Kind::BreakStmt)
        {
            self.introduce_bindings_after(condition, false);
        }
        StmtKind::Loop(Box::new(typed))
    }

    pub(super) fn loop_condition(&mut self, node: &SyntaxNode) -> Expr {
        let condition = self.condition(node);
        if condition.constant() == Some(&Constant::Boolean(true)) {
            self.endless.push(condition.span);
        }
        condition
    }

    fn loop_body(&mut self, node: &SyntaxNode) -> (JumpTarget, Stmt) {
        self.inside(Enclosing::Loop, |typer, target| {
            (target, typer.scoped(|it| it.single_statement(node.stmt(), node)))
        })
        .0
    }

    fn specs_of_loop(&mut self, node: &SyntaxNode) -> LoopSpecs {
        if node.has(Kind::LoopSpec) || node.parent().is_some_and(|it| it.kind() == Kind::LabeledStmt) {
            self.loop_specs(node)
        } else {
            LoopSpecs::default()
        }
    }

    fn for_loop(&mut self, node: &SyntaxNode) -> Loop {
        let mut start = Vec::new();
        node.child(Kind::ForInit).iter().flat_map(|it| it.stmts()).for_each(|it| self.statement(&it, &mut start));
        let specs = self.specs_of_loop(node);
        let condition = node.expr().map(|it| self.loop_condition(&it));
        condition.iter().for_each(|it| self.introduce_bindings(it, true));
        let (target, body) = self.loop_body(node);
        let update =
            node.child(Kind::ForUpdate).iter().flat_map(|it| it.stmts()).map(|it| self.child_expr(&it)).collect();
        Loop { target, kind: LoopKind::For { start, condition, update }, specs, body }
    }

    fn do_while(&mut self, node: &SyntaxNode) -> Loop {
        let specs = self.specs_of_loop(node);
        let (target, body) = self.loop_body(node);
        let condition = node.expr().map_or(Expr::error(self.span(node)), |it| self.loop_condition(&it));
        Loop { target, kind: LoopKind::DoWhile(condition), specs, body }
    }

    fn for_each(&mut self, node: &SyntaxNode) -> Loop {
        let source = self.child_expr(node);
        let element = self.element_type(&source);
        let parameter = node.child(Kind::Param).unwrap_or_else(|| node.clone());
        let ty = match self.declared_type(&parameter) {
            Some(base) => crate::with_dimensions(base, &parameter),
            None => self.types.project_upward(&element),
        };
        let value = self.convert(Expr::new(ExprKind::Current, element.clone(), source.span), &ty);
        let variable = self.declare_param(&parameter, ty);
        let specs = self.specs_of_loop(node);
        let (target, body) = self.loop_body(node);
        Loop { target, kind: LoopKind::ForEach(Box::new(ForEach { variable, source, element, value })), specs, body }
    }

    fn element_type(&mut self, source: &Expr) -> Type {
        let site = self.types.capture(self.types.without_variables(&source.ty));
        match (&site, self.types.as_super(&site, KNOWN.iterable)) {
            (Type::Array(element), _) => (**element).clone(),
            (_, Some(iterable)) => match iterable.arguments().first() {
                Some(argument) if argument.is_wildcard() => self.types.upper_bound(argument),
                Some(argument) => argument.clone(),
                None => Type::class(KNOWN.object),
            },
            _ if site.is_error() || site.class_id().is_some_and(|it| self.types.has_broken_ancestor(it)) => Type::Error,
            _ => {
                self.error_in(
                    source.span,
                    format!("for-each needs an array or an Iterable, but {} was found", self.show(&source.ty)),
                )
                .ty
            }
        }
    }
}
