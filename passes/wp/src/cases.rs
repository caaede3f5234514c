//! A comparison with the value of a long chain of conditionals, as a `switch` gives, is taken one case at a time.

use crate::{Id, Op, Original, Path, Terms};

/// A solver copes with shorter chains.
const LONG_CHAIN: usize = 8;
const MOST_OPEN_CASES: usize = 4;

impl Terms {
    /// The first link of a chain: its condition, the value if that holds, and the rest of the chain.
    fn link_of(&self, chain: Id) -> Option<((Id, bool), Id, Id)> {
        let (Op::IfThenElse, &[condition, then, otherwise]) = (self.op(chain), self.operands(chain)) else {
            return None;
        };
        let goes_on = *self.op(otherwise) == Op::IfThenElse || *self.op(then) != Op::IfThenElse;
        Some(if goes_on { ((condition, true), then, otherwise) } else { ((condition, false), otherwise, then) })
    }

    /// Splits a comparison with a long chain into one goal for each case that simplification does not settle. Returns
    /// `None` if there is no such chain, or too many cases remain.
    pub(crate) fn open_cases(&mut self, formula: Id) -> Option<Vec<(Path, Id)>> {
        let (atom, is_positive) = self.literal(formula);
        let form = *self.operands(atom).first().filter(|_| matches!(self.op(atom), Op::AtMost(_) | Op::Is(_)))?;
        let sum = self.linear(form);
        let length =
            |chain| std::iter::successors(self.link_of(chain), |it| self.link_of(it.2)).take(LONG_CHAIN).count();
        let &(mut chain, factor) = sum.parts.iter().find(|it| length(it.0) == LONG_CHAIN)?;
        let (start, others, mut open) = (self.path(), self.sum(&sum.without(chain)), Vec::new());
        let mut try_case = |terms: &mut Terms, value: Id| {
            let form = terms.plus_scaled(others, factor, value);
            let case = terms.rebuild(atom, &[form]);
            terms.record(|| Original::Rebuilt(atom, vec![form]), case);
            let case = terms.signed(case, is_positive);
            open.extend((case != Id::TRUE).then(|| (terms.path(), case)));
            open.len() <= MOST_OPEN_CASES
        };
        let are_few = loop {
            let Some(((condition, holds), value, rest)) = self.link_of(chain) else { break try_case(self, chain) };
            let (before, ends, goes_on) = (self.path(), self.signed(condition, holds), self.signed(condition, !holds));
            if self.assume(ends) && !try_case(self, value) {
                break false;
            }
            self.enter(before);
            if !self.assume(goes_on) {
                break true;
            }
            chain = rest;
        };
        self.enter(start);
        are_few.then_some(open)
    }
}
