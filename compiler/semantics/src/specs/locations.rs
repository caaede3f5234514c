//! Locations, as frames and `\locset`s name them.

use jvouch_syntax::ast::{self, AstNode};
use jvouch_syntax::{NodeExt, SyntaxNode};

use super::quantifiers::conjunction;
use super::{LOC_SET, SEQ, spec};
use crate::model::{Constant, Flags, Name, Span, Type};
use crate::tree::{BinaryOp, BuiltIn, Expr, ExprKind, Location, LocationKind, Quantifier, SpecExpr};
use crate::typer::{Meaning, Typer};

fn set_of(locations: Vec<Location>, span: Span) -> Expr {
    spec(SpecExpr::Locations(locations), LOC_SET, span)
}

fn one(kind: LocationKind, span: Span) -> Expr {
    set_of(vec![Location { kind, span }], span)
}

impl Typer<'_> {
    /// The locations of a clause. Only in that of a statement do local variables count.
    pub(super) fn frame(&mut self, nodes: impl Iterator<Item = SyntaxNode>, with_locals: bool) -> Vec<Location> {
        let mut locations: Vec<_> =
            nodes.flat_map(|node| flatten(self.query(|typer| typer.location_set(&node)))).collect();
        locations.retain(|it| with_locals || !matches!(it.kind, LocationKind::Local(_)));
        locations
    }

    /// A `\locset`, or the location that any other variable is.
    pub(super) fn location_set(&mut self, node: &SyntaxNode) -> Expr {
        let expr = self.expr(node);
        let (span, is_whole) = (expr.span, self.is_whole_collection(node, &expr));
        match expr.kind {
            ExprKind::Field { receiver: Some(collection), .. } if is_whole => {
                one(LocationKind::AllFields(*collection), span)
            }
            _ if expr.ty == LOC_SET => expr,
            _ => self.singleton(expr),
        }
    }

    pub(super) fn location_list(&mut self, nodes: &[SyntaxNode], span: Span) -> Expr {
        set_of(nodes.iter().flat_map(|node| flatten(self.location_set(node))).collect(), span)
    }

    pub(super) fn singleton(&mut self, variable: Expr) -> Expr {
        let span = variable.span;
        let kind = match variable.kind {
            ExprKind::Field { receiver, field } => LocationKind::Field { receiver: receiver.map(|it| *it), field },
            ExprKind::Element { array, index } => {
                LocationKind::Elements { array: *array, first: Some((*index).clone()), last: Some(*index) }
            }
            ExprKind::Local(_) => LocationKind::Local(variable),
            ExprKind::Sequence { value, .. } => return self.singleton(*value),
            // Nothing can write these.
            ExprKind::Length(_) | ExprKind::This(_) | ExprKind::Constant(_) => return set_of(Vec::new(), span),
            ExprKind::Spec(ref it) if matches!(**it, SpecExpr::Unsupported(_)) => {
                LocationKind::Set(Expr { ty: LOC_SET, ..variable })
            }
            ExprKind::Error => return variable,
            _ => {
                return self.spec_error(span, "expected a location, such as a field, an array element or a `\\locset`");
            }
        };
        one(kind, span)
    }

    pub(super) fn everything(&self, span: Span) -> Expr {
        one(LocationKind::Everything, span)
    }

    /// `o.*` and `C.*`
    pub(super) fn all_fields(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let Some(owner) = node.expr() else { return Expr::error(span) };
        match self.meaning(&owner) {
            Meaning::Type(ty) => one(LocationKind::AllStatics(ty), span),
            Meaning::Value(range) if range.ty == LOC_SET => {
                self.inside_each(range, span, |typer, object| one(LocationKind::AllFields(typer.object(object)), span))
            }
            Meaning::Value(object) => one(LocationKind::AllFields(self.object(object)), span),
            _ => self.spec_error(span, format!("there is no variable or class `{owner}`")),
        }
    }

    /// `a[*]` and `a[i .. j]`, which of a sequence is a part of it.
    pub(super) fn range(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let array = node.expr().map_or(Expr::error(span), |it| self.expr(&it));
        let [first, last] = ast::RangeExpr::of(node)
            .map_or([None, None], |it| [it.low(), it.high()])
            .map(|bound| bound.map(|it| self.integer(&it)));
        self.range_of(array, first, last, span)
    }

    /// The locations that `inside` finds in each element of a range, as in `a[*].f` and `a[*][*]`.
    pub(super) fn inside_each(
        &mut self,
        range: Expr,
        span: Span,
        inside: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let mut locations = flatten(range);
        let (Some(Location { kind: LocationKind::Elements { array, first, last }, .. }), true) =
            (locations.pop(), locations.is_empty())
        else {
            return spec(SpecExpr::Unsupported("a selection from this set of locations".into()), LOC_SET, span);
        };
        let variable = self.new_variable(Name::from("index"), Type::INT, Flags::FINAL, span);
        let index = Expr::new(ExprKind::Local(variable.id), Type::INT, span);
        let zero = Expr::new(ExprKind::Constant(Constant::Integer(0)), Type::INT, span);
        let length = Expr::new(ExprKind::Length(Box::new(array.clone())), Type::INT, span);
        let mut limits = vec![self.binary(BinaryOp::Less, index.clone(), length, span)];
        limits.extend(
            [zero].into_iter().chain(first).map(|it| self.binary(BinaryOp::LessOrEqual, it, index.clone(), span)),
        );
        limits.extend(last.map(|it| self.binary(BinaryOp::LessOrEqual, index.clone(), it, span)));
        let ty = self.types.without_variables(&array.ty).element().cloned().unwrap_or(Type::Error);
        let found =
            inside(self, Expr::new(ExprKind::Element { array: Box::new(array), index: Box::new(index) }, ty, span));
        let body = if found.ty == LOC_SET { found } else { self.singleton(found) };
        let range = Some(conjunction(limits, span));
        spec(
            SpecExpr::Quantified { quantifier: Quantifier::Union, variables: vec![variable], range, body },
            LOC_SET,
            span,
        )
    }

    pub(super) fn range_of(&mut self, array: Expr, first: Option<Expr>, last: Option<Expr>, span: Span) -> Expr {
        match (self.types.without_variables(&array.ty), first, last) {
            (Type::Array(_), first, last) => one(LocationKind::Elements { array, first, last }, span),
            (Type::Error, ..) => Expr::error(span),
            (LOC_SET, first, last) => {
                self.inside_each(array, span, |typer, row| typer.range_of(row, first, last, span))
            }
            (SEQ, Some(first), Some(end)) => {
                let operands = vec![array, self.convert(first, &super::BIG_INT), self.convert(end, &super::BIG_INT)];
                spec(SpecExpr::BuiltIn(BuiltIn::SeqSub, operands), SEQ, span)
            }
            (other, ..) => self.spec_error(
                span,
                format!("only an array has a range, and this is of type {}", self.types.display(&other)),
            ),
        }
    }
}

fn flatten(set: Expr) -> Vec<Location> {
    match set.kind {
        ExprKind::Spec(ref listed) => match &**listed {
            SpecExpr::Locations(locations) => locations.clone(),
            _ => vec![Location { span: set.span, kind: LocationKind::Set(set) }],
        },
        _ => vec![Location { span: set.span, kind: LocationKind::Set(set) }],
    }
}
