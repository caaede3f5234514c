//! Proves inequalities over conditional values (*choices*), either by a linear bound on each choice or by a few case
//! splits.

use rustc_hash::FxHashMap;

use crate::{Id, Linear, Op, Original, Path, Terms};

/// A bound with more parts than this is not worth its size.
const MOST_PARTS: usize = 8;

/// For each choice and sign, a linear upper bound on the choice times that sign, valid on the current path.
type Ceilings = FxHashMap<(Id, i128), Option<Linear>>;

impl Terms {
    /// Whether an inequality holds on the path even if every choice in it takes its worst value. It may leave that path
    /// as the current one.
    pub fn holds_at_worst(&mut self, path: Path, formula: Id) -> bool {
        let has_choice = |sum: &Linear| sum.parts.iter().any(|part| *self.op(part.0) == Op::IfThenElse);
        let Some(excess) = self.inequality(formula).filter(has_choice) else { return false };
        self.enter(path);
        let most = self.ceiling(&excess, &mut Ceilings::default());
        let holds = most.is_some_and(|most| self.range_of_sum(&most).high <= 0);
        self.record(|| Original::Term(formula), if holds { Id::TRUE } else { formula });
        holds
    }

    /// Whether an inequality holds on the current path under each side of at most `depth` choices in it.
    pub(crate) fn holds_by_cases(&mut self, formula: Id, depth: u32) -> bool {
        if let Some(holds) = self.truth(formula) {
            return holds;
        }
        let Some(excess) = self.inequality(formula).filter(|_| depth > 0) else { return false };
        let Some(&(choice, factor)) = excess.parts.iter().rfind(|part| *self.op(part.0) == Op::IfThenElse) else {
            return false;
        };
        let (path, operands) = (self.path(), self.children(choice));
        [(true, operands[1]), (false, operands[2])].into_iter().all(|(is_taken, value)| {
            let condition = self.signed(operands[0], is_taken);
            let holds = !self.assume(condition)
                || excess.without(choice).plus_scaled(factor, &self.linear(value)).is_some_and(|excess| {
                    let case = self.not_positive(&excess);
                    self.holds_by_cases(case, depth - 1)
                });
            self.enter(path);
            holds
        })
    }

    fn ceiling(&self, sum: &Linear, known: &mut Ceilings) -> Option<Linear> {
        let mut total = sum.clone();
        for &(atom, factor) in sum.parts.iter().filter(|part| *self.op(part.0) == Op::IfThenElse) {
            let key = (atom, factor.signum());
            let most = known.get(&key).cloned().unwrap_or_else(|| self.ceiling_of_choice(key, known));
            known.insert(key, most.clone());
            total = total.without(atom).plus_scaled(factor.abs(), &most?)?;
        }
        (total.parts.len() <= MOST_PARTS).then_some(total)
    }

    /// An upper bound on a choice: the bound of one branch, raised by the most that the other branch's bound can exceed
    /// it.
    fn ceiling_of_choice(&self, (choice, sign): (Id, i128), known: &mut Ceilings) -> Option<Linear> {
        let mut side = |at: usize| {
            self.ceiling(&Linear::default().plus_scaled(sign, &self.linear(self.operands(choice)[at]))?, known)
        };
        let (one, other) = (side(1)?, side(2)?);
        let raised = |base: &Linear, rival: &Linear| {
            let rise = self.range_of_sum(&rival.plus_scaled(-1, base)?).upper()?.max(0);
            Some((rise, base.plus_scaled(1, &Linear { constant: rise, ..Linear::default() })?))
        };
        [raised(&one, &other), raised(&other, &one)].into_iter().flatten().min_by_key(|it| it.0).map(|it| it.1)
    }
}
