//! Where code hands over to the typing of specs.

use super::*;

#[derive(Clone, Default)]
pub(crate) struct SpecContext {
    pub allows_effects: bool,
}

impl Typer<'_> {
    pub fn spec_expr(&mut self, node: &SyntaxNode) -> Expr {
        Expr::new(ExprKind::Spec(Box::new(SpecExpr::Unsupported(node.to_string()))), Type::Error, self.span(node))
    }

    pub fn spec_select(&mut self, _receiver: Expr, name: Name, span: Span) -> Expr {
        Expr::new(ExprKind::Spec(Box::new(SpecExpr::Unsupported(name.to_string()))), Type::Error, span)
    }

    pub fn spec_index(&mut self, _receiver: Expr, index: &SyntaxNode, _span: Span) -> Expr {
        self.spec_expr(index)
    }

    pub fn spec_statement(&mut self, node: &SyntaxNode, out: &mut Vec<Stmt>) {
        let unsupported = SpecStatement::Unsupported(Name::from(&node.to_string()));
        out.push(Stmt { kind: StmtKind::Spec(Box::new(unsupported)), span: self.span(node) });
    }

    pub fn loop_specs(&mut self, node: &SyntaxNode) -> LoopSpecs {
        let invariants = node.children_of(Kind::LoopSpec).map(|it| self.spec_expr(&it)).collect();
        LoopSpecs { invariants, ..LoopSpecs::default() }
    }

    pub fn variable_modifiers(&mut self, _declaration: &SyntaxNode) -> SpecModifiers {
        SpecModifiers::empty()
    }
}

/// The exceptions that a block may throw.
pub(super) fn uncaught(_: &Types, block: &Block) -> Vec<Type> {
    let mut thrown = Vec::new();
    block.walk(&mut |part| match part {
        Part::Expr(Expr { kind: ExprKind::Lambda(_), .. }) => false,
        Part::Expr(Expr { kind: ExprKind::Call(call), .. }) => (thrown.extend(call.throws.clone()), true).1,
        Part::Expr(Expr { kind: ExprKind::New(new), .. }) => (thrown.extend(new.throws.clone()), true).1,
        Part::Stmt(Stmt { kind: StmtKind::Throw(exception), .. }) => (thrown.push(exception.ty.clone()), true).1,
        _ => true,
    });
    thrown
}
