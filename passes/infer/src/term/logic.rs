//! Connectives, choices and quantifiers.

use jvouch_semantics::tree::{BinaryOp, BinaryOp::*};

use super::{Kind, Level, Term};

/// Negation simplifies too, so trying it on all sizes would take exponential time.
const LARGEST_OPPOSITE: usize = 16;

impl Term {
    pub fn and(&self, other: &Term) -> Term {
        self.binary(And, other)
    }

    pub fn implies(&self, other: &Term) -> Term {
        self.binary(Implies, other)
    }

    pub fn all(terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::atom(true), |all, term| all.and(&term))
    }

    pub fn any(terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::atom(false), |any, term| any.binary(Or, &term))
    }

    pub fn conjuncts(&self) -> Vec<Term> {
        match self.parts() {
            (Kind::Binary(And, _), [left, right]) => [left.conjuncts(), right.conjuncts()].concat(),
            _ if self.literal() == Some(true) => Vec::new(),
            _ => vec![self.clone()],
        }
    }

    /// A simpler form of `&&`, `||` or `==>`, if there is one.
    pub(super) fn connect(&self, op: BinaryOp, right: &Term) -> Option<Term> {
        Some(match (op, self.literal::<bool>(), right.literal::<bool>()) {
            (And, Some(true), _) | (Or, Some(false), _) | (Implies, Some(true), _) => right.clone(),
            (And, _, Some(false)) | (Or | Implies, _, Some(true)) => right.clone(),
            (And | Or, Some(_), _) | (And | Or, _, Some(_)) => self.clone(),
            (Implies, _, Some(false)) => self.not(),
            (Implies, Some(false), _) => Term::atom(true),
            (Or, ..) if let (Kind::Binary(Or, _), [earlier, last]) = self.parts() => {
                earlier.binary(Or, &last.connect(Or, right)?)
            }
            (Or, ..) if right.size() <= LARGEST_OPPOSITE && self.is_known() && *self == right.not() => Term::atom(true),
            (Or, ..) => {
                let (own, other) = (self.conjuncts(), right.conjuncts());
                let shared = own.iter().zip(&other).take_while(|(own, other)| own == other && own.is_known()).count();
                let rest = |conjuncts: &[Term]| Term::all(conjuncts[shared..].iter().cloned());
                let common = (shared > 0).then(|| Term::all(own[..shared].iter().cloned()))?;
                common.and(&rest(&own).binary(Or, &rest(&other)))
            }
            _ => return None,
        })
    }

    pub fn not(&self) -> Term {
        let opposites = [(Equal, NotEqual), (Less, GreaterOrEqual), (Greater, LessOrEqual)];
        let opposite = |op| opposites.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|(it, _)| *it == op);
        match self.parts() {
            _ if self.literal::<bool>().is_some() => Term::atom(self.literal() == Some(false)),
            (Kind::Prefix("!"), [operand]) => operand.clone(),
            (Kind::Binary(And, _), [left, right]) => left.not().binary(Or, &right.not()),
            (Kind::Binary(Or, _), [left, right]) => left.not().and(&right.not()),
            (Kind::Binary(Implies, _), [left, right]) => left.and(&right.not()),
            (Kind::Binary(LessOrEqual, _), [zero, right]) if zero.literal() == Some(0) => right.binary(Less, zero),
            (Kind::Binary(op, _), [left, right]) if let Some((_, op)) = opposite(*op) => {
                Term::new(Kind::Binary(op, None), [left.clone(), right.clone()])
            }
            (Kind::Quantified("exists", level), [range, body]) => range.quantify("forall", *level, &body.not()),
            (Kind::Quantified("forall", level), [range, body]) => range.quantify("exists", *level, &body.not()),
            _ => Term::new(Kind::Prefix("!"), [self.clone()]),
        }
    }

    /// `self ? then : otherwise`.
    pub fn choose(&self, then: &Term, otherwise: &Term) -> Term {
        match (self.literal(), then.literal(), otherwise.literal()) {
            _ if then == otherwise => then.clone(),
            (Some(holds), ..) => if holds { then } else { otherwise }.clone(),
            (_, Some(true), _) => self.binary(Or, otherwise),
            (_, Some(false), _) => self.not().and(otherwise),
            (.., Some(true)) => self.not().binary(Or, then),
            (.., Some(false)) => self.and(then),
            _ => match self.parts() {
                (Kind::Binary(op @ (Less | LessOrEqual | Greater | GreaterOrEqual), _), [left, right])
                    if [left, right] == [then, otherwise] || [left, right] == [otherwise, then] =>
                {
                    otherwise.extreme(matches!(op, Greater | GreaterOrEqual) == (left == then), then)
                }
                _ => Term::new(Kind::Conditional, [self.clone(), then.clone(), otherwise.clone()]),
            },
        }
    }

    /// Over the values of that level's counter that satisfy `self`.
    pub fn quantify(&self, quantifier: &'static str, level: Level, body: &Term) -> Term {
        match (quantifier, body.literal()) {
            ("forall", Some(true)) | ("exists", Some(false)) => body.clone(),
            _ => Term::new(Kind::Quantified(quantifier, level), [self.clone(), body.clone()]),
        }
    }

    /// The term without the conditions that these facts, or its own earlier conditions, decide.
    pub fn given(&self, facts: &[Term]) -> Term {
        let with = |fact: &Term| [facts, &fact.conjuncts()].concat();
        let is_condition = !matches!(self.kind(), Kind::Atom(_)) && !self.has(&|kind| *kind == Kind::Unknown);
        match self.parts() {
            _ if is_condition && facts.contains(self) => Term::atom(true),
            _ if is_condition && !facts.is_empty() && facts.contains(&self.not()) => Term::atom(false),
            (Kind::Binary(op @ (And | Or | Implies), _), [left, right]) => {
                let left = left.given(facts);
                left.binary(*op, &right.given(&with(&if *op == Or { left.not() } else { left.clone() })))
            }
            (Kind::Conditional, [condition, then, otherwise]) => {
                let condition = condition.given(facts);
                condition.choose(&then.given(&with(&condition)), &otherwise.given(&with(&condition.not())))
            }
            // These stand for an object or a place, and not for the value of their operands.
            (Kind::Fresh(_) | Kind::Carried(_) | Kind::Now, _) => self.clone(),
            _ => self.map(|operand| operand.given(facts)),
        }
    }

    /// That of its first choice outside a quantifier.
    pub fn first_condition(&self) -> Option<&Term> {
        match self.parts() {
            (Kind::Conditional, [condition, ..]) => Some(condition),
            (Kind::Quantified(..) | Kind::Fresh(_) | Kind::Binary(And | Or | Implies, _), _) => None,
            (_, operands) => operands.iter().find_map(Term::first_condition),
        }
    }

    /// The values that it chooses from, each with when it does.
    pub fn choices(&self, guard: Term) -> Vec<(Term, Term)> {
        match self.parts() {
            (Kind::Conditional, [condition, then, otherwise]) => {
                [then.choices(guard.and(condition)), otherwise.choices(guard.and(&condition.not()))].concat()
            }
            _ => vec![(guard, self.clone())],
        }
    }
}
