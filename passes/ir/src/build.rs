//! Constructors of terms, which drop Boolean constants so that dumps stay readable.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::{Bound, Function, Node, Op, Quantifier, Sort, Term, Variable, Width};

impl From<&Variable> for Term {
    fn from(variable: &Variable) -> Term {
        Term::new(Node::Variable(variable.clone()), variable.sort.clone())
    }
}

impl From<&Bound> for Term {
    fn from(bound: &Bound) -> Term {
        Term::new(Node::Bound(bound.clone()), bound.sort.clone())
    }
}

impl Term {
    pub fn bool(value: bool) -> Term {
        Term::new(Node::Bool(value), Sort::Bool)
    }

    pub fn int(value: impl Into<BigInt>) -> Term {
        Term::new(Node::Int(value.into()), Sort::Int)
    }

    pub fn op(op: Op, operands: Vec<Term>, sort: Sort) -> Term {
        Term::new(Node::Op(op, operands), sort)
    }

    pub fn apply(function: &Arc<Function>, arguments: Vec<Term>) -> Term {
        Term::op(Op::Apply(function.clone()), arguments, function.result.clone())
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Node::Bool(value) = self.node() { Some(*value) } else { None }
    }

    pub fn all(formulas: impl IntoIterator<Item = Term>) -> Term {
        Term::connect(Op::And, true, formulas)
    }

    pub fn any(formulas: impl IntoIterator<Item = Term>) -> Term {
        Term::connect(Op::Or, false, formulas)
    }

    fn connect(op: Op, neutral: bool, formulas: impl IntoIterator<Item = Term>) -> Term {
        let mut operands: Vec<Term> = formulas.into_iter().filter(|it| it.as_bool() != Some(neutral)).collect();
        if operands.iter().any(|it| it.as_bool().is_some()) {
            return Term::bool(!neutral);
        }
        match operands.len() {
            0 => Term::bool(neutral),
            1 => operands.remove(0),
            _ => Term::op(op, operands, Sort::Bool),
        }
    }

    fn binary(&self, op: Op, other: &Term, sort: Sort) -> Term {
        Term::op(op, vec![self.clone(), other.clone()], sort)
    }

    pub fn not(&self) -> Term {
        match self.node() {
            Node::Bool(value) => Term::bool(!value),
            Node::Op(Op::Not, operands) => operands[0].clone(),
            _ => Term::op(Op::Not, vec![self.clone()], Sort::Bool),
        }
    }

    pub fn and(&self, other: &Term) -> Term {
        Term::all([self.clone(), other.clone()])
    }

    pub fn or(&self, other: &Term) -> Term {
        Term::any([self.clone(), other.clone()])
    }

    pub fn implies(&self, other: &Term) -> Term {
        match (self.as_bool(), other.as_bool()) {
            (Some(true), _) => other.clone(),
            (Some(false), _) | (_, Some(true)) => Term::bool(true),
            (_, Some(false)) => self.not(),
            _ => self.binary(Op::Implies, other, Sort::Bool),
        }
    }

    pub fn equals(&self, other: &Term) -> Term {
        if self.address() == other.address() { Term::bool(true) } else { self.binary(Op::Equal, other, Sort::Bool) }
    }

    pub fn differs(&self, other: &Term) -> Term {
        self.equals(other).not()
    }

    /// `self ? then : otherwise`.
    pub fn choose(&self, then: &Term, otherwise: &Term) -> Term {
        match self.as_bool() {
            Some(true) => then.clone(),
            Some(false) => otherwise.clone(),
            None => Term::op(Op::IfThenElse, vec![self.clone(), then.clone(), otherwise.clone()], then.sort().clone()),
        }
    }

    pub fn either(for_assuming: &Term, for_proving: &Term) -> Term {
        for_assuming.binary(Op::Either, for_proving, Sort::Bool)
    }

    pub fn plus(&self, other: &Term) -> Term {
        self.binary(Op::Add, other, Sort::Int)
    }

    pub fn minus(&self, other: &Term) -> Term {
        self.binary(Op::Subtract, other, Sort::Int)
    }

    pub fn times(&self, other: &Term) -> Term {
        self.binary(Op::Multiply, other, Sort::Int)
    }

    pub fn less(&self, other: &Term) -> Term {
        self.binary(Op::Less, other, Sort::Bool)
    }

    pub fn at_most(&self, other: &Term) -> Term {
        self.binary(Op::LessOrEqual, other, Sort::Bool)
    }

    /// `from <= self < to`.
    pub fn within(&self, from: &Term, to: &Term) -> Term {
        from.at_most(self).and(&self.less(to))
    }

    pub fn fits(&self, width: Width) -> Term {
        Term::int(width.min()).at_most(self).and(&self.at_most(&Term::int(width.max())))
    }

    pub fn wrap(&self, width: Width) -> Term {
        Term::op(Op::Wrap(width), vec![self.clone()], Sort::Int)
    }

    /// Panics unless this is a map.
    pub fn select(&self, key: &Term) -> Term {
        let Sort::Map(value) = self.sort() else { panic!("select from {:?}", self.sort()) };
        self.binary(Op::Select, key, (**value).clone())
    }

    pub fn store(&self, key: &Term, value: &Term) -> Term {
        Term::op(Op::Store, vec![self.clone(), key.clone(), value.clone()], self.sort().clone())
    }

    pub fn constant_map(value: &Term) -> Term {
        Term::op(Op::ConstantMap, vec![value.clone()], Sort::map(value.sort().clone()))
    }

    pub fn quantify(quantifier: Quantifier, bound: Vec<Bound>, triggers: Vec<Vec<Term>>, body: Term) -> Term {
        if bound.is_empty() || body.as_bool().is_some() {
            return body;
        }
        Term::new(Node::Quantified { quantifier, bound, triggers, body }, Sort::Bool)
    }

    pub fn for_all(bound: Vec<Bound>, body: Term) -> Term {
        Term::quantify(Quantifier::ForAll, bound, Vec::new(), body)
    }

    /// A universal formula that is instantiated wherever `trigger` matches.
    pub fn for_each(bound: Vec<Bound>, trigger: &Term, body: Term) -> Term {
        Term::quantify(Quantifier::ForAll, bound, vec![vec![trigger.clone()]], body)
    }
}
