//! Assignments, `++` and `--`.

use super::names::Usage;
use super::selections::after;
use super::*;

impl Typer<'_> {
    pub(super) fn assignment(&mut self, node: &SyntaxNode) -> Expr {
        let (span, mut children) = (self.span(node), node.exprs());
        let op = node.operator().and_then(operators::binary_op);
        let target = self.target(children.next(), if op.is_some() { Usage::Update } else { Usage::Write }, span);
        let Some(value) = children.next() else { return Expr::error(span) };
        let Some(op) = op else {
            let value = Box::new(self.expr_to(&value, &target.ty));
            return self.written(target, span, |target| ExprKind::Assign { target, value });
        };
        let operand = self.expr(&value);
        let operand_span = operand.span;
        let result = self.binary(op, Expr::new(ExprKind::Current, target.ty.clone(), target.span), operand, span);
        if let Err(mismatch) = self.castable(&result.ty, &target.ty, operand_span) {
            return self.report(mismatch);
        }
        let value = Box::new(self.coerce(result, &target.ty));
        self.written(target, span, |target| ExprKind::Update { target, value, postfix: false })
    }

    pub(super) fn increment(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let target = self.target(node.expr(), Usage::Update, span);
        let (op, symbol) =
            if node.operator() == Some(Kind::PlusPlus) { (BinaryOp::Add, "++") } else { (BinaryOp::Subtract, "--") };
        if !target.ty.is_error() && !self.types.unboxed_or_same(&target.ty).is_numeric() {
            return self
                .error_in(span, format!("bad operand type {} for unary operator '{symbol}'", self.show(&target.ty)));
        }
        let one = Expr::new(ExprKind::Constant(Constant::Integer(1)), Type::INT, span);
        let result = self.binary(op, Expr::new(ExprKind::Current, target.ty.clone(), target.span), one, span);
        let (value, postfix) = (Box::new(self.coerce(result, &target.ty)), node.kind() == Kind::PostfixExpr);
        self.written(target, span, |target| ExprKind::Update { target, value, postfix })
    }

    fn written(&self, target: Expr, span: Span, make: impl FnOnce(Box<Expr>) -> ExprKind) -> Expr {
        match target.kind {
            ExprKind::Error => Expr::error(span),
            ExprKind::Sequence { discarded, value } => after(*discarded, self.written(*value, span, make)),
            _ => {
                let ty = self.types.capture(target.ty.clone());
                Expr::new(make(Box::new(target)), ty, span)
            }
        }
    }

    /// The variable that is assigned, with its declared type.
    fn target(&mut self, node: Option<SyntaxNode>, usage: Usage, span: Span) -> Expr {
        let Some(node) = node.as_ref().map(without_parentheses) else { return Expr::error(span) };
        if self.env.spec.as_ref().is_some_and(|it| !it.allows_effects) {
            return self.error(span, "a spec expression must have no side effects");
        }
        let target = match node.kind() {
            Kind::NameExpr | Kind::FieldExpr => self.variable(&node, usage),
            Kind::IndexExpr => self.index(&node, usage),
            _ => match self.expr(&node) {
                value if value.ty.is_error() => value,
                value => self.error_in(value.span, "only a variable can be assigned to"),
            },
        };
        match target.kind {
            ExprKind::Length(_) => self.error_in(target.span, "cannot assign a value to final variable length"),
            ExprKind::Spec(_) => self.error_in(target.span, "only a variable can be assigned to"),
            _ => target,
        }
    }
}
