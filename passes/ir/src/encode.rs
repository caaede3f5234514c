//! Encodes a procedure as bytes, leaving out its names. Procedures with equal bytes have the same meaning.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::FxHashMap;

use crate::{Function, Node, Op, Procedure, Statement, Term};

/// The encoding is not stable: compare only bytes that come from the same version of jvouch.
pub fn encode(procedure: &Procedure) -> Vec<u8> {
    let mut encoder = Encoder::default();
    encoder.put(&procedure.counters);
    encoder.put(&procedure.definitions.len());
    for definition in &procedure.definitions {
        encoder.function(&definition.function);
        encoder.put(&(&definition.state, &definition.parameters, definition.frame.as_ref().map(|it| &it.other_state)));
        encoder.terms([&definition.fact].into_iter().chain(definition.frame.as_ref().map(|it| &it.agree)));
    }
    encoder.terms(&procedure.axioms);
    encoder.statements(&procedure.body);
    encoder.bytes.0
}

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

#[derive(Default)]
struct Encoder<'a> {
    bytes: Bytes,
    functions: FxHashMap<&'a str, u32>,
    /// The number given to each compound term that has been encoded, keyed by the term's address.
    terms: FxHashMap<usize, u32>,
}

impl<'a> Encoder<'a> {
    /// Appends a value. The encoding is unambiguous because `Hash` never writes one value as a prefix of another.
    fn put(&mut self, value: &impl Hash) {
        value.hash(&mut self.bytes);
    }

    fn function(&mut self, function: &'a Function) {
        let next = self.functions.len() as u32;
        let number = *self.functions.entry(&function.name).or_insert(next);
        self.put(&number);
    }

    fn terms(&mut self, terms: impl IntoIterator<Item = &'a Term>) {
        for term in terms {
            self.put(&true);
            self.term(term);
        }
        self.put(&false);
    }

    fn term(&mut self, term: &'a Term) {
        let node = term.node();
        if !matches!(node, Node::Op(..) | Node::Quantified { .. } | Node::Fold { .. }) {
            return self.put(&(0u8, term));
        }
        let next = self.terms.len() as u32;
        let number = *self.terms.entry(term.address()).or_insert(next);
        if number != next {
            return self.put(&(1u8, number));
        }
        self.put(&(2u8, discriminant(node), term.sort()));
        match node {
            Node::Op(op, operands) => {
                self.put(&discriminant(op));
                if let Op::Apply(function) = op {
                    self.function(function)
                } else {
                    self.put(op)
                }
                self.terms(operands);
            }
            Node::Quantified { quantifier, bound, triggers, body } => {
                self.put(&(quantifier, bound, triggers.len()));
                triggers.iter().for_each(|trigger| self.terms(trigger));
                self.term(body);
            }
            Node::Fold { fold, index, from, to, body } => {
                self.put(&(fold, index));
                self.terms([from, to, body]);
            }
            _ => {}
        }
    }

    fn tagged(&mut self, tag: &impl Hash, terms: impl IntoIterator<Item = &'a Term>) {
        self.put(tag);
        self.terms(terms);
    }

    fn statements(&mut self, statements: &'a [Statement]) {
        self.put(&statements.len());
        for statement in statements {
            self.put(&discriminant(statement));
            match statement {
                Statement::Assign(variable, value) => self.tagged(variable, [value]),
                Statement::Havoc(variable) => self.put(variable),
                Statement::Assume(formula) | Statement::Background(formula) => self.term(formula),
                Statement::Assert(id, formula) | Statement::Check(id, formula) => self.tagged(id, [formula]),
                Statement::Reachable(id) => self.put(id),
                Statement::Watch(watch) => self.tagged(&watch.id, &watch.terms),
                Statement::If(condition, then, otherwise) => {
                    self.term(condition);
                    self.statements(then);
                    self.statements(otherwise);
                }
                Statement::Block(label, body) => {
                    self.put(label);
                    self.statements(body);
                }
                Statement::Exit(label) => self.put(label),
                Statement::Loop(repeated) => {
                    self.terms(&repeated.facts);
                    self.tagged(&repeated.invariants.len(), &repeated.guesses);
                    repeated.invariants.iter().for_each(|it| self.tagged(&(it.on_entry, it.maintained), [&it.formula]));
                    self.statements(&repeated.body);
                }
            }
        }
    }
}
