//! Translates proved candidate invariants back into the procedure's own terms.

use jvouch_ir::{self as ir, Bound, Procedure, Sort, Statement, Term, Variable, Width, walk};
use jvouch_wp::{Condition, Id, Meaning, Op, Terms, site_of};

use super::Guesses;

/// Each variable with its value at a loop's head.
pub type Head = Vec<(Variable, Id)>;

/// Far above the indices that a procedure uses for its own bound variables.
const FIRST_BOUND: u32 = 1 << 30;

impl Guesses {
    /// For each loop, the proved candidate invariants that can be expressed in its variables.
    pub fn report(&self, terms: &mut Terms, procedure: &Procedure, condition: &Condition) -> Vec<Vec<Term>> {
        let (Some(heads), mut all) = (&self.heads, Vec::new()) else { return Vec::new() };
        walk(&procedure.body, &mut |statement| {
            if matches!(statement, Statement::Loop(_)) {
                let site = site_of(statement);
                let proved =
                    condition.guesses.iter().map(|it| it.0).filter(|it| it.site == site && self.proved.contains(it));
                all.push(proved.filter_map(|it| Speller { terms, head: heads.get(&site)? }.term(it.formula)).collect());
            }
        });
        all
    }
}

struct Speller<'a> {
    terms: &'a Terms,
    head: &'a Head,
}

impl Speller<'_> {
    fn all(&self, ids: &[Id]) -> Option<Vec<Term>> {
        ids.iter().map(|it| self.term(*it)).collect()
    }

    fn bound(&self, variable: Id) -> Bound {
        let sort = self.terms.source_sort(self.terms.sort(variable)).clone();
        Bound { index: FIRST_BOUND + self.terms.free(variable).trailing_zeros(), sort }
    }

    fn variable(&self, holds: impl Fn(Id) -> bool) -> Option<Term> {
        self.head.iter().find(|it| holds(it.1)).map(|it| Term::from(&it.0))
    }

    fn term(&self, id: Id) -> Option<Term> {
        let (op, operands) = (self.terms.op(id), self.terms.operands(id));
        if !matches!(op, Op::Sum(..) | Op::Bool(_))
            && let Some(variable) = self.variable(|it| it == id)
        {
            return Some(variable);
        }
        let sort = self.terms.source_sort(self.terms.sort(id)).clone();
        let plain = |op: ir::Op| Some(Term::op(op, self.all(operands)?, sort.clone()));
        match *op {
            Op::Bool(value) => Some(Term::bool(value)),
            Op::Float(bits) => Some(Term::new(ir::Node::Float(bits), sort)),
            Op::Bound(_) => Some(Term::from(&self.bound(id))),
            Op::Sum(..) => {
                self.sides(id, 0).map(|(left, right)| if right == Term::int(0) { left } else { left.minus(&right) })
            }
            Op::AtMost(bound) => self.sides(operands[0], bound).map(|(left, right)| left.at_most(&right)),
            Op::Is(value) => self.sides(operands[0], value).map(|(left, right)| left.equals(&right)),
            Op::Not => Some(self.term(operands[0])?.not()),
            Op::And => plain(ir::Op::And),
            Op::IfThenElse => plain(ir::Op::IfThenElse),
            Op::Equal => plain(ir::Op::Equal),
            Op::Either => self.term(operands[0]),
            Op::Product => self.all(operands)?.into_iter().reduce(|all, it| all.times(&it)),
            Op::Quotient => plain(ir::Op::Divide),
            Op::Remainder => plain(ir::Op::Remainder),
            Op::Bits(op, width) => plain(ir::Op::Bits(op, width)),
            Op::Floating(op) => plain(ir::Op::Float(op)),
            Op::Wrap { low, size } if size.count_ones() == 1 => {
                plain(ir::Op::Wrap(Width { bits: size.ilog2() as u8, signed: low < 0 }))
            }
            Op::Apply(_) => self.application(id),
            Op::ForAll(count) => {
                let bound = operands[1..=count as usize].iter().map(|it| self.bound(*it)).collect();
                Some(Term::for_all(bound, self.term(operands[0])?))
            }
            _ => None,
        }
    }

    /// Two sums with no negative part, whose difference is `sum - constant`.
    fn sides(&self, sum: Id, constant: i128) -> Option<(Term, Term)> {
        let (linear, mut sides) = (self.terms.linear(sum), [Vec::new(), Vec::new()]);
        for (atom, factor) in linear.parts {
            let term = self.term(atom)?;
            sides[usize::from(factor < 0)].push(if factor.abs() == 1 {
                term
            } else {
                Term::int(factor.abs()).times(&term)
            });
        }
        let rest = linear.constant - constant;
        sides[usize::from(rest < 0)].extend((rest != 0).then(|| Term::int(rest.abs())));
        let [left, right] =
            sides.map(|it| it.into_iter().reduce(|all, it| all.plus(&it)).unwrap_or_else(|| Term::int(0)));
        Some((left, right))
    }

    fn application(&self, id: Id) -> Option<Term> {
        let (root, depth) = self.terms.root(self.terms.head(id)?);
        let operands = self.all(self.terms.operands(id))?;
        let (arguments, keys) = operands.split_at(operands.len() - depth);
        let base = match self.terms.meaning(root) {
            Meaning::Declared(function) => Term::apply(function, arguments.to_vec()),
            &Meaning::Fold(fold, body) => {
                let (index, from, to) =
                    (Bound { index: FIRST_BOUND, sort: Sort::Int }, arguments[0].clone(), arguments[1].clone());
                let node = ir::Node::Fold { fold, index, from, to, body: self.term(body)? };
                Some(Term::new(node, Sort::Int)).filter(|_| self.terms.free(id) & 1 == 0)?
            }
            _ => self.variable(|it| self.terms.head(it) == Some(root))?,
        };
        Some(keys.iter().fold(base, |map, key| map.select(key)))
    }
}
