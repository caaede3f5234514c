//! The expressions that only JML has, as the type checker of Java hands them over.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxKind::*, SyntaxNode};

use super::quantifiers::conjunction;
use super::{BIG_INT, BOOLEAN, ELEMENT, LOC_SET, SEQ, constant, spec};
use crate::model::{Name, Span, SpecType, Type};
use crate::tree::{BinaryOp, BuiltIn, Expr, ExprKind, SpecExpr, UnaryOp};
use crate::typer::Typer;
use crate::types::KNOWN;

impl Typer<'_> {
    pub(crate) fn spec_expr(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        match node.kind() {
            BuiltinExpr => self.built_in(node),
            QuantifiedExpr => self.scoped(|typer| typer.quantified(node)),
            LabelExpr => node.expr().map_or(Expr::error(span), |it| self.expr(&it)),
            ChainExpr => self.chain(node),
            RangeExpr => self.range(node),
            AllFieldsExpr => self.all_fields(node),
            InformalExpr => constant(true, span),
            BinaryExpr => self.spec_operator(node).unwrap_or(Expr::error(span)),
            _ => self.spec_error(span, "expected an expression, found a type"),
        }
    }

    fn spec_operator(&mut self, node: &SyntaxNode) -> Option<Expr> {
        let (left, right, span) = (node.expr()?, node.exprs().nth(1)?, self.span(node));
        if matches!(node.operator()?, Subtype | SubtypeEq) {
            let operands = [left, right].map(|it| self.type_value(&it));
            return Some(spec(SpecExpr::BuiltIn(BuiltIn::Subtype, operands.into()), BOOLEAN, span));
        }
        let left = self.condition(&left);
        let mut right = match node.operator()? {
            Implies => self.assuming(&left, true, |typer| typer.condition(&right)),
            _ => self.condition(&right),
        };
        let operator = match node.operator()? {
            Implies => BinaryOp::Implies,
            Equivalent => BinaryOp::Equal,
            Inequivalent => BinaryOp::NotEqual,
            _ => {
                right = Expr { span: right.span, kind: ExprKind::Unary(UnaryOp::Not, Box::new(right)), ty: BOOLEAN };
                BinaryOp::Or
            }
        };
        Some(Expr { kind: ExprKind::Binary(operator, Box::new(left), Box::new(right)), ty: BOOLEAN, span })
    }

    /// A `\TYPE`, or a `Class` that stands for one.
    pub(super) fn type_value(&mut self, node: &SyntaxNode) -> Expr {
        let (value, ty) = (self.expr(node), Type::Spec(SpecType::Type));
        match value.kind {
            ExprKind::ClassLiteral(named) => spec(SpecExpr::Type(named), ty, value.span),
            _ if matches!(&value.ty, Type::Class(it) if it.class == KNOWN.class) => {
                spec(SpecExpr::Unsupported("a `Class` object as a `\\TYPE`".into()), ty, value.span)
            }
            _ => self.convert(value, &ty),
        }
    }

    fn chain(&mut self, node: &SyntaxNode) -> Expr {
        let operands: Vec<_> = node.exprs().map(|it| self.expr(&it)).collect();
        let comparison = |operator: SyntaxKind| match operator {
            Lt => BinaryOp::Less,
            LtEq => BinaryOp::LessOrEqual,
            Gt => BinaryOp::Greater,
            _ => BinaryOp::GreaterOrEqual,
        };
        let span = self.span(node);
        let links = operands.windows(2).zip(node.tokens()).map(|(pair, operator)| {
            let link = Span { start: pair[0].span.start, end: pair[1].span.end, ..span };
            self.binary(comparison(operator.kind()), pair[0].clone(), pair[1].clone(), link)
        });
        conjunction(links, span)
    }

    /// `receiver.name`, where the receiver has a type that only specs have.
    pub(crate) fn spec_select(&mut self, receiver: Expr, name: Name, span: Span) -> Expr {
        match (&receiver.ty, name.as_str()) {
            (&SEQ | &ELEMENT, "length") => {
                spec(SpecExpr::BuiltIn(BuiltIn::SeqLength, vec![self.convert(receiver, &SEQ)]), BIG_INT, span)
            }
            (&LOC_SET, _) => self.inside_each(receiver, span, |typer, element| typer.select(element, name, span)),
            (ty, _) => self.spec_error(span, format!("{} has no field `{name}`", self.types.display(ty))),
        }
    }

    /// `receiver[index]`, where the receiver has a type that only specs have.
    pub(crate) fn spec_index(&mut self, receiver: Expr, index: &SyntaxNode, span: Span) -> Expr {
        let (operation, receiver) = match receiver.ty {
            SEQ | ELEMENT => (BuiltIn::SeqGet, self.convert(receiver, &SEQ)),
            Type::Spec(SpecType::Map) => (BuiltIn::MapGet, receiver),
            LOC_SET => {
                let index = self.integer(index);
                return self.inside_each(receiver, span, |typer, array| {
                    typer.range_of(array, Some(index.clone()), Some(index), span)
                });
            }
            ref other => return self.spec_error(span, format!("{} has no elements", self.types.display(other))),
        };
        spec(SpecExpr::BuiltIn(operation, vec![receiver, self.expr_to(index, &BIG_INT)]), ELEMENT, span)
    }

    pub(super) fn spec_this(&mut self, span: Span) -> Expr {
        match self.env.scope.class.filter(|_| !self.env.scope.is_static) {
            Some(class) => Expr { kind: ExprKind::This(class), ty: Type::Class(self.types.this_type(class)), span },
            None => self.spec_error(span, "this speaks of `this`, which a static context does not have"),
        }
    }

    pub(super) fn spec_result(&mut self, word: &str, span: Span) -> Expr {
        match self.spec_context().result {
            Some(Type::Void) => self.spec_error(span, format!("`{word}` has no value, since the method is `void`")),
            Some(ty) => spec(SpecExpr::Result, self.types.capture(ty), span),
            None => self.spec_error(span, format!("`{word}` may stand only in the `ensures` of a method")),
        }
    }

    pub(super) fn object(&mut self, value: Expr) -> Expr {
        match value.ty {
            ELEMENT => self.convert(value, &Type::class(KNOWN.object)),
            Type::Primitive(_) | Type::Void | Type::Spec(_) => {
                self.spec_error(value.span, format!("expected an object, found {}", self.types.display(&value.ty)))
            }
            _ => value,
        }
    }
}
