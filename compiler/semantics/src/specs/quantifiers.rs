//! Quantifiers and `\let`.

use jvouch_syntax::{NodeExt, SyntaxKind::*, SyntaxNode, TokenExt};

use super::{BIG_INT, BOOLEAN, ELEMENT, LOC_SET, SEQ, constant, spec};
use crate::model::{Flags, Name, Primitive, Span, SpecType, Type};
use crate::tree::{BinaryOp, Expr, ExprKind, Quantifier, SpecExpr, Variable};
use crate::typer::Typer;

impl Typer<'_> {
    /// Declares the variables of a `LocalDecl`, which all have values or all have none.
    pub(super) fn bound_variables(
        &mut self,
        declaration: &SyntaxNode,
        with_values: bool,
    ) -> Vec<(Variable, Option<Expr>)> {
        let written =
            declaration.ty().filter(|it| it.kind() != VarType || !with_values).map(|it| self.resolve_type(&it));
        let modifiers = self.variable_modifiers(declaration);
        let declare = |declarator: SyntaxNode| {
            let token = declarator.name_token()?;
            let span = self.env.scope.span(token.text_range());
            let ty = written.clone().map(|ty| crate::with_dimensions(ty, &declarator));
            let value = match (declarator.expr(), &ty) {
                (Some(value), _) if !with_values => {
                    Some(self.spec_error(self.span(&value), "this variable cannot have a value"))
                }
                (Some(value), Some(ty)) => Some(self.expr_to(&value, ty)),
                (Some(value), None) => Some(self.expr(&value)),
                (None, _) => with_values.then(|| self.spec_error(span, "this variable needs a value")),
            };
            let ty = ty.or_else(|| value.as_ref().map(|it| it.ty.clone())).unwrap_or(Type::Error);
            // It may hide a local variable, as verifiers commonly allow.
            let variable =
                Variable { modifiers, ..self.new_variable(Name::from(&token.identifier()), ty, Flags::FINAL, span) };
            self.bring_into_scope(&variable);
            Some((variable, value))
        };
        declaration.children_of(Declarator).filter_map(declare).collect()
    }

    pub(super) fn quantified(&mut self, node: &SyntaxNode) -> Expr {
        let (span, word) = (self.span(node), node.spec_word().unwrap_or_default());
        let (Some(declaration), Some(body)) = (node.child(LocalDecl), node.exprs().last()) else {
            return Expr::error(span);
        };
        let errors = self.diagnostics.len();
        let bound = self.bound_variables(&declaration, word == "\\let");
        if errors != self.diagnostics.len() {
            return Expr::error(span);
        }
        if word == "\\let" {
            let values = bound.into_iter().rev().filter_map(|(variable, value)| Some((variable, value?)));
            return values.fold(self.expr(&body), |body, (variable, value)| {
                let ty = body.ty.clone();
                spec(SpecExpr::Let { variable, value, body }, ty, span)
            });
        }
        let variables: Vec<_> = bound.into_iter().map(|(variable, _)| variable).collect();
        let limits: Vec<_> = node.exprs().take_while(|it| *it != body).collect();
        let range = match (&limits[..], &variables[..], matches!(word, "\\seq_def" | "\\bsum" | "\\bprod")) {
            ([from, to], [index], true) => Some(self.interval(index, from, to, span)),
            (.., true) => return self.spec_error(span, format!("`{word}` needs one variable, two bounds and a value")),
            (limits, ..) => limits.first().map(|range| self.condition(range)),
        };
        let (quantifier, body, ty) = match word {
            "\\forall" => (Quantifier::ForAll, self.condition(&body), BOOLEAN),
            "\\exists" => (Quantifier::Exists, self.condition(&body), BOOLEAN),
            "\\num_of" => (Quantifier::NumOf, self.condition(&body), Type::Primitive(Primitive::Long)),
            "\\infinite_union" => (Quantifier::Union, self.location_set(&body), LOC_SET),
            "\\seq_def" => (Quantifier::SeqDef, self.expr_to(&body, &ELEMENT), SEQ),
            "\\sum" | "\\bsum" => self.numeric(Quantifier::Sum, &body),
            "\\product" | "\\bprod" => self.numeric(Quantifier::Product, &body),
            "\\max" => self.numeric(Quantifier::Max, &body),
            "\\min" => self.numeric(Quantifier::Min, &body),
            _ => {
                return spec(
                    SpecExpr::Unsupported(word.into()),
                    variables.first().map_or(ELEMENT, |it| it.ty.clone()),
                    span,
                );
            }
        };
        spec(SpecExpr::Quantified { quantifier, variables, range, body }, ty, span)
    }

    fn numeric(&mut self, quantifier: Quantifier, body: &SyntaxNode) -> (Quantifier, Expr, Type) {
        let body = self.expr(body);
        let ty = match self.types.unboxed_or_same(&body.ty) {
            ty @ Type::Primitive(_) if ty != BOOLEAN => crate::types::promote(&ty),
            ty @ Type::Spec(SpecType::Real) => ty,
            _ => BIG_INT,
        };
        (quantifier, self.convert(body, &ty), ty)
    }

    /// `from <= index && index < to`
    fn interval(&mut self, index: &Variable, from: &SyntaxNode, to: &SyntaxNode, span: Span) -> Expr {
        let index = Expr { kind: ExprKind::Local(index.id), ty: index.ty.clone(), span: index.span };
        let (from, to) = (self.integer(from), self.integer(to));
        let bounds = [
            self.binary(BinaryOp::LessOrEqual, from, index.clone(), span),
            self.binary(BinaryOp::Less, index, to, span),
        ];
        conjunction(bounds, span)
    }
}

pub(super) fn conjunction(conditions: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    let and = |left, right| Expr {
        kind: ExprKind::Binary(BinaryOp::And, Box::new(left), Box::new(right)),
        ty: BOOLEAN,
        span,
    };
    conditions.into_iter().reduce(and).unwrap_or(constant(true, span))
}
