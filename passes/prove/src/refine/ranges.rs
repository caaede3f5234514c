//! The ranges of quantified variables in a model: their ends, and all their values where there are few.

use jvouch_wp::{Id, Linear};

use super::shape::{Shape, root_of};
use super::{Binding, Breadth, Round};
use crate::Obstacle;

const MOST_VALUES: i128 = 400;
const FEW_VALUES: i128 = 4;
/// Ends beyond this are those of a type rather than of a range.
const LARGEST_EDGE: i128 = 1 << 30;

/// The lowest and highest value of a variable, each as a term and as the model has it.
type Ends = [Option<(Id, i128)>; 2];

impl Round<'_> {
    /// The tightest bounds in the model. A bound on one variable may come through those of the others.
    fn ends(&mut self, shape: &Shape) -> Vec<Ends> {
        let variables = &shape.binder.variables;
        let mut ends: Vec<Ends> = vec![[None; 2]; variables.len()];
        for guard in shape.guards.iter().cycle().take(shape.guards.len() * variables.len()) {
            for (at, variable) in variables.iter().enumerate() {
                let Some(bound) = self.bound_from(guard, *variable, variables, &ends) else { continue };
                let is_upper = guard.coefficient(*variable) > 0;
                // A bound that has no value in the model is treated as tight.
                let unknown = if is_upper { LARGEST_EDGE - 1 } else { 1 - LARGEST_EDGE };
                let value = self.model.integer(self.terms, bound).unwrap_or(unknown);
                let end = &mut ends[at][usize::from(is_upper)];
                if end.is_none_or(|(_, old)| if is_upper { value < old } else { value > old }) {
                    *end = Some((bound, value));
                }
            }
        }
        ends
    }

    fn bound_from(&mut self, guard: &Linear, variable: Id, variables: &[Id], ends: &[Ends]) -> Option<Id> {
        let mut weakest = guard.clone();
        for (other, ends) in variables.iter().zip(ends).filter(|it| *it.0 != variable) {
            let coefficient = guard.coefficient(*other);
            if coefficient != 0 {
                let end = ends[usize::from(coefficient < 0)]?.0;
                weakest = weakest.without(*other).plus_scaled(coefficient, &self.terms.linear(end))?;
            }
        }
        root_of(self.terms, &weakest, variable)
    }

    pub(super) fn edges(&mut self, shape: &Shape) -> Vec<Vec<Id>> {
        if self.reach.breadth == Breadth::Matches && shape.binder.variables.len() == 1 && !shape.triggers[0].is_empty()
        {
            return vec![Vec::new()];
        }
        let ends = self.ends(shape);
        let is_edge = |end: &Id| self.terms.as_int(*end).is_none_or(|it| it.abs() < LARGEST_EDGE);
        ends.into_iter().map(|ends| ends.into_iter().flatten().map(|it| it.0).filter(is_edge).collect()).collect()
    }

    /// The number of values in a variable's range, if it is small or the solver has been asked to make it small.
    fn few_values(&mut self, [low, high]: Ends) -> Option<i128> {
        let ((low, least), (high, most)) = (low?, high?);
        let (count, length) = (most.checked_sub(least)?.clamp(-1, MOST_VALUES) + 1, self.terms.minus(high, low));
        let is_final = self.terms.as_int(length).is_some() || self.library.shortened.contains(&length);
        (count <= FEW_VALUES || is_final).then_some(count)
    }

    /// Each variable's lowest value and number of values, if there are few combinations. A variable that is only
    /// compared for equality counts as one value.
    fn small_ranges(&mut self, shape: &Shape, ends: &[Ends]) -> Option<Vec<(Id, i128)>> {
        let range = |(at, ends): (usize, &Ends)| match shape.compared {
            Some(compared) if compared == at => Some((Id::ZERO, 1)),
            _ => Some((ends[0]?.0, self.few_values(*ends)?)),
        };
        let ranges: Vec<(Id, i128)> = ends.iter().enumerate().map(range).collect::<Option<_>>()?;
        (ranges.iter().fold(1i128, |all, it| all.saturating_mul(it.1)) <= MOST_VALUES).then_some(ranges)
    }

    pub(super) fn is_enumerable(&mut self, shape: &Shape) -> bool {
        self.reach.breadth == Breadth::Values && {
            let ends = self.ends(shape);
            self.small_ranges(shape, &ends).is_some()
        }
    }

    /// All combinations of the variables' values, if this round checks a model. It also records the lengths that must
    /// be small for that.
    pub(super) fn range_bindings(&mut self, shape: &Shape) -> Vec<Binding> {
        if self.reach.breadth == Breadth::Matches {
            return Vec::new();
        }
        let ends = self.ends(shape);
        for ends in &ends {
            if let [Some(low), Some(high)] = ends {
                let length = self.terms.minus(high.0, low.0);
                self.findings.lengths.push(length);
            }
        }
        let ranges = self.small_ranges(shape, &ends).filter(|_| self.reach.breadth == Breadth::Values);
        let Some(ranges) = ranges else {
            if !shape.is_local {
                self.doubt(if shape.induction.is_some() { Obstacle::Recursion } else { Obstacle::Quantifiers });
            }
            return Vec::new();
        };
        let mut bindings = vec![Binding::new()];
        for (at, (low, count)) in ranges.into_iter().enumerate() {
            let values: Vec<Id> = if shape.compared == Some(at) {
                self.telling_values()
            } else {
                (0..count).map(|step| self.terms.offset(low, step)).collect()
            };
            let extend = |binding: &Binding| {
                values.iter().map(|it| binding.iter().chain([it]).copied().collect()).collect::<Vec<_>>()
            };
            bindings = bindings.iter().flat_map(extend).collect();
        }
        bindings
    }
}
