//! From the IR's terms to stored terms, in a given state.

use jvouch_ir::{self as ir, Node, Quantifier, Term};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::state::{Slot, Values};
use crate::{Function, Id, Meaning, Op, Original, Role, Terms, Value};

/// Leaves room among the 64 levels for the binders that map equality and candidate invariants add.
const DEEPEST_LEVEL: usize = 54;
/// Level 0 is reserved for candidate invariants, which put a binder around translated formulas.
const FIRST_LEVEL: usize = 1;

/// A function with a definition.
#[derive(Clone, Debug)]
pub struct Defined {
    pub function: Function,
    /// How many of its first arguments are its state.
    pub state_count: usize,
    /// The quantifier that unfolds it.
    pub axiom: Id,
    /// The frame law: variables for a state, the parameters and another state, and a formula that holds for all their
    /// values.
    pub frame: Option<(Vec<Id>, Id)>,
}

pub(crate) struct Translator<'a> {
    pub terms: &'a mut Terms,
    values: &'a mut Values,
    slots: &'a [Slot],
    scope: Vec<(u32, Id)>,
    done: FxHashMap<usize, Id>,
    /// Set if a term has more nested binders than there are levels, which makes the result meaningless.
    too_deep: &'a mut bool,
}

impl<'a> Translator<'a> {
    pub fn new(terms: &'a mut Terms, values: &'a mut Values, slots: &'a [Slot], too_deep: &'a mut bool) -> Self {
        Translator { terms, values, slots, scope: Vec::new(), done: FxHashMap::default(), too_deep }
    }

    pub fn term(&mut self, term: &Term) -> Id {
        match term.node() {
            Node::Bool(value) => self.terms.bool(*value),
            Node::Int(value) => value.to_i128().and_then(|it| self.terms.try_int(it)).unwrap_or_else(|| {
                let (base, mut total) = (1i128 << 32, Id::ZERO);
                let (sign, digits) = value.to_u32_digits();
                for digit in digits.into_iter().rev() {
                    let digit = self.terms.int(digit.into());
                    total = self.terms.plus_scaled(digit, base, total);
                }
                self.terms.scaled(if sign == num_bigint::Sign::Minus { -1 } else { 1 }, total)
            }),
            Node::Float(bits) => {
                let sort = self.terms.sort_of(term.sort());
                let canonical = Value::Float(*bits).as_float(sort).map(|it| Value::float(it, sort));
                canonical.and_then(|it| self.terms.constant(it, sort)).expect("a float is a constant")
            }
            Node::Variable(variable) => self.values.read(self.terms, variable, self.slots[variable.index as usize]),
            Node::Bound(bound) => self.scope.iter().rfind(|it| it.0 == bound.index).expect("a variable in scope").1,
            _ if !term.is_shared() => self.compound(term),
            _ => {
                if let Some(id) = self.done.get(&term.address()) {
                    return *id;
                }
                let id = self.compound(term);
                self.done.insert(term.address(), id);
                id
            }
        }
    }

    fn compound(&mut self, term: &Term) -> Id {
        match term.node() {
            Node::Op(op, operands) => self.operation(op, operands, term.sort()),
            Node::Quantified { quantifier, bound, triggers, body } => self.within(bound, |this, variables| {
                let is_universal = *quantifier == Quantifier::ForAll;
                let triggers: Vec<Id> = triggers.iter().map(|it| this.trigger(it)).collect();
                let body = this.term(body);
                let body = this.terms.signed(body, is_universal);
                let universal = this.terms.for_all(variables, &triggers, body);
                this.terms.record(|| Original::ForAll(variables.to_vec(), body), universal);
                this.terms.signed(universal, is_universal)
            }),
            Node::Fold { fold, index, from, to, body } => {
                let (from, to) = (self.term(from), self.term(to));
                self.within(std::slice::from_ref(index), |this, index| {
                    let body = this.term(body);
                    let folded = this.terms.fold(*fold, from, to, index[0], body);
                    this.terms.record(|| Original::Fold(*fold, [from, to, index[0], body]), folded)
                })
            }
            _ => self.term(term),
        }
    }

    fn trigger(&mut self, patterns: &[Term]) -> Id {
        let patterns: Vec<Id> = patterns.iter().map(|it| self.term(it)).collect();
        self.terms.trigger(&patterns)
    }

    fn next_level(&mut self) -> u8 {
        *self.too_deep |= self.scope.len() + FIRST_LEVEL > DEEPEST_LEVEL;
        (self.scope.len() + FIRST_LEVEL).min(DEEPEST_LEVEL) as u8
    }

    fn within<T>(&mut self, bound: &[ir::Bound], inside: impl FnOnce(&mut Self, &[Id]) -> T) -> T {
        let outer = self.scope.len();
        for variable in bound {
            let (level, sort) = (self.next_level(), self.terms.sort_of(&variable.sort));
            self.scope.push((variable.index, self.terms.bound(level, sort)));
        }
        let variables: Vec<Id> = self.scope[outer..].iter().map(|it| it.1).collect();
        // A shared term may mean something else, or need other levels, on the other side of a binder.
        let outside = std::mem::take(&mut self.done);
        let result = inside(self, &variables);
        self.done = outside;
        self.scope.truncate(outer);
        result
    }

    fn operation(&mut self, op: &ir::Op, operands: &[Term], sort: &ir::Sort) -> Id {
        let mut ids = SmallVec::<[Id; 4]>::new();
        for operand in operands {
            ids.push(self.term(operand));
            match (op, &ids[..]) {
                (ir::Op::And, [.., Id::FALSE]) => return Id::FALSE,
                (ir::Op::Or, [.., Id::TRUE]) | (ir::Op::Implies, [Id::FALSE]) => return Id::TRUE,
                (ir::Op::IfThenElse, [Id::TRUE]) => return self.term(&operands[1]),
                (ir::Op::IfThenElse, [Id::FALSE]) => return self.term(&operands[2]),
                _ => {}
            }
        }
        let (level, sort) = (self.next_level(), self.terms.sort_of(sort));
        let terms = &mut *self.terms;
        let result = match op {
            ir::Op::Not => terms.not(ids[0]),
            ir::Op::And => terms.and(&ids),
            ir::Op::Or => terms.or(&ids),
            ir::Op::Implies => terms.implies(ids[0], ids[1]),
            ir::Op::Equal => terms.equal_maps(ids[0], ids[1], level),
            ir::Op::IfThenElse => terms.choose(ids[0], ids[1], ids[2]),
            ir::Op::Either => terms.either(ids[0], ids[1]),
            ir::Op::Add => ids[1..].iter().fold(ids[0], |total, it| terms.plus(total, *it)),
            ir::Op::Subtract => terms.minus(ids[0], ids[1]),
            ir::Op::Multiply => ids[1..].iter().fold(ids[0], |total, it| terms.written_product(total, *it)),
            ir::Op::Divide => terms.quotient(ids[0], ids[1]),
            ir::Op::Remainder => terms.remainder(ids[0], ids[1]),
            ir::Op::Less => terms.less(ids[0], ids[1]),
            ir::Op::LessOrEqual => terms.at_most(ids[0], ids[1]),
            ir::Op::Wrap(width) => terms.wrap_to(ids[0], *width),
            ir::Op::Bits(op, width) => terms.bits(*op, *width, ids[0], ids[1]),
            ir::Op::Float(op) => terms.floating(*op, &ids, sort),
            ir::Op::Select => terms.select(ids[0], ids[1]),
            ir::Op::Store => terms.store(ids[0], ids[1], ids[2]),
            ir::Op::ConstantMap => terms.intern(Op::ConstantMap, &ids, sort),
            ir::Op::Apply(function) => {
                let function = terms.function(Meaning::Declared(function.clone()));
                terms.apply(function, &ids, sort)
            }
        };
        terms.record(|| Original::Operation(op.clone(), ids.to_vec()), result)
    }

    pub fn definition(&mut self, definition: &ir::Definition) -> Defined {
        let function = self.terms.function(Meaning::Declared(definition.function.clone()));
        let (state_count, sort) = (definition.state.len(), self.terms.sort_of(&definition.function.result));
        self.within(&[&definition.state[..], &definition.parameters].concat(), |this, variables| {
            let application = this.terms.apply(function, variables, sort);
            let (trigger, fact) = (this.terms.trigger(&[application]), this.term(&definition.fact));
            let axiom = this.terms.for_all(variables, &[trigger], fact);
            this.terms.info[axiom.index()].role = Role::Definition;
            let frame = definition.frame.as_ref().map(|frame| {
                this.within(&frame.other_state, |this, other_state| {
                    let other = this.terms.apply(function, &[other_state, &variables[state_count..]].concat(), sort);
                    let (level, agree) = (this.next_level(), this.term(&frame.agree));
                    let same = this.terms.equal_maps(application, other, level);
                    ([variables, other_state].concat(), this.terms.implies(agree, same))
                })
            });
            Defined { function, state_count, axiom, frame }
        })
    }
}
