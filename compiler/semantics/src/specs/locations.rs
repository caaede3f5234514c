//! Locations, as frames and `\locset`s name them.

use jvouch_syntax::{NodeExt, SyntaxNode};

use super::{LOC_SET, SEQ, spec};
use crate::model::{Span, Type};
use crate::tree::{BuiltIn, Expr, ExprKind, Location, LocationKind, SpecExpr};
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
 ExprKind::Field { receiver: Some(collection), .. } if is_whole => one(LocationKind::AllFields(*collection), span),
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
            Meaning::Value(object) if object.ty == LOC_SET => nested_range(span),
            Meaning::Value(object) => one(LocationKind::AllFields(self.object(object)), span),
            _ => self.spec_error(span, format!("there is no variable or class `{owner}`")),
        }
    }

    /// `a[*]` and `a[i .. j]`, which of a sequence is a part of it.
    pub(super) fn range(&mut self, node: &SyntaxNode) -> Expr {
        let span = self.span(node);
        let array = node.expr().map_or(Expr::error(span), |it| self.expr(&it));
        let [first, last] = <[_; 2]>::from(node.range_bounds()).map(|bound| bound.map(|it| self.integer(&it)));
        match (self.types.without_variables(&array.ty), first, last) {
            (Type::Array(_), first, last) => one(LocationKind::Elements { array, first, last }, span),
            (Type::Error, ..) => Expr::error(span),
            (LOC_SET, ..) => nested_range(span),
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

pub(super) fn nested_range(span: Span) -> Expr {
    spec(SpecExpr::Unsupported("the locations inside each element of a range".into()), LOC_SET, span)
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
