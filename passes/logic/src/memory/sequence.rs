//! Sequences. An operator builds a term that only this module inspects: its length and elements are computed from its
//! structure, and are stated as facts only when it is stored or compared. So sequences need no axioms.

use jvouch_ir::{Node, Op, Sort, Term};

use super::Memory;
use super::SEQUENCE;

const EMPTY: &str = "empty";
const SINGLETON: &str = "singleton";
const CONCAT: &str = "concat";
const SUB: &str = "sub";
const REVERSE: &str = "reverse";
const PUT: &str = "put";

enum Form<'a> {
    Opaque,
    Choice(&'a Term, &'a Term, &'a Term),
    Built(&'a str, &'a [Term]),
}

fn form(sequence: &Term) -> Form<'_> {
    match sequence.node() {
        Node::Op(Op::IfThenElse, operands) => Form::Choice(&operands[0], &operands[1], &operands[2]),
        Node::Op(Op::Apply(function), operands)
            if [EMPTY, SINGLETON, CONCAT, SUB, REVERSE, PUT].contains(&&*function.name) =>
        {
            Form::Built(&function.name, operands)
        }
        _ => Form::Opaque,
    }
}

impl Memory<'_> {
    pub(crate) fn empty_sequence(&mut self) -> Term {
        self.apply(EMPTY, &[], SEQUENCE)
    }

    pub(crate) fn singleton(&mut self, element: &Term) -> Term {
        self.apply(SINGLETON, &[element], SEQUENCE)
    }

    pub(crate) fn concatenation(&mut self, first: &Term, second: &Term) -> Term {
        self.apply(CONCAT, &[first, second], SEQUENCE)
    }

    pub(crate) fn subsequence(&mut self, sequence: &Term, from: &Term, to: &Term) -> Term {
        self.apply(SUB, &[sequence, from, to], SEQUENCE)
    }

    pub(crate) fn reversal(&mut self, sequence: &Term) -> Term {
        self.apply(REVERSE, &[sequence], SEQUENCE)
    }

    pub(crate) fn replacement(&mut self, sequence: &Term, index: &Term, element: &Term) -> Term {
        self.apply(PUT, &[sequence, index, element], SEQUENCE)
    }

    pub(crate) fn sequence_length(&mut self, sequence: &Term) -> Term {
        match form(sequence) {
            Form::Choice(condition, a, b) => condition.choose(&self.sequence_length(a), &self.sequence_length(b)),
            Form::Built(EMPTY, _) => Term::int(0),
            Form::Built(SINGLETON, _) => Term::int(1),
            Form::Built(CONCAT, [a, b]) => self.sequence_length(a).plus(&self.sequence_length(b)),
            Form::Built(SUB, [_, from, to]) => from.less(to).choose(&to.minus(from), &Term::int(0)),
            Form::Built(_, [inner, ..]) => self.sequence_length(inner),
            _ => self.apply("size", &[sequence], Sort::Int),
        }
    }

    pub(crate) fn sequence_element(&mut self, sequence: &Term, index: &Term) -> Term {
        match form(sequence) {
            Form::Choice(condition, a, b) => {
                condition.choose(&self.sequence_element(a, index), &self.sequence_element(b, index))
            }
            Form::Built(SINGLETON, [element]) => element.clone(),
            Form::Built(CONCAT, [a, b]) => {
                let split = self.sequence_length(a);
                index
                    .less(&split)
                    .choose(&self.sequence_element(a, index), &self.sequence_element(b, &index.minus(&split)))
            }
            Form::Built(SUB, [inner, from, _]) => self.sequence_element(inner, &from.plus(index)),
            Form::Built(REVERSE, [inner]) => {
                let mirrored = self.sequence_length(inner).minus(&Term::int(1)).minus(index);
                self.sequence_element(inner, &mirrored)
            }
            Form::Built(PUT, [inner, at, element]) => {
                index.equals(at).choose(element, &self.sequence_element(inner, index))
            }
            _ => self.apply("at", &[sequence, index], Sort::Int),
        }
    }

    pub(crate) fn has_same_contents(&mut self, a: &Term, b: &Term) -> Term {
        let (length, (bound, index)) = (self.sequence_length(a), self.bound(Sort::Int));
        let same = self.sequence_element(a, &index).equals(&self.sequence_element(b, &index));
        let elements = Term::for_all(vec![bound], index.within(&Term::int(0), &length).implies(&same));
        length.equals(&self.sequence_length(b)).and(&elements)
    }

    pub(crate) fn sequences_equal(&mut self, a: &Term, b: &Term) -> Term {
        let (identical, alike) = (a.equals(b), self.has_same_contents(a, b));
        let is_opaque = |it| matches!(form(it), Form::Opaque);
        let assumed = if is_opaque(a) && is_opaque(b) { identical.clone() } else { identical.and(&alike) };
        Term::either(&assumed, &identical.or(&alike))
    }

    /// Makes a value fit to store in a variable or pass to a function, by giving a built sequence a name and stating
    /// its contents. The value must mention no bound variable.
    pub(crate) fn storable(&mut self, value: Term) -> Term {
        if *value.sort() != SEQUENCE || matches!(form(&value), Form::Opaque) {
            return value;
        }
        let stored = self.arbitrary("sequence", SEQUENCE);
        let meaning = stored.equals(&value).and(&self.has_same_contents(&stored, &value));
        self.assume(meaning);
        stored
    }
}
