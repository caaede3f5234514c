//! Has the solver confirm what this process settled by itself: each step of simplification, each query that the quick
//! search found impossible, and each law that became a lemma.
//!
//! A whole goal is often beyond a solver, and "unknown" would hide a fault. Single steps are small enough to decide.

mod exact;
mod operators;
mod vectors;

use exact::{Precision, Writer};
use jvouch_ir as ir;
use jvouch_solve::{Error, Session, Solvers};
use jvouch_wp::{Id, Op, Original, Step, Steps, Terms};

use crate::log::log;
use crate::smt::{Theories, preamble};
use crate::{Cost, Options};

/// How many claims one query asks about.
const BATCH: usize = 200;

/// What is to be confirmed, apart from the steps that [`Terms`] records.
#[derive(Default)]
pub struct Ledger {
    /// Formulas that must be valid.
    pub laws: indexmap::IndexSet<Id>,
    /// Formulas that must have no model, even with the hard operators treated as uninterpreted functions.
    pub impossible: Vec<Id>,
}

#[derive(Clone)]
struct Claim {
    step: Step,
    /// The precisions to try, in order. Only a model at the last one shows that the claim is false.
    precisions: &'static [Precision],
}

fn claim_of(terms: &Terms, step: Step) -> Claim {
    let is_map = |id: &Id| terms.entry_sort(terms.sort(*id)).is_some();
    let is_variable = |id: &Id| terms.as_int(*id).is_none();
    let precisions: &[Precision] = match &step.original {
        Original::ForAll(..) | Original::Fold(..) | Original::Instance(..) => &[Precision::Binders],
        Original::Operation(ir::Op::Equal, operands) if is_map(&operands[0]) => &[Precision::Binders],
        Original::Rebuilt(term, _) if matches!(terms.op(*term), Op::ForAll(_) | Op::Fold(_)) => &[Precision::Binders],
        Original::Operation(ir::Op::Bits(..) | ir::Op::Float(_), _) => &[Precision::Operators],
        Original::Operation(ir::Op::Multiply, operands) if operands.iter().all(is_variable) => &[Precision::Operators],
        _ => &[Precision::Linear, Precision::Operators],
    };
    Claim { step, precisions }
}

struct Checker<'a> {
    terms: &'a Terms,
    solvers: &'a Solvers,
    options: &'a Options,
    precision: Precision,
    conversation: Option<(Session<'a>, Writer<'a>)>,
    /// The claims that wait for a higher precision.
    postponed: Vec<Claim>,
    cost: &'a mut Cost,
}

/// Counts in `cost` what the solver confirms and what it gives up on. A claim that it refutes is an error.
pub fn confirm(
    terms: &Terms,
    (steps, ledger): (Steps, Ledger),
    solvers: &Solvers,
    options: &Options,
    cost: &mut Cost,
) -> Result<(), Error> {
    let closed = |formula: Id, result: Id, precisions| Claim {
        step: Step { premise: Id::TRUE, original: Original::Term(formula), result },
        precisions,
    };
    let mut postponed: Vec<Claim> = steps.into_iter().map(|step| claim_of(terms, step)).collect();
    postponed.extend(ledger.impossible.into_iter().map(|it| closed(it, Id::FALSE, &[Precision::Linear])));
    postponed.extend(
        ledger.laws.into_iter().filter(|it| *it != Id::TRUE).map(|it| closed(it, Id::TRUE, &[Precision::Binders])),
    );
    let mut checker =
        Checker { terms, solvers, options, precision: Precision::Linear, conversation: None, postponed, cost };
    for precision in [Precision::Linear, Precision::Operators, Precision::Binders] {
        (checker.precision, checker.conversation) = (precision, None);
        let due: Vec<Claim> = checker.postponed.extract_if(.., |it| it.precisions[0] == precision).collect();
        let size = if precision == Precision::Linear { BATCH } else { 1 };
        due.chunks(size).try_for_each(|batch| checker.check(batch))?;
    }
    Ok(())
}

impl Checker<'_> {
    fn check(&mut self, batch: &[Claim]) -> Result<(), Error> {
        match (self.finds_breach(batch)?, batch) {
            (Some(false), _) => self.cost.confirmed += batch.len() as u32,
            (Some(true), [claim]) if claim.precisions.len() > 1 => {
                self.postponed.push(Claim { precisions: &claim.precisions[1..], step: claim.step.clone() });
            }
            (Some(true), [claim]) => return Err(self.disagreement(claim)),
            (None, [claim]) => {
                log!(2, " unconfirmed: {}", self.describe(claim));
                self.cost.unconfirmed += 1;
            }
            _ => batch.chunks(batch.len().div_ceil(4)).try_for_each(|part| self.check(part))?,
        }
        Ok(())
    }

    /// Whether some claim has a countermodel, unless the solver gives up.
    fn finds_breach(&mut self, batch: &[Claim]) -> Result<Option<bool>, Error> {
        let (mut session, mut writer) = match self.conversation.take() {
            Some(conversation) => conversation,
            None => {
                let preamble = preamble(self.solvers.solver(), self.options, Theories::ALL);
                (self.solvers.session(&self.options.cancel)?, Writer::new(self.terms, self.precision, preamble))
            }
        };
        let script = self.script(&mut writer, batch);
        log!(5, "{script}");
        let found = match session.run(&script).as_deref() {
            Ok("unsat\n") => false,
            Ok("sat\n") => true,
            Ok(_) | Err(Error::Stalled) => return Ok(None),
            Err(error) => return Err(error.clone()),
        };
        let is_decisive = !found || batch.iter().all(|it| writer.is_exact_on(&it.step));
        self.conversation = Some((session, writer));
        Ok(is_decisive.then_some(found))
    }

    fn describe(&self, claim: &Claim) -> String {
        self.script(&mut Writer::new(self.terms, self.precision, String::new()), std::slice::from_ref(claim))
    }

    fn script(&self, writer: &mut Writer, batch: &[Claim]) -> String {
        match (self.precision, &batch[0].step.original) {
            (Precision::Binders, &Original::Term(law)) if vectors::suits(self.terms, law) => {
                writer.flush() + &vectors::query(self.terms, law)
            }
            _ => writer.query(batch.iter().map(|it| &it.step)),
        }
    }

    fn disagreement(&self, claim: &Claim) -> Error {
        Error::Disagreement(format!("this query must have no model, and has one:\n{}", self.describe(claim)))
    }
}

#[cfg(test)]
mod tests {
    use jvouch_ir::{BitOp, Fold, Width};
    use jvouch_solve::Solver;
    use jvouch_wp::{Meaning, Sort};

    use super::*;

    /// Whether a claim passes, with each solver.
    fn passes(claim: impl Fn(&mut Terms, &mut Ledger, [Id; 2])) -> bool {
        let verdicts = ["cvc5", "z3"].map(|name| {
            let (mut terms, mut ledger, mut cost) = (Terms::default(), Ledger::default(), Cost::default());
            terms.steps = Some(Steps::default());
            let symbols = [0, 1].map(|it| terms.symbol(Meaning::Initial(it), Sort::INT));
            claim(&mut terms, &mut ledger, symbols);
            let (steps, solvers) = (terms.steps.take().unwrap(), Solvers::of(name.parse::<Solver>().unwrap(), 1));
            match confirm(&terms, (steps, ledger), &solvers, &Options::default(), &mut cost) {
                Ok(()) => assert!(cost.confirmed > 0 && cost.unconfirmed == 0, "{name}: {cost:?}"),
                Err(Error::Disagreement(_)) => return false,
                Err(error) => panic!("{name}: {error}"),
            }
            true
        });
        assert_eq!(verdicts[0], verdicts[1]);
        verdicts[0]
    }

    #[test]
    fn a_wrong_simplification_is_a_disagreement() {
        for is_right in [true, false] {
            let halve = |terms: &mut Terms, _: &mut Ledger, [x, _]: [Id; 2]| {
                let (two, is_natural) = (terms.int(2), terms.at_most(Id::ZERO, x));
                terms.assume(if is_right { is_natural } else { Id::TRUE });
                let half = terms.floor(x, 2);
                terms.record(|| Original::Operation(ir::Op::Divide, vec![x, two]), half);
            };
            assert_eq!(passes(halve), is_right);
        }
    }

    #[test]
    fn a_wrong_law_of_bits_is_a_disagreement() {
        for is_right in [true, false] {
            let bounded = |terms: &mut Terms, ledger: &mut Ledger, symbols: [Id; 2]| {
                let [x, y] = symbols.map(|it| terms.wrap(it, if is_right { 0 } else { -128 }, 256));
                let common = terms.bits(BitOp::And, Width::INT, x, y);
                ledger.laws.insert(terms.at_most(common, x));
            };
            assert_eq!(passes(bounded), is_right);
        }
    }

    #[test]
    fn a_wrong_law_of_sums_is_a_disagreement() {
        for is_right in [true, false] {
            let step = |terms: &mut Terms, ledger: &mut Ledger, [from, to]: [Id; 2]| {
                let (index, last) = (terms.bound(0, Sort::INT), terms.offset(to, -1));
                let [whole, rest] = [to, last].map(|end| terms.fold(Fold::Sum, from, end, index, index));
                let (parts, has_element) = (terms.plus(rest, last), terms.less(from, to));
                let splits = terms.equal(whole, parts);
                ledger.laws.insert(if is_right { terms.implies(has_element, splits) } else { splits });
            };
            assert_eq!(passes(step), is_right);
        }
    }

    #[test]
    fn a_query_that_is_possible_after_all_is_a_disagreement() {
        for gap in [1, 2] {
            let between = |terms: &mut Terms, ledger: &mut Ledger, [x, y]: [Id; 2]| {
                let above = terms.offset(x, gap);
                let sides = [terms.less(x, y), terms.less(y, above), terms.less(Id::ZERO, x)];
                let formula = terms.link(sides[0], sides[1]);
                ledger.impossible.push(terms.link(formula, sides[2]));
            };
            assert_eq!(passes(between), gap == 1);
        }
    }
}
