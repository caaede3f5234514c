//! Blocks, local variables and simple statements.

use super::*;

impl Typer<'_> {
    pub fn block(&mut self, node: &SyntaxNode) -> Block {
        let mut statements = Vec::new();
        self.scoped(|typer| node.stmts().for_each(|it| typer.statement(&it, &mut statements)));
        Block { statements, end: self.span(node).last_character() }
    }

    /// Adds what a statement stands for: a declaration gives one for each variable.
    pub fn statement(&mut self, node: &SyntaxNode, out: &mut Vec<Stmt>) {
        if let Some(case) = self.statement_contract.take() {
            return self.specified_statement(&case, node, out);
        }
        let span = self.span(node);
        let kind = match node.kind() {
            Kind::ExprStmt => StmtKind::Expr(self.child_expr(node)),
            Kind::LocalDecl if node.has_spec_modifier("ghost") || node.has_spec_modifier("model") => {
                let first = out.len();
                self.in_spec(self.code_in_spec(false), |typer| typer.local_declaration(node, out));
                return self.check_ghost_values(&mut out[first..]);
            }
            Kind::LocalDecl => return self.local_declaration(node, out),
            Kind::SpecStmt => return self.spec_statement(node, out),
            Kind::IfStmt => self.if_statement(node),
            Kind::ReturnStmt => self.return_statement(node),
            Kind::Block => StmtKind::Block(self.block(node)),
            Kind::WhileStmt | Kind::DoStmt | Kind::ForStmt | Kind::ForEachStmt => self.loop_statement(node),
            Kind::SwitchStmt => self.switch_statement(node),
            Kind::BreakStmt | Kind::ContinueStmt => self.jump(node),
            Kind::YieldStmt => self.yield_value(node),
            Kind::LabeledStmt => self.labelled(node),
            Kind::ThrowStmt => self.throw_statement(node),
            Kind::TryStmt => self.try_statement(node),
            Kind::SynchronizedStmt => self.synchronized(node),
            Kind::AssertStmt => self.assertion(node),
            kind if kind.is_type_decl() => self.local_class(node),
            _ => StmtKind::Empty,
        };
        out.push(Stmt { kind, span });
    }

    /// The body of an `if`, a loop or a label.
    pub(super) fn single_statement(&mut self, node: Option<SyntaxNode>, parent: &SyntaxNode) -> Stmt {
        let span = self.span(node.as_ref().unwrap_or(parent));
        if let Some(block) = node.as_ref().filter(|it| it.kind() == Kind::Block) {
            return Stmt { kind: StmtKind::Block(self.block(block)), span };
        }
        let mut statements = Vec::with_capacity(1);
        node.iter().for_each(|it| self.statement(it, &mut statements));
        match statements.pop_if(|_| true) {
            Some(only) if statements.is_empty() => only,
            last => {
                statements.extend(last);
                Stmt { kind: StmtKind::Block(Block { statements, end: span.last_character() }), span }
            }
        }
    }

    pub(super) fn local_declaration(&mut self, node: &SyntaxNode, out: &mut Vec<Stmt>) {
        self.check_modifiers(node);
        let base = self.declared_type(node);
        let span = self.span(node);
        for (index, declarator) in node.children_of(Kind::Declarator).enumerate() {
            let (variable, value) = match &base {
                Some(base) => self.local(node, &declarator, crate::with_dimensions(base.clone(), &declarator)),
                None => self.inferred_local(node, &declarator),
            };
            if variable.flags.contains(Flags::FINAL) && has_constants(&variable.ty) {
                let constant = value.as_ref().and_then(Expr::constant).cloned();
                self.update_local(variable.id, |local| local.constant = constant);
            }
            let span = if index == 0 { span } else { self.span(&declarator) };
            out.push(Stmt { kind: StmtKind::Local(Box::new(variable), value), span });
        }
    }

    /// The type in the declaration of a variable. None for `var`.
    pub(super) fn declared_type(&mut self, declaration: &SyntaxNode) -> Option<Type> {
        let Some(node) = declaration.ty() else { return Some(Type::Error) };
        (node.kind() != Kind::VarType).then(|| match self.resolve_type(&node) {
            Type::Void => self.error(self.span(&node), "'void' type not allowed here").ty,
            ty => ty,
        })
    }

    fn local(&mut self, declaration: &SyntaxNode, declarator: &SyntaxNode, ty: Type) -> (Variable, Option<Expr>) {
        let variable = self.variable_of(declaration, declarator, ty);
        self.check_unique(&variable);
        self.bring_into_scope(&variable);
        let value = declarator.expr().map(|it| self.expr_to(&it, &variable.ty));
        if value.is_none() && declarator.name().is_some_and(|it| it == "_") {
            self.error(variable.span, "an unnamed variable needs an initializer");
        }
        (variable, value)
    }

    fn inferred_local(&mut self, declaration: &SyntaxNode, declarator: &SyntaxNode) -> (Variable, Option<Expr>) {
        let mut variable = self.variable_of(declaration, declarator, Type::Error);
        self.check_unique(&variable);
        self.bring_into_scope(&variable);
        self.update_local(variable.id, |local| local.ty = None);
        let fault = |typer: &mut Self, reason: &str| {
            typer.error(variable.span, format!("cannot infer a type for {}: {reason}", variable.name))
        };
        let value = match declarator.expr().map(|it| (without_parentheses(&it).kind(), it)) {
            None => fault(self, "it has no initializer"),
            Some((Kind::ArrayInit | Kind::LambdaExpr | Kind::MethodRef, _)) => {
                fault(self, "its initializer needs a target type")
            }
            Some((_, node)) => match self.expr(&node) {
                Expr { ty: Type::Null, .. } => fault(self, "its initializer is null"),
                Expr { ty: Type::Void, .. } => fault(self, "its initializer is void"),
                value => value,
            },
        };
        variable.ty = self.types.project_upward(&value.ty);
        self.update_local(variable.id, |local| local.ty = Some(variable.ty.clone()));
        (variable, Some(value))
    }

    fn if_statement(&mut self, node: &SyntaxNode) -> StmtKind {
        let condition = self.child_expr_to(node, &Type::BOOLEAN);
        let mut children = node.stmts();
        let (first, second) = (children.next(), children.next());
        let then = Box::new(self.assuming(&condition, true, |it| it.single_statement(first.clone(), node)));
        let otherwise = second
            .clone()
            .map(|second| Box::new(self.assuming(&condition, false, |it| it.single_statement(Some(second), node))));
        if self.has_bindings {
            let [then_completes, otherwise_completes] =
                [first, second].map(|it| it.is_none_or(|it| self.can_complete(&it, self.env.scope.anchor)));
            if then_completes != otherwise_completes {
                self.introduce_bindings_after(&condition, then_completes);
            }
        }
        StmtKind::If { condition, then, otherwise }
    }

    fn synchronized(&mut self, node: &SyntaxNode) -> StmtKind {
        let (span, lock) = (self.span(node), self.child_expr(node));
        if !lock.ty.is_reference() || lock.ty == Type::Null {
            self.error(span, format!("synchronized needs a reference, but {} was found", self.show(&lock.ty)));
        }
        StmtKind::Synchronized(lock, self.child_block(Some(node), span))
    }

    fn assertion(&mut self, node: &SyntaxNode) -> StmtKind {
        let condition = self.child_expr_to(node, &Type::BOOLEAN);
        let message = node.exprs().nth(1).map(|it| self.expr(&it)).map(|it| Box::new(self.non_void(it)));
        StmtKind::Assert { condition, message }
    }
}
