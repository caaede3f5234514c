//! The formulas of the type-like dialect.

use jvouch_syntax::{NodeExt, SyntaxKind, SyntaxKind::*, SyntaxNode, SyntaxToken, TokenExt};

use super::{BOOLEAN, find_state, spec, states};
use crate::model::{Name, Span, SpecType, Type};
use crate::tree::{Description, Expr, ExprKind, Formula, SpecExpr, State};
use crate::typer::Typer;

pub(super) fn built_in_state(name: &str) -> Option<State> {
    Some(match name {
        "true" => State::True,
        "false" => State::False,
        "pos" => State::Positive,
        "neg" => State::Negative,
        "zero" => State::Zero,
        "null" => State::Null,
        _ => return None,
    })
}

fn conditions(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> {
    node.children_where(SyntaxKind::is_condition)
}

/// Each `<=>` doubles its operands when negations are pushed down.
const MOST_EQUIVALENCES: usize = 10;

fn is_equivalence(node: &SyntaxNode) -> bool {
    node.kind() == StateBinary && !matches!(node.operator(), Some(AmpAmp | PipePipe | StateImplies))
}

fn for_each_atom<'a>(formula: &'a Formula, visit: &mut impl FnMut(&'a Expr, State, Span)) {
    match formula {
        Formula::Constant(_) => {}
        Formula::Atom { target, state, span } => visit(target, *state, *span),
        Formula::Not(operand) => for_each_atom(operand, visit),
        Formula::And(left, right)
        | Formula::Or(left, right)
        | Formula::Implies(left, right)
        | Formula::Iff(left, right) => {
            for_each_atom(left, visit);
            for_each_atom(right, visit);
        }
    }
}

fn is_same_target(one: &Expr, other: &Expr) -> bool {
    match (&one.kind, &other.kind) {
        (ExprKind::Field { field: one, .. }, ExprKind::Field { field: other, .. }) => one == other,
        (ExprKind::Convert { operand: one, .. }, _) => is_same_target(one, other),
        (_, ExprKind::Convert { operand: other, .. }) => is_same_target(one, other),
        (ExprKind::Constant(_), _) => false,
        (one, other) => one == other,
    }
}

impl Typer<'_> {
    pub(super) fn formula_condition(&mut self, formula: &SyntaxNode) -> Expr {
        match self.description(formula).filter(|description| self.check_pure_part(description)) {
            Some(description) => spec(SpecExpr::Description(description), BOOLEAN, self.span(formula)),
            None => Expr::error(self.span(formula)),
        }
    }

    /// None if it has an error.
    pub(super) fn description(&mut self, formula: &SyntaxNode) -> Option<Description> {
        let [pure, linear] = [PurePart, LinearPart].map(|kind| {
            let parts: Vec<_> =
                formula.child(kind).iter().flat_map(conditions).map(|it| self.state_formula(&it)).collect();
            parts.into_iter().collect::<Option<Vec<_>>>()
        });
        let description = Description { pure: pure?.pop(), linear: linear? };
        self.check_separation(&description.linear).then_some(description)
    }

    fn check_separation(&mut self, parts: &[Formula]) -> bool {
        let (mut earlier, mut clash): (Vec<&Expr>, _) = (Vec::new(), None);
        for part in parts {
            let count = earlier.len();
            for_each_atom(part, &mut |target, _, span| {
                clash = clash.or(earlier[..count].iter().any(|other| is_same_target(target, other)).then_some(span));
                earlier.push(target);
            });
        }
        if let Some(span) = clash {
            self.spec_error(
                span,
                "this target stands on both sides of `*`, which says that they are distinct; use `&&`",
            );
        }
        clash.is_none()
    }

    pub(super) fn check_pure_part(&mut self, description: &Description) -> bool {
        let errors = self.diagnostics.len();
        for formula in description.pure.iter() {
            for_each_atom(formula, &mut |target, state, span| match state {
                State::Declared(id) if states::can_change(&self.types, target, id, &mut Vec::new()) => {
                    let name = id.name;
                    self.spec_error(
                        span,
                        format!(
                            "the state `{name}` can change, so it cannot stand in the pure part; move it behind `+`"
                        ),
                    );
                }
                _ => {}
            });
        }
        errors == self.diagnostics.len()
    }

    fn state_formula(&mut self, node: &SyntaxNode) -> Option<Formula> {
        if node.kind() == StateAtom {
            return self.atom(node);
        }
        let operands: Vec<_> = conditions(node).map(|it| self.state_formula(&it)).collect();
        let mut operands = operands.into_iter();
        let first = operands.next()??;
        let connective = match node.operator()? {
            Bang => return Some(Formula::Not(Box::new(first))),
            LParen => return Some(first),
            AmpAmp => Formula::And,
            PipePipe => Formula::Or,
            StateImplies => Formula::Implies,
            _ if node.descendants().filter(is_equivalence).nth(MOST_EQUIVALENCES).is_some() => {
                self.spec_error(self.span(node), format!("a formula may nest `<=>` {MOST_EQUIVALENCES} times at most"));
                return None;
            }
            _ => Formula::Iff,
        };
        Some(connective(Box::new(first), Box::new(operands.next()??)))
    }

    fn atom(&mut self, node: &SyntaxNode) -> Option<Formula> {
        let (span, word) = (self.span(node), node.tokens().last()?);
        let target = match node.tokens().next().filter(|_| node.has(Colon)) {
            None if matches!(word.kind(), TrueKw | FalseKw) => return Some(Formula::Constant(word.kind() == TrueKw)),
            None => self.spec_this(span),
            Some(target) => self.atom_target(&target),
        };
        if target.ty == Type::Error {
            return None;
        }
        let name = Name::from(&word.identifier());
        let Some(state) = built_in_state(&name) else {
            let state = State::Declared(self.declared_state(&target, name, span)?);
            return Some(Formula::Atom { target: Box::new(target), state, span });
        };
        let value = self.types.unboxed_or_same(&target.ty);
        let (fits, needed) = match state {
            State::Null => (!matches!(target.ty, Type::Primitive(_) | Type::Spec(_)), "a reference"),
            State::True | State::False => (value == BOOLEAN, "a boolean"),
            _ => (
                value != BOOLEAN && matches!(value, Type::Primitive(_) | Type::Spec(SpecType::BigInt | SpecType::Real)),
                "a number",
            ),
        };
        if !fits {
            let found = self.types.display(&target.ty);
            self.spec_error(span, format!("only {needed} can be `{name}`, and this target is of type {found}"));
            return None;
        }
        let target = if state == State::Null { target } else { self.convert(target, &value) };
        Some(Formula::Atom { target: Box::new(target), state, span })
    }

    fn atom_target(&mut self, token: &SyntaxToken) -> Expr {
        let span = self.env.scope.span(token.text_range());
        match token.kind() {
            ThisKw => self.spec_this(span),
            ReturnKw => self.spec_result("return", span),
            _ => {
                let name = Name::from(&token.identifier());
                let variable = self.variable_named(name, span);
                variable.unwrap_or_else(|| {
                    self.spec_error(span, format!("there is no parameter, variable or field `{name}`"))
                })
            }
        }
    }

    fn declared_state(&mut self, target: &Expr, name: Name, span: Span) -> Option<crate::model::StateId> {
        let classes = self.types.classes_of(&target.ty);
        let mut found: Vec<_> = classes.iter().flat_map(|&class| find_state(self.db, class, name)).collect();
        found.dedup();
        let ty = self.types.display(&target.ty);
        match found[..] {
            [state] => return Some(state),
            [] => self.spec_error(span, format!("{ty} has no state `{name}`")),
            _ => self.spec_error(span, format!("{ty} inherits several states named `{name}`")),
        };
        None
    }
}
