//! Quantifiers over what is counted, as in "each value occurs as often as before". No trigger gives their instances.

use jvouch_wp::{Defined, Function, Id, Linear, Meaning, Op, Sort, Terms};
use rustc_hash::FxHashMap;

use super::shape::{open_subterms, root_of};
use super::{Breadth, Origin, Round};
use crate::Obstacle;

/// The value of the outsider, which must differ from all others. It fits every integer type, and few models use it.
const OUTSIDER: i128 = 113;
const MOST_READS: usize = 8;

/// The maps that are read in the bodies of folds that mention the variable, if there are such folds.
pub fn tallied_reads(terms: &Terms, subterms: &[Id], variable: Id) -> Option<Vec<Function>> {
    let folds = subterms.iter().filter(|it| matches!(terms.op(**it), Op::Fold(_))).map(|it| terms.operands(*it)[3]);
    let bodies: Vec<Id> = folds.filter(|it| terms.free(*it) & terms.free(variable) != 0).collect();
    let reads = bodies.iter().flat_map(|it| open_subterms(terms, *it)).filter_map(|it| terms.head(it));
    (!bodies.is_empty() && terms.sort(variable) == Sort::INT).then(|| reads.collect())
}

/// Whether the formula only tests the variable for equality or for the range of its type, or uses it as a key.
/// `assumed` lists the parameters of the definitions being examined, which stops the recursion.
pub fn is_only_compared(
    terms: &Terms,
    formula: Id,
    variable: Id,
    definitions: &FxHashMap<Function, Defined>,
    assumed: &mut Vec<(Function, usize)>,
) -> bool {
    let is_side = |it: Id| matches!(terms.op(it), Op::Sum(..)) && terms.operands(it).contains(&variable);
    let mut is_harmless = |user: Id, at: usize, operand: Id| match *terms.op(user) {
        _ if operand != variable => !is_side(operand) || matches!(terms.op(user), Op::Is(_)),
        Op::Sum(..) => terms.linear(user).coefficient(variable).abs() == 1,
        Op::AtMost(bound) => bound >= i8::MAX.into() || bound < i8::MIN.into(),
        Op::Is(_) | Op::ForAll(_) => true,
        Op::Wrap { size, .. } => size >= 1 << 32,
        Op::Apply(function) if assumed.contains(&(function, at)) => true,
        Op::Apply(function) => {
            assumed.push((function, at));
            let Some(defined) = definitions.get(&terms.root(function).0) else {
                return !matches!(terms.meaning(function), Meaning::Fold(..));
            };
            let axiom = terms.binder(defined.axiom);
            axiom
                .filter(|it| it.variables.len() == terms.operands(user).len())
                .is_some_and(|it| is_only_compared(terms, it.body, it.variables[at], definitions, assumed))
        }
        _ => false,
    };
    let users = open_subterms(terms, formula).into_iter().filter(|it| *terms.op(*it) != Op::Trigger);
    terms.sort(variable) == Sort::INT
        && users
            .into_iter()
            .all(|user| terms.operands(user).iter().enumerate().all(|(at, it)| is_harmless(user, at, *it)))
}

impl Round<'_> {
    /// What the body of a fold compares its elements with.
    pub(super) fn comparands(&mut self, body: Id) -> Vec<Id> {
        let mut comparands = Vec::new();
        for atom in open_subterms(self.terms, body) {
            let (Op::Is(constant) | Op::AtMost(constant)) = *self.terms.op(atom) else { continue };
            let sum = Linear { constant: -constant, ..self.terms.linear(self.terms.operands(atom)[0]) };
            let element = sum.parts.iter().map(|it| it.0).find(|it| !self.terms.is_closed(*it));
            let element = element.filter(|it| !matches!(self.terms.op(*it), Op::Bound(_)));
            let Some(root) = element.and_then(|it| root_of(self.terms, &sum, it)) else { continue };
            comparands.push(root);
            if matches!(self.terms.op(atom), Op::AtMost(_)) {
                comparands.extend([1, -1].map(|it| self.terms.offset(root, it)));
            }
        }
        comparands
    }

    /// The values that the relevant folds count and, at `Breadth::Edges`, the elements that the goal reads.
    pub(super) fn tallied_values(&mut self, reads: &[Function]) -> Vec<Id> {
        let mut values = Vec::new();
        for at in 0..self.folds.len() {
            values.extend(self.comparands(self.folded(self.folds[at].0).body));
        }
        if self.reach.breadth == Breadth::Edges {
            let elements = reads.iter().filter_map(|it| self.ground.get(it)).flatten().filter(|it| it.1 == Origin(0));
            values.extend(elements.map(|it| it.0).filter(|it| self.terms.sort(*it) == Sort::INT).take(MOST_READS));
        }
        values
    }

    /// Enough values to check a formula that only compares its variable: a new value, and every value that the
    /// instances for that one compare it with.
    pub(super) fn telling_values(&mut self) -> Vec<Id> {
        // The new value is a symbol, so that comparisons with it are not simplified away. Nothing else constrains it,
        // so any value will do.
        let (outsider, value) = (self.terms.symbol(Meaning::Outsider, Sort::INT), self.terms.int(OUTSIDER));
        let definition = self.terms.equal(outsider, value);
        self.propose(definition, Obstacle::Quantifiers);
        let (mut values, mut classes) = (vec![outsider], Vec::new());
        for at in 0..self.literals.len() {
            let (atom, holds) = self.terms.literal(self.literals[at]);
            let Op::Is(constant) = *self.terms.op(atom) else { continue };
            let sum = Linear { constant: -constant, ..self.terms.linear(self.terms.operands(atom)[0]) };
            let Some(comparand) = root_of(self.terms, &sum, outsider) else { continue };
            // A term that is computed from the outsider, as by boxing and unboxing, is not a separate value.
            if self.terms.subterms(&[comparand], |_| true).contains(&outsider) {
                continue;
            }
            if holds {
                self.doubt(Obstacle::Quantifiers);
                self.findings.coincidences.push(atom);
            }
            let class = self.class(comparand);
            if !classes.contains(&class) {
                classes.push(class);
                values.push(comparand);
            }
        }
        values
    }
}
