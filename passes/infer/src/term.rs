//! Symbolic values, in terms of what a method is given.

use std::rc::Rc;

use jvouch_semantics::model::{Name, Primitive, Span};
use jvouch_semantics::tree::{BinaryOp, BinaryOp::*, LocalId};

/// A larger term would be too long to read, so it is unknown.
const LARGEST: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Term(Rc<(Kind, Vec<Term>, usize)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Unknown,
    /// A literal, a class's name, or other text that needs no parentheses.
    Atom(String),
    Parameter(Name),
    This,
    Result,
    /// The counter of the loop that is being summarised, and the variable of each quantifier.
    Bound,
    /// What a variable held at the head of the loop.
    Carried(LocalId),
    /// The object made at this place. An array has its length as an operand.
    Fresh(Span),
    /// Some value that makes the operand true when it is put for `Result`.
    Satisfying,
    /// The operand's outermost read is of the state at the end.
    Now,
    Field {
        name: Name,
        is_final: bool,
    },
    Element,
    /// On the first operand.
    Call {
        name: Name,
        reads_heap: bool,
    },
    Prefix(&'static str),
    /// In this type, where it may overflow.
    Negated(Primitive),
    Cast(String),
    InstanceOf(String),
    /// With the type in which it may overflow.
    Binary(BinaryOp, Option<Primitive>),
    Conditional,
    /// A range and a body.
    Quantified(&'static str),
}

impl Term {
    pub fn new(kind: Kind, operands: impl Into<Vec<Term>>) -> Term {
        let operands = operands.into();
        let size = 1 + operands.iter().map(|operand| operand.0.2).sum::<usize>();
        if size > LARGEST { Term::unknown() } else { Term(Rc::new((kind, operands, size))) }
    }

    pub fn leaf(kind: Kind) -> Term {
        Term::new(kind, [])
    }

    pub fn unknown() -> Term {
        Term::leaf(Kind::Unknown)
    }

    pub fn atom(text: impl ToString) -> Term {
        Term::leaf(Kind::Atom(text.to_string()))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.0
    }

    pub fn parts(&self) -> (&Kind, &[Term]) {
        (&self.0.0, &self.0.1)
    }

    /// The value of a literal of this type.
    pub fn literal<T: std::str::FromStr>(&self) -> Option<T> {
        if let Kind::Atom(text) = self.kind() { text.parse().ok() } else { None }
    }

    pub fn has(&self, test: &dyn Fn(&Kind) -> bool) -> bool {
        test(self.kind()) || self.0.1.iter().any(|operand| operand.has(test))
    }

    pub fn has_free_counter(&self) -> bool {
        match self.parts() {
            (Kind::Quantified(_), _) => false,
            (kind, operands) => *kind == Kind::Bound || operands.iter().any(Term::has_free_counter),
        }
    }

    /// Whether a spec can say it, given a binding for the counter.
    pub fn is_known(&self) -> bool {
        !self.has(&|kind| matches!(kind, Kind::Unknown | Kind::Carried(_) | Kind::Fresh(_) | Kind::Satisfying))
    }

    pub fn is_closed(&self) -> bool {
        self.is_known() && !self.has_free_counter()
    }

    pub fn replace(&self, old: &Term, new: &Term) -> Term {
        let replaced = |operand: &Term| operand.replace(old, new);
        match self.parts() {
            _ if self == old => new.clone(),
            (Kind::Quantified(_), _) if *old.kind() == Kind::Bound => self.clone(),
            (Kind::Binary(op, width), [left, right]) => replaced(left).arithmetic(*op, *width, &replaced(right)),
            (kind, operands) => Term::new(kind.clone(), operands.iter().map(replaced).collect::<Vec<_>>()),
        }
    }

    pub fn length(&self) -> Term {
        match self.parts() {
            (Kind::Fresh(_), [length]) => length.clone(),
            _ => Term::new(Kind::Field { name: "length".into(), is_final: true }, [self.clone()]),
        }
    }

    pub fn plus(&self, offset: i64) -> Term {
        self.binary(Add, &Term::atom(offset))
    }

    pub fn binary(&self, op: BinaryOp, right: &Term) -> Term {
        self.arithmetic(op, None, right)
    }

    /// The term as another and a constant that is added to it.
    fn offset(&self) -> (Option<&Term>, i128) {
        match self.parts() {
            (Kind::Binary(op @ (Add | Subtract), _), [left, right]) if right.literal::<i64>().is_some() => {
                (Some(left), right.literal::<i128>().unwrap_or(0) * if *op == Add { 1 } else { -1 })
            }
            _ => self.literal::<i64>().map_or((Some(self), 0), |value| (None, value.into())),
        }
    }

    pub fn arithmetic(&self, op: BinaryOp, width: Option<Primitive>, right: &Term) -> Term {
        let plain = |op, left: &Term, right: &Term| Term::new(Kind::Binary(op, width), [left.clone(), right.clone()]);
        let ((base, offset), (right_base, right_offset)) = (self.offset(), right.offset());
        let is_comparable = base == right_base && self.is_known();
        match (op, self.literal::<bool>(), right.literal::<bool>()) {
            (And, Some(true), _) | (Or, Some(false), _) | (Implies, Some(true), _) => right.clone(),
            (And, _, Some(false)) | (Or | Implies, _, Some(true)) => right.clone(),
            (And | Or, Some(_), _) | (And | Or, _, Some(_)) | (Equal, _, Some(true)) => self.clone(),
            (Equal | Implies, _, Some(false)) => self.not(),
            (Implies, Some(false), _) => Term::atom(true),
            (Add, ..) if (base, offset) == (None, 0) => right.clone(),
            (Add | Subtract, ..) if right_base.is_none() => {
                match (base, offset + if op == Add { right_offset } else { -right_offset }) {
                    (None, sum) => Term::atom(sum),
                    (Some(base), 0) => base.clone(),
                    (Some(base), sum) => plain(if sum > 0 { Add } else { Subtract }, base, &Term::atom(sum.abs())),
                }
            }
            (Less, ..) if is_comparable => Term::atom(offset < right_offset),
            (LessOrEqual, ..) if is_comparable => Term::atom(offset <= right_offset),
            (Equal | NotEqual, ..) if is_comparable => Term::atom((offset == right_offset) == (op == Equal)),
            (Less, ..) if base.is_some() && offset == -1 => self.plus(1).binary(LessOrEqual, right),
            (Less, ..) if right_base.is_some() && right_offset == 1 => self.binary(LessOrEqual, &right.plus(-1)),
            _ => plain(op, self, right),
        }
    }

    pub fn not(&self) -> Term {
        let opposites = [(Equal, NotEqual), (Less, GreaterOrEqual), (Greater, LessOrEqual)];
        let opposite = |op| opposites.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|(it, _)| *it == op);
        match self.parts() {
            _ if self.literal::<bool>().is_some() => Term::atom(self.literal() == Some(false)),
            (Kind::Prefix("!"), [operand]) => operand.clone(),
            (Kind::Binary(And, _), [left, right]) => left.not().binary(Or, &right.not()),
            (Kind::Binary(Or, _), [left, right]) => left.not().binary(And, &right.not()),
            (Kind::Binary(op, _), [left, right]) if let Some((_, op)) = opposite(*op) => left.binary(op, right),
            (Kind::Quantified("exists"), [range, body]) => range.quantify("forall", &body.not()),
            (Kind::Quantified("forall"), [range, body]) => range.quantify("exists", &body.not()),
            _ => Term::new(Kind::Prefix("!"), [self.clone()]),
        }
    }

    /// `self ? then : otherwise`.
    pub fn choose(&self, then: &Term, otherwise: &Term) -> Term {
        match (self.literal(), then.literal(), otherwise.literal()) {
            _ if then == otherwise => then.clone(),
            (Some(holds), ..) => if holds { then } else { otherwise }.clone(),
            (_, Some(true), _) => self.binary(Or, otherwise),
            (_, Some(false), _) => self.not().binary(And, otherwise),
            (.., Some(true)) => self.not().binary(Or, then),
            (.., Some(false)) => self.binary(And, then),
            _ => Term::new(Kind::Conditional, [self.clone(), then.clone(), otherwise.clone()]),
        }
    }

    /// Over the values of the counter that satisfy `self`.
    pub fn quantify(&self, quantifier: &'static str, body: &Term) -> Term {
        match (quantifier, body.literal()) {
            ("forall", Some(true)) | ("exists", Some(false)) => body.clone(),
            _ => Term::new(Kind::Quantified(quantifier), [self.clone(), body.clone()]),
        }
    }

    pub fn conjuncts(&self) -> Vec<Term> {
        match self.parts() {
            (Kind::Binary(And, _), [left, right]) => [left.conjuncts(), right.conjuncts()].concat(),
            _ if self.literal() == Some(true) => Vec::new(),
            _ => vec![self.clone()],
        }
    }

    pub fn all(terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::atom(true), |all, term| all.binary(And, &term))
    }

    pub fn any(terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::atom(false), |any, term| any.binary(Or, &term))
    }
}
