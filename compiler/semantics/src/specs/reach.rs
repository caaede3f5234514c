//! `\reach` and `\reachLocs`, in terms of the object that some steps along one field lead to.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxNode};

use super::built_ins::apply;
use super::quantifiers::conjunction;
use super::{BIG_INT, BOOLEAN, LOC_SET, spec};
use crate::model::{Constant, Flags, Name, Span, Type};
use crate::tree::{BinaryOp, BuiltIn, Expr, ExprKind, LocalId, Quantifier, SpecExpr, Variable};
use crate::typer::Typer;

/// No operand can name the count, so every use may share one id.
const COUNT: LocalId = LocalId((1 << 30) - 1);

fn count(span: Span) -> (Variable, Expr) {
    let variable = Variable {
        id: COUNT,
        name: "steps".into(),
        ty: BIG_INT,
        flags: Flags::empty(),
        modifiers: Default::default(),
        span,
    };
    (variable, Expr::new(ExprKind::Local(COUNT), BIG_INT, span))
}

impl Typer<'_> {
    pub(super) fn reach(
        &mut self,
        link: &SyntaxNode,
        from: &SyntaxNode,
        to: &SyntaxNode,
        steps: Option<&SyntaxNode>,
        span: Span,
    ) -> Expr {
        let (variable, any) = count(span);
        let taken = steps.map_or(any, |it| self.expr_to(it, &BIG_INT));
        let (end, to) = (self.steps_along(link, from, taken.clone(), span), self.expr(to));
        let exists = self.binary(BinaryOp::NotEqual, to.clone(), Expr::new(ExprKind::Null, Type::Null, span), span);
        let (range, body) = (self.is_count(taken), self.binary(BinaryOp::Equal, end, to, span));
        if steps.is_some() {
            return conjunction([exists, range, body], span);
        }
        let some = SpecExpr::Quantified {
            quantifier: Quantifier::Exists,
            variables: vec![variable],
            range: Some(range),
            body,
        };
        conjunction([exists, spec(some, BOOLEAN, span)], span)
    }

    pub(super) fn reachable_locations(&mut self, link: &SyntaxNode, from: &SyntaxNode, span: Span) -> Expr {
        let (variable, taken) = count(span);
        let body = apply(BuiltIn::AllFields, vec![self.steps_along(link, from, taken.clone(), span)], &LOC_SET, span);
        let range = Some(self.is_count(taken));
        spec(
            SpecExpr::Quantified { quantifier: Quantifier::Union, variables: vec![variable], range, body },
            LOC_SET,
            span,
        )
    }

    fn is_count(&mut self, steps: Expr) -> Expr {
        let span = steps.span;
        self.binary(
            BinaryOp::LessOrEqual,
            Expr::new(ExprKind::Constant(Constant::Integer(0)), BIG_INT, span),
            steps,
            span,
        )
    }

    /// The link is a field's bare name, or any access to that field.
    fn steps_along(&mut self, link: &SyntaxNode, from: &SyntaxNode, steps: Expr, span: Span) -> Expr {
        let (from, at) = (self.expr(from), self.span(link));
        let is_name = matches!(link.kind(), SyntaxKind::NameExpr | SyntaxKind::FieldExpr);
        let Some(name) = link.name().filter(|_| is_name) else {
            return spec(SpecExpr::Unsupported("\\reach along more than one field".into()), from.ty, span);
        };
        let first = self.select(from.clone(), Name::from(&name), at);
        let leads_on = |class| first.ty.class_id().is_some_and(|_| self.types.inherits(&first.ty, class));
        match first.kind {
            ExprKind::Error => first,
            ExprKind::Field { receiver: Some(_), field }
                if leads_on(field.class) && !self.types.field(field).flags.contains(Flags::MODEL) =>
            {
                apply(BuiltIn::Steps, vec![first, steps], &Type::class(field.class), span)
            }
            _ => self.spec_error(at, "`\\reach` follows an instance field whose type is its own class"),
        }
    }
}
