//! Conditional and switch expressions, whose results share one type.

use super::*;
use crate::types::promote_both;

pub(super) struct Branches {
    pub choice: Choice,
    pub results: Vec<Operand>,
    pub span: Span,
}

pub(super) enum Choice {
    Condition(Expr),
    /// Its `yield` statements wait for the results, in order.
    Switch(Box<Switch>),
}

impl Branches {
    /// What it evaluates besides its results.
    pub fn preview(&self) -> Expr {
        match &self.choice {
            Choice::Condition(condition) => condition.clone(),
            Choice::Switch(switch) => Expr::new(ExprKind::Switch(switch.clone()), Type::Error, self.span),
        }
    }
}

impl Typer<'_> {
    pub(super) fn conditional(&mut self, node: &SyntaxNode) -> Operand {
        let (span, mut children) = (self.span(node), node.exprs());
        let condition = children.next().map_or(Expr::error(span), |it| self.condition(&it));
        let results =
            [true, false].map(|when| self.assuming(&condition, when, |it| it.optional_operand(children.next(), node)));
        if let [Operand::Typed(then), Operand::Typed(otherwise)] = &results
            && self.has_bindings
        {
            let pairs = [(then, otherwise), (&condition, then), (&condition, otherwise)];
            let outcomes = [&[true, false][..], &[false], &[true]];
            for ((one, other), outcomes) in pairs.into_iter().zip(outcomes) {
                outcomes.iter().for_each(|it| self.check_disjoint_bindings(one, other, *it));
            }
        }
        let is_plain = |operand: &Operand| match operand {
            Operand::Typed(Expr { ty: Type::Null | Type::Spec(_), .. }) => true,
            _ => self.gives_only(operand, Type::is_numeric) || self.gives_only(operand, |it| *it == Type::BOOLEAN),
        };
        let is_standalone = results.iter().all(is_plain);
        let branches = Branches { choice: Choice::Condition(condition), results: results.into(), span };
        if is_standalone { Operand::Typed(self.join_alone(branches)) } else { Operand::Branches(Box::new(branches)) }
    }

    /// Whether it has such a primitive type or its box, or is a switch whose results all do.
    fn gives_only(&self, operand: &Operand, is_wanted: fn(&Type) -> bool) -> bool {
        match operand {
            Operand::Typed(Expr { ty, .. }) => {
                !matches!(ty, Type::Variable(_)) && is_wanted(&self.types.unboxed_or_same(ty))
            }
            Operand::Branches(branches) => branches.results.iter().all(|it| self.gives_only(it, is_wanted)),
            _ => false,
        }
    }

    pub(super) fn join_branches(
        &mut self,
        branches: Branches,
        ty: &Type,
        mut finish: impl FnMut(&mut Self, Operand) -> Expr,
    ) -> Expr {
        let results = branches.results.into_iter().map(|it| finish(self, it)).collect();
        self.joined(branches.choice, results, ty.clone(), branches.span)
    }

    pub(super) fn join_alone(&mut self, branches: Branches) -> Expr {
        let finish = |operand| {
            let result = self.finish_alone(operand);
            self.non_void(result)
        };
        let results: Vec<Expr> = branches.results.into_iter().map(finish).collect();
        let Some(ty) = self.common_type(&results) else {
            let shown = self.types.display_all(results.iter().map(|it| &it.ty));
            return self.error_in(branches.span, format!("the results have no common type: {shown}"));
        };
        let condition = if let Choice::Condition(condition) = &branches.choice { Some(condition) } else { None };
        let results = results.into_iter().map(|it| self.promote_result(it, &ty, condition)).collect();
        self.joined(branches.choice, results, ty, branches.span)
    }

    fn joined(&self, choice: Choice, results: Vec<Expr>, ty: Type, span: Span) -> Expr {
        let mut results = results.into_iter();
        let mut next = || results.next().unwrap_or(Expr::error(span));
        let kind = match choice {
            Choice::Switch(mut switch) => {
                jumps::fill_yields(&mut switch, &mut next);
                ExprKind::Switch(switch)
            }
            Choice::Condition(condition) => {
                let (then, otherwise) = (next(), next());
                match (condition.constant(), then.constant().and(otherwise.constant())) {
                    (Some(Constant::Boolean(holds)), Some(_)) if has_constants(&ty) && !self.is_in_spec() => {
                        if *holds {
                            then.kind
                        } else {
                            otherwise.kind
                        }
                    }
                    _ => ExprKind::Conditional {
                        condition: Box::new(condition),
                        then: Box::new(then),
                        otherwise: Box::new(otherwise),
                    },
                }
            }
        };
        Expr::new(kind, self.types.capture(ty), span)
    }

    fn common_type(&self, results: &[Expr]) -> Option<Type> {
        let element = Type::Spec(SpecType::Element);
        let typed: Vec<&Expr> = results.iter().filter(|it| it.ty != element).collect();
        let Some(first) = typed.first() else { return Some(if results.is_empty() { Type::Error } else { element }) };
        if typed.iter().any(|it| it.ty.is_error()) {
            return Some(Type::Error);
        }
        if typed.iter().all(|it| self.types.is_same_type(&it.ty, &first.ty)) {
            return Some(if first.ty == Type::Null && typed.len() < results.len() {
                Type::class(KNOWN.object)
            } else {
                first.ty.clone()
            });
        }
        let plain: Vec<Type> = typed.iter().map(|it| self.types.unboxed_or_same(&it.ty)).collect();
        if plain.iter().all(|it| *it == Type::BOOLEAN) {
            return Some(Type::BOOLEAN);
        }
        if plain.iter().all(Type::is_numeric) {
            let holds_all = |candidate: &&Type| {
                let fits = |(result, own): (&&Expr, &Type)| {
                    self.types.is_subtype(own, candidate) || (*own == Type::INT && self.narrows_to(result, candidate))
                };
                typed.iter().zip(&plain).all(fits)
            };
            let narrowest = plain.iter().filter(holds_all).min_by_key(|it| it.as_primitive());
            return Some(
                narrowest.cloned().unwrap_or_else(|| plain.iter().fold(Type::INT, |ty, it| promote_both(&ty, it))),
            );
        }
        let boxed: Vec<Type> = typed.iter().map(|it| self.types.boxed(&it.ty)).collect();
        let widest = boxed.iter().find(|wide| boxed.iter().all(|it| self.types.is_subtype_unchecked(it, wide)));
        widest.cloned().or_else(|| boxed.iter().all(Type::is_reference).then(|| self.types.least_upper_bound(&boxed)))
    }
}
