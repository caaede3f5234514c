//! Symbolic values, in terms of what a method is given. They simplify as they are built.

mod arithmetic;
mod logic;
mod strings;

use std::rc::Rc;

use jvouch_semantics::model::{MethodId, Name, Primitive, Span};
use jvouch_semantics::tree::{BinaryOp, LocalId};

/// A larger term would be too long to read, so it is unknown.
const LARGEST: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Term(Rc<(Kind, Vec<Term>, usize)>);

/// How many loops lie around a place, those of its callers included.
pub(crate) type Level = u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Unknown,
    /// A constant, or a class's name.
    Atom(String),
    /// A variable of the spec or of the code, or other text that needs no parentheses.
    Named(String),
    Parameter(Name),
    This,
    Result,
    /// The counter of a loop, and the variable of each quantifier over its rounds.
    Bound(Level),
    /// A variable as a place. Only a loop clause can say it.
    Local(LocalId),
    /// What the operand, a variable or location, holds at the head of the loop.
    Carried(Level),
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
    /// On the first operand. `query` is the method, if it is one of the sources.
    Call {
        name: Name,
        reads_heap: bool,
        query: Option<MethodId>,
    },
    /// The location that holds the characters of its operand, a builder.
    Content,
    /// Of strings.
    Concat,
    /// The operand as a string.
    Spelled {
        is_char: bool,
    },
    /// A string of which only the length, its operand, is known.
    Text,
    Prefix(&'static str),
    /// In this type, where it may overflow.
    Negated(Primitive),
    Cast(String),
    InstanceOf(String),
    /// With the type in which it may overflow.
    Binary(BinaryOp, Option<Primitive>),
    Conditional,
    /// A range and a body.
    Quantified(&'static str, Level),
    /// A variable's type and name, with its value and a body.
    Let(String),
}

impl Term {
    pub fn new(kind: Kind, operands: impl Into<Vec<Term>>) -> Term {
        let operands = operands.into();
        let size = 1 + operands.iter().map(Term::size).sum::<usize>();
        if size > LARGEST { Term::unknown() } else { Term(Rc::new((kind, operands, size))) }
    }

    pub fn leaf(kind: Kind) -> Term {
        Term::new(kind, [])
    }

    pub fn unknown() -> Term {
        Term::leaf(Kind::Unknown)
    }

    pub fn result() -> Term {
        Term::leaf(Kind::Result)
    }

    pub fn atom(text: impl ToString) -> Term {
        Term::leaf(Kind::Atom(text.to_string()))
    }

    pub fn named(text: impl ToString) -> Term {
        Term::leaf(Kind::Named(text.to_string()))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.0
    }

    pub fn parts(&self) -> (&Kind, &[Term]) {
        (&self.0.0, &self.0.1)
    }

    pub fn size(&self) -> usize {
        self.0.2
    }

    /// The value of a literal of this type.
    pub fn literal<T: std::str::FromStr>(&self) -> Option<T> {
        if let Kind::Atom(text) = self.kind() { text.parse().ok() } else { None }
    }

    pub fn has(&self, test: &dyn Fn(&Kind) -> bool) -> bool {
        test(self.kind()) || self.0.1.iter().any(|operand| operand.has(test))
    }

    /// The type in which its arithmetic may overflow.
    pub fn width(&self) -> Option<Primitive> {
        match self.parts() {
            (Kind::Binary(_, width), _) => *width,
            (Kind::Conditional, [_, then, otherwise]) => then.width().or(otherwise.width()),
            _ => None,
        }
    }

    /// Whether its outermost operation does.
    pub fn reads_heap(&self) -> bool {
        matches!(self.kind(), Kind::Field { is_final: false, .. } | Kind::Element | Kind::Call { reads_heap: true, .. })
    }

    pub fn is_quantified(&self) -> bool {
        self.has(&|kind| matches!(kind, Kind::Quantified(..)))
    }

    /// The methods of the sources that it calls.
    pub fn queries(&self) -> Vec<MethodId> {
        let own = if let Kind::Call { query, .. } = self.kind() { *query } else { None };
        own.into_iter().chain(self.0.1.iter().flat_map(Term::queries)).collect()
    }

    fn binds(&self, variable: &Term) -> bool {
        matches!((self.kind(), variable.kind()), (Kind::Quantified(_, own), Kind::Bound(level)) if own == level)
    }

    pub fn occurrences(&self, part: &Term) -> usize {
        match self.0.1.iter() {
            _ if self == part => 1,
            _ if self.size() <= part.size() || self.binds(part) => 0,
            operands => operands.map(|operand| operand.occurrences(part)).sum(),
        }
    }

    pub fn mentions(&self, part: &Term) -> bool {
        self.occurrences(part) > 0
    }

    /// Whether a spec can say it, given a binding for each counter.
    pub fn is_known(&self) -> bool {
        use Kind::*;
        !self.has(&|kind| matches!(kind, Unknown | Local(_) | Carried(_) | Fresh(_) | Satisfying | Content | Text))
    }

    pub fn is_closed(&self) -> bool {
        let is_free = |kind: &Kind| matches!(kind, Kind::Bound(_)) && self.mentions(&Term::leaf(kind.clone()));
        self.is_known() && !self.has(&is_free)
    }

    pub fn replace(&self, old: &Term, new: &Term) -> Term {
        if self == old {
            return new.clone();
        }
        if self.mentions(old) { self.map(|operand| operand.replace(old, new)) } else { self.clone() }
    }

    /// The term over other operands, simplified anew.
    pub fn map(&self, change: impl FnMut(&Term) -> Term) -> Term {
        let operands: Vec<_> = self.0.1.iter().map(change).collect();
        match (self.kind(), &operands[..]) {
            _ if operands == self.0.1 => self.clone(),
            (Kind::Binary(op, width), [left, right]) => left.arithmetic(*op, *width, right),
            (Kind::Conditional, [condition, then, otherwise]) => condition.choose(then, otherwise),
            (Kind::Prefix("!"), [operand]) => operand.not(),
            (Kind::Quantified(quantifier, level), [range, body]) => range.quantify(quantifier, *level, body),
            (kind, _) => Term::new(kind.clone(), operands),
        }
    }

    /// A call of a JDK method on this receiver, whose result depends on its operands alone.
    pub fn call(&self, name: &str, arguments: &[Term]) -> Term {
        let kind = Kind::Call { name: name.into(), reads_heap: false, query: None };
        Term::new(kind, [std::slice::from_ref(self), arguments].concat())
    }

    /// What the location holds at the end, or in a loop clause at that point.
    pub fn now(&self) -> Term {
        Term::new(Kind::Now, [self.clone()])
    }

    pub fn length(&self) -> Term {
        match self.parts() {
            (Kind::Fresh(_), [length]) => length.clone(),
            _ if let Some(text) = self.characters_of() => text.text_length(),
            _ => Term::new(Kind::Field { name: "length".into(), is_final: true }, [self.clone()]),
        }
    }

    pub fn element(&self, index: &Term) -> Term {
        match self.characters_of() {
            Some(text) => text.call("charAt", std::slice::from_ref(index)),
            None => Term::new(Kind::Element, [self.clone(), index.clone()]),
        }
    }

    pub fn is_set(&self) -> Term {
        self.binary(BinaryOp::NotEqual, &Term::atom("null"))
    }
}
